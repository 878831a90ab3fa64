//! The values of combinatorial games. This crate is internal: the supported API is the `zermelo` crate.
//!
//! A [`Store`] holds each canonical form once, so a [`Value`] is a small handle and two games are
//! equal exactly when their handles are. The theory is in Berlekamp, Conway and Guy, *Winning
//! Ways*, and in Siegel, *Combinatorial Game Theory*.

pub mod boards;
mod canonical;
mod dyadic;
mod effort;
mod failure;
mod infinitesimals;
pub mod language;
mod nus;
mod order;
mod rebuild;
mod stops;
mod store;
mod sum;
mod temperature;
mod text;
mod value;

pub use dyadic::Dyadic;
pub use failure::Failure;
pub use nus::Nus;
pub use order::Outcome;
pub use store::{Options, Store};
pub use value::{Side, Value};
