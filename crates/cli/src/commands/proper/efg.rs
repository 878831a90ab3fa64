//! Writes a game as a tree for Gambit.

use std::io::{self, Write};

use clap::Args;
use zermelo_engine::EfgOptions;
use zermelo_json::JsonString;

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
