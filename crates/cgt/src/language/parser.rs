//! The grammar of expressions.
//!
//! ```text
//! expression  (name "=" sum ";")* (name "=" sum | sum (relation sum)?) ";"?
//! sum         signed ("+" signed | "-" signed | "±" …)*
//! signed      "-" signed | "+" signed | "±" signed | "±" "(" sum ("," sum)* ")" | primary ("." call)*
//! primary     literal | name | call | "(" sum ")" | "{" lists of sums, with bars between "}"
//! ```

use std::sync::Arc;

use super::functions::{Argument, Library};
use super::names::{Scope, Variables};
use super::place::Place;
use super::problem::Problem;
use super::terms::{Kind, Question, Term, TermId};
use super::tokens::{Lexer, Token};
use crate::{Nus, Store};

/// The most brackets, braces and signs that may be open at once.
pub(super) const MAX_DEPTH: usize = 1000;

pub(super) struct Parser<'a> {
    lexer: Lexer,
    token: Token,
    place: Place,
    /// The place of the token before.
    last: Place,
    depth: usize,
    terms: &'a mut Vec<Term>,
    scope: Scope,
    library: &'a Library<'a>,
    store: &'a Store,
}

impl<'a> Parser<'a> {
    pub fn new(
        source: &str,
        terms: &'a mut Vec<Term>,
        library: &'a Library<'a>,
    ) -> Result<Parser<'a>, Problem> {
        let mut lexer = Lexer::new(Arc::from(source));
        let (token, place) = lexer.next()?;
        let (last, scope, store) = (place.clone(), Scope::default(), library.store);
        Ok(Parser { lexer, token, place, last, depth: 0, terms, scope, library, store })
    }

    /// Reads it all, and gives what it asks and what it defines. With `comments`, a `;` after what
    /// is asked ends it.
    pub fn expression(
        mut self,
        earlier: &Variables,
        comments: bool,
    ) -> Result<(Question, Variables), Problem> {
        let question = loop {
            if self.token != Token::Name || !self.lexer.sees_definition() {
                break self.question()?;
            }
            let name = self.advance()?;
            self.advance()?;
            let term = self.sum()?;
            self.scope.define(name.clone(), term);
            let named = self.push(Kind::Name(term), name);
            if !self.accept(';')? || self.token == Token::End {
                break Question::Value(named);
            }
        };
        if !(comments && self.token == Token::Sign(';')) {
            if self.accept(';')? && self.token != Token::End {
                return Err(self
                    .last
                    .refuse("only a definition, such as G = {1|0}, can come before a ;"));
            }
            if self.token != Token::End {
                return Err(self.unexpected("the end"));
            }
        }
        Ok((question, self.scope.resolve(self.terms, earlier, self.library)?))
    }

    fn question(&mut self) -> Result<Question, Problem> {
        let term = self.sum()?;
        let Token::Relation(relation) = self.token else { return Ok(Question::Value(term)) };
        self.advance()?;
        Ok(Question::Comparison(term, relation, self.sum()?))
    }

    /// Passes the token, and gives its place.
    fn advance(&mut self) -> Result<Place, Problem> {
        let (token, place) = self.lexer.next()?;
        self.token = token;
        self.last = std::mem::replace(&mut self.place, place);
        Ok(self.last.clone())
    }

    fn accept(&mut self, sign: char) -> Result<bool, Problem> {
        Ok(self.token == Token::Sign(sign) && self.advance().map(|_| true)?)
    }

    fn close(&mut self, opening: &Place, sign: char) -> Result<(), Problem> {
        match self.token {
            Token::End | Token::Sign(';') => {
                Err(opening.refuse(format_args!("this {} is never closed", opening.text())))
            }
            Token::Sign(found) if found == sign => self.advance().map(drop),
            _ => Err(self.unexpected(&sign.to_string())),
        }
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let hint = match self.token {
            Token::End => {
                return self
                    .place
                    .refuse(format_args!("the expression ends where {wanted} should be"));
            }
            Token::Sign('=') => "; to compare write ==, and to define put a name before it",
            Token::Bars(_) => "; bars go inside { }, and <> asks whether games are confused",
            Token::Relation(_) => "; there can be one comparison, outside all brackets",
            Token::Literal(_) | Token::Name | Token::Sign('{' | '(') => {
                "; a sum needs a + between its parts"
            }
            _ => "",
        };
        let hint = if wanted == "a game" { "" } else { hint };
        self.place.refuse(format_args!("expected {wanted}{hint}"))
    }

    fn push(&mut self, kind: Kind, place: Place) -> TermId {
        self.terms.push(Term { kind, place });
        self.terms.len() - 1
    }

    fn push_since(&mut self, start: &Place, kind: Kind) -> TermId {
        self.push(kind, start.to(&self.last))
    }

    fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        if self.depth == MAX_DEPTH {
            return Err(self.last.refuse(format_args!(
                "this is nested more than {MAX_DEPTH} deep; give names to the inner parts, as in G = {{1|0}}; {{G|0}}"
            )));
        }
        self.depth += 1;
        let result = self.store.deeper(|| read(self));
        self.depth -= 1;
        result
    }

    fn sum(&mut self) -> Result<TermId, Problem> {
        let start = self.place.clone();
        let mut terms = vec![(self.signed()?, false)];
        while let Token::Sign(sign @ ('+' | '-' | '±')) = self.token {
            if sign != '±' {
                self.advance()?;
            }
            terms.push((self.signed()?, sign == '-'));
        }
        Ok(if terms.len() == 1 { terms[0].0 } else { self.push_since(&start, Kind::Sum(terms)) })
    }

    fn signed(&mut self) -> Result<TermId, Problem> {
        let start = self.place.clone();
        let term = match self.token {
            Token::Sign(sign @ ('+' | '-' | '±')) => {
                self.advance()?;
                let kind = match (sign, &self.token) {
                    // As values are printed, `-1^` is −1 + ↑.
                    ('-', Token::Literal(nus))
                        if self.place.text().starts_with(char::is_numeric) =>
                    {
                        let negative = Nus { number: -&nus.number, ..nus.clone() };
                        self.advance()?;
                        Kind::Literal(negative)
                    }
                    ('±', Token::Sign('(')) => {
                        let opening = self.advance()?;
                        let options = self.nested(Self::list)?;
                        self.close(&opening, ')')?;
                        Kind::PlusMinus(options)
                    }
                    ('±', _) => Kind::PlusMinus(vec![self.nested(Self::signed)?]),
                    _ => Kind::Sum(vec![(self.nested(Self::signed)?, sign == '-')]),
                };
                self.push_since(&start, kind)
            }
            _ => self.primary()?,
        };
        self.methods(&start, term)
    }

    /// CGSuite's `G.Cool(1)` is `cool(G, 1)`.
    fn methods(&mut self, start: &Place, mut term: TermId) -> Result<TermId, Problem> {
        while self.accept('.')? {
            if self.token != Token::Name {
                return Err(self.unexpected("the name of a function"));
            }
            let name = self.advance()?;
            term = self.call(start, &name, vec![Argument::Game(term)])?;
        }
        Ok(term)
    }

    fn primary(&mut self) -> Result<TermId, Problem> {
        match self.token.clone() {
            Token::Literal(nus) => {
                let place = self.advance()?;
                Ok(self.push(Kind::Literal(nus), place))
            }
            Token::Name => {
                let name = self.advance()?;
                if self.token == Token::Sign('(') {
                    return self.call(&name, &name, Vec::new());
                }
                // The scope will say what it stands for.
                let term = self.push(Kind::Name(TermId::MAX), name);
                self.scope.mention(term);
                Ok(term)
            }
            Token::Sign('(') => {
                let opening = self.advance()?;
                let term = self.nested(Self::sum)?;
                self.close(&opening, ')')?;
                Ok(term)
            }
            Token::Sign('{') => {
                let opening = self.advance()?;
                self.nested(|parser| parser.braces(&opening))
            }
            _ => Err(self.unexpected("a game")),
        }
    }

    fn call(
        &mut self,
        start: &Place,
        name: &Place,
        mut arguments: Vec<Argument>,
    ) -> Result<TermId, Problem> {
        let opening = self.place.clone();
        if self.accept('(')? {
            let mut more = self.token != Token::Sign(')');
            while more {
                arguments.push(match self.token.clone() {
                    Token::Text(text) => self.advance().map(|_| Argument::Text(text))?,
                    _ => Argument::Game(self.nested(Self::sum)?),
                });
                more = self.accept(',')?;
            }
            self.close(&opening, ')')?;
        }
        let place = start.to(&self.last);
        let kind = self.library.call(name, &place, &arguments, self.terms)?;
        Ok(self.push(kind, place))
    }

    /// Sums with commas between, or nothing.
    fn list(&mut self) -> Result<Vec<TermId>, Problem> {
        let mut terms = Vec::new();
        let mut more = !matches!(self.token, Token::Bars(_) | Token::Sign('}' | ')') | Token::End);
        while more {
            terms.push(self.sum()?);
            more = self.accept(',')?;
        }
        Ok(terms)
    }

    fn braces(&mut self, opening: &Place) -> Result<TermId, Problem> {
        let (mut lists, mut bars) = (vec![self.list()?], Vec::new());
        while let Token::Bars(count) = self.token {
            bars.push((count, self.advance()?));
            lists.push(self.list()?);
        }
        self.close(opening, '}')?;
        let place = opening.to(&self.last);
        if bars.is_empty() {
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
        let place = end(left.first()).to(end(right.last()));
        Ok(vec![self.push(Kind::Braces([left, right]), place)])
    }
}
