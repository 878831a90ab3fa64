//! Colours a slice in parts that wait on the disk, and send each other their unmoves, as in Bal and
//! Allis's parallel retrograde analysis (1995).
//!
//! Every part goes through the same *stages*: the first pass, a round for each code, giving samples
//! to the model, and packing. A *step* is one stage of one part. Any thread of any worker may take
//! it, under the part's lock, once all parts have done the stage before.
//!
//! If a game has no exact unmoves, the first pass sends the moves themselves, and a round 0 files them.

mod edges;
mod files;

use std::fs::{self, File, TryLockError};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zermelo_core::{Bundle, Slices};

use super::code::{Code, Histogram, MAX_CODE, RUN, is_win};
use super::coding::{self, Codec, Coding};
use super::colouring::{self, Cells, Fresh, NARROW, WIDE};
use super::list::{self, List};
use super::model::Model;
use super::numbered::counting::{self, Edge};
use super::tables::Tables;
use super::whole::TOGETHER;
use super::{Library, numbered, plan};
use crate::store::{Frames, SliceEntry};
use crate::{Error, Job};
use files::{CountsAt, Extent, Log, Outbox, PagedCounts, failed};

/// The bytes that a step takes for each number of its part. Steps have half of the memory, and the
/// rest is for the slices that are looked up, or for mail.
fn bytes_each(slices: &dyn Slices) -> u64 {
    if slices.numbering().is_some() { 5 } else { 4 }
}

/// The bytes that it takes besides, for a block or a batch of moves, and the buffers of files.
const BUFFERS: usize = 1 << 19;

/// Where memory allows, a part has at least so many numbers, and a slice at most so many parts.
const GOOD_SIZE: u64 = 1 << 26;
const GOOD_COUNT: u64 = 1 << 10;
const MAX_PARTS: u64 = 1 << 16;

/// How long a worker waits while others have all the parts of a stage.
const PATIENCE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Stage {
    #[default]
    Nothing,
    FirstPass,
    Round(Code),
    Samples,
    Packing,
}

/// What a part has done.
#[derive(Default, Serialize, Deserialize)]
struct Head {
    done: Stage,
    /// No later round has anything from this part to tell. It only rises, so all workers agree on
    /// the last round, whenever they look.
    busy_until: Code,
    /// The last round that decided any of its numbers, and how many are decided.
    longest: Code,
    decided: u64,
    /// The sum of the checksums of the mail sent, less that of the mail read.
    balance: u64,
    counts: Option<CountsAt>,
    /// The list of where the first codes of each run are.
    cells: Extent,
    /// Lists of numbers by code: those still due, from the last; and those decided.
    schedule: Vec<(Code, Extent)>,
    log: Vec<(Code, Extent)>,
    /// The moves into the part, if they are kept.
    #[serde(default)]
    edges: Extent,
    /// The cells of sampled pages, by their first numbers.
    samples: Vec<(u64, Extent)>,
    /// The counts of its codes, and the list of where its blocks are.
    packed: Extent,
}

/// What the heads say between them.
#[derive(Default)]
struct Survey {
    done: Vec<Stage>,
    busy_until: Code,
    longest: Code,
    decided: u64,
    balance: u64,
}

/// How a slice is packed.
pub struct Packing {
    coding: Coding,
    model: Option<Model>,
}

/// How many numbers each part of a slice should have.
pub fn size_for(slices: &dyn Slices, slice: usize, job: &Job) -> Result<u64, Error> {
    let (material, each) = (&slices.materials()[slice], bytes_each(slices));
    let (room, len) = (job.context.memory() as u64 / 2 / each, material.len);
    let least = len.div_ceil(MAX_PARTS).next_power_of_two().max(RUN as u64);
    if least > room {
        return Err(plan::too_little_memory(&material.name, (2 * each * least) as f64, job));
    }
    let good = len.div_ceil(GOOD_COUNT).next_power_of_two().max(GOOD_SIZE);
    Ok((1 << (room / job.context.threads as u64).max(least).ilog2()).min(good))
}

/// Whether a message of damage is about the files in a folder of parts.
pub fn is_in(folder: &Path, message: &str) -> bool {
    message.starts_with(format!("{folder:?}").trim_end_matches('"'))
}

/// The parts of one slice.
pub struct Parts<'a> {
    library: &'a Library,
    slice: usize,
    len: u64,
    /// The numbers of a part, which is a power of two.
    size: u64,
    folder: &'a Path,
    seed: u64,
    job: &'a Job<'a>,
}

