//! What the tree knows of one move, and how the moves of a position are compared.

use zermelo_core::{Bounds, Score};

use crate::stack::SearchStack;

/// The weight of doubt against a mean reward between −1 and 1.
const EXPLORATION: f64 = 1.0;

/// The same with RAVE, which has an opinion of a move before its first visit.
const RAPID_EXPLORATION: f32 = 0.12;

/// What an [`Amaf`] starts from counts for this many simulations.
const AMAF_PRIOR: f32 = 8.0;

/// It never counts for more than this many of the move's own visits.
const MAX_AMAF_WEIGHT: f32 = 250.0;

/// The part of the reward that comes from the size of the score. The rest is from its sign.
const MARGIN_WEIGHT: f64 = 0.25;

/// The mean of all moves counts for this many playouts in the estimate of one.
const PRIOR_PLAYOUTS: f64 = 32.0;

/// A score as a reward between −1 and 1.
pub fn reward(score: Score, max_score: Score) -> f64 {
    let margin = score as f64 / max_score.max(1) as f64;
    (1.0 - MARGIN_WEIGHT) * score.signum() as f64 + MARGIN_WEIGHT * margin
}

/// The mean reward of the simulations in which a move was made at any later turn: "all moves as first".
#[derive(Clone, Copy)]
pub struct Amaf {
    mean: f32,
    /// It stops growing at 2²⁴, which does no harm.
    samples: f32,
}

impl Amaf {
    /// It starts from the move's mean in any position.
    pub fn new(mean: f32) -> Amaf {
        Amaf { mean, samples: AMAF_PRIOR }
    }

    pub fn add(&mut self, reward: f32) {
        self.samples += 1.0;
        self.mean += (reward - self.mean) / self.samples;
    }
}

/// The proofs and playouts of a move, from the side of the player who makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub bounds: Bounds,
    pub visits: u64,
    scores: f64,
    rewards: f64,
}

impl Record {
    pub fn new(bounds: Bounds) -> Record {
        Record { bounds, visits: 0, scores: 0.0, rewards: 0.0 }
    }

    pub fn add(&mut self, score: Score, max_score: Score) {
        self.visits += 1;
        self.scores += score as f64;
        self.rewards += reward(score, max_score);
    }

    /// Adds what another tree knows of the same move.
    pub fn merge(&mut self, other: &Record) {
        self.bounds = self.bounds.and(other.bounds);
        self.visits += other.visits;
        self.scores += other.scores;
        self.rewards += other.rewards;
    }

    /// The upper confidence bound, given the logarithm of the position's visits.
    pub fn urgency(&self, log_visits: f64) -> f64 {
        if self.visits == 0 {
            return f64::INFINITY;
        }
        let visits = self.visits as f64;
        self.rewards / visits + EXPLORATION * (log_visits / visits).sqrt()
    }

    /// The same with RAVE, which counts for less as the move's own visits grow.
    pub fn rapid_urgency(&self, amaf: Amaf, log_visits: f32) -> f32 {
        let visits = self.visits as f32;
        let weight = amaf.samples / (1.0 + amaf.samples / MAX_AMAF_WEIGHT);
        (self.rewards as f32 + weight * amaf.mean) / (visits + weight)
            + RAPID_EXPLORATION * (log_visits / (visits + 1.0)).sqrt()
    }

    /// The mean score, within what is proved.
    fn mean(&self, game: &dyn SearchStack) -> f64 {
        self.within_bounds(game, self.scores / self.visits.max(1) as f64)
    }

    /// The mean score, drawn towards that of all the `moves`. The best of hundreds of moves with
    /// a few playouts each is mostly the luckiest.
    pub fn estimate(&self, game: &dyn SearchStack, moves: &[Record]) -> f64 {
        let visits: u64 = moves.iter().map(|record| record.visits).sum();
        let prior = moves.iter().map(|record| record.scores).sum::<f64>() / visits.max(1) as f64;
        let scores = self.scores + PRIOR_PLAYOUTS * prior;
        self.within_bounds(game, scores / (self.visits as f64 + PRIOR_PLAYOUTS))
    }

    fn within_bounds(&self, game: &dyn SearchStack, score: f64) -> f64 {
        score
            .max(game.score_of(self.bounds.lower) as f64)
            .min(game.score_of(self.bounds.upper) as f64)
    }
}

/// The bounds of a position, from those of its moves. Unless the list is `complete`, a move that
/// was left out may be better than any.
pub fn best_bounds(moves: impl Iterator<Item = Bounds>, complete: bool) -> Bounds {
    let best = moves
        .reduce(|a, b| Bounds::new(a.lower.max(b.lower), a.upper.max(b.upper)))
        .unwrap_or(Bounds::UNKNOWN);
    if complete { best } else { Bounds { lower: best.lower, ..Bounds::UNKNOWN } }
}

/// The index of the move to play: the most visited of those that might beat the best proof,
/// unless that proof is a win or is as good as the other move looks.
pub fn choose(game: &dyn SearchStack, moves: &[Record]) -> Option<usize> {
    let indices = || 0..moves.len();
    let proved = indices().max_by_key(|&index| {
        let Record { bounds, visits, .. } = moves[index];
        (bounds.lower, bounds.upper, visits)
    })?;
    let lower = moves[proved].bounds.lower;
    let open = indices()
        .filter(|&index| lower <= 0 && moves[index].bounds.upper > lower)
        .max_by_key(|&index| moves[index].visits)
        .filter(|&index| lower < 0 || moves[index].mean(game) > 0.0);
    open.or(Some(proved))
}
