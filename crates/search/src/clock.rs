//! The clock and the node count of one run, which every algorithm reports to.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use zermelo_core::{Context, Phase, Progress, Score};

/// The caller stopped the run, or its time ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

pub struct SearchClock<'a> {
    context: &'a Context,
    started: Instant,
    /// The time since `started` at which the present phase must end.
    pub deadline: Duration,
    /// Whether the present phase is so short that it runs even after a stop.
    pub unstoppable: bool,
    /// The bounds on the score that reports show.
    pub scores: (Score, Score),
    /// The depth that reports show.
    pub depth: Option<u32>,
    nodes: AtomicU64,
}

impl<'a> SearchClock<'a> {
    pub fn start(context: &'a Context) -> SearchClock<'a> {
        SearchClock {
            context,
            started: Instant::now(),
            deadline: Duration::MAX,
            unstoppable: false,
            scores: (0, 0),
            depth: None,
            nodes: AtomicU64::new(0),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The moment by which `part` of the time up to the deadline will have gone.
    pub fn part_of_time_left(&self, part: f64) -> Duration {
        if self.deadline == Duration::MAX {
            return self.deadline;
        }
        let now = self.elapsed();
        now + self.deadline.saturating_sub(now).mul_f64(part)
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Reports progress if a report is due, and says whether to go on.
    pub fn check(&self) -> Result<(), Stopped> {
        let elapsed = self.elapsed();
        let (scores, depth) = (Some(self.scores), self.depth);
        self.context.report(Progress {
            scores,
            depth,
            ..Progress::new(Phase::Searching, self.nodes())
        });
        if self.is_over_at(elapsed) { Err(Stopped) } else { Ok(()) }
    }

    /// Whether the present phase must end. It takes no lock, so threads may ask often.
    pub fn is_over(&self) -> bool {
        self.is_over_at(self.elapsed())
    }

    fn is_over_at(&self, elapsed: Duration) -> bool {
        (self.context.stopped() || elapsed >= self.deadline) && !self.unstoppable
    }
}

/// One thread's node count, which reaches the clock in batches.
pub struct Tally<'a> {
    clock: &'a SearchClock<'a>,
    pending: u64,
    /// The positions entered and the moves listed since the clock was checked.
    work: usize,
}

impl<'a> Tally<'a> {
    pub fn new(clock: &'a SearchClock<'a>) -> Tally<'a> {
        Tally { clock, pending: 0, work: 0 }
    }

    /// Counts a position, and now and then checks the clock.
    #[inline]
    pub fn enter(&mut self) -> Result<(), Stopped> {
        self.pending += 1;
        self.listed(1)
    }

    /// Counts moves towards the next check, since each may have been evaluated.
    #[inline]
    pub fn listed(&mut self, moves: usize) -> Result<(), Stopped> {
        self.work += moves;
        if self.work < 256 {
            return Ok(());
        }
        self.work = 0;
        self.clock.count(std::mem::take(&mut self.pending));
        self.clock.check()
    }
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.clock.count(self.pending);
    }
}
