//! Iterative deepening: depth-limited searches, each a ply deeper than the last. They give
//! estimates, and prove any win within the horizon with its distance, even if play can loop.

use tracing::debug;
use zermelo_core::{Bounds, Value};
use zermelo_dyngame::Look;
use zermelo_search::{Estimate, MAX_PLIES, Pruning, Stopped, UNLIMITED, View};

use crate::error::Error;
use crate::request::Algorithm;
use crate::run::Run;
use crate::strategy::{Share, Strategy, Turn};
use crate::task::Task;

/// A step may always take this much work.
const MIN_STEP: u64 = 1 << 10;

/// With no limit, an estimate serves only an interruption. After this much work the horizons look
/// for wins alone, but for the last, whose estimate is the answer.
const ESTIMATE_WORK: u64 = 1 << 18;

/// A horizon is expected to cost from this to that many times the last.
const GROWTH: (u64, u64) = (2, 16);

/// If another strategy proves a win with no distance, deepening may take this much work to find
/// it, or one of so many parts of the work so far if that is more.
const DISTANCE_WORK: u64 = 1 << 22;
const DISTANCE_PARTS: u64 = 2;

#[derive(Default)]
pub struct Deepening {
    /// Whether a horizon has been skipped, or has left out a move.
    has_gaps: bool,
    /// The best win that a horizon has shown, or 0.
    best_win: Value,
    /// The work of the last horizon, and a guess at that of the next.
    last_cost: u64,
    next_cost: u64,
    /// The work at which it gives up looking for a distance.
    distance_limit: Option<u64>,
    /// Whether it has begun again, with a learned evaluation, and the last horizon since then.
    relearned: Option<u32>,
    is_done: bool,
}

/// The deepest horizon that the request allows.
pub fn max_depth(run: &Run, task: &Task) -> u32 {
    run.request.depth.map_or(MAX_PLIES, |depth| depth.saturating_sub(task.plies).min(MAX_PLIES))
}

/// Whether it is the one search, to the leaves, of a plain algorithm with no limit.
fn goes_to_leaves(run: &Run, task: &Task) -> bool {
    run.request.depth.is_none() && run.request.time.is_none() && !task.loops()
}

/// Its share, with the searches for a fortress, of one thread's work.
fn share(run: &Run, task: &Task) -> Share {
    if run.has_learned(task) {
        return Share(if task.is_vast || task.loops() { 0.8 } else { 0.4 });
    }
    let samples = run.request.time.is_some() && !task.game.evaluates();
    Share(match (task.loops(), samples) {
        (true, false) => 1.0,
        (true, true) if !task.is_vast => 0.6,
        (true, true) | (false, false) => 0.2,
        (false, true) => 0.1,
    })
}

impl Deepening {
    fn look(
        &mut self,
        run: &mut Run,
        task: &mut Task,
        depth: u32,
        algorithm: Algorithm,
    ) -> Result<(), Stopped> {
        let is_unlimited = run.request.depth.is_none() && run.request.time.is_none();
        let wants_estimate =
            !task.has_estimate() || task.horizon.work < ESTIMATE_WORK || depth == MAX_PLIES;
        let look = match algorithm {
            Algorithm::Tuned if task.is_proved() || is_unlimited && !wants_estimate => Look::Mate,
            Algorithm::Tuned => Look::Estimate,
            Algorithm::AlphaBeta => Look::Plain(Pruning::Deep),
            Algorithm::Negamax => Look::Plain(Pruning::None),
        };
        let is_whole = run.is_whole(task);
        let (searches, clock) = run.searches(task);
        let view = searches.look_ahead(&task.key, depth, look, clock)?;
        task.game.rules().check_fault().map_err(|_| Stopped)?;
        self.record(task, depth, view, look, is_whole);
        Ok(())
    }

    fn record(
        &mut self,
        task: &mut Task,
        depth: u32,
        mut view: View<String>,
        look: Look,
        is_whole: bool,
    ) {
        let bounds = view.bounds(task.game.ranks_by_distance());

        // A win first shows at the depth that the winner needs when the loser delays. It can't
        // have shown at depth 0, so at depth 1 it doesn't matter if moves were left out.
        self.has_gaps |= depth > task.horizon.depth + 1 || view.partial;
        task.horizon.depth = task.horizon.depth.max(depth);
        let is_first = view.decisive().is_some() && !task.has_distance();
        if is_first && (!self.has_gaps || depth == 1) {
            // The distances of a game that ends in a tablebase mean nothing.
            if is_whole {
                task.set_distance(depth);
            }
            let all_lose_alike =
                bounds.upper < 0 && task.attained().lower >= bounds.upper && look != Look::Mate;
            if all_lose_alike
                && view.line.len() < depth as usize
                && !task.is_sampled()
                && task.needs_move()
            {
                // The last horizon's move lasted longer.
                view.line = task.line()[..1].to_vec();
            }
        }

        let trusts_playouts = task.is_sampled() && self.relearned.is_none();
        if bounds == Bounds::UNKNOWN && (trusts_playouts || look == Look::Mate) {
            return;
        }
        if !trusts_playouts {
            let score = view.score(|value| task.game.score_for(value));
            task.set_estimate(Estimate { score, depth, playouts: 0 });
        }
        // With plies to spare, a search may reach the same win by way of a loop.
        let may_dawdle = task.loops() && (1..=self.best_win).contains(&bounds.lower);
        self.best_win = self.best_win.max(bounds.lower);
        if may_dawdle { task.narrow(bounds) } else { task.offer(view.line, bounds) }
    }
}

