//! The searches of a game, with its type forgotten. Each call is one step of one search, so the
//! dynamic calls cost nothing beside the work.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use zermelo_core::{Bounds, Context, Game, Key, LoopProver, Outline, Playable, Score, Value};
use zermelo_network::DynRules;
use zermelo_search::fortress::{self, Defence, FortressQuery};
use zermelo_search::mcts::{Plan, Sampled, Tactics};
use zermelo_search::principal_variation::{self, Extent};
use zermelo_search::{
    DepthLimitedSearch, Failure, Halt, Hire, MonteCarlo, Plain, ProofNumbers, Pruning, SearchClock,
    Stopped, View, safe_bounds,
};

use crate::proving::Provers;
use crate::successors::{self, Expansion};

/// The table of the depth-limited search may take this part of the memory, up to so many bytes.
/// Where play can loop it takes the second, to leave room for networks, tablebases and fortresses.
const DEPTH_LIMITED_PARTS: [usize; 2] = [16, 64];
const MAX_DEPTH_LIMITED_BYTES: usize = 128 << 20;

/// It is made anew after each round of learning, so it is then kept small beside the work so far.
const STUDENT_BYTES_A_NODE: usize = 4;

/// In a game with no evaluation, the transposition table leaves this part for Monte Carlo trees.
pub const MONTE_CARLO_PART: usize = 8;

/// The kinds of search to a horizon.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// With a table and the game's evaluation.
    Estimate,
    /// With a table, for a forced win or loss alone.
    Mate,
    /// As in the textbook.
    Plain(Pruning),
}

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
    fn searches(self: Arc<Self>) -> Box<dyn Searches>;

    /// Looks for a fortress.
    fn defend(
        &self,
        key: &[u64],
        query: FortressQuery,
        clock: &SearchClock,
    ) -> Result<Defence<String>, Stopped>;

    /// Begins a Monte Carlo search of a position that is not a leaf.
    fn monte_carlo(
        self: Arc<Self>,
        key: &[u64],
        plan: Plan,
        tactics: Option<Arc<dyn Tactics>>,
        clock: &SearchClock,
    ) -> Result<Box<dyn Sampler>, Stopped>;
}

/// The prover and the depth-limited search of any game.
pub trait Searches: Send {
    /// Makes the prover ready for a position, which `is_new` unless it follows from the last.
    /// The game must be one that can't loop.
    fn prepare_proof(&mut self, context: &Context, is_new: bool, hire: Hire)
    -> Result<(), Failure>;

    /// See [`zermelo_search::Specialist::uses_proof_numbers`].
    fn uses_proof_numbers(&self) -> bool;

    /// Whether the prover is ready, and has a specialist.
    fn has_specialist(&self) -> bool;

    /// Learns an evaluation, which these searches use from then on, until the clock stops it. It says
    /// how many games it finished, unless the game makes no student.
    fn practise(&mut self, key: &[u64], seed: u64, clock: &SearchClock) -> Option<u64>;

    /// See [`zermelo_search::Prover::first_guess`].
    fn first_guess(&mut self, key: &[u64], clock: &SearchClock) -> Option<Value>;

    /// See [`zermelo_search::Prover::test`].
    fn test(
        &mut self,
        key: &[u64],
        target: Value,
        work: u64,
        clock: &SearchClock,
    ) -> Result<Value, Halt>;

    /// See [`principal_variation::recover`].
    fn principal_variation(
        &mut self,
        key: &[u64],
        bounds: Bounds,
        extent: Extent,
        preferred: Option<&str>,
        clock: &SearchClock,
    ) -> Vec<String>;

    /// The prover for loops, unless the game can have none, and whether it is the game's own.
    fn loop_prover(&mut self) -> Option<(&mut dyn LoopProver, bool)>;

    /// Drops what that prover has learnt, to give its memory to a build.
    fn forget_loops(&mut self);

    /// Searches `depth` plies ahead.
    fn look_ahead(
        &mut self,
        key: &[u64],
        depth: u32,
        look: Look,
        clock: &SearchClock,
    ) -> Result<View<String>, Stopped>;
}

