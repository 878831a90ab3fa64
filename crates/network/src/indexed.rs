//! The indexed network: a byte for each number of each slice, and no keys.
//!
//! Tracking goes forward through the slices with a bit for each number. Colouring comes back with
//! two slices in memory at a time. With symmetry only the least number among a position's images is
//! worked on, but its byte is written for all of them, so no move needs a canonical form.
//!
//! ```text
//! 0: not reached    1: a draw    2 + 2d: lost in d plies    3 + 2d: won in d plies
//! ```

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Index, Slice, Zeroed};

use crate::marks::{Marks, Scratch};
use crate::{Census, Error, Job, Phase, Truth};

const DRAW: u8 = 1;
const LOST: u8 = 2;
const MAX_DISTANCE: u8 = 126;

/// The bytes of one slice.
pub type Bytes = Zeroed<AtomicU8>;

/// What a byte of a slice says.
pub fn decode(index: &dyn Index, slice: usize, byte: u8) -> Option<Truth> {
    let distance = u32::from(byte.checked_sub(DRAW)?.saturating_sub(1) / 2);
    let sign = if byte == DRAW { 0 } else { 2 * i64::from(byte % 2) - 1 };
    Some(Truth { score: sign * index.winning_score(slice, distance), distance, progress: distance })
}

/// The truth of a position in slices that are all in memory.
pub fn truth(index: &dyn Index, slices: &[Option<Bytes>], key: &[u64]) -> Option<Truth> {
    let (slice, number) = index.locate(key)?;
    decode(index, slice, slices[slice].as_ref()?[number as usize].load(Relaxed))
}

/// The peak memory for the slices from `first` on, with all their bytes kept or only two slices'.
pub fn bytes_needed(index: &dyn Index, first: usize, keep_all: bool) -> f64 {
    /// The sets that tracking and colouring a closed slice hold at once, if it takes few plies.
    const CLOSED_SETS: u64 = 8;
    let slices = &index.slices()[first..];
    let marks: u64 =
        slices.iter().map(|slice| slice.len / 8 * if slice.closed { CLOSED_SETS } else { 1 }).sum();
    let pairs =
        slices.windows(2).map(|pair| pair[0].len + pair[1].len).max().unwrap_or(slices[0].len);
    let bytes = if keep_all { slices.iter().map(|slice| slice.len).sum() } else { pairs };
    // The index's own tables are a small part of the largest slice.
    (marks + bytes + pairs / 16) as f64
}

/// Positions of one slice, up to symmetry.
struct Classes {
    /// Every image of every member.
    images: Marks,
    /// The least image of each member added since this was last taken.
    least: Marks,
}

/// One job's passes over the slices.
pub struct Passes<'a> {
    job: &'a Job<'a>,
    index: &'a dyn Index,
    /// For each slice from the start's on, the positions first reached at each of its plies.
    reached: Vec<Vec<Marks>>,
    first: usize,
}

