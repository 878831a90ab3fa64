//! The `zermelo` command: it reads arguments, calls the library, and prints the report.

mod args;
mod commands;
mod console;
mod help;
mod input;
mod subject;
mod text;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use serde::Serialize;
use zermelo_engine::internal::{Cluster, is_certificate};
use zermelo_engine::{
    ErrorKind, Game, Network, OutputFile, OutputKind, Phase, Resources, Setup, Solver,
};
use zermelo_json::BulkJson;

use crate::args::{Cli, Command};
use crate::console::{Console, Interrupt};
use crate::input::Input;

/// Why the command ends without a full answer.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Library(#[from] zermelo_engine::Error),
    #[error("{0}")]
    BadInput(String),
    #[error("can't write the output: {0}")]
    Output(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}

/// Runs the command as the whole work of a process, and gives its exit status. It takes over
/// Ctrl-C, and may end the process. It is for the binary and the Python wheel, and is not API.
pub fn run_command(args: impl IntoIterator<Item = OsString>) -> u8 {
    run_command_with(args, None)
}

/// Reaches the scheduler at an address, whose workers will solve a game within these resources.
type Connect = fn(&str, &Game, &Resources) -> Result<Box<dyn Cluster>, zermelo_engine::Error>;

/// As [`run_command`], for the wheel, which can reach a cluster.
pub fn run_command_with(args: impl IntoIterator<Item = OsString>, connect: Option<Connect>) -> u8 {
    let cli = Cli::read(&Vec::from_iter(args));
    let (console, interrupt) = (Console::new(), Interrupt::watch());
    let mut resources = Resources::default();
    resources.threads = cli.threads;
    resources.memory = cli.memory;
    resources.stop = interrupt.stop();
    let watcher = console.clone();
    resources.on_progress(move |progress| watcher.show_progress(|| text::progress(progress)));
    if cli.verbose {
        console.show_reasons();
    }
    let listener = console.clone();
    resources.on_notice(move |text| listener.remark(&format_args!("note: {text}")));

    let result = Run { json: cli.json, console: &console, interrupt, resources, connect }
        .command(&cli.command);
    let (status, failure) = match console.flush().map_err(Failure::from).and(result) {
        Ok(()) => return 0,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return 0;
        }
        Err(Failure::Library(error)) if error.kind() == ErrorKind::ClosedPipe => {
            return 0;
        }
        Err(Failure::Library(error)) if error.kind() == ErrorKind::BadInput => (2, error.into()),
        Err(failure @ Failure::BadInput(_)) => (2, failure),
        Err(failure) => (1, failure),
    };
    console.complain(&failure);
    status
}

struct Run<'a> {
    json: bool,
    console: &'a Console,
    interrupt: Interrupt,
    resources: Resources,
    connect: Option<Connect>,
}

