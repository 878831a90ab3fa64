//! Quads in AVX2 registers.
//!
//! The intrinsics are unsafe only because the processor may lack them. An [`Avx2`] comes only
//! from [`Avx2::detect`], and a [`Register`] only from an `Avx2`, so holding either proves that
//! it has them.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Shl, Shr, Sub};

use super::{Quad, Simd};

/// AVX2 with the bit instructions of the same generation: BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// Asks the processor.
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }
}

impl Simd for Avx2 {
    type Quad = Register;

    #[inline(always)]
    fn quad(self, [a, b, c, d]: [u64; 4]) -> Register {
        // SAFETY: `self` proves AVX2.
        Register(unsafe { _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64) })
    }

    #[inline(always)]
    fn extract_word(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(bits, mask) }
    }

    #[inline(always)]
    fn deposit_word(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pdep_u64(bits, mask) }
    }

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline]
        fn enabled<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` proves each of these features.
        unsafe { enabled(body) }
    }
}

/// Four words in one register.
#[derive(Clone, Copy, Debug)]
pub struct Register(__m256i);

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Register {
            type Output = Register;

            #[inline(always)]
            fn $method(self, other: Register) -> Register {
                // SAFETY: `self` proves AVX2.
                Register(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(Sub, sub, _mm256_sub_epi64);
operator!(Shl, shl, _mm256_sllv_epi64);
operator!(Shr, shr, _mm256_srlv_epi64);

/// The compiler would make `vpermq` of the intrinsic, which takes twice as long on Zen.
#[target_feature(enable = "avx2")]
#[inline]
fn swap_halves(register: __m256i) -> __m256i {
    let swapped;
    // SAFETY: the instruction is part of AVX2, and touches only these two registers.
    unsafe {
        std::arch::asm!(
            "vperm2i128 {0}, {1}, {1}, 1",
            lateout(ymm_reg) swapped,
            in(ymm_reg) register,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    swapped
}

impl Quad<u64> for Register {
    #[inline(always)]
    fn without(self, other: Register) -> Register {
        // SAFETY: `self` proves AVX2.
        Register(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn keep_if(self, test: Register) -> Register {
        // SAFETY: `self` proves AVX2.
        self.without(Register(unsafe { _mm256_cmpeq_epi64(test.0, _mm256_setzero_si256()) }))
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let high = _mm256_extracti128_si256::<1>(self.0);
            let pair = _mm_or_si128(_mm256_castsi256_si128(self.0), high);
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        }
    }

    #[inline(always)]
    fn pooled(self) -> Register {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let pairs = _mm256_or_si256(self.0, swap_halves(self.0));
            Register(_mm256_or_si256(pairs, _mm256_shuffle_epi32::<0b01_00_11_10>(pairs)))
        }
    }

    #[inline(always)]
    fn lanes(self) -> [u64; 4] {
        // SAFETY: both types are 32 bytes, and every pattern of bits is valid for each.
        unsafe { std::mem::transmute::<__m256i, [u64; 4]>(self.0) }
    }
}
