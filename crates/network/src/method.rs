//! The ways in which a network can hold its positions.

use serde::{Deserialize, Serialize};

/// How a network holds its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// By their keys.
    Explored,
    /// By the game's dense index.
    Indexed,
    /// By the game's endgame slices.
    Endgames,
    /// By their keys, up to some ply.
    Openings,
}
