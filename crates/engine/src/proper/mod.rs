//! Proper equilibria: which of the perfect moves to play, and how often. Also the way to write any
//! game as a tree for Gambit.

mod board;
mod classic;
mod probability;
mod report;
mod tree;
mod whole;

use std::time::Instant;

use serde::Deserialize;
use zermelo_equilibrium as equilibrium;

use crate::{Error, ErrorKind, Game, Resources, Setup};
pub use classic::ProperBoard;
pub use probability::Probability;
pub use report::{CheapestMistake, Proper, ProperMove};
pub use tree::EfgOptions;
pub use whole::ProperFormat;

/// Which proper strategy to find, and how to show it.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ProperOptions {
    /// Count only wins, draws and losses, as 1, 0 and −1, whatever the scores.
    #[cfg_attr(feature = "clap", arg(long))]
    pub weak: bool,
    /// In the first position, play only the first of the moves that lead to the same position or
    /// to its images. By default every legal move counts.
    #[cfg_attr(feature = "clap", arg(long))]
    pub distinct: bool,
    /// Have each [`Probability`] print rounded to this many decimal places.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true, num_args = 0..=1, default_missing_value = "4", value_parser = crate::options::parse_places, help = "Round probabilities to this many decimal places [default: exact fractions, or 4 without N]"))]
    pub decimals: Option<u8>,
}

impl ProperOptions {
    fn game(&self) -> equilibrium::Options {
        equilibrium::Options { weak: self.weak, distinct: self.distinct }
    }
}

impl Game {
    /// Finds how to mix the moves that keep the value so as to gain the most from the opponent's
    /// cheapest mistake, then from the next cheapest, and so on. Play from `setup` must not loop.
    ///
    /// ```
    /// use zermelo::{Game, ProperOptions, Resources, Setup};
    ///
    /// let game = Game::new("tictactoe")?;
    /// let proper = game.proper(&Setup::start(), &ProperOptions::default(), &Resources::default())?;
    /// let (_, centre) = proper.strategy.iter().find(|(name, _)| name == "b2").unwrap();
    /// assert_eq!(centre.to_string(), "1/13");
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn proper(
        &self,
        setup: &Setup,
        options: &ProperOptions,
        resources: &Resources,
    ) -> Result<Proper, Error> {
        let started = Instant::now();
        self.with_job(setup, true, resources, |job| {
            let advice = equilibrium::advise(job, options.game()).map_err(refusal)?;
            Ok(Proper::new(self, job.start, advice, options, started))
        })
    }
}

fn refusal(error: equilibrium::Error) -> Error {
    match error {
        equilibrium::Error::Loop(_) => {
            Error::bad_input(format!("{error}. Proper play is defined only where play must end"))
        }
        equilibrium::Error::Network(zermelo_network::Error::TooLarge(why)) => Error::new(
            ErrorKind::TooLarge,
            format!("{why}. Proper play needs all of it: start later, with --moves or --position"),
        ),
        equilibrium::Error::Network(error) => Error::network(error),
    }
}
