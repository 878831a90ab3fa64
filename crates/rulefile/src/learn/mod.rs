//! An evaluation that is learned on the spot: an n-tuple network (Lucas, 2008), trained by self-play.
//!
//! It orders moves and makes estimates. It is an [`Eval`], so no proof can rest on it.

mod features;
mod self_play;
mod tuples;
mod weights;

use std::sync::Arc;

use zermelo_core::{Account, EVALUATION_UNIT, Eval, Lease, Score};

use self::features::Features;
use self::weights::Weights;
use crate::mask::Bits;
use crate::position::Position;
use crate::rules::{RuleGame, Test};

/// The priority of a sum of 1. With much more, it drowns what the history heuristic knows.
const PRIORITY: f32 = 700.0;

/// A model takes no more than one of this many parts of the free memory.
const MEMORY_PARTS: usize = 4;

/// Where the score is a margin, a sum of 1 stands for one of this many parts of the greatest.
const MARGIN_PARTS: f32 = 4.0;

pub struct Model {
    features: Features,
    weights: Weights,
    /// The points that a sum of 1 stands for, unless the game is only won or lost.
    unit: Option<f32>,
    _lease: Lease,
}

impl Model {
    /// The worth of a score, on the scale that is learned.
    fn worth_of_score(&self, score: Score) -> f32 {
        score as f32 / self.unit.unwrap_or(1.0)
    }

    /// The same for a sum. Only the operations that every processor rounds alike are used.
    #[inline]
    fn worth_of_sum(&self, sum: f32) -> f32 {
        if self.unit.is_some() { sum } else { sum / (1.0 + sum * sum).sqrt() }
    }
}

impl<M: Bits> RuleGame<M> {
    /// A game of lines gets none: it turns on threats, which playouts and the history heuristic see better.
    pub(crate) fn with_new_model(&self, account: &Account) -> Option<RuleGame<M>> {
        let mut goals =
            self.sides.iter().flat_map(|side| side.goals.iter().chain(&side.turn_goals));
        if goals.any(|goal| matches!(goal.test, Test::Patterns(_) | Test::Exact(_))) {
            return None;
        }
        let features = self.features();
        let tables = self.symmetries.len() * self.layout.bits().div_ceil(8) as usize;
        let bytes = Weights::bytes(features.len()) + tables * size_of::<[M; 256]>();
        let lease = account.lease(bytes).ok().filter(|_| bytes < account.free() / MEMORY_PARTS)?;
        let unit = (self.max_score > 1).then(|| (self.max_score as f32 / MARGIN_PARTS).max(1.0));
        let model = Model { weights: Weights::new(features.len()), features, unit, _lease: lease };
        Some(RuleGame { model: Some(Arc::new(model)), ..self.clone() })
    }

    /// The weights of a position's features, and any points that are in hand.
    #[inline(never)]
    fn sum(&self, model: &Model, at: &Position<M>) -> f32 {
        let mut sum = match &self.points {
            Some(points) if points.by_margin => model.worth_of_score(self.lead(points, at).into()),
            _ => 0.0,
        };
        let sight = self.sight(&model.features, at);
        model.features.visit(&sight, |index, amount| sum += amount * model.weights.get(index));
        sum
    }

    pub(crate) fn learned_evaluation(&self, model: &Model, at: &Position<M>) -> Eval {
        let points = model.worth_of_sum(self.sum(model, at)) * model.unit.unwrap_or(1.0);
        let most = self.max_score as f32;
        Eval::new((points.clamp(-most, most) * EVALUATION_UNIT as f32) as i32)
    }

    /// Beside the history heuristic's. It still tells moves apart where all of them look won.
    pub(crate) fn learned_priority(&self, model: &Model, at: &Position<M>) -> i32 {
        (self.sum(model, at).clamp(-100.0, 100.0) * PRIORITY) as i32
    }
}
