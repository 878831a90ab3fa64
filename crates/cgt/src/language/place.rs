//! A stretch of an expression's text, and errors that point at it.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use super::problem::Problem;

/// How many characters an error shows on each side of its place.
const CONTEXT: usize = 36;

/// A stretch of text that knows what stands around it.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub source: Arc<str>,
    pub bytes: Range<usize>,
}

impl Place {
    pub fn text(&self) -> &str {
        &self.source[self.bytes.clone()]
    }

    /// From the start of this place to the end of a later one.
    pub fn to(&self, last: &Place) -> Place {
        Place { source: Arc::clone(&self.source), bytes: self.bytes.start..last.bytes.end }
    }

    /// Bad input, here.
    pub fn refuse(&self, cause: impl Display) -> Problem {
        self.point(Problem::input(cause))
    }

    /// Adds the column to an error, and under it the text with the place marked.
    pub fn point(&self, problem: Problem) -> Problem {
        let Problem::Refused(cause, error) = problem else { return problem };
        let (before, rest) = self.source.split_at(self.bytes.start);
        let span = zermelo_core::Span::of(&self.source, self.bytes.clone());
        let before = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.lines().next().unwrap_or_default();
        let column = before.chars().count();
        let hidden = column.saturating_sub(CONTEXT);
        let before: String =
            (hidden > 0).then_some('…').into_iter().chain(before.chars().skip(hidden)).collect();
        let shown: String = rest.chars().take(CONTEXT).collect();
        let more = if shown.len() < rest.len() { "…" } else { "" };
        let marks = self.text().chars().take(shown.chars().count()).count().max(1);
        let place = if span.line > 1 { span.to_string() } else { format!("column {}", column + 1) };
        let message = format!(
            "{place}: {error}\n  {}{}{more}\n  {}{}",
            printable(&before),
            printable(&shown),
            " ".repeat(before.chars().count()),
            "^".repeat(marks),
        );
        Problem::Refused(cause, message)
    }
}

/// A user's text on one line, with nothing in it that a terminal would obey.
pub(super) fn printable(text: &str) -> String {
    let harmless = |letter: char| match letter {
        _ if letter.is_whitespace() => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(harmless).collect()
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
