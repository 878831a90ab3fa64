//! A board as a game describes it for drawing.

use crate::Player;

/// What stands on a cell.
pub type Cell = Option<Player>;

/// The layout and contents of a board, which has either `rows` of cells or `pits`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagram {
    /// The cells, from the top row down.
    pub rows: Vec<Vec<Cell>>,
    /// The row, column and letter of each cell that shows neither `X`, `O` nor `.`, such as a hole.
    pub marks: Vec<(usize, usize, char)>,
    /// The row, column and look of each piece that is nobody's. Text shows it by its mark.
    pub neutrals: Vec<(usize, usize, Neutral)>,
    /// The name of each column.
    pub column_names: Vec<String>,
    /// The name of each row from the top, or none if moves don't name rows.
    pub row_names: Vec<String>,
    /// Whether the cells are hexagons. Rows of one length make a rhombus, each half a cell to the
    /// right of the one above. Rows of different lengths are centred, and their columns run down
    /// to the left.
    pub hexagonal: bool,
    /// The name and contents of each pit of a mancala: X's and then O's, in the order of sowing.
    pub pits: [Vec<(String, String)>; 2],
    /// What X and O have captured, if the mancala has stores.
    pub stores: Option<[String; 2]>,
    /// What the board doesn't show, such as stones in hand.
    pub caption: Option<String>,
    /// How a picture shows the board and its pieces.
    pub look: Look,
    /// The lines of a board whose pieces stand on points, each from one row and column to another.
    pub lines: Vec<[(usize, usize); 2]>,
}

/// How a picture shows a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// Stones on cells. A mark on a stone is its kind.
    #[default]
    Plain,
    /// Stones on the crossings of a grid, with X black.
    Go,
    /// Discs on a chequered board, with X dark. A marked disc is a king.
    Checkers,
    /// Chessmen on a chequered board, with X white. Each has its letter in FEN as a mark.
    Chess,
    /// Crosses and noughts.
    Noughts,
    /// Discs on green baize, with X black.
    Othello,
    /// Discs in an upright rack, with X red and O yellow.
    Rack,
    /// A rhombus whose top and bottom are X's and red. The other sides are O's and blue.
    Hex,
    /// A hexagon whose corners and edges stand out, with X black.
    Havannah,
    /// Queens on a chequered board, with X white. A hole is an arrow.
    Amazons,
    /// A hole is a covered square. X's dominoes stand upright, and each of the `lines` is a domino.
    Dominoes,
    /// The marks `T` and `F` are X's toads and O's frogs.
    Toads,
    /// Each digit in a pit is a bead: 0 is a stone, and any other is a gem of that worth.
    Beads,
    /// X's `pits` are heaps of counters, from which either side takes. A move is a heap's name and
    /// a count.
    Heaps,
    /// Dots and Boxes. The dots have the mark `+`, and the sides lie between them.
    Boxes,
}

/// How a picture shows a piece that is nobody's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neutral {
    /// It fills its cell, or draws the side of a box.
    Block,
    /// A stone with its mark. Each number has its own colour.
    Stone(u8),
    /// A piece as in Quarto. From the lowest bit up, it is small, white, square and hollow.
    Traits(u8),
}

impl Diagram {
    /// The letter of each cell in a row.
    pub fn letters(&self, row: usize) -> Vec<char> {
        let mut letters: Vec<char> =
            self.rows[row].iter().map(|cell| cell.map_or('.', Player::letter)).collect();
        for &(_, column, letter) in self.marks.iter().filter(|mark| mark.0 == row) {
            letters[column] = letter;
        }
        letters
    }
}
