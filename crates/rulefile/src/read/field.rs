//! A key and its value, which know their line.

use std::fmt::Display;

use zermelo_core::{BadInput, quoted};
use zermelo_toml::Content;

use super::{Parameters, Read, Value, mistake, suggestion};

/// A key with its value, or with one item of its list.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub key: &'a str,
    pub(super) value: &'a Value,
    pub(super) parameters: &'a Parameters,
}

impl<'a> Field<'a> {
    pub fn line(&self) -> usize {
        self.value.line
    }

    pub fn fail(&self, message: impl Display) -> BadInput {
        mistake(self.line(), format_args!("{}: {message}", self.key.escape_debug()))
    }

    /// The items of a list. A lone value is a list of one.
    pub fn items(&self) -> Vec<Field<'a>> {
        match &self.value.content {
            Content::List(items) => items.iter().map(|value| Field { value, ..*self }).collect(),
            _ => vec![*self],
        }
    }

    /// Reads each item of a list that must have some.
    pub fn each<T>(&self, read: impl FnMut(Field<'a>) -> Read<T>) -> Read<Vec<T>> {
        match self.items() {
            items if items.is_empty() => Err(self.fail("the list is empty; put something in it")),
            items => items.into_iter().map(read).collect(),
        }
    }

    /// The text as written.
    pub fn literal(&self) -> Read<&'a str> {
        match &self.value.content {
            Content::Text(text) => Ok(text),
            Content::List(_) => Err(self.fail("it takes one value; leave out the [ ]")),
            _ => Err(self.fail(
                "write a plain value here; { X = …, O = … } is only for the whole value of a key \
                 that may differ between the players",
            )),
        }
    }

    /// The text in lower case, with the value of each parameter in place of its `$name`.
    pub fn word(&self) -> Read<String> {
        self.parameters.fill_in(&self.literal()?.to_lowercase()).map_err(|cause| self.fail(cause))
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Read<T> {
        let word = self.word()?;
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        choice.map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.fail(format_args!("{} is unknown; {}", quoted(&word), suggestion(&word, &names)))
        })
    }
}
