//! Uptimals: a number, a nimber and multiples of ↑, ↑², ↑³ and so on (*Winning Ways*, chapter 8;
//! McKay, "Canonical Forms of Uptimals").

use std::fmt;

use crate::{Dyadic, Failure, Nus, Side, Store, Value};

/// `number + *nimber + digits[0]·↑ + digits[1]·↑² + …`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uptimal {
    /// The number.
    pub number: Dyadic,
    /// 0 for none, 1 for star.
    pub nimber: u64,
    /// The multiples of ↑, ↑² and so on.
    pub digits: Vec<i64>,
}

impl Store {
    /// The expansion of a game, if it is an uptimal.
    ///
    /// If the last digit is the nth and is positive, Right has just one option, and it takes away
    /// ↑ + ↑² + … + ↑ⁿ + ∗. So the digits are found by following such moves.
    pub fn uptimal_expansion(&self, mut value: Value) -> Result<Option<Uptimal>, Failure> {
        let (mut digits, mut stars) = (vec![0i64], 0);
        if self.stop(value, Side::Left)? != self.stop(value, Side::Right)? {
            return Ok(None);
        }
        'moves: loop {
            if let Some(Nus { number, ups, nimber }) = self.as_nus(value) {
                digits[0] = digits[0].checked_add(ups).ok_or(Failure::Overflow)?;
                let length = digits.iter().rposition(|&digit| digit != 0).unwrap_or(0) + 1;
                digits.truncate(length);
                return Ok(Some(Uptimal { number, nimber: nimber ^ stars, digits }));
            }
            for side in Side::BOTH {
                if self.options(value, side)?.len() == 1
                    && let Some(height) = self.starred_height(self.incentives(value, side)?[0])?
                {
                    digits.resize(digits.len().max(height), 0);
                    digits[..height].iter_mut().for_each(|digit| *digit -= side.sign());
                    stars ^= 1;
                    value = self.options(value, side)?.next().unwrap_or_default();
                    continue 'moves;
                }
            }
            return Ok(None);
        }
    }

    /// The n for which a game is ↑ + ↑² + … + ↑ⁿ + ∗, which is ∗:n.
    fn starred_height(&self, mut value: Value) -> Result<Option<usize>, Failure> {
        let mut height = 0;
        while value != Value::STAR {
            let [left, right] = self.both_options(value)?;
            match (&left[..], &right[..]) {
                (&[Value::ZERO, lower] | &[lower, Value::ZERO], [Value::ZERO]) => value = lower,
                _ => return Ok(None),
            }
            height += 1;
        }
        Ok((height > 0).then_some(height))
    }

    /// The game that has an expansion.
    pub fn uptimal(&self, uptimal: &Uptimal) -> Result<Value, Failure> {
        let Uptimal { number, nimber, digits } = uptimal;
        let mut parts = vec![self.nus(&Nus { number: number.clone(), ups: 0, nimber: *nimber })?];
        // ↑ⁿ is {0 | ∗:(1 − n)}.
        let mut reply = Value::STAR;
        for &digit in digits {
            parts.push(self.copies(&digit.into(), self.game(&[Value::ZERO], &[reply])?)?);
            reply = self.game(&[Value::ZERO], &[Value::ZERO, reply])?;
        }
        self.total(&parts)
    }
}

impl Uptimal {
    /// The digits after the point, as they are displayed.
    pub fn read_digits(mut text: &str) -> Option<Vec<i64>> {
        let mut digits = Vec::new();
        while !text.is_empty() {
            let (digit, rest) = match text.strip_prefix('(') {
                Some(long) => long.split_once(')')?,
                None => text.split_at_checked(1)?,
            };
            let size = i64::from(digit.parse::<u32>().ok()?);
            digits.push(if rest.starts_with('-') { -size } else { size });
            text = rest.strip_prefix('-').unwrap_or(rest);
        }
        Some(digits)
    }
}

/// As `6*.102-`: a minus sign follows a negative digit, and a digit above 9 is in brackets.
impl fmt::Display for Uptimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", Nus { number: self.number.clone(), ups: 0, nimber: self.nimber })?;
        self.digits.iter().try_for_each(|&digit| {
            let sign = if digit < 0 { "-" } else { "" };
            match digit.unsigned_abs() {
                size @ 0..10 => write!(f, "{size}{sign}"),
                size => write!(f, "({size}){sign}"),
            }
        })
    }
}
