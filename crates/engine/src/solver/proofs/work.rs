//! Solving by tasks, which a folder keeps and a cluster shares.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use zermelo_network as network;
use zermelo_planner::{self as planner, Analysis, Request};
use zermelo_proof::{Coordinator, Journal, Limits, Report, Task, Worker, Workers};

use super::Proofs;
use crate::{Algorithm, Error, Setup, SolveOptions, Solver};

const TASK_TIME: Duration = Duration::from_secs(2);

/// The most workers that are simulated.
const MAX_WORKERS: usize = 4096;

/// Processes that pass each task to [`Solver::run_task`]. If one dies, they repeat its task.
pub trait Cluster: Send {
    /// How many tasks they can have in hand.
    fn slots(&mut self) -> Result<usize, Error>;

    /// Begins a task, if possible in the process that had the task `after`.
    fn submit(&mut self, id: u64, task: &str, after: Option<u64>) -> Result<(), Error>;

    /// Has a task stop soon. It still reports.
    fn cancel(&mut self, id: u64) -> Result<(), Error>;

    /// Waits a moment for a task to end, and gives its report.
    fn wait(&mut self) -> Result<Option<(u64, String)>, Error>;
}

/// How a finished proof would have gone on a cluster. Time is counted in nodes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The workers.
    pub workers: usize,
    /// The tasks that were recorded.
    pub tasks: u64,
    /// Their nodes.
    pub nodes: u64,
    /// Those nodes, over the time that the workers take.
    pub speedup: f64,
}

/// A task as it is sent.
#[derive(Serialize, Deserialize)]
struct Message {
    version: String,
    position: Option<String>,
    moves: String,
    task: Task,
}

/// A cluster, at work on one position.
struct Remote<'a> {
    cluster: &'a mut dyn Cluster,
    setup: &'a Setup,
    /// The last number of the tasks of earlier positions, and of any task.
    before: u64,
    last: &'a mut u64,
    failure: Option<Error>,
}

impl Remote<'_> {
    fn kept<T>(&mut self, result: Result<T, Error>) -> Result<T, planner::Error> {
        result.map_err(|error| {
            self.failure = Some(error);
            network::Error::Interrupted.into()
        })
    }
}

fn garbled(error: serde_json::Error) -> Error {
    Error::bad_input(format!("every machine needs the same version of Zermelo: {error}"))
}

impl Workers for Remote<'_> {
    fn slots(&mut self) -> Result<usize, planner::Error> {
        let slots = self.cluster.slots();
        self.kept(slots)
    }

    fn submit(&mut self, id: u64, task: &Task, after: Option<u64>) -> Result<(), planner::Error> {
        let (Setup { position, moves }, version) = (self.setup.clone(), env!("CARGO_PKG_VERSION"));
        let message = Message { version: version.into(), position, moves, task: task.clone() };
        *self.last = self.before + id;
        let sent = serde_json::to_string(&message).map_err(garbled).and_then(|text| {
            self.cluster.submit(*self.last, &text, after.map(|after| self.before + after))
        });
        self.kept(sent)
    }

    fn cancel(&mut self, id: u64) -> Result<(), planner::Error> {
        let cancelled = self.cluster.cancel(self.before + id);
        self.kept(cancelled)
    }

    fn wait(&mut self) -> Result<Option<(u64, Report)>, planner::Error> {
        let ended = self.cluster.wait();
        let Some((id, text)) = self.kept(ended)?.filter(|&(id, _)| id > self.before) else {
            return Ok(None);
        };
        Ok(Some((id - self.before, self.kept(serde_json::from_str(&text).map_err(garbled))?)))
    }
}

impl Solver {
    /// From now on, a cluster does the searches.
    #[doc(hidden)]
    pub fn set_cluster(&mut self, cluster: Box<dyn Cluster>) {
        self.proofs.cluster = Some(cluster);
    }

    /// Does a task that a [`Cluster`] was given, and gives the report.
    #[doc(hidden)]
    pub fn run_task(&mut self, task: &str) -> Result<String, Error> {
        let Message { version, position, moves, task } =
            serde_json::from_str(task).map_err(garbled)?;
        if version != env!("CARGO_PKG_VERSION") {
            return Err(garbled(serde::de::Error::custom(format_args!(
                "the client has {version}"
            ))));
        }
        let (root, game) = (self.game.key_at(&Setup { position, moves })?, self.game.clone());
        let worker = self.ready_for_tasks()?;
        let report = game.guarded(|| worker.run(&root, &task).map_err(Error::planner))?;
        serde_json::to_string(&report).map_err(garbled)
    }

