//! Endgame libraries: every position of a game's slices, reachable or not, solved backwards from the
//! smallest slice. They are stored as networks are; docs/networks/format.md gives the format.
//!
//! `plan` chooses the slices, `build` makes each by `retrograde` or `gains`, [`Library`] reads them,
//! `inspect` checks them, and `endings` serves a search. A [`Scratch`] library has no folder.

mod build;
mod code;
mod endings;
mod gains;
mod inspect;
mod plan;
mod retrograde;
mod scratch;
mod tables;

use std::borrow::Borrow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use zermelo_core::{Place, Score, Slices};

use crate::folder::{Checked, Visit};
use crate::store::{BlockFile, Manifest, SliceEntry, Subject};
use crate::truth::not_stored;
use crate::{DynRules, Error, Folder, Job, Lookup, Records, Truth};
pub use build::Build;
pub use code::Tally;
use code::{NO_GAIN, RUN};
pub use endings::Reader;
pub use plan::{Forecast, choose_slices};
pub use scratch::Scratch;

/// A finished slice.
#[derive(Clone)]
struct Held {
    entry: SliceEntry,
    file: OnceLock<BlockFile>,
}

/// The finished slices of a folder.
pub struct Library {
    folder: PathBuf,
    subject: Subject,
    slices: Arc<dyn Slices>,
    held: Vec<Option<Held>>,
    blocks: Blocks,
}

/// A clone has read no blocks yet.
impl Clone for Library {
    fn clone(&self) -> Library {
        Library {
            folder: self.folder.clone(),
            subject: self.subject.clone(),
            slices: Arc::clone(&self.slices),
            held: self.held.clone(),
            blocks: Blocks::new(self.held.len()),
        }
    }
}

impl Library {
    /// Opens a folder whose manifest has been read, for the game that it names.
    pub fn open(
        folder: &Path,
        manifest: &Manifest,
        rules: &dyn DynRules,
        slices: Arc<dyn Slices>,
    ) -> Result<Library, Error> {
        manifest.check_rules(folder, rules)?;
        let mut held: Vec<Option<Held>> = slices.materials().iter().map(|_| None).collect();
        for entry in &manifest.slices {
            let fits = |slice: &usize| {
                *entry
                    == SliceEntry { file_bytes: entry.file_bytes, ..build::entry(&*slices, *slice) }
            };
            let slice = (0..held.len()).find(fits).ok_or_else(|| entry.unknown_scheme(folder))?;
            held[slice] = Some(Held { entry: entry.clone(), file: OnceLock::new() });
        }
        let (folder, subject, blocks) =
            (folder.into(), manifest.subject.clone(), Blocks::new(held.len()));
        Ok(Library { folder, subject, slices, held, blocks })
    }

    /// Whether the manifest names a slice.
    pub fn holds(&self, slice: usize) -> bool {
        self.held[slice].is_some()
    }

    fn held_slices(&self) -> Vec<usize> {
        (0..self.held.len()).filter(|&slice| self.holds(slice)).collect()
    }

    fn missing(&self, slice: usize) -> Error {
        let (folder, name) = (&self.folder, &self.slices.materials()[slice].name);
        let game = &self.subject.game;
        Error::NotStored(format!(
            "the slice {name} is missing from {folder:?}; `zermelo endgames {game} {name} --out DIR` builds it"
        ))
    }

    fn file(&self, slice: usize) -> Result<&BlockFile, Error> {
        let Held { entry, file } = self.held[slice].as_ref().ok_or_else(|| self.missing(slice))?;
        if let Some(file) = file.get() {
            return Ok(file);
        }
        let opened = BlockFile::open(&self.folder, entry, self.subject.seed(&entry.name))?;
        Ok(file.get_or_init(|| opened))
    }

    /// The counts of a slice.
    pub fn tally(&self, slice: usize) -> Result<Tally, Error> {
        Ok(Tally::new(&*self.slices, &self.file(slice)?.census::<Vec<u64>>()?))
    }

    fn decode(&self, byte: u8, key: &[u64]) -> Option<Truth> {
        if self.slices.retrograde().is_some() {
            return code::outcome(byte);
        }
        Some(Truth::without_distance(self.slices.banked(key) + Score::from(byte) - NO_GAIN))
    }

    /// The library as a folder that can be asked.
    pub fn with(self, rules: &dyn DynRules) -> impl Folder {
        Consulted { library: self, rules }
    }

