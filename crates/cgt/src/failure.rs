//! The ways in which work on values can end early.

use zermelo_core::OutOfMemory;
use zermelo_thermography::{MAX_CORNERS, MAX_PLACES};

/// The most options of a nimber that are ever listed.
pub(crate) const MAX_LISTED: u64 = 1 << 20;

/// Why there is no answer. The store stays sound, and can be used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The job's memory is spent.
    #[error("the value is too large for the memory allowed; raise --memory")]
    Memory,
    /// The caller asked for a stop, or the deadline has passed.
    #[error("interrupted")]
    Interrupted,
    /// Work that was only worth a few steps has taken more. See [`Store::within_steps`](crate::Store::within_steps).
    #[error("this takes too long")]
    Abandoned,
    /// A count of ups or a nimber has passed 64 bits.
    #[error("a nimber or a count of ups passes the limit of 64 bits")]
    Overflow,
    /// The answer needs each option of a vast nimber.
    #[error("this needs every option of a nimber, and the limit for that is *{MAX_LISTED}")]
    VastNimber,
    /// The answer needs a thermograph that is past the limits.
    #[error(
        "the thermograph is too intricate: the limits are {MAX_CORNERS} corners in a wall, and 2^{MAX_PLACES} for a denominator"
    )]
    Intricate,
}

impl From<OutOfMemory> for Failure {
    fn from(_: OutOfMemory) -> Failure {
        Failure::Memory
    }
}