/// The Monte Carlo search of one position of any game.
pub trait Sampler: Send {
    /// See [`MonteCarlo::grow`].
    fn grow(&mut self, clock: &SearchClock) -> Option<Sampled<String>>;
}

#[inline(never)]
pub(crate) fn unpack<G: Game>(game: &G, key: &[u64]) -> G::Position {
    game.unpack(&G::Key::from_words(key))
}

/// The names of a line of play.
#[inline(never)]
fn names<G: Playable>(game: &G, from: &G::Position, line: &[G::Move]) -> Vec<String> {
    let (mut names, mut position) = (Vec::with_capacity(line.len()), from.clone());
    for &mv in line {
        names.push(game.write_move(&position, mv));
        position = game.play(&position, mv);
    }
    names
}

impl<G: Playable> Searchable for G {
    fn rules(&self) -> &dyn DynRules {
        self
    }

    fn key_after(&self, key: &[u64], name: &str) -> Option<Vec<u64>> {
        let position = unpack(self, key);
        let next = self.play(&position, self.read_move(&position, name).ok()?);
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

    fn searches(self: Arc<Self>) -> Box<dyn Searches> {
        Box::new(Tables {
            game: self,
            is_student: false,
            prover: None,
            loop_prover: None,
            depth_limited: None,
        })
    }

    fn defend(
        &self,
        key: &[u64],
        query: FortressQuery,
        clock: &SearchClock,
    ) -> Result<Defence<String>, Stopped> {
        if const { !G::CAN_LOOP } {
            return Ok(Defence::NotFound);
        }
        let position = unpack(self, key);
        Ok(match fortress::defend(self, clock, &position, query)? {
            Defence::Holds(mv) => Defence::Holds(mv.map(|mv| self.write_move(&position, mv))),
            Defence::NotFound => Defence::NotFound,
            Defence::OutOfEffort => Defence::OutOfEffort,
        })
    }

    fn monte_carlo(
        self: Arc<Self>,
        key: &[u64],
        plan: Plan,
        tactics: Option<Arc<dyn Tactics>>,
        clock: &SearchClock,
    ) -> Result<Box<dyn Sampler>, Stopped> {
        let root = unpack(&*self, key);
        let trees = MonteCarlo::new(&*self, clock, &root, plan, tactics)?;
        Ok(Box::new(Trees { game: self, root, trees }))
    }
}

struct Tables<G: Playable> {
    game: Arc<G>,
    /// Whether the game is a copy that learns, and that nothing else shares.
    is_student: bool,
    prover: Option<Provers<G>>,
    loop_prover: Option<(Box<dyn LoopProver>, bool)>,
    depth_limited: Option<DepthLimitedSearch<G>>,
}

fn depth_limited_bytes(context: &Context, loops: bool) -> usize {
    (context.memory() / DEPTH_LIMITED_PARTS[usize::from(loops)]).min(MAX_DEPTH_LIMITED_BYTES)
}

impl<G: Playable> Searches for Tables<G> {
    fn prepare_proof(
        &mut self,
        context: &Context,
        is_new: bool,
        hire: Hire,
    ) -> Result<(), Failure> {
        if const { G::ALWAYS_LOOPS } {
            return Ok(());
        }
        if let Some(prover) = &mut self.prover {
            if is_new {
                prover.make_room();
            }
            return Ok(());
        }
        let rest = context.memory() - depth_limited_bytes(context, false);
        let trees = if self.game.has_evaluation() { 0 } else { rest / MONTE_CARLO_PART };
        self.prover = Some(Provers::new(&*self.game, hire, context, rest - trees)?);
        Ok(())
    }

    fn uses_proof_numbers(&self) -> bool {
        self.prover.as_ref().is_some_and(Provers::uses_proof_numbers)
    }

    fn has_specialist(&self) -> bool {
        self.prover.as_ref().is_some_and(Provers::has_specialist)
    }

