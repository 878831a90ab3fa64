//! Auctions for each move.

mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use zermelo_core::options;
use zermelo_engine::{BidGoal, BidMode, BidMoney, BidOptions, BidRule, Game, OutputKind, Player};

use crate::args::Subject;
use crate::{Failure, Run, output};

/// The depth of a tree, in auctions, if none is given.
const DEPTH: u32 = 4;

#[derive(Subcommand)]
pub enum Command {
    /// Auction each move: the share of the money that wins, and each side's bid and move
    Bid(Bid),
}

#[derive(Args)]
pub struct Bid {
    #[command(flatten)]
    subject: Subject,

    /// Who gets a winning bid: the bank (poorman), the opponent (richman), or the bank this part of
    /// it, such as 0.25 or 1/4
    #[arg(
        long,
        value_name = "poorman|richman|TAX",
        default_value = "poorman",
        allow_hyphen_values = true
    )]
    rule: BidRule,

    /// What the winner of an auction gets
    #[arg(long, value_enum, default_value = "control", ignore_case = true)]
    mode: Mode,

    /// What X must achieve
    #[arg(long, value_enum, default_value = "win", ignore_case = true)]
    goal: Goal,

    /// X's coins and O's, such as 30:70: say who prevails, and what to bid in coins
    #[arg(long, value_name = "A:B", allow_hyphen_values = true)]
    money: Option<BidMoney>,

    /// Who holds the marker, which wins a tie and then changes hands
    #[arg(long, value_enum, default_value = "first", ignore_case = true, requires = "money")]
    marker: Side,

    /// Show the pruned tree
    #[arg(long)]
    tree: bool,

    /// Draw the pruned tree in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// The auctions to follow in the tree, at most 12 [default: 4]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    depth: Option<u32>,

    /// Give bounds only, without looking for exact fractions
    #[arg(long)]
    bounds: bool,

    /// Allow this many times the usual work on fractions, loops and whole coins
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    effort: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// He chooses the move, whoever's turn it is
    Control,
    /// He chooses which side moves, and that side makes a move of its own
    Own,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Goal {
    /// A win: a draw or endless play counts against X
    Win,
    /// At least a draw
    Draw,
}

impl From<Goal> for BidGoal {
    fn from(goal: Goal) -> BidGoal {
        match goal {
            Goal::Win => BidGoal::Win,
            Goal::Draw => BidGoal::Draw,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    /// X
    #[value(alias = "x")]
    First,
    /// O
    #[value(alias = "o")]
    Second,
}

impl Bid {
    /// A depth asks for the tree as text, unless it is for a picture.
    fn shows_tree(&self) -> bool {
        self.tree || self.depth.is_some() && self.svg.is_none()
    }

    fn options(&self) -> BidOptions {
        let mut money = self.money;
        if let (Some(money), Side::Second) = (&mut money, self.marker) {
            money.marker = Player::Second;
        }
        options!(BidOptions {
            rule: self.rule.clone(),
            mode: match self.mode {
                Mode::Control => BidMode::Control,
                Mode::Own => BidMode::Own,
            },
            goal: self.goal.into(),
            money,
            tree: self.depth.or((self.tree || self.svg.is_some()).then_some(DEPTH)),
            fractions: !self.bounds,
            effort: self.effort,
        })
    }
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Bid(args) = self;
        let (game, setup) = (Game::open(&args.subject.game)?, args.subject.place.setup());
        let (options, picture) = (args.options(), output(&args.svg, OutputKind::Svg)?);
        let mut report = game.bid(&setup, &options, &run.resources)?;
        if let (Some(picture), Some(tree)) = (picture, &report.tree) {
            picture.save(&tree.to_svg())?;
        }
        report.tree.take_if(|_| !args.shows_tree());
        run.report(&report, || text::report(&report, &options))
    }
}
