//! Four bitboards at a time, one for each direction on a board.
//!
//! Code is written once, generic over [`Simd`]. The instruction set is chosen once, at run time,
//! above the recursion, so one portable binary runs at full speed. Everything between
//! [`Simd::run`] and a [`Quad`] operation must be `#[inline(always)]`, or it is compiled without
//! the wider instructions: still right, but slow.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::{BitAnd, BitOr, Shl, Shr, Sub};

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use portable::{Lanes, Scalar};

/// An instruction set. Holding a value proves that the processor has it.
pub trait Simd: Copy + Send + Sync + 'static {
    /// Four 64-bit lanes.
    type Quad: Quad<u64>;

    /// Whether few processors of this architecture have nothing better. A search then shares its
    /// code with slower callers, which saves compiling it.
    const IS_FALLBACK: bool = false;

    /// Loads four lanes.
    fn quad(self, lanes: [u64; 4]) -> Self::Quad;

    /// Calls `body` from a function that is compiled for this instruction set.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;

    /// The bits of `bits` that `mask` picks, closed up at the low end.
    #[inline(always)]
    fn extract_word(self, bits: u64, mask: u64) -> u64 {
        let (mut rest, mut packed) = (bits & mask, 0);
        while rest != 0 {
            packed |= 1 << (mask & (rest - 1) & !rest).count_ones();
            rest &= rest - 1;
        }
        packed
    }

    /// The low bits of `bits`, spread over the places of `mask`: the inverse of `extract_word`.
    #[inline(always)]
    fn deposit_word(self, mut bits: u64, mut mask: u64) -> u64 {
        let mut spread = 0;
        while bits != 0 && mask != 0 {
            spread |= (bits & 1) << mask.trailing_zeros();
            (bits, mask) = (bits >> 1, mask & (mask - 1));
        }
        spread
    }

    /// [`extract_word`](Simd::extract_word), for half a word.
    #[inline(always)]
    fn extract(self, bits: u32, mask: u32) -> u32 {
        self.extract_word(bits.into(), mask.into()) as u32
    }

    /// [`deposit_word`](Simd::deposit_word), for half a word.
    #[inline(always)]
    fn deposit(self, bits: u32, mask: u32) -> u32 {
        self.deposit_word(bits.into(), mask.into()) as u32
    }

    /// The same word in every lane.
    #[inline(always)]
    fn splat(self, word: u64) -> Self::Quad {
        self.quad([word; 4])
    }
}

/// Four lanes of `T`. Operators work lane by lane; subtraction wraps, and a shift by the width
/// of a lane or more gives 0.
pub trait Quad<T>:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Sub<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
{
    /// `self & !other`.
    #[must_use]
    fn without(self, other: Self) -> Self;

    /// Keeps the lanes in which `test` is not 0, and clears the rest.
    #[must_use]
    fn keep_if(self, test: Self) -> Self;

    /// The bits that are set in any lane.
    fn union(self) -> T;

    /// The [`union`](Quad::union), in every lane.
    #[must_use]
    fn pooled(self) -> Self;

    /// The lanes.
    fn lanes(self) -> [T; 4];
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    fn every_operation<S: Simd>(simd: S, a: [u64; 4], b: [u64; 4]) -> Vec<[u64; 4]> {
        let moved = [simd.extract_word(a[0], b[0]), simd.deposit_word(a[0], b[0]), 0, 0];
        let shifts = simd.quad(b.map(|lane| lane % 70));
        let (a, b) = (simd.quad(a), simd.quad(b));
        let union = simd.splat(a.union());
        [
            a & b,
            a | b,
            a - b,
            a << shifts,
            a >> shifts,
            a.without(b),
            a.keep_if(b),
            union,
            a.pooled(),
            simd.quad(moved),
        ]
        .map(Quad::lanes)
        .to_vec()
    }

    #[test]
    fn vector_operations_equal_the_portable_ones() {
        let Some(avx2) = Avx2::detect() else { return };
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let mut lanes = || [(); 4].map(|()| random.u64(..).unbounded_shr(random.u32(..80)));
            let (a, b) = (lanes(), lanes());
            assert_eq!(every_operation(avx2, a, b), every_operation(Scalar, a, b));
        }
    }
}
