//! One request in progress: its limits, its counts, and what its strategies work with.

use std::sync::Arc;
use std::time::{Duration, Instant};

use zermelo_core::Context;
use zermelo_dyngame::Searches;
use zermelo_network::{self as network, Lookup, best_line};
use zermelo_search::SearchClock;

use crate::error::Error;
use crate::reach;
use crate::request::{Algorithm, Builds, Request};
use crate::tablebases::{Forward, Source};
use crate::task::Task;
use crate::workspace::Workspace;

/// About how much work a thread does in a second. It turns a time limit into a limit on what is
/// worth starting, without reading the clock.
const WORK_A_SECOND: f64 = 2e7;

/// A network or a tablebase must be expected to take no more than this part of a time limit.
const BUILD_PART: f64 = 0.6;

/// A build that has time of its own waits for no more than this much work by the searches.
const GLANCE: u64 = 1 << 18;

/// Alpha-beta visits at least the square root of a tree's lines, so 10³⁰ lines are more than a time
/// limit allows for.
const HOPELESS_DIGITS: f64 = 30.0;

pub struct Run<'a> {
    pub request: &'a Request,
    /// The position that was asked about. What is built is built from here, to serve every move.
    pub root: &'a [u64],
    pub workspace: &'a mut Workspace,
    /// With the deadline of the whole request.
    pub context: Context,
    /// With the deadline of the present task.
    pub clock: SearchClock,
    /// The strategies, earlier in the list than the one that is asked, that still want a turn.
    pub live: Vec<&'static str>,
    /// How many distances have been given up.
    pub distances_missed: u32,
    /// Why the whole network, which would have settled everything, was not coloured.
    pub too_large: Option<network::Error>,
    /// Why no more slices will be built for this request.
    pub build_failure: Option<network::Error>,
    /// The time that builds have had.
    building: Duration,
}

