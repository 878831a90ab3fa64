//! Exact values with one or two empty squares.

use std::hint::select_unpredictable;

use zermelo_core::simd::Simd;
use zermelo_core::{INFINITY, Value};

use super::{Board, count, rays};
use crate::bits::Bits;

impl Board {
    /// The value with two empty squares. It adds the positions below to `entered`.
    #[inline(always)]
    pub(super) fn last_two<S: Simd>(
        &self,
        simd: S,
        (mut mine, mut theirs): (u64, u64),
        empty: u64,
        entered: &mut u64,
    ) -> Value {
        let (a, b, mut sign) = (empty.first(), empty.rest().first(), 1);
        loop {
            let at_a = rays::flips(simd, mine, theirs, a);
            let at_b = rays::flips(simd, mine, theirs, b);
            if at_a | at_b != 0 {
                // To try both squares costs less than to ask whether each is legal, or enough.
                *entered += u64::from(at_a != 0) + u64::from(at_b != 0) + u64::from(sign < 0);
                let after_a = self.last_one(simd, (theirs ^ at_a, mine ^ at_a ^ 1 << a), b);
                let after_b = self.last_one(simd, (theirs ^ at_b, mine ^ at_b ^ 1 << b), a);
                let after_a = select_unpredictable(at_a != 0, after_a, INFINITY);
                return -sign * after_a.min(select_unpredictable(at_b != 0, after_b, INFINITY));
            }
            (mine, theirs) = (theirs, mine);
            if sign < 0 {
                return self.final_score(mine, theirs, empty);
            }
            sign = -1;
        }
    }

    /// The value with one empty square. The full board is counted, and never entered.
    #[inline(always)]
    pub(super) fn last_one<S: Simd>(
        &self,
        simd: S,
        (mine, theirs): (u64, u64),
        square: u32,
    ) -> Value {
        let lead = count(mine) - count(theirs);
        let won = self.last_flips(simd, mine, theirs, square);
        if won != 0 {
            return lead + 2 * won + 1;
        }
        let lost = self.last_flips(simd, theirs, mine, square);
        if lost != 0 { lead - 2 * lost - 1 } else { self.final_score(mine, theirs, 1) }
    }

    #[inline(always)]
    fn last_flips<S: Simd>(&self, simd: S, mine: u64, theirs: u64, square: u32) -> Value {
        if self.has_holes {
            return count(rays::flips(simd, mine, theirs, square));
        }
        rays::last_flips(mine, square)
    }
}
