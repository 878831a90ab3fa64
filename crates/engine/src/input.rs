//! Users' files, or standard input for `-`, and the answers to their lines.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use zermelo_core::Context;
use zermelo_core::text::{TextFormat, TextReader};

use crate::error::Error;

/// A file that is about to be read.
pub struct InputFile {
    /// As messages give it.
    pub name: String,
    /// Its bytes.
    pub reader: Box<dyn Read + Send>,
    /// Its length, unless it is a pipe or a device.
    pub size: Option<u64>,
}

impl InputFile {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<InputFile, Error> {
        if path == Path::new("-") {
            let (name, reader) = ("standard input".into(), Box::new(io::stdin()));
            return Ok(InputFile { name, reader, size: None });
        }
        let name = format!("{path:?}");
        if path.is_dir() {
            return Err(Error::bad_input(format!("{name} is a folder, not a file")));
        }
        let file = File::open(path)
            .map_err(|error| Error::bad_input(format!("can't open {name}: {error}")))?;
        let size = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Ok(InputFile { name, reader: Box::new(file), size })
    }

    /// Hands the whole text to `parse`. An error names the file.
    pub fn parse<T>(
        self,
        format: &TextFormat,
        parse: impl FnOnce(String) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let text = TextReader::new(self.reader).read_all(format, self.size);
        text.map_err(Error::unread).and_then(parse).map_err(|error| error.at(&self.name))
    }
}

/// The text of a file that is to be shown and edited, whatever its format.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let mut reader = TextReader::new(bytes);
    while reader.read_more().map_err(Error::unreadable)? {}
    Ok(reader.text)
}

/// An input that fails once its job is stopped, so that endless input can't outlast Ctrl-C.
pub(crate) struct Stoppable<R> {
    input: R,
    context: Context,
}

impl<R> Stoppable<R> {
    pub fn new(input: R, context: &Context) -> Stoppable<R> {
        Stoppable { input, context: context.clone() }
    }
}

impl<R: Read> Read for Stoppable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.context.stopped() {
            Err(io::Error::other("interrupted"))
        } else {
            self.input.read(buffer)
        }
    }
}

/// The `input` of a line, with the fields of its answer or else an `error`.
pub fn with_input<'a, T: Serialize>(
    input: &'a str,
    result: &'a Result<T, Error>,
) -> impl Serialize {
    #[derive(Serialize)]
    struct Flat<'a, T> {
        input: &'a str,
        #[serde(flatten)]
        answer: Option<&'a T>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    }
    Flat { input, answer: result.as_ref().ok(), error: result.as_ref().err().map(Error::to_string) }
}
