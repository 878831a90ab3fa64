//! The moves of one position: those that a cut refutes or proves, and the order of the rest.
//!
//! A cut can only prove that its owner wins, so a side that is guessed to lose leaves hers alone.

use smallvec::SmallVec;
use zermelo_cgt::Value;
use zermelo_core::simd::Simd;
use zermelo_core::{Player, Successors};
use zermelo_games::shared::{Bits, DominoView};

use super::cut::Cut;
use super::guess::{Move, Moves, Sides, select};
use super::lookahead::Lookahead;
use super::pieces::Divider;
use super::walls::UNIT;
use super::{Dominoes, Position};

/// With a lower mean than this, a sum is seldom won even by moving first.
const LONG_SHOT: i32 = -3 * UNIT / 4;

/// What it is usually worth to have the move.
const TEMPO: i32 = UNIT / 2;

/// The mover works on her cut unless she is guessed to lose by this much, and likewise the opponent.
const DOUBT: (i32, i32) = (UNIT / 8, 11 * UNIT / 16);

/// With a mean above this, the mover's cut is looked at after every move.
const NEAR: i32 = -5 * UNIT / 4;

/// The mover's cut is improved after at least so many moves, if they gain within so much of the best.
const TRIES: (i32, i32) = (8, UNIT / 2);

/// With a [`size`] above these, the search looks ahead, and more moves are tried.
const FORESEEN: i32 = 60;
const LARGE: i32 = 76;

/// It looks ahead from each move that is within this much of the best, for so many plies.
const CLOSE: i32 = UNIT / 4;
const PLIES: (i32, i32) = (3, 10);

/// The moves that have been tried come before all others.
const TRIED: i32 = 1 << 20;

/// One thread's work on one position.
pub struct Expansion<'a, S> {
    game: &'a Dominoes,
    divider: Divider<'a, S>,
}

/// The bank as one side sees it, with a lower bound on its mean.
#[derive(Clone, Copy)]
struct Banked {
    value: Value,
    mean: i32,
}

/// The mover's improved cut after a move.
#[derive(Clone, Copy)]
struct Try {
    seams: u128,
    priority: i32,
}

type Tries = SmallVec<[Try; 16]>;

/// About seven times the binary logarithm of a proof's size, plus a constant, from the mean of the
/// winner's cut after her move.
#[inline(always)]
fn size(cut: &Cut, mean: i32) -> i32 {
    cut.empty.count() as i32 - 15 * mean.max(-4 * UNIT) / UNIT
}

impl<'a, S: Simd> Expansion<'a, S> {
    #[inline(always)]
    pub fn new(game: &'a Dominoes, simd: S) -> Self {
        Expansion { game, divider: game.pieces.divider(simd, &game.values) }
    }

    /// A position with its first cuts, or whether the mover wins if one of them shows that.
    pub fn first_look(mut self, mut at: Position, entered: &mut u64) -> Result<Position, bool> {
        if at.empty[0] == 0 {
            return Err(self.game.values.wins(at.bank));
        }
        let (sides, banks) = (self.game.sides(&at), self.banks(&at));
        (at.stale, at.guess) = (at.empty, self.game.guesser.mean(&sides) + banks[0].mean);
        let winner = (0..2).find(|&side| {
            let mut cut = Cut::new(sides.boards[side]);
            at.seams[side] = Cut::first_seams(&mut self.divider, cut.board, at.empty[side]);
            self.is_won_after_update(&mut cut, &mut at, side, banks[side])
        });
        *entered += self.divider.entered;
        winner.map_or(Ok(at), |side| Err(side == 0))
    }

    /// Lists the moves that may win, and says whether it has found one that does.
    #[inline(always)]
    pub fn wins(mut self, at: &Position, to: &mut impl Successors<Position>) -> bool {
        if at.empty[0] == 0 {
            return self.game.values.wins(at.bank);
        }
        let wins = self.expand(*at, to);
        to.entered(self.divider.entered);
        wins
    }

