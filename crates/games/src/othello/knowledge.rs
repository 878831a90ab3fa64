//! What the search knows of Othello: moves that leave the opponent few replies, or that do well in
//! a `lookahead`, come first; discs that can never be flipped bound the score; and `endgame` takes
//! the last squares. The numbers in the order of moves were tuned on FForum 60 to 79, played on.

use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{
    EVALUATION_UNIT, Eval, Evaluator, Game, INFINITY, Knowledge, OrderingScratch, Successors, Value,
};

use super::endgame::{self, MAX_EMPTY};
use super::lookahead::{BEYOND, Lookahead};
use super::patterns::DISC;
use super::rays::{self, Exposure};
use super::{Board, Position, cache, count};
use crate::bits::Bits;

/// With more discs than this, positions are too seldom images of each other to be worth turning.
const SYMMETRIC_DISCS: u32 = 12;

/// With this many empty squares or more, a guess at the score saves more than it costs.
const GUESSED: u32 = 12;

/// With more than this many no proof will end, so a deep look ahead would only delay a stop.
const HOPELESS: u32 = 36;

impl Board {
    /// The quarters of the board that have an odd number of empty squares, where the mover can hope
    /// to have the last word.
    #[inline(always)]
    fn odd_quarters(&self, empty: u64) -> u64 {
        let mut odd = 0;
        for quarter in self.quarters {
            odd |= if (quarter & empty).count() % 2 == 1 { quarter } else { 0 };
        }
        odd
    }

    /// Some of a player's `discs` that can never be flipped.
    #[inline(always)]
    fn stable<S: Simd>(&self, simd: S, discs: u64, empty: u64) -> u64 {
        Exposure::new(simd, discs, empty, self.line_ends).stable(discs)
    }

    /// An upper bound below `target`, if the stable ones among the opponent's discs give one.
    #[inline(always)]
    fn stability_cut<S: Simd>(
        &self,
        simd: S,
        theirs: u64,
        empty: u64,
        target: Value,
    ) -> Option<Value> {
        let bound = |safe: u64| count(self.squares) - 2 * count(safe);
        // Against a low target, with much still to play, enough discs are almost never stable.
        if bound(theirs) + 12 >= target || target < 2 * count(empty) - 16 {
            return None;
        }
        Some(bound(self.stable(simd, theirs, empty))).filter(|&bound| bound < target)
    }

    /// How good the board looks for the side with `mine`, in tenths of a disc. It serves the
    /// boards that have no patterns.
    fn standing(&self, mine: u64, theirs: u64, empty: u64) -> i32 {
        let moves = rays::reach(Scalar, mine, theirs) & empty;
        let by_empty_corner = mine & rays::beside(empty & self.corners);
        let rim = self.line_ends[2];
        10 * (count(moves) + count(moves & self.corners))
            + 3 * count(rays::beside(theirs) & empty)
            + 6 * count(self.stable(Scalar, mine, empty))
            + 30 * count(mine & self.corners)
            - 25 * count(by_empty_corner & !rim)
            - 6 * count(by_empty_corner & rim)
    }

    /// How promising it is to have played `square` and left the opponent to move with `mine`.
    #[inline(always)]
    fn priority<S: Simd>(
        &self,
        simd: S,
        (mine, theirs): (u64, u64),
        square: u64,
        odd_quarters: u64,
    ) -> i32 {
        let empty = self.squares & !(mine | theirs);
        let replies = rays::reach(simd, mine, theirs) & empty;
        4 * count(square & self.corners) + 2 * count(square & odd_quarters)
            - 4 * count(square & rays::beside(empty & self.corners))
            - 8 * count(replies)
            - 4 * count(replies & self.corners)
            - count(rays::beside(theirs) & empty)
    }
}

impl Evaluator for Board {
    fn has_evaluation(&self) -> bool {
        true
    }

    fn evaluate(&self, position: &Position) -> Eval {
        let (Position { mine, theirs, .. }, empty) = (*position, self.empty(position));
        if let Some(patterns) = &self.patterns {
            let (stage, moves) = (patterns.stage(empty.count()), self.playable(position).count());
            return Eval::new(
                stage.evaluate(&patterns.read(mine, theirs), moves) * EVALUATION_UNIT / DISC,
            );
        }
        Eval::new(
            (self.standing(mine, theirs, empty) - self.standing(theirs, mine, empty))
                * EVALUATION_UNIT
                / 10,
        )
    }

