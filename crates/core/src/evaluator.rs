//! What a game only guesses: evaluations, and the order of moves. No proof rests on any of it.

use std::ops::Neg;

use crate::account::Account;
use crate::game::{Game, hash};
use crate::loop_prover::Crew;
use crate::score::Value;
use crate::simd::Simd;

/// The evaluation of a position that looks worth one point of score.
pub const EVALUATION_UNIT: i32 = 1000;

/// No evaluation is further from 0 than this.
pub const EVALUATION_LIMIT: i32 = 1 << 29;

/// What the history heuristic adds to a priority stays within this.
pub const HISTORY_LIMIT: i32 = 3 * EVALUATION_UNIT;

/// A guess at the mover's score. However large a game makes it, it stays within
/// [`EVALUATION_LIMIT`], and so below every proved win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Eval(i32);

impl Eval {
    /// A guess in [`EVALUATION_UNIT`]s.
    #[inline(always)]
    pub fn new(units: i32) -> Eval {
        Eval(units.clamp(-EVALUATION_LIMIT, EVALUATION_LIMIT))
    }

    /// The guess in [`EVALUATION_UNIT`]s.
    #[inline(always)]
    pub fn units(self) -> i32 {
        self.0
    }
}

impl Neg for Eval {
    type Output = Eval;

    #[inline(always)]
    fn neg(self) -> Eval {
        Eval(-self.0)
    }
}

/// The [id](Evaluator::move_id) of a move that is known by its name.
pub fn id_of(name: &str) -> u16 {
    name.bytes().fold(0, |id, byte| hash(&[id, byte.into()])) as u16
}

/// What one thread's searches for an order of moves have cost and learnt.
#[derive(Default)]
pub struct OrderingScratch {
    /// The positions entered since the search last asked.
    pub entered: u64,
    /// The game's own to use, up to [`OrderingScratch::MAX_WORDS`].
    pub words: Vec<u64>,
}

impl OrderingScratch {
    /// The search leaves memory for this many words on each thread.
    pub const MAX_WORDS: usize = 1 << 16;
}

/// A game's guesses. Every method has a default, so `impl Evaluator for MyGame {}` is enough.
pub trait Evaluator: Game {
    /// Whether the search should learn which moves to try first, by their [ids](Evaluator::move_id).
    const LEARNS_ORDER: bool = false;

    /// Whether it should learn instead from pairs of moves. That saves more positions, and costs more
    /// for each. It works best if [`representative`](crate::Knowledge::representative) turns no board.
    const LEARNS_PAIRS: bool = false;

    /// Whether the game can make a [`student`](Evaluator::student).
    const LEARNS_EVALUATION: bool = false;

    /// A number for a move, which like moves in other positions should share. Monte Carlo search
    /// learns by it too, unless it is always 0.
    #[inline(always)]
    fn move_id(&self, _position: &Self::Position, _mv: Self::Move) -> u16 {
        0
    }

    /// How soon to try a move, the highest first, in place of the evaluation after it. It is within
    /// [`EVALUATION_LIMIT`].
    #[inline(always)]
    fn move_priority(&self, _position: &Self::Position, _mv: Self::Move) -> Option<i32> {
        None
    }

    /// The answer that a playout should give to `last`, the move that led to the position.
    #[inline(always)]
    fn urgent_reply(&self, _position: &Self::Position, _last: Self::Move) -> Option<Self::Move> {
        None
    }

    /// Whether [`evaluate`](Evaluator::evaluate) is worth searching on. If not, estimates come
    /// from random play.
    fn has_evaluation(&self) -> bool {
        false
    }

    /// A guess at the mover's score, for a position that is not a leaf.
    fn evaluate(&self, _position: &Self::Position) -> Eval {
        Eval::default()
    }

    /// The same game with an evaluation of its own that is yet to be learned, if that should repay its
    /// cost and the account has room.
    fn student(&self, _account: &Account) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }

    /// Trains a student by self-play from a position that is not a leaf, until the crew says to stop.
    /// It says how many games were finished.
    fn practise(&self, _position: &Self::Position, _seed: u64, _crew: &dyn Crew) -> u64 {
        0
    }

    /// Whether a position's successors are worth [`order_by_search`](Evaluator::order_by_search).
    #[inline(always)]
    fn orders_by_search(&self, _position: &Self::Position) -> bool {
        false
    }

    /// What to add to the priority of a successor, `next`, by means too costly for those that the
    /// transposition table settles.
    #[inline(always)]
    fn order_by_search<S: Simd>(
        &self,
        _simd: S,
        _position: &Self::Position,
        _next: &Self::Position,
        _target: Value,
        _scratch: &mut OrderingScratch,
    ) -> i32 {
        0
    }

    /// A guess at the score of a position that is not a leaf, at which the tests of a proof start.
    /// The search asks for ever deeper rounds, from 0, until there is none or its time is up.
    #[inline(always)]
    fn first_guess<S: Simd>(
        &self,
        _simd: S,
        _position: &Self::Position,
        _round: u32,
        _scratch: &mut OrderingScratch,
    ) -> Option<Eval> {
        None
    }
}
