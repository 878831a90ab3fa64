//! Games in the Game Description Language (Love, Hinrichs, Haley, Schkufza and Genesereth, 2008).
//! This crate is internal: the supported API is the `zermelo` crate.
//!
//! | Step | Modules |
//! |---|---|
//! | Read the text as rules, and check them | `kif`, `rules`, `check`, `strata` |
//! | Replace the variables in every way that play might need | `join`, `derive`, `ground` |
//! | Compile those rules to tests of whole words | `circuit`, `machine` |
//! | Learn what GDL leaves unsaid | `trials`, `turns`, `ending`, `grid`, `symmetry` |
//! | Be a game | `game`, `notation` |
//!
//! A stored network holds keys, so some results are part of its format, and must not change: the
//! possible facts and their order, the order of moves, the trial games, whose turn it is, the unit
//! of scores, and the symmetries. Limits may only rise. How a circuit computes is free.

mod bits;
mod check;
mod circuit;
mod derive;
mod ending;
mod game;
mod grid;
mod ground;
mod join;
mod kif;
mod limits;
mod machine;
mod notation;
mod pieces;
mod rules;
mod strata;
mod symmetry;
mod terms;
mod trials;
mod turns;

use std::sync::Arc;

use zermelo_core::text::ReadError;
use zermelo_core::{GameVisitor, Lease};
use zermelo_dyngame::{DynGame, Erase};

pub use check::Warning;
pub use game::Gdl;
pub use limits::FORMAT;

/// The game that the text of a `.kif` file describes. The lease grows by the memory it takes.
pub fn open(text: &str, memory: &Lease) -> Result<Arc<dyn DynGame>, ReadError> {
    Ok(Erase.accept(Gdl::read(text, memory)?))
}

/// The conditions of a `.kif` file that can never hold.
pub fn warnings(text: &str) -> Result<Vec<Warning>, ReadError> {
    let mut terms = terms::Terms::default();
    let rules = rules::read(text, &mut terms, &Lease::unlimited())?;
    Ok(check::warnings(&rules, &terms))
}
