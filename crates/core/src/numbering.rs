//! Moves as numbers, in slices that are derived from a user's rules.
//!
//! They promise less than a [`Retrograde`](crate::Retrograde): turns need not alternate, a game may end
//! with the winner to move, and unmoves may be only candidates, or missing.

use crate::{Place, Slices};

/// Where a move leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// To a position in which the opponent moves.
    Opponent(Place),
    /// To one in which the same player moves again.
    Mover(Place),
    /// To an end of the game that has no number, with this score for the player who made the move.
    End(i8),
    /// To a position that the numbering lacks, which is a fault in the numbering.
    Outside,
}

impl Target {
    /// The place, if it has one.
    #[inline(always)]
    pub fn place(self) -> Option<Place> {
        match self {
            Target::Opponent(place) | Target::Mover(place) => Some(place),
            Target::End(_) | Target::Outside => None,
        }
    }
}

/// The moves of some positions.
#[derive(Default)]
pub struct Moves {
    /// Those of all the positions, end to end.
    pub targets: Vec<Target>,
    /// For each position, where its moves end; and the mover's score, if it has none.
    pub ends: Vec<(u32, i8)>,
}

impl Moves {
    /// Replaces them with the moves of these numbers.
    pub fn list(&mut self, numbering: &dyn Numbering, slice: usize, numbers: &[u64]) {
        self.targets.clear();
        self.ends.clear();
        numbering.moves(slice, numbers, self);
    }

    /// The moves of each position, with its score as a leaf.
    #[inline(always)]
    pub fn each(&self) -> impl Iterator<Item = (&[Target], i8)> {
        let mut start = 0;
        self.ends.iter().map(move |&(end, score)| {
            (&self.targets[std::mem::replace(&mut start, end as usize)..end as usize], score)
        })
    }
}

/// What a quick look says of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glance {
    /// It is no position, or another number stands for it.
    Nothing,
    /// It is a position.
    Open,
    /// It is a position that a move wins at once. Not all such positions need be told so.
    WinsAtOnce,
}

/// What is known of the moves that stay within a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backward {
    /// There are none.
    Never,
    /// They pass the turn, and [`Numbering::unmoves`] lists no position that lacks such a move.
    Exact,
    /// They pass the turn, and it may list other positions too.
    Candidates,
    /// They can't be made backwards.
    Unknown,
}

/// The slices of a game that is won, drawn or lost, with their moves. Each method adds to its list.
pub trait Numbering: Slices {
    /// Looks at some numbers.
    fn glance(&self, slice: usize, numbers: &[u64], glances: &mut Vec<Glance>);

    /// Whether a glance may say [`Glance::WinsAtOnce`].
    fn may_win_at_once(&self) -> bool;

    /// The moves of some numbers, all of which are positions.
    fn moves(&self, slice: usize, numbers: &[u64], moves: &mut Moves);

    /// How far [`unmoves`](Numbering::unmoves) can be trusted in a slice.
    fn backward(&self, slice: usize) -> Backward;

    /// Every number of the slice with a move to each of these, once or more for each. Leaves, and
    /// numbers that are no position, may come too.
    fn unmoves(&self, slice: usize, numbers: &[u64], before: &mut Vec<u64>);
}
