//! CSV in which a user's text stays text.
//!
//! A spreadsheet runs a cell that begins like a formula, and many divide a line at semicolons or
//! tabs, not at commas. Quotes then protect only the first cell of the line.

use std::borrow::Cow;
use std::io::Write;

/// A writer of lines, without a heading.
pub fn writer<W: Write>(output: W) -> csv::Writer<W> {
    // A cell with the comment character anywhere in it gets quotes.
    csv::WriterBuilder::new().has_headers(false).comment(Some(b';')).from_writer(output)
}

/// Text for the first cell of a line.
pub fn first_cell(text: &str) -> Cow<'_, str> {
    defused(text, &['\t'])
}

/// Text for any other cell.
pub fn later_cell(text: &str) -> Cow<'_, str> {
    defused(text, &[';', '\t', '\n', '\r'])
}

/// Compact JSON for any cell but the first. It reads back as the same value.
pub fn json_cell(json: &str) -> String {
    json.replace(';', "\\u003b")
}

/// Puts an apostrophe before each part that begins like a formula, or with an apostrophe.
fn defused<'a>(text: &'a str, separators: &[char]) -> Cow<'a, str> {
    let is_risky = |part: &str| {
        part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '\t', '\r', '\''])
    };
    let parts = text.split_inclusive(separators);
    if !parts.clone().any(is_risky) {
        return text.into();
    }
    parts.flat_map(|part| [if is_risky(part) { "'" } else { "" }, part]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula_under_any_separator() {
        let (mut random, letters) = (fastrand::Rng::with_seed(1), b"a=+-@;,\t\n\" '");
        for _ in 0..3000 {
            let name: String =
                (0..5).map(|_| char::from(*random.choice(letters).unwrap())).collect();
            let json = json_cell(&serde_json::to_string(&[&name]).unwrap());
            assert_eq!(serde_json::from_str::<[String; 1]>(&json).unwrap(), [name.as_str()]);
            let mut csv = writer(Vec::new());
            csv.serialize((first_cell(&name), later_cell(&name), json)).unwrap();
            let line = csv.into_inner().unwrap();
            for separator in *b",;\t" {
                let mut reader = csv::ReaderBuilder::new();
                let reader = reader.delimiter(separator).has_headers(false).flexible(true);
                for record in reader.from_reader(&line[..]).records().map(Result::unwrap) {
                    let is_formula = |cell: &str| cell.starts_with(['=', '+', '-', '@']);
                    assert!(!record.iter().any(is_formula), "{name:?} gives {record:?}");
                }
            }
        }
    }
}
