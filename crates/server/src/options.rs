//! The options that come with a question.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use zermelo_engine::Error;

/// The fields of a question that are not its own. They are the options of the engine.
#[derive(Deserialize)]
pub struct Options(Map<String, Value>);

impl Options {
    /// An error names the field, and an unknown field is one.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        serde_path_to_error::deserialize(&self.0)
            .map_err(|error| Error::bad_input(format!("the option {error}")))
    }
}
