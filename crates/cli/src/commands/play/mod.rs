//! `play`: a game against the computer, in the terminal.

mod money;
mod talk;
mod turns;
mod words;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand, ValueEnum};

use super::bidding::Goal;
use crate::args::{Subject, seconds};
use crate::{Failure, Run};
use talk::Talk;
use zermelo_core::options;
use zermelo_engine::{BidMoney, BidOptions, BidRule, Game, PlayOptions, PlayStyle, Player};

/// The computer stops playing itself when a position arises this many times.
const REPETITIONS: u32 = 3;

#[derive(Subcommand)]
pub enum Command {
    /// Play against the computer, with hints and undo
    #[command(after_help = "Try: zermelo play connect4:5x4 --errors 20%")]
    Play(Play),
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    subject: Subject,

    /// The side that you play [default: the one to move]
    #[arg(long, value_enum, ignore_case = true)]
    side: Option<Side>,

    /// How the computer chooses among the best moves
    #[arg(long, value_enum, default_value = "perfect", ignore_case = true)]
    opponent: Style,

    /// How often the computer gives up value on purpose, such as 0.2 or 20%
    #[arg(long, value_name = "RATE", value_parser = rate, default_value = "0", allow_hyphen_values = true)]
    errors: f64,

    /// About the most time for a move or a hint; without a proof, it plays by an estimate
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "3", allow_negative_numbers = true)]
    time: Duration,

    /// The seed of the computer's choices [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Play from a stored network or library; may be repeated
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,

    /// Play for money: the higher bidder chooses each move
    #[arg(long, conflicts_with_all = ["opponent", "errors", "time", "library"], help_heading = MONEY)]
    bidding: bool,

    /// X's coins and O's [default: 100:100]
    #[arg(long, value_name = "A:B", requires = "bidding", allow_hyphen_values = true, help_heading = MONEY)]
    money: Option<BidMoney>,

    /// Who gets a winning bid, as for `bid`
    #[arg(long, value_name = "poorman|richman|TAX", default_value = "poorman", requires = "bidding", allow_hyphen_values = true, help_heading = MONEY)]
    rule: BidRule,

    /// What X must achieve
    #[arg(long, value_enum, default_value = "win", ignore_case = true, requires = "bidding", help_heading = MONEY)]
    goal: Goal,
}

const MONEY: &str = "Playing for money";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Side {
    /// X
    #[value(alias = "x")]
    First,
    /// O
    #[value(alias = "o")]
    Second,
    /// Both: the computer only gives hints
    Both,
    /// Neither: the computer plays itself
    None,
}

impl Side {
    fn of(player: Player) -> Side {
        if player == Player::First { Side::First } else { Side::Second }
    }

    fn includes(self, player: Player) -> bool {
        self == Side::Both || self == Side::of(player)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    /// At random among the quickest wins, the draws or the slowest losses
    Perfect,
    /// By the proper equilibrium, which best punishes mistakes
    Proper,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |part| (part, 100.0));
    let rate = number.trim().parse::<f64>().ok().map(|number| number / whole);
    rate.filter(|rate| (0.0..=1.0).contains(rate))
        .ok_or("expected a rate from 0 to 1, such as 0.2 or 20%")
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Play(args) = self;
        let (game, setup) = (Game::open(&args.subject.game)?, args.subject.place.setup());
        let (mut resources, console) = (run.resources.clone(), run.console.clone());
        // The usual line of progress would give away the score.
        resources.on_progress(move |_| console.show_progress(|| "Thinking…".into()));
        let mut talk = Talk::new(run);

        let sheet = if args.bidding {
            let options = options!(BidOptions {
                rule: args.rule.clone(),
                goal: args.goal.into(),
                money: args.money,
            });
            let mut play = game.play_for_money(&setup, &options, &resources)?;
            let side = args.side.unwrap_or(Side::of(play.scoresheet().mover));
            money::converse(&mut talk, &mut play, side, &options)?;
            play.scoresheet()
        } else {
            let options = options!(PlayOptions {
                style: match args.opponent {
                    Style::Perfect => PlayStyle::Perfect,
                    Style::Proper => PlayStyle::Proper,
                },
                error_rate: args.errors,
                time: args.time,
                seed: args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
                libraries: args.library.clone(),
            });
            let mut play = game.play(&setup, &options, &resources)?;
            let side = args.side.unwrap_or(Side::of(play.scoresheet().mover));
            turns::converse(&mut talk, &mut play, side, &options)?;
            play.scoresheet()
        };
        run.report(&sheet, || words::record(&sheet))
    }
}
