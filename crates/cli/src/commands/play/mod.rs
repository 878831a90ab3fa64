//! `play`: a game against the computer, in the terminal.

mod money;
mod talk;
mod turns;
mod words;

use clap::{Args, Subcommand, ValueEnum};

use crate::subject::Subject;
use crate::{Failure, Run};
use talk::Talk;
use zermelo_engine::{BidGoal, BidMoney, BidOptions, BidRule, PlayOptions, Player};

/// The computer stops playing itself when a position arises this many times.
const REPETITIONS: u32 = 3;

// If it were deferred, its help would put the options for every command before those for money.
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

    #[command(flatten)]
    options: PlayOptions,

    /// The seed of the computer's choices [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Play for money: the higher bidder chooses each move
    #[arg(long, conflicts_with_all = ["style", "error_rate", "time", "libraries"], help_heading = MONEY)]
    bidding: bool,

    /// X's coins and O's [default: 100:100]
    #[arg(long, value_name = "A:B", requires = "bidding", allow_hyphen_values = true, help_heading = MONEY)]
    money: Option<BidMoney>,

    /// Who gets a winning bid, as for `bid`
    #[arg(long, value_name = "poorman|richman|TAX", default_value = "poorman", requires = "bidding", allow_hyphen_values = true, help_heading = MONEY)]
    rule: BidRule,

    /// What X must achieve
    #[arg(long, value_enum, default_value = "win", ignore_case = true, requires = "bidding", help_heading = MONEY)]
    goal: BidGoal,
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

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Play(args) = self;
        let (game, setup) = (run.game(&args.subject.game)?, args.subject.place.setup());
        let (mut resources, console) = (run.resources.clone(), run.console.clone());
        // The usual line of progress would give away the score.
        resources.on_progress(move |_| console.show_progress(|| "Thinking…".into()));
        let mut talk = Talk::new(run);

        let sheet = if args.bidding {
            let mut options = BidOptions::default();
            (options.rule, options.goal, options.money) =
                (args.rule.clone(), args.goal, args.money);
            let mut play = game.play_for_money(&setup, &options, &resources)?;
            let side = args.side.unwrap_or(Side::of(play.scoresheet().mover));
            money::converse(&mut talk, &mut play, side, &options)?;
            play.scoresheet()
        } else {
            let mut options = args.options.clone();
            options.seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
            let mut play = game.play(&setup, &options, &resources)?;
            let side = args.side.unwrap_or(Side::of(play.scoresheet().mover));
            turns::converse(&mut talk, &mut play, side, &options)?;
            play.scoresheet()
        };
        run.report(&sheet, || words::record(&sheet))
    }
}
