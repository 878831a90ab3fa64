//! What an expression needs from outside this crate: boards, and Go files.

use std::sync::Arc;

use zermelo_go::RegionGame;
use zermelo_network::DynRules;
use zermelo_thermography::Rational;

use super::problem::Problem;
use crate::rulesets::BoardGame;

/// Opens the boards and the files that an expression names.
pub trait Sources: Send + Sync {
    /// The games that are functions, such as `domineering`.
    fn literals(&self) -> &[&'static str];

    /// The board that one of those means with these arguments.
    fn literal(&self, name: &str, arguments: &[BoardArgument]) -> Result<Board, Problem>;

    /// The board of `game("GAME", "POSITION")`.
    fn board(&self, game: &str, position: Option<&str>) -> Result<Board, Problem>;

    /// The sum of `go("FILE")`, while values hold `held` bytes.
    fn go(&self, path: &str, held: usize) -> Result<GoSum, Problem>;
}

/// What stands between the brackets of a board.
#[derive(Clone, Debug)]
pub enum BoardArgument {
    /// A string, without its quotes.
    Text(String),
    /// A whole number.
    Number(u64),
}

/// A position of a game.
#[derive(Clone)]
pub struct Board {
    /// The game.
    pub game: Arc<dyn BoardGame>,
    /// The position.
    pub key: Vec<u64>,
}

impl Board {
    pub(super) fn rules(&self) -> &dyn DynRules {
        self.game.rules()
    }

    /// A position of this game on one line. In a sum it is nobody's turn.
    pub(super) fn position(&self, key: &[u64]) -> String {
        let text = self.rules().position_text(key);
        text.strip_suffix(" X").or(text.strip_suffix(" O")).unwrap_or(&text).to_owned()
    }
}

/// The last position of a Go file. Its value is `settled` plus the `start` of each region.
pub struct GoSum {
    /// Black's lead in territory and prisoners, less komi, with what each region has `banked`.
    pub settled: Rational,
    /// Each region's name, such as `region A`, and its game.
    pub regions: Vec<(String, RegionGame)>,
    /// For the names of points.
    pub board: zermelo_go::Board,
}
