//! A position as its four sets of like pieces, on a board with a gap after every second row. There a
//! step in one direction is the same shift from every square.
//!
//! ```text
//! . 0 . 1 . 2     There is no 6.
//! 3 . 4 . 5 .
//! . 7 . 8 . 9
//! ```

use super::board::Board;
use crate::subsets::members;

/// The squares of such a board.
#[derive(Clone, Copy)]
pub struct Grid {
    /// The squares of a row.
    row: u32,
    pub all: u64,
    /// Where X's men are crowned, and O's.
    pub crowns: [u64; 2],
}

impl Grid {
    pub fn new(board: &Board) -> Grid {
        let padded = |set: u32| members(set.into()).map(|it| 1 << (it + it / board.side)).sum();
        Grid { row: board.side / 2, all: padded(board.all), crowns: board.crowns.map(padded) }
    }

    /// The directions are those of [`Board`]. The result may hold bits that are no squares.
    #[inline(always)]
    fn step(&self, set: u64, direction: usize) -> u64 {
        let shift = self.row + direction as u32 % 2;
        if direction < 2 { set << shift } else { set >> shift }
    }

    /// The pieces that can take, of those that may go in X's directions and in O's.
    #[inline(always)]
    fn takers(&self, facing: [u64; 2], theirs: u64, empty: u64) -> u64 {
        let mut takers = 0;
        for direction in 0..4 {
            let prey = self.step(empty, direction ^ 2) & theirs;
            takers |= self.step(prey, direction ^ 2) & facing[direction / 2];
        }
        takers
    }

    /// The squares on which those pieces would land.
    #[inline(always)]
    fn landings(&self, facing: [u64; 2], theirs: u64, empty: u64) -> u64 {
        let mut landings = 0;
        for direction in 0..4 {
            landings |= self.step(self.step(facing[direction / 2], direction) & theirs, direction);
        }
        landings & empty
    }

    /// The squares on which a piece would be jumped by those.
    #[inline(always)]
    fn exposed(&self, facing: [u64; 2], empty: u64) -> u64 {
        let mut exposed = 0;
        for direction in 0..4 {
            exposed |=
                self.step(facing[direction / 2], direction) & self.step(empty, direction ^ 2);
        }
        exposed
    }
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

#[derive(Clone, Copy)]
pub struct Ending {
    /// X's men, O's men, X's kings and O's kings.
    pub sets: [u64; 4],
    /// 0 if X is to move, and 1 if O is.
    pub turn: usize,
}

/// The mover's pieces and the other's, each as those that may go in X's directions and in O's.
struct Sides {
    mine: [u64; 2],
    theirs: [u64; 2],
    empty: u64,
}

#[inline(always)]
fn either([down, up]: [u64; 2]) -> u64 {
    down | up
}

/// Where a taking piece has got to, and the enemy pieces that are left.
pub type Jumps = Vec<(u32, u64)>;

impl Ending {
    #[inline(always)]
    fn sides(&self, grid: &Grid) -> Sides {
        let [x_men, o_men, x_kings, o_kings] = self.sets;
        let (x, o) = ([x_men | x_kings, x_kings], [o_kings, o_men | o_kings]);
        let (mine, theirs) = if self.turn == 0 { (x, o) } else { (o, x) };
        Sides { mine, theirs, empty: grid.all & !(x[0] | o[1]) }
    }

    /// Whether no two pieces share a square, as only men can.
    #[inline(always)]
    pub fn is_legal(&self) -> bool {
        self.sets[0] & self.sets[1] == 0
    }

    /// The same with the colours exchanged.
    #[inline(always)]
    pub fn exchanged(&self, grid: &Grid) -> Ending {
        let turned = |set: usize| self.sets[set].reverse_bits() >> grid.all.leading_zeros();
        Ending { sets: [turned(1), turned(0), turned(3), turned(2)], turn: 1 - self.turn }
    }

    /// After the mover's piece has gone from one square to another, and some pieces are `taken`.
    #[inline(always)]
    fn after(&self, grid: &Grid, [from, to]: [u64; 2], taken: u64) -> Ending {
        let was_man = (self.sets[0] | self.sets[1]) & from != 0;
        let man = to & all_if(was_man) & !grid.crowns[self.turn % 2];
        let (king, x, left) = (to ^ man, all_if(self.turn == 0), !(from | taken));
        let [x_men, o_men, x_kings, o_kings] = self.sets;
        let sets = [
            x_men & left | man & x,
            o_men & left | man & !x,
            x_kings & left | king & x,
            o_kings & left | king & !x,
        ];
        Ending { sets, turn: 1 - self.turn }
    }

