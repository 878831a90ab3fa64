//! Endgame libraries: every position of a game's slices, reachable or not, solved backwards from the
//! smallest slice. They are stored as networks are; docs/networks/format.md gives the format.
//!
//! `plan` chooses the slices, and `build` makes each: by the steps in `colouring`, `whole` or in `parts`,
//! or else by `gains`. `numbered` has what rule files need besides. `coding` and `model` pack slices.
//! [`Library`] reads them through `pages` and `tables`, `inspect` checks them, and `endings` serves a
//! search. A [`Scratch`] library has no folder.

mod build;
mod code;
mod coding;
mod colouring;
mod endings;
mod gains;
mod inspect;
mod list;
mod lookup;
mod model;
mod numbered;
mod pages;
mod parts;
mod plan;
mod scratch;
mod tables;
#[cfg(test)]
mod tests;
mod whole;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use zermelo_core::{Score, Slices};

use crate::store::{BlockFile, Manifest, SliceEntry, Subject};
use crate::{DynRules, Error, Folder, Job, Lookup, Method, Truth};
pub use build::Build;
pub use code::Tally;
use code::{Code, Histogram, NO_GAIN};
use coding::{Codec, Coding};
pub use endings::Reader;
use lookup::{Consulted, Guide};
use model::Model;
pub(crate) use numbered::map::bytes_to_map;
pub use numbered::map::map_numbered;
use pages::Pages;
pub use plan::{Forecast, choose_slices};
pub use scratch::Scratch;
use tables::Tables;
use whole::Coloured;

/// A library keeps so many files open. A rule file's may have thousands.
const MAX_OPEN: usize = 128;

/// It keeps the counts and the models of so many slices. A model takes over 20 KB.
const MAX_CENSUSES: usize = 256;

/// A finished slice.
struct Held {
    entry: SliceEntry,
    coding: Coding,
    file: OnceLock<BlockFile>,
    census: OnceLock<(Histogram, Option<Model>)>,
}

impl Held {
    fn new(entry: SliceEntry, coding: Coding, file: OnceLock<BlockFile>) -> Option<Arc<Held>> {
        Some(Arc::new(Held { entry, coding, file, census: OnceLock::new() }))
    }
}

/// The finished slices of a folder: a tablebase, or a rule file's indexed network.
pub struct Library {
    folder: PathBuf,
    subject: Subject,
    slices: Arc<dyn Slices>,
    /// For each [table](zermelo_core::Place::table), one more than its pieces, or 0 for the ends.
    pieces: Vec<u32>,
    held: Vec<Option<Arc<Held>>>,
    /// How many files it has been asked to keep open.
    opened: AtomicUsize,
    /// How many times the counts and the model of a slice have been read.
    censuses: AtomicUsize,
    pages: Arc<Pages>,
    guide: Mutex<Option<Guide>>,
}

/// A clone has read no blocks yet.
impl Clone for Library {
    fn clone(&self) -> Library {
        let empty = Library::empty(self.folder.clone(), self.subject.clone(), self.slices.clone());
        Library { held: self.held.clone(), ..empty }
    }
}

impl Library {
    fn empty(folder: PathBuf, subject: Subject, slices: Arc<dyn Slices>) -> Library {
        let pieces = slices.materials().iter().map(|material| material.pieces + 1);
        Library {
            folder,
            subject,
            pieces: [0].into_iter().chain(pieces).collect(),
            held: vec![None; slices.materials().len()],
            slices,
            opened: 0.into(),
            censuses: 0.into(),
            pages: Arc::new(Pages::new(usize::MAX, false)),
            guide: Mutex::default(),
        }
    }

    /// Opens a folder whose manifest has been read, for the game that it names.
    pub fn open(
        folder: &Path,
        manifest: &Manifest,
        rules: &dyn DynRules,
        slices: Arc<dyn Slices>,
    ) -> Result<Library, Error> {
        if !manifest.is_library() && !manifest.complete {
            return Err(Error::Damaged(format!(
                "{folder:?} is unfinished; the `map` command that began it will resume it"
            )));
        }
        manifest.check_rules(folder, rules)?;
        Library::of(folder, manifest, slices)
    }

    /// The same, once the rules are known to be the manifest's.
    fn of(folder: &Path, manifest: &Manifest, slices: Arc<dyn Slices>) -> Result<Library, Error> {
        let mut library = Library::empty(folder.into(), manifest.subject.clone(), slices.clone());
        let (codings, is_network) =
            (Coding::all(&*slices, library.has_distances()), library.is_network());
        let by_name: HashMap<_, _> =
            slices.materials().iter().map(|it| &it.name).zip(0..).collect();
        for entry in &manifest.slices {
            let slice = *by_name.get(&entry.name).ok_or_else(|| entry.unknown_scheme(folder))?;
            let fits = |coding: &&Coding| {
                let due = match is_network {
                    true => numbered::map::entry(&*slices, slice),
                    false => coding.entry(&*slices, slice),
                };
                *entry == SliceEntry { file_bytes: entry.file_bytes, ..due }
            };
            let coding = codings.iter().find(fits).ok_or_else(|| entry.unknown_scheme(folder))?;
            library.held[slice] = Held::new(entry.clone(), *coding, OnceLock::new());
        }
        Ok(library)
    }

    /// Whether it holds only what play reaches from one position, leaves too.
    fn is_network(&self) -> bool {
        self.subject.method == Method::Indexed
    }

