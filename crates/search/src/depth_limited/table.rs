//! The transposition table of a depth-limited search: one entry for each slot, always replaced.
//!
//! ```text
//! | depth: 32, best: 30, cut short: 1, partial: 1 | lower: 32, upper: 32 | the key's words … |
//! ```
//!
//! No position is stored with a depth of 0, so that marks an empty slot.

use zermelo_core::Bounds;

/// The words of a slot before its key.
const HEAD_WORDS: usize = 2;

#[derive(Clone, Copy)]
pub struct Entry {
    /// The index of the best move, in the game's own order.
    pub best: u32,
    pub depth: u32,
    pub worth: Bounds,
    pub cut_short: bool,
    pub partial: bool,
}

pub struct Table {
    words: Vec<u64>,
    entries: usize,
    key_words: usize,
}

impl Table {
    pub fn entry_bytes(key_words: usize) -> usize {
        (HEAD_WORDS + key_words) * size_of::<u64>()
    }

    pub fn new(key_words: usize, entries: usize) -> Table {
        Table { words: vec![0; entries * (HEAD_WORDS + key_words)], entries, key_words }
    }

    pub fn entries(&self) -> usize {
        self.entries
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Becomes an empty table of another size. The old one is freed first.
    pub fn renew(&mut self, entries: usize) {
        self.words = Vec::new();
        *self = Table::new(self.key_words, entries);
    }

    /// The first word of the slot for a hash.
    pub fn slot(&self, hash: u64) -> usize {
        hash as usize % self.entries * (HEAD_WORDS + self.key_words)
    }

    #[inline]
    pub fn get(&self, slot: usize, key: &[u64]) -> Option<Entry> {
        let &[head, worth, ref stored @ ..] = &self.words[slot..slot + HEAD_WORDS + key.len()]
        else {
            return None;
        };
        (stored.iter().zip(key).all(|(stored, word)| stored == word) && head != 0).then_some(
            Entry {
                depth: (head >> 32) as u32,
                best: head as u32 >> 2,
                cut_short: head & 2 != 0,
                partial: head & 1 != 0,
                worth: Bounds { lower: (worth >> 32) as i32, upper: worth as i32 },
            },
        )
    }

    #[inline]
    pub fn set(&mut self, slot: usize, key: &[u64], entry: Entry) {
        let Entry { best, depth, worth, cut_short, partial } = entry;
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let words = &mut self.words[slot..slot + HEAD_WORDS + key.len()];
        words[0] = pair(depth, best << 2 | u32::from(cut_short) << 1 | u32::from(partial));
        words[1] = pair(worth.lower as u32, worth.upper as u32);
        words[HEAD_WORDS..].copy_from_slice(key);
    }
}
