//! Colours one slice by unmoves, a distance at a time, after Ströhlein (1970) and Thompson (1986).
//!
//! Each number has a cell: a count above a [code](super::code).
//!
//! | Count | Code |
//! |---|---|
//! | the moves in the slice not yet known to lose, and one more if a move out of it draws | the least that a loss here would last, by the moves out of the slice |
//! | 0 | final, except that a win by a move out of the slice may yet be bettered |
//!
//! A cell that still has a count at the end is a draw.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use rayon::prelude::*;
use zermelo_core::{Expansion, Retrograde, Zeroed};

use super::code::{self, DRAW, ILLEGAL, MAX_DISTANCE, is_win};
use super::tables::{AHEAD, Tables};
use crate::{Error, Job};

/// The bytes that colouring takes for each number: its cell, and its places in the lists.
pub const BYTES_EACH: f64 = 4.4;

/// Moves and unmoves are made for this many numbers at a time.
pub const BATCH: usize = 256;

/// The first pass is about this part of the work.
const FIRST_PASS: f64 = 0.4;

const ONE_MOVE: u16 = 1 << 8;
const LIST: usize = 1 << 12;

pub struct Cells(Zeroed<AtomicU16>);

impl Cells {
    #[inline(always)]
    pub fn code(&self, number: usize) -> u8 {
        u8::try_from(self.0[number].load(Relaxed)).unwrap_or(DRAW)
    }
}

/// The numbers of one run that the first pass gave a distance, those with the greatest code first.
struct Schedule {
    first: u32,
    offsets: Vec<u16>,
    /// Each code, and where its offsets begin.
    starts: Vec<(u8, u32)>,
}

/// What one thread has decided in a round.
#[derive(Default)]
struct Found {
    before: Vec<u32>,
    next: Vec<Vec<u32>>,
    /// Losses that last longer than the next round, by a move out of the slice.
    later: Vec<(u8, u32)>,
}

struct Colouring<'a> {
    moves: &'a dyn Retrograde,
    slice: usize,
    cells: &'a Zeroed<AtomicU16>,
}

