//! A whole board in [pieces](super::pieces), for the side whose dominoes are upright.
//!
//! To divide each board afresh would take too long. A position inherits its parent's cut, and each
//! piece that a move has changed is divided again together with each of its neighbours. The same pairs
//! come up in many positions, so most of that is found in the cache.

use zermelo_core::simd::Simd;
use zermelo_games::shared::{Bits, first_squares, flood};

use super::band::BAND;
use super::board::Board;
use super::pieces::{Divider, PieceList};

/// The most pairs that one improvement divides again.
const MAX_CHANGES: u32 = 8;

/// Disjoint pieces that hold every run of two or more of the empty squares.
pub struct Cut<'a> {
    pub board: &'a Board,
    pub empty: u128,
    pub pieces: PieceList,
}

impl<'a> Cut<'a> {
    /// The cut of a full board.
    #[inline(always)]
    pub fn new(board: &'a Board) -> Cut<'a> {
        Cut { board, empty: 0, pieces: PieceList::new() }
    }

    /// The seams of the best cut into strips of up to four rows.
    pub fn first_seams<S: Simd>(divider: &mut Divider<S>, board: &Board, empty: u128) -> u128 {
        let (width, height) = (board.frame().width, board.frame().height);
        let rows = |top: u32, end: u32| first_squares::<u128>((end - top) * width) << (top * width);
        // For each line between rows, the mean and the seams of the best cut above it.
        let mut best = vec![(0, 0)];
        for end in 1..=height {
            let cuts = (end.saturating_sub(BAND.height)..end).map(|top| {
                let (mean, seams) = best[top as usize];
                (mean + divider.mean(board, empty & rows(top, end)), seams | rows(end - 1, end))
            });
            let cut = cuts.min_by_key(|&(mean, _)| -mean);
            best.extend(cut);
        }
        best[height as usize].1
    }

    /// Becomes the cut that parts each of the `seams` from the square below it. A board whose rows
    /// are too long for values stays in one piece.
    #[inline(never)]
    pub fn along<S: Simd>(&mut self, divider: &mut Divider<S>, empty: u128, seams: u128) {
        divider.simd.run(
            #[inline(always)]
            || self.divide_along(divider, empty, seams),
        );
    }

    #[inline(always)]
    fn divide_along<S: Simd>(&mut self, divider: &mut Divider<S>, empty: u128, seams: u128) {
        let (board, frame) = (self.board, self.board.frame());
        let joined = |set| frame.north(set) & !seams | frame.south(set & !seams);
        let beside = |set| frame.east(set) | frame.west(set) | joined(set);
        self.empty = empty;
        self.pieces.clear();
        let mut rest = if board.window.is_some() { empty & beside(empty) } else { empty };
        while rest != 0 {
            let first = rest ^ rest.rest();
            let piece = if board.window.is_some() { flood(first, rest, beside) } else { empty };
            divider.divide(board, piece, &mut self.pieces);
            rest &= !piece;
        }
    }

    /// The squares that are not in the same piece as the square below.
    #[inline(always)]
    pub fn seams(&self) -> u128 {
        let frame = self.board.frame();
        self.pieces.iter().fold(!0, |seams, it| seams & !(it.squares & frame.north(it.squares)))
    }

    #[inline(always)]
    pub fn mean(&self) -> i32 {
        self.pieces.iter().map(|it| it.mean).sum()
    }

    /// Becomes what is left of another cut when some squares are covered. Returns the squares of
    /// the pieces that have changed.
    #[inline(never)]
    pub fn follow<S: Simd>(&mut self, divider: &mut Divider<S>, old: &Cut, covered: u128) -> u128 {
        divider.simd.run(
            #[inline(always)]
            || self.copy_without(divider, old, covered),
        )
    }

    #[inline(always)]
    fn copy_without<S: Simd>(
        &mut self,
        divider: &mut Divider<S>,
        old: &Cut,
        covered: u128,
    ) -> u128 {
        let mut changed = 0;
        self.empty = old.empty ^ covered;
        self.pieces.clear();
        for &piece in &old.pieces {
            if piece.squares & covered == 0 {
                self.pieces.push(piece);
            } else {
                changed |= piece.squares & !covered;
                divider.divide(self.board, piece.squares & !covered, &mut self.pieces);
            }
        }
        changed
    }

    /// Divides pairs of pieces again while that raises the mean, starting from the `stale` squares.
    #[inline(never)]
    pub fn improve<S: Simd>(&mut self, divider: &mut Divider<S>, stale: u128) {
        divider.simd.run(
            #[inline(always)]
            || self.divide_pairs(divider, stale & self.empty),
        );
    }

    #[inline(always)]
    fn divide_pairs<S: Simd>(&mut self, divider: &mut Divider<S>, mut stale: u128) {
        let (board, frame) = (self.board, self.board.frame());
        let touching = |set| frame.north(set) | frame.south(set);
        let (mut changes, mut loose) = (0, self.loose());
        while stale != 0 && changes < MAX_CHANGES {
            let square = stale ^ stale.rest();
            let held = self.pieces.iter().find(|it| it.squares & square != 0);
            let (squares, mean) = held.map_or((square, 0), |it| (it.squares, it.mean));
            let near = touching(squares) & !squares;
            stale &= !squares;
            for other in 0..self.pieces.len() {
                let other = self.pieces[other];
                if other.squares & near == 0 {
                    continue;
                }
                let pair = squares | other.squares;
                let pair = pair | touching(pair) & loose;
                // For the same mean, one piece is better than two.
                if let Some(plan) = divider.plan(board, pair)
                    && plan.mean() + i32::from(plan.is_whole()) > mean + other.mean
                {
                    self.pieces.retain(|it| it.squares & pair == 0);
                    divider.divide(board, pair, &mut self.pieces);
                    loose = self.loose();
                    (stale, changes) = (stale | pair & !loose, changes + 1);
                    break;
                }
            }
        }
    }

    /// The squares that are in no piece.
    #[inline(always)]
    fn loose(&self) -> u128 {
        self.pieces.iter().fold(self.empty, |loose, it| loose & !it.squares)
    }
}
