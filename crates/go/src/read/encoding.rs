//! The encoding of a Go file: the one that its `CA` names, or else the one that `chardetng` finds.
//!
//! It matters to the syntax: in Shift JIS, GBK and Big5 the second byte of a character can be that
//! of `]` or `\`, so a wrong encoding can hide the end of a comment, and with it a move.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use zermelo_core::{BadInput, Span, refuse};

/// The detector is slow, and is sure long before this many bytes.
const MAX_SAMPLE_BYTES: usize = 256 << 10;

/// How a file is to be decoded, unless a byte order mark says otherwise.
pub struct Choice {
    pub encoding: &'static Encoding,
    /// Whether it may have hidden a `]`.
    is_doubtful: bool,
}

impl Choice {
    pub fn of(bytes: &[u8]) -> Choice {
        // Files are often converted to UTF-8 with their old `CA` left in.
        if Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok() {
            return Choice { encoding: UTF_8, is_doubtful: false };
        } else if let Some(encoding) = declared(bytes) {
            return Choice { encoding, is_doubtful: !encoding.is_single_byte() };
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let values = pieces(bytes).filter(|(piece, _)| !piece.is_ascii());
        let mut sample: Vec<u8> = Vec::new();
        for (piece, next) in values {
            // A `]` before a property is no evidence for a letter that ends with its byte.
            sample.extend(&piece[..piece.len() - usize::from(next.is_some())]);
            sample.extend(next.map(|_| b' '));
            if sample.len() > MAX_SAMPLE_BYTES {
                break;
            }
        }
        detector.feed(&sample[..sample.len().min(MAX_SAMPLE_BYTES)], false);
        Choice { encoding: detector.guess(None, Utf8Detection::Deny), is_doubtful: true }
    }

    /// Refuses a file in which the `]` before a property has become a letter's last byte, or is
    /// escaped by a `\` that may be one. `text` is what `bytes` were decoded to.
    pub fn check(&self, bytes: &[u8], text: &str) -> Result<(), BadInput> {
        let mut end = 0;
        for (piece, next) in pieces(bytes).take_while(|_| self.is_doubtful) {
            let decoded = self.encoding.decode_without_bom_handling(piece).0;
            end += decoded.len();
            let may_be_letter =
                matches!(piece, [.., 0x80..=0xff, b'\\', b']']) && decoded.ends_with("\\]");
            if let Some(next) = next.filter(|_| may_be_letter || !decoded.ends_with(']')) {
                refuse!(
                    at Span::of(text, end..end + next.len()),
                    "the file's encoding is in doubt: read as {}, a value runs on into \"{}\", which \
                     may be a property; save the file as UTF-8, or name its right encoding with CA",
                    self.encoding.name(),
                    next.trim_ascii().escape_ascii()
                );
            }
        }
        Ok(())
    }
}

/// The bytes up to each `]`, and what follows it, if that is like what follows a value: `KM[`,
/// `;W[`, or a last `)`.
fn pieces(bytes: &[u8]) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    let mut rest = bytes;
    bytes.split_inclusive(|&byte| byte == b']').map(move |piece| {
        rest = &rest[piece.len()..];
        let is_gap = |byte: &&u8| byte.is_ascii_whitespace() || b";()".contains(byte);
        let gap = rest.iter().take_while(is_gap).count();
        let name = gap + rest[gap..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let is_property = rest.get(gap).is_some_and(u8::is_ascii_uppercase)
            && rest[name..].trim_ascii_start().starts_with(b"[");
        let follows_value = piece.ends_with(b"]") && (is_property || gap == rest.len());
        (piece, follows_value.then(|| &rest[..name]))
    })
}

/// The encoding that the `CA` property names.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label_no_replacement(label).filter(|encoding| encoding.is_ascii_compatible())
}
