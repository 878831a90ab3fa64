//! The pits without the stores, and sowing. They alone decide what is still to be gained.

use zermelo_core::Sowing;

use crate::bits::Bits;

pub const MAX_PITS: usize = 8;

/// The lowest bit of every byte.
const ONES: u64 = u64::MAX / 255;

/// A byte for each pit, in the order of sowing. A board has fewer than 128 seeds, so sums of bytes
/// never carry.
#[derive(Clone, Copy, Debug)]
pub struct Pits {
    mine: u64,
    theirs: u64,
}

impl Pits {
    pub fn new(mine: &[u8], theirs: &[u8]) -> Pits {
        let word = |side: &[u8]| side.iter().rev().fold(0, |word, &n| word << 8 | u64::from(n));
        Pits { mine: word(mine), theirs: word(theirs) }
    }

    /// The seeds in each of the mover's pits, and in the opponent's.
    #[inline(always)]
    pub fn counts(self) -> [[u8; MAX_PITS]; 2] {
        [self.mine.to_le_bytes(), self.theirs.to_le_bytes()]
    }

    /// For each side, the seeds up to and including each pit.
    #[inline(always)]
    pub fn running_totals(self) -> [[u8; MAX_PITS]; 2] {
        [self.mine.wrapping_mul(ONES).to_le_bytes(), self.theirs.wrapping_mul(ONES).to_le_bytes()]
    }

    /// All the pits, as two words.
    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        [self.mine, self.theirs]
    }

    /// The mover's side, facing the mover's side of `other`.
    #[inline(always)]
    pub fn against(self, other: Pits) -> Pits {
        Pits { mine: self.mine, theirs: other.mine }
    }

    /// The same pits as the opponent sees them.
    #[inline(always)]
    pub fn turned(self) -> Pits {
        Pits { mine: self.theirs, theirs: self.mine }
    }

    #[inline(always)]
    pub fn is_over(self) -> bool {
        self.mine == 0 || self.theirs == 0
    }

    #[inline(always)]
    pub fn seeds(self) -> i32 {
        sum(self.mine + self.theirs)
    }

    /// How many more seeds are on the mover's side.
    #[inline(always)]
    pub fn surplus(self) -> i32 {
        sum(self.mine) - sum(self.theirs)
    }

    /// The mover's pits that have seeds.
    #[inline(always)]
    pub fn sowable(self) -> impl Iterator<Item = usize> {
        ((self.mine + 127 * ONES) & ONES << 7).cells().map(|bit| bit as usize / 8)
    }
}

#[inline(always)]
fn sum(bytes: u64) -> i32 {
    (bytes.wrapping_mul(ONES) >> 56) as i32
}

/// What a move comes to, still from its maker's side.
#[derive(Clone, Copy)]
pub struct Sown {
    pub pits: Pits,
    /// The seeds that went to the store.
    pub gain: u8,
    /// Whether the same player moves again.
    pub again: bool,
}

/// Where a number of seeds from one pit fall.
#[derive(Clone, Copy)]
struct Fall {
    pits: Pits,
    store: u8,
    /// The hole of the last seed, counted from the mover's first pit; or none, if nothing comes of it.
    last: u8,
}

#[derive(Clone)]
pub struct Sower {
    pub pits: usize,
    pub empty_capture: bool,
    /// By the number of seeds, and then by the pit.
    falls: Vec<[Fall; MAX_PITS]>,
}

impl Sower {
    pub fn new(pits: usize, total: usize, empty_capture: bool) -> Sower {
        Sower::with(&Sowing { pits, seeds: total, again: true, captures: true, empty_capture })
    }

    pub fn with(&Sowing { pits, seeds: total, again, captures, empty_capture }: &Sowing) -> Sower {
        let lap = 2 * pits + 1;
        let fall = |seeds: usize, pit: usize| {
            let mut holes = [0; 2 * MAX_PITS + 1];
            (1..=seeds).for_each(|step| holes[(pit + step) % lap] += 1);
            let last = (pit + seeds) % lap;
            let matters = if last < pits { captures } else { again };
            Fall {
                pits: Pits::new(&holes[..pits], &holes[pits + 1..lap]),
                store: holes[pits],
                last: if matters { last as u8 } else { u8::MAX },
            }
        };
        let falls = (0..=total).map(|seeds| std::array::from_fn(|pit| fall(seeds, pit))).collect();
        Sower { pits, empty_capture, falls }
    }

    /// How many of the mover's pits hold just the seeds to reach the store.
    #[inline(always)]
    pub fn extra_moves(&self, pits: Pits) -> usize {
        let distances = 0x0102_0304_0506_0708 >> (8 * (MAX_PITS - self.pits));
        self.pits - Pits { mine: pits.mine ^ distances, theirs: 0 }.sowable().count()
    }

    #[inline(always)]
    pub fn sow(&self, Pits { mine, theirs }: Pits, pit: usize) -> Sown {
        let at = |side: u64, pit: usize| (side >> (8 * pit)) as u8;
        let without = |side: u64, pit: usize| side & !(255 << (8 * pit));
        let fall = &self.falls[usize::from(at(mine, pit))][pit];
        let (mut mine, mut theirs) =
            (without(mine, pit) + fall.pits.mine, theirs + fall.pits.theirs);
        let (mut gain, last) = (fall.store, usize::from(fall.last));
        if last < self.pits && at(mine, last) == 1 {
            let opposite = self.pits - 1 - last;
            if self.empty_capture || at(theirs, opposite) > 0 {
                gain += 1 + at(theirs, opposite);
                (mine, theirs) = (without(mine, last), without(theirs, opposite));
            }
        }
        Sown { pits: Pits { mine, theirs }, gain, again: last == self.pits }
    }
}
