//! What bidding reports.

use serde::Serialize;

use super::{BidAdvice, BidGoal, BidMode, BidProspect, BidTree};
use crate::Exact;

/// The answer for one position, on given terms.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BidReport {
    /// The threshold, the bids and the moves.
    #[serde(flatten)]
    pub advice: BidAdvice,
    /// Whether the bounds on the share are within 10⁻⁹ of each other.
    pub closed: bool,
    /// The part of a winning bid that goes to the bank.
    pub tax: Exact,
    /// What is auctioned.
    pub mode: BidMode,
    /// The first player's goal.
    pub goal: BidGoal,
    /// How the game stands with the purses, if any were given.
    pub money: Option<BidProspect>,
    /// The pruned tree, if it was asked for.
    pub tree: Option<BidTree>,
    /// The positions that play can reach, with rotations and reflections counted as one.
    pub positions: u64,
    /// Whether a position can recur.
    pub loops: bool,
    /// The time taken.
    pub seconds: f64,
    /// The board, as lines of text for a person to read.
    #[serde(skip)]
    pub board: String,
}
