//! The list of the built-in games.

use serde::Serialize;
use zermelo_core::About;

/// A built-in game, as `zermelo games` describes it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GameInfo {
    /// The name that [`Game::new`](crate::Game::new) takes.
    pub name: String,
    /// The rules in a sentence.
    pub summary: String,
    /// The size when none is given.
    pub default_size: String,
    /// The sizes allowed, in words.
    pub sizes: String,
    /// The `KEY=VALUE` options.
    pub options: Vec<OptionInfo>,
    /// How moves are written.
    pub moves: String,
    /// How positions are written.
    pub positions: String,
    /// What the score counts.
    pub scores: String,
}

/// A `KEY=VALUE` option of a game.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OptionInfo {
    /// The key.
    pub key: String,
    /// The value when none is given.
    pub default: String,
    /// What it means.
    pub meaning: String,
}

/// The built-in games.
pub fn games() -> Vec<GameInfo> {
    let describe = |about: About| GameInfo {
        name: about.name.into(),
        summary: about.summary.into(),
        default_size: about.default_size.into(),
        sizes: about.sizes.into(),
        options: (about.settings.iter())
            .map(|s| OptionInfo {
                key: s.key.into(),
                default: s.default.into(),
                meaning: s.meaning.into(),
            })
            .collect(),
        moves: about.moves.into(),
        positions: about.positions.into(),
        scores: about.scores.into(),
    };
    zermelo_catalogue::entries().into_iter().map(describe).collect()
}
