//! What a rule file asks of its TOML: keys in any letter case, and no value but text.

use zermelo_core::quoted;
use zermelo_core::text::TextFormat;
use zermelo_toml::{Content, Value};

use super::Read;

/// A rule file, as text.
pub const FORMAT: TextFormat = TextFormat {
    name: "a rule file",
    max_bytes: 64 << 10,
    advice: "use places such as \"near 2\" for long lists",
    comment: Some('#'),
};

/// The most bytes in a string.
const MAX_TEXT: usize = 1000;

/// The file, with keys in lower case. Numbers, `true` and `false` have become text, so that a
/// parameter can stand for any of them.
pub fn parse(source: &str) -> Read<Value> {
    let mut file = Value::parse(source, &FORMAT)?;
    normalise(&mut file)?;
    Ok(file)
}

fn normalise(value: &mut Value) -> Read<()> {
    let text = match &mut value.content {
        Content::Text(text) if text.len() > MAX_TEXT => {
            Err(format!("a string may have at most {MAX_TEXT} bytes; use a list"))
        }
        Content::Text(text) => Ok(text.trim().to_owned()),
        Content::Flag(flag) => Ok(flag.to_string()),
        Content::Number(number) if number.parse::<i32>().is_ok() => Ok(number.clone()),
        Content::Number(number) if number.parse::<i128>().is_ok() => {
            Err("the number is too large; write a smaller one".into())
        }
        Content::Number(_) => Err("rules have no fractions; write a whole number".into()),
        Content::List(items) => return items.iter_mut().try_for_each(normalise),
        Content::Table(entries) => {
            for index in 0..entries.len() {
                let (earlier, rest) = entries.split_at_mut(index);
                let (key, value) = &mut rest[0];
                *key = key.to_lowercase();
                if earlier.iter().any(|(other, _)| other == key) {
                    let key = quoted(key);
                    return Err(value.error(format_args!("{key} is given twice; spell it one way")));
                }
                normalise(value)?;
            }
            return Ok(());
        }
    };
    value.content = Content::Text(text.map_err(|cause| value.error(cause))?);
    Ok(())
}
