//! Job-level search (Schaeffer and others, 2007; Wu and others, 2011), for games that can't loop.
//!
//! A proof is a series of null-window tests. The top of a test's tree is kept here, and its frontier
//! is the tasks. A task that is not done in its time is split into its moves, in the order in which
//! the search would have tried them. So one worker, whose transposition table lasts from task to
//! task, does much the same work as one search.

mod coordinator;
mod journal;
mod simulation;
mod task;
mod tree;

pub use coordinator::{Coordinator, Workers};
pub use journal::Journal;
pub use simulation::{Simulated, simulate};
pub use task::{Limits, Report, Task, Worker};
