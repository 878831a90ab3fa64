//! Proof and disproof numbers under whole keys.
//!
//! ```text
//! | key | the attacker, its goal and the edition | proof number: 32 bits, disproof number: 32 bits |
//! ```
//!
//! A win has the proof number 0, and its height in place of the other.

use zermelo_core::{Context, Player, SharedTable, Value};

/// What is known of the attacker's chances.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Guesses, from 1, at the effort of a win and at that of a defence.
    Open([u32; 2]),
    /// It wins within so many plies.
    Won(u32),
    /// It can't win, unless it can from this place on a thread's stack or a later one.
    Held(u32),
}

impl Standing {
    /// Held whatever the path.
    pub const SAFE: Standing = Standing::Held(u32::MAX);

    pub fn winner(self, attacker: Player) -> Option<Player> {
        match self {
            Standing::Open(_) => None,
            Standing::Won(_) => Some(attacker),
            Standing::Held(_) => Some(!attacker),
        }
    }

    fn pack(self) -> u64 {
        let [proof, disproof] = match self {
            Standing::Open(numbers) => numbers,
            Standing::Won(plies) => [0, plies],
            Standing::Held(_) => [1, 0],
        };
        u64::from(proof) << 32 | u64::from(disproof)
    }

    fn unpack(word: u64) -> Standing {
        match [(word >> 32) as u32, word as u32] {
            [0, plies] => Standing::Won(plies),
            [_, 0] => Standing::SAFE,
            numbers => Standing::Open(numbers),
        }
    }
}

/// The records of one question.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    records: &'a SharedTable,
    question: u64,
}

impl<'a> Table<'a> {
    pub fn records(key_words: usize, context: &Context) -> SharedTable {
        SharedTable::new(key_words + 2, &context.account)
    }

    /// Tables of different editions share no record.
    pub fn new(records: &'a SharedTable, attacker: Player, goal: Value, edition: u64) -> Table<'a> {
        Table { records, question: edition << 33 | u64::from(goal as u32) << 1 | attacker as u64 }
    }

    #[inline]
    pub fn hash(&self, key: &[u64]) -> u64 {
        zermelo_core::hash(&[zermelo_core::hash(key) ^ self.question])
    }

    #[inline]
    fn is_of(&self, record: &[u64], key: &[u64]) -> bool {
        record[key.len()] == self.question && key.iter().zip(record).all(|(a, b)| a == b)
    }

    #[inline]
    pub fn find(&self, key: &[u64], hash: u64) -> Option<Standing> {
        let mut found = None;
        self.records.find(hash, |record| {
            if self.is_of(record, key) {
                found = Some(Standing::unpack(record[key.len() + 1]));
            }
        });
        found
    }

    /// Stores what holds on every path. A proof gives way only to a shorter win.
    pub fn store(&self, key: &[u64], hash: u64, standing: Standing, effort: u64) {
        let write = |record: &mut [u64]| {
            let (old, new) = (record[key.len() + 1], standing.pack());
            if old == 0 || matches!(Standing::unpack(old), Standing::Open(_)) || new < old {
                record[..key.len()].copy_from_slice(key);
                record[key.len()..].copy_from_slice(&[self.question, new]);
            }
        };
        self.records.store(hash, effort, |record| self.is_of(record, key), write);
    }
}
