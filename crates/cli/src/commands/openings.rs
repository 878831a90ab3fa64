//! `openings`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::subject::Subject;
use crate::text::{counted, duration, grouped};
use crate::{Failure, Run};
use zermelo_engine::{OpeningOptions, Openings};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Solve every position up to a ply into a library
    Openings(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    options: OpeningOptions,

    /// The library's folder: a new one, or that of an unfinished build
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Openings(args) = self;
        let mut options = args.options.clone();
        options.from = args.subject.place.setup();
        let openings =
            run.game(&args.subject.game)?.openings(&options, &args.out, &run.resources)?;
        run.report(&openings, || {
            let Openings { positions, searched, seconds, .. } = openings;
            format!(
                "Solved {} up to ply {}; {} searched now, in {}.",
                counted(positions, "position", "positions"),
                options.plies,
                grouped(searched),
                duration(seconds)
            )
        })
    }
}
