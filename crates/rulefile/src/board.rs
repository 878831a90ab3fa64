//! The cells of a board, and the straight lines through them.
//!
//! Cells are numbered in reading order, and a set of them is a mask with those bits. Every shape
//! lies on a grid of columns and rows, which names its cells.

/// A set of cells.
pub type Mask = u128;

/// A cell's number.
pub type Cell = u8;

/// A column and a row, from 0 at the top left.
pub type Spot = (i32, i32);

/// For each cell, the cells met in going straight on from it in each of some directions. Each
/// cell's rays are sorted, so that equal rules have equal tables.
pub type Rays = Vec<Vec<Vec<Cell>>>;

pub const MAX_CELLS: usize = Mask::BITS as usize;
pub const MAX_SIDE: usize = 26;

#[inline(always)]
pub fn bit(cell: Cell) -> Mask {
    1 << (cell & 127)
}

#[inline(always)]
pub fn cells_of(mut mask: Mask) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let cell = (mask != 0).then(|| mask.trailing_zeros() as Cell)?;
        mask &= mask - 1;
        Some(cell)
    })
}

pub fn mask_of(cells: impl IntoIterator<Item = Cell>) -> Mask {
    cells.into_iter().fold(0, |mask, cell| mask | bit(cell))
}

pub fn tidy<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Square,
    Rhombus,
    Hexagon,
    Triangle,
    Graph,
    /// A mancala, which has no cells. Its width is the pits on one side.
    Pits,
}

/// A set of directions as they look in the picture: a bit for each of a 3x3 block, in reading
/// order, and one for the knight's leaps.
pub type Headings = u16;

pub const KNIGHT: Headings = 1 << 9;
pub const COMPASS: Headings = 0b111_101_111;

pub const fn heading(across: i32, down: i32) -> Headings {
    1 << (3 * (down.signum() + 1) + across.signum() + 1)
}

pub struct Board {
    pub shape: Shape,
    pub width: usize,
    pub height: usize,
    /// Where each cell is, in reading order.
    pub spots: Vec<Spot>,
    /// The lines of a graph. One that ends where it began is a ring.
    pub lines: Vec<Vec<Cell>>,
    /// The directions of a rule that names none.
    pub headings: Headings,
}

