//! A quick guess at a position's value, by a few plies on the patterns. It only orders moves, so it
//! may cut corners that a proof can't: it remembers positions by part of a hash, and lets a shallow
//! search stand for a deep one if it is outside the window (Buro's ProbCut).

use zermelo_core::OrderingScratch;
use zermelo_core::simd::Simd;

use super::patterns::{DISC, Patterns, Reading};
use super::{Board, rays};
use crate::bits::Bits;

/// More than any guess.
pub const BEYOND: i32 = 1 << 12;

/// Searches of at least this depth are remembered.
const NOTED_DEPTH: u32 = 3;

/// No position has more moves.
const MAX_MOVES: usize = 48;

/// A position, with its numbers.
#[derive(Clone, Copy)]
pub struct Spot {
    mine: u64,
    theirs: u64,
    reading: Reading,
}

/// What a search found.
///
/// ```text
/// | hash: 26 bits | depth: 6 | best square: 6 | BEYOND + lower: 13 | BEYOND + upper: 13 |
/// ```
#[derive(Clone, Copy)]
struct Note(u64);

impl Note {
    fn new(hash: u64, depth: u32, square: u32, lower: i32, upper: i32) -> Note {
        let bound = |bound: i32| (BEYOND + bound.min(BEYOND - 1)) as u64;
        Note(
            hash >> 38 << 38
                | u64::from(depth << 6 | square) << 26
                | bound(lower) << 13
                | bound(upper),
        )
    }

    fn is_of(self, hash: u64) -> bool {
        (self.0 ^ hash) >> 38 == 0
    }

    fn depth(self) -> u32 {
        (self.0 >> 32) as u32 % 64
    }

    fn square(self) -> u32 {
        (self.0 >> 26) as u32 % 64
    }

    fn bounds(self) -> [i32; 2] {
        [13, 0].map(|shift| ((self.0 >> shift) as i32 & (2 * BEYOND - 1)) - BEYOND)
    }
}

pub struct Lookahead<'a, S> {
    pub board: &'a Board,
    pub patterns: &'a Patterns,
    pub simd: S,
    pub notes: &'a mut OrderingScratch,
}

