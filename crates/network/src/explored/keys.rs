//! A set of keys that numbers them in the order added.

use zermelo_core::hash;

pub struct KeySet {
    width: usize,
    words: Vec<u64>,
    /// Open addressing. A slot is 0, or the high half of a hash above 1 more than a key's number.
    /// The hash only saves comparisons: a match is always on the whole key.
    slots: Vec<u64>,
}

impl KeySet {
    /// The most keys, so that half a hash can address every slot.
    pub const MAX: usize = 1 << 31;

    pub fn new(width: usize) -> KeySet {
        KeySet { width, words: Vec::new(), slots: vec![0; 1 << 8] }
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.width
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u64] {
        &self.words[number as usize * self.width..][..self.width]
    }

    #[inline]
    fn home(&self, slot: u64) -> usize {
        (slot >> (64 - self.slots.len().ilog2())) as usize
    }

    /// The key's number, or the free slot where it would go.
    #[inline(always)]
    fn search(&self, key: &[u64], hash: u64) -> Result<u32, usize> {
        let mut index = self.home(hash);
        loop {
            match self.slots[index] {
                0 => return Err(index),
                slot if (slot ^ hash) >> 32 == 0 && self.get(slot as u32 - 1).iter().eq(key) => {
                    return Ok(slot as u32 - 1);
                }
                _ => index = (index + 1) & (self.slots.len() - 1),
            }
        }
    }

    #[inline]
    pub fn find(&self, key: &[u64]) -> Option<u32> {
        self.search(key, hash(key)).ok()
    }

    /// The key's number, which is the next one if the key is new.
    #[inline]
    pub fn add(&mut self, key: &[u64]) -> u32 {
        let hash = hash(key);
        self.search(key, hash).unwrap_or_else(|free| {
            let number = self.len();
            self.words.extend_from_slice(key);
            self.slots[free] = hash >> 32 << 32 | (number as u64 + 1);
            if 3 * number > 2 * self.slots.len() {
                self.grow();
            }
            number as u32
        })
    }

    fn grow(&mut self) {
        let doubled = vec![0; 2 * self.slots.len()];
        for slot in
            std::mem::replace(&mut self.slots, doubled).into_iter().filter(|&slot| slot != 0)
        {
            let mut index = self.home(slot);
            while self.slots[index] != 0 {
                index = (index + 1) & (self.slots.len() - 1);
            }
            self.slots[index] = slot;
        }
    }
}
