//! Playouts that fill the board and save bridges, as in MoHex (Arneson, Hayward and Henderson, 2010).
//!
//! A *bridge* is two stones, or a stone and a place, with just two cells between them. If the opponent
//! takes one of the cells, the other keeps them joined. That needs no geometry, so it serves any graph.

use fastrand::Rng;
use zermelo_core::{Connection, Outline, Score, Stones};
use zermelo_games::shared::Bits;
use zermelo_search::mcts::{Tactics, cell_id};

use crate::deck::Deck;

pub struct Fillings {
    cells: u128,
    sides: [Side; 2],
}

struct Side {
    goals: Vec<Connection>,
    /// For each cell, the stones of each bridge that it lies in, and the other cell of that.
    bridges: Vec<Vec<(u128, u32)>>,
}

fn bridges(
    Connection { neighbours, places, .. }: &Connection,
) -> impl Iterator<Item = (u128, u128)> {
    let from = move |(stone, &around): (usize, &u128)| {
        let stone = 1 << stone;
        let others = (0..).zip(neighbours).map(|(other, &near)| (1 << other, near));
        let others = others.filter(move |&(other, _)| other < stone && around & other == 0);
        let ends = places.iter().filter(move |&place| place & stone == 0).map(|&place| (0, place));
        others.chain(ends).map(move |(other, near)| (stone | other, around & near))
    };
    neighbours.iter().enumerate().flat_map(from).filter(|(_, between)| between.count() == 2)
}

fn is_met(Connection { neighbours, places, number }: &Connection, mut stones: u128) -> bool {
    // A group that touches enough places touches one of these.
    let first = places.iter().take((places.len() + 1).saturating_sub(*number));
    let seeds = first.fold(0, |all, place| all | place);
    while stones & seeds != 0 {
        let (mut group, mut rim) = (0, u128::cell((stones & seeds).first()));
        while rim != 0 {
            group |= rim;
            rim =
                rim.cells().fold(0, |all, cell| all | neighbours[cell as usize]) & stones & !group;
        }
        if places.iter().filter(|&place| place & group != 0).count() >= *number {
            return true;
        }
        stones &= !group;
    }
    false
}

impl Side {
    fn new(cells: usize, goals: &[Connection]) -> Side {
        let mut side = Side { goals: goals.to_vec(), bridges: vec![Vec::new(); cells] };
        for (stones, between) in goals.iter().flat_map(bridges) {
            for cell in between.cells() {
                let bridge = (stones, (between ^ 1 << cell).first());
                if !side.bridges[cell as usize].contains(&bridge) {
                    side.bridges[cell as usize].push(bridge);
                }
            }
        }
        side
    }

    fn connects(&self, stones: u128) -> bool {
        self.goals.iter().any(|goal| is_met(goal, stones))
    }

    #[inline]
    fn rescue(&self, last: u16, stones: u128, empty: u128) -> Option<u32> {
        let is_entered = |&&(ends, other): &&(u128, u32)| ends & !stones == 0 && empty.has(other);
        self.bridges.get(usize::from(last))?.iter().find(is_entered).map(|bridge| bridge.1)
    }
}

impl Fillings {
    pub fn new(outline: &Outline, goals: [&[Connection]; 2]) -> Fillings {
        let sides = goals.map(|goals| Side::new(outline.spots.len(), goals));
        Fillings { cells: outline.cells(), sides }
    }
}

impl Tactics for Fillings {
    fn play_out(
        &self,
        from: &Stones,
        mut last: u16,
        random: &mut Rng,
        line: &mut Vec<u16>,
    ) -> Score {
        let sides = [from.turn, !from.turn].map(|player| &self.sides[player as usize]);
        let mut empty = self.cells & !(from.mine | from.theirs | from.neutral);
        let (mut deck, mut stones, first) =
            (Deck::new(empty), [from.mine, from.theirs], line.len());
        let mut mover = 0;
        while let Some(cell) =
            sides[mover].rescue(last, stones[mover], empty).or_else(|| deck.draw(empty, random))
        {
            (stones[mover], empty) = (stones[mover] | 1 << cell, empty ^ 1 << cell);
            (mover, last) = (1 - mover, cell_id(None, cell));
            line.push(last);
        }
        let [wins, loses] = [0, 1].map(|side| sides[side].connects(stones[side]));
        if !(wins && loses) {
            return Score::from(wins) - Score::from(loses);
        }
        // Both have connected, so the game ended with the first of them.
        let (mut going, mut over) = (0, line.len() - first);
        while going + 1 < over {
            let middle = going.midpoint(over);
            let later = u128::from_cells(line[first + middle..].iter().map(|&cell| cell.into()));
            let is_over = (0..2).any(|side| sides[side].connects(stones[side] & !later));
            if is_over { over = middle } else { going = middle }
        }
        line.truncate(first + over);
        if over % 2 == 1 { 1 } else { -1 }
    }
}
