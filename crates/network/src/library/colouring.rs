//! The steps of retrograde analysis by counting, after Ströhlein (1970) and Thompson (1986), on a
//! range of one slice. `whole` takes them in memory, and `parts` through the disk.
//!
//! Each position counts its moves that stay in the slice, and one more for the best that leaves it.
//! Round by round, the positions of one code are decided, and *tell* those before them. One that is
//! told of a winning move is won, and one that has been told of all its moves is lost. The move that
//! leaves is told from a schedule, in the round of its code. What is never decided is a draw.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use zermelo_core::{Bundle, Exits, Zeroed};

use super::code::{self, BY_CAPTURE, Code, DRAW, ILLEGAL, MAX_CODE, is_win};
use super::list::{self, List};
use super::tables::{Batch, Tables};
use crate::Error;

/// Bundles are told this many at a time.
pub const BATCH: usize = 256;

/// A line is announced this many ahead, so that many wait for memory at once.
const AHEAD: usize = 16;

pub fn too_long() -> Error {
    Error::TooLarge(format!(
        "a slice holds distances of at most {} plies, or half as many for a rule file",
        MAX_CODE - 1
    ))
}

/// The words of a page of counts.
pub const PAGE: usize = 512;

/// The bits of a count: in a game that promises few moves, and in any other.
pub const NARROW: usize = 8;
pub const WIDE: usize = 16;

/// For each number, whether it is still *open*, and if so how many moves it has yet to be told of.
///
/// The first pages have a word of open lanes for each line, which is all that a win touches. The rest
/// have a word for each bit of each line's counts, so a bundle is told in a cache line or two and with
/// no loop over its lanes. No two threads may change a line at once.
pub struct Counts {
    pub words: Zeroed<AtomicU64>,
    first_line: u64,
    /// The lines, rounded up to whole pages.
    pub lines: usize,
    pub bits: usize,
}

impl Counts {
    /// For some numbers, from the start of a line. Unless `is_dense`, few of them will be touched.
    pub fn new(numbers: &Range<u64>, bits: usize, is_dense: bool) -> Result<Counts, Error> {
        let lines = ((numbers.end - numbers.start).div_ceil(64) as usize).next_multiple_of(PAGE);
        let len = lines * (1 + bits);
        let words = if is_dense { Zeroed::new(len) } else { Zeroed::reserve(len) };
        Ok(Counts {
            words: words.map_err(Error::no_memory)?,
            first_line: numbers.start / 64,
            lines,
            bits,
        })
    }

    /// Drops the high bits that no count uses. The words that they took are left at the end.
    pub fn narrow(&mut self) {
        let planes = &self.words[self.lines..];
        let used = |line: &[AtomicU64]| line.iter().rposition(|word| word.load(Relaxed) != 0);
        let bits = planes.chunks(self.bits).filter_map(used).max().unwrap_or(0) + 1;
        for (from, to) in planes.chunks(self.bits).zip(planes.chunks(bits)) {
            from.iter().zip(to).for_each(|(from, to)| to.store(from.load(Relaxed), Relaxed));
        }
        self.bits = bits;
    }

    /// Where a line's open lanes are, and the first and the last word of its counts.
    #[inline(always)]
    pub fn places(&self, line: u64) -> [usize; 3] {
        let index = (line - self.first_line) as usize;
        let first = self.lines + self.bits * index;
        [index, first, first + self.bits - 1]
    }

    /// Those with a count of 0 are not open.
    #[inline(always)]
    fn set(&self, line: u64, planes: &[u64]) {
        let [open, first, _] = self.places(line);
        self.words[open].store(planes.iter().fold(0, |open, plane| open | plane), Relaxed);
        self.words[first..]
            .iter()
            .zip(planes)
            .for_each(|(word, &plane)| word.store(plane, Relaxed));
    }

    pub fn set_wide(&self, line: u64, counts: &[u16; 64]) {
        self.set(
            line,
            [0, 8].map(|shift| planes(&counts.map(|it| (it >> shift) as u8))).as_flattened(),
        );
    }

    #[inline(always)]
    pub fn open(&self, line: u64) -> u64 {
        self.words[self.places(line)[0]].load(Relaxed)
    }

    pub fn close(&self, Bundle { line, lanes }: Bundle) {
        self.words[self.places(line)[0]].store(self.open(line) & !lanes, Relaxed);
    }

