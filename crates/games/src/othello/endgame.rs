//! The last few squares, where lists, sorting and the table cost more than they save.
//!
//! The very last moves are tried in order of *parity*: first those in a quarter of the board with an
//! odd number of empty squares, where the mover can hope to have the last word. Each number of empty
//! squares has its own copy of the code, whose branches the processor can learn apart.

use zermelo_core::simd::Simd;
use zermelo_core::{INFINITY, Value};

use super::{Board, rays};
use crate::bits::Bits;

/// One solve of an ending.
pub struct Ending<'a, S> {
    board: &'a Board,
    simd: S,
    /// The positions entered below the first.
    pub entered: u64,
}

impl Board {
    /// The quarters of the board that have an odd number of empty squares.
    #[inline(always)]
    pub(super) fn odd_quarters(&self, empty: u64) -> u64 {
        let mut odd = 0;
        for corner in [0, 7, 56, 63] {
            let quarter = self.quarter[corner];
            odd |= if (quarter & empty).count() % 2 == 1 { quarter } else { 0 };
        }
        odd
    }
}

impl<'a, S: Simd> Ending<'a, S> {
    #[inline(always)]
    pub fn new(board: &'a Board, simd: S) -> Self {
        Ending { board, simd, entered: 0 }
    }

    /// Tests a position with 1 to 16 empty squares against `target`.
    #[inline(always)]
    pub fn solve(&mut self, mine: u64, theirs: u64, target: Value) -> Value {
        let empty = self.board.squares & !(mine | theirs);
        let odd = self.board.odd_quarters(empty);
        match empty.count() {
            7.. => self.test::<7>(mine, theirs, odd, target),
            6 => self.test::<6>(mine, theirs, odd, target),
            5 => self.test::<5>(mine, theirs, odd, target),
            4 => self.test::<4>(mine, theirs, odd, target),
            3 => self.test::<3>(mine, theirs, odd, target),
            2 => self.last_two(mine, theirs, empty, target),
            _ => self.last(mine, theirs, empty.first()),
        }
    }

    /// With `EMPTY` empty squares, from 3 to 6; or with more, if it is 7.
    #[inline(always)]
    fn test<const EMPTY: u32>(&mut self, mine: u64, theirs: u64, odd: u64, target: Value) -> Value {
        self.simd.run(
            #[inline(always)]
            move || self.visit::<EMPTY>(mine, theirs, odd, target),
        )
    }

    #[inline(always)]
    fn visit<const EMPTY: u32>(
        &mut self,
        mine: u64,
        theirs: u64,
        odd: u64,
        target: Value,
    ) -> Value {
        let empty = self.board.squares & !(mine | theirs);
        if EMPTY > 3
            && let Some(bound) = self.board.stability_cut(self.simd, theirs, empty, target)
        {
            return bound;
        }
        let moves = rays::reach(self.simd, mine, theirs) & empty;
        if moves == 0 {
            if rays::reach(self.simd, theirs, mine) & empty == 0 {
                return self.board.final_score(mine, theirs, empty);
            }
            self.entered += 1;
            -self.test::<EMPTY>(theirs, mine, odd, 1 - target)
        } else if EMPTY > 5 && moves.rest() != 0 {
            self.by_priority::<EMPTY>(mine, theirs, moves, odd, target)
        } else {
            self.by_parity::<EMPTY>(mine, theirs, moves, odd, target)
        }
    }

    /// The mover's answer once it has taken `changed`.
    #[inline(always)]
    fn after<const EMPTY: u32>(
        &mut self,
        (mine, theirs): (u64, u64),
        changed: u64,
        odd: u64,
        target: Value,
    ) -> Value {
        let (mover, waiter, target) = (theirs & !changed, mine | changed, 1 - target);
        let empty = self.board.squares & !(mover | waiter);
        self.entered += 1;
        -match EMPTY {
            3 => self.last_two(mover, waiter, empty, target),
            4 => self.visit::<3>(mover, waiter, odd, target),
            5 => self.test::<4>(mover, waiter, odd, target),
            6 => self.test::<5>(mover, waiter, odd, target),
            _ if empty.count() == 6 => self.test::<6>(mover, waiter, odd, target),
            _ => self.test::<7>(mover, waiter, odd, target),
        }
    }