    /// Replays on so many workers the tasks of a proof that [`SolveOptions::work`] has kept.
    pub fn simulate(
        &mut self,
        setup: &Setup,
        work: impl AsRef<Path>,
        workers: usize,
    ) -> Result<Simulation, Error> {
        if !(1..=MAX_WORKERS).contains(&workers) {
            return Err(Error::bad_input(format!("the workers must number 1 to {MAX_WORKERS}")));
        }
        let (root, context) = (self.game.key_at(setup)?, self.context().clone());
        let journal = Journal::open(work.as_ref(), &self.game.identity, &*self.game.rules);
        let (journal, worker) = (journal.map_err(Error::network)?, self.ready_for_tasks()?);
        let replay = zermelo_proof::simulate(&journal, &root, worker, &context, workers);
        let zermelo_proof::Simulated { tasks, recorded, span } = replay.map_err(Error::planner)?;
        Ok(Simulation { workers, tasks, nodes: recorded, speedup: recorded as f64 / span as f64 })
    }

    fn ready_for_tasks(&mut self) -> Result<&mut Worker, Error> {
        if self.game.rules().can_loop() {
            return Err(Error::bad_input(
                "play can loop, so the proof doesn't divide into tasks; a cluster can build its `endgames`",
            ));
        }
        let worker = match self.proofs.worker.take() {
            Some(worker) => worker,
            None => Worker::new(self.game.searchable(), self.context()).map_err(Error::planner)?,
        };
        Ok(self.proofs.worker.insert(worker))
    }

    pub(super) fn by_tasks(
        &mut self,
        setup: &Setup,
        key: &[u64],
        options: &SolveOptions,
        request: &Request,
    ) -> Result<Analysis<String>, Error> {
        if options.depth.is_some() || options.algorithm != Algorithm::Tuned {
            return Err(Error::bad_input(
                "only the tuned search works in a folder or on a cluster; leave out the depth and the algorithm",
            ));
        }
        let mut journal = match (self.proofs.journal.take(), &options.work) {
            (Some((open, journal)), Some(folder)) if open == *folder => Some(journal),
            (open, folder) => {
                drop(open);
                let open =
                    |folder: &Path| Journal::open(folder, &self.game.identity, &*self.game.rules);
                folder.as_deref().map(open).transpose().map_err(Error::network)?
            }
        };
        let root = self.game.rules().position_text(key);
        let analysis = match journal.as_ref().and_then(|journal| journal.answer(&root, request)) {
            Some(analysis) => analysis,
            None => {
                let analysis = self.coordinate(setup, key, options, request, journal.as_mut())?;
                let kept = journal.as_mut().map(|journal| journal.keep(&root, request, &analysis));
                kept.transpose().map_err(Error::network)?;
                analysis
            }
        };
        // The other lines of a batch need not read it again. Whatever else comes must.
        if options.is_batch && analysis.finding.estimate.is_none() {
            self.proofs.journal = options.work.clone().zip(journal);
        }
        Ok(analysis)
    }

    fn coordinate(
        &mut self,
        setup: &Setup,
        key: &[u64],
        options: &SolveOptions,
        request: &Request,
        journal: Option<&mut Journal>,
    ) -> Result<Analysis<String>, Error> {
        let is_known = self.game.rules().node(key).score.is_some()
            || self.planner.look_up(key).map_err(Error::planner)?.is_some();
        if is_known || self.game.rules().can_loop() && self.proofs.cluster.is_none() {
            if !is_known && !options.is_batch {
                let text = "play can loop, so only the answer will be kept; `endgames` resumes";
                self.context().notify(text);
            }
            return self.planner.solve(key, request).map_err(Error::planner);
        }
        let context = self.context().restarted();
        let context = request.time.map_or(context.clone(), |time| context.within(time));
        let limits = Limits::of_time(options.task_time.unwrap_or(TASK_TIME));
        self.ready_for_tasks()?;
        let Proofs { worker: Some(worker), cluster, tasks, .. } = &mut self.proofs else {
            unreachable!("the worker was just made")
        };
        let mut remote = cluster.as_deref_mut().map(|cluster| Remote {
            cluster,
            setup,
            before: *tasks,
            last: tasks,
            failure: None,
        });
        let workers = remote.as_mut().map(|remote| remote as &mut dyn Workers);
        let analysis =
            Coordinator::new(key, context, limits, journal, worker, workers).solve(request);
        remote.and_then(|remote| remote.failure).map_or(analysis.map_err(Error::planner), Err)
    }
}
