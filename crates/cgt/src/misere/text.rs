//! Conway's notation for misère games, as CGSuite spells it inside `*[ ]`.
//!
//! A digit is a heap, and games side by side are options: `2#0` has the options `2#` and `0`.
//! After a game, `#` makes the game with that one option, and `[2]` and `[-2]` add and subtract a
//! heap. Round brackets group.

use std::fmt::Write;

use super::Misere;
use crate::cache::Cache;
use crate::failure::Failure;
use crate::forms::Form;

/// A game that would be longer than this is written as definitions.
const MAX_CHARS: usize = 2000;
const MAX_DEPTH: usize = 100;

/// A heap or a group, and what is then done to it.
#[derive(Clone)]
struct Word {
    stem: String,
    suffix: String,
}

impl Word {
    fn text(&self) -> String {
        if self.suffix.bytes().all(|sign| sign == b'#') {
            format!("{}{}", self.stem, self.suffix)
        } else {
            format!("{}[{}]", self.stem, self.suffix)
        }
    }
}

/// Whether what stands inside `*[ ]` is in this notation, and is not a list or one heap.
pub fn is_compact(text: &str) -> bool {
    text.starts_with(|first: char| first == '(' || first.is_ascii_digit())
        && text.chars().all(|sign| sign.is_ascii_digit() || "#()[]-".contains(sign))
        && text.contains(['#', '(', '['])
}

impl Misere {
    /// A game as text that reads back.
    pub fn text(&mut self, game: Form) -> Result<String, Failure> {
        if let Some(size) = self.forms.as_heap(game) {
            return Ok(format!("*[{size}]"));
        }
        let Some(word) = self.word(game, 0, &mut Cache::new(&self.store))? else {
            let mut text = String::new();
            let last = self.define(game, &mut Cache::new(&self.store), &mut text)?;
            return Ok(text + &last);
        };
        let group = word.stem.strip_prefix('(').and_then(|stem| stem.strip_suffix(')'));
        Ok(match group.filter(|_| word.suffix.is_empty()) {
            // Digits alone would be read as one heap.
            Some(heaps) if !is_compact(heaps) => {
                format!("*[{}]", heaps.chars().map(String::from).collect::<Vec<_>>().join(","))
            }
            Some(options) => format!("*[{options}]"),
            None => format!("*[{}]", word.text()),
        })
    }

    /// The same for LaTeX's math mode, with subscripts. What needs definitions stays plain text.
    pub fn latex(&mut self, game: Form) -> Result<String, Failure> {
        let text = self.text(game)?;
        let Some(inside) = text
            .strip_prefix("*[")
            .and_then(|text| text.strip_suffix(']'))
            .filter(|_| !text.contains(';'))
        else {
            return Ok(text);
        };
        if !is_compact(inside) {
            return Ok(if inside.contains([',', '[']) {
                format!("{{\\ast}}[{inside}]")
            } else {
                format!("{{\\ast}}{inside}")
            });
        }
        let (mut latex, mut in_suffix, mut signs) =
            (String::from("{\\ast}"), false, inside.chars().peekable());
        while let Some(sign) = signs.next() {
            match sign {
                '[' | ']' => {
                    in_suffix = sign == '[';
                    latex.push_str(if in_suffix { "_{" } else { "}" });
                }
                '#' if in_suffix => latex.push_str("\\#"),
                '#' => {
                    let count = 1 + std::iter::from_fn(|| signs.next_if_eq(&'#')).count();
                    let _ = write!(latex, "_{{{}}}", "\\#".repeat(count));
                }
                _ => latex.push(sign),
            }
        }
        Ok(latex)
    }

