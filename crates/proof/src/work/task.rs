//! A task, and the worker that does it. A task can be done by any worker, or twice.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use zermelo_core::{Bounds, Context, INFINITY, TinySort, Value};
use zermelo_dyngame::{Searchable, Searches};
use zermelo_network as network;
use zermelo_planner::Error;
use zermelo_search::{Failure, Halt, MAX_MOVES, SearchClock, UNLIMITED};

/// A task reads the clock after this much work, and then after twice as much, and so on.
const FIRST_STEP: u64 = 1 << 12;

/// When a task is too hard, and is split.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// After about so long.
    pub time: Duration,
    /// Or after about so much work.
    pub work: u64,
}

impl Limits {
    /// A limit on time alone.
    pub fn of_time(time: Duration) -> Limits {
        Limits { time, work: UNLIMITED }
    }
}

/// The test of one position: is its value at least `target`?
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    /// The moves that lead to it from the position that is being solved.
    pub line: Vec<String>,
    /// The value that it must reach.
    pub target: Value,
    /// When to split it.
    pub limits: Limits,
}

impl Task {
    pub(super) fn key(game: &dyn Searchable, root: &[u64], line: &[String]) -> Option<Vec<u64>> {
        line.iter().try_fold(root.to_vec(), |key, name| game.key_after(&key, name))
    }
}

/// The moves of a position, for one target.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Split {
    /// Each name, the most promising first, with bounds on the value of the position after it.
    pub moves: Vec<(String, Value, Value)>,
    /// The position's value is at most the greatest of this and of those moves' values.
    pub cap: Value,
}

/// What came of a task. One that was stopped has neither an answer nor a split.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// A lower bound if it reaches the target, and otherwise an upper bound.
    pub answer: Option<Value>,
    /// Its moves, if it was too hard.
    pub split: Option<Split>,
    /// The positions that the search entered.
    pub nodes: u64,
}

/// Does tasks of one game. What it proves for one speeds up the next.
pub struct Worker {
    pub(super) game: Arc<dyn Searchable>,
    pub(super) searches: Searches,
    pub(super) clock: SearchClock,
    /// Whether its values are on another scale than the whole game's, as they are where play ends in
    /// a tablebase. A journal keeps the two apart.
    pub is_rescaled: bool,
}

impl Worker {
    /// A worker that keeps within `context`. The game must be one that can't loop.
    pub fn new(game: Arc<dyn Searchable>, context: &Context) -> Result<Worker, Error> {
        Worker::with_tables(Arc::clone(&game), game.searches(), context)
    }

    /// The same, with tables of that game which other searches have used.
    pub fn with_tables(
        game: Arc<dyn Searchable>,
        mut searches: Searches,
        context: &Context,
    ) -> Result<Worker, Error> {
        searches.prepare_proof(context, false, zermelo_specialists::hire)?;
        Ok(Worker {
            game,
            searches,
            clock: SearchClock::start(&context.quiet()),
            is_rescaled: false,
        })
    }

    /// What a journal calls the proof of a position.
    pub(super) fn name_of(&self, root: &[u64]) -> String {
        self.game.rules().position_text(root) + if self.is_rescaled { "\nscores" } else { "" }
    }

    /// Gives its tables back.
    pub fn into_tables(self) -> Searches {
        self.searches
    }

    /// Does a task of the proof of `root`.
    pub fn run(&mut self, root: &[u64], task: &Task) -> Result<Report, Error> {
        let key = Task::key(&*self.game, root, &task.line).ok_or_else(|| {
            network::Error::Refused("a task's moves are not legal in this worker's game".into())
        })?;
        let (started, nodes, work) = (Instant::now(), self.clock.nodes(), self.clock.work());
        let (mut report, mut step) = (Report::default(), FIRST_STEP.min(task.limits.work));
        while !self.clock.is_over() {
            match self.searches.test(&key, task.target, step, &self.clock) {
                Ok(answer) => report.answer = Some(answer),
                Err(Halt::Stopped) => {}
                Err(Halt::Paused) => {
                    let (time, spent) = (started.elapsed(), self.clock.work() - work);
                    if time < task.limits.time && spent < task.limits.work {
                        step *= if time < task.limits.time / 8 { 2 } else { 1 };
                        continue;
                    }
                    report.split = Some(self.split(&key, task.target)?);
                }
            }
            break;
        }
        self.game.rules().check_fault()?;
        Ok(Report { nodes: self.clock.nodes() - nodes, ..report })
    }

    /// Lists the moves of a position that is not a leaf, with what the table knows of them.
    pub(super) fn split(&mut self, key: &[u64], target: Value) -> Result<Split, Error> {
        let (game, rules) = (&*self.game, self.game.rules());
        if !game.has_at_most(key, MAX_MOVES) {
            return Err(Failure::TooManyMoves.into());
        }
        let (own, turn) = (game.expansion(key, target), rules.node(key).turn);
        let (mut unmatched, mut moves) = (own.successors.clone(), Vec::new());
        let next = rules.next_keys(key);
        for (name, next) in rules.move_names(key).into_iter().zip(next.chunks(key.len())) {
            let node = rules.node(next);
            let target = if node.turn == turn { target } else { 1 - target };
            let bounds = (self.searches.test(next, target, 0, &self.clock))
                .map_or(Bounds::UNKNOWN, |answer| Bounds::from_test(answer, target));
            let mut priority = None;
            if node.score.is_none() {
                // The search may list the end of a forced line in place of its first move.
                let after = game.expansion(next, target);
                let forced = after.successors.first().filter(|_| after.successors.len() == 1);
                let names = [Some(&after.name), forced.map(|(name, _)| name)];
                let listed = own.successors.iter().find(|(name, _)| names.contains(&Some(name)));
                priority = listed.map(|&(_, priority)| priority);
                unmatched.retain(|(name, _)| *name != after.name);
            }
            moves.push((priority, (name, bounds.lower, bounds.upper)));
        }
        // The moves that the search leaves out may go only if all that it lists are moves.
        let is_complete = unmatched.is_empty() && own.answer < target;
        moves.retain(|(priority, _)| priority.is_some() || !is_complete);
        moves.tiny_sort_by_key(|&(priority, _)| std::cmp::Reverse(priority));
        let cap = if is_complete { own.answer } else { -INFINITY };
        Ok(Split { moves: moves.into_iter().map(|(_, mv)| mv).collect(), cap })
    }
}
