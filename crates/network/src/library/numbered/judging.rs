//! Colours one slice in memory, a distance at a time.
//!
//! A first pass judges each position by its moves. One that must wait gets a count of the positions
//! that it waits for. Each round then tells the predecessors of what has been settled. A loss is never
//! concluded from a count: when that runs out, the position is judged again by its moves. So a count may
//! be too low, and an unmove may come twice or be a mere candidate, at no cost but time.
//!
//! A win by a move out of the slice may be bettered until the round of its distance. All else is final.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use zermelo_core::digraph::Reversed;
use zermelo_core::{Backward, Glance, Lease, Moves, Numbering, Target, hash};

use super::{BATCH, WON_IN_ONE, WON_NOW, len_with_needs, of_leaf, one_ply_before, outside};
use crate::library::Library;
use crate::library::code::{self, Code, DRAW, ILLEGAL, LOST_NOW, MAX_CODE, is_win};
use crate::library::colouring::{Cells, too_long};
use crate::library::whole::Coloured;
use crate::marks::Marks;
use crate::{Error, Job, tasks};

/// The bytes that colouring takes for each number, beside its cell.
pub const BYTES_EACH: f64 = 0.25;

/// A position that is not yet settled has this code plus its count.
pub const OPEN: Code = ILLEGAL + 1;

/// An open position that has a move to a draw.
const SAFE: Code = Code::MAX;

/// The slices that are in memory.
pub struct InMemory(pub Vec<Option<Cells>>);

impl InMemory {
    #[inline(always)]
    pub fn slice(&self, slice: usize) -> Result<&Cells, Error> {
        self.0.get(slice).and_then(Option::as_ref).ok_or_else(outside)
    }

    /// Starts to fetch the cells that some moves lead to, so that many wait for memory at once.
    #[inline(always)]
    pub fn announce(&self, targets: &[Target]) {
        for place in targets.iter().filter_map(|target| target.place()) {
            if let Some(Some(cells)) = self.0.get(place.slice()) {
                cells.prefetch(place.number());
            }
        }
    }
}

/// A move within the slice: its source, doubled and plus 1 if the turn stays; and its target.
type Edge = (u32, u32);

struct Colouring<'a> {
    numbering: &'a dyn Numbering,
    slice: usize,
    len: u64,
    tables: &'a InMemory,
    cells: &'a Cells,
    job: &'a Job<'a>,
    /// The won and lost positions whose predecessors are still to be told.
    pending: Marks,
    /// The positions to judge again.
    doubtful: Marks,
}

