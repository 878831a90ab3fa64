//! A library with its game, as it answers questions about positions.

use std::borrow::Borrow;

use zermelo_core::{Context, Lease, Place};

use super::code::{self, RUN};
use super::colouring::Cells;
use super::{Library, numbered, plan};
use crate::folder::{Checked, Visit};
use crate::tasks::lock;
use crate::truth::{UNREACHED, not_stored};
use crate::{DynRules, Error, Folder, Job, Lookup, Records, Truth, moves_of};

/// One slice of a library of outcomes, solved again. Its codes count the plies until play leaves it,
/// so they show which winning moves make progress.
pub struct Guide {
    slice: usize,
    cells: Cells,
    _memory: Lease,
}

pub struct Consulted<'a, L> {
    pub library: L,
    pub rules: &'a dyn DynRules,
}

impl Folder for Consulted<'_, Library> {
    fn is_symmetric(&self) -> bool {
        self.library.subject.symmetry
    }

    fn forget(&mut self, most: usize) {
        self.library.forget(most);
    }

    fn block_counts(&self) -> Vec<u64> {
        let blocks =
            |slice| self.library.held(slice).map(|it| it.entry.records.div_ceil(RUN as u64));
        (0..self.library.held.len()).map(|slice| blocks(slice).unwrap_or(0)).collect()
    }

    fn scan_block(&self, slice: usize, block: u64, visit: Visit) -> Result<(), Error> {
        let (library, mut keys) = (&self.library, Vec::new());
        let run = code::run(library.slices.materials()[slice].len, block as usize);
        let width = self.rules.start_key().len();
        for (number, code) in run.clone().zip(library.tables().run(slice, run)?) {
            let place = Place::new(slice, number);
            let truth = library.decode(code, 0).filter(|_| !library.slices.is_copy(place));
            let Some(truth) = truth else { continue };
            keys.clear();
            library.slices.keys(place, &mut keys);
            if keys.chunks(width).any(|key| visit(key, self.leaf(key).unwrap_or(truth)).is_break())
            {
                break;
            }
        }
        Ok(())
    }

    fn check_memory(&self, memory: usize) -> Result<(), Error> {
        self.library.check_memory(memory)
    }

    fn verify(&mut self, job: &Job) -> Result<Checked, Error> {
        if self.library.is_network() && self.truth(job.start)?.is_none() {
            return Err(Error::damaged(&self.library.folder, "it lacks its first position"));
        }
        Ok(Checked { positions: self.library.verify(job)?, edge: 0 })
    }

    fn records(&mut self, job: &Job, lasting: Option<[u32; 2]>) -> Result<Records, Error> {
        self.library.records(job, lasting)
    }
}

/// Which move to play, by outcomes alone.
enum Choice {
    Made(Option<usize>),
    /// The position is won, but only by moves that stay in this slice, and it has no guide.
    Unguided(usize),
}

impl<L: Borrow<Library>> Consulted<'_, L> {
    fn leaf(&self, key: &[u64]) -> Option<Truth> {
        let node = self.rules.node(key);
        node.score.map(|score| Truth::leaf(node.turn.view(score)))
    }

    fn choose(&self, key: &[u64]) -> Result<Choice, Error> {
        let (library, (moves, next)) = (self.library.borrow(), moves_of(self, key)?);
        let best = (0..moves.len()).rev().max_by_key(|&index| moves[index].merit());
        let slice = library.slices.locate(key).filter(|_| !library.has_distances());
        let (Some(first), Some(slice)) = (best, slice.map(Place::slice)) else {
            return Ok(Choice::Made(best));
        };
        let after = |index: usize| &next[index * key.len()..][..key.len()];
        let within = |index: usize| {
            let place = library.slices.locate(after(index));
            place.filter(|it| it.slice() == slice && self.leaf(after(index)).is_none())
        };
        let (score, guide) = (moves[first].score, lock(&library.guide));
        let mut alike = (0..moves.len()).filter(|&index| moves[index].score == score);
        if score > 0
            && let Some(leaving) = alike.clone().find(|&index| within(index).is_none())
        {
            return Ok(Choice::Made(Some(if moves[first].distance == 1 {
                first
            } else {
                leaving
            })));
        }
        Ok(match guide.as_ref().filter(|guide| guide.slice == slice && score != 0) {
            Some(Guide { cells, .. }) => {
                let merit = |&index: &usize| {
                    let code = cells.code(within(index)?.number());
                    let truth = match library.slices.numbering() {
                        Some(_) => numbered::truth(code)?,
                        None => code::truth(code, true)?,
                    };
                    let [mover, next] = [key, after(index)].map(|key| self.rules.node(key).turn);
                    Some(truth.one_ply_before(mover == next).merit())
                };
                Choice::Made(alike.rev().max_by_key(merit))
            }
            None if score > 0 => Choice::Unguided(slice),
            None => Choice::Made(alike.next()),
        })
    }
}

impl<L: Borrow<Library>> Lookup for Consulted<'_, L> {
    fn rules(&self) -> &dyn DynRules {
        self.rules
    }

    fn truth(&self, key: &[u64]) -> Result<Option<Truth>, Error> {
        let library: &Library = self.library.borrow();
        if let Some(leaf) = self.leaf(key).filter(|_| !library.is_network()) {
            return Ok(Some(leaf));
        }
        let Some(place) = library.slices.locate(key).filter(|place| library.holds(place.slice()))
        else {
            return Ok(None);
        };
        Ok(library.decode(library.tables().code(place)?, library.slices.banked(key)))
    }

    fn lacks(&self, key: &[u64]) -> Error {
        let library: &Library = self.library.borrow();
        match library.slices.locate(key) {
            _ if library.is_network() => not_stored(self, key, UNREACHED),
            Some(place) => not_stored(self, key, library.missing(place.slice())),
            None if library.slices.numbering().is_some() => {
                not_stored(self, key, library.slices.why_outside(key))
            }
            None => {
                let why = library.slices.why_outside(key);
                not_stored(
                    self,
                    key,
                    format_args!("{why}; `solve --library` searches on to the slices"),
                )
            }
        }
    }

    fn prepare_move(&self, key: &[u64], context: &Context) -> Result<(), Error> {
        let library: &Library = self.library.borrow();
        if library.has_distances() || self.truth(key)?.is_none() {
            return Ok(());
        }
        let Choice::Unguided(slice) = self.choose(key)? else { return Ok(()) };
        *lock(&library.guide) = None;
        let job = Job { rules: self.rules, start: key, symmetric: true, context };
        let too_large = |why: Error| {
            Error::TooLarge(format!(
                "the library holds only that this position is won, as `probe` shows; to find a move that makes progress, {why}"
            ))
        };
        plan::check_whole(&*library.slices, slice, &job).map_err(too_large)?;
        let cells = job.on_threads(|| library.colour(slice, &job, &|_| ()))?.cells;
        let _memory =
            context.account.lease_up_to(2 * library.slices.materials()[slice].len as usize);
        *lock(&library.guide) = Some(Guide { slice, cells, _memory });
        Ok(())
    }

    fn best_move(&self, key: &[u64]) -> Result<Option<usize>, Error> {
        Ok(if let Choice::Made(best) = self.choose(key)? { best } else { None })
    }
}
