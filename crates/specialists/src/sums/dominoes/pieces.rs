//! Divides squares into pieces that are small enough to have values, for the side whose dominoes
//! are upright. She is Left.
//!
//! ```text
//! . . # . . .       a a # a a a
//! . . # . # .       a a # a # a
//! . . . . # .   ≥   a a a a # b
//! # . # . # .       # b # b # b
//! . . . . . .       b b b b b b
//! ```
//!
//! A piece is made of whole *runs*, the longest lines of squares in a row, so each of Right's dominoes
//! lies in one piece. The sum of the pieces is thus the same game, less those of Left's moves that
//! join two of them, and it is no better for her. That holds however they are chosen.
//!
//! Dynamic programming finds the pieces whose means have the greatest sum: it tries each piece of up
//! to three rows that holds the first run, with the best division of the rest.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, TryLockError};

use smallvec::SmallVec;
use zermelo_cgt::Value;
use zermelo_core::simd::Simd;
use zermelo_core::{Context, Lease, Player, Zeroed, hash};
use zermelo_games::shared::{Bits, DominoView, Frame, components, first_squares};

use super::band::{BAND, Band};
use super::board::Board;
use super::walls::{UNIT, Walls};
use crate::sums::values::Values;

/// The entries of one thread's cache.
const FIRST_ENTRIES: usize = 1 << 9;
const MAX_ENTRIES: usize = 1 << 20;
const ENTRIES_PER_WORK: u64 = 4;

const FIRST_REACH: u32 = 12;
const MAX_REACH: u32 = 24;
const REACH_STEP: u32 = 2;

/// With less memory than this, it starts a step short.
const AMPLE_BYTES: usize = 8 << 20;

/// A new reach changes the order of moves, and so wastes part of the search. A large board therefore
/// takes few and long steps: with so many empty squares, after so much work, it goes to this reach.
const LEAPS: [(u32, u64, u32); 2] = [(65, 1 << 17, 16), (76, 1 << 21, 20)];

/// Thin pieces have fewer shapes, so they may have this many more squares for each row less.
const THIN_BONUS: u32 = 4;

/// The reach grows only while there has been this much work for each region that has a value.
const WORK_PER_REGION: u64 = 4;

/// The clock is read after this many new plans for one position.
const PLANS_BETWEEN_POLLS: u64 = 1 << 10;

/// Some squares, with a lower bound on their game.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    pub squares: u128,
    pub value: Value,
    /// The mean of that value is at least this.
    pub mean: i32,
}

pub type PieceList = SmallVec<[Piece; 12]>;

/// How a set is best divided.
///
/// ```text
/// | 48 bits: its value, or its first piece | the mean: 14 bits | WHOLE, DIVIDED or APART: 2 bits |
/// ```
#[derive(Clone, Copy)]
pub struct Plan(u64);

/// The set is not connected, and each region has its own plan.
const APART: u64 = 0;
const WHOLE: u64 = 1;
const DIVIDED: u64 = 2;

impl Plan {
    /// A window has at most 32 moves, so its mean fits.
    #[inline(always)]
    fn new(kind: u64, mean: i32, detail: u64) -> Plan {
        Plan(detail << 16 | u64::from((mean << 2) as u16) | kind)
    }

    /// The sum of the means of the pieces.
    #[inline(always)]
    pub fn mean(self) -> i32 {
        i32::from(self.0 as i16) >> 2
    }

    #[inline(always)]
    pub fn is_whole(self) -> bool {
        self.0 % 4 == WHOLE
    }
}

/// One thread's recent sets, each with its plan. If the two boards differ in width, each has half.
#[repr(align(128))]
struct Cache {
    plans: Zeroed<AtomicU64>,
}

/// What is known of pieces.
pub struct Pieces {
    /// The most squares of a piece of four rows.
    reach: u32,
    caches: Vec<Mutex<Cache>>,
    lease: Lease,
    pub walls: Walls,
}

