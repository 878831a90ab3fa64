//! What a term can be.

use crate::forms::Form;
use crate::loopy::{Node, Sides};
use crate::value::Value;

/// What a term is worth.
#[derive(Clone, Debug, PartialEq)]
pub enum Object {
    /// A game that equals one without loops.
    Short(Value),
    /// Any other game in normal play.
    Loopy(Sides),
    /// An impartial game in misère play, in simplest form.
    Misere(Form),
    /// The answer to a question.
    Truth(bool),
    /// A string, or something that is only shown, such as a genus.
    Text(String),
    /// Several.
    List(Vec<Object>),
}

impl Object {
    /// The onside and the offside of a game in normal play.
    pub fn sides(&self) -> Option<Sides> {
        match *self {
            Object::Short(value) => Some(Node::Short(value).into()),
            Object::Loopy(sides) => Some(sides),
            _ => None,
        }
    }

    /// Its kind, for a message.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Object::Short(_) => "a short game",
            Object::Loopy(_) => "a loopy game",
            Object::Misere(_) => "a misère game",
            Object::Truth(_) => "true or false",
            Object::Text(_) => "text",
            Object::List(_) => "a list",
        }
    }
}

impl From<Value> for Object {
    fn from(value: Value) -> Object {
        Object::Short(value)
    }
}

impl From<Sides> for Object {
    fn from(sides: Sides) -> Object {
        if let Some(Node::Short(value)) = sides.only() {
            Object::Short(value)
        } else {
            Object::Loopy(sides)
        }
    }
}

/// The node must be a stopper.
impl From<Node> for Object {
    fn from(stopper: Node) -> Object {
        Sides::from(stopper).into()
    }
}

impl From<Form> for Object {
    fn from(simplest: Form) -> Object {
        Object::Misere(simplest)
    }
}

impl From<bool> for Object {
    fn from(truth: bool) -> Object {
        Object::Truth(truth)
    }
}

impl From<String> for Object {
    fn from(text: String) -> Object {
        Object::Text(text)
    }
}

impl<T: Into<Object>> From<Vec<T>> for Object {
    fn from(items: Vec<T>) -> Object {
        Object::List(items.into_iter().map(Into::into).collect())
    }
}
