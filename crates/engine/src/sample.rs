//! Random positions, each proved by search: ground truth for games too large to map.

use std::collections::HashSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use fastrand::Rng;
use serde::Deserialize;
use zermelo_core::{Lease, hash};

use crate::{Error, ErrorKind, Row, Setup, SolveOptions, Solver};

/// The sample ends when this many random games in a row give no new position.
const MAX_MISSES: u32 = 20_000;
/// Or when this many positions in a row are not proved.
const MAX_SKIPS: u32 = 20;
const MAX_PLIES: u32 = 10_000;
/// A random move is one of the first so many.
const MAX_MOVES: u64 = 1 << 16;

/// The most bytes that a position takes in the set of those drawn, which is while that doubles.
const BYTES_EACH: usize = 32;
/// The set may take this part of the memory. A few positions need none.
const MEMORY_PART: usize = 3;
const MIN_ROOM: usize = 1 << 14;

/// One side of a split of all positions. The images of a position are always on the same side,
/// whatever the seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Split {
    /// The positions for training.
    Train,
    /// The positions for testing.
    Test,
}

/// Which positions to sample.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SampleOptions {
    /// How many positions.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub count: u64,
    /// How many random plies lead to each, both ends included: at most 10,000.
    #[cfg_attr(feature = "clap", arg(long, value_name = "A..B", value_parser = crate::options::parse_range, allow_hyphen_values = true))]
    pub plies: RangeInclusive<u32>,
    /// The seed of the random games.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S", default_value = "0"))]
    #[serde(default)]
    pub seed: u64,
    /// Where the random games start.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub from: Setup,
    /// Take positions from one side of a fixed split by symmetry class.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub split: Option<Split>,
    /// The part of all positions that the split keeps for testing: a fifth by default.
    #[cfg_attr(feature = "clap", arg(long, value_name = "PART", allow_negative_numbers = true, requires = "split", default_value_t = test_share(), hide_default_value = true))]
    #[serde(default = "test_share")]
    pub test_share: f64,
    /// Skip a position that takes longer than this to prove: a minute by default.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = crate::options::parse_seconds, default_value = "60", hide_default_value = true))]
    #[serde(default = "time_for_each", deserialize_with = "crate::options::seconds")]
    pub time: Duration,
}

fn test_share() -> f64 {
    0.2
}

fn time_for_each() -> Duration {
    Duration::from_secs(60)
}

impl SampleOptions {
    /// So many positions from the start, with the other options at their defaults.
    pub fn new(count: u64, plies: RangeInclusive<u32>) -> SampleOptions {
        SampleOptions {
            count,
            plies,
            seed: 0,
            from: Setup::start(),
            split: None,
            test_share: test_share(),
            time: time_for_each(),
        }
    }
}

/// Distinct positions in which the game is not over, each with every move proved. If too few can be
/// found, the last item is an error.
pub struct Sample<'a> {
    solver: &'a mut Solver,
    options: SampleOptions,
    start: Vec<u64>,
    random: Rng,
    /// The hashes of the positions drawn. Two that are alike can only make it pass over one.
    seen: HashSet<u64>,
    memory: Lease,
    found: u64,
    skipped: u64,
    failed: bool,
}

impl Solver {
    /// Proves random positions, one at a time.
    pub fn sample(&mut self, options: &SampleOptions) -> Result<Sample<'_>, Error> {
        let (least, most) = (*options.plies.start(), *options.plies.end());
        if least > most || most > MAX_PLIES {
            return Err(Error::bad_input(format!(
                "the plies {least}..{most} must run upwards, to at most {MAX_PLIES}"
            )));
        } else if !(options.test_share > 0.0 && options.test_share < 1.0) {
            return Err(Error::bad_input(format!(
                "the test share must lie between 0 and 1, not {}",
                options.test_share
            )));
        }
        let (start, random) = (self.game.key_at(&options.from)?, Rng::with_seed(options.seed));
        let wanted =
            usize::try_from(options.count).unwrap_or(usize::MAX).saturating_mul(BYTES_EACH);
        let memory =
            self.context().account.lease_up_to(wanted.min(self.context().memory() / MEMORY_PART));
        Ok(Sample {
            memory,
            solver: self,
            options: options.clone(),
            start,
            random,
            seen: HashSet::new(),
            found: 0,
            skipped: 0,
            failed: false,
        })
    }
}

impl Sample<'_> {
    /// How many positions were left out so far because they were not proved in time. They are the
    /// hard ones, so a sample that skips many is biased.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// A position that has not been drawn before, as text.
    fn draw(&mut self) -> Option<String> {
        let rules = self.solver.game.rules();
        for _ in 0..MAX_MISSES {
            let (mut key, plies) =
                (self.start.clone(), self.random.u32(self.options.plies.clone()));
            let played =
                (0..plies).all(|_| rules.step_at_random(&mut key, MAX_MOVES, &mut self.random) > 0);
            let for_testing = (hash(&[hash(&rules.class_key(&key, true))]) as f64)
                < self.options.test_share * u64::MAX as f64;
            let wanted =
                self.options.split.is_none_or(|split| (split == Split::Test) == for_testing);
            if played && wanted && rules.node(&key).score.is_none() && self.seen.insert(hash(&key))
            {
                return Some(rules.position_text(&key));
            }
        }
        None
    }

    fn prove_one(&mut self) -> Result<Row, Error> {
        let options = SolveOptions {
            all_moves: true,
            time: Some(self.options.time),
            ..SolveOptions::default()
        };
        let progress =
            format!("only {} of {} positions were found", self.found, self.options.count);
        let short = |why: &str| Error::new(ErrorKind::Exhausted, format!("{progress}: {why}"));
        if self.found as usize >= MIN_ROOM + self.memory.bytes() / BYTES_EACH {
            let why = "the memory can keep no more of them distinct; raise --memory";
            return Err(Error::new(ErrorKind::TooLarge, format!("{progress}: {why}")));
        }
        for _ in 0..MAX_SKIPS {
            let position =
                self.draw().ok_or_else(|| short("random play meets no more at these plies"))?;
            let solution = self.solver.solve(&Setup::position(&position), &options)?;
            if let Some(row) = Row::proved(position, solution) {
                return Ok(row);
            } else if self.solver.context().stopped() {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            self.skipped += 1;
        }
        Err(short(&format!(
            "{MAX_SKIPS} in a row were not proved in time; take later plies, or allow more time"
        )))
    }
}

impl Iterator for Sample<'_> {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed || self.found == self.options.count || self.solver.context().stopped() {
            return None;
        }
        let row = self.prove_one();
        self.found += 1;
        self.failed = row.is_err();
        Some(row)
    }
}

impl fmt::Debug for Sample<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sample").field("options", &self.options).finish_non_exhaustive()
    }
}
