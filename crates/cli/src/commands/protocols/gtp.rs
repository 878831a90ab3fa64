//! The Go Text Protocol, version 2, with GoGui's way to interrupt a search.

use std::io;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use zermelo_engine::internal::{Lines, parse_seconds};
use zermelo_engine::{
    Error, ErrorKind, Exact, Game, MoveVerdict, Player, Resources, Score, Setup, Solution,
    SolveOptions, Solver, Stop,
};

use super::clock::{Clock, OVERHEAD};
use super::gtp_board::Board;
use crate::Failure;
use crate::console::Console;

/// How many commands are read ahead, in search of an interruption.
const READ_AHEAD: usize = 64;

/// A move that replaces a repetition gets one of this many parts of the time again.
const SECOND_LOOK_PARTS: u32 = 8;

const COMMANDS: [&str; 22] = [
    "all_legal",
    "boardsize",
    "clear_board",
    "final_score",
    "genmove",
    "gogui-analyze_commands",
    "gogui-interrupt",
    "known_command",
    "komi",
    "list_commands",
    "name",
    "play",
    "protocol_version",
    "quit",
    "reg_genmove",
    "set_free_handicap",
    "showboard",
    "time_left",
    "time_settings",
    "undo",
    "version",
    "zermelo-solve",
];

#[derive(Args)]
pub struct Options {
    /// NAME[:SIZE][,KEY=VALUE…], such as go:5x5 or hex:7 (see `zermelo games`), or a game file
    game: String,

    /// The time for a move, unless the controller sets a clock
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = parse_seconds, default_value = "3")]
    time: Duration,

    /// Use a stored network; may be repeated
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
}

/// Why a command fails: the protocol's words, and the cause for standard error.
struct Refusal(String, Option<Error>);

fn refusal(words: &str) -> Refusal {
    Refusal(words.into(), None)
}

fn because(words: &str) -> impl FnOnce(Error) -> Refusal {
    move |cause| Refusal(words.into(), Some(cause))
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        refusal(&error.to_string())
    }
}

fn number<T: FromStr>(word: &str) -> Result<T, Refusal> {
    word.parse().map_err(|_| refusal("syntax error"))
}

/// Some controllers send fractions, or a clock that has run out.
fn seconds(word: &str) -> Result<Duration, Refusal> {
    let seconds = number::<f64>(word)?.clamp(0.0, u32::MAX.into());
    Duration::try_from_secs_f64(seconds).map_err(|_| refusal("syntax error"))
}

fn colour(word: &str) -> Result<Player, Refusal> {
    match &*word.to_ascii_lowercase() {
        "b" | "black" => Ok(Player::First),
        "w" | "white" => Ok(Player::Second),
        _ => Err(refusal("syntax error")),
    }
}

/// Main time, and then Canadian byo-yomi: periods for so many stones each.
#[derive(Clone, Copy)]
struct TimeSettings {
    main: Duration,
    period: Duration,
    stones: u32,
}

impl TimeSettings {
    fn new_period(&self) -> Clock {
        Clock { left: self.period, increment: Duration::ZERO, moves_to_go: self.stones }
    }

    /// The clock that a move is made on.
    fn running(&self, clock: Clock) -> Clock {
        let is_main = clock.moves_to_go == 0;
        let period = self.new_period();
        let is_short = clock.time_for_move(OVERHEAD) < period.time_for_move(OVERHEAD);
        if is_main && self.stones > 0 && is_short { period } else { clock }
    }

    /// The clock after a move, for a controller that doesn't send `time_left`.
    fn after(&self, clock: Clock, taken: Duration) -> Clock {
        match (clock.moves_to_go, clock.left.checked_sub(taken)) {
            (0, Some(left)) => Clock { left, ..clock },
            (0, None) if self.stones > 0 => self.after(self.new_period(), taken - clock.left),
            (0 | 1, _) => self.new_period(),
            (stones, left) => {
                Clock { left: left.unwrap_or_default(), moves_to_go: stones - 1, ..clock }
            }
        }
    }
}

struct Session<'a> {
    options: &'a Options,
    resources: Resources,
    console: &'a Console,
    board: Board,
    /// It is made anew when the size or the komi changes.
    solver: Option<Solver>,
    settings: Option<TimeSettings>,
    /// Black's and White's.
    clocks: [Option<Clock>; 2],
}

