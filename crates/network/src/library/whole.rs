//! Colours a whole slice in memory.
//!
//! The slice is cut into regions, each behind a lock. A thread sorts the unmoves that it makes by
//! region, and tells a region many at a time, so no count needs an atomic operation.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use zermelo_core::{Bundle, Retrograde};

use super::Library;
use super::code::{Code, MAX_CODE, RUN, is_win};
use super::colouring::{self, BATCH, Cells, Counts, Fresh, NARROW, Schedule};
use super::plan;
use super::tables::Tables;
use crate::{Error, Job};

const MAX_REGIONS: u64 = 128;

/// Unmoves are made for this many bundles at a time.
pub const TOGETHER: usize = 32;

/// The first pass is about this part of the work.
const FIRST_PASS: f64 = 0.4;

struct Region {
    numbers: Range<u64>,
    fresh: Fresh,
    schedule: Schedule,
}

/// A slice whose cells are final.
pub struct Coloured {
    pub cells: Cells,
    /// No code is greater.
    pub longest: Code,
}

struct Rounds<'a> {
    moves: &'a dyn Retrograde,
    slice: usize,
    counts: Counts,
    regions: Vec<Mutex<Region>>,
    /// A line's region is its number shifted by this.
    shift: u32,
}

/// Colours a slice whose needs are in the library, and tells `progress` what part is done.
pub fn colour(
    library: &Library,
    (moves, slice): (&dyn Retrograde, usize),
    job: &Job,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Coloured, Error> {
    let (len, done) = (library.slices.materials()[slice].len, AtomicU64::new(0));
    let advance = |numbers: u64, weight: f64| {
        let step = (numbers as f64 * weight) as u64;
        progress((done.fetch_add(step, Relaxed) + step) as f64 / len as f64);
        job.check()
    };
    let room = job.context.memory().saturating_sub(plan::own_memory(len, job) as usize);
    let tables = Tables::for_moves(library, slice, false, room, job)?;
    let (counts, cells) = (Counts::new(&(0..len), NARROW, true)?, Cells::new(&(0..len))?);
    let size = len.div_ceil(MAX_REGIONS).next_power_of_two().max(RUN as u64);
    let begin = |region: usize| {
        let numbers = region as u64 * size..len.min((region as u64 + 1) * size);
        let mut keep = |first, codes: &[Code]| {
            cells.write(first, codes);
            advance(codes.len() as u64, FIRST_PASS)
        };
        let schedule =
            colouring::first_pass(&tables, (slice, numbers.clone()), &counts, &mut keep)?;
        Ok(Mutex::new(Region { fresh: Fresh::new(&numbers), numbers, schedule }))
    };
    let regions = (0..len.div_ceil(size) as usize).into_par_iter().with_max_len(1).map(begin);
    let regions: Vec<Mutex<Region>> = regions.collect::<Result<_, Error>>()?;
    drop(tables);

    let scheduled = regions.iter().map(|region| lock(region).schedule.len()).max();
    let rounds = Rounds { moves, slice, counts, regions, shift: (size / 64).ilog2() };
    let mut buckets = vec![vec![Vec::new(); rounds.regions.len()]; job.context.threads];
    let mut longest = 0;
    for round in 1..=MAX_CODE {
        let decide = |region: &Mutex<Region>| {
            let decided = rounds.gather(&mut lock(region), round);
            advance(cells.decide(&decided, round), 1.0 - FIRST_PASS).map(|()| decided)
        };
        let decided: Vec<Vec<Bundle>> =
            rounds.regions.par_iter().map(decide).collect::<Result<_, _>>()?;
        if decided.iter().any(|bundles| !bundles.is_empty()) {
            let (tasks, next): (Vec<_>, _) =
                (decided.iter().flat_map(|it| it.chunks(1 << 13)).collect(), AtomicUsize::new(0));
            buckets.par_iter_mut().try_for_each(|buckets| {
                let take = || tasks.get(next.fetch_add(1, Relaxed)).copied();
                rounds.spread(std::iter::from_fn(take), round + 1, buckets, job)
            })?;
            longest = round;
        } else if Some(usize::from(round)) >= scheduled {
            let conclude =
                |region: &Mutex<Region>| cells.conclude(&rounds.counts, &lock(region).numbers);
            rounds.regions.par_iter().for_each(conclude);
            return Ok(Coloured { cells, longest });
        }
    }
    Err(colouring::too_long())
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Rounds<'_> {
    /// All that a round decides in a region, once the round before has been spread.
    fn gather(&self, Region { fresh, schedule, .. }: &mut Region, round: Code) -> Vec<Bundle> {
        let due = schedule.get_mut(usize::from(round)).map(std::mem::take).unwrap_or_default();
        let Ok(()) = colouring::in_batches(&due, |batch| {
            self.counts.tell(batch, round, fresh);
            Ok::<_, Infallible>(())
        });
        fresh.take()
    }

    /// Tells the positions before these, for the next `round`.
    fn spread<'b>(
        &self,
        tasks: impl Iterator<Item = &'b [Bundle]>,
        round: Code,
        buckets: &mut [Vec<Bundle>],
        job: &Job,
    ) -> Result<(), Error> {
        let deliver = |region: usize, bucket: &mut Vec<Bundle>| {
            self.counts.tell(bucket, round, &mut lock(&self.regions[region]).fresh);
            bucket.clear();
        };
        let mut before = Vec::new();
        for task in tasks {
            job.check()?;
            for bundles in task.chunks(TOGETHER) {
                before.clear();
                self.moves.unmoves(self.slice, bundles, is_win(round), &mut before);
                for &bundle in &before {
                    let region = (bundle.line >> self.shift) as usize;
                    let bucket = &mut buckets[region];
                    bucket.push(bundle);
                    if bucket.len() == 2 * BATCH {
                        deliver(region, bucket);
                    }
                }
            }
        }
        for (region, bucket) in buckets.iter_mut().enumerate().filter(|(_, it)| !it.is_empty()) {
            deliver(region, bucket);
        }
        Ok(())
    }
}
