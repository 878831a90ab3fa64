//! The first pass and the unmoves of a part, made exact enough for [`colouring`] to count on.
//!
//! Where the game has exact unmoves, a position counts the different numbers that it has moves to, and is
//! told once by each. Otherwise it counts all its moves in the slice, and they are kept. A position that
//! wins at once is settled here: the moves to it are not counted, and it tells nobody.

use std::ops::Range;

use zermelo_core::{Backward, Bundle, Glance, Moves, Numbering, Place, Target};

use super::{BATCH, WON_IN_ONE, of_leaf, one_ply_before, outside};
use crate::Error;
use crate::library::code::{self, Code, DRAW, ILLEGAL};
use crate::library::colouring::{self, Counts, Keep, Schedule};
use crate::library::tables::Tables;

/// Whether the moves within a slice must be kept, for want of exact unmoves.
pub fn keeps_moves(numbering: &dyn Numbering, slice: usize) -> bool {
    matches!(numbering.backward(slice), Backward::Candidates | Backward::Unknown)
}

/// A move within the slice.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u64,
    /// Twice the number that it is made from, and 1 more if the turn stays.
    pub from: u64,
}

/// Some numbers, with what is known of their moves.
#[derive(Default)]
struct Batch {
    glances: Vec<Glance>,
    /// Those of the open positions.
    moves: Moves,
    /// The codes after the moves that leave the slice, and a glance after each of the others.
    codes: Vec<Code>,
    inside: Vec<Glance>,
}

impl Batch {
    /// Fills it with the first of some numbers, which begin a line.
    fn fill(
        &mut self,
        (numbering, tables): (&dyn Numbering, &Tables),
        slice: usize,
        numbers: Range<u64>,
    ) -> Result<(), Error> {
        let Batch { glances, moves, codes, inside } = self;
        (*glances, *moves, *inside) = Default::default();
        let mut steps = numbers.clone().step_by(BATCH);
        while glances.len() + moves.targets.len() < tables.batch
            && let Some(first) = steps.next()
        {
            let mut step = Vec::from_iter(first..numbers.end.min(first + BATCH as u64));
            numbering.glance(slice, &step, glances);
            step.retain(|number| glances[(number - numbers.start) as usize] == Glance::Open);
            numbering.moves(slice, &step, moves);
        }
        let places = moves.targets.iter().filter_map(|target| target.place());
        let (staying, leaving): (Vec<Place>, Vec<_>) = places.partition(|it| it.slice() == slice);
        if numbering.may_win_at_once() {
            numbering.glance(slice, &Vec::from_iter(staying.iter().map(|it| it.number())), inside);
        }
        tables.gather(&leaving, codes)
    }
}

/// As [`colouring::first_pass`]. It shows `keep_move` the moves that must be kept.
pub fn first_pass(
    (numbering, tables): (&dyn Numbering, &Tables),
    (slice, numbers): (usize, Range<u64>),
    counts: &Counts,
    keep: Keep,
    keep_move: &mut dyn FnMut(Edge) -> Result<(), Error>,
) -> Result<Schedule, Error> {
    let (mut batch, mut schedule, mut edges) = (Batch::default(), Vec::new(), Vec::new());
    let (mut first, backward) = (numbers.start, numbering.backward(slice));
    while first < numbers.end {
        batch.fill((numbering, tables), slice, first..numbers.end)?;
        let Batch { glances, moves, codes, inside } = &batch;
        let (mut moves, mut codes, mut inside) = (moves.each(), codes.iter(), inside.iter());
        let mut cells = Vec::with_capacity(glances.len());
        let mut waits = vec![0; glances.len().next_multiple_of(64)];
        for ((number, &glance), waits) in (first..).zip(glances).zip(&mut waits) {
            let Some((targets, score)) = (glance == Glance::Open).then(|| moves.next()).flatten()
            else {
                cells.push(if glance == Glance::WinsAtOnce { WON_IN_ONE } else { ILLEGAL });
                continue;
            };
            let mut best = targets.is_empty().then(|| of_leaf(score));
            edges.clear();
            for &target in targets {
                let same_mover = !matches!(target, Target::Opponent(_));
                let after = match (target, target.place()) {
                    (Target::End(score), _) => of_leaf(score),
                    (_, None) => ILLEGAL,
                    (_, Some(to)) if to.slice() != slice => *codes.next().unwrap_or(&ILLEGAL),
                    _ if inside.next() == Some(&Glance::WinsAtOnce) => WON_IN_ONE,
                    (_, Some(to)) => {
                        let from = 2 * number + u64::from(same_mover);
                        edges.push(Edge { to: to.number(), from });
                        continue;
                    }
                };
                let code = match after {
                    ILLEGAL => return Err(outside()),
                    DRAW => DRAW,
                    _ => one_ply_before(after, same_mover),
                };
                best = Some(best.map_or(code, |best| code::better(best, code)));
            }
            if keeps_moves(numbering, slice) {
                edges.iter().try_for_each(|&edge| keep_move(edge))?;
            } else {
                edges.sort_unstable_by_key(|edge| edge.to);
                edges.dedup_by_key(|edge| edge.to);
            }
            let code = best.unwrap_or(DRAW);
            if code > code::MAX_CODE {
                return Err(colouring::too_long());
            } else if backward == Backward::Never {
                cells.push(code);
                continue;
            } else if code != DRAW {
                colouring::put_off(&mut schedule, code, number)?;
            }
            cells.push(DRAW);
            *waits = Code::try_from(edges.len() + usize::from(best.is_some())).map_err(|_| {
                Error::TooLarge("a slice in parts allows a position 65,534 moves at most".into())
            })?;
        }
        for (line, waits) in (first / 64..).zip(waits.as_chunks().0) {
            counts.set_wide(line, waits);
        }
        keep(first, &cells)?;
        first += cells.len() as u64;
    }
    Ok(colouring::packed(schedule))
}

/// Adds, for each of some numbers, each number with a move to it, once.
pub fn unmoves(
    numbering: &dyn Numbering,
    slice: usize,
    bundles: &[Bundle],
    before: &mut Vec<Bundle>,
) {
    let mut found = Vec::new();
    for number in bundles.iter().flat_map(|bundle| bundle.numbers()) {
        found.clear();
        numbering.unmoves(slice, &[number], &mut found);
        found.sort_unstable();
        found.dedup();
        before.extend(found.iter().map(|&number| Bundle::of(number)));
    }
}
