//! A file of lines that may be slow to come.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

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
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".to_owned() } else { format!("{path:?}") };
        let source: Box<dyn Read> = match File::open(path) {
            _ if is_stdin => Box::new(io::stdin()),
            Ok(_) if path.is_dir() => {
                return Err(Failure::BadInput(format!("{name} is a folder, not a file")));
            }
            Ok(file) => Box::new(file),
            Err(error) => return Err(Failure::BadInput(format!("can't open {name}: {error}"))),
        };
        Ok(Input { name, source, interrupt, console })
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A failure to write shows again at the next answer.
        let _ = self.console.flush();
        self.interrupt.during(true, || self.source.read(buffer))
    }
}
