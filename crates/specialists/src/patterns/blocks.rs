//! The breaker's moves, judged by how near each brings a [pairing](super::pairing).

use zermelo_games::shared::Bits;

use super::List;
use super::pairing::{HOPELESS, shortfall};
use super::potential::{WHOLE, weight};

/// The most moves that are worth a try.
pub const MAX_TRIES: usize = 10;

/// A move is tried only if it stops more than one part in so many of the weight that the first did.
const PARTS: i32 = 3;

/// The weight of a line with no gaps, on the scale of priorities.
const LINE: i32 = 1 << 16;

/// What a move loses for each cell that a pairing then lacks.
const LACK: i32 = LINE / 8;

/// The moves that have been tried come before all others.
const TRIED: i32 = 1 << 28;

pub struct Blocks<'a, B> {
    /// The gaps of the maker's lines.
    lines: &'a [B],
    /// The weight of the lines through each cell, and once it is tried its priority.
    worths: [i32; 128],
    untried: B,
    tried: B,
    /// A move must stop more weight than this.
    least: i32,
}

impl<'a, B: Bits> Blocks<'a, B> {
    #[inline(always)]
    pub fn new(lines: &'a [B]) -> Self {
        let (mut worths, mut untried) = ([0i32; 128], B::NONE);
        for &gaps in lines {
            untried |= gaps;
            let weight = (weight(gaps) / (WHOLE / LINE as u64)) as i32;
            gaps.cells().for_each(|cell| worths[cell as usize % 128] += weight);
        }
        Blocks { lines, worths, untried, tried: B::NONE, least: -1 }
    }

    /// Tries the heaviest of the `wanted` moves, and says whether one leaves a pairing.
    #[inline(never)]
    pub fn has_pairing(&mut self, wanted: B, tries: usize) -> bool {
        for _ in 0..tries {
            let worth = |&cell: &u32| self.worths[cell as usize % 128];
            let heaviest = (wanted & self.untried).cells().max_by_key(worth);
            let Some(cell) = heaviest.filter(|it| worth(it) > self.least) else { break };
            let (stone, worth) = (B::cell(cell), worth(&cell));
            let mut open = List::from_slice(self.lines);
            let mut count = 0;
            let slots = &mut open[..];
            for &gaps in self.lines {
                slots[count] = gaps;
                count += usize::from(!(gaps & stone).any());
            }
            match shortfall(&slots[..count]) {
                0 => return true,
                HOPELESS.. => self.untried = B::NONE,
                lacking => {
                    (self.untried, self.tried) = (self.untried ^ stone, self.tried | stone);
                    self.least = self.least.max(worth / PARTS);
                    self.worths[cell as usize % 128] += TRIED - LACK * lacking as i32;
                }
            }
        }
        false
    }

    /// How soon to search a move, if it has been tried.
    #[inline(always)]
    pub fn priority(&self, cell: u32) -> Option<i32> {
        self.tried.has(cell).then(|| self.worths[cell as usize % 128])
    }
}
