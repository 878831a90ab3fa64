//! The searches. This crate is internal: the supported API is the `zermelo` crate. Which search
//! runs, and for how long, is for `zermelo-planner` to say.
//!
//! The prover and the textbook algorithms are generic over the game. The rest are compiled once, and
//! see a game through a [`SearchStack`] or its keys.
//!
//! | Search | Gives |
//! |---|---|
//! | [`Prover`] | Null-window tests by alpha-beta with a transposition table, on all threads |
//! | [`DepthLimitedSearch`] | Estimates, and wins within a horizon even if play can loop |
//! | [`fortress`] | Proofs that a side can't win, if play can loop |
//! | [`ProofNumbers`] | Wins at any depth, and draws, if play can loop, on all threads |
//! | [`MonteCarlo`] | Estimates, where a game has no evaluation |
//! | [`Plain`] | The textbook algorithms, which the rest are tested against |

#[cfg(test)]
#[macro_use]
#[path = "../tests/common/numbered.rs"]
mod numbered;

mod alphabeta;
mod best_first;
mod busy;
mod clock;
pub mod cost;
mod defence_ordering;
mod depth_limited;
mod endgame_tables;
mod failure;
pub mod fortress;
mod history;
mod horizon;
mod limits;
pub mod mcts;
mod move_pairs;
mod perft;
mod plain;
pub mod portable;
pub mod principal_variation;
mod proof_numbers;
mod prover;
mod random_play;
mod rounds;
mod slot;
mod specialist;
mod stack;
mod table;
mod threads;
#[cfg(test)]
#[path = "../tests/common/web.rs"]
mod web;
mod with_tablebase;

pub use alphabeta::Halt;
pub use clock::{SearchClock, Stopped};
pub use depth_limited::DepthLimitedSearch;
pub use failure::Failure;
pub use horizon::{Estimate, View};
pub use limits::{MAX_MOVES, MAX_PLIES, UNLIMITED, first_moves, safe_bounds};
pub use mcts::MonteCarlo;
pub use perft::perft;
pub use plain::{Plain, Pruning};
pub use proof_numbers::ProofNumbers;
pub use prover::Prover;
pub use specialist::{Hire, Specialist};
pub use stack::SearchStack;
pub use table::TranspositionTable;
pub use threads::on_threads;
pub use with_tablebase::WithTablebase;
