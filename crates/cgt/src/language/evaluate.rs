//! From terms to values: which terms loop, what the others are worth, and the parts of a sum.

use std::collections::HashMap;

use super::interpreter::Interpreter;
use super::place::{Place, printable};
use super::problem::Problem;
use super::terms::{Kind, TermId};
use crate::Value;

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

/// A term's text, or that of its negative.
pub(super) fn signed_text(place: &Place, negated: bool) -> String {
    let text = printable(place.text());
    match negated {
        false => text,
        true if text.starts_with(|first: char| first.is_alphabetic() || first == '{') => {
            format!("-{text}")
        }
        true if text.chars().all(|letter| letter.is_ascii_digit() || letter == '/') => {
            format!("-{text}")
        }
        true => format!("-({text})"),
    }
}

impl Interpreter {
    /// Whether play from a term can reach a loop.
    pub fn loops(&mut self, term: TermId) -> Result<bool, Problem> {
        if let Some(known) = self.findings[term].loops {
            return Ok(known);
        }
        // If the search below comes back here, that is a loop.
        self.findings[term].loops = Some(true);
        let loops = self.store.clone().deeper(|| {
            for operand in self.terms[term].operands() {
                if self.loops(operand)? {
                    return Ok::<_, Problem>(true);
                }
            }
            Ok(matches!(&self.terms[term].kind, Kind::Region(region) if !region.has_form))
        });
        match loops {
            Ok(loops) => self.findings[term].loops = Some(loops),
            Err(_) => self.findings.iter_mut().for_each(|findings| findings.loops = None),
        }
        loops
    }

    /// The value of a term that something needs the canonical form of.
    pub fn operand(&mut self, term: TermId, purpose: &str) -> Result<Value, Problem> {
        if self.loops(term)? {
            return Err(self.no_form(term, purpose));
        }
        self.value_of(term)
    }

    pub(super) fn no_form(&self, term: TermId, purpose: &str) -> Problem {
        self.terms[term].place.refuse(format_args!(
            "this game has a loop, so it has no canonical form {purpose}; alone, it has a mean and a temperature"
        ))
    }

    /// The value of a term without loops.
    pub(super) fn value_of(&mut self, term: TermId) -> Result<Value, Problem> {
        if let Some(known) = self.findings[term].value {
            return Ok(known);
        }
        let value = self.store.clone().deeper(|| {
            let operands =
                self.terms[term].operands().into_iter().map(|operand| self.value_of(operand));
            let operands = operands.collect::<Result<Vec<Value>, Problem>>()?;
            self.combine(term, &operands)
        })?;
        self.findings[term].value = Some(value);
        Ok(value)
    }

    fn combine(&self, term: TermId, operands: &[Value]) -> Result<Value, Problem> {
        let (store, place) = (&*self.store, &self.terms[term].place);
        Ok(match &self.terms[term].kind {
            Kind::Literal(nus) => store.nus(nus)?,
            Kind::Name(_) => operands[0],
            Kind::Braces([left, _]) => {
                store.game(&operands[..left.len()], &operands[left.len()..])?
            }
            Kind::PlusMinus(_) => {
                let negatives = operands.iter().map(|&option| store.negative(option));
                store.game(operands, &negatives.collect::<Result<Vec<_>, _>>()?)?
            }
            Kind::Sum(terms) => {
                let signed =
                    terms.iter().zip(operands).map(|(&(_, minus), &v)| self.signed(v, minus));
                self.total(&signed.collect::<Result<Vec<_>, _>>()?)?
            }
            Kind::Call(function, _) => function.apply(store, operands, place)?,
            Kind::Board(board) => self
                .boards
                .value(board.rules(), &board.key)
                .map_err(|error| place.point(error.into()))?,
            Kind::Region(region) => {
                region.value(store)?.ok_or_else(|| self.no_form(term, "here"))?
            }
        })
    }

    pub(super) fn signed(&self, value: Value, negated: bool) -> Result<Value, Problem> {
        Ok(if negated { self.store.negative(value)? } else { value })
    }

    /// Numbers, ups and nimbers are added apart: they often cancel, and cost nothing until they
    /// meet another game.
    pub fn total(&self, values: &[Value]) -> Result<Value, Problem> {
        let mut sums = [Value::ZERO; 2];
        for &value in values {
            let sum = &mut sums[usize::from(self.store.is_nus(value))];
            *sum = self.store.add(*sum, value)?;
        }
        Ok(self.store.add(sums[0], sums[1])?)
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
            let Kind::Name(meaning) = self.terms[term].kind else { break };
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
