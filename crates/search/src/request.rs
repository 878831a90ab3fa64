//! What a search is asked, and what it answers.

use std::io;
use std::time::Duration;

use zermelo_core::{Fault, Score};

use crate::horizon::Estimate;
use crate::limits::{MAX_MOVES, MAX_PLIES};

/// Which search to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// Alpha-beta with the table, the game's knowledge and all threads.
    #[default]
    Tuned,
    /// Plain alpha-beta.
    AlphaBeta,
    /// Plain negamax.
    Negamax,
}

/// What to find out, and within which limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// The search to run.
    pub algorithm: Algorithm,
    /// Prove only the outcome.
    pub weak: bool,
    /// Answer for every legal move too.
    pub all_moves: bool,
    /// Look no further than this many plies.
    pub depth: Option<u32>,
    /// Take no longer than this.
    pub time: Option<Duration>,
    /// The seed of the playouts, which estimate a game with no evaluation under a time limit.
    pub seed: u64,
    /// Have the prover give only the first of the best moves, which is the same in every run.
    pub first_best: bool,
}

/// What is known of a position or a move, from the side of the player who is to move or makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// The score is proved to be at least this.
    pub lower: Score,
    /// The score is proved to be at most this.
    pub upper: Score,
    /// The plies to the end, if it is won or lost and they are proved.
    pub distance: Option<u32>,
    /// Present exactly when a limit or a stop came before the proof.
    pub estimate: Option<Estimate>,
}

/// The answer to a [`Request`].
#[derive(Clone, Debug)]
pub struct Analysis<M> {
    /// The position itself.
    pub finding: Finding,
    /// Best play as far as it is known: proved, unless there is an estimate.
    pub line: Vec<M>,
    /// Every legal move, if they were asked for.
    pub moves: Vec<(M, Finding)>,
    /// The positions entered.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// Why a search has no result at all.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The system refused even a small table.
    #[error("no memory for the search's table: {0}")]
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
