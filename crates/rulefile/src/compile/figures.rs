//! Sets of cells that are copied about the board: lines, a goal's `patterns` and a move's `shape`.

use zermelo_core::quoted;

use super::Scope;
use crate::board::{MAX_SIDE, Point, read_square, tidy};
use crate::mask::{Bits, Mask, cells_of, mask_of};
use crate::phrases::Patterns;
use crate::read::{Field, Read, Section};

/// The most patterns, shapes, blocks or places to connect that one rule lists.
const MAX_LISTED: usize = 32;

/// The most cells in one rule's figures, with all their copies.
const MAX_FIGURE_CELLS: u32 = 10_000;

impl Scope<'_> {
    /// For each cell, the figures that include it.
    pub(super) fn patterns(&self, figures: Vec<Mask>) -> Patterns {
        let mut patterns = vec![Vec::new(); self.board.spots.len()];
        for figure in tidy(figures) {
            cells_of(figure).for_each(|cell| patterns[usize::from(cell)].push(figure));
        }
        patterns
    }

    /// A rule's straight lines, of its `length` and `extra` cells more.
    pub(super) fn lines(&self, table: &Section, extra: usize) -> Read<Vec<Mask>> {
        let length = table.require("length", "3")?.number(1..=MAX_SIDE)?;
        Ok(self.board.runs(self.directions(table)?, length + extra))
    }

    /// The places of a list, each by itself.
    pub(super) fn fixed_places(
        &self,
        table: &Section,
        key: &str,
        example: &str,
    ) -> Read<Vec<Mask>> {
        listed(table, key, example)?.each(|item| self.fixed_place(item))
    }

    /// The `patterns`, with their `copies`.
    pub(super) fn copied_patterns(&self, table: &Section) -> Read<Vec<Mask>> {
        let mut patterns = self.fixed_places(table, "patterns", "[\"a1 b1 a2 b2\"]")?;
        let points =
            |&pattern: &Mask| cells_of(pattern).map(|cell| self.board.point(cell)).collect();
        let figures: Vec<Vec<Point>> = patterns.iter().map(points).collect();
        patterns.extend(self.copies(table, &figures)?);
        Ok(patterns)
    }

    /// Where a `shape` fits. It is drawn on squared paper, so it may be larger than the board.
    pub(super) fn shapes(&self, table: &Section) -> Read<Vec<Mask>> {
        let board = self.board;
        let point = |field: Field, word: &str| match read_square(word) {
            Some((column, rank)) if rank >= 0 => Ok([column, board.rank(rank), 0]),
            _ => Err(field
                .fail(format_args!("{} is not a cell; write a shape as \"a1 b1\"", quoted(word)))),
        };
        let figures = listed(table, "shape", "\"a1 b1\"")?.each(|item| {
            let text = item.word()?;
            let words = text.split([' ', ',']).filter(|word| !word.is_empty());
            words.map(|word| point(item, word)).collect::<Read<Vec<Point>>>().map(tidy)
        })?;
        let mut shapes = self.copies(table, &figures)?;
        for figure in &figures {
            let as_drawn = board.shifts(figure).find(|cells| board.point(cells[0]) == figure[0]);
            shapes.extend(as_drawn.map(mask_of::<Mask>));
        }
        within_limit(table, shapes)
    }

    /// Where some figures lie when they are moved as a rule's `copies` allows.
    fn copies(&self, table: &Section, figures: &[Vec<Point>]) -> Read<Vec<Mask>> {
        let choices = [("turned", usize::MAX), ("shifted", 1), ("none", 0)];
        let (turnings, mut copies) = (table.choice("copies", &choices)?, Vec::new());
        for figure in figures {
            for turned in self.board.turnings(figure).iter().take(turnings) {
                copies.extend(self.board.copies(turned));
            }
        }
        Ok(copies)
    }

    /// The figures that `within` and `not_within` allow.
    pub(super) fn confined(&self, table: &Section, mut figures: Vec<Mask>) -> Read<Vec<Mask>> {
        let within = table.read("within", |field| self.fixed_place(field))?.unwrap_or(Mask::ALL);
        let barred = table.read("not_within", |field| self.fixed_place(field))?.unwrap_or_default();
        figures.retain(|figure| figure.is_within(within) && !figure.is_within(barred));
        within_limit(table, figures)
    }
}

fn listed<'a>(table: &Section<'a>, key: &str, example: &str) -> Read<Field<'a>> {
    let field = table.require(key, example)?;
    if field.items().len() > MAX_LISTED {
        return Err(field.fail(format_args!("the list is too long; keep to {MAX_LISTED}")));
    }
    Ok(field)
}

fn within_limit(table: &Section, figures: Vec<Mask>) -> Read<Vec<Mask>> {
    let figures = tidy(figures);
    if figures.iter().map(|figure| figure.count()).sum::<u32>() > MAX_FIGURE_CELLS {
        return Err(table.fail(format_args!(
            "its figures have over {MAX_FIGURE_CELLS} cells, counting every copy; list fewer"
        )));
    }
    Ok(figures)
}
