//! Learns an evaluation by self-play, once a job has run long enough to repay it. It narrows no bound:
//! alpha-beta orders its moves by what is learned, and deepening estimates by it.

use tracing::debug;
use zermelo_core::hash;
use zermelo_search::UNLIMITED;

use crate::error::Error;
use crate::run::Run;
use crate::strategy::{Share, Strategy, Turn};
use crate::task::Task;

const NAME: &str = "self-play";

/// Its share of one thread's work: with no limit, under a time limit, and where no proof is in sight.
const SHARES: [f64; 3] = [0.1, 0.15, 0.3];

/// It starts after this much work: with no limit, and under a time limit.
const DELAYS: [u64; 2] = [1 << 18, 1 << 16];

/// A step takes at least this much work.
const MIN_STEP: u64 = 1 << 13;

/// An evaluation may list both sides' moves, so the order of a position's costs the square of this.
const MAX_WIDTH: usize = 1 << 10;

#[derive(Default)]
pub struct SelfPlay {
    spent: u64,
    is_refused: bool,
}

fn share(run: &Run, task: &Task) -> Share {
    let is_hopeless = task.is_vast || task.loops();
    Share(SHARES[run.request.time.map_or(0, |_| 1 + usize::from(is_hopeless))])
}

/// The work that is left before it starts. Earlier requests count.
fn delay(run: &Run) -> u64 {
    DELAYS[usize::from(run.request.time.is_some())]
        .saturating_sub(run.workspace.practice.earlier_work)
}

/// Why an evaluation would be of no use to this task, if it wouldn't.
fn objection(run: &mut Run, task: &Task) -> Option<&'static str> {
    if !task.game.can_learn() {
        Some("only rule files learn an evaluation")
    } else if let Some(reason) = run.limits_search() {
        Some(reason)
    } else if !task.game.has_at_most(&task.key, MAX_WIDTH) {
        Some("the position has too many moves to evaluate them all")
    } else if run.request.time.is_some() {
        run.workspace.tactics().map(|_| "playouts know the game's tactics")
    } else if task.loops() {
        Some("the proofs for loops use no evaluation")
    } else {
        let (searches, clock) = run.searches(task);
        // Alpha-beta is about to do the same, and reports any failure.
        let _ = searches.prepare_proof(&clock.context, false, zermelo_specialists::hire);
        searches.has_specialist().then_some("a specialist orders the moves")
    }
}

impl Strategy for SelfPlay {
    fn name(&self, _run: &Run) -> &'static str {
        NAME
    }

    fn turn(&mut self, run: &mut Run, task: &Task) -> Turn {
        if let Some(reason) = objection(run, task) {
            Turn::never(reason)
        } else if self.is_refused {
            Turn::never("it does not repay in a game of lines, or there is no memory for it")
        } else if run.work_allowed().is_some_and(|work| run.workspace.practice.lacks_over(work / 4))
        {
            Turn::never("too few games would end in the time")
        } else {
            let Share(share) = share(run, task);
            Turn::At(delay(run) + ((self.spent + MIN_STEP) as f64 / share) as u64)
        }
    }

    fn step(&mut self, run: &mut Run, task: &mut Task, until: u64) -> Result<(), Error> {
        if self.spent == 0 {
            debug!("{NAME}: trying, since the job is long and the game has no evaluation");
            if run.request.time.is_some() {
                run.judge_size(task);
            }
        }
        let least = MIN_STEP.max(self.spent / 2);
        let work = share(run, task).step(self.spent, until.saturating_sub(delay(run)), least);
        let before = run.clock.work();
        let seed = hash(&[run.request.seed, run.workspace.practice.work]);
        let (searches, clock) = run.searches(task);
        clock.work_limit = before + work.min(4 * least);
        let games = searches.practise(&task.key, seed, clock);
        clock.work_limit = UNLIMITED;

        let (cost, practice) = (run.clock.work() - before, &mut run.workspace.practice);
        (self.spent, self.is_refused) = (self.spent + cost, games.is_none());
        (practice.work, practice.games) =
            (practice.work + cost, practice.games + games.unwrap_or(0));
        if !self.is_refused {
            debug!("{NAME}: trained on {} games in all", practice.games);
        }
        Ok(())
    }
}
