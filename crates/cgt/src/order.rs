//! The order of games: `G ≤ H` unless some `Gᴸ ≥ H` or some `Hᴿ ≤ G`.

use std::cmp::Ordering;

use crate::nus::at_least_zero;
use crate::{Failure, Side, Store, Value};

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Left, whoever starts.
    Left,
    /// Right, whoever starts.
    Right,
    /// Whoever starts.
    First,
    /// Whoever doesn't.
    Second,
}

/// How a game ends for the player who starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// He can force the last move.
    Win,
    /// Neither can.
    Draw,
    /// His opponent can.
    Loss,
}

impl Outcome {
    /// From whether Left wins if she starts, and Right if he does.
    pub fn of_first_moves(left_wins: bool, right_wins: bool) -> Outcome {
        match (left_wins, right_wins) {
            (true, true) => Outcome::First,
            (true, false) => Outcome::Left,
            (false, true) => Outcome::Right,
            (false, false) => Outcome::Second,
        }
    }

    /// How it ends for Left if she starts, and for Right if he does.
    pub fn endings(self) -> [Ending; 2] {
        [Outcome::Left, Outcome::Right].map(|own| {
            if self == own || self == Outcome::First { Ending::Win } else { Ending::Loss }
        })
    }

    /// How a game with this outcome stands to 0: `None` if they are confused.
    pub fn order(self) -> Option<Ordering> {
        match self {
            Outcome::Left => Some(Ordering::Greater),
            Outcome::Right => Some(Ordering::Less),
            Outcome::Second => Some(Ordering::Equal),
            Outcome::First => None,
        }
    }
}

impl Store {
    /// Whether `a ≤ b`.
    #[inline]
    pub fn at_most(&self, a: Value, b: Value) -> Result<bool, Failure> {
        match self.at_most_at_sight(a, b) {
            Some(known) => Ok(known),
            None => self.at_most_by_play(a, b, &mut 0),
        }
    }

    /// Whether `side` likes `a` at least as well as `b`.
    #[inline]
    pub fn as_good(&self, side: Side, a: Value, b: Value) -> Result<bool, Failure> {
        let (high, low) = side.order(a, b);
        self.at_most(low, high)
    }

    /// How `a` stands to `b`: `None` if they are confused.
    pub fn compare(&self, a: Value, b: Value) -> Result<Option<Ordering>, Failure> {
        Ok(match () {
            _ if a == b => Some(Ordering::Equal),
            _ if self.at_most(a, b)? => Some(Ordering::Less),
            _ if self.at_most(b, a)? => Some(Ordering::Greater),
            _ => None,
        })
    }

    /// Who wins.
    pub fn outcome(&self, value: Value) -> Outcome {
        let cuts = self.cuts(value);
        Outcome::of_first_moves(cuts.left > 0, cuts.right < 0)
    }

    #[inline(always)]
    fn at_most_at_sight(&self, a: Value, b: Value) -> Option<bool> {
        if let (Some(a), Some(b)) = (a.small(), b.small()) {
            let infinitesimal = at_least_zero((b.ups - a.ups).into(), (a.nimber ^ b.nimber).into());
            return Some(a.units < b.units || (a.units == b.units && infinitesimal));
        }
        if a == b { Some(true) } else { self.cuts(a).at_most(self.cuts(b)) }
    }

    fn at_most_by_play(&self, a: Value, b: Value, misses: &mut usize) -> Result<bool, Failure> {
        if let Some(low) = self.ups_and_nimber(a)
            && let Some(high) = self.ups_and_nimber(b)
        {
            // The cuts couldn't tell them apart, so if those are exact the numbers are equal.
            let number = |value| self.as_nus(value).map(|nus| nus.number);
            let order = if self.cuts(a).left % 2 != 0 {
                Ordering::Equal
            } else {
                number(a).cmp(&number(b))
            };
            let ups = i128::from(high.0) - i128::from(low.0);
            return Ok(order.is_lt() || (order.is_eq() && at_least_zero(ups, low.1 ^ high.1)));
        }
        if let Some(known) = self.comparisons.get(a, b) {
            return Ok(known);
        }
        *misses += 1;
        self.comparisons.note_misses(*misses, &self.lease)?;
        let at_most = !self.deeper(|| self.left_wins_difference(a, b, misses))?;
        self.comparisons.set(a, b, at_most);
        Ok(at_most)
    }

    /// Whether Left wins `a − b` moving first. One of them is not a number, so by the number
    /// avoidance theorem she need not move in one that is.
    #[inline]
    fn left_wins_difference(
        &self,
        a: Value,
        b: Value,
        misses: &mut usize,
    ) -> Result<bool, Failure> {
        let mut at_most = |a, b| match self.at_most_at_sight(a, b) {
            Some(known) => Ok(known),
            None => self.at_most_by_play(a, b, misses),
        };
        if !self.is_number(a) {
            for option in self.options(a, Side::Left)? {
                if at_most(b, option)? {
                    return Ok(true);
                }
            }
        }
        if !self.is_number(b) {
            for option in self.options(b, Side::Right)? {
                if at_most(option, a)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
