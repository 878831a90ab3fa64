//! Terms as game trees, for what depends on more than a value: misère play, compounds, and the
//! impartial version of a game.

use dashu_int::IBig;
use zermelo_core::Part;

use super::functions::Shape;
use super::object::Object;
use super::problem::Problem;
use super::sources::Board;
use super::terms::Kind;
use super::{Interpreter, TermId};
use crate::boards::BoardError;
use crate::forms::{Compound, Form};
use crate::products::add_copies;
use crate::rulesets::{Position, of_board};
use crate::{Outcome, Value};

/// The family of regions whose heaps are the game itself, and not just its value.
const NIM: &str = "nim";

/// A sum of more parts than this is added up, and not searched part by part.
const MAX_PARTS: usize = 256;

impl Interpreter {
    /// The count and the game, if one of two factors is an integer.
    pub(super) fn as_multiple(
        &mut self,
        factors: &[TermId],
    ) -> Result<Option<(IBig, TermId)>, Problem> {
        for (count, game) in [(factors[0], factors[1]), (factors[1], factors[0])] {
            // A board may be worth an integer, but it is no count.
            let is_board = matches!(self.meaning(count), Kind::Board(_) | Kind::Position(_));
            if !is_board
                && let Object::Short(value) = self.object(count)?
                && let Some(count) = self.store.as_integer(value)
            {
                return Ok(Some((count, game)));
            }
        }
        Ok(None)
    }

    /// The position of a board or a ruleset, or of the impartial version of one.
    fn position_of(&mut self, term: TermId) -> Result<Option<Position>, Problem> {
        Ok(match self.meaning(term) {
            Kind::Board(board) => Some(of_board(&board.game, &board.key)?),
            Kind::Position(position) => Some(position.clone()),
            Kind::Call(function, games) if function.shape == Shape::Impartial => {
                let (game, store) = (games[0], self.store.clone());
                store
                    .deeper(|| self.position_of(game))?
                    .map(|position| position.impartial_version())
            }
            _ => None,
        })
    }

    fn at_board<T>(&self, term: TermId, result: Result<T, BoardError>) -> Result<T, Problem> {
        result.map_err(|error| match error {
            BoardError::Loops(place) => self.terms[term].place.refuse(format_args!(
                "this needs a game that ends, and here play can return to {place}"
            )),
            error => self.terms[term].place.point(error.into()),
        })
    }

    /// A term's tree. A board is as it is played, and what is in quotes as it is written. Other braces
    /// and sums are taken in canonical form, unless `as_written`.
    pub(super) fn form_of(&mut self, term: TermId, as_written: bool) -> Result<Form, Problem> {
        self.open(term)?;
        if let Some(known) = self.findings[term].forms[usize::from(as_written)] {
            return Ok(known);
        }
        // A call may be asking for its own form, to find its value.
        if !matches!(self.terms[term].kind, Kind::Call(..)) && self.loops(term)? {
            return Err(self.terms[term]
                .place
                .refuse("this needs a game that ends, and this one has a loop"));
        }
        let form = self.store.clone().deeper(|| self.write_out(term, as_written))?;
        self.findings[term].forms[usize::from(as_written)] = Some(form);
        Ok(form)
    }

    fn forms_of(&mut self, terms: &[TermId], as_written: bool) -> Result<Vec<Form>, Problem> {
        terms.iter().map(|&term| self.form_of(term, as_written)).collect()
    }

