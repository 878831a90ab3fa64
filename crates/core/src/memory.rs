//! Zeroed memory that costs nothing until it is touched, huge pages, and prefetch.
//!
//! The unsafe code views an anonymous mapping as atomics, issues a prefetch hint, and trims the
//! allocator.
#![allow(unsafe_code)]

use std::io;
use std::ops::Deref;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use memmap2::{MmapMut, MmapOptions};

const HUGE_PAGE: usize = 2 << 20;

/// Has the allocator give the system what has been freed. It may otherwise keep the pages of one
/// large job resident, beside those of the next.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes the allocator's own locks, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

mod sealed {
    /// An atomic integer, for which zeroed memory is the value 0.
    pub trait Atomic: Send + Sync {}
}

impl sealed::Atomic for AtomicU8 {}
impl sealed::Atomic for AtomicU16 {}
impl sealed::Atomic for AtomicU32 {}
impl sealed::Atomic for AtomicU64 {}

/// A reserved array of atomics, all 0 at first, that starts on a page boundary.
pub struct Zeroed<T> {
    map: MmapMut,
    first: *const T,
    len: usize,
}

// SAFETY: `first` points into `map`, which `Zeroed` owns, and is used only to reach atomics.
unsafe impl<T: sealed::Atomic> Send for Zeroed<T> {}
// SAFETY: as above.
unsafe impl<T: sealed::Atomic> Sync for Zeroed<T> {}

impl<T: sealed::Atomic> Zeroed<T> {
    /// Reserves address space for `len` items.
    pub fn reserve(len: usize) -> io::Result<Zeroed<T>> {
        let bytes = len.max(1).checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?;
        // The system aligns a mapping of whole huge pages to them.
        let bytes = if bytes > HUGE_PAGE {
            bytes.checked_next_multiple_of(HUGE_PAGE).unwrap_or(bytes)
        } else {
            bytes
        };
        let mut map = MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?;
        // Where every mapping gets huge pages, a small array would take a whole one.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::NoHugePage);
        Ok(Zeroed { first: map.as_mut_ptr().cast(), map, len })
    }

    /// An array that is about to be used in full.
    pub fn new(len: usize) -> io::Result<Zeroed<T>> {
        Zeroed::reserve(len).inspect(|array| array.will_use(len))
    }

    /// Says that the first `len` items are about to be used. If they are many, they get huge
    /// pages, which saves a page walk on almost every access.
    pub fn will_use(&self, len: usize) {
        let bytes = (len * size_of::<T>()).min(self.map.len());
        if bytes >= HUGE_PAGE {
            #[cfg(target_os = "linux")]
            let _ = self.map.advise_range(memmap2::Advice::HugePage, 0, bytes);
        }
    }

    /// Starts to bring an item into the cache.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let _address = self.first.wrapping_add(index);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch never faults, and every x86-64 processor has SSE.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_address.cast());
        }
    }
}

impl<T: sealed::Atomic> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is page-aligned, holds `len` initialised items, lives as long as
        // `self`, and is reached in no other way.
        unsafe { std::slice::from_raw_parts(self.first, self.len) }
    }
}
