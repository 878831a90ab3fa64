//! Finds a value by a series of tests, as MTD(f) does (Plaat and others, 1996).
//!
//! The *inner* test is the open one nearest a guess. Where sooner wins have greater values, a
//! test near either end of the bounds is a shallow search, and finds a quick win that a deep
//! search might never reach. So those *outer* tests take turns with the inner one, on a smaller
//! budget that grows with it.

use zermelo_core::{Bounds, Value};
use zermelo_search::{Halt, UNLIMITED};

use crate::run::Run;
use crate::task::{Goal, Task};

const FIRST_BUDGET: u64 = 1 << 9;

/// The state of the tests of one position. They can be left and taken up again.
pub struct Mtdf {
    goal: Goal,
    /// The work that the next inner test may take.
    budget: u64,
    /// The game's guess at the value, once it has been asked for.
    guess: Option<Option<Value>>,
}

impl Mtdf {
    pub fn new(task: &Task, goal: Goal) -> Mtdf {
        let budget = if task.game.ranks_by_distance() { FIRST_BUDGET } else { UNLIMITED };
        Mtdf { goal, budget, guess: None }
    }

    fn is_met(&self, task: &Task) -> bool {
        self.goal.is_met(&*task.game, task.bounds())
    }

    /// Tightens the task's bounds until they meet the goal, within about `limit` work.
    pub fn run(&mut self, run: &mut Run, task: &mut Task, limit: u64) -> Result<(), Halt> {
        let end = run.clock.work().saturating_add(limit);
        if self.guess.is_none() && self.goal != Goal::Outcome && !self.is_met(task) {
            let (searches, clock) = run.searches(task);
            self.guess = Some(searches.first_guess(&task.key, clock));
        }
        while !self.is_met(task) {
            let left = end.saturating_sub(run.clock.work());
            if left > 0 && test(run, task, self.inner_target(task), self.budget.min(left))? {
                continue;
            } else if left < self.budget {
                return Err(Halt::Paused);
            }
            self.close_in(run, task, outer_budget(self.budget))?;
            self.budget = self.budget.saturating_mul(4);
        }
        Ok(())
    }

    /// With no guess the outcome comes first. After it, a test halves what is left, unless tests
    /// near the ends are no cheaper; then it creeps on from the last answer, as MTD(f) does.
    fn inner_target(&self, task: &Task) -> Value {
        let Bounds { lower, upper } = task.bounds();
        if let Some(Some(guess)) = self.guess {
            return guess.clamp(lower + 1, upper);
        }
        let leap = if task.game.ranks_by_distance() { (upper - lower - 1) / 2 } else { 0 };
        match task.bounds().sign() {
            Some(1) => lower + 1 + leap,
            Some(_) => upper - leap,
            None => 1.min(upper),
        }
    }

    /// Runs outer tests from each end, until each end has used its budget.
    fn close_in(&self, run: &mut Run, task: &mut Task, budget: u64) -> Result<(), Halt> {
        for from_above in [true, false] {
            let end = run.clock.work().saturating_add(budget);
            while !self.is_met(task) && run.clock.work() < end {
                let Bounds { lower, upper } = task.bounds();
                let target = if from_above { upper } else { lower + 1 };
                let (is_outer, left) =
                    (if from_above { target > 1 } else { target < 0 }, end - run.clock.work());
                if !is_outer || !test(run, task, target, left)? {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Runs one test, and says whether it finished within its budget.
fn test(run: &mut Run, task: &mut Task, target: Value, budget: u64) -> Result<bool, Halt> {
    run.show(task);
    let (searches, clock) = run.searches(task);
    match searches.test(&task.key, target, budget, clock) {
        Ok(answer) => task.narrow(Bounds::from_test(answer, target)),
        Err(Halt::Paused) => return Ok(false),
        Err(Halt::Stopped) => return Err(Halt::Stopped),
    }
    Ok(true)
}

/// An ever smaller part of the inner budget, so that a hard position loses little to outer tests.
fn outer_budget(budget: u64) -> u64 {
    budget >> (1 + budget.ilog2().saturating_sub(FIRST_BUDGET.ilog2()) / 3)
}
