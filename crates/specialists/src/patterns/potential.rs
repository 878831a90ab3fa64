//! The potential of Erdős and Selfridge (1973): a line with n gaps weighs 2⁻ⁿ, and a maker can be stopped
//! if the lines weigh less than 1 when the breaker is to move.

use zermelo_games::shared::Bits;

/// The weight of a line with no gaps.
pub const WHOLE: u64 = 1 << 32;

/// It is rounded up.
#[inline(always)]
pub fn weight<B: Bits>(gaps: B) -> u64 {
    WHOLE >> gaps.count().min(32)
}

/// Whether the potential shows that the breaker can stop all the lines with these gaps.
#[inline(always)]
pub fn is_too_light<B: Bits>(lines: &[B], maker_moves: bool) -> bool {
    let (mut once, mut twice) = (B::NONE, B::NONE);
    for &gaps in lines {
        (once, twice) = (once | gaps, twice | once & gaps);
    }
    // Two cells that are in no other line are a pair, so their line need not count.
    let counts = |gaps: &&B| !(**gaps & !twice).rest().any();
    let through = |cells: B| -> u64 {
        lines.iter().filter(counts).map(|&it| if (it & cells).any() { weight(it) } else { 0 }).sum()
    };
    let potential = through(once);
    // A maker who moves adds the weight of the lines through one cell.
    potential < WHOLE
        && (!maker_moves || once.cells().all(|cell| potential + through(B::cell(cell)) < WHOLE))
}
