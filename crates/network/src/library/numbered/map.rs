//! The network from one position, on a numbering in which every position has a number, leaves too.
//!
//! One walk by plies opens the cells that play reaches, and a second counts them once they are coloured.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

use zermelo_core::{Backward, Moves, Numbering, Place, Slices, Target};

use super::judging::{self, InMemory, OPEN};
use super::{BATCH, of_move, outside, truth};
use crate::library::code::{self, ILLEGAL};
use crate::library::coding::{self, Coding};
use crate::library::colouring::Cells;
use crate::marks::Marks;
use crate::store::{SliceEntry, Subject, Writer};
use crate::tasks::lock;
use crate::{Census, Error, Identity, Job, Loop, Mapped, Method, Phase, Truth, loops};

/// A loop is looked for among this many positions, before all are tested for one.
const QUICK_LOOK: usize = 1 << 12;

/// The peak memory: a cell for each number, and three bits for a walk.
pub fn bytes_to_map(numbering: &dyn Numbering) -> f64 {
    numbering.materials().iter().map(|material| 2.375 * material.len as f64).sum()
}

/// The entry of a slice, before it is written.
pub fn entry(slices: &dyn Slices, slice: usize) -> SliceEntry {
    SliceEntry { covers: "reachable".into(), ..Coding::Signed.entry(slices, slice) }
}

/// As [`map`](crate::map), on a numbering that was derived from the job's start.
pub fn map_numbered(
    job: &Job,
    numbering: &dyn Numbering,
    out: Option<(&Path, &Identity)>,
) -> Result<Mapped, Error> {
    let (materials, need) = (numbering.materials(), bytes_to_map(numbering));
    if need > job.context.memory() as f64 {
        return Err(Error::needs_memory("about", need, job.context.memory()));
    }
    let slices = 0..materials.len();
    let entries: Vec<_> = slices.clone().map(|it| entry(numbering, it)).collect();
    let open = |out: (&Path, &Identity)| {
        // Play may reach few of the numbers, and the rest take next to nothing.
        let packed = |slice: usize| materials[slice].len as f64 * numbering.packed_bytes(slice);
        crate::disk::check_room(out.0, slices.clone().map(packed).sum::<f64>() / 10.0)?;
        Writer::open(out, job, Subject::new(out.1, job, Method::Indexed), &entries, false)
    };
    let writer = out.map(open).transpose()?;
    let start = numbering.locate(job.start).ok_or_else(outside)?;
    let _cells =
        job.context.account.lease_up_to(materials.iter().map(|it| 2 * it.len as usize).sum());
    let cells = materials.iter().map(|material| Cells::new(&(0..material.len)).map(Some));
    let tables = InMemory(cells.collect::<Result<_, _>>()?);
    let mut firsts = vec![0];
    materials.iter().for_each(|material| firsts.push(firsts[firsts.len() - 1] + material.len));
    let whole = Whole { job, numbering, tables, firsts };

    job.on_threads(|| {
        let unreached = vec![ILLEGAL; code::RUN];
        for (cells, material) in whole.tables.0.iter().flatten().zip(materials) {
            code::each_run(material.len, &|run| {
                cells.write(run.start, &unreached[..(run.end - run.start) as usize]);
                job.check()
            })?;
        }
        let reached = whole.walk(start, Phase::Tracking, |cells, numbers, _| {
            numbers.iter().for_each(|&number| cells.cell(number).store(OPEN, Relaxed));
            Census::default()
        })?;
        let (entered, work) = (slices.filter(|&it| !reached[it].is_empty()), AtomicU64::new(0));
        for slice in entered.clone() {
            judging::solve(numbering, slice, &whole.tables, job, &|more| {
                job.report(Phase::Colouring, work.fetch_add(more, Relaxed) / 2);
            })?;
        }
        let counts = whole.walk(start, Phase::Reading, |_, _, moves| {
            let mut census = Census::default();
            whole.tables.announce(&moves.targets);
            for (targets, _) in moves.each() {
                census.count(targets.iter().filter_map(|&it| Some(whole.truth(it)?.score)));
            }
            census
        })?;
        if let Some(mut writer) = writer {
            for slice in entered {
                let cells = whole.tables.slice(slice)?;
                let fill = |block: Range<usize>, raw: &mut Vec<u8>| {
                    coding::push_signed(&cells.read(block.start as u64..block.end as u64), raw);
                };
                writer.write_slice(entries[slice].clone(), fill, &counts[slice])?;
            }
            writer.finish()?;
        }
        let of_ply = |ply: usize| counts.iter().filter_map(|plies| plies.get(ply)).copied().sum();
        let code = whole.tables.slice(start.slice())?.code(start.number());
        Ok(Mapped {
            method: Method::Indexed,
            plies: (0..counts.iter().map(Vec::len).max().unwrap_or(0)).map(of_ply).collect(),
            start: truth(code).unwrap_or_default(),
            example_loop: whole.find_loop()?,
        })
    })
}

