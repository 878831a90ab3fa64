//! The smallest parts of the grammar: literals, names, calls, braces and misère games.

use super::TermId;
use super::functions::{self, MISERE_GROUP, MISERE_SET, NIMBER, POW, POW_TO};
use super::names::unknown_function;
use super::opening;
use super::parser::Parser;
use super::place::Place;
use super::problem::Problem;
use super::terms::Kind;
use super::tokens::{Token, is_star, read_nus};
use crate::Nus;

/// The infinitesimals that may follow a number with no sign between, as in `2over`.
const AFTER_A_NUMBER: [&str; 5] = ["over", "under", "upon", "tiny", "miny"];

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Result<TermId, Problem> {
        let start = self.place.clone();
        match self.token.clone() {
            Token::Literal(nus) => self.literal(&start, nus),
            Token::Text(text) => self.advance().map(|place| self.push(Kind::Text(text), place)),
            Token::Misere(text) => self.advance().map(|place| self.push(Kind::Misere(text), place)),
            Token::MisereList => self.misere_list(&MISERE_GROUP),
            Token::Name => {
                self.advance()?;
                match self.token {
                    Token::Sign('(') => self.call(&start, &start, Vec::new()),
                    Token::Sign('{') if self.is_attached() => self.labelled(&start),
                    _ => Ok(self.name(start)),
                }
            }
            Token::Sign('(') => {
                self.advance()?;
                let term = self.nested(Self::game)?;
                self.close(&start, ')').map(|()| term)
            }
            Token::Sign('{') => self.braces(false),
            Token::OpeningQuote => {
                self.advance()?;
                let inner = self.braces(false)?;
                self.close(&start, '\'')?;
                Ok(self.push_since(&start, Kind::Quoted(inner)))
            }
            Token::Sign('[') => {
                Err(start.refuse("'[' has no meaning here: options go in { }, and sums in ( )"))
            }
            _ => Err(self.unexpected("a game")),
        }
    }

    fn name(&mut self, name: Place) -> TermId {
        if let Some((_, term, is_used)) =
            self.labels.iter_mut().rev().find(|(label, ..)| label == name.text())
        {
            *is_used = true;
            let kind = Kind::Name(*term);
            return self.push(kind, name);
        }
        // The scope will say what it stands for.
        let term = self.push(Kind::Name(TermId::MAX), name);
        self.scope.mention(term);
        term
    }

    /// A literal, which is the token in hand, with what is attached to it.
    pub(super) fn literal(&mut self, start: &Place, nus: Nus) -> Result<TermId, Problem> {
        let place = self.place.clone();
        if nus.ups.abs() == 1
            && nus.nimber == 0
            && let Some(exponent) = self.lexer.exponent()?
        {
            self.advance()?;
            let place = start.to(&exponent.whole);
            self.last = place.clone();
            let up = self.push(Kind::Literal(Nus { ups: 1, ..Nus::default() }), place.clone());
            let height = match read_nus(exponent.height.text()) {
                Some(height) => self.push(Kind::Literal(height), exponent.height),
                None => self.name(exponent.height),
            };
            let power = self.push(
                Kind::Call(if exponent.is_sum { &POW_TO } else { &POW }, vec![up, height]),
                place.clone(),
            );
            let rest = self.push(
                Kind::Literal(Nus { ups: 0, nimber: exponent.nimber, number: nus.number }),
                place.clone(),
            );
            let sum =
                self.push(Kind::Sum(vec![(rest, false), (power, nus.ups < 0)]), place.clone());
            return Ok(self.push(Kind::Call(&functions::AS_ONE, vec![sum]), place));
        }
        self.advance()?;
        let is_lone_star = place.text().chars().all(is_star);
        if self.is_attached()
            && is_lone_star
            && matches!(self.token, Token::Name | Token::Sign('('))
        {
            let size = self.nested(Self::primary)?;
            return Ok(self.push_since(start, Kind::Call(&NIMBER, vec![size])));
        }
        let is_infinitesimal =
            AFTER_A_NUMBER.iter().any(|name| self.place.text().eq_ignore_ascii_case(name));
        let goes_on = self.is_attached() && nus.is_number() && is_infinitesimal;
        let literal = self.push_since(start, Kind::Literal(nus));
        if !goes_on {
            return Ok(literal);
        }
        let infinitesimal = self.nested(Self::primary)?;
        let sum = self.push_since(start, Kind::Sum(vec![(literal, false), (infinitesimal, false)]));
        Ok(self.push_since(start, Kind::Call(&functions::AS_ONE, vec![sum])))
    }

    /// The arguments that follow `name`, after any that have come before it.
    pub(super) fn call(
        &mut self,
        start: &Place,
        name: &Place,
        mut arguments: Vec<TermId>,
    ) -> Result<TermId, Problem> {
        let opening = self.place.clone();
        if self.accept('(')? {
            arguments.extend(self.nested(Self::list)?);
            self.close(&opening, ')')?;
        }
        self.applied(start, name, arguments)
    }

    pub(super) fn applied(
        &mut self,
        start: &Place,
        name: &Place,
        arguments: Vec<TermId>,
    ) -> Result<TermId, Problem> {
        let kind = if let Some(function) = functions::named(name.text()) {
            if !functions::takes(function.usage, arguments.len()) {
                return Err(start.to(&self.last).refuse(format_args!("write {}", function.usage)));
            }
            Kind::Call(function, arguments)
        } else {
            let usage = opening::usage(name.text(), self.literals);
            Kind::Unopened(usage.ok_or_else(|| unknown_function(name, self.literals))?, arguments)
        };
        Ok(self.push_since(start, kind))
    }

    /// Games with commas between, or nothing.
    pub(super) fn list(&mut self) -> Result<Vec<TermId>, Problem> {
        let mut terms = Vec::new();
        let mut more = !matches!(self.token, Token::Bars(_) | Token::Sign('}' | ')') | Token::End);
        while more {
            terms.push(self.game()?);
            more = self.accept(',')?;
        }
        Ok(terms)
    }

    fn misere_list(&mut self, function: &'static functions::Function) -> Result<TermId, Problem> {
        let (opening, mut members) = (self.advance()?, Vec::new());
        let mut more = self.token != Token::Sign(']');
        while more {
            members.push(self.nested(|parser| {
                if parser.token == Token::Sign('[') {
                    parser.misere_list(&MISERE_SET)
                } else {
                    parser.game()
                }
            })?);
            more = self.accept(',')?;
        }
        self.close(&opening, ']')?;
        Ok(self.push_since(&opening, Kind::Call(function, members)))
    }

    /// `a{0|a}`: braces that can be named from inside.
    fn labelled(&mut self, label: &Place) -> Result<TermId, Problem> {
        let term = self.push(Kind::Label(TermId::MAX), label.clone());
        self.labels.push((label.text().into(), term, false));
        let braces = self.braces(false)?;
        if !self.labels.pop().is_some_and(|(.., is_used)| is_used) {
            return Err(label.refuse("a name before { is a label, for use inside, as in a{0|a}; a sum needs a +, and a function ( )"));
        }
        (self.terms[term].kind, self.terms[term].place) =
            (Kind::Label(braces), label.to(&self.last));
        Ok(term)
    }

    /// After `±`, braces with no bar are a list, and give the whole switch.
    pub(super) fn braces(&mut self, may_be_list: bool) -> Result<TermId, Problem> {
        let opening = self.advance()?;
        let (mut lists, mut bars) = (vec![self.nested(Self::list)?], Vec::new());
        while let Token::Bars(count) = self.token {
            bars.push((count, self.advance()?));
            lists.push(self.nested(Self::list)?);
        }
        self.close(&opening, '}')?;
        let place = opening.to(&self.last);
        if bars.is_empty() && may_be_list {
            return Ok(self.push(Kind::PlusMinus(lists.swap_remove(0)), place));
        } else if bars.is_empty() {
            return Err(place.refuse("braces need a | between Left's options and Right's"));
        }
        let term = self.divide(&lists, &bars)?[0];
        self.terms[term].place = place;
        Ok(term)
    }

    /// The longest run of bars divides Left from Right: `{3||2|1}` is `{3|{2|1}}`.
    fn divide(
        &mut self,
        lists: &[Vec<TermId>],
        bars: &[(usize, Place)],
    ) -> Result<Vec<TermId>, Problem> {
        let Some(middle) = (0..bars.len()).max_by_key(|&index| bars[index].0) else {
            return Ok(lists[0].clone());
        };
        if bars[..middle].iter().any(|(count, _)| *count == bars[middle].0) {
            return Err(bars[middle].1.refuse(
                "it is unclear which bar divides Left from Right: lengthen one, or add braces",
            ));
        }
        let left = self.store.deeper(|| self.divide(&lists[..=middle], &bars[..middle]))?;
        let right = self.store.deeper(|| self.divide(&lists[middle + 1..], &bars[middle + 1..]))?;
        let end =
            |term: Option<&TermId>| term.map_or(&bars[middle].1, |&term| &self.terms[term].place);
        let (place, braces) = (end(left.first()).to(end(right.last())), self.terms.len());
        for &option in left.iter().chain(&right) {
            let option = &mut self.terms[option];
            if matches!(option.kind, Kind::Name(TermId::MAX)) && option.place.text() == "pass" {
                option.kind = Kind::Label(braces);
            }
        }
        Ok(vec![self.push(Kind::Braces([left, right]), place)])
    }
}
