//! The lines of an input, as they arrive. A line ends with LF, CRLF or CR.

use std::io::{self, Read};

use super::decode::{TextReader, is_blank, not_text, unmarked};
use crate::bad_input::{BadInput, Span};
use crate::refuse;

/// The most bytes in a line, unless a reader sets its own limit.
pub const MAX_LINE_BYTES: usize = 1 << 16;

/// A line without its ending.
#[derive(Clone, Debug)]
pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// Bytes that are not text have become U+FFFD.
    pub text: String,
    /// Whether the line is longer than the limit, so that `text` is only its start.
    pub too_long: bool,
}

impl Line {
    /// What stands before any `;`, unless that is blank.
    pub fn content(&self) -> Option<Result<&str, BadInput>> {
        let content = self.text.split(';').next().unwrap_or_default().trim_matches(is_blank);
        let is_empty = !content.contains(|letter| letter != ',' && !is_blank(letter));
        Some(self.check().map(|()| content)).filter(|result| result.is_err() || !is_empty)
    }

    /// Refuses a line that is too long, or is not from a text file.
    pub fn check(&self) -> Result<(), BadInput> {
        if self.too_long {
            refuse!("the line is longer than {} bytes", self.text.len());
        }
        self.text.find('\0').map_or(Ok(()), |at| Err(not_text(&self.text[at..])))
    }

    /// The line as its answer repeats it.
    pub fn echo(&self) -> String {
        match self.too_long {
            true => self.text.chars().take(80).chain(['…']).collect(),
            false => self.text.trim().to_owned(),
        }
    }

    /// Its place, for an error.
    pub fn span(&self) -> Span {
        Span::line(self.number as usize)
    }
}

/// Reads lines. It waits for no more input than the line needs, so it can hold a dialogue.
pub struct Lines<'a> {
    reader: TextReader<'a>,
    /// How much of the reader's text has been used.
    used: usize,
    number: u64,
    /// Whether the last line ended in CR, so that an LF after it ends nothing.
    after_cr: bool,
    /// Whether the rest of a line that was too long is still to be skipped.
    in_long_line: bool,
}

impl<'a> Lines<'a> {
    /// Reads nothing yet.
    pub fn new(input: impl Read + 'a) -> Lines<'a> {
        let reader = TextReader::new(input);
        Lines { reader, used: 0, number: 0, after_cr: false, in_long_line: false }
    }

    /// The next line, as soon as its end has arrived or it is known to be too long.
    pub fn read(&mut self) -> io::Result<Option<Line>> {
        self.read_up_to(MAX_LINE_BYTES)
    }

    /// As [`read`](Lines::read), with another limit.
    pub fn read_up_to(&mut self, max_bytes: usize) -> io::Result<Option<Line>> {
        let mut text = String::new();
        while text.len() <= max_bytes {
            let rest = &self.reader.text[self.used..];
            if rest.is_empty() {
                self.used = 0;
                self.reader.text.clear();
                match self.reader.read_more()? {
                    true => continue,
                    false if text.is_empty() => return Ok(None),
                    false => break,
                }
            }
            if std::mem::take(&mut self.after_cr) && rest.starts_with('\n') {
                self.used += 1;
                continue;
            }
            let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
            if !self.in_long_line {
                text.push_str(&rest[..end.unwrap_or(rest.len())]);
            }
            self.after_cr = end.is_some_and(|end| rest[end..].starts_with('\r'));
            self.used += end.map_or(rest.len(), |end| end + 1);
            if end.is_some() && !std::mem::take(&mut self.in_long_line) {
                break;
            }
            self.in_long_line |= text.len() > max_bytes;
        }
        self.number += 1;
        let too_long = text.len() > max_bytes;
        text.truncate(text.floor_char_boundary(max_bytes));
        text.drain(..text.len() - unmarked(&text).len());
        Ok(Some(Line { number: self.number, text, too_long }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives its bytes one at a time, as a slow pipe may.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn read_all(input: impl Read) -> Vec<(u64, String)> {
        let mut lines = Lines::new(input);
        let show =
            |line: Line| (line.number, if line.too_long { "long".into() } else { line.text });
        std::iter::from_fn(|| lines.read().unwrap()).map(show).collect()
    }

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        let expected = [(1, "44".into()), (2, String::new()), (3, "é".into())];
        for ending in ["\n", "\r\n", "\r"] {
            for last in ["", ending] {
                let text = format!("\u{feff}44{ending}{ending}é{last}");
                let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [text.as_bytes(), unmarked(&text).as_bytes(), &little, &big] {
                    assert_eq!(read_all(bytes), expected, "{bytes:?}");
                    assert_eq!(read_all(Trickle(bytes)), expected, "{bytes:?}");
                }
            }
        }
    }

    #[test]
    fn a_long_line_is_one_line_and_the_next_still_reads() {
        for length in [MAX_LINE_BYTES + 1, 5 * MAX_LINE_BYTES] {
            let text = format!("{}\r\n44\n", "1".repeat(length));
            assert_eq!(read_all(text.as_bytes()), [(1, "long".into()), (2, "44".into())]);
        }
    }

    #[test]
    fn a_short_line_is_given_before_more_is_asked_for() {
        struct Silent;
        impl Read for Silent {
            fn read(&mut self, _buffer: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
        assert_eq!(Lines::new(b"4\n".chain(Silent)).read().unwrap().unwrap().text, "4");
    }
}
