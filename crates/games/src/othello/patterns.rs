//! An evaluation by patterns, after Michael Buro's Logistello.
//!
//! A *shape* is a few squares, such as an edge. Its discs, read as a number in base 3, choose a
//! weight, and the evaluation is the sum of the weights over every image of every shape. Each image
//! has a lane, so that a move changes all the numbers with a few vector additions.
//!
//! A file of weights, which `training` makes, has a table of signed bytes for each stage:
//!
//! ```text
//! | shape 0 | shape 1 | the other shapes, the count of moves, the count of empty squares |
//! ```
//!
//! Each of those three parts is read through a window of 2¹⁶ bytes, which no lane can leave. Zeros
//! at the end of the file make room for the last.

use std::borrow::Cow;

use crate::bits::Bits;
use crate::grid::Grid;

/// Evaluations are in this part of a disc.
pub const DISC: i32 = 8;

pub const WINDOW: usize = 1 << 16;

/// The most empty squares of each stage.
pub const STAGES: [u32; 8] = [8, 12, 16, 20, 25, 31, 40, 60];

const LANES: usize = 48;

/// The lanes of shape 0 end here, then those of shape 1, and then those that are used.
const ENDS: [usize; 3] = [4, 12, 42];

type Lanes = [u16; LANES];

/// The squares of each shape, as (column, row).
fn shapes(side: u32) -> Vec<Vec<(u32, u32)>> {
    let row = |row| (0..side).map(move |column| (column, row));
    let block = |width, height| (0..width * height).map(move |at| (at % width, at / width));
    let diagonal = |short: u32| (0..side - short).map(move |at| (at + short, at));
    let mut shapes = vec![
        row(0).chain([(1, 1), (side - 2, 1)]).collect(),
        block(side / 2 + 1, 2).collect(),
        block(3, 3).collect(),
        row(1).collect(),
        row(2).collect(),
        // On 6x6 the fourth row is the third again.
        if side == 8 { row(3).collect() } else { block(4, 2).map(|(x, y)| (x + 1, y)).collect() },
    ];
    shapes.extend((0..4).map(|short| diagonal(short).collect()));
    shapes
}

/// The numbers of a position: the sum of the place values of the mover's discs in each lane, and
/// that of the opponent's.
#[derive(Clone, Copy)]
pub struct Reading {
    mine: Lanes,
    theirs: Lanes,
}

/// The shapes of one board, and their weights.
pub struct Patterns {
    /// For each square, its place value in each lane.
    places: Box<[Lanes; 64]>,
    /// Where each lane's shape begins in its window.
    starts: Lanes,
    /// Where the weights for the count of moves, and for that of empty squares, begin in theirs.
    counts: [u16; 2],
    /// Where each window begins in a stage, and where the stage ends.
    windows: [usize; 4],
    /// By the number of empty squares.
    stages: [u8; 64],
    pub weights: Cow<'static, [u8]>,
}

#[inline(always)]
fn add(a: &Lanes, b: &Lanes) -> Lanes {
    let mut sum = *a;
    for lane in 0..LANES {
        sum[lane] = sum[lane].wrapping_add(b[lane]);
    }
    sum
}

#[inline(always)]
fn subtract(a: &Lanes, b: &Lanes) -> Lanes {
    let mut rest = *a;
    for lane in 0..LANES {
        rest[lane] = rest[lane].wrapping_sub(b[lane]);
    }
    rest
}

/// The squares of a shape under each of the board's symmetries.
fn images(grid: Grid, shape: &[(u32, u32)]) -> impl Iterator<Item = Vec<u32>> {
    (0..grid.symmetries()).map(move |symmetry| {
        let image = |&(column, row): &(u32, u32)| grid.image(symmetry, column, row);
        shape.iter().map(image).map(|(column, row)| super::bit(column, row)).collect()
    })
}

impl Patterns {
    pub fn trained(grid: Grid) -> Option<Patterns> {
        let weights: &[u8] = match (grid.width, grid.height) {
            (6, 6) => include_bytes!("weights-6.bin"),
            (8, 8) => include_bytes!("weights-8.bin"),
            _ => return None,
        };
        Some(Patterns::new(grid, weights.into()))
    }

    pub fn new(grid: Grid, weights: Cow<'static, [u8]>) -> Patterns {
        let (mut places, mut starts) = (Box::new([[0; LANES]; 64]), [0; LANES]);
        let (mut lane, mut windows, mut end) = (0, [0; 4], 0);
        for (number, shape) in shapes(grid.width).iter().enumerate() {
            if number < 3 {
                windows[number] = end;
            }
            let mut seen = Vec::new();
            for image in images(grid, shape) {
                let squares = u64::from_cells(image.iter().copied());
                if !seen.contains(&squares) {
                    seen.push(squares);
                    for (digit, square) in (0..).zip(image) {
                        places[square as usize][lane] = 3u16.pow(digit);
                    }
                    starts[lane] = (end - windows[number.min(2)]) as u16;
                    lane += 1;
                }
            }
            end += 3usize.pow(shape.len() as u32);
        }
        debug_assert_eq!(lane, ENDS[2]);
        let counts = [0, 64].map(|after| (end - windows[2] + after) as u16);
        windows[3] = end + 128;
        let stage =
            |empty: usize| STAGES.iter().filter(|&&most| most < empty.min(60) as u32).count();
        let stages = std::array::from_fn(|empty| stage(empty) as u8);
        Patterns { places, starts, counts, windows, stages, weights }
    }