fn lock_file(path: &Path) -> Result<File, Error> {
    File::options().append(true).create(true).open(path).map_err(failed(path))
}

impl<'a> Parts<'a> {
    /// Joins the work in a folder, or begins it.
    pub fn open(
        library: &'a Library,
        slice: usize,
        folder: &'a Path,
        job: &'a Job<'a>,
    ) -> Result<Parts<'a>, Error> {
        let (material, path) = (&library.slices.materials()[slice], folder.join("plan"));
        let seed = library.subject.seed(&format!(
            "{}\nparts-1\n{}",
            material.name,
            library.has_distances()
        ));
        let mut parts = Parts { library, slice, len: material.len, size: 1, folder, seed, job };
        fs::create_dir_all(folder).map_err(failed(folder))?;
        let _turn = parts.lock_all()?;
        if let Some(size) = files::load(&path, seed)? {
            parts.size = size;
        } else {
            parts.size = size_for(&*library.slices, slice, job)?;
            for part in 0..parts.count() {
                fs::create_dir_all(parts.folder_of(part)).map_err(failed(folder))?;
            }
            files::save(&path, seed, &parts.size)?;
        }
        let need = bytes_each(&*library.slices) * parts.size;
        if need > job.context.memory() as u64 {
            let need = crate::in_units(need as f64);
            return Err(Error::TooLarge(format!(
                "the slice {} was begun in parts that need {need} of memory; give more --memory, or remove {folder:?} to begin it again",
                material.name
            )));
        }
        Ok(parts)
    }

    /// Waits for the lock under which the parts are planned, and joined.
    pub fn lock_all(&self) -> Result<File, Error> {
        loop {
            if let Some(lock) = self.try_lock(self.folder)? {
                return Ok(lock);
            }
            self.job.check()?;
            std::thread::sleep(PATIENCE);
        }
    }

    fn try_lock(&self, folder: &Path) -> Result<Option<File>, Error> {
        let lock = lock_file(&folder.join("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Error::io("lock", folder, &error)),
        }
    }

    fn count(&self) -> usize {
        self.len.div_ceil(self.size) as usize
    }

    fn folder_of(&self, part: usize) -> PathBuf {
        self.folder.join(part.to_string())
    }

    fn numbers(&self, part: usize) -> Range<u64> {
        part as u64 * self.size..self.len.min((part as u64 + 1) * self.size)
    }

    fn seed_of(&self, part: usize) -> u64 {
        zermelo_core::hash(&[self.seed, self.size, part as u64])
    }

    fn head(&self, part: usize) -> Result<Head, Error> {
        Ok(files::load(&self.folder_of(part).join("head"), self.seed_of(part))?.unwrap_or_default())
    }

    fn data(&self, part: usize) -> Result<Log, Error> {
        Log::open(self.folder_of(part).join("data"))
    }

    fn counts(&self, part: usize, at: Option<CountsAt>) -> Result<PagedCounts, Error> {
        let bits = if self.library.slices.numbering().is_some() { WIDE } else { NARROW };
        PagedCounts::open(&self.folder_of(part), &self.numbers(part), bits, at)
    }

    fn keeps_moves(&self) -> bool {
        self.library.slices.numbering().is_some_and(|it| counting::keeps_moves(it, self.slice))
    }

    fn survey(&self) -> Result<Survey, Error> {
        (0..self.count()).try_fold(Survey::default(), |mut all, part| {
            let head = self.head(part)?;
            all.done.push(head.done);
            Ok(Survey {
                busy_until: all.busy_until.max(head.busy_until),
                longest: all.longest.max(head.longest),
                decided: all.decided + head.decided,
                balance: all.balance.wrapping_add(head.balance),
                ..all
            })
        })
    }

    /// Takes steps until every part is packed, and tells `progress` what part of the work is done.
    pub fn run(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<Packing, Error> {
        let (memory, each) =
            (self.job.context.memory(), (bytes_each(&*self.library.slices) * self.size) as usize);
        let threads =
            (memory / 2 / each).min(memory / 4 / BUFFERS).clamp(1, self.job.context.threads);
        let room = memory.saturating_sub(threads * each).max(threads * BUFFERS * 3 / 2);
        let room = (room - threads * BUFFERS) / 4 * 3;
        // The first pass may need both.
        let (table_room, mail_room) =
            (if self.keeps_moves() { room / 2 } else { room }, room / threads / 2);
        let (mut tables, mut packing) = (None, None);
        loop {
            let survey = self.survey()?;
            let stage = match survey.done.iter().min().copied().unwrap_or_default() {
                Stage::Nothing => Stage::FirstPass,
                Stage::FirstPass => Stage::Round((!self.keeps_moves()).into()),
                Stage::Round(round) if round < survey.busy_until && round < MAX_CODE => {
                    Stage::Round(round + 1)
                }
                Stage::Round(round) if round < survey.busy_until => {
                    return Err(colouring::too_long());
                }
                Stage::Round(_) if survey.balance != 0 => {
                    return Err(Error::damaged(self.folder, "some of its mail is lost"));
                }
                Stage::Round(_) => Stage::Samples,
                Stage::Samples | Stage::Packing => Stage::Packing,
            };
            let coding = Coding::to_keep(
                &*self.library.slices,
                self.library.has_distances(),
                survey.longest,
            );
            if stage != Stage::FirstPass {
                tables = None;
            } else if tables.is_none() {
                tables =
                    Some(Tables::for_moves(self.library, self.slice, false, table_room, self.job)?);
            }
            if stage == Stage::Packing && packing.is_none() {
                packing = Some(self.learn(coding, survey.longest)?);
            }
            let left: Vec<usize> =
                (0..self.count()).filter(|&it| survey.done[it] < stage).collect();
            if let Some(packing) = packing.take_if(|_| left.is_empty()) {
                return Ok(packing);
            }

            let (next, has_worked) = (AtomicUsize::new(0), AtomicBool::new(false));
            let work = |_| {
                while let Some(&part) = left.get(next.fetch_add(1, Relaxed)) {
                    let share = 1.0
                        - left.len().saturating_sub(next.load(Relaxed)) as f64
                            / self.count() as f64;
                    progress(match stage {
                        Stage::FirstPass => 0.25 * share,
                        Stage::Packing => 0.8 + 0.2 * share,
                        _ => 0.25 + 0.55 * survey.decided as f64 / self.len as f64,
                    });
                    let took =
                        self.step(part, stage, |head, data| match (stage, &tables, &packing) {
                            (Stage::FirstPass, Some(tables), _) => {
                                self.first_pass(part, (tables, mail_room / 2), head, data)
                            }
                            (Stage::Round(0), ..) => {
                                self.file_moves(part, head, data).map(|()| None)
                            }
                            (Stage::Round(round), ..) => {
                                self.round(part, (round, mail_room), head, data)
                            }
                            (Stage::Packing, _, Some(packing)) => {
                                self.pack(part, packing, head, data).map(|()| None)
                            }
                            _ => self.sample(part, coding, head, data).map(|()| None),
                        });
                    has_worked
                        .fetch_or(took.inspect_err(|_| next.store(left.len(), Relaxed))?, Relaxed);
                }
                Ok::<_, Error>(())
            };
            (0..threads).into_par_iter().try_for_each(work)?;
            if !has_worked.into_inner() {
                std::thread::sleep(PATIENCE * (1 + self.count() as u32 / 16).min(100));
            }
        }
    }

    /// Takes a step, unless another worker has. `work` names any file that is stale once it counts.
    fn step(
        &self,
        part: usize,
        stage: Stage,
        work: impl FnOnce(&mut Head, &mut Log) -> Result<Option<PathBuf>, Error>,
    ) -> Result<bool, Error> {
        self.job.check()?;
        let folder = self.folder_of(part);
        let Some(_lock) = self.try_lock(&folder)? else { return Ok(false) };
        let mut head = self.head(part)?;
        if head.done >= stage {
            return Ok(false);
        }
        let mut data = self.data(part)?;
        let stale = work(&mut head, &mut data)?;
        data.flush()?;
        files::save(&folder.join("head"), self.seed_of(part), &Head { done: stage, ..head })?;
        let read =
            files::mail(&folder)?.into_iter().filter(|&(round, _)| Stage::Round(round) <= stage);
        read.map(|(_, path)| path).chain(stale).for_each(|path| drop(fs::remove_file(path)));
        Ok(true)
    }

    fn first_pass(
        &self,
        part: usize,
        (tables, room): (&Tables, usize),
        head: &mut Head,
        data: &mut Log,
    ) -> Result<Option<PathBuf>, Error> {
        let numbers = self.numbers(part);
        let counts = self.counts(part, None)?;
        let (mut run, mut runs) = (Vec::new(), Vec::new());
        let mut keep = |first: u64, codes: &[Code]| {
            run.extend(codes);
            let is_last = first + codes.len() as u64 == numbers.end;
            let whole = if is_last { run.len() } else { run.len() / RUN * RUN };
            for codes in run[..whole].chunks(RUN) {
                runs.push(data.push_codes(codes)?);
            }
            run.drain(..whole);
            self.job.check()
        };
        let at = (self.slice, numbers.clone());
        let schedule = if let Some(moves) = self.library.slices.numbering() {
            let mut outbox = Outbox::new(self.folder, [part, self.count()], 0, room);
            let mut send =
                |Edge { to, from }| outbox.send_pair((to / self.size) as usize, [to, from]);
            let schedule =
                counting::first_pass((moves, tables), at, &counts.counts, &mut keep, &mut send)?;
            head.balance = outbox.write_all()?;
            schedule
        } else {
            colouring::first_pass(tables, at, &counts.counts, &mut keep)?
        };
        head.cells = data.push_value(&runs)?;
        for (code, list) in schedule.iter().enumerate().rev().filter(|(_, list)| !list.is_empty()) {
            head.schedule.push((code as Code, data.push(list)?));
            head.busy_until = head.busy_until.max(code as Code);
        }
        head.counts = Some(counts.save()?.0);
        Ok(None)
    }

    fn file_moves(&self, part: usize, head: &mut Head, data: &mut Log) -> Result<(), Error> {
        let mut filing = edges::Filing::new(data, &self.numbers(part));
        for (_, path) in files::mail(&self.folder_of(part))? {
            let sum = files::read_mail(&path, 0, |list| {
                list::pairs(list).try_for_each(|[to, from]| filing.add(Edge { to, from }))?;
                self.job.check()
            })?;
            head.balance = head.balance.wrapping_sub(sum);
        }
        head.edges = filing.finish()?;
        Ok(())
    }

    /// Tells a part its mail and what is due, and sends the unmoves of what that decides.
    fn round(
        &self,
        part: usize,
        (round, room): (Code, usize),
        head: &mut Head,
        data: &mut Log,
    ) -> Result<Option<PathBuf>, Error> {
        let (folder, numbers) = (self.folder_of(part), self.numbers(part));
        let (due, mut mail) =
            (head.schedule.pop_if(|(code, _)| *code == round), files::mail(&folder)?);
        mail.retain(|&(of, _)| of == round);
        if due.is_none() && mail.is_empty() {
            return Ok(None);
        }
        let at = head.counts.ok_or_else(|| Error::damaged(&folder, "it has no counts"))?;
        let (mut counts, mut fresh) = (self.counts(part, Some(at))?, Fresh::new(&numbers));
        let mut tell = |list: &[u8]| {
            colouring::in_batches(list, |batch| counts.tell(batch, round, &mut fresh))?;
            self.job.check()
        };
        if let Some((_, extent)) = due {
            tell(&data.read(extent)?)?;
        }
        for (_, path) in mail {
            head.balance = head.balance.wrapping_sub(files::read_mail(&path, round, &mut tell)?);
        }
        let ((at, stale), decided) = (counts.save()?, fresh.take());
        head.counts = Some(at);
        if decided.is_empty() {
            return Ok(stale);
        }
        let mut list = List::default();
        for &bundle in &decided {
            list.push(bundle);
            head.decided += u64::from(bundle.lanes.count_ones());
        }
        head.log.push((round, data.push(&list.take())?));
        head.longest = round;
        self.spread(part, (round, room), &decided, head, data).map(|()| stale)
    }

    /// Sends the unmoves of what a round has decided, for the rounds of the codes that they give.
    fn spread(
        &self,
        part: usize,
        (round, room): (Code, usize),
        decided: &[Bundle],
        head: &mut Head,
        data: &Log,
    ) -> Result<(), Error> {
        let (slices, count, shift) =
            (&*self.library.slices, self.count(), (self.size / 64).ilog2());
        let [passed, kept] = match slices.numbering() {
            Some(_) => [false, true].map(|same_mover| numbered::one_ply_before(round, same_mover)),
            None => [round + 1; 2],
        };
        let room = if self.keeps_moves() { room / 2 } else { room };
        let mut outbox = Outbox::new(self.folder, [part, count], passed, room);
        if self.keeps_moves() {
            let mut again = Outbox::new(self.folder, [count + part, count], kept, room);
            let mut send = |from: u64| {
                let (outbox, number) =
                    (if from % 2 == 1 { &mut again } else { &mut outbox }, from / 2);
                outbox.send((number / self.size) as usize, Bundle::of(number))
            };
            let edges = (data, head.edges);
            edges::each_source(edges, self.numbers(part).start, decided, &mut send, self.job)?;
            head.balance = head.balance.wrapping_add(again.write_all()?);
        } else {
            let mut before = Vec::new();
            for (index, bundles) in decided.chunks(TOGETHER).enumerate() {
                before.clear();
                if let Some(moves) = slices.retrograde() {
                    moves.unmoves(self.slice, bundles, is_win(passed), &mut before);
                } else if let Some(moves) = slices.numbering() {
                    counting::unmoves(moves, self.slice, bundles, &mut before);
                }
                before.iter().try_for_each(|&it| outbox.send((it.line >> shift) as usize, it))?;
                if index % 256 == 0 {
                    self.job.check()?;
                }
            }
        }
        head.balance = head.balance.wrapping_add(outbox.write_all()?);
        head.busy_until = head.busy_until.max(passed).max(kept);
        Ok(())
    }

    /// The final cells of a part.
    fn cells(&self, part: usize, head: &Head, data: &Log) -> Result<Cells, Error> {
        let (numbers, runs) = (self.numbers(part), data.value::<Vec<Extent>>(head.cells)?);
        let cells = Cells::new(&numbers)?;
        for (first, extent) in numbers.clone().step_by(RUN).zip(runs) {
            cells.write(first, &data.codes(extent, RUN)?);
        }
        for &(code, extent) in &head.log {
            colouring::in_batches(&data.read(extent)?, |batch| {
                cells.decide(batch, code);
                Ok::<_, Error>(())
            })?;
            self.job.check()?;
        }
        let mut counts = self.counts(part, head.counts)?;
        counts.fetch_all()?;
        cells.conclude(&counts.counts, &numbers);
        Ok(cells)
    }

    fn sample(
        &self,
        part: usize,
        coding: Coding,
        head: &mut Head,
        data: &mut Log,
    ) -> Result<(), Error> {
        let (numbers, mut samples) = (self.numbers(part), coding.samples(self.len));
        samples.retain(|first| numbers.contains(first));
        if !samples.is_empty() {
            let cells = self.cells(part, head, data)?;
            for first in samples {
                head.samples
                    .push((first, data.push_codes(&cells.read(coding::page(self.len, first)))?));
            }
        }
        Ok(())
    }

    fn codec(&self, coding: Coding) -> Codec<'a> {
        self.library.codec(self.slice, coding)
    }

    fn learn(&self, coding: Coding, longest: Code) -> Result<Packing, Error> {
        let mut samples = Vec::new();
        for part in 0..self.count() {
            samples.extend(self.head(part)?.samples);
        }
        let cells = |page: Range<u64>| {
            let sample = samples.iter().find(|(first, _)| *first == page.start);
            let (_, extent) =
                sample.ok_or_else(|| Error::damaged(self.folder, "a sample is lost"))?;
            self.data((page.start / self.size) as usize)?.codes(*extent, RUN)
        };
        Ok(Packing { coding, model: self.codec(coding).learn(longest, &cells)? })
    }

    fn pack(
        &self,
        part: usize,
        packing: &Packing,
        head: &mut Head,
        data: &mut Log,
    ) -> Result<(), Error> {
        let (cells, mut counts, mut blocks) =
            (self.cells(part, head, data)?, Histogram::default(), Vec::new());
        let size = packing.coding.block_len();
        for first in self.numbers(part).step_by(size) {
            let run = cells.read(packing.coding.block(self.len, first / size as u64));
            let packed = self.codec(packing.coding).pack(packing.model.as_ref(), first, run);
            let (block, more) = packed.map_err(failed(self.folder))?;
            counts = counts.plus(&more);
            blocks.push(data.push(&block)?);
            self.job.check()?;
        }
        head.packed = data.push_value(&(counts, blocks))?;
        Ok(())
    }

    /// Writes the slice's file from the packed parts, and gives its entry.
    pub fn join(
        &self,
        Packing { coding, model }: &Packing,
        file: &File,
    ) -> Result<SliceEntry, Error> {
        let (entry, mut counts) =
            (coding.entry(&*self.library.slices, self.slice), Histogram::default());
        let mut frames = Frames::new(file, self.library.subject.seed_of(&entry));
        for part in 0..self.count() {
            let data = self.data(part)?;
            let (more, blocks): (Histogram, Vec<Extent>) = data.value(self.head(part)?.packed)?;
            counts = counts.plus(&more);
            for block in blocks {
                frames.push(&data.read(block)?).map_err(failed(&self.library.folder))?;
            }
            self.job.check()?;
        }
        let census = self.codec(*coding).census(model.as_ref(), &counts);
        let file_bytes = frames.finish(&census).map_err(failed(&self.library.folder))?;
        Ok(SliceEntry { file_bytes, ..entry })
    }
}
