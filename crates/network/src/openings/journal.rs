//! What the searches for an unfinished opening library have proved, so that a kill loses none of it.
//!
//! An entry is the words of a record and their checksum. Each worker adds to a file of its own.

use std::fs::{self, File};
use std::io::{BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Proved;
use crate::Error;
use crate::store::{names, records};

pub struct Journal {
    folder: PathBuf,
    path: PathBuf,
    file: File,
    seed: u64,
    key_words: usize,
}

fn entry_bytes(key_words: usize) -> u64 {
    records::record_bytes(key_words) + 8
}

impl Journal {
    /// Opens the file of this part of the job, and drops an entry that a kill cut short.
    pub fn open(
        folder: &Path,
        part: Option<u32>,
        seed: u64,
        key_words: usize,
    ) -> Result<Journal, Error> {
        let path = folder.join(names::journal(part));
        let open = || {
            let file = File::options().append(true).create(true).open(&path)?;
            let length = file.metadata()?.len();
            file.set_len(length - length % entry_bytes(key_words)).map(|()| file)
        };
        let file = open().map_err(|error| Error::io("create", &path, &error))?;
        Ok(Journal { folder: folder.into(), path, file, seed, key_words })
    }

    fn paths(&self) -> Result<Vec<PathBuf>, Error> {
        names::find(&self.folder, names::is_journal)
            .map_err(|error| Error::io("read", &self.folder, &error))
    }

    /// Shows the sound entries of every worker.
    pub fn read(&self, mut visit: impl FnMut(&[u64], Proved)) -> Result<(), Error> {
        let mut entry = vec![0; entry_bytes(self.key_words) as usize];
        for path in self.paths()? {
            let file = File::open(&path).map_err(|error| Error::io("read", &path, &error))?;
            let mut reader = BufReader::new(file);
            loop {
                match reader.read_exact(&mut entry) {
                    // A worker may be part of the way through its last entry.
                    Err(error) if error.kind() == ErrorKind::UnexpectedEof => break,
                    read => read.map_err(|error| Error::io("read", &path, &error))?,
                }
                let (record, checksum) = entry.split_at(entry.len() - 8);
                if checksum == xxh3_64_with_seed(record, self.seed).to_le_bytes() {
                    let words = records::unpack(record, self.key_words);
                    let (key, record) = records::split(&words);
                    visit(key, Proved::of_record(record));
                }
            }
        }
        Ok(())
    }

    pub fn add(&mut self, key: &[u64], proved: Proved) -> Result<(), Error> {
        let mut entry = Vec::new();
        records::pack([(key, proved.as_record())].into_iter(), &mut entry);
        entry.extend(xxh3_64_with_seed(&entry, self.seed).to_le_bytes());
        self.file.write_all(&entry).map_err(|error| Error::io("write", &self.path, &error))
    }

    /// Removes the files of every worker.
    pub fn discard(self) -> Result<(), Error> {
        for path in self.paths()? {
            // Another worker may have removed it, and one that stays is harmless.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }
}
