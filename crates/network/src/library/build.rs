//! Builds slices into a folder, alone or beside other workers.
//!
//! A worker holds a lock on the slice in hand, and writes it as every stored file is written. It
//! then takes the folder's lock for a moment, to add the slice to the manifest, or several small ones
//! at once. The system releases both locks if the worker dies, so any worker can take up any slice.
//! The lock of a slice that is built in [`parts`] is shared by all who work on it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use zermelo_core::{Context, Material, Phase, Progress, Slices};

use super::code::{Code, Histogram};
use super::coding::Coding;
use super::parts::{self, Parts};
use super::tables::Tables;
use super::whole::Coloured;
use super::{Forecast, Held, Library, gains, plan};
use crate::indexed::Bytes;
use crate::store::{self, Frames, Manifest, SliceEntry, Subject, names, resume};
use crate::tasks::lock;
use crate::{Error, Identity, Job, Method, disk};

/// Packing a slice is about this part of its work.
const PACKING: f64 = 0.3;

/// How long a worker waits while others have all the slices that are ready.
const PATIENCE: Duration = Duration::from_millis(100);

/// Slices wait to be named in the manifest until they have this many numbers, or are this many.
const RECORD_AT: u64 = 1 << 20;
const MAX_WAITING: usize = 128;

/// Reports a `part` of a slice of `len` numbers, with so many `done` before it and `left` from it on.
pub fn report(context: &Context, [done, len, left]: [u64; 3], part: f64) {
    let part = (len as f64 * part.min(1.0)) as u64;
    let progress = Progress::new(Phase::Colouring, done + part);
    context.report(Progress { left: Some(left - part), ..progress });
}

/// A folder to build slices in.
pub struct Build<'a> {
    /// The folder.
    pub folder: &'a Path,
    /// The game.
    pub identity: &'a Identity,
    /// Its slices.
    pub slices: Arc<dyn Slices>,
    /// Whether to leave out distances.
    pub outcomes: bool,
    /// Its rules, and what the work may use.
    pub job: &'a Job<'a>,
}

/// What a worker knows of the folder.
struct Stock {
    library: Library,
    /// The slices that it has written and the manifest doesn't name yet, with their locks.
    waiting: Vec<(SliceEntry, File)>,
}