/// Divides sets of squares of either board.
pub struct Divider<'a, S> {
    pub simd: S,
    values: &'a Values,
    walls: &'a Walls,
    cache: MutexGuard<'a, Cache>,
    /// The most squares of a piece of one row, of two, and so on.
    most_squares: [u32; 5],
    /// The positions that have been entered, to find values or to play them out.
    pub entered: u64,
    /// The plans that it has worked out.
    plans: u64,
    is_stopped: bool,
}

/// A board that has a window.
#[derive(Clone, Copy)]
struct Place<'a> {
    board: &'a Board,
    window: &'a Frame<u64>,
    /// Where its entries start in the cache, and what brings a hash into their range.
    first_entry: usize,
    mask: usize,
}

/// An empty cache for each thread.
fn caches(entries: usize, threads: usize, context: &Context) -> Option<(Vec<Mutex<Cache>>, Lease)> {
    let lease = context.lease(threads * entries * size_of::<[u64; 2]>()).ok()?;
    let cache = |_| Some(Mutex::new(Cache { plans: Zeroed::new(2 * entries).ok()? }));
    Some(((0..threads).map(cache).collect::<Option<_>>()?, lease))
}

impl Pieces {
    pub fn new(context: &Context) -> Option<Pieces> {
        let (caches, lease) = caches(FIRST_ENTRIES, context.threads.max(1), context)?;
        let reach = FIRST_REACH - if context.memory() < AMPLE_BYTES { REACH_STEP } else { 0 };
        Some(Pieces { reach, caches, lease, walls: Walls::new(context) })
    }

    /// The reach for a search of so many `squares` that has had this `work`.
    fn next_reach(&self, squares: u32, work: u64, values: &Values, context: &Context) -> u32 {
        let is_due = |it: &(u32, u64, u32)| squares >= it.0 && work >= it.1 && it.2 > self.reach;
        let leap = LEAPS.into_iter().find(is_due).map(|(.., reach)| reach);
        // A step doubles the regions, and pays only in a search that is about eight times as long.
        let steps = self.reach < MAX_REACH && work >= 1 << (3 * self.reach / REACH_STEP - 1);
        let next = leap.or(steps.then_some(self.reach + REACH_STEP));
        next.filter(|_| values.can_reach_further(work, WORK_PER_REGION, context))
            .unwrap_or(self.reach)
    }

    /// Reaches further while values are a small part of the `work`, and remembers more as that grows.
    pub fn catch_up(&mut self, squares: u32, work: u64, values: &Values, context: &Context) {
        let (free, threads) = (context.memory(), self.caches.len());
        let reach = self.next_reach(squares, work, values, context);
        let all = work.saturating_mul(ENTRIES_PER_WORK).min(free as u64 / 256) as usize;
        let had = self.free_cache().plans.len() / 2;
        let entries = (1 << ((all / threads) | 1).ilog2()).clamp(had, MAX_ENTRIES);
        if (reach > self.reach || entries > 2 * had)
            && let Some(fresh) = caches(entries, threads, context)
        {
            ((self.caches, self.lease), self.reach) = (fresh, reach);
        }
    }

    #[inline(always)]
    pub fn divider<'a, S>(&'a self, simd: S, values: &'a Values) -> Divider<'a, S> {
        let Pieces { reach, ref walls, .. } = *self;
        // Any run may be a piece.
        let most_squares = [u32::MAX, reach + 2 * THIN_BONUS, reach + THIN_BONUS, reach, 0];
        let cache = self.free_cache();
        Divider {
            simd,
            values,
            walls,
            cache,
            most_squares,
            entered: 0,
            plans: 0,
            is_stopped: false,
        }
    }

    /// A thread keeps to one cache if it can.
    fn free_cache(&self) -> MutexGuard<'_, Cache> {
        thread_local!(static USUAL: Cell<usize> = const { Cell::new(0) });
        loop {
            match self.caches.get(USUAL.get()).map(Mutex::try_lock) {
                Some(Ok(cache)) => return cache,
                Some(Err(TryLockError::Poisoned(cache))) => return cache.into_inner(),
                _ => USUAL.set((USUAL.get() + 1) % self.caches.len()),
            }
        }
    }
}

