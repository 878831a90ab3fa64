//! Where the cells or pits of a board lie in its picture.

use zermelo_core::{Diagram, Look, Player};

/// The distance between neighbouring cells.
pub(crate) const CELL: f64 = 48.0;
/// The distance between rows of hexagons.
pub(crate) const HEX_ROW: f64 = CELL * 0.866;
/// The distance between neighbouring pits.
pub(crate) const PIT: f64 = 76.0;
/// The frame, which holds the names of rows and columns.
pub(crate) const FRAME: f64 = 26.0;
/// The room for a caption, and for each of its letters.
pub(crate) const CAPTION: (f64, f64) = (16.0, 7.0);

/// Which cell or pit, or else a counter of a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Cell { row: usize, place: usize, column: usize },
    Pit { owner: Player, pit: usize },
    Counter,
}

/// A cell or a pit.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    /// Its name, such as `a1`, or `X's pit 2`.
    pub name: String,
    /// What it holds, in a few words.
    pub holds: String,
    /// Its centre, from the left of the picture.
    pub x: f64,
    /// Its centre, from the top.
    pub y: f64,
    pub(crate) site: Site,
}

/// The geometry of a board's picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The width of the picture.
    pub width: f64,
    /// Its height.
    pub height: f64,
    /// The width of a cell or a pit.
    pub pitch: f64,
    /// The cells, row by row; X's pits and then O's; or the counters, heap by heap.
    pub spots: Vec<Spot>,
    /// Whether the board is seen from its far side.
    pub(crate) turned: bool,
}

/// The letter on a cell, if it has one.
pub(crate) fn mark(diagram: &Diagram, row: usize, place: usize) -> Option<char> {
    diagram.marks.iter().rfind(|mark| (mark.0, mark.1) == (row, place)).map(|mark| mark.2)
}

/// A long caption has a line for each sentence, so that it doesn't dwarf its board.
pub(crate) fn caption_lines(diagram: &Diagram) -> Vec<&str> {
    const MAX_LETTERS: usize = 44;
    match diagram.caption.as_deref() {
        Some(caption) if caption.len() > MAX_LETTERS => caption.split(". ").collect(),
        caption => Vec::from_iter(caption),
    }
}

pub(crate) fn is_hexagon(diagram: &Diagram) -> bool {
    diagram.hexagonal && diagram.rows.iter().any(|row| row.len() != diagram.rows[0].len())
}

/// Whether the squares in play are numbered from 1, row by row, as in draughts.
pub(crate) fn is_numbered(diagram: &Diagram) -> bool {
    diagram.look == Look::Checkers && diagram.column_names.is_empty()
}

impl Layout {
    /// Lays out a board.
    pub fn of(diagram: &Diagram) -> Layout {
        let mut layout = match diagram.look {
            Look::Heaps => counters(diagram),
            _ if diagram.rows.is_empty() => pits(diagram),
            _ => cells(diagram),
        };
        for line in caption_lines(diagram) {
            let wanted = CAPTION.1 * line.chars().count() as f64 + FRAME;
            let extra = (wanted - layout.width).max(0.0);
            layout.spots.iter_mut().for_each(|spot| spot.x += extra / 2.0);
            layout.width += extra;
            layout.height += CAPTION.0;
        }
        layout
    }

    /// The same, but a board of chess or checkers is turned so that this player's men start nearest.
    pub fn facing(diagram: &Diagram, player: Option<Player>) -> Layout {
        let mut layout = Layout::of(diagram);
        layout.turned = matches!(
            (diagram.look, player),
            (Look::Chess, Some(Player::Second)) | (Look::Checkers, Some(Player::First))
        );
        if layout.turned {
            let places: Vec<_> = layout.spots.iter().rev().map(|spot| (spot.x, spot.y)).collect();
            layout.spots.iter_mut().zip(places).for_each(|(spot, at)| (spot.x, spot.y) = at);
        }
        layout
    }
}

