//! `then` and `next`, by which a move calls others by their `name`.

use zermelo_core::quoted;

use super::{MAX_RULES, Scope};
use crate::board::Shape;
use crate::position::PLAYERS;
use crate::read::{Field, Read, Section};
use crate::rules::{Action, Chains, MAX_PARTS, Sequel, Side};

/// In `then`, beside a name, it makes the next part optional.
const NOTHING: &str = "nothing";

fn name_of(table: &Section) -> Read<Option<String>> {
    table.read("name", |field| Ok(field.literal()?.to_lowercase()))
}

/// The names that any move calls, which are those of the groups from 1 on.
pub fn groups(root: &Section) -> Read<Vec<String>> {
    let tables = PLAYERS.map(|player| root.read_by(player).sections("[[move]]", MAX_RULES));
    let tables = tables.into_iter().collect::<Read<Vec<_>>>()?.concat();
    let calls =
        tables.iter().flat_map(|table| ["then", "next"].map(|key| table.get(key))).flatten();
    let (mut groups, mut names) = (Vec::new(), Vec::new());
    for table in &tables {
        names.extend(name_of(table)?.filter(|name| !names.contains(name)));
    }
    for call in calls.flat_map(|field| field.items()) {
        let name = call.word()?;
        if name == NOTHING || groups.contains(&name) {
            continue;
        } else if names.is_empty() {
            let name = quoted(&name);
            return Err(call.fail(format_args!("no move has a name; give one name = {name}")));
        }
        call.choice(&names.iter().map(|name| (&**name, ())).collect::<Vec<_>>())?;
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
        {
            return Err(call.fail("a move that is called has a name of one word; shorten it"));
        }
        groups.push(name);
    }
    let is_called =
        |table: &Section| name_of(table).is_ok_and(|it| it.is_some_and(|it| groups.contains(&it)));
    match tables.first() {
        Some(table) if groups.len() >= MAX_RULES || tables.iter().all(is_called) => Err(table.fail(
            "a move that is called by then or next is legal only then, so none begins the game; \
             add one with no name",
        )),
        _ => Ok(groups),
    }
}

impl Scope<'_> {
    fn group_named(&self, name: &str) -> u8 {
        self.groups.iter().position(|group| group == name).map_or(0, |index| index as u8 + 1)
    }

    /// The group that a move belongs to.
    pub(super) fn group(&self, table: &Section) -> Read<u8> {
        Ok(name_of(table)?.map_or(0, |name| self.group_named(&name)))
    }

    pub(super) fn sequel(&self, table: &Section) -> Read<Sequel> {
        let called = |field: Field| Ok(self.group_named(&field.word()?));
        let next = table.read("next", called)?.unwrap_or(0);
        let Some(field) = table.get("then") else {
            return Ok(Sequel { next, ..Sequel::default() });
        };
        let (stops, groups): (Vec<u8>, _) =
            field.each(called)?.into_iter().partition(|&it| it == 0);
        if self.board.shape == Shape::Pits {
            return Err(field.fail("a sowing has one part; write again = true for another move"));
        } else if groups.len() > 1 {
            return Err(
                field.fail("it takes one name; give the same name to each move that may follow")
            );
        } else if let (Some(key), [_], []) =
            (table.get("again").or(table.get("next")), &groups[..], &stops[..])
        {
            return Err(
                key.fail("the last part of a move says what follows it; put this key there")
            );
        }
        Ok(Sequel {
            then: groups.first().copied().unwrap_or(0),
            is_optional: !stops.is_empty(),
            next,
        })
    }

    /// Refuses moves that have too many parts, or that can't be told apart. `tables` are their own.
    pub(super) fn check_turns(&self, side: &Side, tables: &[Section]) -> Read<()> {
        // The groups that a move with each number of parts so far may go on with.
        let mut groups = u64::MAX;
        for _ in 1..MAX_PARTS {
            let rules = side.moves.iter().filter(|rule| groups >> rule.group & 1 == 1);
            groups = rules.fold(0, |all, rule| all | 1 << rule.sequel.then) & !1;
        }
        let mut corners = Vec::new();
        for (rule, table) in side.moves.iter().zip(tables) {
            if rule.sequel.then != 0 && groups >> rule.group & 1 == 1 {
                return Err(table.fail(format_args!(
                    "a move may have at most {MAX_PARTS} parts; for more, use again = true and next"
                )));
            } else if side.chains != Chains::None && (rule.sequel.then, rule.sequel.next) != (0, 0)
            {
                return Err(
                    table.fail("then and next don't go with chains; leave out one or the other")
                );
            }
            let Action::Turn(turnings) = &rule.action else { continue };
            for corner in turnings.iter().map(|pairs| (rule.group, pairs[0])) {
                if corners.contains(&corner) {
                    let cell = self.board.name(corner.1.0);
                    return Err(table.fail(format_args!(
                        "two blocks turn the piece on {cell} in the same way; list one of them"
                    )));
                }
                corners.push(corner);
            }
        }
        Ok(())
    }
}
