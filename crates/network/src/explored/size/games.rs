//! Random games from the start. They give the branching, the length and, by Knuth's "Estimating
//! the Efficiency of Backtrack Programs" (1975), the size of the tree.

use fastrand::Rng;

use crate::{Error, Job};

/// The games stop after they have looked at this many moves in all, or are this many.
const MAX_MOVES_IN_ALL: u64 = 1 << 21;
const MAX_GAMES: usize = 20_000;
/// A game is cut off here.
const MAX_PLIES: usize = 1000;
/// No more of one position's moves are looked at.
const MAX_MOVES: u64 = 1 << 14;

/// Random games, added up for each ply.
#[derive(Default)]
pub struct RandomPlay {
    /// How many games reached the ply, and how many moves they had there in all.
    plies: Vec<(f64, f64)>,
    /// For each game, the logarithm of the product of its choices.
    logs: Vec<f64>,
}

impl RandomPlay {
    pub fn new(job: &Job) -> Result<RandomPlay, Error> {
        let (mut play, mut random, mut moves) = (RandomPlay::default(), Rng::with_seed(0), 0);
        while play.games() < MAX_GAMES && moves < MAX_MOVES_IN_ALL {
            job.check()?;
            let (mut key, mut log) = (job.start.to_vec(), 0.0);
            for ply in 0..MAX_PLIES {
                let choices = job.rules.step_at_random(&mut key, MAX_MOVES, &mut random);
                play.plies.resize(play.plies.len().max(ply + 1), (0.0, 0.0));
                play.plies[ply] = (play.plies[ply].0 + 1.0, play.plies[ply].1 + choices as f64);
                if choices == 0 {
                    break;
                }
                moves += choices + 4;
                log += (choices as f64).log10();
            }
            play.logs.push(log);
        }
        Ok(play)
    }

    pub fn games(&self) -> usize {
        self.logs.len()
    }

    /// The mean plies of a game.
    pub fn length(&self) -> f64 {
        self.plies.iter().map(|ply| ply.0).sum::<f64>() / self.games() as f64 - 1.0
    }

    /// The mean moves of the positions that the games passed through.
    pub fn branching(&self) -> f64 {
        let moves: f64 = self.plies.iter().map(|ply| ply.1).sum();
        moves / (self.length() * self.games() as f64).max(1.0)
    }

    /// The decimal logarithm of the number of different games.
    pub fn log_tree(&self) -> f64 {
        let greatest = self.logs.iter().copied().fold(0.0, f64::max);
        let sum: f64 = self.logs.iter().map(|log| 10f64.powf(log - greatest)).sum();
        greatest + (sum / self.games() as f64).log10()
    }

    /// Guesses the positions of all plies. `counted` has those of the first, each with the moves
    /// that led into it. A later ply grows by its branching, over the moves that lead to one
    /// position; and those are taken to go on rising as they have done.
    pub(super) fn carry_on(&self, counted: &[(usize, usize)]) -> f64 {
        let merging = |ply: usize| counted[ply].1 as f64 / counted[ply].0 as f64;
        let (last, span) = (counted.len() - 1, (counted.len() - 1).min(2));
        let slope = ((merging(last) - merging(last - span)) / span.max(1) as f64).max(0.0);
        let (mut total, mut width) =
            (counted.iter().map(|ply| ply.0 as f64).sum::<f64>(), counted[last].0 as f64);
        for (further, &(games, moves)) in (1..).zip(self.plies.iter().skip(last)) {
            width =
                (width * moves / games / (merging(last) + slope * f64::from(further))).min(1e300);
            total += width;
        }
        total
    }
}
