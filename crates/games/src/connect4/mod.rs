//! Connect Four, on John Tromp's bitboards: each column takes `stride` bits from the bottom up,
//! with at least one to spare above it, so that no line wraps from one column into the next.
//!
//! ```text
//!  6 14 22 30 38 46 54   ← the guard row
//!  5 13 21 29 37 45 53
//!  …
//!  0  8 16 24 32 40 48
//! ```
//!
//! Boards up to 8x7 give each column a byte, so that a mirror image is a byte swap.

mod batch;
mod drops;
mod fours;
mod index;
mod knowledge;
mod lines;
mod notation;
mod pairing;
mod shapes;
mod word;

use std::ops::ControlFlow;

use zermelo_core::simd::Scalar;
use zermelo_core::{About, BadInput, Family, Game, GameVisitor, Parameters, Player, Score};

pub use drops::{DropBoard, Drops};
use fours::Fours;
use lines::{Geometry, Lines};
pub use word::Word;

/// The family `connect4`.
pub struct Connect4;

impl Family for Connect4 {
    const ABOUT: About = About {
        name: "connect4",
        summary: "Drop stones into columns; the first to have four in a row wins.",
        default_size: "7x6",
        sizes: "any WxH with W × (H + 1) at most 128",
        settings: &[],
        moves: "columns from 1, as in 4453; past nine columns, divide them with spaces",
        positions: "rows from the top, as in ..../..../..../.XO. for 4x4",
        scores: "1 for a win with the winner's last stone, and 1 more for each stone sooner",
        samples: &[
            "", ":4x4", ":5x5", ":6x4", ":8x7", ":9x5", ":4x9", ":9x7", ":16x7", ":7x1", ":1x127",
            ":2x2",
        ],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        let (width, height) = (parameters.width, parameters.height);
        match width * (height + 1) {
            ..=64 => Ok(host.accept(Board::<u64>::new(width, height))),
            65..=128 => Ok(host.accept(Board::<u128>::new(width, height))),
            _ => Err(parameters.wrong_size(&Self::ABOUT)),
        }
    }
}

/// Connect Four at one size, or a game like it with other lines and uneven columns.
pub struct Board<B, L = Fours<B>> {
    width: u32,
    height: u32,
    stride: u32,
    cells: B,
    /// The lowest cell of each column, and the lowest bit.
    bottom: B,
    floor: B,
    guard: B,
    /// The top cell of each column, and every second cell below it.
    top_parity: B,
    geometry: L,
    /// For each cell, its row plus 2 for each line of four through it.
    appeal: [u8; 128],
}

/// Stones from the mover's side. In the search `filled` also holds stones that can never again be
/// part of a four, and that belong to neither player.
#[derive(Clone, Copy, Debug)]
pub struct Position<B> {
    mine: B,
    theirs: B,
    filled: B,
}

impl<B: Word> Position<B> {
    #[inline(always)]
    fn after(&self, cell: B) -> Position<B> {
        Position { mine: self.theirs, theirs: self.mine | cell, filled: self.filled | cell }
    }
}

/// The bits of a column.
fn stride_of(width: u32, height: u32) -> u32 {
    if width <= 8 && height < 8 { 8 } else { height + 1 }
}

impl<B: Word> Board<B> {
    fn new(width: u32, height: u32) -> Board<B> {
        let stride = stride_of(width, height);
        let cells = (0..width * stride).filter(|bit| bit % stride < height);
        Board::on(width, height, B::from_cells(cells), Fours::new(stride))
    }
}

impl<B: Word, L: Geometry<B>> Board<B, L> {
    /// The `cells` of each column must be next to each other.
    fn on(width: u32, height: u32, cells: B, geometry: L) -> Self {
        let stride = stride_of(width, height);
        let row = |row: u32| B::from_cells((0..width).map(|column| column * stride + row));
        let above = |cell: u32| (!(cells >> cell)).first() - 1;
        let mut appeal = std::array::from_fn(|cell| (cell as u32 % stride) as u8);
        geometry.load(Scalar).all_within(cells, |line| {
            for cell in line.cells() {
                appeal[cell as usize] = appeal[cell as usize].saturating_add(2);
            }
            true
        });
        Board {
            width,
            height,
            stride,
            cells,
            bottom: cells & !(cells << 1),
            floor: row(0),
            guard: row(height),
            top_parity: B::from_cells(cells.cells().filter(|&cell| above(cell) % 2 == 0)),
            geometry,
            appeal,
        }
    }

