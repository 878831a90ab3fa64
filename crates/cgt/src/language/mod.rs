//! The language of expressions.
//!
//! Text becomes `tokens`, and the `parser` makes `terms` of them. An [`Interpreter`] finds what the
//! terms are worth. A term with a ko goes to thermography as a [`Walk`]. Boards and Go files come
//! from the caller, through [`Sources`].

mod drafting;
mod evaluate;
mod functions;
mod go;
mod interpreter;
mod loops;
mod moves;
mod names;
mod object;
mod opening;
mod parser;
mod place;
mod primaries;
mod problem;
mod relation;
mod shapes;
mod sources;
mod terms;
mod tokens;
mod walk;

use std::collections::HashMap;
use std::sync::Arc;

use zermelo_core::Lease;

use crate::Store;
use crate::boards::Evaluator;
use crate::heaps::Code;
use crate::loopy::Loopy;
use crate::misere::Misere;
use crate::rulesets::Heaps;
use names::Variables;
use terms::{Findings, Term};

pub use evaluate::Summand;
pub use interpreter::Reading;
pub use loops::Loops;
pub use moves::Winner;
pub use object::Object;
pub use problem::{Cause, Problem};
pub use relation::Relation;
pub use sources::{Board, BoardArgument, GoSum, Sources};
pub use terms::Question;
pub use tokens::{FRACTIONS, is_name};
pub use walk::{Follower, Walk};

/// The place of a term in the list.
pub type TermId = usize;

/// Finds what expressions are worth.
pub struct Interpreter {
    sources: Arc<dyn Sources>,
    store: Arc<Store>,
    boards: Evaluator,
    loopy: Loopy,
    misere: Misere,
    heaps: HashMap<Code, Arc<Heaps>>,
    /// Whether the store holds nothing of an earlier expression.
    is_fresh: bool,
    terms: Vec<Term>,
    findings: Vec<Findings>,
    variables: Variables,
    /// How many terms the variables need. The rest are those of the last expression.
    kept: usize,
    /// For the terms.
    lease: Lease,
}
