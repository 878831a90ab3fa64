//! What is certain: from the whole network if there is time for it, and else by search.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use zermelo_network::Truth;
use zermelo_planner::Builds;

use super::Study;
use super::shape::{self, NetworkShape};
use crate::{BidOptions, Error, Map, MapOptions, Outcome, Score, Setup, SolveOptions};

/// A start with more moves than this has no list of openings.
const MAX_OPENINGS: usize = 10_000;

/// What has been proved, for the player who starts. What has not is `None` or unknown.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ProvedFacts {
    /// The result of best play.
    pub outcome: Outcome,
    /// Its score.
    pub score: Option<Score>,
    /// Its plies, when the winner hurries and the loser delays, unless it is a draw.
    pub distance: Option<u32>,
    /// Whether each player can force at least a draw.
    pub fair: Option<bool>,
    /// The same if the opponent may change sides after the first turn. He does so after a winning
    /// opening, so the game is fair if an opening draws, and otherwise his.
    pub fair_with_swap: Option<bool>,
    /// Each opening, up to symmetry.
    pub openings: Vec<OpeningValue>,
    /// Whether a position can recur.
    pub loops: Option<bool>,
    /// The counts of the network, with the margin of draws and a loop.
    pub map: Option<Map>,
    /// What else the network shows.
    pub shape: Option<NetworkShape>,
    /// The part of all the money that X must exceed to win, on the default terms of
    /// [`Game::bid`](crate::Game::bid).
    pub bidding: Option<FirstShare>,
}

/// A first move, with those that symmetry makes the same.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OpeningValue {
    /// The moves.
    pub moves: Vec<String>,
    /// The result of best play after any of them.
    pub outcome: Outcome,
    /// Its score.
    pub score: Option<Score>,
    /// Its plies, counting the move, unless it is a draw.
    pub distance: Option<u32>,
}

/// Proved bounds on a share of the money.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FirstShare {
    /// The share is at least this.
    pub low: f64,
    /// The share is at most this.
    pub high: f64,
}

/// First moves that lead to images of one position.
pub struct Opening {
    pub names: Vec<String>,
    /// Their places among the legal moves.
    places: Vec<usize>,
    /// The position after the first of them.
    pub key: Vec<u64>,
}

