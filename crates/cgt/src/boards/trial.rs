//! Whether a side likes a region at least as well as some value: a search of their difference,
//! which stops at the first move that wins it.

use super::player;
use super::search::{Open, Search, Sum, Trial};
use super::table::Fact;
use crate::value::UNIT_BITS;
use crate::{Failure, Side, Value};

/// A region that has stood so many trials is valued instead, which answers all the rest.
const MAX_TRIALS: usize = 32;

/// A target whose cuts are this far apart, 3/4 of a move, is likely the best place to move.
const HOT: i32 = 3 << UNIT_BITS;

/// A question, after all that can be done without search.
enum Posed {
    Answered(bool),
    Open(Trial),
}

impl Search<'_> {
    /// Whether `side` likes a sum at least as well as `target`.
    pub fn reaches(&mut self, sum: &Sum, side: Side, target: Value) -> Result<bool, Failure> {
        match self.pose(sum, side, target)? {
            Posed::Answered(answer) => Ok(answer),
            Posed::Open(trial) => self.run(&trial),
        }
    }

    /// Moves all but the open region to the target's side of the question.
    #[inline]
    fn pose(&self, sum: &Sum, side: Side, target: Value) -> Result<Posed, Failure> {
        let store = self.store;
        let Some(Open { region, negated, size }) = sum.open else {
            return store.as_good(side, sum.rest, target).map(Posed::Answered);
        };
        let target = store.subtract(target, sum.rest)?;
        let (side, target) =
            if negated { (!side, store.negative(target)?) } else { (side, target) };
        self.look_at(Trial { region, size, side, target })
    }

    /// Tries the game's own bounds, and then the table.
    fn look_at(&self, trial: Trial) -> Result<Posed, Failure> {
        let (store, Trial { ref region, side, target, .. }) = (self.store, trial);
        let floor = |side: Side| {
            store.integer(side.sign() * i64::from(self.regions.floor(region, player(side))))
        };
        Ok(if store.as_good(side, floor(side)?, target)? {
            Posed::Answered(true)
        } else if !store.as_good(side, floor(!side)?, target)? {
            Posed::Answered(false)
        } else {
            self.infer(&trial, &self.table.facts(region))?
                .map_or(Posed::Open(trial), Posed::Answered)
        })
    }

    /// The answer, if it follows from one of these facts about the region.
    #[inline]
    fn infer(&self, trial: &Trial, facts: &[Fact]) -> Result<Option<bool>, Failure> {
        let (store, Trial { side, target, .. }) = (self.store, *trial);
        for &fact in facts {
            match fact {
                Fact::Equals(value) => return store.as_good(side, value, target).map(Some),
                Fact::Reaches(by, floor) if by == side && store.as_good(side, floor, target)? => {
                    return Ok(Some(true));
                }
                Fact::Reaches(by, ceiling)
                    if by != side && !store.as_good(side, ceiling, target)? =>
                {
                    return Ok(Some(false));
                }
                Fact::Misses(by, missed)
                    if by == side && store.as_good(side, target, missed)? =>
                {
                    return Ok(Some(false));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn run(&mut self, trial: &Trial) -> Result<bool, Failure> {
        let (store, Trial { region, size, side, target }) = (self.store, *trial);
        // Work on a sibling, or by another thread, may have settled it since it was posed.
        let facts = self.table.facts(&region);
        if let Some(answer) = self.infer(trial, &facts)? {
            return Ok(answer);
        } else if facts.len() >= MAX_TRIALS {
            let value = self.value_of(Open { region, negated: false, size })?;
            return self.store.as_good(side, value, target);
        }
        let (choices, trials) = (self.choices.len(), self.trials.len());
        let refuted = store.deeper(|| self.is_refuted(trial))?;
        self.choices.truncate(choices);
        self.trials.truncate(trials);
        let fact = if refuted { Fact::Misses(side, target) } else { Fact::Reaches(side, target) };
        self.table.add(&region, fact, &store.lease)?;
        self.job.check_reach(store);
        Ok(!refuted)
    }

    /// Whether the opponent wins the region less the target, moving first. Every move is looked at
    /// before any is searched.
    fn is_refuted(&mut self, trial: &Trial) -> Result<bool, Failure> {
        let (Trial { ref region, side, target, .. }, first) = (*trial, self.trials.len());
        for target in self.store.options(target, side)? {
            if self.wins_at_once(self.look_at(Trial { side: !side, target, ..*trial })?) {
                return Ok(true);
            }
        }
        let in_target = self.trials.len() - first;
        for index in self.list(region, !side)? {
            let sum = self.after(region, !side, self.choices[index])?;
            if self.wins_at_once(self.pose(&sum, !side, target)?) {
                return Ok(true);
            }
        }
        let cuts = self.store.cuts(target);
        if cuts.left.saturating_sub(cuts.right) < HOT {
            self.trials[first..].rotate_left(in_target);
        }
        for index in first..self.trials.len() {
            let next = self.trials[index];
            if self.run(&next)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a move is known to win. If nothing is known, it joins the stack of trials.
    #[inline]
    fn wins_at_once(&mut self, posed: Posed) -> bool {
        match posed {
            Posed::Answered(wins) => wins,
            Posed::Open(trial) => {
                self.trials.push(trial);
                false
            }
        }
    }
}
