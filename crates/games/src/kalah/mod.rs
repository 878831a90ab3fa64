//! Kalah, by the rules of Irving, Donkers and Uiterwijk, "Solving Kalah" (2000).
//!
//! A move empties a pit and sows its seeds anticlockwise, into every pit and the mover's own store.
//! A last seed in the store earns another move. A last seed in an empty pit of the mover's goes to
//! the store with the seeds opposite. When either side has no seeds, the other keeps its own.

mod endgame;
mod knowledge;
mod notation;
mod pits;
mod slices;
mod sowing;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use zermelo_core::{
    About, BadInput, Family, Game, GameVisitor, Parameters, Player, Score, Setting, refuse,
};

use endgame::Endgames;
use pits::{MAX_PITS, Pits, Sower};
pub use sowing::{Mancala, PitBoard};

/// The family `kalah`.
pub struct Kalah;

impl Family for Kalah {
    const ABOUT: About = About {
        name: "kalah",
        summary: "Sow seeds around the board, and gather more of them in your store.",
        default_size: "6",
        sizes: "1 to 8 pits a side, with pits × (seeds + 1) at most 62",
        settings: &[
            Setting { key: "seeds", default: "4", meaning: "the seeds in each pit at the start" },
            Setting {
                key: "empty_capture",
                default: "true",
                meaning: "whether a last seed is captured when the pit opposite is empty",
            },
        ],
        moves: "pits from 1 at the mover's left, as in 3 6 or 36",
        positions: "X's pits and store, then O's, as in 4,4,4:0/4,4,4:0 X for kalah:3",
        scores: "the difference in seeds",
        samples: &[
            ":1,seeds=1",
            ":2,seeds=6",
            ":3,seeds=2,empty_capture=false",
            ":4,seeds=3",
            "",
            ":8,seeds=6,empty_capture=false",
        ],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        let (pits, seeds) = (parameters.side(&Self::ABOUT)?, parameters.number("seeds")?);
        let empty_capture = parameters.flag("empty_capture")?;
        if pits as usize > MAX_PITS {
            return Err(parameters.wrong_size(&Self::ABOUT));
        }
        let most = most_seeds(pits, 2);
        if !(1..=most).contains(&seeds) {
            refuse!("seeds={seeds} is out of range; kalah:{pits} takes 1 to {most}");
        }
        Ok(if seeds <= most_seeds(pits, 1) {
            host.accept_sliced(KalahRules::<1>::new(pits as usize, seeds as u8, empty_capture))
        } else {
            host.accept_sliced(KalahRules::<2>::new(pits as usize, seeds as u8, empty_capture))
        })
    }
}

/// A key has a bit for each seed, each pit, each store and the turn.
fn most_seeds(pits: u32, words: u32) -> u32 {
    (64 * words - 3) / (2 * pits) - 1
}

/// Kalah with keys of `WORDS` words.
pub struct KalahRules<const WORDS: usize> {
    pits: usize,
    /// The seeds in each pit at the start.
    seeds: u8,
    sower: Sower,
    endgames: Endgames,
}

#[derive(Clone, Copy, Debug)]
pub struct Position {
    pits: Pits,
    /// The mover's store, and the opponent's.
    stores: [u8; 2],
    turn: Player,
}

impl Position {
    #[inline(always)]
    fn handed_over(&self) -> Position {
        let [mine, theirs] = self.stores;
        Position { pits: self.pits.turned(), stores: [theirs, mine], turn: !self.turn }
    }

    /// How far the mover's store is ahead.
    #[inline(always)]
    fn lead(&self) -> i32 {
        i32::from(self.stores[0]) - i32::from(self.stores[1])
    }
}

impl<const WORDS: usize> KalahRules<WORDS> {
    fn new(pits: usize, seeds: u8, empty_capture: bool) -> Self {
        let total = 2 * pits * usize::from(seeds);
        let sower = Sower::new(pits, total, empty_capture);
        KalahRules { pits, seeds, endgames: Endgames::new(sower.clone(), total), sower }
    }

    fn total(&self) -> u32 {
        2 * self.pits as u32 * u32::from(self.seeds)
    }

    /// The holes in unary, from the mover's side: a 0 for each seed, and a 1 to close each hole.
    /// Bit 0 is the turn; then come the mover's pits, the opponent's, and the two stores.
    #[inline(always)]
    fn pack(&self, position: &Position) -> [u64; WORDS] {
        let (mut key, mut at) = ([0; WORDS], 0);
        key[0] = (position.turn == Player::Second).into();
        let mut close = |seeds: u8| {
            at += usize::from(seeds) + 1;
            key[at / 64 % WORDS] |= 1 << (at % 64);
        };
        for side in position.pits.counts() {
            side.into_iter().take(self.pits).for_each(&mut close);
        }
        position.stores.into_iter().for_each(close);
        key
    }
}

impl<const WORDS: usize> Game for KalahRules<WORDS> {
    type Position = Position;
    type Move = u8;
    type Key = [u64; WORDS];

    const CAN_LOOP: bool = false;

    fn start(&self) -> Position {
        let side = vec![self.seeds; self.pits];
        Position { pits: Pits::new(&side, &side), stores: [0; 2], turn: Player::First }
    }

    #[inline(always)]
    fn turn(&self, position: &Position) -> Player {
        position.turn
    }

    #[inline]
    fn moves<B>(
        &self,
        position: &Position,
        mut visit: impl FnMut(u8) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if position.pits.is_over() {
            return ControlFlow::Continue(());
        }
        position.pits.sowable().try_for_each(|pit| visit(pit as u8))
    }

    #[inline(always)]
    fn play(&self, position: &Position, pit: u8) -> Position {
        let sown = self.sower.sow(position.pits, pit.into());
        let stores = [position.stores[0] + sown.gain, position.stores[1]];
        let next = Position { pits: sown.pits, stores, turn: position.turn };
        if sown.again { next } else { next.handed_over() }
    }

    #[inline]
    fn score(&self, position: &Position) -> Option<Score> {
        let pits = position.pits;
        pits.is_over().then(|| position.turn.view(position.lead() + pits.surplus()).into())
    }

    #[inline]
    fn key(&self, position: &Position) -> [u64; WORDS] {
        self.pack(position)
    }

    fn unpack(&self, key: &[u64; WORDS]) -> Position {
        let mut rest = key.iter().rev().fold(0, |all, &word| all << 64 | u128::from(word)) >> 1;
        let mut holes = [0; 2 * MAX_PITS + 2];
        for hole in &mut holes[..2 * self.pits + 2] {
            *hole = rest.trailing_zeros() as u8;
            rest = rest.unbounded_shr(u32::from(*hole) + 1);
        }
        let (mine, rest) = holes.split_at(self.pits);
        let (theirs, stores) = rest.split_at(self.pits);
        let turn = if key[0] & 1 == 0 { Player::First } else { Player::Second };
        Position { pits: Pits::new(mine, theirs), stores: [stores[0], stores[1]], turn }
    }

    fn max_score(&self) -> Score {
        self.total().into()
    }

    /// A move puts a seed in a store, or only brings seeds nearer to one.
    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        Some(position.handed_over())
    }
}