impl Board {
    pub fn is_hexagonal(&self) -> bool {
        matches!(self.shape, Shape::Rhombus | Shape::Hexagon | Shape::Triangle)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.spots.len()).map(|cell| cell as Cell)
    }

    pub fn all(&self) -> Mask {
        mask_of(self.cells())
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        self.spots[usize::from(cell)]
    }

    pub fn cell_at(&self, (column, row): Spot) -> Option<Cell> {
        let found = self.spots.binary_search_by_key(&(row, column), |&(column, row)| (row, column));
        found.ok().map(|cell| cell as Cell)
    }

    pub fn select(&self, test: impl Fn(Spot) -> bool) -> Mask {
        mask_of(self.cells().filter(|&cell| test(self.spot(cell))))
    }

    /// The columns of a row that lie within the outline, holes included.
    pub fn columns(&self, row: i32) -> std::ops::Range<i32> {
        let (width, base) = (self.width as i32, self.width.div_ceil(2) as i32);
        match self.shape {
            Shape::Hexagon => (row + 1 - base).max(0)..(row + base).min(width),
            Shape::Triangle => 0..row + 1,
            _ => 0..width,
        }
    }

    /// Turns a row into the number in its name, less one, or back.
    pub fn rank(&self, row: i32) -> i32 {
        if self.is_hexagonal() { row } else { self.height as i32 - 1 - row }
    }

    pub fn name(&self, cell: Cell) -> String {
        let (column, row) = self.spot(cell);
        format!("{}{}", column_name(column), self.rank(row) + 1)
    }

    /// The spot that a word such as `b2` names, whether or not it is on the board.
    pub fn spot_named(&self, word: &str) -> Option<Spot> {
        read_square(word).map(|(column, rank)| (column, self.rank(rank)))
    }

    /// The size as the command line gives it. A graph has none.
    pub fn size(&self) -> Option<String> {
        match self.shape {
            Shape::Square | Shape::Rhombus => Some(format!("{}x{}", self.width, self.height)),
            Shape::Hexagon => Some(self.width.div_ceil(2).to_string()),
            Shape::Triangle | Shape::Pits => Some(self.width.to_string()),
            Shape::Graph => None,
        }
    }

    /// How far a row lies to the right of the one above, in half cells.
    fn slant(&self) -> i32 {
        match self.shape {
            Shape::Rhombus => 1,
            Shape::Hexagon | Shape::Triangle => -1,
            _ => 0,
        }
    }

    /// The steps of a grid that have one of these headings.
    fn steps(&self, headings: Headings) -> Vec<Spot> {
        let near = (-2..=2).flat_map(|down| (-2..=2).map(move |across| (across, down)));
        let heading_of = |(across, down): Spot| match (across.abs(), down.abs()) {
            (1, 2) | (2, 1) => KNIGHT,
            (2, _) | (_, 2) => 0,
            _ if across * down * self.slant() > 0 => 0,
            _ => heading(2 * across + self.slant() * down, down),
        };
        near.filter(|&step| heading_of(step) & headings != 0).collect()
    }

    /// The rays with these headings, cut to `longest` cells. On a graph a ray follows a line, and
    /// has the heading of its first step.
    pub fn rays(&self, headings: Headings, longest: usize) -> Rays {
        let mut rays: Rays = vec![Vec::new(); self.spots.len()];
        let steps = if self.shape == Shape::Graph { Vec::new() } else { self.steps(headings) };
        for (from, &(column, row)) in self.spots.iter().enumerate() {
            for &(across, down) in &steps {
                let ray = (1..).map_while(|n| self.cell_at((column + n * across, row + n * down)));
                rays[from].push(ray.take(longest).collect());
            }
        }
        let backwards = self.lines.iter().map(|line| line.iter().rev().copied().collect());
        for line in self.lines.iter().cloned().chain(backwards) {
            let is_ring = line.first() == line.last();
            for (index, pair) in line.windows(2).enumerate() {
                let ((column, row), next) = (self.spot(pair[0]), self.spot(pair[1]));
                if heading(next.0 - column, next.1 - row) & headings != 0 {
                    let round = line[1..].iter().filter(|_| is_ring);
                    let ray = line[index + 1..].iter().chain(round).copied();
                    let ray = ray.take_while(|&cell| cell != pair[0]).take(longest);
                    rays[usize::from(pair[0])].push(ray.collect());
                }
            }
        }
        let kept = |rays: Vec<Vec<Cell>>| rays.into_iter().filter(|ray| !ray.is_empty()).collect();
        rays.into_iter().map(kept).map(tidy).collect()
    }

    /// For each cell, those one step away in these headings or their opposites.
    pub fn neighbours(&self, headings: Headings) -> Vec<Mask> {
        let mut neighbours = vec![0; self.spots.len()];
        for (from, rays) in self.cells().zip(self.rays(headings, 1)) {
            for to in rays.into_iter().flatten() {
                neighbours[usize::from(from)] |= bit(to);
                neighbours[usize::from(to)] |= bit(from);
            }
        }
        neighbours
    }

    /// Every straight run of `length` cells.
    pub fn runs(&self, headings: Headings, length: usize) -> Vec<Mask> {
        if length == 1 {
            return self.cells().map(bit).collect();
        }
        let mut runs = Vec::new();
        for (from, rays) in self.cells().zip(self.rays(headings, length - 1)) {
            let whole = rays.into_iter().filter(|ray| ray.len() == length - 1);
            runs.extend(whole.map(|ray| bit(from) | mask_of(ray)));
        }
        tidy(runs)
    }

    /// A figure under each rotation and reflection of the grid, with its least column and row at 0.
    /// The first is the figure itself, and the second has its columns and rows exchanged.
    pub fn turnings(&self, figure: &[Spot]) -> Vec<Vec<Spot>> {
        let slant = self.slant();
        let turn = |(x, y): Spot| match slant {
            0 => (-y, x),
            1 => (-y, x + y),
            _ => (x - y, x),
        };
        let (mut figure, mut turnings) = (figure.to_vec(), Vec::new());
        for _ in 0..if slant == 0 { 4 } else { 6 } {
            let least = |part: fn(&Spot) -> i32| figure.iter().map(part).min().unwrap_or(0);
            let (left, top) = (least(|spot| spot.0), least(|spot| spot.1));
            turnings.push(figure.iter().map(|&(x, y)| (x - left, y - top)).collect());
            turnings.push(figure.iter().map(|&(x, y)| (y - top, x - left)).collect());
            figure = figure.into_iter().map(turn).collect();
        }
        turnings
    }

    /// The cells under a figure, at each shift that keeps it on the board.
    pub fn shifts<'a>(&'a self, figure: &'a [Spot]) -> impl Iterator<Item = Vec<Cell>> + 'a {
        self.spots.iter().filter_map(move |&(column, row)| {
            let (x, y) = *figure.first()?;
            figure
                .iter()
                .map(|spot| self.cell_at((spot.0 - x + column, spot.1 - y + row)))
                .collect()
        })
    }
}

pub fn column_name(column: i32) -> char {
    char::from(b'a' + column as u8)
}

/// The column and the number, both from 0, in a word such as `b2`.
pub fn read_square(word: &str) -> Option<Spot> {
    let digits = word.strip_prefix(|letter: char| letter.is_ascii_lowercase())?;
    let number: u8 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some((i32::from(word.as_bytes()[0] - b'a'), i32::from(number) - 1))
}