impl<S: Simd> Lookahead<'_, S> {
    #[inline(always)]
    pub fn spot(&self, mine: u64, theirs: u64) -> Spot {
        Spot { mine, theirs, reading: self.patterns.read(mine, theirs) }
    }

    #[inline(always)]
    pub fn after(&self, spot: &Spot, square: u32) -> Spot {
        let flips = rays::flips(self.simd, spot.mine, spot.theirs, square);
        Spot {
            mine: spot.theirs ^ flips,
            theirs: spot.mine ^ flips ^ 1 << square,
            reading: self.patterns.after(&spot.reading, square, flips),
        }
    }

    #[inline(always)]
    fn empty(&self, spot: &Spot) -> u64 {
        self.board.squares & !(spot.mine | spot.theirs)
    }

    #[inline(always)]
    fn moves(&self, spot: &Spot) -> u64 {
        rays::reach(self.simd, spot.mine, spot.theirs) & self.empty(spot)
    }

    #[inline(always)]
    fn evaluate(&self, spot: &Spot) -> i32 {
        let stage = self.patterns.stage(self.empty(spot).count());
        stage.evaluate(&spot.reading, self.moves(spot).count())
    }

    /// The guess after `depth` plies, in parts of a [`DISC`]. It fails soft.
    #[inline(always)]
    pub fn search(&mut self, spot: &Spot, depth: u32, alpha: i32, beta: i32) -> i32 {
        if depth == 0 {
            return self.evaluate(spot);
        }
        self.simd.run(
            #[inline(always)]
            move || self.visit(spot, depth, alpha, beta),
        )
    }

    #[inline(always)]
    fn visit(&mut self, spot: &Spot, depth: u32, alpha: i32, beta: i32) -> i32 {
        self.notes.entered += 1;
        let moves = self.moves(spot);
        if moves == 0 {
            let next =
                Spot { mine: spot.theirs, theirs: spot.mine, reading: spot.reading.passed() };
            if self.moves(&next) == 0 {
                return DISC * self.board.final_score(spot.mine, spot.theirs, self.empty(spot));
            }
            return -self.search(&next, depth, -beta, -alpha);
        }
        match depth {
            1 => self.last_ply(spot, moves, beta),
            ..NOTED_DEPTH => self.unsorted(spot, moves, depth, alpha, beta),
            _ => self.noted(spot, moves, depth, alpha, beta),
        }
    }

    /// The squares in the order of their usual worth: corners first, and those beside them last.
    #[inline(always)]
    fn pick(&self, moves: u64) -> u32 {
        let (corners, safe) = (moves & self.board.corners, moves & !self.board.by_corners);
        (if corners != 0 {
            corners
        } else if safe != 0 {
            safe
        } else {
            moves
        })
        .first()
    }

    #[inline(always)]
    fn last_ply(&mut self, spot: &Spot, mut moves: u64, beta: i32) -> i32 {
        let (stage, mut best) = (self.patterns.stage(self.empty(spot).count() - 1), -BEYOND);
        while moves != 0 && best < beta {
            let square = self.pick(moves);
            moves ^= 1 << square;
            let next = self.after(spot, square);
            self.notes.entered += 1;
            best = best.max(-stage.evaluate(&next.reading, self.moves(&next).count()));
        }
        best
    }

    #[inline(always)]
    fn unsorted(&mut self, spot: &Spot, mut moves: u64, depth: u32, alpha: i32, beta: i32) -> i32 {
        let mut best = -BEYOND;
        while moves != 0 && best < beta {
            let square = self.pick(moves);
            moves ^= 1 << square;
            let next = self.after(spot, square);
            best = best.max(-self.search(&next, depth - 1, -beta, -alpha.max(best)));
        }
        best
    }

    #[inline(always)]
    fn noted(&mut self, spot: &Spot, moves: u64, depth: u32, alpha: i32, beta: i32) -> i32 {
        if self.notes.words.is_empty() {
            self.notes.words = vec![0; OrderingScratch::MAX_WORDS];
        }
        let hash = zermelo_core::hash(&[spot.mine, spot.theirs]);
        // Of two places, the first keeps the deeper search and the second the later.
        let slot = ((hash >> 16) as usize % OrderingScratch::MAX_WORDS) & !1;
        let known = [slot, slot + 1].map(|at| Note(self.notes.words[at]));
        let known = known.into_iter().find(|note| note.is_of(hash));
        if let Some(note) = known.filter(|note| note.depth() >= depth) {
            let [lower, upper] = note.bounds();
            if lower >= beta || lower == upper {
                return lower;
            } else if upper <= alpha {
                return upper;
            }
        }
        if let Some(guess) = self.probable_cut(spot, depth, alpha, beta) {
            return guess;
        }

        let (best, square) = self.sorted(spot, moves, known.map(Note::square), depth, alpha, beta);
        let lower = if best > alpha { best } else { -BEYOND };
        let upper = if best < beta { best } else { BEYOND };
        let first = Note(self.notes.words[slot]);
        let place = slot + usize::from(!first.is_of(hash) && first.depth() > depth);
        self.notes.words[place] = Note::new(hash, depth, square, lower, upper).0;
        best
    }

    /// A bound outside the window, if a much shallower search is outside it by a margin.
    #[inline(always)]
    fn probable_cut(&mut self, spot: &Spot, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        let (shallow, margin) = (depth / 4 * 2 + depth % 2, 3 * depth as i32);
        let (now, high, low) = (self.evaluate(spot), beta + margin, alpha - margin);
        if now >= beta && self.search(spot, shallow, high - 1, high) >= high {
            Some(beta)
        } else if now <= alpha && self.search(spot, shallow, low, low + 1) <= low {
            Some(alpha)
        } else {
            None
        }
    }

    /// The guess and the square that attains it.
    #[inline(always)]
    pub fn sorted(
        &mut self,
        spot: &Spot,
        mut moves: u64,
        hint: Option<u32>,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> (i32, u32) {
        let mut best = (-BEYOND, moves.first());
        if let Some(square) = hint.filter(|&square| moves.has(square)) {
            moves ^= 1 << square;
            best = (-self.search(&self.after(spot, square), depth - 1, -beta, -alpha), square);
            if best.0 >= beta {
                return best;
            }
        }
        // The worth to the opponent is above the square, so the least comes first.
        let (mut list, mut listed) = ([0; MAX_MOVES], 0);
        for (entry, square) in list.iter_mut().zip(moves.cells()) {
            let next = self.after(spot, square);
            let worth = self.search(&next, depth.saturating_sub(4) / 3, -BEYOND, BEYOND);
            *entry = worth << 6 | square as i32;
            listed += 1;
        }
        list[..listed].sort_unstable();
        for &entry in &list[..listed] {
            let (square, floor) = (entry as u32 % 64, alpha.max(best.0));
            let (next, scouting) = (self.after(spot, square), best.0 > -BEYOND && depth > 3);
            let ceiling = if scouting { floor + 1 } else { beta };
            let mut worth = -self.search(&next, depth - 1, -ceiling, -floor);
            if scouting && floor < worth && worth < beta {
                worth = -self.search(&next, depth - 1, -beta, -floor);
            }
            best = if worth > best.0 { (worth, square) } else { best };
            if worth >= beta {
                break;
            }
        }
        best
    }
}
