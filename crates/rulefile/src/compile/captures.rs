//! `[[capture]]`.

use super::{Boards, Kinded, Scope, lengths};
use crate::board::{MAX_RAY, Rays, heading};
use crate::mask::Cell;
use crate::phrases::{ALL_KINDS, ANYBODY, NEUTRAL, Place};
use crate::read::{Read, Section};
use crate::rules::{Capture, Method, RuleKind};

#[derive(Clone, Copy)]
enum Type {
    Enclose,
    Touch,
    Line,
    Surround,
    All,
    Claim,
    Repel,
    Fall,
    Opposite,
    Seeds,
}

/// The keys of a capture that takes pieces, and some more.
macro_rules! keys {
    ($($key:literal),*) => { &["piece", "prey", "flips", $($key),*] };
}

const TYPES: [Kinded<Type>; 10] = [
    ("enclose", (Type::Enclose, keys!["directions", "length", "against"], Boards::Cells)),
    ("touch", (Type::Touch, keys!["directions"], Boards::Cells)),
    ("line", (Type::Line, keys!["directions", "length", "protects"], Boards::Cells)),
    ("surround", (Type::Surround, keys!["directions"], Boards::Cells)),
    ("all", (Type::All, keys!["place"], Boards::Cells)),
    ("claim", (Type::Claim, &["piece", "place", "with"], Boards::Cells)),
    ("repel", (Type::Repel, &["piece", "prey", "directions", "takes"], Boards::Cells)),
    ("fall", (Type::Fall, &["piece", "prey", "directions"], Boards::Cells)),
    ("opposite", (Type::Opposite, &["even_empty"], Boards::Pits)),
    ("seeds", (Type::Seeds, &["number", "backwards"], Boards::Pits)),
];

impl Scope<'_> {
    pub(super) fn capture(&self, table: &Section) -> Read<Option<Capture>> {
        if !self.is_mine(table)? {
            return Ok(None);
        }
        self.notes.borrow_mut().mentions_last = false;
        let head = self.head(table, RuleKind::Capture, &TYPES, &["after"])?;
        self.keep_last_for(0);
        let (board, directions) = (self.board, self.directions(table)?);
        let place = |key| table.read(key, |field| self.place(field));
        let required = |example| self.place(table.require("place", example)?);
        let method = match head.kind {
            Type::Enclose => Method::Enclose {
                rays: board.rays(directions, MAX_RAY),
                lengths: table.read("length", lengths)?.unwrap_or(1),
                against: place("against")?,
            },
            Type::Touch => Method::Touch(board.reach(directions, 1)),
            Type::Line => Method::Line {
                lines: self.patterns(self.lines(table, 0)?),
                protects: table.flag("protects", false)?,
            },
            Type::Surround => Method::All(Place::Surrounded(board.neighbours(directions))),
            Type::All => Method::All(required("\"seen from last\"")?),
            Type::Claim => {
                Method::Claim(required("\"empty except beside empty\"")?, self.claimer(table)?)
            }
            Type::Repel | Type::Fall if self.levels > 1 => {
                return Err(table.fail("stacks can't be repelled, and don't fall; leave this out"));
            }
            Type::Repel => Method::Repel {
                rays: self.apart(table, board.rays(directions, 2))?,
                takes: table.flag("takes", false)?,
            },
            Type::Fall => Method::Fall(self.falls(table)?),
            Type::Opposite => Method::Opposite { even_empty: table.flag("even_empty", false)? },
            Type::Seeds => Method::Seeds {
                counts: table
                    .require("number", "[2, 3]")?
                    .each(|item| Ok(item.number(1..=u8::MAX.into())? as u8))?,
                backwards: table.flag("backwards", false)?,
            },
        };
        let takes_any = method.displaces() || self.usual_owner(ALL_KINDS) == NEUTRAL;
        Ok(Some(Capture {
            id: head.id,
            when: head.when,
            after: self.conditions_of(table, "after")?,
            kinds: self.simplified(self.named_kinds(table)?.unwrap_or(ALL_KINDS)),
            prey: place("prey")?.or(takes_any.then_some(Place::Holding(ANYBODY, ALL_KINDS))),
            flips: table.flag("flips", false)?,
            method,
        }))
    }

    /// The way down from each cell, which must be the only one, and have an end.
    fn falls(&self, table: &Section) -> Read<Rays> {
        let down = table.read("directions", |field| self.headings(field))?.unwrap_or(heading(0, 1));
        let rays = self.board.rays(down, MAX_RAY);
        let goes_round = |ray: &Vec<Cell>| !rays[usize::from(ray[ray.len() - 1])].is_empty();
        if down.count_ones() > 1 || rays.iter().any(|rays| rays.len() > 1) {
            return Err(
                table.fail("pieces fall in one direction; write, say, directions = \"left\"")
            );
        } else if self.board.is_graph() || rays.iter().flatten().any(goes_round) {
            return Err(table.fail("pieces fall only on a grid, towards an edge; leave this out"));
        }
        Ok(rays)
    }

    /// The kind that a claim is made `with`: by default the players' first.
    fn claimer(&self, table: &Section) -> Read<u8> {
        if let Some(field) = table.get("with") {
            return self.new_kind(field);
        }
        self.may_create(table.require("type", "\"claim\"")?)?;
        Ok(self.kinds.iter().position(|kind| !kind.is_neutral).unwrap_or(0) as u8)
    }
}