impl Build<'_> {
    /// The manifest as it stands, or a new one. It refuses a folder that holds anything else.
    fn manifest(&self, subject: &Subject) -> Result<Manifest, Error> {
        let (slices, outcomes) = (&*self.slices, self.outcomes);
        let entries =
            |coding: Coding| (0..slices.materials().len()).map(move |it| coding.entry(slices, it));
        let expected = || Coding::all(slices, !outcomes).into_iter().flat_map(entries).collect();
        let mut manifest = resume::manifest_for(self.folder, subject.clone(), expected)?;
        manifest.complete = true;
        Ok(manifest)
    }

    /// The slices that the folder has now.
    pub fn library(&self) -> Result<Library, Error> {
        let subject = Subject::new(self.identity, self.job, Method::Endgames);
        self.read(&Subject { outcomes: self.outcomes, ..subject })
    }

    fn read(&self, subject: &Subject) -> Result<Library, Error> {
        Library::of(self.folder, &self.manifest(subject)?, Arc::clone(&self.slices))
    }

    /// Those of `wanted` that the folder lacks, or holds damaged.
    pub fn unfinished(&self, wanted: &[usize]) -> Result<Vec<usize>, Error> {
        let library = self.library()?;
        self.job.on_threads(|| Ok(unsound(&library, wanted)))
    }

    /// What building a slice would take.
    pub fn forecast(&self, slice: usize) -> Forecast {
        Forecast::new(&*self.slices, slice, self.outcomes, self.is_in_parts(slice), self.job)
    }

    fn parts_folder(&self, slice: usize) -> PathBuf {
        self.folder.join(format!("{}.parts", self.slices.materials()[slice].name))
    }

    fn is_in_parts(&self, slice: usize) -> bool {
        let is_begun = || self.folder.is_dir() && self.parts_folder(slice).exists();
        self.slices.hold_outcomes()
            && (plan::needs_parts(&*self.slices, slice, self.job) || is_begun())
    }

    /// Refuses slices that can't fit in the memory, or on the disk.
    pub fn check_room(&self, left: &[usize]) -> Result<(), Error> {
        let (slices, mut unbegun) = (&*self.slices, Vec::new());
        for &slice in left {
            if !self.is_in_parts(slice) {
                plan::check_whole(slices, slice, self.job)?;
            } else if self.parts_folder(slice).exists() {
                parts::check_begun(&self.library()?, slice, &self.parts_folder(slice), self.job)?;
            } else {
                parts::size_for(slices, slice, self.job)?;
                unbegun.push(slice);
            }
        }
        let files: f64 = left.iter().map(|&slice| plan::disk(slices, slice, self.outcomes)).sum();
        disk::check_room(self.folder, files)?;
        let work = unbegun.into_iter().map(|slice| plan::work_disk(slices, slice, self.outcomes));
        disk::check_room(self.folder, files + plan::LIKELY_WORK * work.fold(0.0, f64::max))
    }

    /// Makes sure of every slice in `wanted`, which are in order, and gives those that this worker built.
    pub fn run(&self, wanted: &[usize]) -> Result<Vec<usize>, Error> {
        self.job.on_threads(|| {
            let (materials, library) = (self.slices.materials(), self.library()?);
            let left = unsound(&library, wanted);
            self.check_room(&left)?;
            let needs = left.iter().flat_map(|&slice| &materials[slice].needs);
            let mut seen: BTreeSet<usize> = wanted.iter().copied().collect();
            needs.filter(|&&need| seen.insert(need)).try_for_each(|&need| library.check(need))?;
            fs::create_dir_all(self.folder)
                .map_err(|error| Error::io("create", self.folder, &error))?;
            let mut stock =
                Stock { library: self.record(&library.subject, None)?, waiting: Vec::new() };
            let built = self.build_all(left, &mut stock);
            // What is written is kept, whatever has ended the work.
            let (recorded, built) = (self.record_waiting(&mut stock), built?);
            recorded?;
            // A lock that goes after its slice is finished can't let two workers build it.
            for &slice in wanted {
                self.remove_parts(slice)?;
                let _ =
                    fs::remove_file(self.folder.join(format!("{}.lock", materials[slice].name)));
            }
            Ok(built)
        })
    }

    fn build_all(&self, mut left: Vec<usize>, stock: &mut Stock) -> Result<Vec<usize>, Error> {
        let (materials, context) = (self.slices.materials(), self.job.context.restarted());
        let (mut built, mut done) = (Vec::new(), 0);
        while !left.is_empty() {
            self.job.check()?;
            let Some((slice, lock, in_parts)) = self.claim(&left)? else {
                self.record_waiting(stock)?;
                std::thread::sleep(PATIENCE);
                continue;
            };
            let (len, all) = (materials[slice].len, left.iter().map(|&it| materials[it].len).sum());
            left.retain(|&other| other != slice);
            if self.is_finished(slice, stock)? {
                drop(lock);
                self.remove_parts(slice)?;
                continue;
            }
            let numbers: u64 = stock.waiting.iter().map(|(entry, _)| entry.records).sum();
            if in_parts || numbers + len >= RECORD_AT || stock.waiting.len() >= MAX_WAITING {
                self.record_waiting(stock)?;
            }
            let progress = |part| report(&context, [done, len, all], part);
            if in_parts {
                self.make_in_parts(&stock.library, slice, &lock, &progress)?;
                drop(lock);
                self.remove_parts(slice)?;
                stock.library = self.read(&stock.library.subject)?;
            } else {
                let (entry, coding) = self.make(&stock.library, slice, &progress)?;
                stock.library.close();
                stock.library.held[slice] = Held::new(entry.clone(), coding, OnceLock::new());
                stock.waiting.push((entry, lock));
            }
            if in_parts || len >= RECORD_AT {
                zermelo_core::release_freed_memory();
            }
            built.push(slice);
            done += len;
        }
        Ok(built)
    }

    /// Whether another worker has finished a slice.
    fn is_finished(&self, slice: usize, stock: &mut Stock) -> Result<bool, Error> {
        if !self.folder.join(names::slice(&self.slices.materials()[slice].name)).exists() {
            return Ok(false);
        } else if stock.library.check(slice).is_ok() {
            return Ok(true);
        }
        self.record_waiting(stock)?;
        stock.library = self.read(&stock.library.subject)?;
        Ok(stock.library.check(slice).is_ok())
    }

    fn lock_file(&self, name: &str) -> Result<File, Error> {
        let path = self.folder.join(name);
        let opened = File::options().read(true).append(true).create(true).open(&path);
        opened.map_err(|error| Error::io("create", &path, &error))
    }

    /// Locks a slice, unless another worker is in the way.
    fn try_lock(&self, lock: &File, shared: bool) -> Result<bool, Error> {
        match if shared { lock.try_lock_shared() } else { lock.try_lock() } {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(Error::io("lock", self.folder, &error)),
        }
    }

    /// Locks the first slice that waits for no other, and that no worker has to itself. It says
    /// whether that is to be built in parts.
    fn claim(&self, left: &[usize]) -> Result<Option<(usize, File, bool)>, Error> {
        for &slice in left {
            let Material { name, needs, .. } = &self.slices.materials()[slice];
            if needs.iter().any(|need| left.binary_search(need).is_ok()) {
                continue;
            }
            let (lock, in_parts) =
                (self.lock_file(&format!("{name}.lock"))?, self.is_in_parts(slice));
            if self.try_lock(&lock, in_parts)? {
                return Ok(Some((slice, lock, in_parts)));
            }
        }
        Ok(None)
    }

    /// Removes the parts of a finished slice, unless another worker is still to leave them.
    fn remove_parts(&self, slice: usize) -> Result<(), Error> {
        let (folder, name) = (self.parts_folder(slice), &self.slices.materials()[slice].name);
        if folder.exists() {
            let lock = self.lock_file(&format!("{name}.lock"))?;
            if self.try_lock(&lock, false)? {
                let _ = fs::remove_dir_all(folder);
            }
        }
        Ok(())
    }

    /// Writes the file of a slice that fits in memory.
    fn make(
        &self,
        library: &Library,
        slice: usize,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<(SliceEntry, Coding), Error> {
        let solved =
            Solved::new(library, slice, self.job, &|part| progress(part * (1.0 - PACKING)))?;
        let coding = Coding::to_keep(&*self.slices, !self.outcomes, solved.longest());
        let progress = |part: f64| progress(1.0 - (1.0 - part) * PACKING);
        Ok((self.store(slice, |file| solved.write(file, coding, self.job, &progress))?, coding))
    }

    /// Works on a slice's parts until it is stored. If they are damaged, it begins them again, once.
    fn make_in_parts(
        &self,
        library: &Library,
        slice: usize,
        lock: &File,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<(), Error> {
        let folder = self.parts_folder(slice);
        let is_stored = || Ok::<_, Error>(self.read(&library.subject)?.check(slice).is_ok());
        let attempt = || {
            let parts = Parts::open(library, slice, &folder, self.job)?;
            let packed = parts.run(progress)?;
            let _turn = parts.lock_all()?;
            if is_stored()? {
                return Ok(());
            }
            let mut failure = None;
            let stored = self.store(slice, |file| {
                parts
                    .join(&packed, file)
                    .map_err(|error| io::Error::other(failure.insert(error).clone()))
            });
            self.record(&library.subject, Some(vec![failure.map_or(stored, Err)?])).map(drop)
        };
        let wait = |shared| {
            while !self.try_lock(lock, shared)? {
                self.job.check()?;
                std::thread::sleep(PATIENCE);
            }
            Ok::<_, Error>(())
        };
        match attempt() {
            Ok(()) => Ok(()),
            // Another worker may have finished it, and removed the parts.
            Err(Error::Damaged(_) | Error::Io(_)) if is_stored()? => Ok(()),
            Err(Error::Damaged(why)) if parts::is_in(&folder, &why) => {
                self.job.context.notify(&format!("{why}; that slice is begun again"));
                let unlock = || lock.unlock().map_err(|error| Error::io("unlock", &folder, &error));
                unlock().and_then(|()| wait(false))?;
                fs::remove_dir_all(&folder).ok();
                unlock().and_then(|()| wait(true))?;
                if is_stored()? { Ok(()) } else { attempt() }
            }
            Err(error) => Err(error),
        }
    }

    fn store(
        &self,
        slice: usize,
        write: impl FnOnce(&File) -> io::Result<SliceEntry>,
    ) -> Result<SliceEntry, Error> {
        let name = &self.slices.materials()[slice].name;
        self.replace(&format!("{name}.part"), &names::slice(name), write)
    }

    fn record_waiting(&self, stock: &mut Stock) -> Result<(), Error> {
        let (entries, _locks): (Vec<_>, Vec<_>) = stock.waiting.drain(..).unzip();
        if !entries.is_empty() {
            stock.library = self.record(&stock.library.subject, Some(entries))?;
        }
        Ok(())
    }

    /// Writes the manifest: with more slices, or else at the start, with the game's source. It gives
    /// the slices that the folder then has.
    fn record(&self, subject: &Subject, more: Option<Vec<SliceEntry>>) -> Result<Library, Error> {
        let lock = self.lock_file(names::LOCK)?;
        lock.lock().map_err(|error| Error::io("lock", self.folder, &error))?;
        let write = |name, text: &str| {
            self.replace(names::PART, name, |mut file| file.write_all(text.as_bytes()))
        };
        let source = self.identity.source.as_ref().filter(|_| more.is_none());
        let mut manifest = self.manifest(subject)?;
        more.into_iter().flatten().for_each(|entry| manifest.add(entry));
        write(names::MANIFEST, &manifest.text())?;
        source.map_or(Ok(()), |source| write(names::SOURCE, source))?;
        Library::of(self.folder, &manifest, Arc::clone(&self.slices))
    }

    fn replace<T>(
        &self,
        part: &str,
        name: &str,
        write: impl FnOnce(&File) -> io::Result<T>,
    ) -> Result<T, Error> {
        let full = || plan::disk_full(self.folder);
        store::replace(&self.folder.join(part), &self.folder.join(name), write, full)
    }
}

/// Those of some slices that a library lacks, or holds damaged.
fn unsound(library: &Library, slices: &[usize]) -> Vec<usize> {
    slices.iter().copied().filter(|&slice| library.check(slice).is_err()).collect()
}

/// A slice in memory, ready to be written.
pub struct Solved<'a> {
    library: &'a Library,
    slice: usize,
    codes: Codes,
}

