//! The account of a job's memory. Whatever holds much memory holds a lease on it.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// An account has too few bytes left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the job is too large for the memory allowed; raise --memory")]
pub struct OutOfMemory;

/// Bytes that can be leased. Clones share them.
#[derive(Clone, Debug)]
pub struct Account(Arc<Balance>);

#[derive(Debug)]
struct Balance {
    free: AtomicUsize,
    /// The bytes themselves, if they are a part of a larger account.
    _source: Option<Lease>,
}

impl Account {
    /// An account of this many bytes.
    pub fn new(bytes: usize) -> Account {
        Account(Arc::new(Balance { free: bytes.into(), _source: None }))
    }

    /// The bytes that nobody has leased.
    #[inline]
    pub fn free(&self) -> usize {
        self.0.free.load(Relaxed)
    }

    /// Takes exactly `bytes`.
    pub fn lease(&self, bytes: usize) -> Result<Lease, OutOfMemory> {
        let lease = self.lease_up_to(0);
        lease.grow(bytes).map(|()| lease)
    }

    /// Takes `bytes`, or all that is free if that is less.
    pub fn lease_up_to(&self, bytes: usize) -> Lease {
        let before = self.0.free.update(Relaxed, Relaxed, |free| free.saturating_sub(bytes));
        Lease { account: self.clone(), bytes: bytes.min(before).into() }
    }
}

/// An account of the lease's bytes. They go back when its last clone and its last lease are dropped.
impl From<Lease> for Account {
    fn from(lease: Lease) -> Account {
        Account(Arc::new(Balance { free: lease.bytes().into(), _source: Some(lease) }))
    }
}

/// Bytes taken from an account, until it is dropped. Threads may share it.
#[derive(Debug)]
pub struct Lease {
    account: Account,
    bytes: AtomicUsize,
}

impl Lease {
    /// An empty lease that can always grow, for work that has no cap.
    pub fn unlimited() -> Lease {
        Account::new(usize::MAX).lease_up_to(0)
    }

    /// The bytes that it holds.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Takes `more` bytes, before they are allocated.
    pub fn grow(&self, more: usize) -> Result<(), OutOfMemory> {
        let taken = self.account.0.free.try_update(Relaxed, Relaxed, |free| free.checked_sub(more));
        taken.map_err(|_| OutOfMemory)?;
        self.bytes.fetch_add(more, Relaxed);
        Ok(())
    }

    /// Grows to `bytes`, unless it already holds as many.
    #[inline]
    pub fn grow_to(&self, bytes: usize) -> Result<(), OutOfMemory> {
        bytes.checked_sub(self.bytes()).map_or(Ok(()), |more| self.grow(more))
    }

    /// Gives back bytes that were freed.
    pub fn shrink(&self, fewer: usize) {
        let before = self.bytes.update(Relaxed, Relaxed, |bytes| bytes.saturating_sub(fewer));
        self.account.0.free.fetch_add(fewer.min(before), Relaxed);
    }

    /// Grows or shrinks to `bytes`. If it can't grow that far, it stays as it is.
    pub fn resize(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.shrink(self.bytes().saturating_sub(bytes));
        self.grow(bytes - self.bytes())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink(usize::MAX);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leases_never_pass_the_account_and_come_back_when_dropped() {
        let account = Account::new(100);
        let mut first = account.lease(60).unwrap();
        assert_eq!(account.lease(41).unwrap_err(), OutOfMemory);
        assert_eq!(account.lease_up_to(70).bytes(), 40);
        assert_eq!((first.resize(101), first.bytes()), (Err(OutOfMemory), 60));
        first.resize(10).unwrap();
        assert_eq!(account.free(), 90);
        drop(first);
        assert_eq!(account.free(), 100);
    }

    #[test]
    fn a_part_is_held_for_as_long_as_any_lease_on_it() {
        let whole = Account::new(100);
        let inner = Account::from(whole.lease_up_to(30)).lease(5).unwrap();
        assert_eq!(whole.free(), 70);
        drop(inner);
        assert_eq!(whole.free(), 100);
    }
}
