//! Names the slips that TOML's own messages wouldn't.

use zermelo_core::quoted;
use zermelo_core::text::{NumberError, read_number};

/// The most digits in what is still taken for a number.
const MAX_DIGITS: usize = 40;

/// What is wrong with a line that is not TOML, and how to mend it. `message` is the parser's.
pub fn explain(line: &str, message: &str) -> String {
    let values = line.split('#').next().unwrap_or_default().split('=').skip(1);
    for number in values.map(leading_number) {
        match read_number(number, MAX_DIGITS) {
            Err(comma @ NumberError::DecimalComma) => return comma.about(number).message,
            Ok(_) if number.contains('/') => {
                return format!("a fraction needs quotes: write \"{number}\"");
            }
            _ => {}
        }
    }
    format!("{message}; {}", way_out(line, message.contains("duplicate")))
}

fn leading_number(text: &str) -> &str {
    let is_part = |letter: char| letter.is_ascii_digit() || "+-.,/".contains(letter);
    let text = text.trim_start();
    text.split(|letter| !is_part(letter)).next().unwrap_or_default().trim_end_matches(',')
}

fn way_out(line: &str, is_repeat: bool) -> String {
    if line.contains(['“', '”', '‘', '’']) {
        "it has curly quotes, so use straight quotes (\")".into()
    } else if is_repeat && line.starts_with('[') {
        "headings that may come more than once take double brackets, and others come once".into()
    } else if is_repeat {
        "give each key once under its heading, or begin a new heading above it".into()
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
