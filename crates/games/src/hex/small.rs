//! A board that fits one word.

use crate::bits::Bits;
use crate::grid::Grid;
use crate::links::{self, Graph};
use crate::placing::bit;

/// X's stones, and O's.
pub type Stones = [u64; 2];

/// The steps to a cell's neighbours, as (columns, rows), in order round it.
const WAYS: [(i32, i32); 6] = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];

pub struct Small {
    cells: u64,
    /// For each way, the turn to the right that brings a cell's neighbour to it, and the cells that
    /// have one.
    steps: [(u32, u64); 6],
    /// For each player and way, the cells from which that way leaves the board by its edge.
    pub rims: [[u64; 6]; 2],
    /// The cells along each player's two edges.
    pub edges: [[u64; 2]; 2],
    neighbours: [u64; 64],
    bridged: [u64; 64],
}

impl Small {
    pub fn new(grid: Grid, edges: [[u64; 2]; 2]) -> Small {
        let select = |way: usize, wanted: &dyn Fn(bool, bool) -> bool| {
            let (across, down) = WAYS[way];
            let leaves = |at: u32, step, length| at.wrapping_add_signed(step) >= length;
            let is_wanted = |&(x, y): &(u32, u32)| {
                wanted(leaves(y, down, grid.height), leaves(x, across, grid.width))
            };
            u64::from_cells(grid.squares().filter(is_wanted).map(|(x, y)| bit(grid, x, y)))
        };
        let step = |way: usize| {
            let bits = WAYS[way].0 + WAYS[way].1 * (grid.width as i32 + 1);
            (bits.rem_euclid(64) as u32, select(way, &|by_x, by_o| !by_x && !by_o))
        };
        let mut board = Small {
            cells: select(0, &|_, _| true),
            steps: std::array::from_fn(step),
            rims: [
                std::array::from_fn(|way| select(way, &|by_x, _| by_x)),
                std::array::from_fn(|way| select(way, &|_, by_o| by_o)),
            ],
            edges,
            neighbours: [0; 64],
            bridged: [0; 64],
        };
        board.neighbours = std::array::from_fn(|cell| board.around(1 << cell));
        board.bridged = links::bridges(&board.neighbours);
        board
    }

    #[inline]
    pub fn empty(&self, [first, second]: Stones) -> u64 {
        self.cells & !(first | second)
    }

    /// The cells whose neighbour this way is in `set`.
    #[inline]
    pub fn before(&self, set: u64, way: usize) -> u64 {
        let (turn, inside) = self.steps[way];
        set.rotate_right(turn) & inside
    }

    #[inline]
    fn around(&self, set: u64) -> u64 {
        (0..6).fold(0, |all, way| all | self.before(set, way))
    }
}

impl Graph for Small {
    #[inline]
    fn reach(&self, mut reached: u64, stones: u64) -> u64 {
        loop {
            let further = reached | self.around(reached & stones);
            if further == reached {
                return reached;
            }
            reached = further;
        }
    }

    #[inline]
    fn neighbours(&self) -> &[u64; 64] {
        &self.neighbours
    }

    #[inline]
    fn bridged(&self) -> &[u64; 64] {
        &self.bridged
    }
}
