//! Writes a game as a tree for Gambit.

use std::io::{self, Write};

use clap::Args;
use zermelo_engine::EfgOptions;

use crate::subject::Subject;
use crate::{Failure, Run};

#[derive(Args)]
pub struct Efg {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    options: EfgOptions,
}

impl Efg {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let (game, setup) = (run.game(&self.subject.game)?, self.subject.place.setup());
        // The output stays unlocked, since reports of progress flush it from other threads.
        let (options, mut output) = (&self.options, io::stdout());
        if !run.json {
            return Ok(game.write_efg(&setup, options, &run.streaming(), output)?);
        }
        let string = JsonString { before: b"{\"efg\":\"", output: &mut output };
        game.write_efg(&setup, options, &run.streaming(), string)?;
        Ok(output.write_all(b"\"}\n")?)
    }
}

/// Passes a file on as the inside of a JSON string, so that it need not be held in memory.
struct JsonString<W> {
    /// It waits for the file's first bytes, as a refusal must print nothing.
    before: &'static [u8],
    output: W,
}

impl<W: Write> Write for JsonString<W> {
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
