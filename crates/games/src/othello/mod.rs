//! Othello. A bitboard is always 8x8, with a1 (top left) in bit 0 and a row in each byte; a
//! smaller board takes its top left corner.

mod cache;
mod endgame;
mod flips;
mod knowledge;
mod last_squares;
mod lookahead;
mod notation;
mod patterns;
mod rays;
#[cfg(feature = "training")]
pub mod training;

use std::ops::ControlFlow;

use zermelo_core::simd::Scalar;
use zermelo_core::{About, BadInput, Family, Game, GameVisitor, Parameters, Player, Score};

use crate::bits::Bits;
use crate::grid::Grid;
pub use flips::Flips;
use patterns::Patterns;

/// The family `othello`.
pub struct Othello;

impl Family for Othello {
    const ABOUT: About = About {
        name: "othello",
        summary: "Place discs to flip the opponent's; the one with more at the end wins. X is Black.",
        default_size: "8x8",
        sizes: "sides of 4, 6 or 8",
        settings: &[],
        moves: "squares with a1 at the top left, as in f5d6; pass may be left out",
        positions: "rows from the top and the side to move, as in ..../.OX./.XO./.... X for 4x4, or an OBF line",
        scores: "the difference in discs, with empty squares going to the winner",
        samples: &["", ":4x4", ":6x6", ":4x6", ":8x4"],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        match (parameters.width, parameters.height) {
            (width @ (4 | 6 | 8), height @ (4 | 6 | 8)) => {
                Ok(host.accept(Board::new(width, height)))
            }
            _ => Err(parameters.wrong_size(&Self::ABOUT)),
        }
    }
}

/// Othello at one size, or a game like it with holes.
pub struct Board {
    grid: Grid,
    squares: u64,
    /// The four squares that are never empty.
    centre: u64,
    corners: u64,
    /// The corners, and the squares beside them.
    by_corners: u64,
    quarters: [u64; 4],
    /// For each direction, the squares at which a line ends.
    line_ends: [u64; 4],
    /// The trained evaluation, which only 8x8 and 6x6 have.
    patterns: Option<Patterns>,
    has_holes: bool,
    /// Those of the grid's symmetries that keep the holes.
    symmetries: Vec<usize>,
    winner_takes_empties: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Position {
    mine: u64,
    theirs: u64,
    turn: Player,
}

/// The move of a player who can flip nothing. Other moves are squares.
const PASS: u8 = 64;

fn bit(column: u32, row: u32) -> u32 {
    8 * row + column
}

#[inline(always)]
fn count(set: u64) -> i32 {
    set.count() as i32
}

impl Position {
    /// After the mover takes `changed`: the square played and the discs flipped, or none to pass.
    #[inline(always)]
    fn after(&self, changed: u64) -> Position {
        Position { mine: self.theirs & !changed, theirs: self.mine | changed, turn: !self.turn }
    }
}

impl Board {
    fn new(width: u32, height: u32) -> Board {
        Board::on(width, height, !0)
    }

    /// The part of a grid that lies in `squares`.
    fn on(width: u32, height: u32, squares: u64) -> Board {
        let grid = Grid { width, height, numbered_from_top: true };
        let select = |wanted: &dyn Fn(u32, u32) -> bool| {
            let chosen = grid.squares().filter(|&(x, y)| wanted(x, y));
            squares & u64::from_cells(chosen.map(|(x, y)| bit(x, y)))
        };
        let has = |x: u32, y: u32| x < width && y < height && squares.has(bit(x, y));
        let line_ends = [(1, 0), (0, 1), (-1, 1), (1, 1)].map(|(across, down)| {
            let goes_on = |x: u32, y: u32, way: i32| {
                has(x.wrapping_add_signed(way * across), y.wrapping_add_signed(way * down))
            };
            select(&|x, y| !(goes_on(x, y, 1) && goes_on(x, y, -1)))
        });
        let corners = line_ends.into_iter().fold(!0, |all, ends| all & ends);
        let quarter_of = |x: u32, y: u32| u32::from(x < width / 2) + 2 * u32::from(y < height / 2);
        let squares = select(&|_, _| true);
        let mut board = Board {
            grid,
            squares,
            centre: 0x0303 << bit((width / 2).max(1) - 1, (height / 2).max(1) - 1),
            corners,
            by_corners: rays::beside(corners),
            quarters: [0, 1, 2, 3].map(|quarter| select(&|x, y| quarter_of(x, y) == quarter)),
            line_ends,
            patterns: Patterns::trained(grid),
            has_holes: squares.count() < width * height,
            symmetries: Vec::new(),
            winner_takes_empties: true,
        };
        let keeps_holes = |&symmetry: &usize| board.image(squares, symmetry) == squares;
        board.symmetries = (0..grid.symmetries()).filter(keeps_holes).collect();
        board
    }