/// Colours a slice whose needs are in the library, and tells `progress` what part is done.
pub fn colour(
    library: &Library,
    (numbering, slice): (&dyn Numbering, usize),
    job: &Job,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Coloured, Error> {
    let _cells = job.context.account.lease_up_to(2 * len_with_needs(numbering, slice) as usize);
    let (materials, work) = (numbering.materials(), AtomicU64::new(0));
    let mut tables = InMemory((0..=slice).map(|_| None).collect());
    for &other in materials[slice].needs.iter().chain([&slice]) {
        let cells = Cells::new(&(0..materials[other].len))?;
        code::each_run(materials[other].len, &|run| {
            let (first, is_own) = (run.start, other == slice);
            let codes =
                if is_own { glance(numbering, slice, run) } else { library.stored(other, run)? };
            cells.write(first, &codes);
            job.check()
        })?;
        tables.0[other] = Some(cells);
    }
    solve(numbering, slice, &tables, job, &|more| {
        progress((work.fetch_add(more, Relaxed) + more) as f64 / 2.0 / materials[slice].len as f64);
    })?;
    Ok(Coloured { cells: tables.0.pop().flatten().ok_or_else(outside)?, longest: MAX_CODE })
}

/// The first codes of some numbers.
fn glance(numbering: &dyn Numbering, slice: usize, run: Range<u64>) -> Vec<Code> {
    let (mut glances, mut numbers) = (Vec::new(), Vec::new());
    for first in run.clone().step_by(8 * BATCH) {
        numbers.clear();
        numbers.extend(first..run.end.min(first + 8 * BATCH as u64));
        numbering.glance(slice, &numbers, &mut glances);
    }
    let code = |glance| match glance {
        Glance::Nothing => ILLEGAL,
        Glance::Open => OPEN,
        Glance::WinsAtOnce => WON_IN_ONE,
    };
    glances.into_iter().map(code).collect()
}

/// Settles the [`OPEN`] cells of a slice. The tables hold it, and those that it needs. `advance` hears of
/// the work done, which comes to about twice the slice's numbers.
pub fn solve(
    numbering: &dyn Numbering,
    slice: usize,
    tables: &InMemory,
    job: &Job,
    advance: &(dyn Fn(u64) + Sync),
) -> Result<(), Error> {
    let (len, backward) = (numbering.materials()[slice].len, numbering.backward(slice));
    let _marks = job.context.account.lease_up_to((len as f64 * BYTES_EACH) as usize);
    let (pending, doubtful, cells) = (Marks::new(len)?, Marks::new(len)?, tables.slice(slice)?);
    let colouring = Colouring { numbering, slice, len, tables, cells, job, pending, doubtful };

    // Where no unmove can be derived, the moves are kept if they fit.
    let wants_edges = backward == Backward::Unknown && len < 1 << 31;
    let room = wants_edges.then(|| job.context.lease(8 * len as usize).ok()).flatten();
    let edges = colouring.first_pass(room.as_ref(), advance)?;
    let reversed = edges.map(|edges| Reversed::new(len as usize, edges.iter().flatten().copied()));
    if backward == Backward::Never {
        return Ok(());
    }
    for distance in 0..MAX_CODE / 2 - 1 {
        let (told, later) = colouring.spread(distance, backward, reversed.as_ref())?;
        advance(told);
        if told > 0 && backward == Backward::Unknown && reversed.is_none() {
            colouring.sweep(distance)?;
        } else if told > 0 {
            colouring.judge_doubtful(distance)?;
        } else if later == 0 {
            return code::each_run(len, &|run| {
                let open = run.filter(|&number| colouring.get(number) >= OPEN);
                open.for_each(|number| cells.cell(number).store(DRAW, Relaxed));
                Ok(())
            });
        }
    }
    Err(too_long())
}

/// Whether a win in one ply more than `distance` would be news to a position.
#[inline(always)]
fn may_gain(code: u16, distance: u16) -> bool {
    code >= OPEN || code.is_multiple_of(2) && code > WON_IN_ONE + 2 * distance
}

impl Colouring<'_> {
    #[inline(always)]
    fn get(&self, number: u64) -> Code {
        self.cells.cell(number).load(Relaxed)
    }

    /// Judges every open position. Gives the moves within the slice, if `room` can grow to hold them.
    fn first_pass(
        &self,
        room: Option<&Lease>,
        advance: &(dyn Fn(u64) + Sync),
    ) -> Result<Option<Vec<Vec<Edge>>>, Error> {
        let keeps = AtomicBool::new(room.is_some());
        let of_run = |block: usize| {
            let (run, moves) = (code::run(self.len, block), &mut Moves::default());
            self.job.check()?;
            advance(run.end - run.start);
            let numbers: Vec<u64> = run.filter(|&number| self.get(number) == OPEN).collect();
            let mut edges = Vec::new();
            for batch in numbers.chunks(BATCH) {
                self.judge(batch, 0, moves)?;
                if keeps.load(Relaxed) {
                    let before = edges.len();
                    self.note_edges(batch, moves, &mut edges);
                    // An edge is held both forwards and backwards for a while.
                    let bytes = 16 * (edges.len() - before);
                    keeps.fetch_and(room.is_some_and(|room| room.grow(bytes).is_ok()), Relaxed);
                }
            }
            edges.shrink_to_fit();
            Ok(edges)
        };
        let edges = tasks::map(code::runs(self.len), &of_run)?;
        Ok(keeps.into_inner().then_some(edges))
    }

    fn note_edges(&self, numbers: &[u64], moves: &Moves, edges: &mut Vec<Edge>) {
        for (&number, (targets, _)) in numbers.iter().zip(moves.each()) {
            for &target in targets {
                if let Some(place) = target.place().filter(|place| place.slice() == self.slice) {
                    let source = 2 * number as u32 + u32::from(matches!(target, Target::Mover(_)));
                    edges.push((source, place.number() as u32));
                }
            }
        }
    }

    /// Gives some positions the codes that follow from their moves, when all that is won or lost
    /// within `distance` is settled.
    fn judge(&self, numbers: &[u64], distance: u16, moves: &mut Moves) -> Result<(), Error> {
        moves.list(self.numbering, self.slice, numbers);
        self.tables.announce(&moves.targets);
        // A win in one ply can't be bettered, and those that a glance found are never pending.
        let last_known = WON_NOW + 2 * distance.max(1);
        for (&number, (targets, score)) in numbers.iter().zip(moves.each()) {
            let code = match targets {
                [] => of_leaf(score),
                _ => self.code_of(targets, last_known)?,
            };
            self.cells.cell(number).store(code, Relaxed);
            if (LOST_NOW..ILLEGAL).contains(&code) {
                self.pending.insert(number);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn code_of(&self, targets: &[Target], last_known: u16) -> Result<u16, Error> {
        let (mut quickest_win, mut slowest_loss, mut draws) = (u16::MAX, 0, false);
        // Two moves may lead to one number, which must count once. A bit of a hash errs only downwards.
        let (mut waits, mut seen) = (0, [0u64; 8]);
        for &target in targets {
            let (place, same_mover) = match target {
                Target::Opponent(place) => (place, false),
                Target::Mover(place) => (place, true),
                Target::End(1..) => return Ok(WON_IN_ONE),
                Target::End(score) => {
                    draws |= score == 0;
                    slowest_loss = slowest_loss.max(LOST_NOW + 2);
                    continue;
                }
                Target::Outside => return Err(outside()),
            };
            let code = self.tables.slice(place.slice())?.cell(place.number()).load(Relaxed);
            if code == ILLEGAL {
                return Err(outside());
            }
            // What the cells hold is hard to predict, so nothing more branches on it.
            let is_open = (place.slice() == self.slice) & (code > last_known);
            let bit = hash(&[place.number()]) >> 55;
            let (word, mask) = (&mut seen[bit as usize / 64], u64::from(is_open) << (bit % 64));
            waits += u16::from(mask & !*word != 0);
            *word |= mask;
            draws |= code == DRAW;
            let (is_decided, mine) = (!is_open & (code != DRAW), one_ply_before(code, same_mover));
            let wins = is_decided & is_win(mine);
            quickest_win = quickest_win.min(if wins { mine } else { u16::MAX });
            slowest_loss = slowest_loss.max(if is_decided { mine } else { 0 });
        }
        let decisive = match (quickest_win, waits, draws) {
            (u16::MAX, 0, true) => return Ok(DRAW),
            (u16::MAX, 0, false) => slowest_loss,
            (u16::MAX, _, true) => return Ok(SAFE),
            (u16::MAX, _, false) => return Ok(OPEN + waits.min(SAFE - OPEN - 1)),
            _ => quickest_win,
        };
        if decisive > MAX_CODE { Err(too_long()) } else { Ok(decisive) }
    }

    /// Tells the predecessors of the pending positions at this distance. Gives how many those are, and
    /// about how many are further.
    fn spread(
        &self,
        distance: u16,
        backward: Backward,
        reversed: Option<&Reversed>,
    ) -> Result<(u64, u64), Error> {
        let (told, later) = (AtomicU64::new(0), AtomicU64::new(0));
        self.pending.in_runs(self.job, |[due, before]: &mut [Vec<u64>; 2], numbers| {
            later.fetch_add(numbers.len() as u64, Relaxed);
            for code in [LOST_NOW + 2 * distance, WON_NOW + 2 * distance] {
                let is_loss = !is_win(code);
                due.clear();
                due.extend(numbers.iter().filter(|&&number| self.get(number) == code));
                due.iter().for_each(|&number| self.pending.remove(number));
                told.fetch_add(due.len() as u64, Relaxed);
                if let Some(reversed) = reversed {
                    for &source in due.iter().flat_map(|&number| reversed.sources(number as u32)) {
                        self.tell(
                            (source / 2).into(),
                            is_loss != (source % 2 == 1),
                            true,
                            distance,
                        );
                    }
                } else if backward != Backward::Unknown {
                    for batch in due.chunks(BATCH) {
                        before.clear();
                        self.numbering.unmoves(self.slice, batch, before);
                        before.iter().for_each(|&it| self.cells.prefetch(it));
                        for &number in &*before {
                            self.tell(number, is_loss, backward == Backward::Exact, distance);
                        }
                    }
                }
            }
            Ok(())
        })?;
        Ok((told.into_inner(), later.into_inner()))
    }

    /// Tells a position of a move that `wins` or loses, and that it has if `is_sure`.
    #[inline(always)]
    fn tell(&self, number: u64, wins: bool, is_sure: bool, distance: u16) {
        let cell = self.cells.cell(number);
        if !wins {
            let count_down = |code: u16| (OPEN < code && code < SAFE).then(|| code - 1);
            if cell.try_update(Relaxed, Relaxed, count_down) == Ok(OPEN + 1) {
                self.doubtful.insert(number);
            }
        } else if may_gain(cell.load(Relaxed), distance) {
            if is_sure {
                cell.store(WON_IN_ONE + 2 * distance, Relaxed);
                self.pending.insert(number);
            } else {
                self.doubtful.insert(number);
            }
        }
    }

    fn judge_doubtful(&self, distance: u16) -> Result<(), Error> {
        self.doubtful.in_runs(self.job, |moves: &mut Moves, numbers| {
            numbers.iter().for_each(|&number| self.doubtful.remove(number));
            numbers.retain(|&number| may_gain(self.get(number), distance));
            numbers.chunks(BATCH).try_for_each(|batch| self.judge(batch, distance, moves))
        })
    }

    /// Judges again every position that could change.
    fn sweep(&self, distance: u16) -> Result<(), Error> {
        code::each_run(self.len, &|run| {
            let moves = &mut Moves::default();
            self.job.check()?;
            let numbers: Vec<u64> =
                run.filter(|&number| may_gain(self.get(number), distance)).collect();
            numbers.chunks(BATCH).try_for_each(|batch| self.judge(batch, distance, moves))
        })
    }
}
