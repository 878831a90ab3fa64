//! A heading and its keys, as one player reads them. Rules are read once for each player, which is
//! how any value can be `{ X = …, O = … }`.

use std::fmt::Display;

use zermelo_core::{BadInput, Player, quoted};
use zermelo_toml::Content;

use super::{Field, Parameters, Read, Value, mistake, suggestion};

/// Keys that a user may put under the wrong heading, and where they belong.
const HOMES: [(&str, &[&str]); 3] = [
    ("[board]", &["shape", "size", "holes", "lines", "neighbours", "stack", "wraps"]),
    ("[play]", &["swap", "stuck", "captures", "chains", "captives", "both"]),
    ("[[piece]]", &["start", "reserve", "promotes", "becomes", "neutral", "traits", "covers"]),
];

#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub line: usize,
    /// As the file writes it, such as `[[move]]`.
    heading: &'static str,
    entries: &'a [(String, Value)],
    parameters: &'a Parameters,
    side: Option<Player>,
}

impl<'a> Section<'a> {
    pub fn root(value: &'a Value, parameters: &'a Parameters) -> Section<'a> {
        let entries = match &value.content {
            Content::Table(entries) => &entries[..],
            _ => &[],
        };
        Section { line: 1, heading: "the file", entries, parameters, side: None }
    }

    pub fn read_by(self, side: Player) -> Section<'a> {
        Section { side: Some(side), ..self }
    }

    pub fn fail(&self, message: impl Display) -> BadInput {
        mistake(self.line, message)
    }

    /// Every table under a heading such as `[[move]]`, of which there may be `most`.
    pub fn sections(&self, heading: &'static str, most: usize) -> Read<Vec<Section<'a>>> {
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
            Content::Table(entries) => Ok(Section { line: item.line(), heading, entries, ..*self }),
            _ => Err(item.fail(format_args!("it is a heading; write {heading} on its own line"))),
        };
        items.into_iter().map(table).collect()
    }

    /// The one table under a heading such as `[play]`, which is empty if the file has none.
    pub fn section(&self, heading: &'static str) -> Read<Section<'a>> {
        Ok(self.sections(heading, 1)?.pop().unwrap_or(Section { heading, entries: &[], ..*self }))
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
