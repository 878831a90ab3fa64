//! What the search knows of Connect Four.
//!
//! A *threat* is an empty cell that would give a player four. No move is searched that lets the
//! opponent win at once, a forced line is followed to its end before the table sees it, `pairing`
//! settles many positions outright, and stones that are in no open line lose their colour, so
//! that positions which differ only there share an entry.

use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{
    Bounds, EVALUATION_UNIT, Eval, Evaluator, INFINITY, Knowledge, Successors, Value,
};

use super::lines::{Geometry, Lines};
use super::word::Word;
use super::{Board, Position};

/// With this many empty cells a subtree is large enough to pay for a closer look at move order.
const CAREFUL_EMPTIES: i32 = 22;

/// A position in which the mover can't win at once, with what has been worked out for it.
#[derive(Clone, Copy)]
struct Situation<B> {
    position: Position<B>,
    my_threats: B,
    their_threats: B,
    empties: i32,
}

/// The score of a win with the next stone.
#[inline(always)]
fn win_now(empties: i32) -> Value {
    (empties + 1) >> 1
}

impl<B: Word, L: Geometry<B>> Board<B, L> {
    #[inline(always)]
    fn situation(&self, lines: impl Lines<B>, position: &Position<B>) -> Situation<B> {
        let empty = self.cells & !position.filled;
        Situation {
            position: *position,
            my_threats: lines.threats(position.mine) & empty,
            their_threats: lines.threats(position.theirs) & empty,
            empties: empty.count() as i32,
        }
    }

    #[inline(always)]
    fn advance(&self, lines: impl Lines<B>, from: &Situation<B>, cell: B) -> Situation<B> {
        let position = from.position.after(cell);
        Situation {
            position,
            my_threats: from.their_threats & !cell,
            their_threats: lines.threats(position.theirs) & self.cells & !position.filled,
            empties: from.empties - 1,
        }
    }

    /// The moves after which the opponent can't win at once, or the answer if it needs none.
    #[inline(always)]
    fn safe_moves(&self, at: &Situation<B>, target: Value) -> Result<B, Value> {
        let playable = self.playable(at.position.filled);
        let blocks = playable & at.their_threats;
        let safe = (if blocks.any() { blocks } else { playable }) & !(at.their_threats >> 1);
        if !safe.any() || blocks.rest().any() {
            return Err(-win_now(at.empties - 1));
        }
        let bounds = Bounds::new(-win_now(at.empties - 3).max(0), win_now(at.empties - 2).max(0));
        bounds.answer(target).map_or(Ok(safe), Err)
    }

    /// Follows forced moves from a position. Gives the position at their end, or the answer if
    /// they, or a pairing there, settle it.
    #[inline(always)]
    fn follow(
        &self,
        lines: impl Lines<B>,
        mut at: Situation<B>,
        mut target: Value,
        successors: &mut impl Successors<Position<B>>,
    ) -> Result<Position<B>, Value> {
        let mut sign = 1;
        loop {
            let safe = match self.safe_moves(&at, target) {
                Ok(safe) => safe,
                Err(answer) => return Err(sign * answer),
            };
            if safe.rest().any() {
                break;
            }
            successors.entered(1);
            (at, target, sign) = (self.advance(lines, &at, safe), 1 - target, -sign);
        }
        let bound = self.pairing_bound(lines, &at.position, at.their_threats, at.empties);
        if bound < target {
            return Err(sign * bound);
        }
        let position = self.simplify(lines, &at);
        let empty = self.cells & !position.filled;
        let must_win = if target > 0 { position.mine } else { position.theirs };
        if lines.any_within(must_win | empty) { Ok(position) } else { Err(0) }
    }

    /// Takes the colour from dead stones, and picks one of the two mirror images.
    #[inline(always)]
    fn simplify(&self, lines: impl Lines<B>, at: &Situation<B>) -> Position<B> {
        let Situation { position, my_threats: mine, their_threats: theirs, .. } = *at;
        // Play never passes a cell that both threaten, nor two threats one above the other.
        let empty =
            self.up_to(mine & theirs | mine & mine << 1 | theirs & theirs << 1) & !position.filled;
        let mine = position.mine & lines.within(position.mine | empty);
        let theirs = position.theirs & lines.within(position.theirs | empty);
        let position = Position { mine, theirs, filled: position.filled };
        if !self.geometry.is_symmetric() {
            return position;
        }
        let image = self.mirrored(&position);
        if image.filled + image.mine < position.filled + position.mine { image } else { position }
    }