impl<'a> Run<'a> {
    pub fn new(
        workspace: &'a mut Workspace,
        request: &'a Request,
        root: &'a [u64],
        context: Context,
    ) -> Run<'a> {
        Run {
            request,
            root,
            workspace,
            clock: SearchClock::start(&context),
            context,
            live: Vec::new(),
            distances_missed: 0,
            too_large: None,
            build_failure: None,
            building: Duration::ZERO,
        }
    }

    /// Starts the clock of a task.
    pub fn begin(&mut self, time: Option<Duration>) {
        let own = time.and_then(|time| Instant::now().checked_add(time));
        self.clock.context.deadline = own.into_iter().chain(self.context.deadline).min();
    }

    /// The time until the request must end, if it is limited.
    pub fn time_left(&self) -> Option<Duration> {
        self.request.time?;
        let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
        self.context.deadline.map(left)
    }

    /// The work that one thread can be expected to do within the time limit, if there is one.
    pub fn work_allowed(&self) -> Option<u64> {
        self.request.time.map(|time| (time.as_secs_f64() * WORK_A_SECOND) as u64)
    }

    /// The same for building a network or a tablebase.
    pub fn build_work_allowed(&self) -> Option<u64> {
        match self.request.builds {
            Builds::ToKeep(time) => Some((time.as_secs_f64() * WORK_A_SECOND) as u64),
            _ => self.work_allowed().map(|work| (work as f64 * BUILD_PART) as u64),
        }
    }

    /// The work that the searches get before a build, where their `share` is so much.
    pub fn work_before_build(&self, share: u64) -> u64 {
        if let Builds::ToKeep(_) = self.request.builds { share.min(GLANCE) } else { share }
    }

    /// Why the request allows no network or tablebase to be built, if it doesn't.
    pub fn forbids_builds(&self) -> Option<&'static str> {
        let reason = self.limits_search();
        reason.or((self.request.builds == Builds::Never).then_some("only searches were asked for"))
    }

    /// Why the request allows only a search to a horizon, if it does.
    pub fn limits_search(&self) -> Option<&'static str> {
        match (self.request.algorithm, self.request.depth) {
            (Algorithm::Tuned, None) => None,
            (Algorithm::Tuned, Some(_)) => Some("the depth is limited"),
            _ => Some("a plain algorithm was asked for"),
        }
    }

    /// Runs a build in the time that builds have. If that is their own, the searches get it back.
    pub fn build<T>(&mut self, work: impl FnOnce(&mut Workspace, &Context) -> T) -> T {
        let Builds::ToKeep(time) = self.request.builds else {
            return work(self.workspace, &self.context);
        };
        let (started, open) = (Instant::now(), Context { deadline: None, ..self.context.clone() });
        let result = work(self.workspace, &open.within(time.saturating_sub(self.building)));
        let taken = started.elapsed();
        self.building += taken;
        for deadline in [&mut self.context.deadline, &mut self.clock.context.deadline] {
            *deadline = deadline.and_then(|deadline| deadline.checked_add(taken));
        }
        result
    }

    /// Runs work that may pass a stop and the deadline by `time`, or by whatever it takes.
    pub fn in_overtime<T>(
        &mut self,
        time: Option<Duration>,
        work: impl FnOnce(&mut Run) -> T,
    ) -> T {
        let deadline = time.map(|time| Instant::now() + time);
        let open = Context { stop: Arc::default(), deadline, ..self.context.clone() };
        let usual = std::mem::replace(&mut self.clock.context, open);
        self.clock.in_overtime = true;
        let result = work(self);
        (self.clock.context, self.clock.in_overtime) = (usual, false);
        result
    }

    /// Puts the root's bounds in the reports of progress.
    pub fn show(&mut self, task: &Task) {
        if task.plies == 0 {
            let bounds = task.bounds();
            self.clock.scores =
                (task.game.score_for(bounds.lower), task.game.score_for(bounds.upper));
        }
    }

    /// Whether the task's game is the whole one, and not one that ends in a tablebase.
    pub fn is_whole(&self, task: &Task) -> bool {
        Arc::ptr_eq(&task.game, &self.workspace.game)
    }

    /// Whether the task's estimate is to come from an evaluation that has been learned.
    pub fn has_learned(&self, task: &Task) -> bool {
        self.request.time.is_some()
            && self.workspace.practice.is_enough()
            && self.is_whole(task)
            && self.workspace.tactics().is_none()
    }

    /// Notes whether the task has far too many lines of play for a proof within a time limit.
    pub fn judge_size(&self, task: &mut Task) {
        let (rules, context) = (task.game.rules(), &self.clock.context);
        let digits = reach::line_digits(rules, &task.key, self.request.seed, context);
        task.is_vast = digits.is_some_and(|digits| digits > HOPELESS_DIGITS);
    }

    fn forward(&mut self) -> Option<&mut Forward> {
        self.workspace.tablebases.as_mut()?.forward.as_mut()
    }

    /// The searches of the task's game, and the clock to run them on.
    pub fn searches(&mut self, task: &Task) -> (&mut Searches, &mut SearchClock) {
        let Workspace { searches, tablebases, .. } = &mut *self.workspace;
        let forward = tablebases.as_mut().and_then(|tablebases| tablebases.forward.as_mut());
        let forward = forward.filter(|forward| Arc::ptr_eq(&forward.game, &task.game));
        (forward.map_or(searches, |forward| &mut forward.searches), &mut self.clock)
    }

    /// Fails if a tablebase could not be read, or if the game's own code has failed.
    pub fn check_fault(&mut self, task: &Task) -> Result<(), Error> {
        let tablebases = self.workspace.tablebases.as_mut();
        let failed =
            tablebases.and_then(|it| it.forward.take_if(|it| it.reader.failure().is_some()));
        if let Some(failure) = failed.as_ref().and_then(|forward| forward.reader.failure()) {
            return Err(failure.clone().into());
        }
        Ok(task.game.rules().check_fault()?)
    }

    /// Takes the task's answer from a network, and says whether that holds the position.
    pub fn consult(
        network: &dyn Lookup,
        task: &mut Task,
        with_distance: bool,
    ) -> Result<bool, network::Error> {
        let Some(truth) = network.truth(&task.key)? else { return Ok(false) };
        let line = if task.needs_move() { best_line(network, &task.key)? } else { Vec::new() };
        task.settle(truth.score, truth.decisive_distance().filter(|_| with_distance), line);
        Ok(true)
    }

    /// Moves a task back to the whole game, and goes on with its line from the tablebase. It says
    /// whether the task had been in one.
    pub fn leave_tablebase(&mut self, task: &mut Task) -> Result<bool, Error> {
        if self.is_whole(task) {
            return Ok(false);
        }
        let (game, source) = (Arc::clone(&self.workspace.game), self.forward().map(|it| it.source));
        task.move_to(&game, None);
        let end =
            task.line().iter().try_fold(task.key.clone(), |key, name| game.key_after(&key, name));
        let Some(end) = end.filter(|_| task.needs_move()) else { return Ok(true) };
        let mut go_on = |tablebase: &dyn Lookup| {
            let is_held = tablebase.truth(&end)?.is_some();
            if is_held {
                task.extend_line(best_line(tablebase, &end)?);
            }
            Ok(is_held)
        };
        match (source, &mut self.workspace.tablebases) {
            (Some(Source::Built), Some(tablebases)) => tablebases.ask_built(&*game, &mut go_on)?,
            _ => self.workspace.ask_stored(&mut go_on)?,
        };
        Ok(true)
    }
}
