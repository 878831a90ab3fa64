//! A certificate in a file: checking it, and asking it about a position.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use zermelo_checker::{Checker, File, Header, Library, Tally};
use zermelo_core::{self as core, Context, quoted};
use zermelo_network::{self as network, Identity};

use super::follow::{Followed, Guarantee};
use crate::{
    Certified, CertifiedPosition, Error, ErrorKind, Game, Network, Outcome, Player, Resources,
    Score, Setup,
};

/// A header may take this part of the memory, since a game takes several times its text.
const HEADER_PARTS: usize = 4;

/// The reader's buffers.
const READER_BYTES: usize = 3 << 20;

/// A file that [`SolveOptions::proof`](crate::SolveOptions::proof) wrote.
///
/// ```
/// use zermelo::{Certificate, Game, Outcome, Resources, Setup, SolveOptions};
///
/// let (folder, resources) = (tempfile::tempdir()?, Resources::default());
/// let mut options = SolveOptions::default();
/// options.proof = Some(folder.path().join("hex.proof"));
/// Game::new("hex:3")?.solve(&Setup::start(), &options, &resources)?;
///
/// let certificate = Certificate::open(folder.path().join("hex.proof"))?;
/// assert_eq!(certificate.verify(&resources)?.outcome, Outcome::Win);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Certificate {
    path: PathBuf,
    file: File,
    game: Game,
    start: Setup,
    libraries: Vec<PathBuf>,
}

impl CertifiedPosition {
    fn new(game: &Game, key: &[u64], Guarantee { lower, upper, best }: Guarantee) -> Self {
        let rules = game.rules();
        let over = |score| Score::over(score, rules.score_denominator());
        CertifiedPosition {
            position: rules.position_text(key),
            mover: Player::of(rules.node(key).turn),
            outcome: match (lower, upper) {
                (Some(1..), _) => Outcome::Win,
                (_, Some(..0)) => Outcome::Loss,
                (Some(0), Some(0)) => Outcome::Draw,
                _ => Outcome::Unknown,
            },
            score: lower.filter(|_| lower == upper).map(over),
            lower: lower.map(over),
            upper: upper.map(over),
            best,
        }
    }
}

impl Certified {
    pub(super) fn new(
        game: &Game,
        key: &[u64],
        header: &Header,
        Tally { positions, stored, .. }: Tally,
        bytes: u64,
        started: Instant,
    ) -> Certified {
        let (mut proved, turn) = (Guarantee::default(), game.rules().node(key).turn);
        for promise in &header.strategies {
            proved.add(core::Player::from(promise.side) == turn, promise.score);
        }
        let CertifiedPosition { position, mover, outcome, score, lower, upper, .. } =
            CertifiedPosition::new(game, key, proved);
        Certified {
            game: game.name().to_owned(),
            seconds: started.elapsed().as_secs_f64(),
            position,
            mover,
            outcome,
            score,
            lower,
            upper,
            positions,
            stored,
            bytes,
        }
    }
}

/// The mover's score, by the first of the networks that holds the position.
pub(super) fn stored_score(
    networks: &mut [Network],
    key: &[u64],
) -> Result<Option<core::Score>, network::Error> {
    let mut truths = networks.iter_mut().map(|network| network.ask(|held| held.truth(key)));
    Ok(truths.find_map(Result::transpose).transpose()?.map(|truth| truth.score))
}

impl Certificate {
    /// Opens a file, and the game that it names. It checks only the checksum.
    pub fn open(path: impl AsRef<Path>) -> Result<Certificate, Error> {
        Certificate::open_with(path, None, &Resources::default())
    }

    /// As [`open`](Certificate::open), within `resources`. With a `game`, it refuses a certificate
    /// of any other. A game that is written in code must be given.
    pub fn open_with(
        path: impl AsRef<Path>,
        game: Option<&Game>,
        resources: &Resources,
    ) -> Result<Certificate, Error> {
        Certificate::read(path.as_ref(), game, ErrorKind::Damaged, resources)
    }

    /// Opens one that is given as a library, for which another game is bad input.
    pub(super) fn of_game(path: &Path, game: &Game, resources: &Resources) -> Result<Self, Error> {
        Certificate::read(path, Some(game), ErrorKind::BadInput, resources)
    }

    fn read(
        path: &Path,
        game: Option<&Game>,
        if_other: ErrorKind,
        resources: &Resources,
    ) -> Result<Certificate, Error> {
        let path = path.to_owned();
        let refused = |why: String| Error::new(ErrorKind::Damaged, format!("{path:?}: {why}"));
        let file = File::open(&path, resources.context()?.memory() / HEADER_PARTS);
        let file = file.map_err(|error| Error::network(error).at(format_args!("{path:?}")))?;
        let Header { game: name, source, position, moves, libraries, .. } = file.header.clone();
        let identity = Identity { game: name, source };
        let game = match game {
            Some(game) if *game.identity == identity => game.clone(),
            Some(game) => {
                let other =
                    if identity.game == game.name() { "another file" } else { &identity.game };
                let (other, name) = (quoted(other), game.name());
                let why = format!("{path:?} is of {other}, not of this game ({name})");
                return Err(Error::new(if_other, why));
            }
            None => Game::identified(identity).map_err(|error| {
                refused(format!("its game can't be opened; give it, if it is code: {error}"))
            })?,
        };
        let start = Setup { position, moves };
        game.key_at(&start).map_err(|error| refused(error.to_string()))?;
        let find = |folder: String| {
            let beside = Path::new(&folder).file_name().map(|name| path.with_file_name(name));
            beside
                .filter(|beside| !Path::new(&folder).exists() && beside.exists())
                .unwrap_or(folder.into())
        };
        let libraries = libraries.into_iter().map(find).collect();
        Ok(Certificate { path, file, game, start, libraries })
    }