    #[inline(always)]
    fn orders_by_search(&self, _position: &Position) -> bool {
        self.patterns.is_some()
    }

    #[inline(always)]
    fn order_by_search<S: Simd>(
        &self,
        simd: S,
        _position: &Position,
        next: &Position,
        target: Value,
        notes: &mut OrderingScratch,
    ) -> i32 {
        let Some(patterns) = &self.patterns else { return 0 };
        let empty = self.empty(next).count();
        let depth = if empty > HOPELESS { 2 } else { empty.saturating_sub(11) * 5 / 12 };
        let mut ahead = Lookahead { board: self, patterns, simd, notes };
        let (spot, aim) = (ahead.spot(next.mine, next.theirs), DISC * target);
        let (low, high) = (aim - 8 * DISC, aim + 40 * DISC);
        let mut worth = -ahead.search(&spot, 0, -high, -low);
        if depth > 0 && worth > aim - DISC * (12 + depth as i32) {
            worth = -ahead.search(&spot, depth, -high, -low);
        }
        // Once a move is likely to do, the size of its tree matters more than a further lead.
        let lead = worth.min(high) - aim;
        (lead - (lead - 4 * DISC).max(0) / 2) * 5 / 8
    }

    #[inline(always)]
    fn first_guess<S: Simd>(
        &self,
        simd: S,
        position: &Position,
        round: u32,
        notes: &mut OrderingScratch,
    ) -> Option<Eval> {
        let (empty, depth) = (self.empty(position).count(), 2 * round);
        let is_due = (GUESSED..=HOPELESS).contains(&empty) && depth <= (empty - 10).min(14);
        let patterns = self.patterns.as_ref().filter(|_| is_due)?;
        let mut ahead = Lookahead { board: self, patterns, simd, notes };
        let worth =
            ahead.search(&ahead.spot(position.mine, position.theirs), depth, -BEYOND, BEYOND);
        // Scores are even.
        Some(Eval::new((worth + DISC).div_euclid(2 * DISC) * 2 * EVALUATION_UNIT))
    }
}

impl Knowledge for Board {
    const CACHE_WORDS: usize = cache::WORDS;

    #[inline(always)]
    fn representative<S: Simd>(&self, _simd: S, position: &Position) -> Position {
        if (position.mine | position.theirs).count() <= SYMMETRIC_DISCS {
            self.canonical(position)
        } else {
            *position
        }
    }

    /// The colours don't matter, only whose discs are whose.
    #[inline(always)]
    fn table_key(&self, position: &Position) -> impl AsRef<[u64]> {
        [position.mine, position.theirs]
    }

    #[inline(always)]
    fn worth_storing(&self, position: &Position) -> bool {
        self.empty(position).count() >= MAX_EMPTY
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        simd: S,
        position: &Position,
        target: Value,
        successors: &mut impl Successors<Position>,
    ) -> Value {
        let (Position { mine, theirs, .. }, empty) = (*position, self.empty(position));
        if let Some(bound) = self.stability_cut(simd, theirs, empty, target) {
            return bound;
        }
        if empty.count() <= MAX_EMPTY {
            let (answer, entered) =
                endgame::test(self, &simd, successors.cache(), (mine, theirs), target);
            successors.entered(entered);
            return answer;
        }
        let moves = rays::reach(simd, mine, theirs) & empty;
        if moves == 0 {
            if rays::reach(simd, theirs, mine) & empty == 0 {
                return self.final_score(mine, theirs, empty);
            }
            successors.push(position.after(0), 0);
        }
        let odd = self.odd_quarters(empty);
        for square in moves.cells() {
            let next = position.after(1 << square | rays::flips(simd, mine, theirs, square));
            // If the empty squares don't count, a later wipe-out may score more.
            if next.mine == 0 && self.winner_takes_empties {
                return self.final_score(next.theirs, 0, self.empty(&next));
            }
            successors.push(
                self.representative(simd, &next),
                self.priority(simd, (next.mine, next.theirs), 1 << square, odd),
            );
        }
        -INFINITY
    }
}
