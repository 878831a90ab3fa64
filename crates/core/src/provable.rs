//! All that a proof search asks of a game.

use crate::simd::Simd;
use crate::{
    Bounds, EndgameTableBuilder, Eval, Evaluator, Game, Knowledge, OrderingScratch, Player,
    Successors, Value,
};

/// Every game with [`Knowledge`] is this, and each method is described there or in [`Evaluator`]. A
/// specialist for an [`Outline`](crate::Outline) implements it alone, and needs no moves or notation.
#[allow(missing_docs)]
pub trait Provable: Send + Sync {
    type Position: Clone + Send + Sync;

    const LEARNS_ORDER: bool = false;
    const LEARNS_PAIRS: bool = false;
    const CACHE_WORDS: usize = 0;

    /// Whether proof-number search should take turns with alpha-beta. That pays where `expand` is costly,
    /// and leaves few replies to a good move.
    const IS_BEST_FIRST: bool = false;

    fn turn(&self, position: &Self::Position) -> Player;

    fn representative<S: Simd>(&self, simd: S, position: &Self::Position) -> Self::Position;

    fn table_key(&self, position: &Self::Position) -> impl AsRef<[u64]>;

    fn expand<S: Simd>(
        &self,
        simd: S,
        position: &Self::Position,
        target: Value,
        successors: &mut impl Successors<Self::Position>,
    ) -> Value;

    fn static_bounds(&self, _position: &Self::Position) -> Bounds {
        Bounds::UNKNOWN
    }

    #[inline(always)]
    fn banked(&self, _position: &Self::Position) -> Value {
        0
    }

    #[inline(always)]
    fn worth_storing(&self, _position: &Self::Position) -> bool {
        true
    }

    #[inline(always)]
    fn orders_by_search(&self, _position: &Self::Position) -> bool {
        false
    }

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

    fn table_builder(&self) -> Option<&dyn EndgameTableBuilder> {
        None
    }

    /// Whether the game's own code has [failed](Game::fault).
    fn has_failed(&self) -> bool {
        false
    }
}

impl<G: Knowledge> Provable for G {
    type Position = <G as Game>::Position;

    const LEARNS_ORDER: bool = <G as Evaluator>::LEARNS_ORDER;
    const LEARNS_PAIRS: bool = <G as Evaluator>::LEARNS_PAIRS;
    const CACHE_WORDS: usize = <G as Knowledge>::CACHE_WORDS;

    #[inline(always)]
    fn turn(&self, position: &Self::Position) -> Player {
        Game::turn(self, position)
    }

    #[inline(always)]
    fn representative<S: Simd>(&self, simd: S, position: &Self::Position) -> Self::Position {
        Knowledge::representative(self, simd, position)
    }

    #[inline(always)]
    fn table_key(&self, position: &Self::Position) -> impl AsRef<[u64]> {
        Knowledge::table_key(self, position)
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        simd: S,
        position: &Self::Position,
        target: Value,
        successors: &mut impl Successors<Self::Position>,
    ) -> Value {
        Knowledge::expand(self, simd, position, target, successors)
    }

    #[inline]
    fn static_bounds(&self, position: &Self::Position) -> Bounds {
        Knowledge::static_bounds(self, position)
    }

    #[inline(always)]
    fn banked(&self, position: &Self::Position) -> Value {
        Knowledge::banked(self, position)
    }

    #[inline(always)]
    fn worth_storing(&self, position: &Self::Position) -> bool {
        Knowledge::worth_storing(self, position)
    }

    #[inline(always)]
    fn orders_by_search(&self, position: &Self::Position) -> bool {
        Evaluator::orders_by_search(self, position)
    }

    #[inline(always)]
    fn order_by_search<S: Simd>(
        &self,
        simd: S,
        position: &Self::Position,
        next: &Self::Position,
        target: Value,
        scratch: &mut OrderingScratch,
    ) -> i32 {
        Evaluator::order_by_search(self, simd, position, next, target, scratch)
    }

    #[inline(always)]
    fn first_guess<S: Simd>(
        &self,
        simd: S,
        position: &Self::Position,
        round: u32,
        scratch: &mut OrderingScratch,
    ) -> Option<Eval> {
        Evaluator::first_guess(self, simd, position, round, scratch)
    }

    fn table_builder(&self) -> Option<&dyn EndgameTableBuilder> {
        Knowledge::table_builder(self)
    }

    fn has_failed(&self) -> bool {
        self.fault().is_some()
    }
}
