//! The command line.

mod network;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use zermelo_engine::{CostOptions, RecordsOptions, SolveOptions};

use crate::subject::Subject;
use crate::{commands, help};
pub use network::{Export, Map, Probe, Review, Sample};

/// Exact answers about two-player games.
#[derive(Parser)]
#[command(name = "zermelo", version, after_help = "Try: zermelo solve connect4")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Print one JSON object
    #[arg(long, global = true, help_heading = EVERYWHERE)]
    pub json: bool,

    /// Say on standard error why each strategy is tried or dropped
    #[arg(long, global = true, help_heading = EVERYWHERE)]
    pub verbose: bool,

    /// How many threads may work [default: all cores]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true, help_heading = EVERYWHERE)]
    pub threads: Option<usize>,

    /// The most memory to use, such as 512M or 4G [default: half of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes, allow_hyphen_values = true, help_heading = EVERYWHERE)]
    pub memory: Option<u64>,
}

const EVERYWHERE: &str = "Options for every command";

impl Cli {
    /// Reads the arguments, or else prints the help or what is wrong with them, and exits.
    pub fn read(args: &[OsString]) -> Cli {
        Cli::try_parse_from(args).unwrap_or_else(|error| match error.kind() {
            ErrorKind::DisplayHelp => {
                help::for_subcommand(Cli::command(), args).unwrap_or(error).exit()
            }
            _ => error.exit(),
        })
    }
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Prove who wins, and show the best move and the line of best play
    Solve(Solve),
    /// Find the truth of every position, and count them
    Map(Map),
    #[command(flatten)]
    Endgames(commands::endgames::Command),
    #[command(flatten)]
    Openings(commands::openings::Command),
    /// Look up a position and its moves in a stored network or a certificate
    Probe(Probe),
    /// Check a stored network or a certificate against its checksums and the rules
    Verify(commands::proofs::Verify),
    /// Find the longest win and the mutual zugzwangs of a stored network
    Records {
        /// A folder that `map` or `endgames` wrote
        dir: PathBuf,

        #[command(flatten)]
        options: RecordsOptions,
    },
    /// Write a stored network, or a branch of it, as CSV, JSON Lines, DOT or .efg; or a certificate as JSON Lines
    Export(Export),
    /// Prove random positions and their moves, and print JSON Lines
    Sample(Sample),
    /// Grade records of play: each mistake, what it lost, and the error rate
    Review(Review),
    #[command(flatten)]
    Values(commands::values::Command),
    #[command(flatten)]
    Thermographs(commands::thermographs::Command),
    #[command(flatten)]
    GoEndgame(commands::go_endgame::Command),
    #[command(flatten)]
    Bidding(commands::bidding::Command),
    #[command(flatten)]
    Payola(commands::payola::Command),
    #[command(flatten)]
    Proper(commands::proper::Command),
    #[command(flatten)]
    Play(commands::play::Command),
    #[command(flatten)]
    Protocols(commands::protocols::Command),
    #[cfg(feature = "serve")]
    #[command(flatten)]
    Serve(commands::serve::Command),
    #[command(flatten)]
    Report(commands::report::Command),
    #[command(flatten)]
    Check(commands::check::Command),
    /// Count the lines of play of a given length
    Perft(Perft),
    /// List the games, with their options and notation
    Games,
    /// Measure the leaves that negamax and alpha-beta visit, beside the formulas
    Cost(CostOptions),
    #[command(flatten)]
    Shell(commands::shell::Command),
}

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    pub subject: Subject,

    #[command(flatten)]
    pub options: SolveOptions,

    /// Solve each line of a file (- for standard input), and print JSON Lines
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    pub batch: Option<PathBuf>,

    /// Use a stored network or a certificate, or search on into an endgame library; may be repeated
    #[arg(long, value_name = "DIR")]
    pub library: Vec<PathBuf>,

    /// Share the proof among the workers of a Dask scheduler, such as tcp://head:8786
    #[arg(long, value_name = "ADDRESS")]
    pub scheduler: Option<String>,

    /// Replay the finished proof in --work on so many workers, such as 16,256, and show the speed-up
    #[arg(long, value_name = "N,…", value_delimiter = ',', requires = "work", conflicts_with_all = ["batch", "proof", "scheduler"])]
    pub simulate: Vec<usize>,
}

#[derive(Args)]
pub struct Perft {
    #[command(flatten)]
    pub subject: Subject,

    /// The length of the lines, in plies; a pass is a ply
    #[arg(allow_negative_numbers = true)]
    pub depth: u32,
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size, such as 512M or 4G";
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let shift = match unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit) {
        "" => 0,
        "K" => 10,
        "M" => 20,
        "G" => 30,
        "T" => 40,
        _ => return Err(EXPECTED),
    };
    let number =
        number.trim().parse::<f64>().ok().filter(|&number| number > 0.0).ok_or(EXPECTED)?;
    Ok((number * (1u64 << shift) as f64) as u64)
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use clap::FromArgMatches;
    use zermelo_engine as engine;

    use super::*;

    #[test]
    fn no_two_flags_clash() {
        Cli::command().debug_assert();
    }

    #[test]
    fn flags_have_the_defaults_of_the_library() {
        fn agree<T: Args + FromArgMatches + Debug>(arguments: &str, expected: T) {
            let command = T::augment_args(clap::Command::new("zermelo").no_binary_name(true));
            let matches = command.get_matches_from(arguments.split_whitespace());
            let read = T::from_arg_matches(&matches).unwrap();
            assert_eq!(format!("{read:?}"), format!("{expected:?}"));
        }
        agree("", SolveOptions::default());
        agree("", engine::MapOptions::default());
        agree("", engine::ReviewOptions::default());
        agree("", engine::ReportOptions::default());
        agree("", engine::CheckOptions::default());
        agree("", engine::PlayOptions::default());
        agree("", engine::BidOptions::default());
        agree("", engine::EconomistOptions::default());
        agree("--count 1 --plies 2..3", engine::SampleOptions::new(1, 2..=3));
        agree("--width 2 --height 3", CostOptions::new(2, 3, engine::Order::Random));
    }

    #[test]
    fn sizes_read_in_binary_units() {
        for (text, expected) in [
            ("512M", 512 << 20),
            ("4g", 4 << 30),
            ("1.5 GiB", 3 << 29),
            ("64MB", 64 << 20),
            ("4096", 4096),
        ] {
            assert_eq!(bytes(text), Ok(expected), "{text}");
        }
        for text in ["", "M", "-1G", "0", "12 parsecs", "nan", "1e9"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }
}
