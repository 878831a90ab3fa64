//! Random play to the end of the game.

use fastrand::Rng;
use zermelo_core::{Game, Score};

use crate::clock::{SearchClock, Stopped};
use crate::limits::first_moves;

/// A playout chooses among this many of the first moves.
const MAX_CHOICES: usize = 1 << 10;

/// A seeded source of playouts.
pub struct Dice<M> {
    pub random: Rng,
    max_plies: u32,
    moves: Vec<M>,
}

impl<M: Copy> Dice<M> {
    pub fn new(random: Rng, max_plies: u32) -> Dice<M> {
        Dice { random, max_plies, moves: Vec::new() }
    }

    /// Plays from `position`, and gives the first player's score, or 0 if it is cut off. The
    /// clock is read at every ply, since one may be slow.
    pub fn play_out<G: Game<Move = M>>(
        &mut self,
        game: &G,
        clock: &SearchClock,
        mut position: G::Position,
    ) -> Result<Score, Stopped> {
        let (mut plies, mut work) = (0, 0);
        let score = loop {
            if let Some(score) = game.score(&position) {
                break Ok(score);
            }
            if plies == self.max_plies {
                break Ok(0);
            }
            self.moves.clear();
            first_moves(game, &position, MAX_CHOICES, |mv| self.moves.push(mv));
            // Only a game that has just failed has no move here.
            if clock.is_over() || self.moves.is_empty() {
                break Err(Stopped);
            }
            position = game.play(&position, self.moves[self.random.usize(..self.moves.len())]);
            plies += 1;
            work += 2 + self.moves.len() as u64 / 4;
        };
        clock.count(plies.into());
        clock.spend(work);
        score
    }
}
