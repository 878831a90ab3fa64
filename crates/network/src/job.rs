//! What one piece of work on a network may use.

use rayon::{ThreadPool, ThreadPoolBuilder};
use zermelo_core::{Context, Phase, Progress};

use crate::{DynRules, Error};

/// One piece of work on the network that play reaches from a position.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The game.
    pub rules: &'a dyn DynRules,
    /// The key of the first position.
    pub start: &'a [u64],
    /// Whether the images of a position count as one.
    pub symmetric: bool,
    /// The threads, the memory, the stop and the deadline.
    pub context: &'a Context,
}

impl Job<'_> {
    /// Says whether to go on.
    pub fn check(&self) -> Result<(), Error> {
        if self.context.stopped() {
            return Err(Error::Interrupted);
        }
        Ok(self.rules.check_fault()?)
    }

    /// Says how many positions the phase has dealt with.
    pub fn report(&self, phase: Phase, positions: u64) {
        self.context.report(Progress::new(phase, positions));
    }

    /// Runs `work` with the job's threads as rayon's.
    pub fn on_threads<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let (mut work, mut result) = (Some(work), None);
        self.in_pool(&mut || result = work.take().map(|work| work()))?;
        result.expect("the pool runs its work")
    }

    /// Its type names no work, so rayon's part is compiled once.
    fn in_pool(&self, work: &mut (dyn FnMut() + Send)) -> Result<(), Error> {
        let pool: ThreadPool = (ThreadPoolBuilder::new().num_threads(self.context.threads).build())
            .map_err(|error| Error::Io(format!("can't start threads: {error}")))?;
        pool.install(work);
        Ok(())
    }
}
