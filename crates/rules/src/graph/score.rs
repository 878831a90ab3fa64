//! Reads a score from its digits. A float would round a near miss to a whole number.

use zermelo_core::text::{NumberError, read_number};
use zermelo_core::{BadInput, Score, quoted, refuse};

/// Every JSON reader holds the integers up to this exactly.
const MAX_SCORE: Score = 1 << 53;
const MAX_DIGITS: usize = 16;

/// The score that `json`, a valid JSON value, stands for.
pub fn read(json: &str) -> Result<Score, BadInput> {
    let number = match read_number(json, MAX_DIGITS) {
        Ok(number) if number.is_int() => Score::try_from(number.numerator()).ok(),
        Err(NumberError::TooLarge) => None,
        Ok(_) | Err(NumberError::TooFine) => {
            refuse!("the score {} is not a whole number: scale all the scores up", quoted(json))
        }
        Err(_) => refuse!("the score must be a number, not {}", quoted(json)),
    };
    match number {
        Some(score) if (-MAX_SCORE..=MAX_SCORE).contains(&score) => Ok(score),
        _ => refuse!("the score {} is too far from 0: the limit is ±{MAX_SCORE}", quoted(json)),
    }
}