    /// The library, ready to be asked about positions.
    pub fn lookup<'a>(&'a self, rules: &'a dyn DynRules) -> impl Lookup {
        Consulted { library: self, rules }
    }

    /// Drops the blocks that have been read, if they take more than `most` bytes.
    pub fn forget(&mut self, most: usize) {
        if *self.blocks.bytes.get_mut() > most {
            self.blocks = Blocks::new(self.held.len());
        }
    }
}

/// A library with its game.
struct Consulted<'a, L> {
    library: L,
    rules: &'a dyn DynRules,
}

impl Folder for Consulted<'_, Library> {
    fn is_symmetric(&self) -> bool {
        true
    }

    fn forget(&mut self, most: usize) {
        self.library.forget(most);
    }

    fn block_counts(&self) -> Vec<u64> {
        let blocks = |held: &Held| held.entry.records.div_ceil(RUN as u64);
        self.library.held.iter().map(|held| held.as_ref().map_or(0, blocks)).collect()
    }

    fn scan_block(&self, slice: usize, block: u64, visit: Visit) -> Result<(), Error> {
        let (library, mut key) = (&self.library, Vec::new());
        for (number, byte) in (block * RUN as u64..).zip(library.file(slice)?.read(block)?) {
            let place = Place::new(slice, number);
            key.clear();
            library.slices.key(place, &mut key);
            if let Some(truth) =
                library.decode(byte, &key).filter(|_| !library.slices.is_copy(place))
                && visit(&key, self.leaf(&key).unwrap_or(truth)).is_break()
            {
                break;
            }
        }
        Ok(())
    }

    fn check_memory(&self, memory: usize) -> Result<(), Error> {
        self.library.check_memory(memory)
    }

    fn verify(&mut self, job: &Job) -> Result<Checked, Error> {
        Ok(Checked { positions: self.library.verify(job)?, edge: 0 })
    }

    fn records(&mut self, job: &Job, lasting: Option<[u32; 2]>) -> Result<Records, Error> {
        self.library.records(job, lasting)
    }
}

impl<L> Consulted<'_, L> {
    fn leaf(&self, key: &[u64]) -> Option<Truth> {
        let node = self.rules.node(key);
        node.score.map(|score| Truth::leaf(node.turn.view(score)))
    }
}

impl<L: Borrow<Library>> Lookup for Consulted<'_, L> {
    fn rules(&self) -> &dyn DynRules {
        self.rules
    }

    fn truth(&self, key: &[u64]) -> Result<Option<Truth>, Error> {
        let library: &Library = self.library.borrow();
        if let Some(leaf) = self.leaf(key) {
            return Ok(Some(leaf));
        }
        let Some(place) = library.slices.locate(key).filter(|place| library.holds(place.slice()))
        else {
            return Ok(None);
        };
        let at = place.number() as usize % RUN;
        let byte =
            library.blocks.look(library, place, usize::MAX, |bytes| bytes, |bytes| bytes[at])?;
        Ok(library.decode(byte, key))
    }

    fn lacks(&self, key: &[u64]) -> Error {
        let library: &Library = self.library.borrow();
        match library.slices.locate(key) {
            Some(place) => not_stored(self, key, library.missing(place.slice())),
            None => {
                let why = library.slices.why_outside(key);
                not_stored(
                    self,
                    key,
                    format_args!("{why}; `solve --library` searches on to the slices"),
                )
            }
        }
    }
}

type Block = OnceLock<Box<[u8]>>;

/// The blocks that have been read, by slice.
struct Blocks {
    slices: Vec<OnceLock<Vec<Block>>>,
    bytes: AtomicUsize,
}

impl Blocks {
    fn new(slices: usize) -> Blocks {
        Blocks { slices: (0..slices).map(|_| OnceLock::new()).collect(), bytes: 0.into() }
    }

    /// Looks into the block of a place, as `pack` leaves it. It is kept while there is `room`.
    #[inline(always)]
    fn look<T>(
        &self,
        library: &Library,
        place: Place,
        room: usize,
        pack: impl FnOnce(Vec<u8>) -> Vec<u8>,
        look: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let (file, block) = (library.file(place.slice())?, place.number() / RUN as u64);
        let all = || (0..file.blocks).map(|_| OnceLock::new()).collect();
        let kept = &self.slices[place.slice()].get_or_init(all)[block as usize];
        if let Some(bytes) = kept.get() {
            return Ok(look(bytes));
        }
        let bytes = pack(file.read(block)?);
        if self.bytes.load(Relaxed) > room {
            return Ok(look(&bytes));
        }
        self.bytes.fetch_add(bytes.len(), Relaxed);
        Ok(look(kept.get_or_init(|| bytes.into())))
    }
}
