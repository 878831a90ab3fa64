//! Builds slices into a folder, alone or beside other workers.
//!
//! A worker holds a lock on the slice in hand, and writes it as every stored file is written. It
//! then takes the folder's lock for a moment, to add the slice to the manifest. The system releases
//! both locks if the worker dies, so any worker can take up any slice.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::prelude::*;
use zermelo_core::{Material, Phase, Progress, Slices};

use super::code::{self, RUN};
use super::tables::Tables;
use super::{Library, gains, plan, retrograde};
use crate::store::{self, Manifest, SliceEntry, Subject, Writer};
use crate::{Error, Identity, Job, Method, in_units};

/// How long a worker waits while others have all the slices that are ready.
const PATIENCE: Duration = Duration::from_millis(100);

/// A folder to build slices in.
pub struct Build<'a> {
    /// The folder.
    pub folder: &'a Path,
    /// The game.
    pub identity: &'a Identity,
    /// Its slices.
    pub slices: Arc<dyn Slices>,
    /// Its rules, and what the work may use.
    pub job: &'a Job<'a>,
}

pub fn entry(slices: &dyn Slices, slice: usize) -> SliceEntry {
    let Material { name, len, .. } = &slices.materials()[slice];
    let distance_bits = if slices.retrograde().is_some() { 8 } else { 0 };
    SliceEntry {
        covers: "all".into(),
        ..SliceEntry::new(name, slices.scheme(), distance_bits, *len, 1, RUN as u64)
    }
}