    #[inline(always)]
    fn expand(&mut self, mut at: Position, to: &mut impl Successors<Position>) -> bool {
        let (game, sides, [bank, owed]) = (self.game, self.game.sides(&at), self.banks(&at));
        let [mut own, mut other] = sides.boards.map(Cut::new);
        let (may_win, may_lose) = (at.guess + TEMPO > -DOUBT.0, at.guess + TEMPO < DOUBT.1);
        if may_win && self.is_won_after_update(&mut own, &mut at, 0, bank) {
            return true;
        } else if may_lose && self.is_won_after_update(&mut other, &mut at, 1, owed) {
            return false;
        }
        let mut starts =
            DominoView::new(own.board.frame(), Player::First).sensible_starts(at.empty[0]);
        if may_lose {
            starts &= !self.refuted(&sides, starts, &other, owed);
        }
        if may_win && own.mean() + bank.mean > NEAR && self.any_wins(&sides, starts, &own, bank) {
            return true;
        }
        let (mut moves, mut tries) = (Moves::new(), Tries::new());
        game.guesser.list(self.divider.simd, &sides, starts, &mut moves);
        if may_win && self.try_moves(&sides, &own, bank, &mut moves, &mut tries, to.cache()) {
            return true;
        }

        let guess = game.guesser.mean(&sides) + bank.mean;
        let (board, theirs) = (own.board, other.board);
        let (images, passed) = (theirs.images(at.empty[1]), game.passed(&at));
        for (index, &Move { start, gain }) in moves.iter().enumerate() {
            let [upright, flat] = sides.domino(start);
            let near = [theirs.frame().beside(flat), board.frame().beside(upright)];
            let stale = [passed.stale[0] | near[0], passed.stale[1] | near[1]];
            let (empty, mut priority) = (sides.after(start).empty, gain);
            let mut next = Position { empty, stale, guess: -guess - gain, ..passed };
            if let Some(it) = tries.get(index) {
                (next.seams[1], next.stale[1], priority) = (it.seams, 0, it.priority);
            }
            next = game.settled(next, near[0], &mut self.divider.entered);
            next.name = theirs.least(images, next.empty[0]);
            to.push(next, priority);
        }
        for after in game.values.moves(at.bank) {
            let (name, negative) = (theirs.least(images, at.empty[1]), game.values.negative(after));
            let (after, owed) = (self.banked(after.value), self.banked(negative.value));
            if may_win && self.is_won(&own, after, false) {
                return true;
            } else if !(may_lose && self.is_won(&other, owed, true)) {
                let gain = after.mean - bank.mean;
                let is_best = !tries.is_empty() && gain > moves[0].gain;
                let next = Position { name, bank: negative, guess: -guess - gain, ..passed };
                to.push(next, gain + if is_best { 2 * TRIED } else { 0 });
            }
        }
        false
    }

    /// The bank as the mover sees it, and as the opponent does.
    #[inline(always)]
    fn banks(&self, at: &Position) -> [Banked; 2] {
        [self.banked(at.bank.value), self.banked(self.game.values.negative(at.bank).value)]
    }

    #[inline(always)]
    fn banked(&self, value: Value) -> Banked {
        let mean = self.game.pieces.walls.mean(&self.game.values, value);
        Banked { value, mean: mean.unwrap_or(-64 * UNIT) }
    }

    /// Makes the cut of the mover (side 0) or of the opponent, improves it where it is stale, and
    /// says whether that proves a win.
    #[inline(never)]
    fn is_won_after_update(
        &mut self,
        cut: &mut Cut,
        at: &mut Position,
        side: usize,
        bank: Banked,
    ) -> bool {
        let stale = std::mem::take(&mut at.stale[side]);
        cut.along(&mut self.divider, at.empty[side], at.seams[side]);
        if stale != 0 {
            cut.improve(&mut self.divider, stale);
            at.seams[side] = cut.seams();
        }
        stale != 0 && self.is_won(cut, bank, side == 0)
    }

    /// Whether a side is proved to win by keeping to her cut, moving first or second. Her stop when
    /// she moves first is at least the mean.
    #[inline(never)]
    fn is_won(&mut self, cut: &Cut, bank: Banked, is_first: bool) -> bool {
        let (Dominoes { contest, values, pieces, .. }, mean) = (self.game, cut.mean() + bank.mean);
        let sum = cut.pieces.iter().map(|it| it.value).chain([bank.value]);
        let (simd, entered) = (self.divider.simd, &mut self.divider.entered);
        is_first && mean > 0
            || mean >= if is_first { LONG_SHOT } else { 0 }
                && simd.run(
                    #[inline(always)]
                    || contest.wins(values, &pieces.walls, sum, is_first, entered),
                )
    }

