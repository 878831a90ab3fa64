//! How the fields of option types are read.
//!
//! Each `…Options` type is the one list of its command's options. With the feature `clap` it is
//! also the command's flags, and its fields' documentation is their help. Python and the page
//! deserialise it, under the flags' names, and an unknown name is refused. A field that holds a
//! position or a path, or that guards against reading files, is skipped by `serde`: the front end
//! sets it, so that the page can't.

#[cfg(feature = "clap")]
mod flags;

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{Deserialize, Deserializer, Error};

#[cfg(feature = "clap")]
pub use flags::{parse_pair, parse_places, parse_range, parse_rate, parse_seconds};

const EXPECTED_SECONDS: &str = "expected a positive number of seconds, such as 10 or 0.5";

/// This keeps sums of times far from overflow.
const MAX_SECONDS: u64 = 1 << 32;

fn duration(seconds: f64) -> Result<Duration, &'static str> {
    let time = Duration::try_from_secs_f64(seconds).ok();
    time.filter(|time| !time.is_zero() && time.as_secs() <= MAX_SECONDS).ok_or(EXPECTED_SECONDS)
}

pub fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    duration(f64::deserialize(deserializer)?).map_err(Error::custom)
}

pub fn some_seconds<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Duration>, D::Error> {
    Option::deserialize(deserializer)?.map(duration).transpose().map_err(Error::custom)
}

/// For a flag that turns its field off.
pub fn negated<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    bool::deserialize(deserializer).map(|flag| !flag)
}

/// From text, as on the command line.
pub fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<T, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(Error::custom)
}
