//! What every game and every analysis of Zermelo shares. This crate is internal: the supported
//! API is the `zermelo` crate.
//!
//! A game implements [`Game`] (the rules), [`Notation`] (text both ways), and two
//! optional helps for the search: [`Knowledge`], which proves, and [`Evaluator`], which guesses.
//! A [`Family`] builds games from [`Parameters`].

mod account;
mod bad_input;
pub mod bits;
mod context;
mod diagram;
pub mod digraph;
mod endgame_tables;
mod evaluator;
mod family;
mod game;
mod index;
mod knowledge;
mod loop_prover;
mod memory;
mod notation;
mod numbering;
mod outline;
mod player;
mod progress;
mod provable;
mod rational;
mod regions;
mod score;
mod shared_table;
pub mod simd;
mod slices;
mod sorting;
pub mod text;

pub use account::{Account, Lease, OutOfMemory};
pub use bad_input::{BadInput, Span, quoted};
pub use context::Context;
pub use diagram::{Cell, Diagram, Look, Neutral};
pub use endgame_tables::{EndgameTable, EndgameTableBuilder};
pub use evaluator::{
    EVALUATION_LIMIT, EVALUATION_UNIT, Eval, Evaluator, HISTORY_LIMIT, OrderingScratch, id_of,
};
pub use family::{About, Family, GameVisitor, Parameters, Playable, Setting};
pub use game::{Fault, Game, Key, hash};
pub use index::{Index, Slice};
pub use knowledge::{Knowledge, Successors, expand_by_rules};
pub use loop_prover::{Crew, LoopProver, Proved, Question, Unproved};
pub use memory::{Zeroed, release_freed_memory};
pub use notation::{Notation, words};
pub use numbering::{Backward, Glance, Moves, Numbering, Target};
pub use outline::{Connection, Outline, Play, Repertoire, Scale, Sketch, Sowing, Stencil, Stones};
pub use player::Player;
pub use progress::{Observer, Phase, Progress, Watch};
pub use provable::Provable;
pub use rational::Rational;
pub use regions::*;
pub use score::{Bounds, INFINITY, Score, Value};
pub use shared_table::SharedTable;
pub use slices::{
    Bundle, Endings, Exits, Expanded, Expansion, Material, Place, Retrograde, Sliced, Slices,
};
pub use sorting::TinySort;
