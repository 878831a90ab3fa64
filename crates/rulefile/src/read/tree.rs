//! TOML as a tree in which every value knows its line.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use zermelo_core::{quoted, refuse};

use super::{Read, mistake};

/// The most bytes in a file.
const MAX_FILE: usize = 64 << 10;

/// The most bytes in a string.
const MAX_TEXT: usize = 1000;

pub struct Value {
    pub line: usize,
    pub content: Content,
}

pub enum Content {
    /// Numbers, `true` and `false` are text too, so that a parameter can stand for any of them.
    Text(String),
    List(Vec<Value>),
    /// In the file's order, with keys in lower case.
    Table(Vec<(String, Value)>),
}

impl Value {
    pub fn parse(source: &str) -> Read<Value> {
        if source.len() > MAX_FILE {
            refuse!(
                "a rule file may have at most {}K; use places such as \"near 2\" for long lists",
                MAX_FILE >> 10
            );
        }
        let text = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let lines = Lines(text.match_indices('\n').map(|(at, _)| at).collect());
        match DeTable::parse(&text) {
            Ok(table) => Ok(Value { line: 1, content: lines.table(table.get_ref())? }),
            Err(error) => {
                let line = lines.at(error.span().map_or(0, |span| span.start));
                let advice = advice(text.lines().nth(line - 1).unwrap_or("").trim(), &error);
                Err(mistake(line, format_args!("{}; {advice}", error.message())))
            }
        }
    }
}

/// How to mend a line that is not TOML.
fn advice(line: &str, error: &toml::de::Error) -> String {
    let is_repeat = error.message().contains("duplicate");
    if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes (\"), not curly ones".into()
    } else if line.contains('\u{a0}') {
        "it has a no-break space, so type its spaces again".into()
    } else if is_repeat && line.starts_with('[') {
        "[[piece]], [[move]], [[capture]] and [[goal]] take double brackets, and other headings \
         come once"
            .into()
    } else if is_repeat {
        "give each key once under its heading, or begin a new rule above it".into()
    } else if let Some((key, value)) = line.split_once('=')
        && let value = value.split('#').next().unwrap_or("").trim()
        && !value.is_empty()
        && key.trim().chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        && key.len() < 40
        && !value.contains(['"', '\'', '[', '{'])
    {
        format!("put words in quotes: {} = {}", key.trim(), quoted(value))
    } else {
        "a line is a [heading] or key = \"value\", and each quote and bracket must close".into()
    }
}

/// Where each line ends.
struct Lines(Vec<usize>);

impl Lines {
    fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&end| end < offset)
    }

    fn table(&self, table: &DeTable) -> Read<Content> {
        let mut pairs: Vec<_> = table.iter().collect();
        pairs.sort_by_key(|(key, _)| key.span().start);
        let mut entries: Vec<(String, Value)> = Vec::new();
        for (key, value) in pairs {
            let (line, key) = (self.at(key.span().start), key.get_ref().to_lowercase());
            if entries.iter().any(|(other, _)| *other == key) {
                let key = quoted(&key);
                return Err(mistake(line, format_args!("{key} is given twice; spell it one way")));
            }
            entries.push((key, self.value(line, value)?));
        }
        Ok(Content::Table(entries))
    }

    fn value(&self, line: usize, value: &Spanned<DeValue>) -> Read<Value> {
        let content = match value.get_ref() {
            DeValue::String(text) if text.len() > MAX_TEXT => {
                let cause = format!("a string may have at most {MAX_TEXT} bytes; use a list");
                return Err(mistake(line, cause));
            }
            DeValue::String(text) => Content::Text(text.trim().into()),
            DeValue::Boolean(flag) => Content::Text(flag.to_string()),
            DeValue::Integer(number) => i32::from_str_radix(number.as_str(), number.radix())
                .map(|number| Content::Text(number.to_string()))
                .map_err(|_| mistake(line, "the number is too large; write a smaller one"))?,
            DeValue::Float(_) | DeValue::Datetime(_) => {
                return Err(mistake(
                    line,
                    "rules have no fractions or dates; write a whole number",
                ));
            }
            DeValue::Array(items) => Content::List(
                items
                    .iter()
                    .map(|item| self.value(self.at(item.span().start), item))
                    .collect::<Read<_>>()?,
            ),
            DeValue::Table(table) => self.table(table)?,
        };
        Ok(Value { line, content })
    }
}
