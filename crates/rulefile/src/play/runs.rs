//! Runs of cells along a ray.

use crate::mask::{Bits, Cell, mask_of};
use crate::rules::Lengths;

/// How many cells at the start of a ray are in a set.
#[inline(always)]
pub fn run<M: Bits>(ray: &[Cell], set: M) -> usize {
    ray.iter().take_while(|&&cell| set.has(cell)).count()
}

/// Whether a set of lengths has one, which is at least 1.
#[inline(always)]
pub fn allows(lengths: Lengths, length: usize) -> bool {
    lengths >> ((length - 1) & 127) & 1 == 1
}

/// The runs of `prey` along `rays` that end `against` one of some cells.
pub fn enclosed<M: Bits>(rays: &[Vec<Cell>], lengths: Lengths, prey: M, against: M) -> M {
    rays.iter().fold(M::NONE, |all, ray| {
        let run = run(ray, prey);
        let is_closed = run > 0 && ray.get(run).is_some_and(|&cell| against.has(cell));
        if is_closed && allows(lengths, run) {
            all | mask_of(ray[..run].iter().copied())
        } else {
            all
        }
    })
}
