//! Random positions, each proved by search: ground truth for games too large to map.
//!
//! A [`Selection`] draws positions and keeps the count, and a solver judges each one. On a cluster
//! many solvers judge for one selection, which then takes the same positions.

mod near_ending;
mod options;
mod selection;

use std::fmt;

use crate::{Error, Outcome, Player, Row, Setup, SolveOptions, Solver};
pub use options::{SampleOptions, SampleOutcome, Split};
pub use selection::Selection;

/// What a solver makes of a position that was drawn.
#[derive(Debug)]
pub enum Candidate {
    /// It passes the filters.
    Wanted(Row),
    /// It doesn't.
    Unwanted,
    /// Time ran out.
    Unproved,
}

/// Distinct positions in which the game is not over, each with every move proved. If too few can be
/// found, the last item is an error.
pub struct Sample<'a> {
    solver: &'a mut Solver,
    options: SampleOptions,
    selection: Selection,
    failed: bool,
}

impl Solver {
    /// Proves random positions, one at a time.
    pub fn sample(&mut self, options: &SampleOptions) -> Result<Sample<'_>, Error> {
        let selection = self.selection(options)?;
        Ok(Sample { solver: self, options: options.clone(), selection, failed: false })
    }

    /// For a caller that has other solvers judge the positions.
    #[doc(hidden)]
    pub fn selection(&self, options: &SampleOptions) -> Result<Selection, Error> {
        Selection::new(&self.game, options, self.context())
    }

    /// Proves a position as far as it takes to tell whether the filters want it, and then its moves.
    #[doc(hidden)]
    pub fn judge(&mut self, position: String, options: &SampleOptions) -> Result<Candidate, Error> {
        let setup = Setup::position(&position);
        let timed = SolveOptions { time: Some(options.time), ..SolveOptions::default() };
        let by_outcome = (1..SampleOutcome::ALL.len()).contains(&options.outcome.len());
        if by_outcome || options.min_distance > 1 {
            let weak = options.min_distance <= 1;
            let solution = self.solve(&setup, &SolveOptions { weak, ..timed.clone() })?;
            let Some(outcome) = SampleOutcome::of(solution.verdict.outcome) else {
                return Ok(Candidate::Unproved);
            };
            if !options.outcome.is_empty() && !options.outcome.contains(&outcome) {
                return Ok(Candidate::Unwanted);
            }
            let is_near = match solution.verdict.distance {
                _ if weak || outcome == SampleOutcome::Draw => Some(false),
                Some(distance) => Some(distance < options.min_distance),
                None => near_ending::wins_within(
                    self.game.rules(),
                    &self.game.key_at(&setup)?,
                    (solution.mover == Player::First) == (solution.verdict.outcome == Outcome::Win),
                    options.min_distance - 1,
                    &self.context().within(options.time),
                ),
            };
            match is_near {
                Some(true) => return Ok(Candidate::Unwanted),
                None => return Ok(Candidate::Unproved),
                Some(false) => {}
            }
        }
        let solution = self.solve(&setup, &SolveOptions { all_moves: true, ..timed })?;
        Ok(match Row::proved(position, solution) {
            None => Candidate::Unproved,
            Some(row) if options.critical && row.moves.iter().all(|mv| mv.score == row.score) => {
                Candidate::Unwanted
            }
            Some(row) => Candidate::Wanted(row),
        })
    }
}

impl Sample<'_> {
    /// How many positions were left out so far because they were not proved in time. They are the
    /// hard ones, so a sample that skips many is biased.
    pub fn skipped(&self) -> u64 {
        self.selection.skipped()
    }

    fn prove_one(&mut self) -> Result<Row, Error> {
        loop {
            let position = self.selection.draw()?;
            self.options.outcome = self.selection.wanted();
            match self.solver.judge(position, &self.options)? {
                Candidate::Wanted(row) if self.selection.admit(row.outcome)? => return Ok(row),
                Candidate::Wanted(_) => {}
                Candidate::Unwanted => self.selection.reject()?,
                Candidate::Unproved => self.selection.skip()?,
            }
        }
    }
}

impl Iterator for Sample<'_> {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed || self.selection.missing() == 0 || self.solver.context().stopped() {
            return None;
        }
        let row = self.prove_one();
        self.failed = row.is_err();
        Some(row)
    }
}

impl fmt::Debug for Sample<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sample").field("options", &self.options).finish_non_exhaustive()
    }
}
