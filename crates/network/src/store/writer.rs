//! Writes a network into its folder, so that a kill at any moment loses only the slice in hand.
//!
//! Each file is written under a temporary name, synced and renamed, and only then named in the
//! manifest. A lock, which the system releases if the process dies, keeps out a second writer.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Index, Slice};

use super::blocks::{self, BlockFile};
use super::manifest::{Manifest, SliceEntry, Subject};
use super::{names, records, resume};
use crate::indexed::Bytes;
use crate::{Census, Error, Explored, Identity, Job, Truth, disk, in_units, tasks};

const INDEXED_BLOCK: u64 = 1 << 16;

/// Indexed slices seldom compress to less than the first of these parts, or more than the second.
const DISK_SHARES: (f64, f64) = (0.02, 0.3);

pub struct Writer<'a> {
    folder: PathBuf,
    manifest: Manifest,
    job: &'a Job<'a>,
    /// The bytes of all slices before compression, once known.
    raw_bytes: std::sync::OnceLock<u64>,
    _lock: File,
}

/// The entry of a slice of a dense index, before it is written.
pub fn indexed_entry(index: &dyn Index, slice: usize) -> SliceEntry {
    let Slice { name, len, .. } = &index.slices()[slice];
    SliceEntry::new(name, index.scheme(), 7, *len, 1, INDEXED_BLOCK)
}

/// The entry of a slice of so many records, each with a key of so many words.
pub fn keyed_entry(scheme: &str, count: usize, words: usize) -> SliceEntry {
    let (bytes, per_block) = (records::record_bytes(words), records::block_records(words));
    SliceEntry::new(records::SLICE, scheme, 32, count as u64, bytes, per_block)
}

impl<'a> Writer<'a> {
    /// Takes the folder for a job that writes the `expected` slices. If `patient`, it waits for
    /// another job to let go.
    pub fn open(
        (folder, identity): (&Path, &Identity),
        job: &'a Job<'a>,
        subject: Subject,
        expected: &[SliceEntry],
        patient: bool,
    ) -> Result<Writer<'a>, Error> {
        // A folder that is refused must not even get a lock.
        resume::manifest_for(folder, subject.clone(), || expected.to_vec())?;
        fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
        let lock_path = folder.join(names::LOCK);
        let lock = File::options()
            .append(true)
            .create(true)
            .open(&lock_path)
            .map_err(|error| Error::io("create", &lock_path, &error))?;
        let taken =
            if patient { lock.lock().map_err(TryLockError::Error) } else { lock.try_lock() };
        taken.map_err(|error| match error {
            TryLockError::WouldBlock => Error::Io(format!("{folder:?} is in use by another job")),
            TryLockError::Error(error) => Error::io("lock", &lock_path, &error),
        })?;

