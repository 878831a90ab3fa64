//! What is known of regions, under whole keys. Threads share a table by locking a part of it.
//!
//! All the facts about one region have the same hash, so they lie together and one probe finds them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;
use smallvec::SmallVec;
use zermelo_core::{Lease, Region, hash};

use crate::store::make_room;
use crate::{Failure, Side, Value};

const SHARDS: usize = 64;

/// How a region stands to a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    /// This is the only fact that is kept, once it is known.
    Equals(Value),
    /// The side likes the region at least as well.
    Reaches(Side, Value),
    /// It doesn't.
    Misses(Side, Value),
}

pub type Facts = SmallVec<[Fact; 16]>;

/// The first `WORDS` words of a region, and a fact about it.
type Entry<const WORDS: usize> = ([u64; WORDS], Fact);

/// Alone on its cache line.
#[derive(Default)]
#[repr(align(64))]
struct Shard<const WORDS: usize>(Mutex<HashTable<Entry<WORDS>>>);

impl<const WORDS: usize> Shard<WORDS> {
    #[inline(always)]
    fn lock(&self) -> MutexGuard<'_, HashTable<Entry<WORDS>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Shards<const WORDS: usize>(Box<[Shard<WORDS>]>);

impl<const WORDS: usize> Default for Shards<WORDS> {
    fn default() -> Self {
        Shards(std::iter::repeat_with(Shard::default).take(SHARDS).collect())
    }
}

impl<const WORDS: usize> Shards<WORDS> {
    /// A region's key, its hash and its shard.
    #[inline(always)]
    fn locate(&self, region: &Region) -> ([u64; WORDS], u64, &Shard<WORDS>) {
        let key = std::array::from_fn(|word| region[word]);
        let place = hash(&key);
        (key, place, &self.0[(place >> 48) as usize % SHARDS])
    }

    #[inline(always)]
    fn visit(&self, region: &Region, mut visit: impl FnMut(Fact)) {
        let (key, place, shard) = self.locate(region);
        shard.lock().iter_hash(place).filter(|held| held.0 == key).for_each(|held| visit(held.1));
    }

    fn add(&self, region: &Region, fact: Fact, lease: &Lease) -> Result<(), Failure> {
        let (key, place, shard) = self.locate(region);
        let (mut table, rehash) = (shard.lock(), |held: &Entry<WORDS>| hash(&held.0));
        if matches!(fact, Fact::Equals(_)) {
            while let Ok(old) = table.find_entry(place, |held| held.0 == key) {
                old.remove();
            }
        }
        let supersedes = |held: Fact| held == fact || matches!(held, Fact::Equals(_));
        if table.find(place, |held| held.0 == key && supersedes(held.1)).is_none() {
            make_room(&mut table, rehash, lease)?;
            table.insert_unique(place, (key, fact), rehash);
        }
        Ok(())
    }

    fn clear(&self) -> usize {
        self.0.iter().map(|shard| std::mem::take(&mut *shard.lock()).allocation_size()).sum()
    }
}

/// All that is known of one family's regions. Most keys are short, so each length is kept apart.
#[derive(Default)]
pub struct FactTable(Shards<1>, Shards<2>, Shards<4>);

impl FactTable {
    #[inline(always)]
    fn visit(&self, region: &Region, visit: impl FnMut(Fact)) {
        match region {
            [_, 0, 0, 0] => self.0.visit(region, visit),
            [_, _, 0, 0] => self.1.visit(region, visit),
            _ => self.2.visit(region, visit),
        }
    }

    #[inline]
    pub fn value(&self, region: &Region) -> Option<Value> {
        let mut known = None;
        self.visit(region, |fact| {
            if let Fact::Equals(value) = fact {
                known = Some(value);
            }
        });
        known
    }

    #[inline]
    pub fn facts(&self, region: &Region) -> Facts {
        let mut facts = Facts::new();
        self.visit(region, |fact| facts.push(fact));
        facts
    }

    pub fn add(&self, region: &Region, fact: Fact, lease: &Lease) -> Result<(), Failure> {
        match region {
            [_, 0, 0, 0] => self.0.add(region, fact, lease),
            [_, _, 0, 0] => self.1.add(region, fact, lease),
            _ => self.2.add(region, fact, lease),
        }
    }

    /// Forgets everything, and says how many bytes that freed.
    pub fn clear(&self, lease: &Lease) -> usize {
        let bytes = self.0.clear() + self.1.clear() + self.2.clear();
        lease.shrink(bytes);
        bytes
    }
}
