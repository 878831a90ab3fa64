//! A hexagon of hexagons, as a square grid without its top right and bottom left corners.
//!
//! ```text
//!  a1 b1
//! a2 b2 c2
//!  b3 c3
//! ```

use std::ops::Range;

use zermelo_core::{BadInput, Diagram, Player, refuse};

use crate::grid::{self, Grid, Stones};

#[derive(Clone, Copy)]
pub struct Hexagon {
    /// The cells along one edge, with both its corners.
    pub base: u32,
}

impl Hexagon {
    pub const SYMMETRIES: usize = 12;

    pub fn filling(grid: Grid) -> Hexagon {
        Hexagon { base: grid.width.div_ceil(2) }
    }

    pub fn grid(self) -> Grid {
        let across = 2 * self.base - 1;
        Grid { width: across, height: across, numbered_from_top: true }
    }

    /// The columns that have a cell in a row.
    pub fn columns(self, row: u32) -> Range<u32> {
        (row + 1).saturating_sub(self.base)..(row + self.base).min(self.grid().width)
    }

    /// The image of a cell after `symmetry % 6` sixths of a turn, mirrored from number 6 on.
    pub fn image(self, symmetry: usize, column: u32, row: u32) -> (u32, u32) {
        let centre = self.base as i32 - 1;
        let offset = (column as i32 - centre, row as i32 - centre);
        let (x, y) = (0..symmetry % 6).fold(offset, |(x, y), _| (x - y, x));
        let (x, y) = if symmetry < 6 { (x, y) } else { (y, x) };
        ((x + centre) as u32, (y + centre) as u32)
    }

    /// Refuses a square of the grid that is outside the hexagon.
    pub fn check_cell(self, column: u32, row: u32) -> Result<(), BadInput> {
        let columns = self.columns(row);
        if !columns.contains(&column) {
            let [name, first, last] = [column, columns.start, columns.end - 1]
                .map(|column| self.grid().write_square(column, row));
            refuse!("{name} is off the board; its row runs from {first} to {last}");
        }
        Ok(())
    }

    /// The hexagon's part of a picture of the whole grid.
    pub fn crop(self, mut whole: Diagram) -> Diagram {
        for (row, cells) in (0..).zip(&mut whole.rows) {
            let columns = self.columns(row);
            *cells = cells[columns.start as usize..columns.end as usize].to_vec();
        }
        Diagram { hexagonal: true, ..whole }
    }

    /// Reads rows joined by `/`, each bare or padded with `#` to the width of the grid, and then
    /// perhaps who moves.
    pub fn read_stones(self, text: &str, stones: Stones) -> Result<Option<Player>, BadInput> {
        let (base, across) = (self.base, self.grid().width as usize);
        let mut words = text.split_whitespace();
        let rows: Vec<&str> = words.next().unwrap_or("").split('/').collect();
        if rows.len() != across {
            let found = rows.len();
            refuse!("base {base} needs {across} rows joined by \"/\", but it has {found}");
        }

        for (row, padded) in (0..).zip(rows) {
            let (letters, columns, number) = (padded.trim_matches('#'), self.columns(row), row + 1);
            for ((place, column), letter) in (1..).zip(columns.clone()).zip(letters.chars()) {
                match grid::read_cell(letter) {
                    Some(Some(side)) => stones(side, column, row),
                    Some(None) => {}
                    None => refuse!(
                        "cell {place} of row {number} from the top is {letter:?}, not X, O or \".\""
                    ),
                }
            }
            let (found, due) = (letters.chars().count(), columns.len());
            if found != due {
                refuse!("row {number} from the top has {found} cells, not {due}");
            } else if ![due, across].contains(&padded.len()) {
                let length = padded.len();
                refuse!("row {number} from the top is padded to {length} cells, not {across}");
            }
        }
        grid::read_turn(words)
    }
}