impl Run<'_> {
    fn report(
        &self,
        report: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        Ok(self.console.report(self.json, report, text)?)
    }

    /// The same for a report that comes in long streams, or may be very large.
    fn bulk_report(
        &self,
        report: &dyn BulkJson,
        text: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        if self.json { Ok(self.console.bulk_json(report)?) } else { self.report(&(), text) }
    }

    /// A built-in game, or one from a file, which is read within the memory allowed.
    fn game(&self, name: &str) -> Result<Game, zermelo_engine::Error> {
        Game::open_within(name, &self.resources)
    }

    /// For a job that writes on standard output as it goes. On a terminal its lines are progress
    /// enough, and a status line would break into them.
    fn streaming(&self) -> Resources {
        let mut resources = self.resources.clone();
        if io::stdout().is_terminal() {
            let console = self.console.clone();
            resources.on_progress(move |progress| match progress.phase {
                Phase::Writing => console.hide_progress(),
                _ => console.show_progress(|| text::progress(progress)),
            });
        }
        resources
    }

    fn command(&self, command: &Command) -> Result<(), Failure> {
        let resources = &self.resources;
        match command {
            Command::Solve(args) => {
                self.with_solver(&args.subject.game, &args.library, |game, solver| {
                    self.connect(args, solver)?;
                    if let Some(path) = &args.batch {
                        return self.batch(args, path, solver);
                    }
                    let setup = args.subject.place.setup();
                    if let (Some(work), [_, ..]) = (&args.options.work, &args.simulate[..]) {
                        return self.simulate(&args.simulate, (&setup, work), solver);
                    }
                    let (board, solution) =
                        (game.draw(&setup)?, solver.solve(&setup, &args.options)?);
                    self.report(&solution, || text::solution(&solution, &board))
                })
            }
            Command::Map(args) => {
                let (game, setup) = (self.game(&args.subject.game)?, args.subject.place.setup());
                if args.estimate {
                    let estimate = game.estimate(&setup, &args.options, resources)?;
                    return self.report(&estimate, || text::estimate(&estimate));
                }
                let (board, map) =
                    (game.draw(&setup)?, game.map(&setup, &args.options, resources)?);
                self.report(&map, || text::map(&map, &board))
            }
            Command::Endgames(command) => command.run(self),
            Command::Openings(command) => command.run(self),
            Command::Probe(args) if is_certificate(&args.dir) => self.probe_certificate(args),
            Command::Export(args) if is_certificate(&args.dir) => self.export_certificate(args),
            Command::Probe(args) => {
                let mut network = Network::open(&args.dir)?;
                let setup = args.place.given().unwrap_or_else(|| network.start().clone());
                let (board, row) = (network.game().draw(&setup)?, network.probe(&setup)?);
                self.report(&row, || text::probe(&row, &board))
            }
            Command::Verify(command) => command.run(self),
            Command::Records { dir, options } => {
                let mut network = Network::open(dir)?;
                let records = network.records(options, resources)?;
                let board = records
                    .longest
                    .as_ref()
                    .map(|longest| network.game().draw(&Setup::position(&longest.position)));
                let board = board.transpose()?.unwrap_or_default();
                self.report(&records, || text::records(&records, &board, options.lasting))
            }
            Command::Export(args) => Ok(Network::open(&args.dir)?.export(
                &args.options(self.json)?,
                &self.streaming(),
                io::stdout(),
            )?),
            Command::Sample(args) => {
                self.with_solver(&args.subject.game, &args.library, |_, solver| {
                    self.sample(args, solver)
                })
            }
            Command::Review(args) => {
                self.with_solver(&args.subject.game, &args.library, |_, solver| {
                    commands::review::run(self, args, solver)
                })
            }
            Command::Values(command) => command.run(self),
            Command::Thermographs(command) => command.run(self),
            Command::GoEndgame(command) => command.run(self),
            Command::Bidding(command) => command.run(self),
            Command::Payola(command) => command.run(self),
            Command::Proper(command) => command.run(self),
            Command::Play(command) => command.run(self),
            Command::Protocols(command) => command.run(self),
            #[cfg(feature = "serve")]
            Command::Serve(command) => command.run(self),
            Command::Report(command) => command.run(self),
            Command::Check(command) => command.run(self),
            Command::Shell(command) => command.run(self, Cli::command()),
            Command::Perft(args) => {
                let perft = self.game(&args.subject.game)?.perft(
                    &args.subject.place.setup(),
                    args.depth,
                    resources,
                )?;
                self.report(&perft, || text::perft(&perft, args.depth))
            }
            Command::Games => {
                #[derive(Serialize)]
                struct Games {
                    games: Vec<zermelo_engine::GameInfo>,
                }
                let list = Games { games: zermelo_engine::games() };
                self.report(&list, || text::games(&list.games))
            }
            Command::Cost(options) => {
                let cost = zermelo_engine::cost(options, resources)?;
                self.report(&cost, || text::cost(&cost))
            }
        }
    }

    /// Runs work that has something to report even if Ctrl-C stops it.
    fn with_solver(
        &self,
        game: &str,
        libraries: &[PathBuf],
        work: impl FnOnce(&Game, &mut Solver) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let game = self.game(game)?;
        let mut solver = game.solver(&self.resources)?;
        libraries.iter().try_for_each(|folder| solver.add_library(folder))?;
        let result = self.interrupt.during(false, || work(&game, &mut solver));
        if self.interrupt.happened() { Err(Failure::Interrupted) } else { result }
    }

    fn batch(&self, args: &args::Solve, path: &Path, solver: &mut Solver) -> Result<(), Failure> {
        let input = Input::open(path, &self.interrupt, self.console)?;
        let (name, mut lines, mut bad_lines) = (input.name.clone(), 0, 0);
        for entry in solver.batch(input, &args.options)? {
            let entry = entry?;
            self.console.bulk_json(&entry)?;
            lines += 1;
            if let Err(error) = entry.result {
                if error.kind() != ErrorKind::BadInput {
                    return Err(error.into());
                }
                self.console.complain(&format_args!("{name}, {error}"));
                bad_lines += 1;
            }
        }
        unanswered(&name, bad_lines, lines)
    }

    fn sample(&self, args: &args::Sample, solver: &mut Solver) -> Result<(), Failure> {
        let mut sample = solver.sample(&args.options())?;
        let result = sample.try_for_each(|row| Ok(self.console.bulk_json(&row?)?));
        if sample.skipped() > 0 {
            let skipped = text::counted(sample.skipped(), "position", "positions");
            self.console.remark(&format_args!("skipped {skipped} not proved in time"));
        }
        result
    }
}

/// The file that an option names, if it is given.
fn output(path: &Option<PathBuf>, kind: OutputKind) -> Result<Option<OutputFile>, Failure> {
    Ok(path.as_ref().map(|path| OutputFile::new(path, kind)).transpose()?)
}

fn unanswered(file: &str, bad_lines: usize, lines: usize) -> Result<(), Failure> {
    let lines = text::counted(lines as u64, "line", "lines");
    if bad_lines == 0 {
        Ok(())
    } else {
        Err(Failure::BadInput(format!("{file}: no answer for {bad_lines} of {lines}")))
    }
}
