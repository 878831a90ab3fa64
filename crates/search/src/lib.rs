//! Game-tree search. This crate is internal: the supported API is the `zermelo` crate.
//!
//! [`Solver`] is the way in. Under it, `narrow` picks targets, `prover` runs one test on all
//! threads, and `alphabeta` is the recursion. `estimate` searches to a horizon when no proof is
//! in reach, and `mcts` plays at random where there is no evaluation. If play can loop, wins come
//! from horizons and draws from `fortress`. `run` chooses among them all, and `plain` holds the
//! textbook algorithms that the rest is tested against.

mod alphabeta;
mod busy;
mod clock;
pub mod cost;
mod defence_ordering;
mod depth_limited;
mod fortress;
mod horizon;
mod job;
mod limits;
mod line;
mod mcts;
mod mtdf;
mod perft;
mod plain;
mod prover;
mod request;
mod run;
mod solver;
mod table;
mod tabulated;
#[cfg(test)]
#[path = "../tests/common/web.rs"]
mod web;
mod with_tablebase;

pub use horizon::Estimate;
pub use perft::perft;
pub use request::{Algorithm, Analysis, Failure, Finding, Request};
pub use solver::Solver;
pub use with_tablebase::WithTablebase;
