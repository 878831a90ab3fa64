//! The dark squares, as PDN numbers them less one, and the moves on them.
//!
//! ```text
//! . 0 . 1 . 2     X, who is Black, moves down
//! 3 . 4 . 5 .
//! . 6 . 7 . 8
//! ```

use std::ops::ControlFlow;

use zermelo_core::Player;

use crate::subsets::members;

/// A set of squares.
pub type Squares = u32;

/// The steps in rows and columns. The first two are X's forward, and opposites differ by 2.
const DIRECTIONS: [(i32, i32); 4] = [(1, -1), (1, 1), (-1, 1), (-1, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// X's pieces, and O's.
    pub sides: [Squares; 2],
    pub kings: Squares,
    pub turn: Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Squares,
    pub to: Squares,
    pub taken: Squares,
    /// The direction of each jump in two bits, the last lowest.
    pub jumps: u32,
}

impl Position {
    #[inline(always)]
    pub fn mine(&self) -> Squares {
        self.sides[self.turn as usize]
    }

    #[inline(always)]
    pub fn theirs(&self) -> Squares {
        self.sides[!self.turn as usize]
    }

    /// The mover's pieces that may go in a direction.
    #[inline(always)]
    pub fn facing(&self, direction: usize) -> Squares {
        self.mine() & if direction / 2 == self.turn as usize { !0 } else { self.kings }
    }
}

#[derive(Clone, Copy)]
pub struct Board {
    pub side: u32,
    pub squares: u32,
    pub all: Squares,
    /// Where X's men are crowned, and O's.
    pub crowns: [Squares; 2],
    /// For each direction, in even rows and in odd: the squares that can step, and by how many bits.
    steps: [[(Squares, u32); 2]; 4],
}

impl Board {
    pub fn new(side: u32) -> Board {
        let (squares, row) = (side * side / 2, (1 << (side / 2)) - 1);
        let (all, crowns) = (u32::MAX >> (32 - squares), [row << (squares - side / 2), row]);
        let mut board = Board { side, squares, all, crowns, steps: [[(0, 0); 2]; 4] };
        for from in 0..squares {
            let (row, column) = board.cell(from);
            for (direction, (down, right)) in DIRECTIONS.into_iter().enumerate() {
                let next = row.checked_add_signed(down).zip(column.checked_add_signed(right));
                if let Some(to) = next.and_then(|(row, column)| board.square(row, column)) {
                    let (set, shift) = &mut board.steps[direction][row as usize % 2];
                    (*set, *shift) = (*set | 1 << from, to.wrapping_sub(from) % 32);
                }
            }
        }
        board
    }

    /// The row and column of a square.
    #[inline(always)]
    pub fn cell(&self, square: u32) -> (u32, u32) {
        let row = 2 * square / self.side;
        (row, 2 * square % self.side + 1 - row % 2)
    }

    pub fn square(&self, row: u32, column: u32) -> Option<u32> {
        let is_dark = row < self.side && column < self.side && (row + column) % 2 == 1;
        is_dark.then_some((row * self.side + column) / 2)
    }

    /// How many men a side starts with.
    pub fn men(&self) -> u32 {
        (self.squares - self.side) / 2
    }

    /// The squares as the other side sees them.
    #[inline(always)]
    pub fn turned(&self, set: Squares) -> Squares {
        set.reverse_bits() >> (32 - self.squares)
    }

    #[inline(always)]
    pub fn step(&self, set: Squares, direction: usize) -> Squares {
        let [(even, even_shift), (odd, odd_shift)] = self.steps[direction];
        (set & even).rotate_left(even_shift) | (set & odd).rotate_left(odd_shift)
    }

    #[inline(always)]
    pub fn empty(&self, position: &Position) -> Squares {
        self.all & !(position.sides[0] | position.sides[1])
    }

    /// The mover's pieces that can take.
    #[inline(always)]
    pub fn takers(&self, position: &Position) -> Squares {
        let mut takers = 0;
        for direction in 0..4 {
            let prey = self.step(self.empty(position), direction ^ 2) & position.theirs();
            takers |= self.step(prey, direction ^ 2) & position.facing(direction);
        }
        takers
    }

    /// Where the mover's pieces can step in a direction.
    #[inline(always)]
    pub fn targets(&self, position: &Position, direction: usize) -> Squares {
        self.step(position.facing(direction), direction) & self.empty(position)
    }

    #[inline(always)]
    pub fn count_steps(&self, position: &Position) -> u32 {
        let mut count = 0;
        for direction in 0..4 {
            count += self.targets(position, direction).count_ones();
        }
        count
    }

    /// Shows the mover's steps.
    #[inline(always)]
    pub fn each_step<B>(
        &self,
        position: &Position,
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for direction in 0..4 {
            let origins = self.step(self.empty(position), direction ^ 2);
            for square in members((origins & position.facing(direction)).into()) {
                let from = 1 << square;
                visit(Move { from, to: self.step(from, direction), taken: 0, jumps: 0 })?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Shows every way for these pieces to take, each as far as it goes.
    #[inline(always)]
    pub fn each_capture<B>(
        &self,
        position: &Position,
        takers: Squares,
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for from in members(takers.into()).map(|square| 1 << square) {
            self.jump_on(position, Move { from, to: from, taken: 0, jumps: 0 }, &mut visit)?;
        }
        ControlFlow::Continue(())
    }

    fn jump_on<B>(
        &self,
        position: &Position,
        mv: Move,
        visit: &mut dyn FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut is_over = true;
        for direction in (0..4).filter(|&direction| position.facing(direction) & mv.from != 0) {
            let prey = self.step(mv.to, direction) & position.theirs() & !mv.taken;
            let to = self.step(prey, direction) & (self.empty(position) | mv.from);
            if to != 0 {
                is_over = false;
                let (taken, jumps) = (mv.taken | prey, mv.jumps << 2 | direction as u32);
                self.jump_on(position, Move { to, taken, jumps, ..mv }, visit)?;
            }
        }
        if is_over { visit(mv) } else { ControlFlow::Continue(()) }
    }

    #[inline(always)]
    pub fn play(&self, position: &Position, Move { from, to, taken, .. }: Move) -> Position {
        let Position { sides, kings, turn } = *position;
        let (mine, theirs) = (sides[turn as usize] & !from | to, sides[!turn as usize] ^ taken);
        let crowned = if kings & from == 0 { to & self.crowns[turn as usize] } else { to };
        let sides = if turn == Player::First { [mine, theirs] } else { [theirs, mine] };
        Position { sides, kings: kings & !(from | taken) | crowned, turn: !turn }
    }
}
