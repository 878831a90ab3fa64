//! Mapping a network, and its counts.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use zermelo_network::{self as network, Census};

use crate::{Error, Game, Outcome, Player, Resources, Score, Setup};

/// How a network holds its positions. Both give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// By their keys, for any game.
    Explored,
    /// In flat arrays, for games that can number their positions. It is faster and far smaller.
    Indexed,
}

impl Method {
    pub(super) fn asked(self) -> network::Method {
        match self {
            Method::Explored => network::Method::Explored,
            Method::Indexed => network::Method::Indexed,
        }
    }

    pub(super) fn of(method: network::Method) -> Method {
        match method {
            network::Method::Explored | network::Method::Openings => Method::Explored,
            network::Method::Indexed | network::Method::Endgames => Method::Indexed,
        }
    }
}

/// How to map.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MapOptions {
    /// Whether rotations and reflections of a position count as one. They do by default.
    #[cfg_attr(feature = "clap", arg(long = "no-symmetry", action = clap::ArgAction::SetFalse, help = "Count rotations and reflections as different positions"))]
    pub symmetry: bool,
    /// How to hold the positions. The default is whichever suits.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub method: Option<Method>,
    /// A folder to store the network in: new, empty, or left by the same job, which then resumes.
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIR"))]
    #[serde(skip)]
    pub out: Option<PathBuf>,
}

impl Default for MapOptions {
    fn default() -> MapOptions {
        MapOptions { symmetry: true, method: None, out: None }
    }
}

/// The counts of a complete network. Wins, draws and losses are the mover's, and leave out leaves.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Map {
    /// The result of best play from the start, for the player to move there.
    pub outcome: Outcome,
    /// Its score.
    pub score: Score,
    /// Its plies, when the winner hurries and the loser delays, unless it is a draw.
    pub distance: Option<u32>,
    /// The player to move at the start.
    pub mover: Player,
    /// The leaves, wins, draws and losses together.
    pub positions: u64,
    /// Finished games.
    pub leaves: u64,
    /// Positions that the mover wins.
    pub wins: u64,
    /// Positions that the mover draws.
    pub draws: u64,
    /// Positions that the mover loses.
    pub losses: u64,
    /// Moves that win.
    pub green: u64,
    /// Moves that draw.
    pub blue: u64,
    /// Moves that lose.
    pub red: u64,
    /// The margin of draws: blue's part of all moves.
    pub margin: f64,
    /// Whether a position can recur.
    pub loops: bool,
    /// One loop, if there are any.
    #[serde(rename = "loop")]
    pub example_loop: Option<Loop>,
    /// The positions first reached at each ply.
    pub plies: Vec<u64>,
    /// The other counts for each ply.
    pub by_ply: ByPly,
    /// Whether the images of a position were counted as one.
    pub symmetry: bool,
    /// The method used.
    pub method: Method,
    /// The time taken.
    pub seconds: f64,
}

/// The counts of [`Map`], over the positions first reached at each ply.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct ByPly {
    pub leaves: Vec<u64>,
    pub wins: Vec<u64>,
    pub draws: Vec<u64>,
    pub losses: Vec<u64>,
    pub green: Vec<u64>,
    pub blue: Vec<u64>,
    pub red: Vec<u64>,
    pub margin: Vec<f64>,
}

/// Play that returns to a position, with the same player to move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Loop {
    /// The position.
    pub position: String,
    /// The moves that lead from it back to it.
    pub moves: Vec<String>,
}

fn margin(census: &Census) -> f64 {
    census.colours[1] as f64 / census.colours.iter().sum::<u64>().max(1) as f64
}

impl Game {
    /// The index of a rule file, if it is asked for. Play may reach few of its numbers, so it is no default.
    pub(super) fn index_for(
        &self,
        job: &network::Job,
        options: &MapOptions,
    ) -> Result<Option<Arc<dyn zermelo_core::Numbering>>, Error> {
        match options.method {
            Some(Method::Indexed) => self.rule_index(job.start, job.symmetric),
            _ => Ok(None),
        }
    }

    /// Finds the truth of every position that play reaches from `setup`.
    pub fn map(
        &self,
        setup: &Setup,
        options: &MapOptions,
        resources: &Resources,
    ) -> Result<Map, Error> {
        let started = Instant::now();
        let out = options.out.as_deref().map(|folder| (folder, &*self.identity));
        let (mapped, turn) = self.with_job(setup, options.symmetry, resources, |job| {
            let mapped = match self.index_for(job, options)? {
                Some(index) => network::map_numbered(job, &*index, out),
                None => network::map(job, options.method.map(Method::asked), out),
            };
            let mapped = mapped.map_err(|error| match error {
                network::Error::TooLarge(why) => network::Error::TooLarge(format!(
                    "{why}. `solve` answers for one position without a network, and `map --estimate` suggests a size that fits"
                )),
                error => error,
            });
            Ok((mapped.map_err(Error::network)?, job.rules.node(job.start).turn))
        })?;

        let all: Census = mapped.plies.iter().copied().sum();
        let Census { leaves, outcomes: [losses, draws, wins], colours: [red, blue, green] } = all;
        let column =
            |count: &dyn Fn(&Census) -> u64| mapped.plies.iter().map(count).collect::<Vec<u64>>();
        Ok(Map {
            outcome: Outcome::of(mapped.start.score.into()),
            score: Score::over(mapped.start.score, self.rules().score_denominator()),
            distance: mapped.start.decisive_distance(),
            mover: Player::of(turn),
            positions: all.positions(),
            leaves,
            wins,
            draws,
            losses,
            green,
            blue,
            red,
            margin: margin(&all),
            loops: mapped.example_loop.is_some(),
            plies: column(&Census::positions),
            by_ply: ByPly {
                leaves: column(&|ply| ply.leaves),
                wins: column(&|ply| ply.outcomes[2]),
                draws: column(&|ply| ply.outcomes[1]),
                losses: column(&|ply| ply.outcomes[0]),
                green: column(&|ply| ply.colours[2]),
                blue: column(&|ply| ply.colours[1]),
                red: column(&|ply| ply.colours[0]),
                margin: mapped.plies.iter().map(margin).collect(),
            },
            example_loop: mapped
                .example_loop
                .map(|found| Loop { position: found.position, moves: found.moves }),
            symmetry: options.symmetry,
            method: Method::of(mapped.method),
            seconds: started.elapsed().as_secs_f64(),
        })
    }
}
