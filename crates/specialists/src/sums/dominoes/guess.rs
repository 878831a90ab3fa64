//! A linear guess at the mean of a board. It only orders moves, and chooses whose cut to work on.
//!
//! The guess adds a weight for each window of three squares by three, and one for each domino that
//! fits into a run. A window can't tell whether a long run is odd or even, which is worth almost half a move.

use std::array::from_fn;

use smallvec::SmallVec;
use zermelo_core::Player;
use zermelo_core::simd::Simd;
use zermelo_games::shared::{Bits, DominoView, Frame};

use super::board::Board;

/// The kinds of run that [`flat_moves`] counts.
pub const RUNS: usize = 3;

/// What the mover gains by each of those, and then by each of the [`shapes`], where a move is a `UNIT`.
/// `cargo test -p zermelo-specialists fit -- --ignored` finds them.
pub const WEIGHTS: [i8; 69] = [
    47, 58, 27, 1, -3, -1, -4, 0, 2, -6, -1, 4, 2, -1, -1, -4, -3, -6, -10, -3, 2, -2, -5, 5, 0,
    -4, 6, -3, -9, -5, -10, -2, -3, 1, 2, 0, -2, 1, -5, 1, 1, 2, 4, 5, 1, -4, -6, -5, -3, -7, 3, 3,
    -4, -5, -6, -5, -8, 7, 0, 6, -1, -7, -5, -3, 0, 6, 3, 0, 1,
];

/// The empty squares, on the mover's board and on the opponent's.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub boards: [&'a Board; 2],
    pub empty: [u128; 2],
}

/// The square where an upright domino starts, and what the move adds to the guess.
#[derive(Clone, Copy)]
pub struct Move {
    pub start: u32,
    pub gain: i32,
}

pub type Moves = SmallVec<[Move; 64]>;

pub struct Guesser {
    runs: [i32; RUNS],
    windows: [i8; 512],
}

impl<'a> Sides<'a> {
    /// The squares of the mover's domino, on each board.
    #[inline(always)]
    pub fn domino(&self, start: u32) -> [u128; 2] {
        let board = self.boards[0];
        [(1 | 1 << board.frame().width) << start, 3 << board.turned(start)]
    }

    #[inline(always)]
    pub fn passed(self) -> Sides<'a> {
        Sides { boards: [self.boards[1], self.boards[0]], empty: [self.empty[1], self.empty[0]] }
    }

    #[inline(always)]
    pub fn after(self, start: u32) -> Sides<'a> {
        let [upright, flat] = self.domino(start);
        Sides { empty: [self.empty[0] ^ upright, self.empty[1] ^ flat], ..self }.passed()
    }

    /// The mover's moves that take a square from the opponent.
    #[inline(always)]
    pub fn contested(&self) -> u128 {
        let (frame, empty) = (self.boards[0].frame(), self.empty[0]);
        let exposed = frame.east(empty) | frame.west(empty);
        DominoView::new(frame, Player::First).starts(empty) & (exposed | frame.north(exposed))
    }

    /// The mover's lead in each kind of run.
    #[inline(always)]
    pub fn leads(&self) -> [i32; RUNS] {
        let theirs = flat_moves(self.boards[0].frame(), self.empty[0]);
        let mine = flat_moves(self.boards[1].frame(), self.empty[1]);
        from_fn(|kind| mine[kind] - theirs[kind])
    }

    /// Shows each window that overlaps the mover's board, as three rows of three bits.
    #[inline(always)]
    pub fn windows(&self, mut visit: impl FnMut(usize)) {
        let (frame, mut rows) = (self.boards[0].frame(), [0; 3]);
        for row in 0..frame.height + 2 {
            let last = if row < frame.height { frame.row(self.empty[0], row) } else { 0 };
            rows = [rows[1], rows[2], last << 2];
            let [mut top, mut middle, mut bottom] = rows;
            while top | middle | bottom != 0 {
                visit((top & 7 | (middle & 7) << 3 | (bottom & 7) << 6) as usize);
                (top, middle, bottom) = (top >> 1, middle >> 1, bottom >> 1);
            }
        }
    }
}

