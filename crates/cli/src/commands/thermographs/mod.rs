//! Thermographs and the Economist's game.

mod ledger;
mod text;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use zermelo_engine::internal::SemiStable;
use zermelo_engine::{Contestant, EconomistOptions, OutputKind, Referee, Role, ThermographOptions};

use super::values::expression;
use crate::input::Input;
use crate::{Failure, Run, output};

#[derive(Subcommand)]
#[command(defer = true)]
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
    #[command(flatten)]
    options: ThermographOptions,
    /// Write the picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Class the followers as stable or not, and mainline or sideline
    #[arg(long)]
    followers: bool,
    /// List followers up to this many moves away
    #[arg(long, value_name = "N", requires = "followers", default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..=1000))]
    depth: u16,
    /// How to treat a follower that is just as hot as an ancestor
    #[arg(long, value_name = "AS", default_value = "stable")]
    semi_stable: SemiStable,
}

#[derive(Args)]
pub struct Economist {
    /// A sum of games, as for `value`; `-` is standard input
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    #[command(flatten)]
    options: EconomistOptions,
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
    first: Role,
    /// Read a person's answers from this file, one to a line [default: standard input]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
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
        let mut options = self.options.clone();
        options.followers = self.followers.then_some(self.depth.into());
        options.semi_stable_is_unstable = self.semi_stable == SemiStable::Unstable;
        options
    }

    fn run(&self, run: &Run) -> Result<(), Failure> {
        let expression = expression(&self.expression, run)?;
        let picture = output(&self.svg, OutputKind::Svg)?;
        let report = zermelo_engine::thermograph(&expression, &self.options(), &run.resources)?;
        if let Some(picture) = picture {
            picture.save(&report.svg())?;
        }
        run.report(&report, || text::thermograph(&report, self.options.scaffolds))
    }
}

impl Economist {
    fn options(&self) -> EconomistOptions {
        let mut options = self.options.clone();
        options.alternate = self.alternate.then_some(self.first);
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
                &expression(&self.expression, run)?,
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
        let mut referee =
            Referee::new(&expression(&self.expression, run)?, &options, &run.resources)?;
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
