//! Thermographs and the Economist's game.

mod ledger;
mod text;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use zermelo_core::options;
use zermelo_engine::{
    Contestant, EconomistOptions, OutputKind, Referee, Role, ThermographMethod, ThermographOptions,
};

use super::values::{KomasterArg, expression};
use crate::input::Input;
use crate::{Failure, Run, output};

#[derive(Subcommand)]
pub enum Command {
    /// Draw what a game is worth at each tax, with its mean and temperature
    #[command(after_help = "Try: zermelo thermograph 'G = {1|H}; H = {G|0}; H'")]
    Thermograph(Thermograph),
    /// Play a sum of games by the Economist's rules, and print the ledger
    #[command(after_help = "Try: zermelo economist '{3|{2|1}} + {{10|2}|0}' --left human")]
    Economist(Economist),
}

#[derive(Args)]
pub struct Thermograph {
    /// A game, as for `value`; `-` is standard input
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Who wins every ko [default: show both if they differ]
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    komaster: Option<KomasterArg>,
    /// Write the picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Draw the scaffolds too
    #[arg(long)]
    scaffolds: bool,
    /// Say what it is worth at this tax, and whether it is active or dormant
    #[arg(long, value_name = "NUMBER", allow_hyphen_values = true)]
    tax: Option<String>,
    /// Class the followers as stable or not, and mainline or sideline
    #[arg(long)]
    followers: bool,
    /// List followers up to this many moves away
    #[arg(long, value_name = "N", requires = "followers", default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..=1000))]
    depth: u16,
    /// How to treat a follower that is just as hot as an ancestor
    #[arg(long, value_name = "AS", default_value = "stable")]
    semi_stable: SemiStable,
    /// Work straight from the game's tree, as one game, without its canonical form
    #[arg(long)]
    tree: bool,
    /// Which followers to open [default: top-down for Go and for --tree, where it will do]
    #[arg(long)]
    method: Option<Method>,
    /// Run both methods, and count the followers that top-down saves
    #[arg(long)]
    savings: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SemiStable {
    Stable,
    Unstable,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    TopDown,
    BottomUp,
}

#[derive(Args)]
pub struct Economist {
    /// A sum of games, as for `value`; `-` is standard input
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Who plays Left
    #[arg(long, value_name = "S", default_value = "sentestrat", ignore_case = true)]
    left: Player,
    /// Who plays Right
    #[arg(long, value_name = "S", default_value = "sentestrat", ignore_case = true)]
    right: Player,
    /// Who wins every ko [default: play both ways if the means differ]
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    komaster: Option<KomasterArg>,
    /// Play by turns without tax, and set each strategy's advice beside the exact result
    #[arg(long)]
    alternate: bool,
    /// Who starts alternating play
    #[arg(
        long,
        value_name = "SIDE",
        requires = "alternate",
        default_value = "left",
        ignore_case = true
    )]
    first: Side,
    /// Read a person's answers from this file, one to a line [default: standard input]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Player {
    Sentestrat,
    Hotstrat,
    Thermostrat,
    Human,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    Left,
    Right,
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        match self {
            Command::Thermograph(args) => args.run(run),
            Command::Economist(args) => args.run(run),
        }
    }
}

impl Thermograph {
    fn options(&self) -> ThermographOptions {
        options!(ThermographOptions {
            komaster: self.komaster.map(Into::into),
            tree: self.tree,
            method: self.method.map(|method| match method {
                Method::TopDown => ThermographMethod::TopDown,
                Method::BottomUp => ThermographMethod::BottomUp,
            }),
            scaffolds: self.scaffolds,
            tax: self.tax.clone(),
            followers: self.followers.then_some(self.depth.into()),
            semi_stable_is_unstable: self.semi_stable == SemiStable::Unstable,
            savings: self.savings,
        })
    }

    fn run(&self, run: &Run) -> Result<(), Failure> {
        let expression = expression(&self.expression)?;
        let picture = output(&self.svg, OutputKind::Svg)?;
        let report = zermelo_engine::thermograph(&expression, &self.options(), &run.resources)?;
        if let Some(picture) = picture {
            picture.save(&report.svg())?;
        }
        run.report(&report, || text::thermograph(&report, self.scaffolds))
    }
}

impl Economist {
    fn options(&self) -> EconomistOptions {
        let mut options = EconomistOptions::default();
        [options.left, options.right] = [self.left, self.right].map(|player| match player {
            Player::Sentestrat => Contestant::Sentestrat,
            Player::Hotstrat => Contestant::Hotstrat,
            Player::Thermostrat => Contestant::Thermostrat,
            Player::Human => Contestant::Human,
        });
        options.komaster = self.komaster.map(Into::into);
        options.alternate = self.alternate.then_some(match self.first {
            Side::Left => Role::Left,
            Side::Right => Role::Right,
        });
        options
    }

    fn run(&self, run: &Run) -> Result<(), Failure> {
        let options = self.options();
        if ![options.left, options.right].contains(&Contestant::Human) {
            if self.answers.is_some() {
                return Err(Failure::BadInput(
                    "--answers needs --left human or --right human".into(),
                ));
            }
            let ledger = zermelo_engine::economist(
                &expression(&self.expression)?,
                &options,
                &run.resources,
            )?;
            return run.report(&ledger, || ledger::ledger(&ledger));
        }
        let path = self.answers.as_deref().unwrap_or(Path::new("-"));
        let from_stdin = path == Path::new("-");
        if from_stdin && self.expression == "-" {
            let message =
                "standard input can't hold both the sum and the answers; use --answers FILE";
            return Err(Failure::BadInput(message.into()));
        }
        let mut referee = Referee::new(&expression(&self.expression)?, &options, &run.resources)?;
        let input = Input::open(path, &run.interrupt, run.console)?;
        let (name, at_terminal, mut told) =
            (input.name.clone(), from_stdin && io::stdin().is_terminal(), 0);
        if at_terminal {
            run.console
                .remark(&"Answer `auto` to do as Sentestrat would, or `finish` to let it play on.");
        }
        let played = referee.converse(
            input,
            |ledger, question| {
                if at_terminal {
                    run.console.remark(&ledger::question(&ledger.log[told..], question));
                    told = ledger.log.len();
                }
            },
            |error| {
                if at_terminal {
                    run.console.remark(error);
                }
                at_terminal
            },
        );
        match played {
            Err(error) if error.kind() == zermelo_engine::ErrorKind::BadInput => {
                Err(Failure::BadInput(format!("{name}: {error}")))
            }
            played => {
                played?;
                run.report(referee.ledger(), || ledger::ledger(referee.ledger()))
            }
        }
    }
}
