//! `payola`.

mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use zermelo_engine::{OutputKind, PayolaOptions, PayolaSetup, SeasonResult, Theatres};

use crate::{Failure, Run, output};

/// Enough for the largest file that is allowed.
const MEMORY: u64 = 32 << 20;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Work out the bids for a game of Payola Diplomacy, and write the offer sheet
    Payola(Payola),
}

#[derive(Args)]
pub struct Payola {
    /// A position or theatres as TOML, or a position as a judge lists it (- for standard input)
    file: PathBuf,

    #[command(flatten)]
    setup: PayolaSetup,

    /// Move on a season, in every theatre or in the one named; may be repeated
    #[arg(long, value_name = "[THEATRE=]won|lost", value_parser = result)]
    after: Vec<(Option<String>, SeasonResult)>,

    #[command(flatten)]
    options: PayolaOptions,

    /// Draw the map in this file; or the chart, with --sweep or with no position
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Print only the offer sheet
    #[arg(long, conflicts_with = "json")]
    sheet: bool,
}

fn result(text: &str) -> Result<(Option<String>, SeasonResult), &'static str> {
    let (theatre, result) =
        text.rsplit_once('=').map_or((None, text), |(a, b)| (Some(a.into()), b));
    match result.trim().to_lowercase().as_str() {
        "won" => Ok((theatre, SeasonResult::Won)),
        "lost" => Ok((theatre, SeasonResult::Lost)),
        _ => Err("expected won or lost, or a theatre's own result, as in Tunis=lost"),
    }
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Payola(args) = self;
        if run.resources.memory.is_some_and(|memory| memory < MEMORY) {
            let why = format!("--memory is too small; this job needs {}M", MEMORY >> 20);
            return Err(zermelo_engine::Error::new(zermelo_engine::ErrorKind::TooLarge, why).into());
        }
        let mut theatres = Theatres::open_with(&args.file, &args.setup)?;
        for (theatre, result) in &args.after {
            theatres.advance(theatre.as_deref(), *result)?;
        }
        let mut options = args.options.clone();
        if args.svg.is_some() && !theatres.has_position() {
            options.sweep.get_or_insert_with(|| PayolaOptions::USUAL_SWEEP.into());
        }
        let chart = output(&args.svg, OutputKind::Svg)?;
        let advice = theatres.advise(&options)?;
        if let (Some(chart), Some(svg)) = (chart, advice.svg()) {
            chart.save(&svg)?;
        }
        if !args.sheet {
            return run.report(&advice, || text::advice(&advice));
        }
        text::cautions(&advice).iter().for_each(|caution| run.console.remark(caution));
        run.report(&advice, || text::orders(&advice))
    }
}
