//! What play needs to know of a board, and the plain way to know it: from the rules' own tables.

use zermelo_core::bits::Bits;

use crate::rules::{Cells, PlacementRules};

/// A set of cells in one word.
pub trait Word: Bits {
    /// The lowest cell alone.
    fn lowest(self) -> Self;
    fn rotated(self, by: u32) -> Self;
    /// The cells in the opposite order, within the span of `whole`. On a grid that is a half turn.
    fn reversed_within(self, whole: Self) -> Self;
}

macro_rules! word {
    ($($word:ty),*) => {$(
        impl Word for $word {
            #[inline(always)]
            fn lowest(self) -> $word {
                self & self.wrapping_neg()
            }

            #[inline(always)]
            fn rotated(self, by: u32) -> $word {
                self.rotate_left(by)
            }

            #[inline(always)]
            fn reversed_within(self, whole: $word) -> $word {
                self.reverse_bits() >> whole.leading_zeros() << whole.trailing_zeros()
            }
        }
    )*};
}

word!(u64, u128);

/// A side is 0 for X and 1 for O.
pub trait Geometry {
    type Set: Word;

    /// Shows `visit` the number and the cells of each of a side's figures that lies within `room`.
    fn figures(&self, side: usize, room: Self::Set, visit: impl FnMut(u32, Self::Set));

    /// The cells of the figure with this number.
    fn figure(&self, side: usize, number: u32) -> Self::Set;

    /// How many figures lie within `room`.
    fn count(&self, side: usize, room: Self::Set) -> u32;

    /// The cells of all those.
    fn cover(&self, side: usize, room: Self::Set) -> Self::Set;

    /// At least the other cells that share a figure with one of the set.
    fn mates(&self, side: usize, set: Self::Set) -> Self::Set;

    /// The neighbours of the set's cells.
    fn beside(&self, set: Self::Set) -> Self::Set;
}

/// Any board, with its cells as the rules number them.
pub struct Graph<'a>(pub &'a PlacementRules);

impl Graph<'_> {
    fn within(&self, side: usize, room: Cells) -> impl Iterator<Item = (u32, Cells)> {
        (0..)
            .zip(self.0.moves[side].figures.iter().copied())
            .filter(move |(_, figure)| figure & !room == 0)
    }
}

impl Geometry for Graph<'_> {
    type Set = Cells;

    fn figures(&self, side: usize, room: Cells, mut visit: impl FnMut(u32, Cells)) {
        self.within(side, room).for_each(|(number, figure)| visit(number, figure));
    }

    fn figure(&self, side: usize, number: u32) -> Cells {
        self.0.moves[side].figures[number as usize]
    }

    fn count(&self, side: usize, room: Cells) -> u32 {
        self.within(side, room).count() as u32
    }

    fn cover(&self, side: usize, room: Cells) -> Cells {
        self.within(side, room).fold(0, |all, (_, figure)| all | figure)
    }

    fn mates(&self, side: usize, set: Cells) -> Cells {
        let figures = self.0.moves[side].figures.iter();
        figures.filter(|&figure| figure & set != 0).fold(0, |all, figure| all | figure)
    }

    fn beside(&self, set: Cells) -> Cells {
        set.cells().fold(0, |all, cell| all | self.0.neighbours[cell as usize])
    }
}

/// All that `step` leads to from the seeds, again and again.
#[inline(always)]
pub fn flood<B: Word>(mut seeds: B, step: impl Fn(B) -> B) -> B {
    loop {
        let grown = seeds | step(seeds);
        if grown == seeds {
            return seeds;
        }
        seeds = grown;
    }
}
