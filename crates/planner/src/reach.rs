//! Guesses whether a proof is out of reach, to share out work and to warn. No result rests on it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use fastrand::Rng;
use zermelo_core::{Context, Observer, Phase, Progress, Watch};
use zermelo_dyngame::Searchable;
use zermelo_network::{DynRules, Job, count_boards};
use zermelo_search::MAX_PLIES;

const PROBES: usize = 8;

/// A probe chooses among this many of the first moves.
const MAX_CHOICES: u64 = 1 << 10;

/// A search that has run this long is out of reach if it has over so many digits' worth of lines of
/// play. Good knowledge gets through a great many, so the lower figure waits longer.
const LINE_DIGITS: [(Duration, f64); 2] =
    [(Duration::from_secs(2), 100.0), (Duration::from_secs(20), 45.0)];

/// The same for positions, in a game that can count them or can loop.
const POSITION_DIGITS: f64 = 14.0;

/// The base-10 logarithm of the number of lines of play, from a few random games (Knuth, 1975).
/// There is none if the context ends first.
pub fn line_digits(rules: &dyn DynRules, key: &[u64], seed: u64, context: &Context) -> Option<f64> {
    if rules.depends_on_history() {
        // Each step on such a key replays the game. There are more lines than boards.
        return rules.rough_count(key, false).map(f64::log10);
    }
    let (mut random, mut digits) = (Rng::with_seed(seed), 0.0);
    for _ in 0..PROBES {
        let mut key = key.to_vec();
        for _ in 0..MAX_PLIES {
            match rules.step_at_random(&mut key, MAX_CHOICES, &mut random) {
                _ if context.stopped() => return None,
                0 => break,
                moves => digits += (moves as f64).log10(),
            }
        }
    }
    Some(digits / PROBES as f64)
}

/// The same for the boards that look like those of a few random games.
fn board_digits(rules: &dyn DynRules, start: &[u64], context: &Context) -> f64 {
    let (mut random, mut sample) = (Rng::with_seed(0), Vec::new());
    for _ in 0..PROBES {
        let mut key = start.to_vec();
        for _ in 0..MAX_PLIES / 10 {
            if context.stopped() || rules.step_at_random(&mut key, MAX_CHOICES, &mut random) == 0 {
                break;
            }
            sample.push(key.clone());
        }
    }
    let job = Job { rules, start, symmetric: true, context };
    Some(count_boards(&job, sample.iter().map(Vec::as_slice)))
        .filter(|it| it.is_finite())
        .map_or(0.0, f64::log10)
}

/// Passes on progress, and says once if the proof looks far out of reach.
struct Warner {
    caller: Arc<dyn Observer>,
    game: Arc<dyn Searchable>,
    key: Vec<u64>,
    context: Context,
    started: Instant,
    digits: OnceLock<f64>,
    warned: Arc<AtomicBool>,
}

impl Warner {
    /// The size that puts the position out of reach, if it is and that is due to be said.
    fn excess(&self) -> Option<String> {
        let (rules, elapsed) = (self.game.rules(), self.started.elapsed());
        let &(_, most) = LINE_DIGITS.iter().rfind(|(after, _)| elapsed >= *after)?;
        let rough = rules.rough_count(&self.key, true);
        // Where play can loop, the lines say nothing of the cost.
        if rough.is_some() || rules.can_loop() {
            let measure =
                || rough.map_or_else(|| board_digits(rules, &self.key, &self.context), f64::log10);
            let digits = *self.digits.get_or_init(measure);
            return (digits > POSITION_DIGITS).then(|| format!("10^{digits:.0} positions"));
        }
        let measure = || line_digits(rules, &self.key, 0, &self.context).unwrap_or(0.0);
        let digits = *self.digits.get_or_init(measure);
        (digits > most).then(|| format!("10^{digits:.0} lines of play"))
    }
}

impl Observer for Warner {
    fn progress(&self, progress: &Progress, elapsed: Duration) {
        if progress.phase == Phase::Searching
            && !self.warned.load(Relaxed)
            && let Some(size) = self.excess()
        {
            self.warned.store(true, Relaxed);
            self.notice(&format!(
                "with roughly {size}, a proof looks far out of reach. For an estimate, add --time 10. \
                 The search goes on; Ctrl-C shows what it has proved."
            ));
        }
        self.caller.progress(progress, elapsed);
    }

    fn notice(&self, text: &str) {
        self.caller.notice(text);
    }
}

/// The same context, but its caller hears if a proof from `key` looks far out of reach, unless he
/// has been `warned` already.
pub fn with_warning(
    context: &Context,
    game: &Arc<dyn Searchable>,
    key: &[u64],
    warned: &Arc<AtomicBool>,
) -> Context {
    let watch = context.watch.as_ref().map(|watch| {
        Watch::start(Arc::new(Warner {
            caller: Arc::clone(&watch.observer),
            game: Arc::clone(game),
            key: key.to_vec(),
            context: context.quiet(),
            started: Instant::now(),
            digits: OnceLock::new(),
            warned: Arc::clone(warned),
        }))
    });
    Context { watch, ..context.clone() }
}
