//! The built-in games. This crate is internal: the supported API is the `zermelo` crate.
//!
//! Each game is a module that exports a [`Family`](zermelo_core::Family).

mod amazons;
mod checkers;
mod chess;
mod clobber;
mod connect4;
mod domineering;
mod glassbead;
mod go;
mod grid;
mod havannah;
mod hex;
mod hexagon;
mod index;
mod kalah;
mod literal;
mod mancala;
mod material;
mod minimancala;
mod mnk;
mod morris;
mod movetext;
mod nim;
mod othello;
mod partisan;
mod placing;
mod subsets;
mod teeko;
#[cfg(test)]
mod testing;
mod toads;

/// The knowledge that the built-in games share with `zermelo-specialists`.
pub mod shared {
    pub use crate::bits::Bits;
    pub use crate::connect4::{DropBoard, Drops, Word};
    pub use crate::domineering::View as DominoView;
    pub use crate::kalah::{Mancala, PitBoard};
    pub use crate::othello::{Board as FlipBoard, Flips};
    pub use crate::partisan::{
        Frame, MAX_SQUARES, Word as PlainWord, components, first_squares, flood,
    };
    pub use crate::placing::{Deadline, bounds_by_needs, in_own_frame, win_on};
}

use zermelo_core::bits;

pub use amazons::Amazons;
pub use checkers::Checkers;
pub use chess::Chess;
pub use clobber::Clobber;
pub use connect4::Connect4;
pub use domineering::Domineering;
pub use glassbead::GlassBead;
pub use go::Go;
pub use havannah::Havannah;
pub use hex::Hex;
pub use kalah::Kalah;
pub use literal::{Argument, LITERALS, Literal, read_literal};
pub use minimancala::MiniMancala;
pub use mnk::{Mnk, TicTacToe};
pub use morris::Morris;
pub use nim::Nim;
pub use othello::Othello;
#[cfg(feature = "training")]
pub use othello::training as othello_training;
pub use teeko::Teeko;
pub use toads::Toads;
