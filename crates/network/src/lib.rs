//! The complete network of a game: forward tracking and backtrack colouring, after Christian
//! Freeling's "The Tombs of Strategy". This crate is internal: the supported API is the `zermelo`
//! crate.
//!
//! A network is *explored* (any game, by keys) or *indexed* (flat arrays, by a game's own
//! numbering), in memory or stored in a folder. All answer through [`Lookup`]. Nothing here is
//! generic: it sees a game as [`DynRules`].

mod census;
mod disk;
mod error;
mod explored;
mod folder;
mod indexed;
mod job;
mod library;
mod loops;
mod map;
mod marks;
mod method;
mod openings;
mod records;
mod rules;
mod store;
mod survey;
mod tasks;
mod truth;

pub use census::Census;
pub use error::{Error, in_units};
pub use explored::{Explored, Graph, Rough, count_boards};
pub use folder::{Checked, Folder};
pub use job::Job;
pub use library::{Build, Forecast, Library, Reader, Scratch, Tally, choose_slices, map_numbered};
pub use loops::Loop;
pub use map::{Mapped, Network, colour, map};
pub use method::Method;
pub use openings::{Opening, Openings, Proved};
pub use records::Records;
pub use rules::{DynRules, EitherSide, Node};
pub use store::{Identity, Manifest, Stored, is_stored_file};
pub use survey::{Survey, survey};
pub use truth::{Lookup, Truth, best_line, moves_of};
pub use zermelo_core::Phase;