pub fn serve(options: &Options, resources: Resources, console: &Console) -> Result<(), Failure> {
    let game = Game::open(&options.game)?;
    if game.name().starts_with("chess") {
        return Err(Failure::BadInput("chess programs speak UCI; run `zermelo uci`".into()));
    }
    let mut solver = game.solver(&resources)?;
    options.library.iter().try_for_each(|folder| solver.add_library(folder))?;
    let (stop, board, solver) = (resources.stop.clone(), Board::new(game), Some(solver));
    let mut session =
        Session { options, resources, console, board, solver, settings: None, clocks: [None; 2] };

    let (lines, last_interrupt) = listen(stop.clone());
    for line in lines {
        let (number, line, too_long) = line.map_err(Error::unreadable)?;
        stop.reset();
        if number < last_interrupt.load(SeqCst) {
            stop.request();
        }
        let line: String = (line.split('#').next().unwrap_or_default().chars())
            .filter(|&letter| letter == '\t' || !letter.is_control())
            .collect();
        let mut words = line.split_whitespace().peekable();
        if words.peek().is_none() {
            continue;
        }
        let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        let (name, arguments) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
        let answer =
            if too_long { Err(refusal("line too long")) } else { session.obey(name, &arguments) };
        let (is_end, id) = (name == "quit" && answer.is_ok(), id.unwrap_or_default());
        let (sign, text) = match answer {
            Ok(text) => ('=', text),
            Err(Refusal(words, cause)) => {
                cause.inspect(|cause| console.complain(cause));
                ('?', words)
            }
        };
        // An empty line ends a response, so none may be within one.
        let kept = (0..).zip(text.lines()).filter(|(at, line)| *at == 0 || !line.trim().is_empty());
        let text = kept.map(|(_, line)| line).collect::<Vec<_>>().join("\n");
        console.send(&format!("{sign}{id} {text}\n"))?;
        if is_end {
            break;
        }
    }
    Ok(())
}

/// A line's number, its text, and whether that is only its start.
type Received = io::Result<(u64, String, bool)>;

/// Reads on a thread of its own, so that `# interrupt` is heard during a search. It gives the lines,
/// and the number of the last interruption, which stops every command before it.
fn listen(stop: Stop) -> (mpsc::Receiver<Received>, Arc<AtomicU64>) {
    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    let last_interrupt = Arc::new(AtomicU64::new(0));
    let shared = Arc::clone(&last_interrupt);
    thread::spawn(move || {
        let mut lines = Lines::new(io::stdin());
        while let Some(line) = lines.read().transpose() {
            if let Some(line) = line.as_ref().ok().filter(|it| it.text.trim() == "# interrupt") {
                shared.store(line.number, SeqCst);
                stop.request();
            }
            if sender.send(line.map(|line| (line.number, line.text, line.too_long))).is_err() {
                break;
            }
        }
    });
    (receiver, last_interrupt)
}

