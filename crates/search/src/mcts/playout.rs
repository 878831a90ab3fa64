//! Random play to the end of the game.

use fastrand::Rng;
use zermelo_core::{Game, Score};

use crate::clock::{SearchClock, Stopped};
use crate::limits::{MAX_PLIES, first_moves};

/// A playout chooses among this many of the first moves.
const MAX_CHOICES: usize = 1 << 10;

/// How one playout went.
pub struct Playout {
    /// The first player's score, or 0 if the playout was cut off.
    pub score: Score,
    /// The logarithm of the number of lines of play, were they all like this one (Knuth, 1975).
    pub log_lines: f64,
}

/// A seeded source of playouts.
pub struct Dice<M> {
    pub random: Rng,
    moves: Vec<M>,
}

impl<M: Copy> Dice<M> {
    pub fn new(random: Rng) -> Dice<M> {
        Dice { random, moves: Vec::new() }
    }

    /// Plays from `position`. The clock is read at every ply, since one may be slow.
    pub fn play_out<G: Game<Move = M>>(
        &mut self,
        game: &G,
        clock: &SearchClock,
        mut position: G::Position,
    ) -> Result<Playout, Stopped> {
        let (mut plies, mut lines) = (0, 1.0);
        let score = loop {
            if let Some(score) = game.score(&position) {
                break Ok(score);
            }
            if plies == MAX_PLIES {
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
            lines *= self.moves.len() as f64;
        };
        clock.count(plies.into());
        Ok(Playout { score: score?, log_lines: lines.min(f64::MAX).ln() })
    }
}
