//! Colours a slice in parts that wait on the disk, and send each other their unmoves, as in Bal and
//! Allis's parallel retrograde analysis (1995).
//!
//! Every part goes through the same *stages*: the first pass, a round for each code, giving samples
//! to the model, and packing. A *step* is one stage of one part. Any thread of any worker may take
//! it, under the part's lock, once all parts have done the stage before.
//!
//! If a game has no exact unmoves, the first pass sends the moves themselves, and a round 0 files them.

mod counts;
mod edges;
mod files;
mod mail;
mod packing;
mod rounds;

use std::fs::{self, File, TryLockError};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use zermelo_core::{Slices, TinySort};

use super::code::{Code, MAX_CODE, RUN};
use super::coding::Coding;
use super::numbered::counting;
use super::tables::Tables;
use super::{Library, colouring, plan};
use crate::{Error, Job, tasks};
use counts::{CountsAt, Resident};
use files::{Extent, Log, failed};
use packing::Packing;

/// The bytes that a step takes for each number of its part. Steps have half of the memory, and the
/// rest is for the slices that are looked up, or for mail and counts.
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
    /// The stored counts, the last round that they were told of, and the rounds since.
    counts: CountsAt,
    saved: Code,
    unsaved: Vec<Told>,
    /// The list of where the first codes of each run are.
    cells: Extent,
    /// Lists of numbers by code: those due after the stored counts, and those decided.
    schedule: Vec<(Code, Extent)>,
    log: Vec<(Code, Extent)>,
    /// The moves into the part, if they are kept.
    edges: Extent,
    /// The cells of sampled pages, by their first numbers.
    samples: Vec<(u64, Extent)>,
    /// The counts of its codes, and the list of where its blocks are.
    packed: Extent,
}

impl Head {
    fn due(&self, round: Code) -> Option<Extent> {
        self.schedule.iter().find(|&&(code, _)| code == round).map(|&(_, extent)| extent)
    }
}

/// What a round told a part: the sum of the checksums of its mail, and the bytes of its lists.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Told {
    round: Code,
    sum: u64,
    bytes: u64,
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

fn seed(library: &Library, slice: usize) -> u64 {
    let name = &library.slices.materials()[slice].name;
    library.subject.seed(&format!("{name}\nparts-2\n{}", library.has_distances()))
}

/// Refuses a slice that was begun in parts that are too large for the memory.
pub fn check_begun(library: &Library, slice: usize, folder: &Path, job: &Job) -> Result<(), Error> {
    // A damaged plan is dealt with when the work begins.
    let size: Option<u64> = files::load(&folder.join("plan"), seed(library, slice)).ok().flatten();
    let need = bytes_each(&*library.slices) * size.unwrap_or(0);
    if need <= job.context.memory() as u64 {
        return Ok(());
    }
    let why = plan::too_little_memory(&library.slices.materials()[slice].name, need as f64, job);
    Err(Error::TooLarge(format!(
        "{why}. Its parts were begun with more; if no worker is building them, removing {folder:?} begins them again"
    )))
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
        let seed = seed(library, slice);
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
        check_begun(library, slice, folder, job).map(|()| parts)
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

    fn lost_mail(&self) -> Error {
        Error::damaged(self.folder, "some of its mail is lost")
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
        // Lists grow by doubling, and a part has two outboxes at most.
        let mail = 2 * mail_room.min(2 * self.count() * mail::MAX_CHUNK);
        let resident =
            Resident::new((memory - memory / 16).saturating_sub(threads * (each + BUFFERS + mail)));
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
                Stage::Round(_) if survey.balance != 0 => return Err(self.lost_mail()),
                Stage::Round(_) => Stage::Samples,
                Stage::Samples | Stage::Packing => Stage::Packing,
            };
            let coding = Coding::to_keep(
                &*self.library.slices,
                self.library.has_distances(),
                survey.longest,
            );
            if stage != Stage::FirstPass && tables.take().is_some() {
                zermelo_core::release_freed_memory();
            } else if stage == Stage::FirstPass && tables.is_none() {
                tables =
                    Some(Tables::for_moves(self.library, self.slice, false, table_room, self.job)?);
            }
            if stage >= Stage::Samples {
                resident.clear();
            }
            if stage == Stage::Packing && packing.is_none() {
                packing = Some(self.learn(coding, survey.longest)?);
            }
            let mut left = Vec::from_iter((0..self.count()).filter(|&it| survey.done[it] < stage));
            left.tiny_sort_by_key(|&part| !resident.holds(part));
            if let Some(packing) = packing.take_if(|_| left.is_empty()) {
                return Ok(packing);
            }

            let has_worked = AtomicBool::new(false);
            tasks::share(left.len(), threads, &|indices| {
                for index in indices {
                    let part = left[index];
                    let share = 1.0 - (left.len() - index) as f64 / self.count() as f64;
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
                            (Stage::Round(0), ..) => self.file_moves(part, head, data),
                            (Stage::Round(round), ..) => {
                                self.round(part, (round, mail_room), &resident, head, data)
                            }
                            (Stage::Packing, _, Some(packing)) => {
                                self.pack(part, packing, head, data)
                            }
                            _ => self.sample(part, coding, head, data),
                        });
                    has_worked.fetch_or(took?, Relaxed);
                }
                Ok(())
            })?;
            if !has_worked.into_inner() {
                std::thread::sleep(PATIENCE * (1 + self.count() as u32 / 16).min(100));
            }
        }
    }

    /// Takes a step, unless another worker has.
    fn step(
        &self,
        part: usize,
        stage: Stage,
        work: impl FnOnce(&mut Head, &mut Log) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        self.job.check()?;
        let folder = self.folder_of(part);
        let Some(_lock) = self.try_lock(&folder)? else { return Ok(false) };
        let mut head = self.head(part)?;
        if head.done >= stage {
            return Ok(false);
        }
        let (mut data, counts) = (self.data(part)?, head.counts.path(&folder));
        work(&mut head, &mut data)?;
        data.flush()?;
        head.done = stage;
        files::save(&folder.join("head"), self.seed_of(part), &head)?;

        let moved = (counts != head.counts.path(&folder)).then_some(counts);
        let is_spent = |&(round, _): &(Code, PathBuf)| match stage {
            Stage::Round(_) => round <= head.saved,
            _ => stage > Stage::FirstPass,
        };
        let spent = mail::list(&folder)?.into_iter().filter(is_spent).map(|(_, path)| path);
        spent.chain(moved).for_each(|path| drop(fs::remove_file(path)));
        Ok(true)
    }
}
