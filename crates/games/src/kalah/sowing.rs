//! Any mancala with stores that ends when one side is empty, on Kalah's pits and knowledge.

use zermelo_core::{Sowing, Stones};

use super::endgame::Endgames;
use super::pits::{MAX_PITS, Pits, Sower};
use super::{KalahRules, Position};

/// Pits hold no more, so that sums of bytes never carry.
const MAX_SEEDS: usize = 127;

/// The board of such a game.
pub type PitBoard = KalahRules<3>;

/// An outline on a board.
pub struct Mancala {
    /// The game to search.
    pub board: PitBoard,
    seeds: usize,
}

impl Mancala {
    /// There is none if the board is too large.
    pub fn new(rules: &Sowing) -> Option<Mancala> {
        let Sowing { pits, seeds, .. } = *rules;
        (pits <= MAX_PITS && seeds <= MAX_SEEDS).then(|| {
            let sower = Sower::with(rules);
            let (endgames, each) = (Endgames::new(sower.clone(), seeds), seeds.div_ceil(2 * pits));
            Mancala { board: KalahRules { pits, seeds: each as u8, endgames, sower }, seeds }
        })
    }

    /// There is none if it has more seeds than the game does.
    pub fn position(&self, stones: &Stones) -> Option<Position> {
        let [mine, theirs] = [stones.mine, stones.theirs].map(u128::to_le_bytes);
        let sown: usize = mine.iter().chain(&theirs).map(|&seeds| usize::from(seeds)).sum();
        let stores = [stones.lead.max(0) as u8, (-stones.lead).max(0) as u8];
        (sown + stones.lead.unsigned_abs() as usize <= self.seeds).then(|| Position {
            pits: Pits::new(&mine[..MAX_PITS], &theirs[..MAX_PITS]),
            stores,
            turn: stones.turn,
        })
    }
}
