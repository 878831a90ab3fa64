//! How a job tells its caller what it is doing.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::score::Score;

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// What a job is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Searching from one position.
    Searching,
    /// Listing the positions of a network.
    Tracking,
    /// Working back from its leaves.
    Colouring,
    /// Reading a stored network through.
    Reading,
    /// Writing positions out.
    Writing,
}

/// How far a job has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// The positions that the phase has dealt with so far.
    pub nodes: u64,
    /// Those still to come, if that is known.
    pub left: Option<u64>,
    /// What a search has proved of the score: at least the first, and at most the second.
    pub scores: Option<(Score, Score)>,
    /// The depth being searched, while a search is estimating and not proving.
    pub depth: Option<u32>,
}

impl Progress {
    /// A count, and no more.
    pub fn new(phase: Phase, nodes: u64) -> Progress {
        Progress { phase, nodes, left: None, scores: None, depth: None }
    }
}

/// The caller of a job. Any of the job's threads may call it.
pub trait Observer: Send + Sync {
    /// Hears of progress about ten times a second, with the time since the work began.
    fn progress(&self, progress: &Progress, elapsed: Duration);

    /// Hears what a person should know while the job goes on, such as that it is out of reach.
    fn notice(&self, text: &str);
}

/// An observer, and the clock that spaces its reports.
pub struct Watch {
    /// Who hears.
    pub observer: Arc<dyn Observer>,
    started: Instant,
    last: Mutex<Duration>,
}

impl Watch {
    /// Starts the clock.
    pub fn start(observer: Arc<dyn Observer>) -> Arc<Watch> {
        Arc::new(Watch { observer, started: Instant::now(), last: Mutex::default() })
    }

    pub(crate) fn report(&self, progress: &Progress) {
        let elapsed = self.started.elapsed();
        if let Ok(mut last) = self.last.try_lock()
            && elapsed >= *last + REPORT_EVERY
        {
            *last = elapsed;
            self.observer.progress(progress, elapsed);
        }
    }
}
