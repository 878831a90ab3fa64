//! Playouts in which a player takes a win or blocks one, and failing that makes a fork or spoils one.

use fastrand::Rng;
use smallvec::SmallVec;
use zermelo_core::{Outline, Score, Stones};
use zermelo_games::shared::Bits;
use zermelo_search::mcts::{Tactics, cell_id};

use crate::deck::{Deck, pick};

pub struct Forks {
    cells: u128,
    lines: [Vec<u128>; 2],
    /// For each side and cell, the lines that it lies in.
    through: [Vec<Vec<u128>>; 2],
}

/// One player's stones, and the gaps of the lines that were nearly full when they were last seen.
struct Side {
    stones: u128,
    wins: u128,
    pairs: SmallVec<[u128; 16]>,
}

impl Side {
    #[inline]
    fn note(&mut self, lines: &[u128], empty: u128) {
        for gaps in lines.iter().map(|line| line & !self.stones) {
            if gaps & !empty | gaps.rest().rest() != 0 {
                continue;
            } else if gaps.rest() == 0 {
                self.wins |= gaps;
            } else if !self.pairs.contains(&gaps) {
                self.pairs.push(gaps);
            }
        }
    }

    /// The cells where a stone makes two threats.
    #[inline]
    fn forks(&mut self, empty: u128) -> u128 {
        self.pairs.retain(|pair| *pair & !empty == 0);
        self.pairs.iter().fold((0, 0), |(once, twice), pair| (once | pair, twice | once & pair)).1
    }
}

impl Forks {
    pub fn new(outline: &Outline, lines: &[Vec<u128>; 2]) -> Forks {
        let through = lines.each_ref().map(|lines| {
            let of = |cell| lines.iter().copied().filter(|line| line.has(cell)).collect();
            outline.cells().cells().map(of).collect()
        });
        Forks { cells: outline.cells(), lines: lines.clone(), through }
    }
}

impl Tactics for Forks {
    fn play_out(&self, from: &Stones, _last: u16, random: &mut Rng, line: &mut Vec<u16>) -> Score {
        let mut empty = self.cells & !(from.mine | from.theirs | from.neutral);
        let mut sides =
            [(from.mine, from.turn), (from.theirs, !from.turn)].map(|(stones, player)| {
                let mut side = Side { stones, wins: 0, pairs: SmallVec::new() };
                side.note(&self.lines[player as usize], empty);
                side
            });
        let [mut own, mut enemy] = sides.each_mut();
        let (mut deck, mut turn, mut sign) = (Deck::new(empty), from.turn, 1);
        loop {
            if let Some(cell) = (own.wins & empty).cells().next() {
                line.push(cell_id(None, cell));
                return sign;
            }
            let choice = pick(enemy.wins & empty, random)
                .or_else(|| pick(own.forks(empty), random))
                .or_else(|| pick(enemy.forks(empty), random))
                .or_else(|| deck.draw(empty, random));
            let Some(cell) = choice else { return 0 };
            (own.stones, empty) = (own.stones | 1 << cell, empty ^ 1 << cell);
            own.note(&self.through[turn as usize][cell as usize], empty);
            line.push(cell_id(None, cell));
            (own, enemy, turn, sign) = (enemy, own, !turn, -sign);
        }
    }
}
