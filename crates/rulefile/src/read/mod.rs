//! The text of a rule file: TOML, the parameters in it, and the phrases inside its strings.

mod declarations;
mod field;
mod parameters;
mod section;
mod tree;
mod words;

pub use field::Field;
pub use parameters::{Parameters, Size, read_size};
pub use section::Section;
pub use tree::{FORMAT, parse};
pub use words::Words;
use zermelo_core::text::nearest;
use zermelo_core::{BadInput, Span};
pub use zermelo_toml::Value;

/// What reading gives: a thing, or a mistake with its line, its cause and a suggestion.
pub type Read<T> = Result<T, BadInput>;

pub fn mistake(line: usize, message: impl std::fmt::Display) -> BadInput {
    Span::line(line).error(message)
}

/// The way out when `word` is not among `choices`.
pub fn suggestion<S: AsRef<str>>(word: &str, choices: &[S]) -> String {
    let names: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
    match (nearest(word, names.iter().copied()), names.join(", ")) {
        (Some(guess), all) => format!("{guess} The choices are {all}"),
        (None, all) => format!("the choices are {all}"),
    }
}
