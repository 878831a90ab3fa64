//! Solves a position that no given library holds, by building slices in a temporary file. That is
//! far quicker than colouring the same positions by their keys.

use std::sync::Arc;
use std::time::{Duration, Instant};

use zermelo_core::{Context, Slices};
use zermelo_network::{self as network, Job, Library, Scratch, choose_slices};

use crate::colouring::is_whole;
use crate::{Error, Network, Setup, Solution, SolveOptions, Solver};

/// No more numbers than this are built unasked: every chess ending of four pieces.
const MAX_NUMBERS: u64 = 1 << 27;

/// About this many are built in a second, on each thread.
const NUMBERS_A_SECOND: f64 = 5e6;

/// With no limit on time, up to this many are built, for a position from which play can reach no
/// more than about the second. That takes in checkers on 6x6.
const MAX_UNHURRIED: u64 = 1 << 30;
const MAX_AHEAD: f64 = 1e13;

/// Fewer numbers than this are not worth a search of their own.
const MIN_NUMBERS: u64 = 1 << 22;

fn numbers(slices: &dyn Slices, wanted: &[usize]) -> u64 {
    wanted.iter().map(|&slice| slices.materials()[slice].len).sum()
}

/// The slices that play can reach from a position that is in one.
fn slices_from(slices: &dyn Slices, key: &[u64]) -> Option<Vec<usize>> {
    choose_slices(slices, &slices.materials()[slices.locate(key)?.slice()].name, false).ok()
}

impl Solver {
    fn own_slices(&self) -> Option<Arc<dyn Slices>> {
        let sliced = self.game.sliced().ok().filter(|_| !self.forward.is_inner)?;
        Some(sliced.slices(self.context.simd))
    }

    /// Adds a library that holds the position, if its slices are few enough for the memory and time.
    pub(crate) fn build_slices(
        &mut self,
        key: &[u64],
        deadline: Option<Instant>,
    ) -> Result<(), Error> {
        let Some(slices) = self.own_slices() else { return Ok(()) };
        let Some(wanted) = slices_from(&*slices, key) else { return Ok(()) };
        let numbers = numbers(&*slices, &wanted);
        let is_late = |end: Instant| end < Instant::now() + self.time_to_build(numbers);
        if numbers <= MAX_NUMBERS && !deadline.is_some_and(is_late) {
            self.build(&slices, &wanted, deadline)?;
        }
        Ok(())
    }

    /// Builds slices of ever more pieces, and between the steps searches forward into them. It gives
    /// none if they can't be built, or if the search would stop at the first that is missing.
    pub(crate) fn solve_into_slices(
        &mut self,
        key: &[u64],
        options: &SolveOptions,
        started: Instant,
    ) -> Result<Option<Solution>, Error> {
        let is_near = self.game.rules().rough_count(key, true).is_some_and(|n| n <= MAX_AHEAD);
        let Some(slices) = self.own_slices().filter(|slices| is_near && !slices.hold_all_loops())
        else {
            return Ok(None);
        };
        let materials = slices.materials();
        let all = slices_from(&*slices, key).unwrap_or_else(|| (0..materials.len()).collect());
        let most = all.iter().map(|&slice| materials[slice].pieces).max().unwrap_or(0);
        let up_to =
            |pieces| all.iter().copied().filter(|&s| materials[s].pieces <= pieces).collect();
        let is_a_step =
            |step: &Vec<usize>| (MIN_NUMBERS..=MAX_UNHURRIED).contains(&numbers(&*slices, step));
        let built = self.forward.scratch_place.and(self.forward.scratch.as_ref());
        let mut library = built.map(Scratch::library);
        for step in (0..=most).map(up_to).filter(is_a_step) {
            let time = Some(self.time_to_build(numbers(&*slices, &step)) / 4);
            let found =
                self.search_into(library.take(), key, &SolveOptions { time, ..options.clone() })?;
            if is_whole(&found) || self.context.stopped() {
                return Ok(Some(found));
            }
            library = self.build(&slices, &step, None)?;
            let found = self.look_up(key, options, started)?;
            if found.is_some() || library.is_none() {
                return Ok(found);
            }
        }
        library.map(|library| self.search_into(Some(library), key, options)).transpose()
    }

    fn search_into(
        &mut self,
        library: Option<Library>,
        key: &[u64],
        options: &SolveOptions,
    ) -> Result<Solution, Error> {
        let Some(library) = library else {
            return self.search(&Setup::position(self.game.rules().position_text(key)), options);
        };
        self.forward.add(library);
        let found = self.search_forward(key, options, false);
        self.forward.forget();
        found
    }

    fn time_to_build(&self, numbers: u64) -> Duration {
        Duration::from_secs_f64(numbers as f64 / NUMBERS_A_SECOND / self.context.threads as f64)
    }

    /// Adds the slices to its own library, and gives that unless that fails.
    fn build(
        &mut self,
        slices: &Arc<dyn Slices>,
        wanted: &[usize],
        deadline: Option<Instant>,
    ) -> Result<Option<Library>, Error> {
        self.coloured = None;
        let (rules, context) = (self.game.rules(), &Context { deadline, ..self.context.clone() });
        let start = rules.start_key();
        let job = Job { rules, start: &start, symmetric: true, context };
        let fresh = || Scratch::new(&self.game.identity, Arc::clone(slices), &job);
        let built = self.forward.scratch.take().map_or_else(fresh, Ok).and_then(|scratch| {
            let scratch = self.forward.scratch.insert(scratch);
            scratch.build(wanted, &job).map(|()| scratch.library())
        });
        match built {
            Ok(library) => {
                let network = Network::of_library(self.game.clone(), library.clone());
                let place = *self.forward.scratch_place.get_or_insert(self.libraries.len());
                self.libraries.splice(place..self.libraries.len().min(place + 1), [network]);
                Ok(Some(library))
            }
            // The other ways to solve it may yet do.
            Err(
                network::Error::TooLarge(_) | network::Error::Io(_) | network::Error::Interrupted,
            ) => Ok(None),
            Err(error) => Err(Error::network(error)),
        }
    }
}
