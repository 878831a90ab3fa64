//! What every game and every analysis of Zermelo shares. This crate is internal: the supported
//! API is the `zermelo` crate.
//!
//! A game implements [`Game`] (the rules), [`Notation`] (text both ways) and [`Knowledge`]
//! (help for the search, all of it optional). A [`Family`] builds games from [`Parameters`].

mod context;
mod diagram;
mod endgame_tables;
mod family;
mod game;
mod index;
mod knowledge;
mod memory;
mod notation;
mod options;
mod player;
mod regions;
mod score;
pub mod simd;
mod slices;

pub use context::{Context, Progress, ProgressHook};
pub use diagram::{Cell, Diagram, Look};
pub use endgame_tables::{EndgameTable, EndgameTableBuilder};
pub use family::{About, Family, GameVisitor, Parameters, Playable, Setting};
pub use game::{Fault, Game, Key, hash};
pub use index::{Index, Slice};
pub use knowledge::{EVALUATION_LIMIT, EVALUATION_UNIT, Knowledge, OrderingScratch, Successors};
pub use memory::Zeroed;
pub use notation::{BadInput, Notation, quoted, words};
pub use player::Player;
pub use regions::*;
pub use score::{Bounds, INFINITY, Score, Value};
pub use slices::{Endings, Expanded, Expansion, Material, Place, Retrograde, Sliced, Slices};
