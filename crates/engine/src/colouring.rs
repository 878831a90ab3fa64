//! Solving by a network: a stored one, or one coloured on the spot for a game with loops, in which
//! search alone can prove no draw.

use std::time::{Duration, Instant};

use zermelo_core::Context;
use zermelo_network::{self as network, Job, Lookup, Network, Truth, best_line, moves_of};
use zermelo_search::Finding;

use crate::{
    Algorithm, Error, MoveVerdict, Outcome, Player, Setup, Solution, SolveOptions, Solver, Verdict,
};

/// A network this small is coloured before search is tried.
const SMALL: usize = 1 << 17;

/// The search for a near ending, before a larger network is tried, takes at most this long.
const GLANCE: Duration = Duration::from_millis(250);

/// A game's rough count of positions may be many times too high, so a network is tried up to these.
const ROUGH_A_SECOND: f64 = 1e8;
const ROUGH_A_BYTE: f64 = 1.0;

/// A plain search recurses to the leaves of a game with no longer game than this.
const MAX_PLAIN_PLIES: usize = 1000;

/// The solution, if the network holds the position.
pub fn solution(
    network: &dyn Lookup,
    key: &[u64],
    options: &SolveOptions,
    started: Instant,
) -> Result<Option<Solution>, network::Error> {
    let Some(truth) = network.truth(key)? else { return Ok(None) };
    if options.all_moves && network.is_edge(key)? {
        return Ok(None);
    }
    let verdict = |truth: Truth| {
        let finding = Finding {
            lower: truth.score,
            upper: truth.score,
            distance: truth.decisive_distance(),
            estimate: None,
        };
        Verdict::new(finding, options.weak, network.rules().score_denominator())
    };
    let (rules, line, verdict_here) = (network.rules(), best_line(network, key)?, verdict(truth));
    let moves = options.all_moves.then(|| moves_of(network, key)).transpose()?;
    Ok(Some(Solution {
        fair: Some(verdict_here.outcome == Outcome::Draw),
        verdict: verdict_here,
        mover: Player::of(rules.node(key).turn),
        leaf: line.is_empty(),
        best: line.first().cloned(),
        nodes: line.len() as u64 + 1,
        line,
        seconds: started.elapsed().as_secs_f64(),
        moves: moves.map(|(truths, _)| {
            rules
                .move_names(key)
                .into_iter()
                .zip(truths)
                .map(|(name, truth)| MoveVerdict { name, verdict: verdict(truth) })
                .collect()
        }),
    }))
}

pub(crate) fn is_whole(solution: &Solution) -> bool {
    solution.verdict.exact && solution.moves.iter().flatten().all(|mv| mv.verdict.exact)
}

impl Solver {
    /// Solves a position of a game that may loop: from a small network, by a glance for a near
    /// ending, from its slices, from a network that fills the memory, and failing those by search.
    pub(crate) fn solve_with_loops(
        &mut self,
        setup: &Setup,
        key: &[u64],
        options: &SolveOptions,
        started: Instant,
    ) -> Result<Solution, Error> {
        if options.algorithm != Algorithm::Tuned {
            return self.solve_plainly(setup, key, options);
        }
        let by = |part: f64| options.time.and_then(|time| started.checked_add(time.mul_f64(part)));
        if let Some(solution) = self.solve_at_a_glance(setup, key, options, started)? {
            return Ok(solution);
        }
        self.build_slices(key, by(0.6))?;
        if let Some(solution) = self.look_up(key, options, started)? {
            return Ok(solution);
        }
        if options.time.is_none()
            && let Some(solution) = self.solve_into_slices(key, options, started)?
        {
            return Ok(Solution { seconds: started.elapsed().as_secs_f64(), ..solution });
        }
        // An index colours the whole game as soon as a part, and then serves every position.
        let rules = self.game.rules();
        let starts = [rules.dense_index().is_some().then(|| rules.start_key()), Some(key.to_vec())];
        let mut too_large = None;
        for start in starts.into_iter().flatten() {
            too_large = match self.hopeless(&start, options.time) {
                None => self.colour(&start, None, by(0.6))?,
                why => why,
            };
            if let Some(solution) = self.ask_coloured(key, options, started)? {
                return Ok(solution);
            }
        }
        let time = options.time.map(|time| time.saturating_sub(started.elapsed()));
        let searched = self.search(setup, &SolveOptions { time, ..options.clone() })?;
        match too_large {
            // Nobody asked for an estimate.
            Some(why) if !searched.verdict.exact && time.is_none() && !self.context.stopped() => {
                Err(Error::network(why).at("search finds no proof"))
            }
            _ => Ok(Solution { seconds: started.elapsed().as_secs_f64(), ..searched }),
        }
    }

