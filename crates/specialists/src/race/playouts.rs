//! Playouts that take a win, stop a threat, and favour captures and safe steps, after Lorentz and Horey
//! (2013). They end as soon as a player has a runner.

use std::ops::ControlFlow::Continue;

use fastrand::Rng;
use zermelo_core::{Score, Stones};
use zermelo_games::shared::Bits;
use zermelo_search::mcts::{Tactics, cell_id};

use super::{Position, Race};
use crate::deck::pick;

/// A quiet move is the first good one of this many random draws.
const DRAWS: usize = 6;

/// In sixteenths, the chance of taking a piece that is not defended, and one that is.
const GREED: [u32; 2] = [15, 8];

impl Race {
    /// Any of the moves that might stop the opponent's threats, or any move if there are none.
    fn any_reply(&self, at: &Position, blocks: u64, random: &mut Rng) -> Option<(u32, u32)> {
        let (mut chosen, mut seen, threats) = (None, 0, self.threats(&at.passed()));
        let _ = self.replies(at, |from, to| {
            // A piece that is taken is surely stopped.
            let weight = if threats.has(to) { 1 << 10 } else { 1 };
            seen += weight;
            if !blocks.has(to) && (chosen.is_none() || random.u32(..seen) < weight) {
                chosen = Some((from, to));
            }
            Continue(())
        });
        chosen
    }

    fn choose(&self, at: &Position, blocks: u64, random: &mut Rng) -> Option<(u32, u32)> {
        if self.threats(&at.passed()) != 0 {
            return self.any_reply(at, blocks, random);
        }
        let (side, enemy) = (self.side(at), self.side(&at.passed()));
        let (covered, attacked) = (side.attacks.of(at.mine), enemy.attacks.of(at.theirs));
        for (prey, greed) in [!attacked, attacked].into_iter().zip(GREED) {
            if let Some(to) = pick(covered & at.theirs & prey, random)
                && random.u32(..16) < greed
            {
                let takers = at.mine.cells().filter(|&from| side.takes[from as usize].has(to));
                return Some((pick(u64::from_cells(takers), random)?, to));
            }
        }
        let mut chosen = None;
        for _ in 0..DRAWS {
            let from = pick(at.mine, random)?;
            let Some(to) = pick(side.targets(at, from) & !blocks, random) else { continue };
            chosen = Some((from, to));
            let is_safe = !attacked.has(to) || side.attacks.of(at.mine ^ 1 << from).has(to);
            if is_safe && !enemy.goal.has(from) {
                break;
            }
        }
        chosen.or_else(|| self.any_reply(at, blocks, random))
    }
}

impl Tactics for Race {
    fn play_out(&self, from: &Stones, _last: u16, random: &mut Rng, line: &mut Vec<u16>) -> Score {
        let mut at =
            Position { mine: from.mine as u64, theirs: from.theirs as u64, turn: from.turn };
        let (blocks, mut sign) = (from.neutral as u64, 1);
        while !(self.wins_at_once(&at) || blocks == 0 && self.has_runner(&at)) {
            let Some((from, to)) = self.choose(&at, blocks, random) else {
                let side = self.side(&at);
                let can_move = at.mine.cells().any(|from| side.targets(&at, from) & !blocks != 0);
                return sign * if can_move { -1 } else { side.stuck.into() };
            };
            line.push(cell_id(Some(from), to));
            (at, sign) = (at.after(from, to), -sign);
        }
        sign
    }
}
