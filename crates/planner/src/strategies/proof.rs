//! Proves the value by alpha-beta with a transposition table, the game's knowledge and all threads.
//! Then it looks for the distance, and recovers the principal variation.

use std::time::Duration;

use tracing::debug;
use zermelo_core::{Bounds, Value};
use zermelo_search::principal_variation::Extent;
use zermelo_search::{MAX_MOVES, UNLIMITED};

use super::loop_proof::PROOF_NUMBERS;
use crate::error::Error;
use crate::mtdf::Mtdf;
use crate::run::Run;
use crate::strategy::{Share, Strategy, Turn};
use crate::task::{Goal, Task};

const NAME: &str = "alpha-beta";

/// Its share of each thread's work under a time limit: beside deepening, beside playouts too, and
/// where those show that a proof is hopeless.
const SHARES: [f64; 3] = [0.8, 0.6, 0.1];

const FIRST_STEP: u64 = 1 << 9;

/// Once the score is proved, the distance may take this much work, or [`DISTANCE_FACTOR`] times
/// what the score took if that is more. Each failure halves it for the rest of the request.
const DISTANCE_WORK: u64 = 1 << 26;
const DISTANCE_FACTOR: u64 = 2;

/// The move for a bound is almost always in the table. It may take this much work where only a
/// limited search was asked for, and this much time after a stop.
const MOVE_WORK: u64 = 1 << 24;
const OVERTIME: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Proof {
    /// Present once the prover is ready for this task.
    mtdf: Option<Mtdf>,
    spent: u64,
    is_done: bool,
}

fn share(run: &Run, task: &Task) -> Share {
    let share = SHARES[if task.game.evaluates() { 0 } else { 1 + usize::from(task.is_vast) }];
    Share(share * run.context.threads as f64)
}

/// The prover can't be stopped while it lists moves.
fn has_too_many_moves(task: &Task) -> bool {
    !task.game.has_at_most(&task.key, MAX_MOVES)
}

impl Proof {
    fn prepare(&mut self, run: &mut Run, task: &Task) -> Result<&mut Mtdf, Error> {
        if self.mtdf.is_none() {
            let (searches, clock) = run.searches(task);
            searches.prepare_proof(&clock.context, task.plies == 0, zermelo_specialists::hire)?;
        }
        Ok(self.mtdf.get_or_insert_with(|| Mtdf::new(task, task.goal)))
    }

    /// Adds the distance and the line to a proof.
    fn complete(&mut self, run: &mut Run, task: &mut Task) {
        if !run.request.weak {
            let least = DISTANCE_WORK >> run.distances_missed.min(6);
            let allowed = self.spent.saturating_mul(DISTANCE_FACTOR).max(least);
            let in_time = run
                .work_allowed()
                .map_or(UNLIMITED, |work| work.saturating_mul(run.context.threads as u64) / 2);
            task.working = NAME;
            if Mtdf::new(task, Goal::Value).run(run, task, allowed.min(in_time)).is_err() {
                debug!("{NAME}: gave up the distance");
                run.distances_missed += 1;
            }
        }
        let extent = match (run.request.first_best, run.request.weak) {
            (true, _) => Extent::FirstBest,
            _ if task.has_best_play() && task.attained() == task.bounds() => return,
            (_, true) => Extent::Move(UNLIMITED),
            (_, false) => Extent::Line(self.spent),
        };
        recover(run, task, extent, None);
    }
}

/// Finds the move that attains the lower bound, and more of the line if that is asked for.
fn recover(run: &mut Run, task: &mut Task, extent: Extent, preferred: Option<&str>) {
    if task.needs_move() {
        let (bounds, (searches, clock)) = (task.bounds(), run.searches(task));
        let line = searches.principal_variation(&task.key, bounds, extent, preferred, clock);
        // Nothing new is proved of the upper bound, but with it the line counts as best play.
        task.offer(line, bounds);
    }
}

/// Whether a brief test shows that the chosen move is worth less than `lower`.
fn falls_short(run: &mut Run, task: &Task, lower: Value) -> bool {
    let next = task.line().first().and_then(|name| task.game.key_after(&task.key, name));
    let Some(next) = next else { return true };
    let is_same = task.game.rules().node(&next).turn == task.mover;
    let target = if is_same { lower } else { 1 - lower };
    let answer = run.in_overtime(Some(OVERTIME), |run| {
        let (searches, clock) = run.searches(task);
        searches.test(&next, target, FIRST_STEP, clock)
    });
    answer.is_ok_and(|answer| (answer >= target) != is_same)
}

impl Strategy for Proof {
    fn name(&self, _run: &Run) -> &'static str {
        NAME
    }

    fn turn(&mut self, run: &mut Run, task: &Task) -> Turn {
        let is_limited = run.request.time.is_some() || run.limits_search().is_some();
        if task.loops() {
            Turn::never("play can loop")
        } else if self.is_done {
            Turn::never("it has done all it can")
        } else if self.mtdf.is_none() && is_limited && has_too_many_moves(task) {
            Turn::never("the position has too many moves")
        } else if run.limits_search().is_none() {
            if task.is_known() { Turn::At(0) } else { share(run, task).turn_after(self.spent) }
        } else if task.is_known() && !task.is_proved() {
            // The game's knowledge has met the goal, and the first horizon has not shown how.
            Turn::At(1)
        } else {
            Turn::Wait
        }
    }

    fn step(&mut self, run: &mut Run, task: &mut Task, until: u64) -> Result<(), Error> {
        if self.mtdf.is_none() {
            debug!("{NAME}: trying, since play can't loop");
        }
        let (before, spent) = (run.clock.work(), self.spent);
        let work = share(run, task).step(spent, until, FIRST_STEP.max(spent / 2));
        let mtdf = self.prepare(run, task)?;
        if run.limits_search().is_some() {
            self.is_done = true;
            recover(run, task, Extent::Move(MOVE_WORK), None);
            return Ok(());
        }
        if run.searches(task).0.uses_proof_numbers() {
            task.working = PROOF_NUMBERS;
        }
        let is_known = mtdf.run(run, task, work).is_ok();
        self.spent += run.clock.work() - before;
        if is_known {
            self.is_done = true;
            self.complete(run, task);
        }
        Ok(())
    }

    fn refines(&self) -> bool {
        true
    }

    /// Finds the move for a lower bound that has none yet.
    fn conclude(&mut self, run: &mut Run, task: &mut Task) -> Result<(), Error> {
        let Bounds { lower, .. } = task.bounds();
        if task.loops() || task.attained().lower >= lower {
            return Ok(());
        }
        // A move is not changed for the sake of a bound that says no more than the rules. If it only
        // puts off a loss, the move must be shown to lose sooner.
        let least = task.game.known_bounds(&task.key).lower;
        let is_news = lower >= 0
            || task.is_known()
            || task.game.score_for(lower) > task.game.score_for(least)
            || lower > least && self.mtdf.is_some() && falls_short(run, task, lower);
        if is_news && !has_too_many_moves(task) {
            self.prepare(run, task)?;
            let guess = task.line().first().cloned();
            run.in_overtime(Some(OVERTIME), |run| {
                recover(run, task, Extent::Move(MOVE_WORK), guess.as_deref())
            });
        }
        Ok(())
    }
}
