//! Connect Four as text.

use std::collections::BTreeSet;

use zermelo_core::text::{Divider, FileKind, OnePerLine};
use zermelo_core::{BadInput, Cell, Diagram, Game, Look, Notation, Player, quoted, refuse, words};

use super::batch::ScoredLines;
use super::lines::Geometry;
use super::word::Word;
use super::{Board, Position};
use crate::grid::{self, Grid, Rows};

/// After trying this many earlier boards, give a board the benefit of the doubt.
const MAX_HISTORIES: usize = 200_000;

fn picture(grid: Grid, cell: &dyn Fn(u32, u32) -> Cell) -> Diagram {
    let column_names = (1..=grid.width).map(|column| column.to_string()).collect();
    Diagram { column_names, row_names: Vec::new(), look: Look::Rack, ..grid.draw(cell) }
}

impl<B: Word> Board<B> {
    fn grid(&self) -> Grid {
        Grid { width: self.width, height: self.height, numbered_from_top: false }
    }

    fn bit(&self, column: u32, row_from_top: u32) -> u32 {
        column * self.stride + self.height - 1 - row_from_top
    }

    /// What is in each (column, row from the top).
    fn contents(&self, position: &Position<B>) -> impl Fn(u32, u32) -> Cell {
        let stones = self.turn(position).order(position.mine, position.theirs);
        move |column, row| grid::cell_at(stones, self.bit(column, row))
    }

    fn read_rows(&self, text: &str) -> Result<Rows<B>, BadInput> {
        let rows = self.grid().read_rows::<B>(text, |column, row| self.bit(column, row))?;
        let filled = rows.first | rows.second;
        let floating = filled & !(filled << 1 | self.bottom);
        if floating.any() {
            let (column, row) = (floating.first() / self.stride, floating.first() % self.stride);
            refuse!(
                "the stone in column {}, row {} from the bottom, floats above an empty cell",
                column + 1,
                row + 1
            );
        }
        Ok(rows)
    }

    /// Whether the stones can be taken back in turn, with no four on the board before the last.
    fn has_history(&self, position: &Position<B>, tried: &mut BTreeSet<B>) -> bool {
        if !position.filled.any() || tried.len() >= MAX_HISTORIES {
            return true;
        }
        let tops = position.theirs & !(position.filled >> 1);
        tried.insert(position.filled)
            && tops.cells().any(|top| {
                let (mine, filled) =
                    (position.theirs ^ B::cell(top), position.filled ^ B::cell(top));
                !self.geometry.has_line(mine)
                    && self.has_history(&Position { mine, theirs: position.mine, filled }, tried)
            })
    }

    /// Whether a word is several columns with no spaces. Past nine columns it must be too long for
    /// one column, and no two neighbouring digits may name one.
    fn is_run(&self, word: &str) -> bool {
        let names_a_column = |pair: &[u8]| {
            str::from_utf8(pair).is_ok_and(|pair| {
                pair.parse().is_ok_and(|column| (10..=self.width).contains(&column))
            })
        };
        self.width <= 9 || word.len() > 2 && !word.as_bytes().windows(2).any(names_a_column)
    }
}

impl<B: Word> Notation for Board<B> {
    fn write_move(&self, _position: &Position<B>, column: u8) -> String {
        (column + 1).to_string()
    }

    fn read_move(&self, position: &Position<B>, word: &str) -> Result<u8, BadInput> {
        let width = self.width;
        let number = match word.as_bytes() {
            [digit @ b'0'..=b'9'] => Ok(u32::from(digit - b'0')),
            _ => word.parse(),
        };
        let column = match number {
            Ok(column) if (1..=width).contains(&column) => column,
            Ok(column) if column > 99 => refuse!(
                "there is no column {column}; past nine columns, divide the moves with spaces"
            ),
            Ok(column) => refuse!("there is no column {column}; the columns are 1 to {width}"),
            Err(_) => refuse!("{} is not a column; the columns are 1 to {width}", quoted(word)),
        };
        if !(self.playable(position.filled) & self.column(column - 1)).any() {
            refuse!("column {column} is full");
        }
        Ok(column as u8 - 1)
    }

    fn write_position(&self, position: &Position<B>) -> String {
        self.grid().write(&self.contents(position), self.turn(position))
    }

    fn read_position(&self, text: &str) -> Result<Position<B>, BadInput> {
        let rows = self.read_rows(text)?;
        let filled = rows.first | rows.second;
        let turn = rows.turn_by_counts()?;
        if rows.turn == Some(!turn) {
            refuse!(
                "X moves first, so by the count of stones it is {turn}'s turn, not {}'s",
                !turn
            );
        }
        let (mine, theirs) = Player::order(turn, rows.first, rows.second);
        let position = Position { mine, theirs, filled };
        if self.geometry.has_line(mine) && self.geometry.has_line(theirs) {
            refuse!("both X and O have four in a row");
        } else if self.geometry.has_line(mine) {
            refuse!("{turn} has four in a row, but {} has moved since", !turn);
        } else if !self.has_history(&position, &mut BTreeSet::new()) {
            refuse!(
                "no order of play, with X first and no move after a win, stacks the stones this way"
            );
        }
        Ok(position)
    }

    fn read_board(&self, text: &str) -> Result<Position<B>, BadInput> {
        let Rows { first, second, .. } = self.read_rows(text)?;
        if self.geometry.has_line(first) && self.geometry.has_line(second) {
            refuse!("both X and O have four in a row");
        }
        let filled = first | second;
        let by_count = self.turn(&Position { mine: first, theirs: second, filled });
        let (mine, theirs) = by_count.order(first, second);
        Ok(Position { mine, theirs, filled })
    }

    fn is_position(&self, text: &str) -> bool {
        grid::is_board(text)
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        if self.is_run(text) && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return (0..text.len()).map(|at| &text[at..=at]).collect();
        }
        let mut moves = Vec::new();
        for word in words(text) {
            if self.is_run(word) {
                moves.extend(word.split_inclusive(|_| true));
            } else {
                moves.push(word);
            }
        }
        moves
    }

    fn divider(&self, kind: FileKind) -> Box<dyn Divider> {
        match kind {
            FileKind::Batch => Box::new(ScoredLines::new(self.width)),
            FileKind::Games => Box::new(OnePerLine),
        }
    }

    fn diagram(&self, position: &Position<B>) -> Option<Diagram> {
        Some(picture(self.grid(), &self.contents(position)))
    }
}
