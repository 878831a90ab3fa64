//! Go endgames, and life and death. This crate is internal: the supported API is the `zermelo`
//! crate.
//!
//! A [`Record`] is read from SGF or a diagram, and gives a [`Position`]. An [`Analysis`] splits
//! that into safe stones, territory and regions, and values each region's [`RegionGame`] by
//! thermography. A [`Tsumego`] proves the status of one group.

mod analysis;
mod annotate;
mod benson;
mod board;
mod finish;
mod groups;
mod life;
mod picture;
mod playout;
mod points;
mod read;
mod record;
mod region;
mod rules;
mod split;
mod survey;
mod tsumego;
mod value;

pub use analysis::{Analysis, Doubt, Error};
pub use board::{Board, COLUMNS, Colour};
pub use life::{Frame, Prover, Situation, Status, Unfinished};
pub use points::{MAX_SIDE, Point, Points};
pub use read::{FORMAT, komi};
pub use record::{Marks, Play, Position, Record};
pub use region::{Move, RegionGame, State};
pub use rules::Rules;
pub use split::Region;
pub use tsumego::{TooOpen, Try, Tsumego};
pub use value::{Search, Value};
