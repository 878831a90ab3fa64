//! A strategy that has been checked, ready to be followed.
//!
//! It keeps only its positions, in the order in which they were proved. A move to the earliest of
//! them keeps the claim, and in a win it makes progress.

use zermelo_core::{Player, Score};
use zermelo_network::Error;

use crate::claim::{Claim, Ending};
use crate::keys::KeySet;

/// The positions from which a side can force a score. Its methods take the claim that was checked.
pub struct Strategy {
    /// Whose it is.
    pub side: Player,
    /// The least score, from that side.
    pub score: Score,
    proved: KeySet,
}

impl Strategy {
    pub(crate) fn new(claim: &Claim, proved: KeySet) -> Strategy {
        Strategy { side: claim.side, score: claim.score, proved }
    }

    /// How far the position is from the end, by a measure that a win lowers with every move.
    fn rank(&self, claim: &Claim, key: &[u64]) -> Result<Option<u64>, Error> {
        Ok(match claim.ending(key)? {
            Some(Ending::Broken(_)) => None,
            Some(Ending::Kept) => Some(0),
            Some(Ending::Finish(_)) => Some(1),
            None => self.proved.rank(&claim.name(key)).map(|rank| 2 + u64::from(rank)),
        })
    }

    /// Whether it shows that the claim holds in this position.
    pub fn covers(&self, claim: &Claim, key: &[u64]) -> Result<bool, Error> {
        Ok(self.rank(claim, key)?.is_some())
    }

    /// The place of its move in the game's order, if the side is to move in a position that it
    /// covers. There may be none where its line ends in a library.
    pub fn best(&self, claim: &Claim, key: &[u64]) -> Result<Option<usize>, Error> {
        let own = self.rank(claim, key)?.filter(|_| claim.rules.node(key).turn == self.side);
        let Some(own) = own else { return Ok(None) };
        let (mut best, mut least) = (None, if claim.must_end() { own } else { u64::MAX });
        for (index, next) in claim.successors(key)?.chunks(key.len()).enumerate() {
            if let Some(rank) = self.rank(claim, next)?.filter(|&rank| rank < least) {
                (best, least) = (Some(index), rank);
            }
        }
        Ok(best)
    }
}
