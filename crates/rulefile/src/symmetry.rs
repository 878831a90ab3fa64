//! Finding a game's symmetries. The candidates are those of the board. One is kept only if it turns
//! every compiled table into itself, which proves that it keeps the rules.

use crate::board::{Board, COMPASS, Point, Shape, tidy};
use crate::image::Image;
use crate::mask::{Bits, Cell, Mask, mask_of};
use crate::permutation::Permutation;
use crate::rules::Side;

/// A graph with more automorphisms, or that takes more steps to find them, has only its picture's
/// rotations and reflections tried. A part of the automorphisms would not be a group.
const MAX_AUTOMORPHISMS: usize = 120;
const MAX_STEPS: usize = 200_000;

/// Those of the candidates that turn the rules of `sides[n]` into those of `sides[order[n]]`.
pub fn matching<'a>(
    candidates: &'a [Permutation],
    sides: &'a [Side; 2],
    order: [usize; 2],
) -> impl Iterator<Item = &'a Permutation> {
    let image =
        |cells: &[Cell], side: &Side| -> Side { Image { cells, compares: true }.side(side) };
    let wanted = order.map(|side| image(&candidates[0], &sides[side]));
    candidates.iter().filter(move |cells| {
        sides.iter().zip(&wanted).all(|(side, wanted)| image(cells, side) == *wanted)
    })
}

/// The board's own symmetries, from the identity on. If it `scrambles`, a square or a cube also has
/// those that keep its longest lines and not its neighbours.
pub fn candidates(board: &Board, scrambles: bool) -> Vec<Permutation> {
    if board.is_graph()
        && let Some(all) = automorphisms(&board.neighbours(COMPASS))
    {
        return tidy(all);
    }
    let mut all: Vec<Permutation> = vec![board.cells().collect()];
    let points: Vec<Point> = board.cells().map(|cell| board.point(cell)).collect();
    for order in orders(board, scrambles) {
        let reorder = |point: &Point| point.map(|n| order.get(n as usize).copied().unwrap_or(n));
        for turned in board.turnings(&points.iter().map(reorder).collect::<Vec<_>>()) {
            if let Some(cells) = board.shifts(&turned).next().filter(|cells| !all.contains(cells)) {
                all.push(cells);
            }
        }
    }
    all
}

/// Orders for the columns, rows and layers alike, in which opposite ones stay opposite. With the
/// rotations and reflections they make a group: 192 for Qubic (Silver, 1967). The first changes nothing.
fn orders(board: &Board, scrambles: bool) -> Vec<&'static [i32]> {
    let side = board.height;
    let is_regular = matches!(board.shape, Shape::Square | Shape::Cube)
        && board.layer_width() as usize == side
        && [1, side].contains(&board.layers)
        && board.spots.len() == board.width * side;
    match side {
        4 if scrambles && is_regular => vec![&[], &[0, 2, 1, 3], &[1, 0, 3, 2], &[1, 3, 0, 2]],
        5 if scrambles && is_regular => {
            vec![&[], &[0, 3, 2, 1, 4], &[1, 0, 2, 4, 3], &[1, 4, 2, 0, 3]]
        }
        _ => vec![&[]],
    }
}

fn automorphisms(neighbours: &[Mask]) -> Option<Vec<Vec<Cell>>> {
    let around = |cell: Cell| neighbours[usize::from(cell)];
    // Each point but the first of its part comes after a neighbour, which leaves it few images.
    let mut order: Vec<Cell> = Vec::new();
    while order.len() < neighbours.len() {
        let taken: Mask = mask_of(order.iter().copied());
        let free = (0..neighbours.len()).map(|cell| cell as Cell).filter(|&c| !taken.has(c));
        order.extend(free.max_by_key(|&cell| (around(cell) & taken).count()));
    }
    let (mut found, mut partial) = (Vec::new(), vec![Vec::<Cell>::new()]);
    for _ in 0..MAX_STEPS / neighbours.len() {
        let Some(images) = partial.pop() else { return Some(found) };
        let Some(&cell) = order.get(images.len()) else {
            let pairs = tidy(order.iter().copied().zip(images).collect());
            found.push(pairs.into_iter().map(|pair| pair.1).collect());
            if found.len() > MAX_AUTOMORPHISMS {
                return None;
            }
            continue;
        };
        let used: Mask = mask_of(images.iter().copied());
        let links = order.iter().zip(&images).filter(|(known, _)| around(cell).has(**known));
        let links: Mask = mask_of(links.map(|(_, &image)| image));
        for &image in order.iter().filter(|&&image| !used.has(image)) {
            if around(image) & used == links && around(image).count() == around(cell).count() {
                partial.push([&images[..], &[image]].concat());
            }
        }
    }
    None
}
