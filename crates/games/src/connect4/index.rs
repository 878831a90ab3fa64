//! Connect Four for the dense index, on boards of one word.

use zermelo_core::{Game, Player, Score};

use super::lines::Geometry;
use super::word::Word;
use super::{Board, Position};
use crate::index::{StoneGame, Stones};

impl<B: Word, L: Geometry<B>> StoneGame for Board<B, L> {
    fn stacks(&self) -> Vec<Vec<u32>> {
        (0..self.width).map(|column| self.column(column).cells().collect()).collect()
    }

    fn stones_of(&self, position: &Position<B>) -> Stones {
        self.turn(position).order(position.mine.low_word(), position.theirs.low_word()).into()
    }

    fn position_of(&self, [first, second]: Stones, turn: Player) -> Position<B> {
        let (mine, theirs) = turn.order(B::from_word(first), B::from_word(second));
        Position { mine, theirs, filled: mine | theirs }
    }

    #[inline(always)]
    fn has_won(&self, _player: Player, stones: u64) -> bool {
        self.geometry.has_line(B::from_word(stones))
    }

    #[inline(always)]
    fn drops(&self, filled: u64) -> u64 {
        self.playable(B::from_word(filled)).low_word()
    }

    fn winning_score(&self, stones: u32) -> Score {
        ((self.width * self.height).saturating_sub(stones) / 2 + 1).into()
    }
}