impl Strategy for Deepening {
    fn name(&self, run: &Run) -> &'static str {
        match run.request.algorithm {
            Algorithm::Tuned => "iterative-deepening",
            Algorithm::AlphaBeta => "plain-alpha-beta",
            Algorithm::Negamax => "negamax",
        }
    }

    fn turn(&mut self, run: &mut Run, task: &Task) -> Turn {
        if task.is_proved() {
            let usual = DISTANCE_WORK.max(run.clock.work() / DISTANCE_PARTS);
            let allowed =
                task.horizon.distance_work.unwrap_or(usual) >> run.distances_missed.min(6);
            let can_tell =
                task.loops() && task.lacks_distance() && run.is_whole(task) && !self.has_gaps;
            if !can_tell {
                return Turn::never("the position is proved");
            } else if task.horizon.work
                >= *self.distance_limit.get_or_insert(task.horizon.work + allowed)
            {
                run.distances_missed += 1;
                debug!("{}: gave up the distance", self.name(run));
                return Turn::never("the distance is too hard");
            }
        }
        if self.relearned.is_none() && !task.is_proved() && run.has_learned(task) {
            (self.relearned, self.last_cost, self.next_cost) = (Some(0), 0, 0);
        }
        if self.is_done {
            Turn::never(format!("it may look no further than {} plies", max_depth(run, task)))
        } else if goes_to_leaves(run, task) && run.request.algorithm == Algorithm::Tuned {
            Turn::never("there is no limit, so no estimate is needed")
        } else {
            share(run, task).turn_after(task.horizon.work + self.next_cost)
        }
    }

    fn step(&mut self, run: &mut Run, task: &mut Task, until: u64) -> Result<(), Error> {
        let most = if goes_to_leaves(run, task) { u32::MAX } else { max_depth(run, task) };
        let last = self.relearned.unwrap_or(task.horizon.depth);
        let depth = if most == u32::MAX { most } else { most.min(last + 1) };
        if task.horizon.work == 0 {
            let why = run.limits_search().unwrap_or(if task.loops() {
                "play can loop"
            } else {
                "time is limited"
            });
            debug!("{}: trying, since {why}", self.name(run));
        }
        let (nodes, work) = (run.clock.nodes(), run.clock.work());
        let until = if run.limits_search().is_some() { UNLIMITED } else { until };
        let allowed =
            share(run, task).step(task.horizon.work, until, MIN_STEP.max(2 * self.next_cost));
        let left = self.distance_limit.map_or(UNLIMITED, |limit| limit - task.horizon.work);
        run.clock.work_limit = work.saturating_add(allowed.min(left));
        run.clock.depth = Some(depth).filter(|&depth| depth < u32::MAX);
        let is_finished = self.look(run, task, depth, run.request.algorithm).is_ok();
        (run.clock.work_limit, run.clock.depth) = (UNLIMITED, None);

        let cost = run.clock.work() - work;
        task.horizon.nodes += run.clock.nodes() - nodes;
        task.horizon.work += cost;
        self.next_cost = cost
            * if is_finished {
                (cost / self.last_cost.max(1)).clamp(GROWTH.0, GROWTH.1)
            } else {
                2
            };
        if is_finished {
            (self.last_cost, self.is_done) = (cost, depth == most);
            self.relearned = self.relearned.map(|_| depth);
        }
        Ok(())
    }

    fn refines(&self) -> bool {
        true
    }

    /// Gives a move and an estimate to a task that has had no time for any.
    fn conclude(&mut self, run: &mut Run, task: &mut Task) -> Result<(), Error> {
        if task.needs_move() && task.line().is_empty() || !task.is_proved() && !task.has_estimate()
        {
            // Only the tuned search bounds the moves that it tries, so only it is sure to be brief.
            let depth = 1 - task.plies;
            if run.in_overtime(None, |run| self.look(run, task, depth, Algorithm::Tuned)).is_err() {
                run.check_fault(task)?;
            }
        }
        Ok(())
    }
}
