//! The functions of expressions: their names, and what they do to values.

use zermelo_catalogue::LITERALS;
use zermelo_cgt::{Dyadic, Side, Store, Value};
use zermelo_core::quoted;

use super::boards::{ANY_GAME, Board};
use super::go;
use super::problem::Problem;
use super::source::Place;
use super::terms::{Kind, Term, TermId};
use crate::{Error, Resources};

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

fn usages() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|entry| entry.0).chain(LITERALS).chain([ANY_GAME, GO])
}

fn function(name: &str) -> Option<(&'static str, Function)> {
    let entry = FUNCTIONS.iter().find(|entry| is_called(entry.0, name) || is_called(entry.1, name));
    entry.map(|&(usage, _, function)| (usage, function))
}

/// How to use the function of this name, if there is one.
pub(super) fn usage(name: &str) -> Option<&'static str> {
    function(name).map(|(usage, _)| usage).or_else(|| usages().find(|usage| is_called(usage, name)))
}

/// What turns a call into a term. Boards and files are opened as they are read.
pub(super) struct Library<'a> {
    pub store: &'a Store,
    pub resources: &'a Resources,
    pub no_files: bool,
}

impl Library<'_> {
    pub fn call(
        &self,
        name: &Place,
        call: &Place,
        arguments: &[Argument],
        terms: &mut Vec<Term>,
    ) -> Result<Kind, Problem> {
        let Some(usage) = usage(name.text()) else {
            let known = usages().map(name_in).collect::<Vec<_>>().join(", ");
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
            (None, _) if usage == GO && self.no_files => {
                Err(Error::bad_input("files may not be read here").into())
            }
            (None, [Argument::Text(path)]) if usage == GO => {
                go::open(path, call, self, terms).map(Some)
            }
            (None, _) if usage == GO => Ok(None),
            (None, _) if usage == ANY_GAME => {
                Board::any(arguments, self.no_files).map(|board| board.map(Kind::Board))
            }
            (None, _) => {
                Board::literal(usage, arguments, terms).map(|board| Some(Kind::Board(board)))
            }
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
