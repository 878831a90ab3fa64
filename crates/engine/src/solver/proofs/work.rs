//! Solving by tasks, which a folder keeps and a cluster shares.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use tracing::debug;
use zermelo_network as network;
use zermelo_planner::{self as planner, Analysis, Finding, Request};
use zermelo_proof::{Coordinator, Journal, Limits, Report, Task, Worker, Workers};
use zermelo_search::{Estimate, MAX_MOVES};

use super::Proofs;
use super::cluster::{self, Answer, Cluster, Job};
use crate::{Algorithm, Error, Setup, Solution, SolveOptions, Solver};

pub(super) const TASK_TIME: Duration = Duration::from_secs(2);

/// Where a folder of work keeps the tablebases that its proof builds.
const TABLEBASES: &str = "endgames";

/// The most workers that are simulated.
const MAX_WORKERS: usize = 4096;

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

/// A cluster, at work on one position.
struct Remote<'a> {
    cluster: &'a mut dyn Cluster,
    setup: &'a Setup,
    libraries: &'a [PathBuf],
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

impl Workers for Remote<'_> {
    fn slots(&mut self) -> Result<usize, planner::Error> {
        let slots = self.cluster.slots();
        self.kept(slots)
    }

    fn submit(&mut self, id: u64, task: &Task, after: Option<u64>) -> Result<(), planner::Error> {
        *self.last = self.before + id;
        let sent = Job::test(self.setup, task).text(self.libraries).and_then(|text| {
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
        Ok(Some((id - self.before, self.kept(cluster::read(&text))?)))
    }
}

/// What is known of a move, from what is known of the position after it.
fn one_ply_before(after: Finding, same_mover: bool) -> Finding {
    let after = Finding { distance: after.distance.map(|plies| plies + 1), ..after };
    if same_mover {
        return after;
    }
    let estimate = after.estimate.map(|it| Estimate { score: -it.score, ..it });
    Finding {
        lower: after.upper.saturating_neg(),
        upper: after.lower.saturating_neg(),
        estimate,
        ..after
    }
}

impl Solver {
    /// Replays on so many workers the tasks of a proof that [`SolveOptions::work`] has kept.
    pub fn simulate(
        &mut self,
        setup: &Setup,
        work: impl AsRef<Path>,
        workers: usize,
    ) -> Result<Simulation, Error> {
        self.simulate_in(setup, work.as_ref(), workers)
    }

    fn simulate_in(
        &mut self,
        setup: &Setup,
        work: &Path,
        workers: usize,
    ) -> Result<Simulation, Error> {
        if !(1..=MAX_WORKERS).contains(&workers) {
            return Err(Error::bad_input(format!("the workers must number 1 to {MAX_WORKERS}")));
        }
        let (root, context) = (self.game.key_at(setup)?, self.context().clone());
        let journal = Journal::open(work, &self.game.identity, &*self.game.rules, &context);
        let journal = journal.map_err(Error::network)?;
        let zermelo_proof::Simulated { tasks, recorded, span } =
            self.with_worker(&root, |worker, _| {
                zermelo_proof::simulate(&journal, &root, worker, &context, workers)
                    .map_err(Error::planner)
            })?;
        Ok(Simulation { workers, tasks, nodes: recorded, speedup: recorded as f64 / span as f64 })
    }

    /// Whether the proof of a position divides into tasks: play from it can't loop before it enters
    /// a given tablebase.
    pub(super) fn divides(&mut self, key: &[u64]) -> bool {
        !self.planner.searches_from(key).0.rules().can_loop()
    }

    /// Lends the planner's tables to a worker for the proof of `root`.
    pub(super) fn with_worker<T>(
        &mut self,
        root: &[u64],
        work: impl FnOnce(&mut Worker, &mut Proofs) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if !self.divides(root) {
            return Err(Error::bad_input(
                "play can loop, so the proof doesn't divide into tasks; a cluster can build its `endgames`, or share a batch",
            ));
        }
        let context = self.context().clone();
        let (game, tables) = self.planner.searches_from(root);
        let lent = std::mem::replace(tables, Arc::clone(&game).searches());
        let is_rescaled = game.ranks_by_distance() != self.game.rules.ranks_by_distance();
        let mut worker = Worker::with_tables(game, lent, &context).map_err(Error::planner)?;
        worker.is_rescaled = is_rescaled;
        let result = work(&mut worker, &mut self.proofs);
        *tables = worker.into_tables();
        result
    }

    /// Runs work with the folder that the options name, if they do. It stays open through a batch.
    fn with_journal<T>(
        &mut self,
        options: &SolveOptions,
        work: impl FnOnce(&mut Solver, Option<&mut Journal>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let open =
            self.proofs.journal.take().filter(|(open, _)| Some(open) == options.work.as_ref());
        let Some(folder) = &options.work else { return work(self, None) };
        let mut journal = match open {
            Some((_, journal)) => journal,
            None => Journal::open(folder, &self.game.identity, &*self.game.rules, self.context())
                .map_err(Error::network)?,
        };
        let result = work(self, Some(&mut journal))?;
        self.proofs.journal = options.is_batch.then(|| (folder.clone(), journal));
        Ok(result)
    }

    /// The solution, if certificates or the folder have it.
    pub(super) fn answer_in_hand(
        &mut self,
        key: &[u64],
        options: &SolveOptions,
    ) -> Result<Option<Solution>, Error> {
        let request = options.request()?;
        let mut analysis = self.settled_by_certificates(key, &request)?;
        if analysis.is_none() && options.work.is_some() {
            check_search(options)?;
            let root = self.game.rules().position_text(key);
            analysis = self.with_journal(options, |_, journal| {
                Ok(journal.and_then(|journal| journal.answer(&root, &request)))
            })?;
        }
        Ok(analysis.map(|analysis| self.solution(key, analysis, &request)))
    }

    /// Keeps a worker's answer, and makes a solution of it.
    pub(super) fn accept(
        &mut self,
        key: &[u64],
        answer: Answer,
        options: &SolveOptions,
    ) -> Result<Solution, Error> {
        let (request, (mut analysis, method)) = (options.request()?, answer.open());
        self.with_journal(options, |solver, journal| {
            solver.keep(key, &request, &analysis, journal)
        })?;
        self.add_certificates(key, request.weak, &mut analysis)?;
        let solution = self.solution(key, analysis, &request);
        Ok(Solution { method: [method, solution.method.clone()].concat(), ..solution })
    }

    fn keep(
        &self,
        key: &[u64],
        request: &Request,
        analysis: &Analysis<String>,
        journal: Option<&mut Journal>,
    ) -> Result<(), Error> {
        let keep =
            |it: &mut Journal| it.keep(&self.game.rules().position_text(key), request, analysis);
        journal.map_or(Ok(()), keep).map_err(Error::network)
    }

    pub(super) fn by_tasks(
        &mut self,
        setup: &Setup,
        key: &[u64],
        options: &SolveOptions,
        request: &Request,
    ) -> Result<Analysis<String>, Error> {
        check_search(options)?;
        self.with_journal(options, |solver, mut journal| {
            let root = solver.game.rules().position_text(key);
            if let Some(analysis) = journal.as_ref().and_then(|it| it.answer(&root, request)) {
                debug!("work: the folder has the answer");
                return Ok(analysis);
            }
            let is_known = solver.game.rules().node(key).score.is_some()
                || solver.planner.look_up(key).map_err(Error::planner)?.is_some();
            let is_shared = solver.proofs.cluster.is_some();
            let analysis = match journal.as_deref_mut() {
                Some(journal) if !is_shared && !solver.divides(key) => {
                    let tablebases = options.work.as_ref().map(|folder| folder.join(TABLEBASES));
                    solver
                        .planner
                        .keep_tablebases_in(tablebases.as_deref())
                        .map_err(Error::planner)?;
                    solver.by_positions(key, request, journal)?
                }
                _ if is_known => solver.planner.solve(key, request).map_err(Error::planner)?,
                journal => solver.coordinate(setup, key, options, request, journal)?,
            };
            solver.keep(key, request, &analysis, journal)?;
            Ok(analysis)
        })
    }

    /// Where play can loop, the planner solves the position and then that after each move. Each is
    /// kept as it is solved.
    fn by_positions(
        &mut self,
        key: &[u64],
        request: &Request,
        journal: &mut Journal,
    ) -> Result<Analysis<String>, Error> {
        let (game, started) = (self.game.clone(), Instant::now());
        if !request.all_moves || request.time.is_some() || !game.rules.has_at_most(key, MAX_MOVES) {
            return self.planner.solve(key, request).map_err(Error::planner);
        }
        let (rules, single) = (game.rules(), Request { all_moves: false, ..*request });
        let mut solve = |key: &[u64]| {
            if let Some(analysis) = journal.answer(&rules.position_text(key), &single) {
                return Ok(analysis);
            }
            let analysis = self.planner.solve(key, &single).map_err(Error::planner)?;
            self.keep(key, &single, &analysis, Some(journal)).map(|()| analysis)
        };
        let (mut whole, next) = (solve(key)?, rules.next_keys(key));
        for (name, next) in rules.move_names(key).into_iter().zip(next.chunks(key.len())) {
            let Analysis { finding, mut method, nodes, .. } = solve(next)?;
            let same_mover = rules.node(next).turn == rules.node(key).turn;
            whole.moves.push((name, one_ply_before(finding, same_mover)));
            method.retain(|name| !whole.method.contains(name));
            whole.method.extend(method);
            whole.nodes += nodes;
        }
        Ok(Analysis { elapsed: started.elapsed(), ..whole })
    }

    fn coordinate(
        &mut self,
        setup: &Setup,
        key: &[u64],
        options: &SolveOptions,
        request: &Request,
        journal: Option<&mut Journal>,
    ) -> Result<Analysis<String>, Error> {
        debug!("work: dividing the proof into tasks, since it has a folder or a cluster");
        let context = self.planner.context_for(key, request);
        let limits = Limits::of_time(options.task_time.unwrap_or(TASK_TIME));
        let has_tablebase =
            !Arc::ptr_eq(&self.planner.searches_from(key).0, &self.game.searchable());
        let mut analysis =
            self.with_worker(key, |worker, Proofs { cluster, tasks, libraries, .. }| {
                let mut remote = cluster.as_deref_mut().map(|cluster| Remote {
                    cluster,
                    setup,
                    libraries: if has_tablebase { libraries } else { &[] },
                    before: *tasks,
                    last: tasks,
                    failure: None,
                });
                let workers = remote.as_mut().map(|remote| remote as &mut dyn Workers);
                let analysis =
                    Coordinator::new(key, context, limits, journal, worker, workers).solve(request);
                remote
                    .and_then(|remote| remote.failure)
                    .map_or(analysis.map_err(Error::planner), Err)
            })?;
        if has_tablebase {
            // The game that was searched is over sooner than the real one.
            analysis.moves.iter_mut().for_each(|(_, finding)| finding.distance = None);
            analysis.finding.distance = None;
            analysis.method.insert(0, "library");
        }
        Ok(analysis)
    }
}

fn check_search(options: &SolveOptions) -> Result<(), Error> {
    if options.depth.is_none() && options.algorithm == Algorithm::Tuned {
        return Ok(());
    }
    Err(Error::bad_input(
        "only the tuned search works in a folder or on a cluster; leave out the depth and the algorithm",
    ))
}
