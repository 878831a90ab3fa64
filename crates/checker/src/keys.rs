//! A set of whole positions, which remembers the order in which they came.

use hashbrown::HashTable;
use zermelo_core::{Context, Lease, hash};
use zermelo_network::Error;

pub(crate) const FULL: &str = "the strategy's positions don't fit in memory; raise --memory";

/// The table's bytes for each key, with those of the old table while it grows.
const TABLE_BYTES: usize = 9;

/// Keys of one length.
pub struct KeySet {
    keys: Vec<u64>,
    ranks: HashTable<u32>,
    memory: Lease,
}

fn key_at(keys: &[u64], rank: u32, words: usize) -> &[u64] {
    &keys[rank as usize * words..][..words]
}

impl KeySet {
    /// An empty set, which leases memory as it grows.
    pub fn new(context: &Context) -> KeySet {
        KeySet { keys: Vec::new(), ranks: HashTable::new(), memory: context.account.lease_up_to(0) }
    }

    /// All the keys, end to end.
    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    /// How many keys came before this one, if it is here.
    pub fn rank(&self, key: &[u64]) -> Option<u32> {
        self.ranks.find(hash(key), |&rank| key_at(&self.keys, rank, key.len()) == key).copied()
    }

    /// Adds a key, and says whether it is new.
    pub fn insert(&mut self, key: &[u64]) -> Result<bool, Error> {
        if self.rank(key).is_some() {
            return Ok(false);
        }
        let (words, count, full) = (key.len(), self.ranks.len(), || Error::TooLarge(FULL.into()));
        let rank = u32::try_from(count).map_err(|_| full())?;
        if count == self.ranks.capacity() {
            let more = count.max(14);
            self.memory.resize((count + more) * (8 * words + TABLE_BYTES)).map_err(|_| full())?;
            self.keys.reserve_exact(more * words);
        }
        self.keys.extend_from_slice(key);
        self.ranks.insert_unique(hash(key), rank, |&rank| hash(key_at(&self.keys, rank, words)));
        Ok(true)
    }
}
