//! A small part of a [`Finish`] as a graph of at most 64 nodes, with its rules and its count.
//!
//! A node is an empty point, a stone, or a whole large chain. A living chain with a liberty outside
//! the window is not in it: the nodes beside it only remember that they touch a wall.

use super::{Finish, WEAK};
use crate::region::{Links, Mask, bits, count};
use crate::{Colour, Point, Points};

/// The most points on which a search starts plays.
const MAX_ZONE: usize = 12;

/// A chain of this many stones is one node, and nobody plays where it was captured.
const LARGE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Chain {
    pub stones: Points,
    pub liberties: Points,
}

/// Which points a window has, with as much of the board as tells whether it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outline {
    /// Where play may start.
    pub zone: Points,
    /// Where it may lead.
    empty: Points,
    stones: [Points; 2],
    ko: Option<Point>,
}

impl Outline {
    /// Spreads from a chain's liberties, through the weak chains near them.
    pub(super) fn round(finish: &Finish, chains: &[Chain], seed: Chain) -> Outline {
        let (board, mut all) = (&finish.board, seed);
        let spread = |all: &mut Chain, weak: usize, most: usize| {
            let near = (all.stones | all.liberties).grown();
            for chain in chains.iter().filter(|chain| chain.stones.meets(near)) {
                let weak = if chain.stones.meets(finish.living) { weak } else { WEAK + 1 };
                let liberties = all.liberties | chain.liberties;
                if chain.liberties.len() <= weak && liberties.len() <= most {
                    *all = Chain { stones: all.stones | chain.stones, liberties };
                }
            }
        };
        let widen = |all: &mut Chain, from: Points, most: usize| {
            let more = board.liberties(from) - all.liberties;
            all.liberties |= more.iter().take(most.saturating_sub(all.liberties.len())).collect();
        };
        spread(&mut all, WEAK - 1, MAX_ZONE);
        widen(&mut all, seed.liberties, MAX_ZONE);
        spread(&mut all, WEAK - 1, MAX_ZONE);
        let zone = all.liberties;
        spread(&mut all, WEAK - 1, 2 * MAX_ZONE);
        widen(&mut all, zone, 2 * MAX_ZONE);
        let (empty, stones) = (all.liberties, board.stones.map(|stones| stones & zone.grown()));
        Outline { zone, empty, stones, ko: finish.ko.filter(|&ko| empty.has(ko)) }
    }
}

/// A position in a window. The fields are those of a [`Finish`].
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub empty: Mask,
    pub stones: [Mask; 2],
    pub living: Mask,
    pub land: [Mask; 2],
    pub prisoners: i32,
    pub ko: Mask,
}

pub struct Window {
    pub start: Spot,
    pub zone: Mask,
    pub links: Links,
    /// Each node's neighbours, which are quicker than the `links` for a few nodes.
    neighbours: [Mask; Mask::BITS as usize],
    /// The nodes beside open points outside.
    pub edge: Mask,
    /// The nodes that are whole chains.
    pub large: Mask,
    /// The points of each node.
    nodes: Vec<Points>,
    sizes: Vec<i32>,
    /// The nodes beside each side's living stones outside.
    walled: [Mask; 2],
    /// The nodes at which each side's chains can't be captured.
    breathing: [Mask; 2],
    /// The nodes beside points outside that are not that side's land.
    leaking: [Mask; 2],
}

impl Window {
    /// None if even the zone has too many nodes.
    pub(super) fn new(finish: &Finish, chains: &[Chain], outline: &Outline) -> Option<Window> {
        let fitting = |empty| Window::of(finish, chains, outline.zone, empty);
        fitting(outline.empty).or_else(|| fitting(outline.zone))
    }

    fn of(finish: &Finish, chains: &[Chain], zone: Points, empty: Points) -> Option<Window> {
        let (board, mut nodes) =
            (&finish.board, empty.iter().map(Points::from).collect::<Vec<_>>());
        for chain in chains.iter().filter(|chain| chain.liberties.meets(empty)) {
            let is_enclosed = (chain.liberties - empty).is_empty();
            if is_enclosed && chain.stones.len() < LARGE {
                nodes.extend(chain.stones.iter().map(Points::from));
            } else if is_enclosed || !chain.stones.meets(finish.living) {
                nodes.push(chain.stones);
            }
        }
        if nodes.len() > Mask::BITS as usize {
            return None;
        }
        let mask = |points: Points| mask(&nodes, points);
        let outside = board.all - nodes.iter().copied().collect();
        let walls = board.stones.map(|stones| stones & outside & finish.living);
        let walled = walls.map(|wall| mask(wall.grown()));
        let (air, stones) = (outside & board.empty(), board.stones.map(mask));
        // An invader's new stones have no future beyond the window.
        let breathing = Colour::BOTH.map(|side| {
            walled[side]
                | mask((air - finish.land[!side]).grown())
                | mask(air.grown()) & stones[side]
        });
        let neighbours: Vec<Mask> = nodes.iter().map(|&node| mask(node.grown() - node)).collect();
        let sizes: Vec<i32> = nodes.iter().map(|node| node.len() as i32).collect();
        Some(Window {
            start: Spot {
                empty: mask(empty),
                stones,
                living: mask(finish.living),
                land: finish.land.map(mask),
                prisoners: 0,
                ko: mask(finish.ko.into_iter().collect()),
            },
            zone: mask(zone),
            edge: mask((outside - finish.living).grown()),
            links: Links::new(&neighbours),
            neighbours: std::array::from_fn(|node| neighbours.get(node).copied().unwrap_or(0)),
            large: sizes.iter().rfold(0, |large, &size| large << 1 | Mask::from(size > 1)),
            leaking: finish.land.map(|land| mask((outside - finish.living - land).grown())),
            nodes,
            sizes,
            walled,
            breathing,
        })
    }

