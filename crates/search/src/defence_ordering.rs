//! Chooses the defence of a fortress by looking ahead. No result rests on the choice, only the cost.

use zermelo_core::{EVALUATION_LIMIT, EVALUATION_UNIT, INFINITY, Player, Value};

use crate::clock::SearchClock;
use crate::depth_limited::{MAX_DEFENCE_WIDTH, Place, Run, Table};
use crate::horizon::Purpose;
use crate::limits::UNLIMITED;
use crate::stack::SearchStack;

const MAX_DEPTH: u32 = 32;
const MAX_ENTRIES: usize = 1 << 16;
const MAX_REACH: u64 = 1 << 17;

/// A table for choices that each take about `reach` positions, within `bytes`.
pub fn table(key_words: usize, reach: u64, bytes: usize) -> Table {
    let fit = MAX_ENTRIES.min(bytes / Table::entry_bytes(key_words));
    Table::new(key_words, (reach as usize).min(fit).max(1))
}

pub struct DefenceOrdering<'a> {
    attacker: Player,
    /// A choice looks two plies further each time, until it has entered this many positions.
    reach: u64,
    search: Run<'a>,
}

/// A defence, by its place among the options.
#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    /// For a position that has been met before, and against one with many moves.
    bonus: i32,
    /// How good it looks for the attacker, less the bonus.
    cost: i32,
}

impl<'a> DefenceOrdering<'a> {
    pub fn new(
        stack: &'a mut dyn SearchStack,
        clock: &'a SearchClock,
        table: &'a mut Table,
        (attacker, target): (Player, Value),
        reach: u64,
    ) -> Self {
        let search = Run::new(stack, clock, table, Purpose::Defence { attacker, target });
        DefenceOrdering { attacker, reach: reach.min(MAX_REACH), search }
    }

    /// The positions that all its choices have entered.
    pub fn entered(&self) -> u64 {
        self.search.tally.entered
    }

    /// The stack that it searches on.
    pub fn stack(&mut self) -> &mut dyn SearchStack {
        self.search.stack
    }

    /// The index of the option that looks to leave least to prove. Each is one of the `listed` moves
    /// of the stack's first position, with a bonus for having been met before, in hundredths of a point.
    pub fn choose(&mut self, listed: usize, options: &[(usize, i32)]) -> usize {
        self.search.restart(listed);
        let mut candidates = Vec::with_capacity(options.len());
        for (index, &(mv, mut bonus)) in options.iter().enumerate() {
            self.stack().play(0, mv, 1);
            bonus -= self.stack().list(1, listed, MAX_DEFENCE_WIDTH).count as i32;
            candidates.push(Candidate { index, bonus: bonus * EVALUATION_UNIT / 100, cost: 0 });
        }
        let enough = self.entered() + self.reach;
        self.search.limit = UNLIMITED;
        'deepening: for depth in (2..=MAX_DEPTH).step_by(2) {
            let mut least = INFINITY;
            for Candidate { index, bonus, cost } in &mut candidates {
                let beta = least.saturating_add((*bonus).max(0)).min(INFINITY);
                let next = Place { ply: 1, status: self.stack().play(0, options[*index].0, 1) };
                let Ok(danger) = self.search.worth_to(self.attacker, next, depth, -INFINITY, beta)
                else {
                    break 'deepening;
                };
                // A position that looks lost gets no bonus.
                let is_calm = danger < EVALUATION_UNIT / 10;
                *cost = danger.saturating_sub(if is_calm { *bonus } else { (*bonus).min(0) });
                least = least.min(*cost);
            }
            if self.entered() > self.search.limit {
                break;
            }
            self.search.limit = enough + 3 * self.reach;
            candidates.sort_by_key(|candidate| candidate.cost);
            if self.entered() >= enough || least.saturating_abs() > EVALUATION_LIMIT / 2 {
                break;
            }
        }
        candidates[0].index
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use zermelo_core::{Context, Game};

    use super::*;
    use crate::limits::first_moves;
    use crate::web::Web;

    /// The danger from the first player, by plain minimax.
    fn plain(web: &Web, at: usize, depth: u32) -> i32 {
        match web.score(&at) {
            Some(score) if score > 0 => return EVALUATION_LIMIT,
            Some(_) => return -EVALUATION_LIMIT - EVALUATION_UNIT * depth as i32,
            None if depth == 0 => return 0,
            None => {}
        }
        let mut after = Vec::new();
        first_moves(web, &at, MAX_DEFENCE_WIDTH, |next| after.push(plain(web, next, depth - 1)));
        after.sort_unstable();
        if web.turn(&at) == Player::First { after[after.len() - 1] } else { after[0] }
    }

    #[test]
    fn a_look_equals_plain_minimax_with_any_size_of_table() {
        for seed in 0..200 {
            let web = Arc::new(Web::random(seed, 40, 1, true));
            let mut stack = <dyn SearchStack>::of(Arc::clone(&web));
            let (clock, mut table) =
                (SearchClock::start(&Context::new(1, 0)), table(1, seed % 50, 1 << 20));
            let mut ordering =
                DefenceOrdering::new(&mut *stack, &clock, &mut table, (Player::First, 1), 0);
            for (at, depth) in (0..40).flat_map(|at| [(at, 2), (at, 5)]) {
                let place = Place { ply: 0, status: ordering.stack().set(0, &[at as u64]) };
                let found =
                    ordering.search.worth_to(Player::First, place, depth, -INFINITY, INFINITY);
                assert_eq!(found, Ok(plain(&web, at, depth)), "seed {seed}, position {at}");
            }
        }
    }
}
