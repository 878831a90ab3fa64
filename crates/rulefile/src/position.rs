//! A position, and its key.
//!
//! A key is a string of bits, from the lowest of its first word up. A field that the rules don't
//! need has no bits. Stored networks hold keys, so this is part of their format.
//!
//! ```text
//! turn | ending | stage | chain | two clocks | X's cells | O's cells | planes of kinds | heaps
//! ```

use zermelo_core::Player;

use crate::board::{Cell, Mask, bit};
use crate::rules::{ALL_KINDS, Contents, EMPTY, ENEMY, Kinds, MAX_KINDS, OWN};

/// In place of a cell.
pub const NOWHERE: Cell = Cell::MAX;

/// The heap of what a player has captured. Those before it are reserves by kind, or pits.
pub const STORE: usize = 11;

/// The clock of all moves, and the clock of those since the last that could not be undone.
pub const MOVES: usize = 0;
pub const QUIET: usize = 1;

/// What a goal has decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    None,
    FirstWon,
    SecondWon,
    Drawn,
    /// The verdicts decide.
    Counted,
}

/// Where the swap rule stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Closed,
    /// It is X's first turn.
    Coming,
    /// O may swap now.
    Open,
    /// Each player now plays by the other's rules.
    Swapped,
}

/// Everything that decides the rest of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// X's cells and O's.
    pub(crate) pieces: [Mask; 2],
    /// Plane n has the pieces whose kind has bit n.
    pub(crate) planes: [Mask; 3],
    pub(crate) heaps: [[u8; STORE + 1]; 2],
    pub(crate) clocks: [u16; 2],
    pub(crate) turn: Player,
    pub(crate) ending: Ending,
    pub(crate) stage: Stage,
    /// The piece that has captured and is to go on.
    pub(crate) chain: Cell,
}

impl Position {
    pub(crate) const BLANK: Position = Position {
        pieces: [0; 2],
        planes: [0; 3],
        heaps: [[0; STORE + 1]; 2],
        clocks: [0; 2],
        turn: Player::First,
        ending: Ending::None,
        stage: Stage::Closed,
        chain: NOWHERE,
    };

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Mask {
        self.pieces[0] | self.pieces[1]
    }

    /// The cells with these contents, as `player` sees them. Bits off the board count as empty.
    #[inline(always)]
    pub(crate) fn holding(&self, contents: Contents, player: Player) -> Mask {
        let pick = |part: Contents, mask: Mask| if contents & part != 0 { mask } else { 0 };
        pick(OWN, self.pieces[player as usize])
            | pick(ENEMY, self.pieces[!player as usize])
            | pick(EMPTY, !self.occupied())
    }

    /// A mask that keeps only these kinds, of a set of pieces.
    #[inline(always)]
    pub(crate) fn of_kinds(&self, kinds: Kinds) -> Mask {
        if kinds == ALL_KINDS { Mask::MAX } else { self.of_some_kinds(kinds) }
    }

    fn of_some_kinds(&self, kinds: Kinds) -> Mask {
        let plane = |kind: usize, n: usize| match kind >> n & 1 {
            1 => self.planes[n],
            _ => !self.planes[n],
        };
        (0..MAX_KINDS)
            .filter(|kind| kinds >> kind & 1 == 1)
            .fold(0, |mask, kind| mask | plane(kind, 0) & plane(kind, 1) & plane(kind, 2))
    }

    #[inline(always)]
    pub(crate) fn kind_at(&self, cell: Cell) -> u8 {
        (0..3).map(|n| u8::from(self.planes[n] & bit(cell) != 0) << n).sum()
    }

    pub(crate) fn owner(&self, cell: Cell) -> Option<Player> {
        PLAYERS.into_iter().find(|&player| self.pieces[player as usize] & bit(cell) != 0)
    }

    /// Puts pieces on empty cells.
    #[inline(always)]
    pub(crate) fn put(&mut self, player: Player, kind: u8, cells: Mask) {
        self.pieces[player as usize] |= cells;
        if kind != 0 {
            (0..3).filter(|n| kind >> n & 1 == 1).for_each(|n| self.planes[n] |= cells);
        }
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, cells: Mask) {
        self.pieces.iter_mut().chain(&mut self.planes).for_each(|mask| *mask &= !cells);
    }

