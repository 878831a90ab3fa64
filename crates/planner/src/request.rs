//! What the planner is asked, and what it answers.

use std::time::Duration;

use zermelo_core::Score;
use zermelo_search::Estimate;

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

/// Whether networks and tablebases may be built on the spot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Builds {
    /// Where play can loop, within the request's time.
    #[default]
    AsNeeded,
    /// Not at all.
    Never,
    /// Later positions of the same game will be asked about, so a small network is worth having in
    /// any game, and builds may take this long on top of the request's time.
    ToKeep(Duration),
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
    /// What may be built.
    pub builds: Builds,
}

/// What is known of a position or a move, from the side of the player who is to move or makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// The score is proved to be at least this. Of a position, the best move keeps it.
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
    /// The names of the strategies that the answer rests on.
    pub method: Vec<&'static str>,
    /// The positions entered.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}
