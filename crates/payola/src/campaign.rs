//! All that a Payola file says, and what its position comes to.

use dashu_ratio::RBig;

use crate::board::{Position, Power};
use crate::tactics::Decision;
use crate::theatre::Theatre;

/// One power's fights.
#[derive(Clone, Debug)]
pub struct Campaign {
    /// The silver that we have, if the file says.
    pub balance: Option<RBig>,
    /// The fights: the file's own in its order, or else those of its position.
    pub theatres: Vec<Theatre>,
    /// The position, if the file gives one.
    pub situation: Option<Situation>,
}

/// A position, with the advice on it that is not a theatre.
#[derive(Clone, Debug)]
pub struct Situation {
    /// The units, the centres and the season.
    pub position: Position,
    /// Who we are. Hand-written theatres need not say.
    pub power: Option<Power>,
    /// The fight for each centre at stake, if it had all the units to itself.
    pub centres: Vec<Theatre>,
    /// Our retreats, builds or removals, in a season that has them.
    pub decisions: Vec<Decision>,
    /// What was assumed or left out.
    pub notes: Vec<String>,
    /// Whether the theatres have moved on by a season from it.
    pub is_past: bool,
}

impl Situation {
    /// Notes that a season has gone by, and drops the advice that was for that season.
    pub fn pass(&mut self) {
        if !self.centres.is_empty() {
            self.notes.push(
                "these offers suppose the worst that could follow last season; if the units stand \
                 elsewhere, give the new position"
                    .into(),
            );
        }
        self.centres.clear();
        self.decisions.clear();
        self.is_past = true;
    }
}
