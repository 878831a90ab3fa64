//! The words of an expression. Signs pasted from a paper read as their plain spellings.

use std::sync::Arc;

use dashu_int::UBig;

use super::place::Place;
use super::problem::Problem;
use super::terms::Relation;
use crate::{Dyadic, Nus};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// A number, ups and a nimber, written together: `3/2^*`.
    Literal(Nus),
    Name,
    /// What stands between quotation marks.
    Text(String),
    /// So many `|` in a row.
    Bars(usize),
    Relation(Relation),
    /// One of `{ } ( ) , ; . = + - ±`.
    Sign(char),
    End,
}

pub(super) struct Lexer {
    source: Arc<str>,
    at: usize,
}

const SPELLINGS: &[(&[&str], Token)] = &[
    (&["=="], Token::Relation(Relation::Equal)),
    (&["!=", "≠"], Token::Relation(Relation::Unequal)),
    (&["<>", "∥", "≹", "≸"], Token::Relation(Relation::Confused)),
    (&["<=", "≤", "⩽", "≦"], Token::Relation(Relation::AtMost)),
    (&[">=", "≥", "⩾", "≧"], Token::Relation(Relation::AtLeast)),
    (&["<"], Token::Relation(Relation::Less)),
    (&[">"], Token::Relation(Relation::Greater)),
    (&["+-", "+−", "±"], Token::Sign('±')),
    (&["-", "−", "–", "—", "‐", "‑"], Token::Sign('-')),
    (&[":="], Token::Sign('=')),
];

/// Each sign for a fraction, with its numerator and denominator.
pub const FRACTIONS: &[(char, u8, u8)] = &[
    ('½', 1, 2),
    ('¼', 1, 4),
    ('¾', 3, 4),
    ('⅛', 1, 8),
    ('⅜', 3, 8),
    ('⅝', 5, 8),
    ('⅞', 7, 8),
    ('⅓', 1, 3),
    ('⅔', 2, 3),
];

/// The most digits in a row. The time to read and print a number grows faster than its length.
const MAX_DIGITS: usize = 20_000;

const STARS: &str = "*∗⋆★⁎✱";

fn is_in_name(letter: char) -> bool {
    letter.is_alphabetic()
        || letter.is_ascii_digit()
        || matches!(letter, '_' | '\'' | '′' | '₀'..='₉')
}

/// How many ups an arrow stands for.
fn ups_of(arrow: char) -> Option<i64> {
    let arrows = [("^↑", 1), ("⇑⇈", 2), ("⤊", 3), ("v↓", -1), ("⇓⇊", -2), ("⤋", -3)];
    arrows.iter().find(|(arrows, _)| arrows.contains(arrow)).map(|&(_, ups)| ups)
}

impl Lexer {
    pub fn new(source: Arc<str>) -> Lexer {
        Lexer { source, at: 0 }
    }

