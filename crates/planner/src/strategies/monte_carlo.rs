//! Monte Carlo tree search, for an estimate under a time limit where a game has no evaluation.

use tracing::debug;
use zermelo_dyngame::MONTE_CARLO_PART;
use zermelo_search::mcts::{self, Plan, Sampled};
use zermelo_search::{MAX_PLIES, UNLIMITED};

use crate::error::Error;
use crate::run::Run;
use crate::strategy::{Share, Strategy, Turn};
use crate::task::Task;

const NAME: &str = "monte-carlo";

/// Its share of each thread's work, and its share where a proof is hopeless.
const SHARES: [f64; 2] = [0.3, 0.8];

/// The searches have this much work to themselves, which is all that a small position needs.
const FIRST_STEP: u64 = 1 << 10;

#[derive(Default)]
pub struct MonteCarlo {
    trees: Option<mcts::MonteCarlo>,
    spent: u64,
    is_done: bool,
}

fn share(run: &Run, task: &Task) -> Share {
    Share(SHARES[usize::from(task.is_vast)] * run.context.threads as f64)
}

impl Strategy for MonteCarlo {
    fn name(&self, _run: &Run) -> &'static str {
        NAME
    }

    fn turn(&mut self, run: &mut Run, task: &Task) -> Turn {
        if let Some(reason) = run.limits_search() {
            Turn::never(reason)
        } else if run.request.time.is_none() {
            Turn::never("there is no limit, so no estimate is needed")
        } else if task.game.evaluates() {
            Turn::never("the game has an evaluation")
        } else if run.has_learned(task) {
            Turn::never("an evaluation has been learned")
        } else if self.is_done {
            Turn::never("more playouts would add nothing")
        } else {
            share(run, task).turn_after(self.spent + FIRST_STEP)
        }
    }

    fn step(&mut self, run: &mut Run, task: &mut Task, until: u64) -> Result<(), Error> {
        let (before, context, seed) = (run.clock.work(), &run.clock.context, run.request.seed);
        if self.trees.is_none() {
            debug!("{NAME}: trying, since time is limited and the game has no evaluation");
            run.judge_size(task);
            // Where play can loop there is no transposition table, but a fortress needs room.
            let memory = context.memory() / if task.loops() { 2 } else { MONTE_CARLO_PART };
            let (weak, threads) = (run.request.weak, context.threads);
            let plan =
                Plan { weak, threads, memory, seed, max_playouts: UNLIMITED, max_plies: MAX_PLIES };
            let tactics = run.workspace.tactics().filter(|_| run.is_whole(task)).cloned();
            self.trees = task.game.monte_carlo(&task.key, plan, tactics, &run.clock).ok();
        }
        let work = share(run, task).step(self.spent, until, FIRST_STEP.max(self.spent / 2));
        run.clock.work_limit = run.clock.work().saturating_add(work);
        let sampled = self.trees.as_mut().and_then(|trees| trees.grow(&run.clock));
        run.clock.work_limit = UNLIMITED;
        self.spent += run.clock.work() - before;
        run.check_fault(task)?;

        let Some(Sampled { bounds, estimate, line, settled }) = sampled else { return Ok(()) };
        self.is_done = settled;
        task.set_estimate(estimate);
        // A win that is already in hand may be the quicker one, and is sure to make progress.
        if (1..=task.attained().lower).contains(&bounds.lower) {
            task.narrow(bounds)
        } else {
            task.offer(line, bounds)
        }
        Ok(())
    }
}
