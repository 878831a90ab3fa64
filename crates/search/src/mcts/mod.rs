//! Monte Carlo tree search, for estimates in games that have no evaluation.
//!
//! Moves are chosen by upper confidence bounds (Kocsis and Szepesvári, 2006). Leaves prove bounds
//! that are backed up beside the means, as in MCTS-Solver (Winands and others, 2008) and its form
//! for scores (Cazenave and Saffidine, 2010). Each thread grows its own tree from its own seed,
//! and the trees are added up at the root.

mod playout;
mod record;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use zermelo_core::{Bounds, Knowledge};

use self::playout::Dice;
use self::record::{Record, best_bounds, choose};
use self::tree::{Choices, Tree};
use crate::clock::SearchClock;
use crate::horizon::Estimate;
use crate::mtdf::Goal;

/// Alpha-beta visits at least the square root of a tree's lines, so e⁷⁰ lines (10³⁰) are more
/// than a time limit allows for.
const HOPELESS_LOG_LINES: f64 = 70.0;
const PROBES: usize = 8;

/// What a search may use, and what would end it early.
#[derive(Clone, Copy)]
pub struct Plan {
    pub goal: Goal,
    pub threads: usize,
    pub memory: usize,
    pub seed: u64,
}

/// What a search found, from the mover's side.
pub struct Sampled<M> {
    /// What is proved of the position. The line's first move keeps the lower bound.
    pub bounds: Bounds,
    pub estimate: Estimate,
    pub line: Vec<M>,
}

/// Whether a few playouts show that the game is far too large to prove from here.
pub fn is_out_of_reach<G: Knowledge>(
    game: &G,
    clock: &SearchClock,
    at: &G::Position,
    seed: u64,
) -> bool {
    let mut dice = Dice::new(Rng::with_seed(seed));
    let probes = (0..PROBES).map(|_| Some(dice.play_out(game, clock, at.clone()).ok()?.log_lines));
    probes.sum::<Option<f64>>().is_none_or(|sum| sum / PROBES as f64 > HOPELESS_LOG_LINES)
}

/// Searches until the goal is proved or the clock ends it. There is no result if that left no
/// time for a playout.
pub fn search<G: Knowledge>(
    game: &G,
    clock: &SearchClock,
    root: &G::Position,
    plan: Plan,
) -> Option<Sampled<G::Move>> {
    clock.check().ok()?;
    let mut random = Rng::with_seed(plan.seed);
    let choices = Choices::draw(game, root, &mut random);
    let (memory, proved) = (plan.memory / plan.threads.max(1), AtomicBool::new(false));
    let grow = |random: Rng| {
        let mut tree = Tree::new(game, clock, root, &choices, memory, random).ok()?;
        while !proved.load(Relaxed) && clock.check().is_ok() && game.fault().is_none() {
            if is_settled(game, plan.goal, tree.bounds(), tree.records()) {
                proved.store(true, Relaxed);
            } else if tree.step().is_err() {
                break;
            }
        }
        Some(tree)
    };
    let trees: Vec<_> = std::thread::scope(|scope| {
        let (grow, own) = (&grow, random.fork());
        let helpers: Vec<_> = (1..plan.threads)
            .map(|_| random.fork())
            .map_while(|random| {
                std::thread::Builder::new().spawn_scoped(scope, move || grow(random)).ok()
            })
            .collect();
        let own = grow(own);
        let others = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        others.chain([own]).flatten().collect()
    });
    let sampled = combine(game, &trees, choices.complete)?;
    (sampled.estimate.playouts > 0 || proved.into_inner()).then_some(sampled)
}

/// Whether the goal is met, or no move in the tree is left to explore.
fn is_settled<G: Knowledge>(
    game: &G,
    goal: Goal,
    bounds: Bounds,
    mut moves: impl Iterator<Item = Record>,
) -> bool {
    goal == Goal::Outcome && bounds.sign().is_some()
        || !moves.any(|record| record.bounds.upper > bounds.lower)
        || bounds.upper < Bounds::UNKNOWN.upper && goal.is_met(game, bounds)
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
    let line = tree.line(best, records[best].bounds.exact().is_some());
    let estimate = Estimate {
        score: records[best].estimate(game, &records),
        depth: line.len() as u32,
        playouts: trees.iter().map(|tree| tree.playouts).sum(),
    };
    Some(Sampled { bounds, estimate, line })
}
