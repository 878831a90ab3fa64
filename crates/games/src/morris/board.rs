//! The board: its points, edges, lines and symmetries.
//!
//! A set of points has a byte for each ring from the outside in, clockwise from the top left, so
//! even bits are corners. A board of one ring has its centre in bit 8.
//!
//! ```text
//! 0 ---- 1 ---- 2
//! |  8 - 9 - 10 |
//! 7-15       11-3
//! | 14 - 13- 12 |
//! 6 ---- 5 ---- 4
//! ```

use std::ops::{Add, BitOr};

/// A set of points.
pub type Points = u32;

/// A function of a set that is the sum or the union of its values on single members.
pub struct ByBytes<T, const BYTES: usize>([[T; 256]; BYTES]);

impl<T: Copy + Default + Add<Output = T> + BitOr<Output = T>, const N: usize> ByBytes<T, N> {
    pub fn new(of_bit: impl Fn(usize) -> T, join: fn(T, T) -> T) -> Self {
        let mut tables = [[T::default(); 256]; N];
        for (index, table) in tables.iter_mut().enumerate() {
            let singles: [T; 8] = std::array::from_fn(|bit| of_bit(8 * index + bit));
            for byte in 1..256usize {
                table[byte] =
                    join(table[byte & (byte - 1)], singles[byte.trailing_zeros() as usize]);
            }
        }
        ByBytes(tables)
    }

    #[inline(always)]
    fn joined(&self, set: u32, join: impl Fn(T, T) -> T) -> T {
        let mut all = T::default();
        for byte in 0..N {
            all = join(all, self.0[byte][usize::from((set >> (8 * byte)) as u8)]);
        }
        all
    }

    #[inline(always)]
    pub fn union(&self, set: u32) -> T {
        self.joined(set, T::bitor)
    }

    #[inline(always)]
    fn sum(&self, set: u32) -> T {
        self.joined(set, T::add)
    }
}

/// Each member of a set, as a set of one.
#[inline(always)]
pub fn singles(mut set: Points) -> impl Iterator<Item = Points> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The low bit of every line's two.
const LINES: u32 = 0x5555_5555;

pub struct Board {
    pub rings: u32,
    pub points: u32,
    pub all: Points,
    /// The two ends of each edge, which is here once in each direction.
    ends: [Points; 64],
    leaving: ByBytes<u64, 3>,
    entering: ByBytes<u64, 3>,
    /// Two bits for each line, that count its stones.
    line_counts: ByBytes<u32, 3>,
    line_points: ByBytes<Points, 4>,
    /// The edges that lead into a line from outside it.
    line_entries: ByBytes<u64, 4>,
}

impl Board {
    pub fn new(rings: u32) -> Board {
        let at = |ring: u32, place: u32| 8 * ring + place % 8;
        let mut paths: Vec<Vec<u32>> = Vec::new();
        for ring in 0..rings {
            paths.extend([0, 2, 4, 6].map(|corner| (0..3).map(|i| at(ring, corner + i)).collect()));
        }
        if rings == 1 {
            paths.extend([0, 1, 2, 3].map(|place| vec![place, 8, place + 4]));
        } else {
            paths.extend([1, 3, 5, 7].map(|side| (0..rings).map(|ring| at(ring, side)).collect()));
        }
        let steps = paths.iter().flat_map(|path| path.windows(2));
        let edges: Vec<[usize; 2]> = steps
            .flat_map(|s| [[s[0], s[1]], [s[1], s[0]]])
            .map(|e| e.map(|p| p as usize))
            .collect();
        let lines: Vec<Points> = (paths.iter().filter(|path| path.len() == 3))
            .map(|path| path.iter().map(|point| 1 << point).sum())
            .collect();
        let edges_at = |end: usize| {
            let edges = edges.iter().enumerate();
            let of =
                |point| edges.clone().map(|(i, edge)| u64::from(edge[end] == point) << i).sum();
            ByBytes::new(of, u64::bitor)
        };
        let through =
            |point| lines.iter().enumerate().map(|(i, l)| (l >> point & 1) << (2 * i)).sum();
        let entries = |line: Points| {
            let enters = |&[from, to]: &[usize; 2]| u64::from(line >> to & !line >> from & 1);
            edges.iter().enumerate().map(|(i, edge)| enters(edge) << i).sum()
        };
        let line = |bit: usize| lines.get(bit / 2).copied().unwrap_or(0);
        let points = if rings == 1 { 9 } else { 8 * rings };
        Board {
            rings,
            points,
            all: (1 << points) - 1,
            ends: std::array::from_fn(|i| edges.get(i).map_or(0, |[from, to]| 1 << from | 1 << to)),
            leaving: edges_at(0),
            entering: edges_at(1),
            line_counts: ByBytes::new(through, u32::add),
            line_points: ByBytes::new(line, u32::bitor),
            line_entries: ByBytes::new(|bit| entries(line(bit)), u64::bitor),
        }
    }

