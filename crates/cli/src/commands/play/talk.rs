//! The two ends of the dialogue: a terminal with line editing, or lines from a pipe.

use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::words;
use crate::input::Input;
use crate::text::printable;
use crate::{Failure, Run};
use zermelo_engine::internal::Lines;
use zermelo_engine::{Error, ErrorKind};

/// What a person asks for, that changes or needs the game.
pub enum Request {
    /// A move or a bid.
    Answer(String),
    Hint,
    Undo,
    /// The computer is to answer for him.
    Go,
    Board,
    Quit,
}

pub struct Talk<'a> {
    run: &'a Run<'a>,
    editor: Option<DefaultEditor>,
    /// Opened at the first question, because opening waits for input.
    lines: Option<Lines<'a>>,
}

impl<'a> Talk<'a> {
    pub fn new(run: &'a Run<'a>) -> Talk<'a> {
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        Talk { run, editor: on_terminal.then(|| DefaultEditor::new().ok()).flatten(), lines: None }
    }

    /// Under `--json` the dialogue goes to standard error.
    pub fn say(&self, text: &str) -> Result<(), Failure> {
        if self.run.json {
            self.run.console.remark(&text);
            return Ok(());
        }
        self.run.report(&(), || text.to_owned())?;
        Ok(self.run.console.flush()?)
    }

    /// Says whether an answer was accepted. A bad one is explained, and the game goes on.
    pub fn accepts<T>(&self, result: Result<T, Error>) -> Result<Option<T>, Failure> {
        match result {
            Err(error) if error.kind() == ErrorKind::BadInput => {
                self.run.console.complain(&error);
                Ok(None)
            }
            result => Ok(Some(result?)),
        }
    }

    /// Asks until a line needs the game. A legal move's name is that move, even if it is `hint`.
    pub fn ask(
        &mut self,
        prompt: &str,
        moves: &Result<Vec<String>, Error>,
    ) -> Result<Request, Failure> {
        while let Some(line) = self.read(prompt)? {
            let line = line.trim();
            match line.to_lowercase().as_str() {
                _ if moves.iter().flatten().any(|name| name == line) => {
                    return Ok(Request::Answer(line.into()));
                }
                "" => {}
                "help" | "?" => self.say(words::HELP)?,
                "moves" => match moves {
                    Ok(moves) => self.say(&words::moves(moves))?,
                    Err(error) => self.run.console.complain(error),
                },
                "hint" => return Ok(Request::Hint),
                "undo" => return Ok(Request::Undo),
                "go" => return Ok(Request::Go),
                "board" => return Ok(Request::Board),
                "quit" | "exit" | "resign" => break,
                _ => return Ok(Request::Answer(line.into())),
            }
        }
        Ok(Request::Quit)
    }

    /// At the end of a game on a terminal, asks whether to take a move back.
    pub fn wants_undo(&mut self) -> Result<bool, Failure> {
        if self.editor.is_none() {
            return Ok(false);
        }
        let line = self.read("Type undo to go back, or press Enter to leave: ")?;
        Ok(line.is_some_and(|line| line.trim().eq_ignore_ascii_case("undo")))
    }

    /// The next line, or none at the end of the input. One from a pipe is shown as if typed.
    fn read(&mut self, prompt: &str) -> Result<Option<String>, Failure> {
        if let Some(editor) = &mut self.editor {
            return match editor.readline(prompt) {
                Ok(line) => {
                    let _ = editor.add_history_entry(&line);
                    Ok(Some(line))
                }
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                Err(error) => Err(Error::unreadable(io::Error::other(error)).into()),
            };
        }
        let lines = match &mut self.lines {
            Some(lines) => lines,
            none => {
                let input = Input::open(Path::new("-"), &self.run.interrupt, self.run.console)?;
                none.insert(Lines::new(input))
            }
        };
        let Some(line) = lines.read().map_err(Error::unreadable)? else { return Ok(None) };
        let content = line
            .content()
            .map(|content| content.map_err(Error::refused))
            .map(|content| self.accepts(content))
            .transpose()?
            .flatten();
        if let Some(content) = content {
            self.say(&format!("{prompt}{}", printable(content)))?;
        }
        Ok(Some(content.unwrap_or_default().to_owned()))
    }
}
