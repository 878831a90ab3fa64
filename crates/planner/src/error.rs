//! Why a request has no answer at all.

use zermelo_core::Fault;
use zermelo_search::Failure;

/// A failure that no other strategy could make good.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// That of a search.
    #[error(transparent)]
    Search(#[from] Failure),
    /// That of a network or a library.
    #[error(transparent)]
    Network(#[from] zermelo_network::Error),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        Error::Search(fault.into())
    }
}