    #[inline(always)]
    fn sum(&self, squares: u64) -> Lanes {
        let mut sum = [0; LANES];
        for square in squares.cells() {
            sum = add(&sum, &self.places[square as usize % 64]);
        }
        sum
    }

    #[inline(always)]
    pub fn read(&self, mine: u64, theirs: u64) -> Reading {
        Reading { mine: self.sum(mine), theirs: self.sum(theirs) }
    }

    /// After the mover plays `square` and flips `flips`.
    #[inline(always)]
    pub fn after(&self, reading: &Reading, square: u32, flips: u64) -> Reading {
        let flipped = self.sum(flips);
        let placed = add(&reading.mine, &self.places[square as usize % 64]);
        Reading { mine: subtract(&reading.theirs, &flipped), theirs: add(&placed, &flipped) }
    }

    /// The place of each weight of a position in its window.
    #[inline(always)]
    fn numbers(&self, reading: &Reading) -> Lanes {
        add(&add(&reading.mine, &self.starts), &add(&reading.theirs, &reading.theirs))
    }

    #[inline(always)]
    pub fn stage(&self, empty: u32) -> Stage<'_> {
        let start = usize::from(self.stages[empty as usize % 64]) * self.windows[3];
        let window = |number: usize| {
            self.weights[start + self.windows[number]..].first_chunk().unwrap_or(&[0; WINDOW])
        };
        let windows = [window(0), window(1), window(2)];
        let bias = windows[2][usize::from(self.counts[1] + empty as u16)] as i8;
        Stage { patterns: self, windows, bias: bias.into() }
    }
}

impl Reading {
    #[inline(always)]
    pub fn passed(&self) -> Reading {
        Reading { mine: self.theirs, theirs: self.mine }
    }
}

/// The weights for one number of empty squares.
pub struct Stage<'a> {
    patterns: &'a Patterns,
    windows: [&'a [u8; WINDOW]; 3],
    bias: i32,
}

impl Stage<'_> {
    /// The mover's expected score, if it has this many moves.
    #[inline(always)]
    pub fn evaluate(&self, reading: &Reading, moves: u32) -> i32 {
        // Lanes are far quicker to fetch from memory than from a vector register.
        let numbers = self.patterns.numbers(reading);
        let numbers = std::hint::black_box(&numbers);
        let weight = |window: usize, at: u16| i32::from(self.windows[window][at as usize] as i8);
        let mut sum = self.bias + weight(2, self.patterns.counts[0] + moves as u16);
        for (window, lanes) in
            [0..ENDS[0], ENDS[0]..ENDS[1], ENDS[1]..ENDS[2]].into_iter().enumerate()
        {
            for lane in lanes {
                sum += weight(window, numbers[lane]);
            }
        }
        sum
    }
}

#[cfg(feature = "training")]
impl Patterns {
    /// The place in a stage of each weight that a position adds up.
    pub fn terms(&self, reading: &Reading, moves: u32, empty: u32) -> [usize; ENDS[2] + 2] {
        let mut numbers = self.numbers(reading);
        numbers[ENDS[2]] = self.counts[0] + moves as u16;
        numbers[ENDS[2] + 1] = self.counts[1] + empty as u16;
        let window = |lane: usize| usize::from(lane >= ENDS[0]) + usize::from(lane >= ENDS[1]);
        std::array::from_fn(|lane| self.windows[window(lane)] + usize::from(numbers[lane]))
    }

    /// For each place in a stage, the first that has the same discs or their mirror image.
    pub fn twins(&self, grid: Grid) -> Vec<usize> {
        let mut twins = Vec::new();
        for shape in shapes(grid.width) {
            let images: Vec<_> = images(grid, &shape).collect();
            let place = |square: &u32| images[0].iter().position(|other| other == square);
            let mirrors: Vec<Vec<usize>> =
                images.iter().filter_map(|image| image.iter().map(place).collect()).collect();
            let (start, power) = (twins.len(), |digit: usize| 3usize.pow(digit as u32));
            twins.extend((0..power(shape.len())).map(|number| {
                let moved = |(from, &to): (usize, &usize)| number / power(from) % 3 * power(to);
                let image = |mirror: &Vec<usize>| mirror.iter().enumerate().map(moved).sum();
                start + mirrors.iter().map(image).min().unwrap_or(number)
            }));
        }
        twins.extend(twins.len()..self.windows[3]);
        twins
    }
}

#[cfg(test)]
mod tests {
    use zermelo_core::{Evaluator, Game};

    use super::super::{Board, PASS};

    #[test]
    fn a_reading_follows_the_moves_and_images_have_one_evaluation() {
        let mut random = fastrand::Rng::with_seed(1);
        for side in [6, 8].repeat(20) {
            let board = Board::new(side, side);
            let (patterns, mut position) = (board.patterns.as_ref().unwrap(), board.start());
            let mut reading = patterns.read(position.mine, position.theirs);
            while let Some(mv) = random.choice(board.legal_moves(&position)) {
                for symmetry in 0..8 {
                    let image = board.transform(&position, symmetry);
                    assert_eq!(board.evaluate(&image), board.evaluate(&position));
                }
                let next = board.play(&position, mv);
                reading = match mv {
                    PASS => reading.passed(),
                    _ => patterns.after(&reading, mv.into(), position.theirs ^ next.mine),
                };
                let fresh = patterns.read(next.mine, next.theirs);
                assert_eq!((reading.mine, reading.theirs), (fresh.mine, fresh.theirs));
                position = next;
            }
        }
    }
}
