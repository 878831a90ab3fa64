//! The tables of endings that a prover has made so far, and when the next is due.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use zermelo_core::{EndgameTable, EndgameTableBuilder, Zeroed};

use crate::clock::{SearchClock, Stopped};

/// A table is due when the search has spent this much effort for each of its entries. Search and
/// tables then take about the same time.
const EFFORT_PER_ENTRY: u64 = 2;

/// A smaller table is done before more threads would help.
const SOLO_ENTRIES: usize = 1 << 16;

pub struct Tabulated {
    pub tables: Vec<EndgameTable>,
    /// The lengths of those that fit in memory.
    sizes: Vec<usize>,
    /// The seconds that an entry took in the last large table.
    pace: f64,
}

impl Tabulated {
    /// Plans as many tables as fit in `memory`.
    pub fn new(table_builder: Option<&dyn EndgameTableBuilder>, mut memory: usize) -> Tabulated {
        let fits = |&size: &usize| {
            memory = memory.checked_sub(size)?;
            Some(size)
        };
        let sizes = table_builder
            .map_or(&[][..], EndgameTableBuilder::sizes)
            .iter()
            .map_while(fits)
            .collect();
        Tabulated { tables: Vec::new(), sizes, pace: 0.0 }
    }

    pub fn most_bytes(&self) -> usize {
        self.sizes.iter().sum()
    }

    /// Makes the tables that are due after `effort`, and says how much more is left until the next.
    /// One that would take over half the time left is put off, since half a table is of no use.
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
            let started = clock.elapsed();
            let time_left = clock.deadline.saturating_sub(started).as_secs_f64();
            if clock.unstoppable || self.pace * size as f64 >= time_left / 2.0 {
                break;
            }
            let Ok(table) = Zeroed::new(size) else {
                self.sizes.truncate(self.tables.len());
                break;
            };
            self.tables.push(table);
            let threads = if size < SOLO_ENTRIES { 1 } else { threads };
            let is_full = fill(table_builder, &self.tables, clock, threads);
            if size >= SOLO_ENTRIES {
                self.pace = (clock.elapsed() - started).as_secs_f64() / size as f64;
            }
            if !is_full {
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
    std::thread::scope(|scope| {
        for _ in 1..threads.min(parts) {
            // If the system won't start a thread, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    !stopped.into_inner()
}
