//! The impartial version of a ruleset, in which either side may make any move.

use std::sync::Arc;

use super::{Key, Position, Ruleset};
use crate::boards::BoardError;
use crate::cache::heap_bytes;
use crate::impartial::{ImpartialGame, Known, NimberSearch};
use crate::{Side, Store, Value};

struct Impartial(Arc<dyn Ruleset>);

impl Ruleset for Impartial {
    fn options(
        &self,
        store: &Store,
        key: &[u64],
        _side: Side,
    ) -> Result<Vec<Vec<Key>>, BoardError> {
        let mut options = self.0.options(store, key, Side::Left)?;
        options.extend(self.0.options(store, key, Side::Right)?);
        Ok(options)
    }

    fn parts(&self, key: &[u64]) -> Vec<Key> {
        self.0.parts(key)
    }

    fn may_loop(&self) -> bool {
        self.0.may_loop()
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn text(&self, key: &[u64]) -> String {
        self.0.text(key)
    }
}

struct Moves<'a>(&'a dyn Ruleset, &'a Store);

impl ImpartialGame for Moves<'_> {
    type Key = Key;
    type Error = BoardError;

    fn options(
        &mut self,
        key: &Key,
        mut visit: impl FnMut(&[(Key, u32)]) -> bool,
    ) -> Result<(), BoardError> {
        let measured = |parts: Vec<Key>| -> Vec<_> {
            parts.into_iter().map(|part| (part.clone(), part.len() as u32)).collect()
        };
        self.0.options(self.1, key, Side::Left)?.into_iter().any(|parts| visit(&measured(parts)));
        Ok(())
    }

    fn heap_bytes(key: &Key) -> usize {
        heap_bytes(key)
    }
}

impl Position {
    /// The value of its impartial version, unless a position recurs.
    pub fn impartial_value(&self, store: &Store) -> Result<Value, BoardError> {
        let version = self.impartial_version();
        if self.rules.is_impartial() || self.rules.may_loop() {
            return version.value(store);
        }
        let nimber =
            NimberSearch::new(store, Moves(&*version.rules, store), &mut Known::new(store))
                .nimber(&self.key)?;
        Ok(store.nimber(nimber)?)
    }

    /// The same position when either side may make any move.
    pub fn impartial_version(&self) -> Position {
        if self.rules.is_impartial() {
            return self.clone();
        }
        Position { rules: Arc::new(Impartial(Arc::clone(&self.rules))), key: self.key.clone() }
    }
}
