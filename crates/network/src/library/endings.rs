//! Libraries as a search reads them: scores alone, from many threads.

use std::sync::OnceLock;

use zermelo_core::{Endings, Fault, Place, Score};

use super::code::{self, NO_GAIN, RUN};
use super::{Blocks, Library, choose_slices};
use crate::Error;

/// Libraries of one game, with as many of their blocks as fit in memory.
pub struct Reader {
    libraries: Vec<Library>,
    blocks: Blocks,
    room: usize,
    /// Whether a position in a missing slice is a failure, as when play could loop from it.
    strict: bool,
    failure: OnceLock<Error>,
}

impl Reader {
    /// Reads at least one library. If `strict`, it fails at a slice that none of them has.
    pub fn new(libraries: Vec<Library>, room: usize, strict: bool) -> Reader {
        let blocks = Blocks::new(libraries[0].held.len());
        Reader { libraries, blocks, room, strict, failure: OnceLock::new() }
    }

    /// Refuses a position in a missing slice, if over `most` numbers are missing from there on.
    pub fn check_missing(&self, key: &[u64], most: u64) -> Result<(), Error> {
        let (first, slices) = (&self.libraries[0], &*self.libraries[0].slices);
        let Some(place) = slices.locate(key) else { return Ok(()) };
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
    fn read(&self, library: &Library, place: Place, key: &[u64]) -> Result<Score, Error> {
        let at = place.number() as usize % RUN;
        if library.slices.retrograde().is_none() {
            let byte =
                self.blocks.look(library, place, self.room, |bytes| bytes, |bytes| bytes[at])?;
            return Ok(library.slices.banked(key) + Score::from(byte) - NO_GAIN);
        }
        // Without its distance an outcome takes two bits.
        let bits = |&byte: &u8| 1 + u8::from(code::is_win(byte)) - byte % 2;
        let four = |bytes: &[u8]| bytes.iter().rev().fold(0, |all, byte| all << 2 | bits(byte));
        let pack = |bytes: Vec<u8>| bytes.chunks(4).map(four).collect();
        let look = |bytes: &[u8]| Score::from(bytes[at / 4] >> (at % 4 * 2) & 3) - 1;
        self.blocks.look(library, place, self.room, pack, look)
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
        Some(read.unwrap_or_else(|error| {
            let _ = self.failure.set(error);
            0
        }))
    }

    fn fault(&self) -> Option<Fault> {
        self.failure.get().map(|error| Fault(error.to_string()))
    }
}
