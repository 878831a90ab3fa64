//! A game's knowledge with no vector instructions. It is the largest part of a search, so one copy
//! serves every caller that is not in a hurry.

use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{EndgameTable, Provable, Successors, Value};

/// See [`Provable::representative`].
#[inline(never)]
pub fn representative<G: Provable>(game: &G, position: &G::Position) -> G::Position {
    game.representative(Scalar, position)
}

/// See [`Provable::expand`].
#[inline(never)]
pub fn expand<G: Provable>(
    game: &G,
    position: &G::Position,
    target: Value,
    successors: &mut dyn Successors<G::Position>,
) -> Value {
    game.expand(Scalar, position, target, &mut Forward(successors))
}

/// Expands in line, unless `S` is only a fallback.
#[inline(always)]
pub(crate) fn expand_with<G: Provable, S: Simd>(
    game: &G,
    simd: S,
    position: &G::Position,
    target: Value,
    successors: &mut impl Successors<G::Position>,
) -> Value {
    if const { S::IS_FALLBACK } {
        expand(game, position, target, successors)
    } else {
        game.expand(simd, position, target, successors)
    }
}

struct Forward<'a, P>(&'a mut dyn Successors<P>);

impl<P> Successors<P> for Forward<'_, P> {
    #[inline]
    fn push(&mut self, position: P, priority: i32) {
        self.0.push(position, priority);
    }

    #[inline]
    fn push_move(&mut self, position: P, priority: i32, id: u16) {
        self.0.push_move(position, priority, id);
    }

    #[inline]
    fn entered(&mut self, positions: u64) {
        self.0.entered(positions);
    }

    #[inline]
    fn tables(&self) -> &[EndgameTable] {
        self.0.tables()
    }

    #[inline]
    fn cache(&mut self) -> &mut [u64] {
        self.0.cache()
    }
}
