//! The Universal Chess Interface. This thread reads commands while another searches.

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{env, io, panic};

use zermelo_engine::internal::Lines;
use zermelo_engine::{Error, Game, Resources, Setup, Solver};

use super::clock::OVERHEAD;
use super::uci_search::{Limits, Search, Signal};
use crate::Failure;
use crate::console::Console;

/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// The option `Hash`, in MiB. Match runners start many engines, so none takes half the machine.
const HASH: (u64, u64, u64) = (16, 1024, 1 << 25);
const MAX_THREADS: u64 = 1024;
const MAX_VARIATIONS: u64 = 256;
const MAX_OVERHEAD: u64 = 10_000;

const COMMANDS: [&str; 11] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
];

struct Running {
    thread: JoinHandle<Solver>,
    signals: Sender<Signal>,
    /// Whether only the controller can end it.
    is_endless: bool,
    is_pondering: bool,
}

struct Session<'a> {
    console: &'a Console,
    game: Game,
    resources: Resources,
    libraries: Vec<PathBuf>,
    /// None while a search has it, or after an option has changed.
    solver: Option<Solver>,
    running: Option<Running>,
    /// None after a position that was refused, so that no move is given for an earlier one.
    setup: Option<Setup>,
    variations: usize,
    overhead: Duration,
}

pub fn serve(
    libraries: &[PathBuf],
    mut resources: Resources,
    console: &Console,
) -> Result<(), Failure> {
    resources.memory.get_or_insert(HASH.1 << 20);
    let mut session = Session {
        console,
        game: Game::new("chess")?,
        resources,
        libraries: libraries.to_vec(),
        solver: None,
        running: None,
        setup: Some(Setup::start()),
        variations: 1,
        overhead: OVERHEAD,
    };
    session.solver = Some(session.new_solver(libraries)?);
    let mut lines = Lines::new(io::stdin());
    while let Some(line) = lines.read().map_err(Error::unreadable)? {
        // The protocol has unknown words skipped, and the rest of the line read.
        let words = line.text.split_whitespace().skip_while(|word| !COMMANDS.contains(word));
        let result = match words.collect::<Vec<_>>()[..] {
            ["quit", ..] => {
                session.signal(Signal::Stop);
                break;
            }
            ["position", ..] if line.too_long => {
                session.setup = None;
                Err(Failure::BadInput("the position's line is too long".into()))
            }
            [name, ref arguments @ ..] => session.obey(name, arguments),
            [] => Ok(()),
        };
        match result {
            Err(Failure::Output(error)) => return Err(error.into()),
            Err(failure) => session.complain(&failure)?,
            Ok(()) => {}
        }
    }
    session.finish();
    Ok(())
}

