//! Toppling Dominoes (Albert, Nowakowski and Wolfe, *Lessons in Play*). A player topples one of his
//! own dominoes, or a green one, to the left or the right, and all on that side fall with it.

use std::sync::Arc;

use zermelo_core::{BadInput, refuse};

use super::hackenbush::{COLOURS, Owner, owner_of};
use super::{Key, Position, Ruleset};
use crate::boards::BoardError;
use crate::{Side, Store};

const MAX_DOMINOES: usize = 1000;

/// A position is the first domino that stands, and the first after those that doesn't.
struct Row(Vec<Owner>);

/// A row such as `LRRLE`.
pub fn toppling_dominoes(row: &str) -> Result<Position, BadInput> {
    let mut owners = Vec::new();
    for (place, sign) in row.trim().chars().enumerate() {
        let Some(owner) = owner_of(sign) else {
            refuse!("domino {} is {sign:?}; {COLOURS}", place + 1)
        };
        owners.push(owner);
    }
    if owners.len() > MAX_DOMINOES {
        refuse!("the limit for a row is {MAX_DOMINOES} dominoes");
    }
    Ok(Position { key: vec![0, owners.len() as u64], rules: Arc::new(Row(owners)) })
}

impl Row {
    fn dominoes_of(&self, key: &[u64], side: Side) -> impl Iterator<Item = u64> {
        (key[0]..key[1]).filter(move |&place| self.0[place as usize] != Some(!side))
    }
}

impl Ruleset for Row {
    fn options(
        &self,
        _store: &Store,
        key: &[u64],
        side: Side,
    ) -> Result<Vec<Vec<Key>>, BoardError> {
        let falls = |place| [vec![vec![place + 1, key[1]]], vec![vec![key[0], place]]];
        Ok(self.dominoes_of(key, side).flat_map(falls).collect())
    }

    fn move_name(&self, key: &[u64], side: Side, index: usize, _after: &[Key]) -> String {
        let place = self.dominoes_of(key, side).nth(index / 2).unwrap_or_default();
        format!("domino {} to the {}", place + 1, ["left", "right"][index % 2])
    }
}
