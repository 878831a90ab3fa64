//! Libraries as a search reads them: scores alone, from many threads.

use std::sync::{Arc, OnceLock};

use zermelo_core::{Endings, Fault, Place, Score};

use super::pages::Pages;
use super::{Library, choose_slices};
use crate::Error;

/// Libraries of one game, with as many of their blocks as fit in memory.
pub struct Reader {
    libraries: Vec<Library>,
    /// Whether a position in a missing slice is a failure, as when play could loop from it.
    strict: bool,
    failure: OnceLock<Error>,
}

impl Reader {
    /// Reads at least one library. If `strict`, it fails at a slice that none of them has.
    pub fn new(mut libraries: Vec<Library>, room: usize, strict: bool) -> Reader {
        let (room, outcomes) = (room / libraries.len(), libraries[0].slices.hold_outcomes());
        libraries.iter_mut().for_each(|it| it.pages = Arc::new(Pages::new(room, outcomes)));
        Reader { libraries, strict, failure: OnceLock::new() }
    }

    /// Refuses a position in a missing slice, if over `most` numbers are missing from there on.
    pub fn check_missing(&self, key: &[u64], most: u64) -> Result<(), Error> {
        let (first, slices) = (&self.libraries[0], &*self.libraries[0].slices);
        // Every position of a rule file is in some slice, so a missing one is no reason not to search.
        let is_usual = |it: &Place| {
            slices.numbering().is_none()
                && slices.materials()[it.slice()].pieces <= slices.usual_pieces()
        };
        let Some(place) = slices.locate(key).filter(is_usual) else { return Ok(()) };
        let below = choose_slices(slices, &slices.materials()[place.slice()].name, false)?;
        let missing = below.into_iter().filter(|&s| !self.libraries.iter().any(|l| l.holds(s)));
        let numbers: u64 = missing.map(|slice| slices.materials()[slice].len).sum();
        if numbers > most { Err(first.missing(place.slice())) } else { Ok(()) }
    }

    /// The first failure.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.get()
    }

    #[inline(always)]
    fn read(&self, library: &Library, place: Place, key: &[u64]) -> Result<Option<Score>, Error> {
        let truth = library.decode(library.tables().code(place)?, library.slices.banked(key));
        Ok(truth.map(|truth| truth.score))
    }
}

impl Endings for Reader {
    fn score(&self, key: &[u64]) -> Option<Score> {
        // After a failure every position is a leaf, so that the search ends at once.
        if self.failure.get().is_some() {
            return Some(0);
        }
        let place = self.libraries[0].slices.locate(key)?;
        let read = match self.libraries.iter().find(|library| library.holds(place.slice())) {
            Some(library) => self.read(library, place, key),
            None if self.strict => Err(self.libraries[0].missing(place.slice())),
            None => return None,
        };
        read.unwrap_or_else(|error| {
            let _ = self.failure.set(error);
            Some(0)
        })
    }

    fn fault(&self) -> Option<Fault> {
        self.failure.get().map(|error| Fault(error.to_string()))
    }
}
