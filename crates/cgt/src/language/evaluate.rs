//! From terms to what they are worth, and the parts of a sum.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::object::Object;
use super::place::{Place, signed_text};
use super::problem::Problem;
use super::sources::Board;
use super::terms::Kind;
use super::{Interpreter, TermId};
use crate::Value;
use crate::boards::BoardError;
use crate::forms::Form;
use crate::loopy::{Node, Sides};
use crate::rulesets::{Position, of_board};

/// Names are opened this many times in the search for summands. A few definitions could
/// otherwise make exponentially many.
const MAX_OPENED: usize = 1000;

/// One part of a sum.
pub struct Summand {
    /// As it was written, with a minus sign if it is subtracted.
    pub text: String,
    /// Whether it has no canonical form.
    pub loops: bool,
    pub(super) term: TermId,
    pub(super) negated: bool,
}

impl Interpreter {
    /// What a term is worth.
    pub fn object(&mut self, term: TermId) -> Result<Object, Problem> {
        if let Some(known) = &self.findings[term].object {
            return Ok(known.clone());
        } else if std::mem::replace(&mut self.findings[term].is_pending, true) {
            return Err(self.terms[term].place.refuse(
                "this is defined by itself; a loop may pass only through braces and minus signs",
            ));
        }
        let object = self.store.clone().deeper(|| self.evaluate(term));
        self.findings[term].is_pending = false;
        Ok(self.findings[term].object.insert(object?).clone())
    }

    /// The value of a term that must be a short game.
    pub fn value_of(&mut self, term: TermId) -> Result<Value, Problem> {
        match self.object(term)? {
            Object::Short(value) => Ok(value),
            Object::Loopy(_) => Err(self.terms[term]
                .place
                .refuse("this game has a loop, and a short game is needed here")),
            // A lone option or incentive can stand for itself.
            Object::List(items) if let [Object::Short(only)] = items[..] => Ok(only),
            other => Err(self.no_game(term, &other)),
        }
    }

    /// The value of a term that must be a game in normal play.
    pub fn sides_of(&mut self, term: TermId) -> Result<Sides, Problem> {
        match self.object(term)?.sides() {
            Some(sides) => Ok(sides),
            None => Ok(Node::Short(self.value_of(term)?).into()),
        }
    }

    pub(super) fn count_of(&mut self, term: TermId) -> Result<u64, Problem> {
        let count = self
            .store
            .clone()
            .as_integer(self.value_of(term)?)
            .and_then(|count| u64::try_from(count).ok());
        count.ok_or_else(|| {
            self.terms[term].place.refuse("this must be a whole number, from 0 to 2^64 - 1")
        })
    }

    fn no_game(&self, term: TermId, object: &Object) -> Problem {
        let hint = match object {
            Object::Misere(_) => "; canonical_form(G) gives its value in normal play".into(),
            Object::List(items) => format!(" of {}", items.len()),
            _ => String::new(),
        };
        self.terms[term]
            .place
            .refuse(format_args!("expected a game, and this is {}{hint}", object.kind()))
    }

    pub(super) fn circular(&self, term: TermId) -> Problem {
        self.terms[term].place.refuse("this is defined by itself, with no move between")
    }

    /// The term that a name stands for, in the end.
    pub(super) fn follow(&self, first: TermId) -> Result<TermId, Problem> {
        let mut chain = std::iter::successors(Some(first), |&term| self.terms[term].alias())
            .take(self.terms.len() + 1);
        chain.find(|&term| self.terms[term].alias().is_none()).ok_or_else(|| self.circular(first))
    }

