//! Reads a library through: to check its laws, and to find its records.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use zermelo_core::{Expansion, Place, Player, Retrograde, quoted};

use super::code::{self, DRAW, ILLEGAL, LOST_NOW, Tally};
use super::gains::Reckoner;
use super::retrograde::BATCH;
use super::tables::Tables;
use super::{Library, plan};
use crate::{Error, Job, Phase, Records};

/// About this many numbers of each slice are also checked by the game's own rules.
const BY_THE_RULES: u64 = 1 << 16;

impl Library {
    /// Refuses work that holds a slice with those that it needs, if they don't fit.
    pub(super) fn check_memory(&self, memory: usize) -> Result<(), Error> {
        let slices = &*self.slices;
        let need =
            |slice: usize| slices.materials()[slice].len as f64 + plan::needed_bytes(slices, slice);
        let need = 1.07 * self.held_slices().into_iter().map(need).fold(0.0, f64::max);
        if need > memory as f64 { Err(Error::needs_memory("about", need, memory)) } else { Ok(()) }
    }

    fn key(&self, place: Place) -> Vec<u64> {
        let mut key = Vec::new();
        self.slices.key(place, &mut key);
        key
    }

    /// Checks every byte against its checksum and every position against its moves, and gives the
    /// number of placements. It uses no unmove, so it shares little with the build.
    pub(super) fn verify(&self, job: &Job) -> Result<u64, Error> {
        self.check_memory(job.context.memory())?;
        self.held_slices().into_iter().try_for_each(|slice| self.file(slice).map(drop))?;
        let seen = AtomicU64::new(0);
        let of_slice = |slice: usize| {
            let (material, file) = (&self.slices.materials()[slice], self.file(slice)?);
            let tables = Tables::load(self, &[&material.needs[..], &[slice]].concat(), job)?;
            code::runs(material.len).try_for_each(|run| {
                job.report(Phase::Reading, seen.fetch_add(run.len() as u64, Relaxed));
                let Some(number) = self.first_wrong(slice, run, &tables, job) else {
                    return job.check();
                };
                let position = job.rules.position_text(&self.key(Place::new(slice, number as u64)));
                let how = format!(
                    "what it holds for {} doesn't follow from its moves",
                    quoted(&position)
                );
                Err(Error::damaged(file.path(), how))
            })?;
            let bytes = tables.slice(slice);
            let counts = code::count(&*self.slices, slice, |number| bytes[number].load(Relaxed));
            if counts != file.census::<Vec<u64>>()? {
                return Err(Error::damaged(file.path(), "its counts are wrong"));
            }
            Ok(Tally::new(&*self.slices, &counts).outcomes.iter().sum::<u64>())
        };
        job.on_threads(|| self.held_slices().into_iter().map(of_slice).sum())
    }

    fn first_wrong(
        &self,
        slice: usize,
        mut run: Range<usize>,
        tables: &Tables,
        job: &Job,
    ) -> Option<usize> {
        let place = |number: usize| Place::new(slice, number as u64);
        let Some(moves) = self.slices.retrograde() else {
            let mut reckoner = Reckoner::new(job.rules, &*self.slices);
            return run
                .find(|&n| reckoner.byte(place(n), |at| tables.code(at)) != tables.code(place(n)));
        };
        let (mut expansion, mut codes) = (Expansion::default(), Vec::new());
        for first in run.clone().step_by(BATCH) {
            expansion.clear();
            moves.expand(
                slice,
                first as u32..run.end.min(first + BATCH) as u32,
                true,
                &mut expansion,
            );
            tables.gather(&expansion, &mut codes);
            let mut start = 0;
            for (number, position) in (first..).zip(&expansion.positions) {
                let best = code::of_moves(&codes[start..position.end as usize]);
                start = position.end as usize;
                if tables.code(place(number)) != if position.legal { best } else { ILLEGAL } {
                    return Some(number);
                }
            }
        }
        let step = (self.slices.materials()[slice].len / BY_THE_RULES) as usize | 1;
        let mut sample = (run.start.next_multiple_of(step)..run.end).step_by(step);
        sample.find(|&number| !self.follows_the_rules(place(number), tables, job))
    }

