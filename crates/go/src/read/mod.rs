//! Reads a record from SGF or from a text diagram, telling them apart by their content.

mod diagram;
mod encoding;
mod komi;
mod sgf;
mod syntax;

use std::sync::Arc;

use zermelo_core::BadInput;
use zermelo_core::text::{ReadError, TextFormat, TextReader};

use crate::record::Record;
pub use komi::komi;
pub(crate) use syntax::Node;

/// SGF or a diagram, as text.
pub const FORMAT: TextFormat = TextFormat {
    name: "a Go record",
    max_bytes: 16 << 20,
    advice: "save the one game by itself",
    comment: None,
};

impl Record {
    /// The text of a file's bytes.
    pub fn decode(bytes: &[u8]) -> Result<String, ReadError> {
        FORMAT.check_size(bytes.len() as u64)?;
        let choice = encoding::Choice::of(bytes);
        let mut reader = TextReader::with_encoding(bytes, choice.encoding);
        while reader.read_more()? {
            FORMAT.check_size(reader.text.len() as u64)?;
        }
        choice.check(bytes, &reader.text)?;
        Ok(reader.text)
    }

    /// Reads a file's bytes. An error begins with its place.
    pub fn read(bytes: &[u8]) -> Result<Record, ReadError> {
        Ok(Record::parse(Record::decode(bytes)?.into())?)
    }

    /// Reads a file's text, and keeps it.
    pub fn parse(text: Arc<String>) -> Result<Record, BadInput> {
        match syntax::start(&text) {
            Some(start) => sgf::record(syntax::main_line(&text, start)?, text),
            None => diagram::record(&text),
        }
    }
}
