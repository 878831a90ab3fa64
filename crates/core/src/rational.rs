//! Fractions that stay in two machine words while they can, and grow when they must.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::num::NonZeroI64;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::str::FromStr;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// An exact fraction of any size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rational(Form);

/// In lowest terms, and `Small` whenever it fits, so that equal numbers have equal forms.
/// A small numerator is never `i64::MIN`, so it can be negated.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Small(i64, NonZeroI64),
    Big(Box<RBig>),
}

const UNIT: NonZeroI64 = NonZeroI64::new(1).unwrap();

impl Rational {
    /// 0.
    pub const ZERO: Rational = Rational(Form::Small(0, UNIT));
    /// −1, the lowest tax.
    pub const MINUS_ONE: Rational = Rational(Form::Small(-1, UNIT));

    /// The fraction with these terms. Panics if the denominator is 0.
    pub fn new(numerator: i64, denominator: i64) -> Rational {
        Rational::from(numerator) / denominator
    }

    /// Reduces a fraction whose denominator is positive.
    #[inline]
    fn reduced(numerator: i128, denominator: i128) -> Rational {
        let (Ok(n @ -0x7fff_ffff_ffff_ffff..), Ok(d)) =
            (i64::try_from(numerator), i64::try_from(denominator))
        else {
            return RBig::from_parts_signed(numerator.into(), denominator.into()).into();
        };
        let twos = (n | d).trailing_zeros();
        let (mut n, mut d) = (n >> twos, d >> twos);
        // Most denominators are powers of two.
        if d & (d - 1) != 0 {
            let (mut a, mut b) = (n.abs(), d);
            while a != 0 {
                (a, b) = (b % a, a);
            }
            (n, d) = (n / b, d / b);
        }
        Rational(Form::Small(n, NonZeroI64::new(d).expect("a positive denominator")))
    }

    #[inline]
    fn small(&self) -> Option<(i128, i128)> {
        match self.0 {
            Form::Small(n, d) => Some((n.into(), d.get().into())),
            Form::Big(_) => None,
        }
    }

    /// The same number in dashu's form.
    pub fn to_big(&self) -> RBig {
        self.big().into_owned()
    }

    fn big(&self) -> Cow<'_, RBig> {
        match &self.0 {
            Form::Small(n, d) => {
                Cow::Owned(RBig::from_parts(IBig::from(*n), UBig::from(d.get().unsigned_abs())))
            }
            Form::Big(big) => Cow::Borrowed(big),
        }
    }

    /// `1 / whole`. Panics if that is 0.
    #[inline]
    pub fn reciprocal(whole: u64) -> Rational {
        match i64::try_from(whole).ok().and_then(NonZeroI64::new) {
            Some(denominator) => Rational(Form::Small(1, denominator)),
            None => RBig::from_parts(IBig::ONE, whole.into()).into(),
        }
    }

    /// Whether it is 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Form::Small(0, _))
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        self.to_big().to_f64().value()
    }

    /// The number, if it is an integer that fits.
    pub fn to_i32(&self) -> Option<i32> {
        self.small().filter(|&(_, d)| d == 1).and_then(|(n, _)| n.try_into().ok())
    }

    /// Whether the denominator is 1.
    pub fn is_integer(&self) -> bool {
        self.binary_places() == Some(0)
    }

    /// The `k` for which the denominator is 2ᵏ, if there is one.
    pub fn binary_places(&self) -> Option<usize> {
        match &self.0 {
            Form::Small(_, d) => {
                d.get().unsigned_abs().is_power_of_two().then(|| d.trailing_zeros() as usize)
            }
            Form::Big(big) => {
                let twos = big.denominator().trailing_zeros()?;
                (big.denominator() >> twos).is_one().then_some(twos)
            }
        }
    }

    /// The value of its last binary place, if it is a fraction whose denominator is a power of two.
    pub fn last_place(&self) -> Option<Rational> {
        let places = self.binary_places().filter(|&places| places > 0)?;
        Some(RBig::from_parts(IBig::ONE, UBig::ONE << places).into())
    }

    /// The greatest integer that isn't above it.
    pub fn floor(&self) -> Rational {
        match &self.0 {
            Form::Small(n, d) => n.div_euclid(d.get()).into(),
            Form::Big(big) => RBig::from(big.floor()).into(),
        }
    }

    /// The bytes that it holds outside itself.
    #[inline]
    pub fn heap_bytes(&self) -> usize {
        match &self.0 {
            Form::Small(..) => 0,
            Form::Big(big) => {
                let words = big.numerator().as_sign_words().1.len();
                96 + 9 * (words + big.denominator().as_words().len())
            }
        }
    }
}

impl From<i64> for Rational {
    #[inline]
    fn from(integer: i64) -> Rational {
        Rational::reduced(integer.into(), 1)
    }
}

