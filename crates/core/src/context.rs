//! The resources of one run, and the ways to watch it and to stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Score;

/// How far a run has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The score is proved to be at least this.
    pub lower: Score,
    /// The score is proved to be at most this.
    pub upper: Score,
    /// The positions entered so far.
    pub nodes: u64,
    /// The time since the run began.
    pub elapsed: Duration,
    /// The depth being searched, while the run is estimating and not proving.
    pub depth: Option<u32>,
}

/// Hears of a run's progress several times a second.
pub type ProgressHook = Arc<dyn Fn(&Progress) + Send + Sync>;

/// What a run may use, and how its caller keeps in touch with it.
#[derive(Clone)]
pub struct Context {
    /// How many threads may work, at least 1.
    pub threads: usize,
    /// The bytes that the run's tables may take.
    pub memory: usize,
    /// Whether vector instructions may be used where the processor has them.
    pub simd: bool,
    /// Set from any thread, it ends the run soon, with what is proved so far.
    pub stop: Arc<AtomicBool>,
    /// Who to tell of progress.
    pub progress: Option<ProgressHook>,
}

impl Context {
    /// A run that nobody watches.
    pub fn new(threads: usize, memory: usize) -> Context {
        Context { threads, memory, simd: true, stop: Arc::default(), progress: None }
    }

    /// Whether the caller has asked the run to end.
    #[inline]
    pub fn stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
