//! Fox and Geese (*Winning Ways*, chapter 20). Left steps a goose diagonally down the board, and
//! Right the fox diagonally either way. A fox that is level with the last goose has escaped, and can
//! move for ever.

use std::sync::Arc;

use zermelo_core::{BadInput, refuse};

use super::{Insight, Key, Position, Ruleset};
use crate::boards::BoardError;
use crate::{Failure, Side, Store};

const MAX_SIDE: usize = 26;

/// A position is the fox's square, and then those of the geese in order. Squares are numbered row by
/// row from the top.
struct Field {
    width: u64,
    height: u64,
    /// How many steps in a line the fox may take.
    range: u64,
}

/// Rows from the top, joined by `/`, with `X` or `G` for a goose and `O` or `F` for the fox.
pub fn fox_and_geese(text: &str, range: u64) -> Result<Position, BadInput> {
    let rows: Vec<&str> = text.split(['/', '|']).map(str::trim).collect();
    let (width, mut foxes, mut geese) = (rows[0].chars().count(), Vec::new(), Vec::new());
    if width > MAX_SIDE || rows.len() > MAX_SIDE {
        refuse!("the limit for the board is {MAX_SIDE}x{MAX_SIDE}");
    }
    for (row, text) in rows.iter().enumerate() {
        if text.chars().count() != width {
            refuse!(
                "row {} has {} squares, but the first has {width}",
                row + 1,
                text.chars().count()
            );
        }
        for (square, sign) in ((row * width) as u64..).zip(text.chars()) {
            match sign.to_ascii_uppercase() {
                'X' | 'G' => geese.push(square),
                'O' | 'F' => foxes.push(square),
                '.' => {}
                _ => refuse!(
                    "row {} has {sign:?}; write X or G for a goose, O or F for the fox, and . for an empty square",
                    row + 1
                ),
            }
        }
    }
    if foxes.len() != 1 || range == 0 {
        refuse!("there must be one fox, with a range of at least 1");
    }
    let field = Field { width: width as u64, height: rows.len() as u64, range };
    Ok(Position { key: [foxes, geese].concat(), rules: Arc::new(field) })
}

impl Field {
    /// The empty square that is one diagonal step away, if there is one.
    fn step(&self, key: &[u64], square: u64, down: i64, right: i64) -> Option<u64> {
        let row =
            (square / self.width).checked_add_signed(down).filter(|&row| row < self.height)?;
        let column = (square % self.width)
            .checked_add_signed(right)
            .filter(|&column| column < self.width)?;
        Some(row * self.width + column).filter(|next| !key.contains(next))
    }

    fn square_name(&self, square: u64) -> String {
        format!(
            "{}{}",
            char::from(b'a' + (square % self.width) as u8),
            self.height - square / self.width
        )
    }
}

impl Ruleset for Field {
    fn options(
        &self,
        _store: &Store,
        key: &[u64],
        side: Side,
    ) -> Result<Vec<Vec<Key>>, BoardError> {
        let (pieces, downs, range) =
            side.order((1..key.len(), &[1][..], 1), (0..1, &[-1, 1][..], self.range)).0;
        let mut options = Vec::new();
        for piece in pieces {
            for (down, right) in downs.iter().flat_map(|&down| [(down, -1), (down, 1)]) {
                let line = std::iter::successors(Some(key[piece]), |&square| {
                    self.step(key, square, down, right)
                });
                for square in line.skip(1).take(range as usize) {
                    let mut after = key.to_vec();
                    after[piece] = square;
                    after[1..].sort_unstable();
                    options.push(vec![after]);
                }
            }
        }
        Ok(options)
    }

    fn move_name(&self, key: &[u64], _side: Side, _index: usize, after: &[Key]) -> String {
        let only_in = |these: &[u64], others: &[u64]| {
            self.square_name(
                these.iter().copied().find(|square| !others.contains(square)).unwrap_or_default(),
            )
        };
        format!("{}-{}", only_in(key, &after[0]), only_in(&after[0], key))
    }

    fn insight(&self, _store: &Store, key: &[u64]) -> Result<Insight, Failure> {
        let has_escaped =
            key.get(1).is_none_or(|last_goose| key[0] / self.width <= last_goose / self.width);
        Ok(if has_escaped { Insight::Endless(Side::Right) } else { Insight::None })
    }

    fn may_loop(&self) -> bool {
        true
    }
}
