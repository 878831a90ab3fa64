//! One call of a function: its arguments, each as the kind of thing that the function needs.

use std::fmt::Display;
use std::sync::Arc;

use dashu_int::IBig;

use crate::forms::Form;
use crate::language::object::Object;
use crate::language::problem::Problem;
use crate::language::{Interpreter, TermId};
use crate::loopy::{Loopy, Node, Sides, Standing};
use crate::misere::Misere;
use crate::{Dyadic, Side, Store, Value};

pub(in crate::language) struct Call<'a> {
    pub interpreter: &'a mut Interpreter,
    pub store: Arc<Store>,
    pub term: TermId,
    pub arguments: Vec<TermId>,
}

impl<'a> Call<'a> {
    pub fn new(interpreter: &'a mut Interpreter, term: TermId) -> Call<'a> {
        let (store, arguments) =
            (Arc::clone(&interpreter.store), interpreter.terms[term].operands());
        Call { interpreter, store, term, arguments }
    }

    pub fn refuse(&self, cause: impl Display) -> Problem {
        self.interpreter.terms[self.term].place.refuse(cause)
    }

    pub fn refuse_argument(&self, index: usize, wanted: &str) -> Problem {
        self.interpreter.terms[self.arguments[index]]
            .place
            .refuse(format_args!("this must be {wanted}"))
    }

    pub fn loopy(&mut self) -> &mut Loopy {
        &mut self.interpreter.loopy
    }

    pub fn misere(&mut self) -> &mut Misere {
        &mut self.interpreter.misere
    }

    pub fn object(&mut self, index: usize) -> Result<Object, Problem> {
        self.interpreter.object(self.arguments[index])
    }

    pub fn short(&mut self, index: usize) -> Result<Value, Problem> {
        self.interpreter.value_of(self.arguments[index])
    }

    pub fn sides(&mut self, index: usize) -> Result<Sides, Problem> {
        self.interpreter.sides_of(self.arguments[index])
    }

    /// A game whose sides are known to be stoppers, or known not to be.
    pub fn settled(&mut self, index: usize) -> Result<Sides, Problem> {
        let sides = self.sides(index)?;
        if self.loopy().standing_of_sides(sides) == Standing::Unsettled {
            return Err(self.refuse(
                "this can't be told, since the game's sides could not be wholly simplified",
            ));
        }
        Ok(sides)
    }

    /// The game, if it is a stopper.
    pub fn as_stopper(&mut self, index: usize) -> Result<Option<Node>, Problem> {
        Ok(self.settled(index)?.only())
    }

    /// The game, if it is short.
    pub fn as_short(&mut self, index: usize) -> Result<Option<Value>, Problem> {
        Ok(if let Some(Node::Short(value)) = self.as_stopper(index)? { Some(value) } else { None })
    }

    pub fn stopper(&mut self, index: usize) -> Result<Node, Problem> {
        let stopper = self.sides(index)?.only();
        stopper
            .ok_or_else(|| self.refuse_argument(index, "a stopper; try its onside or its offside"))
    }

    /// An impartial game as it is written, in its simplest misère form.
    pub fn simplest(&mut self, index: usize) -> Result<Form, Problem> {
        self.interpreter.simplest_of(self.arguments[index])
    }

    /// A board as it is played, what is in quotes as it is written, and any other in canonical form.
    pub fn form(&mut self, index: usize) -> Result<Form, Problem> {
        self.interpreter.form_of(self.arguments[index], false)
    }

    /// The values of the options of that form.
    pub fn base(&mut self, index: usize) -> Result<[Vec<Value>; 2], Problem> {
        let form = self.form(index)?;
        Ok(self.misere().forms.values_of_options(form)?)
    }

    pub fn number(&mut self, index: usize) -> Result<Dyadic, Problem> {
        let value = self.short(index)?;
        self.store.as_number(value).ok_or_else(|| self.refuse_argument(index, "a number"))
    }

    pub fn count(&mut self, index: usize) -> Result<u64, Problem> {
        self.interpreter.count_of(self.arguments[index])
    }

    pub fn side(&mut self, index: usize) -> Result<Side, Problem> {
        let object = self.object(index)?;
        let side = Side::BOTH.into_iter().find(|side| object == Object::Text(side.to_string()));
        side.ok_or_else(|| self.refuse_argument(index, "Left or Right"))
    }

    pub fn integer(&self, integer: impl Into<IBig>) -> Result<Object, Problem> {
        Ok(self.store.number(Dyadic::new(integer, 0))?.into())
    }
}
