//! The rules of a placement game, as its caller gives them.

/// A set of cells, a bit for each.
pub type Cells = u128;

/// The rules of a game on at most 128 cells, which the last move wins.
pub struct PlacementRules {
    /// The column and the row of each cell, in reading order.
    pub spots: Vec<(i32, i32)>,
    /// Those of each cell. Each of two neighbours must name the other.
    pub neighbours: Vec<Cells>,
    /// X's, and O's.
    pub moves: [Moves; 2],
    /// Whether every group must keep a liberty, as in NoGo. Then both sides must put one stone
    /// anywhere, and shun nothing.
    pub needs_liberties: bool,
}

/// What one side may put on empty cells.
#[derive(Clone, PartialEq)]
pub struct Moves {
    /// The cells that each move would fill, sorted.
    pub figures: Vec<Cells>,
    /// The cells that it may use.
    pub room: Cells,
    /// Whether a new piece may not lie beside one of the mover's.
    pub shuns_own: bool,
    /// The same for the opponent's.
    pub shuns_enemy: bool,
}

impl PlacementRules {
    /// Whether both sides have the same moves, whatever has been played.
    pub(crate) fn is_impartial(&self) -> bool {
        let [first, second] = &self.moves;
        !self.needs_liberties && first == second && first.shuns_own == first.shuns_enemy
    }
}
