//! Go endgames.

mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use zermelo_core::options;
use zermelo_engine::{GoColour, GoOptions, GoRecord, OutputKind};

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
    /// Take the position after N moves [default: the last, or 30 before it with --review]
    #[arg(long = "move", value_name = "N")]
    after_move: Option<usize>,
    /// Stones whose chains can't be captured
    #[arg(long, value_name = "POINTS")]
    safe: Vec<String>,
    /// Stones whose chains are lost
    #[arg(long, value_name = "POINTS")]
    dead: Vec<String>,
    /// Search these points in full, as one region (repeatable)
    #[arg(long, value_name = "POINTS")]
    region: Vec<String>,
    /// Pass over the marks in the file, such as a commentator's triangles
    #[arg(long)]
    ignore_marks: bool,
    /// Who wins every ko [default: show both where they differ]
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    komaster: Option<Side>,
    /// Use this komi, not the file's
    #[arg(long, value_name = "NUMBER", allow_hyphen_values = true)]
    komi: Option<String>,
    /// Whose turn it is, if not as the file says
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    to_move: Option<Side>,
    /// Say what each later move of the record lost
    #[arg(long)]
    review: bool,
    /// Open every follower, as a slow check on the top-down search
    #[arg(long)]
    bottom_up: bool,
    /// Write a picture of the board
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the record with its analysis
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    #[value(aliases = ["left", "b"])]
    Black,
    #[value(aliases = ["right", "w"])]
    White,
}

impl Side {
    fn colour(self) -> GoColour {
        match self {
            Side::Black => GoColour::Black,
            Side::White => GoColour::White,
        }
    }
}

impl GoEndgame {
    fn options(&self) -> GoOptions {
        options!(GoOptions {
            after_move: self.after_move,
            safe: self.safe.clone(),
            dead: self.dead.clone(),
            regions: self.region.clone(),
            ignore_marks: self.ignore_marks,
            komaster: self.komaster.map(Side::colour),
            komi: self.komi.clone(),
            mover: self.to_move.map(Side::colour),
            review: self.review,
            bottom_up: self.bottom_up,
        })
    }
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
        let endgame = GoRecord::open(&args.file)?.endgame(&args.options(), &run.resources)?;
        if let Some(picture) = picture {
            picture.save(&endgame.svg())?;
        }
        if let Some(record) = record {
            record.save(&endgame.sgf())?;
        }
        run.report(&endgame, || text::endgame(&endgame))
    }
}
