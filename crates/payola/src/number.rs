//! The numbers of a Payola file and of its options.

use dashu_ratio::RBig;
use zermelo_core::{BadInput, text};

/// The most digits on each side of the point.
const MAX_DIGITS: usize = 40;

/// Reads `24`, `-0.8`, `1e-3` or `4/5`.
pub fn read_number(written: &str) -> Result<RBig, BadInput> {
    text::read_number(written, MAX_DIGITS).map_err(|why| why.about(written))
}
