//! What a game knows that makes the search fast.
//!
//! There is one alpha-beta, and it asks one question: is the value of this position at least
//! `target`? The *answer* is a value. If it reaches the target it is a lower bound, and if not it
//! is an upper bound.

use crate::simd::Simd;
use crate::{
    Bounds, EndgameTable, EndgameTableBuilder, Evaluator, INFINITY, LoopProver, Outline, Score,
    Sketch, Value,
};

/// Where [`Knowledge::expand`] lists the positions that are left to search.
pub trait Successors<P> {
    /// Adds a position that `expand` can take: not a leaf, unless the game's own `expand` handles
    /// leaves. Higher priorities are searched first.
    fn push(&mut self, position: P, priority: i32);

    /// The same, with the [id](Evaluator::move_id) of the move that leads to it.
    #[inline(always)]
    fn push_move(&mut self, position: P, priority: i32, _id: u16) {
        self.push(position, priority);
    }

    /// Counts positions that the game entered by itself, on a forced line or in a last-ply solver.
    fn entered(&mut self, positions: u64);

    /// The tables that the game's [`EndgameTableBuilder`] has filled so far.
    #[inline(always)]
    fn tables(&self) -> &[EndgameTable] {
        &[]
    }

    /// This thread's [`Knowledge::CACHE_WORDS`], or none. They are 0 at first, and keep what the game
    /// writes from one test to the next.
    #[inline(always)]
    fn cache(&mut self) -> &mut [u64] {
        &mut []
    }
}

/// What proves: bounds, forced moves and dominated moves. Guesses belong to the [`Evaluator`].
/// Every method has a sound default, so `impl Knowledge for MyGame {}` is enough.
pub trait Knowledge: Evaluator {
    /// The size of the [`cache`](Successors::cache) that each thread should have, for what the game
    /// proves by itself.
    const CACHE_WORDS: usize = 0;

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

    /// A position with the same mover and value, chosen so that as many positions as possible
    /// share it. It may be simplified past what the rules can reach: only
    /// [`expand`](Knowledge::expand), [`table_key`](Knowledge::table_key),
    /// [`banked`](Knowledge::banked), [`worth_storing`](Knowledge::worth_storing) and
    /// [`turn`](crate::Game::turn) will see it.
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
        expand_by_rules(self, simd, position, target, successors)
    }

    /// What makes tables of this game's endings, if they are cheaper than searching those.
    fn table_builder(&self) -> Option<&dyn EndgameTableBuilder> {
        None
    }

    /// The game's own prover, if play can loop and it has a better one than the general search.
    fn loop_prover(&self) -> Option<Box<dyn LoopProver>> {
        None
    }

    /// The game's constructs, if they are of a kind that a specialist may know.
    fn outline(&self) -> Option<Outline> {
        None
    }

    /// A position in the terms of that outline.
    #[inline]
    fn sketch(&self, _position: &Self::Position) -> Sketch<Self::Position> {
        Sketch::None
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

/// The default of [`Knowledge::expand`]: every legal move that static bounds don't settle.
#[inline]
pub fn expand_by_rules<G: Knowledge + ?Sized, S: Simd>(
    game: &G,
    simd: S,
    position: &G::Position,
    target: Value,
    successors: &mut impl Successors<G::Position>,
) -> Value {
    let mut best = -INFINITY;
    let _ = game.moves(position, |mv| {
        let next = game.play(position, mv);
        let bounds = game.carry(game.static_bounds(&next), &next, position);
        match bounds.answer(target) {
            Some(answer) => best = best.max(answer),
            None => {
                let priority = game
                    .move_priority(position, mv)
                    .unwrap_or_else(|| game.carry(game.evaluate(&next), &next, position).units());
                let id = game.move_id(position, mv);
                successors.push_move(game.representative(simd, &next), priority, id);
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