impl Session<'_> {
    fn complain(&self, failure: &Failure) -> io::Result<()> {
        self.console.send(&format!("info string error: {failure}").replace('\n', " "))
    }

    fn obey(&mut self, name: &str, arguments: &[&str]) -> Result<(), Failure> {
        match name {
            "uci" => self.console.send(&self.introduction())?,
            "isready" => self.console.send("readyok")?,
            "setoption" => self.set_option(arguments)?,
            "position" => self.set_position(arguments)?,
            "go" => {
                if let Err(failure) = self.go(arguments) {
                    self.complain(&failure)?;
                    self.console.send("bestmove (none)")?;
                }
            }
            "stop" => self.signal(Signal::Stop),
            "ponderhit" => self.signal(Signal::PonderHit),
            // What is proved stays true in a new game, so nothing is forgotten.
            _ => {}
        }
        Ok(())
    }

    fn introduction(&self) -> String {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let threads = self.resources.threads.unwrap_or_else(cores);
        let hash = (self.resources.memory.unwrap_or_default() >> 20).clamp(HASH.0, HASH.2);
        let libraries = env::join_paths(&self.libraries).ok().filter(|paths| !paths.is_empty());
        let libraries = libraries.unwrap_or("<empty>".into());
        let spin = |name: &str, default: u64, min: u64, max: u64| {
            format!("option name {name} type spin default {default} min {min} max {max}")
        };
        [
            concat!("id name Zermelo ", env!("CARGO_PKG_VERSION")).into(),
            "id author the Zermelo developers".into(),
            spin("Threads", threads as u64, 1, MAX_THREADS),
            spin("Hash", hash, HASH.0, HASH.2),
            spin("MultiPV", 1, 1, MAX_VARIATIONS),
            spin("Move Overhead", OVERHEAD.as_millis() as u64, 0, MAX_OVERHEAD),
            "option name Ponder type check default false".into(),
            format!("option name Library type string default {}", libraries.display()),
            "uciok".into(),
        ]
        .join("\n")
    }

    fn set_option(&mut self, arguments: &[&str]) -> Result<(), Failure> {
        let words = arguments.strip_prefix(&["name"]).unwrap_or(arguments);
        let mut parts = words.splitn(2, |&word| word == "value").map(|part| part.join(" "));
        let (name, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let spin = |min: u64, max: u64| match value.parse::<u64>() {
            Ok(number) => Ok(number.clamp(min, max)),
            Err(_) => Err(Failure::BadInput(format!("{name} takes a number, not {value:?}"))),
        };
        self.finish();
        match &*name.to_ascii_lowercase() {
            "multipv" => self.variations = spin(1, MAX_VARIATIONS)? as usize,
            "move overhead" => self.overhead = Duration::from_millis(spin(0, MAX_OVERHEAD)?),
            "threads" => {
                (self.resources.threads, self.solver) =
                    (Some(spin(1, MAX_THREADS)? as usize), None);
            }
            "hash" => {
                (self.resources.memory, self.solver) = (Some(spin(HASH.0, HASH.2)? << 20), None)
            }
            "library" => {
                let is_named = |path: &PathBuf| !matches!(path.to_str(), Some("" | "<empty>"));
                let libraries: Vec<_> = env::split_paths(&value).filter(is_named).collect();
                (self.solver, self.libraries) = (Some(self.new_solver(&libraries)?), libraries);
            }
            "ponder" | "uci_analysemode" => {}
            _ => return Err(Failure::BadInput(format!("there is no option {name:?}"))),
        }
        Ok(())
    }

    fn new_solver(&self, libraries: &[PathBuf]) -> Result<Solver, Error> {
        let mut solver = self.game.solver(&self.resources)?;
        libraries.iter().try_for_each(|folder| solver.add_library(folder))?;
        Ok(solver)
    }

    fn set_position(&mut self, arguments: &[&str]) -> Result<(), Failure> {
        self.setup = None;
        let mut parts = arguments.splitn(2, |&word| word == "moves");
        let start = match parts.next().unwrap_or_default() {
            ["startpos", ..] => Setup::start(),
            ["fen", fields @ ..] => Setup::position(fields.join(" ")),
            _ => return Err(Failure::BadInput("a position begins with startpos or fen".into())),
        };
        let setup = start.play(&parts.next().unwrap_or_default().join(" "));
        self.setup = Some(Setup::position(self.game.standing(&setup)?.position));
        Ok(())
    }

    fn go(&mut self, arguments: &[&str]) -> Result<(), Failure> {
        self.finish();
        let unset = || Failure::BadInput("the last position was refused".into());
        let setup = self.setup.clone().ok_or_else(unset)?;
        let limits = Limits::read(arguments, self.game.standing(&setup)?.mover, self.overhead);
        let solver = self.solver.take().map_or_else(|| self.new_solver(&self.libraries), Ok)?;
        let (is_endless, is_pondering) = (limits.is_endless(), limits.ponder);
        let (signals, heard) = mpsc::channel();
        let search = Search {
            solver,
            setup,
            limits,
            variations: self.variations,
            console: self.console.clone(),
            stop: self.resources.stop.clone(),
            signals: heard,
        };
        self.resources.stop.reset();
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| search.run())?;
        self.running = Some(Running { thread, signals, is_endless, is_pondering });
        Ok(())
    }

    fn signal(&mut self, signal: Signal) {
        let Some(running) = &mut self.running else { return };
        if std::mem::take(&mut running.is_pondering) || signal == Signal::Stop {
            // The search lifts the stop when it hears of a hit, so the stop must come first. One
            // that has ended hears nothing.
            self.resources.stop.request();
            let _ = running.signals.send(signal);
            // And again, in case an earlier hit has lifted it meanwhile.
            if signal == Signal::Stop {
                self.resources.stop.request();
            }
        }
    }

    /// Waits for the search, and first stops one that would not end by itself.
    fn finish(&mut self) {
        if self.running.as_ref().is_some_and(|it| it.is_endless || it.is_pondering) {
            self.signal(Signal::Stop);
        }
        if let Some(running) = self.running.take() {
            let solver = running.thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            self.solver = Some(solver);
        }
    }
}
