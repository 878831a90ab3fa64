//! Who wins, on a board that fits one word. `links` shows which moves must be tried, and `inferior`
//! which of those are no better than others.

use zermelo_core::Player;

use super::small::{Small, Stones};
use crate::bits::Bits;
use crate::links::{self, Threat};

impl Small {
    fn threat(&self, stones: Stones, player: Player) -> Threat {
        links::threat(
            self,
            self.edges[player as usize],
            stones[player as usize],
            self.empty(stones),
        )
    }

    /// Says whether the mover is seen to win. If not, it wins just if it does on one of the boards
    /// that `visit` is shown, where the opponent is to move. Each comes with a cell that leads to it,
    /// and how promising that is.
    pub fn choices(
        &self,
        stones: Stones,
        mover: Player,
        visit: &mut dyn FnMut(Stones, u32, i32),
    ) -> bool {
        let stones = self.fill_after(self.fill_for(stones, mover), mover);
        let defences = self.threat(stones, !mover).defences;
        if defences == 0 && self.empty(stones) != 0 {
            return false;
        }
        let Threat { wins_first, linked, half_linked, .. } = self.threat(stones, mover);
        if wins_first {
            return true;
        }
        // A move is as good as taking any of the cells that it gains.
        let (mut wanted, mut filled) = (defences & !self.vulnerable(stones, mover), [[0; 2]; 64]);
        for cell in wanted.cells() {
            if wanted.has(cell) {
                let mut next = stones;
                next[mover as usize] |= 1 << cell;
                filled[cell as usize] = self.fill_for(next, mover);
                wanted &= !filled[cell as usize][mover as usize] | 1 << cell;
            }
        }
        for cell in wanted.cells() {
            let on = |sets: [u64; 2]| sets.into_iter().filter(|set| set.has(cell)).count() as i32;
            let next = self.fill_after(filled[cell as usize], mover);
            let gained = (next[mover as usize] ^ stones[mover as usize]).count() as i32;
            visit(next, cell, 4 * (on(linked) + on(half_linked) + gained));
        }
        false
    }

    /// How few moves the mover has that don't lose at once to the opponent's links.
    pub fn pressure(&self, stones: Stones, mover: Player) -> i32 {
        let defences = self.threat(stones, !mover).defences & !self.vulnerable(stones, mover);
        if defences == 0 { 1 << 12 } else { -4 * defences.count() as i32 }
    }
}
