//! Sets of cells, a bit for each. Rules are compiled on the wide [`Mask`], and played on `u128`
//! wherever that holds the board.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

/// A cell's number.
pub type Cell = u16;

/// A set of cells. Sets are ordered as the numbers that their bits spell.
pub trait Bits:
    Copy
    + Debug
    + Default
    + Ord
    + Hash
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
{
    /// No cell.
    const NONE: Self;
    /// Every bit, on the board or not.
    const ALL: Self;
    /// How many words of 64 bits a set has.
    const WORDS: usize;

    /// Room for the key of a position, and one word more.
    type Room: Copy + Debug + Ord + Hash + Send + Sync + AsRef<[u64]> + AsMut<[u64]>;
    /// That room, cleared.
    const ROOM: Self::Room;

    /// The set of one cell.
    fn bit(cell: Cell) -> Self;
    /// The bits from `64 * n` up.
    fn word(self, n: usize) -> u64;
    /// The set with these words, which are asked for in order.
    fn from_words(word: impl FnMut(usize) -> u64) -> Self;
    /// How many cells it has.
    fn count(self) -> u32;
    /// Removes the least cell, and gives it.
    fn pop(&mut self) -> Option<Cell>;
    /// The greatest cell.
    fn last(self) -> Option<Cell>;
    /// The cells before the least, which are all if the set is empty.
    fn before_first(self) -> Self;

    /// Whether it has a cell.
    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    /// Whether it has this cell.
    #[inline(always)]
    fn has(self, cell: Cell) -> bool {
        (self & Self::bit(cell)).any()
    }

    /// Whether all its cells are in `other`.
    #[inline(always)]
    fn is_within(self, other: Self) -> bool {
        !(self & !other).any()
    }
}

impl Bits for u128 {
    const NONE: u128 = 0;
    const ALL: u128 = u128::MAX;
    const WORDS: usize = 2;

    type Room = [u64; 16];
    const ROOM: [u64; 16] = [0; 16];

    #[inline(always)]
    fn bit(cell: Cell) -> u128 {
        1 << (cell & 127)
    }

    #[inline(always)]
    fn word(self, n: usize) -> u64 {
        (self >> (64 * n)) as u64
    }

    #[inline(always)]
    fn from_words(mut word: impl FnMut(usize) -> u64) -> u128 {
        u128::from(word(0)) | u128::from(word(1)) << 64
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.count_ones()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Cell> {
        let cell = (*self != 0).then(|| self.trailing_zeros() as Cell)?;
        *self &= *self - 1;
        Some(cell)
    }

    #[inline(always)]
    fn last(self) -> Option<Cell> {
        self.checked_ilog2().map(|cell| cell as Cell)
    }

    #[inline(always)]
    fn before_first(self) -> u128 {
        self.wrapping_sub(1) & !self
    }
}

const WIDE_WORDS: usize = 6;

/// A set of cells of any board. Its first word has the least cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mask([u64; WIDE_WORDS]);

impl Bits for Mask {
    const NONE: Mask = Mask([0; WIDE_WORDS]);
    const ALL: Mask = Mask([u64::MAX; WIDE_WORDS]);
    const WORDS: usize = WIDE_WORDS;

    type Room = [u64; 48];
    const ROOM: [u64; 48] = [0; 48];

    #[inline]
    fn bit(cell: Cell) -> Mask {
        let mut mask = Mask::NONE;
        mask.0[usize::from(cell / 64)] = 1 << (cell % 64);
        mask
    }

    #[inline]
    fn word(self, n: usize) -> u64 {
        self.0[n]
    }

    #[inline]
    fn from_words(word: impl FnMut(usize) -> u64) -> Mask {
        Mask(std::array::from_fn(word))
    }

    #[inline]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    fn pop(&mut self) -> Option<Cell> {
        let n = self.0.iter().position(|&word| word != 0)?;
        let cell = 64 * n as Cell + self.0[n].trailing_zeros() as Cell;
        self.0[n] &= self.0[n] - 1;
        Some(cell)
    }

    #[inline]
    fn last(self) -> Option<Cell> {
        let n = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * n as Cell + self.0[n].ilog2() as Cell)
    }

    #[inline]
    fn before_first(self) -> Mask {
        let mut is_before = true;
        Mask(self.0.map(|word| {
            let below = if is_before { word.wrapping_sub(1) & !word } else { 0 };
            is_before &= word == 0;
            below
        }))
    }

    #[inline]
    fn any(self) -> bool {
        let [a, b, c, d, e, f] = self.0;
        a | b | c | d | e | f != 0
    }

    #[inline]
    fn has(self, cell: Cell) -> bool {
        self.0[usize::from(cell / 64)] >> (cell % 64) & 1 == 1
    }
}

impl Ord for Mask {
    #[inline]
    fn cmp(&self, other: &Mask) -> std::cmp::Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl PartialOrd for Mask {
    #[inline]
    fn partial_cmp(&self, other: &Mask) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Not for Mask {
    type Output = Mask;

    #[inline]
    fn not(self) -> Mask {
        self ^ Mask::ALL
    }
}

macro_rules! word_by_word {
    ($trait:ident, $method:ident, $sign:tt) => {
        impl $trait for Mask {
            type Output = Mask;

            #[inline]
            fn $method(self, Mask(other): Mask) -> Mask {
                let [a, b, c, d, e, f] = self.0;
                let [g, h, i, j, k, l] = other;
                Mask([a $sign g, b $sign h, c $sign i, d $sign j, e $sign k, f $sign l])
            }
        }
    };
}

word_by_word!(BitAnd, bitand, &);
word_by_word!(BitOr, bitor, |);
word_by_word!(BitXor, bitxor, ^);

impl BitAndAssign for Mask {
    #[inline]
    fn bitand_assign(&mut self, other: Mask) {
        *self = *self & other;
    }
}

impl BitOrAssign for Mask {
    #[inline]
    fn bitor_assign(&mut self, other: Mask) {
        *self = *self | other;
    }
}

#[inline(always)]
pub fn cells_of<M: Bits>(mut mask: M) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || mask.pop())
}

#[inline(always)]
pub fn mask_of<M: Bits>(cells: impl IntoIterator<Item = Cell>) -> M {
    cells.into_iter().fold(M::NONE, |mask, cell| mask | M::bit(cell))
}

/// The members of a small set, such as one of kinds or of rules.
#[inline(always)]
pub fn members(set: impl Into<u32>) -> impl Iterator<Item = u8> {
    let mut set: u32 = set.into();
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as u8)?;
        set &= set - 1;
        Some(member)
    })
}

/// All that a table gives for some cells, such as their neighbours.
#[inline(always)]
pub fn spread<M: Bits>(table: &[M], cells: M) -> M {
    cells_of(cells).fold(M::NONE, |all, cell| all | table[usize::from(cell)])
}

/// The cells of `within` that a path within it joins to `seeds`, which are among them.
#[inline]
pub fn flood<M: Bits>(neighbours: &[M], within: M, seeds: M) -> M {
    let (mut reached, mut rim) = (M::NONE, seeds);
    while rim.any() {
        reached |= rim;
        rim = spread(neighbours, rim) & within & !reached;
    }
    reached
}

/// The connected groups of `pieces` that include some of `seeds`.
#[inline(always)]
pub fn groups<M: Bits>(neighbours: &[M], pieces: M, mut seeds: M) -> impl Iterator<Item = M> {
    std::iter::from_fn(move || {
        let group = flood(neighbours, pieces, M::bit(seeds.pop()?));
        seeds &= !group;
        Some(group)
    })
}
