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
use zermelo_core::{Context, Material, Phase, Progress, Slices};

use super::code::{self, RUN};
use super::tables::Tables;
use super::{Library, gains, plan, retrograde};
use crate::indexed::Bytes;
use crate::store::{self, Manifest, SliceEntry, Subject, names, resume};
use crate::{Error, Identity, Job, Method, in_units};

/// How long a worker waits while others have all the slices that are ready.
const PATIENCE: Duration = Duration::from_millis(100);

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
        let slices = 0..self.slices.materials().len();
        let expected = || slices.map(|slice| entry(&*self.slices, slice)).collect();
        let mut manifest = resume::manifest_for(self.folder, subject, expected)?;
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
        check_room(&*self.slices, &left, self.folder, self.job)?;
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
                let progress = |part| report(&context, [done, len, all], part);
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
        let library = self.library()?;
        let coloured = Coloured::new(&library, slice, self.job, progress)?;
        let name = &self.slices.materials()[slice].name;
        let entry = self.replace(&format!("{name}.part"), &names::slice(name), |file| {
            coloured.write(file, &library.subject, self.job)
        })?;
        self.record(Some(entry))
    }

    /// Writes the manifest, with one more slice if there is one.
    fn record(&self, entry: Option<SliceEntry>) -> Result<(), Error> {
        let lock = self.lock_file(names::LOCK)?;
        lock.lock().map_err(|error| Error::io("lock", self.folder, &error))?;
        let mut manifest = self.manifest()?;
        entry.into_iter().for_each(|entry| manifest.add(entry));
        self.replace(names::PART, names::MANIFEST, |mut file| {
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

/// Refuses slices that can't fit in the memory, or on the disk of `folder`.
pub fn check_room(
    slices: &dyn Slices,
    left: &[usize],
    folder: &Path,
    job: &Job,
) -> Result<(), Error> {
    let have = job.context.memory() as f64;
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
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    match fs4::available_space(nearest) {
        Ok(free) if (free as f64) < need / 2.0 => Err(Error::TooLarge(format!(
            "the disk is too full: the slices need about {}, and {:?} has only {} free",
            in_units(need),
            folder,
            in_units(free as f64)
        ))),
        _ => Ok(()),
    }
}

/// A slice in memory, ready to be written.
pub struct Coloured<'a> {
    slices: &'a dyn Slices,
    slice: usize,
    codes: Codes,
}

enum Codes {
    Outcomes(retrograde::Cells),
    Gains(Bytes),
}

impl<'a> Coloured<'a> {
    /// Solves a slice. The library must hold those that it needs.
    pub fn new(
        library: &'a Library,
        slice: usize,
        job: &Job,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Coloured<'a>, Error> {
        let slices = &*library.slices;
        let Material { len, needs, .. } = &slices.materials()[slice];
        let tables = Tables::load(library, needs, job)?;
        let codes = match slices.retrograde() {
            Some(moves) => {
                Codes::Outcomes(retrograde::colour((moves, slice, *len), tables, job, progress)?)
            }
            None => Codes::Gains(gains::colour((slices, slice), &tables, job, progress)?),
        };
        Ok(Coloured { slices, slice, codes })
    }

    /// Writes it where the file stands, and gives its entry.
    pub fn write(&self, file: &File, subject: &Subject, job: &Job) -> io::Result<SliceEntry> {
        match &self.codes {
            Codes::Outcomes(cells) => self.write_by(|at| cells.code(at), file, subject, job),
            Codes::Gains(bytes) => self.write_by(|at| bytes[at].load(Relaxed), file, subject, job),
        }
    }

    fn write_by(
        &self,
        code_at: impl Fn(usize) -> u8 + Sync,
        file: &File,
        subject: &Subject,
        job: &Job,
    ) -> io::Result<SliceEntry> {
        let entry = entry(self.slices, self.slice);
        let counts = code::count(self.slices, self.slice, &code_at);
        let (len, seed) = (entry.records as usize, subject.seed(&entry.name));
        let fill = |block: usize, raw: &mut Vec<u8>| {
            raw.extend((block * RUN..len.min((block + 1) * RUN)).map(&code_at));
        };
        let file_bytes = store::write_blocks(file, seed, len.div_ceil(RUN), fill, &counts, job)?;
        Ok(SliceEntry { file_bytes, ..entry })
    }
}
