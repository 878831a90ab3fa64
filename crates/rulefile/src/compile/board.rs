//! `[board]`.

use zermelo_core::{BadInput, Player, quoted};

use super::Scope;
use crate::board::{
    Board, COMPASS, Cell, MAX_CELLS, MAX_SIDE, Shape, Spot, bit, mask_of, read_square, tidy,
};
use crate::position::STORE;
use crate::read::{Field, Parameters, Read, Table, read_size};

/// The most points that a graph's lines may name, counting repeats.
const MAX_LINE_POINTS: usize = 512;

const SHAPES: [(&str, Shape); 6] = [
    ("square", Shape::Square),
    ("rhombus", Shape::Rhombus),
    ("hexagon", Shape::Hexagon),
    ("triangle", Shape::Triangle),
    ("graph", Shape::Graph),
    ("pits", Shape::Pits),
];

pub fn read(root: &Table, parameters: &Parameters) -> Read<Board> {
    if root.get("board").is_none() {
        return Err(root.fail("the game has no board; add [board] and, say, size = \"3x3\""));
    }
    let table = root.section("[board]")?;
    let shape = table.choice("shape", &SHAPES)?;
    if let Some(lines) = table.get("lines").filter(|_| shape != Shape::Graph) {
        return Err(lines.fail("only a graph has lines; add shape = \"graph\""));
    }
    let keys: &[&str] = match shape {
        Shape::Graph => &["lines"],
        Shape::Pits => &["size", "seeds"],
        _ => &["size", "holes", "neighbours"],
    };
    table.allow(&[&["shape"], keys])?;
    let mut board = match (shape, parameters.size) {
        (Shape::Graph, Some(_)) => {
            return Err(table.fail("a graph has no size; leave it off the file's name"));
        }
        (Shape::Graph, None) => graph(table.require("lines", "[\"a1 b1 c1\", \"b1 b2\"]")?)?,
        (_, Some(size)) => grid(shape, size).map_err(BadInput::new)?,
        (_, None) => {
            let field = table.require("size", "3")?;
            let board = read_size(&field.word()?).and_then(|size| grid(shape, size));
            board.map_err(|cause| field.fail(cause))?
        }
    };
    let cells = if shape == Shape::Pits { 2 * board.width } else { board.spots.len() };
    parameters.measures.get_or_init(|| [board.width, board.height, cells]);

    let labels = Default::default();
    let scope = Scope {
        board: &board,
        kinds: &[],
        player: Player::First,
        limited: [0; 2],
        labels: &labels,
    };
    let holes = table.read("holes", |field| scope.place(field))?.unwrap_or(0);
    let headings = table.read("neighbours", |field| scope.headings(field))?.unwrap_or(COMPASS);
    if holes != 0 && holes == board.all() {
        return Err(table.fail("every cell is a hole; leave some to play on"));
    }
    let spots = board.cells().filter(|&cell| holes & bit(cell) == 0).map(|cell| board.spot(cell));
    (board.spots, board.headings) = (spots.collect(), headings);
    Ok(board)
}

fn grid(shape: Shape, (width, height): (usize, usize)) -> Result<Board, String> {
    let size = format!("{width}x{height}");
    let (width, height) = match shape {
        Shape::Square | Shape::Rhombus => (width, height),
        _ if width != height => return Err(format!("this shape's size is one number, not {size}")),
        Shape::Hexagon => (2 * width - 1, 2 * width - 1),
        Shape::Pits if width > STORE => {
            return Err(format!("{width} pits are too many; a side may have {STORE}"));
        }
        Shape::Pits => (width, 2),
        _ => (width, height),
    };
    let mut board =
        Board { shape, width, height, spots: Vec::new(), lines: Vec::new(), headings: COMPASS };
    let fits = width.max(height) <= MAX_SIDE;
    if fits && shape != Shape::Pits {
        let row = |row| board.columns(row).map(move |column| (column, row));
        board.spots = (0..height as i32).flat_map(row).collect();
    }
    if !fits || board.spots.len() > MAX_CELLS {
        return Err(format!(
            "the board is too large; keep to {MAX_CELLS} cells, and {MAX_SIDE} along a side"
        ));
    }
    Ok(board)
}

/// The points of a line, each as its column and its number less one.
fn points(field: Field) -> Read<Vec<Spot>> {
    let (text, mut points) = (field.word()?, Vec::new());
    for word in text.split([' ', ',', '-', '\t', '\n']).filter(|word| !word.is_empty()) {
        let point = read_square(word).filter(|point| (0..MAX_SIDE as i32).contains(&point.1));
        points.push(point.ok_or_else(|| {
            field.fail(format_args!(
                "{} is not a point; name each by where it is drawn, from a1 to z{MAX_SIDE}",
                quoted(word)
            ))
        })?);
    }
    let is_ring = points.len() > 3 && points.first() == points.last();
    if points.len() < 2 {
        return Err(field.fail("a line needs two points or more, as in \"a1 b1\""));
    } else if tidy(points.clone()).len() + usize::from(is_ring) < points.len() {
        let text = quoted(&text);
        return Err(field.fail(format_args!("{text} has a point twice; divide it into two lines")));
    }
    Ok(points)
}

fn graph(field: Field) -> Read<Board> {
    let lines = field.each(points)?;
    let points = tidy(lines.concat());
    if points.len() > MAX_CELLS || lines.concat().len() > MAX_LINE_POINTS {
        return Err(field.fail(format_args!(
            "the graph is too large; keep to {MAX_CELLS} points, named {MAX_LINE_POINTS} times"
        )));
    }
    let extent = |part: fn(&Spot) -> i32| points.iter().map(part).max().unwrap_or(0) + 1;
    let (width, height) = (extent(|point| point.0), extent(|point| point.1));
    let spot = |&(column, rank): &Spot| (column, height - 1 - rank);
    let mut spots: Vec<Spot> = points.iter().map(spot).collect();
    spots.sort_by_key(|&(column, row)| (row, column));
    let (width, height) = (width as usize, height as usize);
    let mut board =
        Board { shape: Shape::Graph, width, height, spots, lines: Vec::new(), headings: COMPASS };
    let cells = |line: &Vec<Spot>| line.iter().filter_map(|at| board.cell_at(spot(at))).collect();
    board.lines = lines.iter().map(cells).collect::<Vec<Vec<Cell>>>();
    debug_assert_eq!(mask_of(board.lines.concat()), board.all());
    Ok(board)
}
