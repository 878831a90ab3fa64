//! Go endgames.

mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use zermelo_engine::{GoOptions, GoRecord, OutputKind};

use crate::{Failure, Run, output};

#[derive(Subcommand)]
pub enum Command {
    /// Value each play of a Go endgame, and forecast the result
    #[command(after_help = "POINTS are GTP names and rectangles, such as A1,C3:D5. In SGF a \
                            triangle marks a safe stone, a cross a dead one, and squares a region.")]
    GoEndgame(GoEndgame),
}

#[derive(Args)]
pub struct GoEndgame {
    /// An SGF file or a text diagram; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    options: GoOptions,
    /// Write a picture of the board
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the record with its analysis
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::GoEndgame(args) = self;
        if args.svg.is_some() && args.svg == args.sgf {
            return Err(Failure::BadInput("--svg and --sgf name the same file".into()));
        }
        let picture = output(&args.svg, OutputKind::Svg)?;
        let record = output(&args.sgf, OutputKind::Sgf)?;
        let record = record.map(|record| record.apart_from(&args.file)).transpose()?;
        let endgame = GoRecord::open(&args.file)?.endgame(&args.options, &run.resources)?;
        if let Some(picture) = picture {
            picture.save(&endgame.svg())?;
        }
        if let Some(record) = record {
            record.save(&endgame.sgf())?;
        }
        run.report(&endgame, || text::endgame(&endgame))
    }
}
