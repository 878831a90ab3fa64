//! Counts, such as `enemy kings in far`, and conditions, which compare them.

use super::Scope;
use crate::board::Shape;
use crate::position::{MOVES, QUIET, STORE};
use crate::read::{Field, Read, Words};
use crate::rules::{ALL_KINDS, Condition, Count, EMPTY, ENEMY, Kinds, OWN, Sum};

/// The most counts in one sum, and conditions in one rule.
const MAX_PARTS: usize = 16;

/// The words of a count, which can't be the names of pieces.
pub const WORDS: [&str; 13] = [
    "pieces", "empty", "reserve", "captured", "seeds", "store", "moves", "quiet", "own", "enemy",
    "and", "true", "false",
];

const COMPARISONS: [(&str, [bool; 3]); 7] = [
    ("=", [false, true, false]),
    ("!=", [true, false, true]),
    ("<", [true, false, false]),
    ("<=", [true, true, false]),
    (">", [false, false, true]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
];

impl Sum {
    pub fn has_clock(&self) -> bool {
        self.terms.iter().any(|(_, count)| matches!(count, Count::Clock(_)))
    }
}

impl Condition {
    pub fn allows(&self, sum: i32) -> bool {
        self.signs[(sum.signum() + 1) as usize]
    }

    pub fn is_never(&self) -> bool {
        self.sum.terms.is_empty() && !self.allows(self.sum.constant)
    }
}

impl Scope<'_> {
    /// The conditions of a `when`, without those that always hold.
    pub(super) fn conditions(&self, field: Field) -> Read<Vec<Condition>> {
        let mut conditions = Vec::new();
        for item in field.items() {
            let mut words = item.words()?;
            conditions.push(self.condition(&mut words)?);
            while words.skip("and") {
                conditions.push(self.condition(&mut words)?);
            }
            if words.peek() == "or" {
                return Err(item.fail("conditions have no \"or\"; write the rule twice"));
            }
            words.finish()?;
        }
        if conditions.len() > MAX_PARTS {
            return Err(field.fail(format_args!("it is too long; keep to {MAX_PARTS} conditions")));
        }
        conditions.retain(|condition| !condition.sum.terms.is_empty() || condition.is_never());
        Ok(conditions)
    }

    fn condition(&self, words: &mut Words) -> Read<Condition> {
        let mut sum = Sum::default();
        if let Some(truth) = [false, true].into_iter().find(|truth| words.skip(&truth.to_string()))
        {
            return Ok(Condition { sum, signs: [truth; 3] });
        }
        self.add(words, 1, &mut sum)?;
        let Some((_, signs)) = COMPARISONS.into_iter().find(|(word, _)| words.skip(word)) else {
            return Err(words.expected("a comparison", "write =, !=, <, <=, > or >=, and a number"));
        };
        self.add(words, -1, &mut sum)?;
        if sum.has_clock() && !matches!(sum.terms[..], [(1 | -1, _)]) {
            let cause = "moves can be compared only with a number, as in \"moves >= 40\"";
            return Err(words.field.fail(cause));
        }
        Ok(Condition { sum, signs })
    }

    pub(super) fn sum(&self, field: Field) -> Read<Sum> {
        let (mut words, mut sum) = (field.words()?, Sum::default());
        self.add(&mut words, 1, &mut sum)?;
        words.finish().map(|()| sum)
    }

    /// Adds to `sum` the numbers and counts that are next, times `side`.
    fn add(&self, words: &mut Words, side: i32, sum: &mut Sum) -> Read<()> {
        let mut sign = Some(words.sign().unwrap_or(1));
        while let Some(times) = sign.map(|sign| sign * side) {
            if words.at_number() || words.peek() == "-" {
                let number = times * words.product()?;
                let next = words.peek();
                if next.starts_with(char::is_alphabetic) && !["and", "or"].contains(&next) {
                    return Err(words.expected("a sign", "to double a count, write it * 2"));
                }
                sum.constant = words.bounded(sum.constant + number)?;
            } else {
                let count = self.count(words)?;
                let weight = if words.skip("*") { words.integer()? } else { 1 };
                sum.terms.push((times * weight, count));
            }
            sign = words.sign();
        }
        if sum.terms.len() > MAX_PARTS {
            return Err(words
                .field
                .fail(format_args!("it is too long; keep to {MAX_PARTS} counts")));
        }
        Ok(())
    }

    fn count(&self, words: &mut Words) -> Read<Count> {
        if words.skip("moves") {
            return Ok(Count::Clock(MOVES));
        } else if words.skip("quiet") {
            words.skip("moves");
            return Ok(Count::Clock(QUIET));
        }
        let enemy = !words.skip("own") && words.skip("enemy");
        if self.board.shape == Shape::Pits {
            let pits = (1 << self.board.width) - 1;
            let heaps = [("seeds", pits), ("store", 1 << STORE)];
            let heaps = heaps.into_iter().find(|(word, _)| words.skip(word));
            let unknown =
                || words.not_among("a count", &["seeds", "store", "moves", "quiet moves"]);
            return Ok(Count::Heaps { enemy, heaps: heaps.ok_or_else(unknown)?.1 });
        } else if words.skip("captured") {
            return Ok(Count::Heaps { enemy, heaps: 1 << STORE });
        } else if words.skip("reserve") {
            return self.reserve(words, enemy, ALL_KINDS);
        }
        let whose = if enemy { ENEMY } else { OWN };
        let (contents, kinds) = match () {
            () if !enemy && words.skip("empty") => (EMPTY, ALL_KINDS),
            () if words.skip("pieces") => (whose, ALL_KINDS),
            () => (whose, self.counted_kind(words)?),
        };
        let place = match words.skip("in") {
            true if contents != EMPTY && words.skip("reserve") => {
                return self.reserve(words, enemy, kinds);
            }
            true => self.place_in(words)?,
            false => self.board.all(),
        };
        Ok(Count::Cells { contents, kinds, place })
    }

    /// A kind of piece, by its name or the plural.
    fn counted_kind(&self, words: &mut Words) -> Read<Kinds> {
        for ending in ["", "s", "es"] {
            let named = |kind: &crate::rules::Kind| words.skip(&format!("{}{ending}", kind.name));
            if let Some(kind) = self.kinds.iter().position(named) {
                return Ok(1 << kind);
            }
        }
        let names = self.kinds.iter().map(|kind| &*kind.name);
        let others = ["pieces", "empty", "reserve", "captured", "moves", "quiet moves"];
        Err(words.not_among("a count", &names.chain(others).collect::<Vec<_>>()))
    }

    fn reserve(&self, words: &Words, enemy: bool, kinds: Kinds) -> Read<Count> {
        let owner = if enemy { !self.player } else { self.player };
        let unlimited = kinds & !self.limited[owner as usize];
        match self.kinds.get(unlimited.trailing_zeros() as usize) {
            Some(kind) => Err(words.field.fail(format_args!(
                "{owner}'s reserve of {} is unlimited; give its [[piece]] one, as in reserve = 3",
                kind.name
            ))),
            None => Ok(Count::Heaps { enemy, heaps: kinds.into() }),
        }
    }
}
