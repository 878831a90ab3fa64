//! One step of the proof search, shown to a caller who divides that search into tasks.

use zermelo_core::simd::Scalar;
use zermelo_core::{Knowledge, OrderingScratch, Successors, Value};
use zermelo_search::portable;

/// What [`Knowledge::expand`] makes of a position. Positions with the same *name* have the same
/// mover and the same value.
#[derive(Clone, Debug, Default)]
pub struct Expansion {
    /// The name of the position itself.
    pub name: Vec<u64>,
    /// The result of `expand`.
    pub answer: Value,
    /// The name and the priority of each position that is left to search.
    pub successors: Vec<(Vec<u64>, i32)>,
}

struct List<P>(Vec<(P, i32)>);

impl<P> Successors<P> for List<P> {
    fn push(&mut self, position: P, priority: i32) {
        self.0.push((position, priority));
    }

    fn entered(&mut self, _positions: u64) {}
}

#[inline(never)]
fn name<G: Knowledge>(game: &G, position: &G::Position) -> Vec<u64> {
    let rest = [game.turn(position) as u64, game.banked(position) as u64];
    [game.table_key(position).as_ref(), &rest].concat()
}

pub(crate) fn expand<G: Knowledge>(game: &G, position: &G::Position, target: Value) -> Expansion {
    let (position, mut list) = (portable::representative(game, position), List(Vec::new()));
    let answer = portable::expand(game, &position, target, &mut list);
    let (mut successors, mut scratch) = (Vec::new(), OrderingScratch::default());
    for (next, mut priority) in list.0 {
        if game.orders_by_search(&position) {
            priority += game.order_by_search(Scalar, &position, &next, target, &mut scratch);
        }
        successors.push((name(game, &next), priority));
    }
    Expansion { name: name(game, &position), answer, successors }
}
