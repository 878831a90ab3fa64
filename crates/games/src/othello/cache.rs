//! One thread's transposition table for endings: small enough to stay near the processor, with no
//! locks, and with each new answer replacing the old.
//!
//! ```text
//! an entry:  | the mover's discs | the opponent's | target: 32 bits, answer: 32 bits |
//! ```

use zermelo_core::{Bounds, Value};

/// Positions with at least this many empty squares have entries of their own. The others are far
/// more, and are met again only soon, so they share a few.
const COSTLY: u32 = 9;

/// The logarithms of the numbers of entries, for cheap positions and for costly ones.
const BITS: [u32; 2] = [10, 13];

pub const WORDS: usize = 3 * ((1 << BITS[0]) + (1 << BITS[1]));

pub struct Cache<'a>(&'a mut [[u64; 3]]);

/// A position, and its place.
#[derive(Clone, Copy)]
pub struct Slot {
    discs: (u64, u64),
    index: usize,
}

impl Slot {
    #[inline(always)]
    pub fn new((mine, theirs): (u64, u64), empty: u32) -> Slot {
        let hash = mine.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = hash.wrapping_add(theirs.wrapping_mul(0x2545_f491_4f6c_dd1d));
        let (start, bits) = if empty < COSTLY { (0, BITS[0]) } else { (1 << BITS[0], BITS[1]) };
        Slot { discs: (mine, theirs), index: start + (hash >> (64 - bits)) as usize }
    }
}

impl<'a> Cache<'a> {
    /// With too few words, or none, it remembers less.
    #[inline(always)]
    pub fn new(words: &'a mut [u64]) -> Self {
        Cache(words.as_chunks_mut().0)
    }

    /// The answer to a test, if an earlier one gives it. Untouched words say only that a board with
    /// no discs is no loss, which is true.
    #[inline(always)]
    pub fn probe(&self, slot: Slot, target: Value) -> Option<Value> {
        let &[mine, theirs, test] = self.0.get(slot.index)?;
        if (mine ^ slot.discs.0) | (theirs ^ slot.discs.1) != 0 {
            return None;
        }
        Bounds::from_test(test as Value, (test >> 32) as Value).answer(target)
    }

    #[inline(always)]
    pub fn store(&mut self, slot: Slot, answer: Value, target: Value) {
        if let Some(entry) = self.0.get_mut(slot.index) {
            *entry = [slot.discs.0, slot.discs.1, (target as u64) << 32 | u64::from(answer as u32)];
        }
    }
}
