//! Reads a score from its digits. A float would round a near miss to a whole number.

use zermelo_core::{BadInput, Score, quoted, refuse};

/// Every JSON reader holds the integers up to this exactly.
const MAX_SCORE: Score = 1 << 53;

/// The score that `json`, a valid JSON value, stands for.
pub fn read(json: &str) -> Result<Score, BadInput> {
    let (sign, size) = json.strip_prefix('-').map_or((1, json), |size| (-1, size));
    if !size.starts_with(|c: char| c.is_ascii_digit()) {
        refuse!("the score must be a number, not {}", quoted(json));
    }
    let (mantissa, exponent) = size.split_once(['e', 'E']).unwrap_or((size, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let digits = all.trim_end_matches('0');
    if digits.is_empty() {
        return Ok(0);
    }
    let beyond = if exponent.starts_with('-') { i64::MIN } else { i64::MAX };
    let zeros = exponent.parse().unwrap_or(beyond);
    let zeros = zeros.saturating_add(whole.len() as i64 - digits.len() as i64);
    if zeros < 0 {
        refuse!("the score {} is not a whole number: scale all the scores up", quoted(json));
    }
    let scale = u32::try_from(zeros).ok().and_then(|zeros| Score::checked_pow(10, zeros));
    match scale.and_then(|scale| scale.checked_mul(digits.parse().ok()?)) {
        Some(size) if size <= MAX_SCORE => Ok(sign * size),
        _ => refuse!("the score {} is too far from 0: the limit is ±{MAX_SCORE}", quoted(json)),
    }
}