fn cells(diagram: &Diagram) -> Layout {
    let longest = diagram.rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest_row = diagram.rows.iter().position(|row| row.len() == longest).unwrap_or(0);
    let (hexagon, rise) = (is_hexagon(diagram), if diagram.hexagonal { HEX_ROW } else { CELL });
    let edge = FRAME + CELL / 2.0 + if diagram.hexagonal { 8.0 } else { 0.0 };
    let (mut spots, mut number) = (Vec::new(), 0);
    for (row, cells) in diagram.rows.iter().enumerate() {
        let (indent, first_column) = match (hexagon, diagram.hexagonal) {
            (true, _) => (longest - cells.len(), row.saturating_sub(widest_row)),
            (false, true) => (row, 0),
            (false, false) => (0, 0),
        };
        for (place, cell) in cells.iter().enumerate() {
            let column = first_column + place;
            let name = match (diagram.column_names.get(column), diagram.row_names.get(row)) {
                _ if is_numbered(diagram) && mark(diagram, row, place) != Some(' ') => {
                    number += 1;
                    number.to_string()
                }
                (Some(column), Some(row)) => format!("{column}{row}"),
                (Some(column), None) => format!("column {column}"),
                (None, _) => format!("row {}, column {}", row + 1, column + 1),
            };
            let holds = match (cell, mark(diagram, row, place)) {
                (Some(owner), Some(kind)) => format!("{owner}'s {kind}"),
                (Some(owner), None) => owner.to_string(),
                (None, Some(letter)) => letter.to_string(),
                (None, None) => "empty".into(),
            };
            let (x, y) = (CELL * (place as f64 + indent as f64 / 2.0), rise * row as f64);
            let site = Site::Cell { row, place, column };
            spots.push(Spot { name, holds, x: edge + x, y: edge + y, site });
        }
    }
    let reach = |of: fn(&Spot) -> f64| spots.iter().map(of).fold(edge, f64::max) + edge;
    Layout {
        width: reach(|spot| spot.x),
        height: reach(|spot| spot.y).round(),
        pitch: CELL,
        spots,
        turned: false,
    }
}

/// As X sees the board, with O's pits running from right to left.
fn pits(diagram: &Diagram) -> Layout {
    let longest = diagram.pits.iter().map(Vec::len).max().unwrap_or(0);
    let edge = if diagram.stores.is_some() { PIT + 12.0 } else { FRAME + 6.0 } + PIT / 2.0;
    let mut spots = Vec::new();
    for owner in [Player::First, Player::Second] {
        for (pit, (name, beads)) in diagram.pits[owner as usize].iter().enumerate() {
            let (place, row) = owner.order((pit, 1.5), (longest - 1 - pit, 0.5)).0;
            spots.push(Spot {
                name: format!("{owner}'s pit {name}"),
                holds: beads.clone(),
                x: edge + PIT * place as f64,
                y: FRAME + PIT * row,
                site: Site::Pit { owner, pit },
            });
        }
    }
    let width = 2.0 * edge + PIT * longest.saturating_sub(1) as f64;
    Layout { width, height: 2.0 * (FRAME + PIT), pitch: PIT, spots, turned: false }
}

/// A heap's shelf in the picture.
pub(crate) struct Shelf<'a> {
    pub name: &'a str,
    pub count: usize,
    /// The centre of its first row.
    pub y: f64,
    pub rows: usize,
}

/// Where a heap's name ends and its counters begin.
pub(crate) const SHELF: f64 = 44.0;

/// The shelves from the top down, and the most counters in a row.
pub(crate) fn shelves(diagram: &Diagram) -> (Vec<Shelf<'_>>, usize) {
    let heaps = diagram.pits[0].iter().map(|(name, count)| (name, count.parse().unwrap_or(0)));
    let (total, largest) = heaps.clone().fold((0, 0), |(sum, most), (_, n)| (sum + n, n.max(most)));
    let across = usize::clamp(largest, 7, usize::isqrt(2 * total).max(12));
    let mut y = 14.0 + CELL / 2.0;
    let shelf = |(name, count): (_, usize)| {
        let shelf =
            Shelf { name: String::as_str(name), count, y, rows: count.div_ceil(across).max(1) };
        y += CELL * shelf.rows as f64 + 8.0;
        shelf
    };
    (heaps.map(shelf).collect(), across)
}

/// Each counter is named for the move that takes it and all after it.
fn counters(diagram: &Diagram) -> Layout {
    let ((shelves, across), mut spots) = (shelves(diagram), Vec::new());
    for &Shelf { name, count, y, .. } in &shelves {
        spots.extend((0..count).map(|index| Spot {
            name: format!("{name}{}", count - index),
            holds: format!("takes {} from heap {name}", count - index),
            x: SHELF + CELL * ((index % across) as f64 + 0.5),
            y: y + CELL * (index / across) as f64,
            site: Site::Counter,
        }));
    }
    let foot = shelves.last().map_or(0.0, |last| last.y + CELL * (last.rows as f64 - 0.5));
    Layout {
        width: 2.0 * SHELF + CELL * across as f64,
        height: foot + 14.0,
        pitch: CELL,
        spots,
        turned: false,
    }
}
