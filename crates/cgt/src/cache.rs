//! A hash map whose entries are leased from the job's memory.

use std::hash::Hash;

use foldhash::fast::FixedState;
use zermelo_core::Lease;

use crate::failure::Failure;
use crate::store::Store;

/// What the allocator adds to each block.
const BLOCK_BYTES: usize = 16;

pub(crate) struct Cache<K, V> {
    map: std::collections::HashMap<K, V, FixedState>,
    lease: Lease,
}

/// The bytes that a list holds outside itself.
pub(crate) fn heap_bytes<T>(list: &[T]) -> usize {
    size_of_val(list) + BLOCK_BYTES
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn new(store: &Store) -> Cache<K, V> {
        Cache { map: Default::default(), lease: store.new_lease() }
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.map.get(key)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.map.get_mut(key)
    }

    pub fn len(&self) -> usize {
        self.map.len()
    }

    pub fn set(&mut self, key: K, value: V) -> Result<(), Failure> {
        self.set_holding(key, value, 0)
    }

    /// For an entry that holds so many bytes elsewhere.
    pub fn set_holding(&mut self, key: K, value: V, bytes: usize) -> Result<(), Failure> {
        if bytes > 0 {
            self.lease.grow(bytes)?;
        }
        if self.map.len() == self.map.capacity() {
            // The old table and the new are both held while the entries move.
            let old = (self.map.capacity() / 7 * 8).max(8) * (size_of::<(K, V)>() + 1);
            self.lease.grow(2 * old)?;
            self.map.reserve(1);
            self.lease.shrink(old);
        }
        self.map.insert(key, value);
        Ok(())
    }
}
