//! Go endgames, by territory scoring. This crate is internal: the supported API is the `zermelo`
//! crate.
//!
//! A [`Record`] is read from SGF or a diagram, and gives a [`Position`]. An [`Analysis`] splits
//! that into safe stones, territory and regions, and values each region's [`RegionGame`] by
//! thermography.

mod analysis;
mod annotate;
mod benson;
mod board;
mod picture;
mod playout;
mod points;
mod read;
mod record;
mod region;
mod split;
mod survey;
mod value;

pub use analysis::{Analysis, Error};
pub use board::{Board, COLUMNS, Colour};
pub use points::{MAX_SIDE, Point, Points};
pub use read::{FORMAT, komi};
pub use record::{Marks, Play, Position, Record};
pub use region::{Move, RegionGame, State};
pub use split::Region;
pub use value::{Search, Value};
