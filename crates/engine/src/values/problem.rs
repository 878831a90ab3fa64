//! What can go wrong inside this module. The library's [`Error`] must not name the store's types.

use zermelo_cgt::Failure;
use zermelo_cgt::boards::BoardError;

use crate::{Error, ErrorKind};

pub(super) enum Problem {
    /// It belongs to no one place in the expression.
    Store(Failure),
    Other(Error),
}

impl Error {
    pub(crate) fn value(failure: Failure) -> Error {
        let kind = match failure {
            Failure::Interrupted => ErrorKind::Interrupted,
            _ => ErrorKind::TooLarge,
        };
        Error::new(kind, failure.to_string())
    }
}

impl Problem {
    pub fn error(self) -> Error {
        match self {
            Problem::Store(failure) => Error::value(failure),
            Problem::Other(error) => error,
        }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Problem {
        Problem::Store(failure)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Problem {
        Problem::Other(error)
    }
}

impl From<BoardError> for Problem {
    fn from(error: BoardError) -> Problem {
        match error {
            BoardError::Failure(failure) => failure.into(),
            BoardError::Fault(_) => Error::new(ErrorKind::Game, error.to_string()).into(),
            _ => Error::bad_input(error.to_string()).into(),
        }
    }
}
