//! How large a network would be, and the largest board whose network fits.

use serde::Serialize;
use zermelo_network::{Survey, survey};

use super::Method;
use crate::{Error, Game, MapOptions, Resources, Setup};

/// What a sample says of a game's size.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SizeEstimate {
    /// The random games played, with a fixed seed.
    pub games: u32,
    /// The mean number of moves in the positions that they passed through.
    pub branching: f64,
    /// Their mean length in plies.
    pub length: f64,
    /// The decimal logarithm of the number of different games.
    pub log10_tree_size: f64,
    /// The number of positions: a rough guess, unless `exact`.
    pub positions: f64,
    /// Whether the network was small enough to count.
    pub exact: bool,
    /// The method that mapping would use.
    pub method: Method,
    /// The bytes of memory that it would take.
    pub memory: f64,
    /// Whether that is within the resources.
    pub fits: bool,
    /// If not, the largest smaller board that should fit.
    pub suggestion: Option<String>,
}

impl Game {
    /// Guesses the size of the network from `setup`, without mapping it. Of the options, only
    /// `symmetry` counts.
    pub fn estimate(
        &self,
        setup: &Setup,
        options: &MapOptions,
        resources: &Resources,
    ) -> Result<SizeEstimate, Error> {
        let memory = self.context(resources)?.memory() as f64;
        let sample = |game: &Game, setup: &Setup| {
            game.with_job(setup, options.symmetry, resources, |job| {
                survey(job).map_err(Error::network)
            })
        };
        let Survey { games, branching, length, log_tree, positions, exact, bytes, method } =
            sample(self, setup)?;
        let mut suggestion = None;
        if bytes > memory {
            for (name, game) in zermelo_catalogue::smaller_boards(&self.identity.game)
                .into_iter()
                .filter_map(|name| Some((name.clone(), Game::new(&name).ok()?)))
            {
                if sample(&game, &Setup::start())?.bytes > memory {
                    break;
                }
                suggestion = Some(name);
            }
        }
        Ok(SizeEstimate {
            games,
            branching,
            length,
            log10_tree_size: log_tree,
            positions: positions.round(),
            exact,
            method: Method::of(method),
            memory: bytes.round(),
            fits: bytes <= memory,
            suggestion,
        })
    }
}
