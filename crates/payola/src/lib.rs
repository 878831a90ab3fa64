//! Bids for Payola, the variant of Diplomacy in which each unit obeys whoever pays it most. This
//! crate is internal: the supported API is the `zermelo` crate.
//!
//! It makes a general procedure of the two cases in F. Mayer, "Thoughts on Bidding, or Learning
//! from Tic-Tac-Toyola" (The Diplomatic Pouch). A [`Campaign`] is a file of [`Theatre`]s, each
//! with a [`Plan`]. [`price`] finds the bids that break even, [`Offers`] makes them whole, and
//! `consult` answers the questions of strategy. All of it is exact.

mod bids;
pub mod board;
mod bribe;
mod campaign;
mod consult;
mod file;
mod number;
mod offers;
mod parse;
mod plan;

pub use bids::{Auction, NoBreakEven, Priced, Terms, price};
pub use bribe::Bribe;
pub use campaign::{Attitude, Campaign, Kind, Theatre};
pub use consult::{premium, stake_ratio};
pub use file::FORMAT;
pub use number::read_number;
pub use offers::{Offers, Rounding};
pub use plan::{Plan, Tally, Unit, UnitPart};
