//! The thermograph of a small sum with kos in it. Thermographs don't add, so this goes through the
//! positions of the whole sum.
//!
//! While a taken ko waits for its follow-up, both players are held to its part, as in the
//! Economist's game. So two kos make no cycle, no move is a ko threat, and the means add.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::{Board, Move, Spot};
use crate::walls::{Shape, Wall};
use crate::{Rational, Side, Thermograph, Tree};

/// A sum is small if it is solved within this many moves tried, and moves in a line.
const MAX_STEPS: usize = 500_000;
const MAX_DEPTH: usize = 300;

struct Whole<'a, T: Tree> {
    board: &'a mut Board<T>,
    /// By the parts that are not yet integers, in order.
    known: HashMap<Vec<Spot>, Shape, FixedState>,
    steps: usize,
    bytes: usize,
}

impl<T: Tree> Board<T> {
    /// The thermograph of the sum of some solved parts; `None` if it is too large, or after a stop.
    pub fn thermograph_of_sum(&mut self, parts: &[Spot]) -> Option<Thermograph> {
        let mut whole = Whole { board: self, known: HashMap::default(), steps: 0, bytes: 0 };
        let mut spots = Vec::new();
        let settled: Rational = parts.iter().map(|&spot| whole.add(&mut spots, spot)).sum();
        let shape = whole.shape(spots, 0)?;
        Some(self.thermographer.network.walls.thermograph(shape).shifted(&settled))
    }
}

impl<T: Tree> Whole<'_, T> {
    /// Puts a part among those in play, or else counts it.
    fn add(&mut self, spots: &mut Vec<Spot>, spot: Spot) -> Rational {
        let network = &mut self.board.thermographer.network;
        network.tree.number(&network.positions[spot.0]).unwrap_or_else(|| {
            spots.insert(spots.partition_point(|&other| other < spot), spot);
            Rational::ZERO
        })
    }

    fn shape(&mut self, spots: Vec<Spot>, depth: usize) -> Option<Shape> {
        self.steps += 1 + spots.len() / 16;
        if let Some(&known) = self.known.get(&spots) {
            return Some(known);
        }
        self.bytes += 4 * size_of::<(Vec<Spot>, Shape)>() + 8 * spots.len();
        self.board.thermographer.check_limits(self.bytes).ok()?;
        if self.steps > MAX_STEPS || depth > MAX_DEPTH {
            return None;
        }
        let ko = spots.iter().position(|&spot| self.board.is_taken(spot));
        let mut scaffolds = [Wall::WORST; 2];
        for (index, &spot) in spots.iter().enumerate() {
            if ko.is_some_and(|ko| ko != index) || index > 0 && spots[index - 1] == spot {
                continue;
            }
            for side in Side::BOTH {
                for Move { to, points, .. } in self.board.moves(spot, side) {
                    let mut next = spots.clone();
                    next.remove(index);
                    let banked = i64::from(self.add(&mut next, to).to_i32()?) + i64::from(points);
                    let reply = self.shape(next, depth + 1)?.walls[!side as usize];
                    let walls = &mut self.board.thermographer.network.walls;
                    let worth = walls.opposite(reply, side.view(banked), true);
                    scaffolds[side as usize] = walls.max(scaffolds[side as usize], worth);
                }
            }
        }
        let shape = self.board.thermographer.network.shape_over(scaffolds, ko.is_some());
        self.known.insert(spots, shape);
        Some(shape)
    }
}