    fn follows_the_rules(&self, place: Place, tables: &Tables, Job { rules, .. }: &Job) -> bool {
        let (key, stored) = (self.key(place), tables.code(place));
        let ended = |key: &[u64]| {
            rules.node(key).score.map(|score| if score == 0 { DRAW } else { LOST_NOW })
        };
        let code = |key: &[u64]| ended(key).or_else(|| Some(tables.code(self.slices.locate(key)?)));
        let by_moves = || {
            let after: Option<Vec<u8>> =
                rules.next_keys(&key).chunks(key.len()).map(code).collect();
            after.map(|after| code::of_moves(&after))
        };
        stored == ILLEGAL || ended(&key).or_else(by_moves) == Some(stored)
    }

    /// Finds the longest win and the mutual zugzwangs, or only those `lasting` these plies. It counts
    /// placements, without symmetry.
    pub(super) fn records(&self, job: &Job, lasting: Option<[u32; 2]>) -> Result<Records, Error> {
        let Some(moves) = self.slices.retrograde() else {
            return Err(Error::Refused(
                "this game's slices hold no distances, so they have no records".into(),
            ));
        };
        self.check_memory(job.context.memory())?;
        let (mut all, seen) =
            (Records { zugzwangs: Some(0), ..Records::default() }, AtomicU64::new(0));
        for slice in self.held_slices() {
            all = all.merge(job.on_threads(|| {
                let tables = Tables::load(self, &[slice], job)?;
                let of_run = |run: Range<usize>| {
                    job.report(Phase::Reading, seen.fetch_add(run.len() as u64, Relaxed));
                    job.check()
                        .map(|()| self.records_in(moves, (slice, run), &tables, job, lasting))
                };
                let runs = code::runs(self.slices.materials()[slice].len);
                runs.map(of_run).try_reduce(Records::default, |a, b| Ok(a.merge(b)))
            })?);
        }
        // Each board was met once for each side.
        Ok(Records { zugzwangs: all.zugzwangs.map(|count| count / 2), ..all })
    }

    fn records_in(
        &self,
        moves: &dyn Retrograde,
        (slice, run): (usize, Range<usize>),
        tables: &Tables,
        job: &Job,
        lasting: Option<[u32; 2]>,
    ) -> Records {
        let (bytes, place) = (tables.slice(slice), |number: u32| Place::new(slice, number.into()));
        let code = |number: u32| bytes[number as usize].load(Relaxed);
        let loses = |code: u8| code % 2 == 1 && code != LOST_NOW && code != ILLEGAL;
        let numbers = run.start as u32..run.end as u32;
        let longest = numbers.clone().filter(|&n| code::is_win(code(n))).max_by_key(|&n| code(n));
        let (losses, mut turned) =
            (numbers.filter(|&n| loses(code(n))).collect::<Vec<_>>(), Vec::new());
        moves.turned(slice, &losses, &mut turned);

        let (mut count, mut listed) = (0, Vec::new());
        for (number, other) in
            losses.into_iter().zip(turned).filter(|&(_, other)| loses(code(other)))
        {
            let plies = [number, other].map(|number| u32::from(code(number)) - 1);
            if Records::is_wanted(plies, lasting) {
                count += u64::from(self.slices.weight(place(number)).0);
                listed.extend((number <= other).then_some((plies, number)));
            }
        }
        listed.sort_by_key(|([a, b], _)| std::cmp::Reverse(a + b));
        let with_first_to_move = |([a, b], number): ([u32; 2], u32)| {
            let key = self.key(place(number));
            match job.rules.node(&key).turn {
                Player::First => Some(([a, b], key)),
                Player::Second => Some(([b, a], job.rules.other_turn_key(&key)?)),
            }
        };
        let listed = listed.into_iter().filter(|&(_, number)| !self.slices.is_copy(place(number)));
        Records {
            longest: longest.map(|number| (u32::from(code(number)) - 1, self.key(place(number)))),
            zugzwangs: Some(count),
            slowest_zugzwangs: listed
                .filter_map(with_first_to_move)
                .take(Records::LISTED)
                .collect(),
        }
    }
}
