//! `[[goal]]`.

use super::{Boards, Head, Kinded, Scope, contents};
use crate::board::{MAX_CELLS, Mask, Spot, cells_of, mask_of, tidy};
use crate::read::{Read, Table};
use crate::rules::{ALL_KINDS, ENEMY, Goal, OWN, Side, Sum, Test, Verdict};

/// The most patterns, or places to connect, that one goal lists.
const MAX_PLACES: usize = 32;

/// The most cells in one goal's patterns, with all their copies.
const MAX_PATTERN_CELLS: u32 = 10_000;

/// The most that a count may reach if its margin is the score.
const MAX_MARGIN: i32 = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Line,
    Pattern,
    Connect,
    Reach,
    Count,
    LastMove,
    Most,
}

const TYPES: [Kinded<Type>; 7] = [
    (
        "line",
        (
            Type::Line,
            &["piece", "whose", "length", "directions", "within", "not_within"],
            Boards::Cells,
        ),
    ),
    (
        "pattern",
        (
            Type::Pattern,
            &["piece", "whose", "patterns", "copies", "within", "not_within"],
            Boards::Cells,
        ),
    ),
    (
        "connect",
        (Type::Connect, &["piece", "whose", "places", "number", "directions"], Boards::Cells),
    ),
    ("reach", (Type::Reach, &["piece", "whose", "place", "number"], Boards::Cells)),
    ("count", (Type::Count, &[], Boards::Both)),
    ("last-move", (Type::LastMove, &[], Boards::Both)),
    ("most", (Type::Most, &["count", "margin"], Boards::Both)),
];

const RESULTS: [(&str, i8); 3] = [("win", 1), ("lose", -1), ("draw", 0)];

impl Side {
    /// The most that this player's counts add to a score.
    pub(super) fn largest_margin(&self) -> i32 {
        let margins = self.verdicts.iter().flatten().filter(|verdict| verdict.by_margin);
        margins.flat_map(|verdict| &verdict.count).map(Sum::largest).max().unwrap_or(0)
    }
}

impl Scope<'_> {
    /// Adds a goal to the player's rules.
    pub(super) fn goal(&self, table: &Table, side: &mut Side) -> Read<()> {
        if !self.is_mine(table)? {
            side.verdicts.push(None);
            return Ok(());
        }
        let head = self.head(table, ("goal", "was never met"), &TYPES, &["result"])?;
        if matches!(head.kind, Type::LastMove | Type::Most) {
            side.verdicts.push(Some(self.verdict(table, head)?));
            return Ok(());
        }
        let [win, lose, draw] = RESULTS.map(|(word, score)| (word, Some(score)));
        side.verdicts.push(None);
        side.goals.push(Goal {
            id: head.id,
            test: self.test(table, head.kind)?,
            when: head.when,
            kinds: self.kinds(table, ALL_KINDS)?,
            whose: contents(table, "whose", OWN | ENEMY, OWN)?,
            result: table.choice("result", &[win, lose, draw, ("end", None)])?,
        });
        Ok(())
    }

    fn test(&self, table: &Table, kind: Type) -> Read<Test> {
        Ok(match kind {
            Type::Line => self.confined(table, self.lines(table)?)?,
            Type::Pattern => self.confined(table, self.figures(table)?)?,
            Type::Connect => {
                let mut places = self.places(table, "places", "[\"top\", \"bottom\"]")?;
                places.sort_unstable();
                let number = table.read("number", |field| field.number(1..=places.len()))?;
                let neighbours = self.board.neighbours(self.directions(table)?);
                Test::Connect { neighbours, number: number.unwrap_or(places.len()), places }
            }
            Type::Reach => Test::Reach {
                place: self.place(table.require("place", "\"far\"")?)?,
                number: match table.get("number") {
                    Some(field) if field.word()? == "all" => None,
                    Some(field) => Some(field.number(1..=MAX_CELLS)?),
                    None => Some(1),
                },
            },
            _ => table.require("when", "\"enemy pieces = 0\"").map(|_| Test::Always)?,
        })
    }

    fn places(&self, table: &Table, key: &str, example: &str) -> Read<Vec<Mask>> {
        let field = table.require(key, example)?;
        if field.items().len() > MAX_PLACES {
            return Err(field.fail(format_args!("the list is too long; keep to {MAX_PLACES}")));
        }
        field.each(|item| self.place(item))
    }

    /// The `patterns`, with their `copies`.
    fn figures(&self, table: &Table) -> Read<Vec<Mask>> {
        let board = self.board;
        let mut patterns = self.places(table, "patterns", "[\"a1 b1 a2 b2\"]")?;
        let copies = [("turned", usize::MAX), ("shifted", 1), ("none", 0)];
        let turnings = table.choice("copies", &copies)?;
        for pattern in patterns.clone() {
            let figure: Vec<Spot> = cells_of(pattern).map(|cell| board.spot(cell)).collect();
            for turned in board.turnings(&figure).iter().take(turnings) {
                patterns.extend(board.shifts(turned).map(mask_of));
            }
        }
        Ok(patterns)
    }

    /// The figures that `within` and `not_within` allow.
    fn confined(&self, table: &Table, mut figures: Vec<Mask>) -> Read<Test> {
        let within = self.place_or_all(table, "within")?;
        let barred = table.read("not_within", |field| self.place(field))?.unwrap_or(0);
        figures.retain(|figure| figure & !within == 0 && figure & !barred != 0);
        let figures = tidy(figures);
        if figures.iter().map(|figure| figure.count_ones()).sum::<u32>() > MAX_PATTERN_CELLS {
            return Err(table.fail(format_args!(
                "the patterns have over {MAX_PATTERN_CELLS} cells, counting every copy; list fewer"
            )));
        }
        Ok(Test::Patterns(self.patterns(figures)))
    }

    fn verdict(&self, table: &Table, head: Head<Type>) -> Read<Verdict> {
        let (mut count, by_margin) = (None, table.flag("margin", false)?);
        if head.kind == Type::Most {
            let field = table.require("count", "\"pieces\"")?;
            let sum = count.insert(self.sum(field)?);
            if let Some(player) = table.get("player") {
                return Err(player.fail("most compares both players; leave this key out"));
            } else if sum.has_clock() {
                return Err(field.fail("both players have the same moves; count something else"));
            } else if by_margin && sum.largest() > MAX_MARGIN {
                return Err(field.fail("it can be too large for a score; leave out margin"));
            }
        }
        let result = table.choice("result", &RESULTS)?;
        Ok(Verdict { id: head.id, when: head.when, result, count, by_margin })
    }
}
