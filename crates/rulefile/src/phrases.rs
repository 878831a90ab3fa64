//! Places, counts and conditions, as they are compiled. Every rule is made with these.

use crate::board::Rays;
use crate::mask::{Bits, Mask};

/// A set of kinds of piece, a bit for each.
pub type Kinds = u16;
pub const ALL_KINDS: Kinds = Kinds::MAX;
pub const MAX_KINDS: usize = Kinds::BITS as usize;

/// What may be on a cell, as a set.
pub type Contents = u8;
pub const EMPTY: Contents = 1;
pub const OWN: Contents = 2;
pub const ENEMY: Contents = 4;
pub const NEUTRAL: Contents = 8;
pub const ANYBODY: Contents = OWN | ENEMY | NEUTRAL;

/// For each cell, the patterns that include it, sorted.
pub type Patterns<M = Mask> = Vec<Vec<M>>;

/// A set of cells, which may depend on the position. What doesn't is worked out when it is read.
#[derive(Clone, PartialEq)]
pub enum Place<M = Mask> {
    Fixed(M),
    Holding(Contents, Kinds),
    /// Where the last move, or part of one, ended.
    Last,
    /// The piece that is about to travel.
    Here,
    /// The whole line that it travels along.
    Line,
    /// The cell that a [`Where`](Place::Where) is testing.
    It,
    /// The cells of which all these hold.
    Where(Vec<Condition<M>>),
    /// The stacks of this many pieces.
    Height(u32),
    /// The groups that have no empty neighbour.
    Surrounded(Vec<M>),
    /// The pieces that their owner's opponent could capture, if it were that player's move.
    Attacked,
    Union(Vec<Place<M>>),
    In(Box<[Place<M>; 2]>),
    Except(Box<[Place<M>; 2]>),
    /// All that a table gives for the cells of a place.
    Spread(Vec<M>, Box<Place<M>>),
    /// The cells along rays from a place, up to and including the first piece.
    Seen(Rays, Box<Place<M>>),
    /// The cells of the first place that a path within it joins to the second.
    Joined(Vec<M>, Box<[Place<M>; 2]>),
    /// The cells of those lines that lie wholly in a place.
    Lines(Vec<M>, Box<Place<M>>),
}

/// A comparison of a sum with 0.
#[derive(Clone, PartialEq)]
pub struct Condition<M = Mask> {
    pub sum: Sum<M>,
    /// Whether it holds if the sum is negative, zero and positive.
    pub signs: [bool; 3],
}

#[derive(Clone, Default, PartialEq)]
pub struct Sum<M = Mask> {
    pub constant: i32,
    pub terms: Vec<(i32, Count<M>)>,
}

#[derive(Clone, PartialEq)]
pub enum Count<M = Mask> {
    /// The cells of a fixed place that have these contents.
    Cells {
        contents: Contents,
        kinds: Kinds,
        place: M,
    },
    /// Some of a player's heaps, a bit for each.
    Heaps {
        enemy: bool,
        heaps: u32,
    },
    /// One of the position's clocks.
    Clock(usize),
    /// The cells of any place.
    Within(Place<M>),
    /// The pieces in the stacks of a place.
    Stacked(Place<M>),
    /// Something about the groups in a place.
    Groups {
        neighbours: Vec<M>,
        place: Place<M>,
        measure: Measure,
    },
    /// Those of some lines that lie wholly in a place.
    Lines(Vec<M>, Place<M>),
    /// The neutral pieces of these kinds that are left to place.
    Pool(Kinds),
    /// What the move has captured.
    Taken,
    /// The moves that a player's rules give.
    Mobility {
        enemy: bool,
    },
    Remainder(Box<Count<M>>, i32),
    /// 1 if all the conditions of any list hold, or else 0.
    Either(Vec<Vec<Condition<M>>>),
}

/// What is counted of some groups.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Number,
    /// The cells of the largest.
    Largest,
    /// Those whose size leaves this remainder when it is halved.
    OfParity(i32),
    OfSize(i32),
}

/// A count of moves stops here.
pub const MAX_MOBILITY: i32 = 1000;

impl<M> Condition<M> {
    #[inline(always)]
    pub fn allows(&self, sum: i32) -> bool {
        self.signs[(sum.signum() + 1) as usize]
    }

    pub fn is_never(&self) -> bool {
        self.sum.terms.is_empty() && !self.allows(self.sum.constant)
    }
}

impl<M: Bits> Sum<M> {
    pub fn has_clock(&self) -> bool {
        self.terms.iter().any(|(_, count)| matches!(count, Count::Clock(_)))
    }

    /// No value is further from 0 than this, on a board with room for so many pieces.
    pub fn largest(&self, room: i32) -> i32 {
        let most = |count: &Count<M>| match count {
            Count::Cells { place, .. } => place.count() as i32,
            Count::Within(_) | Count::Stacked(_) | Count::Groups { .. } => room,
            Count::Lines(lines, _) => lines.len() as i32,
            Count::Mobility { .. } => MAX_MOBILITY,
            Count::Remainder(_, divisor) => divisor - 1,
            Count::Either(_) => 1,
            Count::Heaps { .. } | Count::Clock(_) | Count::Pool(_) | Count::Taken => u8::MAX.into(),
        };
        let terms = self.terms.iter().map(|(times, count)| times.abs() * most(count));
        self.constant.abs() + terms.sum::<i32>()
    }
}
