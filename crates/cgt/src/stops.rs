//! Stops, and the cuts that they make in the numbers (Conway's sections, *On Numbers and Games*).
//!
//! The numbers `x ≥ G` are those above G's left cut, and the numbers `x ≤ G` those below its right
//! cut. A cut lies just below or just above a stop. Every value carries its cuts, rounded in a way
//! that keeps their order, and most comparisons need nothing more.

use crate::nus::at_least_zero;
use crate::value::UNIT_BITS;
use crate::{Dyadic, Failure, Nus, Side, Store, Value};

/// For a stop of `k` units, `4k − 1` is the cut below it and `4k + 1` the cut above. Every cut
/// between `k` and `k + 1` is `4k + 2`, and those out of range are `±FAR`. So odd cuts are exact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuts {
    pub left: i32,
    pub right: i32,
}

const FAR: i32 = (1 << 30) + 2;

/// A stop, and whether its cut lies above it.
type Cut = (Dyadic, bool);

impl Cuts {
    #[inline]
    fn around(units: i32, ups: i128, nimber: u64) -> Cuts {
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
    fn of(self, side: Side) -> i32 {
        side.order(self.left, self.right).0
    }
}

impl Store {
    #[inline]
    pub(crate) fn cuts(&self, value: Value) -> Cuts {
        match value.small() {
            Some(small) => Cuts::around(small.units, small.ups.into(), small.nimber.into()),
            None => self.records.get(value).cuts(),
        }
    }

    /// The cuts of `{left | right}`, unless that is a number.
    #[inline]
    pub(crate) fn cuts_of_form(&self, left: &[Value], right: &[Value]) -> Cuts {
        Cuts {
            left: left.iter().map(|&option| self.cuts(option).right).max().unwrap_or(i32::MIN),
            right: right.iter().map(|&option| self.cuts(option).left).min().unwrap_or(i32::MAX),
        }
    }

    /// The number that is reached when `side` moves first, and both play well until there is one.
    pub fn stop(&self, value: Value, side: Side) -> Result<Dyadic, Failure> {
        Ok(self.cut(value, side)?.0)
    }

    fn cut(&self, value: Value, side: Side) -> Result<Cut, Failure> {
        let cut = self.cuts(value).of(side);
        if cut % 2 != 0 {
            return Ok((Dyadic::new((cut + 1) >> 2, UNIT_BITS), cut & 3 == 1));
        }
        if let Some(nus) = self.as_nus(value) {
            return Ok((nus.number, Cuts::around(0, nus.ups.into(), nus.nimber).of(side) > 0));
        }
        // The memo holds the stop, with a star if the cut is above it.
        let key = side.order(Value::ZERO, Value::STAR).0;
        if let Some(known) = self.fine_stops.get(value, key).and_then(|known| self.as_nus(known)) {
            return Ok((known.number, known.nimber == 1));
        }
        let best = self.deeper(|| self.best_cut(self.options(value, side)?, side))?;
        let (stop, above) = best.unwrap_or_default();
        let known = self.nus(&Nus { number: stop.clone(), ups: 0, nimber: above.into() })?;
        self.fine_stops.set(value, key, known, &self.lease)?;
        Ok((stop, above))
    }

    fn best_cut(
        &self,
        options: impl Iterator<Item = Value>,
        side: Side,
    ) -> Result<Option<Cut>, Failure> {
        let mut best: Option<Cut> = None;
        for option in options {
            let cut = self.cut(option, !side)?;
            if best.as_ref().is_none_or(|best| (cut > *best) == (side == Side::Left)) {
                best = Some(cut);
            }
        }
        Ok(best)
    }

    /// Whether the stops prove that `side` has an option that gains at least as much as any move in
    /// ups and nimbers could. The game must not be a number plus those.
    ///
    /// Say Left's option is A, and δ is the incentive of such a move, an infinitesimal that is not
    /// ≥ 0. Left loses G + δ − A going first: if she moves to A she leaves δ, and the three tests
    /// below make the right stop negative after her moves in δ, in G and in −A.
    #[inline]
    pub(crate) fn has_urgent_move(&self, game: Value, side: Side) -> bool {
        let stop = |value, first| self.cuts(value).rough_stop(first, side);
        let options = |value, side| self.records.get(value).values(side);
        let (own, other) = (stop(game, side), stop(game, !side));
        let mut best = options(game, side).filter(|&option| stop(option, !side) == own);
        let is_better = |reply| stop(reply, side) > own || stop(reply, !side) > other;
        own > other
            && matches!((best.next(), best.next()), (Some(only), None)
                if self.is_nus(only) || options(only, !side).all(is_better))
    }

    /// The simplicity rule: if any number fits between the options, the game is the simplest.
    #[inline]
    pub(crate) fn number_between(
        &self,
        left: &[Value],
        right: &[Value],
        cuts: Cuts,
    ) -> Result<Option<Value>, Failure> {
        if cuts.left > cuts.right || (cuts.left == cuts.right && cuts.left % 2 != 0) {
            return Ok(None);
        }
        match simplest_small(cuts) {
            Some(number) => Ok(Some(number)),
            None => self.large_number_between(left, right),
        }
    }

    #[cold]
    fn large_number_between(
        &self,
        left: &[Value],
        right: &[Value],
    ) -> Result<Option<Value>, Failure> {
        let low = self.best_cut(left.iter().copied(), Side::Left)?;
        let high = self.best_cut(right.iter().copied(), Side::Right)?;
        if low.is_some() && high.is_some() && low >= high {
            return Ok(None);
        }
        self.number(Dyadic::simplest(low.map(|(stop, above)| (stop, !above)), high)).map(Some)
    }
}

/// The simplest number between two cuts, if it fits in a handle.
#[inline]
fn simplest_small(cuts: Cuts) -> Option<Value> {
    let (least, most) = (i64::from(cuts.left >> 2) + 1, i64::from(cuts.right >> 2));
    let positive = |least: i64, most: i64| {
        // Above the highest bit in which the ends differ, all the numbers between are alike.
        let bits = ((least - 1) ^ most).ilog2().min(UNIT_BITS as u32);
        (((least - 1) >> bits) + 1) << bits
    };
    let units = match () {
        _ if least > most => return None,
        _ if least > 0 => positive(least, most),
        _ if most < 0 => -positive(-most, -least),
        _ => 0,
    };
    Value::pack(units, 0, 0)
}
