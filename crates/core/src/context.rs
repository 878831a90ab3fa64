//! All that a job may use, and all that may end it: threads, memory, a stop and a deadline.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::account::{Account, Lease, OutOfMemory};
use crate::progress::{Progress, Watch};

/// What a job may use, and how its caller keeps in touch with it. Clones share the memory and the
/// stop.
#[derive(Clone)]
pub struct Context {
    /// How many threads may work, at least 1.
    pub threads: usize,
    /// The memory.
    pub account: Account,
    /// Whether vector instructions may be used where the processor has them.
    pub simd: bool,
    /// Set from any thread, it ends the job soon, with what is proved so far.
    pub stop: Arc<AtomicBool>,
    /// When the job must end.
    pub deadline: Option<Instant>,
    /// Who hears of progress.
    pub watch: Option<Arc<Watch>>,
}

impl Context {
    /// A job with no deadline, that nobody watches.
    pub fn new(threads: usize, memory: usize) -> Context {
        let (account, stop) = (Account::new(memory), Arc::default());
        Context { threads, account, simd: true, stop, deadline: None, watch: None }
    }

    /// Whether the job must end, by a stop or by its deadline.
    #[inline]
    pub fn stopped(&self) -> bool {
        self.interrupted() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the caller has asked for a stop.
    #[inline]
    pub fn interrupted(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// The same, for work that may take `time` from now, within the present deadline.
    #[must_use]
    pub fn within(&self, time: Duration) -> Context {
        let ends = [self.deadline, Instant::now().checked_add(time)];
        Context { deadline: ends.into_iter().flatten().min(), ..self.clone() }
    }

    /// The bytes that nothing has leased. Work that ends before anything else can ask may use
    /// them without a lease.
    #[inline]
    pub fn memory(&self) -> usize {
        self.account.free()
    }

    /// Takes bytes until the lease is dropped.
    pub fn lease(&self, bytes: usize) -> Result<Lease, OutOfMemory> {
        self.account.lease(bytes)
    }

    /// The same, for work that has `bytes` to itself, or all that is free if that is less. They
    /// come back when it is dropped.
    #[must_use]
    pub fn up_to(&self, bytes: usize) -> Context {
        Context { account: self.account.lease_up_to(bytes).into(), ..self.clone() }
    }

    /// As [`up_to`](Context::up_to), with one of `parts` equal parts of what is free.
    #[must_use]
    pub fn part(&self, parts: usize) -> Context {
        self.up_to(self.memory() / parts.max(1))
    }

    /// Passes on progress, if a report is due.
    pub fn report(&self, progress: Progress) {
        if let Some(watch) = &self.watch {
            watch.report(&progress);
        }
    }

    /// Tells the caller what a person should know while the job goes on.
    pub fn notify(&self, text: &str) {
        if let Some(watch) = &self.watch {
            watch.observer.notice(text);
        }
    }

    /// The same, for work whose progress is timed from now.
    #[must_use]
    pub fn restarted(&self) -> Context {
        let watch = self.watch.as_ref().map(|watch| Watch::start(Arc::clone(&watch.observer)));
        Context { watch, ..self.clone() }
    }

    /// The same, for a part of a job that reports nothing of its own.
    #[must_use]
    pub fn quiet(&self) -> Context {
        Context { watch: None, ..self.clone() }
    }
}
