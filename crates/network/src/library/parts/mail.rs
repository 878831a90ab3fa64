//! The unmoves that parts send each other, in files.

use std::fs::{self, File};
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64_with_seed;
use zermelo_core::Bundle;

use super::files::{failed, mismatch};
use crate::Error;
use crate::library::code::Code;
use crate::library::list::List;

/// No chunk of mail has more bytes than about this.
pub const MAX_CHUNK: usize = 1 << 17;

/// The unmoves that one part sends for one round. A file has chunks: a length, a checksum and a list.
pub struct Outbox<'a> {
    folder: &'a Path,
    name: String,
    round: Code,
    /// For each part, what is still to write, and whether any has been.
    lists: Vec<(List, bool)>,
    bytes: usize,
    room: usize,
    /// The sum of the checksums that are written.
    sum: u64,
}

impl<'a> Outbox<'a> {
    /// `folder` holds those of all `parts`. No other outbox of the round may have the same `from`.
    pub fn new(
        folder: &'a Path,
        [from, parts]: [usize; 2],
        round: Code,
        room: usize,
    ) -> Outbox<'a> {
        let (name, lists) =
            (format!("mail-{round}-{from}"), (0..parts).map(|_| Default::default()).collect());
        Outbox { folder, name, round, lists, bytes: 0, room, sum: 0 }
    }

    #[inline(always)]
    pub fn send(&mut self, part: usize, bundle: Bundle) -> Result<(), Error> {
        self.bytes += self.lists[part].0.push(bundle);
        self.make_room(part)
    }

    pub fn send_pair(&mut self, part: usize, pair: [u64; 2]) -> Result<(), Error> {
        self.bytes += self.lists[part].0.push_pair(pair);
        self.make_room(part)
    }

    #[inline(always)]
    fn make_room(&mut self, part: usize) -> Result<(), Error> {
        if self.lists[part].0.size() > MAX_CHUNK {
            self.write(part)?;
        }
        if self.bytes > self.room { self.write_all().map(drop) } else { Ok(()) }
    }

    fn write(&mut self, part: usize) -> Result<(), Error> {
        let (list, is_begun) = &mut self.lists[part];
        self.bytes -= list.size();
        let bytes = list.take();
        if bytes.is_empty() {
            return Ok(());
        }
        let path = self.folder.join(part.to_string()).join(&self.name);
        let sum = xxh3_64_with_seed(&bytes, self.round.into());
        let chunk = [&(bytes.len() as u64).to_le_bytes()[..], &sum.to_le_bytes(), &bytes].concat();
        // The first chunk replaces whatever an earlier attempt at this step has left.
        let file =
            if *is_begun { File::options().append(true).open(&path) } else { File::create(&path) };
        (*is_begun, self.sum) = (true, self.sum.wrapping_add(sum));
        file.and_then(|mut file| file.write_all(&chunk)).map_err(failed(&path))
    }

    /// Writes all that is left, and gives the sum of the checksums of all that it has sent.
    pub fn write_all(&mut self) -> Result<u64, Error> {
        (0..self.lists.len()).try_for_each(|part| self.write(part)).map(|()| self.sum)
    }
}

/// The files of mail in a part's folder, with their rounds.
pub fn list(folder: &Path) -> Result<Vec<(Code, PathBuf)>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed(folder))? {
        let name = entry.map_err(failed(folder))?.file_name();
        let round = name.to_str().and_then(|name| name.strip_prefix("mail-")?.split_once('-'));
        files.extend(round.and_then(|(round, _)| Some((round.parse().ok()?, folder.join(&name)))));
    }
    Ok(files)
}

/// Shows each list in a file of mail, and gives the sum of their checksums.
pub fn read(
    path: &Path,
    round: Code,
    mut visit: impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<u64, Error> {
    let file = File::open(path).map_err(failed(path))?;
    let mut left = file.metadata().map_err(failed(path))?.len();
    let (mut file, mut bytes, mut total) = (BufReader::new(file), Vec::new(), 0u64);
    while left > 0 {
        let mut head = [[0; 8]; 2];
        file.read_exact(head.as_flattened_mut()).map_err(failed(path))?;
        let [length, sum] = head.map(u64::from_le_bytes);
        bytes.resize(length.min(2 * MAX_CHUNK as u64) as usize, 0);
        file.read_exact(&mut bytes).map_err(failed(path))?;
        if xxh3_64_with_seed(&bytes, round.into()) != sum {
            return Err(mismatch(path));
        }
        visit(&bytes)?;
        (left, total) = (left.saturating_sub(16 + length), total.wrapping_add(sum));
    }
    Ok(total)
}
