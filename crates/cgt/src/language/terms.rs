//! Expressions as they were written. The terms lie in one list and refer to each other by number,
//! so definitions can loop, and no term is dropped by recursion.

use super::TermId;
use super::functions::Function;
use super::go::Region;
use super::object::Object;
use super::place::Place;
use super::relation::Relation;
use super::sources::Board;
use crate::Nus;
use crate::forms::Form;
use crate::rulesets::Position;

pub(super) struct Term {
    pub kind: Kind,
    pub place: Place,
}

pub(super) enum Kind {
    Literal(Nus),
    /// What stands between quotation marks.
    Text(String),
    /// A misère game in Conway's notation.
    Misere(String),
    /// Left's options and Right's.
    Braces([Vec<TermId>; 2]),
    /// `{G, H | −G, −H}`.
    PlusMinus(Vec<TermId>),
    /// Each term, and whether it is subtracted.
    Sum(Vec<(TermId, bool)>),
    /// A name, and the term that it stands for.
    Name(TermId),
    /// A label or a `pass`, and the braces that it stands for.
    Label(TermId),
    /// Braces in quotes, which keep their form.
    Quoted(TermId),
    Call(&'static Function, Vec<TermId>),
    /// How a board or a file is asked for, and its arguments. It becomes one of those below.
    Unopened(&'static str, Vec<TermId>),
    Board(Board),
    Position(Position),
    Region(Box<Region>),
}

impl Term {
    /// The term that this is another name for.
    pub fn alias(&self) -> Option<TermId> {
        match self.kind {
            Kind::Name(term) | Kind::Label(term) | Kind::Quoted(term) => Some(term),
            _ => None,
        }
    }

    /// The terms that this one is made of.
    pub fn operands(&self) -> Vec<TermId> {
        match &self.kind {
            Kind::Literal(_) | Kind::Text(_) | Kind::Misere(_) => Vec::new(),
            Kind::Board(_) | Kind::Position(_) | Kind::Region(_) => Vec::new(),
            Kind::Braces(sides) => sides.concat(),
            Kind::PlusMinus(terms) | Kind::Call(_, terms) | Kind::Unopened(_, terms) => {
                terms.clone()
            }
            Kind::Sum(terms) => terms.iter().map(|&(term, _)| term).collect(),
            Kind::Name(term) | Kind::Label(term) | Kind::Quoted(term) => vec![*term],
        }
    }
}

/// What is known of a term.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub loops: Option<bool>,
    pub object: Option<Object>,
    /// Whether its object is being worked out.
    pub is_pending: bool,
    /// Its tree, with braces in canonical form and as they are written.
    pub forms: [Option<Form>; 2],
    /// Its parts in misère play, as they are written and simplified.
    pub parts: [Option<Vec<Form>>; 2],
}

/// What an expression asks.
#[derive(Clone, Copy)]
pub enum Question {
    /// What a term is.
    Value(TermId),
    /// Whether two stand in a relation.
    Comparison(TermId, Relation, TermId),
}