    /// Why the network from `start` is not worth a try, if the game says that it is vast.
    pub(crate) fn hopeless(&self, start: &[u64], time: Option<Duration>) -> Option<network::Error> {
        let rules = self.game.rules();
        let count = rules.rough_count(start, true).filter(|_| rules.dense_index().is_none())?;
        let in_time = time.map_or(f64::MAX, |time| time.as_secs_f64() * ROUGH_A_SECOND);
        (count > in_time.min(self.context.memory() as f64 * ROUGH_A_BYTE)).then(|| {
            network::Error::TooLarge(format!(
                "the network may have {count:.0e} positions, too many for the memory"
            ))
        })
    }

    /// The solution from the network in hand, from a new one if that is small, or from a short search.
    pub(crate) fn solve_at_a_glance(
        &mut self,
        setup: &Setup,
        key: &[u64],
        options: &SolveOptions,
        started: Instant,
    ) -> Result<Option<Solution>, Error> {
        if let Some(solution) = self.ask_coloured(key, options, started)? {
            return Ok(Some(solution));
        }
        self.colour(
            key,
            Some(SMALL),
            options.time.and_then(|time| started.checked_add(time / 10)),
        )?;
        if let Some(solution) = self.ask_coloured(key, options, started)? {
            return Ok(Some(solution));
        }
        let time = Some(options.time.map_or(GLANCE, |time| GLANCE.min(time / 20)));
        let glance = self.search(setup, &SolveOptions { time, ..options.clone() })?;
        Ok(is_whole(&glance)
            .then(|| Solution { seconds: started.elapsed().as_secs_f64(), ..glance }))
    }

    /// A plain search ends only if no line is endless, which a small network can show.
    fn solve_plainly(
        &mut self,
        setup: &Setup,
        key: &[u64],
        options: &SolveOptions,
    ) -> Result<Solution, Error> {
        if options.time.is_some() {
            return self.search(setup, options);
        }
        self.colour(key, Some(SMALL), None)?;
        let longest = match self.coloured.take() {
            Some(Network::Explored(network)) => {
                network.longest_game().filter(|&plies| plies <= MAX_PLAIN_PLIES)
            }
            _ => None,
        };
        let Some(plies) = longest else {
            return Err(Error::bad_input(
                "a plain search may never end here, since play may loop or run very long; add --depth or --time, or leave out --algorithm",
            ));
        };
        self.search(setup, &SolveOptions { depth: Some(plies.max(1) as u32), ..options.clone() })
    }

    fn ask_coloured(
        &mut self,
        key: &[u64],
        options: &SolveOptions,
        started: Instant,
    ) -> Result<Option<Solution>, Error> {
        let Some(network) = &self.coloured else { return Ok(None) };
        let found = solution(&network.with(self.game.rules()), key, options, started)
            .map_err(Error::network)?;
        Ok(found.map(|found| Solution {
            nodes: found.nodes.max(std::mem::take(&mut self.tracked)),
            ..found
        }))
    }

    /// Replaces the network in hand with the one from `start`, or with none if that doesn't fit or
    /// takes too long. If memory was the cause, it gives that error.
    fn colour(
        &mut self,
        start: &[u64],
        most: Option<usize>,
        deadline: Option<Instant>,
    ) -> Result<Option<network::Error>, Error> {
        self.coloured = None;
        let (rules, context) = (self.game.rules(), &Context { deadline, ..self.context.clone() });
        let job = Job { rules, start, symmetric: true, context };
        match network::colour(&job, most) {
            Ok(Some((network, positions))) => {
                (self.coloured, self.tracked) = (Some(network), positions)
            }
            Ok(None) | Err(network::Error::Interrupted) => {}
            Err(why @ network::Error::TooLarge(_)) => return Ok(Some(why)),
            Err(error) => return Err(Error::network(error)),
        }
        Ok(None)
    }
}
