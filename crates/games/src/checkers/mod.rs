//! Checkers, or English draughts. Black is X, and moves first.
//!
//! Men step forward along the diagonals, and kings both ways. A player who can jump must, and must
//! go on jumping with that piece, but may choose any way. A man that reaches the far row is crowned,
//! which ends the move. A player with no move has lost.

mod board;
mod ending;
mod evaluation;
mod notation;
mod slices;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use zermelo_core::{About, BadInput, Family, Game, GameVisitor, Parameters, Player, Score};

use crate::subsets::choose;
use board::{Board, Move, Position};

/// The family `checkers`.
pub struct Checkers;

impl Family for Checkers {
    const ABOUT: About = About {
        name: "checkers",
        summary: "English draughts, with Black as X. Captures are compulsory; endless play is a draw.",
        default_size: "8x8",
        sizes: "8x8 or 6x6",
        settings: &[],
        moves: "PDN, as in 11-15 and 15x22x31, with square 1 at the top left; a list may be a whole game",
        positions: "PDN's FEN: the side to move, and White's and Black's squares, as in B:W18,K22:B1-3",
        scores: "1 for a win",
        samples: &["", ":6x6"],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        match parameters.side(&Self::ABOUT)? {
            side @ (6 | 8) => Ok(host.accept_sliced(CheckersRules { board: Board::new(side) })),
            _ => Err(parameters.wrong_size(&Self::ABOUT)),
        }
    }
}

#[derive(Clone, Copy)]
struct CheckersRules {
    board: Board,
}

impl Game for CheckersRules {
    type Position = Position;
    type Move = Move;
    type Key = [u64; 2];

    const ALWAYS_LOOPS: bool = true;

    fn start(&self) -> Position {
        let men = (1 << self.board.men()) - 1;
        Position { sides: [men, self.board.turned(men)], kings: 0, turn: Player::First }
    }

    #[inline(always)]
    fn turn(&self, position: &Position) -> Player {
        position.turn
    }

    #[inline]
    fn moves<B>(
        &self,
        position: &Position,
        visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        match self.board.takers(position) {
            0 => self.board.each_step(position, visit),
            takers => self.board.each_capture(position, takers, visit),
        }
    }

    #[inline(always)]
    fn play(&self, position: &Position, mv: Move) -> Position {
        self.board.play(position, mv)
    }

    #[inline]
    fn score(&self, position: &Position) -> Option<Score> {
        let is_blocked = (0..4).all(|direction| self.board.targets(position, direction) == 0);
        (is_blocked && self.board.takers(position) == 0).then(|| position.turn.view(-1))
    }

    /// X's pieces below O's, and the kings below the turn, in 32 bits each.
    #[inline(always)]
    fn key(&self, &Position { sides: [x, o], kings, turn }: &Position) -> [u64; 2] {
        [u64::from(x) | u64::from(o) << 32, u64::from(kings) | (turn as u64) << 32]
    }

    #[inline(always)]
    fn unpack(&self, &[sides, rest]: &[u64; 2]) -> Position {
        let turn = if rest >> 32 == 0 { Player::First } else { Player::Second };
        Position { sides: [sides as u32, (sides >> 32) as u32], kings: rest as u32, turn }
    }

    /// A man may yet be a man or a king.
    fn rough_size(&self, position: &Position) -> Option<f64> {
        let (squares, [x, o]) = (self.board.squares, position.sides.map(u32::count_ones));
        let men = x + o - position.kings.count_ones();
        let boards = |(a, b): (u32, u32)| {
            choose(squares, a) as f64
                * choose(squares - a, b) as f64
                * 1.8f64.powi(men.min(a + b) as i32)
        };
        Some(2.0 * (1..=x).flat_map(|a| (1..=o).map(move |b| (a, b))).map(boards).sum::<f64>())
    }

    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        (position.mine() != 0).then_some(Position { turn: !position.turn, ..*position })
    }

    /// A side with no pieces has lost, whoever is told to move.
    fn with_turn(&self, _position: &Position, _side: Player) -> Option<Position> {
        None
    }
}
