//! The threads and memory that a job may use, and the ways to watch it and to stop it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};
use zermelo_core::text::TextFormat;
use zermelo_core::{Account, Context, Observer, Watch};

pub use zermelo_core::Phase;

use crate::{Error, ErrorKind, Score, ScoreBounds};

const MAX_THREADS: usize = 1024;

/// The memory of the program itself. How much of its code is resident depends on how the system
/// pages files in, so under a small cap it is left all but a small part.
const PROGRAM_BYTES: u64 = 24 << 20;
const MIN_PART: u64 = 6;

/// The memory of each thread's stack.
const THREAD_BYTES: u64 = 256 << 10;

/// The least memory in which a job starts.
pub const MIN_BYTES: u64 = 12 << 20;

/// An input that is read whole takes about so many times its size. One of the second size always fits.
const INPUT_COPIES: u64 = 3;
const MIN_INPUT_BYTES: u64 = 256 << 10;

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
    listeners: Listeners,
    deadline: Option<Instant>,
    /// The job that these are a part of. Its threads and memory then stand for those above.
    parent: Option<Context>,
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

type Hook<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// Who hears of a job.
#[derive(Clone, Default)]
struct Listeners {
    progress: Hook<Progress>,
    notice: Hook<str>,
    /// What the game's scores are over.
    denominator: Option<u64>,
}

impl Observer for Listeners {
    fn progress(&self, progress: &zermelo_core::Progress, elapsed: Duration) {
        let zermelo_core::Progress { phase, nodes, left, scores, depth } = *progress;
        let score = |numerator| Score::over(numerator, self.denominator);
        let bounds =
            scores.map(|(lower, upper)| ScoreBounds { lower: score(lower), upper: score(upper) });
        let seconds = left.map(|left| elapsed.as_secs_f64() * left as f64 / nodes as f64);
        let remaining = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        if let Some(report) = &self.progress {
            report(&Progress { phase, bounds, nodes, elapsed, remaining, depth });
        }
    }

    fn notice(&self, text: &str) {
        if let Some(tell) = &self.notice {
            tell(text);
        }
    }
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
        self.listeners.progress = Some(Arc::new(report));
    }

    /// Has `tell` called with what a person should know while a job goes on, such as that it is
    /// far out of reach.
    pub fn on_notice(&mut self, tell: impl Fn(&str) + Send + Sync + 'static) {
        self.listeners.notice = Some(Arc::new(tell));
    }

    /// Those of work that is a part of a job, and shares its memory, stop and deadline.
    #[doc(hidden)]
    pub fn of(job: Context) -> Resources {
        let stop = Stop(Arc::clone(&job.stop));
        Resources { stop, deadline: job.deadline, parent: Some(job), ..Resources::default() }
    }

    /// The same, for work that may take `time` from now.
    pub(crate) fn within(&self, time: Duration) -> Resources {
        let ends = [self.deadline, Instant::now().checked_add(time)];
        Resources { deadline: ends.into_iter().flatten().min(), ..self.clone() }
    }

    /// The memory that a game may take as it is read, which leaves enough to start a job.
    pub(crate) fn account_for_game(&self) -> Account {
        if let Some(parent) = &self.parent {
            return parent.account.clone();
        }
        let capped = self.memory.map(|memory| memory.saturating_sub(MIN_BYTES));
        let bytes = [capped, free_memory().map(safe_part)].into_iter().flatten().min();
        Account::new(bytes.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX))
    }

    /// A format, with its limit of size lowered to what the memory allows.
    pub(crate) fn narrowed(&self, format: TextFormat) -> TextFormat {
        let room = (self.account_for_game().free() as u64 / INPUT_COPIES).max(MIN_INPUT_BYTES);
        if room >= format.max_bytes {
            return format;
        }
        TextFormat { max_bytes: room, advice: "for a larger one, raise --memory", ..format }
    }

    /// What a job may use.
    #[doc(hidden)]
    pub fn context(&self) -> Result<Context, Error> {
        self.context_for(0, None)
    }

    /// The same, for a game that takes `held` bytes, and whose scores are over `denominator`.
    pub(crate) fn context_for(
        &self,
        held: u64,
        denominator: Option<u64>,
    ) -> Result<Context, Error> {
        let Listeners { progress, notice, .. } = &self.listeners;
        let watch = (progress.is_some() || notice.is_some())
            .then(|| Watch::start(Arc::new(Listeners { denominator, ..self.listeners.clone() })));
        let (stop, deadline) = (Arc::clone(&self.stop.0), self.deadline);
        if let Some(parent) = &self.parent {
            let watch = watch.or_else(|| parent.watch.clone());
            return Ok(Context { stop, deadline, watch, ..parent.clone() });
        }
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
                    "{} of memory is too little; this job needs {}M to start",
                    zermelo_network::in_units(memory as f64),
                    (MIN_BYTES + held).div_ceil(1 << 20)
                );
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
            // A table that grew past what is free would only get the process killed.
            (Some(memory), free) => (memory - held).min(free.map_or(memory, safe_part)),
            (None, free) => free.map_or(FALLBACK_BYTES, |free| free / 2),
        };
        let spare = memory.saturating_sub(PROGRAM_BYTES).max(memory.max(MIN_BYTES) / MIN_PART);
        let threads = (threads as u64).min(spare / 2 / THREAD_BYTES);
        let bytes = usize::try_from(spare - threads * THREAD_BYTES).unwrap_or(usize::MAX / 4);
        let (account, simd) = (Account::new(bytes), may_use_simd());
        Ok(Context { threads: threads as usize, account, simd, stop, deadline, watch })
    }
}

/// The most to take of what is free.
fn safe_part(free: u64) -> u64 {
    free / 10 * 9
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
