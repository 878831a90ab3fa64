//! The explored network, which any game has: positions found by their keys, and numbered in the
//! order found.
//!
//! It keeps its moves as lists of numbers. That costs four bytes a move, but colouring a network
//! with loops needs the moves backwards, which few games can make. To map a large one, it is
//! `spilled` to disk.

mod colouring;
mod keys;
mod size;
pub(crate) mod spilled;
mod tracking;

use std::ops::Range;

use rayon::slice::ParallelSliceMut;
use zermelo_core::{Player, Score};

use crate::{Census, DynRules, Error, Job, Truth, tasks};
use keys::KeySet;
pub(crate) use size::{Projection, RandomPlay};
pub use size::{Rough, count_boards};
pub(crate) use tracking::Tracker;

/// When the memory needed passes this, the size of the whole is guessed, and a network that is being mapped
/// goes to disk. A smaller job would lose much of its time to either.
const GUESS_AT: f64 = 4e8;

/// The memory that a ply's counts take.
const PLY_BYTES: f64 = 180.0;

/// The memory in which a network can be tracked, coloured and stored. A tenth of it is for the
/// batch in hand.
fn bytes_needed(key_words: usize, positions: f64, moves: f64) -> f64 {
    (positions * (8 * key_words + 84) as f64 + moves * 8.0) / 0.9
}

fn too_many_moves(rules: &dyn DynRules, key: &[u64]) -> Error {
    let position = zermelo_core::quoted(&rules.position_text(key));
    Error::TooLarge(format!("the moves from {position} are too many for the memory"))
}

/// Positions and moves, before colouring. The start is position 0.
pub struct Graph {
    keys: KeySet,
    turns: Vec<Player>,
    /// Each leaf with the first player's score.
    leaves: Vec<(u32, Score)>,
    /// Where each position's moves begin in `targets`, and then where the last one's end.
    offsets: Vec<usize>,
    targets: Vec<u32>,
    /// The first position of each ply, and then the count of all.
    plies: Vec<usize>,
    /// Whether every move leads to a position first reached at the next ply.
    graded: bool,
}

impl Graph {
    /// Lists every position that play reaches. Call it inside [`Job::on_threads`].
    pub fn track(job: &Job) -> Result<Graph, Error> {
        Tracker::new(job)
            .finish(usize::MAX)?
            .ok_or_else(|| Error::memory_full(job.context.memory()))
    }

    /// Who moves in each position.
    pub fn turns(&self) -> &[Player] {
        &self.turns
    }

    /// Each leaf, in order, with the first player's score.
    pub fn leaves(&self) -> &[(u32, Score)] {
        &self.leaves
    }

    /// The key of a position: its canonical form, if the job was symmetric.
    pub fn key(&self, position: usize) -> &[u64] {
        self.keys.get(position as u32)
    }

    /// The position that has this [`key`](Graph::key).
    pub fn find(&self, key: &[u64]) -> Option<usize> {
        self.keys.find(key).map(|position| position as usize)
    }

    /// Whether every move leads to the next of the [`ply_ranges`](Graph::ply_ranges).
    pub fn is_graded(&self) -> bool {
        self.graded
    }

    /// Where each move leads, in the game's order.
    #[inline]
    pub fn moves(&self, position: usize) -> &[u32] {
        &self.targets[self.offsets[position]..self.offsets[position + 1]]
    }

    /// The positions first reached at each ply.
    pub fn ply_ranges(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.plies.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// For each ply that is fully listed, its positions and the moves that led into it.
    fn ply_sizes(&self) -> Vec<(usize, usize)> {
        let mut moves = 1;
        let of_ply = |ply: Range<usize>| {
            let out = self.offsets.get(ply.end).map_or(0, |end| end - self.offsets[ply.start]);
            (ply.len(), std::mem::replace(&mut moves, out))
        };
        self.ply_ranges().map(of_ply).collect()
    }

    /// The truth of each move for its player, given that of each position from `first` on.
    #[inline]
    fn move_truths(
        &self,
        position: usize,
        truths: &[Truth],
        first: usize,
    ) -> impl Iterator<Item = Truth> + Clone {
        let turn = self.turns[position];
        self.moves(position).iter().map(move |&to| {
            truths[to as usize - first].one_ply_before(self.turns[to as usize] == turn)
        })
    }
}

/// A coloured network in memory.
pub struct Explored {
    graph: Graph,
    truths: Vec<Truth>,
    symmetric: bool,
    /// For each position, whether play from it can reach a loop. Empty if none can.
    endless: Vec<bool>,
}

impl Explored {
    /// Tracks and colours the network, unless it has more than `most` positions.
    pub(crate) fn build(job: &Job, most: usize) -> Result<Option<Explored>, Error> {
        let Some(graph) = Tracker::new(job).finish(most)? else { return Ok(None) };
        Explored::colour(job, graph).map(Some)
    }

