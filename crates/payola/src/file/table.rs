//! TOML tables whose errors name their line.

use std::fmt::Display;

use dashu_ratio::RBig;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use zermelo_core::{BadInput, quoted};

use crate::Plan;
use crate::number::{decimal_comma, read_number};
use crate::parse::read_plan;

/// The most characters in a name or an offer.
const MAX_TEXT: usize = 200;

fn line_at(source: &str, offset: usize) -> usize {
    1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn leading_number(text: &str) -> &str {
    let is_part = |letter: char| letter.is_ascii_digit() || "+-.,/".contains(letter);
    text.trim_start()
        .split(|letter| !is_part(letter))
        .next()
        .unwrap_or_default()
        .trim_end_matches(',')
}

/// Parses a file, and names the slips that TOML's own messages wouldn't.
pub fn parse(source: &str) -> Result<Spanned<DeValue<'_>>, BadInput> {
    let table = DeTable::parse(source).map_err(|error| {
        let number = line_at(source, error.span().map_or(0, |span| span.start));
        let line = source.lines().nth(number - 1).unwrap_or_default();
        let mut values =
            line.split('#').next().unwrap_or_default().split('=').skip(1).map(leading_number);
        let has_comma =
            |value: &&str| value.contains(',') && read_number(&value.replace(',', ".")).is_ok();
        let cause = if let Some(value) = values.clone().find(has_comma) {
            decimal_comma(value)
        } else if let Some(value) =
            values.find(|value| value.contains('/') && read_number(value).is_ok())
        {
            BadInput(format!("a fraction needs quotes: write \"{value}\""))
        } else if line.contains(['“', '”']) {
            BadInput("it has curly quotes; use straight ones (\")".into())
        } else {
            BadInput(format!("{}, in {}", error.message(), quoted(line.trim())))
        };
        cause.at(format_args!("line {number}"))
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

/// A value, with its key and its place.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub source: &'a str,
    pub key: &'a str,
    pub value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    fn line(&self) -> usize {
        line_at(self.source, self.value.span().start)
    }

    pub fn error(&self, cause: impl Display) -> BadInput {
        BadInput(format!("line {}: {cause}", self.line()))
    }

    fn wrong_type(&self, wanted: &str) -> BadInput {
        let found = self.value.get_ref().type_str();
        self.error(format_args!("{} must be {wanted}; it is of type {found}", quoted(self.key)))
    }

    /// The entries of a table, in the file's order.
    pub fn entries(&self) -> Result<Vec<Entry<'a>>, BadInput> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.wrong_type("a table"))?;
        let mut entries: Vec<_> =
            table.iter().map(|(key, value)| Entry { key: key.get_ref(), value, ..*self }).collect();
        entries.sort_by_key(|entry| entry.value.span().start);
        Ok(entries)
    }

    /// A table that may have only these keys.
    pub fn table(&self, keys: &[&str]) -> Result<Table<'a>, BadInput> {
        let entries = self.entries()?;
        let Some(stray) = entries.iter().find(|entry| !keys.contains(&entry.key)) else {
            return Ok(Table(entries));
        };
        let typed: String = stray.key.to_lowercase().chars().take(40).collect();
        let nearest = keys.iter().min_by_key(|key| strsim::damerau_levenshtein(key, &typed));
        let hint = nearest
            .filter(|key| strsim::damerau_levenshtein(key, &typed) <= 2)
            .map_or(String::new(), |key| format!("; did you mean {key}?"));
        let (key, keys) = (quoted(stray.key), keys.join(", "));
        Err(stray.error(format_args!("unknown key {key}{hint} (the keys here are {keys})")))
    }

    /// The items of an array. Anything else is an array of one.
    pub fn items(&self) -> Vec<Entry<'a>> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Entry { value, ..*self }).collect(),
            _ => vec![*self],
        }
    }

    pub fn number(&self) -> Result<RBig, BadInput> {
        let text = match self.value.get_ref() {
            DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str(),
            DeValue::Float(float) => float.as_str(),
            DeValue::String(text) => text,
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
        let text =
            self.value.get_ref().as_str().ok_or_else(|| self.wrong_type("text in quotes"))?;
        self.plain(text)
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
        let text = match self.value.get_ref() {
            DeValue::String(text) => text,
            DeValue::Integer(_) | DeValue::Float(_) => return self.number().map(Plan::Cost),
            _ => return Err(self.wrong_type("a plan in quotes")),
        };
        read_plan(text).map_err(|flaw| {
            // Counted back from the end, since TOML drops a line break after opening quotes.
            let later = text[flaw.offset..].matches('\n').count();
            let line = line_at(self.source, self.value.span().end).saturating_sub(later);
            let start = text[..flaw.offset].rsplit('\n').next().unwrap_or_default();
            let (line, column) = (line.max(self.line()), 1 + start.chars().count());
            BadInput(format!("line {line}, character {column} of the plan: {}", flaw.cause))
        })
    }
}

/// The entries of a table whose keys are all known.
#[derive(Default)]
pub struct Table<'a>(Vec<Entry<'a>>);

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.0.iter().find(|entry| entry.key == key).copied()
    }

    /// The entries of the table under `key`, if there is one.
    pub fn under(&self, key: &str) -> Result<Vec<Entry<'a>>, BadInput> {
        self.get(key).map_or(Ok(Vec::new()), |entry| entry.entries())
    }
}