    /// Those of some moves that the opponent's cut refutes as it stands. Each lies in one of its pieces.
    #[inline(always)]
    fn refuted(&mut self, sides: &Sides, starts: u128, other: &Cut, owed: Banked) -> u128 {
        let (mean, mut refuted) = (other.mean() + owed.mean, 0);
        for start in starts.cells() {
            let [_, flat] = sides.domino(start);
            if let Some(piece) = other.pieces.iter().find(|it| it.squares & flat == flat)
                && mean - piece.mean + self.divider.mean(other.board, piece.squares ^ flat) > 0
            {
                refuted |= 1 << start;
            }
        }
        refuted
    }

    /// Whether the mover's cut, as it stands, shows that one of some moves wins. It may cross a seam.
    #[inline(always)]
    fn any_wins(&mut self, sides: &Sides, starts: u128, own: &Cut, bank: Banked) -> bool {
        let (before, mut next) = (own.mean() + bank.mean, Cut::new(own.board));
        for start in starts.cells() {
            let ([upright, _], mut mean) = (sides.domino(start), before);
            for piece in own.pieces.iter().filter(|it| it.squares & upright != 0) {
                mean += self.divider.mean(own.board, piece.squares & !upright) - piece.mean;
            }
            if mean >= 0 {
                next.follow(&mut self.divider, own, upright);
                if self.is_won(&next, bank, false) {
                    return true;
                }
            }
        }
        false
    }

    /// Improves the mover's cut after each of the best moves, which it puts first, and says whether
    /// that shows a win.
    #[inline(always)]
    fn try_moves(
        &mut self,
        sides: &Sides,
        own: &Cut,
        bank: Banked,
        moves: &mut [Move],
        tries: &mut Tries,
        cache: &mut [u64],
    ) -> bool {
        let (mut next, mut best) = (Cut::new(own.board), i32::MIN);
        let excess = (size(own, own.mean() + bank.mean + UNIT) - LARGE).max(0);
        while tries.len() < (TRIES.0 + excess) as usize
            && let Some(Move { start, gain }) = select(&mut moves[tries.len()..])
            && gain >= moves[0].gain - TRIES.1
        {
            let changed = next.follow(&mut self.divider, own, sides.domino(start)[0]);
            next.improve(&mut self.divider, changed);
            if self.is_won(&next, bank, false) {
                return true;
            }
            best = best.max(next.mean() + bank.mean);
            tries.push(Try { seams: next.seams(), priority: TRIED + gain + next.mean() / 2 });
        }
        let excess = size(own, best) - FORESEEN;
        if excess > 0 {
            let plies = PLIES.1.min(PLIES.0 + excess / 4) as u32;
            self.look_ahead(sides, moves, tries, plies, cache);
        }
        false
    }

    /// Puts the best tries in a surer order. An odd and an even number of plies err in opposite ways.
    #[inline(never)]
    fn look_ahead(
        &mut self,
        sides: &Sides,
        moves: &[Move],
        tries: &mut [Try],
        plies: u32,
        cache: &mut [u64],
    ) {
        let least = tries.iter().map(|it| it.priority - CLOSE).max().unwrap_or(0);
        if tries.iter().filter(|it| it.priority >= least).count() > 1 {
            let (guesser, Divider { simd, entered, .. }) = (&self.game.guesser, &mut self.divider);
            let cache = cache.as_chunks_mut().0;
            let mut ahead = Lookahead { guesser, simd: *simd, cache, entered };
            for (it, mv) in tries.iter_mut().zip(moves).filter(|(it, _)| it.priority >= least) {
                let after = sides.after(mv.start);
                let mut lost = |plies| ahead.gain(&after, plies, (-TRIED, TRIED));
                it.priority += TRIED / 2 - (lost(plies) + lost(plies - 1)) / 2;
            }
        }
    }
}
