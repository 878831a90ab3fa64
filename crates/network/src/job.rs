//! What one piece of work on a network may use.

use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};
use zermelo_core::Context;

use crate::{DynRules, Error};

/// What a job is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Listing positions.
    Tracking,
    /// Working back from the leaves.
    Colouring,
    /// Reading a stored network through.
    Reading,
}

/// One piece of work on the network that play reaches from a position.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The game.
    pub rules: &'a dyn DynRules,
    /// The key of the first position.
    pub start: &'a [u64],
    /// Whether the images of a position count as one.
    pub symmetric: bool,
    /// The threads, the memory and the stop.
    pub context: &'a Context,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// Hears how many positions the phase has dealt with.
    pub watch: &'a (dyn Fn(Phase, u64) + Sync),
}

impl Job<'_> {
    /// Says whether to go on.
    pub fn check(&self) -> Result<(), Error> {
        if self.context.stopped()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(Error::Interrupted);
        }
        Ok(self.rules.check_fault()?)
    }

    /// Runs `work` with the job's threads as rayon's.
    pub fn on_threads<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let pool: ThreadPool = (ThreadPoolBuilder::new().num_threads(self.context.threads).build())
            .map_err(|error| Error::Io(format!("can't start threads: {error}")))?;
        pool.install(work)
    }
}