impl From<RBig> for Rational {
    fn from(big: RBig) -> Rational {
        let denominator = i64::try_from(big.denominator()).ok().and_then(NonZeroI64::new);
        match (i64::try_from(big.numerator()), denominator) {
            (Ok(n), Some(d)) if n != i64::MIN => Rational(Form::Small(n, d)),
            _ => Rational(Form::Big(Box::new(big))),
        }
    }
}

/// Reads `3`, `-5/2` or `0.75`.
impl FromStr for Rational {
    type Err = ();

    fn from_str(text: &str) -> Result<Rational, ()> {
        const MAX_DIGITS: usize = 10_000;
        crate::text::read_number(text, MAX_DIGITS).map(Rational::from).map_err(drop)
    }
}

impl Ord for Rational {
    #[inline]
    fn cmp(&self, other: &Rational) -> Ordering {
        match (self.small(), other.small()) {
            (Some((a, b)), Some((c, d))) => (a * d).cmp(&(c * b)),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Rational {
    #[inline]
    fn partial_cmp(&self, other: &Rational) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Defines an operator between fractions, owned or borrowed. Two products of 63-bit terms, and
/// their sum, fit an `i128`.
macro_rules! operator {
    ($name:ident $method:ident, |$a:ident, $b:ident, $c:ident, $d:ident| $terms:expr) => {
        impl $name<&Rational> for &Rational {
            type Output = Rational;

            #[inline]
            fn $method(self, other: &Rational) -> Rational {
                match (self.small(), other.small()) {
                    (Some(($a, $b)), Some(($c, $d))) => {
                        let (numerator, denominator) = $terms;
                        Rational::reduced(numerator, denominator)
                    }
                    _ => (&*self.big()).$method(&*other.big()).into(),
                }
            }
        }

        operator!(@by_value $name $method, Rational, &Rational, |other| other);
        operator!(@by_value $name $method, Rational, Rational, |other| &other);
        operator!(@by_value $name $method, &Rational, Rational, |other| &other);
        operator!(@by_value $name $method, Rational, i64, |other| &Rational::from(other));
        operator!(@by_value $name $method, &Rational, i64, |other| &Rational::from(other));
    };
    (@by_value $name:ident $method:ident, $left:ty, $right:ty, |$other:ident| $borrowed:expr) => {
        impl $name<$right> for $left {
            type Output = Rational;

            #[inline]
            fn $method(self, $other: $right) -> Rational {
                <&Rational as $name<&Rational>>::$method(&self, $borrowed)
            }
        }
    };
}

operator!(Add add, |a, b, c, d| (a * d + c * b, b * d));
operator!(Sub sub, |a, b, c, d| (a * d - c * b, b * d));
operator!(Mul mul, |a, b, c, d| (a * c, b * d));
operator!(Div div, |a, b, c, d| (a * d * c.signum(), b * c.abs()));

impl Neg for &Rational {
    type Output = Rational;

    #[inline]
    fn neg(self) -> Rational {
        match &self.0 {
            Form::Small(n, d) => Rational(Form::Small(-n, *d)),
            Form::Big(big) => (-&**big).into(),
        }
    }
}

impl Neg for Rational {
    type Output = Rational;

    #[inline]
    fn neg(self) -> Rational {
        -&self
    }
}

impl Sum for Rational {
    fn sum<I: Iterator<Item = Rational>>(terms: I) -> Rational {
        terms.fold(Rational::ZERO, |sum, term| sum + term)
    }
}

impl<'a> Sum<&'a Rational> for Rational {
    #[inline]
    fn sum<I: Iterator<Item = &'a Rational>>(terms: I) -> Rational {
        let add =
            |sum: Rational, term: &Rational| if sum.is_zero() { term.clone() } else { sum + term };
        terms.filter(|term| !term.is_zero()).fold(Rational::ZERO, add)
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_big().to_string())
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_comparisons_agree_with_plain_fractions_across_overflow() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (bits, mut pool) = (random.u32(1..64), vec![(Rational::ZERO, RBig::ZERO)]);
            for whole in [(); 3].map(|()| random.u64(1..=u64::MAX >> bits)) {
                pool.push((Rational::reciprocal(whole), RBig::ONE / RBig::from(whole)));
            }
            for _ in 0..150 {
                let (a, b) = (&pool[pool.len() - 1], &pool[random.usize(..pool.len())]);
                let b = if random.bool() { a } else { b };
                assert_eq!((a.0.cmp(&b.0), b.0.cmp(&a.0)), (a.1.cmp(&b.1), b.1.cmp(&a.1)));
                let sum: (Rational, _) = ([&a.0, &b.0].into_iter().sum(), &a.1 + &b.1);
                assert_eq!(sum.0.to_big(), sum.1);
                pool.push(sum);
            }
        }
    }
}
