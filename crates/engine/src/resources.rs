//! The threads and memory that a job may use, and the ways to watch it and to stop it.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};
use zermelo_core::{Context, ProgressHook};

use crate::{Error, ErrorKind, Score, ScoreBounds};

const REPORT_EVERY: Duration = Duration::from_millis(100);
const WATCH_EVERY: Duration = Duration::from_millis(10);

const MAX_THREADS: usize = 1024;

/// The memory of the program itself. How much of its code is resident depends on how the system
/// pages files in, so under a small cap it is left all but a small part.
const PROGRAM_BYTES: u64 = 24 << 20;
const MIN_PART: u64 = 6;

/// The memory of each thread's stack.
const THREAD_BYTES: u64 = 256 << 10;

/// The least memory in which a job starts.
pub const MIN_BYTES: u64 = 12 << 20;

/// The memory to use where the system doesn't say what is free.
const FALLBACK_BYTES: u64 = 512 << 20;

/// What a job may use. The environment variable `ZERMELO_SIMD=off` rules out vector instructions.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Resources {
    /// How many threads may work, from 1 to 1,024. The default is one for each core.
    pub threads: Option<usize>,
    /// The most bytes to hold in memory, at least 12 MiB. The default is half of what is free,
    /// within any cgroup limit. A job takes memory only as it needs it.
    pub memory: Option<u64>,
    /// Ends the job early. Clones of these resources share it.
    pub stop: Stop,
    progress: Option<Report>,
}

/// A way to end a job from another thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Makes jobs end soon, with what they have proved, until [`reset`](Stop::reset).
    pub fn request(&self) {
        self.0.store(true, SeqCst);
    }

    /// Whether a stop is requested.
    pub fn is_requested(&self) -> bool {
        self.0.load(SeqCst)
    }

    /// Lets jobs run again.
    pub fn reset(&self) {
        self.0.store(false, SeqCst);
    }
}

/// A stop that is requested while the flag is set, as a signal handler can set it.
impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Stop {
        Stop(flag)
    }
}

type Report = Arc<dyn Fn(&Progress) + Send + Sync>;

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
}

/// How far a job has got.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// While it is searching: what is proved so far, from the side of the player to move.
    pub bounds: Option<ScoreBounds>,
    /// The positions that the phase has dealt with so far.
    pub nodes: u64,
    /// The time since the job began.
    pub elapsed: Duration,
    /// A guess at the time still to go, where the size of the job is known.
    pub remaining: Option<Duration>,
    /// The depth being searched, while it is estimating and not proving.
    pub depth: Option<u32>,
}

impl Resources {
    /// Has `report` called about ten times a second, from one of the job's threads.
    pub fn on_progress(&mut self, report: impl Fn(&Progress) + Send + Sync + 'static) {
        self.progress = Some(Arc::new(report));
    }

    /// Passes on the progress of work that starts now: its phase, the positions done, and those left.
    pub(crate) fn watch(&self) -> impl Fn(Phase, u64, Option<u64>) + Sync + use<> {
        let (report, started, last) =
            (self.progress.clone(), Instant::now(), Mutex::new(Duration::ZERO));
        move |phase, nodes, left| {
            let elapsed = started.elapsed();
            if let (Some(report), Ok(mut last)) = (&report, last.try_lock())
                && elapsed >= *last + REPORT_EVERY
            {
                *last = elapsed;
                let seconds = left.map(|left| elapsed.as_secs_f64() * left as f64 / nodes as f64);
                let remaining =
                    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                report(&Progress { phase, bounds: None, nodes, elapsed, remaining, depth: None });
            }
        }
    }

    /// Those of a part of a job, which reports no progress, while the job holds `held` bytes.
    pub(crate) fn quiet_beside(&self, held: u64) -> Resources {
        let memory = self.memory.map(|memory| memory.saturating_sub(held).max(MIN_BYTES));
        Resources { memory, progress: None, ..self.clone() }
    }

