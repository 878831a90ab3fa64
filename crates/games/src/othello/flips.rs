//! Any game of flipping discs that fits 8x8, on Othello's board and knowledge.

use zermelo_core::{Outline, Stones};

use super::{Board, Position, bit};
use crate::bits::Bits;

/// An outline on a board.
pub struct Flips {
    /// The game to search. Its values are margins, in which empty squares count for nobody.
    pub board: Board,
    /// The square of each of the outline's cells.
    squares: Vec<u32>,
}

impl Flips {
    /// There is none if the board is too large.
    pub fn new(outline: &Outline) -> Option<Flips> {
        let width =
            outline.spots.iter().map(|spot| spot.0 as u32 + 1).max().filter(|&it| it <= 8)?;
        let height =
            outline.spots.iter().map(|spot| spot.1 as u32 + 1).max().filter(|&it| it <= 8)?;
        let squares: Vec<u32> =
            outline.spots.iter().map(|&(x, y)| bit(x as u32, y as u32)).collect();
        let board = Board::on(width, height, u64::from_cells(squares.iter().copied()));
        Some(Flips { board: Board { winner_takes_empties: false, ..board }, squares })
    }

    /// There is none if some discs are nobody's.
    pub fn position(&self, stones: &Stones) -> Option<Position> {
        let place =
            |set: u128| u64::from_cells(set.cells().map(|cell| self.squares[cell as usize]));
        let (mine, theirs, turn) = (place(stones.mine), place(stones.theirs), stones.turn);
        (stones.neutral == 0).then_some(Position { mine, theirs, turn })
    }
}