    /// Whether the manifest names a slice.
    pub fn holds(&self, slice: usize) -> bool {
        self.held[slice].is_some()
    }

    /// Whether it was built with more than outcomes.
    fn has_distances(&self) -> bool {
        !self.subject.outcomes
    }

    fn held_slices(&self) -> Vec<usize> {
        (0..self.held.len()).filter(|&slice| self.holds(slice)).collect()
    }

    fn missing(&self, slice: usize) -> Error {
        let (folder, name) = (&self.folder, &self.slices.materials()[slice].name);
        let game = if self.subject.source.is_some() { "FILE" } else { &self.subject.game };
        let flag = if self.has_distances() { "" } else { " --outcomes" };
        Error::NotStored(format!(
            "the slice {name} is missing from {folder:?}; `zermelo endgames {game} {name}{flag} --out DIR` builds it"
        ))
    }

    #[inline]
    fn held(&self, slice: usize) -> Result<&Held, Error> {
        self.held[slice].as_deref().ok_or_else(|| self.missing(slice))
    }

    #[inline]
    fn coding(&self, slice: usize) -> Result<Coding, Error> {
        Ok(self.held(slice)?.coding)
    }

    fn codec(&self, slice: usize, coding: Coding) -> Codec<'_> {
        Codec { slices: &*self.slices, slice, coding }
    }

    fn open_file(&self, slice: usize) -> Result<BlockFile, Error> {
        let entry = &self.held(slice)?.entry;
        BlockFile::open(&self.folder, entry, self.subject.seed_of(entry))
    }

    fn file(&self, slice: usize) -> Result<Cow<'_, BlockFile>, Error> {
        let file = &self.held(slice)?.file;
        if let Some(file) = file.get() {
            return Ok(Cow::Borrowed(file));
        }
        let opened = self.open_file(slice)?;
        Ok(match self.opened.fetch_add(1, Relaxed) {
            ..MAX_OPEN => Cow::Borrowed(file.get_or_init(|| opened)),
            _ => Cow::Owned(opened),
        })
    }

    /// Closes the files of a folder, and drops their models.
    fn close(&mut self) {
        (self.opened, self.censuses) = Default::default();
        for held in &mut self.held {
            let is_used = |it: &mut Arc<Held>| it.file.get().is_some() || it.census.get().is_some();
            if let Some(used) = held.take_if(is_used) {
                *held = Held::new(used.entry.clone(), used.coding, OnceLock::new());
            }
        }
    }

    /// Refuses a slice that is missing, or doesn't match its checksums.
    fn check(&self, slice: usize) -> Result<(), Error> {
        self.open_file(slice)?.check()
    }

    fn census(&self, slice: usize) -> Result<Cow<'_, (Histogram, Option<Model>)>, Error> {
        let Held { coding, census, .. } = self.held(slice)?;
        if let Some(census) = census.get() {
            return Ok(Cow::Borrowed(census));
        }
        let opened = self.codec(slice, *coding).open(&*self.file(slice)?)?;
        Ok(match self.censuses.fetch_add(1, Relaxed) {
            ..MAX_CENSUSES => Cow::Borrowed(census.get_or_init(|| opened)),
            _ => Cow::Owned(opened),
        })
    }

    /// Whether the codes of a slice may pass a byte.
    fn is_wide(&self, slice: usize) -> Result<bool, Error> {
        Ok(match self.coding(slice)? {
            Coding::Bytes => false,
            Coding::Words | Coding::Signed => true,
            Coding::Modelled { .. } => self.census(slice)?.1.as_ref().is_some_and(Model::is_wide),
        })
    }

    /// What the file holds for whole pages of one run.
    fn stored(&self, slice: usize, numbers: Range<u64>) -> Result<Vec<Code>, Error> {
        let (coding, len) = (self.coding(slice)?, self.slices.materials()[slice].len);
        let census = coding.is_modelled().then(|| self.census(slice)).transpose()?;
        let model = census.as_ref().and_then(|census| census.1.as_ref());
        self.codec(slice, coding)
            .unpack((&*self.file(slice)?, model), numbers.start..numbers.end.min(len))
    }

    /// For a few lookups.
    fn tables(&self) -> Tables<'_> {
        Tables::of_pages(self, &self.pages)
    }

    /// The counts of a slice.
    pub fn tally(&self, slice: usize) -> Result<Tally, Error> {
        let (counts, _) = self.codec(slice, self.coding(slice)?).open(&*self.file(slice)?)?;
        Ok(Tally::new(&counts, |code| self.decode(code, 0)))
    }

    fn decode(&self, code: Code, banked: Score) -> Option<Truth> {
        if self.slices.numbering().is_some() && self.has_distances() {
            return numbered::truth(code);
        } else if self.slices.hold_outcomes() {
            return code::truth(code, self.has_distances());
        }
        Some(Truth::without_distance(banked + Score::from(code) - NO_GAIN))
    }

    /// Colours a slice of outcomes in memory, from those that it needs, and tells `progress` what part
    /// is done.
    fn colour(
        &self,
        slice: usize,
        job: &Job,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Coloured, Error> {
        match (self.slices.retrograde(), self.slices.numbering()) {
            (Some(moves), _) => whole::colour(self, (moves, slice), job, progress),
            (_, Some(moves)) => numbered::judging::colour(self, (moves, slice), job, progress),
            _ => Err(Error::Refused("this game's slices hold no outcomes".into())),
        }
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
        if let Some(pages) = Arc::get_mut(&mut self.pages) {
            pages.forget(most);
        }
    }
}