    fn practise(&mut self, key: &[u64], seed: u64, clock: &SearchClock) -> Option<u64> {
        if const { !G::LEARNS_EVALUATION } {
            return None;
        } else if !self.is_student {
            (self.game, self.is_student) =
                (Arc::new(self.game.student(&clock.context.account)?), true);
        }
        // The old entries hold the old evaluation.
        self.depth_limited = None;
        let bytes = (clock.nodes() as usize).saturating_mul(STUDENT_BYTES_A_NODE).max(1 << 20);
        let bytes = bytes.min(depth_limited_bytes(&clock.context, self.game.may_loop()));
        self.depth_limited = Some(DepthLimitedSearch::new(&clock.context, bytes));
        Some(self.game.practise(&unpack(&*self.game, key), seed, clock))
    }

    fn first_guess(&mut self, key: &[u64], clock: &SearchClock) -> Option<Value> {
        self.prover.as_mut()?.first_guess(&self.game, clock, &unpack(&*self.game, key))
    }

    fn test(
        &mut self,
        key: &[u64],
        target: Value,
        work: u64,
        clock: &SearchClock,
    ) -> Result<Value, Halt> {
        if const { G::ALWAYS_LOOPS } {
            return Err(Halt::Stopped);
        }
        let prover = self.prover.as_mut().ok_or(Halt::Stopped)?;
        prover.test(&self.game, clock, &unpack(&*self.game, key), target, work)
    }

    fn principal_variation(
        &mut self,
        key: &[u64],
        bounds: Bounds,
        extent: Extent,
        preferred: Option<&str>,
        clock: &SearchClock,
    ) -> Vec<String> {
        if const { G::ALWAYS_LOOPS } {
            return Vec::new();
        }
        let Some(prover) = &mut self.prover else { return Vec::new() };
        let (game, position) = (&*self.game, unpack(&*self.game, key));
        let preferred = preferred.and_then(|name| game.read_move(&position, name).ok());
        let test =
            &mut |at: &G::Position, target, budget| prover.test(game, clock, at, target, budget);
        let line =
            principal_variation::recover(game, test, clock, &position, bounds, extent, preferred);
        names(game, &position, &line)
    }

    fn loop_prover(&mut self) -> Option<(&mut dyn LoopProver, bool)> {
        if const { !G::CAN_LOOP } {
            return None;
        }
        let (prover, is_own) =
            self.loop_prover.get_or_insert_with(|| match self.game.loop_prover() {
                Some(own) => (own, true),
                None => (Box::new(ProofNumbers::new(Arc::clone(&self.game) as _)), false),
            });
        Some((&mut **prover, *is_own))
    }

    fn forget_loops(&mut self) {
        self.loop_prover = None;
    }

    fn look_ahead(
        &mut self,
        key: &[u64],
        depth: u32,
        look: Look,
        clock: &SearchClock,
    ) -> Result<View<String>, Stopped> {
        let (game, position, context) = (&*self.game, unpack(&*self.game, key), &clock.context);
        let View { worth, cut_short, partial, line } = match look {
            Look::Plain(pruning) => Plain::new(game, clock).search(&position, depth, pruning),
            Look::Estimate | Look::Mate => (self.depth_limited)
                .get_or_insert_with(|| {
                    DepthLimitedSearch::new(context, depth_limited_bytes(context, game.may_loop()))
                })
                .search(game, clock, &position, depth, look == Look::Estimate),
        }?;
        Ok(View { worth, cut_short, partial, line: names(game, &position, &line) })
    }
}

struct Trees<G: Playable> {
    game: Arc<G>,
    root: G::Position,
    trees: MonteCarlo<G>,
}

impl<G: Playable> Sampler for Trees<G> {
    fn grow(&mut self, clock: &SearchClock) -> Option<Sampled<String>> {
        let Sampled { bounds, estimate, line, settled } = self.trees.grow(&self.game, clock)?;
        Some(Sampled { bounds, estimate, line: names(&*self.game, &self.root, &line), settled })
    }
}
