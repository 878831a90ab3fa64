//! A player's moves as stencils, and the goals that go with those.

use std::collections::HashMap;

use zermelo_core::{Repertoire, Stencil};

use super::outline::word;
use crate::board::tidy;
use crate::mask::{Bits, Cell, cells_of};
use crate::phrases::{Contents, Count, EMPTY, ENEMY, Kinds, NEUTRAL, OWN, Place};
use crate::play::allows;
use crate::position::NOBODY;
use crate::rules::{Action, Both, Compulsion, Goal, MoveRule, RuleGame, Test, Way};

/// With more, a move's id would not fit 16 bits.
const MAX_STENCILS: usize = 1 << 16;

/// In the order of a stencil's bars.
const CONTENTS: [Contents; 4] = [EMPTY, OWN, ENEMY, NEUTRAL];

/// The same stencil, where `cells` must also hold one of some `contents`.
fn needing(mut stencil: Stencil, cells: u128, contents: Contents) -> Stencil {
    for (bar, held) in stencil.bars.iter_mut().zip(CONTENTS) {
        *bar |= if contents & held == 0 { cells } else { 0 };
    }
    stencil
}

fn set_of(cells: &[Cell]) -> u128 {
    cells.iter().fold(0, |set, cell| set | 1 << cell)
}

impl<M: Bits> RuleGame<M> {
    /// `kinds` are those in use: X's, O's and the neutral one.
    pub(super) fn repertoire(&self, player: usize, kinds: [Kinds; 3]) -> Option<Repertoire> {
        let side = &self.sides[player];
        let mut journeys = HashMap::new();
        let stencils =
            side.moves.iter().map(|rule| self.stencils(rule, kinds[player], &mut journeys));
        let stencils = tidy(stencils.collect::<Option<Vec<_>>>()?.concat());

        let (mut patterns, mut wins_below) = (Vec::new(), 0);
        let patterns_are_shared =
            side.goals.iter().any(|goal| goal.test != Test::Always && goal.whose != OWN);
        // Both players meet such a goal at once, and the mover's must count.
        let is_shared = |goal: &Goal<M>| {
            let owners =
                [(OWN, kinds[player]), (ENEMY, kinds[1 - player]), (NEUTRAL, kinds[NOBODY])];
            let counts = |(owner, kind): (Contents, Kinds)| {
                kind == 0 || goal.whose & owner != 0 && goal.kinds & kind != 0
            };
            owners.into_iter().all(counts)
                && self.both == Both::Mover
                && self.sides[0].goals == self.sides[1].goals
        };
        for goal in &side.goals {
            if let Some(least) = self.least_enemies(goal, kinds[1 - player]) {
                wins_below = wins_below.max(least);
                continue;
            }
            let is_held =
                if patterns_are_shared { is_shared(goal) } else { goal.kinds & kinds[player] != 0 };
            let result = goal.result.filter(|&result| {
                is_held && goal.when.is_empty() && (wins_below == 0 || result == 1)
            })?;
            patterns.extend(goal.patterns()?.into_iter().map(|pattern| (pattern, result)));
        }

        // It is the opponent's rule that decides when this player is stuck.
        let mut verdicts = self.sides[1 - player].verdicts.iter().flatten();
        if side.passes_when_stuck
            || stencils.len() > MAX_STENCILS
            || verdicts.clone().any(|it| it.count.is_some() || !it.when.is_empty())
        {
            return None;
        }
        let (stuck, must_capture) =
            (verdicts.next().map_or(0, |it| -it.result), side.compulsion == Compulsion::Any);
        let takes_neutral = |it: &Stencil| it.clears & !it.bars[3] != 0 && kinds[NOBODY] != 0;
        (!(must_capture && stencils.iter().any(takes_neutral))).then_some(Repertoire {
            stencils,
            must_capture,
            patterns,
            patterns_are_shared,
            wins_below,
            stuck,
        })
    }

    /// If a goal is to leave the enemy with fewer pieces than some number, that number.
    fn least_enemies(&self, goal: &Goal<M>, kind: Kinds) -> Option<u32> {
        let ([condition], Test::Always, Some(1)) = (&goal.when[..], &goal.test, goal.result) else {
            return None;
        };
        let [(times, Count::Cells { contents: ENEMY, kinds, place })] = condition.sum.terms[..]
        else {
            return None;
        };
        let is_met = |count: u32| condition.allows(condition.sum.constant + times * count as i32);
        let least = (0..=self.layout.cells).find(|&count| !is_met(count))?;
        (kinds & kind == kind
            && self.surface.is_within(place)
            && !(least..=self.layout.cells).any(is_met))
        .then_some(least)
    }

