//! The canonical forms of small regions, worked out when they are first met.
//!
//! Finding a value fails when memory is spent or the job must end. The search then goes on without
//! it, and leaves the region on the board.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;
use zermelo_cgt::{Failure, Nus, Outcome, Side, Store, Value};
use zermelo_core::Context;

use super::memo::Memo;

/// The clock is read after this many new regions.
const REGIONS_BETWEEN_POLLS: u64 = 256;

/// A larger bank takes only numbers, ups and nimbers, since the canonical form of a sum can be vast.
const MAX_BANK_SIZE: u16 = 64;

/// The memory that is kept in hand for each region that has a value, when larger ones are taken on.
const BYTES_PER_REGION: usize = 2 << 10;

/// The rules of a game whose boards fall into independent regions.
pub trait Terrain {
    type Board: Copy + Send + Sync;

    /// Shows the board after each move, but for some that are dominated in any sum.
    fn moves(&self, board: Self::Board, side: Side, visit: impl FnMut(Self::Board));

    /// Shows each region that has a move.
    fn regions(&self, board: Self::Board, visit: impl FnMut(Self::Board));

    /// The image of a region that stands for all of them, and whether it is the negative.
    fn standard(&self, region: Self::Board) -> (Self::Board, bool);

    /// A key that no other board has.
    fn name(&self, board: Self::Board) -> impl AsRef<[u64]>;
}

/// The sum of the regions that have left the board. The mover is Left.
#[derive(Clone, Copy, Default)]
pub struct Bank {
    pub value: Value,
    /// The size of its canonical tree, in which a number, ups and a nimber are a leaf.
    size: u16,
    /// About four times its atomic weight.
    pub lean: i8,
}

impl Bank {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.value == Value::ZERO
    }
}

pub struct Values {
    pub store: Store,
    regions: Memo<0>,
    /// A value is here only when the store has all its followers, and their negatives.
    banks: Memo<0>,
    /// The job that is running, which may not be the one that made the store.
    pub job: Context,
    is_full: AtomicBool,
}

impl Values {
    pub fn new(context: &Context) -> Option<Values> {
        let endless = Context { stop: Arc::default(), deadline: None, ..context.quiet() };
        Some(Values {
            store: Store::new(&endless).ok()?,
            regions: Memo::new(context),
            banks: Memo::new(context),
            job: endless,
            is_full: AtomicBool::new(false),
        })
    }

    pub fn is_full(&self) -> bool {
        self.is_full.load(Relaxed)
    }

    /// Whether larger regions can be afforded: the `work` so far would pay so much for each that has a
    /// value, and there is memory for several times as many.
    pub fn can_reach_further(&self, work: u64, work_per_region: u64, context: &Context) -> bool {
        let regions = self.regions.count();
        (regions as u64) < work / work_per_region && regions < context.memory() / BYTES_PER_REGION
    }

