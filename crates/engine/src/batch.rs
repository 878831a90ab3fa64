//! Solving a file of positions, one to a line.

use std::fmt;
use std::io::Read;

use serde::{Serialize, Serializer};

use crate::lines::{Line, Lines, with_input};
use crate::{Error, Solution, SolveOptions, Solver};

/// The answers for the lines of a file, in order. It ends after a stop, or an error in reading.
///
/// Blank lines are skipped, and all from a `;` on is ignored. So is the second of exactly two
/// words in Connect Four, where test sets put the score. A game in PGN or PDN may take several lines.
pub struct Batch<'a> {
    solver: &'a mut Solver,
    lines: Option<Lines<'a>>,
    options: SolveOptions,
}

/// The answer for one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchEntry {
    /// The line's number in the file, from 1.
    pub line_number: u64,
    /// The line, without spaces at its ends.
    pub input: String,
    /// The solution, or what is wrong with the line.
    pub result: Result<Solution, Error>,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(
        solver: &'a mut Solver,
        input: Box<dyn Read + 'a>,
        options: SolveOptions,
    ) -> Result<Batch<'a>, Error> {
        Ok(Batch { solver, lines: Some(Lines::new(input).map_err(Error::unreadable)?), options })
    }

    /// The answer for a line, unless it is blank.
    fn answer(&mut self, line: &Line) -> Option<BatchEntry> {
        if self.solver.game.rules.is_remark(line.text.trim_start()) {
            return None;
        }
        let solve =
            |content| self.solver.solve(&self.solver.game.read_line(content), &self.options);
        let result = line.content()?.and_then(solve).map_err(|error| line.place(&error));
        Some(BatchEntry { line_number: line.number, input: line.echo(), result })
    }
}

impl Iterator for Batch<'_> {
    type Item = Result<BatchEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.solver.context.stopped() {
            match self.lines.as_mut()?.read_record(|line| self.solver.game.rules.is_heading(line)) {
                Ok(line) => {
                    if let Some(entry) = self.answer(&line?) {
                        return Some(Ok(entry));
                    }
                }
                Err(error) => {
                    self.lines = None;
                    return Some(Err(Error::unreadable(error)));
                }
            }
        }
        None
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("options", &self.options).finish_non_exhaustive()
    }
}

/// The `input`, with the fields of the solution or else an `error`.
impl Serialize for BatchEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_input(&self.input, &self.result).serialize(serializer)
    }
}
