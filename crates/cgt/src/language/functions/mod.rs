//! The functions, operators and constants of expressions.

mod call;
mod loopy;
mod misere;
mod numbers;
mod operators;
mod short;

use super::object::Object;
use super::problem::Problem;
use crate::forms::Compound;
use call::Call;
pub(super) use misere::{MISERE_GROUP, MISERE_SET};
pub(super) use numbers::NIMBER;
pub(super) use operators::{AS_ONE, DIVIDE, ORDINAL_SUM, POW, POW_TO, SIDES, TIMES};

type Answer = Result<Object, Problem>;

/// What a function makes of the forms of its arguments, where those matter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// Nothing: its result is taken in canonical form.
    Canonical,
    Compound(Compound),
    /// So many copies.
    Multiple,
    Impartial,
}

#[derive(Clone, Copy)]
pub(super) struct Function {
    /// How it is used. An argument in `[ ]` may be left out, and a constant has no brackets.
    pub usage: &'static str,
    /// Its name in CGSuite, if that is another.
    alias: &'static str,
    pub shape: Shape,
    pub apply: fn(&mut Call) -> Answer,
}

const fn function(usage: &'static str, apply: fn(&mut Call) -> Answer) -> Function {
    Function { usage, alias: "", shape: Shape::Canonical, apply }
}

impl Function {
    const fn or(self, alias: &'static str) -> Function {
        Function { alias, ..self }
    }

    const fn shaped(self, shape: Shape) -> Function {
        Function { shape, ..self }
    }

    pub fn is_constant(&self) -> bool {
        !self.usage.contains('(')
    }
}

pub(super) fn name_in(usage: &str) -> &str {
    usage.split('(').next().unwrap_or_default()
}

/// Whether a usage allows so many arguments.
pub(super) fn takes(usage: &str, count: usize) -> bool {
    let most = usage.matches(['(', ',']).count();
    (most - usage.matches('[').count()..=most).contains(&count)
}

/// Case and underscores don't matter, so that `AtomicWeight` is `atomic_weight`.
pub(super) fn is_called(usage: &str, name: &str) -> bool {
    let plain =
        |name| str::bytes(name).filter(|&sign| sign != b'_').map(|sign| sign.to_ascii_lowercase());
    !usage.is_empty() && plain(name_in(usage)).eq(plain(name))
}

pub(super) fn all() -> impl Iterator<Item = &'static Function> {
    [
        short::FUNCTIONS,
        operators::FUNCTIONS,
        loopy::FUNCTIONS,
        misere::FUNCTIONS,
        numbers::FUNCTIONS,
    ]
    .into_iter()
    .flatten()
}

pub(super) fn named(name: &str) -> Option<&'static Function> {
    all().find(|function| is_called(function.usage, name) || is_called(function.alias, name))
}

impl super::Interpreter {
    pub(super) fn apply(&mut self, function: &Function, term: usize) -> Answer {
        (function.apply)(&mut Call::new(self, term))
    }
}
