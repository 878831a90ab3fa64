//! Thermographs, ko and the Economist's game. This crate is internal: the supported API is the
//! `zermelo` crate.
//!
//! It knows nothing of canonical forms. A game is a [`Tree`], which lists options when asked, and
//! a [`Thermographer`] finds the [`Thermograph`] of any of its positions:
//!
//! ```
//! use zermelo_thermography::{Graph, Rational, Settings, Thermographer};
//!
//! // The one-third-point ko: G = {1 | H}, H = {G | 0}.
//! let mut ko = Graph::default();
//! let (g, h, one, zero) = (ko.add(), ko.add(), ko.add_number(1.into()), ko.add_number(0.into()));
//! ko.set_options(g, vec![one], vec![h]);
//! ko.set_options(h, vec![g], vec![zero]);
//!
//! let thermograph = Thermographer::new(&ko, Settings::default()).thermograph(&h).unwrap();
//! assert_eq!(thermograph.mean(), Rational::new(1, 3));
//! assert_eq!(thermograph.temperature(), Rational::new(1, 3));
//! ```

pub mod drawing;
pub mod economist;
mod followers;
mod interner;
mod lines;
mod network;
mod settings;
mod sum;
mod thermograph;
mod thermographer;
mod trajectory;
mod tree;
mod walls;

pub use followers::{Follower, Followers, Stability};
pub use lines::{Kind, SemiStable, Step};
pub use settings::{Counts, Cycles, Error, MAX_CORNERS, MAX_PLACES, Method, Settings};
pub use sum::{Place, Product};
pub use thermograph::Thermograph;
pub use thermographer::Thermographer;
pub use trajectory::Trajectory;
pub use tree::{Graph, Side, Tree};
pub use zermelo_core::Rational;
