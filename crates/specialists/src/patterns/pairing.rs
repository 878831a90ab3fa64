//! Proofs that a maker can be stopped: pairings (Hales and Jewett, 1963), and the potential of Erdős and
//! Selfridge (1973).
//!
//! The breaker answers a stone on one cell of a pair with the other, which stops every line through both.
//! The maker is granted those cells in all other lines. A line with n gaps weighs 2⁻ⁿ, and what is left
//! can be stopped if it weighs less than 1 when the breaker is to move.

use zermelo_games::shared::Bits;

use super::List;

/// The weight of a line with no gaps.
const WHOLE: u64 = 1 << 32;

/// A heavier set of lines is seldom paired, and is not worth the try.
const MAX_PAIRED: u64 = 3 * WHOLE;

/// It is rounded up.
#[inline(always)]
pub fn weight<B: Bits>(gaps: B) -> u64 {
    WHOLE >> gaps.count().min(32)
}

/// Whether the breaker can stop all the lines with these gaps. It may miss a way to do so.
#[inline(always)]
pub fn can_hold<B: Bits>(mut lines: List<B>, maker_moves: bool) -> bool {
    loop {
        let (mut once, mut twice, mut potential, mut shortest) = (B::NONE, B::NONE, 0, !B::NONE);
        for &gaps in &lines {
            (once, twice) = (once | gaps, twice | once & gaps);
            potential += weight(gaps);
            shortest = if gaps.count() < shortest.count() { gaps } else { shortest };
        }
        // A maker who moves adds the weight of the lines through one cell.
        if potential < WHOLE {
            let mut cells = once.cells();
            if !maker_moves || cells.all(|cell| potential + through(&lines, B::cell(cell)) < WHOLE)
            {
                return true;
            }
        }
        // A pair of cells that are in no other line costs nothing.
        let count = lines.len();
        lines.retain(|gaps| !(*gaps & !twice).rest().any());
        if lines.len() < count {
            continue;
        } else if potential > MAX_PAIRED || !shortest.rest().any() {
            return false;
        }
        let Some(pair) = cheapest_pair(&lines, shortest) else { return false };
        lines.retain(|gaps| {
            let is_stopped = *gaps & pair == pair;
            *gaps &= !pair;
            !is_stopped
        });
    }
}

#[inline(always)]
fn through<B: Bits>(lines: &[B], cell: B) -> u64 {
    lines.iter().map(|&gaps| if (gaps & cell).any() { weight(gaps) } else { 0 }).sum()
}

/// The pair within `line` that leaves the least weight, of those that leave every line two gaps.
#[inline(always)]
fn cheapest_pair<B: Bits>(lines: &[B], line: B) -> Option<B> {
    let near: List<B> = lines.iter().copied().filter(|&gaps| (gaps & line).any()).collect();
    let (mut best, mut least, mut rest) = (None, 64 * WHOLE, line);
    while rest.rest().any() {
        let first = rest ^ rest.rest();
        rest = rest.rest();
        for second in rest.cells() {
            let (pair, mut left) = (first | B::cell(second), 0);
            for &gaps in &near {
                left += match gaps & !pair {
                    _ if gaps & pair == pair => 0,
                    gaps if gaps.rest().any() => weight(gaps),
                    _ => 64 * WHOLE,
                };
            }
            if left < least {
                (best, least) = (Some(pair), left);
            }
        }
    }
    best
}