    fn rest(&self) -> &str {
        &self.source[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Passes the next letter, if it means something.
    fn take<T>(&mut self, meaning: impl Fn(char) -> Option<T>) -> Option<T> {
        let letter = self.peek()?;
        meaning(letter).inspect(|_| self.at += letter.len_utf8())
    }

    fn skip(&mut self, letters: &str) -> bool {
        self.take(|letter| letters.contains(letter).then_some(())).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &str {
        let start = self.at;
        self.at = self.source.len() - self.rest().trim_start_matches(wanted).len();
        &self.source[start..self.at]
    }

    fn skip_spaces(&mut self) {
        self.take_while(|letter| zermelo_core::text::is_blank(letter) || letter == '\u{200b}');
    }

    fn since(&self, start: usize) -> Place {
        Place { source: Arc::clone(&self.source), bytes: start..self.at }
    }

    /// Whether the next word is the `=` of a definition.
    pub fn sees_definition(&self) -> bool {
        let rest = self.rest().trim_start();
        rest.starts_with(":=") || (rest.starts_with('=') && !rest.starts_with("=="))
    }

    pub fn next(&mut self) -> Result<(Token, Place), Problem> {
        self.skip_spaces();
        let start = self.at;
        Ok((self.token(start)?, self.since(start)))
    }

    fn token(&mut self, start: usize) -> Result<Token, Problem> {
        let Some(first) = self.peek() else { return Ok(Token::End) };
        for (spellings, token) in SPELLINGS {
            if let Some(spelling) = spellings.iter().find(|sign| self.rest().starts_with(**sign)) {
                self.at += spelling.len();
                return Ok(token.clone());
            }
        }
        if self.skip("{}(),;.=+") {
            return Ok(Token::Sign(first));
        }
        let bars = self.take_while(|letter| "|∣‖⦀".contains(letter));
        if !bars.is_empty() {
            let count = |bar| 1 + usize::from(bar == '‖') + 2 * usize::from(bar == '⦀');
            return Ok(Token::Bars(bars.chars().map(count).sum()));
        }
        if self.skip("\"“”'‘’") {
            let closing = if "\"“”".contains(first) { "\"“”" } else { "'‘’" };
            let (opening, text) = (self.since(start), self.take_while(|c| !closing.contains(c)));
            let text = Token::Text(text.to_owned());
            return self
                .skip(closing)
                .then_some(text)
                .ok_or_else(|| opening.refuse("this quotation is never closed"));
        }
        if first.is_alphabetic() || first == '_' {
            let word = self.take_while(is_in_name);
            let is_downs =
                first == 'v' && word.trim_start_matches('v').bytes().all(|b| b.is_ascii_digit());
            if !is_downs {
                return Ok(Token::Name);
            }
            self.at = start;
        }
        let nus = self.literal()?;
        if self.at > start {
            return Ok(Token::Literal(nus));
        }
        self.at += first.len_utf8();
        let hint = match first {
            '/' => ": a fraction is two whole numbers, as in 3/4",
            '[' | ']' => ": options go in { }, and sums in ( )",
            _ => "",
        };
        Err(self.since(start).refuse(format_args!("{first:?} has no meaning here{hint}")))
    }

    fn literal(&mut self) -> Result<Nus, Problem> {
        let number = self.number()?;
        let start = self.at;
        let (mut ups, mut arrows) = (0, 0);
        while let Some(more) = self.take(ups_of) {
            (ups, arrows) = (ups + more, arrows + 1);
        }
        if arrows > 0
            && let Some(count) = self.whole()?
        {
            if arrows > 1 || ups.abs() > 1 {
                return Err(self.since(start).refuse("a count follows a single arrow, as in ^3"));
            }
            ups *= i64::try_from(count)
                .map_err(|_| self.since(start).refuse("the limit for ups is 2^63 - 1"))?;
        }
        let start = self.at;
        let nimber = if self.skip(STARS) { self.whole()?.unwrap_or(UBig::ONE) } else { UBig::ZERO };
        let nimber = u64::try_from(nimber)
            .map_err(|_| self.since(start).refuse("the limit for a nimber is 2^64 - 1"))?;
        Ok(Nus { number, ups, nimber })
    }

    fn whole(&mut self) -> Result<Option<UBig>, Problem> {
        let start = self.at;
        let digits = self.take_while(|letter| letter.is_ascii_digit());
        if digits.len() > MAX_DIGITS {
            return Err(self
                .since(start)
                .refuse(format_args!("the limit for a number is {MAX_DIGITS} digits")));
        }
        Ok(digits.parse().ok())
    }

    /// `3`, `3/4`, `0.75`, `¾` or `1¾`; 0 if there is none.
    fn number(&mut self) -> Result<Dyadic, Problem> {
        let start = self.at;
        let whole = self.whole()?;
        let fraction = self.take(|letter| FRACTIONS.iter().find(|entry| entry.0 == letter));
        let (numerator, denominator) = match (whole, fraction) {
            (whole, Some(&(_, above, below))) => {
                (whole.unwrap_or_default() * below + above, below.into())
            }
            (None, None) => return Ok(Dyadic::ZERO),
            (Some(whole), None) => self.rest_of_number(whole, start)?,
        };
        if denominator.is_zero() {
            return Err(self.since(start).refuse("the denominator is 0"));
        }
        Dyadic::from_fraction(numerator.into(), &denominator).ok_or_else(|| {
            self.since(start).refuse("this is no game's value: a denominator must be a power of 2")
        })
    }

    /// The numerator and the denominator of a number that begins with `whole`.
    fn rest_of_number(&mut self, whole: UBig, start: usize) -> Result<(UBig, UBig), Problem> {
        let end = self.at;
        if self.skip(".") && self.whole()?.is_some() {
            let place = self.since(start);
            let number = zermelo_core::text::read_number(place.text(), MAX_DIGITS);
            let number = number.map_err(|why| place.refuse(why.about(place.text())))?;
            let (above, below) = number.into_parts();
            return Ok((above.into_parts().1, below));
        }
        self.at = end;
        self.skip_spaces();
        if !self.skip("/⁄∕") {
            self.at = end;
            return Ok((whole, UBig::ONE));
        }
        self.skip_spaces();
        let denominator = self.whole()?;
        Ok((
            whole,
            denominator
                .ok_or_else(|| self.since(start).refuse("this fraction has no denominator"))?,
        ))
    }
}
