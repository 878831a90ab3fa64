//! Atomic weights (*Winning Ways*, chapter 8), which measure infinitesimals in ups, and reduced
//! canonical forms (Grossman and Siegel, "Reductions of Partizan Games"), which ignore them.

use crate::rebuild::Known;
use crate::{Dyadic, Failure, Nus, Side, Store, Value};

/// An atomic weight, and a nimber that is larger than any in the game.
type Weighed = (Value, u64);

impl Store {
    /// The W for which a game is W·↑ but for a remote star, if there is one.
    ///
    /// Beside infinitesimals, a follower whose stops are positive acts as a great many ups would. So
    /// the only candidate is the weight of the all-small game that has those in its place. It is the
    /// atomic weight if the game less W·↑ lies between ↓ and ↑, with a remote star added to those.
    pub fn atomic_weight(&self, value: Value) -> Result<Option<Value>, Failure> {
        if let Some(weight) = self.weight_if_all_small(value)? {
            return Ok(Some(weight));
        } else if self.stop(value, Side::Left)? != Dyadic::ZERO
            || self.stop(value, Side::Right)? != Dyadic::ZERO
        {
            return Ok(None);
        }
        let Some(weight) = self.weight_if_all_small(self.with_ups_for_numbers(value)?)? else {
            return Ok(None);
        };
        let error = self.subtract(value, self.norton_product(weight, Value::UP)?)?;
        let bound =
            self.nus(&Nus { ups: 1, nimber: self.remote_nimber(error)?, ..Nus::default() })?;
        Ok((self.at_most(error, bound)? && self.at_most(self.negative(bound)?, error)?)
            .then_some(weight))
    }

    fn with_ups_for_numbers(&self, value: Value) -> Result<Value, Failure> {
        // No weight in the game, nor the tax on it, comes near four for each level of its tree.
        let mut end = |value| Ok(self.ups_and_nimber(value).map(|(ups, _)| ups.unsigned_abs()));
        let mut join = |_, options: [Vec<u64>; 2]| {
            Ok(options.concat().into_iter().fold(0, u64::max).saturating_add(1))
        };
        let height = Known::new(self).fold(value, &mut end, &mut join)?;
        let many = i64::try_from(height.saturating_add(4).saturating_mul(8))
            .map_err(|_| Failure::Overflow)?;
        let mut end = |value| {
            for side in Side::BOTH {
                let stop = self.stop(value, !side)?;
                if stop != Dyadic::ZERO && (stop > Dyadic::ZERO) == (side == Side::Left) {
                    return self.nus(&Nus { ups: many * side.sign(), ..Nus::default() }).map(Some);
                }
            }
            Ok(self.is_nus(value).then_some(value))
        };
        Known::new(self).fold(value, &mut end, &mut |_, [left, right]| self.game(&left, &right))
    }

    /// The atomic weight calculus.
    fn weight_if_all_small(&self, value: Value) -> Result<Option<Value>, Failure> {
        let mut end = |value| match self.as_nus(value) {
            Some(nus) if nus.number == Dyadic::ZERO => {
                Ok(Some(Some((self.integer(nus.ups)?, (nus.nimber | 1).saturating_add(1)))))
            }
            Some(_) => Ok(Some(None)),
            None => Ok(None),
        };
        let mut join = |value, options: [Vec<Option<Weighed>>; 2]| {
            let [left, right] = options.map(|side| side.into_iter().collect::<Option<Vec<_>>>());
            left.zip(right).map(|(left, right)| self.weigh(value, [left, right])).transpose()
        };
        Ok(Known::new(self).fold(value, &mut end, &mut join)?.map(|(weight, _)| weight))
    }

    fn weigh(&self, value: Value, options: [Vec<Weighed>; 2]) -> Result<Weighed, Failure> {
        let remote = options.iter().flatten().map(|&(_, remote)| remote).max().unwrap_or(0);
        let taxed = |side: Side| -> Result<Vec<Value>, Failure> {
            let tax = self.integer(-2 * side.sign())?;
            options[side as usize].iter().map(|&(weight, _)| self.add(weight, tax)).collect()
        };
        let weights = [taxed(Side::Left)?, taxed(Side::Right)?];
        let plain = self.game(&weights[0], &weights[1])?;
        if self.as_number(plain).is_none_or(|number| number.exponent() > 0) {
            return Ok((plain, remote));
        }
        // Several integers may fit. A remote star says whether to take the greatest, the least or 0.
        let weight = match self.compare(value, self.nimber(remote)?)? {
            Some(order) if order.is_gt() => self.last_integer(Side::Left, &weights[1])?,
            Some(_) => self.last_integer(Side::Right, &weights[0])?,
            None => Value::ZERO,
        };
        Ok((weight, remote))
    }

    /// The best integer for `side` that is not as good for it as any of `bounds`.
    fn last_integer(&self, side: Side, bounds: &[Value]) -> Result<Value, Failure> {
        let view = |number: Dyadic| if side == Side::Left { number } else { -&number };
        let mut last: Option<Dyadic> = None;
        for &bound in bounds {
            let mut integer = Dyadic::new(view(self.stop(bound, side)?).floor_scaled(0), 0);
            if self.as_good(side, self.number(view(integer.clone()))?, bound)? {
                integer = &integer - &1.into();
            }
            last = last.into_iter().chain([integer]).min();
        }
        self.number(view(last.unwrap_or_default()))
    }

    /// The simplest game that differs from this one by an infinitesimal.
    pub fn reduced(&self, value: Value) -> Result<Value, Failure> {
        let mut end = |value| {
            let stop = self.stop(value, Side::Left)?;
            (stop == self.stop(value, Side::Right)?).then(|| self.number(stop)).transpose()
        };
        let mut join = |_, [left, right]: [Vec<Value>; 2]| {
            let game = self.game(&left, &right)?;
            let left = self.reduced_options(game, Side::Left, left)?;
            self.game(&left, &self.reduced_options(game, Side::Right, right)?)
        };
        Known::new(self).fold(value, &mut end, &mut join)
    }

    /// Deletes and bypasses options of a hot game as for its canonical form, but up to
    /// infinitesimals.
    fn reduced_options(
        &self,
        game: Value,
        side: Side,
        mut pending: Vec<Value>,
    ) -> Result<Vec<Value>, Failure> {
        let (mut kept, mut seen): (Vec<Value>, _) = (Vec::new(), Known::new(self));
        'options: while let Some(option) = pending.pop() {
            if seen.get(option).is_some() {
                continue;
            }
            seen.set(option, ())?;
            if !self.is_number(option) {
                for reply in self.options(option, !side)? {
                    if self.nearly_as_good(side, game, reply)? {
                        pending.extend(self.options(reply, side)?);
                        continue 'options;
                    }
                }
            }
            for index in (0..kept.len()).rev() {
                if self.nearly_as_good(side, kept[index], option)? {
                    continue 'options;
                } else if self.nearly_as_good(side, option, kept[index])? {
                    kept.swap_remove(index);
                }
            }
            kept.push(option);
        }
        Ok(kept)
    }

    /// Whether `side` likes `a` at least as well as `b`, give or take an infinitesimal.
    fn nearly_as_good(&self, side: Side, a: Value, b: Value) -> Result<bool, Failure> {
        let (high, low) = side.order(a, b);
        for first in Side::BOTH {
            if self.stop(high, first)? < self.stop(low, first)? {
                return Ok(false);
            }
        }
        Ok(self.at_most(low, high)?
            || self.stop(self.subtract(high, low)?, Side::Right)? >= Dyadic::ZERO)
    }
}
