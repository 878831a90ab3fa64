//! Why an expression has no answer.

use std::error::Error;
use std::fmt;

use zermelo_core::OutOfMemory;

use crate::boards::BoardError;
use crate::failure::Failure;

/// Why an expression has no answer.
#[derive(Debug)]
pub enum Problem {
    /// The work ended early, which belongs to no one place in the expression.
    Store(Failure),
    /// Something that was written can't be answered. The message shows its place, if it has one.
    Refused(Cause, String),
}

/// Whose fault a refusal is.
#[derive(Debug)]
pub enum Cause {
    /// The expression's.
    Input,
    /// A game's own code failed.
    Game,
    /// The [`Sources`](super::Sources) gave this error.
    Source(Box<dyn Error + Send + Sync>),
}

impl Problem {
    /// Bad input that has no place yet.
    pub fn input(cause: impl fmt::Display) -> Problem {
        Problem::Refused(Cause::Input, cause.to_string())
    }

    /// An error in opening a board or a file.
    pub fn source(error: impl Error + Send + Sync + 'static) -> Problem {
        let message = error.to_string();
        Problem::Refused(Cause::Source(Box::new(error)), message)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Problem::Store(failure) => failure.fmt(f),
            Problem::Refused(_, message) => f.write_str(message),
        }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Problem {
        Problem::Store(failure)
    }
}

impl From<OutOfMemory> for Problem {
    fn from(_: OutOfMemory) -> Problem {
        Problem::Store(Failure::Memory)
    }
}

impl From<BoardError> for Problem {
    fn from(error: BoardError) -> Problem {
        match error {
            BoardError::Failure(failure) => failure.into(),
            BoardError::Fault(_) => Problem::Refused(Cause::Game, error.to_string()),
            _ => Problem::input(error),
        }
    }
}
