//! A heading and its keys, as one player reads them. Rules are read once for each player, which is
//! how any value can be `{ X = …, O = … }`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use zermelo_core::{BadInput, Player, quoted};
use zermelo_toml::Content;

use super::{Parameters, Read, Value, Words, mistake, suggestion};

/// Keys that a user may put under the wrong heading, and where they belong.
const HOMES: [(&str, &[&str]); 3] = [
    ("[board]", &["shape", "size", "holes", "lines", "neighbours", "stack", "wraps"]),
    ("[play]", &["swap", "stuck", "captures", "chains", "captives", "both"]),
    ("[[piece]]", &["start", "reserve", "promotes", "becomes", "neutral", "traits", "covers"]),
];

#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub line: usize,
    /// As the file writes it, such as `[[move]]`.
    heading: &'static str,
    entries: &'a [(String, Value)],
    parameters: &'a Parameters,
    side: Option<Player>,
}

impl<'a> Table<'a> {
    pub fn root(value: &'a Value, parameters: &'a Parameters) -> Table<'a> {
        let entries = match &value.content {
            Content::Table(entries) => &entries[..],
            _ => &[],
        };
        Table { line: 1, heading: "the file", entries, parameters, side: None }
    }

    pub fn read_by(self, side: Player) -> Table<'a> {
        Table { side: Some(side), ..self }
    }

    pub fn fail(&self, message: impl Display) -> BadInput {
        mistake(self.line, message)
    }

    /// Every table under a heading such as `[[move]]`, of which there may be `most`.
    pub fn sections(&self, heading: &'static str, most: usize) -> Read<Vec<Table<'a>>> {
        let Some(field) = self.field(heading.trim_matches(['[', ']'])) else {
            return Ok(Vec::new());
        };
        let items = field.items();
        if let Some(extra) = items.get(most) {
            return Err(mistake(
                extra.value.line,
                format_args!("a file may have at most {most} of {heading}; merge or remove some"),
            ));
        }
        let table = |item: Field<'a>| match &item.value.content {
            Content::Table(entries) => Ok(Table { line: item.line(), heading, entries, ..*self }),
            _ => Err(item.fail(format_args!("it is a heading; write {heading} on its own line"))),
        };
        items.into_iter().map(table).collect()
    }

    /// The one table under a heading such as `[play]`, which is empty if the file has none.
    pub fn section(&self, heading: &'static str) -> Read<Table<'a>> {
        Ok(self.sections(heading, 1)?.pop().unwrap_or(Table { heading, entries: &[], ..*self }))
    }

    /// Refuses any key that is not in one of the lists.
    pub fn allow(&self, keys: &[&[&str]]) -> Read<()> {
        let keys = keys.concat();
        let Some((key, value)) = self.entries.iter().find(|(key, _)| !keys.contains(&&**key))
        else {
            return Ok(());
        };
        let home = HOMES.iter().find(|home| home.0 != self.heading && home.1.contains(&&**key));
        let advice =
            home.map_or_else(|| suggestion(key, &keys), |home| format!("put it under {}", home.0));
        let kind = self.field("type").and_then(|field| field.word().ok());
        let kind = kind.filter(|_| self.heading.starts_with("[[") && keys.contains(&"type"));
        let kind = kind.map_or(String::new(), |kind| format!(" of type {}", quoted(&kind)));
        let (heading, key) = (self.heading, quoted(key));
        Err(mistake(value.line, format_args!("{heading}{kind} has no key {key}; {advice}")))
    }

    pub fn fields(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let parameters = self.parameters;
        self.entries.iter().map(move |(key, value)| Field { key, value, parameters })
    }

    fn field(&self, key: &str) -> Option<Field<'a>> {
        self.fields().find(|field| field.key == key)
    }

    /// The value of a key for the player who is reading.
    pub fn get(&self, key: &str) -> Option<Field<'a>> {
        let field = self.field(key)?;
        match (&field.value.content, self.side) {
            (Content::Table(sides), Some(side))
                if sides.iter().all(|(name, _)| name == "x" || name == "o") =>
            {
                let (_, value) = sides.iter().find(|(name, _)| name == side.order("x", "o").0)?;
                Some(Field { value, ..field })
            }
            _ => Some(field),
        }
    }

    pub fn require(&self, key: &str, example: &str) -> Read<Field<'a>> {
        self.get(key).ok_or_else(|| {
            let whose = self.side.filter(|_| self.field(key).is_some());
            let whose = whose.map_or(String::new(), |side| format!(" for {side}"));
            let heading = self.heading;
            self.fail(format_args!("{heading} has no {key}{whose}; add, say, {key} = {example}"))
        })
    }

    /// The value of a key as `read` takes it, if the key is there.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(Field<'a>) -> Read<T>) -> Read<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn flag(&self, key: &str, default: bool) -> Read<bool> {
        let flag = self.read(key, |field| field.choice(&[("true", true), ("false", false)]))?;
        Ok(flag.unwrap_or(default))
    }

    /// One of some words, of which the first is the default.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Read<T> {
        Ok(self.read(key, |field| field.choice(choices))?.unwrap_or(choices[0].1))
    }
}

/// A key with its value, or with one item of its list.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub key: &'a str,
    value: &'a Value,
    parameters: &'a Parameters,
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

    pub fn words(&self) -> Read<Words<'a>> {
        Words::new(*self)
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Read<T> {
        let word = self.word()?;
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        choice.map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            self.fail(format_args!("{} is unknown; {}", quoted(&word), suggestion(&word, &names)))
        })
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
