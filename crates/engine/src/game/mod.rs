//! A game, and the questions that can be put to it.

mod files;
mod gdl;
mod picture;
mod slices;

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use zermelo_core::{Context, Lease};
use zermelo_dyngame::{DynGame, Searchable};
use zermelo_network::{DynRules, Identity};

use crate::{Error, Resources};

/// A game at one size, with its options. Clones share it.
#[derive(Clone)]
pub struct Game {
    #[doc(hidden)]
    pub identity: Arc<Identity>,
    #[doc(hidden)]
    pub rules: Arc<dyn DynGame>,
    /// The most that reading its file took, which every job on it must do without.
    memory: Arc<Lease>,
}

/// A position, in a game's notation: a board, and moves played from it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub(crate) position: Option<String>,
    pub(crate) moves: String,
}

impl Setup {
    /// The start of the game.
    pub fn start() -> Setup {
        Setup::default()
    }

    /// The position that `text` describes, such as `X../.O./...`.
    pub fn position(text: impl Into<String>) -> Setup {
        Setup { position: Some(text.into()), moves: String::new() }
    }

    /// Goes on with the moves of a list, such as `4453` or `f5 d6`.
    #[must_use]
    pub fn play(mut self, list: &str) -> Setup {
        if !self.moves.is_empty() {
            self.moves.push(' ');
        }
        self.moves.push_str(list);
        self
    }
}

/// A count of lines of play.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Perft {
    /// The lines of exactly the length asked for. A pass is a ply.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
}

impl Game {
    /// The game that `NAME[:SIZE][,KEY=VALUE…]` names, such as `connect4` or `mnk:4x3,k=3`.
    /// [`games`](crate::games) lists them.
    pub fn new(name: &str) -> Result<Game, Error> {
        let (game, rules) = zermelo_catalogue::named(name).map_err(Error::refused)?;
        Ok(Game::of(Identity { game, source: None }, rules, Lease::unlimited()))
    }

    pub(crate) fn of(identity: Identity, rules: Arc<dyn DynGame>, memory: Lease) -> Game {
        Game { identity: Arc::new(identity), rules, memory: Arc::new(memory) }
    }

    /// The rules, on keys.
    #[doc(hidden)]
    pub fn rules(&self) -> &dyn DynRules {
        self.rules.rules()
    }

    /// The game as the planner sees it.
    pub(crate) fn searchable(&self) -> Arc<dyn Searchable> {
        Arc::clone(&self.rules) as _
    }

    /// The key of a position.
    #[doc(hidden)]
    pub fn key_at(&self, setup: &Setup) -> Result<Vec<u64>, Error> {
        self.rules.locate(setup.position.as_deref(), &setup.moves).map_err(Error::refused)
    }

    /// Whether one is a clone of the other, so that they have the same keys.
    #[doc(hidden)]
    pub fn is(&self, other: &Game) -> bool {
        Arc::ptr_eq(&self.identity, &other.identity)
    }

    /// Reads a line of a batch file, which is a position or a move list.
    pub(crate) fn read_line(&self, line: &str) -> Setup {
        self.rules
            .move_list(line)
            .map_or_else(|| Setup::position(line), |list| Setup::start().play(list))
    }

    /// What a job on this game may use, beside what a game from a file takes.
    pub(crate) fn context(&self, resources: &Resources) -> Result<Context, Error> {
        resources.context_for(self.memory.bytes() as u64, self.rules().score_denominator())
    }

    /// The name with nothing left to a default, such as `mnk:4x3,k=3`, or `rules:4x4,k=3` for a
    /// rule file; or `graph`, `efg` or `gdl`.
    pub fn name(&self) -> &str {
        &self.identity.game
    }

    /// Counts the lines of play of exactly `depth` plies.
    pub fn perft(&self, setup: &Setup, depth: u32, resources: &Resources) -> Result<Perft, Error> {
        let started = Instant::now();
        let (key, context) = (self.key_at(setup)?, self.context(resources)?);
        let nodes = self.rules.perft(&key, depth, &context).map_err(Error::failed)?;
        Ok(Perft { nodes, seconds: started.elapsed().as_secs_f64() })
    }

    /// The board, as lines of text for a person to read.
    pub fn draw(&self, setup: &Setup) -> Result<String, Error> {
        self.unless_faulty(self.key_at(setup).map(|key| self.picture(&key)))
    }

    pub(crate) fn picture(&self, key: &[u64]) -> String {
        self.rules.board(key).map_or_else(
            || self.rules().position_text(key),
            |diagram| zermelo_draw::board_text(&diagram),
        )
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.name()).finish()
    }
}