    fn evaluate(&mut self, term: TermId) -> Result<Object, Problem> {
        self.open(term)?;
        let (store, place) = (self.store.clone(), self.terms[term].place.clone());
        Ok(match &self.terms[term].kind {
            Kind::Literal(nus) => store.nus(nus)?.into(),
            Kind::Text(text) => text.clone().into(),
            Kind::Misere(text) => {
                let cause = "this is no misère game: write it as *[2#0] or *[[2],0], and subtract only a part";
                self.misere.read(text)?.ok_or_else(|| place.refuse(cause))?.into()
            }
            Kind::Name(_) | Kind::Label(_) | Kind::Quoted(_) => self.object(self.follow(term)?)?,
            Kind::Braces(_) | Kind::PlusMinus(_) => self.braces(term)?,
            Kind::Sum(terms) => self.sum(&terms.clone(), &place)?,
            Kind::Call(function, _) => self.apply(function, term)?,
            Kind::Board(board) => {
                self.board(&board.clone()).map_err(|error| place.point(error.into()))?
            }
            Kind::Position(position) => {
                self.position(&position.clone()).map_err(|error| place.point(error.into()))?
            }
            Kind::Region(region) => {
                let cause = "this game has a loop, so it has no canonical form; alone, it has a mean and a temperature";
                region.value(&store)?.ok_or_else(|| place.refuse(cause))?.into()
            }
            Kind::Unopened(..) => return Err(self.circular(term)),
        })
    }

    fn board(&mut self, board: &Board) -> Result<Object, BoardError> {
        match self.boards.value(board.rules(), &board.key) {
            Err(BoardError::Loops(_)) => {
                of_board(&board.game, &board.key)?.sides(&mut self.loopy).map(Object::from)
            }
            value => value.map(Object::from),
        }
    }

    fn position(&mut self, position: &Position) -> Result<Object, BoardError> {
        Ok(if position.rules.may_loop() {
            position.sides(&mut self.loopy)?.into()
        } else {
            position.value(&self.store)?.into()
        })
    }

    fn braces(&mut self, term: TermId) -> Result<Object, Problem> {
        if self.loops(term)? {
            return self.sides_of_braces(term).map(Object::from);
        }
        let options = self.terms[term].operands().into_iter().map(|option| self.value_of(option));
        let mut left = options.collect::<Result<Vec<_>, _>>()?;
        let right = match &self.terms[term].kind {
            Kind::Braces(sides) => left.split_off(sides[0].len()),
            _ => {
                left.iter().map(|&option| self.store.negative(option)).collect::<Result<_, _>>()?
            }
        };
        Ok(self.store.game(&left, &right)?.into())
    }

    fn sum(&mut self, terms: &[(TermId, bool)], place: &Place) -> Result<Object, Problem> {
        let objects =
            terms.iter().map(|&(term, _)| self.object(term)).collect::<Result<Vec<_>, _>>()?;
        if objects.iter().any(|object| matches!(object, Object::Misere(_))) {
            return self.misere_sum(terms, place).map(Object::from);
        }
        let text = |(object, &(_, minus)): (&Object, &(_, bool))| match object {
            Object::Text(text) if !minus => Some(text.clone()),
            _ => None,
        };
        if let Some(text) = objects.iter().zip(terms).map(text).collect::<Option<String>>() {
            self.lease.grow(2 * text.len())?;
            return Ok(text.into());
        }
        let (mut short, mut loopy) = (Vec::new(), Sides::from(Node::ZERO));
        for (object, &(term, minus)) in objects.into_iter().zip(terms) {
            if let Object::Loopy(game) = object {
                let game = if minus { self.loopy.negative(game)? } else { game };
                loopy = self.loopy.add(loopy, game)?;
            } else {
                let value = self.value_of(term)?;
                short.push(self.signed(value, minus)?);
            }
        }
        let short = self.total(&short)?;
        Ok(match loopy.only() {
            Some(Node::ZERO) => short.into(),
            _ => self.loopy.add(loopy, Node::Short(short).into())?.into(),
        })
    }

