//! Solving positions.

pub(crate) mod proofs;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use zermelo_core::Context;
use zermelo_network::{self as network, Lookup};
use zermelo_planner::{self as planner, Builds, NetworkCache, Planner, Request};

use self::proofs::{Proofs, is_certificate};
use crate::{Error, Game, Network, Resources, Setup, Solution};

/// Which search to run. All three prove the same things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// Alpha-beta with a table, the game's knowledge and all threads.
    #[default]
    Tuned,
    /// Alpha-beta as in the textbook.
    #[cfg_attr(feature = "clap", value(name = "alphabeta", alias = "alpha-beta"))]
    AlphaBeta,
    /// Negamax, which visits every line of play.
    Negamax,
}

/// What to find out about a position, and within which limits.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The search to run.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true, default_value = "tuned"))]
    pub algorithm: Algorithm,
    /// Prove only the outcome, which is quicker than the score.
    #[cfg_attr(feature = "clap", arg(long))]
    pub weak: bool,
    /// Give the value of every legal move.
    #[cfg_attr(feature = "clap", arg(long))]
    pub all_moves: bool,
    /// Look at most this many plies ahead; without a proof, the result is an estimate.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub depth: Option<u32>,
    /// Spend at most this long on a position; without a proof, the result is an estimate.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = crate::options::parse_seconds))]
    #[serde(deserialize_with = "crate::options::some_seconds")]
    #[cfg_attr(test, schemars(with = "Option<f64>"))]
    pub time: Option<Duration>,
    /// The seed of the random games behind an estimate, in a game that has no evaluation.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S", default_value = "0"))]
    pub seed: u64,
    /// Write a certificate of the answer, which anyone can check with `verify`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    #[cfg_attr(test, schemars(with = "Option<crate::schema::FilePath>"))]
    pub proof: Option<PathBuf>,
    /// Keep the proof's progress in this folder, from which the same request resumes.
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIR"))]
    #[cfg_attr(test, schemars(with = "Option<crate::schema::FilePath>"))]
    pub work: Option<PathBuf>,
    /// In a folder or on a cluster, split a task that takes this long: 2 seconds by default.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = crate::options::parse_seconds))]
    #[serde(deserialize_with = "crate::options::some_seconds")]
    #[cfg_attr(test, schemars(with = "Option<f64>"))]
    pub task_time: Option<Duration>,
    /// Whether the position is one of a batch.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub(crate) is_batch: bool,
    /// See [`Request::first_best`].
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub(crate) first_best: bool,
    /// See [`Request::builds`].
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub(crate) builds: Builds,
}

impl SolveOptions {
    pub(crate) fn request(&self) -> Result<Request, Error> {
        if self.depth == Some(0) {
            return Err(Error::bad_input("the depth must be at least 1"));
        }
        let algorithm = match self.algorithm {
            Algorithm::Tuned => planner::Algorithm::Tuned,
            Algorithm::AlphaBeta => planner::Algorithm::AlphaBeta,
            Algorithm::Negamax => planner::Algorithm::Negamax,
        };
        Ok(Request {
            seed: self.seed,
            first_best: self.first_best,
            builds: self.builds,
            algorithm,
            weak: self.weak,
            all_moves: self.all_moves,
            depth: self.depth,
            time: self.time,
        })
    }
}

/// Solves positions of one game. What it proves for one position speeds up the next.
pub struct Solver {
    #[doc(hidden)]
    pub game: Game,
    pub(crate) planner: Planner,
    pub(crate) proofs: Proofs,
}

impl planner::Stored for Network {
    fn ask(
        &mut self,
        question: &mut dyn FnMut(&dyn Lookup) -> Result<bool, network::Error>,
    ) -> Result<bool, network::Error> {
        Network::ask(self, question)
    }
}

impl Game {
    /// Solves one position. For several, a [`solver`](Game::solver) is faster.
    pub fn solve(
        &self,
        setup: &Setup,
        options: &SolveOptions,
        resources: &Resources,
    ) -> Result<Solution, Error> {
        self.unless_faulty(self.solver(resources)?.solve(setup, options))
    }

    /// A solver that keeps within `resources`.
    pub fn solver(&self, resources: &Resources) -> Result<Solver, Error> {
        Solver::new(self, resources, Arc::default())
    }
}

impl Solver {
    pub(crate) fn new(
        game: &Game,
        resources: &Resources,
        networks: Arc<NetworkCache>,
    ) -> Result<Solver, Error> {
        let mut planner = Planner::new(game.searchable(), game.context(resources)?, networks);
        if let Some(sliced) = zermelo_catalogue::sliced(game.name()) {
            planner.allow_tablebases(sliced, Arc::clone(&game.identity));
        }
        Ok(Solver { game: game.clone(), planner, proofs: Proofs::default() })
    }

    /// What it may use.
    pub(crate) fn context(&self) -> &Context {
        self.planner.context()
    }

    /// A network that it has coloured, which holds the position.
    pub(crate) fn network_holding(&self, key: &[u64]) -> Option<Arc<planner::Mapped>> {
        self.planner.networks().holding(&self.game.searchable(), key)
    }

    /// Answers from this stored network, from now on, for the positions that it holds. If it is an
    /// endgame library, the search for any other position ends where play enters it. It may also
    /// be a [certificate](crate::Certificate), which is checked and then followed.
    pub fn add_library(&mut self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        if is_certificate(folder) { self.add_certificate(folder) } else { self.add_network(folder) }
    }

    fn add_network(&mut self, folder: &Path) -> Result<(), Error> {
        let library = Network::open(folder)?;
        let (held, wanted) = (&library.game().identity, &self.game.identity);
        if held != wanted {
            let other = if held.game == wanted.game { "another file" } else { &held.game };
            return Err(Error::bad_input(format!(
                "{folder:?} holds a network of {other}, not of this game ({})",
                wanted.game
            )));
        }
        let slices = library.library.clone();
        if slices.is_some() {
            // A rule file's slices are not built unasked, so the planner hears of them only now.
            self.planner.allow_tablebases(self.game.sliced()?, Arc::clone(&self.game.identity));
        }
        self.planner.add_library(Box::new(library), slices);
        self.proofs.libraries.push(folder.to_owned());
        Ok(())
    }

    /// Solves a position. If a limit or a stop comes first, the solution holds the bounds proved
    /// so far and an estimate.
    pub fn solve(&mut self, setup: &Setup, options: &SolveOptions) -> Result<Solution, Error> {
        self.solve_and_prove(setup, options)
    }

    /// The same, for a caller who will go on to later positions of the game. Networks and
    /// tablebases that would serve those too may take `time` more.
    #[doc(hidden)]
    pub fn solve_and_keep(
        &mut self,
        setup: &Setup,
        options: &SolveOptions,
        time: Duration,
    ) -> Result<Solution, Error> {
        self.solve(setup, &SolveOptions { builds: Builds::ToKeep(time), ..options.clone() })
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