    /// Does work that needs memory, unless some has failed for lack of it.
    pub fn attempt<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let result = if self.is_full() || self.job.stopped() { return None } else { work() };
        if result.is_none() && !self.job.stopped() {
            self.is_full.store(true, Relaxed);
        }
        result
    }

    /// The value of a region. It adds the regions that are new to `entered`.
    #[inline(always)]
    pub fn of<T: Terrain>(&self, rules: &T, region: T::Board, entered: &mut u64) -> Option<Value> {
        let (region, negated) = rules.standard(region);
        let value = match self.regions.get(rules.name(region).as_ref()) {
            Some((bits, _)) => Value::from_bits(bits as u32),
            None => self.attempt(|| self.of_new(rules, region, entered))?,
        };
        if negated { self.store.negative(value).ok() } else { Some(value) }
    }

    #[inline(never)]
    fn of_new<T: Terrain>(&self, rules: &T, region: T::Board, entered: &mut u64) -> Option<Value> {
        *entered += 1;
        if entered.is_multiple_of(REGIONS_BETWEEN_POLLS) && self.job.stopped() {
            return None;
        }
        let (mut options, mut failed) = (<[SmallVec<[Value; 32]>; 2]>::default(), false);
        for (side, options) in Side::BOTH.into_iter().zip(&mut options) {
            rules.moves(region, side, |after| {
                let mut sum = (!failed).then_some(Value::ZERO);
                rules.regions(after, |part| {
                    sum = sum
                        .and_then(|sum| self.store.add(sum, self.of(rules, part, entered)?).ok());
                });
                failed = sum.is_none();
                options.extend(sum);
            });
        }
        let value = if failed { return None } else { self.store.game(&options[0], &options[1]) };
        let value = value.ok()?;
        self.regions.set(rules.name(region).as_ref(), value.to_bits().into(), [])?;
        Some(value)
    }

    /// Whether the sum of a bank and a value is quick to find: one is a leaf, or the product of their
    /// sizes is at most `limit`.
    #[inline(always)]
    pub fn is_quick_sum(&self, bank: Bank, value: Value, limit: u32) -> bool {
        let is_within = |other: Bank| u32::from(bank.size) * u32::from(other.size) <= limit;
        bank.size <= 1 || self.store.is_nus(value) || self.bank(value).is_some_and(is_within)
    }

    /// A bank with one more value in it, unless it is too intricate to take that.
    #[inline(always)]
    pub fn deposit(&self, bank: Bank, value: Value) -> Option<Bank> {
        if value == Value::ZERO {
            Some(bank)
        } else if bank.size <= MAX_BANK_SIZE || self.store.is_nus(value) {
            self.bank(self.store.add(bank.value, value).ok()?)
        } else {
            None
        }
    }

    #[inline(always)]
    fn bank(&self, value: Value) -> Option<Bank> {
        match self.banks.get(&[value.to_bits().into()]) {
            Some((bits, _)) => Some(Bank { value, size: bits as u16, lean: (bits >> 16) as i8 }),
            None => self.attempt(|| self.new_bank(value)),
        }
    }

    #[inline(never)]
    fn new_bank(&self, value: Value) -> Option<Bank> {
        let (store, mut size) = (&self.store, 1u16);
        store.negative(value).ok()?;
        for side in Side::BOTH {
            for option in store.options(value, side).ok()? {
                size = size.saturating_add(self.bank(option)?.size);
            }
        }
        let (size, lean) = (if store.is_nus(value) { 1 } else { size }, self.lean(value).ok()?);
        let bits = u64::from(size) | u64::from(lean as u8) << 16;
        self.banks.set(&[value.to_bits().into()], bits, [])?;
        Some(Bank { value, size, lean })
    }

    /// How many of a ladder of ups, with and without a star, are below a value, less those above.
    fn lean(&self, value: Value) -> Result<i8, Failure> {
        let (store, mut lean) = (&self.store, 0);
        for (ups, nimber) in (-4..=4).flat_map(|ups| [(ups, 0), (ups, 1)]) {
            let rung = store.nus(&Nus { ups, nimber, ..Nus::default() })?;
            lean += store.compare(value, rung)?.map_or(0, |order| order as i8);
        }
        Ok(lean)
    }

    /// The bank as the opponent sees it.
    #[inline(always)]
    pub fn negative(&self, bank: Bank) -> Bank {
        let value = self.store.negative(bank.value).expect("it was negated when it was banked");
        Bank { value, lean: -bank.lean, ..bank }
    }

    /// The bank after each of Left's moves in it.
    #[inline(always)]
    pub fn moves(&self, bank: Bank) -> impl Iterator<Item = Bank> {
        let listed =
            |value| self.store.options(value, Side::Left).expect("they were listed before");
        let options = (!bank.is_empty()).then(|| listed(bank.value)).into_iter().flatten();
        options.map(|value| self.bank(value).unwrap_or(Bank { value, size: u16::MAX, lean: 0 }))
    }

    /// Whether Left wins the bank alone, moving first.
    #[inline(always)]
    pub fn wins(&self, bank: Bank) -> bool {
        matches!(self.store.outcome(bank.value), Outcome::Left | Outcome::First)
    }
}
