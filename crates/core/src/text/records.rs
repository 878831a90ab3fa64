//! Dividing a file into its records: the positions, move lists or whole games that each get an
//! answer. Each game's [`Notation`](crate::Notation) chooses the way.

use std::io;

use super::lines::{Line, Lines};
use crate::bad_input::{BadInput, Span};

/// What a file is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Positions to solve, which a test set may have annotated.
    Batch,
    /// Records of play to grade.
    Games,
}

/// One position, move list or game of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// As its answer repeats it.
    pub input: String,
    /// The position or the move list, or why there is none.
    pub content: Result<String, BadInput>,
}

impl Record {
    /// What stands on a line before any `;`, unless that is blank.
    pub fn of_line(line: &Line) -> Option<Record> {
        let content = line.content()?.map(str::to_owned);
        Some(Record { line: line.number, input: line.echo(), content })
    }

    /// Its place, for an error.
    pub fn span(&self) -> Span {
        Span::line(self.line as usize)
    }
}

/// Divides one file.
pub trait Divider: Send {
    /// The next record. It reads no further than it must to find that record's end.
    fn next_record(&mut self, lines: &mut Lines) -> io::Result<Option<Record>>;
}

/// Each line that is not blank is a record.
pub struct OnePerLine;

impl Divider for OnePerLine {
    fn next_record(&mut self, lines: &mut Lines) -> io::Result<Option<Record>> {
        while let Some(line) = lines.read()? {
            if let Some(record) = Record::of_line(&line) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}