impl<'a> Passes<'a> {
    /// Forward tracking from the position with this slice and number.
    pub fn track(
        job: &'a Job<'a>,
        index: &'a dyn Index,
        (first, start): (usize, u64),
    ) -> Result<Passes<'a>, Error> {
        let mut passes = Passes { job, index, reached: Vec::new(), first };
        let (mut slice, mut found) = (first, passes.classes(first)?);
        passes.add(slice, &found, start, &mut Vec::new());
        let (mut positions, mut plies) = (0, Vec::new());
        while let count @ 1.. = found.least.len() {
            positions += count;
            job.report(Phase::Tracking, positions);
            let (Slice { closed, len, .. }, Classes { images, least }) =
                (&index.slices()[slice], found);
            if *closed && (plies.len() as u64 + 4) * len / 8 + len > job.context.memory() as u64 {
                return Err(Error::memory_full(job.context.memory()));
            }
            let next = if *closed { slice } else { (slice + 1).min(index.slices().len() - 1) };
            found = if *closed {
                Classes { images, least: Marks::new(*len)? }
            } else {
                passes.classes(next)?
            };
            least.for_each(job, |number, Scratch { moves, images }| {
                moves.clear();
                index.moves(slice, number, moves);
                moves.iter().for_each(|&after| passes.add(next, &found, after, images));
            })?;
            plies.push(least);
            if !closed {
                passes.reached.push(std::mem::take(&mut plies));
            }
            slice = next;
        }
        passes.reached.extend((!plies.is_empty()).then_some(plies));
        Ok(passes)
    }

    /// The slices that play reaches.
    pub fn slices(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.reached.len()
    }

    fn classes(&self, slice: usize) -> Result<Classes, Error> {
        let len = self.index.slices()[slice].len;
        Ok(Classes { images: Marks::new(len)?, least: Marks::new(len)? })
    }

    #[inline(always)]
    fn list_images(&self, slice: usize, number: u64, images: &mut Vec<u64>) {
        images.clear();
        images.push(number);
        if self.job.symmetric {
            self.index.images(slice, number, images);
        }
    }

    #[inline(always)]
    fn add(&self, slice: usize, classes: &Classes, number: u64, images: &mut Vec<u64>) {
        if !classes.images.contains(number) {
            self.list_images(slice, number, images);
            images.iter().for_each(|&image| classes.images.insert(image));
            classes.least.insert(images.iter().fold(number, |least, &image| least.min(image)));
        }
    }

    #[inline(always)]
    fn write(&self, slice: usize, bytes: &Bytes, number: u64, byte: u8, images: &mut Vec<u64>) {
        self.list_images(slice, number, images);
        images.iter().for_each(|&image| bytes[image as usize].store(byte, Relaxed));
    }

    /// The byte of a position whose moves lead into `next`, which it also counts in `census`.
    #[inline(always)]
    fn back_up(
        &self,
        slice: usize,
        number: u64,
        next: &[AtomicU8],
        moves: &mut Vec<u64>,
        census: &mut Census,
    ) -> u8 {
        moves.clear();
        if let Some(sign) = self.index.moves(slice, number, moves) {
            census.leaves += 1;
            return [LOST, DRAW, LOST + 1][(sign + 1) as usize];
        }
        // An even byte is the opponent's loss.
        let (mut quickest_win, mut slowest_loss, mut green, mut blue) = (u8::MAX, 0, 0, 0);
        for byte in moves.iter().map(|&after| next[after as usize].load(Relaxed)) {
            quickest_win = quickest_win.min(byte | (byte % 2).wrapping_neg());
            slowest_loss = slowest_loss.max(byte);
            green += u64::from(byte % 2 == 0);
            blue += u64::from(byte == DRAW);
        }
        let red = moves.len() as u64 - green - blue;
        census.colours =
            [census.colours[0] + red, census.colours[1] + blue, census.colours[2] + green];
        let outcome = if green > 0 { 2 } else { usize::from(blue > 0) };
        census.outcomes[outcome] += 1;
        [slowest_loss.saturating_add(1), DRAW, quickest_win.saturating_add(3)][outcome]
    }

    /// Colours a slice, given the bytes of the next, and counts each of its plies.
    pub fn colour(
        &mut self,
        slice: usize,
        next: Option<&Bytes>,
    ) -> Result<(Bytes, Vec<Census>), Error> {
        self.reached.truncate(slice + 1 - self.first);
        let plies = self.reached.pop().unwrap_or_default();
        let Slice { len, closed, .. } = self.index.slices()[slice];
        let bytes = Bytes::new(len as usize).map_err(Error::no_memory)?;
        if closed {
            self.colour_closed(slice, &plies, &bytes)?;
        }
        let next: &[AtomicU8] = if closed { &bytes } else { next.map_or(&[], |next| next) };
        let colour = |number, Scratch { moves, images }: &mut Scratch, census: &mut Census| {
            let byte = self.back_up(slice, number, next, moves, census);
            if !closed {
                self.write(slice, &bytes, number, byte, images);
            }
        };
        let census =
            plies.iter().map(|ply| ply.tally(self.job, colour)).collect::<Result<_, _>>()?;
        Ok((bytes, census))
    }

    /// Every position starts as a draw. Each pass looks again at those that have a move to one
    /// that the last pass settled, and settles those that end in one ply more.
    fn colour_closed(&self, slice: usize, plies: &[Marks], bytes: &Bytes) -> Result<(), Error> {
        let (job, len) = (self.job, self.index.slices()[slice].len);
        let mut settled = Marks::new(len)?;
        for ply in plies {
            ply.for_each(job, |number, Scratch { moves, images }| {
                moves.clear();
                let byte = [LOST, DRAW, LOST + 1]
                    [self.index.moves(slice, number, moves).map_or(1, |sign| sign + 1) as usize];
                self.write(slice, bytes, number, byte, images);
                if byte != DRAW {
                    settled.insert(number);
                }
            })?;
        }
        let mut coloured = 0;
        for distance in 1..=MAX_DISTANCE {
            let count = settled.len();
            if count == 0 {
                return Ok(());
            }
            coloured += count;
            job.report(Phase::Colouring, coloured);
            let candidates = self.classes(slice)?;
            settled.for_each(job, |number, Scratch { moves, images }| {
                moves.clear();
                self.index.unmoves(slice, number, moves);
                for &before in moves.iter() {
                    if !candidates.images.contains(before)
                        && bytes[before as usize].load(Relaxed) == DRAW
                    {
                        self.add(slice, &candidates, before, images);
                    }
                }
            })?;
            settled = Marks::new(len)?;
            candidates.least.for_each(job, |number, Scratch { moves, images }| {
                let byte = self.back_up(slice, number, bytes, moves, &mut Census::default());
                if byte / 2 == distance + 1 {
                    self.write(slice, bytes, number, byte, images);
                    settled.insert(number);
                }
            })?;
        }
        Err(Error::TooLarge(format!(
            "a win takes {MAX_DISTANCE} plies or more, which an indexed network can't hold"
        )))
    }
}