impl Study<'_> {
    pub(super) fn openings(&self) -> Vec<Opening> {
        let (rules, width, mut next) = (self.game.rules(), self.start.len(), Vec::new());
        if rules.successors(&self.start, false, MAX_OPENINGS * width, &mut next).is_none() {
            return Vec::new();
        }
        let (mut openings, mut classes) = (Vec::new(), HashMap::new());
        let moves = rules.move_names(&self.start).into_iter().zip(next.chunks(width));
        for (place, (name, key)) in moves.enumerate() {
            let class = *classes.entry(rules.class_key(key, true)).or_insert_with(|| {
                openings.push(Opening { names: Vec::new(), places: Vec::new(), key: key.to_vec() });
                openings.len() - 1
            });
            openings[class].names.push(name);
            openings[class].places.push(place);
        }
        openings
    }

    pub(super) fn prove(&self, openings: &[Opening]) -> Result<ProvedFacts, Error> {
        let (game, from) = (self.game, &self.options.from);
        let map = self.attempt(0.25, |within| game.map(from, &MapOptions::default(), within))?;
        let measured = match &map {
            Some(map) => self.attempt(0.6, |within| shape::measure(game, from, map, within))?,
            None => None,
        };
        let unknown = |opening: &Opening| OpeningValue {
            moves: opening.names.clone(),
            outcome: Outcome::Unknown,
            score: None,
            distance: None,
        };
        let mut facts = ProvedFacts {
            outcome: map.as_ref().map_or(Outcome::Unknown, |map| map.outcome),
            score: map.as_ref().map(|map| map.score),
            distance: map.as_ref().and_then(|map| map.distance),
            fair: None,
            fair_with_swap: None,
            openings: openings.iter().map(unknown).collect(),
            loops: if game.rules().can_loop() {
                map.as_ref().map(|map| map.loops)
            } else {
                Some(false)
            },
            map,
            shape: None,
            bidding: None,
        };
        if let Some((shape, truths)) = measured {
            facts.shape = Some(shape);
            self.take_from_network(&mut facts, openings, &truths);
            let options = BidOptions { fractions: false, ..BidOptions::default() };
            let bid = self.attempt(0.5, |within| game.bid(from, &options, within))?;
            facts.bidding =
                bid.map(|bid| FirstShare { low: bid.advice.low, high: bid.advice.high });
        } else {
            self.take_from_search(&mut facts, openings)?;
        }

        let any = |outcome| facts.openings.iter().any(|opening| opening.outcome == outcome);
        facts.fair = (facts.outcome != Outcome::Unknown).then_some(facts.outcome == Outcome::Draw);
        facts.fair_with_swap = match facts.outcome {
            _ if any(Outcome::Draw) => Some(true),
            Outcome::Draw => Some(true),
            Outcome::Loss => Some(false),
            _ if openings.is_empty() || any(Outcome::Unknown) => None,
            _ => {
                let won =
                    facts.openings.iter().zip(openings).filter(|it| it.0.outcome == Outcome::Win);
                self.can_end_turn_in_a_draw(won.map(|(_, opening)| opening.key.clone()).collect())?
            }
        };
        Ok(facts)
    }

    /// Whether the starter can go on from one of these `won` positions, by extra moves, to a draw.
    fn can_end_turn_in_a_draw(&self, mut won: Vec<Vec<u64>>) -> Result<Option<bool>, Error> {
        let rules = self.game.rules();
        let (starter, mut seen, mut solver) = (rules.node(&self.start).turn, HashSet::new(), None);
        while let Some(key) = won.pop() {
            let node = rules.node(&key);
            if node.turn != starter || node.score.is_some() || !seen.insert(key.clone()) {
                continue;
            }
            if seen.len() > MAX_OPENINGS {
                return Ok(None);
            }
            let solver = match &mut solver {
                Some(solver) => solver,
                None => solver.insert(self.game.solver(self.resources)?),
            };
            let time = Some(self.part_of_time(0.1));
            let options =
                SolveOptions { weak: true, all_moves: true, time, ..SolveOptions::default() };
            let solution = solver.solve(&Setup::position(rules.position_text(&key)), &options)?;
            for (mv, next) in
                solution.moves.iter().flatten().zip(rules.next_keys(&key).chunks(key.len()))
            {
                match mv.verdict.outcome {
                    Outcome::Draw => return Ok(Some(true)),
                    Outcome::Unknown => return Ok(None),
                    Outcome::Win => won.push(next.to_vec()),
                    Outcome::Loss => {}
                }
            }
        }
        Ok(Some(false))
    }

    fn take_from_network(&self, facts: &mut ProvedFacts, openings: &[Opening], truths: &[Truth]) {
        for (value, opening) in facts.openings.iter_mut().zip(openings) {
            let truth = truths[opening.places[0]];
            let score = Score::over(truth.score, self.game.rules().score_denominator());
            (value.outcome, value.score) = (Outcome::of(score), Some(score));
            value.distance = truth.decisive_distance();
        }
    }

    /// Proves outcomes, which is far quicker than scores, and then the start's score if it can.
    fn take_from_search(&self, facts: &mut ProvedFacts, openings: &[Opening]) -> Result<(), Error> {
        let from = &self.options.from;
        let mut solver = self.game.solver(self.resources)?;
        let time = Some(self.part_of_time(0.4));
        let all_moves = !openings.is_empty();
        // The map has already been tried.
        let searches = SolveOptions { builds: Builds::Never, ..SolveOptions::default() };
        let options = SolveOptions { weak: true, all_moves, time, ..searches.clone() };
        let solution = solver.solve(from, &options)?;
        let moves = solution.moves.unwrap_or_default();
        for (value, opening) in facts.openings.iter_mut().zip(openings) {
            let mut verdicts = opening.places.iter().map(|&place| &moves[place].verdict);
            value.outcome = verdicts.find(|it| it.exact).map_or(Outcome::Unknown, |it| it.outcome);
        }
        if facts.outcome == Outcome::Unknown && solution.verdict.exact {
            let options = SolveOptions { time: Some(self.part_of_time(0.2)), ..searches };
            let strong = solver.solve(from, &options)?.verdict;
            (facts.outcome, facts.score) = (solution.verdict.outcome, strong.score);
            facts.distance = strong.distance;
        }
        Ok(())
    }
}
