//! Sums, negatives and incentives.

use crate::store::List;
use crate::{Failure, Side, Store, Value};

impl Store {
    /// `a + b`.
    #[inline]
    pub fn add(&self, a: Value, b: Value) -> Result<Value, Failure> {
        let (a, b) = (a.min(b), a.max(b));
        if a == Value::ZERO {
            return Ok(b);
        }
        if let (Some(a), Some(b)) = (a.small(), b.small())
            && let (units, ups) = (a.units + b.units, a.ups + b.ups)
            && let Some(sum) = Value::pack(units.into(), ups.into(), (a.nimber ^ b.nimber).into())
        {
            return Ok(sum);
        }
        self.add_stored(a, b)
    }

    fn add_stored(&self, a: Value, b: Value) -> Result<Value, Failure> {
        if let Some(sum) = self.sums.get(a, b) {
            return Ok(sum);
        }
        if self.is_nus(b)
            && let (Some(a), Some(b)) = (self.as_nus(a), self.as_nus(b))
        {
            return self.nus(&a.plus(&b)?);
        }
        let sum = self.deeper(|| match () {
            _ if self.is_number(a) => self.translate(b, a),
            _ if self.is_number(b) => self.translate(a, b),
            _ if b.small().is_none() && self.records.get(b).negative() == Some(a) => {
                Ok(Value::ZERO)
            }
            _ => self.add_by_play(a, b),
        })?;
        self.sums.set(a, b, sum, &self.lease)?;
        Ok(sum)
    }

    fn add_by_play(&self, a: Value, b: Value) -> Result<Value, Failure> {
        let (mut left, mut right) = (List::new(), List::new());
        for (side, sums) in [(Side::Left, &mut left), (Side::Right, &mut right)] {
            for (moved, other) in [(a, b), (b, a)] {
                if self.is_nus(moved) && self.has_urgent_move(other, side) {
                    continue;
                }
                for option in self.options(moved, side)? {
                    sums.push(self.add(option, other)?);
                }
            }
        }
        self.game(&left, &right)
    }

    /// The number translation theorem: adding a number to each option leaves a form canonical.
    fn translate(&self, game: Value, number: Value) -> Result<Value, Failure> {
        let left = self.sorted_images(game, Side::Left, |option| self.add(option, number))?;
        let right = self.sorted_images(game, Side::Right, |option| self.add(option, number))?;
        self.intern(&left, &right)
    }

    /// What `image` makes of each of one side's options, sorted.
    pub(crate) fn sorted_images(
        &self,
        game: Value,
        side: Side,
        image: impl FnMut(Value) -> Result<Value, Failure>,
    ) -> Result<List, Failure> {
        let mut images = self.options(game, side)?.map(image).collect::<Result<List, Failure>>()?;
        images.sort_unstable();
        Ok(images)
    }

    /// `−value`: the same game with the roles swapped.
    #[inline]
    pub fn negative(&self, value: Value) -> Result<Value, Failure> {
        let small = value
            .small()
            .and_then(|s| Value::pack((-s.units).into(), (-s.ups).into(), s.nimber.into()));
        small
            .or_else(|| self.records.get(value).negative())
            .map_or_else(|| self.deeper(|| self.negate_stored(value)), Ok)
    }

    fn negate_stored(&self, value: Value) -> Result<Value, Failure> {
        let negative = match self.as_nus(value) {
            Some(nus) => self.nus(&nus.negative()?)?,
            None => {
                let left =
                    self.sorted_images(value, Side::Right, |option| self.negative(option))?;
                let right =
                    self.sorted_images(value, Side::Left, |option| self.negative(option))?;
                self.intern(&left, &right)?
            }
        };
        self.records.get(value).set_negative(negative);
        self.records.get(negative).set_negative(value);
        Ok(negative)
    }

    /// `a − b`.
    pub fn subtract(&self, a: Value, b: Value) -> Result<Value, Failure> {
        self.add(a, self.negative(b)?)
    }

    /// Left's incentives `Gᴸ − G`, or Right's `G − Gᴿ`. Those of a canonical form are confused
    /// with each other.
    pub fn incentives(&self, value: Value, side: Side) -> Result<Vec<Value>, Failure> {
        let gain = |option| {
            let (more, less) = side.order(option, value);
            self.subtract(more, less)
        };
        self.options(value, side)?.map(gain).collect()
    }
}
