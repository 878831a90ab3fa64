//! TOML tables whose errors name their line.

use std::fmt::Display;

use dashu_ratio::RBig;
use zermelo_core::text::nearest;
use zermelo_core::{BadInput, Span, quoted};
use zermelo_toml::{Content, Value};

use crate::number::read_number;
use crate::parse::read_plan;
use crate::plan::Plan;

/// The most characters in a name or an offer.
const MAX_TEXT: usize = 200;

/// A value, with its key and its place.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub value: &'a Value,
}

impl<'a> Entry<'a> {
    pub fn error(&self, cause: impl Display) -> BadInput {
        self.value.error(cause)
    }

    fn wrong_type(&self, wanted: &str) -> BadInput {
        let found = self.value.content.kind();
        self.error(format_args!("{} must be {wanted}; it is {found}", quoted(self.key)))
    }

    /// The entries of a table, in the file's order.
    pub fn entries(&self) -> Result<Vec<Entry<'a>>, BadInput> {
        match &self.value.content {
            Content::Table(entries) => {
                Ok(entries.iter().map(|(key, value)| Entry { key, value }).collect())
            }
            _ => Err(self.wrong_type("a table")),
        }
    }

    /// A table that may have only these keys.
    pub fn table(&self, keys: &[&str]) -> Result<Section<'a>, BadInput> {
        let entries = self.entries()?;
        let Some(stray) = entries.iter().find(|entry| !keys.contains(&entry.key)) else {
            return Ok(Section(entries));
        };
        let hint = nearest(stray.key, keys.iter().copied());
        let hint = hint.map_or(String::new(), |guess| format!("; {guess}"));
        let (key, keys) = (quoted(stray.key), keys.join(", "));
        Err(stray.error(format_args!("unknown key {key}{hint} (the keys here are {keys})")))
    }

    /// The items of an array. Anything else is an array of one.
    pub fn items(&self) -> Vec<Entry<'a>> {
        match &self.value.content {
            Content::List(items) => items.iter().map(|value| Entry { value, ..*self }).collect(),
            _ => vec![*self],
        }
    }

    pub fn number(&self) -> Result<RBig, BadInput> {
        let text = match &self.value.content {
            Content::Number(text) | Content::Text(text) => text,
            _ => return Err(self.wrong_type("a decimal number")),
        };
        read_number(text).map_err(|cause| self.error(format_args!("{}: {cause}", self.key)))
    }

    pub fn at_least(&self, least: u8, meaning: &str) -> Result<RBig, BadInput> {
        let number = self.number()?;
        if number >= least.into() {
            return Ok(number);
        }
        Err(self.error(format_args!("{} ({meaning}) must be at least {least}", self.key)))
    }

    /// One line of text.
    pub fn text(&self) -> Result<String, BadInput> {
        match &self.value.content {
            Content::Text(text) => self.plain(text),
            _ => Err(self.wrong_type("text in quotes")),
        }
    }

    /// The key as a name.
    pub fn name(&self) -> Result<String, BadInput> {
        self.plain(self.key)
    }

    fn plain(&self, text: &str) -> Result<String, BadInput> {
        let text = text.trim();
        if (1..=MAX_TEXT).contains(&text.chars().count()) && !text.contains(char::is_control) {
            return Ok(text.into());
        }
        Err(self.error(format_args!(
            "{} must be one line of 1 to {MAX_TEXT} characters, with no control character",
            quoted(text)
        )))
    }

    pub fn plan(&self) -> Result<Plan, BadInput> {
        let text = match &self.value.content {
            Content::Text(text) => text,
            Content::Number(_) => return self.number().map(Plan::Cost),
            _ => return Err(self.wrong_type("a plan in quotes")),
        };
        read_plan(text).map_err(|flaw| {
            // Counted back from the end, since TOML drops a line break after opening quotes.
            let later = text[flaw.offset..].matches('\n').count();
            let line = self.value.last_line.saturating_sub(later);
            let start = text[..flaw.offset].rsplit('\n').next().unwrap_or_default();
            let (line, column) = (line.max(self.value.line), 1 + start.chars().count());
            let span = Span::line(line);
            let message = format!("{span}, character {column} of the plan: {}", flaw.cause);
            BadInput { message, span: Some(span) }
        })
    }
}

/// The entries of a table whose keys are all known.
#[derive(Default)]
pub struct Section<'a>(Vec<Entry<'a>>);

impl<'a> Section<'a> {
    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.0.iter().find(|entry| entry.key == key).copied()
    }

    /// The entries of the table under `key`, if there is one.
    pub fn under(&self, key: &str) -> Result<Vec<Entry<'a>>, BadInput> {
        self.get(key).map_or(Ok(Vec::new()), |entry| entry.entries())
    }
}
