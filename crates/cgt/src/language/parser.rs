//! The grammar of expressions.
//!
//! ```text
//! expression  (name "=" game ";")* (name "=" game | game (relation game)?) ";"?
//! game        sum (function sum)*
//! sum         sided ("+" sided | "-" sided | "±" …)*
//! sided       ordinal ("&" ordinal)?
//! ordinal     product (":" ordinal)?
//! product     signed ("*" signed | "/" signed)*
//! signed      "-" signed | "+" signed | "±" signed | "±" list in ( ) or { } | primary ("." call)*
//! primary     literal | string | name | call | "(" game ")" | label? "{" lists, with bars between "}"
//!             | "'" braces "'" | "*[" misère game "]"
//! ```

use std::sync::Arc;

use super::TermId;
use super::functions::{self, DIVIDE, ORDINAL_SUM, SIDES, TIMES};
use super::names::{Scope, Variables};
use super::place::Place;
use super::problem::Problem;
use super::terms::{Kind, Question, Term};
use super::tokens::{Lexer, Token, is_star};
use crate::{Nus, Store};

/// The most brackets, braces and signs that may be open at once.
pub(super) const MAX_DEPTH: usize = 1000;

pub(super) struct Parser<'a> {
    pub lexer: Lexer,
    pub token: Token,
    pub place: Place,
    /// The place of the token before.
    pub last: Place,
    depth: usize,
    pub terms: &'a mut Vec<Term>,
    pub scope: Scope,
    /// Each label of the braces that are open, its term, and whether it has been used.
    pub labels: Vec<(String, TermId, bool)>,
    /// The names of the caller's boards.
    pub literals: &'a [&'static str],
    pub store: &'a Store,
}

