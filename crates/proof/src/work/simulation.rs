//! Replays the tasks of a finished proof on any number of workers, with the real coordinator and a
//! clock that counts nodes.
//!
//! Each task costs what it did when it was recorded, so a colder table is not allowed for. A task
//! that the record lacks was never needed: it holds its worker until it is cancelled, or for as
//! long as a task that is split. If nothing else is left, it is needed after all, and is done anew.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use zermelo_core::{Context, Value};
use zermelo_dyngame::Searchable;
use zermelo_network as network;
use zermelo_planner::Error;

use super::coordinator::{Coordinator, Workers};
use super::journal::{Journal, Record};
use super::task::{Limits, Report, Task, Worker};
use super::tree::{Test, Tree};

/// The cost of a replay, in nodes.
#[derive(Clone, Copy, Debug)]
pub struct Simulated {
    /// The tasks in the record.
    pub tasks: u64,
    /// Their nodes.
    pub recorded: u64,
    /// The time from the first task to the answer.
    pub span: u64,
}

struct Replay<'a> {
    game: &'a dyn Searchable,
    /// The whole record.
    tree: Tree,
    reports: HashMap<Test, (&'a [String], &'a Report)>,
    slots: usize,
    /// The mean cost of a task that was split.
    slice: u64,
    now: u64,
    /// When each ends, its number, and its report or else the task.
    running: Vec<(u64, u64, Result<Report, Task>)>,
    /// The tasks in a row that the record lacked, with none in hand that it has.
    lacked: usize,
    spare: Worker,
}

impl Replay<'_> {
    fn report(&mut self, task: &Task) -> Option<Report> {
        let root = self.tree.nodes[0].key.clone();
        let key = Task::key(self.game, &root, &task.line)?;
        let node = self.tree.node(&key, task.line.clone());
        let Some(&(line, report)) = self.reports.get(&(node, task.target)) else {
            // It was known without a task of its own.
            let answer: Option<Value> = self.tree.nodes[node].bounds.answer(task.target);
            return answer.is_some().then_some(Report { answer, split: None, nodes: 1 });
        };
        // The record may be of an image, whose moves have other names.
        let (recorded, rules) = (Task::key(self.game, &root, line)?, self.game.rules());
        let (mut report, next) = (report.clone(), rules.next_keys(&key));
        for (name, ..) in report.split.iter_mut().flat_map(|split| &mut split.moves) {
            let class = rules.class_key(&self.game.key_after(&recorded, name)?, true);
            let index = next.chunks(key.len()).position(|it| rules.class_key(it, true) == class)?;
            *name = rules.move_name(&key, index);
        }
        Some(report)
    }
}

impl Workers for Replay<'_> {
    fn slots(&mut self) -> Result<usize, Error> {
        Ok(self.slots)
    }

    fn submit(&mut self, id: u64, task: &Task, _after: Option<u64>) -> Result<(), Error> {
        let report = self.report(task).ok_or_else(|| task.clone());
        let cost = report.as_ref().map_or(self.slice, |report| report.nodes);
        self.running.push((self.now + cost, id, report));
        Ok(())
    }

    fn cancel(&mut self, id: u64) -> Result<(), Error> {
        for task in self.running.iter_mut().filter(|task| task.1 == id) {
            *task = (self.now, id, Ok(Report::default()));
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<Option<(u64, Report)>, Error> {
        let order = |&at: &usize| (self.running[at].0, self.running[at].1);
        let Some(first) = (0..self.running.len()).min_by_key(order) else { return Ok(None) };
        let is_stuck = self.running.iter().all(|task| task.2.is_err());
        self.lacked = if is_stuck { self.lacked + 1 } else { 0 };
        let (end, id, report) = self.running.swap_remove(first);
        self.now = end;
        let report = match report {
            Err(task) if self.lacked > 1 => {
                let limits = Limits { time: Duration::MAX, work: self.slice };
                self.spare.run(&self.tree.nodes[0].key, &Task { limits, ..task })?
            }
            report => report.unwrap_or_default(),
        };
        Ok(Some((id, report)))
    }
}

fn unfinished() -> Error {
    let why = "the folder holds no finished proof of this position in tasks; solve it first";
    network::Error::Refused(why.into()).into()
}

/// Replays what the journal holds of the proof of `root` on so many workers.
pub fn simulate(
    journal: &Journal,
    root: &[u64],
    local: &mut Worker,
    context: &Context,
    workers: usize,
) -> Result<Simulated, Error> {
    let game = Arc::clone(&local.game);
    let (mut tree, mut reports, mut tests) = (Tree::new(&game, root), HashMap::new(), Vec::new());
    let mut is_finished = false;
    let records: Vec<Record> = journal.records(&local.name_of(root)).collect();
    for record in &records {
        match record {
            Record::Test { line, target } => tests.push((line, *target)),
            Record::Task { line, target, report } => {
                let test = tree.learn(line, *target, report).map(|node| (node, *target));
                reports.extend(test.zip(Some((&line[..], report))));
            }
            Record::Answer { .. } => is_finished = true,
        }
    }
    let costs = |split_only: bool| {
        let wanted = reports.values().filter(|(_, report)| report.split.is_some() || !split_only);
        wanted.fold((0, 0), |(count, nodes), (_, report)| (count + 1, nodes + report.nodes))
    };
    let ((tasks, recorded), (splits, split_nodes)): ((u64, u64), _) = (costs(false), costs(true));
    if recorded == 0 || !is_finished {
        return Err(unfinished());
    }
    let (slots, slice) = (workers, split_nodes.checked_div(splits).unwrap_or(recorded).max(1));
    let ((now, running, lacked), spare) =
        (Default::default(), Worker::new(Arc::clone(&game), context)?);
    let mut replay =
        Replay { game: &*game, tree, reports, slots, slice, now, running, lacked, spare };
    let (context, limits) = (context.quiet(), Limits::of_time(Duration::ZERO));
    let mut coordinator =
        Coordinator::new(root, context.clone(), limits, None, local, Some(&mut replay));
    for (line, target) in tests {
        let node =
            coordinator.tree.learn(line, target, &Report::default()).ok_or_else(unfinished)?;
        coordinator.test((node, target))?;
    }
    drop(coordinator);
    if context.stopped() {
        return Err(network::Error::Interrupted.into());
    }
    Ok(Simulated { tasks, recorded, span: replay.now.max(1) })
}