    /// Tells each number of one move, which gives it the code `round` if that decides it.
    /// No branch waits for a line, so that many are on their way from memory at once.
    #[inline(never)]
    pub fn tell(&self, bundles: &[Bundle], round: Code, fresh: &mut Fresh) {
        let (words, places) = (&self.words[..], |bundle: &Bundle| self.places(bundle.line));
        let mut kept = [Bundle::default(); BATCH];
        for batch in bundles.chunks(BATCH) {
            let mut count = 0;
            batch.iter().for_each(|bundle| self.words.prefetch(places(bundle)[0]));
            if is_win(round) {
                for bundle in batch {
                    let word = &words[places(bundle)[0]];
                    let open = word.load(Relaxed);
                    word.store(open & !bundle.lanes, Relaxed);
                    kept[count % BATCH] = Bundle { lanes: open & bundle.lanes, ..*bundle };
                    count += usize::from(open & bundle.lanes != 0);
                }
            } else {
                for bundle in batch {
                    kept[count % BATCH] = *bundle;
                    count +=
                        usize::from(words[places(bundle)[0]].load(Relaxed) & bundle.lanes != 0);
                }
                for [_, first, last] in kept[..count].iter().map(places) {
                    self.words.prefetch(first);
                    self.words.prefetch(last);
                }
                for index in 0..std::mem::take(&mut count) {
                    let (bundle, [open, first, last]) = (kept[index], places(&kept[index]));
                    let lanes = lower(&words[open], &words[first..last + 1], bundle.lanes);
                    kept[count % BATCH] = Bundle { lanes, ..bundle };
                    count += usize::from(lanes != 0);
                }
            }
            kept[..count].iter().for_each(|&bundle| fresh.add(bundle));
        }
    }
}

/// A word for each bit of some counts.
fn planes(counts: &[u8; 64]) -> [u64; 8] {
    let words = counts.as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes));
    let mut planes = [0; 8];
    for (eighth, word) in words.enumerate() {
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane |= low_bits(word >> bit) << (8 * eighth);
        }
    }
    planes
}

/// Takes 1 from the counts of open lanes, and closes and gives those that reach 0.
#[inline(always)]
fn lower(open: &AtomicU64, planes: &[AtomicU64], lanes: u64) -> u64 {
    let was_open = open.load(Relaxed);
    let (mut borrow, mut left) = (lanes & was_open, 0);
    for plane in planes {
        let bits = plane.load(Relaxed);
        plane.store(bits ^ borrow, Relaxed);
        left |= bits ^ borrow;
        borrow &= !bits;
    }
    open.store(was_open & left, Relaxed);
    was_open & !left
}

