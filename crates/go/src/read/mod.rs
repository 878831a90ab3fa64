//! Reads a record from SGF or from a text diagram, telling them apart by their content.

mod diagram;
mod encoding;
mod sgf;
mod syntax;

use dashu_ratio::RBig;

use crate::Record;
pub(crate) use syntax::Node;

/// The most bytes in a file.
pub const MAX_FILE: usize = 16 << 20;

impl Record {
    /// Reads a file's bytes. An error begins with its place.
    pub fn read(bytes: &[u8]) -> Result<Record, String> {
        if bytes.len() > MAX_FILE {
            return Err(format!("it is larger than {}M", MAX_FILE >> 20));
        }
        let text = encoding::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        match syntax::start(&text) {
            Some(start) => sgf::record(syntax::main_line(&text, start)?),
            None => diagram::record(&text),
        }
    }
}

/// Reads a komi such as `6.5`, `6,5` or `-3`.
pub fn komi(text: &str) -> Result<RBig, String> {
    const MAX_DIGITS: usize = 9;
    zermelo_core::text::read_number(&text.replace(',', "."), MAX_DIGITS)
        .map_err(|_| format!("the komi must be a number such as 6.5, not {}", quoted(text)))
}

/// The start of a piece of the user's text, made safe for a message.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(20).collect::<String>())
}
