//! What a certificate proves.

use serde::Serialize;

use super::{Outcome, Player, Score};

/// What a certificate proves, from the side of the player to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Certified {
    /// The game's full name, or the kind of the game file that the certificate holds.
    pub game: String,
    /// The position that it is of.
    pub position: String,
    /// The player to move.
    pub mover: Player,
    /// The result of best play.
    pub outcome: Outcome,
    /// The score, if it has a strategy for each side and they meet.
    pub score: Option<Score>,
    /// The score that the mover's strategy forces, if it has one.
    pub lower: Option<Score>,
    /// The score to which the opponent's strategy holds the mover, if it has one.
    pub upper: Option<Score>,
    /// The positions that the checker came to, each time that it did.
    pub positions: u64,
    /// Those of them whose scores are a library's.
    pub stored: u64,
    /// The size of the file.
    pub bytes: u64,
    /// The time taken to write it, or to check it.
    pub seconds: f64,
}

/// What a certificate says of one position, from the side of the player to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CertifiedPosition {
    /// The position.
    pub position: String,
    /// The player to move.
    pub mover: Player,
    /// The result of best play, if the bounds tell it.
    pub outcome: Outcome,
    /// The score, if the bounds meet.
    pub score: Option<Score>,
    /// The score is at least this, if the mover's strategy covers the position.
    pub lower: Option<Score>,
    /// The score is at most this, if the opponent's does.
    pub upper: Option<Score>,
    /// The move of the mover's strategy.
    pub best: Option<String>,
}