/// Gathers the lowest bit of each byte.
#[inline(always)]
fn low_bits(word: u64) -> u64 {
    (word & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// Shows a list's bundles, a batch at a time.
pub fn in_batches<E>(
    list: &[u8],
    mut visit: impl FnMut(&[Bundle]) -> Result<(), E>,
) -> Result<(), E> {
    let (mut bundles, mut batch) = (list::read(list), Vec::with_capacity(BATCH));
    loop {
        batch.clear();
        batch.extend(bundles.by_ref().take(BATCH));
        if batch.is_empty() {
            return Ok(());
        }
        visit(&batch)?;
    }
}

/// The numbers of a range that this round has decided.
pub struct Fresh {
    first_line: u64,
    lanes: Vec<u64>,
    /// A bit for each line that has any.
    lines: Vec<u64>,
}

impl Fresh {
    pub fn new(numbers: &Range<u64>) -> Fresh {
        let lines = (numbers.end - numbers.start).div_ceil(64) as usize;
        let (lanes, lines) = (vec![0; lines], vec![0; lines.div_ceil(64)]);
        Fresh { first_line: numbers.start / 64, lanes, lines }
    }

    #[inline(always)]
    fn add(&mut self, Bundle { line, lanes }: Bundle) {
        let index = (line - self.first_line) as usize;
        self.lanes[index] |= lanes;
        self.lines[index / 64] |= 1 << (index % 64);
    }

    /// Takes them all, in order, so that their unmoves fall near each other.
    pub fn take(&mut self) -> Vec<Bundle> {
        let mut bundles = Vec::new();
        for (line, lanes) in (0..).zip(&mut self.lines).filter(|(_, lanes)| **lanes != 0) {
            for index in (Bundle { line, lanes: std::mem::take(lanes) }).numbers() {
                let lanes = std::mem::take(&mut self.lanes[index as usize]);
                bundles.push(Bundle { line: self.first_line + index, lanes });
            }
        }
        bundles
    }
}

/// A code for each number. Until it is decided, that is the code of its best move out of the slice.
pub struct Cells {
    codes: Zeroed<AtomicU16>,
    first: u64,
}

impl Cells {
    pub fn new(numbers: &Range<u64>) -> Result<Cells, Error> {
        let codes = Zeroed::new((numbers.end - numbers.start) as usize);
        Ok(Cells { codes: codes.map_err(Error::no_memory)?, first: numbers.start })
    }

    #[inline(always)]
    pub fn cell(&self, number: u64) -> &AtomicU16 {
        &self.codes[(number - self.first) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, number: u64) {
        self.codes.prefetch((number - self.first) as usize);
    }

    pub fn write(&self, first: u64, codes: &[Code]) {
        let cells = self.codes[(first - self.first) as usize..].iter();
        cells.zip(codes).for_each(|(cell, &code)| cell.store(code, Relaxed));
    }

    pub fn read(&self, Range { start, end }: Range<u64>) -> Vec<Code> {
        let cells = &self.codes[(start - self.first) as usize..(end - self.first) as usize];
        cells.iter().map(|cell| cell.load(Relaxed)).collect()
    }

    pub fn code(&self, number: u64) -> Code {
        self.cell(number).load(Relaxed) & !BY_CAPTURE
    }

    /// Gives numbers their code, and says how many they are.
    pub fn decide(&self, bundles: &[Bundle], code: Code) -> u64 {
        let mut count = 0;
        for (index, bundle) in bundles.iter().enumerate() {
            if let Some(later) = bundles.get(index + AHEAD) {
                [0, 32].into_iter().for_each(|lane| self.prefetch(64 * later.line + lane));
            }
            for cell in bundle.numbers().map(|number| self.cell(number)) {
                let was_by_capture = cell.load(Relaxed) == code | BY_CAPTURE;
                cell.store(code | if was_by_capture { BY_CAPTURE } else { 0 }, Relaxed);
                count += 1;
            }
        }
        count
    }

    /// Makes draws of what is still open.
    pub fn conclude(&self, counts: &Counts, numbers: &Range<u64>) {
        for line in numbers.start / 64..numbers.end.div_ceil(64) {
            let (lanes, first) = (counts.open(line), (64 * line - self.first) as usize);
            let any = |all, cell: &AtomicU16| all | cell.load(Relaxed);
            if lanes != u64::MAX || self.codes[first..first + 64].iter().fold(DRAW, any) != DRAW {
                self.decide(&[Bundle { line, lanes }], DRAW);
            }
        }
    }
}

/// For each code, the list of numbers whose best move out of the slice gives it.
pub type Schedule = Vec<Vec<u8>>;

/// Adds a number to a schedule that is being made.
#[inline(always)]
pub fn put_off(schedule: &mut Vec<List>, code: Code, number: u64) -> Result<(), Error> {
    if code > MAX_CODE {
        return Err(too_long());
    } else if usize::from(code) >= schedule.len() {
        schedule.resize_with(usize::from(code) + 1, List::default);
    }
    schedule[usize::from(code)].push(Bundle::of(number));
    Ok(())
}

pub fn packed(mut schedule: Vec<List>) -> Schedule {
    schedule.iter_mut().map(|list| list.take().into_boxed_slice().into_vec()).collect()
}

/// Takes the codes of the numbers from one on.
pub type Keep<'a> = &'a mut dyn FnMut(u64, &[Code]) -> Result<(), Error>;

/// Counts the moves of some numbers, and looks up those that leave the slice. It shows `keep` the
/// first codes of the cells, in order.
pub fn first_pass(
    tables: &Tables,
    (slice, numbers): (usize, Range<u64>),
    counts: &Counts,
    keep: Keep,
) -> Result<Schedule, Error> {
    let (mut batch, mut cells, mut schedule) = (Batch::default(), Vec::new(), Vec::<List>::new());
    let mut first = numbers.start;
    while first < numbers.end {
        tables.best_exits(slice, first..numbers.end, false, &mut batch)?;
        let Batch { exits: Exits { staying, .. }, best, .. } = &mut batch;
        let len = staying.len();
        staying.resize(len.next_multiple_of(64), Exits::NO_POSITION);
        best.resize(staying.len(), 0);
        cells.clear();
        let lines = staying.as_chunks::<64>().0.iter().zip(best.as_chunks::<64>().0);
        for (line, (staying, best)) in (first / 64..).zip(lines) {
            let (mut codes, mut moves, mut is_due) = ([0; 64], [0; 64], [0; 64]);
            for lane in 0..64 {
                let (is_legal, is_stuck) =
                    (staying[lane] != Exits::NO_POSITION, staying[lane] == 0);
                let leaves = (best[lane] != 0) | is_stuck;
                let code = if leaves { code::of_merit((best[lane] >> 1) as u16) } else { DRAW };
                let count =
                    staying[lane] + u8::from(leaves & is_legal & !(is_stuck & (code == DRAW)));
                moves[lane] = if is_legal { count } else { 0 };
                is_due[lane] = u8::from(code != DRAW);
                codes[lane] =
                    if is_legal { code | (best[lane] as Code & 1) << 15 } else { ILLEGAL };
            }
            counts.set(line, &planes(&moves));
            let due = is_due.as_chunks().0.iter().map(|bytes| low_bits(u64::from_le_bytes(*bytes)));
            let lanes = due.rev().fold(0, |lanes, eighth| lanes << 8 | eighth);
            for number in (Bundle { line, lanes }).numbers() {
                put_off(&mut schedule, codes[number as usize % 64] & !BY_CAPTURE, number)?;
            }
            cells.extend(codes);
        }
        keep(first, &cells[..len])?;
        first += len as u64;
    }
    Ok(packed(schedule))
}