    /// `None` if it is too long, or has a heap of more than one digit.
    fn word(
        &mut self,
        game: Form,
        depth: usize,
        known: &mut Cache<Form, Word>,
    ) -> Result<Option<Word>, Failure> {
        if let Some(size) = self.forms.as_heap(game) {
            return Ok((size < 10).then(|| Word { stem: size.to_string(), suffix: String::new() }));
        } else if depth > MAX_DEPTH || known.get(&game).is_some() {
            return Ok(known.get(&game).cloned());
        }
        let (store, mut words) = (self.store.clone(), Vec::new());
        for option in self.options(game)? {
            let Some(word) = store.deeper(|| self.word(option, depth + 1, known))? else {
                return Ok(None);
            };
            words.push((self.birthday(option), word.text().len(), word));
        }
        words.sort_by_cached_key(|(age, length, word)| {
            std::cmp::Reverse((*age, *length, word.text()))
        });
        let mut word = match &words[..] {
            [(.., only)] => Word { suffix: format!("{}#", only.suffix), ..only.clone() },
            _ => Word {
                stem: format!(
                    "({})",
                    words.iter().map(|(.., word)| word.text()).collect::<String>()
                ),
                suffix: String::new(),
            },
        };
        // A sum with a heap has the rest of it among its options.
        for size in [1, 2] {
            for option in self.options(game)? {
                if words.len() > 1
                    && self.birthday(option) + size == self.birthday(game)
                    && self.add(option, self.heap(size)?)? == game
                    && let Some(rest) = self.word(option, depth + 1, known)?
                {
                    word = Word { suffix: format!("{}{size}", rest.suffix), ..rest };
                    words.clear();
                }
            }
        }
        let length = word.text().len();
        if length > MAX_CHARS {
            return Ok(None);
        }
        known.set_holding(game, word.clone(), length + 64).map(|()| Some(word))
    }

    /// Adds a definition for each follower that is no heap, and gives the game as a list.
    fn define(
        &mut self,
        game: Form,
        names: &mut Cache<Form, usize>,
        text: &mut String,
    ) -> Result<String, Failure> {
        let mut options = self.images(game, |misere, option| {
            if let Some(size) = misere.forms.as_heap(option) {
                return Ok(size.to_string());
            } else if names.get(&option).is_none() {
                let list = misere.define(option, names, text)?;
                names.set_holding(option, names.len() + 1, 4 * list.len() + 64)?;
                let _ = write!(text, "G{} = {list}; ", names.len());
            }
            Ok(format!("G{}", names.get(&option).unwrap_or(&0)))
        })?;
        options.reverse();
        Ok(if let [only] = &options[..] {
            format!("*[[{only}]]")
        } else {
            format!("*[{}]", options.join(","))
        })
    }

    /// Reads text for which [`is_compact`] holds. `None` if it is ill formed, or asks for a
    /// difference that doesn't exist.
    pub fn read(&mut self, text: &str) -> Result<Option<Form>, Failure> {
        // The games so far in each group that is open, and in the whole.
        let (mut groups, mut signs) = (vec![Vec::new()], text.chars());
        let mut in_suffix = false;
        while let Some(sign) = signs.next() {
            let game = match (sign, in_suffix) {
                ('(', false) => {
                    groups.push(Vec::new());
                    continue;
                }
                ('[', false) | (']', true) => {
                    in_suffix = !in_suffix;
                    continue;
                }
                (')', false) => match groups.pop() {
                    Some(games) => Some(self.group(games)?),
                    None => None,
                },
                ('0'..='9', false) => Some(self.heap(u64::from(sign as u8 - b'0'))?),
                ('#', _) | (_, true) => {
                    let Some(last) = groups.last_mut().and_then(Vec::pop) else { return Ok(None) };
                    let digit = if sign == '-' { signs.next() } else { Some(sign) };
                    match digit.and_then(|digit| digit.to_digit(10)) {
                        Some(size) if sign == '-' => {
                            self.subtract(last, self.heap(size.into())?)?
                        }
                        Some(size) => Some(self.add(last, self.heap(size.into())?)?),
                        None if sign == '#' => Some(self.game(vec![last])?),
                        None => None,
                    }
                }
                _ => None,
            };
            let (Some(game), Some(group)) = (game, groups.last_mut()) else { return Ok(None) };
            group.push(game);
        }
        groups
            .pop()
            .filter(|_| groups.is_empty() && !in_suffix)
            .map(|games| self.group(games))
            .transpose()
    }

    /// One game is itself, and any other number of them are options.
    pub fn group(&mut self, games: Vec<Form>) -> Result<Form, Failure> {
        if let [only] = games[..] { Ok(only) } else { self.game(games) }
    }
}
