//! The cuts that stops make in the numbers (Conway's sections, *On Numbers and Games*).
//!
//! The numbers `x ≥ G` are those above G's left cut, and the numbers `x ≤ G` those below its right
//! cut. A cut lies just below or just above a stop. Every value carries its cuts, rounded in a way
//! that keeps their order, and most comparisons need nothing more.

use crate::nus::at_least_zero;
use crate::value::UNIT_BITS;
use crate::{Dyadic, Nus, Side};

/// For a stop of `k` units, `4k − 1` is the cut below it and `4k + 1` the cut above. Every cut
/// between `k` and `k + 1` is `4k + 2`, and those out of range are `±FAR`. So odd cuts are exact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuts {
    pub left: i32,
    pub right: i32,
}

const FAR: i32 = (1 << 30) + 2;

impl Cuts {
    #[inline]
    pub fn around(units: i32, ups: i128, nimber: u64) -> Cuts {
        Cuts {
            left: 4 * units + if at_least_zero(-ups, nimber) { -1 } else { 1 },
            right: 4 * units + if at_least_zero(ups, nimber) { 1 } else { -1 },
        }
    }

    pub fn of_nus(nus: &Nus) -> Cuts {
        let both = |cut| Cuts { left: cut, right: cut };
        match i32::try_from(nus.number.floor_scaled(UNIT_BITS)) {
            Ok(units) if units.unsigned_abs() < 1 << 28 => {
                if nus.number.exponent() <= UNIT_BITS {
                    Cuts::around(units, nus.ups.into(), nus.nimber)
                } else {
                    both(4 * units + 2)
                }
            }
            _ => both(if nus.number > Dyadic::ZERO { FAR } else { -FAR }),
        }
    }

    /// Whether a game with these cuts is at most one with the others, if the cuts can tell.
    #[inline]
    pub fn at_most(self, other: Cuts) -> Option<bool> {
        if self.left > other.left || self.right > other.right {
            Some(false)
        } else {
            (self.left < other.right).then_some(true)
        }
    }

    /// The stop when `first` moves first, from `side`'s view. It is rounded, but a greater one
    /// stands for a stop that is truly greater.
    #[inline]
    pub fn rough_stop(self, first: Side, side: Side) -> i64 {
        let cut = self.of(first);
        side.sign() * i64::from(if cut % 2 == 0 { cut } else { (cut + 1) & !3 })
    }

    #[inline]
    pub fn of(self, side: Side) -> i32 {
        side.order(self.left, self.right).0
    }
}
