//! Solving a file of positions, one to a line.

use std::fmt;
use std::io::Read;

use serde::{Serialize, Serializer};
use zermelo_core::text::{FileKind, Record};

use crate::input::with_input;
use crate::records::Records;
use crate::{Error, Solution, SolveOptions, Solver};

/// The answers for the lines of a file, in order. It ends after a stop, or an error in reading.
///
/// Blank lines are skipped, and all from a `;` on is ignored. So is the score that Connect
/// Four's test sets put after the moves. A game in PGN or PDN runs to its result, over any lines.
pub struct Batch<'a> {
    solver: &'a mut Solver,
    records: Records<'a>,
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

impl Solver {
    /// Solves each line of `input`, which is a move list or a position, as it is read.
    pub fn batch<'a>(
        &'a mut self,
        input: impl Read + 'a,
        options: &SolveOptions,
    ) -> Result<Batch<'a>, Error> {
        options.request()?;
        if options.proof.is_some() {
            return Err(Error::bad_input("a certificate is of one position, not of a batch"));
        }
        let records = Records::new(&self.game, FileKind::Batch, input, self.context());
        Ok(Batch {
            solver: self,
            records,
            options: SolveOptions { is_batch: true, ..options.clone() },
        })
    }

    /// The answer for one record of a batch file.
    #[doc(hidden)]
    pub fn answer_record(&mut self, record: Record, options: &SolveOptions) -> BatchEntry {
        let span = record.span();
        let result = (record.content.map_err(Error::refused))
            .and_then(|content| self.solve(&self.game.read_line(&content), options))
            .map_err(|error| error.located(span));
        BatchEntry { line_number: record.line, input: record.input, result }
    }
}

impl Iterator for Batch<'_> {
    type Item = Result<BatchEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.records.next()?.map(|record| self.solver.answer_record(record, &self.options)))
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
