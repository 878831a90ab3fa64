//! The file: a line with a checksum, and then in Zstandard a line of JSON and the entries.

use std::fs;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;
use zermelo_core::{Player, Score};
use zermelo_network::Error;

/// How every certificate begins. The format's number and the checksum follow.
pub const MAGIC: &str = "zermelo certificate ";

const FIRST_LINE_BYTES: usize = MAGIC.len() + "1 0123456789abcdef\n".len();
const MAX_WINDOW_LOG: u32 = 23;

/// A player, as the header names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// `X`.
    First,
    /// `O`.
    Second,
}

impl From<Side> for Player {
    fn from(side: Side) -> Player {
        if side == Side::First { Player::First } else { Player::Second }
    }
}

impl From<Player> for Side {
    fn from(player: Player) -> Side {
        player.order(Side::First, Side::Second).0
    }
}

/// What one strategy forces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Promise {
    /// Whose it is.
    pub side: Side,
    /// That side's least score.
    pub score: Score,
}

/// What a certificate is of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// The game's full name, or the kind of its file.
    pub game: String,
    /// The text of that file.
    pub source: Option<String>,
    /// The board from which `moves` are played, unless that is the game's start.
    pub position: Option<String>,
    /// The moves that lead to the first position.
    pub moves: String,
    /// Whether a position stands for its images.
    pub symmetry: bool,
    /// The folders in which its lines may end, as the writer named them.
    pub libraries: Vec<String>,
    /// In the order of their entries.
    pub strategies: Vec<Promise>,
}

/// What a certificate says of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// It has been dealt with.
    Seen,
    /// A library has its score.
    Stored,
    /// The side makes the move with this place in the order of names. For the opponent it is 0,
    /// and every move is followed.
    Play(usize),
}

fn damaged(how: impl std::fmt::Display) -> Error {
    Error::Damaged(format!("the certificate is damaged: {how}"))
}

/// The first line, for a file whose other bytes are these.
fn first_line(mut rest: impl Read) -> io::Result<String> {
    let (mut digest, mut buffer) = (Xxh3::new(), vec![0; 1 << 16]);
    loop {
        match rest.read(&mut buffer)? {
            0 => return Ok(format!("{MAGIC}1 {:016x}\n", digest.digest())),
            count => digest.update(&buffer[..count]),
        }
    }
}

/// An open certificate, whose checksum is right.
pub struct File {
    /// What it claims.
    pub header: Header,
    /// Its size.
    pub bytes: u64,
    file: fs::File,
}

impl File {
    /// Reads the header, if that has no more than `most_bytes`.
    pub fn open(path: &Path, most_bytes: usize) -> Result<File, Error> {
        let failed = |error| Error::Io(format!("can't read it: {error}"));
        let (mut file, mut line) = (fs::File::open(path).map_err(failed)?, Vec::new());
        (&file).take(FIRST_LINE_BYTES as u64).read_to_end(&mut line).map_err(failed)?;
        let Some(rest) = line.strip_prefix(MAGIC.as_bytes()) else {
            return Err(Error::Damaged(
                "it is not a certificate; `solve --proof` writes one".into(),
            ));
        };
        if rest.len() > 1 && !rest.starts_with(b"1 ") {
            return Err(Error::Damaged("its format is not one that this version reads".into()));
        } else if first_line(&file).map_err(failed)?.as_bytes() != line {
            return Err(damaged("its checksum is wrong"));
        }
        let bytes = file.stream_position().map_err(failed)?;
        let (mut opened, mut line) = (File { header: Header::default(), bytes, file }, Vec::new());
        opened.contents()?.take(most_bytes as u64).read_until(b'\n', &mut line).map_err(damaged)?;
        if line.len() == most_bytes {
            return Err(Error::TooLarge("its game doesn't fit in memory; raise --memory".into()));
        }
        opened.header = serde_json::from_slice(&line).map_err(damaged)?;
        match opened.header.strategies[..] {
            [_] => Ok(opened),
            [one, other] if one.side != other.side => Ok(opened),
            _ => Err(damaged("it must have one strategy, or one for each side")),
        }
    }

    fn contents(&self) -> Result<impl BufRead, Error> {
        (&self.file).seek(SeekFrom::Start(FIRST_LINE_BYTES as u64)).map_err(damaged)?;
        let mut decoder = zstd::Decoder::new(&self.file).map_err(damaged)?;
        decoder.window_log_max(MAX_WINDOW_LOG).map_err(damaged)?;
        Ok(BufReader::new(decoder))
    }

    /// The entries, from the first.
    pub fn entries(&self) -> Result<Reader<impl BufRead>, Error> {
        let mut contents = self.contents()?;
        contents.skip_until(b'\n').map_err(damaged)?;
        Ok(Reader(contents))
    }
}

/// Reads entries, each a number in LEB128.
pub struct Reader<R>(R);

impl<R: BufRead> Reader<R> {
    fn byte(&mut self) -> Result<Option<u8>, Error> {
        let byte = self.0.fill_buf().map_err(damaged)?.first().copied();
        self.0.consume(usize::from(byte.is_some()));
        Ok(byte)
    }

    /// The next entry, unless there is no more.
    pub fn entry(&mut self) -> Result<Option<Entry>, Error> {
        let mut number = 0;
        for shift in [0, 7, 14] {
            let Some(byte) = self.byte()? else { return Ok(None) };
            number |= usize::from(byte & 127) << shift;
            if byte < 128 {
                let other = [Entry::Seen, Entry::Stored].get(number).copied();
                return Ok(other.or_else(|| Some(Entry::Play(number - 2))));
            }
        }
        Err(damaged("an entry is too long"))
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.byte()?.map_or(Ok(()), |_| Err(damaged("it goes on after its last strategy")))
    }
}

/// Writes a certificate, by way of a temporary file.
pub struct Writer(BufWriter<zstd::Encoder<'static, fs::File>>);

impl Writer {
    /// Begins with the header. `level` is Zstandard's.
    pub fn new(header: &Header, level: i32) -> io::Result<Writer> {
        let mut output = BufWriter::new(zstd::Encoder::new(tempfile::tempfile()?, level)?);
        serde_json::to_writer(&mut output, header)?;
        output.write_all(b"\n").map(|()| Writer(output))
    }

    /// Adds an entry.
    pub fn push(&mut self, entry: Entry) -> io::Result<()> {
        let mut number = match entry {
            Entry::Seen => 0,
            Entry::Stored => 1,
            Entry::Play(place) => place + 2,
        };
        while number >= 128 {
            self.0.write_all(&[number as u8 | 128])?;
            number >>= 7;
        }
        self.0.write_all(&[number as u8])
    }

    /// Writes the whole file, and gives its size.
    pub fn finish(self, output: &mut dyn Write) -> io::Result<u64> {
        let mut file = self.0.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
        file.rewind()?;
        output.write_all(first_line(&file)?.as_bytes())?;
        file.rewind()?;
        Ok(FIRST_LINE_BYTES as u64 + io::copy(&mut file, output)?)
    }
}
