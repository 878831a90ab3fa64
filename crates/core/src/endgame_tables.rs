//! Tables of a game's endings that a proof works out for itself, in memory.

use std::sync::atomic::AtomicU8;

use crate::Zeroed;

/// A byte for each ending of one size, in a numbering and a code that are the game's own.
pub type EndgameTable = Zeroed<AtomicU8>;

/// Makes a series of ever larger tables, each from those before it. The search asks for the next
/// when it has itself done more work than that will take, and shows them all to
/// [`Knowledge::expand`](crate::Knowledge::expand).
pub trait EndgameTableBuilder: Sync {
    /// The length of each table.
    fn sizes(&self) -> &[usize];

    /// How many parts a table has. Threads fill them at the same time.
    fn parts(&self, table: usize) -> usize;

    /// Fills one part of the last of `tables`. Now and then it tells `go_on` how many more entries
    /// it has filled, and it gives up if the reply is false.
    fn fill(&self, tables: &[EndgameTable], part: usize, go_on: &dyn Fn(u64) -> bool);
}
