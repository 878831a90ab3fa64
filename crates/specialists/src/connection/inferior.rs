//! Cells that can't change who wins a switching game, after van Rijswijck ("Set Colouring Games", 2006).
//!
//! Two empty cells are *adjacent* if they touch, or both touch one group of the maker's or one end. A
//! cell is *dead* if its neighbours are all adjacent, so that every chain can go round it. A player has
//! *captured* two cells if taking either would kill the other. Both kinds can be filled in. A cell is
//! *vulnerable* if one stone of the opponent's would kill it, and a player who can win has a win that
//! takes no such cell.

use zermelo_games::shared::{Bits, Graph};

use super::chains::Chains;

const MAKER: usize = 0;
const BREAKER: usize = 1;

/// The maker's stones, the breaker's, and the empty cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sides {
    pub stones: [u64; 2],
    pub empty: u64,
}

impl Sides {
    pub fn giving(mut self, side: usize, cells: u64) -> Sides {
        self.stones[side] |= cells;
        Sides { empty: self.empty & !cells, ..self }
    }
}

/// The game on the maker's graph.
#[derive(Clone, Copy)]
pub struct Switching<'a>(pub &'a Chains);

struct Adjacency {
    /// Each empty cell with its neighbours.
    closed: [u64; 64],
    /// The empty cells that are next to each end.
    ends: [u64; 2],
}

impl Adjacency {
    /// The cells whose removal leaves a cell dead, or all of them if it is dead already.
    #[inline(always)]
    fn cuts(&self, cell: u32) -> u64 {
        let around = self.closed[cell as usize % 64] ^ 1 << cell;
        let but_for = |cells: u64| match cells.count() {
            0 => !0,
            1 => cells,
            _ => 0,
        };
        match self.ends.map(|end| end.has(cell)) {
            [true, true] => 0,
            [true, false] => but_for(around & !self.ends[0]),
            [false, true] => but_for(around & !self.ends[1]),
            [false, false] => {
                let mut cuts = !0;
                for other in around.cells() {
                    let apart = around & !self.closed[other as usize % 64];
                    cuts &= but_for(apart) | 1 << other;
                    if cuts == 0 {
                        break;
                    }
                }
                cuts
            }
        }
    }

    /// The cells where a stone of the maker's leaves a cell dead: those that touch all that it does.
    #[inline(always)]
    fn covers(&self, cell: u32) -> u64 {
        let mut covers = !(1 << cell);
        for end in self.ends.into_iter().filter(|end| end.has(cell)) {
            covers &= end;
        }
        for other in self.closed[cell as usize % 64].cells() {
            covers &= self.closed[other as usize % 64];
            if covers == 0 {
                break;
            }
        }
        covers
    }
}

impl Switching<'_> {
    fn adjacency(self, Sides { stones: [mut own, _], empty }: Sides) -> Adjacency {
        let mut closed = [0; 64];
        for cell in empty.cells() {
            closed[cell as usize % 64] =
                self.0.neighbours()[cell as usize % 64] & empty | 1 << cell;
        }
        let all = own;
        let mut join = |start: u64, own: &mut u64| {
            let reached = self.0.reach(start, all);
            *own &= !reached;
            (reached & empty)
                .cells()
                .for_each(|cell| closed[cell as usize % 64] |= reached & empty);
            reached & empty
        };
        let ends = self.0.ends().map(|end| join(end, &mut own));
        while own != 0 {
            join(own & !own.rest(), &mut own);
        }
        Adjacency { closed, ends }
    }

    /// The side that has won, if the maker has connected or no longer can.
    pub fn winner(self, sides: Sides) -> Option<usize> {
        let [from, to] = self.0.ends();
        let joins = |stones: u64| self.0.reach(from, stones) & stones & to != 0;
        if joins(sides.stones[MAKER]) {
            Some(MAKER)
        } else {
            (!joins(sides.stones[MAKER] | sides.empty)).then_some(BREAKER)
        }
    }

    /// The empty cells that a side need never take, on a board with no dead cell.
    pub fn vulnerable(self, sides: Sides, side: usize) -> u64 {
        let adjacency = self.adjacency(sides);
        let killers =
            |cell| if side == MAKER { adjacency.cuts(cell) } else { adjacency.covers(cell) };
        u64::from_cells(sides.empty.cells().filter(|&cell| killers(cell) != 0))
    }

    /// Gives a side every dead cell, and every pair that it has captured.
    pub fn fill_for(self, mut sides: Sides, side: usize) -> Sides {
        loop {
            let (adjacency, mut killers) = (self.adjacency(sides), [0; 64]);
            let (mut dead, mut captured) = (0, 0);
            for cell in sides.empty.cells() {
                let cuts = adjacency.cuts(cell);
                if cuts == !0 {
                    dead |= 1 << cell;
                    continue;
                }
                killers[cell as usize % 64] =
                    if side == MAKER { adjacency.covers(cell) } else { cuts };
                let mut earlier = (killers[cell as usize % 64] & ((1 << cell) - 1)).cells();
                if captured == 0
                    && let Some(other) = earlier.find(|&it| killers[it as usize % 64].has(cell))
                {
                    captured = 1 << cell | 1 << other;
                }
            }
            match if dead != 0 { dead } else { captured } {
                0 => return sides,
                gained => sides = sides.giving(side, gained),
            }
        }
    }

    /// Fills in for both sides, after `side` has had all that it can.
    pub fn fill_after(self, mut sides: Sides, mut side: usize) -> Sides {
        loop {
            side = 1 - side;
            let fuller = self.fill_for(sides, side);
            if fuller == sides {
                return sides;
            }
            sides = fuller;
        }
    }
}