    /// How promising it is to have played `cell` and left the opponent `next`.
    #[inline(always)]
    fn priority(&self, lines: impl Lines<B>, next: &Situation<B>, cell: B) -> i32 {
        let Position { mine: opponent, theirs: mover, filled } = next.position;
        let (playable, count) = (self.playable(filled), |set: B| set.count() as i32);
        // A threat just above one of the opponent's will never be played.
        let threats = next.their_threats & !(next.my_threats << 1);
        let mut priority = 18 * count(threats)
            + 22 * count(threats & (playable | playable << 1))
            + i32::from(self.appeal[cell.first() as usize % 128]);
        if next.empties >= CAREFUL_EMPTIES {
            let empty = self.cells & !filled;
            let rows = self.natural_rows(next.empties);
            priority += 3 * lines.count_half_made(mover, empty)
                - 2 * lines.count_half_made(opponent, empty & rows)
                - 2 * lines.count_half_made(opponent, playable)
                - lines.count_within(opponent | empty & rows | playable)
                - lines.count_through(opponent | empty, cell << 1);
        }
        priority
    }

    /// The rows that the mover gets when play comes down to zugzwang.
    #[inline(always)]
    fn natural_rows(&self, empties: i32) -> B {
        if empties % 2 == 0 { !self.top_parity } else { self.top_parity }
    }
}

impl<B: Word, L: Geometry<B>> Evaluator for Board<B, L> {
    fn has_evaluation(&self) -> bool {
        true
    }

    fn evaluate(&self, position: &Position<B>) -> Eval {
        let at = self.situation(self.geometry.load(Scalar), position);
        let my_rows = self.natural_rows(at.empties);
        let strength = |stones: B, threats: B, rows: B| {
            let placed: i32 =
                stones.cells().map(|cell| i32::from(self.appeal[cell as usize])).sum();
            placed / 2 + 8 * threats.count() as i32 + 24 * (threats & rows).count() as i32
        };
        let lead = strength(position.mine, at.my_threats, my_rows)
            - strength(position.theirs, at.their_threats, !my_rows);
        // A lead never passes for a whole point, which is the least that a proved win scores.
        Eval::new(lead * EVALUATION_UNIT / (lead.abs() + 50))
    }
}

impl<B: Word, L: Geometry<B>> Knowledge for Board<B, L> {
    fn values_tell_distance(&self) -> bool {
        true
    }

    fn distance(&self, position: &Position<B>, value: Value) -> Option<u32> {
        let empties = self.empties(position);
        let plies = if value > 0 {
            2 * (win_now(empties) - value) + 1
        } else {
            2 * (win_now(empties - 1) + value) + 2
        };
        u32::try_from(plies).ok()
    }

    #[inline]
    fn bounds(&self, position: &Position<B>) -> Bounds {
        let empties = self.empties(position);
        Bounds::new(-win_now(empties - 1), win_now(empties))
    }

    #[inline(always)]
    fn representative<S: Simd>(&self, simd: S, position: &Position<B>) -> Position<B> {
        let lines = self.geometry.load(simd);
        self.simplify(lines, &self.situation(lines, position))
    }

    #[inline(always)]
    fn table_key(&self, position: &Position<B>) -> impl AsRef<[u64]> {
        (position.mine | (position.filled + self.bottom)).pair(position.theirs)
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        simd: S,
        position: &Position<B>,
        target: Value,
        successors: &mut impl Successors<Position<B>>,
    ) -> Value {
        let lines = self.geometry.load(simd);
        let at = self.situation(lines, position);
        if (at.my_threats & self.playable(position.filled)).any() {
            return win_now(at.empties);
        }
        let mut moves = match self.safe_moves(&at, target) {
            Ok(moves) => moves,
            Err(answer) => return answer,
        };
        // The moves left out lose at once, and so are worse than any of these.
        let mut best = -INFINITY;
        while moves.any() && best < target {
            let cell = moves ^ moves.rest();
            moves = moves.rest();
            let next = self.advance(lines, &at, cell);
            match self.follow(lines, next, 1 - target, successors) {
                Ok(end) => successors.push(end, self.priority(lines, &next, cell)),
                Err(answer) => best = best.max(-answer),
            }
        }
        best
    }
}