    /// The mover's score if the game ends here.
    #[inline(always)]
    fn final_score(&self, mine: u64, theirs: u64, empty: u64) -> i32 {
        let lead = count(mine) - count(theirs);
        if self.winner_takes_empties { lead + lead.signum() * count(empty) } else { lead }
    }

    #[inline(always)]
    fn empty(&self, position: &Position) -> u64 {
        self.squares & !(position.mine | position.theirs)
    }

    /// The squares that the mover can play.
    #[inline]
    fn playable(&self, position: &Position) -> u64 {
        rays::reach(Scalar, position.mine, position.theirs) & self.empty(position)
    }

    #[inline]
    fn is_over(&self, position: &Position) -> bool {
        self.playable(position) == 0 && self.playable(&position.after(0)) == 0
    }

    /// The image of a set of squares, numbered as in [`Grid::image`].
    #[inline]
    fn image(&self, mut set: u64, symmetry: usize) -> u64 {
        if symmetry & 1 != 0 {
            set = set.reverse_bits().swap_bytes() >> (8 - self.grid.width);
        }
        if symmetry & 2 != 0 {
            set = set.swap_bytes() >> (8 * (8 - self.grid.height));
        }
        if symmetry & 4 != 0 {
            set = crate::bits::transposed(set);
        }
        set
    }
}

impl Game for Board {
    type Position = Position;
    type Move = u8;
    type Key = [u64; 2];

    const CAN_LOOP: bool = false;

    fn start(&self) -> Position {
        let white = 0x0201 << self.centre.first();
        Position { mine: self.centre ^ white, theirs: white, turn: Player::First }
    }

    #[inline(always)]
    fn turn(&self, position: &Position) -> Player {
        position.turn
    }

    #[inline]
    fn moves<T>(
        &self,
        position: &Position,
        mut visit: impl FnMut(u8) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        match self.playable(position) {
            0 if self.playable(&position.after(0)) != 0 => visit(PASS),
            squares => squares.cells().try_for_each(|square| visit(square as u8)),
        }
    }

    #[inline]
    fn play(&self, position: &Position, mv: u8) -> Position {
        if mv == PASS {
            return position.after(0);
        }
        position.after(1 << mv | rays::flips(Scalar, position.mine, position.theirs, mv.into()))
    }

    #[inline]
    fn score(&self, position: &Position) -> Option<Score> {
        let score = || self.final_score(position.mine, position.theirs, self.empty(position));
        self.is_over(position).then(|| position.turn.view(score()).into())
    }

    /// The centre is always full, so there the mover's discs tell the opponent's, and the second
    /// word is free to tell the turn.
    #[inline]
    fn key(&self, position: &Position) -> [u64; 2] {
        [position.mine, position.theirs & !self.centre | position.turn.order(0, self.centre).0]
    }

    fn unpack(&self, &[mine, rest]: &[u64; 2]) -> Position {
        let turn = if rest & self.centre == 0 { Player::First } else { Player::Second };
        Position { mine, theirs: (rest | self.centre) & !mine, turn }
    }

    fn max_score(&self) -> Score {
        self.squares.count().into()
    }

    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        Some(position.after(0))
    }

    fn symmetries(&self) -> usize {
        self.symmetries.len()
    }

    #[inline]
    fn transform(&self, position: &Position, symmetry: usize) -> Position {
        let symmetry = self.symmetries[symmetry];
        Position {
            mine: self.image(position.mine, symmetry),
            theirs: self.image(position.theirs, symmetry),
            turn: position.turn,
        }
    }
}
