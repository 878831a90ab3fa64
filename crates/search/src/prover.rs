//! Tests one game's positions. `rounds` says how long each round lasts, and on how many threads.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{Context, EVALUATION_UNIT, OrderingScratch, Provable, Value};

use crate::alphabeta::{self, Allowance, Halt, Stacks, Task};
use crate::best_first::BestFirst;
use crate::clock::SearchClock;
use crate::history::History;
use crate::move_pairs::MovePairs;
use crate::portable;
use crate::rounds::{Ended, Round, Rounds};
use crate::threads::on_threads;

/// Tests positions of a game that can't loop. What one test proves speeds up the next.
pub struct Prover<G: Provable> {
    rounds: Rounds,
    best_first: BestFirst<G::Position>,
    #[cfg(target_arch = "x86_64")]
    avx2: Option<zermelo_core::simd::Avx2>,
    /// One for each thread.
    stacks: Vec<Mutex<Stacks<G::Position>>>,
}

impl<G: Provable> Prover<G> {
    /// A prover whose tables may grow to `memory` bytes, for as long as the context has them free.
    /// `start` is any position, and `width` is about how many moves one has.
    #[inline(never)]
    pub fn new(
        game: &G,
        start: &G::Position,
        width: usize,
        context: &Context,
        memory: usize,
    ) -> io::Result<Prover<G>> {
        let key_words = game.table_key(&portable::representative(game, start)).as_ref().len();
        // Each thread keeps the successors of its whole path, in a list that doubles as it grows.
        let path = width * width * size_of::<alphabeta::Node<G::Position>>();
        let ordering = if G::LEARNS_PAIRS {
            MovePairs::BYTES
        } else if G::LEARNS_ORDER {
            History::BYTES
        } else {
            OrderingScratch::MAX_WORDS * size_of::<u64>()
        };
        let stack_bytes = context.threads * (path + ordering + G::CACHE_WORDS * size_of::<u64>());
        let memory = memory.saturating_sub(stack_bytes);
        Ok(Prover {
            rounds: Rounds::new(key_words, game.table_builder(), context, memory, stack_bytes)?,
            best_first: BestFirst::new(context, memory / 2),
            #[cfg(target_arch = "x86_64")]
            avx2: zermelo_core::simd::Avx2::detect().filter(|_| context.simd),
            stacks: (0..context.threads.max(1)).map(|_| Mutex::default()).collect(),
        })
    }

    /// Call before each new position. Entries that took much work are never replaced, so those of
    /// earlier positions would in the end leave no room; and many small solves need no large table.
    pub fn make_room(&mut self) {
        self.rounds.make_room();
    }

    /// The game's guess at the value of a position that is not a leaf, to start the tests from.
    pub fn first_guess(
        &mut self,
        game: &G,
        clock: &SearchClock,
        position: &G::Position,
    ) -> Option<Value> {
        let notes = &mut self.stacks[0].get_mut().unwrap_or_else(PoisonError::into_inner).notes;
        let guess = |round| {
            let guess = 'guess: {
                #[cfg(target_arch = "x86_64")]
                if let Some(avx2) = self.avx2 {
                    break 'guess game.first_guess(avx2, position, round, notes);
                }
                game.first_guess(Scalar, position, round, notes)
            };
            clock.count(std::mem::take(&mut notes.entered));
            guess
        };
        (0..)
            .take_while(|&round| round == 0 || !clock.is_over())
            .map_while(guess)
            .last()
            .map(|guess| guess.units() / EVALUATION_UNIT)
    }

    fn representative(&self, game: &G, position: &G::Position) -> G::Position {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.run(
                #[inline(always)]
                || game.representative(avx2, position),
            );
        }
        portable::representative(game, position)
    }

    /// Answers "is the value of `position` at least `target`?" within about `budget` effort.
    #[inline(never)]
    pub fn test(
        &mut self,
        game: &G,
        clock: &SearchClock,
        position: &G::Position,
        target: Value,
        budget: u64,
    ) -> Result<Value, Halt> {
        if game.has_failed() {
            return Err(Halt::Stopped);
        }
        if let Some(answer) = game.static_bounds(position).answer(target) {
            return Ok(answer);
        }
        let root = self.representative(game, position);
        let key = game.table_key(&root);
        let stored = self.rounds.table.probe(key.as_ref(), zermelo_core::hash(key.as_ref()));
        if let Some(answer) = stored.plus(game.banked(&root)).answer(target) {
            return Ok(answer);
        }
        self.rounds.run(game.table_builder(), G::IS_BEST_FIRST, clock, budget, &mut |round| {
            let task = Task {
                game,
                table: round.table,
                endings: round.endings,
                clock,
                busy: round.busy,
                root: &root,
                target,
                effort: Allowance::new(round.effort),
                stores: Allowance::new(round.stores),
                over: AtomicBool::new(false),
            };
            let (best_first, stacks) = (&mut self.best_first, &self.stacks);
            let result = 'result: {
                #[cfg(target_arch = "x86_64")]
                if let Some(avx2) = self.avx2 {
                    break 'result search(&task, avx2, &round, best_first, stacks);
                }
                search(&task, Scalar, &round, best_first, stacks)
            };
            Ended { result, effort: task.effort.used(), stores: task.stores.used() }
        })
    }
}

/// Runs a round.
fn search<G: Provable, S: Simd>(
    task: &Task<G>,
    simd: S,
    round: &Round,
    best_first: &mut BestFirst<G::Position>,
    stacks: &[Mutex<Stacks<G::Position>>],
) -> Result<Value, Halt> {
    if const { G::IS_BEST_FIRST } && round.is_best_first {
        return best_first.run(task, simd, round.threads);
    }
    first_answer(round.threads, &|thread| {
        let mut own = stacks[thread].lock().unwrap_or_else(PoisonError::into_inner);
        alphabeta::work(task, simd, &mut own)
    })
}

/// Runs `work` with each thread's number, on as many of the threads as the system will start.
fn first_answer(
    threads: usize,
    work: &(dyn Fn(usize) -> Result<Value, Halt> + Sync),
) -> Result<Value, Halt> {
    if threads == 1 {
        return work(0);
    }
    let (started, result) = (AtomicUsize::new(0), Mutex::new(Err(Halt::Paused)));
    on_threads(threads, &|| {
        let found = work(started.fetch_add(1, Relaxed));
        let mut result = result.lock().unwrap();
        if found.is_ok() || *result == Err(Halt::Paused) {
            *result = found;
        }
    });
    result.into_inner().unwrap()
}
