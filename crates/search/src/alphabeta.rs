//! The tuned alpha-beta: one thread's part in testing a position against a target.
//!
//! The window is always null and the answer fails soft. The game's [`Provable::expand`] lists
//! the successors, and all are looked up before any is searched (the enhanced transposition
//! cut-off of Plaat and others, 1996), so their cache misses overlap.
//!
//! Threads divide the work as in ABDADA (Weill, 1996). All start at the root, and all go into the
//! first successor of a position, since it is likely to settle it. If it doesn't, a thread marks
//! each further successor that it takes as busy, and the others put those off. Only positions that
//! have lasted through a poll mark theirs, so small subtrees cost no traffic between cores. When a
//! poll finds that another thread has settled a position on the path, the search goes back there.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use zermelo_core::simd::Simd;
use zermelo_core::{Bounds, EndgameTable, INFINITY, OrderingScratch, Provable, Successors, Value};

use crate::busy::Busy;
use crate::clock::SearchClock;
use crate::history::{History, Setting};
use crate::move_pairs::MovePairs;
use crate::portable::expand_with;
use crate::table::TranspositionTable;

/// The effort between polls. Effort counts positions entered and successors listed.
const POLL_EFFORT: u64 = 1024;

/// Why a test ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The run is over: stopped, out of time, or the game failed.
    Stopped,
    /// The test used its effort, or its room in the table. What it proved is in the table.
    Paused,
}

/// What the threads of one test share.
pub struct Task<'a, G: Provable> {
    pub game: &'a G,
    pub table: &'a TranspositionTable,
    pub endings: &'a [EndgameTable],
    pub clock: &'a SearchClock,
    /// Present when there are several threads.
    pub busy: Option<&'a Busy>,
    pub root: &'a G::Position,
    pub target: Value,
    pub effort: Allowance,
    pub stores: Allowance,
    /// Set by the first thread to return.
    pub over: AtomicBool,
}

/// Something that threads use up together.
pub struct Allowance {
    used: AtomicU64,
    limit: u64,
}

impl Allowance {
    pub fn new(limit: u64) -> Allowance {
        Allowance { used: AtomicU64::new(0), limit }
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    /// Uses some, and says whether any is left.
    pub fn spend(&self, amount: u64) -> bool {
        self.used.fetch_add(amount, Relaxed) + amount < self.limit
    }
}

/// A position that waits to be searched.
pub struct Node<P> {
    position: P,
    hash: u64,
    priority: i32,
    /// Of the move that led to it.
    id: u16,
    stored: bool,
}

/// A position on the path from the root, by its place among the nodes.
pub struct Frame {
    node: usize,
    target: Value,
}

/// A thread's stacks, kept between tests so that no position allocates.
pub struct Stacks<P> {
    /// The root, then the successors of each position on the path.
    nodes: Vec<Node<P>>,
    path: Vec<Frame>,
    pub notes: OrderingScratch,
    history: History,
    pairs: MovePairs,
    cache: Vec<u64>,
}

impl<P> Default for Stacks<P> {
    fn default() -> Self {
        let (notes, history, pairs, cache) = Default::default();
        Stacks { nodes: Vec::new(), path: Vec::new(), notes, history, pairs, cache }
    }
}

/// Leaves the recursion, for the reason in [`Worker::exit`].
struct Unwind;

#[derive(Clone, Copy)]
enum Exit {
    Halt(Halt),
    /// Another thread has answered for the position at this depth of the path.
    Settled {
        depth: usize,
        answer: Value,
    },
}

struct Worker<'a, G: Provable, S> {
    task: &'a Task<'a, G>,
    game: &'a G,
    table: &'a TranspositionTable,
    simd: S,
    nodes: Vec<Node<G::Position>>,
    path: Vec<Frame>,
    notes: OrderingScratch,
    history: History,
    pairs: MovePairs,
    cache: Vec<u64>,
    /// How many frames of the path have lasted through a poll.
    lasting: usize,
    exit: Exit,
    effort: u64,
    next_poll: u64,
    reported_effort: u64,
    /// Counted since the last poll.
    entered: u64,
    stores: u64,
}

/// Runs one thread of a task until some thread has the answer.
pub fn work<G: Provable, S: Simd>(
    task: &Task<G>,
    simd: S,
    stacks: &mut Stacks<G::Position>,
) -> Result<Value, Halt> {
    let Stacks { nodes, path, notes, history, pairs, cache } = std::mem::take(stacks);
    let mut worker = Worker {
        task,
        game: task.game,
        table: task.table,
        simd,
        nodes,
        path,
        notes,
        history,
        pairs,
        cache: if cache.len() < G::CACHE_WORDS { vec![0; G::CACHE_WORDS] } else { cache },
        lasting: 0,
        exit: Exit::Halt(Halt::Paused),
        effort: 0,
        next_poll: POLL_EFFORT.min(task.effort.limit),
        reported_effort: 0,
        entered: 0,
        stores: 0,
    };
    worker.push(task.root.clone(), 0);
    let result = worker.search(0, task.target);
    task.over.store(true, Relaxed);
    worker.report();
    worker.nodes.clear();
    *stacks = Stacks {
        nodes: worker.nodes,
        path: worker.path,
        notes: worker.notes,
        history: worker.history,
        pairs: worker.pairs,
        cache: worker.cache,
    };
    result.map_err(|Unwind| match worker.exit {
        Exit::Halt(halt) => halt,
        Exit::Settled { .. } => Halt::Paused,
    })
}

