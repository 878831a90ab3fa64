//! Quads as plain arrays: the path for any processor, and the oracle for the vector one.

use std::ops::{BitAnd, BitOr, Shl, Shr, Sub};

use super::{Quad, Simd};

/// The instructions that every processor has.
#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Simd for Scalar {
    type Quad = Lanes<u64>;

    const IS_FALLBACK: bool = cfg!(target_arch = "x86_64");

    #[inline(always)]
    fn quad(self, lanes: [u64; 4]) -> Lanes<u64> {
        Lanes(lanes)
    }

    #[inline]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// Four words.
#[derive(Clone, Copy, Debug)]
pub struct Lanes<T>(pub [T; 4]);

impl<T: Copy> Lanes<T> {
    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(T, T) -> T) -> Self {
        let (Lanes(a), Lanes(b)) = (self, other);
        Lanes([f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])])
    }
}

macro_rules! operator {
    ($word:ty, $operator:ident, $method:ident, $lane:expr) => {
        impl $operator for Lanes<$word> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $lane)
            }
        }
    };
}

macro_rules! quad {
    ($word:ty) => {
        operator!($word, BitAnd, bitand, <$word>::bitand);
        operator!($word, BitOr, bitor, <$word>::bitor);
        operator!($word, Sub, sub, <$word>::wrapping_sub);
        operator!($word, Shl, shl, |a, b| a.unbounded_shl(b as u32));
        operator!($word, Shr, shr, |a, b| a.unbounded_shr(b as u32));

        impl Quad<$word> for Lanes<$word> {
            #[inline(always)]
            fn without(self, other: Self) -> Self {
                self.zip(other, |a, b| a & !b)
            }

            #[inline(always)]
            fn keep_if(self, test: Self) -> Self {
                self.zip(test, |a, test| if test == 0 { 0 } else { a })
            }

            #[inline(always)]
            fn union(self) -> $word {
                self.0[0] | self.0[1] | self.0[2] | self.0[3]
            }

            #[inline(always)]
            fn pooled(self) -> Self {
                Lanes([self.union(); 4])
            }

            #[inline(always)]
            fn lanes(self) -> [$word; 4] {
                self.0
            }
        }
    };
}

quad!(u64);
quad!(u128);
