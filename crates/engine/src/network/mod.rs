//! Complete networks: mapping one, and asking one that is stored.

mod estimate;
mod export;
mod map;
mod nearest_loop;
mod row;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use zermelo_dyngame::DynGame;
use zermelo_network::{self as network, Folder, Library, Lookup, Manifest, Stored};

use crate::{Error, ErrorKind, Game, Resources, Setup};
pub use estimate::SizeEstimate;
pub use export::{ExportFormat, ExportOptions};
pub use map::{ByPly, Loop, Map, MapOptions, Method};
pub use nearest_loop::nearest_loop;
pub use row::{Colour, MoveValue, Row};

/// A stored network keeps up to this many bytes of blocks from one question to the next.
const KEPT_BYTES: usize = 1 << 20;

type AnyFolder<'a> = Box<dyn Folder + 'a>;

self_cell::self_cell!(
    struct Opened {
        owner: Arc<dyn DynGame>,
        #[not_covariant]
        dependent: AnyFolder,
    }
);

/// A network that [`Game::map`] stored in a folder, or a library from [`Game::endgames`] or
/// [`Game::openings`].
pub struct Network {
    game: Game,
    start: Setup,
    stored: Opened,
    /// Its slices, if it is an endgame library.
    pub(crate) library: Option<Library>,
}

/// What [`Network::verify`] checked.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verified {
    /// The positions, counted as [`Map`] or [`Endgames`](crate::Endgames) counts them.
    pub positions: u64,
    /// Those of them on the edge of an opening library. Their checksums are right, but the searches
    /// that proved them were not repeated, and the rest of the library follows from them.
    pub unchecked: u64,
}

/// Which records to look for.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RecordsOptions {
    /// Count and list only the zugzwangs in which the two sides last these plies, either way round.
    #[cfg_attr(feature = "clap", arg(long, value_name = "A,B", value_parser = crate::options::parse_pair))]
    pub lasting: Option<[u32; 2]>,
}

/// The notable positions of a network.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Records {
    /// The win that takes longest, unless nobody can ever force one.
    pub longest: Option<LongestWin>,
    /// How many boards lose for whoever moves, or none if the turn can't be swapped.
    pub zugzwangs: Option<u64>,
    /// Up to five of them, those that last longest first.
    pub slowest_zugzwangs: Vec<Zugzwang>,
}

/// A position in which the player to move wins.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LongestWin {
    /// The plies that the win takes.
    pub distance: u32,
    /// The position.
    pub position: String,
}

/// A board on which whoever moves loses.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Zugzwang {
    /// The position with X to move.
    pub position: String,
    /// The plies that X lasts if X moves.
    pub first: u32,
    /// The plies that O lasts if O moves.
    pub second: u32,
}

impl Network {
    /// Opens a folder. It reads the manifest, and later only the blocks that a question needs.
    pub fn open(folder: impl AsRef<Path>) -> Result<Network, Error> {
        Network::open_folder(folder.as_ref())
    }

    fn open_folder(folder: &Path) -> Result<Network, Error> {
        let manifest = Manifest::read(folder).map_err(Error::network)?;
        let game = Game::identified(manifest.identity(folder).map_err(Error::network)?).map_err(
            |error| {
                Error::new(
                    ErrorKind::Damaged,
                    format!("{folder:?} is of a game that this program can't open: {error}"),
                )
            },
        )?;
        let start = Setup::position(manifest.start());
        if let Some(slices) = game.slices_in(&manifest)? {
            let library =
                Library::open(folder, &manifest, game.rules(), slices).map_err(Error::network)?;
            let stored = Opened::new(Arc::clone(&game.rules), |owner| {
                Box::new(library.clone().with(owner.rules()))
            });
            let library = manifest.is_library().then_some(library);
            return Ok(Network { game, start, stored, library });
        }
        let stored = Opened::try_new(Arc::clone(&game.rules), |owner| {
            let stored = Stored::open(folder, &manifest, owner.rules()).map_err(Error::network)?;
            Ok::<AnyFolder, Error>(match manifest.plies() {
                Some(plies) => Box::new(network::Openings { stored, plies }),
                None => Box::new(stored),
            })
        })?;
        Ok(Network { game, start, stored, library: None })
    }

