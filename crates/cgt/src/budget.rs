//! The memory that values may take, and the ways in which work on them can end early.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use zermelo_core::Context;

/// The most options of a nimber that are ever listed.
pub(crate) const MAX_LISTED: u64 = 1 << 20;

/// The stack that one level of a recursion may use, with all that it calls.
const RED_ZONE: usize = 96 << 10;
const STACK_SEGMENT: usize = 512 << 10;

/// Why there is no answer. The store stays sound, and can be used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The budget is spent.
    #[error("the value is too large for the memory allowed; raise --memory")]
    Memory,
    /// The caller asked for a stop.
    #[error("interrupted")]
    Interrupted,
    /// A count of ups or a nimber has passed 64 bits.
    #[error("a nimber or a count of ups passes the limit of 64 bits")]
    Overflow,
    /// The answer needs each option of a vast nimber.
    #[error("this needs every option of a nimber, and the limit for that is *{MAX_LISTED}")]
    VastNimber,
}

/// The bytes that a store, and the tables built on it, may still take. Threads share it.
pub struct Budget {
    limit: usize,
    taken: AtomicUsize,
    stop: Arc<AtomicBool>,
}

impl Budget {
    pub(crate) fn new(context: &Context) -> Budget {
        let stop = Arc::clone(&context.stop);
        Budget { limit: context.memory(), taken: AtomicUsize::new(0), stop }
    }

    /// Accounts for bytes that are about to be allocated.
    pub fn take(&self, bytes: usize) -> Result<(), Failure> {
        let fits = |taken: usize| taken.checked_add(bytes).filter(|&taken| taken <= self.limit);
        self.taken.fetch_update(Relaxed, Relaxed, fits).map(drop).map_err(|_| Failure::Memory)
    }

    /// Accounts for bytes that were freed.
    pub fn give_back(&self, bytes: usize) {
        self.taken.fetch_sub(bytes, Relaxed);
    }

    /// The bytes taken.
    pub fn taken(&self) -> usize {
        self.taken.load(Relaxed)
    }

    /// The bytes not yet taken.
    pub fn spare(&self) -> usize {
        self.limit - self.taken()
    }

    /// A context for work beside the store: one thread, so many bytes, and the same stop.
    pub fn context(&self, bytes: usize) -> Context {
        Context { stop: Arc::clone(&self.stop), ..Context::new(1, bytes) }
    }

    /// Fails if the caller has asked for a stop.
    #[inline]
    pub fn check_stop(&self) -> Result<(), Failure> {
        if self.stop.load(Relaxed) { Err(Failure::Interrupted) } else { Ok(()) }
    }

    /// Runs one level of a recursion. When the stack is nearly full it goes on in a new segment,
    /// paid for from the budget, so depth is limited by memory alone.
    #[inline]
    pub fn deeper<T, E: From<Failure>>(
        &self,
        level: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.check_stop()?;
        if stacker::remaining_stack().is_some_and(|room| room >= RED_ZONE) {
            level()
        } else {
            self.on_new_stack(level)
        }
    }

    /// Runs work on a stack that the budget pays for, as it doesn't for a thread's own.
    #[cold]
    pub fn on_new_stack<T, E: From<Failure>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.take(STACK_SEGMENT)?;
        let result = stacker::grow(STACK_SEGMENT, work);
        self.give_back(STACK_SEGMENT);
        result
    }
}
