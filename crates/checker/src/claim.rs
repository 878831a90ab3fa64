//! What a strategy claims, and what the rules say of that at one position.

use zermelo_core::{Player, Score};
use zermelo_network::{DynRules, Error};

use crate::format::Promise;

/// No position of a certificate has more moves.
const MAX_MOVES: usize = 1 << 17;

/// That a side can force at least a score. Endless play scores 0.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// The game.
    pub rules: &'a dyn DynRules,
    /// Whose strategy it is.
    pub side: Player,
    /// The least score, from that side.
    pub score: Score,
    symmetry: bool,
}

/// How a position ends with no more choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The game is over, and the side has its score.
    Kept,
    /// The game is over, and the side has only this score.
    Broken(Score),
    /// The side is to move, and the move with this place in the game's order ends it as `Kept`.
    Finish(usize),
}

impl<'a> Claim<'a> {
    /// A promise, about a game. With `symmetry`, a position stands for its images.
    pub fn new(rules: &'a dyn DynRules, promise: Promise, symmetry: bool) -> Claim<'a> {
        Claim { rules, side: promise.side.into(), score: promise.score, symmetry }
    }

    /// Whether endless play would break it.
    pub fn must_end(&self) -> bool {
        self.score > 0
    }

    /// The key after each move, laid end to end.
    pub fn successors(&self, key: &[u64]) -> Result<Vec<u64>, Error> {
        let mut next = Vec::with_capacity(8 * key.len());
        match self.rules.successors(key, false, MAX_MOVES * key.len(), &mut next) {
            Some(_) => Ok(next),
            None => Err(Error::TooLarge(format!("a position has over {MAX_MOVES} moves"))),
        }
    }

    /// The side's score, from the first player's.
    pub fn own(&self, score: Score) -> Score {
        self.side.order(score, score.saturating_neg()).0
    }

    /// How the position ends, unless it needs an entry.
    pub fn ending(&self, key: &[u64]) -> Result<Option<Ending>, Error> {
        let node = self.rules.node(key);
        Ok(match node.score.map(|score| self.own(score)) {
            Some(score) if score >= self.score => Some(Ending::Kept),
            Some(score) => Some(Ending::Broken(score)),
            None if node.turn == self.side => {
                let ends = |next: &[u64]| {
                    self.rules.node(next).score.is_some_and(|score| self.own(score) >= self.score)
                };
                self.successors(key)?.chunks(key.len()).position(ends).map(Ending::Finish)
            }
            None => None,
        })
    }

    /// Whether the claim holds there with no entry.
    pub fn is_plain(&self, key: &[u64]) -> Result<bool, Error> {
        Ok(matches!(self.ending(key)?, Some(Ending::Kept | Ending::Finish(_))))
    }

    /// The positions that this one stands for, itself among them. The first is their *name*.
    ///
    /// Whatever the game says its symmetries are, positions with one name get the same list.
    pub fn images(&self, key: &[u64]) -> Vec<Vec<u64>> {
        if self.symmetry {
            let images = self.rules.image_keys(key);
            if images.iter().any(|image| image == key)
                && (images[0] == key || self.rules.image_keys(&images[0]) == images)
            {
                return images;
            }
        }
        vec![key.to_vec()]
    }

    /// The first of its [`images`](Claim::images).
    pub fn name(&self, key: &[u64]) -> Vec<u64> {
        self.images(key).swap_remove(0)
    }
}
