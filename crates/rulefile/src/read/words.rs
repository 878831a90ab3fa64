//! The phrase inside a string, such as `enemy pieces in far < 2`, a word at a time.

use std::ops::RangeInclusive;

use zermelo_core::{BadInput, quoted};

use super::{Field, Read, suggestion};

/// No number in a phrase, or on the way to its value, is further from 0 than this.
const MAX_NUMBER: i32 = 10_000;

const MAX_BRACKETS: usize = 32;

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub struct Words<'a> {
    pub field: Field<'a>,
    /// The words that are left, with the next one last.
    left: Vec<String>,
    /// How many brackets its numbers have had.
    brackets: usize,
}

impl<'a> Words<'a> {
    pub fn new(field: Field<'a>) -> Read<Words<'a>> {
        let text = field.word()?.replace('≤', "<=").replace('≥', ">=").replace('≠', "!=");
        let letters: Vec<char> = text.replace(['−', '–'], "-").chars().collect();
        // A hyphen between letters is part of a word. Any other is a minus sign.
        let class = |at: usize| match letters[at] {
            '<' | '>' | '=' | '!' => Some(true),
            '-' if at > 0
                && letters[at - 1].is_alphabetic()
                && letters.get(at + 1).is_some_and(|next| next.is_alphabetic()) =>
            {
                Some(false)
            }
            letter => (letter.is_alphanumeric() || letter == '_').then_some(false),
        };
        let mut left: Vec<String> = Vec::new();
        for (at, &letter) in letters.iter().enumerate() {
            match left.last_mut() {
                _ if letter.is_whitespace() || letter == ',' => {}
                Some(word) if class(at).is_some() && class(at) == class(at - 1) => {
                    word.push(letter)
                }
                _ => left.push(letter.into()),
            }
        }
        left.reverse();
        Ok(Words { field, left, brackets: 0 })
    }

    /// The next word, which is empty at the end.
    pub fn peek(&self) -> &str {
        self.left.last().map_or("", String::as_str)
    }

    /// The word after the next.
    pub fn peek_second(&self) -> &str {
        self.left.iter().nth_back(1).map_or("", String::as_str)
    }

    pub fn take(&mut self) -> String {
        self.left.pop().unwrap_or_default()
    }

    /// Passes over the next word if it is `word`.
    pub fn skip(&mut self, word: &str) -> bool {
        self.left.pop_if(|next| next == word).is_some()
    }

    pub fn at_number(&self) -> bool {
        self.left.iter().rev().find(|word| *word != "(").is_some_and(|word| is_number(word))
    }

    /// The mistake of the next word not being `wanted`.
    pub fn expected(&self, wanted: &str, advice: &str) -> BadInput {
        match self.peek() {
            "" => self.field.fail(format_args!("{wanted} is missing at the end; {advice}")),
            word => self.field.fail(format_args!("{} is not {wanted}; {advice}", quoted(word))),
        }
    }

    pub fn not_among<S: AsRef<str>>(&self, wanted: &str, choices: &[S]) -> BadInput {
        self.expected(wanted, &suggestion(self.peek(), choices))
    }

    pub fn finish(&self) -> Read<()> {
        match self.peek() {
            "" => Ok(()),
            word => Err(self.field.fail(format_args!("{} is left over; remove it", quoted(word)))),
        }
    }

    pub fn bounded(&self, number: i32) -> Read<i32> {
        if number.abs() > MAX_NUMBER {
            return Err(self
                .field
                .fail(format_args!("a number is too large; keep to {MAX_NUMBER}")));
        }
        Ok(number)
    }

    pub fn integer(&mut self) -> Read<i32> {
        let sign = if self.skip("-") { -1 } else { 1 };
        if !self.at_number() {
            return Err(self.expected("a number", "write digits, or a parameter with its $"));
        }
        let number = match &*self.take() {
            "(" => self.bracketed()?,
            digits => digits.parse().unwrap_or(i32::MAX),
        };
        self.bounded(sign * number)
    }

    /// The rest of a sum whose bracket has been opened.
    fn bracketed(&mut self) -> Read<i32> {
        self.brackets += 1;
        if self.brackets > MAX_BRACKETS {
            return Err(self
                .field
                .fail(format_args!("it has too many brackets; keep to {MAX_BRACKETS}")));
        }
        let sum = self.arithmetic()?;
        if self.skip(")") { Ok(sum) } else { Err(self.expected("\")\"", "close each bracket")) }
    }

    /// 1 or −1, if a plus or a minus is next.
    pub fn sign(&mut self) -> Option<i32> {
        [("+", 1), ("-", -1)].into_iter().find(|(word, _)| self.skip(word)).map(|(_, sign)| sign)
    }

    /// Numbers joined by `*` and by `/`, which rounds down.
    pub fn product(&mut self) -> Read<i32> {
        let mut product = self.integer()?;
        loop {
            product = if self.skip("*") {
                product * self.integer()?
            } else if self.skip("/") {
                let quotient = product.checked_div_euclid(self.integer()?);
                quotient.ok_or_else(|| self.field.fail("it divides by 0; change the divisor"))?
            } else {
                return Ok(product);
            };
            self.bounded(product)?;
        }
    }

    /// The number that is next, which is the `what` of something.
    pub fn within(&mut self, what: &str, least: usize, most: usize) -> Read<usize> {
        let number = self.arithmetic()?;
        usize::try_from(number).ok().filter(|number| (least..=most).contains(number)).ok_or_else(
            || {
                self.field.fail(format_args!(
                    "the {what} {number} is out of range; write {least} to {most}"
                ))
            },
        )
    }

    /// A sum of products, which ends before any sign that no number follows.
    pub fn arithmetic(&mut self) -> Read<i32> {
        let mut sum = self.product()?;
        while let Some(word) = self.left.iter().rev().skip(1).find(|word| *word != "(")
            && (is_number(word) || word == "-")
            && let Some(sign) = self.sign()
        {
            sum += sign * self.product()?;
            self.bounded(sum)?;
        }
        Ok(sum)
    }
}

impl<'a> Field<'a> {
    pub fn words(&self) -> Read<Words<'a>> {
        Words::new(*self)
    }

    /// A whole number, or a sum such as `$width - 1`.
    pub fn number(&self, range: RangeInclusive<usize>) -> Read<usize> {
        let mut words = self.words()?;
        let number = words.arithmetic()?;
        words.finish()?;
        usize::try_from(number).ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (least, most) = range.into_inner();
            self.fail(format_args!("{number} is out of range; write {least} to {most}"))
        })
    }
}
