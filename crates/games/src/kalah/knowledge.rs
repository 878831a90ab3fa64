//! What the search knows of Kalah: seeds in a store are safe, endings are looked up, and moves
//! that earn another move, take many seeds or leave few replies come first.

use zermelo_core::simd::Simd;
use zermelo_core::{
    Bounds, EVALUATION_UNIT, EndgameTableBuilder, Eval, Evaluator, Game, INFINITY, Knowledge,
    Successors, Value,
};

use super::{Endgames, KalahRules, MAX_PITS, Pits, Position};

impl<const WORDS: usize> KalahRules<WORDS> {
    /// How soon to try the sowing of `pit` that leads from `position` to `next`. Extra moves go from
    /// the right, since those leave the others as they were. The weights of the rest gave the
    /// smallest proofs of random positions with six pits and about 45 seeds.
    #[inline(always)]
    fn priority(&self, position: &Position, pit: usize, next: &Position) -> i32 {
        if next.turn == position.turn {
            return i32::from(i16::MAX) + pit as i32;
        }
        let mobility = |pits: Pits| {
            let (moves, extra) = (pits.sowable().count(), self.sower.extra_moves(pits));
            (moves as i32, extra as i32)
        };
        let own = next.pits.turned();
        let ((replies, their_extra), (moves, extra)) = (mobility(next.pits), mobility(own));
        let threat = own.sowable().map(|pit| self.sower.sow(own, pit).gain).fold(1, u8::max);
        let sown = position.pits.counts()[0][pit];
        (11 * pit as i32 - 64 * next.lead() - 2 * own.surplus() - 4 * i32::from(sown))
            + (16 * moves + 28 * extra + 8 * i32::from(threat))
            - (32 * replies + 36 * their_extra)
    }
}

impl<const WORDS: usize> Evaluator for KalahRules<WORDS> {
    fn has_evaluation(&self) -> bool {
        true
    }

    /// A seed on one's own side is worth a part of one in the store.
    fn evaluate(&self, position: &Position) -> Eval {
        Eval::new((4 * position.lead() + position.pits.surplus()) * (EVALUATION_UNIT / 4))
    }
}

impl<const WORDS: usize> Knowledge for KalahRules<WORDS> {
    #[inline(always)]
    fn bounds(&self, position: &Position) -> Bounds {
        let (lead, seeds) = (position.lead(), position.pits.seeds());
        Bounds::new(lead - seeds, lead + seeds)
    }

    #[inline(always)]
    fn representative<S: Simd>(&self, _simd: S, position: &Position) -> Position {
        *position
    }

    /// The two sides have the same rules, so it doesn't matter which of them is the mover.
    #[inline(always)]
    fn table_key(&self, position: &Position) -> impl AsRef<[u64]> {
        position.pits.words()
    }

    #[inline(always)]
    fn banked(&self, position: &Position) -> Value {
        position.lead()
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        _simd: S,
        position: &Position,
        target: Value,
        successors: &mut impl Successors<Position>,
    ) -> Value {
        let (tables, mut best) = (successors.tables(), -INFINITY);
        let (mut open, mut opened) = ([(*position, 0); MAX_PITS], 0);
        let (mut endings, mut ended) = ([(*position, (0, 0)); MAX_PITS], 0);
        for pit in position.pits.sowable() {
            let next = self.play(position, pit as u8);
            match self.carry(self.static_bounds(&next), &next, position).answer(target) {
                Some(answer) if answer >= target => return answer,
                Some(answer) => best = best.max(answer),
                None if (next.pits.seeds() as usize) < tables.len() => {
                    let (table, entry) = self.endgames.place(next.pits);
                    tables[table].prefetch(entry);
                    endings[ended] = (next, (table, entry));
                    ended += 1;
                }
                None => {
                    open[opened] = (next, pit);
                    opened += 1;
                }
            }
        }
        for (next, place) in &endings[..ended] {
            best =
                best.max(self.carry(next.lead() + Endgames::read(tables, *place), next, position));
        }
        successors.entered(ended as u64);
        // A push fetches from the search's table, which is wasted if an ending settles the test.
        if best < target {
            for (next, pit) in &open[..opened] {
                successors.push(*next, self.priority(position, *pit, next));
            }
        }
        best
    }

    fn table_builder(&self) -> Option<&dyn EndgameTableBuilder> {
        Some(&self.endgames)
    }
}
