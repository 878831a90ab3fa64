//! Any game with boards, as a ruleset. A position is its key with Left to move.

use std::sync::Arc;

use zermelo_network::DynRules;

use super::regions::of_regions;
use super::{Key, Position, Ruleset};
use crate::boards::{BoardError, with_turn};
use crate::{Failure, Side, Store};

/// A game that has boards.
pub trait BoardGame: Send + Sync {
    /// Its rules.
    fn rules(&self) -> &dyn DynRules;

    /// A position as lines of text, if it has a board to draw.
    fn drawing(&self, key: &[u64]) -> Option<String>;
}

struct Boards(Arc<dyn BoardGame>);

/// A board as a position of a ruleset.
pub fn of_board(game: &Arc<dyn BoardGame>, key: &[u64]) -> Result<Position, BoardError> {
    Ok(match game.rules().as_regions().and_then(|regions| regions.in_full()) {
        Some(regions) => of_regions(regions, key),
        None => Position {
            key: with_turn(game.rules(), key, Side::Left)?,
            rules: Arc::new(Boards(Arc::clone(game))),
        },
    })
}

impl Ruleset for Boards {
    fn options(&self, store: &Store, key: &[u64], side: Side) -> Result<Vec<Vec<Key>>, BoardError> {
        let (rules, mut next) = (self.0.rules(), Vec::new());
        let most_words = store.context().memory() / 128;
        rules
            .successors(&with_turn(rules, key, side)?, false, most_words, &mut next)
            .ok_or(Failure::Memory)?;
        rules.check_fault()?;
        next.chunks(key.len()).map(|key| Ok(vec![with_turn(rules, key, Side::Left)?])).collect()
    }

    fn may_loop(&self) -> bool {
        self.0.rules().can_loop()
    }

    fn text(&self, key: &[u64]) -> String {
        self.0.rules().position_text(key)
    }
}
