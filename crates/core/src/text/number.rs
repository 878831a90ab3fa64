//! Numbers as people write them, read exactly.

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::bad_input::{BadInput, quoted};

/// Why a text is not a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    /// It is something else.
    NotANumber,
    /// It would be one with a point for its comma.
    DecimalComma,
    /// Its denominator is 0.
    DividesByZero,
    /// It has too many digits before the point.
    TooLarge,
    /// It has too many digits after the point.
    TooFine,
}

impl NumberError {
    /// The message about `text`, for a caller with no better words of its own.
    pub fn about(self, text: &str) -> BadInput {
        let text = text.trim();
        let cause = match self {
            NumberError::NotANumber => "is not a number, such as 24, 0.8 or 4/5",
            NumberError::DividesByZero => "divides by zero",
            NumberError::TooLarge => "is too large",
            NumberError::TooFine => "has too many decimal places",
            NumberError::DecimalComma => {
                let may_group = text.rsplit(',').next().is_some_and(|last| last.len() == 3)
                    && !text.starts_with('0');
                let whole = format!(", or {} with no comma", text.replace(',', ""));
                return BadInput::new(format!(
                    "{text} has a decimal comma; write {} with a point{}",
                    text.replace(',', "."),
                    if may_group { &whole } else { "" }
                ));
            }
        };
        BadInput::new(format!("{} {cause}", quoted(text)))
    }
}

/// Reads `24`, `-0.8`, `1e-3` or `4/5`. A decimal may have `max_digits` on each side of its point,
/// once its exponent is applied, so that no short text makes the arithmetic slow.
pub fn read_number(text: &str, max_digits: usize) -> Result<RBig, NumberError> {
    match signed(text.trim(), max_digits) {
        Err(NumberError::NotANumber)
            if signed(&text.trim().replace(',', "."), max_digits).is_ok() =>
        {
            Err(NumberError::DecimalComma)
        }
        number => number,
    }
}

/// Whether a text begins with a minus sign, and what follows any sign.
fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '−']) {
        Some(size) => (true, size),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn signed(text: &str, max_digits: usize) -> Result<RBig, NumberError> {
    let (is_negative, size) = split_sign(text);
    let size = match size.split_once('/') {
        Some((above, below)) => {
            let above = decimal(above.trim_end(), max_digits)?;
            let below = decimal(below.trim_start(), max_digits)?;
            above
                / Some(below).filter(|below| !below.is_zero()).ok_or(NumberError::DividesByZero)?
        }
        None => decimal(size, max_digits)?,
    };
    Ok(if is_negative { -size } else { size })
}

fn decimal(text: &str, max_digits: usize) -> Result<RBig, NumberError> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (all, (is_small, exponent)) = ([whole, fraction].concat(), split_sign(exponent));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(&all) || !is_digits(exponent) {
        return Err(NumberError::NotANumber);
    }
    let digits = all.trim_matches('0');
    if digits.is_empty() {
        return Ok(RBig::ZERO);
    }
    // The number is `digits` times ten to the power of `zeros`.
    let exponent = i128::from(exponent.parse().unwrap_or(u64::MAX)) * if is_small { -1 } else { 1 };
    let zeros = exponent + whole.len() as i128 - all.trim_end_matches('0').len() as i128;
    if zeros + digits.len() as i128 > max_digits as i128 {
        return Err(NumberError::TooLarge);
    } else if -zeros > max_digits as i128 {
        return Err(NumberError::TooFine);
    }
    let digits: UBig = digits.parse().map_err(|_| NumberError::NotANumber)?;
    let power = UBig::from(10u8).pow(zeros.unsigned_abs() as usize);
    Ok(if zeros < 0 { RBig::from_parts(digits.into(), power) } else { RBig::from(digits * power) })
}

#[cfg(test)]
mod tests {
    use super::NumberError::*;
    use super::*;

    #[test]
    fn decimals_and_fractions_read_exactly() {
        for (text, exact) in [
            ("0.8", "4/5"),
            ("-.1", "-1/10"),
            (" +2400 ", "2400"),
            ("25e-2", "1/4"),
            ("−1.50E+1", "-15"),
            ("1.5 / 2", "3/4"),
            ("007.", "7"),
            ("0e99999999999999999999", "0"),
        ] {
            assert_eq!(read_number(text, 4).unwrap().to_string(), exact);
        }
    }

    #[test]
    fn what_is_no_number_says_why() {
        for text in ["", ".", "nan", "inf", "--1", "1 2", "1/-2", "1e", "1_0", "1,2,3"] {
            assert_eq!(read_number(text, 4), Err(NotANumber), "{text}");
        }
        for (text, why) in [("1/0", DividesByZero), ("1e4", TooLarge), ("1e-5", TooFine)] {
            assert_eq!(read_number(text, 4), Err(why), "{text}");
        }
        let message = |text| read_number(text, 4).unwrap_err().about(text).message;
        assert!(message("1,000").ends_with("write 1.000 with a point, or 1000 with no comma"));
        assert_eq!(message("0,8"), "0,8 has a decimal comma; write 0.8 with a point");
    }
}
