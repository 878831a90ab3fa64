//! From a number plus ups plus a nimber to its canonical options, and back.

use crate::failure::MAX_LISTED;
use crate::store::List;
use crate::{Failure, Nus, Side, Store, Value};

impl Store {
    /// The ups and the nimber of a game that is a number plus those.
    #[inline]
    pub(crate) fn ups_and_nimber(&self, value: Value) -> Option<(i64, u64)> {
        match value.small() {
            Some(small) => Some((small.ups.into(), small.nimber.into())),
            None => self.records.get(value).ups_and_nimber(),
        }
    }

    /// The number of `value`, which is a number plus ups plus a nimber, with other ups and nimber.
    fn beside(&self, value: Value, ups: i64, nimber: u64) -> Result<Value, Failure> {
        if let Some(small) = value.small().and_then(|s| Value::pack(s.units.into(), ups, nimber)) {
            return Ok(small);
        }
        let number = self.as_nus(value).map(|nus| nus.number).unwrap_or_default();
        self.nus(&Nus { number, ups, nimber })
    }

    /// The canonical options of a number plus ups plus a nimber.
    pub(crate) fn nus_options(&self, value: Value, side: Side) -> Result<List, Failure> {
        let (ups, nimber) = self.ups_and_nimber(value).unwrap_or_default();
        let mut options = List::new();
        if (ups, nimber) == (0, 0) {
            let number = self.as_number(value).unwrap_or_default();
            let option = match side {
                Side::Left => number.left_option(),
                Side::Right => (-&number).left_option().map(|option| -&option),
            };
            options.extend(option.map(|option| self.number(option)).transpose()?);
        } else if ups == 0 {
            if nimber > MAX_LISTED {
                return Err(Failure::VastNimber);
            }
            for smaller in 0..nimber {
                options.push(self.beside(value, 0, smaller)?);
            }
        } else if ups.signum() == side.sign() {
            options.push(self.beside(value, 0, 0)?);
            if (ups, nimber) == (side.sign(), 1) {
                options.push(self.beside(value, 0, 1)?);
            }
        } else {
            options.push(self.beside(value, ups - ups.signum(), nimber ^ 1)?);
        }
        Ok(options)
    }

    /// The number plus ups plus a nimber whose canonical options these are, if there is one. The
    /// lists are sorted, and the game is not a number.
    pub(crate) fn recognise(
        &self,
        left: &[Value],
        right: &[Value],
    ) -> Result<Option<Value>, Failure> {
        if left == right {
            // Distinct nimbers below n, and n of them, are all of those.
            for &option in left {
                match self.ups_and_nimber(option) {
                    Some((0, nimber))
                        if nimber < left.len() as u64
                            && self.beside(left[0], 0, nimber)? == option => {}
                    _ => return Ok(None),
                }
            }
            return self.beside(left[0], 0, left.len() as u64).map(Some);
        }
        for (side, own, other) in [(Side::Left, left, right), (Side::Right, right, left)] {
            let &[reply] = other else { continue };
            let Some((ups, nimber)) = self.ups_and_nimber(reply) else { continue };
            if ups.signum() == -side.sign() {
                continue;
            }
            let is_up_chain = match *own {
                [number] => number == self.beside(reply, 0, 0)?,
                [_, _] if (ups, nimber) == (0, 0) => {
                    own.contains(&reply) && own.contains(&self.beside(reply, 0, 1)?)
                }
                _ => false,
            };
            if is_up_chain {
                let ups = ups.checked_add(side.sign()).ok_or(Failure::Overflow)?;
                return self.beside(reply, ups, nimber ^ 1).map(Some);
            }
        }
        Ok(None)
    }
}
