//! Counts, such as `enemy kings in far`, and conditions, which compare them.

use super::places::{JOINTS, expect};
use super::{Permits, Scope};
use crate::board::Shape;
use crate::phrases::{
    ALL_KINDS, Condition, Contents, Count, EMPTY, ENEMY, Kinds, Measure, NEUTRAL, OWN, Place, Sum,
};
use crate::position::{MOVES, QUIET, STORE};
use crate::read::{Field, Read, Section, Words};

/// The most counts in one sum, and conditions in one rule.
const MAX_TERMS: usize = 16;

/// The words of a count that can't be the names of pieces. A piece's name hides any other word.
pub const WORDS: [&str; 13] = [
    "pieces", "empty", "reserve", "captured", "seeds", "store", "moves", "quiet", "own", "enemy",
    "and", "true", "false",
];

const COUNTS: [&str; 16] = [
    "pieces",
    "empty",
    "reserve",
    "captured",
    "points",
    "taken",
    "moves",
    "quiet moves",
    "legal moves",
    "groups",
    "largest group",
    "lines of",
    "cells in",
    "height of",
    "surrounded",
    "attacked",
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

impl Scope<'_> {
    /// The conditions that a key holds, if it is there.
    pub(super) fn conditions_of(&self, table: &Section, key: &str) -> Read<Vec<Condition>> {
        Ok(table.read(key, |field| self.conditions(field))?.unwrap_or_default())
    }

    /// Conditions that must all hold, without those that always do.
    pub(super) fn conditions(&self, field: Field) -> Read<Vec<Condition>> {
        let (mut conditions, mut count) = (Vec::new(), 0);
        for item in field.items() {
            let mut words = item.words()?;
            conditions.extend(self.conditions_in(&mut words, &mut count)?);
            words.finish()?;
        }
        Ok(conditions)
    }

    /// The same from the start of a phrase. `count` is how many its key has had.
    pub(super) fn conditions_in(
        &self,
        words: &mut Words,
        count: &mut usize,
    ) -> Read<Vec<Condition>> {
        let mut lists = vec![Vec::new()];
        loop {
            *count += 1;
            if *count > MAX_TERMS {
                let cause = format!("it is too long; keep to {MAX_TERMS} conditions");
                return Err(words.field.fail(cause));
            }
            let (condition, last) = (self.condition(words)?, lists.len() - 1);
            if !condition.sum.terms.is_empty() || condition.is_never() {
                lists[last].push(condition);
            }
            if words.skip("or") {
                lists.push(Vec::new());
            } else if !words.skip("and") {
                return Ok(either(lists));
            }
        }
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
        match sum.terms[..] {
            // A clock is only compared with a number, so it need not count far past that.
            [(1 | -1, Count::Clock(clock))] => {
                let most = &mut self.notes.borrow_mut().clocks[clock];
                *most = (*most).max(sum.constant.unsigned_abs() as u16 + 1);
            }
            _ if sum.has_clock() => return Err(lone_clock(words)),
            _ => {}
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
                if next.starts_with(char::is_alphabetic) && !JOINTS.contains(&next) {
                    return Err(words.expected("a sign", "to double a count, write it * 2"));
                }
                sum.constant = words.bounded(sum.constant + number)?;
            } else {
                let count = self.count(words)?;
                let count = if words.skip("%") { remainder(words, count)? } else { count };
                let weight = if words.skip("*") { words.integer()? } else { 1 };
                sum.terms.push((times * weight, count));
            }
            if sum.terms.len() > MAX_TERMS {
                return Err(words
                    .field
                    .fail(format_args!("it is too long; keep to {MAX_TERMS} counts")));
            }
            sign = words.sign();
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
        let whose = self.whose(words);
        if let Some(kinds) = self.kinds_in(words).filter(|_| self.board.shape != Shape::Pits) {
            return self.pieces(words, whose.unwrap_or(self.usual_owner(kinds)), kinds);
        }
        let enemy = whose == Some(ENEMY);
        let tallies: &[&str] =
            if self.board.shape == Shape::Pits { &["store"] } else { &["captured", "points"] };
        if whose.is_none() && words.peek() == "taken" {
            words.take();
            return self.permit(words, Permits::TAKEN, "taken").map(|()| Count::Taken);
        } else if matches!(whose, None | Some(OWN | ENEMY)) {
            if words.skip("legal") {
                expect(words, "moves", "legal moves")?;
                return self
                    .permit(words, Permits::FORESIGHT, "legal moves")
                    .map(|()| Count::Mobility { enemy });
            } else if tallies.iter().any(|word| words.skip(word)) {
                self.notes.borrow_mut().stores = true;
                return Ok(Count::Heaps { enemy, heaps: 1 << STORE });
            } else if self.board.shape == Shape::Pits && words.skip("seeds") {
                return Ok(Count::Heaps { enemy, heaps: (1 << self.board.width) - 1 });
            }
        }
        if self.board.shape == Shape::Pits {
            let counts = ["seeds", "store", "taken", "moves", "quiet moves", "legal moves"];
            return Err(words.not_among("a count", &counts));
        }
        self.count_on_cells(words, whose)
    }

    /// A count that doesn't begin with a kind of piece.
    fn count_on_cells(&self, words: &mut Words, whose: Option<Contents>) -> Read<Count> {
        let owner = whose.unwrap_or(self.usual_owner(ALL_KINDS));
        let pieces = Place::Holding(owner, ALL_KINDS);
        if words.skip("reserve") {
            return self.reserve(words, owner, ALL_KINDS);
        } else if whose.is_none_or(|whose| whose == OWN) && words.skip("empty") {
            return self.pieces(words, EMPTY, ALL_KINDS);
        } else if whose.is_none() && words.skip("cells") {
            expect(words, "in", "cells in beside own")?;
            return Ok(Count::Within(self.place_in(words)?));
        } else if whose.is_none() && words.skip("height") {
            expect(words, "of", "height of here")?;
            return Ok(Count::Stacked(self.place_in(words)?));
        }
        self.spend(words)?;
        if ["surrounded", "attacked"].contains(&words.peek()) {
            let word = words.take();
            let (plight, whose) = (self.plight(words, &word)?, whose.or_else(|| self.whose(words)));
            let kinds = self.kinds_in(words).unwrap_or(ALL_KINDS);
            let pieces = Place::Holding(whose.unwrap_or(self.usual_owner(kinds)), kinds);
            return Ok(Count::Within(self.narrowed(words, pieces)?.within(plight)));
        } else if words.skip("lines") {
            expect(words, "of", "lines of 3")?;
            return Ok(Count::Lines(self.lines_in(words)?, self.narrowed(words, pieces)?));
        }
        let measures = [
            ("largest", Measure::Largest),
            ("even", Measure::OfParity(0)),
            ("odd", Measure::OfParity(1)),
        ];
        let mut measure = measures.into_iter().find(|(word, _)| words.skip(word)).map(|it| it.1);
        let is_group = |word: &str| ["group", "groups"].contains(&word);
        let headings = if is_group(words.peek_second()) { self.heading(words) } else { None };
        if !is_group(words.peek()) {
            let names =
                self.kinds.iter().filter(|kind| kind.traits.is_empty()).map(|kind| &*kind.name);
            return Err(words.not_among("a count", &names.chain(COUNTS).collect::<Vec<_>>()));
        }
        words.take();
        if measure.is_none() && words.peek_second().parse::<u16>().is_ok() && words.skip("of") {
            measure = Some(Measure::OfSize(words.arithmetic()?));
        }
        let place = match whose.is_none() && words.skip("of") {
            true => self.place_in(words)?,
            false => self.narrowed(words, pieces)?,
        };
        let neighbours = self.board.neighbours(headings.unwrap_or(self.board.headings));
        Ok(Count::Groups { neighbours, place, measure: measure.unwrap_or(Measure::Number) })
    }

    /// Those of some pieces that are `in` a place, if that word is next.
    fn narrowed(&self, words: &mut Words, pieces: Place) -> Read<Place> {
        Ok(if words.skip("in") { pieces.within(self.place_in(words)?) } else { pieces })
    }

    /// The count of some pieces, or of empty cells, which may go on with `in`.
    fn pieces(&self, words: &mut Words, contents: Contents, kinds: Kinds) -> Read<Count> {
        let place = match words.skip("in") {
            true if contents != EMPTY && words.skip("reserve") => {
                return self.reserve(words, contents, kinds);
            }
            true => self.place_in(words)?,
            false => Place::Fixed(self.board.all()),
        };
        Ok(match place {
            Place::Fixed(place) => Count::Cells { contents, kinds, place },
            place => Count::Within(Place::Holding(contents, kinds).within(place)),
        })
    }

    fn reserve(&self, words: &Words, whose: Contents, kinds: Kinds) -> Read<Count> {
        let (owner, kinds) = match whose {
            OWN => (self.player, kinds & !self.neutral()),
            ENEMY => (!self.player, kinds & !self.neutral()),
            NEUTRAL => (self.player, kinds & self.neutral()),
            _ => return Err(words.field.fail("a reserve is own, enemy or neutral; add them up")),
        };
        let unlimited = kinds & !self.limited[owner as usize];
        match self.kinds.get(unlimited.trailing_zeros() as usize) {
            Some(kind) => Err(words.field.fail(format_args!(
                "{owner}'s reserve of {} is unlimited; give its [[piece]] one, as in reserve = 3",
                kind.name
            ))),
            None if whose == NEUTRAL => Ok(Count::Pool(kinds)),
            None => {
                let heaps = u32::from(kinds) & ((1 << self.kinds.len()) - 1);
                Ok(Count::Heaps { enemy: whose == ENEMY, heaps })
            }
        }
    }
}

/// Conditions that all hold just if all those of some list do.
fn either(mut lists: Vec<Vec<Condition>>) -> Vec<Condition> {
    let is_possible = |list: &Vec<Condition>| !list.iter().any(Condition::is_never);
    if lists.iter().any(is_possible) {
        lists.retain(is_possible);
    } else {
        lists.truncate(1);
    }
    if lists.len() == 1 || lists.iter().any(Vec::is_empty) {
        return lists.into_iter().min_by_key(Vec::len).unwrap_or_default();
    }
    let sum = Sum { constant: 0, terms: vec![(1, Count::Either(lists))] };
    vec![Condition { sum, signs: [false, false, true] }]
}

fn remainder(words: &mut Words, count: Count) -> Read<Count> {
    match words.integer()? {
        _ if matches!(count, Count::Clock(_)) => Err(lone_clock(words)),
        divisor @ 1.. => Ok(Count::Remainder(Box::new(count), divisor)),
        _ => Err(words.field.fail("% takes a number above 0, as in \"pieces % 2 = 1\"")),
    }
}

fn lone_clock(words: &Words) -> zermelo_core::BadInput {
    words.field.fail("moves can be compared only with a number, as in \"moves >= 40\"")
}