    fn write_out(&mut self, term: TermId, as_written: bool) -> Result<Form, Problem> {
        let operands = self.terms[term].operands();
        Ok(match &self.terms[term].kind {
            Kind::Name(meaning) | Kind::Label(meaning) => self.form_of(*meaning, as_written)?,
            Kind::Quoted(inner) => self.form_of(*inner, true)?,
            Kind::Braces([left, _]) if as_written => {
                let (count, mut left) = (left.len(), self.forms_of(&operands, true)?);
                let right = left.split_off(count);
                self.misere.forms.game([left, right])?
            }
            Kind::PlusMinus(_) if as_written => {
                let (left, forms) = (self.forms_of(&operands, true)?, &mut self.misere.forms);
                let right =
                    left.iter().map(|&option| forms.negative(option)).collect::<Result<_, _>>()?;
                forms.game([left, right])?
            }
            Kind::Sum(terms) => {
                let (terms, parts) = (terms.clone(), self.forms_of(&operands, as_written)?);
                let are_values =
                    !as_written && parts.iter().all(|part| matches!(part, Form::Canonical(_)));
                if are_values || self.has_misere_part(&operands)? {
                    return self.form_of_object(term);
                }
                let (mut sum, forms) = (Form::ZERO, &mut self.misere.forms);
                for (part, (_, minus)) in parts.into_iter().zip(terms) {
                    let part = if minus { forms.negative(part)? } else { part };
                    sum = forms.compound(Compound::Sum, sum, part)?;
                }
                sum
            }
            &Kind::Call(function, _) => match function.shape {
                Shape::Compound(kind) => {
                    let parts = self.forms_of(&operands, as_written)?;
                    self.misere.forms.compound(kind, parts[0], parts[1])?
                }
                Shape::Impartial => {
                    let game = self.form_of(operands[0], true)?;
                    self.misere.forms.impartial_version(game)?
                }
                Shape::Multiple
                    if as_written && let Some((count, game)) = self.as_multiple(&operands)? =>
                {
                    let (game, forms) = (self.form_of(game, true)?, &mut self.misere.forms);
                    let game = if count < IBig::ZERO { forms.negative(game)? } else { game };
                    add_copies(&count, Form::ZERO, game, |a, b| {
                        forms.compound(Compound::Sum, a, b)
                    })?
                }
                _ => self.form_of_object(term)?,
            },
            Kind::Region(_) => {
                return Err(self.terms[term]
                    .place
                    .refuse("a region of Go has a value, but no tree of its own here"));
            }
            _ => match self.position_of(term)? {
                Some(position) => {
                    let form = position.form(&mut self.misere.forms);
                    self.at_board(term, form)?
                }
                None => self.form_of_object(term)?,
            },
        })
    }

    fn form_of_object(&mut self, term: TermId) -> Result<Form, Problem> {
        match self.object(term)? {
            Object::Misere(form) => Ok(form),
            _ => self.value_of(term).map(Form::Canonical),
        }
    }

