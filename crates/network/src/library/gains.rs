//! Colours one slice of a game that scores as it goes and can't loop, by the game's own rules.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use zermelo_core::{Place, Score, Slices};

use super::code::{self, Code, NO_GAIN};
use super::tables::Tables;
use crate::indexed::Bytes;
use crate::{DynRules, Error, Job};

/// No gain has this byte.
const UNKNOWN: u8 = 0;

/// Finds the bytes of positions from those of their moves.
pub struct Reckoner<'a> {
    rules: &'a dyn DynRules,
    slices: &'a dyn Slices,
    key: Vec<u64>,
    next: Vec<u64>,
}

impl<'a> Reckoner<'a> {
    pub fn new(rules: &'a dyn DynRules, slices: &'a dyn Slices) -> Reckoner<'a> {
        Reckoner { rules, slices, key: Vec::new(), next: Vec::new() }
    }

    pub fn byte(&mut self, place: Place, mut byte_at: impl FnMut(Place) -> Code) -> u8 {
        let Reckoner { rules, slices, key, next } = self;
        key.clear();
        next.clear();
        slices.key(place, key);
        let Some(node) = rules.successors(key, false, usize::MAX, next) else { return UNKNOWN };
        let of_move = |after: &[u64]| {
            let gain = slices.banked(after) + Score::from(byte_at(slices.locate(after)?)) - NO_GAIN;
            Some(if rules.node(after).turn == node.turn { gain } else { -gain })
        };
        let best = next.chunks(key.len()).filter_map(of_move).max();
        (NO_GAIN + best.or(node.score.map(|score| node.turn.view(score))).unwrap_or(0)) as u8
    }

    /// Fills in a number, after those in its own slice that it waits for.
    fn settle(
        &mut self,
        first: Place,
        bytes: &[AtomicU8],
        tables: &Tables,
        stack: &mut Vec<Place>,
    ) -> Result<(), Error> {
        let mut failure = None;
        stack.push(first);
        while let Some(&place) = stack.last() {
            let (depth, cell) = (stack.len(), &bytes[place.number() as usize]);
            if cell.load(Relaxed) != UNKNOWN {
                stack.pop();
                continue;
            }
            let byte = self.byte(place, |after| {
                if after.slice() != place.slice() {
                    return tables.code(after).map_err(|error| failure = Some(error)).unwrap_or(0);
                }
                let byte = bytes[after.number() as usize].load(Relaxed);
                stack.extend((byte == UNKNOWN).then_some(after));
                byte.into()
            });
            failure.take().map_or(Ok(()), Err)?;
            if stack.len() == depth {
                cell.store(byte, Relaxed);
                stack.pop();
            }
        }
        Ok(())
    }
}

/// Colours a slice whose needs are in `tables`. Two threads may settle one number, and then agree.
pub fn colour(
    (slices, slice): (&dyn Slices, usize),
    tables: &Tables,
    job: &Job,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Bytes, Error> {
    let (len, done) = (slices.materials()[slice].len, AtomicU64::new(0));
    let bytes = Bytes::new(len as usize).map_err(Error::no_memory)?;
    code::each_run(len, &|run| {
        let (mut reckoner, mut stack) = (Reckoner::new(job.rules, slices), Vec::new());
        progress(done.fetch_add(run.end - run.start, Relaxed) as f64 / len as f64);
        for number in run {
            reckoner.settle(Place::new(slice, number), &bytes, tables, &mut stack)?;
        }
        job.check()
    })?;
    Ok(bytes)
}
