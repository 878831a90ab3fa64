//! The store: every canonical form once, with what is known of their sums and their order.

mod comparisons;
mod records;
mod shards;

use std::slice;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use smallvec::SmallVec;
use zermelo_core::{Context, Lease};

use crate::cuts::Cuts;
use crate::value::UNIT_BITS;
use crate::{Dyadic, Failure, Nus, Side, Value};
use comparisons::Comparisons;
use records::Records;
pub(crate) use shards::{Memo, make_room};

/// A list of options, which is seldom long enough to allocate.
pub(crate) type List = SmallVec<[Value; 12]>;

/// The canonical forms met so far. Any number of threads may use it at once.
pub struct Store {
    pub(crate) context: Context,
    /// The bytes that were free when it was made.
    pub(crate) capacity: usize,
    /// What its own tables hold.
    pub(crate) lease: Lease,
    pub(crate) steps: AtomicU64,
    /// The count of steps at which work is abandoned.
    pub(crate) last_step: AtomicU64,
    pub(crate) records: Records,
    pub(crate) comparisons: Comparisons,
    pub(crate) sums: Memo,
    /// The stops that a record's cuts are too coarse to give.
    pub(crate) fine_stops: Memo,
}

impl Store {
    /// An empty store that keeps within the context's memory, and obeys its stop.
    pub fn new(context: &Context) -> Result<Store, Failure> {
        let (capacity, lease) = (context.memory(), context.lease(0)?);
        Ok(Store {
            records: Records::new(capacity)?,
            comparisons: Comparisons::new(capacity, &lease)?,
            sums: Memo::default(),
            fine_stops: Memo::default(),
            context: context.clone(),
            capacity,
            lease,
            steps: AtomicU64::new(0),
            last_step: AtomicU64::new(u64::MAX),
        })
    }

    /// Frees what only saves time. Every handle stays good.
    pub fn forget_sums(&self) {
        self.sums.clear(&self.lease);
    }

    /// An integer.
    #[inline]
    pub fn integer(&self, integer: i64) -> Result<Value, Failure> {
        Value::pack(integer.saturating_mul(1 << UNIT_BITS), 0, 0)
            .map_or_else(|| self.number(integer.into()), Ok)
    }

    /// A number.
    pub fn number(&self, number: Dyadic) -> Result<Value, Failure> {
        self.nus(&number.into())
    }

    /// `*nimber`.
    pub fn nimber(&self, nimber: u64) -> Result<Value, Failure> {
        self.nus(&Nus { nimber, ..Nus::default() })
    }

    /// A number plus ups plus a nimber.
    pub fn nus(&self, nus: &Nus) -> Result<Value, Failure> {
        if nus.number.exponent() <= UNIT_BITS
            && let Ok(units) = i64::try_from(nus.number.floor_scaled(UNIT_BITS))
            && let Some(small) = Value::pack(units, nus.ups, nus.nimber)
        {
            return Ok(small);
        }
        self.records.intern_nus(nus, Cuts::of_nus(nus), &self.lease)
    }

    /// The three parts of a game that is a number plus ups plus a nimber.
    pub fn as_nus(&self, value: Value) -> Option<Nus> {
        match value.small() {
            Some(small) => Some(Nus {
                number: Dyadic::new(small.units, UNIT_BITS),
                ups: small.ups.into(),
                nimber: small.nimber.into(),
            }),
            None => self.records.get(value).nus(),
        }
    }

    /// The number that a game is, if it is one.
    pub fn as_number(&self, value: Value) -> Option<Dyadic> {
        self.as_nus(value).filter(Nus::is_number).map(|nus| nus.number)
    }

    /// Whether a game is a number plus ups plus a nimber.
    #[inline]
    pub fn is_nus(&self, value: Value) -> bool {
        value.small().is_some() || self.records.get(value).is_nus()
    }

    /// Whether a game is a number.
    #[inline]
    pub fn is_number(&self, value: Value) -> bool {
        match value.small() {
            Some(small) => small.ups == 0 && small.nimber == 0,
            None => self.records.get(value).is_number(),
        }
    }

    /// One side's options in the canonical form.
    #[inline]
    pub fn options(&self, value: Value, side: Side) -> Result<Options<'_>, Failure> {
        Ok(Options(if self.is_nus(value) {
            Source::Made(self.nus_options(value, side)?.into_iter())
        } else {
            Source::Stored(self.records.get(value).options(side).iter())
        }))
    }

    /// The handle of a canonical form that is not a number plus ups plus a nimber. The lists are
    /// sorted.
    pub(crate) fn intern(&self, left: &[Value], right: &[Value]) -> Result<Value, Failure> {
        let cuts = self.cuts_of_form(left, right);
        let value = self.records.intern(left, right, cuts, &self.lease)?;
        self.comparisons.keep_up_with(self.records.words(), &self.lease);
        Ok(value)
    }
}

/// One side's options in a canonical form.
pub struct Options<'a>(Source<'a>);

enum Source<'a> {
    Stored(slice::Iter<'a, AtomicU32>),
    Made(smallvec::IntoIter<[Value; 12]>),
}

impl Iterator for Options<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match &mut self.0 {
            Source::Stored(words) => words.next().map(|word| Value::from_bits(word.load(Relaxed))),
            Source::Made(values) => values.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.0 {
            Source::Stored(words) => words.size_hint(),
            Source::Made(values) => values.size_hint(),
        }
    }
}

impl ExactSizeIterator for Options<'_> {}

/// Spreads a key over all 64 bits.
#[inline]
pub(crate) fn mix(key: u64) -> u64 {
    let product = u128::from(key ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Address space for up to `most` items, or fewer where the system limits it.
fn reserve<T>(most: usize, map: impl Fn(usize) -> std::io::Result<T>) -> Result<T, Failure> {
    (0..16).find_map(|halvings| map(most >> halvings).ok()).ok_or(Failure::Memory)
}