    /// The same as [`watch`](Resources::watch), for work on a network.
    pub(crate) fn network_watch(&self) -> impl Fn(zermelo_network::Phase, u64) + Sync + use<> {
        let watch = self.watch();
        move |phase, nodes| {
            let phase = match phase {
                zermelo_network::Phase::Tracking => Phase::Tracking,
                zermelo_network::Phase::Colouring => Phase::Colouring,
                zermelo_network::Phase::Reading => Phase::Reading,
            };
            watch(phase, nodes, None);
        }
    }

    /// Runs `work` with a stop of its own, which comes after `time` or with this one.
    pub(crate) fn within<T>(&self, time: Duration, work: impl FnOnce(&Resources) -> T) -> T {
        let (limited, started) =
            (Resources { stop: Stop::default(), ..self.clone() }, Instant::now());
        let (working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let (outer, inner) = (&self.stop, &limited.stop);
            scope.spawn(move || {
                while started.elapsed() < time && !outer.is_requested() {
                    if done.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Disconnected) {
                        return;
                    }
                }
                inner.request();
            });
            let _working = working;
            work(&limited)
        })
    }

    #[doc(hidden)]
    pub fn context(&self) -> Result<Context, Error> {
        self.context_beside(0)
    }

    /// What a job may use while `held` bytes are taken by something else.
    pub(crate) fn context_beside(&self, held: u64) -> Result<Context, Error> {
        self.context_for(held, None)
    }

    /// The same, for a game whose scores are over `denominator`.
    pub(crate) fn context_for(
        &self,
        held: u64,
        denominator: Option<u64>,
    ) -> Result<Context, Error> {
        let cores =
            || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        let threads = self.threads.unwrap_or_else(cores);
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::bad_input(format!(
                "the threads must number 1 to {MAX_THREADS}, not {threads}"
            )));
        }
        let memory = match (self.memory, free_memory()) {
            (Some(memory), _) if memory < MIN_BYTES + held => {
                let message = format!(
                    "{memory} bytes of memory are too few; this job needs {}M to start",
                    (MIN_BYTES + held).div_ceil(1 << 20)
                );
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
            // A table that grew past what is free would only get the process killed.
            (Some(memory), free) => (memory - held).min(free.map_or(memory, |free| free / 10 * 9)),
            (None, free) => free.map_or(FALLBACK_BYTES, |free| free / 2),
        };
        let spare = memory.saturating_sub(PROGRAM_BYTES).max(memory.max(MIN_BYTES) / MIN_PART);
        let threads = (threads as u64).min(spare / 2 / THREAD_BYTES);
        Ok(Context {
            threads: threads as usize,
            memory: usize::try_from(spare - threads * THREAD_BYTES).unwrap_or(usize::MAX / 4),
            simd: may_use_simd(),
            stop: Arc::clone(&self.stop.0),
            progress: self.progress.clone().map(|report| -> ProgressHook {
                Arc::new(move |progress| {
                    let zermelo_core::Progress { lower, upper, nodes, elapsed, depth } = *progress;
                    let [lower, upper] =
                        [lower, upper].map(|score| Score::over(score, denominator));
                    let bounds = Some(ScoreBounds { lower, upper });
                    report(&Progress {
                        phase: Phase::Searching,
                        bounds,
                        nodes,
                        elapsed,
                        remaining: None,
                        depth,
                    });
                })
            }),
        })
    }
}

pub fn may_use_simd() -> bool {
    !std::env::var("ZERMELO_SIMD").is_ok_and(|value| value.eq_ignore_ascii_case("off"))
}

/// The bytes that the process could take without swapping or passing its cgroup's limit.
fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let free = Some(system.available_memory()).filter(|&free| free > 0)?;
    let in_cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        let limits = system.process(pid)?.cgroup_limits().or_else(|| system.cgroup_limits())?;
        Some(limits.total_memory.saturating_sub(limits.rss))
    });
    Some(in_cgroup.map_or(free, |in_cgroup| in_cgroup.min(free)))
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resources")
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
