//! A narrow search on the [guess](super::guess), which only orders moves.
//!
//! Most moves don't affect each other, so the same boards come up again and again. Each thread
//! remembers their best moves:
//!
//! ```text
//! an entry:  | the empty squares: two words | 3 × (gain: 12 bits, start: 7), their number: 2, is wide: 1 |
//! ```

use smallvec::SmallVec;
use zermelo_core::hash;
use zermelo_core::simd::Simd;

use super::guess::{Guesser, Move, Moves, Sides, select};
use super::walls::UNIT;

/// It tries at most so many moves, which gain within so much of the best.
const WIDTH: usize = 3;
const MARGIN: i32 = 3 * UNIT / 8;

const ENTRIES: usize = 1 << 14;
pub const WORDS: usize = 3 * ENTRIES;

const START_BITS: u32 = 7;
const MOVE_BITS: u32 = 19;
const FIRST_MOVE: u32 = 3;

pub struct Lookahead<'a, S> {
    pub guesser: &'a Guesser,
    pub simd: S,
    /// With too few entries, or none, it remembers less.
    pub cache: &'a mut [[u64; 3]],
    pub entered: &'a mut u64,
}

impl<S: Simd> Lookahead<'_, S> {
    /// What the mover gains in so many plies, by an alpha-beta search of the best few moves.
    pub fn gain(&mut self, sides: &Sides, plies: u32, (alpha, beta): (i32, i32)) -> i32 {
        let moves = if plies == 0 { SmallVec::new() } else { self.best_moves(sides) };
        if moves.is_empty() {
            return 0;
        }
        *self.entered += 1;
        let mut best = -64 * UNIT;
        for &Move { start, gain } in moves.iter().take(if plies == 1 { 1 } else { WIDTH }) {
            if best >= beta {
                break;
            }
            let window = (gain - beta, gain - alpha.max(best));
            best = best.max(gain - self.gain(&sides.after(start), plies - 1, window));
        }
        best
    }

    #[inline(always)]
    fn best_moves(&mut self, sides: &Sides) -> SmallVec<[Move; WIDTH]> {
        let key = [sides.empty[0] as u64, (sides.empty[0] >> 64) as u64];
        let (slot, frame) = (hash(&key) as usize % ENTRIES, sides.boards[0].frame());
        // It tells the two sides' boards apart, unless they are the same.
        let is_wide = u64::from(frame.width > frame.height);
        let is_known = |it: &&[u64; 3]| it[..2] == key && it[2] % 2 == is_wide;
        let word = match self.cache.get(slot).filter(is_known) {
            Some(entry) => entry[2],
            None => self.chosen(sides) | is_wide,
        };
        if let Some(entry) = self.cache.get_mut(slot) {
            *entry = [key[0], key[1], word];
        }
        let unpacked = |place: u32| {
            let bits = (word >> (FIRST_MOVE + place * MOVE_BITS)) as i32;
            let gain = bits << (32 - MOVE_BITS) >> (32 - MOVE_BITS + START_BITS);
            Move { start: bits as u32 % (1 << START_BITS), gain }
        };
        (0..(word >> 1) as u32 % 4).map(unpacked).collect()
    }

    /// The best moves and their number, as an entry has them.
    #[inline(never)]
    fn chosen(&self, sides: &Sides) -> u64 {
        let (mut moves, mut word) = (Moves::new(), 0);
        self.guesser.list(self.simd, sides, sides.contested(), &mut moves);
        for place in 0..moves.len().min(WIDTH) {
            match select(&mut moves[place..]) {
                Some(Move { start, gain }) if gain >= moves[0].gain - MARGIN => {
                    let bits = ((gain as u32) << START_BITS | start) % (1 << MOVE_BITS);
                    word += u64::from(bits) << (FIRST_MOVE + place as u32 * MOVE_BITS) | 1 << 1;
                }
                _ => break,
            }
        }
        word
    }
}

#[cfg(test)]
mod tests {
    use zermelo_core::simd::Scalar;
    use zermelo_core::{Outline, Play, Scale};
    use zermelo_games::shared::Bits;

    use super::super::board::Board;
    use super::super::guess::WEIGHTS;
    use super::*;
    use crate::sums::lattice::Lattice;

    /// Negamax over the same moves, with no window and no cache.
    fn plain(guesser: &Guesser, sides: &Sides, plies: u32) -> i32 {
        let (mut moves, mut gains) = (Moves::new(), Vec::new());
        guesser.list(Scalar, sides, if plies == 0 { 0 } else { sides.contested() }, &mut moves);
        for place in 0..moves.len().min(WIDTH) {
            let Move { start, gain } = select(&mut moves[place..]).unwrap();
            if gain >= moves[0].gain - MARGIN {
                gains.push(gain - plain(guesser, &sides.after(start), plies - 1));
            }
        }
        gains.into_iter().max().unwrap_or(0)
    }

    #[test]
    fn remembered_moves_give_the_gains_of_plain_search() {
        let (guesser, mut random) = (Guesser::new(&WEIGHTS), fastrand::Rng::with_seed(1));
        for (width, height) in [(6, 6), (9, 5), (11, 11)] {
            let spots = (0..width * height).map(|cell| (cell % width, cell / width)).collect();
            let play = Play::Flips;
            let outline = Outline { spots, symmetries: Vec::new(), scale: Scale::Outcome, play };
            let boards = [false, true]
                .map(|turned| Board::new(Lattice::new(&outline, outline.cells(), turned).unwrap()));
            let empty = [&boards[0], &boards[1]].map(|board| board.lattice.squares);
            let mut sides = Sides { boards: [&boards[0], &boards[1]], empty };
            let (cache, entered) = (&mut vec![[0; 3]; ENTRIES], &mut 0);
            let mut ahead = Lookahead { guesser: &guesser, simd: Scalar, cache, entered };
            while let Some(start) = random.choice(sides.contested().cells().collect::<Vec<_>>()) {
                assert_eq!(ahead.gain(&sides, 4, (-9999, 9999)), plain(&guesser, &sides, 4));
                sides = sides.after(start);
            }
        }
    }
}