impl Build<'_> {
    /// The manifest as it stands, or a new one. It refuses a folder that holds anything else.
    fn manifest(&self) -> Result<Manifest, Error> {
        let subject = Subject::new(self.identity, self.job, Method::Endgames);
        let mut manifest = Writer::manifest_for(self.folder, subject)?;
        manifest.complete = true;
        Ok(manifest)
    }

    /// The slices that the folder has now.
    pub fn library(&self) -> Result<Library, Error> {
        Library::open(self.folder, &self.manifest()?, self.job.rules, Arc::clone(&self.slices))
    }

    /// Those of `wanted` that the folder lacks, or holds damaged.
    pub fn unfinished(&self, wanted: &[usize]) -> Result<Vec<usize>, Error> {
        let library = self.library()?;
        let is_sound = |slice| {
            library.file(slice).is_ok_and(|file| {
                (0..=file.blocks).into_par_iter().all(|block| file.packed(block).is_ok())
            })
        };
        self.job
            .on_threads(|| Ok(wanted.iter().copied().filter(|&slice| !is_sound(slice)).collect()))
    }

    /// Makes sure of every slice in `wanted`, and gives those that this worker built.
    pub fn run(&self, wanted: &[usize]) -> Result<Vec<usize>, Error> {
        let (materials, mut left) = (self.slices.materials(), self.unfinished(wanted)?);
        self.check_room(&left)?;
        for &slice in &left {
            let needs = materials[slice].needs.iter().filter(|need| !wanted.contains(need));
            if let Some(&need) = self.unfinished(&needs.copied().collect::<Vec<_>>())?.first() {
                let library = self.library()?;
                return Err(library.file(need).err().unwrap_or_else(|| library.missing(need)));
            }
        }
        fs::create_dir_all(self.folder)
            .map_err(|error| Error::io("create", self.folder, &error))?;
        self.record(None)?;

        let (mut built, mut done, context) = (Vec::new(), 0, self.job.context.restarted());
        while !left.is_empty() {
            self.job.check()?;
            let Some((slice, _lock)) = self.claim(&left)? else {
                std::thread::sleep(PATIENCE);
                continue;
            };
            if !self.unfinished(&[slice])?.is_empty() {
                let (len, all) =
                    (materials[slice].len, left.iter().map(|&s| materials[s].len).sum::<u64>());
                let progress = |part: f64| {
                    let part = (len as f64 * part.min(1.0)) as u64;
                    let left = Some(all - part);
                    context
                        .report(Progress { left, ..Progress::new(Phase::Colouring, done + part) });
                };
                self.job.on_threads(|| self.make(slice, &progress))?;
                built.push(slice);
                done += len;
            }
            left.retain(|&other| other != slice);
        }
        // A lock that goes after its slice is finished can't let two workers build it.
        for &slice in wanted {
            let _ = fs::remove_file(self.folder.join(format!("{}.lock", materials[slice].name)));
        }
        Ok(built)
    }

    fn check_room(&self, left: &[usize]) -> Result<(), Error> {
        let (slices, have) = (&*self.slices, self.job.context.memory() as f64);
        for &slice in left {
            let (Material { name, len, .. }, need) =
                (&slices.materials()[slice], plan::memory(slices, slice));
            if need > have {
                let (need, have) = (in_units(need), in_units(have));
                return Err(Error::TooLarge(format!(
                    "the slice {name} needs about {need} of memory, and has {have}; give more --memory, or ask for fewer pieces"
                )));
            } else if slices.retrograde().is_some() && *len > u32::MAX.into() {
                return Err(Error::TooLarge(format!("the slice {name} has over 2^32 positions")));
            }
        }
        let need: f64 = left.iter().map(|&slice| plan::disk(slices, slice)).sum();
        let nearest = self.folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        match fs4::available_space(nearest) {
            Ok(free) if (free as f64) < need / 2.0 => Err(Error::TooLarge(format!(
                "the slices need about {} of disk, and that of {:?} has {} free",
                in_units(need),
                self.folder,
                in_units(free as f64)
            ))),
            _ => Ok(()),
        }
    }

    fn lock_file(&self, name: &str) -> Result<File, Error> {
        let path = self.folder.join(name);
        let opened = File::options().append(true).create(true).open(&path);
        opened.map_err(|error| Error::io("create", &path, &error))
    }

    /// Locks the first slice that waits for no other, and that no worker has.
    fn claim(&self, left: &[usize]) -> Result<Option<(usize, File)>, Error> {
        for &slice in left {
            let Material { name, needs, .. } = &self.slices.materials()[slice];
            if needs.iter().any(|need| left.contains(need)) {
                continue;
            }
            let lock = self.lock_file(&format!("{name}.lock"))?;
            match lock.try_lock() {
                Ok(()) => return Ok(Some((slice, lock))),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => {
                    return Err(Error::io("lock", self.folder, &error));
                }
            }
        }
        Ok(None)
    }

    fn make(&self, slice: usize, progress: &(dyn Fn(f64) + Sync)) -> Result<(), Error> {
        let (slices, job) = (&*self.slices, self.job);
        let Material { len, needs, .. } = &slices.materials()[slice];
        let tables = Tables::load(&self.library()?, needs, job)?;
        if let Some(moves) = slices.retrograde() {
            let cells = retrograde::colour((moves, slice, *len), tables, job, progress)?;
            self.write(slice, |number| cells.code(number))
        } else {
            let bytes = gains::colour((slices, slice), &tables, job, progress)?;
            self.write(slice, |number| bytes[number].load(Relaxed))
        }
    }

    fn write(&self, slice: usize, code_at: impl Fn(usize) -> u8 + Sync) -> Result<(), Error> {
        let (mut entry, counts) =
            (entry(&*self.slices, slice), code::count(&*self.slices, slice, &code_at));
        let (len, seed) = (entry.records as usize, self.manifest()?.subject.seed(&entry.name));
        let fill = |block: usize, raw: &mut Vec<u8>| {
            raw.extend((block * RUN..len.min((block + 1) * RUN)).map(&code_at));
        };
        let names = [format!("{}.part", entry.name), store::file_name(&entry.name)];
        entry.file_bytes = self.replace(&names[0], &names[1], |file| {
            store::write_blocks(file, seed, len.div_ceil(RUN), fill, &counts, self.job)
        })?;
        self.record(Some(entry))
    }

    /// Writes the manifest, with one more slice if there is one.
    fn record(&self, entry: Option<SliceEntry>) -> Result<(), Error> {
        let lock = self.lock_file(store::LOCK_FILE)?;
        lock.lock().map_err(|error| Error::io("lock", self.folder, &error))?;
        let mut manifest = self.manifest()?;
        entry.into_iter().for_each(|entry| manifest.add(entry));
        self.replace(store::PART_FILE, store::MANIFEST_FILE, |mut file| {
            file.write_all(manifest.text().as_bytes())
        })
    }

    fn replace<T>(
        &self,
        part: &str,
        name: &str,
        write: impl FnOnce(&File) -> io::Result<T>,
    ) -> Result<T, Error> {
        let full = || {
            Error::TooLarge(format!(
                "the disk of {:?} is full; the same command resumes when there is room, and --dry-run says how much it needs",
                self.folder
            ))
        };
        store::replace(&self.folder.join(part), &self.folder.join(name), write, full)
    }
}