    /// The lowest empty cell of each column.
    #[inline(always)]
    fn playable(&self, filled: B) -> B {
        (filled + self.bottom) & self.cells
    }

    #[inline(always)]
    fn empties(&self, position: &Position<B>) -> i32 {
        (self.cells & !position.filled).count() as i32
    }

    /// The cells of each column from the bottom up to its lowest mark, or all if it has none.
    #[inline(always)]
    fn up_to(&self, marks: B) -> B {
        let marks = marks | self.guard;
        ((marks - self.floor) ^ marks) & self.cells
    }

    #[inline(always)]
    fn column(&self, column: u32) -> B {
        (B::cell(self.height) - B::ONE) << (column * self.stride)
    }

    #[inline(always)]
    fn mirror(&self, set: B) -> B {
        if self.stride == 8 {
            return set.swap_bytes() >> (B::WIDTH - 8 * self.width);
        }
        let (lane, mut image) = (self.column(0) | B::cell(self.height), B::NONE);
        for column in 0..self.width {
            image |=
                (set >> (column * self.stride) & lane) << ((self.width - 1 - column) * self.stride);
        }
        image
    }

    #[inline(always)]
    fn mirrored(&self, position: &Position<B>) -> Position<B> {
        let Position { mine, theirs, filled } = *position;
        Position {
            mine: self.mirror(mine),
            theirs: self.mirror(theirs),
            filled: self.mirror(filled),
        }
    }
}

impl<B: Word, L: Geometry<B>> Game for Board<B, L> {
    type Position = Position<B>;
    /// A column, from 0.
    type Move = u8;
    type Key = B::Key;

    const CAN_LOOP: bool = false;

    fn start(&self) -> Position<B> {
        Position { mine: B::NONE, theirs: B::NONE, filled: B::NONE }
    }

    #[inline(always)]
    fn turn(&self, position: &Position<B>) -> Player {
        if position.filled.count().is_multiple_of(2) { Player::First } else { Player::Second }
    }

    #[inline]
    fn moves<T>(
        &self,
        position: &Position<B>,
        mut visit: impl FnMut(u8) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        if !self.geometry.has_line(position.theirs) {
            for cell in self.playable(position.filled).cells() {
                visit((cell / self.stride) as u8)?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn play(&self, position: &Position<B>, column: u8) -> Position<B> {
        position.after(self.playable(position.filled) & self.column(column.into()))
    }

    #[inline]
    fn score(&self, position: &Position<B>) -> Option<Score> {
        if self.geometry.has_line(position.theirs) {
            Some((!self.turn(position)).view(Score::from(self.empties(position) / 2 + 1)))
        } else {
            (position.filled == self.cells).then_some(0)
        }
    }

    /// The mover's stones, and a mark above the top stone of each column.
    #[inline]
    fn key(&self, position: &Position<B>) -> B::Key {
        (position.mine | (position.filled + self.bottom)).key()
    }

    fn unpack(&self, key: &B::Key) -> Position<B> {
        let key = B::from_key(key);
        let mut filled = B::NONE;
        for _ in 0..self.height {
            filled = (key | filled) >> 1 & self.cells;
        }
        Position { mine: key & filled, theirs: filled & !key, filled }
    }

    fn max_score(&self) -> Score {
        (self.width * self.height).div_ceil(2).into()
    }

    fn index(&self) -> Option<Box<dyn zermelo_core::Index + '_>> {
        if B::WIDTH == 64 { crate::index::index(self) } else { None }
    }

    /// The count of stones says whose are `mine`, whoever is told to move. Both sides have the
    /// same moves.
    fn with_turn(&self, position: &Position<B>, _side: Player) -> Option<Position<B>> {
        Some(*position)
    }

    fn play_as(&self, position: &Position<B>, side: Player, column: u8) -> Position<B> {
        let after = self.play(position, column);
        if side == self.turn(position) {
            return after;
        }
        let cell = after.filled ^ position.filled;
        Position { mine: after.mine | cell, theirs: after.theirs ^ cell, ..after }
    }

    fn score_out_of_turn(&self, position: &Position<B>) -> Option<Score> {
        if self.geometry.has_line(position.mine) {
            return Some(self.turn(position).view(Score::from(self.empties(position) / 2 + 1)));
        }
        self.score(position)
    }

    fn symmetries(&self) -> usize {
        1 + usize::from(self.geometry.is_symmetric())
    }

    #[inline]
    fn transform(&self, position: &Position<B>, symmetry: usize) -> Position<B> {
        if symmetry == 0 { *position } else { self.mirrored(position) }
    }
}
