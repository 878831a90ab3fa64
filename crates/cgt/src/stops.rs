//! A game's stops, and the numbers that lie between its cuts.

use crate::cuts::Cuts;
use crate::value::UNIT_BITS;
use crate::{Dyadic, Failure, Nus, Side, Store, Value};

/// A stop, and whether its cut lies above it.
type Cut = (Dyadic, bool);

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
