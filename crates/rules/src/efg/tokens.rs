//! The words, labels and braces of an `.efg` file. Commas count as spaces.

use std::borrow::Cow;

use zermelo_core::text::is_blank;
use zermelo_core::{BadInput, Span, quoted, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'t> {
    Word(&'t str),
    /// What stands between two quotes, with its escapes.
    Label(&'t str),
    Open,
    Close,
    End,
}

impl Token<'_> {
    /// The error for finding this token in the place of another.
    pub fn instead_of(self, wanted: &str) -> BadInput {
        let found = match self {
            Token::Word(word) => quoted(word),
            Token::Label(label) => format!("the label {}", quoted(label)),
            Token::Open => "\"{\"".to_owned(),
            Token::Close => "\"}\"".to_owned(),
            Token::End => "the end of the file".to_owned(),
        };
        BadInput::new(format!("expected {wanted}, but found {found}"))
    }
}

#[derive(Clone, Copy)]
pub struct Tokens<'t> {
    text: &'t str,
    /// Where the last token began.
    pub start: usize,
    end: usize,
}

fn is_space(letter: char) -> bool {
    is_blank(letter) || letter == ','
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Tokens<'t> {
        Tokens { text, start: 0, end: 0 }
    }

    /// The tokens from an earlier [`start`](Tokens::start) on.
    pub fn again_from(self, start: usize) -> Tokens<'t> {
        Tokens { start, end: start, ..self }
    }

    /// The line and the column of the last token.
    pub fn span(&self) -> Span {
        Span::of(self.text, self.start..self.end)
    }

    /// The first character of the next token.
    pub fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.end..].trim_start_matches(is_space);
        self.end = self.text.len() - rest.len();
        rest.chars().next()
    }

    pub fn next(&mut self) -> Result<Token<'t>, BadInput> {
        let first = self.peek();
        self.start = self.end;
        let rest = &self.text[self.start..];
        let (token, length) = match first {
            None => (Token::End, 0),
            Some('{') => (Token::Open, 1),
            Some('}') => (Token::Close, 1),
            Some('"') => {
                let mut escaped = false;
                let closes = |byte| {
                    let closes = byte == b'"' && !escaped;
                    escaped = byte == b'\\' && !escaped;
                    closes
                };
                let Some(length) = rest.bytes().skip(1).position(closes) else {
                    refuse!("this label has no closing quote");
                };
                (Token::Label(&rest[1..=length]), length + 2)
            }
            Some(_) => {
                let ends = |letter| is_space(letter) || matches!(letter, '{' | '}' | '"');
                let length = rest.find(ends).unwrap_or(rest.len());
                (Token::Word(&rest[..length]), length)
            }
        };
        self.end += length;
        Ok(token)
    }

    pub fn label(&mut self, wanted: &str) -> Result<Cow<'t, str>, BadInput> {
        match self.next()? {
            Token::Label(label) => Ok(unescaped(label)),
            other => Err(other.instead_of(&format!("{wanted}, in quotes"))),
        }
    }

    /// Passes over a label, if one comes next.
    pub fn skip_label(&mut self) -> Result<(), BadInput> {
        if self.peek() == Some('"') {
            self.next()?;
        }
        Ok(())
    }

    pub fn number(&mut self, wanted: &str) -> Result<u64, BadInput> {
        match self.next()? {
            token @ Token::Word(word) => word.parse().map_err(|_| token.instead_of(wanted)),
            other => Err(other.instead_of(wanted)),
        }
    }

    /// Labels between braces.
    pub fn labels(&mut self, wanted: &str) -> Result<Vec<Cow<'t, str>>, BadInput> {
        match self.next()? {
            Token::Open => {}
            other => return Err(other.instead_of(&format!("{wanted}, between braces"))),
        }
        let mut labels = Vec::new();
        loop {
            match self.next()? {
                Token::Label(label) => labels.push(unescaped(label)),
                Token::Close => return Ok(labels),
                other => return Err(other.instead_of(&format!("{wanted} in quotes, or \"}}\""))),
            }
        }
    }
}

/// A backslash escapes a quote or a backslash, and otherwise stands for itself.
fn unescaped(label: &str) -> Cow<'_, str> {
    if !label.contains('\\') {
        return label.into();
    }
    let (mut letters, mut text) = (label.chars().peekable(), String::new());
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|next| letter == '\\' && matches!(next, '"' | '\\'));
        text.push(escaped.unwrap_or(letter));
    }
    text.into()
}
