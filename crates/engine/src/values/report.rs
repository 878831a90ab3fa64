//! The answers to expressions.

use std::fmt;

use serde::{Deserialize, Serialize};
use zermelo_thermography::Side;

use crate::Exact;

/// Who wins every ko fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Komaster {
    /// Left, whom positive values favour.
    Left,
    /// Right.
    Right,
}

impl Komaster {
    pub(crate) fn side(self) -> Side {
        match self {
            Komaster::Left => Side::Left,
            Komaster::Right => Side::Right,
        }
    }
}

/// The answer to an expression. It displays as the value alone, or as `true` or `false`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum ValueAnswer {
    /// The expression is a game.
    Game(Box<GameValue>),
    /// The expression is a comparison.
    Comparison(ValueComparison),
    /// The expression asks for one side's incentives.
    Incentives(Incentives),
}

/// What a game is worth.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GameValue {
    /// The canonical form, as an expression. A game with a loop has none.
    pub value: Option<String>,
    /// Who wins, unless the game has a loop.
    pub outcome: Option<OutcomeClass>,
    /// The mean, the temperature and the stops.
    #[serde(flatten)]
    pub figures: ValueFigures,
    /// Whose figures those are, if the game has a loop.
    pub komaster: Option<Komaster>,
    /// The figures if Right is komaster, where none was named and that changes them.
    pub right_komaster: Option<ValueFigures>,
    /// The parts, if the game is a board or a sum with a board or a loop in it.
    pub parts: Vec<ValuePart>,
    /// A move with which Left wins going first, if she has one and there is a board.
    pub left_move: Option<WinningMove>,
    /// The same for Right.
    pub right_move: Option<WinningMove>,
}

/// The numbers that sum up a game. Of a large sum with a ko in it, only the mean is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValueFigures {
    /// What each of many copies is worth.
    pub mean: Exact,
    /// What a move is worth: −1 for an integer.
    pub temperature: Option<Exact>,
    /// The number that best play reaches if Left moves first.
    pub left_stop: Option<Exact>,
    /// The number that best play reaches if Right moves first.
    pub right_stop: Option<Exact>,
}

/// Who wins a game in which the last move wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum OutcomeClass {
    /// Left, whoever starts.
    Left,
    /// Right, whoever starts.
    Right,
    /// Whoever starts.
    First,
    /// Whoever doesn't start.
    Second,
}

/// One part of a sum.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValuePart {
    /// As it was written.
    pub expression: String,
    /// Its canonical form, unless it has a loop.
    pub value: Option<String>,
    /// Its mean, temperature and stops.
    #[serde(flatten)]
    pub figures: ValueFigures,
    /// Its board, as lines of text for a person to read.
    #[serde(skip)]
    pub drawing: Option<String>,
}

/// A move that wins a sum.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WinningMove {
    /// The part that it is made in, counted from 0.
    pub part: usize,
    /// The move in its game's notation, if the part is a board.
    #[serde(rename = "move")]
    pub name: Option<String>,
    /// What the part becomes: a position of its game, or else (as in Go) a value.
    pub after: String,
    /// The board after the move, as lines of text for a person to read.
    #[serde(skip)]
    pub drawing: Option<String>,
}

/// Whether a comparison holds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValueComparison {
    /// Whether it holds.
    pub result: bool,
    /// How the first game stands to the second: `==`, `<`, `>`, or `<>` if they are confused.
    #[cfg_attr(test, schemars(extend("enum" = ["==", "<", ">", "<>"])))]
    pub relation: String,
}

/// What one side gains by each of its canonical options.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Incentives {
    /// Each as an expression.
    pub incentives: Vec<String>,
}

impl ValueAnswer {
    /// What the game is worth, if the expression is a game.
    pub fn game(&self) -> Option<&GameValue> {
        match self {
            ValueAnswer::Game(game) => Some(game),
            _ => None,
        }
    }
}

impl fmt::Display for ValueAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ValueAnswer::Game(game) => match &game.value {
                Some(value) => f.pad(value),
                None => write!(f, "a game with a loop, of mean {}", game.figures.mean),
            },
            ValueAnswer::Comparison(comparison) => comparison.result.fmt(f),
            ValueAnswer::Incentives(list) => f.pad(&list.incentives.join(", ")),
        }
    }
}
