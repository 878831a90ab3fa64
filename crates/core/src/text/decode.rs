//! The one place where bytes become text. `encoding_rs` does it: a byte order mark chooses between
//! UTF-8 and UTF-16, and bytes that are not text become U+FFFD.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_8};

use crate::account::OutOfMemory;
use crate::bad_input::{BadInput, Span};
use crate::refuse;

/// The most bytes that one read asks for.
const CHUNK_BYTES: usize = 1 << 16;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Text without a byte order mark before it. Text that a caller has decoded may begin with one,
/// and so may each part of files that were joined together.
pub fn unmarked(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK)
}

/// Whether a character shows as nothing: a space, the mark of a joined file, or the Ctrl-Z with
/// which old editors end a file.
pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, BYTE_ORDER_MARK | '\u{1a}')
}

/// What reading must know of a kind of file that is read whole.
#[derive(Clone, Copy, Debug)]
pub struct TextFormat {
    /// As a message names it, such as `a rule file`.
    pub name: &'static str,
    /// The most bytes of text, as UTF-8.
    pub max_bytes: u64,
    /// What to do about a larger one.
    pub advice: &'static str,
    /// What begins a comment, in which any bytes may stand.
    pub comment: Option<char>,
}

impl TextFormat {
    /// Refuses a text of more bytes than the format allows.
    pub fn check_size(&self, bytes: u64) -> Result<(), BadInput> {
        let TextFormat { name, max_bytes, advice, .. } = *self;
        if bytes <= max_bytes {
            return Ok(());
        }
        let (size, unit) =
            if max_bytes >= 1 << 20 { (max_bytes >> 20, 'M') } else { (max_bytes >> 10, 'K') };
        refuse!("it is too large: {name} may have at most {size}{unit}; {advice}")
    }

    /// Refuses bytes that were not text, unless they are in a comment. Two names that differed
    /// only in such bytes would otherwise become one.
    fn check_letters(&self, text: &str) -> Result<(), BadInput> {
        let mut in_comment = false;
        let is_bad = |letter| {
            in_comment = Some(letter) == self.comment || in_comment && !"\n\r".contains(letter);
            letter == '\0' || letter == char::REPLACEMENT_CHARACTER && !in_comment
        };
        let is_suspect = text.contains('\0') || text.contains(char::REPLACEMENT_CHARACTER);
        match is_suspect.then(|| text.find(is_bad)).flatten() {
            Some(at) => Err(not_text(&text[at..]).located(Span::of(text, at..at))),
            None => Ok(()),
        }
    }
}

/// Why `text`, which begins with NUL or U+FFFD, is not text.
pub(super) fn not_text(text: &str) -> BadInput {
    let cause = match text.starts_with('\0') {
        true => "it has a NUL byte, as in UTF-16 with no byte order mark; save the file as UTF-8",
        false => "it has a byte that is not UTF-8; save the file as UTF-8",
    };
    BadInput::new(cause.into())
}

/// Why a file was not read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is too large for its format, or not text, or wrong.
    #[error(transparent)]
    Bad(#[from] BadInput),
    /// It, or what is made of it, doesn't fit.
    #[error("it takes more memory to read than is allowed; raise --memory")]
    Memory(#[from] OutOfMemory),
}

/// Decodes an input as it arrives.
pub struct TextReader<'a> {
    input: Box<dyn Read + 'a>,
    decoder: Decoder,
    chunk: Vec<u8>,
    has_ended: bool,
    /// What has been decoded, and not yet taken away.
    pub text: String,
}

impl<'a> TextReader<'a> {
    /// For UTF-8, or for UTF-16 with a byte order mark.
    pub fn new(input: impl Read + 'a) -> TextReader<'a> {
        TextReader::with_encoding(input, UTF_8)
    }

    /// For a format that has encodings of its own. A byte order mark outranks `encoding`.
    pub fn with_encoding(input: impl Read + 'a, encoding: &'static Encoding) -> TextReader<'a> {
        TextReader {
            input: Box::new(input),
            decoder: encoding.new_decoder(),
            chunk: vec![0; CHUNK_BYTES],
            has_ended: false,
            text: String::new(),
        }
    }

    /// Waits once for input, and adds it to `text`. Returns false if the input had already ended.
    pub fn read_more(&mut self) -> io::Result<bool> {
        if self.has_ended {
            return Ok(false);
        }
        let length = match self.input.read(&mut self.chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            length => length?,
        };
        self.has_ended = length == 0;
        // The decoder touches all the room that it is given, so it is not given that of `text`.
        let room = self.decoder.max_utf8_buffer_length(length).expect("a chunk is small");
        let mut piece = String::with_capacity(room);
        let _ = self.decoder.decode_to_string(&self.chunk[..length], &mut piece, self.has_ended);
        self.text.push_str(&piece);
        Ok(true)
    }

    /// Enough of the text to tell its format by.
    pub fn beginning(&mut self) -> io::Result<&str> {
        while self.text.len() < CHUNK_BYTES && self.read_more()? {}
        Ok(&self.text)
    }

    /// The whole text. `size` is that of the file, if it is known, so that a file that is too large
    /// is refused unread. Any other input is refused as soon as it passes the limit.
    pub fn read_all(self, format: &TextFormat, size: Option<u64>) -> Result<String, ReadError> {
        self.read_leased(format, size, |_| Ok(()))
    }

    /// The same, where `lease_for` takes the memory for a text that is known to have so many bytes.
    pub fn read_leased(
        mut self,
        format: &TextFormat,
        size: Option<u64>,
        lease_for: impl Fn(usize) -> Result<(), OutOfMemory>,
    ) -> Result<String, ReadError> {
        let admit = |bytes: u64| -> Result<(), ReadError> {
            format.check_size(bytes)?;
            Ok(lease_for(bytes as usize)?)
        };
        self.beginning()?;
        let bytes_per_unit = if self.decoder.encoding().is_ascii_compatible() { 1 } else { 2 };
        let mark = BYTE_ORDER_MARK.len_utf8() as u64;
        admit(size.unwrap_or(0).saturating_sub(mark) / bytes_per_unit)?;
        loop {
            admit(self.text.len() as u64)?;
            if !self.read_more()? {
                format.check_letters(&self.text)?;
                return Ok(self.text);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: TextFormat =
        TextFormat { name: "a list", max_bytes: 1 << 20, advice: "cut it", comment: Some('#') };

    fn read(input: impl Read, size: Option<u64>) -> Result<String, String> {
        TextReader::new(input).read_all(&FORMAT, size).map_err(|error| error.to_string())
    }

    #[test]
    fn a_byte_that_is_not_text_may_stand_in_a_comment_alone() {
        assert_eq!(read(&b"a\r# M\xfchle\rb"[..], None).unwrap(), "a\r# M\u{fffd}hle\rb");
        let error = read(&b"a\r# b\rM\xfchle"[..], None).unwrap_err();
        assert!(error.starts_with("line 3, column 2: it has a byte that is not UTF-8"), "{error}");
        assert!(read(&b"#\0a\0"[..], None).unwrap_err().contains("UTF-16 with no byte order mark"));
    }

    #[test]
    fn input_past_the_limit_is_refused_without_being_read_to_its_end() {
        let refusal = Err("it is too large: a list may have at most 1M; cut it".into());
        assert_eq!(read(io::repeat(b'a'), None), refusal);
        assert_eq!(read(&b"a"[..], Some(400 << 20)), refusal);
        assert!(read(io::repeat(b'a').take(1 << 20), Some(1 << 20)).is_ok());
    }
}
