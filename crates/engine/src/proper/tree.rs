//! A game as an `.efg` tree, whose cut positions the search solves.

use std::io::{BufWriter, Write};

use serde::Deserialize;

use crate::{Error, ErrorKind, Game, Resources, Setup, SolveOptions, efg};

/// How much of a game to write as a tree.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EfgOptions {
    /// Cut the tree after this many plies. Each position at the cut is solved, and becomes a leaf
    /// with its score.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub depth: Option<u32>,
}

impl Game {
    /// Writes all play from `setup` as a tree in Gambit's `.efg` format. The payoffs are the score
    /// and its negative. A tree of over 5,000,000 nodes, or an endless one, is refused before
    /// anything is written.
    ///
    /// ```
    /// use zermelo::{EfgOptions, Game, Outcome, Resources, Setup, SolveOptions};
    ///
    /// let (resources, mut file) = (Resources::default(), Vec::new());
    /// let branch = Setup::start().play("b2 b1");
    /// Game::new("tictactoe")?.write_efg(&branch, &EfgOptions::default(), &resources, &mut file)?;
    /// let tree = Game::from_efg(String::from_utf8_lossy(&file))?;
    /// let solution = tree.solve(&Setup::start(), &SolveOptions::default(), &resources)?;
    /// assert_eq!(solution.verdict.outcome, Outcome::Win);
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn write_efg(
        &self,
        setup: &Setup,
        options: &EfgOptions,
        resources: &Resources,
        mut output: impl Write,
    ) -> Result<(), Error> {
        self.write_efg_to(setup, options, resources, &mut output)
    }

    fn write_efg_to(
        &self,
        setup: &Setup,
        options: &EfgOptions,
        resources: &Resources,
        output: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut solver = options.depth.map(|_| self.solver(resources)).transpose()?;
        let solve = |key: &[u64]| {
            let at = Setup::position(self.rules().position_text(key));
            let solution =
                solver.as_mut().map(|solver| solver.solve(&at, &SolveOptions::default()));
            let score = solution.transpose()?.and_then(|solution| solution.verdict.score);
            Ok(score.ok_or_else(|| Error::new(ErrorKind::Interrupted, "interrupted"))?.numerator())
        };
        let mut output = BufWriter::with_capacity(1 << 16, output);
        self.with_job(setup, false, resources, |job| {
            efg::write(job, self.name(), options.depth, solve, &mut output)
        })?;
        output.flush().map_err(Error::unwritable)
    }
}
