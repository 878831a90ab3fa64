//! What a planner keeps from one position to the next.

use std::sync::{Arc, OnceLock};

use zermelo_dyngame::{Searchable, Searches};
use zermelo_network::{Error, Lookup};
use zermelo_search::mcts::Tactics;

use crate::cache::NetworkCache;
use crate::tablebases::Tablebases;

/// A stored network or library that the user has given.
pub trait Stored: Send {
    /// Puts a question to it.
    fn ask(
        &mut self,
        question: &mut dyn FnMut(&dyn Lookup) -> Result<bool, Error>,
    ) -> Result<bool, Error>;
}

/// After this many games of self-play, deepening takes over the estimate from playouts.
const MIN_GAMES: u64 = 30;

/// How far the searches have learned an evaluation.
#[derive(Default)]
pub struct Practice {
    /// The games of self-play that have ended, and what they have cost.
    pub games: u64,
    pub work: u64,
    /// All the work of earlier requests.
    pub earlier_work: u64,
}

impl Practice {
    pub fn is_enough(&self) -> bool {
        self.games >= MIN_GAMES
    }

    /// Whether the games that it lacks should cost more than `work`, and than all earlier requests.
    pub fn lacks_over(&self, work: u64) -> bool {
        let each = self.work / (self.games + 1);
        MIN_GAMES.saturating_sub(self.games) * each > work.max(self.earlier_work)
    }
}

pub struct Workspace {
    /// The whole game.
    pub game: Arc<dyn Searchable>,
    pub searches: Searches,
    pub stored: Vec<Box<dyn Stored>>,
    pub networks: Arc<NetworkCache>,
    /// None if the game has no endgame slices.
    pub tablebases: Option<Tablebases>,
    pub practice: Practice,
    tactics: OnceLock<Option<Arc<dyn Tactics>>>,
}

impl Workspace {
    pub fn new(game: Arc<dyn Searchable>, networks: Arc<NetworkCache>) -> Workspace {
        let searches = Arc::clone(&game).searches();
        let (stored, tablebases, practice, tactics) = Default::default();
        Workspace { game, searches, stored, networks, tablebases, practice, tactics }
    }

    /// The playouts for the whole game's outline, if it has any.
    pub fn tactics(&self) -> Option<&Arc<dyn Tactics>> {
        self.tactics.get_or_init(|| zermelo_specialists::tactics(&self.game.constructs()?)).as_ref()
    }

    /// Puts a question to each stored folder in turn, until one says that it has answered.
    pub fn ask_stored(
        &mut self,
        question: &mut dyn FnMut(&dyn Lookup) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        for stored in &mut self.stored {
            if stored.ask(question)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
