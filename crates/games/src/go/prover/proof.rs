//! What a proof takes from the path that led to it, so that another path may use it soundly. This is
//! the graph-history interaction problem (Kishimoto and Müller, 2004). The *winner* is the side that
//! reaches its goal.
//!
//! | A proof | Because | On another path |
//! |---|---|---|
//! | *needs* earlier positions | Superko bars the loser from their boards; or, under basic ko, play comes back to them. | They must all be there. |
//! | *makes* boards by the winner's moves | Superko would bar the winner from any that were on the path. | None may be there. |
//!
//! Needs are few, and are kept whole. The boards made are many, so only bounds on their stones are
//! kept. A path that those can't clear has the proof searched again.
//!
//! A proof with a [zone](super::zone) stands for many positions, which agree on the winner's stones. So
//! it needs nothing, and the boards that it makes must differ from all before them in those stones alone.

use zermelo_core::{Player, Value};

use super::guess::add_costs;
use super::path::Step;
use crate::bits::Bits;

const COUNTS: usize = 16;

/// Lower bounds on the boards that the winner makes.
#[derive(Clone, Copy)]
pub struct Made<B> {
    /// The fewest stones that the winner has, for each number of the loser's. The last is for the rest.
    pub stones: [u8; COUNTS],
    /// The winner's stones that all of those boards have.
    pub kept: B,
    /// The fewest living stones, in the boards that clear the territory after a line has been ended.
    pub living: u8,
}

fn byte(count: u32) -> u8 {
    count.min(u8::MAX.into()) as u8
}

impl<B: Bits> Made<B> {
    /// The boards on which the winner has so many stones, whatever the loser has.
    #[inline]
    pub fn at_least(stones: u8, kept: B, living: u8) -> Made<B> {
        Made { stones: [stones; COUNTS], kept, living }
    }

    #[inline]
    fn place(step: &Step<B>, winner: Player) -> (usize, u8) {
        let (own, other) = winner.order(step.stones[0], step.stones[1]);
        (usize::from(other).min(COUNTS - 1), byte(own.into()))
    }

    /// Adds a step's board, or if `is_any` every board with the same stones of the winner's.
    #[inline]
    pub fn add(&mut self, step: &Step<B>, winner: Player, is_any: bool) {
        let (index, stones) = Made::place(step, winner);
        let counts = if is_any { &mut self.stones[..] } else { &mut self.stones[index..=index] };
        counts.iter_mut().for_each(|count| *count = stones.min(*count));
        self.kept &= step.of(winner);
    }

    /// Adds every board on which the winner has at least so many living stones.
    pub fn add_living(&mut self, count: u32) {
        self.living = self.living.min(byte(count));
    }

    #[inline]
    pub fn may_hold(&self, step: &Step<B>, winner: Player) -> bool {
        let ((index, stones), living) = (Made::place(step, winner), step.life(winner).stones);
        stones >= self.stones[index] && step.of(winner) & self.kept == self.kept
            || living.any() && byte(living.count()) >= self.living
    }
}

#[derive(Clone, Copy)]
pub struct Proof<B> {
    /// The least that the winner scores where play ends.
    pub score: i16,
    /// Its size, as a [cost](super::guess).
    pub cost: i16,
    /// Whether play may be endless instead.
    pub is_endless: bool,
    /// Whether it uses a stored proof that may make a board of the path.
    pub is_doubtful: bool,
    /// Bit n is the position n plies back. The sign bit is for all that are further.
    pub needs: i128,
    pub made: Made<B>,
    /// Its relevance zone. Every bit is set if it has none.
    pub zone: B,
}

impl<B: Bits> Proof<B> {
    /// The proof with no lines.
    #[inline]
    pub fn empty() -> Proof<B> {
        Proof {
            score: i16::MAX,
            cost: 0,
            is_endless: false,
            is_doubtful: false,
            needs: 0,
            made: Made::at_least(u8::MAX, !B::NONE, u8::MAX),
            zone: B::NONE,
        }
    }

    /// The proof by a count of the whole board.
    #[inline]
    pub fn scoring(score: Value) -> Proof<B> {
        Proof { score: score as i16, zone: !B::NONE, ..Proof::empty() }
    }

    #[inline]
    pub fn needing(plies_back: usize) -> Proof<B> {
        Proof { needs: 1 << plies_back.min(127), zone: !B::NONE, ..Proof::empty() }
    }

    #[inline]
    pub fn has_zone(&self) -> bool {
        self.zone != !B::NONE
    }

    /// Less for a proof that more paths and positions can use.
    #[inline]
    pub fn rank(&self) -> (bool, u32, u32, i16) {
        (self.is_doubtful, self.needs.count_ones(), self.zone.count(), self.cost)
    }

    /// Takes in the proof of another of the loser's moves.
    #[inline]
    pub fn merge(&mut self, other: &Proof<B>) {
        self.score = self.score.min(other.score);
        self.cost = add_costs(self.cost, other.cost);
        self.is_endless |= other.is_endless;
        self.is_doubtful |= other.is_doubtful;
        self.needs |= other.needs;
        self.zone |= other.zone;
        self.made.kept &= other.made.kept;
        self.made.living = self.made.living.min(other.made.living);
        self.made.stones =
            std::array::from_fn(|at| self.made.stones[at].min(other.made.stones[at]));
    }

    /// Makes it a proof for the position before, which has no need of itself.
    #[inline]
    pub fn back_up(&mut self) {
        self.needs = self.needs >> 1 & !1;
    }
}
