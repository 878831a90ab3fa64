//! The true codes of stored slices: from whole slices in memory where those fit, and otherwise from
//! pages, with the captures that a file leaves out played out.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Exits, Expansion, Place, Retrograde};

use super::Library;
use super::code::{self, Code, DRAW, ILLEGAL, LOST_NOW};
use super::model::Model;
use super::pages::Pages;
use crate::indexed::Bytes;
use crate::{Error, Job};

/// A lookup is announced this many ahead, so that many wait for memory at once.
const AHEAD: usize = 24;

/// Moves are made for this many numbers at a time.
pub const STEP: u64 = 256;

/// The numbers and moves of a batch, unless pages are scarce; and the bytes that each takes.
const SMALL_BATCH: usize = 1 << 12;
const MAX_BATCH: usize = 1 << 24;
const BATCH_BYTES: usize = 64;

/// A slice that only further captures lead to is held whole if it is this many times smaller.
const TINY: u64 = 256;

/// The true codes of a slice, in one byte each or two.
struct Whole {
    bytes: Bytes,
    is_wide: bool,
    /// The code of the byte 255.
    last: Code,
}

impl Whole {
    #[inline(always)]
    fn code(&self, number: u64) -> Code {
        let byte = |at: u64| self.bytes[at as usize].load(Relaxed);
        if self.is_wide {
            return Code::from_le_bytes([byte(2 * number), byte(2 * number + 1)]);
        }
        match byte(number) {
            255 => self.last,
            byte => byte.into(),
        }
    }

    fn write(&self, first: u64, codes: &[Code]) {
        let bytes = self.bytes[(first as usize) << u8::from(self.is_wide)..].iter();
        if self.is_wide {
            let halves = codes.iter().flat_map(|code| code.to_le_bytes());
            bytes.zip(halves).for_each(|(byte, half)| byte.store(half, Relaxed));
        } else {
            bytes.zip(codes).for_each(|(byte, &code)| byte.store(code as u8, Relaxed));
        }
    }
}

fn of_end(place: Place) -> Code {
    if place == Place::LOST { LOST_NOW } else { DRAW }
}

/// Some numbers with their moves out of the slice.
#[derive(Default)]
pub struct Batch {
    pub exits: Exits,
    /// For each number, twice the merit of the best of those moves, and 1 more if a capture has it.
    pub best: Vec<u32>,
    codes: Vec<Code>,
}

pub struct Tables<'a> {
    library: &'a Library,
    pages: Cow<'a, Arc<Pages>>,
    /// By [`Place::table`], as far as there are any.
    whole: Vec<Option<Whole>>,
    /// How many numbers and moves to look up at once.
    pub batch: usize,
}

