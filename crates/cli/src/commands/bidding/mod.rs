//! Auctions for each move.

mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use zermelo_engine::{BidOptions, OutputKind, Player};

use crate::subject::Subject;
use crate::{Failure, Run, output};

/// The depth of a tree, in auctions, if none is given.
const DEPTH: u32 = 4;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Auction each move: the share of the money that wins, and each side's bid and move
    Bid(Bid),
}

#[derive(Args)]
pub struct Bid {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    options: BidOptions,

    /// Who holds the marker, which wins a tie and then changes hands
    #[arg(long, value_enum, default_value = "first", ignore_case = true, requires = "money")]
    marker: Player,

    /// Show the pruned tree
    #[arg(long)]
    tree: bool,

    /// Draw the pruned tree in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Bid {
    /// A depth asks for the tree as text, unless it is for a picture.
    fn shows_tree(&self) -> bool {
        self.tree || self.options.tree.is_some() && self.svg.is_none()
    }

    fn options(&self) -> BidOptions {
        let mut options = self.options.clone();
        if let Some(money) = &mut options.money {
            money.marker = self.marker;
        }
        options.tree = options.tree.or((self.tree || self.svg.is_some()).then_some(DEPTH));
        options
    }
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Bid(args) = self;
        let (game, setup) = (run.game(&args.subject.game)?, args.subject.place.setup());
        let (options, picture) = (args.options(), output(&args.svg, OutputKind::Svg)?);
        let mut report = game.bid(&setup, &options, &run.resources)?;
        if let (Some(picture), Some(tree)) = (picture, &report.tree) {
            picture.save(&tree.to_svg())?;
        }
        report.tree.take_if(|_| !args.shows_tree());
        run.report(&report, || text::report(&report, &options))
    }
}
