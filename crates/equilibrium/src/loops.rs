//! Loops, which a proper strategy can't have and a refusal shows.

use std::collections::HashMap;
use std::fmt;

use fastrand::Rng;
use zermelo_core::quoted;
use zermelo_network::{DynRules, Job};

/// A message shows this many of a loop's moves.
const SHOWN: usize = 24;

/// Play that returns to a position.
#[derive(Clone, Debug)]
pub struct Loop {
    position: String,
    first_moves: Vec<String>,
    plies: usize,
}

impl Loop {
    /// The loop through these keys, each a move after the one before. The last is the first again.
    pub fn through(rules: &dyn DynRules, keys: &[impl AsRef<[u64]>]) -> Loop {
        let name = |pair: &[_]| {
            let [from, to]: [&[u64]; 2] = [0, 1].map(|end| AsRef::as_ref(&pair[end]));
            let index = rules.next_keys(from).chunks(from.len()).position(|next| next == to)?;
            Some(rules.move_name(from, index))
        };
        Loop {
            position: rules.position_text(keys[0].as_ref()),
            first_moves: keys.windows(2).take(SHOWN).filter_map(name).collect(),
            plies: keys.len() - 1,
        }
    }

    /// The loop that a line of play ends in, if a position recurs in it.
    pub(crate) fn in_line(
        rules: &dyn DynRules,
        line: impl Iterator<Item = Vec<u64>>,
    ) -> Option<Loop> {
        let (mut keys, mut plies) = (Vec::new(), HashMap::new());
        for key in line {
            keys.push(key.clone());
            if let Some(first) = plies.insert(key, keys.len() - 1) {
                return Some(Loop::through(rules, &keys[first..]));
            }
        }
        None
    }

    /// Looks in a few random games. Most games with loops show one here, which saves tracking a
    /// vast network only to refuse it.
    pub(crate) fn by_chance(job: &Job) -> Option<Loop> {
        const GAMES: usize = 256;
        const MAX_PLIES: usize = 1000;
        const MAX_MOVES: u64 = 256;
        let (mut random, mut plies_left) = (Rng::with_seed(0), 30 * MAX_PLIES);
        (0..GAMES).find_map(|_| {
            let step = |key: &Vec<u64>| {
                let mut key = key.clone();
                plies_left = plies_left.checked_sub(1)?;
                (job.rules.step_at_random(&mut key, MAX_MOVES, &mut random) > 0).then_some(key)
            };
            let game = std::iter::successors(Some(job.start.to_vec()), step);
            Loop::in_line(job.rules, game.take(MAX_PLIES))
        })
    }
}

impl fmt::Display for Loop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (position, moves) = (quoted(&self.position), self.first_moves.join(" "));
        if self.plies <= SHOWN {
            write!(f, "{position} recurs after {}", quoted(&moves))
        } else {
            write!(
                f,
                "{position} recurs after {} plies, which begin {}",
                self.plies,
                quoted(&moves)
            )
        }
    }
}
