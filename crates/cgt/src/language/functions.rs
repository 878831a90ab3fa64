//! The functions of expressions: their names, and what they do to values.

use zermelo_core::quoted;

use super::go;
use super::place::Place;
use super::problem::Problem;
use super::sources::{BoardArgument, Sources};
use super::terms::{Kind, Term, TermId};
use crate::{Dyadic, Side, Store, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Cool,
    Heat,
    Overheat,
    AtomicWeight,
    Reduced,
    Mean,
    Temperature,
    Stop(Side),
    Incentives(Side),
    Tiny,
    Miny,
}

/// Each function as it is used, and its other name, which is CGSuite's.
const FUNCTIONS: &[(&str, &str, Function)] = &[
    ("cool(G, t)", "", Function::Cool),
    ("heat(G, t)", "", Function::Heat),
    ("overheat(G, s, t)", "", Function::Overheat),
    ("atomic_weight(G)", "", Function::AtomicWeight),
    ("reduced(G)", "rcf", Function::Reduced),
    ("mean(G)", "", Function::Mean),
    ("temperature(G)", "", Function::Temperature),
    ("left_stop(G)", "", Function::Stop(Side::Left)),
    ("right_stop(G)", "", Function::Stop(Side::Right)),
    ("left_incentives(G)", "", Function::Incentives(Side::Left)),
    ("right_incentives(G)", "", Function::Incentives(Side::Right)),
    ("tiny(G)", "", Function::Tiny),
    ("miny(G)", "", Function::Miny),
];

const ANY_GAME: &str = "game(\"GAME\", \"POSITION\")";
const GO: &str = "go(\"FILE\")";

pub(super) enum Argument {
    Game(TermId),
    Text(String),
}

fn name_in(usage: &str) -> &str {
    usage.split('(').next().unwrap_or_default()
}

/// Case and underscores don't matter, so that `AtomicWeight` is `atomic_weight`.
fn is_called(usage: &str, name: &str) -> bool {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    !usage.is_empty() && plain(name_in(usage)) == plain(name)
}

fn function(name: &str) -> Option<(&'static str, Function)> {
    let entry = FUNCTIONS.iter().find(|entry| is_called(entry.0, name) || is_called(entry.1, name));
    entry.map(|&(usage, _, function)| (usage, function))
}

/// What turns a call into a term. Boards and files are opened as they are read.
pub(super) struct Library<'a> {
    pub store: &'a Store,
    pub sources: &'a dyn Sources,
}

impl Library<'_> {
    fn usages(&self) -> impl Iterator<Item = &'static str> {
        let literals = self.sources.literals().iter().copied();
        FUNCTIONS.iter().map(|entry| entry.0).chain(literals).chain([ANY_GAME, GO])
    }

    /// How to use the function of this name, if there is one.
    pub fn usage(&self, name: &str) -> Option<&'static str> {
        function(name)
            .map(|(usage, _)| usage)
            .or_else(|| self.usages().find(|usage| is_called(usage, name)))
    }

    /// The board of a call, if it has the right arguments.
    fn board(
        &self,
        usage: &str,
        arguments: &[Argument],
        terms: &[Term],
    ) -> Result<Option<Kind>, Problem> {
        let board = match arguments {
            [Argument::Text(game)] if usage == ANY_GAME => self.sources.board(game, None)?,
            [Argument::Text(game), Argument::Text(position)] if usage == ANY_GAME => {
                self.sources.board(game, Some(position))?
            }
            _ if usage == ANY_GAME => return Ok(None),
            _ => {
                let plain = |argument: &Argument| match argument {
                    Argument::Text(text) => Some(BoardArgument::Text(text.clone())),
                    Argument::Game(term) => match &terms[*term].kind {
                        Kind::Literal(nus) if nus.is_number() && nus.number.exponent() == 0 => {
                            u64::try_from(nus.number.numerator()).ok().map(BoardArgument::Number)
                        }
                        _ => None,
                    },
                };
                let arguments: Option<Vec<_>> = arguments.iter().map(plain).collect();
                let arguments = arguments.ok_or_else(|| {
                    Problem::input(
                        "a board is given by text in quotation marks, or by whole numbers",
                    )
                })?;
                self.sources.literal(usage, &arguments)?
            }
        };
        Ok(Some(Kind::Board(board)))
    }

    pub fn call(
        &self,
        name: &Place,
        call: &Place,
        arguments: &[Argument],
        terms: &mut Vec<Term>,
    ) -> Result<Kind, Problem> {
        let Some(usage) = self.usage(name.text()) else {
            let known = self.usages().map(name_in).collect::<Vec<_>>().join(", ");
            return Err(name.refuse(format_args!(
                "unknown function {}; there are {known}",
                quoted(name.text())
            )));
        };
        let kind = match (function(name.text()), arguments) {
            (Some((_, function)), _) => {
                let games = arguments.iter().map(|argument| match argument {
                    Argument::Game(term) => Some(*term),
                    Argument::Text(_) => None,
                });
                let games: Option<Vec<TermId>> = games.collect();
                Ok(games
                    .filter(|games| games.len() == usage.split(',').count())
                    .map(|games| Kind::Call(function, games)))
            }
            (None, [Argument::Text(path)]) if usage == GO => {
                go::open(path, call, self, terms).map(Some)
            }
            (None, _) if usage == GO => Ok(None),
            (None, _) => self.board(usage, arguments, terms),
        };
        kind.map_err(|error| call.point(error))?
            .ok_or_else(|| call.refuse(format_args!("write {usage}")))
    }
}

impl Function {
    /// There are as many `arguments` as it takes.
    pub fn apply(self, store: &Store, arguments: &[Value], call: &Place) -> Result<Value, Problem> {
        let game = arguments[0];
        let tiny =
            || store.game(&[Value::ZERO], &[store.game(&[Value::ZERO], &[store.negative(game)?])?]);
        Ok(match self {
            Function::Cool => {
                let tax = store.as_number(arguments[1]).filter(|tax| *tax >= Dyadic::from(-1));
                store.cool(game, &tax.ok_or_else(|| call.refuse("the tax must be a number, -1 or more"))?)?
            }
            Function::Heat => store.heat(game, arguments[1])?,
            Function::Overheat => store.overheat(game, arguments[1], arguments[2])?,
            Function::AtomicWeight => store.atomic_weight(game)?.ok_or_else(|| {
                call.refuse("an atomic weight needs an all-small game, in which both sides can move until the end")
            })?,
            Function::Reduced => store.reduced(game)?,
            Function::Mean => store.number(store.mean_and_temperature(game)?.0)?,
            Function::Temperature => store.number(store.mean_and_temperature(game)?.1)?,
            Function::Stop(side) => store.number(store.stop(game, side)?)?,
            Function::Incentives(side) => match store.incentives(game, side)?[..] {
                [only] => only,
                ref all => {
                    let count = all.len();
                    return Err(call.refuse(format_args!("there are {count} incentives here, and only one can be used as a game")));
                }
            },
            Function::Tiny => tiny()?,
            Function::Miny => store.negative(tiny()?)?,
        })
    }
}
