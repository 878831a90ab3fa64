//! Why a search has no result.

use std::io;

use zermelo_core::Fault;

use crate::limits::{MAX_MOVES, MAX_PLIES};

/// Why a search has no result at all.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The system refused even a small table.
    #[error("no memory for the transposition table: {0}")]
    Memory(#[from] io::Error),
    /// The game's own code failed.
    #[error(transparent)]
    Game(#[from] Fault),
    /// The caller stopped a count, of which a part is no use.
    #[error("interrupted")]
    Interrupted,
    /// Every move was asked for, in a position with too many to list.
    #[error("the position has over {MAX_MOVES} moves, too many to list: solve it without them")]
    TooManyMoves,
    /// A count of lines was asked for to this depth, in a game that may go on for ever.
    #[error("depth {0} is too great for a game that may loop: the most is {MAX_PLIES}")]
    TooDeep(u32),
}
