//! Reading what users write: bytes as text, lines and records, exact numbers, and misspelt names.

mod decode;
mod lines;
mod number;
mod records;
mod spelling;

pub use decode::{ReadError, TextFormat, TextReader, is_blank, unmarked};
pub use lines::{Line, Lines, MAX_LINE_BYTES};
pub use number::{NumberError, read_number};
pub use records::{Divider, FileKind, OnePerLine, Record};
pub use spelling::{Suggestion, edits, nearest, slip_for};
