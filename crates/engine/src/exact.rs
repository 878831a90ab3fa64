//! Exact numbers in reports.

use std::fmt;

use dashu_ratio::RBig;
use serde::{Serialize, Serializer};

/// A fraction of any size, or infinity. It prints, and serialises, as `3`, `-5/2` or `inf`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Exact(Number);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Number {
    Finite(RBig),
    Infinite,
}

impl Exact {
    pub(crate) const INFINITY: Exact = Exact(Number::Infinite);

    pub(crate) fn new(number: RBig) -> Exact {
        Exact(Number::Finite(number))
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Number::Finite(number) => number.to_f64().value(),
            Number::Infinite => f64::INFINITY,
        }
    }
}

impl From<i64> for Exact {
    fn from(number: i64) -> Exact {
        Exact::new(number.into())
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Number::Finite(number) => f.pad(&number.to_string()),
            Number::Infinite => f.pad("inf"),
        }
    }
}

impl fmt::Debug for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
