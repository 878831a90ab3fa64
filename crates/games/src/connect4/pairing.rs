//! What the player who is *not* to move can guarantee by only ever answering.
//!
//! The rules are from Victor Allis, "A Knowledge-based Approach of Connect-Four" (1988). With an
//! even number of empty cells, the defender pairs them all and takes the partner of each cell that
//! the attacker takes:
//!
//! - *Claim-even.* He answers on top of the attacker's stone, so he gets the top cell of each
//!   column and every second cell below it.
//! - *Base-inverse.* That leaves over the lowest cell of each column with an odd number of empty
//!   cells. Those he pairs with each other, so the attacker never gets both of a pair.
//! - *After-even.* A four of the attacker's comes too late if the cells that the defender must get
//!   beneath it already make a four.
//! - *Odd threat.* With an odd number of empty cells, he needs a threat on one of the other rows.
//!   Play never passes it, so its column ends there, and the count is even again.

use zermelo_core::{INFINITY, Value};

use super::lines::{Geometry, Lines};
use super::word::Word;
use super::{Board, Position};

impl<B: Word, L: Geometry<B>> Board<B, L> {
    /// An upper bound on the mover's value, or `INFINITY`. `threats` are the defender's, and none
    /// of them is playable.
    #[inline(always)]
    pub(super) fn pairing_bound(
        &self,
        lines: impl Lines<B>,
        position: &Position<B>,
        threats: B,
        empties: i32,
    ) -> Value {
        if empties % 2 == 0 {
            return self.bound_by_claiming(lines, position, threats, self.top_parity, empties);
        }
        let mut odd_threats = threats & !self.top_parity;
        while odd_threats.any() {
            let column = self.column(odd_threats.first() / self.stride);
            let bound =
                self.bound_by_claiming(lines, position, threats, self.top_parity ^ column, empties);
            if bound != INFINITY {
                return bound;
            }
            odd_threats &= !column;
        }
        INFINITY
    }

    /// The bound if the defender claims the cells of `rows` that he can answer into.
    #[inline(always)]
    fn bound_by_claiming(
        &self,
        lines: impl Lines<B>,
        position: &Position<B>,
        threats: B,
        rows: B,
        empties: i32,
    ) -> Value {
        let playable = self.playable(position.filled);
        let reachable = self.up_to(threats & rows) & !position.filled;
        let claimed = reachable & rows & !playable;
        let attacks = position.mine | reachable & !claimed;
        let wins = lines.any_within(position.theirs | claimed);

        if lines.any_within(attacks) {
            let mut unpaired = playable & rows;
            if !wins && !unpaired.any() {
                return INFINITY;
            }
            let are_met = lines.all_within(
                attacks,
                #[inline(always)]
                |attack| {
                    let bases = attack & unpaired;
                    if bases.rest().any() {
                        unpaired &= !(bases ^ bases.rest().rest());
                        return true;
                    }
                    lines.any_within(position.theirs | claimed & self.beneath(attack))
                },
            );
            if !are_met {
                return INFINITY;
            }
        }
        if !wins {
            return 0;
        }
        // The attacker fills all that he can before he must let a four be made. Only the last of
        // the ways to make one is then filled; each other leaves a pair empty, and all above it.
        let (singles, mut left_empty) = (threats & claimed, empties - reachable.count() as i32 - 2);
        left_empty += 2 * singles.count() as i32;
        let mut others = claimed & !(singles | self.beneath(singles));
        while lines.any_within(position.theirs | others) {
            left_empty += 2;
            others &= others >> 2;
        }
        -(left_empty / 2 + 1)
    }

    /// The cells of a line's columns up to the line.
    #[inline(always)]
    fn beneath(&self, line: B) -> B {
        let lowered = (line | self.guard) - self.floor;
        let touched = lowered & self.guard;
        lowered & (touched - (touched >> self.height))
    }
}
