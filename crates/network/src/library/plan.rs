//! Which slices a request means, and what each will take.

use std::time::Instant;

use zermelo_core::{Expansion, Material, Place, Slices, hash, quoted};

use super::code::NO_GAIN;
use super::gains::Reckoner;
use super::retrograde::{BATCH, BYTES_EACH};
use crate::{DynRules, Error};

/// The slices that `material` names: one by its name, those up to a number of pieces, or `all`.
/// Unless `alone`, those that they need come too. They are in the order of building.
pub fn choose_slices(
    slices: &dyn Slices,
    material: &str,
    alone: bool,
) -> Result<Vec<usize>, Error> {
    let (materials, text) = (slices.materials(), material.trim());
    let most = if text.eq_ignore_ascii_case("all") { Some(u32::MAX) } else { text.parse().ok() };
    let is_chosen = |(slice, Material { name, pieces, .. }): (usize, &Material)| {
        let mut names = [name.clone()].into_iter().chain(slices.group(slice));
        most.map_or_else(|| names.any(|name| sides(&name) == sides(text)), |most| *pieces <= most)
    };
    let mut chosen: Vec<bool> = materials.iter().enumerate().map(is_chosen).collect();
    if let (Some(most), Some(last)) = (most.filter(|&most| most < u32::MAX), materials.last())
        && most > last.pieces
        && !slices.hold_all_loops()
    {
        let limit = last.pieces;
        return Err(Error::Refused(format!("the slices have at most {limit} pieces, not {most}")));
    }
    for slice in (0..chosen.len()).rev() {
        if chosen[slice] && !alone {
            materials[slice].needs.iter().for_each(|&need| chosen[need] = true);
        }
    }
    match (chosen.contains(&true), materials.first().zip(materials.last())) {
        (false, Some((first, last))) => Err(Error::Refused(format!(
            "{} names no slice; give one from {} to {}, a number of pieces from {} up, or all",
            quoted(material),
            first.name,
            last.name,
            first.pieces
        ))),
        _ => Ok((0..chosen.len()).filter(|&slice| chosen[slice]).collect()),
    }
}

/// A name in a form that is the same for either side first, and for its pieces in any order.
fn sides(name: &str) -> Vec<Vec<char>> {
    let name = name.to_lowercase();
    let mut sides: Vec<Vec<char>> = name.split('v').map(|side| side.chars().collect()).collect();
    if sides.len() == 2 {
        sides.iter_mut().for_each(|side| side.sort_unstable());
        sides.sort();
    }
    sides
}

/// The bytes that the program's own tables and buffers may take beside the slices.
const SPARE: f64 = 4e6;

/// The bytes of a slice's counts, checksums and entry in the manifest.
const FRAME: f64 = 600.0;

/// The seconds that a lookup adds, once a slice is far larger than the caches.
const MISS: f64 = 10e-9;

/// The seconds that each number takes apart from its moves: to sort, count, pack and write it.
const HANDLING: f64 = 14e-9;

/// Only what is won or lost has its unmoves made. That is about this part of a slice, unless the
/// slice packs into fewer than `DRAWN_BYTES` a number, which shows that it is mostly drawn.
const DECIDED: f64 = 0.85;
const DRAWN_BYTES: f64 = 0.18;

/// What building a slice is expected to take.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// The peak bytes of memory.
    pub memory: f64,
    /// The bytes of its file.
    pub disk: f64,
    /// The seconds on one thread.
    pub seconds: f64,
}

impl Forecast {
    /// The memory and disk from the slice's size, and the time from making some of its moves.
    pub fn new(rules: &dyn DynRules, slices: &dyn Slices, slice: usize) -> Forecast {
        let len = slices.materials()[slice].len;
        // The first sample pays for the game's tables.
        let samples = (0..3).map(|seed| seconds_each(rules, slices, slice, seed));
        let each = samples.fold(1.0, f64::min);
        Forecast {
            memory: memory(slices, slice),
            disk: disk(slices, slice),
            seconds: len as f64 * each,
        }
    }
}

pub fn needed_bytes(slices: &dyn Slices, slice: usize) -> f64 {
    let materials = slices.materials();
    materials[slice].needs.iter().map(|&need| materials[need].len as f64).sum()
}

pub fn memory(slices: &dyn Slices, slice: usize) -> f64 {
    let (len, needs) = (slices.materials()[slice].len as f64, needed_bytes(slices, slice));
    // What a slice needs is dropped before the lists of later rounds grow.
    SPARE
        + if slices.retrograde().is_some() {
            (4.0 * len + needs).max(BYTES_EACH * len)
        } else {
            len + needs
        }
}

pub fn disk(slices: &dyn Slices, slice: usize) -> f64 {
    FRAME + slices.materials()[slice].len as f64 * slices.packed_bytes(slice)
}

fn seconds_each(rules: &dyn DynRules, slices: &dyn Slices, slice: usize, seed: u64) -> f64 {
    const SAMPLES: u64 = 16;
    let len = slices.materials()[slice].len;
    let decided = DECIDED * (slices.packed_bytes(slice) / DRAWN_BYTES).min(1.0);
    let (mut lookups, mut numbers, mut seconds) = (0.0, 0, 0.0);
    for first in (0..SAMPLES).map(|sample| (2 * sample + 1) * len / (2 * SAMPLES)) {
        let (batch, started) = (first..len.min(first + BATCH as u64), Instant::now());
        numbers += batch.end - batch.start;
        let Some(moves) = slices.retrograde().filter(|_| len <= u32::MAX.into()) else {
            let mut reckoner = Reckoner::new(rules, slices);
            for number in batch {
                reckoner.byte(Place::new(slice, number), |_| {
                    lookups += 1.0;
                    NO_GAIN as u8
                });
            }
            seconds += started.elapsed().as_secs_f64();
            continue;
        };
        let batch = batch.start as u32..batch.end as u32;
        let (mut expansion, mut before) = (Expansion::default(), Vec::new());
        moves.expand(slice, batch.clone(), false, &mut expansion);
        let expanded = started.elapsed();
        // Positions are decided in no order, so their unmoves get little from the caches.
        let scattered = batch.map(|number| (hash(&[seed, number.into()]) % len) as u32);
        moves.unmoves(slice, &scattered.collect::<Vec<_>>(), &mut before);
        seconds += expanded.as_secs_f64() + decided * (started.elapsed() - expanded).as_secs_f64();
        lookups += expansion.places.len() as f64 + decided * before.len() as f64;
    }
    let miss = MISS * (0.15 + 0.85 * (len as f64 / 3e8).min(1.0));
    HANDLING + (seconds + lookups * miss) / numbers.max(1) as f64
}
