//! The values of combinatorial games. This crate is internal: the supported API is the `zermelo` crate.
//!
//! A [`Store`] holds each canonical form once, so a [`Value`] is a small handle and two games are
//! equal exactly when their handles are. The theory is in Berlekamp, Conway and Guy, *Winning
//! Ways*, and in Siegel, *Combinatorial Game Theory*.

pub mod boards;
mod cache;
mod canonical;
mod cuts;
mod dyadic;
mod effort;
mod failure;
pub mod forms;
pub mod heaps;
mod impartial;
mod infinitesimals;
pub mod language;
pub mod loopy;
pub mod misere;
pub mod notation;
mod nus;
mod nus_options;
mod order;
mod products;
mod rebuild;
pub mod rulesets;
mod stops;
mod store;
mod sum;
mod temperature;
mod text;
mod traits;
mod uptimals;
mod value;

pub use dyadic::Dyadic;
pub use failure::Failure;
pub use nus::Nus;
pub use order::{Ending, Outcome};
pub use store::{Options, Store};
pub use traits::Parity;
pub use uptimals::Uptimal;
pub use value::{Side, Value};
