//! The player of self-play: Monte Carlo tree search with a fixed number of playouts.
//!
//! `solve` runs the same search by the clock. This one has nothing but its seed, so its games are
//! independent, repeatable and alike on any machine.

use std::sync::Arc;

use fastrand::Rng;
use zermelo_dyngame::Searchable;
use zermelo_network::{Error, Job};
use zermelo_search::mcts::Plan;
use zermelo_search::{MAX_PLIES, SearchClock};

/// A random move is one of this many of the first.
const MAX_MOVES: u64 = 1 << 14;

/// Where play can loop, a playout counts as a draw after this many plies.
const MAX_PLAYOUT: u32 = 200;

/// X's result, as 1, 0 or −1, in one random game from a position.
pub fn random_result(job: &Job, from: &[u64], random: &mut Rng) -> Result<i64, Error> {
    let mut key = from.to_vec();
    for _ in 0..max_playout(job) {
        job.check()?;
        if job.rules.step_at_random(&mut key, MAX_MOVES, random) == 0 {
            break;
        }
    }
    Ok(job.rules.node(&key).score.map_or(0, i64::signum))
}

fn max_playout(job: &Job) -> u32 {
    if job.rules.can_loop() { MAX_PLAYOUT } else { MAX_PLIES }
}

pub struct Uct<'a> {
    job: &'a Job<'a>,
    game: Arc<dyn Searchable>,
    playouts: u32,
    random: Rng,
    /// With this thread's part of the memory.
    clock: SearchClock,
}

impl<'a> Uct<'a> {
    pub fn new(
        job: &'a Job<'a>,
        game: Arc<dyn Searchable>,
        playouts: u32,
        random: Rng,
        memory: usize,
    ) -> Uct<'a> {
        Uct {
            job,
            game,
            playouts,
            random,
            clock: SearchClock::start(&job.context.quiet().up_to(memory)),
        }
    }

    /// Makes a move in a position that is not a leaf.
    pub fn play(&mut self, key: &mut [u64]) -> Result<(), Error> {
        self.job.check()?;
        let next = if self.playouts == 0 || self.game.has_at_most(key, 1) {
            None
        } else {
            self.search(key)
        };
        // A search that was cut short has not had its playouts.
        self.job.check()?;
        match next {
            Some(next) => key.copy_from_slice(&next),
            None => drop(self.job.rules.step_at_random(key, MAX_MOVES, &mut self.random)),
        }
        Ok(())
    }

    /// The key after the move that playouts favour.
    fn search(&mut self, key: &[u64]) -> Option<Vec<u64>> {
        let plan = Plan {
            weak: true,
            threads: 1,
            memory: self.clock.context.memory(),
            seed: self.random.u64(..),
            max_playouts: self.playouts.into(),
            max_plies: max_playout(self.job),
        };
        let sampled =
            self.game.monte_carlo(key, plan, None, &self.clock).ok()?.grow(&self.clock)?;
        self.game.key_after(key, sampled.line.first()?)
    }
}
