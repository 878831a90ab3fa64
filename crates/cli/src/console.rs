//! Standard output, the progress line, and Ctrl-C.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use signal_hook::consts::SIGINT;
use signal_hook::flag;
use tracing_subscriber::filter::LevelFilter;
use zermelo_json::{BulkJson, JsonOutput};

/// Answers that come faster than this are written together.
const FLUSH_EVERY: Duration = Duration::from_millis(50);

/// The command's output. Clones share it.
#[derive(Clone)]
pub struct Console(Arc<Mutex<State>>);

struct State {
    out: BufWriter<Stdout>,
    flushed: Instant,
    progress: Option<ProgressBar>,
}

impl State {
    fn clear_progress(&mut self) {
        if let Some(progress) = self.progress.take() {
            progress.finish_and_clear();
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flushed = Instant::now();
        self.out.flush()
    }
}

impl Console {
    pub fn new() -> Console {
        let out = BufWriter::with_capacity(32 << 10, io::stdout());
        Console(Arc::new(Mutex::new(State { out, flushed: Instant::now(), progress: None })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints a report as JSON, or else as its text.
    pub fn report(
        &self,
        json: bool,
        report: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> io::Result<()> {
        if json { self.json(report) } else { self.print(|out| out.write_all(text().as_bytes())) }
    }

    pub fn json(&self, report: &impl Serialize) -> io::Result<()> {
        self.print(|out| Ok(serde_json::to_writer(out, report)?))
    }

    /// The same for a report that comes in long streams, or may be very large.
    pub fn bulk_json(&self, report: &dyn BulkJson) -> io::Result<()> {
        self.print(|out| report.write_json(out))
    }

    /// Sends a line at once, to a program that waits for it.
    pub fn send(&self, line: &str) -> io::Result<()> {
        self.print(|out| out.write_all(line.as_bytes())).and_then(|()| self.flush())
    }

    /// Prints what `write` writes, and ends the line.
    pub fn print(&self, write: impl FnOnce(&mut JsonOutput) -> io::Result<()>) -> io::Result<()> {
        let mut state = self.state();
        state.clear_progress();
        write(&mut state.out)?;
        state.out.write_all(b"\n")?;
        if state.flushed.elapsed() < FLUSH_EVERY { Ok(()) } else { state.flush() }
    }

    pub fn flush(&self) -> io::Result<()> {
        self.state().flush()
    }

    pub fn complain(&self, message: &dyn Display) {
        self.remark(&format_args!("error: {message}"));
    }

    /// Writes a line on standard error.
    pub fn remark(&self, message: &dyn Display) {
        let mut state = self.state();
        state.clear_progress();
        // If neither stream can be written, there is nobody to tell.
        let _ = state.flush();
        let _ = writeln!(io::stderr(), "{message}");
    }

    /// From now on, writes on standard error why each strategy is tried or dropped.
    pub fn show_reasons(&self) {
        let console = self.clone();
        let writer = move || {
            console.state().clear_progress();
            io::stderr()
        };
        let lines = tracing_subscriber::fmt().without_time().with_target(false).with_level(false);
        // If the program that runs the command has a subscriber of its own, that one hears instead.
        let _ = lines
            .with_max_level(LevelFilter::DEBUG)
            .log_internal_errors(false)
            .with_writer(writer)
            .try_init();
    }

    pub fn hide_progress(&self) {
        self.state().clear_progress();
    }

    /// During a long job: sends out earlier answers, and shows a status line on a terminal.
    pub fn show_progress(&self, status: impl FnOnce() -> String) {
        let mut state = self.state();
        let _ = state.flush();
        if io::stderr().is_terminal() {
            let style = || {
                ProgressStyle::with_template("{wide_msg}")
                    .unwrap_or(ProgressStyle::default_spinner())
            };
            state
                .progress
                .get_or_insert_with(|| ProgressBar::new_spinner().with_style(style()))
                .set_message(status());
        }
    }
}

/// Ctrl-C ends the command at once, except in work that has something to report if it stops.
pub struct Interrupt {
    stop: Arc<AtomicBool>,
    idle: Arc<AtomicBool>,
}

impl Interrupt {
    pub fn watch() -> Interrupt {
        let (stop, idle) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(true)));
        // If the handlers can't be set, Ctrl-C keeps its usual meaning.
        let _ = flag::register_conditional_shutdown(SIGINT, 1, Arc::clone(&idle));
        let _ = flag::register(SIGINT, Arc::clone(&stop));
        Interrupt { stop, idle }
    }

    pub fn stop(&self) -> zermelo_engine::Stop {
        Arc::clone(&self.stop).into()
    }

    pub fn happened(&self) -> bool {
        self.stop.load(SeqCst)
    }

    /// Runs `work`, with Ctrl-C ending the command at once if `idle`, or else setting the stop.
    pub fn during<T>(&self, idle: bool, work: impl FnOnce() -> T) -> T {
        let before = self.idle.swap(idle, SeqCst);
        let result = work();
        self.idle.store(before, SeqCst);
        result
    }
}
