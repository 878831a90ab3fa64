//! A whole network with its shares.

use zermelo_core::{Lease, Player};
use zermelo_network::{DynRules, Error, Graph, Job};

use crate::arena::{Arena, Choices};
use crate::bounds::Bounds;
use crate::exact::Fractions;
use crate::limits::Limits;
use crate::own::{self, Own};
use crate::schedule::Schedule;
use crate::tax::Tax;

/// The most that a position takes beside its key, with its bounds and the work on loops.
const POSITION_BYTES: usize = 112;

/// What the winner of an auction gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// He chooses the move, whoever's turn it is.
    Control,
    /// He chooses which side moves.
    Own,
}

/// The terms of play, and how hard to work.
#[derive(Clone, Debug)]
pub struct Terms {
    /// The rule of payment.
    pub tax: Tax,
    /// What is auctioned.
    pub mode: Mode,
    /// The player against whom a draw or endless play counts.
    pub seeker: Player,
    /// Whether to look for exact fractions.
    pub fractions: bool,
    /// Multiplies each limit on work.
    pub effort: usize,
}

/// The shares of every position that play reaches from a job's start.
pub struct Auctions<'a> {
    pub(crate) job: Job<'a>,
    pub(crate) own: Option<Own<'a>>,
    pub(crate) tax: Tax,
    pub(crate) arena: Arena,
    pub(crate) schedule: Schedule,
    pub(crate) bounds: Bounds,
    /// With loops, a rank that falls as the seeker makes progress by best choices.
    pub(crate) progress: Option<Vec<u32>>,
    pub(crate) fractions: Option<Fractions>,
    pub(crate) limits: Limits,
    _held: Lease,
}

impl<'a> Auctions<'a> {
    /// Finds the shares. Call it, and the methods that take money, inside [`Job::on_threads`].
    pub fn solve(job: &Job<'a>, terms: &Terms) -> Result<Auctions<'a>, Error> {
        let own = match (terms.mode, job.rules.either_side()) {
            (Mode::Control, _) => None,
            (Mode::Own, Some(sides)) => Some(Own { rules: job.rules, sides }),
            (Mode::Own, None) => return Err(Error::Refused(Self::NO_OWN_MODE.into())),
        };
        let start = own.map_or_else(|| job.start.to_vec(), |own| own.key(job.start));
        // Tracking allows for colouring, which takes less than bidding does.
        let context = job.context.up_to(job.context.memory() / 4 * 3);
        let rules = own.as_ref().map_or(job.rules, |own| own as &dyn DynRules);
        let graph = Graph::track(&Job { rules, start: &start, context: &context, ..*job })?;
        drop(context);
        job.check()?;

        let arena = Arena::new(graph, own.as_ref(), terms.seeker);
        let moves: usize = (0..arena.positions()).map(|position| arena.moves(position).len()).sum();
        let held = arena.positions() * (POSITION_BYTES + 8 * start.len()) + 8 * moves;
        let _held = job.context.account.lease_up_to(held);
        let limits = Limits { effort: terms.effort, bytes: job.context.memory() };
        let (schedule, tax) = (Schedule::of_arena(&arena), terms.tax.clone());
        // Each thread may be at work on a loop of its own.
        let loops = schedule.loops.len().clamp(1, job.context.threads);
        let each = Limits { bytes: limits.bytes / loops, ..limits };
        let (bounds, progress) = Bounds::find(job, &arena, &schedule, &tax, each)?;
        let fractions = if terms.fractions {
            let ranks = progress.as_deref().unwrap_or_default();
            Fractions::find(job, &arena, &bounds, ranks, &tax, limits)?
        } else {
            None
        };
        let job = *job;
        Ok(Auctions { job, own, tax, arena, schedule, bounds, progress, fractions, limits, _held })
    }

    /// Why a game is refused in `own` mode.
    pub const NO_OWN_MODE: &'static str = "own mode needs a game in which either side can move \
        from any board, which rules out a game from a file, the swap rule and Morris; use control mode";

    /// The game as it is played in this mode. Keys are its own.
    pub fn rules(&self) -> &dyn DynRules {
        self.own.as_ref().map_or(self.job.rules, |own| own)
    }

    /// The key of the job's start.
    pub fn start(&self) -> Vec<u64> {
        self.own.map_or_else(|| self.job.start.to_vec(), |own| own.key(self.job.start))
    }

    /// The key in the ordinary game that has the same board as this one.
    pub fn board<'k>(&self, key: &'k [u64]) -> &'k [u64] {
        if self.own.is_some() { own::board(key) } else { key }
    }

    /// How many positions there are.
    pub fn positions(&self) -> usize {
        self.arena.positions()
    }

    /// Whether a position can recur.
    pub fn has_loops(&self) -> bool {
        !self.schedule.loops.is_empty()
    }

    /// The number of a position, which play must reach from the start.
    pub(crate) fn number(&self, key: &[u64]) -> u32 {
        let class = self.rules().class_key(key, self.job.symmetric);
        self.arena.graph.find(&class).expect("play reaches the position") as u32
    }

    /// Turns the seeker's and the holder's into X's and O's, or back.
    pub(crate) fn by_player<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        self.arena.seeker.order(a, b).into()
    }

    pub(crate) fn player(&self, role: usize) -> Player {
        [self.arena.seeker, !self.arena.seeker][role]
    }
}
