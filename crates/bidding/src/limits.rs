//! The limits on the work that follows tracking.

use crate::arena::{Arena, Choices};

/// Sweeps over loops may look at this many moves, or be [`MIN_ROUNDS`] if that is more.
const LOOP_WORK: usize = 300_000_000;
const MIN_ROUNDS: usize = 1000;

/// What the work after tracking may use.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Multiplies each limit on work.
    pub effort: usize,
    pub bytes: usize,
}

impl Limits {
    pub fn times(self, work: usize) -> usize {
        work.saturating_mul(self.effort)
    }

    /// How many times these positions may be swept.
    pub fn rounds<'p>(self, arena: &Arena, positions: impl Iterator<Item = &'p u32>) -> usize {
        let moves = positions.map(|&member| 4 + arena.moves(member as usize).len());
        self.times(MIN_ROUNDS.max(LOOP_WORK / moves.sum::<usize>().max(1)))
    }
}
