//! What can be read off a canonical form: its birthday, followers, parity and companion.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::rebuild::Known;
use crate::{Dyadic, Failure, Nus, Side, Store, Value};

/// Whether a game is even or odd, in one of two senses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parity {
    /// Every option is odd.
    Even,
    /// Every option is even, and there is one.
    Odd,
    /// Its options differ.
    Neither,
}

impl Parity {
    fn of_count(is_odd: bool) -> Parity {
        if is_odd { Parity::Odd } else { Parity::Even }
    }

    fn above(options: &[Vec<Parity>; 2]) -> Parity {
        let all = |parity| options.iter().flatten().all(|&option| option == parity);
        match () {
            _ if all(Parity::Odd) => Parity::Even,
            _ if all(Parity::Even) => Parity::Odd,
            _ => Parity::Neither,
        }
    }
}

impl Store {
    /// The integer that a game is, if it is one.
    pub fn as_integer(&self, value: Value) -> Option<IBig> {
        let number = self.as_number(value).filter(|number| number.exponent() == 0)?;
        Some(number.numerator().clone())
    }

    /// The size of the heap of Nim that a game is, if it is one.
    pub fn as_nimber(&self, value: Value) -> Option<u64> {
        let nus = self.as_nus(value).filter(|nus| nus.number == Dyadic::ZERO && nus.ups == 0)?;
        Some(nus.nimber)
    }

    /// The height of the canonical form's tree, as an integer.
    pub fn birthday(&self, value: Value) -> Result<Value, Failure> {
        let mut end = |value| {
            let Some(Nus { number, ups, nimber }) = self.as_nus(value) else { return Ok(None) };
            let places = number.exponent();
            let whole = (number.numerator().unsigned_abs() >> places) + UBig::from(places > 0);
            // Each move that takes an up away adds a star. The last up must leave a nimber.
            let ups = ups.unsigned_abs();
            let heap = if ups == 0 { nimber } else { (nimber ^ (ups % 2)).max(1) };
            self.number(Dyadic::new(whole + places + ups + heap, 0)).map(Some)
        };
        let mut join = |_, options: [Vec<Value>; 2]| {
            let oldest = options.iter().flatten().max_by_key(|&&age| self.as_number(age));
            self.add(oldest.copied().unwrap_or_default(), self.integer(1)?)
        };
        Known::new(self).fold(value, &mut end, &mut join)
    }

    /// How many ways there are to play down to a number, as an integer.
    pub fn stop_count(&self, value: Value) -> Result<Value, Failure> {
        let mut end = |value| self.is_number(value).then(|| self.integer(1)).transpose();
        let mut join = |_, options: [Vec<Value>; 2]| self.total(&options.concat());
        Known::new(self).fold(value, &mut end, &mut join)
    }

    /// The parity of the number of moves until the game is 0.
    pub fn parity(&self, value: Value) -> Result<Parity, Failure> {
        let mut end = |value| {
            let heap = self.ups_and_nimber(value).filter(|&(_, nimber)| nimber > 3);
            let integer = self.as_integer(value).map(|count| count.unsigned_abs().bit(0));
            Ok(integer.map(Parity::of_count).or(heap.map(|_| Parity::Neither)))
        };
        Known::new(self).fold(value, &mut end, &mut |_, options| Ok(Parity::above(&options)))
    }

    /// The parity of the number of moves until the game is a number.
    pub fn temper(&self, value: Value) -> Result<Parity, Failure> {
        let mut end = |value| {
            Ok(self.ups_and_nimber(value).map(|parts| match parts {
                (0, nimber @ (0 | 1)) => Parity::of_count(nimber == 1),
                _ => Parity::Neither,
            }))
        };
        Known::new(self).fold(value, &mut end, &mut |_, options| Ok(Parity::above(&options)))
    }

    /// The image of a game under the one automorphism of the lattice of games born by a day
    /// (Siegel, *Combinatorial Game Theory*, III.2).
    pub fn companion(&self, value: Value) -> Result<Value, Failure> {
        let mut end = |value| match self.as_nus(value) {
            Some(nus) if nus.number == Dyadic::ZERO && nus.nimber < 2 => {
                self.add(value, Value::STAR).map(Some)
            }
            nus => Ok(nus.map(|_| value)),
        };
        let mut join = |value, mut options: [Vec<Value>; 2]| {
            for side in Side::BOTH {
                if self.as_good(side, value, Value::ZERO)? {
                    options[side as usize].push(Value::ZERO);
                }
            }
            self.game(&options[0], &options[1])
        };
        Known::new(self).fold(value, &mut end, &mut join)
    }

    /// Whether both sides can move in every follower but 0.
    pub fn is_all_small(&self, value: Value) -> Result<bool, Failure> {
        let mut end = |value| Ok(self.as_nus(value).map(|nus| nus.number == Dyadic::ZERO));
        let mut join = |_, options: [Vec<bool>; 2]| Ok(!options.concat().contains(&false));
        Known::new(self).fold(value, &mut end, &mut join)
    }

    /// A nimber that is larger than any in the game.
    pub(crate) fn remote_nimber(&self, value: Value) -> Result<u64, Failure> {
        let mut end = |value| {
            Ok(self.ups_and_nimber(value).map(|(_, nimber)| (nimber | 1).saturating_add(1)))
        };
        let mut join =
            |_, options: [Vec<u64>; 2]| Ok(options.concat().into_iter().fold(0, u64::max));
        Known::new(self).fold(value, &mut end, &mut join)
    }
}
