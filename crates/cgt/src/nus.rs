//! A number plus ups plus a nimber. Such games are added and compared by their three parts, and
//! their options are made only when something asks for them.

use std::fmt;

use dashu_int::{IBig, Sign, UBig};

use crate::{Dyadic, Failure};

/// `number + ups·↑ + *nimber`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nus {
    /// The number.
    pub number: Dyadic,
    /// Negative for downs.
    pub ups: i64,
    /// 0 for none, 1 for star.
    pub nimber: u64,
}

/// Whether `ups·↑ + *nimber ≥ 0`.
#[inline]
pub(crate) fn at_least_zero(ups: i128, nimber: u64) -> bool {
    ups > 1 || (ups == 1 && nimber != 1) || (ups == 0 && nimber == 0)
}

impl Nus {
    /// Whether there are no ups and no nimber.
    pub fn is_number(&self) -> bool {
        self.ups == 0 && self.nimber == 0
    }

    pub(crate) fn plus(&self, other: &Nus) -> Result<Nus, Failure> {
        let ups = self.ups.checked_add(other.ups).ok_or(Failure::Overflow)?;
        Ok(Nus { number: &self.number + &other.number, ups, nimber: self.nimber ^ other.nimber })
    }

    pub(crate) fn negative(&self) -> Result<Nus, Failure> {
        let ups = self.ups.checked_neg().ok_or(Failure::Overflow)?;
        Ok(Nus { number: -&self.number, ups, nimber: self.nimber })
    }

    /// The ups, the nimber and the exponent in two words each, then the sign, then the digits.
    pub(crate) fn to_words(&self) -> impl Iterator<Item = u32> {
        let (sign, digits) = self.number.numerator().as_sign_words();
        let parts = [self.ups as u64, self.nimber, self.number.exponent() as u64];
        let halves = |part: u64| [part as u32, (part >> 32) as u32];
        (parts.into_iter().flat_map(halves)).chain([u32::from(sign == Sign::Negative)]).chain(
            digits.iter().flat_map(|digit| {
                (0..size_of_val(digit) / 4).map(move |half| (digit >> (32 * half)) as u32)
            }),
        )
    }

    pub(crate) fn from_words(words: &[u32]) -> Nus {
        let part =
            |index: usize| u64::from(words[2 * index]) | u64::from(words[2 * index + 1]) << 32;
        let bytes: smallvec::SmallVec<[u8; 32]> =
            words[7..].iter().flat_map(|word| word.to_le_bytes()).collect();
        let sign = if words[6] == 1 { Sign::Negative } else { Sign::Positive };
        let numerator = IBig::from_parts(sign, UBig::from_le_bytes(&bytes));
        Nus {
            number: Dyadic::new(numerator, part(2) as usize),
            ups: part(0) as i64,
            nimber: part(1),
        }
    }
}

impl From<Dyadic> for Nus {
    fn from(number: Dyadic) -> Nus {
        Nus { number, ups: 0, nimber: 0 }
    }
}

/// As CGSuite writes it: `-3/2*`, `^^`, `1v3*2`.
impl fmt::Display for Nus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_number() || self.number != Dyadic::ZERO {
            self.number.fmt(f)?;
        }
        let arrow = if self.ups > 0 { "^" } else { "v" };
        match self.ups.unsigned_abs() {
            count @ 0..=2 => f.write_str(&arrow.repeat(count as usize))?,
            count => write!(f, "{arrow}{count}")?,
        }
        match self.nimber {
            0 => Ok(()),
            1 => f.write_str("*"),
            nimber => write!(f, "*{nimber}"),
        }
    }
}
