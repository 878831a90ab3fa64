//! Boards in expressions: `domineering("..#/...")`, `nim(3,4,5)`, `game("GAME", "POSITION")`.

use dashu_int::IBig;
use zermelo_catalogue::{Argument as Plain, read_literal};
use zermelo_cgt::boards::BoardError;
use zermelo_network::DynRules;

use super::functions::Argument;
use super::problem::Problem;
use super::terms::{Kind, Term};
use crate::{Error, Game, Setup};

pub(super) const ANY_GAME: &str = "game(\"GAME\", \"POSITION\")";

/// A position of a game that is won by the last move.
#[derive(Clone)]
pub(super) struct Board {
    pub game: Game,
    pub key: Vec<u64>,
}

impl Board {
    /// The board that a built-in game's own function describes.
    pub fn literal(name: &str, arguments: &[Argument], terms: &[Term]) -> Result<Board, Problem> {
        let arguments: Option<Vec<Plain>> = arguments.iter().map(|a| plain(a, terms)).collect();
        let arguments = arguments.ok_or_else(|| {
            Error::bad_input("a board is given by text in quotation marks, or by whole numbers")
        })?;
        let literal = read_literal(name, &arguments).map_err(Error::refused)?;
        Board::of(Game::new(&literal.game)?, literal.position)
    }

    /// The board that `game(…)` describes, if it has the right arguments.
    pub fn any(arguments: &[Argument], no_files: bool) -> Result<Option<Board>, Problem> {
        let (name, position) = match arguments {
            [Argument::Text(name)] => (name, None),
            [Argument::Text(name), Argument::Text(position)] => (name, Some(position.clone())),
            _ => return Ok(None),
        };
        Board::of(if no_files { Game::new(name) } else { Game::open(name) }?, position).map(Some)
    }

    fn of(game: Game, position: Option<String>) -> Result<Board, Problem> {
        if !game.rules().is_won_by_last_move() {
            return Err(BoardError::NoValues.into());
        }
        Ok(Board { key: game.key_at(&position.map_or_else(Setup::start, Setup::position))?, game })
    }

    pub fn rules(&self) -> &dyn DynRules {
        self.game.rules()
    }

    /// A position of this game as lines of text, if it has a board to draw.
    pub fn drawing(&self, key: &[u64]) -> Option<String> {
        self.game.rules.board(key).map(|diagram| zermelo_draw::board_text(&diagram))
    }

    /// A position of this game on one line. In a sum it is nobody's turn.
    pub fn position(&self, key: &[u64]) -> String {
        let text = self.rules().position_text(key);
        text.strip_suffix(" X").or(text.strip_suffix(" O")).unwrap_or(&text).to_owned()
    }
}

fn plain<'a>(argument: &'a Argument, terms: &[Term]) -> Option<Plain<'a>> {
    let whole = |numerator: &IBig| u64::try_from(numerator).ok().map(Plain::Number);
    match argument {
        Argument::Text(text) => Some(Plain::Text(text)),
        Argument::Game(term) => match &terms[*term].kind {
            Kind::Literal(nus) if nus.is_number() && nus.number.exponent() == 0 => {
                whole(nus.number.numerator())
            }
            _ => None,
        },
    }
}
