//! The values of flags that `clap` can't read by itself.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::{EXPECTED_SECONDS, duration};

/// A positive time, in seconds.
pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    duration(text.trim().trim_end_matches('s').parse().or(Err(EXPECTED_SECONDS))?)
}

pub fn parse_pair(text: &str) -> Result<[u32; 2], &'static str> {
    let both = text
        .split_once(',')
        .and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    both.ok_or("expected two numbers of plies, such as 74,60")
}

pub fn parse_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let ends = least.trim().parse().and_then(|least| Ok(least..=most.trim().parse()?));
    ends.map_err(|_| "expected a range of plies, such as 10..20, or one number")
}

pub fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |part| (part, 100.0));
    let rate = number.trim().parse::<f64>().ok().map(|number| number / whole);
    rate.filter(|rate| (0.0..=1.0).contains(rate))
        .ok_or("expected a rate from 0 to 1, such as 0.2 or 20%")
}

pub fn parse_places(text: &str) -> Result<u8, &'static str> {
    (text.parse().ok().filter(|places| (1..=100).contains(places)))
        .ok_or("expected 1 to 100 decimal places; put files before --decimals")
}
