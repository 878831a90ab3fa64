//! What the search can know of any rule file. Where the board only fills up, a win's value is 1 more
//! than the empty cells at the end, so that a sooner win ranks higher.

use zermelo_core::{Bounds, Evaluator, Knowledge, Score, Value};

use crate::mask::Bits;
use crate::position::Position;
use crate::rules::RuleGame;

impl<M: Bits> RuleGame<M> {
    fn empty_cells(&self, at: &Position<M>) -> Value {
        (self.layout.cells - at.occupied().count()) as Value
    }
}

impl<M: Bits> Evaluator for RuleGame<M> {}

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
        Bounds::new(-most, most)
    }
}
