//! The standard form of a region: moved to the top left, and the least of its images.
//!
//! A region is two sets. Its second word has the cells in which they differ, so that a region of an
//! impartial game has one word.
//!
//! ```text
//! within 8x8:  | first | difference | 0 | 0 |     a row in each byte
//! any other:   | first | difference | more of the first | more of the difference |
//! ```
//!
//! On a grid, the top byte of a larger region is its width.

use zermelo_core::bits::{Bits, transposed};
use zermelo_core::{Part, Region};

use crate::geometry::Word;

/// The most cells of a frame. It leaves a byte for the width.
pub const MAX_CELLS: u32 = 120;

/// A mirroring of the columns and of the rows, and then perhaps an exchange of rows and columns.
#[derive(Clone, Copy)]
pub struct Symmetry {
    mirrors: [bool; 2],
    transposes: bool,
    /// Whether the sides change places.
    pub negates: bool,
}

impl Symmetry {
    /// Those that transpose come last.
    fn all() -> impl Iterator<Item = Symmetry> {
        (0..16).map(|bits| Symmetry {
            negates: bits & 1 != 0,
            mirrors: [bits & 2 != 0, bits & 4 != 0],
            transposes: bits & 8 != 0,
        })
    }

    /// The image of a cell in a box whose last column and row are given.
    pub fn image(self, (column, row): (i32, i32), last: (i32, i32)) -> (i32, i32) {
        let column = if self.mirrors[0] { last.0 - column } else { column };
        let row = if self.mirrors[1] { last.1 - row } else { row };
        if self.transposes { (row, column) } else { (column, row) }
    }
}

/// Those that keep a game's rules, or negate them.
pub struct Symmetries {
    all: Vec<Symmetry>,
    /// How many of them don't transpose.
    upright: usize,
    /// Whether every rotation and reflection keeps the rules.
    is_square: bool,
}

impl Symmetries {
    pub fn new(is_sound: impl Fn(&Symmetry) -> bool) -> Symmetries {
        let all: Vec<Symmetry> = Symmetry::all().filter(is_sound).collect();
        let upright = all.partition_point(|symmetry| !symmetry.transposes);
        Symmetries { upright, is_square: all.iter().filter(|it| !it.negates).count() == 8, all }
    }
}

/// A region of a grid, ready for play.
pub enum Shape {
    Narrow([u64; 2]),
    Wide(u32, [u128; 2]),
}

impl Shape {
    #[inline(always)]
    pub fn of(region: &Region) -> Shape {
        match (region[3] >> 56) as u32 {
            0 => Shape::Narrow([region[0], region[0] ^ region[1]]),
            width => Shape::Wide(width, unpack(region).map(|set| set % (1 << MAX_CELLS))),
        }
    }
}

pub fn unpack(region: &Region) -> [u128; 2] {
    let [first, difference] =
        [0, 1].map(|word| u128::from(region[word]) | u128::from(region[word + 2]) << 64);
    [first, first ^ difference]
}

fn pack([first, second]: [u128; 2]) -> Region {
    let difference = first ^ second;
    [first as u64, difference as u64, (first >> 64) as u64, (difference >> 64) as u64]
}

/// The least image of two sets, whether it is negated, and its width. If the rules allow, it is no
/// taller than it is wide.
#[inline(always)]
fn least<B: Word>(
    symmetries: &Symmetries,
    (width, height): (u32, u32),
    image: impl Fn(Symmetry) -> [B; 2],
) -> ([B; 2], bool, u32) {
    let (upright, turned) = symmetries.all.split_at(symmetries.upright);
    let (symmetries, width) = match () {
        _ if turned.is_empty() || width > height => (upright, width),
        _ if width < height => (turned, height),
        _ => (&symmetries.all[..], width),
    };
    let mut least = ([!B::NONE; 2], true);
    for &symmetry in symmetries {
        let [first, second] = image(symmetry);
        least = least.min((
            if symmetry.negates { [second, first] } else { [first, second] },
            symmetry.negates,
        ));
    }
    (least.0, least.1, width)
}

