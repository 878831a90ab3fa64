//! Divides one test into rounds: alone at first, then on all threads, growing the table as it fills.
//!
//! Starting threads, growing the table and tabulating endings all end a round, and the next starts
//! again from the root. That loses little, because every finished subtree is in the table. Nothing
//! here names a game, so it is compiled once.

use std::io;

use zermelo_core::{Context, EndgameTable, EndgameTableBuilder, Lease, Value};

use crate::alphabeta::Halt;
use crate::busy::Busy;
use crate::clock::SearchClock;
use crate::endgame_tables::EndgameTables;
use crate::limits::UNLIMITED;
use crate::table::TranspositionTable;

/// A test that takes less effort than this is over before more threads would help.
const SOLO_EFFORT: u64 = 1 << 14;

/// The table grows when it has had this many stores for each entry. Most entries are cheap to
/// lose, and a small table stays in the cache, so growing sooner costs more time than it saves.
const STORES_PER_ENTRY: u64 = 4;

/// Where proof-number search takes turns, alpha-beta gets one of this many parts of the effort.
const ALPHA_BETA_PARTS: u64 = 5;

/// What one round may use.
pub struct Round<'a> {
    pub table: &'a TranspositionTable,
    pub endings: &'a [EndgameTable],
    /// Present when there are several threads.
    pub busy: Option<&'a Busy>,
    pub threads: usize,
    pub effort: u64,
    pub stores: u64,
    /// Whether it is the turn of proof-number search.
    pub is_best_first: bool,
}

/// How a round ended, and what it used.
pub struct Ended {
    pub result: Result<Value, Halt>,
    pub effort: u64,
    pub stores: u64,
}

/// What lasts from one round, and one test, to the next.
pub struct Rounds {
    pub table: TranspositionTable,
    /// The memory that the table has grown into.
    grown: Lease,
    _stacks: Lease,
    endings: EndgameTables,
    /// The work that proof-number search has had.
    best_first_effort: u64,
    /// The stores since the table was new or last aged.
    stores: u64,
    /// The work of every test so far.
    effort: u64,
    threads: usize,
    busy: Option<Busy>,
}

impl Rounds {
    /// Its tables may grow to `memory` bytes. It also leases `stack_bytes` for the threads.
    pub fn new(
        key_words: usize,
        builder: Option<&dyn EndgameTableBuilder>,
        context: &Context,
        memory: usize,
        stack_bytes: usize,
    ) -> io::Result<Rounds> {
        let endings = EndgameTables::new(builder, memory / 2, context);
        Ok(Rounds {
            table: TranspositionTable::new(key_words, memory - endings.most_bytes())?,
            grown: context.account.lease_up_to(0),
            _stacks: context.account.lease_up_to(stack_bytes),
            endings,
            best_first_effort: 0,
            stores: 0,
            effort: 0,
            threads: context.threads,
            busy: None,
        })
    }

    /// See [`Prover::make_room`](crate::Prover::make_room).
    pub fn make_room(&mut self) {
        if self.stores > STORES_PER_ENTRY / 2 * self.table.capacity() {
            self.table.age();
            self.stores = 0;
        }
    }

    /// Has `search` run rounds until one gives an answer, or they have used `budget`.
    pub fn run(
        &mut self,
        builder: Option<&dyn EndgameTableBuilder>,
        has_best_first: bool,
        clock: &SearchClock,
        budget: u64,
        search: &mut dyn FnMut(Round) -> Ended,
    ) -> Result<Value, Halt> {
        let mut spent = 0;
        while spent < budget {
            let room = self.room();
            let until_endings = match builder {
                Some(builder) => (self.endings)
                    .catch_up(builder, clock, self.threads, self.effort)
                    .map_err(|_| Halt::Stopped)?,
                None => UNLIMITED,
            };
            let alone = self.threads == 1 || spent < SOLO_EFFORT;
            let pause_at = if alone && self.threads > 1 { budget.min(SOLO_EFFORT) } else { budget };
            // The two searches take turns, each of which adds a part to the work so far.
            let takes_turns = has_best_first && spent >= SOLO_EFFORT;
            let others = self.effort - self.best_first_effort;
            let is_best_first = takes_turns && others * ALPHA_BETA_PARTS > self.effort;
            let turn = if has_best_first { SOLO_EFFORT.max(spent / 4) } else { UNLIMITED };
            let Ended { result, mut effort, stores } = search(Round {
                table: &self.table,
                endings: &self.endings.tables,
                busy: (!alone).then(|| &*self.busy.get_or_insert_with(Busy::new)),
                threads: if alone { 1 } else { self.threads },
                effort: until_endings.min(turn).min(pause_at - spent),
                stores: room,
                is_best_first,
            });
            if is_best_first {
                // A turn that had no memory to work in must count too.
                if result.is_err() {
                    effort = effort.max(SOLO_EFFORT);
                }
                self.best_first_effort += effort;
            }
            spent += effort;
            self.effort += effort;
            clock.spend(effort);
            self.stores += stores;
            if result != Err(Halt::Paused) {
                return result;
            }
        }
        Err(Halt::Paused)
    }

    /// Grows the table if it is due, and says how many stores it takes before it is due again.
    fn room(&mut self) -> u64 {
        while self.table.can_grow() {
            match (self.table.capacity() * STORES_PER_ENTRY).saturating_sub(self.stores) {
                0 if self.grown.resize(self.table.grown_bytes()).is_err() => break,
                0 => self.table.grow(),
                room => return room,
            }
        }
        UNLIMITED
    }
}
