//! The choices and the counts of a playout. They are inlined in each game's loop.

use fastrand::Rng;

use crate::clock::SearchClock;

/// A playout chooses among this many of the first moves.
pub const MAX_CHOICES: usize = 1 << 10;

/// The positions whose moves a playout has listed, and its work.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    entered: u64,
    pub work: u64,
}

impl Effort {
    /// Counts a position with so many moves.
    #[inline]
    pub fn listed(&mut self, moves: usize) {
        self.entered += 1;
        self.work += 2 + moves as u64 / 4;
    }

    pub fn report(self, clock: &SearchClock) {
        clock.count(self.entered);
        clock.spend(self.work);
    }
}

/// A playout in which all moves are equally likely.
pub struct RandomPlay<'a> {
    pub(crate) random: &'a mut Rng,
    pub(crate) clock: &'a SearchClock,
    pub(crate) plies_left: u32,
    pub(crate) effort: Effort,
}

impl RandomPlay<'_> {
    /// The index of one of `count` moves, unless the plies or the time have run out.
    #[inline]
    pub(crate) fn choose(&mut self, count: usize) -> Option<usize> {
        let plies_left = self.plies_left.checked_sub(1)?;
        self.effort.listed(count);
        // Only a game that has just failed has no move here.
        if self.clock.is_over() || count == 0 {
            return None;
        }
        self.plies_left = plies_left;
        Some(self.random.usize(..count))
    }
}
