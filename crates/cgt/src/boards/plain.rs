//! A value by the definition: every move of both sides, on the whole board.

use std::collections::HashMap;

use zermelo_core::Lease;
use zermelo_network::DynRules;

use super::{BoardError, with_turn};
use crate::{Failure, Side, Store, Value};

/// What an entry takes beside its key's words, with the table's slack while it grows.
const ENTRY_BYTES: usize = 128;

pub struct Plain<'a> {
    store: &'a Store,
    rules: &'a dyn DynRules,
    /// By the key with Left to move. A position that is still being valued has `None`.
    known: HashMap<Vec<u64>, Option<Value>>,
    lease: Lease,
}

impl<'a> Plain<'a> {
    pub fn new(store: &'a Store, rules: &'a dyn DynRules) -> Self {
        Plain { store, rules, known: HashMap::new(), lease: store.new_lease() }
    }

    /// After an error, it must not be asked again.
    pub fn value(&mut self, key: &[u64]) -> Result<Value, BoardError> {
        let (store, key) = (self.store, with_turn(self.rules, key, Side::Left)?);
        if let Some(known) = self.known.get(&key) {
            return known.ok_or_else(|| BoardError::Loops(self.rules.position_text(&key)));
        }
        self.lease.grow(ENTRY_BYTES + 8 * key.len()).map_err(Failure::from)?;
        self.known.insert(key.clone(), None);
        let left = store.deeper(|| self.options(&key, Side::Left))?;
        let right = store.deeper(|| self.options(&key, Side::Right))?;
        self.rules.check_fault()?;
        let value = store.game(&left, &right)?;
        self.known.insert(key, Some(value));
        Ok(value)
    }

    fn options(&mut self, key: &[u64], side: Side) -> Result<Vec<Value>, BoardError> {
        let (context, mut next) = (self.store.context(), Vec::new());
        let key = with_turn(self.rules, key, side)?;
        self.rules
            .successors(&key, false, context.memory() / 32, &mut next)
            .ok_or(Failure::Memory)?;
        let _listed = context.lease(8 * next.capacity()).map_err(Failure::from)?;
        next.chunks(key.len()).map(|key| self.value(key)).collect()
    }
}
