//! Finding a game's symmetries. The candidates are those of the board. One is kept only if it turns
//! every compiled table into itself, which proves that it keeps the rules.

use crate::board::{Board, COMPASS, Cell, Mask, Rays, Shape, bit, cells_of, mask_of, tidy};
use crate::position::{NOWHERE, Position};
use crate::rules::{Action, Condition, Count, Method, Patterns, Side, Sum, Test, Way};

/// A graph with more automorphisms, or that takes more steps to find them, has only its picture's
/// rotations and reflections tried. A part of the automorphisms would not be a group.
const MAX_AUTOMORPHISMS: usize = 120;
const MAX_STEPS: usize = 200_000;

pub struct Symmetry {
    cells: Vec<Cell>,
    /// For each byte of a mask, the image of each of its values.
    bytes: Vec<[Mask; 256]>,
}

impl Symmetry {
    fn new(cells: Vec<Cell>) -> Symmetry {
        let table = |images: &[Cell]| {
            let image = |bit: Cell| images.get(usize::from(bit)).copied();
            std::array::from_fn(|byte| mask_of(cells_of(byte as Mask).filter_map(image)))
        };
        Symmetry { bytes: cells.chunks(8).map(table).collect(), cells }
    }

    #[inline(always)]
    pub fn mask(&self, mask: Mask) -> Mask {
        let bytes = self.bytes.iter().zip(mask.to_le_bytes());
        bytes.fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }

    #[inline(always)]
    pub fn position(&self, at: &Position) -> Position {
        let mut image = *at;
        for mask in image.pieces.iter_mut().chain(&mut image.planes).filter(|mask| **mask != 0) {
            *mask = self.mask(*mask);
        }
        if at.chain != NOWHERE {
            image.chain = self.cells[usize::from(at.chain)];
        }
        image
    }

    /// Moves each cell's entry, as `change` leaves it, to the cell's image.
    fn table<T>(&self, table: &mut Vec<T>, change: impl Fn(T) -> T) {
        let mut entries: Vec<_> = self.cells.iter().zip(table.drain(..).map(change)).collect();
        entries.sort_by_key(|entry| entry.0);
        table.extend(entries.into_iter().map(|entry| entry.1));
    }

    fn path(&self, cells: Vec<Cell>) -> Vec<Cell> {
        cells.into_iter().map(|cell| self.cells[usize::from(cell)]).collect()
    }

    fn rays(&self, rays: &mut Rays) {
        self.table(rays, |rays| tidy(rays.into_iter().map(|ray| self.path(ray)).collect()));
    }

    fn masks(&self, masks: &mut Vec<Mask>) {
        self.table(masks, |mask| self.mask(mask));
    }

    fn patterns(&self, patterns: &mut Patterns) {
        self.table(patterns, |masks| tidy(masks.into_iter().map(|m| self.mask(m)).collect()));
    }

    fn sum(&self, sum: &mut Sum) {
        for (_, count) in &mut sum.terms {
            if let Count::Cells { place, .. } = count {
                *place = self.mask(*place);
            }
        }
    }

    fn conditions(&self, conditions: &mut [Condition]) {
        conditions.iter_mut().for_each(|condition| self.sum(&mut condition.sum));
    }

    fn action(&self, action: &mut Action) {
        match action {
            Action::Drop(columns) => {
                let image = |(mask, cells)| (self.mask(mask), self.path(cells));
                *columns = tidy(columns.drain(..).map(image).collect());
            }
            Action::Flip(rays)
            | Action::Travel { way: Way::Slide { rays, .. } | Way::Jump { rays, .. }, .. } => {
                self.rays(rays);
            }
            Action::Travel { way: Way::Fly, .. }
            | Action::Place
            | Action::Remove(_)
            | Action::Sow { .. }
            | Action::Pass => {}
        }
    }

