//! Random walks into the part of a graph that is not listed yet.
//!
//! A walk starts at a listed position whose moves are still to be made. It *meets* every successor
//! that is new to it, and goes on to one of those that is not a leaf. So it goes far deeper than a
//! random game, and any position that play reaches can be met.

use std::collections::HashSet;

use fastrand::Rng;
use zermelo_core::hash;

use crate::explored::Graph;
use crate::{Error, Job, Phase};

/// The walks stop after they have made this many moves in all.
const MAX_MOVES_IN_ALL: usize = 1 << 21;
/// A walk is cut off after this many plies, or this part of all the moves.
const MAX_PLIES: usize = 200;
const MIN_WALKS: usize = 16;
/// The most positions to keep whole.
const MAX_SPECIMENS: usize = 20_000;

/// What the walks met. Counts are of positions that the graph doesn't list.
#[derive(Default)]
pub struct Walks {
    /// How many positions any walk met; and how many just one did, and just two.
    met: f64,
    once: f64,
    twice: f64,
    /// For each walk, Knuth's estimate of the tree. It is infinite if the walk was cut off.
    trees: Vec<f64>,
    /// The positions whose moves were made, and those moves.
    steps: usize,
    moves: usize,
    /// Some positions from every stage of play.
    pub specimens: Vec<Vec<u64>>,
}

impl Walks {
    pub fn take(job: &Job, graph: &Graph) -> Result<Walks, Error> {
        let (mut walks, mut random, mut hashes) = (Walks::default(), Rng::with_seed(0), Vec::new());
        // The graph may have nine tenths of the memory.
        let room = job.context.memory() / 32;
        let most_moves = MAX_MOVES_IN_ALL.min(room / size_of::<u64>());
        let most_specimens = MAX_SPECIMENS.min(room / (40 + size_of_val(job.start)));
        let listed = (0..most_specimens / 8).map(|_| graph.key(random.usize(..graph.keys.len())));
        walks.specimens.extend(listed.map(<[u64]>::to_vec));
        while walks.moves + walks.steps < most_moves.max(1) {
            job.check()?;
            job.report(Phase::Tracking, (graph.keys.len() + hashes.len()) as u64);
            let budget = [most_moves / MIN_WALKS, most_specimens];
            hashes.extend(walks.walk(job, graph, budget, &mut random));
        }
        hashes.sort_unstable();
        for alike in hashes.chunk_by(|a, b| a == b) {
            walks.met += 1.0;
            walks.once += f64::from(alike.len() == 1);
            walks.twice += f64::from(alike.len() == 2);
        }
        Ok(walks)
    }

    /// Gives the hashes of the positions that it meets.
    fn walk(
        &mut self,
        job: &Job,
        graph: &Graph,
        [most_moves, most_specimens]: [usize; 2],
        random: &mut Rng,
    ) -> HashSet<u64> {
        let (rules, width, starts) =
            (job.rules, job.start.len(), graph.turns.len()..graph.keys.len());
        let (mut key, mut next) = (graph.key(random.usize(starts.clone())).to_vec(), Vec::new());
        let (mut met, mut weight, mut tree) = (HashSet::new(), starts.len() as f64, 0.0);
        for _ in 0..MAX_PLIES {
            next.clear();
            let room = most_moves.saturating_sub(met.len()) * width;
            let is_whole = rules.successors(&key, job.symmetric, room, &mut next).is_some();
            (self.steps, self.moves) = (self.steps + 1, self.moves + next.len() / width);
            let is_new = |key: &&[u64]| graph.find(key).is_none() && met.insert(hash(key));
            let mut new: Vec<&[u64]> = next.chunks(width).filter(is_new).collect();
            tree += weight * new.len() as f64;
            if let Some(specimen) = random.choice(&new) {
                self.keep(specimen, most_specimens, random);
            }
            new.retain(|key| rules.node(key).score.is_none());
            match random.choice(&new) {
                _ if !is_whole => break,
                Some(chosen) => key.copy_from_slice(chosen),
                None => {
                    self.trees.push(tree);
                    return met;
                }
            }
            weight *= new.len() as f64;
        }
        self.trees.push(f64::INFINITY);
        met
    }

    /// Reservoir sampling.
    fn keep(&mut self, key: &[u64], most: usize, random: &mut Rng) {
        if self.specimens.len() < most {
            self.specimens.push(key.to_vec());
        } else if let Some(slot) = self.specimens.get_mut(random.usize(..self.steps + most / 8)) {
            slot.copy_from_slice(key);
        }
    }

    /// The mean moves of a position.
    pub fn branching(&self) -> f64 {
        self.moves as f64 / self.steps as f64
    }

    /// Chao's estimator (1987), which counts the positions that no walk met by those that few did.
    /// It is a lower bound, since some positions are far likelier to be met than others.
    fn chao(&self, twice: f64) -> f64 {
        self.met + self.once * self.once / (2.0 * twice)
    }

    /// Two walks that meet share many positions, so chance moves `twice` in steps of a whole walk.
    pub fn at_least(&self) -> f64 {
        let step = 1.0 + self.moves as f64 / self.trees.len() as f64;
        self.chao(self.twice + 4.0 * (self.twice * step).sqrt() + 8.0 * step)
    }

    pub fn guess(&self) -> f64 {
        self.chao(self.twice + 1.0)
    }

    /// Whether the walks seem to have met a good part of all there is.
    pub fn has_met_much(&self) -> bool {
        self.guess() <= 4.0 * self.met
    }

    /// A few rare walks carry most of the tree, so their mean is most often too low.
    pub fn at_most(&self) -> f64 {
        let sum: f64 = self.trees.iter().sum();
        let greatest = self.trees.iter().copied().fold(0.0, f64::max);
        (1.5 * sum + 10.0 * greatest) / self.trees.len() as f64
    }
}
