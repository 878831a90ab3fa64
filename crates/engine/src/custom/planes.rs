//! A board as planes of numbers, for a program that learns from positions.

use std::collections::BTreeMap;

use zermelo_core::{Diagram, Look, Player};

use crate::{Error, Game, Setup};

/// The marks of holes, gaps, and the lines between points.
const OFF_THE_BOARD: &str = "# -|/\\";

/// A board as grids of one size, each from its top row down.
///
/// | Plane | Holds |
/// |---|---|
/// | `X`, `O` | 1 for each of that player's pieces. In a mancala the grid is one row: the counts in the player's pits, in the order of sowing, and then in the store. |
/// | `X to move` | 1 everywhere, if X moves |
/// | `#` | 1 for each cell that is no part of the board, or is a hole |
/// | Any other letter | 1 for each piece that the board shows by that letter. In chess and checkers it is a kind, such as `K`, of either side. |
///
/// Rows of different lengths, as on a hexagon, keep their cells in the board's own columns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Planes {
    /// The rows of each grid.
    pub height: usize,
    /// The columns of each grid.
    pub width: usize,
    /// Each plane that is not all zeros, under its name.
    pub grids: BTreeMap<String, Vec<u8>>,
}

impl Planes {
    fn set(&mut self, name: impl ToString, row: usize, column: usize, number: u8) {
        if number > 0 {
            let grid = self.grids.entry(name.to_string());
            grid.or_insert_with(|| vec![0; self.height * self.width])[row * self.width + column] =
                number;
        }
    }

    fn of_cells(diagram: &Diagram) -> Option<Planes> {
        let (height, width) = (diagram.rows.len(), diagram.rows.iter().map(Vec::len).max()?);
        let mut planes = Planes { height, width, grids: BTreeMap::new() };
        // The short rows of a hexagon's lower half have lost their first columns.
        let longest = diagram.rows.iter().position(|row| row.len() == width)?;
        let indent = |row: usize| if row > longest { width - diagram.rows[row].len() } else { 0 };
        for (row, cells) in diagram.rows.iter().enumerate() {
            for column in 0..width {
                match column.checked_sub(indent(row)).and_then(|index| cells.get(index)) {
                    Some(Some(owner)) => planes.set(owner, row, column, 1),
                    Some(None) => {}
                    None => planes.set('#', row, column, 1),
                }
            }
        }
        for &(row, index, mark) in &diagram.marks {
            let name = match (diagram.rows[row][index], diagram.look) {
                (None, _) if OFF_THE_BOARD.contains(mark) => '#',
                (Some(_), Look::Checkers) => 'K',
                (Some(_), Look::Chess) => mark.to_ascii_uppercase(),
                _ => mark,
            };
            planes.set(name, row, indent(row) + index, 1);
        }
        Some(planes)
    }

    fn of_pits(diagram: &Diagram) -> Option<Planes> {
        let width = diagram.pits[0].len() + usize::from(diagram.stores.is_some());
        let mut planes = Planes { height: 1, width, grids: BTreeMap::new() };
        for owner in [Player::First, Player::Second] {
            let pits = diagram.pits[owner as usize].iter().map(|(_, beads)| beads);
            let store = diagram.stores.as_ref().map(|stores| &stores[owner as usize]);
            for (column, beads) in pits.chain(store).enumerate() {
                planes.set(owner, 0, column, beads.parse().ok()?);
            }
        }
        Some(planes)
    }
}

impl Game {
    /// The board of a position as planes, if the game has a board of cells, or of pits that hold
    /// counts. What a picture of the board doesn't show, such as a ko or a right to castle, is
    /// left out.
    ///
    /// ```
    /// use zermelo::{Game, Setup};
    ///
    /// let planes = Game::new("connect4:3x2")?.planes(&Setup::start().play("221"))?.unwrap();
    /// assert_eq!(planes.grids["X"], [0, 0, 0, 1, 1, 0]);
    /// assert_eq!(planes.grids["O"], [0, 1, 0, 0, 0, 0]);
    /// assert!(!planes.grids.contains_key("X to move"));
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn planes(&self, setup: &Setup) -> Result<Option<Planes>, Error> {
        let (rules, key) = (self.rules(), self.unless_faulty(self.key_at(setup))?);
        let mut planes = self.rules.board(&key).and_then(|diagram| match diagram.look {
            Look::Beads | Look::Heaps => None,
            _ if diagram.rows.is_empty() => Planes::of_pits(&diagram),
            _ => Planes::of_cells(&diagram),
        });
        if let (Some(planes), Player::First) = (&mut planes, rules.node(&key).turn) {
            planes.grids.insert("X to move".into(), vec![1; planes.height * planes.width]);
        }
        self.unless_faulty(Ok(planes))
    }
}
