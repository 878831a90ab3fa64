//! Bitboards of 32, 64, 128 and 384 bits behind one trait.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, ControlFlow, Not, Shl, Shr};

use crate::Key;

/// Exchanges the rows and columns of an 8x8 board, by exchanging the off-diagonal blocks of each size.
#[inline(always)]
pub fn transposed(mut set: u64) -> u64 {
    for (blocks, shift) in
        [(0x0000_0000_f0f0_f0f0, 28), (0x0000_cccc_0000_cccc, 14), (0x00aa_00aa_00aa_00aa, 7)]
    {
        let differ = (set ^ set >> shift) & blocks;
        set ^= differ | differ << shift;
    }
    set
}

/// A set of cells. Shifts must be by less than the width.
#[allow(missing_docs)]
pub trait Bits:
    Copy
    + Debug
    + Ord
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitAndAssign
    + BitOrAssign
{
    const WIDTH: u32;
    const NONE: Self;
    const ONE: Self;

    /// Two bitboards as a key.
    type Pair: Key;

    fn count(self) -> u32;

    /// The lowest cell of a set that is not empty.
    fn first(self) -> u32;

    /// All but the lowest cell.
    fn rest(self) -> Self;

    /// The lowest 64 cells.
    fn low_word(self) -> u64;

    fn from_word(word: u64) -> Self;

    fn pair(self, other: Self) -> Self::Pair;

    fn unpair(pair: &Self::Pair) -> (Self, Self);

    #[inline(always)]
    fn cell(index: u32) -> Self {
        Self::ONE << index
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        (self & Self::cell(index)).any()
    }

    /// The cells, from the lowest.
    #[inline(always)]
    fn cells(self) -> Cells<Self> {
        Cells(self)
    }

    /// Shows `visit` the cells from the lowest, until it breaks. On a wide set this is faster than
    /// [`cells`](Bits::cells).
    #[inline(always)]
    fn visit_cells<T>(self, visit: impl FnMut(u32) -> ControlFlow<T>) -> ControlFlow<T> {
        self.cells().try_for_each(visit)
    }

    fn from_cells(cells: impl IntoIterator<Item = u32>) -> Self {
        cells.into_iter().fold(Self::NONE, |set, index| set | Self::cell(index))
    }
}

/// The cells of a set.
#[derive(Clone)]
pub struct Cells<B>(B);

impl<B: Bits> Iterator for Cells<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if !self.0.any() {
            return None;
        }
        let first = self.0.first();
        self.0 = self.0.rest();
        Some(first)
    }
}

macro_rules! primitive {
    ($word:ty, $limbs:literal) => {
        impl Bits for $word {
            const WIDTH: u32 = <$word>::BITS;
            const NONE: $word = 0;
            const ONE: $word = 1;

            type Pair = [u64; 2 * $limbs];

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn rest(self) -> $word {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn low_word(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn from_word(word: u64) -> $word {
                word as $word
            }

            #[inline(always)]
            fn pair(self, other: $word) -> Self::Pair {
                let mut pair = [0; 2 * $limbs];
                for limb in 0..$limbs {
                    pair[limb] = (self >> (64 * limb)) as u64;
                    pair[$limbs + limb] = (other >> (64 * limb)) as u64;
                }
                pair
            }

            fn unpair(pair: &Self::Pair) -> ($word, $word) {
                let join = |limbs: &[u64]| {
                    limbs
                        .iter()
                        .rev()
                        .fold(0, |word: $word, &limb| word.unbounded_shl(64) | <$word>::from(limb))
                };
                (join(&pair[..$limbs]), join(&pair[$limbs..]))
            }
        }
    };
}

primitive!(u64, 1);
primitive!(u128, 2);

/// For small boards, whose whole key is then one word.
impl Bits for u32 {
    const WIDTH: u32 = u32::BITS;
    const NONE: u32 = 0;
    const ONE: u32 = 1;

    type Pair = [u64; 1];

    #[inline(always)]
    fn count(self) -> u32 {
        self.count_ones()
    }

    #[inline(always)]
    fn first(self) -> u32 {
        self.trailing_zeros()
    }

    #[inline(always)]
    fn rest(self) -> u32 {
        self & self.wrapping_sub(1)
    }

    #[inline(always)]
    fn low_word(self) -> u64 {
        self.into()
    }

    #[inline(always)]
    fn from_word(word: u64) -> u32 {
        word as u32
    }

    #[inline(always)]
    fn pair(self, other: u32) -> [u64; 1] {
        [u64::from(self) | u64::from(other) << 32]
    }

    fn unpair(&[pair]: &[u64; 1]) -> (u32, u32) {
        (pair as u32, (pair >> 32) as u32)
    }
}

const LIMBS: usize = 6;

/// Room for a 19x19 board with a margin, lowest limb first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wide([u64; LIMBS]);

impl Wide {
    #[inline(always)]
    fn raised(self, by: u32) -> Wide {
        if by < 64 {
            let below = |limb: usize| if limb == 0 { 0 } else { self.0[limb - 1] };
            return Wide(std::array::from_fn(|limb| {
                self.0[limb] << by | below(limb) >> 1 >> (63 - by)
            }));
        }
        Wide(std::array::from_fn(|limb| self.window(64 * limb as i32 - by as i32)))
    }

    #[inline(always)]
    fn lowered(self, by: u32) -> Wide {
        if by < 64 {
            let above = |limb: usize| self.0.get(limb + 1).copied().unwrap_or(0);
            return Wide(std::array::from_fn(|limb| {
                self.0[limb] >> by | above(limb) << 1 << (63 - by)
            }));
        }
        Wide(std::array::from_fn(|limb| self.window(64 * limb as i32 + by as i32)))
    }

    /// The 64 bits from `start` up, where bits outside the board are 0.
    #[inline(always)]
    fn window(&self, start: i32) -> u64 {
        let limb = |index: i32| u128::from(self.0.get(index as usize).copied().unwrap_or(0));
        let low = start >> 6;
        ((limb(low + 1) << 64 | limb(low)) >> (start & 63)) as u64
    }
}

macro_rules! limb_by_limb {
    ($operator:ident, $method:ident) => {
        impl $operator for Wide {
            type Output = Wide;

            #[inline(always)]
            fn $method(self, other: Wide) -> Wide {
                Wide(std::array::from_fn(|limb| self.0[limb].$method(other.0[limb])))
            }
        }
    };
}

limb_by_limb!(BitAnd, bitand);
limb_by_limb!(BitOr, bitor);
limb_by_limb!(BitXor, bitxor);

impl BitAndAssign for Wide {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Wide) {
        *self = *self & other;
    }
}

impl BitOrAssign for Wide {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Wide) {
        *self = *self | other;
    }
}

