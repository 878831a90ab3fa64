//! The files of one part. All that they hold has a checksum, and none of it counts until the part's
//! head names it, so a step that is cut short can be taken again.
//!
//! | File | Contents |
//! |---|---|
//! | `head` | What is done, and where its results are. It is replaced by renaming. |
//! | `data` | Results, which are only ever added to |
//! | `counts-0`, `counts-1` | Pages of counts, likewise. When half are stale, the rest move to the other file. |
//! | `mail-ROUND-FROM` | The unmoves that another part has sent, or for round 0 the moves that must be kept |

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zermelo_core::Bundle;

use crate::Error;
use crate::library::code::Code;
use crate::library::colouring::{Counts, Fresh, PAGE_LINES};
use crate::library::list::List;
use crate::library::plan;

/// No chunk of mail has more bytes than about this.
const MAX_CHUNK: usize = 1 << 17;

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

fn mismatch(path: &Path) -> Error {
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
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extent(u64, u64, u64);

/// A file that is only added to.
pub struct Log {
    path: PathBuf,
    file: BufWriter<File>,
    end: u64,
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
        let words = [last.0, last.1, last.2].into_iter().chain(words.iter().copied());
        self.push(&Vec::from_iter(words.flat_map(u64::to_le_bytes)))
    }

    /// Takes the last words of a chain, unless it is empty.
    pub fn follow_link(&self, end: &mut Extent) -> Result<Option<Vec<u64>>, Error> {
        if end.1 == 0 {
            return Ok(None);
        }
        let bytes = self.read(*end)?;
        let mut words = bytes.as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes));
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

/// Which file holds a part's counts, and where in it the table of their pages is.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct CountsAt(u8, Extent);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    OnDisk,
    Read,
    Changed,
}

/// A part's counts, of which a round reads and writes only the pages that it touches.
pub struct PagedCounts {
    pub counts: Counts,
    first_line: u64,
    folder: PathBuf,
    /// The file that has them, unless they are new.
    file: Option<(u8, Log)>,
    /// Where each page is. One with nothing open has no bytes.
    table: Vec<Extent>,
    states: Vec<State>,
}

impl PagedCounts {
    /// The stored counts, or new ones to fill in.
    pub fn open(
        folder: &Path,
        numbers: &Range<u64>,
        bits: usize,
        at: Option<CountsAt>,
    ) -> Result<PagedCounts, Error> {
        let counts = Counts::new(numbers, bits, at.is_none())?;
        let pages = counts.words.len().div_ceil(counts.page_words());
        let (mut table, mut file) = (vec![Extent::default(); pages], None);
        if let Some(CountsAt(which, extent)) = at {
            let log = Log::open(folder.join(format!("counts-{which}")))?;
            let bytes = log.read(extent)?;
            let mut words = bytes.as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes));
            let mut next = || words.next().unwrap_or_default();
            table.fill_with(|| Extent(next(), next(), next()));
            file = Some((which, log));
        }
        let states = vec![if at.is_some() { State::OnDisk } else { State::Changed }; pages];
        Ok(PagedCounts {
            counts,
            first_line: numbers.start / 64,
            folder: folder.into(),
            file,
            table,
            states,
        })
    }

    fn fetch(&mut self, page: usize) -> Result<(), Error> {
        if let Some((_, log)) = self.file.as_ref().filter(|_| self.table[page].1 > 0) {
            let (bytes, words) = (
                log.read(self.table[page])?,
                &self.counts.words[page * self.counts.page_words()..],
            );
            for (word, bytes) in words.iter().zip(bytes.as_chunks().0) {
                word.store(u64::from_le_bytes(*bytes), Relaxed);
            }
        }
        self.states[page] = State::Read;
        Ok(())
    }

    pub fn fetch_all(&mut self) -> Result<(), Error> {
        (0..self.table.len()).try_for_each(|page| match self.states[page] {
            State::OnDisk => self.fetch(page),
            _ => Ok(()),
        })
    }

    /// See [`Counts::tell`].
    pub fn tell(
        &mut self,
        bundles: &[Bundle],
        round: Code,
        fresh: &mut Fresh,
    ) -> Result<(), Error> {
        for &Bundle { line, lanes } in bundles {
            let page = (line - self.first_line) as usize / PAGE_LINES;
            if self.states[page] == State::OnDisk {
                self.fetch(page)?;
            }
            if self.states[page] == State::Read && self.counts.open(line) & lanes != 0 {
                self.states[page] = State::Changed;
            }
        }
        self.counts.tell(bundles, round, fresh);
        Ok(())
    }

    /// Writes what has changed. It gives where the counts are now, and any file that they have left.
    pub fn save(mut self) -> Result<(CountsAt, Option<PathBuf>), Error> {
        let live: u64 = self.table.iter().map(|extent| extent.1 + 24).sum();
        let changed = self.states.iter().filter(|&&state| state == State::Changed).count();
        let page_words = self.counts.page_words();
        let has_room = |(_, log): &mut (u8, Log)| {
            log.end + (changed * 8 * page_words) as u64 <= 2 * live + (1 << 16)
        };
        let (which, mut log, left) = match self.file.take_if(has_room) {
            Some((which, log)) => (which, log, None),
            None => {
                self.fetch_all()?;
                self.states.fill(State::Changed);
                let which = self.file.as_ref().map_or(0, |(which, _)| 1 - which);
                let path = self.folder.join(format!("counts-{which}"));
                let _ = fs::remove_file(&path);
                (which, Log::open(path)?, self.file.take().map(|(_, log)| log.path))
            }
        };
        let mut bytes = Vec::with_capacity(8 * page_words);
        for (page, words) in self.counts.words.chunks(page_words).enumerate() {
            if self.states[page] == State::Changed {
                bytes.clear();
                if words[..PAGE_LINES].iter().any(|word| word.load(Relaxed) != 0) {
                    words.iter().for_each(|word| bytes.extend(word.load(Relaxed).to_le_bytes()));
                }
                self.table[page] = log.push(&bytes)?;
            }
        }
        let table = self.table.iter().flat_map(|it| [it.0, it.1, it.2]).flat_map(u64::to_le_bytes);
        let extent = log.push(&table.collect::<Vec<u8>>())?;
        log.flush().map(|()| (CountsAt(which, extent), left))
    }
}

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
pub fn mail(folder: &Path) -> Result<Vec<(Code, PathBuf)>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(failed(folder))? {
        let name = entry.map_err(failed(folder))?.file_name();
        let round = name.to_str().and_then(|name| name.strip_prefix("mail-")?.split_once('-'));
        files.extend(round.and_then(|(round, _)| Some((round.parse().ok()?, folder.join(&name)))));
    }
    Ok(files)
}

/// Shows each list in a file of mail, and gives the sum of their checksums.
pub fn read_mail(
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
