//! Proper equilibria, and trees for Gambit.

mod efg;
mod text;

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde::Serialize;
use zermelo_engine::{ErrorKind, Game, ProperBoard, ProperFormat, ProperOptions};

use crate::input::Input;
use crate::subject::Place;
use crate::{Failure, Run};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Mix the perfect moves so as to gain the most from the opponent's mistakes
    Proper(Proper),
    /// Write a game, or a branch of it, as a tree in Gambit's .efg format
    Efg(efg::Efg),
}

#[derive(Args)]
pub struct Proper {
    /// Tic-tac-toe boards as ProperTicTacToe reads them; - is standard input [default: the empty board]
    #[arg(value_name = "FILE", conflicts_with_all = ["game", "position", "moves", "all", "format"])]
    files: Vec<PathBuf>,

    /// Any game without loops, by name (see `zermelo games`), or a game file: .toml, .kif, .json or .efg [default: tictactoe]
    #[arg(long)]
    game: Option<String>,

    #[command(flatten)]
    place: Place,

    #[command(flatten)]
    options: ProperOptions,

    /// Write both players' strategies for every position, after mistakes too
    #[arg(long)]
    all: bool,

    /// The form of --all [default: csv, or json with --json]
    #[arg(long, value_enum, ignore_case = true, requires = "all")]
    format: Option<ProperFormat>,
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        match self {
            Command::Proper(args) => args.run(run),
            Command::Efg(args) => args.run(run),
        }
    }
}

/// The JSON for one file.
#[derive(Serialize)]
struct Answer<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<String>,
    #[serde(flatten)]
    proper: Option<&'a zermelo_engine::Proper>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Proper {
    fn run(&self, run: &Run) -> Result<(), Failure> {
        if self.game.is_none() && self.place.given().is_none() && !self.all {
            return self.boards(run);
        }
        let game = run.game(self.game.as_deref().unwrap_or("tictactoe"))?;
        let (setup, options) = (self.place.setup(), &self.options);
        if self.all {
            if run.json && self.format == Some(ProperFormat::Csv) {
                let why = "--json and --format csv conflict; leave one out";
                return Err(Failure::BadInput(why.into()));
            }
            let format =
                if run.json { ProperFormat::Json } else { self.format.unwrap_or_default() };
            // It stays unlocked, since reports of progress flush it from other threads.
            let output = io::stdout();
            return Ok(game.write_proper(&setup, options, format, &run.streaming(), output)?);
        }
        let proper = game.proper(&setup, options, &run.resources)?;
        run.report(&proper, || text::proper(&proper, options.decimals))
    }

    /// Answers as ProperTicTacToe does. A bad file doesn't stop the others.
    fn boards(&self, run: &Run) -> Result<(), Failure> {
        if self.files.is_empty() {
            let board = ProperBoard::default();
            let proper = board.solve(&self.options, &run.resources)?;
            return run.report(&proper, || board.text(&proper));
        }
        let mut refused = 0;
        for path in &self.files {
            let input = Some(path.to_string_lossy().into_owned());
            match self.board(run, path) {
                Ok((board, proper)) => {
                    let answer = Answer { input, proper: Some(&proper), error: None };
                    run.report(&answer, || board.text(&proper))?;
                }
                Err(Failure::BadInput(why)) => {
                    if run.json {
                        run.console.json(&Answer {
                            input,
                            proper: None,
                            error: Some(why.clone()),
                        })?;
                    }
                    if self.files.len() == 1 {
                        return Err(Failure::BadInput(why));
                    }
                    run.console.complain(&why);
                    refused += 1;
                }
                Err(failure) => return Err(failure),
            }
        }
        match refused {
            0 => Ok(()),
            _ => Err(Failure::BadInput(format!(
                "no answer for {refused} of {} files",
                self.files.len()
            ))),
        }
    }

    fn board(
        &self,
        run: &Run,
        path: &Path,
    ) -> Result<(ProperBoard, zermelo_engine::Proper), Failure> {
        let hint =
            |name| format!("{name:?} is not a tic-tac-toe board; for the game, use --game {name}");
        let text = path.to_string_lossy();
        if Game::is_named_like_a_file(&text) || !path.exists() && Game::new(&text).is_ok() {
            return Err(Failure::BadInput(hint(text)));
        }
        let input = Input::open(path, &run.interrupt, run.console)
            .map_err(|why| Failure::BadInput(why.to_string()))?;
        let name = input.name.clone();
        let place = |error: zermelo_engine::Error| match error.kind() {
            ErrorKind::BadInput | ErrorKind::Io => Failure::BadInput(format!("{name}: {error}")),
            _ => error.into(),
        };
        let board = ProperBoard::read(input).map_err(place)?;
        for warning in board.warnings() {
            run.console.remark(&format_args!("warning: {name}, {warning}"));
        }
        let proper = board.solve(&self.options, &run.resources).map_err(place)?;
        Ok((board, proper))
    }
}
