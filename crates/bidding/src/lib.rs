//! Auctions for each move, after Lazarus, Loeb, Propp, Stromquist and Ullman, "Combinatorial Games
//! under Auction Play" (1999). This crate is internal: the supported API is the `zermelo` crate.
//!
//! One player, the *seeker*, must end the game in his favour; the other, the *holder*, is content
//! with a draw or endless play. Inside the crate a share is the seeker's, and the rules treat the
//! players alike, so one calculation serves both goals.
//!
//! [`Auctions::solve`] tracks the network and encloses every share between floats. The bounds rule
//! out most moves, and exact fractions are then sought along the rest.

mod advice;
mod arena;
mod attractor;
mod auctions;
mod bounds;
mod coins;
mod exact;
mod limits;
mod linear;
mod own;
mod pruned;
mod purse;
mod schedule;
mod tax;
mod tree;

pub use advice::{Advice, Daughter, Share};
pub use auctions::{Auctions, Mode, Terms};
pub use purse::{CoinBid, Prospect, Purses};
pub use tax::Tax;
pub use tree::TreeNode;
