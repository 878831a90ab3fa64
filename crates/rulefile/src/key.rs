//! A position's key.
//!
//! A key is a string of bits, from the lowest of its first word up. A field that the rules don't
//! need has no bits. Stored networks hold keys, so this is part of their format.
//!
//! ```text
//! turn | ending | stage | chain | two clocks | last | due | held
//!      | X's cells | O's cells | neutral cells | planes of kinds | heaps
//! ```

use std::ops::Range;

use crate::mask::{Bits, Cell, Mask};
use crate::position::{Ending, PLAYERS, Position, Stage};

/// A packed position. Its length depends on the game, so that the search is compiled only once for
/// each type of mask.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key<M: Bits = Mask> {
    words: M::Room,
    length: usize,
}

impl<M: Bits> AsRef<[u64]> for Key<M> {
    #[inline(always)]
    fn as_ref(&self) -> &[u64] {
        &self.words.as_ref()[..self.length]
    }
}

impl<M: Bits> zermelo_core::Key for Key<M> {
    #[inline]
    fn from_words(words: &[u64]) -> Key<M> {
        let mut key = Key::<M> { words: M::ROOM, length: words.len() };
        key.words.as_mut()[..words.len()].copy_from_slice(words);
        key
    }
}

/// The fields after the ending.
const FIELDS: usize = 7;

/// How much of a position one game uses.
#[derive(Clone, Default)]
pub struct Layout {
    pub cells: u32,
    /// The most pieces in a stack.
    pub levels: u32,
    /// Those who have pieces: the players, nobody, or all three.
    pub owners: Range<usize>,
    pub planes: usize,
    pub swaps: bool,
    pub chains: bool,
    /// Where each clock stops. One that stops at 0 is not kept.
    pub clocks: [u16; 2],
    /// Whether a move depends on where the one before it ended.
    pub last: bool,
    /// Whether a move says which rules the next must use.
    pub due: bool,
    /// Whether pieces are given.
    pub held: bool,
    /// Each heap that is kept, with the most that it can hold.
    pub heaps: Vec<(usize, u8)>,
    /// The bit at which each field begins, and then that of the first mask.
    pub starts: [u32; FIELDS + 1],
}

#[inline(always)]
fn width(most: u16) -> u32 {
    u16::BITS - most.leading_zeros()
}

impl Layout {
    /// Works out `starts` from the rest.
    pub fn measured(mut self) -> Layout {
        let cell = width(self.cells as u16).max(8);
        let [moves, quiet] = self.clocks.map(width);
        let [stage, chain, last, due, held] = [
            (self.swaps, 2),
            (self.chains, cell),
            (self.last, cell),
            (self.due, 5),
            (self.held, 5),
        ]
        .map(|(is_kept, width)| if is_kept { width } else { 0 });
        self.starts[0] = 4;
        for (n, width) in [stage, chain, moves, quiet, last, due, held].into_iter().enumerate() {
            self.starts[n + 1] = self.starts[n] + width;
        }
        self
    }

    /// The bits of a mask.
    #[inline(always)]
    pub fn bits(&self) -> u32 {
        self.cells * self.levels
    }

    /// Whether positions and their keys fit masks of this type.
    pub fn fits<M: Bits>(&self) -> bool {
        let masks = (self.owners.len() + self.planes) as u32 * self.bits();
        let heaps: u32 = self.heaps.iter().map(|&(_, most)| 2 * width(most.into())).sum();
        let length = (self.starts[FIELDS] + masks + heaps) as usize;
        self.bits() as usize <= 64 * M::WORDS && length / 64 + 1 < M::ROOM.as_ref().len()
    }

    pub fn keeps(&self, heap: usize) -> bool {
        self.heaps.iter().any(|kept| kept.0 == heap)
    }

    #[inline]
    pub fn pack<M: Bits>(&self, at: &Position<M>) -> Key<M> {
        let mut room = M::ROOM;
        let (words, mut used) = (room.as_mut(), self.starts[FIELDS]);
        words[0] = at.turn as u64 | (at.ending as u64) << 1;
        if used > self.starts[0] {
            // A field that isn't kept is 0 here.
            let [chain, last] = [at.chain, at.last].map(|cell| cell.wrapping_add(1));
            let [moves, quiet] = at.clocks;
            let fields =
                [at.stage as u16, chain, moves, quiet, last, at.due.into(), at.held.into()];
            for (field, start) in fields.into_iter().zip(self.starts) {
                words[0] |= u64::from(field) << start;
            }
        }
        let mut push = |field: u64, width: u32| {
            let (word, shifted) = (used as usize / 64, u128::from(field) << (used % 64));
            words[word] |= shifted as u64;
            words[word + 1] = (shifted >> 64) as u64;
            used += width;
        };
        let bits = self.bits();
        let mut push_mask = |mask: &M| {
            for n in (0..M::WORDS).take_while(|&n| 64 * (n as u32) < bits) {
                push(mask.word(n), (bits - 64 * n as u32).min(64));
            }
        };
        at.pieces[self.owners.clone()].iter().for_each(&mut push_mask);
        at.planes[..self.planes].iter().for_each(&mut push_mask);
        for &(heap, most) in &self.heaps {
            at.heaps.iter().for_each(|heaps| push(heaps[heap].into(), width(most.into())));
        }
        Key { words: room, length: used.div_ceil(64) as usize }
    }

    pub fn unpack<M: Bits>(&self, key: &Key<M>) -> Position<M> {
        let (words, mut used) = (key.words.as_ref(), 0);
        let mut pull = |width: u32| {
            let word = used as usize / 64;
            let both = u128::from(words[word]) | u128::from(words[word + 1]) << 64;
            let field = both >> (used % 64) & ((1 << width) - 1);
            used += width;
            field as u64
        };
        let mut at = Position::BLANK;
        at.turn = PLAYERS[pull(1) as usize];
        at.ending = match pull(3) {
            0 => Ending::None,
            1 => Ending::FirstWon,
            2 => Ending::SecondWon,
            3 => Ending::Drawn,
            _ => Ending::Counted,
        };
        if self.starts[FIELDS] > self.starts[0] {
            let [stage, chain, moves, quiet, last, due, held]: [u16; FIELDS] =
                std::array::from_fn(|n| pull(self.starts[n + 1] - self.starts[n]) as u16);
            at.stage = [Stage::Closed, Stage::Coming, Stage::Open, Stage::Swapped][stage as usize];
            [at.chain, at.last] = [chain, last].map(|cell: Cell| cell.wrapping_sub(1));
            (at.clocks, at.due, at.held) = ([moves, quiet], due as u8, held as u8);
        }
        let mut pull_mask = |mask: &mut M| {
            *mask = M::from_words(|n| match self.bits().saturating_sub(64 * n as u32) {
                0 => 0,
                left => pull(left.min(64)),
            });
        };
        at.pieces[self.owners.clone()].iter_mut().for_each(&mut pull_mask);
        at.planes[..self.planes].iter_mut().for_each(&mut pull_mask);
        for &(heap, most) in &self.heaps {
            at.heaps.iter_mut().for_each(|heaps| heaps[heap] = pull(width(most.into())) as u8);
        }
        at
    }
}
