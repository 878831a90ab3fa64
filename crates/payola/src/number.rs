//! Numbers as people write them, read exactly.

use dashu_int::UBig;
use dashu_ratio::RBig;
use zermelo_core::{BadInput, quoted, refuse};

/// The most characters in a number, and the greatest exponent.
const MAX_CHARS: usize = 40;

/// Reads `24`, `-0.8`, `1e-3` or `4/5`.
pub fn read_number(text: &str) -> Result<RBig, BadInput> {
    let text = text.trim();
    if text.len() > MAX_CHARS {
        refuse!("{} is not a number of at most {MAX_CHARS} characters", quoted(text));
    }
    if let Some(number) = signed(text) {
        return Ok(number);
    }
    if signed(&text.replace(',', ".")).is_some() {
        return Err(decimal_comma(text));
    }
    refuse!("{} is not a number, such as 24, 0.8 or 4/5", quoted(text))
}

pub fn decimal_comma(text: &str) -> BadInput {
    let groups =
        text.rsplit(',').next().is_some_and(|last| last.len() == 3) && !text.starts_with('0');
    let whole = if groups {
        format!(", or {} with no comma", text.replace(',', ""))
    } else {
        String::new()
    };
    BadInput(format!(
        "{text} has a decimal comma; write {} with a point{whole}",
        text.replace(',', ".")
    ))
}

fn signed(text: &str) -> Option<RBig> {
    let (size, negative) = match text.strip_prefix(['-', '−']) {
        Some(size) => (size, true),
        None => (text.strip_prefix('+').unwrap_or(text), false),
    };
    let number = match size.split_once('/') {
        Some((above, below)) => decimal(above)? / decimal(below).filter(|n| !n.is_zero())?,
        None => decimal(size)?,
    };
    Some(if negative { -number } else { number })
}

fn decimal(text: &str) -> Option<RBig> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{whole}{fraction}");
    let exponent =
        exponent.parse::<i8>().ok().filter(|n| n.unsigned_abs() as usize <= MAX_CHARS)?;
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let exponent = isize::from(exponent) - fraction.len() as isize;
    let power = RBig::from(UBig::from(10u8).pow(exponent.unsigned_abs()));
    let number = RBig::from(digits.parse::<UBig>().ok()?);
    Some(if exponent < 0 { number / power } else { number * power })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_read_exactly() {
        for (text, exact) in
            [("0.8", "4/5"), ("-.1", "-1/10"), ("+24", "24"), ("25e-2", "1/4"), ("1.5/2", "3/4")]
        {
            assert_eq!(read_number(text).unwrap().to_string(), exact);
        }
        for text in ["", ".", "1/0", "nan", "inf", "1e99", "--1", "1 2"] {
            assert!(read_number(text).is_err(), "{text}");
        }
        assert!(read_number("1,000").unwrap_err().0.contains("or 1000"));
        assert!(read_number("0,8").unwrap_err().0.contains("decimal comma"));
    }
}
