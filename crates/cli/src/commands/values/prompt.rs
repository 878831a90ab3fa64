//! The prompt on a terminal, with line editing and history.

use std::io;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use zermelo_engine::Calculator;

use super::words;
use crate::{Failure, Run};

pub fn is_farewell(line: &str) -> bool {
    matches!(line, "quit" | "exit")
}

pub fn converse(run: &Run, calculator: &mut Calculator) -> Result<(), Failure> {
    let broken = |error: ReadlineError| {
        Failure::from(zermelo_engine::Error::unreadable(io::Error::other(error)))
    };
    let mut editor = DefaultEditor::new().map_err(broken)?;
    let history = std::env::home_dir().map(|home| home.join(".zermelo_history"));
    // The prompt works as well without its history, so a failure to keep it is no error.
    let _ = history.as_ref().map(|file| editor.load_history(file));
    run.console.remark(&"Type a game, such as {2|1} + *, or help. Ctrl-D ends.");
    loop {
        let line = match editor.readline("> ") {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(broken(error)),
        };
        match line.trim() {
            "" => continue,
            "help" | "?" => run.console.remark(&words::LANGUAGE),
            line if is_farewell(line) => return Ok(()),
            line => {
                let _ = editor.add_history_entry(line);
                let _ = history.as_ref().map(|file| editor.append_history(file));
                // Ctrl-C ends the calculation, and not the prompt.
                match run.interrupt.during(false, || calculator.value(line)) {
                    Ok(answer) => run.bulk_report(&answer, || words::brief(&answer))?,
                    Err(error) => run.console.complain(&error),
                }
                run.resources.stop.reset();
                run.console.flush()?;
            }
        }
    }
}
