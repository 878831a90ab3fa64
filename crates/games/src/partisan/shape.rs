//! The standard form of a region: moved to the top left, no taller than it is wide, and the least
//! of its images.
//!
//! ```text
//! within 8x8:  | first set | second set | 0 | 0 |     a row in each byte
//! larger:      | first set, height | second set, width |     121 + 7 bits each
//! ```

use zermelo_core::bits::transposed;
use zermelo_core::{Part, Region};

use super::frame::EIGHT;
use super::{Frame, MAX_SQUARES, Symmetry, Word, extent, first_squares};
use crate::bits::Bits;

/// A region, ready for play.
pub enum Shape<const N: usize> {
    Narrow([u64; N]),
    Wide(Frame<u128>, [u128; N]),
}

#[inline(always)]
pub fn open<const N: usize>(region: &Region) -> Shape<N> {
    if region[3] == 0 {
        return Shape::Narrow(std::array::from_fn(|set| region[set]));
    }
    let half = |set: usize| u128::from(region[2 * set]) | u128::from(region[2 * set + 1]) << 64;
    let frame = Frame::new((half(1) >> MAX_SQUARES) as u32, (half(0) >> MAX_SQUARES) as u32);
    Shape::Wide(frame, std::array::from_fn(|set| half(set) & frame.all))
}

/// The least of a board's images, and whether it is the negative. `image` is numbered as
/// [`Frame::image`] is.
#[inline(always)]
fn least<B: Word, const N: usize>(
    board: [B; N],
    (width, height): (u32, u32),
    symmetry: Symmetry,
    image: impl Fn(B, usize) -> B,
) -> ([B; N], bool) {
    let mut least = ([!B::NONE; N], true);
    let mut offer = |number: usize| {
        let mut sets = board.map(|set| image(set, number));
        let exchange = match symmetry {
            Symmetry::Axes => false,
            Symmetry::Colours => sets[N - 1] < sets[0],
            Symmetry::Facing => number & 1 != 0,
        };
        if exchange {
            sets.reverse();
        }
        least = least.min((sets, exchange || symmetry == Symmetry::Axes && number >= 4));
    };
    if width >= height {
        (0..4).for_each(&mut offer);
    }
    if width <= height && symmetry != Symmetry::Facing {
        (4..8).for_each(&mut offer);
    }
    least
}

/// A part of a board in the frame [`EIGHT`].
#[inline(always)]
pub fn narrow_part<const N: usize>(board: [u64; N], symmetry: Symmetry) -> Part {
    let squares = extent(board);
    let columns = [32, 16, 8].iter().fold(squares, |rows, half| rows | rows >> half) as u8;
    let (left, top) = (columns.trailing_zeros(), squares.trailing_zeros() / 8);
    let width = 8 - columns.leading_zeros() - left;
    let height = 8 - squares.leading_zeros() / 8 - top;
    let board = board.map(|set| set >> EIGHT.square(left, top));
    let (sets, negated) = least(board, (width, height), symmetry, |mut set, number| {
        if number & 1 != 0 {
            set = set.reverse_bits().swap_bytes() >> (8 - width);
        }
        if number & 2 != 0 {
            set = set.swap_bytes() >> (8 * (8 - height));
        }
        if number & 4 != 0 { transposed(set) } else { set }
    });
    let region = std::array::from_fn(|word| sets.get(word).copied().unwrap_or(0));
    Part::Region { region, negated, size: squares.count() }
}

/// A part of a board in any frame.
pub fn wide_part<const N: usize>(
    frame: &Frame<u128>,
    board: [u128; N],
    symmetry: Symmetry,
) -> Part {
    let squares = extent(board);
    let rows = squares.first() / frame.width..=squares.ilog2() / frame.width;
    let columns = rows.clone().fold(0, |columns, row| columns | frame.row(squares, row));
    let left = columns.first();
    let (width, height) = (columns.ilog2() + 1 - left, rows.end() + 1 - rows.start());
    let crop = |set: u128, pitch: u32| {
        let line = |row| frame.row(set, row) >> left & first_squares::<u128>(width);
        rows.clone().rev().fold(0, |cropped, row| cropped << pitch | line(row))
    };
    if width.max(height) <= 8 {
        return narrow_part(board.map(|set| crop(set, 8) as u64), symmetry);
    }
    let (tight, board) = (Frame::new(width, height), board.map(|set| crop(set, width)));
    let (sets, negated) =
        least(board, (width, height), symmetry, |set, number| tight.image(set, number));
    let sides = [width.min(height), width.max(height)];
    let half = |set: usize| sets.get(set).unwrap_or(&0) | u128::from(sides[set]) << MAX_SQUARES;
    let region = std::array::from_fn(|word| (half(word / 2) >> (64 * (word % 2))) as u64);
    Part::Region { region, negated, size: squares.count() }
}