    /// `own` is the kind of the mover's pieces. Of two ways to make one of the `journeys` the rules keep
    /// the first, so there are no stencils unless their effects are the same.
    fn stencils(
        &self,
        rule: &MoveRule<M>,
        own: Kinds,
        journeys: &mut HashMap<(Cell, Cell), [u128; 3]>,
    ) -> Option<Vec<Stencil>> {
        let (&Place::Fixed(from), &Place::Fixed(to)) = (&rule.from, &rule.to) else { return None };
        let (from, to) = (word(from & self.surface), word(to & self.surface));
        let kinds = self.existing(rule.kinds);
        if rule.onto & OWN != 0 || rule.company.as_ref().is_some_and(|company| company.wanted != 0)
        {
            return None;
        }
        let shunning = |stencil: Stencil, cells: u128| {
            rule.company.as_ref().map_or(stencil, |company| {
                let around = cells_of(cells)
                    .fold(0, |all, it| all | word(company.neighbours[usize::from(it)]));
                needing(stencil, around & !cells, !company.shunned)
            })
        };
        let placing = |cells: u128| {
            let (puts, leaves) = if kinds & self.neutral == 0 { (cells, 0) } else { (0, cells) };
            shunning(needing(Stencil { puts, leaves, ..Stencil::default() }, cells, EMPTY), cells)
        };
        let is_one_piece = kinds.count_ones() == 1 && rule.onto == EMPTY && rule.leaves.is_none();
        Some(match &rule.action {
            Action::Place if is_one_piece => cells_of(to).map(|cell| placing(1 << cell)).collect(),
            Action::Lay { figures, lifts: false } if is_one_piece => figures
                .iter()
                .map(|&it| word(it))
                .filter(|figure| figure & !to == 0)
                .map(placing)
                .collect(),
            Action::Drop(columns) if is_one_piece => {
                let depths = columns
                    .iter()
                    .flat_map(|(_, cells)| (0..cells.len()).map(move |depth| (cells, depth)));
                let landing = |(cells, depth): (&Vec<Cell>, usize)| {
                    let stencil =
                        needing(placing(1 << cells[depth]), set_of(&cells[..depth]), EMPTY);
                    needing(stencil, cells.get(depth + 1).map_or(0, |below| 1 << below), !EMPTY)
                };
                depths.filter(|&(cells, depth)| to.has(cells[depth])).map(landing).collect()
            }
            Action::Travel(_) if rule.whose == OWN && kinds & own == 0 => Vec::new(),
            Action::Travel(way) if rule.whose == OWN => {
                let (mut stencils, mut agree) = (Vec::new(), true);
                for start in cells_of(from) {
                    let mut leaving =
                        shunning(needing(Stencil::default(), 1 << start, OWN), 1 << start);
                    match rule.leaves {
                        Some(kind) if self.is_neutral(kind) => leaving.leaves = 1 << start,
                        Some(_) => leaving.puts = 1 << start,
                        None => {}
                    }
                    let mut arrive = |stencil: Stencil, end: Cell| {
                        let (clears, puts) =
                            (stencil.clears | 1 << start | 1 << end, stencil.puts | 1 << end);
                        let effects = [clears, puts, stencil.leaves];
                        agree &= *journeys.entry((start, end)).or_insert(effects) == effects;
                        stencils.extend(to.has(end).then(|| {
                            needing(Stencil { clears, puts, ..stencil }, 1 << end, rule.onto)
                        }));
                    };
                    match way {
                        Way::Slide { rays, lengths, furthest: false } => {
                            for ray in &rays[usize::from(start)] {
                                for passed in
                                    (0..ray.len()).filter(|passed| allows(*lengths, passed + 1))
                                {
                                    arrive(
                                        needing(leaving, set_of(&ray[..passed]), EMPTY),
                                        ray[passed],
                                    );
                                }
                            }
                        }
                        Way::Jump { rays, over, takes } if !takes || *over == ENEMY => {
                            for ray in &rays[usize::from(start)] {
                                let clears = u128::from(*takes) << ray[0];
                                arrive(
                                    needing(Stencil { clears, ..leaving }, 1 << ray[0], *over),
                                    ray[1],
                                );
                            }
                        }
                        Way::Fly => {
                            cells_of(to & !(1 << start)).for_each(|end| arrive(leaving, end))
                        }
                        _ => return None,
                    }
                }
                return agree.then_some(stencils);
            }
            _ => return None,
        })
    }
}
