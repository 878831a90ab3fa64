//! Which cells a model looks at together: blocks, and each cell with its neighbours.

use crate::board::{Board, COMPASS, ORTHOGONAL, Spot, tidy};
use crate::mask::{Bits, Cell, cells_of};

/// No tuple has more cells.
pub const MAX_LENGTH: usize = 6;

/// The columns and rows of blocks. The first list whose blocks are small enough is used.
const BLOCKS: [&[Spot]; 3] = [&[(3, 2), (2, 3)], &[(2, 2)], &[(2, 1), (1, 2)]];

/// Tuples of at most `length` cells, none of which lies within another.
pub fn tuples(board: &Board, length: usize) -> Vec<Vec<Cell>> {
    let fits = |sizes: &&[Spot]| sizes.iter().all(|(across, down)| across * down <= length as i32);
    let mut all: Vec<Vec<Cell>> = Vec::new();
    for &(across, down) in BLOCKS.into_iter().find(fits).unwrap_or_default() {
        for row in 0..board.height as i32 {
            for column in 0..board.width as i32 {
                let spots = (0..across * down).map(|n| (column + n % across, row + n / across));
                all.push(spots.filter_map(|spot| board.cell_at(spot)).collect());
            }
        }
    }
    let is_square = !board.is_hexagonal() && !board.is_graph();
    for (cell, around) in (0..).zip(board.neighbours(if is_square { ORTHOGONAL } else { COMPASS }))
    {
        all.push(cells_of(around | Bits::bit(cell)).collect());
    }
    all.retain(|cells| (2..=length).contains(&cells.len()));
    let all = tidy(all);
    let lies_in = |cells: &[Cell], other: &[Cell]| {
        cells.len() < other.len() && cells.iter().all(|cell| other.contains(cell))
    };
    all.iter().filter(|cells| !all.iter().any(|other| lies_in(cells, other))).cloned().collect()
}

/// What tuples share if they differ only in where they lie.
pub fn shape(board: &Board, cells: &[Cell]) -> Vec<Spot> {
    let (left, top) = board.spot(cells[0]);
    cells.iter().map(|&cell| board.spot(cell)).map(|(x, y)| (x - left, y - top)).collect()
}
