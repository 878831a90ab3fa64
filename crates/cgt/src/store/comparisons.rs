//! The results of recent comparisons. An entry is one word, with both handles and the answer, so
//! it needs no lock and is never wrong; a newer one may overwrite it.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use zermelo_core::{Lease, Zeroed};

use super::{mix, reserve};
use crate::{Failure, Value};

const FIRST_SIZE: usize = 1 << 12;
const TRUE: u64 = 1 << 63;

/// A comparison that has missed this many times for each entry is going round in circles.
const HOPELESS: usize = 64;

pub(crate) struct Comparisons {
    entries: Zeroed<AtomicU64>,
    /// How many entries are in use, a power of two.
    size: AtomicUsize,
    growing: Mutex<()>,
}

impl Comparisons {
    pub fn new(memory: usize, lease: &Lease) -> Result<Comparisons, Failure> {
        let most = (memory / 4 / 8).max(FIRST_SIZE);
        lease.grow(8 * FIRST_SIZE)?;
        let entries = reserve(most, |most| Zeroed::reserve(most.max(FIRST_SIZE)))?;
        Ok(Comparisons { entries, size: AtomicUsize::new(FIRST_SIZE), growing: Mutex::new(()) })
    }

    #[inline]
    fn entry(&self, key: u64) -> &AtomicU64 {
        &self.entries[mix(key) as usize & (self.size.load(Relaxed) - 1)]
    }

    /// Whether `a ≤ b`, if that is remembered. They differ, so no key is 0.
    #[inline]
    pub fn get(&self, a: Value, b: Value) -> Option<bool> {
        let entry = self.entry(a.pair(b)).load(Relaxed);
        (entry & !TRUE == a.pair(b)).then_some(entry >= TRUE)
    }

    #[inline]
    pub fn set(&self, a: Value, b: Value, at_most: bool) {
        self.entry(a.pair(b)).store(a.pair(b) | if at_most { TRUE } else { 0 }, Relaxed);
    }

    /// Grows with the records, if there is memory to spare.
    #[inline]
    pub fn keep_up_with(&self, record_words: usize, lease: &Lease) {
        let size = self.size.load(Relaxed);
        if size < record_words / 2 {
            self.grow(size, lease);
        }
    }

    /// Hears how often one comparison has missed. If it outgrew the table, it would repeat its
    /// work exponentially often.
    #[inline]
    pub fn note_misses(&self, misses: usize, lease: &Lease) -> Result<(), Failure> {
        let size = self.size.load(Relaxed);
        if misses > size / 4 && !self.grow(size, lease) && misses / HOPELESS > size {
            return Err(Failure::Memory);
        }
        Ok(())
    }

    #[cold]
    fn grow(&self, size: usize, lease: &Lease) -> bool {
        if 2 * size > self.entries.len() {
            return false;
        }
        let _alone = self.growing.lock();
        if self.size.load(Relaxed) == size {
            if lease.grow(8 * size).is_err() {
                return false;
            }
            self.entries.will_use(2 * size);
            // Each entry belongs where it is or `size` further on.
            for index in 0..size {
                self.entries[size + index].store(self.entries[index].load(Relaxed), Relaxed);
            }
            self.size.store(2 * size, Relaxed);
        }
        true
    }
}
