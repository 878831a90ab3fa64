//! The records of canonical forms, end to end in one array that never moves, so that reading one
//! takes no lock.
//!
//! ```text
//! left cut, right cut, negative, Left's count, Right's count, Left's options…, Right's options…
//! left cut, right cut, negative, NUS,          length,        the words of a large `Nus`…
//! ```

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use smallvec::SmallVec;
use zermelo_core::{Lease, Zeroed};

use super::shards::Shards;
use super::{mix, reserve};
use crate::cuts::Cuts;
use crate::value::STORED;
use crate::{Failure, Nus, Side, Value};

const NEGATIVE: usize = 2;
const COUNTS: usize = 3;
const BODY: usize = 5;
const NUS: u32 = u32::MAX;

/// Records start at multiples of this many words, so that a handle reaches 8 GiB.
const ALIGNMENT: usize = 2;

/// The array is paid for in steps of this many words.
const STEP: usize = 1 << 14;

pub(crate) struct Records {
    words: Zeroed<AtomicU32>,
    used: AtomicUsize,
    /// Each record's handle, with its hash so that a table can grow without reading records.
    index: Shards<(u32, Value)>,
}

/// The words from the start of one record.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a>(&'a [AtomicU32]);

impl Records {
    pub fn new(memory: usize) -> Result<Records, Failure> {
        let most = (memory / 4).min(STORED as usize * ALIGNMENT);
        let words = reserve(most, Zeroed::reserve)?;
        Ok(Records { words, used: AtomicUsize::new(0), index: Shards::default() })
    }

    /// The words in use.
    pub fn words(&self) -> usize {
        self.used.load(Relaxed)
    }

    #[inline]
    pub fn get(&self, value: Value) -> Record<'_> {
        Record(&self.words[(value.to_bits() - STORED) as usize * ALIGNMENT..])
    }

    /// The handle of the record with these sorted options, if there is one.
    #[inline]
    pub fn find(&self, left: &[Value], right: &[Value]) -> Option<Value> {
        let content = form(left, right);
        let hash = digest(content.clone());
        let table = self.index.lock(spread(hash));
        let same =
            |&(other, value): &(u32, Value)| other == hash && self.holds(value, content.clone());
        table.find(spread(hash), same).map(|&(_, value)| value)
    }

    pub fn intern(
        &self,
        left: &[Value],
        right: &[Value],
        cuts: Cuts,
        lease: &Lease,
    ) -> Result<Value, Failure> {
        self.find_or_add(form(left, right), cuts, lease)
    }

    pub fn intern_nus(&self, nus: &Nus, cuts: Cuts, lease: &Lease) -> Result<Value, Failure> {
        let words: SmallVec<[u32; 16]> = nus.to_words().collect();
        let content = [NUS, words.len() as u32].into_iter().chain(words.iter().copied());
        self.find_or_add(content, cuts, lease)
    }

    /// The counts come first, so a record of another length differs before its end.
    #[inline]
    fn holds(&self, value: Value, mut content: impl Iterator<Item = u32>) -> bool {
        let mut words = self.get(value).0[COUNTS..].iter();
        content.all(|word| words.next().is_some_and(|held| held.load(Relaxed) == word))
    }

    fn find_or_add(
        &self,
        content: impl Iterator<Item = u32> + Clone,
        cuts: Cuts,
        lease: &Lease,
    ) -> Result<Value, Failure> {
        let hash = digest(content.clone());
        let mut table = self.index.lock(spread(hash));
        let same =
            |&(other, value): &(u32, Value)| other == hash && self.holds(value, content.clone());
        if let Some(&(_, value)) = table.find(spread(hash), same) {
            return Ok(value);
        }
        let rehash = |&(hash, _): &(u32, Value)| spread(hash);
        super::shards::make_room(&mut table, rehash, lease)?;
        let start = self.allocate(COUNTS + content.clone().count(), lease)?;
        let words = [cuts.left as u32, cuts.right as u32, 0].into_iter().chain(content);
        words.enumerate().for_each(|(index, word)| self.words[start + index].store(word, Relaxed));
        let value = Value::from_bits(STORED + (start / ALIGNMENT) as u32);
        table.insert_unique(spread(hash), (hash, value), rehash);
        Ok(value)
    }

    fn allocate(&self, length: usize, lease: &Lease) -> Result<usize, Failure> {
        loop {
            let start = self.used.load(Relaxed);
            let end = start + length.next_multiple_of(ALIGNMENT);
            if end > self.words.len() {
                return Err(Failure::Memory);
            }
            let bytes = 4 * (end.next_multiple_of(STEP) - start.next_multiple_of(STEP));
            if bytes > 0 {
                lease.grow(bytes)?;
            }
            if self.used.compare_exchange(start, end, Relaxed, Relaxed).is_ok() {
                return Ok(start);
            }
            lease.shrink(bytes);
        }
    }
}

#[inline]
fn form<'a>(left: &'a [Value], right: &'a [Value]) -> impl Iterator<Item = u32> + Clone {
    let options = left.iter().chain(right).map(|option| option.to_bits());
    [left.len() as u32, right.len() as u32].into_iter().chain(options)
}

#[inline]
fn digest(content: impl Iterator<Item = u32>) -> u32 {
    content.fold(0, |hash, word| mix(hash ^ u64::from(word))) as u32
}

#[inline]
fn spread(hash: u32) -> u64 {
    mix(hash.into())
}

impl<'a> Record<'a> {
    #[inline]
    fn word(self, index: usize) -> u32 {
        self.0[index].load(Relaxed)
    }

    #[inline]
    pub fn cuts(self) -> Cuts {
        Cuts { right: self.word(1) as i32, left: self.word(0) as i32 }
    }

    #[inline]
    pub fn is_nus(self) -> bool {
        self.word(COUNTS) == NUS
    }

    #[inline]
    pub fn is_number(self) -> bool {
        self.ups_and_nimber() == Some((0, 0))
    }

    /// Those parts of a `Nus`, which are quicker to read than its number.
    #[inline]
    pub fn ups_and_nimber(self) -> Option<(i64, u64)> {
        let part = |at| u64::from(self.word(at)) | u64::from(self.word(at + 1)) << 32;
        self.is_nus().then(|| (part(BODY) as i64, part(BODY + 2)))
    }

    pub fn nus(self) -> Option<Nus> {
        self.is_nus().then(|| {
            let body = BODY..BODY + self.word(COUNTS + 1) as usize;
            Nus::from_words(&body.map(|index| self.word(index)).collect::<SmallVec<[u32; 16]>>())
        })
    }

    /// Only for a record that is not a `Nus`.
    #[inline]
    pub fn options(self, side: Side) -> &'a [AtomicU32] {
        let middle = BODY + self.word(COUNTS) as usize;
        match side {
            Side::Left => &self.0[BODY..middle],
            Side::Right => &self.0[middle..middle + self.word(COUNTS + 1) as usize],
        }
    }

    /// The same as handles.
    #[inline]
    pub fn values(self, side: Side) -> impl Iterator<Item = Value> + use<'a> {
        self.options(side).iter().map(|word| Value::from_bits(word.load(Relaxed)))
    }

    /// The negative, if it has been worked out.
    pub fn negative(self) -> Option<Value> {
        Some(Value::from_bits(self.0[NEGATIVE].load(Acquire))).filter(|&known| known != Value::ZERO)
    }

    pub fn set_negative(self, negative: Value) {
        self.0[NEGATIVE].store(negative.to_bits(), Release);
    }
}
