//! The arguments of the commands for networks and ground truth.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use zermelo_core::options;

use super::{Place, Subject, seconds};

#[derive(Args)]
pub struct Map {
    #[command(flatten)]
    pub subject: Subject,

    /// Count rotations and reflections as different positions
    #[arg(long)]
    no_symmetry: bool,

    /// How to hold the positions [default: whichever suits]
    #[arg(long, value_enum, ignore_case = true)]
    method: Option<Method>,

    /// Only guess the size, and suggest a board that fits
    #[arg(long, conflicts_with_all = ["out", "method"])]
    pub estimate: bool,

    /// Store the network in this folder; the same command resumes a stopped build
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Explored,
    Indexed,
}

impl Map {
    pub fn options(&self) -> zermelo_engine::MapOptions {
        options!(zermelo_engine::MapOptions {
            symmetry: !self.no_symmetry,
            method: self.method.map(|method| match method {
                Method::Explored => zermelo_engine::Method::Explored,
                Method::Indexed => zermelo_engine::Method::Indexed,
            }),
            out: self.out.clone(),
        })
    }
}

#[derive(Args)]
pub struct Probe {
    /// A folder that `map --out` wrote
    pub dir: PathBuf,

    #[command(flatten)]
    pub place: Place,
}

#[derive(Args)]
pub struct Export {
    /// A folder that `map --out` wrote
    pub dir: PathBuf,

    /// The form of the output [default: csv, or jsonl with --json]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Write every rotation and reflection too
    #[arg(long)]
    expand_symmetry: bool,

    #[command(flatten)]
    place: Place,

    /// Write only the positions within this many plies
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    depth: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    Jsonl,
    Dot,
    Efg,
}

impl Export {
    pub fn options(&self, json: bool) -> Result<zermelo_engine::ExportOptions, crate::Failure> {
        if json && !matches!(self.format, None | Some(Format::Jsonl)) {
            return Err(crate::Failure::BadInput(
                "--json and that --format conflict; leave one out".into(),
            ));
        }
        Ok(options!(zermelo_engine::ExportOptions {
            format: match self.format.unwrap_or(if json { Format::Jsonl } else { Format::Csv }) {
                Format::Csv => zermelo_engine::ExportFormat::Csv,
                Format::Jsonl => zermelo_engine::ExportFormat::JsonLines,
                Format::Dot => zermelo_engine::ExportFormat::Dot,
                Format::Efg => zermelo_engine::ExportFormat::Efg,
            },
            expand_symmetry: self.expand_symmetry,
            branch: self.place.given(),
            depth: self.depth,
        }))
    }
}

#[derive(Args)]
pub struct Sample {
    #[command(flatten)]
    pub subject: Subject,

    /// How many positions
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    count: u64,

    /// How many random plies lead to each, both ends included
    #[arg(long, value_name = "A..B", value_parser = plies, allow_hyphen_values = true)]
    plies: RangeInclusive<u32>,

    /// The seed of the random games
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Take positions from one side of a fixed split by symmetry class
    #[arg(long, value_enum, ignore_case = true)]
    split: Option<Split>,

    /// The part of all positions that the split keeps for testing [default: 0.2]
    #[arg(long, value_name = "PART", requires = "split", allow_negative_numbers = true)]
    test_share: Option<f64>,

    /// Skip a position that takes longer to prove [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,

    /// Use a stored network; may be repeated
    #[arg(long, value_name = "DIR")]
    pub library: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Split {
    Train,
    Test,
}

impl Sample {
    pub fn options(&self) -> zermelo_engine::SampleOptions {
        let mut options = zermelo_engine::SampleOptions::new(self.count, self.plies.clone());
        options.seed = self.seed;
        options.from = self.subject.place.setup();
        options.split = self.split.map(|split| match split {
            Split::Train => zermelo_engine::Split::Train,
            Split::Test => zermelo_engine::Split::Test,
        });
        options.test_share = self.test_share.unwrap_or(options.test_share);
        options.time = self.time.unwrap_or(options.time);
        options
    }
}

#[derive(Args)]
pub struct Review {
    #[command(flatten)]
    pub subject: Subject,

    /// One move list to a line; - is standard input
    pub file: PathBuf,

    /// Grade each record back to the first position that takes longer to prove [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,

    /// Use a stored network; may be repeated
    #[arg(long, value_name = "DIR")]
    pub library: Vec<PathBuf>,
}

impl Review {
    pub fn options(&self) -> zermelo_engine::ReviewOptions {
        let mut options = zermelo_engine::ReviewOptions::default();
        options.from = self.subject.place.setup();
        options.time = self.time.unwrap_or(options.time);
        options
    }
}

fn plies(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let ends = least.trim().parse().and_then(|least| Ok(least..=most.trim().parse()?));
    ends.map_err(|_| "expected a range of plies, such as 10..20, or one number")
}
