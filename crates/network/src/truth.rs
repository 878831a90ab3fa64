//! The truth of a position, the law that ties it to the truth of its moves, and best play.

use std::collections::HashSet;

use zermelo_core::{Context, Score, quoted};

use crate::{DynRules, Error};

/// What a network knows of a position or a move, from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Truth {
    /// The score of best play. Endless play scores 0.
    pub score: Score,
    /// The plies to the end when the winner hurries and the loser delays, whatever the score; 0
    /// for a draw.
    pub distance: u32,
    /// The same when both also keep the score. A winner who keeps the score and lowers this never
    /// goes round a loop; one who lowered `distance` could.
    pub progress: u32,
}

impl Truth {
    /// A leaf with this score.
    pub fn leaf(score: Score) -> Truth {
        Truth { score, distance: 0, progress: 0 }
    }

    /// A position whose distance is not known.
    pub fn without_distance(score: Score) -> Truth {
        Truth { score, distance: u32::MAX, progress: u32::MAX }
    }

    /// The distance, unless it is a draw or not known.
    pub fn decisive_distance(&self) -> Option<u32> {
        (self.score != 0 && self.distance != u32::MAX).then_some(self.distance)
    }

    /// The truth of the move that leads to this position, for the player who makes it.
    #[inline]
    #[must_use]
    pub fn one_ply_before(self, same_mover: bool) -> Truth {
        let ply = u32::from(self.score != 0);
        let score = if same_mover { self.score } else { self.score.saturating_neg() };
        Truth {
            score,
            distance: self.distance.saturating_add(ply),
            progress: self.progress.saturating_add(ply),
        }
    }

    /// Orders moves for their player: by score, then the quickest win or the slowest loss.
    #[inline]
    pub fn merit(&self) -> (Score, i64) {
        (self.score, -self.score.signum() * i64::from(self.progress))
    }

    /// The truth of a position with these moves: the law of backtrack colouring.
    #[inline]
    pub fn of_moves(moves: impl Iterator<Item = Truth> + Clone) -> Option<Truth> {
        let best = moves.clone().max_by_key(Truth::merit)?;
        let alike = moves
            .filter(|truth| truth.score.signum() == best.score.signum())
            .map(|truth| truth.distance);
        Some(Truth { distance: if best.score > 0 { alike.min() } else { alike.max() }?, ..best })
    }
}

/// A network that can be asked about positions.
pub trait Lookup {
    /// The game.
    fn rules(&self) -> &dyn DynRules;

    /// The truth for the player to move, or `None` if the network doesn't hold the position.
    fn truth(&self, key: &[u64]) -> Result<Option<Truth>, Error>;

    /// The error for a position that it doesn't hold.
    fn lacks(&self, key: &[u64]) -> Error {
        not_stored(self, key, UNREACHED)
    }

    /// Does any long work that [`best_move`](Lookup::best_move) needs for this position.
    fn prepare_move(&self, _key: &[u64], _context: &Context) -> Result<(), Error> {
        Ok(())
    }

    /// The place of a best move among the legal ones, of a position that it holds. None at a leaf,
    /// or if it was not prepared for.
    fn best_move(&self, key: &[u64]) -> Result<Option<usize>, Error> {
        let (moves, _) = moves_of(self, key)?;
        Ok((0..moves.len()).rev().max_by_key(|&index| moves[index].merit()))
    }

    /// Whether it holds the position but not all of its moves, as an opening library may.
    fn is_edge(&self, _key: &[u64]) -> Result<bool, Error> {
        Ok(false)
    }
}

pub(crate) const UNREACHED: &str = "play from the network's first position never reaches it";

/// The error for a position that a network doesn't hold.
pub(crate) fn not_stored(
    network: &(impl Lookup + ?Sized),
    key: &[u64],
    why: impl std::fmt::Display,
) -> Error {
    Error::NotStored(format!(
        "{} is not stored: {why}",
        quoted(&network.rules().position_text(key))
    ))
}

/// The truth of each move from a position of the network, for the player who makes it, with the
/// keys that they lead to.
pub fn moves_of(
    network: &(impl Lookup + ?Sized),
    key: &[u64],
) -> Result<(Vec<Truth>, Vec<u64>), Error> {
    let rules = network.rules();
    let (turn, next) = (rules.node(key).turn, rules.next_keys(key));
    let of_move = |after: &[u64]| match network.truth(after)? {
        Some(truth) => Ok(truth.one_ply_before(rules.node(after).turn == turn)),
        None => {
            let (from, to) = (rules.position_text(key), rules.position_text(after));
            Err(Error::Damaged(format!(
                "the network holds {from:?} but not {to:?}, one move later"
            )))
        }
    };
    Ok((next.chunks(key.len()).map(of_move).collect::<Result<_, _>>()?, next))
}

/// The names of the moves of best play, to the end of the game or of what is stored. A drawn line
/// stops when a position recurs, or after a thousand plies.
pub fn best_line(network: &dyn Lookup, key: &[u64]) -> Result<Vec<String>, Error> {
    const MAX_DRAW: usize = 1000;
    let (mut line, mut key, mut seen) = (Vec::new(), key.to_vec(), HashSet::new());
    while seen.insert(key.clone()) {
        let Some(index) = network.best_move(&key)? else { break };
        if line.len() == MAX_DRAW && network.truth(&key)?.is_some_and(|truth| truth.score == 0) {
            break;
        }
        line.push(network.rules().move_name(&key, index));
        key = network.rules().next_keys(&key)[index * key.len()..][..key.len()].to_vec();
    }
    Ok(line)
}
