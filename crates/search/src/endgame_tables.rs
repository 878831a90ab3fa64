//! The tables of endings that a prover has made so far, and when the next is due.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use zermelo_core::{Context, EndgameTable, EndgameTableBuilder, Lease, Zeroed};

use crate::clock::{SearchClock, Stopped};
use crate::threads::on_threads;

/// A table is due when the search has spent this much effort for each of its entries. Search and
/// tables then take about the same time.
const EFFORT_PER_ENTRY: u64 = 2;

/// A smaller table is done before more threads would help.
const SOLO_ENTRIES: usize = 1 << 16;

pub struct EndgameTables {
    pub tables: Vec<EndgameTable>,
    /// The lengths of those that fit in memory.
    sizes: Vec<usize>,
    lease: Lease,
}

impl EndgameTables {
    /// Plans as many tables as fit in `memory`.
    pub fn new(
        table_builder: Option<&dyn EndgameTableBuilder>,
        mut memory: usize,
        context: &Context,
    ) -> EndgameTables {
        let fits = |&size: &usize| {
            memory = memory.checked_sub(size)?;
            Some(size)
        };
        let sizes = table_builder
            .map_or(&[][..], EndgameTableBuilder::sizes)
            .iter()
            .map_while(fits)
            .collect();
        EndgameTables { tables: Vec::new(), sizes, lease: context.account.lease_up_to(0) }
    }

    pub fn most_bytes(&self) -> usize {
        self.sizes.iter().sum()
    }

    /// Makes the tables that are due after `effort`, and says how much more is left until the next.
    pub fn catch_up(
        &mut self,
        table_builder: &dyn EndgameTableBuilder,
        clock: &SearchClock,
        threads: usize,
        effort: u64,
    ) -> Result<u64, Stopped> {
        while let Some(&size) = self.sizes.get(self.tables.len()) {
            if let left @ 1.. = (size as u64 * EFFORT_PER_ENTRY).saturating_sub(effort) {
                return Ok(left);
            }
            if clock.in_overtime {
                break;
            }
            let held = self.sizes[..=self.tables.len()].iter().sum();
            let Some(table) = self.lease.resize(held).ok().and_then(|()| Zeroed::new(size).ok())
            else {
                self.sizes.truncate(self.tables.len());
                break;
            };
            self.tables.push(table);
            let threads = if size < SOLO_ENTRIES { 1 } else { threads };
            if !fill(table_builder, &self.tables, clock, threads) {
                self.tables.pop();
                return Err(Stopped);
            }
        }
        Ok(u64::MAX)
    }
}

/// Fills the last table, and says whether that was finished.
fn fill(
    table_builder: &dyn EndgameTableBuilder,
    tables: &[EndgameTable],
    clock: &SearchClock,
    threads: usize,
) -> bool {
    let parts = table_builder.parts(tables.len() - 1);
    let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
    let go_on = |entries| {
        clock.count(entries);
        stopped.fetch_or(clock.check().is_err(), Relaxed);
        !stopped.load(Relaxed)
    };
    let work = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for part in claims.take_while(|&part| part < parts && !stopped.load(Relaxed)) {
            table_builder.fill(tables, part, &go_on);
        }
    };
    on_threads(threads.min(parts), &work);
    !stopped.into_inner()
}
