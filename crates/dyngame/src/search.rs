//! A game as the searches see it, with its type forgotten.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use zermelo_core::{Bounds, Outline, Playable, Score, Value};
use zermelo_network::DynRules;
use zermelo_search::fortress::{self, Defence, FortressQuery};
use zermelo_search::mcts::{Plan, Tactics};
use zermelo_search::{MonteCarlo, SearchClock, SearchStack, Stopped, safe_bounds};

use crate::proving::{played, unpack};
use crate::searches::Searches;
use crate::successors::{self, Expansion};

/// Any game, as the planner sees it.
pub trait Searchable: Send + Sync {
    /// The game as networks see it.
    fn rules(&self) -> &dyn DynRules;

    /// The key after the move with this name, if it is legal.
    fn key_after(&self, key: &[u64], name: &str) -> Option<Vec<u64>>;

    /// Whether the position has no more than `most` moves.
    fn has_at_most(&self, key: &[u64], most: usize) -> bool;

    /// What is known of the value without search. See [`safe_bounds`].
    fn known_bounds(&self, key: &[u64]) -> Bounds;

    /// See [`Knowledge::score_of`](zermelo_core::Knowledge::score_of).
    fn score_for(&self, value: Value) -> Score;

    /// See [`Knowledge::values_tell_distance`](zermelo_core::Knowledge::values_tell_distance).
    fn ranks_by_distance(&self) -> bool;

    /// See [`Knowledge::distance`](zermelo_core::Knowledge::distance).
    fn distance_for(&self, key: &[u64], value: Value) -> Option<u32>;

    /// See [`Evaluator::has_evaluation`](zermelo_core::Evaluator::has_evaluation).
    fn evaluates(&self) -> bool;

    /// See [`Evaluator::LEARNS_EVALUATION`](zermelo_core::Evaluator::LEARNS_EVALUATION).
    fn can_learn(&self) -> bool;

    /// See [`Knowledge::outline`](zermelo_core::Knowledge::outline).
    fn constructs(&self) -> Option<Outline>;

    /// What a test against `target` would search next, from a position that is not a leaf. The
    /// game must be one that can't loop.
    fn expansion(&self, key: &[u64], target: Value) -> Expansion;

    /// The searches that keep tables from one position to the next. They take no memory until
    /// they are used.
    fn searches(self: Arc<Self>) -> Searches;

    /// An empty stack for a search.
    fn search_stack(self: Arc<Self>) -> Box<dyn SearchStack>;
}

impl dyn Searchable {
    /// Looks for a fortress.
    pub fn defend(
        self: &Arc<Self>,
        key: &[u64],
        query: FortressQuery,
        clock: &SearchClock,
    ) -> Result<Defence, Stopped> {
        fortress::defend(&mut *Arc::clone(self).search_stack(), clock, key, query)
    }

    /// Begins a Monte Carlo search of a position that is not a leaf.
    pub fn monte_carlo(
        self: &Arc<Self>,
        key: &[u64],
        plan: Plan,
        tactics: Option<Arc<dyn Tactics>>,
        clock: &SearchClock,
    ) -> Result<MonteCarlo, Stopped> {
        MonteCarlo::new(&|| Arc::clone(self).search_stack(), clock, key, plan, tactics)
    }
}

impl<G: Playable> Searchable for G {
    fn rules(&self) -> &dyn DynRules {
        self
    }

    fn key_after(&self, key: &[u64], name: &str) -> Option<Vec<u64>> {
        let position = unpack(self, key);
        let next = played(self, &position, self.read_move(&position, name).ok()?);
        Some(self.key(&next).as_ref().to_vec())
    }

    fn has_at_most(&self, key: &[u64], most: usize) -> bool {
        let mut seen = 0;
        let listing = self.moves_shared(&unpack(self, key), &mut |_| {
            seen += 1;
            if seen > most { Break(()) } else { Continue(()) }
        });
        listing.is_continue()
    }

    fn known_bounds(&self, key: &[u64]) -> Bounds {
        safe_bounds(self, &unpack(self, key))
    }

    fn score_for(&self, value: Value) -> Score {
        self.score_of(value)
    }

    fn ranks_by_distance(&self) -> bool {
        self.values_tell_distance()
    }

    fn distance_for(&self, key: &[u64], value: Value) -> Option<u32> {
        self.distance(&unpack(self, key), value)
    }

    fn evaluates(&self) -> bool {
        self.has_evaluation()
    }

    fn can_learn(&self) -> bool {
        G::LEARNS_EVALUATION
    }

    fn constructs(&self) -> Option<Outline> {
        self.outline()
    }

    fn expansion(&self, key: &[u64], target: Value) -> Expansion {
        if const { G::ALWAYS_LOOPS } {
            return Expansion::default();
        }
        successors::expand(self, &unpack(self, key), target)
    }

    fn searches(self: Arc<Self>) -> Searches {
        Searches::new(self)
    }

    fn search_stack(self: Arc<Self>) -> Box<dyn SearchStack> {
        <dyn SearchStack>::of(self)
    }
}
