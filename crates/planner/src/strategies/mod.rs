//! The ways to solve a position.

mod deepening;
mod fortress;
mod library;
mod loop_proof;
mod monte_carlo;
mod network;
mod proof;
mod self_play;
mod tablebase;

use crate::strategy::Strategy;

/// One of each, for a new task. Of two with the same turn, the earlier goes first. A new strategy
/// needs one line here.
pub fn all() -> Vec<Box<dyn Strategy>> {
    vec![
        Box::<library::Library>::default(),
        Box::<tablebase::Tablebase>::default(),
        Box::<network::Network>::default(),
        Box::<proof::Proof>::default(),
        Box::<loop_proof::LoopProof>::default(),
        Box::<fortress::Fortress>::default(),
        Box::<deepening::Deepening>::default(),
        Box::<monte_carlo::MonteCarlo>::default(),
        Box::<self_play::SelfPlay>::default(),
    ]
}
