//! Working something out for every subposition of a value, once each, from the leaves up.

use hashbrown::HashTable;
use zermelo_core::Lease;

use crate::store::{make_room, mix};
use crate::{Failure, Side, Store, Value};

/// What has been worked out so far.
pub(crate) struct Known<'a, T> {
    store: &'a Store,
    table: HashTable<(Value, T)>,
    lease: Lease,
}

fn hash(value: Value) -> u64 {
    mix(value.to_bits().into())
}

impl<'a, T: Copy> Known<'a, T> {
    pub fn new(store: &'a Store) -> Known<'a, T> {
        Known { store, table: HashTable::new(), lease: store.new_lease() }
    }

    pub fn get(&self, value: Value) -> Option<T> {
        self.table.find(hash(value), |entry| entry.0 == value).map(|entry| entry.1)
    }

    pub fn set(&mut self, value: Value, result: T) -> Result<(), Failure> {
        let rehash = |entry: &(Value, T)| hash(entry.0);
        make_room(&mut self.table, rehash, &self.lease)?;
        self.table.entry(hash(value), |entry| entry.0 == value, rehash).insert((value, result));
        Ok(())
    }

    /// What `end` says of a value; or, if it says nothing, what `join` makes of the value and of
    /// the results for Left's and Right's options.
    pub fn fold(
        &mut self,
        value: Value,
        end: &mut impl FnMut(Value) -> Result<Option<T>, Failure>,
        join: &mut impl FnMut(Value, [Vec<T>; 2]) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if let Some(known) = self.get(value) {
            return Ok(known);
        }
        let store = self.store;
        let result = store.deeper(|| {
            if let Some(result) = end(value)? {
                return Ok(result);
            }
            let mut results = [Vec::new(), Vec::new()];
            for side in Side::BOTH {
                for option in store.options(value, side)? {
                    results[side as usize].push(self.fold(option, end, join)?);
                }
            }
            join(value, results)
        })?;
        self.set(value, result)?;
        Ok(result)
    }
}