    /// The image of a player's rules, without their labels.
    fn side(&self, side: &Side) -> Side {
        let mut side = side.clone();
        for rule in &mut side.moves {
            (rule.id, rule.from, rule.to) = (0, self.mask(rule.from), self.mask(rule.to));
            self.conditions(&mut rule.when);
            rule.company.iter_mut().for_each(|company| self.masks(&mut company.neighbours));
            self.action(&mut rule.action);
        }
        for rule in &mut side.captures {
            rule.id = 0;
            self.conditions(&mut rule.when);
            match &mut rule.method {
                Method::Enclose { rays, .. } => self.rays(rays),
                Method::Touch(neighbours) => self.masks(neighbours),
                Method::Line { lines, .. } => self.patterns(lines),
                Method::Opposite { .. } | Method::Seeds { .. } => {}
            }
        }
        for promotion in &mut side.promotions {
            (promotion.id, promotion.place) = (0, self.mask(promotion.place));
        }
        for goal in &mut side.goals {
            goal.id = 0;
            self.conditions(&mut goal.when);
            match &mut goal.test {
                Test::Patterns(patterns) => self.patterns(patterns),
                Test::Connect { neighbours, places, .. } => {
                    self.masks(neighbours);
                    places.iter_mut().for_each(|place| *place = self.mask(*place));
                    places.sort_unstable();
                }
                Test::Reach { place, .. } => *place = self.mask(*place),
                Test::Always => {}
            }
        }
        for verdict in side.verdicts.iter_mut().flatten() {
            verdict.id = 0;
            self.conditions(&mut verdict.when);
            verdict.count.iter_mut().for_each(|count| self.sum(count));
        }
        side
    }
}

/// The symmetries that turn each player's rules into themselves, from the identity on.
pub fn keeping(board: &Board, sides: &[Side; 2]) -> Vec<Symmetry> {
    matching(board, sides, [0, 1]).collect()
}

/// A symmetry that turns each player's rules into the other's: the identity, if that does.
pub fn exchanging(board: &Board, sides: &[Side; 2]) -> Option<Symmetry> {
    matching(board, sides, [1, 0]).next()
}

fn matching(board: &Board, sides: &[Side; 2], order: [usize; 2]) -> impl Iterator<Item = Symmetry> {
    let identity = Symmetry::new(board.cells().collect());
    let wanted = order.map(|side| identity.side(&sides[side]));
    candidates(board).into_iter().map(Symmetry::new).filter(move |symmetry| {
        sides.iter().zip(&wanted).all(|(side, wanted)| symmetry.side(side) == *wanted)
    })
}

/// The board's own symmetries, from the identity on, each as the image of every cell.
fn candidates(board: &Board) -> Vec<Vec<Cell>> {
    if board.shape == Shape::Graph
        && let Some(all) = automorphisms(&board.neighbours(COMPASS))
    {
        return tidy(all);
    }
    let mut all: Vec<Vec<Cell>> = vec![board.cells().collect()];
    for turned in board.turnings(&board.spots) {
        if let Some(cells) = board.shifts(&turned).next().filter(|cells| !all.contains(cells)) {
            all.push(cells);
        }
    }
    all
}

fn automorphisms(neighbours: &[Mask]) -> Option<Vec<Vec<Cell>>> {
    let around = |cell: Cell| neighbours[usize::from(cell)];
    // Each point but the first of its part comes after a neighbour, which leaves it few images.
    let mut order: Vec<Cell> = Vec::new();
    while order.len() < neighbours.len() {
        let taken = mask_of(order.iter().copied());
        let free = (0..neighbours.len()).map(|cell| cell as Cell).filter(|&c| taken & bit(c) == 0);
        order.extend(free.max_by_key(|&cell| (around(cell) & taken).count_ones()));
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
        let used = mask_of(images.iter().copied());
        let links = order.iter().zip(&images).filter(|(known, _)| around(cell) & bit(**known) != 0);
        let links = mask_of(links.map(|(_, &image)| image));
        for &image in order.iter().filter(|&&image| used & bit(image) == 0) {
            if around(image) & used == links
                && around(image).count_ones() == around(cell).count_ones()
            {
                partial.push([&images[..], &[image]].concat());
            }
        }
    }
    None
}
