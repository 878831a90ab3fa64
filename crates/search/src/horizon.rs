//! The scale on which a search to a fixed depth mixes leaves with evaluations.
//!
//! ```text
//! lost leaves  <  −EVALUATION_LIMIT  ≤  evaluations and draws  ≤  EVALUATION_LIMIT  <  won leaves
//! ```
//!
//! So a result outside the middle band rests on leaves alone, and is a proof.

use zermelo_core::{Bounds, EVALUATION_LIMIT, EVALUATION_UNIT, INFINITY, Player, Score, Value};

/// A leaf's value on this scale.
#[inline]
pub fn of_leaf(value: Value) -> i32 {
    value + value.signum() * EVALUATION_LIMIT
}

/// What a search is for, which decides how it scores leaves and which moves it tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The worth on this scale, by which a win within the depth is a proof.
    Estimate,
    /// The same with no evaluation at the horizon.
    Mate,
    /// How near `attacker` looks to `target`. Any lesser leaf is safe, and the sooner the safer.
    /// These are many short searches that prove nothing, so they neither sort nor scout.
    Defence { attacker: Player, target: Value },
}

impl Purpose {
    #[inline]
    pub(crate) fn is_defence(self) -> bool {
        matches!(self, Purpose::Defence { .. })
    }

    /// The worth to its `mover` of a leaf that is met with `depth` plies to spare.
    pub(crate) fn leaf(self, mover: Player, value: Value, depth: u32) -> i32 {
        let Purpose::Defence { attacker, target } = self else { return of_leaf(value) };
        let side = if mover == attacker { 1 } else { -1 };
        let safety = EVALUATION_LIMIT + EVALUATION_UNIT * depth as i32;
        side * if side * value >= target { EVALUATION_LIMIT } else { -safety }
    }
}

/// The result of a search to a fixed depth.
pub struct View<M> {
    /// The minimax over the leaves and the horizon, on the scale that keeps them apart.
    pub worth: i32,
    /// Whether the horizon cut any line short.
    pub cut_short: bool,
    /// Whether any position had too many moves to try them all.
    pub partial: bool,
    /// Best play as far as the horizon.
    pub line: Vec<M>,
}

/// A guess at the score, from a search that did not reach the end of the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// In points of score, from the mover's side.
    pub score: f64,
    /// The plies searched, or the length of the line that playouts favoured.
    pub depth: u32,
    /// The playouts that it rests on, or 0 if it comes from a search to a horizon.
    pub playouts: u64,
}

impl<M> View<M> {
    /// The value of the leaf that the line leads to, if it is won or lost.
    pub fn decisive(&self) -> Option<Value> {
        (self.worth.abs() > EVALUATION_LIMIT)
            .then(|| self.worth - self.worth.signum() * EVALUATION_LIMIT)
    }

    /// What the search proves of the value.
    pub fn bounds(&self, values_tell_distance: bool) -> Bounds {
        match self.decisive() {
            None if self.cut_short => Bounds::UNKNOWN,
            None => Bounds::exactly(0),
            // A sooner end would have lain within the horizon too.
            Some(value) if !self.cut_short || values_tell_distance && !self.partial => {
                Bounds::exactly(value)
            }
            Some(value) if value > 0 => Bounds::new(value, INFINITY),
            Some(value) => Bounds::new(-INFINITY, value),
        }
    }

    /// The worth in points of score.
    pub fn score(&self, score_of: impl Fn(Value) -> Score) -> f64 {
        match self.decisive() {
            Some(value) => score_of(value) as f64,
            None => f64::from(self.worth) / f64::from(EVALUATION_UNIT),
        }
    }
}