    /// How many points stand across the board.
    pub fn side(&self) -> u32 {
        2 * self.rings + 1
    }

    /// A point's column, and its row from the top.
    pub fn square(&self, point: u32) -> (u32, u32) {
        let (low, middle) = (point / 8, self.rings);
        let high = 2 * middle - low;
        let along =
            |place: u32| [low, middle, high, high, high, middle, low, low][place as usize % 8];
        (along(point), along(point + 6))
    }

    /// The edges that lead from one set into another.
    #[inline(always)]
    pub fn edges(&self, from: Points, to: Points) -> u64 {
        self.leaving.union(from) & self.entering.union(to)
    }

    /// Shows `visit` the two points of each way for a stone to go from one set to another.
    #[inline(always)]
    pub fn each_step(&self, from: Points, to: Points, flying: bool, visit: impl FnMut(Points)) {
        self.each_step_along([from, to], flying, u64::MAX, visit);
    }

    /// The same, along some edges only, unless it flies.
    #[inline(always)]
    pub fn each_step_along(
        &self,
        [from, to]: [Points; 2],
        flying: bool,
        edges: u64,
        mut visit: impl FnMut(Points),
    ) {
        if flying {
            for to in singles(to) {
                for from in singles(from) {
                    visit(from | to);
                }
            }
            return;
        }
        let mut edges = edges & self.edges(from, to);
        while edges != 0 {
            visit(self.ends[edges.trailing_zeros() as usize % 64]);
            edges &= edges - 1;
        }
    }

    #[inline(always)]
    pub fn count_steps(&self, from: Points, to: Points, flying: bool) -> u32 {
        if flying { from.count_ones() * to.count_ones() } else { self.edges(from, to).count_ones() }
    }

    /// The stones that stand in mills.
    #[inline(always)]
    pub fn mills(&self, stones: Points) -> Points {
        let counts = self.line_counts.sum(stones);
        self.line_points.union(counts & counts >> 1 & LINES)
    }

    /// Whether `stones` has a mill through the point.
    #[inline(always)]
    pub fn has_mill_at(&self, stones: Points, point: Points) -> bool {
        let counts = self.line_counts.sum(stones);
        counts & counts >> 1 & self.line_counts.union(point) != 0
    }

    /// The points where one more stone would make a mill.
    #[inline(always)]
    pub fn threats(&self, stones: Points) -> Points {
        let counts = self.line_counts.sum(stones);
        self.line_points.union(!counts & counts >> 1 & LINES) & !stones
    }

    /// The edges along which a step to an empty point would make a mill.
    #[inline(always)]
    pub fn closing_edges(&self, stones: Points) -> u64 {
        let counts = self.line_counts.sum(stones);
        self.line_entries.union(!counts & counts >> 1 & LINES)
    }

    /// How many lines hold some of `stones` and none of `others`.
    #[inline(always)]
    pub fn open_lines(&self, stones: Points, others: Points) -> u32 {
        let touched = |counts: u32| (counts | counts >> 1) & LINES;
        (touched(self.line_counts.sum(stones)) & !touched(self.line_counts.sum(others)))
            .count_ones()
    }

    /// The stones that a mill may take.
    #[inline(always)]
    pub fn takeable(&self, stones: Points) -> Points {
        let loose = stones & !self.mills(stones);
        if loose == 0 { stones } else { loose }
    }

    /// The turns and reflections of the square, and with two rings or more, turning it inside out.
    #[inline(always)]
    pub fn symmetries(&self) -> usize {
        if self.rings == 1 { 8 } else { 16 }
    }

    /// The image of two sets at once, the second in bits 24 and up.
    #[inline(always)]
    pub fn image(&self, both: u64, symmetry: usize) -> u64 {
        const OUTER: u64 = 0xff00_00ff;
        const EACH: u64 = 0x0101_0101_0101;
        let swap = |word: u64, low: u64, by: u32| {
            let differing = (word ^ word >> by) & low;
            word ^ differing ^ differing << by
        };
        let centres = if self.rings == 1 { both & !OUTER } else { 0 };
        let mut rings = both ^ centres;
        if symmetry & 8 != 0 {
            rings = swap(rings, OUTER, 8 * (self.rings - 1));
        }
        if symmetry & 4 != 0 {
            rings = swap(swap(swap(rings, 0x02 * EACH, 6), 0x04 * EACH, 4), 0x08 * EACH, 2);
        }
        let turn = 2 * (symmetry % 4);
        let staying = (0xff >> turn) * EACH;
        (rings & staying) << turn | (rings & !staying) >> (8 - turn) | centres
    }
}