        let manifest = resume::manifest_for(folder, subject, || expected.to_vec())?;
        let writer = Writer {
            folder: folder.to_owned(),
            manifest,
            job,
            raw_bytes: Default::default(),
            _lock: lock,
        };
        writer.save_manifest()?;
        if let Some(source) = &identity.source {
            writer.replace(names::SOURCE, |mut file| file.write_all(source.as_bytes()))?;
        }
        Ok(writer)
    }

    /// Stops before a long job whose slices have no hope of fitting on the disk.
    pub fn check_disk(&self, slices: &[Slice]) -> Result<(), Error> {
        let is_stored =
            |slice: &&Slice| self.manifest.slices.iter().any(|entry| entry.name == slice.name);
        let raw = *self.raw_bytes.get_or_init(|| {
            slices.iter().filter(|slice| !is_stored(slice)).map(|slice| slice.len).sum()
        });
        match disk::free_bytes(&self.folder) {
            free if free < raw as f64 * DISK_SHARES.0 => {
                Err(self.disk_full(&format!("has only {} free", in_units(free))))
            }
            _ => Ok(()),
        }
    }

    fn disk_full(&self, state: &str) -> Error {
        let need = self.raw_bytes.get().map_or(String::new(), |&raw| {
            format!(", and the network needs up to {} in all", in_units(raw as f64 * DISK_SHARES.1))
        });
        let (folder, remedy) = (&self.folder, "the same command resumes when there is room");
        Error::TooLarge(format!("the disk of {folder:?} {state}; {remedy}{need}"))
    }

    fn replace<T>(
        &self,
        name: &str,
        write: impl FnOnce(&File) -> io::Result<T>,
    ) -> Result<T, Error> {
        let (part, path) = (self.folder.join(names::PART), self.folder.join(name));
        replace(&part, &path, write, || self.disk_full("is full"))
    }

    fn save_manifest(&self) -> Result<(), Error> {
        self.replace(names::MANIFEST, |mut file| file.write_all(self.manifest.text().as_bytes()))
    }

    fn open_slice(&self, name: &str) -> Result<BlockFile, Error> {
        let entry = self.manifest.slices.iter().find(|entry| entry.name == name);
        let entry = entry.ok_or_else(|| {
            Error::damaged(&self.folder, format_args!("the slice {name} is missing"))
        })?;
        BlockFile::open(&self.folder, entry, self.manifest.subject.seed(name))
    }

    /// The census of a slice, if it is stored and sound.
    pub fn finished(&self, name: &str) -> Option<Vec<Census>> {
        let file = self.open_slice(name).ok()?;
        file.check().and_then(|()| file.census()).ok()
    }

    pub fn write_slice(
        &mut self,
        mut entry: SliceEntry,
        fill: impl Fn(std::ops::Range<usize>, &mut Vec<u8>) + Sync,
        census: &[Census],
    ) -> Result<(), Error> {
        let (records, per_block) = (entry.records as usize, entry.block_records as usize);
        let fill = |block: usize, raw: &mut Vec<u8>| {
            fill(block * per_block..records.min((block + 1) * per_block), raw)
        };
        let (seed, blocks) = (self.manifest.subject.seed(&entry.name), records.div_ceil(per_block));
        entry.file_bytes = self.replace(&names::slice(&entry.name), |file| {
            blocks::write(file, seed, blocks, fill, census, self.job)
        })?;
        self.manifest.add(entry);
        self.save_manifest()
    }

    pub fn write_indexed(
        &mut self,
        index: &dyn Index,
        slice: usize,
        bytes: &Bytes,
        census: &[Census],
    ) -> Result<(), Error> {
        self.write_slice(
            indexed_entry(index, slice),
            |range, raw| raw.extend(bytes[range].iter().map(|byte| byte.load(Relaxed))),
            census,
        )
    }

    pub fn read_indexed(&self, slice: &Slice) -> Result<Bytes, Error> {
        let file = self.open_slice(&slice.name)?;
        let bytes = Bytes::new(slice.len as usize).map_err(Error::no_memory)?;
        tasks::each_mut(bytes.chunks(INDEXED_BLOCK as usize), &|block, bytes| {
            bytes
                .iter()
                .zip(file.read(block as u64)?)
                .for_each(|(byte, stored)| byte.store(stored, Relaxed));
            Ok::<_, Error>(())
        })?;
        Ok(bytes)
    }

    pub fn write_explored(&mut self, network: &Explored, census: &[Census]) -> Result<(), Error> {
        let order = network.in_key_order();
        self.write_records(
            records::SCHEME,
            order.len(),
            |place| network.record(order[place]),
            census,
        )
    }

    /// Writes so many records, which `record` gives in the order of their keys.
    pub fn write_records<'k>(
        &mut self,
        scheme: &str,
        count: usize,
        record: impl Fn(usize) -> (&'k [u64], Truth) + Sync,
        census: &[Census],
    ) -> Result<(), Error> {
        let entry = keyed_entry(scheme, count, self.job.start.len());
        let _ = self.raw_bytes.set(entry.records * entry.record_bytes);
        self.write_slice(entry, |range, raw| records::pack(range.map(&record), raw), census)
    }

    /// Shows the records that are stored already, as far as they are sound.
    pub fn read_records(&self, mut visit: impl FnMut(&[u64], Truth)) {
        let (Ok(file), words) = (self.open_slice(records::SLICE), self.job.start.len()) else {
            return;
        };
        for block in (0..file.blocks).filter_map(|block| file.read(block).ok()) {
            for (key, truth) in records::unpack(&block, words).chunks(words + 2).map(records::split)
            {
                visit(key, truth);
            }
        }
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.manifest.complete = true;
        self.save_manifest()
    }
}

/// Writes a file under the name `part`, syncs it, and renames it. `full` is the error for a full disk.
pub fn replace<T>(
    part: &Path,
    path: &Path,
    write: impl FnOnce(&File) -> io::Result<T>,
    full: impl FnOnce() -> Error,
) -> Result<T, Error> {
    let attempt = || {
        let file = File::create(part)?;
        let result = write(&file)?;
        file.sync_all()?;
        fs::rename(part, path)?;
        // Not every system can sync a folder.
        let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(result)
    };
    attempt().map_err(|error: io::Error| {
        let _ = fs::remove_file(part);
        match error.kind() {
            io::ErrorKind::Interrupted => Error::Interrupted,
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => full(),
            _ => Error::io("write", path, &error),
        }
    })
}
