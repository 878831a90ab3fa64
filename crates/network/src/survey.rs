//! Guesses the size of a game without mapping it.
//!
//! Random games give the branching, the length and, by Knuth's "Estimating the Efficiency of
//! Backtrack Programs" (1975), the size of the tree. The number of positions is harder, because
//! lines merge. The first plies are counted exactly, and the greater of two guesses extends them:
//! the growth of each later ply is its branching over the moves that lead to one position, which
//! is extrapolated; and Chao's estimator (1984) counts unseen positions by how often random games
//! meet the same one twice.

use std::collections::HashMap;

use fastrand::Rng;
use zermelo_core::hash;

use crate::explored::{self, Tracker};
use crate::{Error, Job, Method, indexed};

/// Exact counting stops after this many moves.
const EXACT_MOVES: usize = 1 << 20;
/// Random games stop after they have looked at this many moves in all, or are this many.
const RANDOM_MOVES: u64 = 1 << 22;
const MAX_GAMES: u32 = 20_000;
/// A random game is cut off here.
const MAX_PLIES: usize = 1000;
/// No more of one position's moves are looked at.
const MAX_MOVES: u64 = 1 << 14;

/// What a sample says of a game's size.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The random games played.
    pub games: u32,
    /// The mean number of moves in the positions that they passed through.
    pub branching: f64,
    /// Their mean length in plies.
    pub length: f64,
    /// The decimal logarithm of the number of different games.
    pub log_tree: f64,
    /// The number of positions.
    pub positions: f64,
    /// Whether `positions` was counted.
    pub exact: bool,
    /// The memory that mapping would take.
    pub bytes: f64,
    /// The method that it would use.
    pub method: Method,
}

/// Samples the game from the job's start.
pub fn survey(job: &Job) -> Result<Survey, Error> {
    job.on_threads(|| {
        let (mut tracker, mut exact) = (Tracker::new(job), false);
        while !exact
            && tracker.moves() < EXACT_MOVES
            && tracker.bytes() < job.context.memory() as f64 / 2.0
        {
            exact = match tracker.advance() {
                Err(Error::TooLarge(_)) => break,
                more => !more?,
            };
        }
        let mut survey = project(job, &tracker)?;
        if exact {
            survey = Survey {
                positions: tracker.positions() as f64,
                bytes: tracker.bytes(),
                exact,
                ..survey
            };
        }
        if let Some(index) = job.rules.dense_index()
            && let Some((first, _)) = index.locate(job.start)
            && let bytes = indexed::bytes_needed(&*index, first, false)
            && (bytes < survey.bytes || job.start == job.rules.start_key())
        {
            let numbers: u64 = index.slices()[first..].iter().map(|slice| slice.len).sum();
            survey = Survey {
                positions: survey.positions.min(numbers as f64),
                bytes,
                method: Method::Indexed,
                ..survey
            };
        }
        Ok(survey)
    })
}

/// Random games, added up for each ply.
#[derive(Default)]
struct Sample {
    games: u32,
    /// How many games reached the ply, and how many moves they had there in all.
    plies: Vec<(f64, f64)>,
    /// For each game, the logarithm of the product of its choices.
    logs: Vec<f64>,
    /// For the hash of each position met, in how many games, and in which one last.
    met: HashMap<u64, (u32, u32)>,
}

impl Sample {
    fn play(job: &Job) -> Result<Sample, Error> {
        let (mut sample, mut random, mut moves) = (Sample::default(), Rng::with_seed(0), 0);
        let most_met = job.context.memory() / 512;
        while sample.games < MAX_GAMES && moves < RANDOM_MOVES && sample.met.len() < most_met.max(1)
        {
            job.check()?;
            sample.games += 1;
            let (mut key, mut log) = (job.start.to_vec(), 0.0);
            for ply in 0..MAX_PLIES {
                let (games, last) =
                    sample.met.entry(hash(&job.rules.class_key(&key, job.symmetric))).or_default();
                *games += u32::from(std::mem::replace(last, sample.games) != sample.games);
                let choices = job.rules.step_at_random(&mut key, MAX_MOVES, &mut random);
                sample.plies.resize(sample.plies.len().max(ply + 1), (0.0, 0.0));
                sample.plies[ply] =
                    (sample.plies[ply].0 + 1.0, sample.plies[ply].1 + choices as f64);
                if choices == 0 {
                    break;
                }
                moves += choices + 4;
                log += (choices as f64).log10();
            }
            sample.logs.push(log);
        }
        Ok(sample)
    }

    fn by_repeats(&self) -> f64 {
        let met_in = |games: u32| self.met.values().filter(|met| met.0 == games).count() as f64;
        self.met.len() as f64 + met_in(1) * (met_in(1) - 1.0) / (2.0 * (met_in(2) + 1.0))
    }

    /// `exact` has the positions of each counted ply, and the moves that led into it.
    fn by_growth(&self, exact: &[(usize, usize)]) -> f64 {
        let merging = |ply: usize| exact[ply].1 as f64 / exact[ply].0 as f64;
        let (last, span) = (exact.len() - 1, (exact.len() - 1).min(2));
        let slope = ((merging(last) - merging(last - span)) / span.max(1) as f64).max(0.0);
        let (mut total, mut width) =
            (exact.iter().map(|ply| ply.0 as f64).sum::<f64>(), exact[last].0 as f64);
        for (further, &(games, moves)) in (1..).zip(self.plies.iter().skip(last)) {
            width =
                (width * moves / games / (merging(last) + slope * f64::from(further))).min(1e300);
            total += width;
        }
        total
    }
}

/// Extends what a tracker has counted so far to the whole explored network.
pub(crate) fn project(job: &Job, tracker: &Tracker) -> Result<Survey, Error> {
    let sample = Sample::play(job)?;
    let games = f64::from(sample.games);
    let (visits, moves) =
        sample.plies.iter().fold((0.0, 0.0), |sum, ply| (sum.0 + ply.0, sum.1 + ply.1));
    let plies = visits - games;
    let greatest = sample.logs.iter().copied().fold(0.0, f64::max);
    let log_tree = greatest
        + (sample.logs.iter().map(|log| 10f64.powf(log - greatest)).sum::<f64>() / games).log10();

    // Where play can come back, growth never seems to end, so only the game can say where it does.
    let ceiling = job
        .rules
        .rough_count(job.start, job.symmetric)
        .unwrap_or(if job.rules.can_loop() { 0.0 } else { f64::MAX });
    let by_growth = sample.by_growth(&tracker.plies()).min(ceiling);
    let positions = by_growth.max(sample.by_repeats()).max(tracker.positions() as f64);
    let branching = moves / plies.max(1.0);
    Ok(Survey {
        games: sample.games,
        branching,
        length: plies / games,
        log_tree,
        positions,
        exact: false,
        bytes: explored::bytes_needed(job.start.len(), positions, positions * branching),
        method: Method::Explored,
    })
}
