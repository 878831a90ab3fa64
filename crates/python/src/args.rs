//! The arguments of a Python function, by name.

use std::fmt::Display;

use pyo3::conversion::FromPyObjectOwned;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::DeserializeOwned;
use zermelo::{Resources, Setup};

use crate::options::{from_keywords, from_value};
use crate::run::{bad_input, exception};

/// The arguments that are in no option type: the subject, its position, paths and resources.
const COMMON: [&str; 14] = [
    "self",
    "game",
    "network",
    "expression",
    "file",
    "text",
    "batch",
    "position",
    "moves",
    "library",
    "out",
    "threads",
    "memory",
    "client",
];

/// An argument that is missing counts as `None`.
#[derive(FromPyObject)]
pub struct Args<'py>(Bound<'py, PyDict>);

impl<'py> Args<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    fn given(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.0.get_item(name)?.filter(|value| !value.is_none()))
    }

    /// The error for an argument that is given, and wrong.
    fn refuse(&self, name: &str, why: impl Display) -> PyErr {
        let value = self.given(name).ok().flatten();
        bad_input(format!("{name}={}: {why}", value.map_or("None".into(), |v| format!("{v:?}"))))
    }

    pub fn optional<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let extract = |value: Bound<'py, PyAny>| {
            let cause = |error: PyErr| self.refuse(name, error.value(self.py()));
            value.extract::<T>().map_err(|error| cause(error.into()))
        };
        self.given(name)?.map(extract).transpose()
    }

    pub fn required<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        self.optional(name)?.ok_or_else(|| self.refuse(name, "it must be given"))
    }

    pub fn or_default<T: FromPyObjectOwned<'py> + Default>(&self, name: &str) -> PyResult<T> {
        Ok(self.optional(name)?.unwrap_or_default())
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        self.given(name)?.map_or(Ok(false), |value| value.is_truthy())
    }

    /// One of the words of an enum.
    pub fn choice<T: DeserializeOwned>(&self, name: &str) -> PyResult<Option<T>> {
        let read = |value| from_value(value).map_err(|why| self.refuse(name, why));
        self.given(name)?.map(read).transpose()
    }

    /// An option type, from all the arguments but the common ones and the `others` that the caller
    /// reads itself. Any that the type doesn't know is refused.
    pub fn options<T: DeserializeOwned>(&self, others: &[&str]) -> PyResult<T> {
        let mut keywords = Vec::new();
        for (name, value) in self.0.iter() {
            let name: String = name.extract()?;
            if !(value.is_none() || COMMON.contains(&&*name) || others.contains(&&*name)) {
                keywords.push((name, value));
            }
        }
        from_keywords(keywords).map_err(|refusal| match &refusal.name {
            Some(name) => self.refuse(name, &refusal),
            None => bad_input(refusal.why),
        })
    }

    /// The position, if any argument names one.
    pub fn place(&self) -> PyResult<Option<Setup>> {
        let is_given = self.given("position")?.is_some() || self.given("moves")?.is_some();
        is_given.then(|| self.setup()).transpose()
    }

    pub fn setup(&self) -> PyResult<Setup> {
        let board = self.optional::<String>("position")?.map_or_else(Setup::start, Setup::position);
        Ok(board.play(&self.or_default::<String>("moves")?))
    }

    pub fn resources(&self) -> PyResult<Resources> {
        let mut resources = Resources::default();
        resources.threads = self.optional("threads")?;
        resources.memory = self.optional("memory")?;
        Ok(resources)
    }
}

/// The library's result, with its error as an exception.
pub fn checked<T>(result: Result<T, zermelo::Error>) -> PyResult<T> {
    result.map_err(|error| exception(&error))
}
