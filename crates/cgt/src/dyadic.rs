//! The numbers of short games: fractions of any size whose denominators are powers of two.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::ops::DivRem;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// `numerator / 2^exponent`, in lowest terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dyadic {
    numerator: IBig,
    exponent: usize,
}

impl Dyadic {
    /// Zero.
    pub const ZERO: Dyadic = Dyadic { numerator: IBig::ZERO, exponent: 0 };

    /// `numerator / 2^exponent`.
    pub fn new(numerator: impl Into<IBig>, exponent: usize) -> Dyadic {
        let numerator = numerator.into();
        let common = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent));
        Dyadic { numerator: numerator >> common, exponent: exponent - common }
    }

    /// The same number, if its denominator is a power of two.
    pub fn from_ratio(ratio: &RBig) -> Option<Dyadic> {
        Dyadic::from_fraction(ratio.numerator().clone(), ratio.denominator())
    }

    /// A fraction in any terms, if in lowest terms its denominator is a power of two.
    pub fn from_fraction(numerator: IBig, denominator: &UBig) -> Option<Dyadic> {
        let exponent = denominator.trailing_zeros()?;
        let (quotient, remainder) = numerator.div_rem(IBig::from(denominator >> exponent));
        remainder.is_zero().then(|| Dyadic::new(quotient, exponent))
    }

    /// The same number as a general fraction.
    pub fn to_ratio(&self) -> RBig {
        RBig::from_parts(self.numerator.clone(), UBig::ONE << self.exponent)
    }

    /// The numerator in lowest terms.
    pub fn numerator(&self) -> &IBig {
        &self.numerator
    }

    /// The power of two in the denominator: 0 for an integer.
    pub fn exponent(&self) -> usize {
        self.exponent
    }

    /// The greatest integer that is at most this number times `2^bits`.
    pub(crate) fn floor_scaled(&self, bits: usize) -> IBig {
        match bits.checked_sub(self.exponent) {
            Some(shift) => &self.numerator << shift,
            None => &self.numerator >> (self.exponent - bits),
        }
    }

    /// Left's option in the canonical form.
    pub(crate) fn left_option(&self) -> Option<Dyadic> {
        (self.exponent > 0 || self.numerator > IBig::ZERO)
            .then(|| Dyadic::new(&self.numerator - IBig::ONE, self.exponent))
    }

    /// The simplest number above `low` and below `high`, which must have one between them. Each
    /// bound says whether it is itself allowed.
    pub(crate) fn simplest(low: Option<(Dyadic, bool)>, high: Option<(Dyadic, bool)>) -> Dyadic {
        // The least numerator over `2^bits` that a lower bound allows.
        let least = |(bound, allowed): &(Dyadic, bool), bits: usize| {
            bound.floor_scaled(bits) + IBig::from(!(*allowed && bound.exponent <= bits))
        };
        let mirrored = high.map(|(bound, allowed)| (-&bound, allowed));
        let range = |bits| {
            (low.as_ref().map(|low| least(low, bits)), mirrored.as_ref().map(|m| -least(m, bits)))
        };
        let is_empty = |bits| matches!(range(bits), (Some(least), Some(most)) if least > most);
        let finest = low.iter().chain(&mirrored).map(|(bound, _)| bound.exponent + 1).max();
        let (mut bits, mut enough) = (0, finest.unwrap_or(0));
        while bits < enough {
            let middle = (bits + enough) / 2;
            if is_empty(middle) { bits = middle + 1 } else { enough = middle }
        }
        match range(bits) {
            (Some(least), _) if least > IBig::ZERO => Dyadic::new(least, bits),
            (_, Some(most)) if most < IBig::ZERO => Dyadic::new(most, bits),
            _ => Dyadic::ZERO,
        }
    }
}

impl From<i64> for Dyadic {
    fn from(integer: i64) -> Dyadic {
        Dyadic { numerator: integer.into(), exponent: 0 }
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: &Dyadic) -> Dyadic {
        let exponent = self.exponent.max(other.exponent);
        Dyadic::new(self.floor_scaled(exponent) + other.floor_scaled(exponent), exponent)
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: &Dyadic) -> Dyadic {
        self + &-other
    }
}

impl Mul for &Dyadic {
    type Output = Dyadic;

    fn mul(self, other: &Dyadic) -> Dyadic {
        let exponents = [self.exponent, other.exponent];
        Dyadic::new(&self.numerator * &other.numerator, exponents.iter().sum())
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Dyadic) -> Ordering {
        let exponent = self.exponent.max(other.exponent);
        self.floor_scaled(exponent).cmp(&other.floor_scaled(exponent))
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Dyadic) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent {
            0 => write!(f, "{}", self.numerator),
            exponent => write!(f, "{}/{}", self.numerator, UBig::ONE << exponent),
        }
    }
}
