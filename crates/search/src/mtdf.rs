//! Finds a value by a series of tests, as MTD(f) does (Plaat and others, 1996).
//!
//! The *inner* test is the open one nearest a guess. Where sooner wins have greater values, a
//! test near either end of the bounds is a shallow search, and finds a quick win that a deep
//! search might never reach. So those *outer* tests take turns with the inner one, on a smaller
//! budget that grows with it.

use zermelo_core::{Bounds, Knowledge, Value};

use crate::alphabeta::Halt;
use crate::clock::SearchClock;
use crate::prover::{Prover, UNLIMITED};

const FIRST_BUDGET: u64 = 1 << 9;

/// How much must be proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Outcome,
    Score,
    /// The value itself, which may tell the distance too.
    Value,
}

impl Goal {
    pub fn is_met<G: Knowledge>(self, game: &G, bounds: Bounds) -> bool {
        match self {
            Goal::Outcome => bounds.sign().is_some(),
            Goal::Score => game.score_of(bounds.lower) == game.score_of(bounds.upper),
            Goal::Value => bounds.exact().is_some(),
        }
    }
}

/// The state of the proof for one position. It can be left and taken up again.
pub struct Mtdf<'a, G: Knowledge> {
    pub game: &'a G,
    pub position: &'a G::Position,
    pub bounds: Bounds,
    /// Whether progress reports show these bounds.
    pub shown: bool,
}

impl<G: Knowledge> Mtdf<'_, G> {
    /// Tightens the bounds until they meet `goal`, within about `limit` effort.
    pub fn run(
        &mut self,
        prover: &mut Prover<G>,
        clock: &mut SearchClock,
        goal: Goal,
        limit: u64,
    ) -> Result<(), Halt> {
        let end = prover.effort().saturating_add(limit);
        let mut budget = if self.game.values_tell_distance() { FIRST_BUDGET } else { UNLIMITED };
        let wants_guess = goal != Goal::Outcome && !goal.is_met(self.game, self.bounds);
        let guess =
            wants_guess.then(|| prover.first_guess(self.game, clock, self.position)).flatten();
        while !goal.is_met(self.game, self.bounds) {
            let left = end.saturating_sub(prover.effort());
            if left == 0 {
                return Err(Halt::Paused);
            }
            let inner = self.inner_target(guess);
            if !self.test(prover, clock, inner, budget.min(left))? && budget != UNLIMITED {
                self.close_in(prover, clock, goal, outer_budget(budget).min(left))?;
                budget = budget.saturating_mul(4);
            }
        }
        Ok(())
    }

    /// With no guess the outcome comes first. After it, a test halves what is left, unless tests near the ends
    /// are no cheaper; then it creeps on from the last answer, as MTD(f) does.
    fn inner_target(&self, guess: Option<Value>) -> Value {
        let Bounds { lower, upper } = self.bounds;
        if let Some(guess) = guess {
            return guess.clamp(lower + 1, upper);
        }
        let leap = if self.game.values_tell_distance() { (upper - lower - 1) / 2 } else { 0 };
        match self.bounds.sign() {
            Some(1) => lower + 1 + leap,
            Some(_) => upper - leap,
            None => 1.min(upper),
        }
    }

    /// Puts the bounds in the progress reports, if they belong there.
    pub fn show(&self, clock: &mut SearchClock) {
        if self.shown {
            clock.scores =
                (self.game.score_of(self.bounds.lower), self.game.score_of(self.bounds.upper));
        }
    }

    /// Runs outer tests from each end, until each end has used its budget.
    fn close_in(
        &mut self,
        prover: &mut Prover<G>,
        clock: &mut SearchClock,
        goal: Goal,
        budget: u64,
    ) -> Result<(), Halt> {
        for from_above in [true, false] {
            let end = prover.effort().saturating_add(budget);
            while !goal.is_met(self.game, self.bounds) && prover.effort() < end {
                let target = if from_above { self.bounds.upper } else { self.bounds.lower + 1 };
                let is_outer = if from_above { target > 1 } else { target < 0 };
                if !is_outer || !self.test(prover, clock, target, end - prover.effort())? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Runs one test, and says whether it finished within its budget.
    fn test(
        &mut self,
        prover: &mut Prover<G>,
        clock: &mut SearchClock,
        target: Value,
        budget: u64,
    ) -> Result<bool, Halt> {
        self.show(clock);
        match prover.test(self.game, clock, self.position, target, budget) {
            Ok(answer) => self.bounds = self.bounds.and(Bounds::from_test(answer, target)),
            Err(Halt::Paused) => return Ok(false),
            Err(Halt::Stopped) => return Err(Halt::Stopped),
        }
        Ok(true)
    }
}

/// An ever smaller part of the inner budget, so that a hard position loses little to outer tests.
fn outer_budget(budget: u64) -> u64 {
    budget >> (1 + budget.ilog2().saturating_sub(FIRST_BUDGET.ilog2()) / 3)
}
