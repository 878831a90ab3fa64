//! Which positions a sample takes.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Error, Outcome, Setup};

const MAX_PLIES: u32 = 10_000;
/// The search for a near ending recurses this deep.
const MAX_DISTANCE: u32 = 1000;

/// An outcome that a sample may ask for, from the side of the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum SampleOutcome {
    /// The mover wins.
    Win,
    /// Neither side does.
    Draw,
    /// The mover loses.
    Loss,
}

impl SampleOutcome {
    pub(super) const ALL: [SampleOutcome; 3] = [Self::Win, Self::Draw, Self::Loss];

    pub(super) fn of(outcome: Outcome) -> Option<SampleOutcome> {
        match outcome {
            Outcome::Win => Some(Self::Win),
            Outcome::Draw => Some(Self::Draw),
            Outcome::Loss => Some(Self::Loss),
            Outcome::Unknown => None,
        }
    }
}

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
    /// Leave out positions that are won or lost in under N plies.
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            value_name = "N",
            allow_negative_numbers = true,
            default_value = "0",
            hide_default_value = true
        )
    )]
    #[serde(default)]
    pub min_distance: u32,
    /// Take only positions with these outcomes for the mover, such as win,loss.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)
    )]
    #[serde(default)]
    pub outcome: Vec<SampleOutcome>,
    /// Take only positions in which some move is a mistake.
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(default)]
    pub critical: bool,
    /// Take equal numbers of wins, draws and losses.
    #[cfg_attr(feature = "clap", arg(long))]
    #[serde(default)]
    pub balance: bool,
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
            min_distance: 0,
            outcome: Vec::new(),
            critical: false,
            balance: false,
            time: time_for_each(),
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let (least, most) = (*self.plies.start(), *self.plies.end());
        let fault = if least > most || most > MAX_PLIES {
            format!("the plies {least}..{most} must run upwards, to at most {MAX_PLIES}")
        } else if !(self.test_share > 0.0 && self.test_share < 1.0) {
            format!("the test share must lie between 0 and 1, not {}", self.test_share)
        } else if self.min_distance > MAX_DISTANCE {
            format!("the least distance may be at most {MAX_DISTANCE}, not {}", self.min_distance)
        } else {
            return Ok(());
        };
        Err(Error::bad_input(fault))
    }

    /// Whether a position may be proved and still not be taken.
    pub(super) fn filters(&self) -> bool {
        self.min_distance > 1 || !self.outcome.is_empty() || self.critical || self.balance
    }
}
