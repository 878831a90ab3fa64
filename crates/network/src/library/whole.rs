//! Colours a whole slice in memory.
//!
//! The slice is cut into regions, each behind a lock. A thread sorts the unmoves that it makes by
//! region, and tells a region many at a time, so no count needs an atomic operation.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Bundle, Retrograde};

use super::Library;
use super::code::{Code, MAX_CODE, RUN, is_win};
use super::colouring::{self, BATCH, Cells, Counts, Fresh, NARROW, Schedule};
use super::plan;
use super::tables::Tables;
use crate::tasks::{self, lock};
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
    let regions = tasks::map(len.div_ceil(size) as usize, &begin)?;
    drop(tables);

    let scheduled = regions.iter().map(|region| lock(region).schedule.len()).max();
    let rounds = Rounds { moves, slice, counts, regions, shift: (size / 64).ilog2() };
    let mut longest = 0;
    for round in 1..=MAX_CODE {
        let decide = |region: usize| {
            let decided = rounds.gather(&mut lock(&rounds.regions[region]), round);
            advance(cells.decide(&decided, round), 1.0 - FIRST_PASS).map(|()| decided)
        };
        let decided = tasks::map(rounds.regions.len(), &decide)?;
        if decided.iter().any(|bundles| !bundles.is_empty()) {
            let lists = Vec::from_iter(decided.iter().flat_map(|it| it.chunks(1 << 13)));
            tasks::share(lists.len(), job.context.threads, &|share| {
                rounds.spread(share.map(|list| lists[list]), round + 1, job)
            })?;
            longest = round;
        } else if Some(usize::from(round)) >= scheduled {
            tasks::each(rounds.regions.len(), &|region| {
                cells.conclude(&rounds.counts, &lock(&rounds.regions[region]).numbers);
                Ok(())
            })?;
            return Ok(Coloured { cells, longest });
        }
    }
    Err(colouring::too_long())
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
        lists: impl Iterator<Item = &'b [Bundle]>,
        round: Code,
        job: &Job,
    ) -> Result<(), Error> {
        let deliver = |region: usize, bucket: &mut Vec<Bundle>| {
            self.counts.tell(bucket, round, &mut lock(&self.regions[region]).fresh);
            bucket.clear();
        };
        let (mut before, mut buckets) = (Vec::new(), vec![Vec::new(); self.regions.len()]);
        for list in lists {
            job.check()?;
            for bundles in list.chunks(TOGETHER) {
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
