//! The m,n,k-games: k in a row on a board of m by n. Tic-tac-toe is the 3,3,3-game.
//!
//! Knowledge rests on the potential of Erdős and Selfridge ("On a Combinatorial Game", 1973): an
//! open line that lacks n stones weighs 2⁻ⁿ, and a side whose lines weigh less than 1 together,
//! with the opponent to move, can be stopped.

use zermelo_core::{
    About, BadInput, Family, GameVisitor, Parameters, Play, Player, Setting, refuse,
};

use crate::bits::{Bits, Wide};
use crate::grid::Grid;
use crate::placing::{Goal, Placing, Prospect, Race, Shape, Side, bit, on_narrowest_bits};

/// The family `mnk`.
pub struct Mnk;

impl Family for Mnk {
    const ABOUT: About = About {
        name: "mnk",
        summary: "Place stones anywhere; the first to have k or more in a row wins.",
        default_size: "3x3",
        sizes: "sides up to 26 with (W + 1) × H at most 384, such as 19x19",
        settings: &[Setting { key: "k", default: "3", meaning: "the stones in a winning row" }],
        moves: "squares with a1 at the bottom left, as in b2 a1",
        positions: "rows from the top, as in X../.O./...",
        scores: "1 for a win",
        samples: &[
            ":4x3,k=3",
            ":4x4,k=4",
            ":5x5,k=4",
            ":7x1,k=2",
            ":2x2,k=1",
            ":7x8,k=5",
            ":9x9,k=7",
            ":12x12,k=9",
        ],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        let (width, height, k) = (parameters.width, parameters.height, parameters.number("k")?);
        if !(1..=width.max(height)).contains(&k) {
            refuse!(
                "k={k} is out of range; a row on {width}x{height} has 1 to {} stones",
                width.max(height)
            );
        }
        let grid = Grid { width, height, numbered_from_top: false };
        on_narrowest_bits!(grid, host, game(grid, k))
            .ok_or_else(|| parameters.wrong_size(&Self::ABOUT))
    }
}

/// The family `tictactoe`, which has one member.
pub struct TicTacToe;

impl Family for TicTacToe {
    const ABOUT: About = About {
        name: "tictactoe",
        summary: "Noughts and crosses: three in a row on 3x3.",
        sizes: "only 3x3; mnk has other sizes",
        settings: &[],
        samples: &[""],
        ..Mnk::ABOUT
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        match (parameters.width, parameters.height) {
            (3, 3) => {
                Ok(host
                    .accept(game::<u64>(Grid { width: 3, height: 3, numbered_from_top: false }, 3)))
            }
            _ => Err(parameters.wrong_size(&Self::ABOUT)),
        }
    }
}

fn game<B: Bits>(grid: Grid, k: u32) -> Placing<B, InARow<B>> {
    let mut lines = Vec::new();
    for (column, row) in grid.squares() {
        for (across, down) in [(1, 0), (0, 1), (1, 1), (-1, 1)] {
            let cell = |n: u32| {
                let (x, y) = (column.checked_add_signed(across * n as i32)?, row + down * n);
                (x < grid.width && y < grid.height).then(|| bit(grid, x, y))
            };
            lines.extend((0..k).map(cell).collect::<Option<Vec<_>>>().map(B::from_cells));
        }
    }
    lines.dedup();
    let stride = grid.width + 1;
    let steps = [1, stride, stride + 1, stride - 1];
    Placing::new(grid, InARow { k, steps, lines }, false, 0..grid.symmetries())
}

struct InARow<B> {
    k: u32,
    steps: [u32; 4],
    lines: Vec<B>,
}

/// The weight of a full line.
const WHOLE: u64 = 1 << 32;

impl<B: Bits> InARow<B> {
    /// The empty cells of each line in which the opponent has no stone.
    #[inline(always)]
    fn open_lines(&self, side: Side<B>) -> impl Iterator<Item = B> {
        let blocked = !(side.stones | side.empty);
        self.lines
            .iter()
            .filter(move |&&line| !(line & blocked).any())
            .map(move |&line| line & side.empty)
    }
}

impl<B: Bits> Goal<B> for InARow<B> {
    const NAME: &'static str = "a winning row";
    const SHAPE: Shape = Shape::Rectangle;

    #[inline]
    fn is_met(&self, _player: Player, stones: B) -> bool {
        self.steps.iter().any(|&step| (1..self.k).fold(stones, |runs, _| runs & runs >> step).any())
    }

    #[inline(always)]
    fn prospect(&self, side: Side<B>) -> Prospect<B> {
        let mut prospect = Prospect { needs: Prospect::<B>::NEVER, wins: B::NONE };
        for gaps in self.open_lines(side) {
            prospect.needs = prospect.needs.min(gaps.count());
            prospect.wins |= if gaps.count() == 1 { gaps } else { B::NONE };
        }
        prospect
    }

    #[inline(always)]
    fn candidates(&self, race: Race<B>, mut visit: impl FnMut(u32, i32)) {
        let mut weights = [0; Wide::WIDTH as usize];
        let weights = &mut weights[..B::WIDTH as usize];
        let (mut potential, mut useful) = (0, B::NONE);
        for gaps in self.open_lines(race.maker).filter(|gaps| gaps.count() <= race.stones) {
            potential += WHOLE >> gaps.count();
            useful |= gaps;
            gaps.cells().for_each(|cell| weights[cell as usize] += WHOLE >> gaps.count());
        }
        // The side to move takes the heaviest cell, which adds its weight or takes it away.
        let heaviest = useful.cells().map(|cell| weights[cell as usize]).max().unwrap_or(0);
        if potential + (if race.maker_moves { heaviest } else { 0 }) < WHOLE {
            return;
        }
        // The breaker's own lines matter too: he may win first, or gain time with threats.
        for gaps in self.open_lines(race.breaker).filter(|gaps| gaps.count() <= race.stones) {
            useful |= gaps;
            gaps.cells().for_each(|cell| weights[cell as usize] += WHOLE >> gaps.count());
        }
        useful.cells().for_each(|cell| visit(cell, (weights[cell as usize] >> 12) as i32));
    }

    fn has_specialist(&self, cells: u32) -> bool {
        cells <= u128::BITS
    }

    fn play(&self, _cells: B, numbers: &dyn Fn(B) -> u128) -> Option<Play> {
        let lines: Vec<u128> = self.lines.iter().map(|&line| numbers(line)).collect();
        Some(Play::Patterns([lines.clone(), lines]))
    }

    fn strength(&self, side: Side<B>) -> i32 {
        self.open_lines(side)
            .map(|gaps| [0, 120, 30, 6, 1].get(gaps.count() as usize).unwrap_or(&0))
            .sum()
    }
}