impl<'a> Parser<'a> {
    pub fn new(
        source: &str,
        terms: &'a mut Vec<Term>,
        literals: &'a [&'static str],
        store: &'a Store,
    ) -> Result<Parser<'a>, Problem> {
        let mut lexer = Lexer::new(Arc::from(source));
        let (token, place) = lexer.next()?;
        let (last, scope, labels) = (place.clone(), Scope::default(), Vec::new());
        Ok(Parser { lexer, token, place, last, depth: 0, terms, scope, labels, literals, store })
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
            let term = self.game()?;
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
        Ok((question, self.scope.resolve(self.terms, earlier, self.literals)?))
    }

    fn question(&mut self) -> Result<Question, Problem> {
        let term = self.game()?;
        let Token::Relation(relation) = self.token else { return Ok(Question::Value(term)) };
        self.advance()?;
        Ok(Question::Comparison(term, relation, self.game()?))
    }

    /// Passes the token, and gives its place.
    pub fn advance(&mut self) -> Result<Place, Problem> {
        let (token, place) = self.lexer.next()?;
        self.token = token;
        self.last = std::mem::replace(&mut self.place, place);
        Ok(self.last.clone())
    }

    pub fn accept(&mut self, sign: char) -> Result<bool, Problem> {
        Ok(self.token == Token::Sign(sign) && self.advance().map(|_| true)?)
    }

    pub fn close(&mut self, opening: &Place, sign: char) -> Result<(), Problem> {
        match self.token {
            Token::End | Token::Sign(';') => {
                Err(opening.refuse(format_args!("this {} is never closed", opening.text())))
            }
            Token::Sign(found) if found == sign => self.advance().map(drop),
            _ => Err(self.unexpected(&sign.to_string())),
        }
    }

    pub fn unexpected(&self, wanted: &str) -> Problem {
        let hint = match self.token {
            Token::End => {
                return self
                    .place
                    .refuse(format_args!("the expression ends where {wanted} should be"));
            }
            Token::Sign('=') => "; to compare write ==, and to define put a name before it",
            Token::Bars(_) => "; bars go inside { }, and <> asks whether games are confused",
            Token::Relation(_) => "; there can be one comparison, outside all brackets",
            Token::Name | Token::Sign('(')
                if self.is_attached() && self.last.text().ends_with('^') =>
            {
                "; ^ is up, and a power is written power(2, n)"
            }
            Token::Literal(_) | Token::Name | Token::Sign('{' | '(') => {
                "; a sum needs a + between its parts"
            }
            _ => "",
        };
        let hint = if wanted == "a game" { "" } else { hint };
        self.place.refuse(format_args!("expected {wanted}{hint}"))
    }

    pub fn push(&mut self, kind: Kind, place: Place) -> TermId {
        self.terms.push(Term { kind, place });
        self.terms.len() - 1
    }

    pub fn push_since(&mut self, start: &Place, kind: Kind) -> TermId {
        self.push(kind, start.to(&self.last))
    }

    pub fn nested<T>(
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

    /// Whether the token follows the last with no space between.
    pub fn is_attached(&self) -> bool {
        self.last.bytes.end == self.place.bytes.start
    }

    /// CGSuite's `G Heat 2` is `heat(G, 2)`.
    pub fn game(&mut self) -> Result<TermId, Problem> {
        let (start, mut term) = (self.place.clone(), self.sum()?);
        while self.token == Token::Name
            && functions::named(self.place.text())
                .is_some_and(|function| functions::takes(function.usage, 2))
        {
            let name = self.advance()?;
            let other = self.sum()?;
            term = self.applied(&start, &name, vec![term, other])?;
        }
        Ok(term)
    }

    fn sum(&mut self) -> Result<TermId, Problem> {
        let start = self.place.clone();
        let mut terms = vec![(self.sided()?, false)];
        while let Token::Sign(sign @ ('+' | '-' | '±')) = self.token {
            if sign != '±' {
                self.advance()?;
            }
            terms.push((self.sided()?, sign == '-'));
        }
        Ok(if terms.len() == 1 { terms[0].0 } else { self.push_since(&start, Kind::Sum(terms)) })
    }

    fn sided(&mut self) -> Result<TermId, Problem> {
        let (start, onside) = (self.place.clone(), self.ordinal()?);
        if !self.accept('&')? {
            return Ok(onside);
        }
        let offside = self.ordinal()?;
        Ok(self.push_since(&start, Kind::Call(&SIDES, vec![onside, offside])))
    }

    fn ordinal(&mut self) -> Result<TermId, Problem> {
        let (start, base) = (self.place.clone(), self.product()?);
        if !self.accept(':')? {
            return Ok(base);
        }
        let branch = self.nested(Self::ordinal)?;
        Ok(self.push_since(&start, Kind::Call(&ORDINAL_SUM, vec![base, branch])))
    }

    fn product(&mut self) -> Result<TermId, Problem> {
        let (start, mut term) = (self.place.clone(), self.signed()?);
        loop {
            let function = if self.accept('/')? {
                &DIVIDE
            } else if self.accept('×')? || self.accept_star()? {
                &TIMES
            } else {
                return Ok(term);
            };
            let other = self.signed()?;
            term = self.push_since(&start, Kind::Call(function, vec![term, other]));
        }
    }

    /// A star after a game multiplies, if it has a space on both sides or on neither.
    fn accept_star(&mut self) -> Result<bool, Problem> {
        let Some(star) = self.place.text().chars().next().filter(|&first| is_star(first)) else {
            return Ok(false);
        };
        let after = self.place.bytes.start + star.len_utf8();
        let (rest, is_attached) = (&self.place.source[after..], self.is_attached());
        // `G* + 1` and `G*-1` look like sums with a star.
        let has_factor = rest
            .trim_start()
            .starts_with(|next| !"+|,;)}]<>=".contains(next) && (next != '-' || !is_attached));
        if !has_factor || rest.starts_with(char::is_whitespace) == is_attached {
            return Err(self.place.refuse("to add a nimber write G + *, and for copies 2*G"));
        }
        self.lexer.go_to(after);
        self.advance().map(|_| true)
    }

    fn signed(&mut self) -> Result<TermId, Problem> {
        let start = self.place.clone();
        let Token::Sign(sign @ ('+' | '-' | '±')) = self.token else {
            let term = self.primary()?;
            return self.methods(&start, term);
        };
        self.advance()?;
        let kind = match (sign, &self.token) {
            // As values are printed, `-1^` is −1 + ↑.
            ('-', Token::Literal(nus)) if self.place.text().starts_with(char::is_numeric) => {
                let negative = Nus { number: -&nus.number, ..nus.clone() };
                let term = self.literal(&start, negative)?;
                return self.methods(&start, term);
            }
            ('±', Token::Sign('(')) => {
                let opening = self.advance()?;
                let options = self.nested(Self::list)?;
                self.close(&opening, ')')?;
                Kind::PlusMinus(options)
            }
            ('±', Token::Sign('{')) => {
                let (opening, braces) = (self.place.clone(), self.braces(true)?);
                match &self.terms[braces].kind {
                    Kind::PlusMinus(options) => Kind::PlusMinus(options.clone()),
                    _ => Kind::PlusMinus(vec![self.methods(&opening, braces)?]),
                }
            }
            ('±', _) => Kind::PlusMinus(vec![self.nested(Self::signed)?]),
            _ => Kind::Sum(vec![(self.nested(Self::signed)?, sign == '-')]),
        };
        let term = self.push_since(&start, kind);
        self.methods(&start, term)
    }

    /// CGSuite's `G.Cool(1)` is `cool(G, 1)`.
    fn methods(&mut self, start: &Place, mut term: TermId) -> Result<TermId, Problem> {
        while self.accept('.')? {
            if self.token != Token::Name {
                return Err(self.unexpected("the name of a function"));
            }
            let name = self.advance()?;
            term = self.call(start, &name, vec![term])?;
        }
        Ok(term)
    }
}
