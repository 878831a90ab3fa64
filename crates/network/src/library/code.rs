//! What a slice holds for each number, and the counts of a slice.
//!
//! | Slices with | Code |
//! |---|---|
//! | distances | 0 for a draw, or else one more than the distance. The mover wins if the code is even. |
//! | distances, and a [numbering](super::numbered) | 0 for a draw, 1 + 2d for a loss in d plies, and 2 + 2d for a win |
//! | outcomes alone | 0 for a draw, 1 for a loss and 2 for a win |
//! | gains | 128 more than what the mover has still to gain |

use std::ops::Range;

use zermelo_core::{Place, Score, Slices};

use crate::{Error, Truth, tasks};

pub type Code = u16;

pub const DRAW: Code = 0;
pub const LOST_NOW: Code = 1;
pub const MAX_CODE: Code = ILLEGAL - 2;
pub const ILLEGAL: Code = 0x7fff;
pub const NO_GAIN: Score = 128;

/// While a slice is built, this bit marks a code that a capture attains.
pub const BY_CAPTURE: Code = 0x8000;

/// Slices are worked on, and stored, in runs of this many numbers.
pub const RUN: usize = 1 << 16;

#[inline(always)]
pub fn is_win(code: Code) -> bool {
    (code != DRAW) & code.is_multiple_of(2)
}

/// The code without its distance.
#[inline(always)]
pub fn outcome(code: Code) -> Code {
    if (code == DRAW) | (code == ILLEGAL) { code } else { 2 - code % 2 }
}

pub fn truth(code: Code, has_distance: bool) -> Option<Truth> {
    let (score, distance) = (if is_win(code) { 1 } else { -1 }, u32::from(code).saturating_sub(1));
    match code {
        ILLEGAL => None,
        DRAW => Some(Truth::leaf(0)),
        _ if has_distance => Some(Truth { score, distance, progress: distance }),
        _ => Some(Truth::without_distance(score)),
    }
}

const EVEN: u16 = 0x8000;

/// Orders codes for their mover, from the quickest loss, through a draw, to the quickest win.
#[inline(always)]
pub fn worth(code: Code) -> u16 {
    let unless_lost = if code == DRAW { EVEN } else { !code };
    if code % 2 == 1 { code } else { unless_lost }
}

/// Orders moves by the codes that they lead to. Having none is worth 0.
#[inline(always)]
pub fn merit(after: Code) -> u16 {
    let unless_winning = if after == DRAW { EVEN } else { after };
    if after % 2 == 1 { !after } else { unless_winning }
}

/// The code of a position whose best move has this merit.
#[inline(always)]
pub fn of_merit(merit: u16) -> Code {
    if merit == EVEN { DRAW } else { merit.min(!merit) + 1 }
}

/// The code of a position whose moves lead to these. With no move it is lost.
#[inline(always)]
pub fn of_moves(after: &[Code]) -> Code {
    of_merit(after.iter().fold(0, |best, &code| best.max(merit(code))))
}

#[inline(always)]
pub fn better(a: Code, b: Code) -> Code {
    if worth(a) >= worth(b) { a } else { b }
}

/// The numbers of one run of a slice.
pub fn run(len: u64, block: usize) -> Range<u64> {
    let first = block as u64 * RUN as u64;
    first..len.min(first + RUN as u64)
}

/// How many runs a slice has.
pub fn runs(len: u64) -> usize {
    len.div_ceil(RUN as u64) as usize
}

/// Shows each run to some thread.
pub fn each_run(
    len: u64,
    visit: &(dyn Fn(Range<u64>) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    tasks::each(runs(len), &|block| visit(run(len, block)))
}

/// How many placements are no position, and then how many have each code.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Histogram(Vec<u64>);

impl Histogram {
    pub fn new(illegal: u64, by_code: &[u64]) -> Histogram {
        Histogram([&[illegal], by_code].concat())
    }

    /// Of the numbers from `first`.
    pub fn of(slices: &dyn Slices, first: Place, codes: &[Code]) -> Histogram {
        let slot = |code: &Code| usize::from(code.wrapping_add(1) & ILLEGAL);
        let slots = codes.iter().map(slot).max().unwrap_or(0) + 1;
        let (mut counts, mut start) = (vec![0; slots], 0);
        let skips_illegal = slices.numbering().is_some();
        while start < codes.len() {
            if skips_illegal && codes[start] == ILLEGAL {
                start += 1;
                continue;
            }
            let (weight, alike) =
                slices.weight(Place::new(first.slice(), first.number() + start as u64));
            let end = (alike - first.number()).min(codes.len() as u64) as usize;
            let mut add = |code: &Code, times| counts[slot(code)] += times * u64::from(weight);
            let (rows, rest) = codes[start..end].as_chunks::<16>();
            for row in rows {
                // Draws come in long runs.
                if *row == [row[0]; 16] {
                    add(&row[0], 16);
                } else {
                    row.iter().for_each(|code| add(code, 1));
                }
            }
            rest.iter().for_each(|code| add(code, 1));
            start = end;
        }
        Histogram(counts)
    }

    #[must_use]
    pub fn plus(mut self, Histogram(other): &Histogram) -> Histogram {
        self.0.resize(self.0.len().max(other.len()), 0);
        self.0.iter_mut().zip(other).for_each(|(count, more)| *count += more);
        self
    }

    pub fn illegal(&self) -> u64 {
        self.0.first().copied().unwrap_or(0)
    }

    /// The counts, up to the last code that has any.
    pub fn by_code(&self) -> &[u64] {
        let end = self.0.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        self.0.get(1..end).unwrap_or_default()
    }
}

/// The placements of a slice, with either side to move and without symmetry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those that the mover loses, draws and wins. Gains count as if nothing were banked.
    pub outcomes: [u64; 3],
    /// The plies of the longest win, where the slice has one and holds distances.
    pub longest: Option<u32>,
}

impl Tally {
    pub(super) fn new(counts: &Histogram, truth: impl Fn(Code) -> Option<Truth>) -> Tally {
        let mut tally = Tally::default();
        for (code, &count) in (0..=ILLEGAL).zip(counts.by_code()).filter(|(_, count)| **count > 0) {
            let Some(truth) = truth(code) else { continue };
            tally.outcomes[(truth.score.signum() + 1) as usize] += count;
            tally.longest =
                tally.longest.max(truth.decisive_distance().filter(|_| truth.score > 0));
        }
        tally
    }
}
