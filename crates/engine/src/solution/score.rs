//! Scores in reports: whole numbers, or fractions in a game that names a denominator.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU64;
use std::ops::Neg;

use dashu_ratio::RBig;
use serde::{Serialize, Serializer};

use crate::Exact;

/// An exact score. Positive is a win.
///
/// It serialises as an integer, except that every score of an `.efg` game is a string, such as
/// `"3"` or `"-5/2"`. Scores compare by their size alone.
#[derive(Clone, Copy)]
pub struct Score {
    numerator: i64,
    /// The game's, so the fraction need not be in lowest terms.
    denominator: Option<NonZeroU64>,
}

impl Score {
    #[doc(hidden)]
    pub fn over(numerator: i64, denominator: Option<u64>) -> Score {
        Score { numerator, denominator: denominator.and_then(NonZeroU64::new) }
    }

    /// The score as its game counts it.
    pub(crate) fn numerator(self) -> i64 {
        self.numerator
    }

    fn below(self) -> u64 {
        self.denominator.map_or(1, NonZeroU64::get)
    }

    fn fraction(self) -> RBig {
        RBig::from_parts(self.numerator.into(), self.below().into())
    }

    /// The score if it is a whole number, as it is in every built-in game.
    pub fn as_integer(self) -> Option<i64> {
        let (above, below) = (i128::from(self.numerator), i128::from(self.below()));
        (above % below == 0).then_some((above / below) as i64)
    }

    /// The difference of two scores of one game.
    pub(crate) fn less(self, other: Score) -> Score {
        Score { numerator: self.numerator.saturating_sub(other.numerator), ..self }
    }
}

impl From<i64> for Score {
    fn from(score: i64) -> Score {
        Score::over(score, None)
    }
}

impl From<Score> for Exact {
    fn from(score: Score) -> Exact {
        Exact::new(score.fraction())
    }
}

/// The same result from the opponent's side.
impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score { numerator: self.numerator.saturating_neg(), ..self }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Score) -> Ordering {
        let scaled = |a: &Score, b: &Score| i128::from(a.numerator) * i128::from(b.below());
        scaled(self, other).cmp(&scaled(other, self))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Score) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Score {
    fn eq(&self, other: &Score) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Score {}

impl Hash for Score {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fraction().hash(state);
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.below() == 1 {
            return fmt::Display::fmt(&self.numerator, f);
        }
        f.pad_integral(self.numerator >= 0, "", self.fraction().to_string().trim_start_matches('-'))
    }
}

impl fmt::Debug for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Score({self})")
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.denominator {
            None => serializer.serialize_i64(self.numerator),
            Some(_) => serializer.collect_str(self),
        }
    }
}