    #[inline(always)]
    fn by_parity<const EMPTY: u32>(
        &mut self,
        mine: u64,
        theirs: u64,
        mut moves: u64,
        odd: u64,
        target: Value,
    ) -> Value {
        let mut best = -INFINITY;
        while moves != 0 && best < target {
            let prefer = |some: u64, all: u64| if all & some != 0 { all & some } else { all };
            let mut choice = prefer(odd, moves);
            if EMPTY > 3 {
                choice = prefer(!self.board.by_corners | self.board.corners, choice);
                choice = prefer(self.board.corners, choice);
            }
            let square = choice.first();
            moves ^= 1 << square;
            let changed = 1 << square | rays::flips(self.simd, mine, theirs, square);
            let odd = odd ^ self.board.quarter[square as usize % 64];
            best = best.max(self.after::<EMPTY>((mine, theirs), changed, odd, target));
        }
        best
    }

    #[inline(always)]
    fn by_priority<const EMPTY: u32>(
        &mut self,
        mine: u64,
        theirs: u64,
        moves: u64,
        odd: u64,
        target: Value,
    ) -> Value {
        // A move's rank is its priority above its place in the list.
        let (mut changes, mut ranks, mut listed) = ([0; 16], [i32::MIN; 16], 0);
        let mut highest = i32::MIN;
        for square in moves.cells() {
            let changed = 1 << square | rays::flips(self.simd, mine, theirs, square);
            let next = (theirs & !changed, mine | changed);
            let rank = self.board.priority(self.simd, next, 1 << square, odd) << 4 | listed as i32;
            (changes[listed % 16], ranks[listed % 16]) = (changed, rank);
            (highest, listed) = (highest.max(rank), listed + 1);
        }
        let mut best = -INFINITY;
        while highest != i32::MIN {
            let changed = changes[highest as usize % 16];
            ranks[highest as usize % 16] = i32::MIN;
            let odd = odd ^ self.board.quarter[(changed & !theirs).first() as usize % 64];
            best = best.max(self.after::<EMPTY>((mine, theirs), changed, odd, target));
            if best >= target {
                break;
            }
            highest = ranks.into_iter().fold(i32::MIN, i32::max);
        }
        best
    }

    #[inline(always)]
    fn last_two(&mut self, mine: u64, theirs: u64, empty: u64, target: Value) -> Value {
        let best = self.either_square(mine, theirs, empty, target);
        if best != -INFINITY {
            return best;
        }
        let best = self.either_square(theirs, mine, empty, 1 - target);
        if best == -INFINITY {
            return self.board.final_score(mine, theirs, empty);
        }
        self.entered += 1;
        -best
    }

    /// The answer with two empty squares, or `-INFINITY` if the mover can play neither.
    #[inline(always)]
    fn either_square(&mut self, mine: u64, theirs: u64, empty: u64, target: Value) -> Value {
        let (a, b) = (empty.first(), empty.rest().first());
        let mut best = -INFINITY;
        for (square, other) in [(a, b), (b, a)] {
            let flips = rays::flips(self.simd, mine, theirs, square);
            if flips != 0 {
                self.entered += 1;
                best = best.max(-self.last(theirs ^ flips, mine ^ flips ^ 1 << square, other));
                if best >= target {
                    break;
                }
            }
        }
        best
    }

    /// The exact value with one empty square. The full board is counted, and never entered.
    #[inline(always)]
    fn last(&mut self, mine: u64, theirs: u64, square: u32) -> Value {
        let lead = mine.count() as Value - theirs.count() as Value;
        let won = self.last_flips(mine, theirs, square);
        if won != 0 {
            return lead + 2 * won + 1;
        }
        let lost = self.last_flips(theirs, mine, square);
        if lost != 0 { lead - 2 * lost - 1 } else { self.board.final_score(mine, theirs, 1) }
    }

    #[inline(always)]
    fn last_flips(&self, mine: u64, theirs: u64, square: u32) -> Value {
        if self.board.has_holes {
            return rays::flips(self.simd, mine, theirs, square).count() as Value;
        }
        rays::last_flips(mine, square)
    }
}
