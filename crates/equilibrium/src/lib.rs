//! Normal-form proper equilibria of games without loops, after Miltersen and Sørensen's method for
//! perfect information. This crate is internal: the supported API is the `zermelo` crate.
//!
//! Among the moves that keep the value, a proper strategy mixes so as to gain the most from the
//! opponent's cheapest mistake, then from the next cheapest, and so on. One pass over the network
//! finds the scores, and a second the *weights* from which the probabilities follow.

mod advice;
mod loops;
mod minimax;
mod strategy;
mod weights;

pub use advice::{Advice, Mistake, MoveAdvice, advise};
pub use loops::Loop;
pub use strategy::{Share, Strategy};

/// Why there is no proper strategy to give.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Play can go on for ever.
    #[error("the game has a loop: {0}")]
    Loop(Loop),
    /// The network can't be built.
    #[error(transparent)]
    Network(#[from] zermelo_network::Error),
}

/// Which game, exactly, is to be solved.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Score each leaf by its outcome alone: 1, 0 or −1.
    pub weak: bool,
    /// In the first position, play only the first of the moves that lead to the same position, or
    /// to its images.
    pub distinct: bool,
}
