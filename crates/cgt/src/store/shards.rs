//! Hash tables that threads share by locking a part, and that grow only as a lease allows.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;
use zermelo_core::Lease;

use super::mix;
use crate::{Failure, Value};

const SHARDS: usize = 64;

/// Alone on its cache line.
#[repr(align(64))]
struct Shard<T>(Mutex<HashTable<T>>);

pub(super) struct Shards<T>(Box<[Shard<T>; SHARDS]>);

impl<T> Default for Shards<T> {
    fn default() -> Shards<T> {
        Shards(Box::new(std::array::from_fn(|_| Shard(Mutex::new(HashTable::new())))))
    }
}

impl<T> Shards<T> {
    #[inline]
    pub fn lock(&self, hash: u64) -> MutexGuard<'_, HashTable<T>> {
        // A table takes its place from the low bits, and its tag from the top seven.
        self.0[(hash >> 48) as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes sure that one more entry fits.
#[inline]
pub(crate) fn make_room<T>(
    table: &mut HashTable<T>,
    hash: impl Fn(&T) -> u64,
    lease: &Lease,
) -> Result<(), Failure> {
    if table.len() == table.capacity() {
        // The old table and the new are both held while the entries move.
        let old = table.allocation_size();
        let most = 2 * old + 16 * size_of::<T>() + 64;
        lease.grow(most)?;
        table.reserve(1, hash);
        lease.shrink(most + old - table.allocation_size());
    }
    Ok(())
}

/// A value for each of some pairs of values.
#[derive(Default)]
pub(crate) struct Memo(Shards<[Value; 3]>);

impl Memo {
    #[inline]
    pub fn get(&self, a: Value, b: Value) -> Option<Value> {
        let hash = mix(a.pair(b));
        self.0.lock(hash).find(hash, |entry| entry[..2] == [a, b]).map(|entry| entry[2])
    }

    pub fn set(&self, a: Value, b: Value, result: Value, lease: &Lease) -> Result<(), Failure> {
        let hash = |entry: &[Value; 3]| mix(entry[0].pair(entry[1]));
        let entry = [a, b, result];
        let mut table = self.0.lock(hash(&entry));
        make_room(&mut table, hash, lease)?;
        table.entry(hash(&entry), |held| *held == entry, hash).or_insert(entry);
        Ok(())
    }

    pub fn clear(&self, lease: &Lease) {
        for shard in self.0.0.iter() {
            let mut table = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
            lease.shrink(std::mem::take(&mut *table).allocation_size());
        }
    }
}
