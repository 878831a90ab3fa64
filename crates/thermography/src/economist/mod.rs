//! Play in a sum of games: by the rules of Berlekamp's "The Economist's View of Combinatorial
//! Games", or by turns without tax.
//!
//! A [`Board`] knows the parts and their followers. A [`Play`] is the referee's record of one game
//! on it, and a [`Strategy`] makes bids and moves.

mod board;
mod exact;
mod play;
mod strategy;
mod whole;

pub use board::{Board, Move, Spot, Unsolved};
pub use exact::Solver;
pub use play::{Foul, Part, Play, Turn, TurnRules};
pub use strategy::{Advice, Strategy};