    /// Between misère games, a minus sign takes a part away.
    fn misere_sum(&mut self, terms: &[(TermId, bool)], place: &Place) -> Result<Form, Problem> {
        let mut totals = [Form::ZERO; 2];
        for &(term, minus) in terms {
            let (total, game) = (&mut totals[usize::from(minus)], self.simplest_of(term)?);
            *total = self.misere.add(*total, game)?;
        }
        let difference = self.misere.subtract(totals[0], totals[1])?;
        difference.ok_or_else(|| {
            place.refuse("in misère play only a part of a game can be subtracted from it")
        })
    }

    /// How two games stand: `None` if they are confused. Misère games are equal or confused.
    pub fn compare(
        &mut self,
        a: TermId,
        b: TermId,
        is_misere: bool,
    ) -> Result<Option<Ordering>, Problem> {
        if is_misere || self.has_misere_part(&[a, b])? {
            return Ok((self.simplest_of(a)? == self.simplest_of(b)?).then_some(Ordering::Equal));
        }
        let (a, b) = (self.sides_of(a)?, self.sides_of(b)?);
        Ok(self.loopy.compare(a, b)?)
    }

    /// Whether every part is a short game, with no loop on the way.
    pub fn are_short(&mut self, parts: &[Summand]) -> Result<bool, Problem> {
        for part in parts {
            if part.loops
                || !(self.is_board(part) || matches!(self.object(part.term)?, Object::Short(_)))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn signed(&self, value: Value, negated: bool) -> Result<Value, Problem> {
        Ok(if negated { self.store.negative(value)? } else { value })
    }

    /// The sum of several values.
    pub fn total(&self, values: &[Value]) -> Result<Value, Problem> {
        Ok(self.store.total(values)?)
    }

    /// The parts of a sum, through brackets, names and minus signs, in order.
    pub fn parts(&mut self, whole: TermId) -> Result<Vec<Summand>, Problem> {
        let (mut parts, mut opened) = (Vec::new(), 0);
        // Each term goes with the one that names it.
        let mut pending = vec![(whole, whole, false)];
        while let Some((term, label, negated)) = pending.pop() {
            match &self.terms[term].kind {
                Kind::Name(meaning) if opened < MAX_OPENED => {
                    opened += 1;
                    pending.push((*meaning, label, negated));
                }
                Kind::Sum(terms) if term == label || parts.len() + pending.len() < MAX_OPENED => {
                    pending.extend(
                        terms.iter().rev().map(|&(term, minus)| (term, term, negated != minus)),
                    );
                }
                _ => {
                    let text = signed_text(&self.terms[label].place, negated);
                    parts.push(Summand { text, loops: self.loops(term)?, term: label, negated });
                }
            }
        }
        Ok(parts)
    }

    /// What a term without loops, or a region, is once its names are looked up.
    pub(super) fn meaning(&self, mut term: TermId) -> &Kind {
        for _ in 0..self.terms.len() {
            let Some(meaning) = self.terms[term].alias() else { break };
            term = meaning;
        }
        &self.terms[term].kind
    }

    /// The parts with loops, each once, with the number of times that the sum names it.
    pub fn distinct_loops<'a>(&self, parts: &'a [Summand]) -> Vec<(&'a Summand, usize)> {
        let (mut distinct, mut places) = (Vec::new(), HashMap::new());
        for part in parts.iter().filter(|part| part.loops) {
            let game = (std::ptr::from_ref(self.meaning(part.term)), part.negated);
            let place = *places.entry(game).or_insert(distinct.len());
            if place == distinct.len() {
                distinct.push((part, 0));
            }
            distinct[place].1 += 1;
        }
        distinct
    }

    /// The value of a part that has no loops.
    pub fn value_of_part(&mut self, part: &Summand) -> Result<Value, Problem> {
        let value = self.value_of(part.term)?;
        self.signed(value, part.negated)
    }

    /// The value of each part that has no loops.
    pub fn values_of_parts(&mut self, parts: &[Summand]) -> Result<Vec<Value>, Problem> {
        parts.iter().filter(|part| !part.loops).map(|part| self.value_of_part(part)).collect()
    }
}
