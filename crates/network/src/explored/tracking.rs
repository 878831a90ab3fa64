//! Forward tracking: lists every position that play reaches, ply by ply, once each.
//!
//! All threads make the moves of a batch and look up the results. One then numbers the new ones,
//! so the numbers don't depend on the threads.

use std::ops::Range;

use super::keys::KeySet;
use super::size::{self, Projection, RandomPlay, Rough};
use super::{GUESS_AT, Graph, PLY_BYTES, bytes_needed};
use crate::{Error, Job, Node, Phase, tasks};

/// Each thread's share of a batch aims at this many moves.
const MOVES_IN_A_TASK: usize = 1 << 13;

/// Each ply on disk reads all the keys before it, so a graph with more plies stays in memory while it fits.
const MAX_SPILLED_PLIES: usize = 300;

const UNKNOWN: u32 = u32::MAX;

/// The moves of some positions.
#[derive(Default)]
struct Expansion {
    /// Each position, and where its moves end.
    nodes: Vec<(Node, usize)>,
    keys: Vec<u64>,
    /// The number that each move leads to, or [`UNKNOWN`].
    targets: Vec<u32>,
}

pub struct Tracker<'a> {
    job: &'a Job<'a>,
    graph: Graph,
    /// How many positions each thread takes next.
    task_size: usize,
}

impl<'a> Tracker<'a> {
    pub fn new(job: &'a Job<'a>) -> Tracker<'a> {
        let mut keys = KeySet::new(job.start.len());
        keys.add(&job.rules.class_key(job.start, job.symmetric));
        let (offsets, plies) = (vec![0], vec![0, 1]);
        let graph = Graph {
            keys,
            turns: Vec::new(),
            leaves: Vec::new(),
            offsets,
            targets: Vec::new(),
            plies,
            graded: true,
        };
        Tracker { job, graph, task_size: 1 }
    }

    fn positions(&self) -> usize {
        self.graph.keys.len()
    }

    fn bytes(&self) -> f64 {
        let plies = self.graph.plies.len() as f64 * PLY_BYTES;
        bytes_needed(self.job.start.len(), self.positions() as f64, self.moves() as f64) + plies
    }

    pub fn moves(&self) -> usize {
        self.graph.targets.len()
    }

    pub fn is_full(&self, memory: usize) -> bool {
        self.bytes() > memory as f64 || self.positions() > KeySet::MAX
    }

    /// The size of the whole network.
    pub fn project(&self, play: &RandomPlay) -> Result<Projection, Error> {
        if self.graph.turns.len() < self.positions() {
            return size::project(self.job, &self.graph, play);
        }
        let [positions, moves] =
            [self.positions(), self.moves()].map(|it| Rough::exactly(it as f64));
        Ok(Projection { positions, moves, plies: self.graph.plies.len() })
    }

    /// Tracks while the graph is best kept in memory, and says whether it is then whole.
    pub fn track_while_small(mut self) -> Result<(Graph, bool), Error> {
        while self.advance()? {
            let is_large = self.bytes() > GUESS_AT && self.graph.plies.len() <= MAX_SPILLED_PLIES;
            if is_large || self.is_full(self.job.context.memory()) {
                return Ok((self.graph, false));
            }
        }
        Ok((self.graph, true))
    }

    /// Tracks to the end, unless there are more than `most` positions.
    pub(super) fn finish(mut self, most: usize) -> Result<Option<Graph>, Error> {
        let (memory, mut guessed) = (self.job.context.memory(), false);
        while self.advance()? {
            if self.positions() > most {
                return Ok(None);
            }
            let full = self.is_full(memory);
            if full || !guessed && self.bytes() > GUESS_AT {
                let (positions, _) = size::least(self.job, &self.graph)?;
                let moves = positions.max(self.moves() as f64);
                let least = bytes_needed(self.job.start.len(), positions, moves).max(self.bytes());
                if least > 1.1 * memory as f64 {
                    return Err(Error::needs_memory("at least", least, memory));
                } else if full {
                    return Err(Error::memory_full(memory));
                }
                guessed = true;
            }
        }
        Ok(Some(self.graph))
    }

    /// Makes the moves of one batch, and says whether any position is left.
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.job.check()?;
        let (first, ply_end) =
            (self.graph.turns.len(), self.graph.plies[self.graph.plies.len() - 1]);
        let end = ply_end.min(first + self.task_size * 2 * self.job.context.threads);
        let expansions = tasks::map((end - first).div_ceil(self.task_size), &|task| {
            let offsets = tasks::piece(end - first, self.task_size, task);
            self.expand(first + offsets.start..first + offsets.end)
        })?;

        let (graph, width) = (&mut self.graph, self.job.start.len());
        for expansion in expansions {
            let base = graph.targets.len();
            for (key, known) in expansion.keys.chunks(width).zip(expansion.targets) {
                let target = if known == UNKNOWN { graph.keys.add(key) } else { known };
                graph.graded &= target as usize >= ply_end;
                graph.targets.push(target);
            }
            for (node, moves_end) in expansion.nodes {
                graph.leaves.extend(node.score.map(|score| (graph.turns.len() as u32, score)));
                graph.turns.push(node.turn);
                graph.offsets.push(base + moves_end);
            }
        }
        let moves = graph.targets.len() - graph.offsets[first];
        let task_moves = MOVES_IN_A_TASK
            .min(self.job.context.memory() / 1024 / self.job.context.threads / width);
        self.task_size =
            (task_moves * (end - first) / moves.max(end - first)).clamp(1, 2 * self.task_size);
        if end == ply_end && graph.keys.len() > end {
            graph.plies.push(graph.keys.len());
        }
        self.job.report(Phase::Tracking, graph.keys.len() as u64);
        Ok(graph.keys.len() > end)
    }

    fn expand(&self, positions: Range<usize>) -> Result<Expansion, Error> {
        let Job { rules, symmetric, context, start, .. } = *self.job;
        // A batch may hold a tenth of the memory, with what it adds to the graph.
        let most_words = (context.memory() / 10 / (2 * context.threads) / 24).min(1 << 24);
        let mut expansion = Expansion::default();
        for position in positions {
            let key = self.graph.keys.get(position as u32);
            let node = rules.successors(key, symmetric, most_words, &mut expansion.keys);
            let node = node.ok_or_else(|| super::too_many_moves(rules, key))?;
            expansion.nodes.push((node, expansion.keys.len() / start.len()));
        }
        expansion.targets = expansion
            .keys
            .chunks(start.len())
            .map(|key| self.graph.keys.find(key).unwrap_or(UNKNOWN))
            .collect();
        Ok(expansion)
    }
}
