//! Commands that keep their arguments, their calls and their text together.

pub mod bidding;
pub mod check;
pub mod endgames;
pub mod go_endgame;
pub mod openings;
pub mod payola;
pub mod play;
pub mod proofs;
pub mod proper;
pub mod protocols;
pub mod report;
pub mod review;
#[cfg(feature = "serve")]
pub mod serve;
pub mod shell;
pub mod thermographs;
pub mod values;
