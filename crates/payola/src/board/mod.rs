//! The board of Diplomacy: its map and names, positions, orders, and their adjudication.

mod judge;
mod map;
mod names;
mod orders;
mod position;
mod spelling;

pub use judge::{Judge, Outcome, Units};
pub use map::{Arm, Piece, Power, Province, Provinces, Region, members, standard_map};
pub use orders::{Action, Finder, Order};
pub use position::{Dislodged, Force, Position, Season, read_centre};
pub use spelling::{NamedUnit, Words, either, listed};
