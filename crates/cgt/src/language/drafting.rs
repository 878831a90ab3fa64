//! Makes a [`Walk`] of a part of a sum, by writing out the braces that it leads to.

use std::collections::HashMap;

use zermelo_thermography::Side;

use super::evaluate::Summand;
use super::place::Place;
use super::problem::Problem;
use super::terms::Kind;
use super::walk::{Follower, Ground, Walk, Written, with_turn};
use super::{Interpreter, TermId};
use crate::Value;

/// Writes out the braces that a term leads to.
struct Drafter<'a> {
    interpreter: &'a mut Interpreter,
    as_written: bool,
    /// Each term of braces, and whether it is negated. Their options are listed in this order.
    met: Vec<(TermId, bool)>,
    numbers: HashMap<(TermId, bool), usize>,
    written: Vec<Written>,
}

impl Drafter<'_> {
    /// A term as a position, and an integer that is added to it.
    fn follower(&mut self, first: TermId, mut negated: bool) -> Result<(Follower, i32), Problem> {
        let (mut term, mut label, mut points) = (first, first, 0i32);
        for _ in 0..=self.interpreter.terms.len() {
            let loops = self.interpreter.loops(term)?;
            let (kind, place) =
                (&self.interpreter.terms[term].kind, self.interpreter.terms[term].place.clone());
            match kind {
                Kind::Name(meaning) | Kind::Label(meaning) | Kind::Quoted(meaning) => {
                    term = *meaning
                }
                Kind::Braces(_) | Kind::PlusMinus(_) if loops || self.as_written => {
                    let number = *self.numbers.entry((term, negated)).or_insert(self.met.len());
                    if number == self.met.len() {
                        let place = self.interpreter.terms[label].place.clone();
                        self.met.push((term, negated));
                        self.written.push(Written { place, negated, options: Default::default() });
                    }
                    return Ok((Follower::Written(number), points));
                }
                Kind::Sum(terms) if loops || terms.len() == 1 => {
                    let ((next, minus), more) = self.split(&terms.clone(), &place)?;
                    let more = if negated { -more } else { more };
                    points = i32::try_from(i64::from(points) + more)
                        .map_err(|_| place.refuse("the integer is too large for a loop"))?;
                    (term, label, negated) = (next, next, negated != minus);
                }
                _ if loops => {
                    return Err(self.interpreter.terms[label]
                        .place
                        .refuse("this loopy game has no thermograph: only kos have one"));
                }
                _ => {
                    let value = self.interpreter.value_of(term)?;
                    return Ok((Follower::Value(self.interpreter.signed(value, negated)?), points));
                }
            }
        }
        Err(self.interpreter.circular(first))
    }

    /// The one term of a sum that is to be walked, and the integer that the others come to.
    fn split(
        &mut self,
        terms: &[(TermId, bool)],
        place: &Place,
    ) -> Result<((TermId, bool), i64), Problem> {
        let (mut walked, mut others) = (Vec::new(), Vec::new());
        for &(term, minus) in terms {
            if terms.len() == 1 || self.interpreter.loops(term)? {
                walked.push((term, minus));
            } else {
                let value = self.interpreter.value_of(term)?;
                others.push(self.interpreter.signed(value, minus)?);
            }
        }
        let rest = self.interpreter.store.as_number(self.interpreter.total(&others)?);
        let integer = rest
            .filter(|rest| rest.exponent() == 0)
            .and_then(|rest| i32::try_from(rest.numerator()).ok());
        match (&walked[..], integer) {
            (&[only], Some(integer)) => Ok((only, integer.into())),
            _ => {
                Err(place
                    .refuse("inside braces, only an integer can be added to a game with a loop"))
            }
        }
    }

    fn list_options(&mut self) -> Result<(), Problem> {
        let mut next = 0;
        while let Some(&(term, negated)) = self.met.get(next) {
            let (sides, mirrored) = match &self.interpreter.terms[term].kind {
                Kind::Braces(sides) => (sides.clone(), false),
                _ => ([(); 2].map(|()| self.interpreter.terms[term].operands()), true),
            };
            for (side, options) in sides.into_iter().enumerate() {
                let minus = negated != (mirrored && side == 1);
                let options = options.into_iter().map(|option| self.follower(option, minus));
                let options = options.collect::<Result<_, _>>()?;
                self.written[next].options[side ^ usize::from(negated)] = options;
            }
            next += 1;
        }
        Ok(())
    }
}

impl Interpreter {
    /// A part as a tree. Without `as_written`, whatever has no loop goes by its canonical options.
    pub fn walk_part(&mut self, part: &Summand, as_written: bool) -> Result<Walk, Problem> {
        let mut walk = Walk::of_value(&self.store, Value::ZERO);
        (walk.start, walk.ground, walk.negated) = match self.meaning(part.term) {
            Kind::Board(board) if as_written => (
                Follower::Board(with_turn(board, &board.key, Side::Left)),
                Ground::Board(board.clone()),
                part.negated,
            ),
            Kind::Region(region) if as_written || part.loops => {
                (Follower::Go(region.game.start), Ground::Go(region.clone()), part.negated)
            }
            _ => {
                let (met, numbers, written) = Default::default();
                let mut drafter = Drafter { interpreter: self, as_written, met, numbers, written };
                let (start, points) = drafter.follower(part.term, part.negated)?;
                drafter.list_options()?;
                let ground = Ground::Written(drafter.written.into());
                if points != 0 {
                    return Err(self.terms[part.term].place.refuse("this sum has too many parts"));
                }
                (start, ground, false)
            }
        };
        Ok(walk)
    }
}