    pub(super) fn has_misere_part(&mut self, terms: &[TermId]) -> Result<bool, Problem> {
        for &term in terms {
            let is_board = matches!(self.meaning(term), Kind::Board(_) | Kind::Position(_));
            if !is_board && matches!(self.object(term)?, Object::Misere(_)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The nimber of the impartial version of a term as it is written.
    pub(super) fn impartial_value(&mut self, term: TermId) -> Result<Value, Problem> {
        let (term, store) = (self.follow(term)?, self.store.clone());
        if let Kind::Board(board) = self.meaning(term)
            && let Some(value) = self.boards.impartial_value(board.rules(), &board.key)?
        {
            return Ok(value);
        } else if let Some(position) = self.position_of(term)? {
            return self.at_board(term, position.impartial_value(&store));
        } else if matches!(self.terms[term].kind, Kind::Sum(_)) && !self.loops(term)? {
            let parts = self.terms[term]
                .operands()
                .into_iter()
                .map(|part| store.deeper(|| self.impartial_value(part)));
            return Ok(store.total(&parts.collect::<Result<Vec<_>, _>>()?)?);
        }
        let (form, forms) = (self.form_of(term, true)?, &mut self.misere.forms);
        let version = forms.impartial_version(form)?;
        Ok(forms.value(version)?)
    }

    /// The parts of a term as it is written. With `simplify`, each may be replaced by an equal in
    /// misère play, which is sound only if all turn out to be impartial.
    fn misere_parts(&mut self, term: TermId, simplify: bool) -> Result<Vec<Form>, Problem> {
        let term = self.follow(term)?;
        if let Some(known) = &self.findings[term].parts[usize::from(simplify)] {
            return Ok(known.clone());
        }
        let mut parts = self.store.clone().deeper(|| self.list_parts(term, simplify))?;
        if parts.len() > MAX_PARTS {
            parts = vec![self.add_parts(&parts, simplify)?];
        }
        self.findings[term].parts[usize::from(simplify)] = Some(parts.clone());
        Ok(parts)
    }

    fn add_parts(&mut self, parts: &[Form], simplify: bool) -> Result<Form, Problem> {
        let misere = &mut self.misere;
        let simplify =
            simplify && parts.iter().all(|&part| misere.forms.impartial_height(part).is_some());
        Ok(parts.iter().try_fold(Form::ZERO, |sum, &part| match simplify {
            true => misere.simplest(part).and_then(|part| misere.add(sum, part)),
            false => misere.forms.compound(Compound::Sum, sum, part),
        })?)
    }

    fn list_parts(&mut self, term: TermId, simplify: bool) -> Result<Vec<Form>, Problem> {
        let (operands, mut signed) = (self.terms[term].operands(), Vec::new());
        match &self.terms[term].kind {
            Kind::Sum(terms) => {
                let terms = terms.clone();
                let has_minus = terms.iter().any(|&(_, minus)| minus);
                if !(self.loops(term)? || has_minus && self.has_misere_part(&operands)?) {
                    signed = terms;
                }
            }
            Kind::Call(function, _) if function.shape == Shape::Multiple => {
                if !self.loops(term)?
                    && let Some((count, game)) = self.as_multiple(&operands)?
                    && let Ok(count) = i8::try_from(count)
                {
                    signed = vec![(game, count < 0); count.unsigned_abs().into()];
                }
            }
            Kind::Board(board) if let Some(heaps) = heaps_of_nim(board) => {
                return Ok(heaps
                    .into_iter()
                    .map(|size| self.misere.heap(size))
                    .collect::<Result<_, _>>()?);
            }
            _ => {}
        }
        let mut parts = Vec::new();
        for &(term, minus) in &signed {
            for part in self.misere_parts(term, simplify)? {
                parts.push(if minus { self.misere.forms.negative(part)? } else { part });
            }
        }
        if signed.is_empty() {
            parts = match self.position_of(term)? {
                Some(position) => {
                    let parts = position.misere_parts(&mut self.misere, simplify);
                    self.at_board(term, parts)?
                }
                None => vec![self.form_of(term, true)?],
            };
        }
        Ok(parts)
    }

    fn impartial_parts(&mut self, term: TermId) -> Result<Option<Vec<Form>>, Problem> {
        let parts = self.misere_parts(term, true)?;
        Ok(parts
            .iter()
            .all(|&part| self.misere.forms.impartial_height(part).is_some())
            .then_some(parts))
    }

    /// The simplest misère form of an impartial term as it is written.
    pub fn simplest_of(&mut self, term: TermId) -> Result<Form, Problem> {
        let Some(parts) = self.impartial_parts(term)? else {
            return Err(self.terms[term].place.refuse(
                "this must be an impartial game; a partizan one has only an outcome in misère play",
            ));
        };
        self.add_parts(&parts, true)
    }

    /// Who wins a term as it is written, if whoever can't move wins.
    pub fn misere_outcome(&mut self, term: TermId) -> Result<Outcome, Problem> {
        let parts = match self.impartial_parts(term)? {
            Some(parts) => parts,
            None => self.misere_parts(term, false)?,
        };
        Ok(self.misere.outcome(&parts)?)
    }
}

fn heaps_of_nim(board: &Board) -> Option<Vec<u64>> {
    let (regions, mut parts) =
        (board.rules().as_regions().filter(|regions| regions.family() == NIM)?, Vec::new());
    regions.split(&board.key, &mut parts);
    parts
        .into_iter()
        .map(|part| if let Part::Nimber(size) = part { Some(size.into()) } else { None })
        .collect()
}