#[inline(always)]
pub fn narrow_part(sets: [u64; 2], symmetries: &Symmetries, size: u32) -> Part {
    let cells = sets[0] | sets[1];
    let columns = [32, 16, 8].iter().fold(cells, |rows, half| rows | rows >> half) as u8;
    let (left, top) = (columns.trailing_zeros(), cells.trailing_zeros() / 8);
    let (width, height) = (8 - columns.leading_zeros() - left, 8 - cells.leading_zeros() / 8 - top);
    let [first, second] = sets.map(|set| set >> (8 * top + left));
    let mirrored = |set: u64| {
        let turned = set.reverse_bits().swap_bytes() >> (8 - width);
        let upside_down = |set: u64| set.swap_bytes() >> (8 * (8 - height));
        [set, turned, upside_down(set), upside_down(turned)]
    };
    let image = |mirrored: &[u64; 4], symmetry: Symmetry| {
        let set = mirrored[usize::from(symmetry.mirrors[0]) + 2 * usize::from(symmetry.mirrors[1])];
        if symmetry.transposes { transposed(set) } else { set }
    };
    let (firsts, sides) = (mirrored(first), (width, height));
    if first == second && symmetries.is_square {
        // All eight images are the same game, and each needs only one word.
        let least = |images: [u64; 4]| images.into_iter().fold(u64::MAX, u64::min);
        let upright = if width >= height { least(firsts) } else { u64::MAX };
        let turned = if width <= height { least(firsts.map(transposed)) } else { u64::MAX };
        return Part::Region { region: [upright.min(turned), 0, 0, 0], negated: false, size };
    }
    let seconds = mirrored(second);
    let ([first, second], negated, _) =
        least(symmetries, sides, |symmetry| [image(&firsts, symmetry), image(&seconds, symmetry)]);
    Part::Region { region: [first, first ^ second, 0, 0], negated, size }
}

/// A part in a frame whose rows have `pitch` cells.
pub fn wide_part(sets: [u128; 2], pitch: u32, symmetries: &Symmetries, size: u32) -> Part {
    let cells = sets[0] | sets[1];
    let rows = cells.first() / pitch..=cells.ilog2() / pitch;
    let line = |set: u128, row: u32| (set >> (row * pitch)) % (1 << pitch);
    let columns = rows.clone().fold(0, |columns, row| columns | line(cells, row));
    let (left, top) = (columns.first(), *rows.start());
    let (width, height) = (columns.ilog2() + 1 - left, rows.end() + 1 - top);
    if width.max(height) <= 8 {
        let crop = |set| {
            rows.clone()
                .rev()
                .fold(0, |cropped, row| cropped << 8 | (line(set, row) >> left) as u64)
        };
        return narrow_part(sets.map(crop), symmetries, size);
    }
    let image = |set: u128, symmetry: Symmetry| {
        let (last, mut image) = ((width as i32 - 1, height as i32 - 1), 0);
        for row in 0..height {
            for column in (line(set, top + row) >> left).cells() {
                let (column, row) = symmetry.image((column as i32, row as i32), last);
                image |=
                    1 << (row * if symmetry.transposes { height } else { width } as i32 + column);
            }
        }
        image
    };
    let (sets, negated, width) =
        least(symmetries, (width, height), |symmetry| sets.map(|set| image(set, symmetry)));
    let mut region = pack(sets);
    region[3] |= u64::from(width) << 56;
    Part::Region { region, negated, size }
}

/// A part of any other board. If both sides have the same rules, it is known by its negative too.
pub fn graph_part([first, second]: [u128; 2], is_fair: bool, size: u32) -> Part {
    let negated = is_fair && second < first;
    Part::Region {
        region: pack(if negated { [second, first] } else { [first, second] }),
        negated,
        size,
    }
}