/// All the slices, in memory.
struct Whole<'a> {
    job: &'a Job<'a>,
    numbering: &'a dyn Numbering,
    tables: InMemory,
    /// Where each slice begins in a set of all numbers, and then where the last ends.
    firsts: Vec<u64>,
}

impl Whole<'_> {
    fn new_set(&self) -> Result<Marks, Error> {
        Marks::new(self.firsts[self.firsts.len() - 1])
    }

    #[inline(always)]
    fn bit(&self, place: Place) -> u64 {
        self.firsts[place.slice()] + place.number()
    }

    /// The truth of a move for its player.
    #[inline(always)]
    fn truth(&self, target: Target) -> Option<Truth> {
        let at = |place: Place| truth(self.tables.0[place.slice()].as_ref()?.code(place.number()));
        of_move(target, target.place().and_then(at))
    }

    /// Shows `visit` batches of the positions that play reaches, with their moves. Adds up what it gives,
    /// for each slice and each ply at which a position is first reached.
    fn walk(
        &self,
        start: Place,
        phase: Phase,
        visit: impl Fn(&Cells, &[u64], &Moves) -> Census + Sync,
    ) -> Result<Vec<Vec<Census>>, Error> {
        let (seen, frontiers) = (self.new_set()?, [self.new_set()?, self.new_set()?]);
        seen.insert(self.bit(start));
        frontiers[0].insert(self.bit(start));
        let (counts, done) = (Mutex::new(vec![Vec::new(); self.tables.0.len()]), AtomicU64::new(0));
        for ply in 0.. {
            let (frontier, next) = (&frontiers[ply % 2], &frontiers[1 - ply % 2]);
            let before = done.load(Relaxed);
            frontier.in_runs(self.job, |moves: &mut Moves, bits| {
                self.job.report(phase, done.fetch_add(bits.len() as u64, Relaxed));
                bits.iter().for_each(|&bit| frontier.remove(bit));
                let mut rest = &mut bits[..];
                while let Some(&bit) = rest.first() {
                    let slice = self.firsts.partition_point(|&first| first <= bit) - 1;
                    let count = rest.partition_point(|&bit| bit < self.firsts[slice + 1]);
                    let (numbers, later) = rest.split_at_mut(count.min(BATCH));
                    numbers.iter_mut().for_each(|number| *number -= self.firsts[slice]);
                    moves.list(self.numbering, slice, numbers);
                    for target in &moves.targets {
                        let bit = self.bit(target.place().ok_or_else(outside)?);
                        if !seen.contains(bit) {
                            seen.insert(bit);
                            next.insert(bit);
                        }
                    }
                    let census = visit(self.tables.slice(slice)?, numbers, moves);
                    let plies = &mut lock(&counts)[slice];
                    plies.resize(ply + 1, Census::default());
                    plies[ply] = plies[ply] + census;
                    rest = later;
                }
                Ok(())
            })?;
            if done.load(Relaxed) == before {
                break;
            }
        }
        Ok(counts.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn find_loop(&self) -> Result<Option<Loop>, Error> {
        let stays = |slice| self.numbering.backward(slice) != Backward::Never;
        if !self.job.rules.can_loop() || !(0..self.tables.0.len()).any(stays) {
            return Ok(None);
        }
        let met = Cell::new(0);
        let found = loops::find(self.job, |_| met.replace(met.get() + 1) < QUICK_LOOK)?;
        if found.is_some() || met.get() <= QUICK_LOOK {
            return Ok(found);
        }
        let finite = self.new_set()?;
        for slice in 0..self.tables.0.len() {
            while self.mark_finite(slice, &finite)? && stays(slice) {}
        }
        let is_endless = |place| !finite.contains(self.bit(place));
        loops::find(self.job, |key| self.numbering.locate(key).is_some_and(is_endless))
    }

    /// Marks the positions whose moves all lead to marked ones, and says whether any is new.
    fn mark_finite(&self, slice: usize, finite: &Marks) -> Result<bool, Error> {
        let (cells, first) = (self.tables.slice(slice)?, self.firsts[slice]);
        let any = AtomicBool::new(false);
        code::each_run(self.firsts[slice + 1] - first, &|run| {
            let moves = &mut Moves::default();
            let is_open =
                |&number: &u64| cells.code(number) != ILLEGAL && !finite.contains(first + number);
            for batch in Vec::from_iter(run.filter(is_open)).chunks(BATCH) {
                moves.list(self.numbering, slice, batch);
                for (&number, (targets, _)) in batch.iter().zip(moves.each()) {
                    let mut places = targets.iter().filter_map(|target| target.place());
                    if places.all(|place| finite.contains(self.bit(place))) {
                        finite.insert(first + number);
                        any.store(true, Relaxed);
                    }
                }
            }
            self.job.check()
        })?;
        Ok(any.into_inner())
    }
}
