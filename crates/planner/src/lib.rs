//! The planner: which strategies run on a position, in what order, and with what share of the
//! work. This crate is internal: the supported API is the `zermelo` crate.
//!
//! A [`Planner`] makes a task of each position. The scheduler gives turns to the strategies, and
//! each narrows the task's bounds. Turns are counted in *work*, about one unit for each move that
//! is made or listed, so the route doesn't depend on the clock. Why each strategy was tried or
//! dropped goes to [`tracing`].

mod cache;
mod error;
mod mtdf;
mod planner;
mod reach;
mod request;
mod run;
mod schedule;
mod strategies;
mod strategy;
mod tablebases;
mod task;
pub mod typed;
mod workspace;

pub use cache::{Mapped, NetworkCache};
pub use error::Error;
pub use planner::Planner;
pub use request::{Algorithm, Analysis, Builds, Finding, Request};
pub use workspace::Stored;