    /// The pieces on the board, and all that is in the heaps before `end`.
    pub(crate) fn material(&self, end: usize) -> usize {
        let heaps = self.heaps.iter().flat_map(|heaps| &heaps[..end]);
        self.occupied().count_ones() as usize + heaps.map(|&heap| usize::from(heap)).sum::<usize>()
    }
}

pub const PLAYERS: [Player; 2] = [Player::First, Player::Second];

/// Enough for the largest key, and for a write that runs past its end.
const MAX_WORDS: usize = 16;

/// A packed position. Its length depends on the game, so that the search is compiled only once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    words: [u64; MAX_WORDS],
    length: usize,
}

impl AsRef<[u64]> for Key {
    #[inline(always)]
    fn as_ref(&self) -> &[u64] {
        &self.words[..self.length]
    }
}

impl zermelo_core::Key for Key {
    #[inline]
    fn from_words(words: &[u64]) -> Key {
        let mut key = Key { words: [0; MAX_WORDS], length: words.len() };
        key.words[..words.len()].copy_from_slice(words);
        key
    }
}

/// How much of a position one game uses.
#[derive(Default)]
pub struct Layout {
    pub cells: u32,
    pub planes: usize,
    pub swaps: bool,
    pub chains: bool,
    /// Where each clock stops. One that stops at 0 is not kept.
    pub clocks: [u16; 2],
    /// Each heap that is kept, with the most that it can hold.
    pub heaps: Vec<(usize, u8)>,
}

#[inline(always)]
fn width(most: u16) -> u32 {
    u16::BITS - most.leading_zeros()
}

impl Layout {
    /// The widths of the stage, the chain and the clocks.
    #[inline(always)]
    fn widths(&self) -> [u32; 4] {
        let [moves, quiet] = self.clocks.map(width);
        [2 * u32::from(self.swaps), 8 * u32::from(self.chains), moves, quiet]
    }

    pub fn keeps(&self, heap: usize) -> bool {
        self.heaps.iter().any(|kept| kept.0 == heap)
    }

    #[inline]
    pub fn pack(&self, at: &Position) -> Key {
        let (mut head, mut used) = (at.turn as u64 | (at.ending as u64) << 1, 4);
        let chain = at.chain.wrapping_add(1).into();
        let fields = [at.stage as u64, chain, at.clocks[0].into(), at.clocks[1].into()];
        for (field, width) in fields.into_iter().zip(self.widths()) {
            head |= field << used;
            used += width;
        }
        let mut words = [0; MAX_WORDS];
        words[0] = head;
        let mut push = |field: u64, width: u32| {
            let (word, shifted) = (used as usize / 64, u128::from(field) << (used % 64));
            words[word] |= shifted as u64;
            words[word + 1] = (shifted >> 64) as u64;
            used += width;
        };
        for &mask in at.pieces.iter().chain(&at.planes[..self.planes]) {
            push(mask as u64, self.cells.min(64));
            if self.cells > 64 {
                push((mask >> 64) as u64, self.cells - 64);
            }
        }
        for &(heap, most) in &self.heaps {
            at.heaps.iter().for_each(|heaps| push(heaps[heap].into(), width(most.into())));
        }
        Key { words, length: used.div_ceil(64) as usize }
    }

    pub fn unpack(&self, Key { words, .. }: &Key) -> Position {
        let mut used = 0;
        let mut pull = |width: u32| {
            let word = used as usize / 64;
            let both = u128::from(words[word]) | u128::from(words[word + 1]) << 64;
            let field = both >> (used % 64) & ((1 << width) - 1);
            used += width;
            field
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
        let [stage, chain, moves, quiet] = self.widths().map(&mut pull);
        at.stage = [Stage::Closed, Stage::Coming, Stage::Open, Stage::Swapped][stage as usize];
        at.chain = (chain as Cell).wrapping_sub(1);
        at.clocks = [moves as u16, quiet as u16];
        for mask in at.pieces.iter_mut().chain(&mut at.planes[..self.planes]) {
            *mask = pull(self.cells.min(64));
            *mask |= pull(self.cells.saturating_sub(64)) << 64;
        }
        for &(heap, most) in &self.heaps {
            at.heaps.iter_mut().for_each(|heaps| heaps[heap] = pull(width(most.into())) as u8);
        }
        at
    }
}
