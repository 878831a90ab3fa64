//! The moves of one position: those that a cut refutes or proves, and the order of the rest.

use smallvec::SmallVec;
use zermelo_cgt::Value;
use zermelo_core::simd::Simd;
use zermelo_core::{Player, Successors};
use zermelo_games::shared::{Bits, DominoView, Frame};

use super::board::Board;
use super::cut::Cut;
use super::pieces::Divider;
use super::walls::UNIT;
use super::{Dominoes, Position};

/// With a lower mean than this, a sum is seldom won even by moving first.
const LONG_SHOT: i32 = -3 * UNIT / 4;

/// The mover's cut is improved after at most so many moves, which are within so much of the best.
const TRIES: (usize, i32) = (8, 50);

/// With this many empty squares a poor choice costs much, so more moves are tried.
const OPEN: u32 = 44;
const OPEN_TRIES: (usize, i32) = (64, 120);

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

/// A move, with the mean of each side's cut and bank after it.
#[derive(Clone, Copy)]
struct Move {
    start: u32,
    own: i32,
    other: i32,
}

impl Move {
    /// The mover's own bound counts for more, since it is the one that must end the proof.
    #[inline(always)]
    fn promise(self) -> i32 {
        (5 * self.own - 3 * self.other) / 8
    }
}

/// The squares of an upright domino on its owner's board, and on the opponent's.
#[inline(always)]
fn domino(board: &Board, start: u32) -> [u128; 2] {
    [(1 | 1 << board.frame().width) << start, 3 << board.turned(start)]
}

impl<'a, S: Simd> Expansion<'a, S> {
    #[inline(always)]
    pub fn new(game: &'a Dominoes, simd: S) -> Self {
        Expansion { game, divider: game.pieces.divider(simd, &game.values) }
    }

    /// A position with its first cuts, or whether the mover wins if one of them shows that.
    pub fn first_look(mut self, at: Position, entered: &mut u64) -> Result<Position, bool> {
        let seams = [(at.turn, at.empty[0]), (!at.turn, at.empty[1])]
            .map(|(side, empty)| Cut::first_seams(&mut self.divider, self.game.board(side), empty));
        let cuts = self.cuts(&Position { seams, stale: at.empty, ..at });
        *entered += self.divider.entered;
        Ok(Position { seams: cuts?.map(|cut| cut.seams()), ..at })
    }

    /// Lists the moves that may win, and says whether it has found one that does.
    #[inline(always)]
    pub fn wins(mut self, at: &Position, to: &mut impl Successors<Position>) -> bool {
        let wins = match &self.cuts(at) {
            Ok([own, other]) => self.list(at, own, other, to),
            Err(wins) => *wins,
        };
        to.entered(self.divider.entered);
        wins
    }

    /// The mover's cut and the opponent's, or whether the mover wins if one of them shows that.
    #[inline(always)]
    fn cuts(&mut self, at: &Position) -> Result<[Cut<'a>; 2], bool> {
        if at.empty[0] == 0 {
            return Err(self.game.values.wins(at.bank));
        }
        let mut cuts = [Cut::new(self.game.board(at.turn)), Cut::new(self.game.board(!at.turn))];
        for (side, bank) in [at.bank, self.game.values.negative(at.bank)].into_iter().enumerate() {
            let (cut, stale) = (&mut cuts[side], at.stale[side]);
            cut.along(&mut self.divider, at.empty[side], at.seams[side]);
            if stale != 0 {
                cut.improve(&mut self.divider, stale);
                if self.is_won(cut, self.banked(bank.value), side == 0) {
                    return Err(side == 0);
                }
            }
        }
        Ok(cuts)
    }

