//! Text from a file as people really save it: UTF-8 or UTF-16, with or without a byte
//! order mark, and with LF, CRLF or CR after each line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;

use crate::Error;

/// The most bytes in a file that is read whole.
const MAX_FILE: u64 = 512 << 20;

/// The most bytes in a line.
const MAX_LINE_BYTES: usize = 1 << 16;

/// A line without its ending.
pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// Bytes that are not text have become U+FFFD.
    pub text: String,
    /// Whether the line is longer than [`MAX_LINE_BYTES`], so that `text` is only its start.
    pub too_long: bool,
    /// Whether it is a record of several lines, in which a `;` is for the game to read.
    is_record: bool,
}

impl Line {
    /// What stands before any `;`, unless that is blank.
    pub fn content(&self) -> Option<Result<&str, Error>> {
        if self.too_long {
            return Some(Err(Error::bad_input(format!(
                "the line is longer than {MAX_LINE_BYTES} bytes"
            ))));
        }
        let content = self.text.split(|letter| letter == ';' && !self.is_record).next();
        let content = content.unwrap_or_default().trim();
        content
            .contains(|letter: char| letter != ',' && !letter.is_whitespace())
            .then_some(Ok(content))
    }

    /// The line as its answer repeats it.
    pub fn echo(&self) -> String {
        match self.too_long {
            true => self.text.chars().take(80).chain(['…']).collect(),
            false => self.text.trim().to_owned(),
        }
    }

    /// An error about this line.
    pub fn place(&self, error: &Error) -> Error {
        error.at(format_args!("line {}", self.number))
    }
}

/// The `input` of a line, with the fields of its answer or else an `error`.
pub fn with_input<'a, T: Serialize>(
    input: &'a str,
    result: &'a Result<T, Error>,
) -> impl Serialize {
    #[derive(Serialize)]
    struct Flat<'a, T> {
        input: &'a str,
        #[serde(flatten)]
        answer: Option<&'a T>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    }
    Flat { input, answer: result.as_ref().ok(), error: result.as_ref().err().map(Error::to_string) }
}

fn as_utf8<'a>(input: Box<dyn Read + 'a>) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut input = BufReader::new(input);
    let encoding = match input.fill_buf()? {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Some(UTF_16BE),
        _ => return Ok(Box::new(input)),
    };
    Ok(Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(input))))
}

/// A file as messages name it.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { format!("{path:?}") }
}

fn too_large() -> Error {
    Error::bad_input(format!("it is larger than {}M", MAX_FILE >> 20))
}

/// The text of a whole file, or of standard input for `-`. The caller names the file in errors.
pub fn read_whole(path: &Path) -> Result<String, Error> {
    let input: Box<dyn Read> = match File::open(path) {
        _ if path == Path::new("-") => Box::new(io::stdin()),
        Ok(_) if path.is_dir() => return Err(Error::bad_input("it is a folder, not a file")),
        Ok(file) if file.metadata().is_ok_and(|about| about.len() > MAX_FILE) => {
            return Err(too_large());
        }
        Ok(file) => Box::new(file),
        Err(error) => return Err(Error::bad_input(format!("can't open it: {error}"))),
    };
    read_text(input)
}

/// All the text of an input.
pub fn read_text(input: Box<dyn Read + '_>) -> Result<String, Error> {
    let mut bytes = Vec::new();
    as_utf8(input)
        .and_then(|input| input.take(MAX_FILE + 1).read_to_end(&mut bytes))
        .map_err(Error::unreadable)?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(too_large());
    }
    let mut text = String::from_utf8(bytes).map_err(|error| {
        let line = 1 + error.as_bytes()[..error.utf8_error().valid_up_to()]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        Error::bad_input(format!("line {line} is not UTF-8 or UTF-16; save the file as UTF-8"))
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

/// The lines of an input, as they arrive.
pub struct Lines<'a> {
    reader: Box<dyn BufRead + 'a>,
    number: u64,
    /// Whether the last line ended in CR, so that an LF after it ends nothing.
    after_cr: bool,
    /// Whether the rest of a line that was too long is still to be skipped.
    in_long_line: bool,
    /// The line that ended the last record by beginning another.
    held: Option<Line>,
}

impl<'a> Lines<'a> {
    /// Reads enough to tell the encoding.
    pub fn new(input: Box<dyn Read + 'a>) -> io::Result<Lines<'a>> {
        Ok(Lines {
            reader: as_utf8(input)?,
            number: 0,
            after_cr: false,
            in_long_line: false,
            held: None,
        })
    }

    /// The next line; or, if it is one that `is_heading`, the whole record that it begins. That is
    /// its headings, and then all up to a blank line or the next heading.
    pub fn read_record(&mut self, is_heading: impl Fn(&str) -> bool) -> io::Result<Option<Line>> {
        let Some(mut record) = self.held.take().map_or_else(|| self.read(), |it| Ok(Some(it)))?
        else {
            return Ok(None);
        };
        record.is_record = is_heading(&record.text);
        let mut in_body = false;
        while record.is_record
            && let Some(line) = self.read()?
        {
            let text = line.text.trim();
            if in_body && (text.is_empty() || is_heading(text)) {
                self.held = Some(line);
                break;
            }
            in_body |= !(text.is_empty() || text.starts_with('[') && text.ends_with(']'));
            record.too_long |= line.too_long || record.text.len() + text.len() >= MAX_LINE_BYTES;
            if !record.too_long {
                record.text.extend(["\n", text]);
            }
        }
        Ok(Some(record))
    }

    /// The next line, as soon as its end has arrived or it is known to be too long.
    pub fn read(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) if bytes.is_empty() => return Ok(None),
                Ok([]) => break,
                buffer => buffer?,
            };
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            if !self.in_long_line {
                bytes.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            }
            self.after_cr = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.reader.consume(used);
            if end.is_some() && !std::mem::take(&mut self.in_long_line) {
                break;
            }
            if bytes.len() > MAX_LINE_BYTES {
                self.in_long_line = true;
                break;
            }
        }
        self.number += 1;
        // Files that were joined together have a mark at the start of each part.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let text =
            str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
        Ok(Some(Line {
            number: self.number,
            text: text.into_owned(),
            too_long: bytes.len() > MAX_LINE_BYTES,
            is_record: false,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(bytes: &[u8]) -> Vec<(u64, String)> {
        let mut lines = Lines::new(Box::new(bytes)).unwrap();
        let show =
            |line: Line| (line.number, if line.too_long { "long".into() } else { line.text });
        std::iter::from_fn(|| lines.read().unwrap()).map(show).collect()
    }

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        let expected = [(1, "44".into()), (2, String::new()), (3, "é".into())];
        for ending in ["\n", "\r\n", "\r"] {
            for (mark, last) in [("", ""), ("\u{feff}", ending)] {
                let text = format!("{mark}44{ending}{ending}é{last}");
                let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [text.as_bytes(), &little, &big] {
                    assert_eq!(read_all(bytes), expected, "{bytes:?}");
                }
            }
        }
    }

    #[test]
    fn a_long_line_is_one_line_and_the_next_still_reads() {
        let text = format!("{}\r\n44\n", "1".repeat(5 * MAX_LINE_BYTES));
        assert_eq!(read_all(text.as_bytes()), [(1, "long".into()), (2, "44".into())]);
    }
}
