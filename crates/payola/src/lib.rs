//! Bids for Payola, the variant of Diplomacy in which each unit obeys whoever pays it most. This
//! crate is internal: the supported API is the `zermelo` crate.
//!
//! It makes a general procedure of the two cases in F. Mayer, "Thoughts on Bidding, or Learning
//! from Tic-Tac-Toyola" (The Diplomatic Pouch). A [`Campaign`] is a file of [`Theatre`]s, each
//! with a [`Plan`], or of a position on the [`board`], in which [`tactics`] finds them. [`price`]
//! finds the bids that break even, [`Offers`] makes them whole, and `consult` answers the questions
//! of strategy. Every amount is exact.

mod bids;
pub mod board;
mod bribe;
mod campaign;
mod coalitions;
mod consult;
mod file;
mod number;
mod offers;
mod parse;
mod plan;
pub mod tactics;
mod tally;
mod theatre;

pub use bids::{Auction, NoBreakEven, Priced, Terms, price};
pub use bribe::Bribe;
pub use campaign::{Campaign, Situation};
pub use coalitions::Coalitions;
pub use consult::{premium, stake_ratio};
pub use file::{FORMAT, Listing, Overrides, read_listing};
pub use number::read_number;
pub use offers::{Offers, Rounding};
pub use plan::Plan;
pub use tally::{Tally, Unit, UnitPart};
pub use theatre::{Attitude, Grounds, Kind, Theatre};
