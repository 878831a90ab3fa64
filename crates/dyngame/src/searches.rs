//! The searches of one game that keep tables from one position to the next. Each call is one step
//! of one search, so the dynamic calls cost nothing beside the work.

use std::sync::Arc;

use zermelo_core::{Bounds, Context, LoopProver, Playable, Value};
use zermelo_search::principal_variation::{self, Extent};
use zermelo_search::{
    DepthLimitedSearch, Failure, Halt, Hire, Pruning, SearchClock, SearchStack, Stopped, View,
};

use crate::proving::{DynProver, GameProver};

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

/// The provers and the depth-limited search of any game.
pub struct Searches {
    prover: Box<dyn DynProver>,
    stack: Box<dyn SearchStack>,
    /// Whether the game is a copy that learns, and that nothing else shares.
    is_student: bool,
    loop_prover: Option<(Box<dyn LoopProver>, bool)>,
    depth_limited: Option<DepthLimitedSearch>,
}

fn depth_limited_bytes(context: &Context, loops: bool) -> usize {
    (context.memory() / DEPTH_LIMITED_PARTS[usize::from(loops)]).min(MAX_DEPTH_LIMITED_BYTES)
}

impl Searches {
    pub(crate) fn new<G: Playable>(game: Arc<G>) -> Searches {
        Searches::of(Box::new(GameProver::new(game)))
    }

    fn of(prover: Box<dyn DynProver>) -> Searches {
        let stack = prover.stack();
        Searches { prover, stack, is_student: false, loop_prover: None, depth_limited: None }
    }

    /// Makes the prover ready for a position, which `is_new` unless it follows from the last.
    /// The game must be one that can't loop.
    pub fn prepare_proof(
        &mut self,
        context: &Context,
        is_new: bool,
        hire: Hire,
    ) -> Result<(), Failure> {
        if self.prover.is_ready() {
            if is_new {
                self.prover.make_room();
            }
            return Ok(());
        }
        let rest = context.memory() - depth_limited_bytes(context, false);
        let trees = if self.stack.facts().has_evaluation { 0 } else { rest / MONTE_CARLO_PART };
        self.prover.prepare(hire, context, rest - trees)
    }

    /// See [`zermelo_search::Specialist::uses_proof_numbers`].
    pub fn uses_proof_numbers(&self) -> bool {
        self.prover.specialist().is_some_and(|specialist| specialist.uses_proof_numbers())
    }

    /// Whether the prover is ready, and has a specialist.
    pub fn has_specialist(&self) -> bool {
        self.prover.specialist().is_some()
    }

    /// Learns an evaluation, which these searches use from then on, until the clock stops it. It says
    /// how many games it finished, unless the game makes no student.
    pub fn practise(&mut self, key: &[u64], seed: u64, clock: &SearchClock) -> Option<u64> {
        if !self.is_student {
            self.prover.become_student(&clock.context.account)?;
            (self.stack, self.is_student) = (self.prover.stack(), true);
        }
        // The old entries hold the old evaluation.
        self.depth_limited = None;
        let bytes = (clock.nodes() as usize).saturating_mul(STUDENT_BYTES_A_NODE).max(1 << 20);
        let bytes = bytes.min(depth_limited_bytes(&clock.context, self.stack.facts().may_loop));
        self.depth_limited = Some(DepthLimitedSearch::new(&clock.context, key.len(), bytes));
        Some(self.prover.practise(key, seed, clock))
    }

    /// See [`zermelo_search::Prover::first_guess`].
    pub fn first_guess(&mut self, key: &[u64], clock: &SearchClock) -> Option<Value> {
        self.prover.first_guess(key, clock)
    }

    /// See [`zermelo_search::Prover::test`].
    pub fn test(
        &mut self,
        key: &[u64],
        target: Value,
        work: u64,
        clock: &SearchClock,
    ) -> Result<Value, Halt> {
        self.prover.test(key, target, work, clock)
    }

    /// See [`principal_variation::recover`].
    pub fn principal_variation(
        &mut self,
        key: &[u64],
        bounds: Bounds,
        extent: Extent,
        preferred: Option<&str>,
        clock: &SearchClock,
    ) -> Vec<String> {
        let Searches { prover, stack, .. } = self;
        if !prover.is_ready() {
            return Vec::new();
        }
        let test = &mut |key: &[u64], target, work| prover.test(key, target, work, clock);
        principal_variation::recover(&mut **stack, test, clock, key, bounds, extent, preferred)
    }

    /// The prover for loops, unless the game can have none, and whether it is the game's own.
    pub fn loop_prover(&mut self) -> Option<(&mut dyn LoopProver, bool)> {
        if self.loop_prover.is_none() {
            self.loop_prover = self.prover.loop_prover();
        }
        let (prover, is_own) = self.loop_prover.as_mut()?;
        Some((&mut **prover, *is_own))
    }

    /// Drops what that prover has learnt, to give its memory to a build.
    pub fn forget_loops(&mut self) {
        self.loop_prover = None;
    }

    /// Searches `depth` plies ahead.
    pub fn look_ahead(
        &mut self,
        key: &[u64],
        depth: u32,
        look: Look,
        clock: &SearchClock,
    ) -> Result<View<String>, Stopped> {
        if let Look::Plain(pruning) = look {
            return self.prover.plain_search(key, depth, pruning, clock);
        }
        let search = self.depth_limited.get_or_insert_with(|| {
            let bytes = depth_limited_bytes(&clock.context, self.stack.facts().may_loop);
            DepthLimitedSearch::new(&clock.context, key.len(), bytes)
        });
        search.search(&mut *self.stack, clock, key, depth, look == Look::Estimate)
    }
}
