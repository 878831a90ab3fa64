//! Proves the value where play can loop, on all threads: by the game's own prover if it has one, and
//! otherwise by proof-number search. Neither gives a distance, which is left to deepening.

use tracing::debug;
use zermelo_core::{Bounds, Proved, Question, Unproved, Value};
use zermelo_search::{MAX_PLIES, UNLIMITED};

use super::deepening::max_depth;
use super::{network, tablebase};
use crate::error::Error;
use crate::request::Builds;
use crate::run::Run;
use crate::strategy::{Share, Strategy, Turn};
use crate::task::{Goal, Task};

/// The method of any proof-number search.
pub const PROOF_NUMBERS: &str = "proof-numbers";

/// The names of proof-number search and of a game's own prover, and their shares of each thread's
/// work: with no limit, under a time limit, and where a proof is hopeless too.
const NAMES: [&str; 2] = [PROOF_NUMBERS, "own-search"];
const SHARES: [[f64; 3]; 2] = [[0.5, 0.25, 0.1], [64.0, 2.0, 0.1]];

/// Proof-number search leaves a small job to deepening and the fortress.
const FIRST_TURN: u64 = 1 << 20;

const MIN_STEP: u64 = 1 << 14;

/// Up to so many positions a network is about as quick as a game's own prover. Over the second figure
/// that is hopeless.
const FEW_POSITIONS: f64 = 1e6;
const MAX_POSITIONS: f64 = 1e13;

/// The side that the estimate favours gets this many times the work of the other.
const FAVOUR: u64 = 3;

/// After a proof, the work for its distance: by proof-number search, by a game's own prover, and if
/// the game's positions hold their history, so that no two lines meet.
const DISTANCE_WORK: [u64; 3] = [1 << 26, 1 << 21, 1 << 17];

/// The line of best play, and the search for a cycle that decides the score, may each take as much
/// work as the proof, or this if that is more.
const EXTRA_WORK: u64 = 1 << 22;

#[derive(Default)]
pub struct LoopProof {
    /// Whether the prover is the game's own, once it has been asked.
    is_own: bool,
    spent: u64,
    /// The work on "does the mover win?" and on "does the opponent?".
    spent_on: [u64; 2],
    /// Once the winner is known, each target lies this much further beyond the winner's bound.
    leap: Value,
    has_answer: bool,
    is_done: bool,
}

fn positions(task: &Task) -> f64 {
    task.game.rules().rough_count(&task.key, true).unwrap_or(f64::MAX)
}

fn ask(run: &mut Run, task: &Task, key: &[u64], question: Question) -> Result<Proved, Unproved> {
    let (searches, clock) = run.searches(task);
    let proved = searches.loop_prover().ok_or(Unproved::OutOfReach)?.0.test(key, question, clock);
    task.game.rules().check_fault().map_err(|_| Unproved::OutOfReach)?;
    proved
}

/// Runs `search` until the clock has counted `work` more.
fn within<T>(run: &mut Run, work: u64, search: impl FnOnce(&mut Run) -> T) -> T {
    run.clock.work_limit = run.clock.work().saturating_add(work);
    let result = search(run);
    run.clock.work_limit = UNLIMITED;
    result
}

impl LoopProof {
    fn share(&self, run: &Run, task: &Task) -> Share {
        let is_hopeless = if self.is_own { positions(task) > MAX_POSITIONS } else { task.is_vast };
        let case = if run.request.time.is_none() { 0 } else { 1 + usize::from(is_hopeless) };
        Share(SHARES[usize::from(self.is_own)][case] * run.context.threads as f64)
    }

    fn target(&self, task: &Task) -> Value {
        let Bounds { lower, upper } = task.bounds();
        match task.bounds().sign() {
            _ if task.is_known() => lower,
            // In Go it is easier to show that one side takes all than that it takes more than half.
            _ if self.is_own && !self.has_answer && task.goal != Goal::Outcome => upper,
            Some(1) => upper.min(lower + 1 + self.leap),
            Some(_) => (lower + 1).max(upper - self.leap),
            None if lower == 0 || upper == 0 || self.is_own => upper.min(1),
            None => {
                let estimate = task.finding(task.mover).estimate;
                let [win, loss] = self.spent_on;
                Value::from(match estimate.is_some_and(|estimate| estimate.score < 0.0) {
                    true => FAVOUR * win < loss,
                    false => win <= FAVOUR * loss,
                })
            }
        }
    }

    fn complete_line(&self, run: &mut Run, task: &mut Task) {
        let is_complete = task.has_best_play() && task.line().len() > 1;
        if task.needs_move() && task.is_proved() && !run.request.weak && !is_complete {
            within(run, self.spent.max(EXTRA_WORK), |run| follow(run, task));
        }
    }

