//! Values as text that reads back.
//!
//! A form shares its subpositions, so written out in full it can be exponentially long. One that is
//! too long or too deep is written as definitions, `G1 = {…}; G2 = {G1|…}; {G2|G1}`, which take
//! about as much room as the form itself.

use std::fmt::Write;

use zermelo_core::Lease;

use crate::rebuild::Known;
use crate::store::mix;
use crate::{Dyadic, Failure, Side, Store, Value};

/// The most characters, and the most levels of braces, in a value that is written out in full.
pub(crate) const MAX_CHARS: usize = 50_000;
pub(crate) const MAX_DEPTH: u32 = 200;

/// In a longer value, a subposition gets a name if it is longer than this.
const MAX_UNNAMED: usize = 40;

/// The label of a value shows at most this many of its subpositions.
const MAX_LABELLED: usize = 400;

/// What a subposition would be like if written out in full.
#[derive(Clone, Copy)]
struct Measure {
    length: usize,
    depth: u32,
    /// Puts options in an order that doesn't depend on which was met first.
    fingerprint: u64,
}

struct Writer<'a> {
    store: &'a Store,
    measures: Known<'a, Measure>,
    names: Known<'a, usize>,
    named: usize,
    text: String,
    /// For the text.
    lease: Lease,
}

impl Store {
    /// A value in the notation of CGSuite, with numbers, ups, nimbers and `+-x` by name.
    pub fn text(&self, value: Value) -> Result<String, Failure> {
        let mut end = |value| {
            Ok(self.name(value)?.map(|name| {
                let fingerprint = name.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
                Measure { length: name.len(), depth: 0, fingerprint }
            }))
        };
        let mut join = |_, sides: [Vec<Measure>; 2]| {
            let mut whole = Measure { length: 1, depth: 0, fingerprint: 0 };
            for options in sides {
                for option in options {
                    whole.length = whole.length.saturating_add(option.length).saturating_add(1);
                    whole.depth = whole.depth.max(option.depth + 1);
                    whole.fingerprint = whole.fingerprint.wrapping_add(option.fingerprint);
                }
                whole.fingerprint = mix(whole.fingerprint);
            }
            Ok(whole)
        };
        let (mut measures, names) = (Known::new(self), Known::new(self));
        let whole = measures.fold(value, &mut end, &mut join)?;
        let mut writer = Writer {
            store: self,
            measures,
            names,
            named: 0,
            text: String::new(),
            lease: self.new_lease(),
        };
        if whole.length > MAX_CHARS || whole.depth > MAX_DEPTH {
            writer.define_options(value)?;
        }
        writer.write(value)?;
        Ok(writer.text)
    }

    /// The same for a small value, and for a large one its beginning and `…`. It takes little time
    /// however large the value is.
    pub fn label(&self, value: Value) -> Result<String, Failure> {
        let mut beginning = String::new();
        if self.begin_text(value, &mut { MAX_LABELLED }, &mut beginning)? {
            self.text(value)
        } else {
            Ok(beginning + "…")
        }
    }

    /// Writes at most `room` subpositions, and says whether that was all of them.
    fn begin_text(
        &self,
        value: Value,
        room: &mut usize,
        text: &mut String,
    ) -> Result<bool, Failure> {
        let Some(less) = room.checked_sub(1) else { return Ok(false) };
        *room = less;
        if let Some(name) = self.name(value)? {
            text.push_str(&name);
            return Ok(true);
        }
        for (side, opening) in [(Side::Left, '{'), (Side::Right, '|')] {
            for (index, option) in self.options(value, side)?.enumerate() {
                text.push(if index == 0 { opening } else { ',' });
                if !self.deeper(|| self.begin_text(option, room, text))? {
                    return Ok(false);
                }
            }
        }
        text.push('}');
        Ok(true)
    }

    /// The text of a value that needs no braces.
    fn name(&self, value: Value) -> Result<Option<String>, Failure> {
        match self.as_nus(value) {
            Some(nus) => Ok(Some(nus.to_string())),
            None => {
                let switch = self.as_switch(value)?.filter(|(high, low)| *high == -low);
                Ok(switch.map(|(high, _)| format!("+-{high}")))
            }
        }
    }

    /// The two numbers of a game `{x|y}` with `x > y`.
    pub fn as_switch(&self, value: Value) -> Result<Option<(Dyadic, Dyadic)>, Failure> {
        if self.is_nus(value) {
            return Ok(None);
        }
        let only = |side| -> Result<_, Failure> {
            let mut options = self.options(value, side)?;
            Ok(options.next().filter(|_| options.len() == 0).and_then(|only| self.as_number(only)))
        };
        Ok(only(Side::Left)?.zip(only(Side::Right)?))
    }
}

impl Writer<'_> {
    /// Numbers, ups and nimbers first, and then the others from the shortest.
    fn options(&self, value: Value, side: Side) -> Result<Vec<Value>, Failure> {
        let mut options: Vec<Value> = self.store.options(value, side)?.collect();
        options.sort_by_cached_key(|&option| {
            let measure = self.measures.get(option).map(|m| (m.depth, m.length, m.fingerprint));
            let nus = self.store.as_nus(option).map(|nus| (nus.ups.unsigned_abs(), nus.nimber));
            (nus.is_none(), nus, measure)
        });
        Ok(options)
    }

    fn define_options(&mut self, value: Value) -> Result<(), Failure> {
        let store = self.store;
        for side in Side::BOTH {
            for option in self.options(value, side)? {
                let is_long = |measure: Measure| measure.depth > 0 && measure.length > MAX_UNNAMED;
                if self.measures.get(option).is_some_and(is_long)
                    && self.names.get(option).is_none()
                {
                    store.deeper(|| self.define_options(option))?;
                    self.named += 1;
                    let _ = write!(self.text, "G{} = ", self.named);
                    self.write(option)?;
                    self.text.push_str("; ");
                    self.names.set(option, self.named)?;
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, value: Value) -> Result<(), Failure> {
        let store = self.store;
        // The caller will hold a copy or two as it prints.
        self.lease.resize(3 * self.text.len())?;
        if let Some(number) = self.names.get(value) {
            let _ = write!(self.text, "G{number}");
        } else if let Some(name) = store.name(value)? {
            self.text.push_str(&name);
        } else {
            for (side, opening) in [(Side::Left, '{'), (Side::Right, '|')] {
                for (index, option) in self.options(value, side)?.into_iter().enumerate() {
                    self.text.push(if index == 0 { opening } else { ',' });
                    store.deeper(|| self.write(option))?;
                }
            }
            self.text.push('}');
        }
        Ok(())
    }
}
