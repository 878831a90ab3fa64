//! What a position and its moves are worth: proofs, estimates, proper play and bids.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::explorer::steps;
use crate::games::Source;
use crate::options::Options;
use crate::tools::{Answer, Tools};
use zermelo_engine::{BidOptions, Error, ErrorKind, Game, ProperOptions, Setup};
use zermelo_engine::{SolveOptions, Verdict};

/// The search that each position gets unasked.
const GLANCE: Duration = Duration::from_secs(1);

/// The most positions and time for a network that nobody has asked for.
const SMALL: (usize, Duration) = (1 << 17, Duration::from_millis(500));

/// The search that a chart or a picture of the network gets, and the most for one position of it.
const FOR_SEVERAL: Duration = Duration::from_secs(1);
const FOR_EACH: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
pub struct Place {
    game: Source,
    position: String,
}

impl Place {
    pub fn open(&self, tools: &Tools) -> Result<(Game, Setup, Vec<u64>), Error> {
        let (game, setup) = (tools.shared.games.game(&self.game)?, Setup::position(&self.position));
        let key = game.key_at(&setup)?;
        Ok((game, setup, key))
    }

    fn solve(&self, tools: &mut Tools, time: Option<Duration>) -> Answer {
        let (game, setup, key) = self.open(tools)?;
        let all_moves = steps(game.rules(), &key).is_some();
        let mut options = SolveOptions::default();
        (options.all_moves, options.time) = (all_moves, time);
        let solution = match time {
            Some(_) => tools.solver(&game)?.solve_and_keep(&setup, &options, SMALL.1)?,
            None => tools.solver(&game)?.solve(&setup, &options)?,
        };
        let mapped = tools.shared.networks.holding(&game, &key).map(|mapped| mapped.positions());
        Ok(json!({"solution": solution, "mapped": mapped}))
    }

    pub fn prove(&self, tools: &mut Tools) -> Answer {
        self.solve(tools, None)
    }

    pub fn map(&self, tools: &mut Tools) -> Answer {
        let ((game, _, key), shared) = (self.open(tools)?, Arc::clone(&tools.shared));
        shared.networks.map(&game, &key, tools.clear())?;
        self.solve(tools, Some(GLANCE))
    }

    pub fn proper(&self, tools: &mut Tools) -> Answer {
        let (game, setup, _) = self.open(tools)?;
        Ok(json!(game.proper(&setup, &ProperOptions::default(), tools.clear())?))
    }
}

#[derive(Deserialize)]
pub struct Judge {
    place: Place,
    /// Where the record begins.
    start: String,
}

impl Judge {
    /// By a short search, unless the network from the start or from here is small.
    pub fn glance(&self, tools: &mut Tools) -> Answer {
        let (game, _, key) = self.place.open(tools)?;
        let start = game.key_at(&Setup::position(&self.start))?;
        tools.shared.networks.try_map(&game, (&start, &key), SMALL, tools.watched())?;
        self.place.solve(tools, Some(GLANCE))
    }
}

/// A verdict on each position, in a fixed time for all. The last are searched first, since they
/// are the easiest, and leave proofs for the rest.
pub fn verdicts(tools: &mut Tools, game: &Game, keys: &[Vec<u64>]) -> Result<Vec<Verdict>, Error> {
    let (mut options, mut verdicts) = (SolveOptions::default(), Vec::new());
    options.time = Some(FOR_EACH.min(FOR_SEVERAL / keys.len().max(1) as u32));
    for key in keys.iter().rev() {
        if tools.watched().stop.is_requested() {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        let setup = Setup::position(game.rules().position_text(key));
        verdicts.push(tools.solver(game)?.solve(&setup, &options)?.verdict);
    }
    verdicts.reverse();
    Ok(verdicts)
}

#[derive(Deserialize)]
pub struct Several {
    game: Source,
    positions: Vec<String>,
}

impl Several {
    pub fn judge(&self, tools: &mut Tools) -> Answer {
        let game = tools.shared.games.game(&self.game)?;
        let keys = self.positions.iter().map(|text| game.key_at(&Setup::position(text)));
        Ok(json!(verdicts(tools, &game, &keys.collect::<Result<Vec<_>, _>>()?)?))
    }
}

#[derive(Deserialize)]
pub struct Bid {
    place: Place,
    #[serde(flatten)]
    options: Options,
}

impl Bid {
    /// The bids here, and bounds on the share after each move.
    pub fn advise(&self, tools: &mut Tools) -> Answer {
        let ((game, setup, key), resources) = (self.place.open(tools)?, tools.clear());
        let mut options: BidOptions = self.options.read()?;
        let (report, rules) = (game.bid(&setup, &options, resources)?, game.rules());

        options.fractions = false;
        let (mut by_class, mut shares) = (HashMap::new(), Vec::new());
        for (name, after) in steps(rules, &key).unwrap_or_default() {
            let class = rules.class_key(&after, true);
            if !by_class.contains_key(&class) {
                let setup = Setup::position(rules.position_text(&after));
                let advice = game.bid(&setup, &options, resources)?.advice;
                by_class.insert(class.clone(), [advice.low, advice.high]);
            }
            shares.push((name, by_class[&class]));
        }
        Ok(json!({"report": report, "shares": shares}))
    }
}
