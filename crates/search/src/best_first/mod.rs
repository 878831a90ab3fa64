//! Proof-number search (Allis, van der Meulen and van den Herik, 1994), on all threads.
//!
//! Alpha-beta must refute a move before it tries the next, which is ruinous where a win is narrow and a
//! draw is vast. This search keeps its graph in memory, and always works where a proof looks cheapest.
//! The two share the transposition table, so each uses what the other has proved.

mod graph;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::sync::Mutex;

use hashbrown::HashTable;
use zermelo_core::simd::Simd;
use zermelo_core::{Bounds, Context, Lease, Provable, Successors, Value, hash};

use crate::alphabeta::{Halt, Task};
use crate::portable::expand_with;
use crate::threads::on_threads;
use graph::{Edge, Graph};

/// The graph leases its memory in steps of this many tests.
const STEP: usize = 1 << 12;

/// The table takes an answer to have cost this much.
const WORTH: u64 = 1 << 12;

/// The tests that have been begun. They serve any later root that reaches them.
pub struct BestFirst<P> {
    graph: Graph,
    positions: Vec<P>,
    /// The hash and number of each test.
    index: HashTable<(u64, u32)>,
    lease: Lease,
    max_bytes: usize,
}

/// The successors of one position, each with its priority.
struct Listed<P> {
    positions: Vec<(P, i32)>,
    entered: u64,
}

impl<P> Successors<P> for Listed<P> {
    #[inline(always)]
    fn push(&mut self, position: P, priority: i32) {
        self.positions.push((position, priority));
    }

    #[inline(always)]
    fn entered(&mut self, positions: u64) {
        self.entered += positions;
    }
}

impl<P: Clone + Send + Sync> BestFirst<P> {
    /// Its lists double as they grow.
    const BYTES_EACH: usize = 2 * (Graph::BYTES_EACH + size_of::<P>() + size_of::<(u64, u32)>());

    pub fn new(context: &Context, max_bytes: usize) -> Self {
        let (graph, positions, index) = Default::default();
        BestFirst { graph, positions, index, lease: context.account.lease_up_to(0), max_bytes }
    }

    fn has_room(&mut self) -> bool {
        let bytes = (self.positions.len() / STEP + 2) * STEP * Self::BYTES_EACH;
        bytes <= self.lease.bytes() || bytes <= self.max_bytes && self.lease.resize(bytes).is_ok()
    }

    fn find_or_add<G: Provable<Position = P>>(
        &mut self,
        game: &G,
        at: P,
        target: Value,
        rank: usize,
        same: bool,
    ) -> u32 {
        let (key, rest) = (game.table_key(&at), target - game.banked(&at));
        let code = hash(&[hash(key.as_ref()), rest as u64]);
        let is_same = |&(other, test): &(u64, u32)| {
            let known = &self.positions[test as usize];
            other == code
                && (self.graph.target(test), game.banked(known)) == (target, target - rest)
                && game.table_key(known).as_ref() == key.as_ref()
        };
        if let Some(&(_, test)) = self.index.find(code, is_same) {
            return test;
        }
        drop(key);
        let test = self.graph.add(target, rank, same);
        self.index.insert_unique(code, (code, test), |entry| entry.0);
        self.positions.push(at);
        test
    }

    /// Works on a task until it is answered, or has used its effort. If the memory is full it starts
    /// again, with only what it has put in the table.
    pub fn run<G: Provable<Position = P>, S: Simd>(
        &mut self,
        task: &Task<G>,
        simd: S,
        threads: usize,
    ) -> Result<Value, Halt> {
        if !self.has_room() {
            (self.graph, self.positions, self.index) = Default::default();
        }
        let root = self.find_or_add(task.game, task.root.clone(), task.target, 0, true);
        let shared = Mutex::new(&mut *self);
        on_threads(threads, &|| grow(task, simd, &shared, root));
        let is_stopped = task.clock.check().is_err() || task.game.has_failed();
        self.graph.answer(root).ok_or(if is_stopped { Halt::Stopped } else { Halt::Paused })
    }
}

fn grow<G: Provable, S: Simd>(
    task: &Task<G>,
    simd: S,
    shared: &Mutex<&mut BestFirst<G::Position>>,
    root: u32,
) {
    let (game, mut path, mut edges) = (task.game, Vec::new(), Vec::new());
    let mut listed = Listed { positions: Vec::new(), entered: 0 };
    let back_up = |search: &mut BestFirst<G::Position>, path: &[u32]| {
        search.graph.back_up(path);
        for &test in path {
            if let Some(answer) = search.graph.answer(test) {
                let at = &search.positions[test as usize];
                let (key, bounds) =
                    (game.table_key(at), Bounds::from_test(answer, search.graph.target(test)));
                task.table.store(
                    key.as_ref(),
                    hash(key.as_ref()),
                    bounds.plus(-game.banked(at)),
                    WORTH,
                );
                task.stores.spend(1);
            }
        }
    };
    while task.clock.check().is_ok() && !game.has_failed() {
        let mut search = shared.lock().unwrap();
        if search.graph.answer(root).is_some() || !search.has_room() {
            return;
        }
        let leaf = search.graph.descend(root, &mut path);
        back_up(&mut search, &path);
        let Some(leaf) = leaf else {
            drop(search);
            std::thread::yield_now();
            continue;
        };
        let (at, target) = (search.positions[leaf as usize].clone(), search.graph.target(leaf));
        drop(search);

        listed.entered = 1;
        let mut answer = simd.run(
            #[inline(always)]
            || expand_with(game, simd, &at, target, &mut listed),
        );
        let effort = listed.entered + listed.positions.len() as u64;
        listed.positions.retain(|(next, _)| {
            let key = game.table_key(next);
            let bounds = task.table.probe(key.as_ref(), hash(key.as_ref())).plus(game.banked(next));
            let known =
                if game.turn(next) == game.turn(&at) { bounds } else { -bounds }.answer(target);
            answer = known.map_or(answer, |known| answer.max(known));
            known.is_none()
        });
        listed.positions.sort_unstable_by_key(|&(_, priority)| Reverse(priority));

        let mut search = shared.lock().unwrap();
        edges.clear();
        for (rank, (next, _)) in listed.positions.drain(..).enumerate().filter(|_| answer < target)
        {
            let same = game.turn(&next) == game.turn(&at);
            let test =
                search.find_or_add(game, next, if same { target } else { 1 - target }, rank, same);
            edges.push(Edge { test, same });
        }
        search.graph.open(leaf, answer, &edges);
        back_up(&mut search, &path);
        drop(search);
        task.clock.count(listed.entered);
        if !task.effort.spend(effort) {
            return;
        }
    }
}
