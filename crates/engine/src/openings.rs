//! Opening libraries.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use zermelo_core::Progress;
use zermelo_network::{self as network, Job, Opening, Proved};

use crate::{Error, Game, Phase, Resources, Setup, SolveOptions, Solver};

/// The list of positions may take this part of the memory, and the search has the rest.
const LIST_PART: usize = 8;

/// Which positions to solve.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OpeningOptions {
    /// Solve every position that play reaches in no more plies than this.
    #[cfg_attr(feature = "clap", arg(allow_negative_numbers = true))]
    pub plies: u32,
    /// Where play starts.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub from: Setup,
    /// Stored networks and libraries for the search to use. The flag may be repeated.
    #[cfg_attr(feature = "clap", arg(long = "library", value_name = "DIR"))]
    #[serde(skip)]
    pub libraries: Vec<PathBuf>,
    /// Solve only one of so many shares, counted from 0, beside other workers on the same folder. A
    /// last job without a part finishes the library.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub part: Option<(u32, u32)>,
}

impl OpeningOptions {
    /// So many plies from the start.
    pub fn new(plies: u32) -> OpeningOptions {
        OpeningOptions { plies, from: Setup::start(), libraries: Vec::new(), part: None }
    }
}

/// What a build of an opening library did.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Openings {
    /// The positions of the whole library, with one for all the images of each.
    pub positions: u64,
    /// Those that this job searched. The rest follow from their moves, or were solved before.
    pub searched: u64,
    /// The positions that those searches entered.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
}

impl Game {
    /// Solves every position up to a ply into a folder, which [`Network`](crate::Network) and
    /// [`Solver::add_library`] read. It takes up an unfinished build where it was left.
    ///
    /// ```
    /// use zermelo::{Game, Network, OpeningOptions, Outcome, Resources, Setup};
    ///
    /// let (game, folder) = (Game::new("tictactoe")?, tempfile::tempdir()?);
    /// let built = game.openings(&OpeningOptions::new(2), &folder, &Resources::default())?;
    /// assert_eq!(built.positions, 1 + 3 + 12);
    ///
    /// let row = Network::open(&folder)?.probe(&Setup::start().play("b2 b1"))?;
    /// assert_eq!((row.outcome, row.distance, row.edge), (Outcome::Win, Some(5), true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn openings(
        &self,
        options: &OpeningOptions,
        folder: impl AsRef<Path>,
        resources: &Resources,
    ) -> Result<Openings, Error> {
        if let Some((index, count)) = options.part.filter(|(index, count)| index >= count) {
            let message = format!("there is no part {index} of {count}; they are counted from 0");
            return Err(Error::bad_input(message));
        }
        let started = Instant::now();
        self.with_job(&options.from, true, resources, |job| {
            let context = job.context.part(LIST_PART);
            let mut solver = self.solver(&Resources::of(job.context.quiet()))?;
            options.libraries.iter().try_for_each(|library| solver.add_library(library))?;

            let (job, out) =
                (Job { context: &context, ..*job }, (folder.as_ref(), &*self.identity));
            let mut opening =
                Opening::begin(out, &job, options.plies, options.part).map_err(Error::network)?;
            let (mut searched, mut nodes) = (0, 0);
            while let Some(key) = opening.unproved().map_err(Error::network)? {
                let left = Some(opening.left() + 1);
                context.report(Progress { left, ..Progress::new(Phase::Searching, searched) });
                let (proved, effort) = solver.prove(&key)?;
                opening.record(key, proved).map_err(Error::network)?;
                (searched, nodes) = (searched + 1, nodes + effort);
            }
            let positions = opening.positions();
            opening.finish().map_err(Error::network)?;
            Ok(Openings { positions, searched, nodes, seconds: started.elapsed().as_secs_f64() })
        })
    }
}

impl Solver {
    /// The truth of a position that is not a leaf, and the nodes that it took.
    fn prove(&mut self, key: &[u64]) -> Result<(Proved, u64), Error> {
        let rules = self.game.rules();
        let (position, names) = (rules.position_text(key), rules.move_names(key));
        let options = SolveOptions { first_best: true, ..SolveOptions::default() };
        let solution = self.solve(&Setup::position(&position), &options)?;
        let best = names.iter().position(|name| Some(name) == solution.best.as_ref());
        match (solution.verdict.score, best) {
            _ if self.context().stopped() => Err(Error::network(network::Error::Interrupted)),
            (Some(score), Some(best)) => {
                let (score, distance) = (score.numerator(), solution.verdict.distance);
                Ok((Proved { score, distance, best: best as u32 }, solution.nodes))
            }
            _ => Err(Error::network(network::Error::TooLarge(format!(
                "search finds no proof for {position:?}; give more --memory, or a --library"
            )))),
        }
    }
}
