//! The byte that a slice holds for each number, and the counts of a slice.
//!
//! | Slices with | Byte |
//! |---|---|
//! | outcomes | 0 for a draw, 255 for no position, or else one more than the distance. The mover wins if the distance is odd. |
//! | gains | 128 more than what the mover has still to gain |

use std::ops::Range;

use rayon::prelude::*;
use zermelo_core::{Place, Score, Slices};

use crate::Truth;

pub const DRAW: u8 = 0;
pub const LOST_NOW: u8 = 1;
pub const MAX_DISTANCE: u8 = 254;
pub const ILLEGAL: u8 = 255;
pub const NO_GAIN: Score = 128;

/// Slices are worked on, and stored, in runs of this many numbers.
pub const RUN: usize = 1 << 16;

#[inline(always)]
pub fn is_win(code: u8) -> bool {
    code != DRAW && code.is_multiple_of(2)
}

pub fn outcome(code: u8) -> Option<Truth> {
    let (score, distance) = (if is_win(code) { 1 } else { -1 }, u32::from(code).saturating_sub(1));
    match code {
        ILLEGAL => None,
        DRAW => Some(Truth::leaf(0)),
        _ => Some(Truth { score, distance, progress: distance }),
    }
}

/// The code of a position whose moves lead to these. With no move it is lost.
#[inline(always)]
pub fn of_moves(after: &[u8]) -> u8 {
    // Rises from the quickest loss, through a draw at 128, to the quickest win.
    const MERITS: [u8; 256] = {
        let (mut merits, mut code) = ([128; 256], 1);
        while code < 256 {
            merits[code] = if code % 2 == 0 { code / 2 } else { 255 - code / 2 } as u8;
            code += 1;
        }
        merits
    };
    match after.iter().fold(0, |best, &code| best.max(MERITS[usize::from(code)])) {
        128 => DRAW,
        merit @ ..128 => 2 * merit + 1,
        merit => 2 * (255 - merit) + 2,
    }
}

/// For each byte, how many placements have it.
pub fn count(slices: &dyn Slices, slice: usize, code_at: impl Fn(usize) -> u8 + Sync) -> Vec<u64> {
    let of_run = |Range { mut start, end }: Range<usize>| {
        let mut counts = vec![0; 256];
        while start < end {
            let (weight, alike) = slices.weight(Place::new(slice, start as u64));
            for number in start..end.min(alike as usize) {
                counts[usize::from(code_at(number))] += u64::from(weight);
            }
            start = alike as usize;
        }
        counts
    };
    let add = |a: Vec<u64>, b: Vec<u64>| a.iter().zip(b).map(|(a, b)| a + b).collect();
    runs(slices.materials()[slice].len).map(of_run).reduce(|| vec![0; 256], add)
}

pub fn runs(len: u64) -> impl IndexedParallelIterator<Item = Range<usize>> {
    let len = len as usize;
    (0..len.div_ceil(RUN)).into_par_iter().map(move |run| run * RUN..len.min((run + 1) * RUN))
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
    pub(super) fn new(slices: &dyn Slices, counts: &[u64]) -> Tally {
        let mut tally = Tally::default();
        for (code, &count) in (0..=255).zip(counts).filter(|(_, count)| **count > 0) {
            let truth = match slices.retrograde() {
                Some(_) => outcome(code),
                None => Some(Truth::without_distance(Score::from(code) - NO_GAIN)),
            };
            let Some(truth) = truth else { continue };
            tally.outcomes[(truth.score.signum() + 1) as usize] += count;
            tally.longest =
                tally.longest.max(truth.decisive_distance().filter(|_| truth.score > 0));
        }
        tally
    }
}
