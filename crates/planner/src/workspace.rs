//! What a planner keeps from one position to the next.

use std::sync::Arc;

use zermelo_dyngame::{Searchable, Searches};
use zermelo_network::{Error, Lookup};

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

pub struct Workspace {
    /// The whole game.
    pub game: Arc<dyn Searchable>,
    pub searches: Box<dyn Searches>,
    pub stored: Vec<Box<dyn Stored>>,
    pub networks: Arc<NetworkCache>,
    /// None if the game has no endgame slices.
    pub tablebases: Option<Tablebases>,
}

impl Workspace {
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