    #[inline(always)]
    fn banked(&self, value: Value) -> Banked {
        let mean = self.game.pieces.walls.mean(&self.game.values, value);
        Banked { value, mean: mean.unwrap_or(-64 * UNIT) }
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

    /// The moves on the board that the opponent's cut doesn't refute as it stands.
    #[inline(always)]
    fn unrefuted(&mut self, other: &Cut, owed: Banked) -> SmallVec<[Move; 64]> {
        let (board, mean) = (other.board, other.mean() + owed.mean);
        let starts = DominoView::new(board.frame(), Player::Second).sensible_starts(other.empty);
        let (mut moves, mut next) = (SmallVec::new(), Cut::new(board));
        for piece in &other.pieces {
            for start in (starts & piece.squares).cells() {
                let flat = 3 << start;
                let mean = mean - piece.mean + self.divider.mean(board, piece.squares ^ flat);
                if mean == 0 {
                    next.follow(&mut self.divider, other, flat);
                }
                if mean < 0 || mean == 0 && !self.is_won(&next, owed, true) {
                    moves.push(Move { start: board.turned(start), own: 0, other: mean });
                }
            }
        }
        moves
    }

    /// Finds the mover's mean after each move, and says whether her cut shows that one wins. It
    /// leaves the most promising first, and lists the seams of her improved cuts after those.
    #[inline(always)]
    fn try_moves(
        &mut self,
        own: &Cut,
        bank: Banked,
        moves: &mut [Move],
        seams: &mut SmallVec<[u128; 16]>,
    ) -> bool {
        let (board, mean, mut next) = (own.board, own.mean() + bank.mean, Cut::new(own.board));
        for mv in moves.iter_mut() {
            let [upright, _] = domino(board, mv.start);
            mv.own = mean;
            for piece in own.pieces.iter().filter(|it| it.squares & upright != 0) {
                mv.own += self.divider.mean(board, piece.squares & !upright) - piece.mean;
            }
            if mv.own >= 0 {
                next.follow(&mut self.divider, own, upright);
                if self.is_won(&next, bank, false) {
                    return true;
                }
            }
        }
        moves.sort_unstable_by_key(|mv| -mv.promise());
        let (tries, margin) = if own.empty.count() < OPEN { TRIES } else { OPEN_TRIES };
        let least = moves.first().map_or(0, |mv| mv.promise() - margin);
        for mv in moves.iter_mut().take(tries).take_while(|mv| mv.promise() >= least) {
            let changed = next.follow(&mut self.divider, own, domino(board, mv.start)[0]);
            let is_better = next.improve(&mut self.divider, changed);
            if is_better && self.is_won(&next, bank, false) {
                return true;
            }
            mv.own = next.mean() + bank.mean;
            seams.push(next.seams());
        }
        false
    }

    #[inline(always)]
    fn list(
        &mut self,
        at: &Position,
        own: &Cut,
        other: &Cut,
        to: &mut impl Successors<Position>,
    ) -> bool {
        let (game, board, theirs) = (self.game, own.board, other.board);
        let (owed, bank) = (game.values.negative(at.bank), self.banked(at.bank.value));
        let (mut moves, mut tried) =
            (self.unrefuted(other, self.banked(owed.value)), SmallVec::new());
        if self.try_moves(own, bank, &mut moves, &mut tried) {
            return true;
        }
        let (empty, seams) = ([other.empty, own.empty], [other.seams(), own.seams()]);
        let passed = Position { empty, name: 0, seams, stale: [0; 2], bank: owed, turn: !at.turn };
        let images = theirs.images(other.empty);
        for (index, &mv) in moves.iter().enumerate() {
            let [upright, flat] = domino(board, mv.start);
            let empty = [other.empty ^ flat, own.empty ^ upright];
            let stale = [theirs.frame().beside(flat), board.frame().beside(upright)];
            let (mut next, mut priority) = (Position { empty, stale, ..passed }, mv.promise());
            if let Some(&seams) = tried.get(index) {
                (next.seams[1], next.stale[1]) = (seams, 0);
                let (width, column) = (board.frame().width, mv.start % board.frame().width);
                let inset = column.min(width - 1 - column) as i32;
                priority = rating(board.frame(), empty[1], bank, mv) - UNIT * inset;
            }
            next = game.settled(next, stale[0], &mut self.divider.entered);
            next.name = theirs.least(images, next.empty[0]);
            to.push(next, priority);
        }
        for after in game.values.moves(at.bank) {
            let name = theirs.least(images, other.empty);
            let next = Position { name, bank: game.values.negative(after), ..passed };
            let (bank, owed) = (self.banked(after.value), self.banked(next.bank.value));
            if self.is_won(own, bank, false) {
                return true;
            } else if !self.is_won(other, owed, true) {
                let mv =
                    Move { start: 0, own: own.mean() + bank.mean, other: other.mean() + owed.mean };
                to.push(next, rating(board.frame(), own.empty, bank, mv));
            }
        }
        false
    }
}

/// How soon to search a move that has left these squares. A box of four squares along a wall is a
/// safe move for whoever takes it, so it counts for the next to move.
#[inline(always)]
fn rating(frame: &Frame<u128>, empty: u128, bank: Banked, mv: Move) -> i32 {
    let strength = |side| DominoView::new(frame, side).strength(empty);
    let (in_column, in_row) = (empty | frame.north(empty), empty | frame.west(empty));
    let boxes = empty & frame.north(empty) & frame.west(empty & frame.north(empty));
    let tall = |set: u128| (set & !frame.south(set & !frame.south(set))).count();
    let wide = |set: u128| (set & !frame.east(set & !frame.east(set))).count();
    let walled = tall(boxes & !frame.east(in_column))
        + tall(boxes & !frame.west(frame.west(in_column)))
        + wide(boxes & !frame.south(in_row))
        + wide(boxes & !frame.north(frame.north(in_row)));
    let lead = 2 * (strength(Player::First) - strength(Player::Second)) - walled as i32;
    TRIED + 30 * mv.own - 20 * mv.other + 12 * bank.mean + 3 * UNIT / 2 * lead
}
