//! KIF's prefix syntax: words, lists in brackets, and comments from `;`. Case is ignored.

use std::fmt;

use zermelo_core::text::is_blank;
use zermelo_core::{BadInput, Span, quoted, refuse};

use crate::limits;

/// A line of the file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line(pub u32);

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Span::from(*self).fmt(f)
    }
}

impl From<&Line> for Span {
    fn from(line: &Line) -> Span {
        Span::from(*line)
    }
}

impl From<Line> for Span {
    fn from(Line(number): Line) -> Span {
        Span::line(number as usize)
    }
}

/// `(name argument…)`. With no arguments it is a word, whether or not it had brackets.
pub struct Form {
    pub line: Line,
    pub name: String,
    pub arguments: Vec<Form>,
}

impl Form {
    pub fn is_variable(&self) -> bool {
        self.name.starts_with('?')
    }

    /// The count of its words.
    pub fn size(&self) -> usize {
        1 + self.arguments.iter().map(Form::size).sum::<usize>()
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.arguments.is_empty() {
            return f.write_str(&self.name);
        }
        write!(f, "({}", self.name)?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))?;
        f.write_str(")")
    }
}

/// Brackets and words, with their lines.
fn tokens(text: &str) -> impl Iterator<Item = (Line, &str)> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    lines.zip(1..).flat_map(move |(line, number)| {
        let mut rest = line.split(';').next().unwrap_or_default();
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(is_blank);
            let end = rest.find(|c| is_blank(c) || c == '(' || c == ')');
            let token;
            (token, rest) = rest.split_at(end.map_or(rest.len(), |end| end.max(1)));
            (!token.is_empty()).then_some((Line(number), token))
        })
    })
}

fn word(line: Line, token: &str) -> Result<Form, BadInput> {
    if token.contains(',') || token.contains(":-") {
        refuse!(
            at line, "{} is not KIF; write a rule as (<= (head ?x) (condition ?x 1)), with no commas",
            quoted(token)
        );
    }
    if token.contains(|c: char| c.is_control() || c == '"') {
        refuse!(
            at line, "{} holds a quotation mark or a control character; write a plain word",
            quoted(token)
        );
    }
    if token == "?" {
        refuse!(at line, "a variable has no name; write it as ?x, with no space");
    }
    limits::TERM_BYTES.check(token.len()).map_err(|cause| cause.located(line))?;
    Ok(Form { line, name: token.to_ascii_lowercase(), arguments: Vec::new() })
}

/// How many words a text has.
pub fn words(text: &str) -> usize {
    tokens(text).filter(|(_, token)| !matches!(*token, "(" | ")")).count()
}

/// The forms of a text.
pub fn read(text: &str) -> Result<Vec<Form>, BadInput> {
    limits::FORMAT.check_size(text.len() as u64)?;
    let (mut done, mut open) = (Vec::<Form>::new(), Vec::<Form>::new());
    let mut tokens = tokens(text);
    while let Some((line, token)) = tokens.next() {
        let form = match token {
            "(" => {
                let form = match tokens.next() {
                    Some((_, "(" | ")")) | None => refuse!(
                        at line, "a name must follow \"(\", as in (cell 1 1); remove the spare brackets"
                    ),
                    Some((_, name)) => word(line, name)?,
                };
                if let (Some(outer), "<=") = (open.first(), &*form.name) {
                    let (start, name) = (outer.line, &outer.name);
                    refuse!(
                        at start, "\"({name}\" is still open at the rule on {line}; add a \")\""
                    );
                }
                open.push(form);
                limits::NESTING.check(open.len()).map_err(|cause| cause.located(open[0].line))?;
                continue;
            }
            ")" => open.pop().ok_or_else(|| {
                Span::from(line).error("a \")\" closes nothing; remove it, or an earlier one")
            })?,
            _ => word(line, token)?,
        };
        open.last_mut().map_or(&mut done, |outer| &mut outer.arguments).push(form);
    }
    match open.first() {
        Some(Form { line, name, .. }) => {
            refuse!(at line, "\"({name}\" is never closed; add a \")\"")
        }
        None => Ok(done),
    }
}