    /// Shows the position after each capture or crowning, or after `all` moves, and counts the rest.
    #[inline(always)]
    pub fn each_move(
        &self,
        grid: &Grid,
        (all, jumps): (bool, &mut Jumps),
        mut visit: impl FnMut(&Ending),
    ) -> u32 {
        let Sides { mine, theirs, empty } = self.sides(grid);
        let theirs = either(theirs);
        let takers = grid.takers(mine, theirs, empty);
        if takers != 0 {
            for start in members(takers) {
                let from = 1 << start;
                let [down, up] = [all_if(mine[0] & from != 0), all_if(mine[1] & from != 0)];
                let mut next = Some((start, theirs));
                while let Some((at, left)) = next {
                    let landings =
                        grid.landings([1 << at & down, 1 << at & up], left, empty | from);
                    if landings == 0 {
                        visit(&self.after(grid, [from, 1 << at], theirs ^ left));
                    }
                    for to in members(landings) {
                        jumps.push((to, left ^ 1 << ((at + to) / 2)));
                    }
                    next = jumps.pop();
                }
            }
            return 0;
        }
        let listed = if all { !0 } else { grid.crowns[self.turn % 2] };
        let pieces = if all { !0 } else { self.sets[0] | self.sets[1] };
        let (mut unlisted, mut any) = (0, 0);
        for direction in 0..4 {
            unlisted += (grid.step(mine[direction / 2], direction) & empty).count_ones();
            any |= grid.step(mine[direction / 2] & pieces, direction) & empty & listed;
        }
        if any != 0 {
            for from in members(either(mine) & pieces).map(|square| 1 << square) {
                let mut targets = 0;
                for direction in 0..4 {
                    targets |= grid.step(mine[direction / 2] & from, direction);
                }
                for to in members(targets & any) {
                    visit(&self.after(grid, [from, 1 << to], 0));
                    unlisted -= 1;
                }
            }
        }
        unlisted
    }

    /// 0 if pieces meet or there is something to take. Otherwise 1; and 1 more if the mover can offer a
    /// piece, as every combination begins; and 2 more for each enemy piece that threatens to take, up to two.
    #[inline(always)]
    pub fn class(&self, grid: &Grid) -> u64 {
        let Sides { mine, theirs, empty } = self.sides(grid);
        let is_quiet = self.is_legal() & (grid.takers(mine, either(theirs), empty) == 0);
        let threats = grid.takers(theirs, either(mine), empty);
        let threats = u64::from(threats != 0) + u64::from(threats & threats.wrapping_sub(1) != 0);
        let (mut reached, mut head_on) = (0, 0);
        for direction in 0..4 {
            let targets = grid.step(mine[1 - direction / 2], direction ^ 2) & empty;
            reached |= targets;
            head_on |= grid.step(theirs[direction / 2], direction) & targets;
        }
        let offers = reached & grid.exposed(theirs, empty) | head_on;
        all_if(is_quiet) & (1 + u64::from(offers != 0) + 2 * threats)
    }

    /// The squares on which one more piece of a set would leave the mover nothing to take.
    #[inline(always)]
    pub fn quiet_with(&self, grid: &Grid, set: usize) -> u64 {
        let Sides { mine, theirs, empty } = self.sides(grid);
        let landings = grid.landings(mine, either(theirs), empty);
        let blocks = all_if(landings & landings.wrapping_sub(1) == 0) & landings;
        let involved = match set % 2 == self.turn {
            true => grid.takers(Ending::facing(set, !0), either(theirs), empty),
            false => grid.exposed(mine, empty),
        };
        (blocks | all_if(landings == 0)) & empty & !involved
    }

    #[inline(always)]
    fn facing(set: usize, pieces: u64) -> [u64; 2] {
        [pieces & all_if(set != 1), pieces & all_if(set != 0)]
    }

    /// For each direction, where pieces of a set would have stepped from.
    #[inline(always)]
    pub fn origins(grid: &Grid, set: usize, pieces: u64) -> [u64; 4] {
        let [down, up] = Ending::facing(set, pieces);
        [grid.step(down, 2), grid.step(down, 3), grid.step(up, 0), grid.step(up, 1)]
    }

    /// Shows the position before each step that the mover's opponent may just have made.
    #[inline(always)]
    pub fn each_unmove(&self, grid: &Grid, mut visit: impl FnMut(&Ending)) {
        let (turn, empty) = (1 - self.turn, self.sides(grid).empty);
        let (mut steps, mut count) = ([0; 32], 0);
        for set in [turn, turn + 2] {
            for to in members(self.sets[set % 4]).map(|square| 1 << square) {
                for from in Ending::origins(grid, set, to) {
                    steps[count % 32] = from | to;
                    count += usize::from(from & empty != 0);
                }
            }
        }
        for &step in &steps[..count] {
            let moved = |set: usize| self.sets[set] ^ step & all_if(self.sets[set] & step != 0);
            visit(&Ending { sets: [moved(0), moved(1), moved(2), moved(3)], turn });
        }
    }
}
