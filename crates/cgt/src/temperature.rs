//! Means and temperatures, and cooling, heating and overheating (*Winning Ways*, chapter 6).

use zermelo_thermography as thermography;
use zermelo_thermography::{Method, Rational, Settings, Thermograph, Thermographer, Tree};

use crate::rebuild::Known;
use crate::{Dyadic, Failure, Nus, Side, Store, Value};

/// Canonical forms, as thermography sees them.
struct Forms<'a> {
    store: &'a Store,
    failure: Option<Failure>,
}

impl Forms<'_> {
    /// A game with the same thermograph. Beyond the first few, ups and nimbers change no wall.
    fn stand_in(&self, value: Value) -> Result<Value, Failure> {
        match self.store.as_nus(value) {
            Some(Nus { number, ups, nimber }) if ups.unsigned_abs() > 3 || nimber > 3 => {
                self.store.nus(&Nus { number, ups: ups.clamp(-3, 3), nimber: nimber.min(3) })
            }
            _ => Ok(value),
        }
    }
}

impl Tree for Forms<'_> {
    type Position = Value;

    fn number(&mut self, &value: &Value) -> Option<Rational> {
        self.store.as_number(value).map(|number| number.to_ratio().into())
    }

    fn options(
        &mut self,
        &value: &Value,
        side: thermography::Side,
        visit: &mut impl FnMut(Value, i32),
    ) {
        let listed = self.store.options(value, side).and_then(|mut options| {
            options.try_for_each(|option| self.stand_in(option).map(|option| visit(option, 0)))
        });
        self.failure = self.failure.or(listed.err());
    }
}

/// Finds thermographs, within a share of the memory that it holds while it lives.
struct Thermometer<'a> {
    store: &'a Store,
    thermographer: Thermographer<Forms<'a>>,
}

impl<'a> Thermometer<'a> {
    fn new(store: &'a Store, method: Method) -> Result<Thermometer<'a>, Failure> {
        let context = store.context().up_to(store.context().memory() / 3 * 2);
        let settings = Settings { method, context, ..Settings::default() };
        let thermographer = Thermographer::new(Forms { store, failure: None }, settings);
        Ok(Thermometer { store, thermographer })
    }

    fn thermograph(&mut self, value: Value) -> Result<Thermograph, Failure> {
        let value = self.thermographer.tree().stand_in(value)?;
        let thermograph = self.thermographer.thermograph(&value).map_err(|error| match error {
            thermography::Error::Interrupted => Failure::Interrupted,
            thermography::Error::Intricate => Failure::Intricate,
            _ => Failure::Memory,
        });
        self.thermographer.tree().failure.map_or(thermograph, Err)
    }

    fn mean_and_temperature(&mut self, value: Value) -> Result<(Dyadic, Dyadic), Failure> {
        if let Some(known) = self.store.mean_and_temperature_if_not_hot(value)? {
            return Ok(known);
        }
        let thermograph = self.thermograph(value)?;
        // Without ko every slope is 0 or 1, so every corner is dyadic.
        let dyadic = |number: Rational| Dyadic::from_ratio(&number.to_big()).unwrap_or_default();
        Ok((dyadic(thermograph.mean()), dyadic(thermograph.temperature())))
    }
}

impl Store {
    /// The thermograph of a canonical form, with exact scaffolds.
    pub fn thermograph(&self, value: Value) -> Result<Thermograph, Failure> {
        Thermometer::new(self, Method::BottomUp)?.thermograph(value)
    }

    /// The mean and the temperature. An integer's temperature is −1.
    pub fn mean_and_temperature(&self, value: Value) -> Result<(Dyadic, Dyadic), Failure> {
        Thermometer::new(self, Method::TopDown)?.mean_and_temperature(value)
    }

    fn mean_and_temperature_if_not_hot(
        &self,
        value: Value,
    ) -> Result<Option<(Dyadic, Dyadic)>, Failure> {
        if let Some(number) = self.as_number(value) {
            let temperature = Dyadic::new(-1, number.exponent());
            return Ok(Some((number, temperature)));
        }
        let stop = self.stop(value, Side::Left)?;
        Ok((stop == self.stop(value, Side::Right)?).then_some((stop, Dyadic::ZERO)))
    }

    /// `value` with a tax on each move, which must be at least −1. Above its temperature a game
    /// freezes to its mean.
    pub fn cool(&self, value: Value, tax: &Dyadic) -> Result<Value, Failure> {
        if *tax == Dyadic::ZERO {
            return Ok(value);
        }
        let mut thermometer = Thermometer::new(self, Method::TopDown)?;
        let frozen = |value| {
            if *tax < Dyadic::ZERO && !self.is_number(value) {
                return Ok(None);
            }
            let (mean, temperature) = thermometer.mean_and_temperature(value)?;
            (*tax > temperature || temperature == (-1).into())
                .then(|| self.number(mean))
                .transpose()
        };
        self.reward_moves(value, self.number(-tax)?, frozen)
    }

    /// `value` with `reward` added for each move, until it is a number.
    pub fn heat(&self, value: Value, reward: Value) -> Result<Value, Failure> {
        self.reward_moves(value, reward, |value| Ok(self.is_number(value).then_some(value)))
    }

    /// `value` overheated from `unit` to `reward`: each move has the reward until the game is an
    /// integer, and that is so many copies of `unit`.
    pub fn overheat(&self, value: Value, unit: Value, reward: Value) -> Result<Value, Failure> {
        self.reward_moves(value, reward, |value| {
            self.as_integer(value).map(|count| self.copies(&count, unit)).transpose()
        })
    }

    /// `{f(Gᴸ) + reward | f(Gᴿ) − reward}`, except where `end` gives `f(G)` outright.
    fn reward_moves(
        &self,
        value: Value,
        reward: Value,
        mut end: impl FnMut(Value) -> Result<Option<Value>, Failure>,
    ) -> Result<Value, Failure> {
        let rewards = [reward, self.negative(reward)?];
        Known::new(self).fold(value, &mut end, &mut |_, mut options| {
            for (options, reward) in options.iter_mut().zip(rewards) {
                for option in options {
                    *option = self.add(*option, reward)?;
                }
            }
            self.game(&options[0], &options[1])
        })
    }
}