    pub(crate) fn colour(job: &Job, graph: Graph) -> Result<Explored, Error> {
        let (truths, endless) = colouring::colour(&graph, job)?;
        Ok(Explored { graph, truths, symmetric: job.symmetric, endless })
    }

    fn find(&self, rules: &dyn DynRules, key: &[u64]) -> Option<usize> {
        self.graph
            .keys
            .find(&rules.class_key(key, self.symmetric))
            .map(|position| position as usize)
    }

    pub(crate) fn truth(&self, rules: &dyn DynRules, key: &[u64]) -> Option<Truth> {
        self.find(rules, key).map(|position| self.truths[position])
    }

    pub(crate) fn reaches_loop(&self, rules: &dyn DynRules, key: &[u64]) -> bool {
        self.find(rules, key).is_some_and(|position| self.endless.get(position) == Some(&true))
    }

    /// The plies of the longest game, if no game is endless.
    pub fn longest_game(&self) -> Option<usize> {
        colouring::longest_game(&self.graph)
    }

    pub(crate) fn bytes(&self) -> usize {
        // Each position also has a turn, an offset, and up to four slots in the set of keys.
        let each = size_of_val(self.graph.keys.get(0)) + size_of::<Truth>() + 32;
        self.positions() * each
            + size_of_val(&self.graph.targets[..])
            + size_of_val(&self.graph.leaves[..])
    }

    /// How many positions it has.
    pub(crate) fn positions(&self) -> usize {
        self.truths.len()
    }

    /// The counts for each ply.
    pub(crate) fn census(&self) -> Result<Vec<Census>, Error> {
        let count = |mut census: Census, position| {
            census
                .count(self.graph.move_truths(position, &self.truths, 0).map(|truth| truth.score));
            census
        };
        let of_ply = |ply: Range<usize>| {
            let of_task = |task| {
                let offsets = tasks::piece(ply.len(), colouring::TASK, task);
                Ok(offsets.map(|offset| ply.start + offset).fold(Census::default(), count))
            };
            tasks::fold(ply.len().div_ceil(colouring::TASK), &of_task, &|a, b| a + b)
        };
        self.graph.ply_ranges().map(of_ply).collect()
    }

    /// Every position in the order of the keys.
    pub(crate) fn in_key_order(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.truths.len() as u32).collect();
        order.par_sort_unstable_by_key(|&position| self.graph.keys.get(position));
        order
    }

    pub(crate) fn record(&self, position: u32) -> (&[u64], Truth) {
        (self.graph.keys.get(position), self.truths[position as usize])
    }
}

impl Projection {
    /// The memory that mapping takes if it may have `memory`, and the bytes of its temporary files.
    pub(crate) fn costs(&self, key_words: usize, memory: usize) -> (Rough, Rough) {
        let (Projection { positions, moves, plies }, most) = (*self, GUESS_AT.min(memory as f64));
        let of = |positions: f64, moves: f64| {
            let whole = bytes_needed(key_words, positions, moves) + plies as f64 * PLY_BYTES;
            if whole <= most {
                return (whole, 0.0);
            }
            // Until it goes to disk, a graph has not yet taken the part that colouring it would.
            let memory = spilled::bytes_needed(positions).max(most / 2.0);
            (memory, spilled::disk_needed(key_words, positions, moves))
        };
        let [low, guess, high] = [
            of(positions.low, moves.low),
            of(positions.guess, moves.guess),
            of(positions.high, moves.high),
        ];
        // The largest network that stays in memory takes more there than the least that leaves.
        let (least, greatest) = match low.1 == 0.0 && high.1 > 0.0 {
            true => (low.0.min(most / 2.0), high.0.max(most)),
            false => (low.0, high.0),
        };
        (
            Rough { low: least, guess: guess.0, high: greatest },
            Rough { low: low.1, guess: guess.1, high: high.1 },
        )
    }
}
