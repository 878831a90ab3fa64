//! A take-and-break game as a ruleset. A position is one heap.

use std::sync::{Mutex, PoisonError};

use zermelo_core::Context;

use super::{Insight, Key, Ruleset};
use crate::boards::BoardError;
use crate::heaps::{Code, Nimbers};
use crate::{Failure, Side, Store};

/// The most that a listed move takes.
const MOVE_BYTES: usize = 256;

/// The rules of a code, with the nimbers found so far.
pub struct Heaps {
    code: Code,
    nimbers: Mutex<Nimbers>,
}

impl Heaps {
    /// Its nimbers keep within `context`.
    pub fn new(code: Code, context: &Context) -> Heaps {
        Heaps { nimbers: Mutex::new(Nimbers::new(code.clone(), context)), code }
    }
}

impl Ruleset for Heaps {
    fn options(
        &self,
        store: &Store,
        key: &[u64],
        _side: Side,
    ) -> Result<Vec<Vec<Key>>, BoardError> {
        let (mut options, most) = (Vec::new(), store.context().memory() / MOVE_BYTES);
        self.code.moves(key[0], &mut |heaps| {
            options.push(heaps.iter().map(|&heap| vec![heap]).collect());
            if options.len() > most { Err(Failure::Memory) } else { store.step() }
        })?;
        Ok(options)
    }

    fn move_name(&self, key: &[u64], _side: Side, _index: usize, after: &[Key]) -> String {
        let heaps: Vec<String> = after.iter().map(|heap| heap[0].to_string()).collect();
        format!("{} to {}", key[0], if heaps.is_empty() { "0".into() } else { heaps.join("+") })
    }

    fn insight(&self, store: &Store, key: &[u64]) -> Result<Insight, Failure> {
        let mut nimbers = self.nimbers.lock().unwrap_or_else(PoisonError::into_inner);
        nimbers.extend(key[0], u64::MAX)?;
        store.nimber(nimbers.get(key[0]).unwrap_or_default().into()).map(Insight::Value)
    }

    fn is_impartial(&self) -> bool {
        true
    }
}
