//! Reads the engine's option types from Python's keyword arguments.
//!
//! Each field asks for the kind of value that it wants, and Python converts the argument as its own
//! functions would. So a NumPy integer is a count, and a `Fraction` is a rate or the text `1/4`.

use std::fmt::{self, Display};

use pyo3::conversion::FromPyObjectOwned;
use pyo3::prelude::*;
use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

/// Why the arguments are refused, and which of them, if that is known.
#[derive(Debug)]
pub struct Refusal {
    pub name: Option<String>,
    pub why: String,
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.why.fmt(f)
    }
}

impl std::error::Error for Refusal {}

impl de::Error for Refusal {
    fn custom<T: Display>(why: T) -> Refusal {
        Refusal { name: None, why: why.to_string() }
    }

    fn missing_field(name: &'static str) -> Refusal {
        Refusal { name: Some(name.into()), why: "it must be given".into() }
    }

    fn unknown_field(name: &str, _: &[&str]) -> Refusal {
        Refusal { name: Some(name.into()), why: "there is no such option".into() }
    }

    fn unknown_variant(_: &str, words: &[&str]) -> Refusal {
        Refusal::custom(format_args!("expected one of {}", words.join(", ")))
    }
}

/// An option type, from names and their values.
pub fn from_keywords<T: DeserializeOwned>(
    keywords: Vec<(String, Bound<PyAny>)>,
) -> Result<T, Refusal> {
    let keywords = Keywords { rest: keywords.into_iter(), next: None };
    T::deserialize(de::value::MapAccessDeserializer::new(keywords))
}

pub fn from_value<T: DeserializeOwned>(value: Bound<PyAny>) -> Result<T, Refusal> {
    T::deserialize(Argument(value))
}

/// Gives each value in turn, and puts its name in any refusal.
struct Keywords<'py> {
    rest: std::vec::IntoIter<(String, Bound<'py, PyAny>)>,
    next: Option<(String, Bound<'py, PyAny>)>,
}

impl<'de> de::MapAccess<'de> for Keywords<'_> {
    type Error = Refusal;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Refusal> {
        self.next = self.rest.next();
        let name = self.next.as_ref().map(|(name, _)| name.as_str());
        name.map(|name| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Refusal> {
        let (name, value) = self.next.take().expect("serde reads a key before its value");
        seed.deserialize(Argument(value)).map_err(|refusal| Refusal { name: Some(name), ..refusal })
    }
}

struct Argument<'py>(Bound<'py, PyAny>);

impl<'py> Argument<'py> {
    fn check<T>(&self, result: PyResult<T>) -> Result<T, Refusal> {
        result.map_err(|error| de::Error::custom(error.value(self.0.py())))
    }

    fn extract<T: FromPyObjectOwned<'py>>(&self) -> Result<T, Refusal> {
        self.check(self.0.extract::<T>().map_err(Into::into))
    }

    fn text(&self) -> Result<String, Refusal> {
        self.check(self.0.str().and_then(|text| text.extract()))
    }
}

impl<'de> IntoDeserializer<'de, Refusal> for Argument<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! numbers {
    ($($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            visitor.$visit(self.extract()?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Argument<'_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_string(self.text()?)
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct newtype_struct tuple_struct map identifier
        ignored_any
    }

    numbers!(deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32);
    numbers!(deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32);
    numbers!(deserialize_u64 => visit_u64, deserialize_i64 => visit_i64);
    numbers!(deserialize_f32 => visit_f32, deserialize_f64 => visit_f64);

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_bool(self.check(self.0.is_truthy())?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if self.0.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let items: Vec<Bound<PyAny>> = self.extract()?;
        SeqDeserializer::new(items.into_iter().map(Argument)).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_seq(visitor)
    }

    /// A range is the pair of its ends.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_enum(self.text()?.to_ascii_lowercase().into_deserializer())
    }
}
