//! `openings`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::args::Subject;
use crate::text::{counted, duration, grouped};
use crate::{Failure, Run};
use zermelo_engine::{Game, OpeningOptions, Openings};

#[derive(Subcommand)]
pub enum Command {
    /// Solve every position up to a ply into a library
    Openings(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,

    /// The last ply
    #[arg(allow_negative_numbers = true)]
    plies: u32,

    /// The library's folder: a new one, or that of an unfinished build
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Let the search use this stored network or library (repeatable)
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Openings(args) = self;
        let mut options = OpeningOptions::new(args.plies);
        (options.from, options.libraries) = (args.subject.place.setup(), args.library.clone());
        let openings =
            Game::open(&args.subject.game)?.openings(&options, &args.out, &run.resources)?;
        run.report(&openings, || {
            let Openings { positions, searched, seconds, .. } = openings;
            format!(
                "Solved {} up to ply {}; {} searched now, in {}.",
                counted(positions, "position", "positions"),
                args.plies,
                grouped(searched),
                duration(seconds)
            )
        })
    }
}
