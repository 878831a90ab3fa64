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
use zermelo_core::{Bounds, Lease};

use self::playout::Dice;
use self::policy::Policy;
use self::record::{Record, best_bounds, choose};
use self::tactics::Guide;
pub use self::tactics::{Tactics, cell_id, id_between};
use self::tree::{ROOT, Tree, draw};
use crate::clock::{SearchClock, Stopped};
use crate::horizon::Estimate;
use crate::stack::SearchStack;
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
pub struct Sampled {
    /// What is proved of the position. The line's first move keeps the lower bound.
    pub bounds: Bounds,
    /// The mean score of that move.
    pub estimate: Estimate,
    /// The moves that playouts favour.
    pub line: Vec<String>,
    /// Whether more playouts would add nothing.
    pub settled: bool,
}

/// The trees of one position, which can be left and grown further.
pub struct MonteCarlo {
    plan: Plan,
    trees: Vec<Tree>,
    _lease: Lease,
}

impl MonteCarlo {
    /// Trees of the moves of the position with this key, which is not a leaf. Each gets a
    /// `new_stack`. Any `tactics` are for the game's outline.
    pub fn new(
        new_stack: &dyn Fn() -> Box<dyn SearchStack>,
        clock: &SearchClock,
        key: &[u64],
        plan: Plan,
        tactics: Option<Arc<dyn Tactics>>,
    ) -> Result<MonteCarlo, Stopped> {
        let lease = clock.context.account.lease_up_to(plan.memory);
        let (mut trees, mut seeds) = (Vec::new(), None);
        for _ in 0..plan.threads {
            // Every tree draws the same moves at the root, so that their records add up.
            let (mut stack, mut random) = (new_stack(), Rng::with_seed(plan.seed));
            let (root, moves) = (stack.set(ROOT, key), draw(&mut *stack, ROOT, 0, &mut random));
            let has_ids =
                tactics.is_some() || (0..moves.count).any(|mv| stack.move_id(ROOT, mv) != 0);
            let memory =
                (lease.bytes() / plan.threads).saturating_sub(usize::from(has_ids) * Policy::BYTES);
            let random = seeds.get_or_insert(random).fork();
            let mut dice = Dice::new(random, has_ids.then(Policy::new), plan.max_plies);
            dice.guide = tactics.clone().map(Guide::new);
            trees.push(Tree::new(stack, clock, (root, moves), memory, dice)?);
        }
        Ok(MonteCarlo { plan, trees, _lease: lease })
    }

    /// Plays out until nothing is left to learn, or the clock or the plan ends it. There is no
    /// result if that left no time for a playout.
    pub fn grow(&mut self, clock: &SearchClock) -> Option<Sampled> {
        let (plan, settled) = (self.plan, AtomicBool::new(false));
        let waiting = Mutex::new(self.trees.iter_mut());
        on_threads(plan.threads, &|| {
            let tree = waiting.lock().unwrap().next().expect("each thread has a tree");
            while !settled.load(Relaxed)
                && tree.playouts < plan.max_playouts
                && !tree.stack.has_failed()
            {
                if is_settled(plan.weak, tree) {
                    settled.store(true, Relaxed);
                } else if clock.check().and_then(|()| tree.step(clock)).is_err() {
                    break;
                }
            }
        });
        let mut sampled = combine(&mut self.trees)?;
        sampled.settled = settled.into_inner();
        (sampled.estimate.playouts > 0 || sampled.settled).then_some(sampled)
    }
}

/// Whether what was asked is proved, or no move in the tree is left to explore.
fn is_settled(weak: bool, tree: &Tree) -> bool {
    let Bounds { lower, upper } = tree.bounds();
    weak && lower.signum() == upper.signum()
        || !tree.records().any(|record| record.bounds.upper > lower)
        || upper < Bounds::UNKNOWN.upper && tree.stack.score_of(lower) == tree.stack.score_of(upper)
}

fn combine(trees: &mut [Tree]) -> Option<Sampled> {
    let (first, others) = trees.split_first()?;
    let mut records: Vec<Record> = first.records().collect();
    for tree in others {
        records.iter_mut().zip(tree.records()).for_each(|(sum, record)| sum.merge(&record));
    }
    let best = choose(&*first.stack, &records)?;
    let score = records[best].estimate(&*first.stack, &records);
    let upper = best_bounds(records.iter().map(|record| record.bounds), first.complete).upper;
    let bounds = Bounds::new(records[best].bounds.lower, upper);
    let tree = trees.iter_mut().max_by_key(|tree| {
        tree.records().nth(best).map(|record| (record.bounds.exact().is_some(), record.visits))
    })?;
    let line = tree.line(best, records[best].bounds.exact().is_some());
    let estimate = Estimate {
        score,
        depth: line.len() as u32,
        playouts: trees.iter().map(|tree| tree.playouts).sum(),
    };
    Some(Sampled { bounds, estimate, line, settled: false })
}