    pub fn nodes_at(&self, points: Points) -> Mask {
        mask(&self.nodes, points)
    }

    pub fn point(&self, node: usize) -> Option<Point> {
        self.nodes[node].first()
    }

    fn size(&self, nodes: Mask) -> i32 {
        count(nodes) + bits(nodes & self.large).map(|node| self.sizes[node] - 1).sum::<i32>()
    }

    /// The nodes beside a side's living stones.
    pub fn reached(&self, spot: &Spot, side: Colour) -> Mask {
        self.walled[side] | self.links.beside(spot.living & spot.stones[side])
    }

    /// Black's lead, if each side closes its land where the other has reached it.
    pub fn lead(&self, spot: &Spot) -> i32 {
        let open = (spot.empty | spot.stones[0] | spot.stones[1]) & !spot.living;
        let pressed = Colour::BOTH.map(|side| self.reached(spot, !side) & !spot.stones[side]);
        let land = Colour::BOTH.map(|side| spot.land[side] & open & !pressed[side]);
        let total = |side: Colour| {
            let (mut enclosed, rest) = (0, open & !land[side]);
            if rest & !land[!side] & !pressed[side] != 0 {
                let edge = pressed[side] | self.leaking[side] | self.links.beside(land[!side]);
                enclosed = rest & !self.links.joined(rest, edge | land[!side]);
            }
            let dead = spot.stones[!side] & open & !land[!side];
            self.size((land[side] | enclosed) & !spot.stones[side]) + self.size(dead)
        };
        spot.prisoners + total(Colour::Black) - total(Colour::White)
    }

    /// A side's chain on the first of some nodes, and its liberties unless it can't be captured.
    #[inline]
    pub fn chain(&self, spot: &Spot, side: Colour, nodes: Mask) -> (Mask, Option<Mask>) {
        let (mut chain, mut border, mut fresh) = (0, 0, nodes & nodes.wrapping_neg());
        while fresh != 0 {
            chain |= fresh & fresh.wrapping_neg();
            border |= self.neighbours[fresh.trailing_zeros() as usize];
            fresh = border & spot.stones[side] & !chain;
        }
        let liberties = border & spot.empty;
        (chain, (chain & self.breathing[side] | liberties & self.large == 0).then_some(liberties))
    }

    /// None for suicide.
    pub fn play(&self, spot: &Spot, side: Colour, node: usize) -> Option<Spot> {
        let (links, stone, mut next, mut taken) = (&self.links, 1 << node, *spot, 0);
        next.empty &= !stone;
        next.stones[side] |= stone;
        let mut attacked = self.neighbours[node] & next.stones[!side];
        while attacked != 0 {
            let (chain, liberties) = self.chain(&next, !side, attacked);
            attacked &= !chain;
            if liberties == Some(0) {
                taken |= chain;
            }
        }
        next.stones[!side] &= !taken;
        next.empty |= taken;
        let (chain, liberties) = self.chain(&next, side, stone);
        if liberties == Some(0) {
            return None;
        }
        next.ko =
            if chain == stone && liberties == Some(taken) && count(taken) == 1 { taken } else { 0 };
        next.prisoners += side.sign() * self.size(taken);
        if chain & (next.living | self.walled[side]) != 0 {
            next.living |= chain;
        }
        let breach = taken & next.living;
        if breach != 0 {
            next.living ^= breach;
            next.living |= links.joined(next.stones[side], links.beside(breach));
            next.land[side] |= breach;
            next.land[!side] &= !breach;
        }
        Some(next)
    }
}

fn mask(nodes: &[Points], points: Points) -> Mask {
    nodes.iter().rfold(0, |mask, node| mask << 1 | Mask::from(node.meets(points)))
}
