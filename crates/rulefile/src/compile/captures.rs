//! `[[capture]]`.

use super::{Boards, Kinded, Scope, lengths};
use crate::board::MAX_CELLS;
use crate::read::{Read, Table};
use crate::rules::{ALL_KINDS, Capture, Method};

#[derive(Clone, Copy)]
enum Type {
    Enclose,
    Touch,
    Line,
    Opposite,
    Seeds,
}

const TYPES: [Kinded<Type>; 5] = [
    ("enclose", (Type::Enclose, &["piece", "flips", "directions", "length"], Boards::Cells)),
    ("touch", (Type::Touch, &["piece", "flips", "directions"], Boards::Cells)),
    ("line", (Type::Line, &["piece", "flips", "directions", "length", "protects"], Boards::Cells)),
    ("opposite", (Type::Opposite, &["even_empty"], Boards::Pits)),
    ("seeds", (Type::Seeds, &["number", "backwards"], Boards::Pits)),
];

impl Scope<'_> {
    pub(super) fn capture(&self, table: &Table) -> Read<Option<Capture>> {
        if !self.is_mine(table)? {
            return Ok(None);
        }
        let head = self.head(table, ("capture", "never happened"), &TYPES, &[])?;
        let rays = |longest| Read::Ok(self.board.rays(self.directions(table)?, longest));
        let method = match head.kind {
            Type::Enclose => Method::Enclose {
                rays: rays(MAX_CELLS)?,
                lengths: table.read("length", lengths)?.unwrap_or(1),
            },
            Type::Touch => {
                let ends = |rays: Vec<Vec<_>>| crate::board::mask_of(rays.concat());
                Method::Touch(rays(1)?.into_iter().map(ends).collect())
            }
            Type::Line => Method::Line {
                lines: self.patterns(self.lines(table)?),
                protects: table.flag("protects", false)?,
            },
            Type::Opposite => Method::Opposite { even_empty: table.flag("even_empty", false)? },
            Type::Seeds => Method::Seeds {
                counts: table
                    .require("number", "[2, 3]")?
                    .each(|item| Ok(item.number(1..=u8::MAX.into())? as u8))?,
                backwards: table.flag("backwards", false)?,
            },
        };
        let (kinds, flips) = (self.kinds(table, ALL_KINDS)?, table.flag("flips", false)?);
        Ok(Some(Capture { id: head.id, when: head.when, kinds, flips, method }))
    }
}