    /// The game that it is of.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The position that it is of.
    pub fn start(&self) -> &Setup {
        &self.start
    }

    /// Says where the libraries are in which its lines end, in place of the folders that it names.
    pub fn set_libraries(&mut self, folders: Vec<PathBuf>) {
        self.libraries = folders;
    }

    /// The same, if any that it names is missing and there are others to try.
    pub(super) fn replace_missing_libraries(&mut self, folders: &[PathBuf]) {
        if !folders.is_empty() && !self.libraries.iter().all(|folder| folder.exists()) {
            self.libraries = folders.to_vec();
        }
    }

    /// Plays its strategies out against every reply, by the rules alone. A library in which a line
    /// ends is verified too. If it doesn't hold, the error gives the line of play that breaks it.
    pub fn verify(&self, resources: &Resources) -> Result<Certified, Error> {
        let (started, context) = (Instant::now(), self.game.context(resources)?);
        let tally = self.with_checker(&context, true, |checker, library| checker.check(library))?;
        let (key, File { header, bytes, .. }) = (self.game.key_at(&self.start)?, &self.file);
        Ok(Certified::new(&self.game, &key, header, tally, *bytes, started))
    }

    /// What it says of a position. It checks the whole file first, and must hold it in memory.
    pub fn probe(&self, setup: &Setup, resources: &Resources) -> Result<CertifiedPosition, Error> {
        let key = self.game.key_at(setup)?;
        let proved = self.load(&self.game.context(resources)?)?.guarantee(&key)?;
        if proved.lower.or(proved.upper).is_none() {
            return Err(self.lacks(&key));
        }
        Ok(CertifiedPosition::new(&self.game, &key, proved))
    }

    pub(super) fn lacks(&self, key: &[u64]) -> Error {
        let position = quoted(&self.game.rules().position_text(key));
        let why = format!("{position} is not in the certificate: no strategy of it leads there");
        Error::new(ErrorKind::NotStored, why)
    }

    /// Checks it and keeps its strategies. Its libraries are trusted, as any `--library` is.
    pub(super) fn load(&self, context: &Context) -> Result<Followed, Error> {
        let strategies =
            self.with_checker(context, false, |checker, library| checker.load(library))?;
        Ok(Followed { game: self.game.clone(), symmetry: self.file.header.symmetry, strategies })
    }

    fn with_checker<T>(
        &self,
        context: &Context,
        verifies_libraries: bool,
        work: impl FnOnce(&Checker, Library) -> Result<T, network::Error>,
    ) -> Result<T, Error> {
        let _buffers = context.account.lease_up_to(READER_BYTES.min(context.memory() / 4));
        let (start, mut networks) = (self.game.key_at(&self.start)?, None);
        let mut library = |key: &[u64]| {
            let open = || {
                let open = |folder: &PathBuf| self.library(folder, verifies_libraries, context);
                self.libraries.iter().map(open).collect::<Result<Vec<_>, _>>()
            };
            match networks.get_or_insert_with(open) {
                Ok(networks) => stored_score(networks, key),
                Err(_) => Err(network::Error::Interrupted),
            }
        };
        let checker =
            Checker { file: &self.file, rules: self.game.rules(), start: &start, context };
        let result = self.game.guarded(|| work(&checker, &mut library).map_err(Error::network));
        let failure = networks.and_then(Result::err);
        let failure = failure.map(|error| {
            let is_missing = error.kind() == ErrorKind::BadInput;
            let why = format!("its lines end in a library; put that beside it, or give it as the first --library: {error}");
            Error::new(if is_missing { ErrorKind::Damaged } else { error.kind() }, why)
        });
        failure.map_or(result, Err).map_err(|error| error.at(format_args!("{:?}", self.path)))
    }

    fn library(&self, folder: &Path, verifies: bool, context: &Context) -> Result<Network, Error> {
        let mut network = Network::open(folder)?;
        let why = if network.game().identity != self.game.identity {
            "is of another game"
        } else if verifies && network.verify(&Resources::of(context.clone()))?.unchecked > 0 {
            "is an opening library, which can't be checked"
        } else {
            return Ok(network);
        };
        Err(Error::new(ErrorKind::Damaged, format!("{folder:?} {why}")))
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Certificate").field(&self.path).finish()
    }
}
