//! The board of Diplomacy: its map, its names, and orders.

mod map;
mod names;
mod orders;
mod spelling;

pub use map::{Arm, Piece, Power, Province, Provinces, Region, members, standard_map};
pub use orders::{Action, Finder, Order};
pub use spelling::{NamedUnit, Words};