impl<G: Provable, S: Simd> Successors<G::Position> for Worker<'_, G, S> {
    #[inline(always)]
    fn push(&mut self, position: G::Position, priority: i32) {
        self.push_move(position, priority, 0);
    }

    #[inline(always)]
    fn push_move(&mut self, position: G::Position, priority: i32, id: u16) {
        let stored = self.game.worth_storing(&position);
        let mut hash = 0;
        if stored {
            let key = self.game.table_key(&position);
            hash = zermelo_core::hash(key.as_ref());
            self.table.prefetch(key.as_ref(), hash);
        }
        self.nodes.push(Node { position, hash, priority, id, stored });
    }

    #[inline(always)]
    fn entered(&mut self, positions: u64) {
        self.entered += positions;
        self.effort += positions;
    }

    #[inline(always)]
    fn tables(&self) -> &[EndgameTable] {
        self.task.endings
    }

    #[inline(always)]
    fn cache(&mut self) -> &mut [u64] {
        &mut self.cache
    }
}

impl<G: Provable, S: Simd> Worker<'_, G, S> {
    /// Tests the position of a node against `target`.
    #[inline(always)]
    fn search(&mut self, node: usize, target: Value) -> Result<Value, Unwind> {
        self.simd.run(
            #[inline(always)]
            move || self.visit(node, target),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: usize, target: Value) -> Result<Value, Unwind> {
        if self.effort >= self.next_poll {
            self.poll()?;
        }
        let (game, effort_before, first) = (self.game, self.effort, self.nodes.len());
        let Node { ref position, hash, stored, .. } = self.nodes[node];
        let position = position.clone();
        self.entered(1);

        let mut answer = expand_with(game, self.simd, &position, target, self);
        self.effort += (self.nodes.len() - first) as u64;
        if answer < target {
            if G::LEARNS_PAIRS {
                self.pairs.enter(self.path.len(), self.nodes[node].id, game.turn(&position) as u8);
            }
            answer = self.consult_table(&position, first, target, answer);
        }
        if answer < target && self.nodes.len() > first {
            self.path.push(Frame { node, target });
            let result = self.search_successors(&position, first, target, answer);
            self.path.pop();
            self.lasting = self.lasting.min(self.path.len());
            answer = match (result, self.exit) {
                (Ok(answer), _) => answer,
                (_, Exit::Settled { depth, answer }) if depth == self.path.len() => answer,
                (Err(unwind), _) => return Err(unwind),
            };
        }
        self.nodes.truncate(first);

        if stored {
            let (bounds, effort) = (Bounds::from_test(answer, target), self.effort - effort_before);
            self.table.store(
                game.table_key(&position).as_ref(),
                hash,
                bounds.plus(-game.banked(&position)),
                effort,
            );
            self.stores += 1;
        }
        Ok(answer)
    }

    /// Drops the successors that the table settles, and returns the best answer so far.
    #[inline(always)]
    fn consult_table(
        &mut self,
        parent: &G::Position,
        first: usize,
        target: Value,
        mut best: Value,
    ) -> Value {
        let mut next = first;
        while next < self.nodes.len() {
            let bounds = self.stored_bounds(next, parent);
            match bounds.answer(target) {
                Some(answer) if answer >= target => {
                    // To choose the same move in like positions leads to more such cut-offs.
                    if G::LEARNS_PAIRS && self.list_for_pairs(first) {
                        self.pairs.learn(self.path.len(), self.nodes[next].id, 0);
                    }
                    return answer;
                }
                Some(answer) => {
                    best = best.max(answer);
                    self.nodes.swap_remove(next);
                }
                None => {
                    // A move with a lower bound was good enough in an earlier test.
                    if bounds.lower > -INFINITY {
                        self.nodes[next].priority = i32::MAX / 2 + bounds.lower;
                    }
                    next += 1;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn search_successors(
        &mut self,
        parent: &G::Position,
        first: usize,
        target: Value,
        mut best: Value,
    ) -> Result<Value, Unwind> {
        if self.game.orders_by_search(parent) && self.nodes.len() > first + 1 {
            self.order_by_search(parent, first, target)?;
        }
        let learns_pairs = G::LEARNS_PAIRS && self.list_for_pairs(first);
        if learns_pairs {
            for (node, priority) in self.nodes[first..].iter_mut().zip(self.pairs.rate()) {
                node.priority = priority;
            }
        }
        let learns = G::LEARNS_ORDER && !G::LEARNS_PAIRS && self.nodes.len() > first + 1;
        let effort_before = self.effort;
        if learns {
            let setting = self.setting(parent);
            for node in &mut self.nodes[first..] {
                node.priority += self.history.rating(setting, node.id);
            }
        }
        for next in first..self.nodes.len() {
            let contested = self.select(next);
            // A sibling's subtree, or another thread, may have settled it in the meantime.
            let known =
                if next > first { self.stored_bounds(next, parent).answer(target) } else { None };
            let answer = match known {
                Some(answer) => answer,
                None => {
                    let same = self.game.turn(&self.nodes[next].position) == self.game.turn(parent);
                    let shared = contested || next > first && self.lasting == self.path.len();
                    let _claim = self
                        .task
                        .busy
                        .filter(|_| shared)
                        .map(|busy| busy.claim(self.nodes[next].hash));
                    let answer = self.search(next, if same { target } else { 1 - target })?;
                    if same { answer } else { -answer }
                }
            };
            best = best.max(answer);
            if best >= target {
                if learns_pairs {
                    let (ply, effort) = (self.path.len() - 1, self.effort - effort_before);
                    self.pairs.learn(ply, self.nodes[next].id, effort);
                } else if learns {
                    let (setting, effort) = (self.setting(parent), self.effort - effort_before);
                    for (index, node) in (first..).zip(&self.nodes[first..=next]) {
                        self.history.learn(setting, node.id, index == next, effort);
                    }
                }
                break;
            }
        }
        Ok(best)
    }

    /// Shows the model the successors from `first` on, if there is a choice, and says whether there is.
    #[inline(always)]
    fn list_for_pairs(&mut self, first: usize) -> bool {
        let nodes = &self.nodes[first..];
        if nodes.len() > 1 {
            nodes.iter().for_each(|node| self.pairs.list(node.id, node.priority));
        }
        nodes.len() > 1
    }

    /// The setting of the moves of `parent`, which ends the path.
    #[inline(always)]
    fn setting(&self, parent: &G::Position) -> Setting {
        let after = self.path.last().map_or(0, |frame| self.nodes[frame.node].id);
        Setting { side: self.game.turn(parent) as u32, after, depth: self.path.len() as u32 }
    }

    #[inline(always)]
    fn order_by_search(
        &mut self,
        parent: &G::Position,
        first: usize,
        target: Value,
    ) -> Result<(), Unwind> {
        for next in first..self.nodes.len() {
            if self.effort >= self.next_poll {
                self.poll()?;
            }
            let Node { position, priority, .. } = &mut self.nodes[next];
            *priority +=
                self.game.order_by_search(self.simd, parent, position, target, &mut self.notes);
            let entered = std::mem::take(&mut self.notes.entered);
            self.entered(entered);
        }
        Ok(())
    }

    /// Brings the most promising of the successors from `next` on to `next`, busy ones last, and
    /// says whether any is busy.
    #[inline(always)]
    fn select(&mut self, next: usize) -> bool {
        let rest = &mut self.nodes[next..];
        let (mut chosen, mut highest, mut contested) = (0, i64::MIN, false);
        for (index, node) in rest.iter().enumerate() {
            let taken = self.task.busy.is_some_and(|busy| node.stored && busy.contains(node.hash));
            let rank = i64::from(node.priority) - (i64::from(taken) << 32);
            (chosen, highest) = if rank > highest { (index, rank) } else { (chosen, highest) };
            contested |= taken;
        }
        rest.swap(0, chosen);
        contested
    }

    /// What the table knows of a node, from the side of the mover in `viewpoint`.
    #[inline(always)]
    fn stored_bounds(&self, node: usize, viewpoint: &G::Position) -> Bounds {
        let Node { ref position, hash, stored, .. } = self.nodes[node];
        if !stored {
            return Bounds::UNKNOWN;
        }
        let bounds = self.table.probe(self.game.table_key(position).as_ref(), hash);
        let bounds = bounds.plus(self.game.banked(position));
        if self.game.turn(position) == self.game.turn(viewpoint) { bounds } else { -bounds }
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Result<(), Unwind> {
        self.next_poll = self.effort + POLL_EFFORT;
        self.lasting = self.path.len();
        let within_allowance = self.report();
        self.exit = if self.task.clock.check().is_err() || self.game.has_failed() {
            Exit::Halt(Halt::Stopped)
        } else if !within_allowance || self.task.over.load(Relaxed) {
            Exit::Halt(Halt::Paused)
        } else if let Some(settled) = self.task.busy.and_then(|_| self.settled_elsewhere()) {
            settled
        } else {
            return Ok(());
        };
        Err(Unwind)
    }

    /// Passes on the counts, and says whether the task's allowances still hold.
    fn report(&mut self) -> bool {
        self.task.clock.count(std::mem::take(&mut self.entered));
        let effort = self.effort - std::mem::replace(&mut self.reported_effort, self.effort);
        self.task.effort.spend(effort) & self.task.stores.spend(std::mem::take(&mut self.stores))
    }

    /// The first position on the path that another thread has settled.
    fn settled_elsewhere(&self) -> Option<Exit> {
        self.path.iter().enumerate().find_map(|(depth, frame)| {
            let bounds = self.stored_bounds(frame.node, &self.nodes[frame.node].position);
            Some(Exit::Settled { depth, answer: bounds.answer(frame.target)? })
        })
    }
}
