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
    /// The number is at least this.
    pub positions_low: f64,
    /// The number is at most this, if anything bounds it.
    pub positions_high: Option<f64>,
    /// Whether the network was small enough to count.
    pub exact: bool,
    /// The method that mapping would use.
    pub method: Method,
    /// The bytes of memory that it would take: a guess, like `positions`.
    pub memory: f64,
    /// It would take at least this.
    pub memory_low: f64,
    /// It would take at most this, if anything bounds it.
    pub memory_high: Option<f64>,
    /// Whether even the most is within the resources.
    pub fits: bool,
    /// Whether the least is. If only this is true, the sample can't tell.
    pub may_fit: bool,
    /// Unless it fits, the largest smaller board that does.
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
        if bytes.high > memory {
            for (name, game) in zermelo_catalogue::smaller_boards(&self.identity.game)
                .into_iter()
                .filter_map(|name| Some((name.clone(), Game::new(&name).ok()?)))
            {
                if sample(&game, &Setup::start())?.bytes.high > memory {
                    break;
                }
                suggestion = Some(name);
            }
        }
        let finite = |number: f64| number.is_finite().then(|| number.ceil());
        Ok(SizeEstimate {
            games,
            branching,
            length,
            log10_tree_size: log_tree,
            positions: positions.guess.round(),
            positions_low: positions.low.floor(),
            positions_high: finite(positions.high),
            exact,
            method: Method::of(method),
            memory: bytes.guess.round(),
            memory_low: bytes.low.floor(),
            memory_high: finite(bytes.high),
            fits: bytes.high <= memory,
            may_fit: bytes.low <= memory,
            suggestion,
        })
    }
}
