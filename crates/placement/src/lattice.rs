//! Rules that are the same all over a grid, played by shifting bitboards.

use std::collections::HashMap;

use zermelo_core::TinySort;
use zermelo_core::bits::Bits;

use crate::geometry::{Geometry, Word};
use crate::rules::{Cells, PlacementRules};
use crate::shape::{MAX_CELLS, Symmetries, Symmetry};

/// So many columns to the right, and rows down.
type Offset = (i32, i32);

/// A game's rules with no board.
#[derive(Debug, PartialEq)]
pub struct Pattern {
    /// The cells of each of a side's shapes, from its first in reading order.
    shapes: [Vec<Vec<Offset>>; 2],
    neighbours: Vec<Offset>,
}

fn tidy<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.tiny_sort();
    items.dedup();
    items
}

fn between(from: Offset, to: Offset) -> Offset {
    (to.0 - from.0, to.1 - from.1)
}

fn shape_of(cells: impl Iterator<Item = Offset>) -> Vec<Offset> {
    let mut cells: Vec<Offset> = cells.collect();
    cells.tiny_sort_by_key(|&(column, row)| (row, column));
    cells.iter().map(|&cell| between(cells[0], cell)).collect()
}

impl Pattern {
    /// The pattern that gives the rules' own tables, if there is one.
    fn of(rules: &PlacementRules) -> Option<Pattern> {
        let spots = |cells: Cells| cells.cells().map(|cell| rules.spots[cell as usize]);
        let around = |(&from, &neighbours)| spots(neighbours).map(move |to| between(from, to));
        let pattern = Pattern {
            shapes: rules
                .moves
                .each_ref()
                .map(|moves| tidy(moves.figures.iter().map(|&figure| shape_of(spots(figure))))),
            neighbours: tidy(rules.spots.iter().zip(&rules.neighbours).flat_map(around)),
        };
        let cells: HashMap<Offset, Cells> =
            (0..).zip(&rules.spots).map(|(cell, &spot)| (spot, 1 << cell)).collect();
        let cell_at = |from: Offset, by: &Offset| cells.get(&(from.0 + by.0, from.1 + by.1));
        let neighbours = rules.spots.iter().map(|&from| {
            pattern.neighbours.iter().filter_map(|by| cell_at(from, by)).sum::<Cells>()
        });
        let has_its_figures = |side: usize| {
            let laid = |&from| {
                pattern.shapes[side].iter().filter_map(move |shape| {
                    shape.iter().map(|by| cell_at(from, by)).sum::<Option<Cells>>()
                })
            };
            tidy(rules.spots.iter().flat_map(laid)) == rules.moves[side].figures
        };
        (neighbours.eq(rules.neighbours.iter().copied())
            && has_its_figures(0)
            && has_its_figures(1))
        .then_some(pattern)
    }

    fn image(&self, symmetry: Symmetry) -> Pattern {
        let turn = |&offset: &Offset| symmetry.image(offset, (0, 0));
        let shapes = |side: usize| {
            let shapes = &self.shapes[side ^ usize::from(symmetry.negates)];
            tidy(shapes.iter().map(|shape| shape_of(shape.iter().map(turn))))
        };
        Pattern { shapes: [0, 1].map(shapes), neighbours: tidy(self.neighbours.iter().map(turn)) }
    }
}

/// A move of every cell by one offset. Those that would leave the frame are lost.
#[derive(Clone, Copy)]
struct Shift<B> {
    kept: B,
    by: u32,
}

impl<B: Word> Shift<B> {
    fn new((right, down): Offset, width: u32) -> Shift<B> {
        let (width, bits) = (width as i32, B::WIDTH as i32);
        let by = down * width + right;
        let stays = |cell: &i32| {
            (0..width).contains(&(cell % width + right)) && (0..bits).contains(&(cell + by))
        };
        let kept = (0..bits).filter(stays).fold(B::NONE, |kept, cell| kept | B::ONE << cell as u32);
        Shift { kept, by: by.rem_euclid(bits) as u32 }
    }

    #[inline(always)]
    fn of(&self, set: B) -> B {
        (set & self.kept).rotated(self.by)
    }
}

#[inline(always)]
fn spread<B: Word>(shifts: &[Shift<B>], set: B) -> B {
    shifts.iter().fold(B::NONE, |all, shift| all | shift.of(set))
}

/// Shifts in fours, so that a loop over them is unrolled. The last four may have repeats.
struct Fan<B>(Vec<[Shift<B>; 4]>);

impl<B: Word> Fan<B> {
    fn new(shifts: Vec<Shift<B>>) -> Fan<B> {
        Fan(shifts.chunks(4).map(|some| std::array::from_fn(|n| some[n % some.len()])).collect())
    }

    #[inline(always)]
    fn of(&self, set: B) -> B {
        self.0.iter().fold(B::NONE, |all, four| all | spread(four, set))
    }
}