    /// The game that it is of.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The position from which it was mapped.
    pub fn start(&self) -> &Setup {
        &self.start
    }

    /// Asks a question that reads a few blocks.
    pub(crate) fn ask<T>(&mut self, question: impl FnOnce(&dyn Lookup) -> T) -> T {
        self.stored.with_dependent_mut(|_, stored| {
            stored.forget(KEPT_BYTES);
            question(&**stored)
        })
    }

    /// The truth of a position and of its moves.
    pub fn probe(&mut self, setup: &Setup) -> Result<Row, Error> {
        let key = self.game.key_at(setup)?;
        self.ask(|stored| Row::look_up(stored, &key))
    }

    /// Runs work that reads the whole network.
    fn read_through<T>(
        &mut self,
        resources: &Resources,
        work: impl FnOnce(&mut dyn Folder, &network::Job) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (game, start) = (&self.game, &self.start);
        self.stored.with_dependent_mut(|_, stored| {
            game.with_job(start, stored.is_symmetric(), resources, |job| work(&mut **stored, job))
        })
    }

    /// Checks every byte against its checksum, and every position against its moves, where the
    /// folder holds those.
    pub fn verify(&mut self, resources: &Resources) -> Result<Verified, Error> {
        self.read_through(resources, |stored, job| {
            let checked = stored.verify(job).map_err(Error::network)?;
            Ok(Verified { positions: checked.positions, unchecked: checked.edge })
        })
    }

    /// Finds the longest win and the mutual zugzwangs.
    pub fn records(
        &mut self,
        options: &RecordsOptions,
        resources: &Resources,
    ) -> Result<Records, Error> {
        self.read_through(resources, |stored, job| {
            let records = stored.records(job, options.lasting).map_err(Error::network)?;
            let text = |key: Vec<u64>| job.rules.position_text(&key);
            let zugzwang = |([first, second], key): ([u32; 2], _)| Zugzwang {
                position: text(key),
                first,
                second,
            };
            Ok(Records {
                longest: records
                    .longest
                    .map(|(distance, key)| LongestWin { distance, position: text(key) }),
                zugzwangs: records.zugzwangs,
                slowest_zugzwangs: records.slowest_zugzwangs.into_iter().map(zugzwang).collect(),
            })
        })
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("game", &self.game)
            .field("start", &self.start)
            .finish_non_exhaustive()
    }
}

impl Game {
    /// Runs work on the network that play reaches from `setup`.
    #[doc(hidden)]
    pub fn with_job<T>(
        &self,
        setup: &Setup,
        symmetric: bool,
        resources: &Resources,
        work: impl FnOnce(&network::Job) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.with_job_from(&self.key_at(setup)?, symmetric, &self.context(resources)?, work)
    }

    /// The same from a key, and within the limits of `context`.
    pub(crate) fn with_job_from<T>(
        &self,
        start: &[u64],
        symmetric: bool,
        context: &zermelo_core::Context,
        work: impl FnOnce(&network::Job) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.refuse_history("this analysis")?;
        self.guarded(|| work(&network::Job { rules: self.rules(), start, symmetric, context }))
    }

    /// Fails if the game has no network, which `what` needs.
    pub(crate) fn refuse_history(&self, what: &str) -> Result<(), Error> {
        if self.rules().depends_on_history() {
            return Err(Error::bad_input(format!(
                "{what} needs a network of positions, and {} has none, since its legal moves depend on the \
                 whole game so far; leave out superko=true, or use solve, play, review or perft",
                self.name()
            )));
        }
        Ok(())
    }
}