impl Place<'_> {
    /// A set moved up to the first row, and by how many squares.
    #[inline(always)]
    fn raised(self, set: u64) -> (u64, u32) {
        let shift = self.board.row_start(set.trailing_zeros() % 64) % 64;
        (set >> shift, shift)
    }

    /// Where a raised set belongs in the cache.
    #[inline(always)]
    fn slot(self, set: u64) -> usize {
        2 * (self.first_entry | (hash(&[set]) >> 32) as usize & self.mask)
    }

    /// Shows each connected part of a set that has a move.
    #[inline(always)]
    fn regions(self, set: u64, visit: impl FnMut(u64)) {
        components(set & self.window.beside(set), |set| self.window.beside(set), visit);
    }
}

impl<S: Simd> Divider<'_, S> {
    /// Some squares as a set of a window, and where that starts, if they fit.
    #[inline(always)]
    fn in_window<'b>(&self, board: &'b Board, squares: u128) -> Option<(Place<'b>, u64, u32)> {
        let (window, shift) = (board.window.as_ref()?, board.row_start(squares.trailing_zeros()));
        let Frame { width, height, .. } = *board.frame();
        let entries = self.cache.plans.len() / if width == height { 2 } else { 4 };
        let first_entry = if width > height { entries } else { 0 };
        let place = Place { board, window, first_entry, mask: entries - 1 };
        (squares >> shift <= window.all.into()).then_some((place, (squares >> shift) as u64, shift))
    }

    /// The plan for some squares, if they fit a window. Here and below, they must be whole runs.
    #[inline(always)]
    pub fn plan(&mut self, board: &Board, squares: u128) -> Option<Plan> {
        let (place, set, _) = self.in_window(board, squares)?;
        Some(self.plan_of_raised(place, set))
    }

    /// The sum of the means of the pieces that [`divide`](Divider::divide) gives.
    #[inline(always)]
    pub fn mean(&mut self, board: &Board, squares: u128) -> i32 {
        match self.plan(board, squares) {
            Some(plan) => plan.mean(),
            None => self.counted(board.frame(), squares).mean,
        }
    }

    /// Adds the best pieces of some squares to a list. A square that is left alone is in none.
    #[inline(always)]
    pub fn divide(&mut self, board: &Board, squares: u128, to: &mut PieceList) {
        let Some((place, set, start)) = self.in_window(board, squares) else {
            return to.push(self.counted(board.frame(), squares));
        };
        let mut pending = SmallVec::<[u64; 16]>::new();
        let mut next = Some(set);
        while let Some(set) = next {
            let (raised, shift) = place.raised(set);
            let plan = self.plan_of_raised(place, raised);
            let (detail, mean) = (plan.0 >> 16, plan.mean());
            match plan.0 % 4 {
                WHOLE => {
                    let (squares, value) =
                        (u128::from(set) << start, Value::from_bits(detail as u32));
                    to.push(Piece { squares, value, mean });
                }
                DIVIDED => {
                    pending.push(set ^ detail << shift);
                    pending.push(detail << shift);
                }
                _ => place.regions(set, |region| pending.push(region)),
            }
            next = pending.pop();
        }
    }

    /// Some squares as one piece, which is bounded by a count of safe and vulnerable moves.
    #[inline(never)]
    fn counted(&self, frame: &Frame<u128>, squares: u128) -> Piece {
        let moves = self.simd.run(
            #[inline(always)]
            || DominoView::new(frame, Player::First).floor(squares),
        );
        let value = self.values.store.integer(moves.into()).expect("it fits in its handle");
        Piece { squares, value, mean: moves * UNIT }
    }

    /// An entry that was never written is the right one for the empty set.
    #[inline(always)]
    fn plan_of_raised(&mut self, place: Place, set: u64) -> Plan {
        let slot = place.slot(set);
        let entry = &self.cache.plans[slot..slot + 2];
        if entry[0].load(Relaxed) == set {
            Plan(entry[1].load(Relaxed))
        } else {
            self.new_plan(place, set, slot)
        }
    }

    /// Once the job must end, it is the set as one counted piece, and the cache is left as it is.
    #[inline(never)]
    fn new_plan(&mut self, place: Place, set: u64, slot: usize) -> Plan {
        self.plans += 1;
        self.is_stopped |=
            self.plans.is_multiple_of(PLANS_BETWEEN_POLLS) && self.values.job.stopped();
        if self.is_stopped {
            let Piece { value, mean, .. } = self.counted(place.board.frame(), set.into());
            return Plan::new(WHOLE, mean, value.to_bits().into());
        }
        let plan = self.simd.run(
            #[inline(always)]
            || self.work_out(place, set),
        );
        if !self.is_stopped {
            self.cache.plans[slot].store(set, Relaxed);
            self.cache.plans[slot + 1].store(plan.0, Relaxed);
        }
        plan
    }

    #[inline(always)]
    fn work_out(&mut self, place: Place, set: u64) -> Plan {
        let (mut is_apart, mut mean, width) = (true, 0, place.window.width);
        place.regions(
            set,
            #[inline(always)]
            |region| match region == set {
                true => is_apart = false,
                false => mean += self.plan_of_raised(place, place.raised(region).0).mean(),
            },
        );
        if is_apart {
            return Plan::new(APART, mean, 0);
        }
        if self.is_small(place.window, set) {
            let row = |row: u32| set >> (row * width) & first_squares::<u64>(width);
            let band = (0..BAND.height).fold(0, |band, it| band | row(it) << (it * BAND.width));
            let value = self.values.of(&Band, band, &mut self.entered);
            let known = value.and_then(|it| Some((it, self.walls.mean(self.values, it)?)));
            let (value, mean) = known.unwrap_or_else(|| {
                self.is_stopped |= self.values.job.stopped();
                let Piece { value, mean, .. } = self.counted(place.board.frame(), set.into());
                (value, mean)
            });
            return Plan::new(WHOLE, mean, value.to_bits().into());
        }
        let mut firsts = SmallVec::<[u64; 32]>::new();
        self.first_pieces(place.window, set, |first| {
            self.cache.plans.prefetch(place.slot(first));
            self.cache.plans.prefetch(place.slot(place.raised(set ^ first).0));
            firsts.push(first);
        });
        let (mut best, mut most) = (0, i32::MIN);
        for &first in &firsts {
            let rest = self.plan_of_raised(place, place.raised(set ^ first).0);
            let mean = self.plan_of_raised(place, first).mean() + rest.mean();
            (best, most) = if mean > most { (first, mean) } else { (best, most) };
        }
        Plan::new(DIVIDED, most, best)
    }

    /// Whether a raised region is to be given its value.
    #[inline(always)]
    fn is_small(&self, window: &Frame<u64>, region: u64) -> bool {
        let more_rows = (1..=BAND.height).filter(|rows| region.ilog2() >= rows * window.width);
        region.count() <= self.most_squares[more_rows.count()]
    }

    /// Shows the small pieces of up to three rows that hold the first run of a raised region.
    #[inline(always)]
    fn first_pieces(&self, window: &Frame<u64>, set: u64, mut visit: impl FnMut(u64)) {
        let lowest = |set: u64| set & set.wrapping_neg();
        let links = set & window.west(set);
        let (starts, ends) = (set & !(links << 1), set & !links);
        let run = |square: u64| {
            let end = lowest(ends & square.wrapping_neg());
            (end - (1 << (starts & (square | (square - 1))).ilog2())) | end
        };
        let touching = |squares: u64| (window.north(squares) | window.south(squares)) & set;
        // A piece so far, and the squares that it may no longer take.
        let mut open = SmallVec::<[(u64, u64); 24]>::new();
        let mut next = Some((run(lowest(set)), !first_squares::<u64>(3 * window.width)));
        while let Some((mut piece, mut barred)) = next {
            while let near @ 1.. = touching(piece) & !(piece | barred) {
                let run = run(lowest(near));
                if !self.is_small(window, piece | run) {
                    barred |= run;
                    continue;
                }
                // It can't be better to leave out a run that touches nothing else.
                if touching(run) & !piece != 0 {
                    open.push((piece, barred | run));
                }
                piece |= run;
            }
            visit(piece);
            next = open.pop();
        }
    }
}
