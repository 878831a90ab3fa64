//! How work on values keeps within its [`Context`]. Every recursion goes through
//! [`Store::deeper`], which heeds the stop, counts the step for progress, and leases more stack.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Context, Lease, Phase, Progress};

use crate::failure::Failure;
use crate::store::Store;

/// The stack that one level of a recursion may use, with all that it calls.
const RED_ZONE: usize = 96 << 10;
const STACK_SEGMENT: usize = 512 << 10;

/// A thread adds its steps to the store's count, and looks at the clock, after this many.
const STEPS_BETWEEN_REPORTS: u32 = 1 << 13;

thread_local! {
    static UNREPORTED_STEPS: Cell<u32> = const { Cell::new(0) };
}

impl Store {
    /// The job's memory, stop and observer.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// An empty lease, for a table that lives beside the store.
    pub(crate) fn new_lease(&self) -> Lease {
        self.context.account.lease_up_to(0)
    }

    /// The bytes that the store and the tables beside it hold.
    pub fn bytes(&self) -> usize {
        self.capacity.saturating_sub(self.context.memory())
    }

    /// About how many steps have been taken since the store was made.
    #[inline]
    pub(crate) fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    /// Counts one step of work, and fails if the job must end.
    #[inline]
    pub(crate) fn step(&self) -> Result<(), Failure> {
        let steps = UNREPORTED_STEPS.get() + 1;
        UNREPORTED_STEPS.set(steps % STEPS_BETWEEN_REPORTS);
        if self.context.interrupted() {
            return Err(Failure::Interrupted);
        }
        if steps == STEPS_BETWEEN_REPORTS { self.report_steps() } else { Ok(()) }
    }

    #[cold]
    fn report_steps(&self) -> Result<(), Failure> {
        let steps = self.steps.fetch_add(STEPS_BETWEEN_REPORTS.into(), Relaxed);
        self.context.report(Progress::new(Phase::Searching, steps));
        match () {
            _ if self.context.stopped() => Err(Failure::Interrupted),
            _ if steps >= self.last_step.load(Relaxed) => Err(Failure::Abandoned),
            _ => Ok(()),
        }
    }

    /// Runs work that fails with [`Failure::Abandoned`] after about so many steps.
    pub fn within_steps<T>(&self, steps: u64, work: impl FnOnce() -> T) -> T {
        // Where it gives up must not depend on earlier work.
        UNREPORTED_STEPS.set(0);
        let before = self.last_step.fetch_min(self.steps() + steps, Relaxed);
        let result = work();
        self.last_step.store(before, Relaxed);
        result
    }

    /// Runs one level of a recursion. When the stack is nearly full it goes on in a new segment,
    /// so depth is limited by memory alone.
    #[inline]
    pub fn deeper<T, E: From<Failure>>(
        &self,
        level: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.step()?;
        if stacker::remaining_stack().is_some_and(|room| room >= RED_ZONE) {
            level()
        } else {
            self.on_new_stack(level)
        }
    }

    /// Runs work on a stack that is leased, as a thread's own is not.
    #[cold]
    pub fn on_new_stack<T, E: From<Failure>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let _stack = self.context.lease(STACK_SEGMENT).map_err(Failure::from)?;
        stacker::grow(STACK_SEGMENT, work)
    }
}
