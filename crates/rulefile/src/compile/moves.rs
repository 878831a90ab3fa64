//! `[[move]]`.

use super::{Boards, Kinded, Scope, contents, lengths};
use crate::board::{Board, Cell, MAX_CELLS, Mask, Rays, Shape, mask_of};
use crate::read::{Read, Table};
use crate::rules::{ALL_KINDS, Action, Again, Company, EMPTY, ENEMY, MoveRule, OWN, Side, Way};

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Place,
    Drop,
    Flip,
    Step,
    Slide,
    Jump,
    Fly,
    Remove,
    Sow,
    Pass,
}

/// The keys of a move that handles a piece, and some more.
macro_rules! keys {
    ($($key:literal),*) => { &["piece", "beside", "not_beside", $($key),*] };
}

const TYPES: [Kinded<Type>; 10] = [
    ("place", (Type::Place, keys!["to"], Boards::Cells)),
    ("drop", (Type::Drop, keys!["to"], Boards::Cells)),
    ("flip", (Type::Flip, keys!["to", "directions"], Boards::Cells)),
    ("step", (Type::Step, keys!["from", "to", "onto", "directions"], Boards::Cells)),
    ("slide", (Type::Slide, keys!["from", "to", "onto", "directions", "distance"], Boards::Cells)),
    (
        "jump",
        (Type::Jump, keys!["from", "to", "onto", "directions", "over", "takes"], Boards::Cells),
    ),
    ("fly", (Type::Fly, keys!["from", "to", "onto"], Boards::Cells)),
    ("remove", (Type::Remove, keys!["from", "whose"], Boards::Cells)),
    ("sow", (Type::Sow, &["store", "skip", "feed"], Boards::Pits)),
    ("pass", (Type::Pass, &[], Boards::Both)),
];

impl Side {
    /// Whether seeds ever reach a store.
    pub(super) fn stores_seeds(&self, board: &Board) -> bool {
        let sows = |rule: &MoveRule| matches!(rule.action, Action::Sow { store: true, .. });
        board.shape == Shape::Pits && (!self.captures.is_empty() || self.moves.iter().any(sows))
    }
}

impl Scope<'_> {
    pub(super) fn move_rule(&self, table: &Table) -> Read<Option<MoveRule>> {
        if !self.is_mine(table)? {
            return Ok(None);
        }
        let head = self.head(table, ("move", "was never legal"), &TYPES, &["again"])?;
        let action = self.action(table, head.kind)?;
        let mut agains = vec![
            ("false", Again::Never),
            ("true", Again::Always),
            ("capture", Again::AfterCapture),
        ];
        if matches!(action, Action::Sow { store: true, .. }) {
            agains.push(("store", Again::AfterStore));
        }
        let wanted = contents(table, "beside", OWN | ENEMY | EMPTY, 0)?;
        let shunned = contents(table, "not_beside", OWN | ENEMY | EMPTY, 0)?;
        let neighbours = || self.board.neighbours(self.board.headings);
        Ok(Some(MoveRule {
            id: head.id,
            when: head.when,
            kinds: self.kinds(table, ALL_KINDS)?,
            from: self.place_or_all(table, "from")?,
            to: self.place_or_all(table, "to")?,
            company: (wanted | shunned != 0).then(|| Company {
                neighbours: neighbours(),
                wanted,
                shunned,
            }),
            again: table.choice("again", &agains)?,
            action,
        }))
    }

    fn action(&self, table: &Table, kind: Type) -> Read<Action> {
        let directions = self.directions(table)?;
        let rays = |longest| self.board.rays(directions, longest);
        let onto = contents(table, "onto", EMPTY | ENEMY, EMPTY)?;
        let travel = |way| Action::Travel { way, onto };
        Ok(match kind {
            Type::Place => Action::Place,
            Type::Drop => Action::Drop(self.columns(table)?),
            Type::Flip => Action::Flip(rays(MAX_CELLS)),
            Type::Step => travel(Way::Slide { rays: rays(1), lengths: 1, furthest: false }),
            Type::Slide => {
                let distance = table.get("distance");
                let furthest = distance.is_some_and(|d| d.word().is_ok_and(|w| w == "furthest"));
                let lengths = distance.filter(|_| !furthest).map_or(Ok(Mask::MAX), lengths)?;
                travel(Way::Slide { rays: rays(lengths.ilog2() as usize + 1), lengths, furthest })
            }
            Type::Jump => travel(Way::Jump {
                rays: self.jumps(table, rays(2))?,
                over: contents(table, "over", OWN | ENEMY | EMPTY, ENEMY)?,
                takes: table.flag("takes", true)?,
            }),
            Type::Fly => travel(Way::Fly),
            Type::Remove => Action::Remove(contents(table, "whose", OWN | ENEMY, ENEMY)?),
            Type::Sow => Action::Sow {
                store: table.flag("store", false)?,
                skip: table.flag("skip", false)?,
                feed: table.flag("feed", false)?,
            },
            Type::Pass => Action::Pass,
        })
    }

    /// The cells that a piece falls through in each column.
    fn columns(&self, table: &Table) -> Read<Vec<(Mask, Vec<Cell>)>> {
        let board = self.board;
        if board.shape != Shape::Square {
            return Err(table.fail("pieces drop only on a square board; use type = \"place\""));
        }
        let column = |column| {
            let cells = (0..board.height as i32).map(|row| board.cell_at((column, row)));
            cells.skip_while(Option::is_none).map_while(|cell| cell).collect::<Vec<Cell>>()
        };
        let columns = (0..board.width as i32).map(column).filter(|cells| !cells.is_empty());
        Ok(columns.map(|cells| (mask_of(cells.iter().copied()), cells)).collect())
    }

    /// The rays that are long enough for a jump. A move names only its ends, so they must tell it.
    fn jumps(&self, table: &Table, mut all: Rays) -> Read<Rays> {
        for (from, rays) in self.board.cells().zip(&mut all) {
            rays.retain(|ray| ray.len() == 2);
            let is_shared = |ray: &&Vec<Cell>| rays.iter().any(|r| r[1] == ray[1] && r != *ray);
            if let Some(ray) = rays.iter().find(is_shared) {
                let [from, to] = [from, ray[1]].map(|cell| self.board.name(cell));
                return Err(table.fail(format_args!(
                    "two jumps lead from {from} to {to}; divide one of their lines under [board]"
                )));
            }
        }
        Ok(all)
    }
}
