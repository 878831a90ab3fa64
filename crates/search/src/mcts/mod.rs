//! Monte Carlo tree search, for estimates in games that have no evaluation.
//!
//! Moves are chosen by upper confidence bounds (Kocsis and Szepesvári, 2006), with rapid action
//! value estimates (RAVE; Gelly and Silver, 2011) where they have ids. Leaves prove bounds
//! that are backed up beside the means, as in MCTS-Solver (Winands and others, 2008) and its form
//! for scores (Cazenave and Saffidine, 2010). Each thread grows its own tree from its own seed,
//! and the trees are added up at the root.

mod playout;
mod policy;
mod record;
mod tactics;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use zermelo_core::{Bounds, Knowledge, Lease};

use self::playout::Dice;
use self::policy::Policy;
use self::record::{Record, best_bounds, choose};
use self::tactics::Guide;
pub use self::tactics::{Tactics, cell_id, id_between};
use self::tree::{Choices, Tree};
use crate::clock::{SearchClock, Stopped};
use crate::horizon::Estimate;
use crate::threads::on_threads;

/// What a search may use, and what would end it.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Whether a proof of the outcome is enough.
    pub weak: bool,
    /// How many trees grow.
    pub threads: usize,
    /// The bytes for all the trees.
    pub memory: usize,
    /// The seed of the playouts.
    pub seed: u64,
    /// The playouts of each tree.
    pub max_playouts: u64,
    /// The plies after which a playout counts as a draw.
    pub max_plies: u32,
}

/// What a search found, from the mover's side.
pub struct Sampled<M> {
    /// What is proved of the position. The line's first move keeps the lower bound.
    pub bounds: Bounds,
    /// The mean score of that move.
    pub estimate: Estimate,
    /// The moves that playouts favour.
    pub line: Vec<M>,
    /// Whether more playouts would add nothing.
    pub settled: bool,
}

/// The trees of one position, which can be left and grown further.
pub struct MonteCarlo<G: Knowledge> {
    plan: Plan,
    trees: Vec<Tree<G>>,
    /// Whether the trees try every move of the root.
    complete: bool,
    _lease: Lease,
}

impl<G: Knowledge> MonteCarlo<G> {
    /// Trees of the moves of `root`, which is not a leaf. Any `tactics` are for the game's outline.
    pub fn new(
        game: &G,
        clock: &SearchClock,
        root: &G::Position,
        plan: Plan,
        tactics: Option<Arc<dyn Tactics>>,
    ) -> Result<Self, Stopped> {
        let mut random = Rng::with_seed(plan.seed);
        let choices = Choices::draw(game, root, &mut random);
        let lease = clock.context.account.lease_up_to(plan.memory);
        let mut trees = Vec::new();
        let has_ids =
            tactics.is_some() || choices.moves.iter().any(|&mv| game.move_id(root, mv) != 0);
        let memory =
            (lease.bytes() / plan.threads).saturating_sub(usize::from(has_ids) * Policy::BYTES);
        for _ in 0..plan.threads {
            let mut dice = Dice::new(random.fork(), has_ids.then(Policy::new), plan.max_plies);
            dice.guide = tactics.clone().map(Guide::new);
            trees.push(Tree::new(game, clock, root, &choices, memory, dice)?);
        }
        Ok(MonteCarlo { plan, trees, complete: choices.complete, _lease: lease })
    }

    /// Plays out until nothing is left to learn, or the clock or the plan ends it. There is no
    /// result if that left no time for a playout.
    pub fn grow(&mut self, game: &G, clock: &SearchClock) -> Option<Sampled<G::Move>> {
        let (plan, settled) = (self.plan, AtomicBool::new(false));
        let waiting = Mutex::new(self.trees.iter_mut());
        on_threads(plan.threads, &|| {
            let tree = waiting.lock().unwrap().next().expect("each thread has a tree");
            while !settled.load(Relaxed)
                && tree.playouts < plan.max_playouts
                && game.fault().is_none()
            {
                if is_settled(game, plan.weak, tree) {
                    settled.store(true, Relaxed);
                } else if clock.check().and_then(|()| tree.step(game, clock)).is_err() {
                    break;
                }
            }
        });
        let mut sampled = combine(game, &self.trees, self.complete)?;
        sampled.settled = settled.into_inner();
        (sampled.estimate.playouts > 0 || sampled.settled).then_some(sampled)
    }
}

/// Whether what was asked is proved, or no move in the tree is left to explore.
fn is_settled<G: Knowledge>(game: &G, weak: bool, tree: &Tree<G>) -> bool {
    let Bounds { lower, upper } = tree.bounds();
    weak && lower.signum() == upper.signum()
        || !tree.records().any(|record| record.bounds.upper > lower)
        || upper < Bounds::UNKNOWN.upper && game.score_of(lower) == game.score_of(upper)
}

fn combine<G: Knowledge>(game: &G, trees: &[Tree<G>], complete: bool) -> Option<Sampled<G::Move>> {
    let (first, others) = trees.split_first()?;
    let mut records: Vec<Record> = first.records().collect();
    for tree in others {
        records.iter_mut().zip(tree.records()).for_each(|(sum, record)| sum.merge(&record));
    }
    let best = choose(game, &records)?;
    let upper = best_bounds(records.iter().map(|record| record.bounds), complete).upper;
    let bounds = Bounds::new(records[best].bounds.lower, upper);
    let tree = trees.iter().max_by_key(|tree| {
        tree.records().nth(best).map(|record| (record.bounds.exact().is_some(), record.visits))
    })?;
    let line = tree.line(game, best, records[best].bounds.exact().is_some());
    let estimate = Estimate {
        score: records[best].estimate(game, &records),
        depth: line.len() as u32,
        playouts: trees.iter().map(|tree| tree.playouts).sum(),
    };
    Some(Sampled { bounds, estimate, line, settled: false })
}
