//! The counts of nodes and of work that every search reports to, and its test of whether to go on.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Context, Crew, Phase, Progress, Score};

use crate::limits::UNLIMITED;
use crate::threads::on_threads;

/// A search met a stop, its deadline or its limit of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// Counts nodes, which are positions entered, and *work*, which also counts the moves listed.
pub struct SearchClock {
    /// The stop, the deadline, the memory, and who hears of progress.
    pub context: Context,
    /// The count of work at which the present step must end.
    pub work_limit: u64,
    /// Whether the real deadline has passed, so that a search should start nothing large.
    pub in_overtime: bool,
    /// The bounds on the score that reports show.
    pub scores: (Score, Score),
    /// The depth that reports show.
    pub depth: Option<u32>,
    nodes: AtomicU64,
    work: AtomicU64,
}

impl SearchClock {
    /// A clock that has counted nothing.
    pub fn start(context: &Context) -> SearchClock {
        SearchClock {
            context: context.clone(),
            work_limit: UNLIMITED,
            in_overtime: false,
            scores: (0, 0),
            depth: None,
            nodes: AtomicU64::new(0),
            work: AtomicU64::new(0),
        }
    }

    /// The positions entered so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The work done so far.
    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Counts positions entered.
    pub fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Counts work.
    pub fn spend(&self, work: u64) {
        self.work.fetch_add(work, Relaxed);
    }

    /// Reports progress if a report is due, and says whether to go on.
    pub fn check(&self) -> Result<(), Stopped> {
        let (scores, depth) = (Some(self.scores), self.depth);
        let progress = Progress::new(Phase::Searching, self.nodes());
        self.context.report(Progress { scores, depth, ..progress });
        if self.is_over() || self.work() >= self.work_limit { Err(Stopped) } else { Ok(()) }
    }

    /// Whether a stop or the deadline has come. It takes no lock, so threads may ask often.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.context.stopped()
    }
}

impl Crew for SearchClock {
    fn context(&self) -> &Context {
        &self.context
    }

    fn report(&self, nodes: u64, work: u64) -> bool {
        self.count(nodes);
        self.spend(work);
        self.check().is_ok()
    }

    fn on_each_thread(&self, work: &(dyn Fn() + Sync)) {
        on_threads(self.context.threads, work);
    }
}

/// The work between a thread's checks of the clock.
const CHECK_WORK: usize = 256;

/// One thread's counts, which reach the clock in batches.
pub struct Tally<'a> {
    clock: &'a SearchClock,
    /// All the positions that it has counted.
    pub entered: u64,
    reported: u64,
    /// The positions entered and the moves listed since the clock was checked.
    work: usize,
}

impl<'a> Tally<'a> {
    pub fn new(clock: &'a SearchClock) -> Tally<'a> {
        Tally { clock, entered: 0, reported: 0, work: 0 }
    }

    /// Counts a position, and now and then checks the clock.
    #[inline]
    pub fn enter(&mut self) -> Result<(), Stopped> {
        self.enter_all(1)
    }

    /// The same for several.
    #[inline]
    pub fn enter_all(&mut self, positions: usize) -> Result<(), Stopped> {
        self.entered += positions as u64;
        self.listed(positions)
    }

    /// How many positions make the next check due.
    pub fn room(&self) -> u64 {
        (CHECK_WORK - self.work) as u64
    }

    /// Counts moves towards the next check, since each may have been evaluated.
    #[inline]
    pub fn listed(&mut self, moves: usize) -> Result<(), Stopped> {
        self.work += moves;
        if self.work < CHECK_WORK {
            return Ok(());
        }
        self.report();
        self.clock.check()
    }

    fn report(&mut self) {
        self.clock.count(self.entered - std::mem::replace(&mut self.reported, self.entered));
        self.clock.spend(std::mem::take(&mut self.work) as u64);
    }
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.report();
    }
}
