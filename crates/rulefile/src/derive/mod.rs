//! What the search can know of a rule file, from its constructs. Where the board only fills up, a win's
//! value is 1 more than the empty cells at the end, so that a sooner win ranks higher.

mod outline;
mod points;
mod sowing;
mod stencils;

use zermelo_core::simd::Simd;
use zermelo_core::{
    Account, Bounds, Crew, Eval, Evaluator, Game, Knowledge, OrderingScratch, Outline, Score,
    Sketch, Value, hash,
};

use crate::mask::Bits;
use crate::play::Move;
use crate::position::Position;
use crate::rules::RuleGame;

impl<M: Bits> RuleGame<M> {
    fn empty_cells(&self, at: &Position<M>) -> Value {
        (self.layout.cells - at.occupied().count()) as Value
    }
}

impl<M: Bits> Evaluator for RuleGame<M> {
    const LEARNS_ORDER: bool = true;
    const LEARNS_EVALUATION: bool = true;

    #[inline]
    fn move_id(&self, _at: &Position<M>, mv: Move) -> u16 {
        let mut id = 0;
        for part in mv.used() {
            let fields = [part.kind.into(), part.from, part.to, part.chosen];
            id = hash(&[
                id,
                fields.into_iter().fold(0, |word, field| word << 16 | u64::from(field)),
            ]);
        }
        id as u16
    }

    #[inline]
    fn evaluate(&self, at: &Position<M>) -> Eval {
        match (&self.model, &self.points) {
            (Some(model), _) => self.learned_evaluation(model, at),
            (None, Some(points)) => self.appraise(points, at),
            (None, None) => Eval::default(),
        }
    }

    fn student(&self, account: &Account) -> Option<Self> {
        self.with_new_model(account)
    }

    fn practise(&self, at: &Position<M>, seed: u64, crew: &dyn Crew) -> u64 {
        self.model.as_ref().map_or(0, |model| self.train(model, at, seed, crew))
    }

    /// A model is too costly for the moves that the transposition table settles.
    #[inline]
    fn move_priority(&self, _at: &Position<M>, _mv: Move) -> Option<i32> {
        self.model.as_ref().map(|_| 0)
    }

    #[inline]
    fn orders_by_search(&self, _at: &Position<M>) -> bool {
        self.model.is_some()
    }

    #[inline]
    fn order_by_search<S: Simd>(
        &self,
        _simd: S,
        at: &Position<M>,
        next: &Position<M>,
        _target: Value,
        _scratch: &mut OrderingScratch,
    ) -> i32 {
        self.model
            .as_ref()
            .map_or(0, |model| self.carry(self.learned_priority(model, next), next, at))
    }
}

impl<M: Bits> Knowledge for RuleGame<M> {
    fn leaf_value(&self, leaf: &Position<M>, score: Score) -> Value {
        score as Value * if self.fills_up { self.empty_cells(leaf) + 1 } else { 1 }
    }

    fn score_of(&self, value: Value) -> Score {
        if self.fills_up { value.signum() } else { value }.into()
    }

    fn values_tell_distance(&self) -> bool {
        self.fills_up
    }

    fn distance(&self, at: &Position<M>, value: Value) -> Option<u32> {
        (self.fills_up && value != 0).then(|| (self.empty_cells(at) + 1 - value.abs()) as u32)
    }

    fn bounds(&self, at: &Position<M>) -> Bounds {
        let most = if self.fills_up { self.empty_cells(at) } else { self.max_score };
        let by_points = self.points.as_ref().map(|points| self.margins(points, at));
        Bounds::new(-most, most).and(by_points.unwrap_or(Bounds::UNKNOWN))
    }

    #[inline]
    fn table_key(&self, at: &Position<M>) -> impl AsRef<[u64]> {
        match &self.points {
            Some(points) if points.are_banked => self.key(&self.unscored(points, at)),
            _ => self.key(at),
        }
    }

    #[inline]
    fn banked(&self, at: &Position<M>) -> Value {
        self.points.as_ref().filter(|it| it.are_banked).map_or(0, |points| self.lead(points, at))
    }

    fn outline(&self) -> Option<Outline> {
        self.as_outline()
    }

    fn sketch(&self, at: &Position<M>) -> Sketch<Position<M>> {
        self.as_stones(at)
    }
}
