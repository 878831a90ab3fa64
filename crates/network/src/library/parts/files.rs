//! The files of one part. All that they hold has a checksum, and none of it counts until the part's
//! head names it, so a step that is cut short can be taken again.
//!
//! | File | Contents |
//! |---|---|
//! | `head` | What is done, and where its results are. It is replaced by renaming. |
//! | `data` | Results, which are only ever added to |
//! | `counts-0`, `counts-1` | Pages of counts, likewise. When half are stale, the rest move to the other file. |
//! | `mail-ROUND-FROM` | The unmoves that another part has sent, or for round 0 the moves that must be kept. It stays until the stored counts have been told of it. |

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Error;
use crate::library::code::Code;
use crate::library::plan;

/// Codes are compressed this many at a time, since a compressor takes several times their bytes.
const FRAME: usize = 1 << 13;

pub fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            plan::disk_full(path)
        }
        io::ErrorKind::NotFound | io::ErrorKind::UnexpectedEof => Error::damaged(path, error),
        _ => Error::io("use", path, &error),
    }
}

pub fn mismatch(path: &Path) -> Error {
    Error::damaged(path, "it doesn't match its checksum")
}

/// Replaces a small file. The caller must hold a lock that keeps out other writers.
pub fn save(path: &Path, seed: u64, value: &impl Serialize) -> Result<(), Error> {
    let (text, new) = (serde_json::to_vec(value).unwrap_or_default(), path.with_extension("new"));
    let bytes = [&xxh3_64_with_seed(&text, seed).to_le_bytes()[..], &text].concat();
    fs::write(&new, bytes).and_then(|()| fs::rename(&new, path)).map_err(failed(path))
}

pub fn load<T: DeserializeOwned>(path: &Path, seed: u64) -> Result<Option<T>, Error> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(failed(path))?,
    };
    let is_sound =
        |(sum, text): &(&[u8; 8], &[u8])| xxh3_64_with_seed(text, seed).to_le_bytes() == **sum;
    let (_, text) = bytes.split_first_chunk().filter(is_sound).ok_or_else(|| mismatch(path))?;
    serde_json::from_slice(text).map(Some).map_err(|error| Error::damaged(path, error))
}

/// Where some bytes are in a file: their offset, their length and their checksum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent(pub u64, pub u64, pub u64);

/// A file that is only added to.
pub struct Log {
    path: PathBuf,
    file: BufWriter<File>,
    pub end: u64,
}

impl Log {
    pub fn open(path: PathBuf) -> Result<Log, Error> {
        let opened = File::options().read(true).append(true).create(true).open(&path);
        let file = opened.map_err(failed(&path))?;
        let end = file.metadata().map_err(failed(&path))?.len();
        Ok(Log { file: BufWriter::with_capacity(1 << 16, file), path, end })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<Extent, Error> {
        let extent = Extent(self.end, bytes.len() as u64, xxh3_64_with_seed(bytes, self.end));
        self.end += extent.1;
        self.file.write_all(bytes).map(|()| extent).map_err(failed(&self.path))
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        self.file.flush().map_err(failed(&self.path))
    }

    /// Reads what was there when the file was opened.
    pub fn read(&self, Extent(offset, length, sum): Extent) -> Result<Vec<u8>, Error> {
        let (mut file, mut bytes) = (self.file.get_ref(), vec![0; length as usize]);
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
        read.map_err(failed(&self.path))?;
        if xxh3_64_with_seed(&bytes, offset) == sum { Ok(bytes) } else { Err(mismatch(&self.path)) }
    }

    pub fn push_words(&mut self, words: &[u64]) -> Result<Extent, Error> {
        self.push(Vec::from_iter(words.iter().map(|word| word.to_le_bytes())).as_flattened())
    }

    pub fn words(&self, extent: Extent) -> Result<Vec<u64>, Error> {
        Ok(self
            .read(extent)?
            .as_chunks()
            .0
            .iter()
            .map(|bytes| u64::from_le_bytes(*bytes))
            .collect())
    }

    pub fn push_value(&mut self, value: &impl Serialize) -> Result<Extent, Error> {
        self.push(&serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn value<T: DeserializeOwned>(&self, extent: Extent) -> Result<T, Error> {
        serde_json::from_slice(&self.read(extent)?).map_err(|it| Error::damaged(&self.path, it))
    }

    pub fn push_codes(&mut self, codes: &[Code]) -> Result<Extent, Error> {
        let (mut packed, mut compressor) =
            (Vec::new(), zstd::bulk::Compressor::new(1).map_err(failed(&self.path))?);
        for codes in codes.chunks(FRAME) {
            let raw: Vec<u8> = codes.iter().flat_map(|code| code.to_le_bytes()).collect();
            packed.extend(compressor.compress(&raw).map_err(failed(&self.path))?);
        }
        self.push(&packed)
    }

    /// Adds some words to a chain that ends at `last`, and gives its new end.
    pub fn push_link(&mut self, last: Extent, words: &[u64]) -> Result<Extent, Error> {
        if words.is_empty() {
            return Ok(last);
        }
        self.push_words(&[&[last.0, last.1, last.2], words].concat())
    }

    /// Takes the last words of a chain, unless it is empty.
    pub fn follow_link(&self, end: &mut Extent) -> Result<Option<Vec<u64>>, Error> {
        if end.1 == 0 {
            return Ok(None);
        }
        let mut words = self.words(*end)?.into_iter();
        let mut next = || words.next().unwrap_or_default();
        *end = Extent(next(), next(), next());
        Ok(Some(words.collect()))
    }

    pub fn codes(&self, extent: Extent, most: usize) -> Result<Vec<Code>, Error> {
        let raw =
            zstd::bulk::decompress(&self.read(extent)?, 2 * most).map_err(failed(&self.path))?;
        Ok(raw.as_chunks().0.iter().map(|bytes| Code::from_le_bytes(*bytes)).collect())
    }
}
