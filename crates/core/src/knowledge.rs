//! What a game knows that makes the search fast.
//!
//! There is one alpha-beta, and it asks one question: is the value of this position at least
//! `target`? The *answer* is a value. If it reaches the target it is a lower bound, and if not it
//! is an upper bound.

use crate::simd::Simd;
use crate::{Bounds, EndgameTable, EndgameTableBuilder, Game, INFINITY, Score, Value};

/// The evaluation of a position that looks worth one point of score.
pub const EVALUATION_UNIT: i32 = 1000;

/// No evaluation is further from 0 than this.
pub const EVALUATION_LIMIT: i32 = 1 << 29;

/// Where [`Knowledge::expand`] lists the positions that are left to search.
pub trait Successors<P> {
    /// Adds a position that `expand` can take: not a leaf, unless the game's own `expand` handles
    /// leaves. Higher priorities are searched first.
    fn push(&mut self, position: P, priority: i32);

    /// Counts positions that the game entered by itself, on a forced line or in a last-ply solver.
    fn entered(&mut self, positions: u64);

    /// The tables that the game's [`EndgameTableBuilder`] has filled so far.
    #[inline(always)]
    fn tables(&self) -> &[EndgameTable] {
        &[]
    }
}

/// What one thread's looks ahead have cost and learnt. No proof rests on it.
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

/// Search knowledge. Every method has a sound default, so `impl Knowledge for MyGame {}` is enough.
pub trait Knowledge: Game {
    /// The value of a leaf whose score, from the side to move, is `score`.
    ///
    /// Override it together with [`score_of`](Knowledge::score_of) and
    /// [`bounds`](Knowledge::bounds): to rank sooner wins higher, or to replace scores by their
    /// ranks if they can pass ±4,095, beyond which the table keeps only weaker bounds.
    fn leaf_value(&self, _leaf: &Self::Position, score: Score) -> Value {
        score as Value
    }

    /// The score that a value stands for.
    fn score_of(&self, value: Value) -> Score {
        value.into()
    }

    /// Whether a sooner win has a greater value. Then [`distance`](Knowledge::distance) is known.
    fn values_tell_distance(&self) -> bool {
        false
    }

    /// The plies to the end of a won or lost position whose exact value is `value`, if the value
    /// tells.
    fn distance(&self, _position: &Self::Position, _value: Value) -> Option<u32> {
        None
    }

    /// Bounds on the value of a position that is not a leaf, found without search.
    fn bounds(&self, _position: &Self::Position) -> Bounds {
        let most = self.max_score() as Value;
        Bounds::new(-most, most)
    }

    /// Whether [`evaluate`](Knowledge::evaluate) is worth searching on. If not, estimates come
    /// from random play.
    fn has_evaluation(&self) -> bool {
        false
    }

    /// A guess at the mover's score in [`EVALUATION_UNIT`]s, for a position that is not a leaf.
    /// No proof rests on it.
    fn evaluate(&self, _position: &Self::Position) -> i32 {
        0
    }

    /// A position with the same mover and value, chosen so that as many positions as possible
    /// share it. It may be simplified past what the rules can reach: only
    /// [`expand`](Knowledge::expand), [`table_key`](Knowledge::table_key),
    /// [`banked`](Knowledge::banked), [`worth_storing`](Knowledge::worth_storing) and
    /// [`turn`](Game::turn) will see it.
    #[inline]
    fn representative<S: Simd>(&self, _simd: S, position: &Self::Position) -> Self::Position {
        self.canonical(position)
    }

    /// The name of a position in the table. Positions with the same name must have the same value,
    /// once what they have [`banked`](Knowledge::banked) is taken from it.
    #[inline]
    fn table_key(&self, position: &Self::Position) -> impl AsRef<[u64]> {
        self.key(position)
    }

    /// The part of the mover's value that is already scored, and that later play can't change. The
    /// table holds only the rest, so positions that differ in nothing else can share a name.
    #[inline(always)]
    fn banked(&self, _position: &Self::Position) -> Value {
        0
    }

    /// Whether searching the position again would cost more than looking it up.
    #[inline]
    fn worth_storing(&self, _position: &Self::Position) -> bool {
        true
    }

    /// Does what can be done without search to test a position, which is not a leaf, against
    /// `target`.
    ///
    /// If the result reaches the target, it is a lower bound on the value and the test is over.
    /// Otherwise the value is at most the greatest of the result and the values of the
    /// `successors`, and at least that of each successor. So a move that can't reach the target,
    /// or that is no better than one that is listed, may be left out, and a successor may lie at
    /// the end of a forced line.
    #[inline]
    fn expand<S: Simd>(
        &self,
        simd: S,
        position: &Self::Position,
        target: Value,
        successors: &mut impl Successors<Self::Position>,
    ) -> Value {
        let mut best = -INFINITY;
        let _ = self.moves(position, |mv| {
            let next = self.play(position, mv);
            let bounds = self.carry(self.static_bounds(&next), &next, position);
            match bounds.answer(target) {
                Some(answer) => best = best.max(answer),
                None => {
                    let priority = self.carry(self.evaluate(&next), &next, position);
                    successors.push(self.representative(simd, &next), priority);
                }
            }
            if best >= target {
                std::ops::ControlFlow::Break(())
            } else {
                std::ops::ControlFlow::Continue(())
            }
        });
        best
    }

    /// Whether the successors of a position are worth a [`order_by_search`](Knowledge::order_by_search).
    #[inline(always)]
    fn orders_by_search(&self, _position: &Self::Position) -> bool {
        false
    }

    /// What to add to the priority of a successor, `next`, by means too costly for those that the
    /// table settles.
    #[inline(always)]
    fn order_by_search<S: Simd>(
        &self,
        _simd: S,
        _position: &Self::Position,
        _next: &Self::Position,
        _target: Value,
        _notes: &mut OrderingScratch,
    ) -> i32 {
        0
    }

    /// A guess at the value of a position that is not a leaf, at which the tests of a proof start.
    /// The search asks for ever deeper rounds, from 0, until there is none or its time is up.
    #[inline(always)]
    fn first_guess<S: Simd>(
        &self,
        _simd: S,
        _position: &Self::Position,
        _round: u32,
        _notes: &mut OrderingScratch,
    ) -> Option<Value> {
        None
    }

    /// What makes tables of this game's endings, if they are cheaper than searching those.
    fn table_builder(&self) -> Option<&dyn EndgameTableBuilder> {
        None
    }

    /// The value of the position if it is a leaf.
    #[inline]
    fn final_value(&self, position: &Self::Position) -> Option<Value> {
        let score = self.turn(position).view(self.score(position)?);
        Some(self.leaf_value(position, score))
    }

    /// The value of a leaf, or the [`bounds`](Knowledge::bounds) of any other position.
    #[inline]
    fn static_bounds(&self, position: &Self::Position) -> Bounds {
        self.final_value(position).map_or_else(|| self.bounds(position), Bounds::exactly)
    }
}
