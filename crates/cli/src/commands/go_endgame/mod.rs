//! Go endgames, and life and death.

mod text;
mod tsumego;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use zermelo_engine::{GoEndgame, GoOptions, GoRecord, OutputKind, Tsumego, TsumegoOptions};

use crate::{Failure, Run, output};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Value each play of a Go endgame, and forecast the result
    #[command(after_help = "POINTS are GTP names and rectangles, such as A1,C3:D5. In SGF a \
                            triangle marks a safe stone, a cross a dead one, and squares a region.")]
    GoEndgame(Job<GoOptions>),
    /// Prove whether a group in Go lives, dies, or is a ko or a seki
    #[command(after_help = "POINTS are GTP names and rectangles, such as A1,C3:D5.")]
    Tsumego(Job<TsumegoOptions>),
}

#[derive(Args)]
pub struct Job<Options: Args> {
    /// An SGF file or a text diagram; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    options: Options,
    /// Write a picture of the board
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the record with its analysis
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
}

impl<Options: Args> Job<Options> {
    /// Checks the outputs, gets the answer, and saves its picture and its record.
    fn answer<Answer>(
        &self,
        run: &Run,
        ask: impl FnOnce(GoRecord, &Options) -> Result<Answer, zermelo_engine::Error>,
        [svg, sgf]: [fn(&Answer) -> String; 2],
    ) -> Result<Answer, Failure> {
        if self.svg.is_some() && self.svg == self.sgf {
            return Err(Failure::BadInput("--svg and --sgf name the same file".into()));
        }
        let picture = output(&self.svg, OutputKind::Svg)?;
        let record = output(&self.sgf, OutputKind::Sgf)?;
        let record = record.map(|record| record.apart_from(&self.file)).transpose()?;
        let answer = ask(GoRecord::open_within(&self.file, &run.resources)?, &self.options)?;
        if let Some(picture) = picture {
            picture.save(&svg(&answer))?;
        }
        if let Some(record) = record {
            record.save(&sgf(&answer))?;
        }
        Ok(answer)
    }
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        match self {
            Command::GoEndgame(job) => {
                let endgame = job.answer(
                    run,
                    |record, options| record.endgame(options, &run.resources),
                    [GoEndgame::svg, GoEndgame::sgf],
                )?;
                run.report(&endgame, || text::endgame(&endgame))
            }
            Command::Tsumego(job) => {
                let solved = job.answer(
                    run,
                    |record, options| record.tsumego(options, &run.resources),
                    [Tsumego::svg, Tsumego::sgf],
                )?;
                run.report(&solved, || tsumego::text(&solved))
            }
        }
    }
}