/// How many flat dominoes fit together: anywhere, where no upright one can reach, and above another.
#[inline(always)]
fn flat_moves(frame: &Frame<u128>, empty: u128) -> [i32; RUNS] {
    const EVEN: u128 = u128::MAX / 3;
    let (above, below) = (frame.north(empty), frame.south(empty));
    let packed = |squares: u128| {
        let starts = squares & frame.west(squares);
        // A carry clears each run that begins on an even bit.
        let odd_runs = starts & (starts + (starts & !(starts << 1) & EVEN));
        (starts & (odd_runs ^ EVEN)).count() as i32
    };
    [packed(empty), packed(empty & !(above | below)), packed(empty & above)]
}

/// For each window, the index of its weight, and a sign. Reflections share a weight, and to exchange
/// rows and columns negates it.
pub fn shapes() -> [(usize, i8); 512] {
    let upturned = |window: usize| window >> 6 | window & 0o70 | (window & 7) << 6;
    let mirrored = |window: usize| window >> 2 & 0o111 | window & 0o222 | (window & 0o111) << 2;
    let turned = |window: usize| {
        window & 0o421
            | (window & 0o42) << 2
            | window >> 2 & 0o42
            | (window & 4) << 4
            | window >> 4 & 4
    };
    let least = |it: usize| it.min(upturned(it)).min(mirrored(it)).min(upturned(mirrored(it)));
    let (mut shapes, mut next) = ([(0, 0); 512], RUNS);
    for window in 0..512 {
        let (same, opposite) = (least(window), least(turned(window)));
        if opposite < same {
            shapes[window] = (shapes[opposite].0, -1);
        } else if same < window {
            shapes[window] = shapes[same];
        } else if same < opposite {
            (shapes[window], next) = ((next, 1), next + 1);
        }
    }
    shapes
}

/// Brings the move that gains most to the front.
#[inline(always)]
pub fn select(moves: &mut [Move]) -> Option<Move> {
    let best = (0..moves.len()).min_by_key(|&it| -moves[it].gain)?;
    moves.swap(0, best);
    Some(moves[0])
}

impl Guesser {
    pub fn new(weights: &[i8]) -> Guesser {
        let windows = shapes().map(|(index, sign)| weights[index] * sign);
        Guesser { runs: from_fn(|kind| weights[kind].into()), windows }
    }

    #[inline(always)]
    fn of_runs(&self, sides: &Sides) -> i32 {
        sides.leads().into_iter().zip(self.runs).map(|(lead, weight)| lead * weight).sum()
    }

    #[inline(always)]
    fn of_window(&self, window: usize) -> i32 {
        self.windows[window % 512].into()
    }

    /// The guess, for the mover.
    #[inline(always)]
    pub fn mean(&self, sides: &Sides) -> i32 {
        let mut mean = self.of_runs(sides);
        sides.windows(|window| mean += self.of_window(window));
        mean
    }

    /// Lists some moves with their gains.
    #[inline(never)]
    pub fn list<S: Simd>(&self, simd: S, sides: &Sides, starts: u128, to: &mut Moves) {
        simd.run(
            #[inline(always)]
            || self.list_here(sides, starts, to),
        );
    }

    /// A board with an upright move has two rows, so a row and its margins fit one word.
    #[inline(always)]
    fn list_here(&self, sides: &Sides, starts: u128, to: &mut Moves) {
        let (frame, before) = (sides.boards[0].frame(), self.of_runs(sides));
        let line = |row| if row < frame.height { frame.row(sides.empty[0], row) as u64 } else { 0 };
        let mut rows = [0, 0, 0, line(0) << 2, line(1) << 2, line(2) << 2];
        for row in 0..frame.height - 1 {
            rows = [rows[1], rows[2], rows[3], rows[4], rows[5], line(row + 3) << 2];
            for column in (frame.row(starts, row) as u64).cells() {
                let start = frame.square(column, row);
                let mut gain = -self.of_runs(&sides.after(start)) - before;
                for left in 0..3 {
                    let three = |row: u64| (row >> (column + left)) as usize & 7;
                    let old = rows.iter().rfold(0, |strip, &row| strip << 3 | three(row));
                    let new = old ^ 0o4400 >> left;
                    for top in [0, 3, 6, 9] {
                        gain += self.of_window(new >> top) - self.of_window(old >> top);
                    }
                }
                to.push(Move { start, gain });
            }
        }
    }
}