enum Codes {
    Distances(Coloured),
    Gains(Bytes),
}

impl<'a> Solved<'a> {
    /// Solves a slice. The library must hold those that it needs.
    pub fn new(
        library: &'a Library,
        slice: usize,
        job: &Job,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Solved<'a>, Error> {
        let slices = &*library.slices;
        let codes = match slices.hold_outcomes() {
            true => Codes::Distances(library.colour(slice, job, progress)?),
            false => {
                let room =
                    job.context.memory().saturating_sub(slices.materials()[slice].len as usize);
                let tables = Tables::for_moves(library, slice, false, room, job)?;
                Codes::Gains(gains::colour((slices, slice), &tables, job, progress)?)
            }
        };
        Ok(Solved { library, slice, codes })
    }

    /// The greatest code that stands for a distance.
    pub fn longest(&self) -> Code {
        if let Codes::Distances(coloured) = &self.codes { coloured.longest } else { 0 }
    }

    fn cells(&self, numbers: Range<u64>) -> Vec<Code> {
        match &self.codes {
            Codes::Distances(coloured) => coloured.cells.read(numbers),
            Codes::Gains(bytes) => {
                numbers.map(|at| bytes[at as usize].load(Relaxed).into()).collect()
            }
        }
    }

    /// Writes it where the file stands, and gives its entry.
    pub fn write(
        &self,
        file: &File,
        coding: Coding,
        job: &Job,
        progress: &(dyn Fn(f64) + Sync),
    ) -> io::Result<SliceEntry> {
        let codec = self.library.codec(self.slice, coding);
        let (entry, counts) =
            (coding.entry(codec.slices, self.slice), Mutex::new(Histogram::default()));
        let model =
            codec.learn(self.longest(), &|page| Ok(self.cells(page))).map_err(io::Error::other)?;
        let pack = |block: usize| {
            let run = coding.block(entry.records, block as u64);
            progress(run.start as f64 / entry.records as f64);
            let (packed, more) = codec.pack(model.as_ref(), run.start, self.cells(run))?;
            let mut counts = lock(&counts);
            *counts = more.plus(&counts);
            Ok(packed)
        };
        let mut frames = Frames::new(file, self.library.subject.seed_of(&entry));
        frames.push_all(entry.records.div_ceil(entry.block_records) as usize, &pack, job)?;
        let file_bytes = frames.finish(&codec.census(model.as_ref(), &lock(&counts)))?;
        Ok(SliceEntry { file_bytes, ..entry })
    }
}
