//! A file of lines that may be slow to come.

use std::io::{self, Read};
use std::path::Path;

use zermelo_engine::internal::InputFile;

use crate::Failure;
use crate::console::{Console, Interrupt};

/// Before each wait the answers so far go out, so that another program can hold a dialogue, and
/// during it Ctrl-C ends the command at once.
pub struct Input<'a> {
    /// As messages give it.
    pub name: String,
    source: Box<dyn Read>,
    interrupt: &'a Interrupt,
    console: &'a Console,
}

impl<'a> Input<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(
        path: &Path,
        interrupt: &'a Interrupt,
        console: &'a Console,
    ) -> Result<Input<'a>, Failure> {
        let InputFile { name, reader, .. } = InputFile::open(path)?;
        Ok(Input { name, source: reader, interrupt, console })
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A failure to write shows again at the next answer.
        let _ = self.console.flush();
        self.interrupt.during(true, || self.source.read(buffer))
    }
}
