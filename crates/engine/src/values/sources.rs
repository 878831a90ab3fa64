//! The boards and the Go files of expressions, and the library's error for an expression.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use zermelo_catalogue::{Argument, LITERALS, read_literal};
use zermelo_cgt::Failure;
use zermelo_cgt::boards::BoardError;
use zermelo_cgt::language::{Board, BoardArgument, Cause, GoSum, Problem, Sources};
use zermelo_cgt::rulesets::BoardGame;
use zermelo_network::DynRules;

use crate::error::{Error, ErrorKind};
use crate::game::{Game, Setup};
use crate::go_endgame::go_sum;
use crate::resources::Resources;

/// The rule files that an expression can name as functions.
const RULE_FILES: [(&str, &str); 5] = [
    ("col", include_str!("../../../../examples/rules/col.toml")),
    ("cram", include_str!("../../../../examples/rules/cram.toml")),
    ("konane", include_str!("../../../../examples/rules/konane.toml")),
    ("nogo", include_str!("../../../../examples/rules/nogo.toml")),
    ("snort", include_str!("../../../../examples/rules/snort.toml")),
];

/// Konane once the first two stones are gone, which is what a position in the books is.
const KONANE_JUMPS: &str = "board = { size = 8, neighbours = 'orthogonal' }
piece = { start = { X = 'dark', O = 'light' } }
move = { type = 'jump', hops = 'any' }
goal = { type = 'last-move' }";

static NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| LITERALS.into_iter().chain(RULE_FILES.map(|(name, _)| name)).collect());

/// The built-in games, and the user's files unless they are forbidden.
pub(super) struct Games {
    pub resources: Resources,
    pub no_files: bool,
}

impl Sources for Games {
    fn literals(&self) -> &[&'static str] {
        &NAMES
    }

    fn literal(&self, name: &str, arguments: &[BoardArgument]) -> Result<Board, Problem> {
        let arguments = arguments.iter().map(|argument| match argument {
            BoardArgument::Text(text) => Argument::Text(text),
            BoardArgument::Number(number) => Argument::Number(*number),
        });
        let literal = read_literal(name, &arguments.collect::<Vec<_>>()).map_err(Problem::input)?;
        let Some((_, rules)) = RULE_FILES.iter().find(|(known, _)| *known == name) else {
            return board_of(Game::new(&literal.game), literal.position.as_deref());
        };
        let rows = literal.position.map(|rows| rows.replace('|', "/"));
        let rules = if name == "konane" && rows.is_some() { KONANE_JUMPS } else { rules };
        board_of(Game::from_rules_with(rules, &literal.game[name.len()..]), rows.as_deref())
    }

    fn board(&self, game: &str, position: Option<&str>) -> Result<Board, Problem> {
        board_of(
            if self.no_files { Game::new(game) } else { Game::open_within(game, &self.resources) },
            position,
        )
    }

    fn go(&self, path: &str, held: usize) -> Result<GoSum, Problem> {
        if self.no_files {
            return Err(Problem::input("files may not be read here"));
        }
        let mut resources = self.resources.clone();
        resources.memory = resources.memory.map(|memory| memory.saturating_sub(held as u64));
        go_sum(Path::new(path), &resources).map_err(Problem::source)
    }
}

fn board_of(game: Result<Game, Error>, position: Option<&str>) -> Result<Board, Problem> {
    let game = game.map_err(Problem::source)?;
    if !game.rules().is_won_by_last_move() {
        return Err(BoardError::NoValues.into());
    }
    // In a sum it is nobody's turn, so the counts of the pieces need not say whose it is.
    let key = game.key_at(&position.map_or_else(Setup::start, Setup::position)).or_else(|error| {
        match position {
            Some(rows) if !rows.trim().contains(' ') => {
                game.key_at(&Setup::position(format!("{rows} X")))
            }
            _ => Err(error),
        }
    });
    Ok(Board { key: key.map_err(Problem::source)?, game: Arc::new(game) })
}

impl BoardGame for Game {
    fn rules(&self) -> &dyn DynRules {
        Game::rules(self)
    }

    fn drawing(&self, key: &[u64]) -> Option<String> {
        self.rules.board(key).map(|diagram| zermelo_draw::board_text(&diagram))
    }
}

impl Error {
    /// The library's error must not name the types of `zermelo_cgt`, so this is no `From`.
    pub(crate) fn value(problem: impl Into<Problem>) -> Error {
        let problem = problem.into();
        let kind = match &problem {
            Problem::Store(Failure::Interrupted) => ErrorKind::Interrupted,
            Problem::Store(_) => ErrorKind::TooLarge,
            Problem::Refused(Cause::Input, _) => ErrorKind::BadInput,
            Problem::Refused(Cause::Game, _) => ErrorKind::Game,
            Problem::Refused(Cause::Source(error), _) => {
                error.downcast_ref().map_or(ErrorKind::BadInput, Error::kind)
            }
        };
        Error::new(kind, problem.to_string())
    }
}