    /// Runs one test, and takes in its answer.
    fn narrow(&mut self, run: &mut Run, task: &mut Task) -> Result<(), Unproved> {
        let (target, before, sign) = (self.target(task), run.clock.work(), task.bounds().sign());
        run.show(task);
        let result = ask(run, task, &task.key, Question::at_least(target));
        self.spent_on[usize::from(target <= 0)] += run.clock.work() - before;
        let Proved { answer, best } = result?;
        let is_reached = answer >= target;
        self.has_answer = true;
        self.leap =
            if sign == Some(if is_reached { 1 } else { -1 }) { 2 * self.leap + 1 } else { 0 };
        // A move that falls short is of use only if every move does as badly.
        if is_reached || answer <= task.bounds().lower && task.attained().lower < answer {
            task.offer(vec![best], Bounds::from_test(answer, target));
        } else {
            task.narrow(Bounds::from_test(answer, target));
        }
        Ok(())
    }
}

/// Goes on from the best move for as long as the prover can tell best play, up to a repetition.
fn follow(run: &mut Run, task: &mut Task) {
    let (game, Some(value)) = (&*task.game, task.bounds().exact()) else { return };
    let (mut line, mut keys) = (task.line()[..1].to_vec(), vec![task.key.clone()]);
    while line.len() < MAX_PLIES as usize
        && let Some(key) = game.key_after(&keys[line.len() - 1], &line[line.len() - 1])
        && let node = game.rules().node(&key)
        && node.score.is_none()
        && !keys.contains(&key)
    {
        let value = task.seen_by(node.turn, Bounds::exactly(value)).lower;
        // Where nothing can be saved, the failure to do better shows the longest defence.
        let target = value + Value::from(value < 0 && value <= game.known_bounds(&key).lower);
        let Ok(proved) = ask(run, task, &key, Question::at_least(target)) else { break };
        line.push(proved.best);
        keys.push(key);
    }
    task.offer(line, Bounds::exactly(value));
}

/// Whether a side that has not got its most could do better if endless play were its win.
fn rests_on_a_cycle(run: &mut Run, task: &Task, value: Value) -> bool {
    let known = task.game.known_bounds(&task.key);
    let mut reaches = |target, endless_reaches| {
        let proved = ask(run, task, &task.key, Question { target, endless_reaches });
        proved.ok().map(|proved| proved.answer >= target)
    };
    (0..known.upper).contains(&value) && reaches(value + 1, true) == Some(true)
        || (known.lower + 1..=0).contains(&value) && reaches(value, false) == Some(false)
}

impl Strategy for LoopProof {
    fn name(&self, _run: &Run) -> &'static str {
        NAMES[usize::from(self.is_own)]
    }

    fn turn(&mut self, run: &mut Run, task: &Task) -> Turn {
        if !task.loops() {
            return Turn::never("play can't loop");
        }
        self.is_own = run.searches(task).0.loop_prover().is_some_and(|(_, is_own)| is_own);
        let will_build = [network::NAME, tablebase::NAME].iter().any(|it| run.live.contains(it));
        if let Some(reason) = run.limits_search() {
            Turn::never(reason)
        } else if self.is_done || !self.is_own && task.horizon.depth == max_depth(run, task) {
            Turn::never("it has done all it can")
        } else if will_build
            && task.goal != Goal::Outcome
            && (!self.is_own || positions(task) <= FEW_POSITIONS)
        {
            // What is built tells the distance too.
            Turn::Wait
        } else {
            let Share(share) = self.share(run, task);
            Turn::At(if self.is_own { 1 } else { FIRST_TURN } + (self.spent as f64 / share) as u64)
        }
    }

    fn step(&mut self, run: &mut Run, task: &mut Task, until: u64) -> Result<(), Error> {
        if self.spent == 0 {
            debug!("{}: trying, since play can loop", self.name(run));
        }
        let until = if self.is_own { until } else { until.saturating_sub(FIRST_TURN) };
        // Steps stay short beside the work so far, so that the two sides' tests take turns.
        let least = MIN_STEP.max(self.spent / 4);
        let work = self.share(run, task).step(self.spent, until, least).min(4 * least);
        let before = run.clock.work();
        let result = within(run, work, |run| {
            while !task.is_proved() {
                run.clock.check().map_err(|_| Unproved::Paused)?;
                self.narrow(run, task)?;
            }
            Ok(())
        });
        self.spent += run.clock.work() - before;
        self.is_done = result != Err(Unproved::Paused);
        if result.is_ok() {
            let has_history = task.game.rules().depends_on_history();
            task.horizon.distance_work =
                Some(DISTANCE_WORK[usize::from(self.is_own) + usize::from(has_history)]);
            self.complete_line(run, task);
        }
        Ok(())
    }

    /// Completes the line, and looks for a cycle that decides the score where superko would forbid it.
    fn conclude(&mut self, run: &mut Run, task: &mut Task) -> Result<(), Error> {
        if self.spent > 0 && !task.is_settled && !task.has_best_play() {
            // Deepening's move for the distance may have come with no line.
            self.complete_line(run, task);
        }
        let is_wanted = task.needs_move()
            && task.loops()
            && task.is_proved()
            && run.request.builds == Builds::AsNeeded
            && run.limits_search().is_none()
            && !task.game.rules().depends_on_history();
        if let Some(value) = task.bounds().exact().filter(|_| is_wanted)
            && run.searches(task).0.loop_prover().is_some_and(|(_, is_own)| is_own)
            && within(run, self.spent.max(EXTRA_WORK), |run| rests_on_a_cycle(run, task, value))
        {
            task.note_long_cycle();
        }
        Ok(())
    }
}
