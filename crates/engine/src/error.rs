//! The one error type of the library.

use std::io;

use zermelo_core::text::ReadError;
use zermelo_core::{BadInput, Span};
use zermelo_search::Failure;

/// Why a question has no answer. Its message names the place and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, move, position or option is wrong.
    BadInput,
    /// The job doesn't fit its memory, its disk or a stated limit.
    TooLarge,
    /// A stored network is changed, cut short, unfinished, or of a newer format.
    Damaged,
    /// A stored network doesn't hold the position.
    NotStored,
    /// A sample ran out of positions.
    Exhausted,
    /// The caller stopped a job that has no partial answer.
    Interrupted,
    /// Reading or writing failed.
    Io,
    /// The reader of the output has gone away.
    ClosedPipe,
    /// A game's own code failed.
    Game,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into(), span: None }
    }

    #[doc(hidden)]
    pub fn bad_input(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::BadInput, message)
    }

    #[doc(hidden)]
    pub fn refused(BadInput { message, span }: BadInput) -> Error {
        Error { span, ..Error::bad_input(message) }
    }

    pub(crate) fn unread(error: ReadError) -> Error {
        match error {
            ReadError::Io(error) => Error::unreadable(error),
            ReadError::Bad(cause) => Error::refused(cause),
            ReadError::Memory(_) => Error::new(ErrorKind::TooLarge, error.to_string()),
        }
    }

    pub(crate) fn planner(error: zermelo_planner::Error) -> Error {
        match error {
            zermelo_planner::Error::Search(failure) => Error::failed(failure),
            zermelo_planner::Error::Network(error) => Error::network(error),
        }
    }

    pub(crate) fn failed(failure: Failure) -> Error {
        let kind = match failure {
            Failure::Memory(_) | Failure::TooManyMoves => ErrorKind::TooLarge,
            Failure::TooDeep(_) => ErrorKind::BadInput,
            Failure::Game(_) => ErrorKind::Game,
            Failure::Interrupted => ErrorKind::Interrupted,
        };
        Error::new(kind, failure.to_string())
    }

    #[doc(hidden)]
    pub fn network(error: zermelo_network::Error) -> Error {
        use zermelo_network::Error as Cause;
        let kind = match error {
            Cause::TooLarge(_) => ErrorKind::TooLarge,
            Cause::Refused(_) => ErrorKind::BadInput,
            Cause::Damaged(_) => ErrorKind::Damaged,
            Cause::NotStored(_) => ErrorKind::NotStored,
            Cause::Io(_) => ErrorKind::Io,
            Cause::Interrupted => ErrorKind::Interrupted,
            Cause::Game(_) => ErrorKind::Game,
        };
        Error::new(kind, error.to_string())
    }

    #[doc(hidden)]
    pub fn unreadable(error: io::Error) -> Error {
        Error::new(ErrorKind::Io, format!("can't read the input: {error}"))
    }

    pub(crate) fn unwritable(error: io::Error) -> Error {
        let kind = if error.kind() == io::ErrorKind::BrokenPipe {
            ErrorKind::ClosedPipe
        } else {
            ErrorKind::Io
        };
        Error::new(kind, format!("can't write the output: {error}"))
    }

    /// Puts the place before the cause.
    pub(crate) fn at(&self, place: impl std::fmt::Display) -> Error {
        Error { message: format!("{place}: {self}"), ..self.clone() }
    }

    /// Puts the place in a file of the text at fault before the cause, and keeps it. A line within
    /// that text, if the error has one, is counted from there.
    pub(crate) fn located(&self, start: Span) -> Error {
        let later = self.line().filter(|&line| line > 1);
        let span = later.map_or(start, |line| Span::line(start.line + line - 1));
        Error { span: Some(span), ..self.at(span) }
    }

    /// The line of a file or a text that the error is about, from 1.
    pub fn line(&self) -> Option<usize> {
        self.span.map(|span| span.line)
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
