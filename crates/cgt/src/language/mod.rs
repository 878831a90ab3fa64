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
mod shapes;
mod sources;
mod terms;
mod tokens;
mod walk;

pub use evaluate::Summand;
pub use interpreter::{Interpreter, Reading};
pub use loops::Loops;
pub use moves::Winner;
pub use object::Object;
pub use problem::{Cause, Problem};
pub use sources::{Board, BoardArgument, GoSum, Sources};
pub use terms::{Question, Relation, TermId};
pub use tokens::{FRACTIONS, is_name};
pub use walk::{Follower, Walk};
