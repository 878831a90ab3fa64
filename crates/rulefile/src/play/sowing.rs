//! Mancalas. Each player's pits are heaps, from the owner's left in the order of sowing.

use super::Part;
use super::effects::Effects;
use crate::mask::{Bits, Cell};
use crate::position::{Position, STORE};
use crate::rules::{Action, Method, RuleGame};

/// A relay that would never end stops after this many laps.
const MAX_LAPS: usize = 1000;

impl<M: Bits> RuleGame<M> {
    /// The pits that the rule of `part` lets the mover sow, a bit for each.
    pub(super) fn sowable(&self, at: &Position<M>, part: Part, must_feed: bool) -> u32 {
        let (mover, pits) = (at.turn as usize, self.board.width);
        let starves =
            |at: &Position<M>| at.heaps[mover ^ 1][..pits].iter().all(|&seeds| seeds == 0);
        let feeds = |from: Cell| {
            let mut after = *at;
            self.scatter(&mut after, Part { from, ..part });
            !starves(&after)
        };
        let filled = (0..pits as Cell).filter(|&pit| at.heaps[mover][usize::from(pit)] > 0);
        filled.filter(|&pit| !(must_feed && starves(at)) || feeds(pit)).map(|pit| 1 << pit).sum()
    }

    /// Sows a pit, and gives the side and heap in which the last seed falls.
    fn scatter(&self, at: &mut Position<M>, part: Part) -> (usize, usize) {
        let (mover, pits) = (at.turn as usize, self.board.width);
        let rule = &self.side(at, at.turn).moves[usize::from(part.rule)];
        let mut last = (mover, usize::from(part.from));
        let Action::Sow { store, skip, relay, .. } = rule.action else { return last };
        // The holes of one round are the mover's pits, any store, and the opponent's pits.
        let turning = pits + usize::from(store);
        let hole = |n: usize| match n {
            _ if n < pits => (mover, n),
            _ if n < turning => (mover, STORE),
            _ => (mover ^ 1, n - turning),
        };
        let mut place = last.1;
        for _ in 0..MAX_LAPS {
            let (emptied, mut seeds) = (place, std::mem::take(&mut at.heaps[last.0][last.1]));
            while seeds > 0 {
                place = if place + 1 == turning + pits { 0 } else { place + 1 };
                if !skip || place != emptied {
                    last = hole(place);
                    at.heaps[last.0][last.1] += 1;
                    seeds -= 1;
                }
            }
            if !relay || last.1 == STORE || at.heaps[last.0][last.1] == 1 {
                break;
            }
        }
        last
    }

    pub(super) fn sow(&self, at: &mut Position<M>, part: Part) -> Effects {
        let (before, mover) = (*at, at.turn as usize);
        let (side, last) = self.scatter(at, part);
        let mut effects = Effects { stored: last == STORE, ..Effects::default() };
        for (index, rule) in self.side(at, at.turn).captures.iter().enumerate() {
            if effects.stored || !self.applies(rule, &before, part) {
                continue;
            }
            let (mut won, heaps) = (0, at.heaps);
            match &rule.method {
                Method::Opposite { even_empty } if side == mover && at.heaps[mover][last] == 1 => {
                    let opposite = &mut at.heaps[mover ^ 1][self.board.width - 1 - last];
                    if *even_empty || *opposite > 0 {
                        won = std::mem::take(opposite) + std::mem::take(&mut at.heaps[mover][last]);
                    }
                }
                Method::Seeds { counts, backwards } if side != mover => {
                    let pits = at.heaps[side][if *backwards { 0 } else { last }..=last].iter_mut();
                    won = pits.rev().take_while(|n| counts.contains(n)).map(std::mem::take).sum();
                }
                _ => {}
            }
            at.heaps[mover][STORE] += won;
            at.taken += won;
            if won > 0 && !self.hold(&rule.after, at, at.turn) {
                (at.heaps, at.taken, won) = (heaps, at.taken - won, 0);
            }
            effects.captures |= u32::from(won > 0) << index;
        }
        effects.captured = effects.captures != 0;
        effects.lasting = at.heaps[mover][STORE] != before.heaps[mover][STORE];
        effects
    }
}