impl Not for Wide {
    type Output = Wide;

    #[inline(always)]
    fn not(self) -> Wide {
        Wide(self.0.map(Not::not))
    }
}

impl Shl<u32> for Wide {
    type Output = Wide;

    #[inline(always)]
    fn shl(self, by: u32) -> Wide {
        self.raised(by)
    }
}

impl Shr<u32> for Wide {
    type Output = Wide;

    #[inline(always)]
    fn shr(self, by: u32) -> Wide {
        self.lowered(by)
    }
}

impl Bits for Wide {
    const WIDTH: u32 = 64 * LIMBS as u32;
    const NONE: Wide = Wide([0; LIMBS]);
    const ONE: Wide = Wide([1, 0, 0, 0, 0, 0]);

    type Pair = [u64; 2 * LIMBS];

    #[inline]
    fn count(self) -> u32 {
        self.0.iter().map(|limb| limb.count_ones()).sum()
    }

    #[inline]
    fn first(self) -> u32 {
        let limb = self.0.iter().position(|&limb| limb != 0).unwrap_or(0);
        64 * limb as u32 + self.0[limb].trailing_zeros()
    }

    #[inline]
    fn rest(mut self) -> Wide {
        if let Some(limb) = self.0.iter_mut().find(|limb| **limb != 0) {
            *limb = limb.rest();
        }
        self
    }

    fn low_word(self) -> u64 {
        self.0[0]
    }

    fn from_word(word: u64) -> Wide {
        Wide([word, 0, 0, 0, 0, 0])
    }

    #[inline]
    fn pair(self, other: Wide) -> Self::Pair {
        std::array::from_fn(|index| [self, other][index / LIMBS].0[index % LIMBS])
    }

    fn unpair(pair: &Self::Pair) -> (Wide, Wide) {
        let half = |offset: usize| Wide(std::array::from_fn(|limb| pair[offset + limb]));
        (half(0), half(LIMBS))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, limb| all | limb) != 0
    }

    #[inline(always)]
    fn visit_cells<T>(self, mut visit: impl FnMut(u32) -> ControlFlow<T>) -> ControlFlow<T> {
        (0..)
            .zip(self.0)
            .try_for_each(|(index, limb)| limb.visit_cells(|bit| visit(64 * index + bit)))
    }

    #[inline]
    fn cell(index: u32) -> Wide {
        let mut set = Wide::NONE;
        set.0[index as usize / 64] = 1 << (index % 64);
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_shifts_move_every_cell() {
        let mut random = fastrand::Rng::with_seed(1);
        for by in 0..Wide::WIDTH {
            let set = Wide([(); LIMBS].map(|()| random.u64(..)));
            let up = set.cells().map(|cell| cell + by).filter(|&cell| cell < Wide::WIDTH);
            let down = set.cells().filter_map(|cell| cell.checked_sub(by));
            assert_eq!(set << by, Wide::from_cells(up));
            assert_eq!(set >> by, Wide::from_cells(down));
        }
    }
}
