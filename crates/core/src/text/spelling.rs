//! The name that a user may have meant.

use std::fmt;

/// Longer words are not compared, since that takes the square of their length.
const MAX_CHARS: usize = 40;

/// The least Jaro-Winkler similarity at which one word is offered for another.
const MIN_LIKENESS: f64 = 0.75;

/// A name that may have been meant. It prints as `did you mean NAME?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suggestion<'a>(pub &'a str);

impl fmt::Display for Suggestion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "did you mean {}?", self.0)
    }
}

fn comparable(word: &str) -> Option<String> {
    word.chars().nth(MAX_CHARS).is_none().then(|| word.to_lowercase())
}

/// How many letters must be added, dropped, changed or swapped to make one word the other, in any
/// letter case. Long words are never near.
pub fn edits(a: &str, b: &str) -> usize {
    comparable(a).zip(comparable(b)).map_or(usize::MAX, |(a, b)| strsim::osa_distance(&a, &b))
}

/// Another name that `word` is a slip of the fingers away from. This is strict enough to cast doubt
/// on a word that would otherwise be accepted.
pub fn slip_for<'a>(
    word: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<Suggestion<'a>> {
    let others = names.into_iter().filter(|name| *name != word);
    let (distance, name) = others.map(|name| (edits(word, name), name)).min()?;
    (distance <= if word.len() > 5 { 2 } else { 1 }).then_some(Suggestion(name))
}

/// The name that is most like `word`, which is known to be wrong, if any is like it.
pub fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<Suggestion<'a>> {
    let (typed, names) = (comparable(word)?, Vec::from_iter(names));
    let likeness = |&name: &&'a str| Some((strsim::jaro_winkler(&typed, &comparable(name)?), name));
    let alike = names.iter().filter_map(likeness).filter(|pair| pair.0 > MIN_LIKENESS);
    let best = alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| Suggestion(name));
    best.or_else(|| slip_for(word, names).filter(|_| word.len() > 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_name_finds_its_own_and_a_strange_one_finds_none() {
        let names = ["stake", "plan", "satisfaction"];
        assert_eq!(nearest("Steak", names).unwrap().to_string(), "did you mean stake?");
        assert_eq!(nearest("satis", names), Some(Suggestion("satisfaction")));
        assert_eq!(nearest("colour", names), None);
        assert_eq!(slip_for("paln", names), Some(Suggestion("plan")));
        assert_eq!([slip_for("satis", names), slip_for("plan", names)], [None, None]);
    }
}
