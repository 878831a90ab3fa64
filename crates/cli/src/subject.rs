//! The arguments that name a game and a position.

use clap::Args;
use zermelo_engine::Setup;

/// A game and a position of it.
#[derive(Args)]
pub struct Subject {
    /// NAME[:SIZE][,KEY=VALUE…], such as connect4 or mnk:4x3,k=3 (see `zermelo games`), or a game file: .toml, .kif, .json or .efg
    pub game: String,

    #[command(flatten)]
    pub place: Place,
}

/// A position.
#[derive(Args)]
pub struct Place {
    /// Start from this board, such as X../.O./...
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,

    /// Play these moves first, such as 4453 or "b2 a1"
    #[arg(long, value_name = "LIST", allow_negative_numbers = true)]
    moves: Option<String>,
}

impl Place {
    /// The position, if any argument names one.
    pub fn given(&self) -> Option<Setup> {
        (self.position.is_some() || self.moves.is_some()).then(|| self.setup())
    }

    pub fn setup(&self) -> Setup {
        let board = self.position.as_ref().map_or_else(Setup::start, Setup::position);
        board.play(self.moves.as_deref().unwrap_or_default())
    }
}
