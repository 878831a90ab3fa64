//! Solving positions.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use zermelo_core::Context;
use zermelo_dyngame::DynSolver;
use zermelo_search::{self as search, Request};

use crate::endgames::Forward;
use crate::{Batch, Error, Game, Network, Resources, Setup, Solution, colouring};

/// Which search to run. All three prove the same things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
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
    /// See [`Request::first_best`].
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub(crate) first_best: bool,
}

impl SolveOptions {
    pub(crate) fn request(&self) -> Result<Request, Error> {
        if self.depth == Some(0) {
            return Err(Error::bad_input("the depth must be at least 1"));
        }
        let algorithm = match self.algorithm {
            Algorithm::Tuned => search::Algorithm::Tuned,
            Algorithm::AlphaBeta => search::Algorithm::AlphaBeta,
            Algorithm::Negamax => search::Algorithm::Negamax,
        };
        Ok(Request {
            seed: self.seed,
            first_best: self.first_best,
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
    /// With the memory that is left for a network.
    pub(crate) context: Context,
    search: Box<dyn DynSolver>,
    pub(crate) libraries: Vec<Network>,
    pub(crate) forward: Forward,
    /// The last network coloured for a game with loops.
    pub(crate) coloured: Option<zermelo_network::Network>,
    /// Its positions, until a solution has counted them as its nodes.
    pub(crate) tracked: u64,
}

impl Solver {
    pub(crate) fn new(game: &Game, resources: &Resources) -> Result<Solver, Error> {
        let context = game.context(resources)?;
        let for_search = context.part(if game.rules().can_loop() { 4 } else { 1 });
        let search = Arc::clone(&game.rules).solver(for_search).map_err(Error::failed)?;
        Ok(Solver {
            game: game.clone(),
            context,
            search,
            libraries: Vec::new(),
            forward: Forward::default(),
            coloured: None,
            tracked: 0,
        })
    }

    /// Answers from this stored network, from now on, for the positions that it holds. If it is an
    /// endgame library, the search for any other position ends where play enters it.
    pub fn add_library(&mut self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let (folder, library) = (folder.as_ref(), Network::open(&folder)?);
        let (held, wanted) = (&library.game().identity, &self.game.identity);
        if held != wanted {
            let other = if held.game == wanted.game { "another file" } else { &held.game };
            return Err(Error::bad_input(format!(
                "{folder:?} holds a network of {other}, not of this game ({})",
                wanted.game
            )));
        }
        if let Some(slices) = &library.library {
            self.forward.add(slices.clone());
        }
        self.libraries.push(library);
        Ok(())
    }

    /// Solves a position. If a limit or a stop comes first, the solution holds the bounds proved
    /// so far and an estimate.
    pub fn solve(&mut self, setup: &Setup, options: &SolveOptions) -> Result<Solution, Error> {
        let by_colouring = self.game.rules().can_loop() && options.depth.is_none();
        if self.libraries.is_empty() && !by_colouring {
            return self.search(setup, options);
        }
        options.request()?;
        let (started, key) = (Instant::now(), self.game.key_at(setup)?);
        if let Some(solution) = self.look_up(&key, options, started)? {
            return Ok(solution);
        }
        if !self.forward.libraries.is_empty() {
            let solution = self.search_forward(&key, options, true)?;
            // The search gives no distance, which a small network or a near ending would.
            let lacks_distance = solution.fair == Some(false) || options.all_moves;
            let whole = (by_colouring && lacks_distance && !options.weak)
                .then(|| self.solve_at_a_glance(setup, &key, options, started));
            let solution = whole.transpose()?.flatten().unwrap_or(solution);
            Ok(Solution { seconds: started.elapsed().as_secs_f64(), ..solution })
        } else if by_colouring {
            self.solve_with_loops(setup, &key, options, started)
        } else {
            self.search(setup, options)
        }
    }

    /// The solution from the first library that holds the position.
    pub(crate) fn look_up(
        &mut self,
        key: &[u64],
        options: &SolveOptions,
        started: Instant,
    ) -> Result<Option<Solution>, Error> {
        let ask = |library: &mut Network| {
            library.ask(|stored| colouring::solution(stored, key, options, started)).transpose()
        };
        self.libraries.iter_mut().find_map(ask).transpose().map_err(Error::network)
    }

    pub(crate) fn search(
        &mut self,
        setup: &Setup,
        options: &SolveOptions,
    ) -> Result<Solution, Error> {
        let (request, key) = (options.request()?, self.game.key_at(setup)?);
        let analysis = self.search.solve(&key, &request).map_err(Error::failed)?;
        let rules = self.game.rules();
        Ok(Solution::new(analysis, rules.node(&key), &request, rules.score_denominator()))
    }

    /// Solves each line of `input`, which is a move list or a position, as it is read.
    pub fn batch<'a>(
        &'a mut self,
        input: impl Read + 'a,
        options: &SolveOptions,
    ) -> Result<Batch<'a>, Error> {
        options.request()?;
        Batch::new(self, Box::new(input), options.clone())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
