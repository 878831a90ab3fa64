//! The JSON that the command writes in bulk. This crate is internal: the supported API is the
//! `zermelo` crate.
//!
//! serde's code is generic, and so is compiled in the crate that uses it. The command is not optimised,
//! and this crate is.

use std::io::{self, BufWriter, Write};

use zermelo_engine::{BatchEntry, GameReview, Heaps, Row, ValueAnswer, ValueEntry, ValueRow};

/// Where it is written.
pub type JsonOutput<'a> = BufWriter<dyn Write + 'a>;

/// A report that comes in long streams, or may be very large.
pub trait BulkJson {
    /// Writes its serde form.
    fn write_json(&self, output: &mut JsonOutput) -> io::Result<()>;
}

macro_rules! bulk_json {
    ($($report:ty),*) => {$(
        impl BulkJson for $report {
            fn write_json(&self, output: &mut JsonOutput) -> io::Result<()> {
                Ok(serde_json::to_writer(output, self)?)
            }
        }
    )*};
}

bulk_json!(BatchEntry, GameReview, Heaps, Row, ValueAnswer, ValueEntry, ValueRow);

/// Passes a file on as the inside of a JSON string, so that it need not be held in memory.
pub struct JsonString<'a> {
    /// It waits for the file's first bytes, as a refusal must print nothing.
    pub before: &'static [u8],
    /// Where the string goes.
    pub output: &'a mut dyn Write,
}

impl Write for JsonString<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut escaped = std::mem::take(&mut self.before).to_vec();
        for &byte in bytes {
            match byte {
                b'"' | b'\\' => escaped.extend([b'\\', byte]),
                b'\n' => escaped.extend(b"\\n"),
                ..b' ' => write!(escaped, "\\u{byte:04x}")?,
                _ => escaped.push(byte),
            }
        }
        self.output.write_all(&escaped).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
