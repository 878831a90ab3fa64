//! Checks a certificate: a strategy, played out against every reply. This crate is internal: the
//! supported API is the `zermelo` crate. `docs/solving/certificates.md` describes the format.
//!
//! It takes a game's turns, moves and final scores on trust, and nothing else. It runs no search,
//! and asks for no knowledge. A file holds no positions, only choices of moves, so each position
//! that the checker sees is one that the rules have made.

mod claim;
mod format;
mod keys;
mod strategy;
mod walk;

use std::ops::Range;

use zermelo_core::Context;
use zermelo_network::{DynRules, Error};

pub use claim::{Claim, Ending};
pub use format::{Entry, File, Header, MAGIC, Promise, Side, Writer};
pub use keys::KeySet;
pub use strategy::Strategy;
pub use walk::{Entries, Library, Tally, Visit, Walk, sorted_moves};

/// Positions are divided among passes by this many classes of their hashes.
const CLASSES: u64 = 1 << 12;

/// All the classes, for a walk that remembers every position.
pub const ALL_CLASSES: Range<u64> = 0..CLASSES;

/// A certificate, with what it is checked against.
pub struct Checker<'a> {
    /// The certificate.
    pub file: &'a File,
    /// The game that it names.
    pub rules: &'a dyn DynRules,
    /// The position that it names.
    pub start: &'a [u64],
    /// The memory and the stop.
    pub context: &'a Context,
}

impl Checker<'_> {
    /// Checks every strategy. If their positions don't fit the memory, it reads the file several
    /// times, and each pass remembers a share of them.
    pub fn check(&self, library: Library) -> Result<Tally, Error> {
        let (mut first, mut share, mut tally) = (0, CLASSES, Tally::default());
        while first < CLASSES {
            match self.pass(first..first + share, library, &mut drop) {
                Ok(counted) => (first, tally) = (first + share, counted),
                Err(Error::TooLarge(why)) if why == keys::FULL && share > 1 => share /= 2,
                Err(error) => return Err(error),
            }
        }
        Ok(tally)
    }

    /// Checks every strategy, and keeps it in memory to be followed.
    pub fn load(&self, library: Library) -> Result<Vec<Strategy>, Error> {
        let mut strategies = Vec::new();
        self.pass(ALL_CLASSES, library, &mut |strategy| strategies.push(strategy))?;
        Ok(strategies)
    }

    fn pass(
        &self,
        classes: Range<u64>,
        library: Library,
        keep: &mut dyn FnMut(Strategy),
    ) -> Result<Tally, Error> {
        let (header, mut tally) = (&self.file.header, Tally::default());
        let mut entries = self.file.entries()?;
        for &promise in &header.strategies {
            let claim = Claim::new(self.rules, promise, header.symmetry);
            let walk = Walk::new(claim, classes.clone(), self.context, &mut tally);
            keep(walk.run(self.start, &mut entries, library)?);
        }
        entries.finish().map(|()| tally)
    }
}