/// Colours a slice whose needs are in `tables`, and tells `progress` what part is done.
pub fn colour(
    (moves, slice, len): (&dyn Retrograde, usize, u64),
    tables: Tables,
    job: &Job,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Cells, Error> {
    let cells = Zeroed::new(len as usize).map_err(Error::no_memory)?;
    let (colouring, done) = (Colouring { moves, slice, cells: &cells }, AtomicU64::new(0));
    let advance = |numbers: usize, weight: f64| {
        let step = (numbers as f64 * weight) as u64;
        progress((done.fetch_add(step, Relaxed) + step) as f64 / len as f64);
        job.check()
    };
    let first_pass = |run: Range<usize>| {
        advance(run.len(), FIRST_PASS)?;
        colouring.first_pass(run, &tables)
    };
    let mut schedules: Vec<Schedule> = code::runs(len).map(first_pass).collect::<Result<_, _>>()?;
    drop(tables);

    let mut lists: Vec<Vec<Vec<u32>>> = vec![Vec::new(); 256];
    for round in 1..=MAX_DISTANCE {
        let scheduled = schedules.par_iter_mut().map(|schedule| colouring.due(schedule, round));
        let due = std::mem::take(&mut lists[usize::from(round)]).into_par_iter().chain(scheduled);
        let spread = |mut found: Found, numbers: Vec<u32>| {
            if !numbers.is_empty() {
                advance(numbers.len(), 1.0 - FIRST_PASS)?;
                numbers.chunks(BATCH).for_each(|batch| colouring.spread(batch, round, &mut found));
            }
            Ok::<_, Error>(found)
        };
        for found in due.try_fold(Found::default, spread).collect::<Result<Vec<_>, _>>()? {
            lists[usize::from(round) + 1].extend(found.next);
            for (code, number) in found.later {
                push(&mut lists[usize::from(code)], number);
            }
        }
        schedules.retain(|schedule| !schedule.starts.is_empty());
        if schedules.is_empty() && lists.iter().all(Vec::is_empty) {
            return Ok(Cells(cells));
        }
    }
    Err(too_long())
}

fn too_long() -> Error {
    Error::TooLarge(format!("a slice holds distances of at most {} plies", MAX_DISTANCE - 1))
}

/// Lists of one size are shared evenly among threads, and never copied to grow.
#[inline(always)]
fn push(lists: &mut Vec<Vec<u32>>, number: u32) {
    match lists.last_mut() {
        Some(list) if list.len() < LIST => list.push(number),
        _ => lists.push(Vec::from([number])),
    }
}

impl Colouring<'_> {
    /// Counts each position's moves, and looks up those that leave the slice.
    fn first_pass(&self, run: Range<usize>, tables: &Tables) -> Result<Schedule, Error> {
        let (mut expansion, mut codes, mut counts) =
            (Expansion::default(), Vec::new(), [0u32; 256]);
        for first in run.clone().step_by(BATCH) {
            expansion.clear();
            let numbers = first as u32..run.end.min(first + BATCH) as u32;
            self.moves.expand(self.slice, numbers, false, &mut expansion);
            tables.gather(&expansion, &mut codes);
            let mut start = 0;
            for (position, cell) in expansion.positions.iter().zip(&self.cells[first..]) {
                let best = code::of_moves(&codes[start..position.end as usize]);
                start = position.end as usize;
                if best == ILLEGAL {
                    return Err(too_long());
                }
                let count =
                    if is_win(best) { 0 } else { position.unlisted + u8::from(best == DRAW) };
                let state =
                    u16::from_be_bytes(if position.legal { [count, best] } else { [0, ILLEGAL] });
                cell.store(state, Relaxed);
                counts[usize::from(state.min(ILLEGAL.into()))] += 1;
            }
        }

        let (mut starts, mut places, mut total) = (Vec::new(), [0; 256], 0);
        for code in (1..=MAX_DISTANCE).rev().filter(|&code| counts[usize::from(code)] > 0) {
            starts.push((code, total));
            places[usize::from(code)] = total as usize;
            total += counts[usize::from(code)];
        }
        // The numbers that are not scheduled all go to one spare place, which saves a branch.
        places[usize::from(ILLEGAL)] = total as usize;
        let mut offsets = vec![0; total as usize + 1];
        for (offset, cell) in self.cells[run.clone()].iter().enumerate() {
            let code = cell.load(Relaxed).min(ILLEGAL.into());
            offsets[places[usize::from(code)]] = offset as u16;
            places[usize::from(code)] += usize::from(code != u16::from(ILLEGAL));
        }
        offsets.pop();
        Ok(Schedule { first: run.start as u32, offsets, starts })
    }

    /// Takes from a schedule the numbers whose code is `round`, and has not been bettered.
    fn due(&self, schedule: &mut Schedule, round: u8) -> Vec<u32> {
        let Some((_, start)) = schedule.starts.pop_if(|(code, _)| *code == round) else {
            return Vec::new();
        };
        let offsets = schedule.offsets.drain(start as usize..);
        let mut numbers: Vec<u32> =
            offsets.map(|offset| schedule.first + u32::from(offset)).collect();
        self.keep(&mut numbers, |state| state == u16::from(round));
        numbers
    }

    /// Keeps the numbers whose cells pass a test. It doesn't branch on them, so that many cells are
    /// on their way from memory at once.
    #[inline(always)]
    fn keep(&self, numbers: &mut Vec<u32>, test: impl Fn(u16) -> bool) {
        let (cells, mut kept) = (&self.cells[..], 0);
        numbers.iter().take(AHEAD).for_each(|&number| self.cells.prefetch(number as usize));
        for index in 0..numbers.len() {
            numbers.get(index + AHEAD).inspect(|&&number| self.cells.prefetch(number as usize));
            let number = numbers[index];
            numbers[kept] = number;
            kept += usize::from(test(cells[number as usize].load(Relaxed)));
        }
        numbers.truncate(kept);
    }

    /// Tells the positions before these, which are decided with the code `round`.
    fn spread(&self, numbers: &[u32], round: u8, Found { before, next, later }: &mut Found) {
        let code = u16::from(round) + 1;
        before.clear();
        self.moves.unmoves(self.slice, numbers, before);
        if is_win(round) {
            self.keep(before, |state| state >= ONE_MOVE);
            for &number in &*before {
                let cell = &self.cells[number as usize];
                match cell.fetch_sub(ONE_MOVE, Relaxed) - ONE_MOVE {
                    ONE_MOVE.. => {}
                    least if least > code => later.push((least as u8, number)),
                    _ => {
                        cell.store(code, Relaxed);
                        push(next, number);
                    }
                }
            }
        } else {
            let gains = |state: u16| (state >= ONE_MOVE) | (state > code) & (state & 1 == 0);
            self.keep(before, gains);
            for &number in &*before {
                if gains(self.cells[number as usize].swap(code, Relaxed)) {
                    push(next, number);
                }
            }
        }
    }
}
