//! The two widths of a Connect Four bitboard.

use std::ops::{Add, Sub};

use zermelo_core::Key;
use zermelo_core::simd::{Lanes, Quad, Simd};

use crate::bits::Bits;

/// A bitboard with the arithmetic that moves a carry up a column.
#[allow(missing_docs)]
pub trait Word: Bits + Add<Output = Self> + Sub<Output = Self> + From<u32> {
    type Key: Key;
    /// One bitboard for each direction.
    type Quad<S: Simd>: Quad<Self>;

    fn key(self) -> Self::Key;
    fn from_key(key: &Self::Key) -> Self;
    fn swap_bytes(self) -> Self;
    fn quad<S: Simd>(simd: S, lanes: [Self; 4]) -> Self::Quad<S>;
}

/// The cells in all four lanes.
#[inline(always)]
pub fn count_lanes<B: Word>(sets: impl Quad<B>) -> i32 {
    let [a, b, c, d] = sets.lanes();
    (a.count() + b.count() + c.count() + d.count()) as i32
}

impl Word for u64 {
    type Key = [u64; 1];
    type Quad<S: Simd> = S::Quad;

    #[inline(always)]
    fn key(self) -> [u64; 1] {
        [self]
    }

    fn from_key(&[word]: &[u64; 1]) -> u64 {
        word
    }

    #[inline(always)]
    fn swap_bytes(self) -> u64 {
        u64::swap_bytes(self)
    }

    #[inline(always)]
    fn quad<S: Simd>(simd: S, lanes: [u64; 4]) -> S::Quad {
        simd.quad(lanes)
    }
}

impl Word for u128 {
    type Key = [u64; 2];
    type Quad<S: Simd> = Lanes<u128>;

    #[inline(always)]
    fn key(self) -> [u64; 2] {
        [self as u64, (self >> 64) as u64]
    }

    fn from_key(&[low, high]: &[u64; 2]) -> u128 {
        u128::from(high) << 64 | u128::from(low)
    }

    #[inline(always)]
    fn swap_bytes(self) -> u128 {
        u128::swap_bytes(self)
    }

    #[inline(always)]
    fn quad<S: Simd>(_simd: S, lanes: [u128; 4]) -> Lanes<u128> {
        Lanes(lanes)
    }
}