impl Session<'_> {
    fn obey(&mut self, name: &str, arguments: &[&str]) -> Result<String, Refusal> {
        match (name, arguments) {
            ("protocol_version", []) => return Ok("2".into()),
            ("name", []) => return Ok("Zermelo".into()),
            ("version", []) => return Ok(env!("CARGO_PKG_VERSION").into()),
            ("known_command", [name]) => return Ok(COMMANDS.contains(name).to_string()),
            ("list_commands", []) => return Ok(COMMANDS.join("\n")),
            ("gogui-analyze_commands", []) => return Ok("string/Solve/zermelo-solve".into()),
            ("showboard", []) => {
                return Ok(format!("\n{}", self.board.game.draw(self.board.setup())?));
            }
            ("final_score", []) => {
                let score = self.board.score()?.ok_or(refusal("cannot score"))?;
                return Ok(self.board.result(score));
            }
            ("all_legal", [side]) => {
                let moves = self.board.game.standing(&self.board.facing(colour(side)?)?)?.moves;
                let moves = moves.iter().filter(|name| *name != "pass");
                return Ok(moves.map(|name| self.board.vertex(name)).collect::<Vec<_>>().join(" "));
            }
            ("genmove", [side]) => return self.generate(colour(side)?, true),
            ("reg_genmove", [side]) => return self.generate(colour(side)?, false),
            ("zermelo-solve", []) => return self.analyse(&self.board.setup().clone()),
            ("zermelo-solve", [side]) => return self.analyse(&self.board.facing(colour(side)?)?),

            ("quit" | "gogui-interrupt", []) => {}
            ("boardsize", [width]) => self.resize(number(width)?, number(width)?)?,
            ("boardsize", [width, height]) => self.resize(number(width)?, number(height)?)?,
            ("clear_board", []) => self.new_game(),
            ("komi", [komi]) => {
                let komi = Some(number::<f64>(komi)?).filter(|komi| komi.is_finite());
                self.board.set_komi(komi.ok_or(refusal("syntax error"))?)?;
            }
            ("play", [side, vertex]) => {
                let vertex = match &*vertex.to_ascii_lowercase() {
                    "pass" => "pass",
                    "swap-pieces" => "swap",
                    _ => vertex,
                };
                self.board.play(colour(side)?, vertex).map_err(because("illegal move"))?;
            }
            ("undo", []) => self.board.undo().then_some(()).ok_or(refusal("cannot undo"))?,
            ("set_free_handicap", vertices) => {
                if !self.board.is_empty() {
                    return Err(refusal("board not empty"));
                } else if vertices.len() < 2
                    || vertices.iter().any(|vertex| vertex.eq_ignore_ascii_case("pass"))
                {
                    return Err(refusal("bad vertex list"));
                }
                self.board.set_handicap(vertices).map_err(because("bad vertex list"))?;
            }
            ("time_settings", [main, period, stones]) => {
                let (main, period) = (seconds(main)?, seconds(period)?);
                let stones = if period.is_zero() { 0 } else { number(stones)? };
                // A period for no stones means that there is no limit.
                let is_limited = stones > 0 || period.is_zero() && !main.is_zero();
                self.settings = is_limited.then_some(TimeSettings { main, period, stones });
                self.reset_clocks();
            }
            ("time_left", [side, left, stones]) => {
                let (left, moves_to_go) = (seconds(left)?, number(stones)?);
                let clock = Clock { left, increment: Duration::ZERO, moves_to_go };
                self.clocks[colour(side)? as usize] = Some(clock);
            }
            _ if COMMANDS.contains(&name) => return Err(refusal("syntax error")),
            _ => return Err(refusal("unknown command")),
        }
        Ok(String::new())
    }

    fn resize(&mut self, width: usize, height: usize) -> Result<(), Refusal> {
        self.board.resize(width, height).map_err(because("unacceptable size"))?;
        self.new_game();
        Ok(())
    }

    fn new_game(&mut self) {
        self.board.clear();
        self.reset_clocks();
    }

    fn reset_clocks(&mut self) {
        self.clocks = [self.settings.map(|it| Clock { left: it.main, ..Clock::default() }); 2];
    }

    fn solve(&mut self, setup: &Setup, time: Duration, all_moves: bool) -> Result<Solution, Error> {
        let kept = self.solver.take().filter(|solver| solver.game.is(&self.board.game));
        let solver = kept.map_or_else(|| self.new_solver(), Ok)?;
        let mut options = SolveOptions::default();
        (options.time, options.all_moves) = (Some(time), all_moves);
        self.solver.insert(solver).solve(setup, &options)
    }

    fn new_solver(&self) -> Result<Solver, Error> {
        let mut solver = self.board.game.solver(&self.resources)?;
        for folder in &self.options.library {
            match solver.add_library(folder) {
                Err(error) if error.kind() == ErrorKind::BadInput => {
                    self.console.remark(&format_args!("note: not used: {error}"));
                }
                added => added?,
            }
        }
        Ok(solver)
    }

    fn analyse(&mut self, setup: &Setup) -> Result<String, Refusal> {
        let solution = self.solve(setup, self.options.time, false)?;
        let line: Vec<_> = solution.line.iter().map(|name| self.board.vertex(name)).collect();
        Ok(format!("{}\n{}", self.board.claim(&solution), line.join(" ")))
    }

    fn best_new_move(&mut self, setup: &Setup, time: Duration) -> Result<String, Error> {
        let worth = |mv: &MoveVerdict| {
            mv.verdict.estimate.unwrap_or_else(|| Exact::from(mv.verdict.bounds.lower).to_f64())
        };
        let moves = self.solve(setup, time, true)?.moves.unwrap_or_default().into_iter();
        let new = moves.filter(|mv| !self.board.repeats(setup, &mv.name));
        Ok(new.max_by(|a, b| worth(a).total_cmp(&worth(b))).map_or("pass".into(), |mv| mv.name))
    }

    fn generate(&mut self, side: Player, plays: bool) -> Result<String, Refusal> {
        let (started, clock) = (Instant::now(), self.clocks[side as usize]);
        let running = clock.map(|clock| self.settings.map_or(clock, |it| it.running(clock)));
        let time = running.map_or(self.options.time, |clock| clock.time_for_move(OVERHEAD));
        let setup = self.board.facing(side)?;
        let solution = self.solve(&setup, time, false)?;
        self.console.remark(&self.board.claim(&solution));
        let is_lost = |score: f64| score != 0.0 && (score < 0.0) == (side == Player::First);
        let name = match solution.best {
            // A proved win makes progress, so it can't go round.
            Some(best)
                if solution.verdict.bounds.lower <= Score::from(0)
                    && self.board.repeats(&setup, &best) =>
            {
                self.console.remark(&"The best move would repeat a board, so another is played.");
                self.best_new_move(&setup, time / SECOND_LOOK_PARTS)?
            }
            Some(best) => best,
            None if !self.board.game.rules.has_margins()
                && self.board.score()?.is_some_and(is_lost) =>
            {
                return Ok("resign".into());
            }
            None => "pass".into(),
        };
        if plays {
            self.board.play(side, &name)?;
            let sudden_death =
                TimeSettings { main: Duration::ZERO, period: Duration::ZERO, stones: 0 };
            self.clocks[side as usize] = clock
                .map(|clock| self.settings.unwrap_or(sudden_death).after(clock, started.elapsed()));
        }
        Ok(self.board.vertex(&name))
    }
}
