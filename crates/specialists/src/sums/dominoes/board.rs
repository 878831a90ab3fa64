//! The board as one side sees it: turned so that her dominoes are upright.

use std::array::from_fn;

use zermelo_games::shared::{Bits, Frame};

use super::band::BAND;
use crate::sums::lattice::Lattice;

pub struct Board {
    pub lattice: Lattice,
    /// As many whole rows as fit one word. There is none if rows are too long to be given values.
    pub window: Option<Frame<u64>>,
    /// For each square, the first of its row.
    row_starts: [u8; 128],
    /// For each square, the same on the opponent's board.
    turned: [u8; 128],
    /// For each square, its image when the rows are reversed.
    upturned: [u8; 128],
}

/// A set of squares, and its reflections.
#[derive(Clone, Copy, Default)]
pub struct Images([u128; 4]);

impl Board {
    pub fn new(lattice: Lattice) -> Board {
        let Frame { width, height, .. } = lattice.frame;
        let table = |image: &dyn Fn(u32, u32) -> u32| {
            from_fn(|square| image(square as u32 % width, square as u32 / width % height) as u8)
        };
        Board {
            lattice,
            window: (width <= BAND.width).then(|| Frame::new(width, u64::BITS / width)),
            row_starts: from_fn(|square| (square - square % width as usize) as u8),
            turned: table(&|column, row| column * height + row),
            upturned: table(&|column, row| (height - 1 - row) * width + column),
        }
    }

    #[inline(always)]
    pub fn frame(&self) -> &Frame<u128> {
        &self.lattice.frame
    }

    /// The first square of the row of a square.
    #[inline(always)]
    pub fn row_start(&self, square: u32) -> u32 {
        u32::from(self.row_starts[square as usize % 128]) % 128
    }

    /// A square on the opponent's board.
    #[inline(always)]
    pub fn turned(&self, square: u32) -> u32 {
        u32::from(self.turned[square as usize % 128]) % 128
    }

    #[inline(always)]
    pub fn images(&self, squares: u128) -> Images {
        let frame = self.frame();
        let upturned = frame.image(squares, 2);
        Images([squares, upturned, frame.image(squares, 3), frame.image(upturned, 3)])
    }

    /// The least image of a set that differs in a few squares from one whose `images` are known.
    #[inline(always)]
    pub fn least(&self, Images(mut images): Images, squares: u128) -> u128 {
        let last = self.frame().width * self.frame().height - 1;
        for square in (images[0] ^ squares).cells() {
            let upturned = u32::from(self.upturned[square as usize % 128]);
            for (image, square) in
                images[1..].iter_mut().zip([upturned, last - square, last - upturned])
            {
                *image ^= 1 << square;
            }
        }
        squares.min(images[1]).min(images[2].min(images[3]))
    }
}
