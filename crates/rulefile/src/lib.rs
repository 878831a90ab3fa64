//! Games from rule files, whose language docs/own-games/rules.md describes. This crate is internal: the
//! supported API is the `zermelo` crate.
//!
//! `read` turns TOML into fields that know their lines, `compile` turns those into the masks of
//! `rules`, once for each player, and `play` is the one game that runs on them.

mod audit;
mod board;
mod compile;
mod loops;
mod notation;
mod play;
mod position;
mod read;
mod rules;
mod symmetry;

use std::sync::Arc;

use zermelo_core::{BadInput, GameVisitor};
use zermelo_dyngame::{DynGame, Erase};

pub use audit::Audit;
pub use read::FORMAT;
pub use rules::RuleGame;

/// What the name of every such game begins with.
pub const NAME: &str = "rules";

/// The game of a rule file, and its name with nothing left to a default, such as `rules:4x4,k=3`.
/// `suffix` is `[:SIZE][,KEY=VALUE…]`.
pub fn open(source: &str, suffix: &str) -> Result<(String, Arc<dyn DynGame>), BadInput> {
    let game = RuleGame::read(source, suffix)?;
    Ok((game.name.clone(), Erase.accept(game)))
}

impl RuleGame {
    /// As [`open`], but the game keeps its type.
    pub fn read(source: &str, suffix: &str) -> Result<RuleGame, BadInput> {
        compile::compile(source, suffix)
    }

    /// The `name` that the file gives.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }
}
