//! A part's counts, which are read from the disk a page at a time, and stay in memory from round to
//! round if there is room.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use zermelo_core::Bundle;

use super::files::{Extent, Log};
use crate::Error;
use crate::library::code::{Code, is_win};
use crate::library::colouring::{Counts, Fresh, PAGE};
use crate::tasks::lock;

/// Which file holds a part's counts, and where in it the table of their pages is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CountsAt {
    file: u8,
    table: Extent,
    bits: usize,
}

impl CountsAt {
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(format!("counts-{}", self.file))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    OnDisk,
    Read,
    Changed,
}

pub struct Paged {
    pub counts: Counts,
    /// The last round that they have been told of.
    pub told: Code,
    folder: PathBuf,
    /// Where they were last stored, unless they are new. The file is open only during a step.
    at: Option<CountsAt>,
    file: Option<Log>,
    /// Where each page is. One of zeros has no bytes.
    table: Vec<Extent>,
    states: Vec<State>,
}

impl Paged {
    /// Counts that have just been made.
    pub fn new(folder: &Path, mut counts: Counts) -> Paged {
        counts.narrow();
        Paged::of(folder, counts, None)
    }

    fn of(folder: &Path, counts: Counts, at: Option<CountsAt>) -> Paged {
        let pages = counts.lines / PAGE * (1 + counts.bits);
        let states = vec![if at.is_some() { State::OnDisk } else { State::Changed }; pages];
        let table = vec![Extent::default(); pages];
        Paged { counts, told: 0, folder: folder.into(), at, file: None, table, states }
    }

    pub fn open(folder: &Path, numbers: &Range<u64>, at: CountsAt) -> Result<Paged, Error> {
        let mut paged = Paged::of(folder, Counts::new(numbers, at.bits, false)?, Some(at));
        let words = paged.file()?.words(at.table)?;
        for (extent, &[offset, length, sum]) in paged.table.iter_mut().zip(words.as_chunks().0) {
            *extent = Extent(offset, length, sum);
        }
        Ok(paged)
    }

    fn file(&mut self) -> Result<&mut Log, Error> {
        let path = || self.at.unwrap_or_default().path(&self.folder);
        let file = self.file.take().map_or_else(|| Log::open(path()), Ok)?;
        Ok(self.file.insert(file))
    }

    fn fetch(&mut self, page: usize) -> Result<(), Error> {
        if self.states[page] == State::OnDisk {
            let extent = self.table[page];
            let stored = self.file()?.words(extent)?;
            let words = self.counts.words[page * PAGE..].iter();
            words.zip(stored).for_each(|(word, stored)| word.store(stored, Relaxed));
            self.states[page] = State::Read;
        }
        Ok(())
    }

    /// Reads which numbers are open.
    pub fn fetch_open(&mut self) -> Result<(), Error> {
        (0..self.counts.lines / PAGE).try_for_each(|page| self.fetch(page))
    }

    /// See [`Counts::tell`].
    pub fn tell(
        &mut self,
        bundles: &[Bundle],
        round: Code,
        fresh: &mut Fresh,
    ) -> Result<(), Error> {
        for &Bundle { line, lanes } in bundles {
            let pages @ [open, ..] = self.counts.places(line).map(|word| word / PAGE);
            let pages = if is_win(round) { [open; 3] } else { pages };
            if pages.iter().fold(true, |all, &page| all & (self.states[page] == State::Changed)) {
                continue;
            }
            self.fetch(open)?;
            if self.counts.open(line) & lanes != 0 {
                for page in pages {
                    self.fetch(page)?;
                    self.states[page] = State::Changed;
                }
            }
        }
        self.counts.tell(bundles, round, fresh);
        Ok(())
    }

    fn bytes_of(&self, state: State) -> usize {
        8 * PAGE * self.states.iter().filter(|&&it| it == state).count()
    }

    /// The bytes that [`save`](Paged::save) would write.
    pub fn changed_bytes(&self) -> u64 {
        self.bytes_of(State::Changed) as u64
    }

    /// The memory that they take, with their table and the system's.
    fn bytes(&self) -> usize {
        let others = (size_of::<Extent>() + 16) * self.table.len() + 16 * PAGE;
        self.bytes_of(State::Read) + self.bytes_of(State::Changed) + others
    }

    /// Writes what has changed, or all of them to the other file if half of this one would be stale.
    pub fn save(&mut self) -> Result<CountsAt, Error> {
        let live: u64 = self.table.iter().map(|extent| extent.1 + 24).sum();
        let mut at = CountsAt { bits: self.counts.bits, ..self.at.unwrap_or_default() };
        let moves =
            self.at.is_none() || self.file()?.end + self.changed_bytes() > 2 * live + (1 << 16);
        if moves {
            at.file ^= 1;
            let _ = fs::remove_file(at.path(&self.folder));
        }
        let mut log = Log::open(at.path(&self.folder))?;
        for page in 0..self.table.len() {
            let extent = self.table[page];
            if self.states[page] == State::Changed {
                let words = self.counts.words[page * PAGE..][..PAGE].iter();
                let words = Vec::from_iter(words.map(|word| word.load(Relaxed)));
                let is_blank = words.iter().all(|&word| word == 0);
                self.table[page] = log.push_words(if is_blank { &[] } else { &words })?;
                self.states[page] = State::Read;
            } else if moves {
                self.table[page] = log.push(&self.file()?.read(extent)?)?;
            }
        }
        let table = Vec::from_iter(self.table.iter().map(|it| [it.0, it.1, it.2]));
        at.table = log.push_words(table.as_flattened())?;
        (self.at, self.file) = (Some(at), None);
        log.flush().map(|()| at)
    }
}

/// The counts that a worker holds between steps. Rounds visit the parts in turn, so those that come
/// first keep their places, and none is put out for another.
pub struct Resident {
    room: usize,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    bytes: usize,
    /// Each part's counts, and their bytes.
    parts: BTreeMap<usize, (Paged, usize)>,
}

impl Resident {
    pub fn new(room: usize) -> Resident {
        Resident { room, held: Mutex::default() }
    }

    pub fn holds(&self, part: usize) -> bool {
        lock(&self.held).parts.contains_key(&part)
    }

    /// Takes out a part's counts, unless another worker has stored later ones.
    pub fn take(&self, part: usize, at: CountsAt) -> Option<Paged> {
        let mut held = lock(&self.held);
        let (counts, bytes) = held.parts.remove(&part)?;
        held.bytes -= bytes;
        (counts.at == Some(at)).then_some(counts)
    }

    /// Gives them back if there is no room.
    pub fn keep(&self, part: usize, mut counts: Paged) -> Option<Paged> {
        let (bytes, mut held) = (counts.bytes(), lock(&self.held));
        if held.bytes + bytes > self.room {
            return Some(counts);
        }
        (held.bytes, counts.file) = (held.bytes + bytes, None);
        held.parts.insert(part, (counts, bytes));
        None
    }

    pub fn clear(&self) {
        *lock(&self.held) = Default::default();
    }
}
