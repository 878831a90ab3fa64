//! The file of one slice: blocks that are compressed and checked singly.
//!
//! ```text
//! | block 0 | block 1 | … | census | end 0, checksum 0 | end 1, checksum 1 | … |
//! ```
//!
//! Every byte is covered: a block by its checksum, and the directory at the end by being used. A
//! reader takes what it needs by positioned reads, since a mapped file that shrinks kills the
//! process.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::manifest::SliceEntry;
use super::names;
use crate::{Error, Job, tasks};

const ENTRY_BYTES: u64 = 16;
pub const LEVEL: i32 = 1;

/// Blocks are compressed this many at a time for each thread.
const BATCH: usize = 8;

fn checksum(seed: u64, block: u64, packed: &[u8]) -> u64 {
    xxh3_64_with_seed(packed, seed.wrapping_add(block))
}

/// Writes a slice's file, a compressed block at a time.
pub struct Frames<'a> {
    out: BufWriter<&'a File>,
    seed: u64,
    directory: Vec<u8>,
    end: u64,
}

impl<'a> Frames<'a> {
    /// Begins where the file stands.
    pub fn new(file: &'a File, seed: u64) -> Frames<'a> {
        Frames { out: BufWriter::new(file), seed, directory: Vec::new(), end: 0 }
    }

    pub fn push(&mut self, packed: &[u8]) -> io::Result<()> {
        let sum = checksum(self.seed, self.directory.len() as u64 / ENTRY_BYTES, packed);
        self.end += packed.len() as u64;
        self.directory.extend([self.end, sum].into_iter().flat_map(u64::to_le_bytes));
        self.out.write_all(packed)
    }

    /// Adds `blocks` blocks, which `pack` makes on all threads.
    pub fn push_all(
        &mut self,
        blocks: usize,
        pack: &(dyn Fn(usize) -> io::Result<Vec<u8>> + Sync),
        job: &Job,
    ) -> io::Result<()> {
        let batch = BATCH * job.context.threads;
        for first in (0..blocks).step_by(batch) {
            job.check().map_err(|_| io::ErrorKind::Interrupted)?;
            let packed = tasks::map(batch.min(blocks - first), &|block| Ok(pack(first + block)));
            packed.map_err(io::Error::other)?.into_iter().try_for_each(|it| self.push(&it?))?;
        }
        Ok(())
    }

    /// Adds the census and the directory, and gives the file's length.
    pub fn finish(mut self, census: &(impl Serialize + ?Sized)) -> io::Result<u64> {
        self.push(&zstd::bulk::compress(&serde_json::to_vec(census)?, LEVEL)?)?;
        self.out.write_all(&self.directory)?;
        self.out.flush()?;
        Ok(self.end + self.directory.len() as u64)
    }
}

/// Writes `blocks` blocks that `fill` makes, then the census, and gives the file's length.
pub fn write(
    file: &File,
    seed: u64,
    blocks: usize,
    fill: impl Fn(usize, &mut Vec<u8>) + Sync,
    census: &(impl Serialize + Sync + ?Sized),
    job: &Job,
) -> io::Result<u64> {
    let pack = |block: usize| {
        let mut raw = Vec::new();
        fill(block, &mut raw);
        zstd::bulk::compress(&raw, LEVEL)
    };
    let mut frames = Frames::new(file, seed);
    frames.push_all(blocks, &pack, job)?;
    frames.finish(census)
}

#[derive(Clone)]
pub struct BlockFile {
    file: Arc<File>,
    /// Where the slice begins in the file.
    offset: u64,
    path: PathBuf,
    seed: u64,
    /// The blocks of records. The census follows them.
    pub blocks: u64,
    directory: u64,
    entry: SliceEntry,
}

impl BlockFile {
    pub fn open(folder: &Path, entry: &SliceEntry, seed: u64) -> Result<BlockFile, Error> {
        let path = folder.join(names::slice(&entry.name));
        let file = File::open(&path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::Damaged(format!("{path:?} is missing")),
            _ => Error::io("open", &path, &error),
        })?;
        let length = file.metadata().map_err(|error| Error::io("read", &path, &error))?.len();
        if length != entry.file_bytes {
            let how = format_args!("it has {length} bytes, not {}", entry.file_bytes);
            return Err(Error::damaged(&path, how));
        }
        BlockFile::within(Arc::new(file), 0, path, entry, seed)
    }

    /// A slice that begins at `offset` in an open file. `path` is for messages.
    pub fn within(
        file: Arc<File>,
        offset: u64,
        path: PathBuf,
        entry: &SliceEntry,
        seed: u64,
    ) -> Result<BlockFile, Error> {
        let blocks = entry.records.div_ceil(entry.block_records);
        let directory = (entry.file_bytes)
            .checked_sub(blocks.saturating_add(1).saturating_mul(ENTRY_BYTES))
            .ok_or_else(|| Error::damaged(&path, "it is too short for its blocks"))?;
        Ok(BlockFile { file, offset, path, seed, blocks, directory, entry: entry.clone() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Error> {
        let (file, offset) = (&*self.file, self.offset + offset);
        #[cfg(unix)]
        let result = std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset);
        #[cfg(windows)]
        let result = std::os::windows::fs::FileExt::seek_read(file, bytes, offset).map(drop);
        result.map_err(|error| Error::io("read", &self.path, &error))
    }

    /// A block as it is stored, checked.
    pub fn packed(&self, block: u64) -> Result<Vec<u8>, Error> {
        // The entry before this block's says where it begins.
        let mut entries = [[0; 8]; 4];
        let skipped = if block == 0 { ENTRY_BYTES } else { 0 };
        let offset = self.directory + block * ENTRY_BYTES + skipped - ENTRY_BYTES;
        self.read_at(offset, &mut entries.as_flattened_mut()[skipped as usize..])?;
        let [start, _, end, expected] = entries.map(u64::from_le_bytes);

        let wrong =
            || Error::damaged(&self.path, format_args!("block {block} doesn't match its checksum"));
        if start > end || end > self.directory || end - start > 1 << 27 {
            return Err(wrong());
        }
        let mut packed = vec![0; (end - start) as usize];
        self.read_at(start, &mut packed)?;
        if checksum(self.seed, block, &packed) == expected { Ok(packed) } else { Err(wrong()) }
    }

    /// The records of a block.
    pub fn read(&self, block: u64) -> Result<Vec<u8>, Error> {
        let SliceEntry { records, record_bytes, block_records, .. } = self.entry;
        let length = (block_records.min(records - block * block_records) * record_bytes) as usize;
        let raw = zstd::bulk::decompress(&self.packed(block)?, length)
            .ok()
            .filter(|raw| raw.len() == length);
        raw.ok_or_else(|| {
            Error::damaged(&self.path, format_args!("block {block} has the wrong length"))
        })
    }

    /// Refuses a file that doesn't match its checksums.
    pub fn check(&self) -> Result<(), Error> {
        tasks::each(self.blocks as usize + 1, &|block| self.packed(block as u64).map(drop))
    }

    /// The counts of the slice.
    pub fn census<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let packed = self.packed(self.blocks)?;
        let text = zstd::Decoder::with_buffer(&packed[..])
            .map_err(|error| Error::damaged(&self.path, error))?;
        serde_json::from_reader(io::BufReader::new(text))
            .map_err(|error| Error::damaged(&self.path, error))
    }
}