impl<'a> Tables<'a> {
    /// Holds no slice whole.
    #[inline]
    pub fn of_pages(library: &'a Library, pages: &'a Arc<Pages>) -> Tables<'a> {
        Tables { library, pages: Cow::Borrowed(pages), whole: Vec::new(), batch: SMALL_BATCH }
    }

    /// For looking up all the moves that leave a slice, and with `own` those that stay, in `room`
    /// bytes.
    pub fn for_moves(
        library: &'a Library,
        slice: usize,
        own: bool,
        room: usize,
        job: &Job,
    ) -> Result<Tables<'a>, Error> {
        let mut needs = library.slices.materials()[slice].needs.clone();
        // A network has no file for a slice that play never enters.
        needs.retain(|&need| library.holds(need) || !library.is_network());
        Tables::new(library, (slice, &needs), own, room, job)
    }

    fn new(
        library: &'a Library,
        (slice, needs): (usize, &[usize]),
        own: bool,
        room: usize,
        job: &Job,
    ) -> Result<Tables<'a>, Error> {
        let materials = library.slices.materials();
        let (this, mut wanted) = (&materials[slice], vec![false; slice + 1]);
        // Few numbers of a slice with as many pieces are looked up, and only those get played out.
        for &need in needs {
            wanted[need] =
                !library.coding(need)?.omits_captures() || materials[need].pieces < this.pieces;
        }
        let (mut reached, mut models) = (vec![false; slice], 0);
        needs.iter().for_each(|&need| reached[need] = true);
        for above in (0..slice).rev() {
            if reached[above] && library.coding(above)?.omits_captures() {
                models += Model::bytes(library.has_distances());
                let is_capture = |&&need: &&usize| materials[need].pieces < materials[above].pieces;
                for &need in materials[above].needs.iter().filter(is_capture) {
                    reached[need] = true;
                    wanted[need] |= materials[need].len <= this.len / TINY;
                }
            }
        }
        wanted[slice] = own;
        let room = room - models.min(room / 2);

        let mut sizes = Vec::new();
        for other in (0..=slice).filter(|&other| wanted[other]) {
            let is_wide = library.is_wide(other)?;
            sizes.push((other, is_wide, (materials[other].len as usize) << u8::from(is_wide)));
        }
        let all: usize = sizes.iter().map(|(.., bytes)| bytes).sum();
        let (mut left, mut used) = (if all <= room { room } else { room / 2 }, 0);
        sizes.retain(|&(.., bytes)| {
            let fits = bytes <= left;
            (left, used) = if fits { (left - bytes, used + bytes) } else { (left, used) };
            fits
        });

        // If the pages that are wanted can't all stay, a large batch decodes each for many lookups.
        let looked_up = needs.iter().copied().chain(own.then_some(slice));
        let paged = looked_up.filter(|other| sizes.iter().all(|(whole, ..)| whole != other));
        let is_scarce =
            paged.map(|other| materials[other].len).sum::<u64>() > (room - used) as u64 / 2;
        let spare = if is_scarce { (room - used) / 2 } else { 0 };
        let batch = (spare / job.context.threads / BATCH_BYTES).clamp(SMALL_BATCH, MAX_BATCH);
        let pages = Cow::Owned(Arc::new(Pages::new(room - used - spare, false)));
        let mut tables = Tables { library, pages, whole: Vec::new(), batch };
        tables.whole.resize_with(slice + 2, || None);
        let ends =
            Whole { bytes: Bytes::new(2).map_err(Error::no_memory)?, is_wide: false, last: 0 };
        ends.write(Place::LOST.number(), &[LOST_NOW]);
        tables.whole[0] = Some(ends);
        for (other, is_wide, bytes) in sizes {
            let last = if library.slices.hold_outcomes() { ILLEGAL } else { 255 };
            let whole =
                Whole { bytes: Bytes::new(bytes).map_err(Error::no_memory)?, is_wide, last };
            code::each_run(materials[other].len, &|run| {
                // No move leads to a number that is no position, so only its own need telling apart.
                let codes = match other == slice || library.coding(other)?.omits_captures() {
                    true => tables.run(other, run.clone())?,
                    false => library.stored(other, run.clone())?,
                };
                whole.write(run.start, &codes);
                job.check()
            })?;
            tables.whole[other + 1] = Some(whole);
        }
        Ok(tables)
    }

    /// For looking up one slice's own numbers.
    pub fn for_slice(
        library: &'a Library,
        slice: usize,
        room: usize,
        job: &Job,
    ) -> Result<Tables<'a>, Error> {
        let needs = &library.slices.materials()[slice].needs;
        let needs = if library.coding(slice)?.omits_captures() { &needs[..] } else { &[] };
        Tables::new(library, (slice, needs), true, room, job)
    }

    #[inline(always)]
    fn whole(&self, place: Place) -> Option<&Whole> {
        self.whole.get(place.table())?.as_ref()
    }

    /// The code of a position.
    #[inline]
    pub fn code(&self, place: Place) -> Result<Code, Error> {
        self.code_by(place, &mut Expansion::default())
    }

    /// The code of a number, which may be no position.
    pub fn code_if_any(&self, place: Place) -> Result<Code, Error> {
        let mut stack = Expansion::default();
        if let Some(moves) = self.moves().filter(|_| self.whole(place).is_none()) {
            moves.expand(place.slice(), place.number()..place.number() + 1, false, &mut stack);
        }
        if stack.positions.iter().all(|it| it.legal) {
            self.code_by(place, &mut stack)
        } else {
            Ok(ILLEGAL)
        }
    }

    fn code_by(&self, place: Place, stack: &mut Expansion) -> Result<Code, Error> {
        if let Some(whole) = self.whole(place) {
            return Ok(whole.code(place.number()));
        } else if place.table() == 0 {
            return Ok(of_end(place));
        }
        let stored = self.pages.look(self.library, place, |page| page.code(place))?;
        self.with_captures(place, stored, stack)
    }

    fn with_captures(
        &self,
        place: Place,
        mut code: Code,
        stack: &mut Expansion,
    ) -> Result<Code, Error> {
        let (slice, coding) = (place.slice(), self.library.coding(place.slice())?);
        let Some(moves) = self.moves().filter(|_| coding.omits_captures()) else { return Ok(code) };
        if code::is_win(code) && !self.library.has_distances() {
            return Ok(code::outcome(code));
        }
        let start = stack.places.len();
        stack.positions.clear();
        moves.expand(slice, place.number()..place.number() + 1, false, stack);
        for index in start..stack.places.len() {
            let after = stack.places[index];
            if self.is_capture(slice, after) {
                code = code::better(code, code::of_moves(&[self.code_by(after, stack)?]));
            }
        }
        stack.places.truncate(start);
        Ok(if self.library.has_distances() { code } else { code::outcome(code) })
    }

    fn moves(&self) -> Option<&'a dyn Retrograde> {
        self.library.slices.retrograde()
    }

    #[inline(always)]
    fn is_capture(&self, slice: usize, to: Place) -> bool {
        self.library.pieces[to.table()] < self.library.pieces[slice + 1]
    }

    /// Replaces `codes` with those of some positions.
    pub fn gather(&self, places: &[Place], codes: &mut Vec<Code>) -> Result<(), Error> {
        let (paged, mut stack) = (self.gather_whole(places, codes), Expansion::default());
        self.each_stored(paged, &mut |(place, index), stored| {
            self.with_captures(place, stored, &mut stack).map(|code| codes[index] = code)
        })
    }

    /// The same, where the slices are held whole. It gives the other places, with their indices, and
    /// for those a code that no move is worse than.
    fn gather_whole(&self, places: &[Place], codes: &mut Vec<Code>) -> Vec<(Place, usize)> {
        let announce = |place: &Place| {
            if let Some(Whole { bytes, is_wide, .. }) = self.whole(*place) {
                bytes.prefetch((place.number() as usize) << u8::from(*is_wide));
            }
        };
        let mut paged = Vec::new();
        places.iter().take(AHEAD).for_each(announce);
        codes.clear();
        codes.extend(places.iter().enumerate().map(|(index, &place)| {
            places.get(index + AHEAD).inspect(|place| announce(place));
            match self.whole(place) {
                Some(whole) => whole.code(place.number()),
                None if place.table() == 0 => of_end(place),
                None => {
                    paged.push((place, index));
                    Code::MAX
                }
            }
        }));
        paged
    }

    /// Shows what the files hold for some places, a page at a time.
    fn each_stored(
        &self,
        mut places: Vec<(Place, usize)>,
        visit: &mut dyn FnMut((Place, usize), Code) -> Result<(), Error>,
    ) -> Result<(), Error> {
        places.sort_unstable_by_key(|&(place, _)| place);
        let mut rest = &places[..];
        while let Some(&(first, _)) = rest.first() {
            let page = self.pages.look(self.library, first, Arc::clone)?;
            while let Some(&(place, index)) = rest.first().filter(|(place, _)| page.holds(*place)) {
                visit((place, index), page.code(place))?;
                rest = &rest[1..];
            }
        }
        Ok(())
    }

    /// Fills a batch with the first of some numbers, which begin a line.
    pub fn best_exits(
        &self,
        slice: usize,
        numbers: Range<u64>,
        only_captures: bool,
        Batch { exits, best, codes }: &mut Batch,
    ) -> Result<(), Error> {
        exits.clear();
        let mut steps = numbers.clone().step_by(STEP as usize);
        while exits.staying.len() + exits.places.len() < self.batch
            && let (Some(first), Some(moves)) = (steps.next(), self.moves())
        {
            moves.exits(slice, first..numbers.end.min(first + STEP), exits);
        }
        if only_captures {
            let mut places = exits.places.iter();
            exits.origins.retain(|_| places.next().is_some_and(|&to| self.is_capture(slice, to)));
            exits.places.retain(|&to| self.is_capture(slice, to));
        }
        let mut paged = self.gather_whole(&exits.places, codes);
        let merit = |to: Place, after: Code| {
            u32::from(code::merit(after)) << 1 | u32::from(self.is_capture(slice, to))
        };
        best.clear();
        best.resize(exits.staying.len(), 0);
        for ((&to, &origin), &after) in exits.places.iter().zip(&exits.origins).zip(&*codes) {
            best[origin as usize] = best[origin as usize].max(merit(to, after));
        }
        // Captures can only improve on what is stored, and so make the move worse.
        let mut stack = Expansion::default();
        paged.retain(|&(to, index)| merit(to, LOST_NOW) > best[exits.origins[index] as usize]);
        self.each_stored(paged, &mut |(to, index), stored| {
            let best = &mut best[exits.origins[index] as usize];
            if merit(to, stored) > *best {
                *best = merit(to, self.with_captures(to, stored, &mut stack)?).max(*best);
            }
            Ok(())
        })
    }

    /// The codes of a run, with [`ILLEGAL`] for each number that is no position.
    pub fn run(&self, slice: usize, run: Range<u64>) -> Result<Vec<Code>, Error> {
        if let Some(whole) = self.whole(Place::new(slice, 0)) {
            return Ok(run.map(|number| whole.code(number)).collect());
        }
        let (mut codes, coding) =
            (self.library.stored(slice, run.clone())?, self.library.coding(slice)?);
        let (mut batch, mut done) = (Batch::default(), 0);
        while let Some(moves) = self.moves().filter(|_| coding.is_modelled() && done < codes.len())
        {
            let numbers = run.start + done as u64..run.end;
            if coding.omits_captures() {
                self.best_exits(slice, numbers, true, &mut batch)?;
            } else {
                batch.exits.clear();
                moves.exits(
                    slice,
                    numbers.start..run.end.min(numbers.start + STEP),
                    &mut batch.exits,
                );
                batch.best.resize(STEP as usize, 0);
            }
            let found = batch.exits.staying.iter().zip(&batch.best);
            for (code, (&staying, &best)) in codes[done..].iter_mut().zip(found) {
                let whole = code::better(*code, code::of_merit((best >> 1) as u16));
                *code = if staying == Exits::NO_POSITION { ILLEGAL } else { whole };
            }
            done += batch.exits.staying.len();
        }
        if !self.library.has_distances() {
            codes.iter_mut().for_each(|code| *code = code::outcome(*code));
        }
        Ok(codes)
    }
}
