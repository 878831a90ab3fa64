//! Solving a file of positions, one to a line.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::io::Read;
use std::iter::Fuse;

use serde::{Serialize, Serializer};
use zermelo_core::Span;
use zermelo_core::text::FileKind;

use crate::input::with_input;
use crate::records::Records;
use crate::solver::proofs::Queue;
use crate::{Error, Solution, SolveOptions, Solver};

/// The answers for the lines of a file, in order. It ends after a stop, or an error in reading.
///
/// Blank lines are skipped, and all from a `;` on is ignored. So is the score that Connect
/// Four's test sets put after the moves. A game in PGN or PDN runs to its result, over any lines.
pub struct Batch<'a> {
    solver: &'a mut Solver,
    records: Fuse<Records<'a>>,
    queue: Queue,
    /// Each line that has been read and not yet given, or the error that ended the reading.
    lines: VecDeque<Result<(u64, String, Span), Error>>,
    /// How many were given before those.
    given: u64,
    /// The answers that came before their turn.
    results: HashMap<u64, Result<Solution, Error>>,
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
        let (queue, (lines, given, results)) = (Queue::new(options), Default::default());
        Ok(Batch { solver: self, records: records.fuse(), queue, lines, given, results })
    }
}

impl Batch<'_> {
    /// Reads as far ahead as the solver has use for.
    fn read(&mut self) {
        while self.lines.len() < Queue::room(self.solver)
            && let Some(record) = self.records.next()
        {
            let number = self.given + self.lines.len() as u64;
            let line = record.map(|record| {
                let span = record.span();
                match record.content {
                    Ok(text) => {
                        let setup = self.solver.game.read_line(&text);
                        self.queue.push(self.solver, number, setup);
                    }
                    Err(cause) => drop(self.results.insert(number, Err(Error::refused(cause)))),
                }
                (record.line, record.input, span)
            });
            self.lines.push_back(line);
        }
    }

    fn answer(&mut self) -> Result<Option<BatchEntry>, Error> {
        self.read();
        let Some((line_number, input, span)) = self.lines.pop_front().transpose()? else {
            return Ok(None);
        };
        let number = self.given;
        self.given += 1;
        // Few answers come before their turn.
        let early = if self.results.is_empty() { None } else { self.results.remove(&number) };
        let mut result = match early {
            Some(result) => result,
            None => loop {
                match self.queue.next(self.solver)? {
                    Some((solved, result)) if solved == number => break result,
                    Some((solved, result)) => drop(self.results.insert(solved, result)),
                    None => return Ok(None),
                }
            },
        };
        if let Err(error) = result {
            result = Err(error.located(span));
        }
        Ok(Some(BatchEntry { line_number, input, result }))
    }
}

impl Iterator for Batch<'_> {
    type Item = Result<BatchEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.answer().transpose()
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}

/// The `input`, with the fields of the solution or else an `error`.
impl Serialize for BatchEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_input(&self.input, &self.result).serialize(serializer)
    }
}
