//! Points of a board of up to 19x19, and sets of them.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// The longest side of a board.
pub const MAX_SIDE: usize = 19;

/// Each row ends in a spare bit, so that a shift never carries a point into the next row.
const STRIDE: usize = MAX_SIDE + 1;
const WORDS: usize = 6;

/// More than any point's index.
pub(crate) const INDICES: usize = WORDS * 64;

/// An intersection. Points are ordered as a page is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// Both are counted from 0, at the top left.
    pub fn new(column: usize, row: usize) -> Point {
        debug_assert!(column < MAX_SIDE && row < MAX_SIDE);
        Point((row * STRIDE + column) as u16)
    }

    /// Counted from 0, on the left.
    pub fn column(self) -> usize {
        self.index() % STRIDE
    }

    /// Counted from 0, at the top.
    pub fn row(self) -> usize {
        self.index() / STRIDE
    }

    pub(crate) fn from_index(index: usize) -> Point {
        Point(index as u16)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A set of points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Points([u64; WORDS]);

impl Points {
    /// The empty set.
    pub const NONE: Points = Points([0; WORDS]);

    /// The rectangle with these two opposite corners.
    pub fn rectangle(a: Point, b: Point) -> Points {
        let between = |a: usize, b: usize| a.min(b)..=a.max(b);
        between(a.row(), b.row())
            .flat_map(|row| between(a.column(), b.column()).map(move |x| Point::new(x, row)))
            .collect()
    }

    /// Whether the point is in the set.
    pub fn has(&self, point: Point) -> bool {
        self.0[point.index() / 64] >> (point.index() % 64) & 1 == 1
    }

    pub(crate) fn insert(&mut self, point: Point) {
        self.0[point.index() / 64] |= 1 << (point.index() % 64);
    }

    pub(crate) fn remove(&mut self, point: Point) {
        self.0[point.index() / 64] &= !(1 << (point.index() % 64));
    }

    /// How many points there are.
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        *self == Points::NONE
    }

    /// Whether the sets share a point.
    pub fn meets(self, other: Points) -> bool {
        !(self & other).is_empty()
    }

    /// The first in reading order.
    pub fn first(&self) -> Option<Point> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(Point(word as u16 * 64 + self.0[word].trailing_zeros() as u16))
    }

    /// The points, in reading order.
    pub fn iter(mut self) -> impl Iterator<Item = Point> {
        std::iter::from_fn(move || self.first().inspect(|&point| self.remove(point)))
    }

    /// The set and its neighbours, some of which may be off the board.
    pub(crate) fn grown(self) -> Points {
        Points(std::array::from_fn(|i| {
            let (before, word) = (if i == 0 { 0 } else { self.0[i - 1] }, self.0[i]);
            let after = if i + 1 == WORDS { 0 } else { self.0[i + 1] };
            let both_ways = |by| word << by | before >> (64 - by) | word >> by | after << (64 - by);
            word | both_ways(1) | both_ways(STRIDE)
        }))
    }

    /// The points of the set that are joined, through it, to one of `seeds`.
    pub(crate) fn joined_to(self, seeds: Points) -> Points {
        let mut reached = seeds & self;
        loop {
            let next = reached.grown() & self;
            if next == reached {
                return reached;
            }
            reached = next;
        }
    }

    /// The connected parts of the set.
    pub fn parts(mut self) -> impl Iterator<Item = Points> {
        std::iter::from_fn(move || {
            let part = self.joined_to(self.first()?.into());
            self -= part;
            Some(part)
        })
    }
}

impl From<Point> for Points {
    fn from(point: Point) -> Points {
        let mut set = Points::NONE;
        set.insert(point);
        set
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Points {
        let mut set = Points::NONE;
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl FromIterator<Points> for Points {
    fn from_iter<I: IntoIterator<Item = Points>>(sets: I) -> Points {
        sets.into_iter().fold(Points::NONE, BitOr::bitor)
    }
}

macro_rules! operator {
    ($Op:ident $op:ident $Assign:ident $assign:ident, $words:expr) => {
        impl $Op for Points {
            type Output = Points;
            fn $op(self, other: Points) -> Points {
                let words: fn(u64, u64) -> u64 = $words;
                Points(std::array::from_fn(|i| words(self.0[i], other.0[i])))
            }
        }

        impl $Assign for Points {
            fn $assign(&mut self, other: Points) {
                *self = self.$op(other);
            }
        }
    };
}

operator!(BitAnd bitand BitAndAssign bitand_assign, |a, b| a & b);
operator!(BitOr bitor BitOrAssign bitor_assign, |a, b| a | b);
operator!(Sub sub SubAssign sub_assign, |a, b| a & !b);
