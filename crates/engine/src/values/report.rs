//! The answers to expressions.

use std::fmt;

use serde::{Deserialize, Serialize};
use zermelo_thermography::Side;

use crate::{Exact, Outcome};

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
    /// The expression is a short game, or has kos.
    Game(Box<GameValue>),
    /// The expression is any other game that can go on for ever.
    Loopy(Box<LoopyValue>),
    /// The expression is a game in misère play.
    Misere(Box<MisereValue>),
    /// Only who wins was asked.
    Outcome(ValueOutcome),
    /// The expression is a comparison.
    Comparison(ValueComparison),
    /// The expression asks for one side's incentives.
    Incentives(Incentives),
    /// The expression asks for any other list, such as of options.
    List(ValueList),
    /// The expression asks whether a game has a property.
    Property(ValueProperty),
    /// The expression gives text, such as a genus.
    Text(ValueText),
}

/// What a game is worth.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GameValue {
    /// The canonical form, as an expression. A game with a ko has none.
    pub value: Option<String>,
    /// The same as papers write it, with tinies, uptimals, switches and `||`.
    pub notation: Option<String>,
    /// The same for LaTeX's math mode, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latex: Option<String>,
    /// Who wins, unless the game has a ko.
    pub outcome: Option<OutcomeClass>,
    /// The mean, the temperature and the stops.
    #[serde(flatten)]
    pub figures: ValueFigures,
    /// Whose figures those are, if the game has a loop.
    pub komaster: Option<Komaster>,
    /// The figures if Right is komaster, where none was named and that changes them.
    pub right_komaster: Option<ValueFigures>,
    /// What a game with a ko is worth if kos may be retaken at once, where that is quick to find.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loopy: Option<LoopyValue>,
    /// The parts, if the game is a board or a sum with a board or a loop in it.
    pub parts: Vec<ValuePart>,
    /// A move with which Left wins going first, if she has one and there is a board.
    pub left_move: Option<WinningMove>,
    /// The same for Right.
    pub right_move: Option<WinningMove>,
}

/// What a game is worth if endless play is a draw.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LoopyValue {
    /// A stopper in canonical form, or else `onside & offside`, as an expression.
    pub value: String,
    /// The same for LaTeX's math mode, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latex: Option<String>,
    /// What it is worth if Left wins endless play. None if no stopper was found for each side.
    pub onside: Option<String>,
    /// The same if Right does.
    pub offside: Option<String>,
    /// Who wins.
    #[serde(flatten)]
    pub outcome: ValueOutcome,
}

/// What a game is worth if whoever can't move wins.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MisereValue {
    /// The misère canonical form, as an expression. None for a partizan game, or a large one.
    pub value: Option<String>,
    /// The same for LaTeX's math mode, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latex: Option<String>,
    /// The genus of that form, such as `4^146`.
    pub genus: Option<String>,
    /// Who wins.
    #[serde(flatten)]
    pub outcome: ValueOutcome,
}

/// Who wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValueOutcome {
    /// The class.
    pub outcome: OutcomeClass,
    /// How it ends for Left, if she starts.
    pub left_starts: Outcome,
    /// How it ends for Right, if he starts.
    pub right_starts: Outcome,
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

/// Who wins a combinatorial game. Only a loopy one can be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum OutcomeClass {
    /// Left, whoever starts.
    Left,
    /// Right, whoever starts.
    Right,
    /// Whoever starts.
    First,
    /// Whoever doesn't start.
    Second,
    /// Nobody, whoever starts.
    Draw,
    /// Left or nobody, as one or the other starts.
    LeftOrDraw,
    /// Right or nobody, as one or the other starts.
    RightOrDraw,
}

impl OutcomeClass {
    /// Its word in the JSON.
    pub fn name(self) -> &'static str {
        ["left", "right", "first", "second", "draw", "left-or-draw", "right-or-draw"][self as usize]
    }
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
    /// The same as papers write it.
    pub notation: Option<String>,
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

/// Some games, or some lists of them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValueList {
    /// Each as text, from the shortest.
    pub list: Vec<String>,
}

/// Whether a game has a property.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValueProperty {
    /// Whether it has.
    pub result: bool,
}

/// Something that is only shown, such as a genus or an uptimal expansion.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValueText {
    /// The text.
    pub text: String,
}

impl ValueAnswer {
    /// What the game is worth, if the expression is a short game or has kos.
    pub fn game(&self) -> Option<&GameValue> {
        match self {
            ValueAnswer::Game(game) => Some(game),
            _ => None,
        }
    }

    /// Who wins, if the expression is a game with no ko.
    pub fn outcome(&self) -> Option<OutcomeClass> {
        match self {
            ValueAnswer::Game(game) => game.outcome,
            ValueAnswer::Loopy(game) => Some(game.outcome.outcome),
            ValueAnswer::Misere(game) => Some(game.outcome.outcome),
            ValueAnswer::Outcome(outcome) => Some(outcome.outcome),
            _ => None,
        }
    }

    /// The value as papers write it, in LaTeX if that was asked for; or what the expression gives
    /// instead of a game.
    pub fn shown(&self) -> Option<String> {
        match self {
            ValueAnswer::Game(game) => game.latex.clone().or_else(|| game.notation.clone()),
            ValueAnswer::Loopy(game) => Some(game.latex.as_ref().unwrap_or(&game.value).clone()),
            ValueAnswer::Misere(game) => game.latex.clone().or_else(|| game.value.clone()),
            ValueAnswer::Outcome(_) => None,
            _ => Some(self.to_string()),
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
            ValueAnswer::Loopy(game) => f.pad(&game.value),
            ValueAnswer::Misere(game) => {
                f.pad(game.value.as_deref().unwrap_or(game.outcome.outcome.name()))
            }
            ValueAnswer::Outcome(outcome) => f.pad(outcome.outcome.name()),
            ValueAnswer::Comparison(ValueComparison { result, .. })
            | ValueAnswer::Property(ValueProperty { result }) => result.fmt(f),
            ValueAnswer::Incentives(Incentives { incentives: list })
            | ValueAnswer::List(ValueList { list }) => f.pad(&list.join(", ")),
            ValueAnswer::Text(ValueText { text }) => f.pad(text),
        }
    }
}
