//! The seam between the tree, which plays by a game's own rules, and playouts that know only its outline.

use std::sync::Arc;

use fastrand::Rng;
use zermelo_core::{Player, Score, Stones};

use super::policy::Policy;
use crate::clock::SearchClock;
use crate::slot::Slot;

/// Quick and careful playouts on the stones of an [`Outline`](zermelo_core::Outline). They only guess.
pub trait Tactics: Send + Sync {
    /// Plays on from stones that are not a leaf, until the result is clear, and gives the mover's score.
    /// It adds the [id](cell_id) of each move to `line`. `last` is that of the move before, or any number.
    fn play_out(&self, from: &Stones, last: u16, random: &mut Rng, line: &mut Vec<u16>) -> Score;
}

/// The id of a move that puts a piece on a cell. If it moves the piece, the board has at most 64.
#[inline]
pub fn cell_id(from: Option<u32>, to: u32) -> u16 {
    (from.unwrap_or(0) << 6 | to) as u16
}

/// The id of the move between two positions.
pub fn id_between(before: &Stones, after: &Stones) -> u16 {
    let (left, reached) = (before.mine & !after.theirs, after.theirs & !before.mine);
    cell_id((left != 0).then(|| left.trailing_zeros()), reached.trailing_zeros())
}

/// One tree's use of some tactics.
pub struct Guide {
    tactics: Arc<dyn Tactics>,
    line: Vec<u16>,
}

impl Guide {
    pub fn new(tactics: Arc<dyn Tactics>) -> Guide {
        Guide { tactics, line: Vec::new() }
    }

    /// Ends the policy's simulation, and gives the first player's score.
    pub fn play_out(
        &mut self,
        from: &Stones,
        mover: Player,
        policy: &mut Policy,
        random: &mut Rng,
        clock: &SearchClock,
    ) -> Score {
        let last = policy.line.last().map_or(u16::MAX, |slot| slot.id());
        self.line.clear();
        let score = self.tactics.play_out(from, last, random, &mut self.line);
        let slot = |(ply, &id): (usize, &u16)| Slot::new([mover, !mover][ply % 2], id);
        policy.line.extend(self.line.iter().enumerate().map(slot));
        clock.count(self.line.len() as u64);
        clock.spend(self.line.len() as u64);
        mover.view(score)
    }
}
