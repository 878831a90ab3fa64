//! Payoffs as exact fractions, and scores as whole numbers over one denominator.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use zermelo_core::text::{NumberError, read_number};
use zermelo_core::{BadInput, Score, quoted, refuse};

use super::tokens::{Token, Tokens};

/// A score's numerator stays below this, so that the difference of two scores fits a [`Score`].
const TOO_LARGE: u128 = 1 << 62;

/// Bounds on one payoff and on a sum of them, so that no file makes the arithmetic slow.
const MAX_DIGITS: usize = 400;
const MAX_BITS: usize = 4096;

/// What the first and the second player receive.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Payoffs(RBig, RBig);

impl Payoffs {
    /// Reads two numbers between braces.
    pub fn read(tokens: &mut Tokens) -> Result<Payoffs, BadInput> {
        match tokens.next()? {
            Token::Open => {}
            other => return Err(other.instead_of("the payoffs, between braces")),
        }
        let mut payoff = |wanted| match tokens.next()? {
            Token::Word(word) => number(word),
            other => Err(other.instead_of(wanted)),
        };
        let payoffs = Payoffs(payoff("player 1's payoff")?, payoff("player 2's payoff")?);
        match tokens.next()? {
            Token::Close => Ok(payoffs),
            Token::Word(_) => refuse!(
                "there are more than two payoffs; a comma divides them, so a decimal needs a point"
            ),
            other => Err(other.instead_of("\"}\" after the two payoffs")),
        }
    }

    pub fn plus(self, other: &Payoffs) -> Result<Payoffs, BadInput> {
        if other.0.is_zero() && other.1.is_zero() {
            return Ok(self);
        }
        let total = Payoffs(self.0 + &other.0, self.1 + &other.1);
        if total.0.denominator().bit_len().max(total.1.denominator().bit_len()) > MAX_BITS {
            refuse!("the payoffs on the way here need a denominator of over {MAX_BITS} bits");
        }
        Ok(total)
    }

    pub fn sum(&self) -> RBig {
        &self.0 + &self.1
    }

    /// The first player's payoff less half the sum.
    pub fn score(&self) -> RBig {
        (&self.0 - &self.1) / UBig::from(2u8)
    }
}

/// Reads `3`, `-5/2`, `0.25` or `1e-3`.
fn number(word: &str) -> Result<RBig, BadInput> {
    if let Ok(whole) = word.parse::<i64>() {
        return Ok(whole.into());
    }
    read_number(word, MAX_DIGITS).map_err(|why| {
        let why = match why {
            NumberError::TooLarge | NumberError::TooFine => {
                format!("has more than {MAX_DIGITS} digits")
            }
            NumberError::DividesByZero => "divides by zero".into(),
            _ => "is not a number such as 3, -5/2 or 0.25".into(),
        };
        BadInput::new(format!("the payoff {} {why}", quoted(word)))
    })
}

/// The scores of the leaves so far, and the least denominator that they share.
pub struct Scores {
    fractions: Vec<(Score, u64)>,
    pub denominator: u64,
    /// The greatest size of a numerator over that denominator.
    largest: u64,
}

impl Scores {
    pub fn new() -> Scores {
        Scores { fractions: Vec::new(), denominator: 1, largest: 0 }
    }

    pub fn add(&mut self, score: &RBig) -> Result<(), BadInput> {
        let refusal = |why: String| {
            let score = quoted(&score.to_string());
            BadInput::new(format!(
                "its score, {score}, can't be held exactly: {why}; round or rescale the payoffs"
            ))
        };
        let shared = u64::try_from(score.denominator()).ok().and_then(|own| {
            Some((own, (own / gcd(own, self.denominator)).checked_mul(self.denominator)?))
        });
        let (own, common) = shared.ok_or_else(|| {
            refusal("the scores need a common denominator of 2^64 or more".to_owned())
        })?;
        let too_large =
            || refusal(format!("a score times the common denominator, {common}, is 2^62 or more"));
        let numerator = Score::try_from(score.numerator()).map_err(|_| too_large())?;
        let scaled = |size: u64, over: u64| u128::from(size) * u128::from(common / over);
        let largest =
            scaled(numerator.unsigned_abs(), own).max(scaled(self.largest, self.denominator));
        if largest >= TOO_LARGE {
            return Err(too_large());
        }
        (self.denominator, self.largest) = (common, largest as u64);
        self.fractions.push((numerator, own));
        Ok(())
    }

    /// The numerator of each score over the common denominator.
    pub fn numerators(self) -> impl Iterator<Item = Score> {
        let scale = move |(numerator, own): (Score, u64)| {
            (i128::from(numerator) * i128::from(self.denominator / own)) as Score
        };
        self.fractions.into_iter().map(scale)
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
