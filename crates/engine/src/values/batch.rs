//! Answering a file of expressions, one to a line.

use std::fmt;
use std::io::Read;

use serde::{Serialize, Serializer};
use zermelo_cgt::language::Reading;

use super::{Calculator, ValueAnswer};
use crate::Error;
use crate::input::{Stoppable, with_input};
use zermelo_core::text::Lines;

/// The answers for the lines of a file, in order. It ends after a stop, or an error in reading.
///
/// Blank lines are skipped. A `;` that follows no definition begins a comment.
pub struct ValueBatch<'a> {
    calculator: &'a mut Calculator,
    lines: Option<Lines<'a>>,
    reading: Reading<'static>,
}

/// The answer for one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValueEntry {
    /// The line's number in the file, from 1.
    pub line_number: u64,
    /// The line, without spaces at its ends.
    pub input: String,
    /// The answer, or what is wrong with the line.
    pub result: Result<ValueAnswer, Error>,
}

impl Calculator {
    /// Answers each line of a file. What a line defines is forgotten at its end.
    ///
    /// ```
    /// use zermelo::{Calculator, Resources, ValueOptions};
    ///
    /// let mut calculator = Calculator::new(&ValueOptions::default(), &Resources::default())?;
    /// let mut answers = calculator.batch("* + * ; a comment\n1/3\n".as_bytes())?;
    /// assert_eq!(answers.next().unwrap()?.result?.to_string(), "0");
    /// assert!(answers.next().unwrap()?.result.is_err());
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn batch<'a>(&'a mut self, input: impl Read + 'a) -> Result<ValueBatch<'a>, Error> {
        ValueBatch::new(self, Box::new(input), true)
    }

    /// Like [`batch`](Calculator::batch), but each line can use what earlier ones defined.
    pub fn script<'a>(&'a mut self, input: impl Read + 'a) -> Result<ValueBatch<'a>, Error> {
        ValueBatch::new(self, Box::new(input), false)
    }
}

impl<'a> ValueBatch<'a> {
    fn new(
        calculator: &'a mut Calculator,
        input: Box<dyn Read + 'a>,
        forgets: bool,
    ) -> Result<ValueBatch<'a>, Error> {
        let lines = Some(Lines::new(Stoppable::new(input, calculator.store().context())));
        Ok(ValueBatch {
            calculator,
            lines,
            reading: Reading { comments: true, forgets, bindings: &[] },
        })
    }
}

impl Iterator for ValueBatch<'_> {
    type Item = Result<ValueEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.calculator.store().context().stopped() {
            let line = match self.lines.as_mut()?.read() {
                Ok(line) => line?,
                Err(_) if self.calculator.store().context().stopped() => return None,
                Err(error) => {
                    self.lines = None;
                    return Some(Err(Error::unreadable(error)));
                }
            };
            let Some(content) = line.content().map(|content| content.map_err(Error::refused))
            else {
                continue;
            };
            let result =
                content.and_then(|_| self.calculator.ask(line.text.trim_end(), self.reading));
            let result = result.map_err(|error| error.located(line.span()));
            return Some(Ok(ValueEntry { line_number: line.number, input: line.echo(), result }));
        }
        None
    }
}

impl fmt::Debug for ValueBatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ValueBatch").finish_non_exhaustive()
    }
}

/// The `input`, with the fields of the answer or else an `error`.
impl Serialize for ValueEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_input(&self.input, &self.result).serialize(serializer)
    }
}
