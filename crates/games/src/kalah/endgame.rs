//! Tables of exact results, one for each number of seeds left in the pits.
//!
//! An entry leaves the stores out: it is how many more of those seeds the mover gets than the
//! opponent. A table has a block for each way to share the seeds between the sides, with a row for
//! each arrangement of the mover's and a column for each of the opponent's.
//!
//! A move that stores no seed only carries some to the right, on the mover's own side. That makes
//! an earlier arrangement of as many seeds, so one pass in order fills a block and its mirror image.

use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{EndgameTable, EndgameTableBuilder};

use super::pits::{MAX_PITS, Pits, Sower};
use crate::subsets::choose;

/// No table is for this many seeds.
const SEEDS_LIMIT: usize = 64;

/// No table is longer. Past it, one more seed costs more than any search of Kalah has needed.
const MAX_ENTRIES: u64 = 1 << 31;

/// Blocks are filled in squares with this side, so that the entries they read stay in the cache.
const TILE: usize = 64;

pub struct Endgames {
    sower: Sower,
    /// `ways[s][p]` counts the ways to put fewer than `s` seeds in `p + 1` pits. It is 0 for a
    /// side's last pit and beyond.
    ways: Box<[[u32; MAX_PITS]; SEEDS_LIMIT]>,
    /// The arrangements of each number of seeds on one side.
    arrangements: [u32; SEEDS_LIMIT],
    /// Where each block starts in its table, by the mover's seeds and the opponent's.
    blocks: Box<[[u32; SEEDS_LIMIT]; SEEDS_LIMIT]>,
    sizes: Vec<usize>,
}

/// The ways to put exactly `seeds` in `pits`.
fn spreads(seeds: usize, pits: usize) -> u64 {
    choose((seeds + pits - 1) as u32, pits as u32 - 1)
}

impl Endgames {
    /// The numbering for a game with `total` seeds.
    pub fn new(sower: Sower, total: usize) -> Endgames {
        let pits = sower.pits;
        let fewer = |seeds: usize, pit: usize| match seeds {
            1.. if pit + 1 < pits => spreads(seeds - 1, pit + 2) as u32,
            _ => 0,
        };
        let ways = std::array::from_fn(|seeds| std::array::from_fn(|pit| fewer(seeds, pit)));
        let arrangements = std::array::from_fn(|seeds| spreads(seeds, pits) as u32);
        let (mut blocks, mut sizes) = (Box::new([[0; SEEDS_LIMIT]; SEEDS_LIMIT]), Vec::new());
        for seeds in 0..total.min(SEEDS_LIMIT) {
            if spreads(seeds, 2 * pits) > MAX_ENTRIES {
                break;
            }
            // With no seeds on one side the game is over, so those positions need no entries.
            let mut size = 0;
            for mine in 1..seeds {
                blocks[mine][seeds - mine] = size;
                size += arrangements[mine] * arrangements[seeds - mine];
            }
            sizes.push(size as usize);
        }
        Endgames { sower, ways: Box::new(ways), arrangements, blocks, sizes }
    }

    /// The seeds of one side, and the place of its running totals in the combinatorial number
    /// system.
    #[inline(always)]
    fn rank(&self, totals: [u8; MAX_PITS]) -> (usize, u32) {
        let total = |pit: usize| usize::from(totals[pit]) % SEEDS_LIMIT;
        (total(MAX_PITS - 1), (0..MAX_PITS - 1).map(|pit| self.ways[total(pit)][pit]).sum())
    }

    /// The table and the entry of a position that is not over, and that has a table.
    #[inline(always)]
    pub fn place(&self, pits: Pits) -> (usize, usize) {
        let [mine, theirs] = pits.running_totals();
        let ((mine, row), (theirs, column)) = (self.rank(mine), self.rank(theirs));
        let entry = self.blocks[mine][theirs] + row * self.arrangements[theirs] + column;
        (mine + theirs, entry as usize)
    }

    #[inline(always)]
    pub fn read(tables: &[EndgameTable], (table, entry): (usize, usize)) -> i32 {
        (tables[table][entry].load(Relaxed) as i8).into()
    }

    /// Each arrangement of `seeds`, in order, as the mover's side with nothing opposite.
    fn sides(&self, seeds: usize) -> Vec<Pits> {
        let (mut sides, mut counts) = (Vec::new(), vec![0; self.sower.pits]);
        let last = counts.len() - 1;
        counts[last] = seeds as u8;
        loop {
            sides.push(Pits::new(&counts, &[]));
            // The first seeds after the first pit: one moves left, with all that lie before it.
            let Some(from) = (1..=last).find(|&pit| counts[pit] > 0) else { return sides };
            let before = std::mem::take(&mut counts[0]);
            counts[from] -= 1;
            counts[from - 1] = before + 1;
        }
    }

    /// Works out a position from its moves.
    #[inline(always)]
    fn settle(&self, tables: &[EndgameTable], pits: Pits) {
        let mut best = i32::MIN;
        for pit in pits.sowable() {
            let sown = self.sower.sow(pits, pit);
            let later = match sown.pits {
                next if next.is_over() => next.surplus(),
                next if sown.again => Endgames::read(tables, self.place(next)),
                next => -Endgames::read(tables, self.place(next.turned())),
            };
            best = best.max(i32::from(sown.gain) + later);
        }
        let (table, entry) = self.place(pits);
        tables[table][entry].store(best as u8, Relaxed);
    }
}

impl EndgameTableBuilder for Endgames {
    fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// A part is a block and its mirror image. The most even, and so the largest, come first.
    fn parts(&self, seeds: usize) -> usize {
        seeds / 2
    }

    fn fill(&self, tables: &[EndgameTable], part: usize, go_on: &dyn Fn(u64) -> bool) {
        let seeds = tables.len() - 1;
        let fewer = seeds / 2 - part;
        let (rows, columns) = (self.sides(fewer), self.sides(seeds - fewer));
        for (done, rows) in rows.chunks(TILE).enumerate() {
            // An even block is its own mirror image.
            let tiles = if 2 * fewer == seeds { done + 1 } else { usize::MAX };
            for columns in columns.chunks(TILE).take(tiles) {
                for row in rows {
                    columns.iter().for_each(|&column| self.settle(tables, row.against(column)));
                    columns.iter().for_each(|column| self.settle(tables, column.against(*row)));
                }
                if !go_on(2 * (rows.len() * columns.len()) as u64) {
                    return;
                }
            }
        }
    }
}