/// The shifts from a shape's first cell to its others, and back.
struct Piece<B> {
    forth: Vec<Shift<B>>,
    back: Vec<Shift<B>>,
}

impl<B: Word> Piece<B> {
    /// The first cells of its places within `room`.
    #[inline(always)]
    fn starts(&self, room: B) -> B {
        self.back.iter().fold(room, |starts, shift| starts & shift.of(room))
    }

    #[inline(always)]
    fn laid_at(&self, starts: B) -> B {
        starts | spread(&self.forth, starts)
    }
}

/// A pattern in a frame whose rows have one length. A figure's number is 128 times its shape's,
/// plus its first cell.
pub struct Lattice<B> {
    pieces: [Vec<Piece<B>>; 2],
    mates: [Fan<B>; 2],
    neighbours: Fan<B>,
}

impl<B: Word> Lattice<B> {
    fn new(pattern: &Pattern, width: u32) -> Lattice<B> {
        let shift = |offset| Shift::new(offset, width);
        let piece = |shape: &Vec<Offset>| Piece {
            forth: shape[1..].iter().copied().map(shift).collect(),
            back: shape[1..].iter().map(|&cell| shift(between(cell, (0, 0)))).collect(),
        };
        let mates = |shapes: &Vec<Vec<Offset>>| {
            let pairs = shapes.iter().flat_map(|shape| {
                shape.iter().flat_map(move |&from| shape.iter().map(move |&to| between(from, to)))
            });
            Fan::new(
                tidy(pairs.filter(|&offset| offset != (0, 0))).into_iter().map(shift).collect(),
            )
        };
        Lattice {
            pieces: pattern.shapes.each_ref().map(|shapes| shapes.iter().map(piece).collect()),
            mates: pattern.shapes.each_ref().map(mates),
            neighbours: Fan::new(pattern.neighbours.iter().copied().map(shift).collect()),
        }
    }
}

impl<B: Word> Geometry for Lattice<B> {
    type Set = B;

    #[inline(always)]
    fn figures(&self, side: usize, room: B, mut visit: impl FnMut(u32, B)) {
        for (shape, piece) in (0..).zip(&self.pieces[side]) {
            for cell in piece.starts(room).cells() {
                visit(128 * shape + cell, piece.laid_at(B::ONE << cell));
            }
        }
    }

    #[inline(always)]
    fn figure(&self, side: usize, number: u32) -> B {
        self.pieces[side][number as usize / 128].laid_at(B::ONE << (number % 128))
    }

    #[inline(always)]
    fn count(&self, side: usize, room: B) -> u32 {
        self.pieces[side].iter().map(|piece| piece.starts(room).count()).sum()
    }

    #[inline(always)]
    fn cover(&self, side: usize, room: B) -> B {
        self.pieces[side].iter().fold(B::NONE, |all, piece| all | piece.laid_at(piece.starts(room)))
    }

    #[inline(always)]
    fn mates(&self, side: usize, set: B) -> B {
        self.mates[side].of(set)
    }

    #[inline(always)]
    fn beside(&self, set: B) -> B {
        self.neighbours.of(set)
    }
}

/// A board whose rules have a pattern.
pub struct Grid {
    pub pattern: Pattern,
    pub symmetries: Symmetries,
    pub width: u32,
    /// The place of each cell in a frame of that width.
    places: Vec<u32>,
    /// For the regions that fit in 8x8.
    pub narrow: Lattice<u64>,
    /// For each width from 1.
    wide: Vec<std::sync::OnceLock<Lattice<u128>>>,
}

impl Grid {
    pub fn of(rules: &PlacementRules) -> Option<Grid> {
        let side = |along: fn(&Offset) -> i32| {
            rules.spots.iter().map(along).max().map(|last| last as u32 + 1)
        };
        let (width, height) = (side(|spot| spot.0)?, side(|spot| spot.1)?);
        let pattern = Pattern::of(rules).filter(|_| width * height <= MAX_CELLS)?;
        let [first, second] =
            rules.moves.each_ref().map(|moves| (moves.shuns_own, moves.shuns_enemy));
        let is_sound = |symmetry: &Symmetry| {
            (!symmetry.negates || first == second) && pattern.image(*symmetry) == pattern
        };
        Some(Grid {
            symmetries: Symmetries::new(|it| is_sound(it) && !(it.negates && rules.is_impartial())),
            width,
            places: rules
                .spots
                .iter()
                .map(|&(column, row)| row as u32 * width + column as u32)
                .collect(),
            narrow: Lattice::new(&pattern, 8),
            wide: (0..width.max(height)).map(|_| Default::default()).collect(),
            pattern,
        })
    }

    pub fn wide(&self, width: u32) -> &Lattice<u128> {
        self.wide[width as usize - 1].get_or_init(|| Lattice::new(&self.pattern, width))
    }

    /// Cells of the board, in a frame of its width.
    pub fn laid_out(&self, cells: Cells) -> u128 {
        cells.cells().fold(0, |all, cell| all | 1 << self.places[cell as usize])
    }
}
