//! The guard on every file that is written to a user's path.
//!
//! A folder of slices has a guard of its own, its manifest: see `zermelo_network`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind};

/// So many bytes at the start of a file tell its kind.
const HEAD_BYTES: u64 = 1 << 16;

/// What an [`OutputFile`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputKind {
    /// A designer's report.
    Html,
    /// A picture.
    Svg,
    /// A Go record with its analysis.
    Sgf,
    /// The rows of a network, or a whole proper strategy.
    Csv,
    /// The rows of a network.
    JsonLines,
    /// A whole proper strategy.
    Json,
    /// A network for Graphviz.
    Dot,
    /// A tree for Gambit.
    Efg,
    /// A certificate.
    Certificate,
}

impl OutputKind {
    /// Its name in messages; how Zermelo begins such a file; and what else its head always has.
    fn signature(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Html => ("a report", "<!DOCTYPE html>", "a designer's report</title>"),
            Self::Svg => {
                ("a picture", "<svg xmlns=\"http://www.w3.org/2000/svg\" width=", "\" font-family=")
            }
            Self::Sgf => ("an analysis", "(;FF[4]GM[1]CA[UTF-8]AP[Zermelo]", ""),
            Self::Csv => ("a CSV file", "position,mover,outcome,score,", ""),
            Self::JsonLines => ("a JSON Lines file", "{\"position\":\"", "\",\"mover\":\""),
            Self::Json => ("a strategy", "{\"positions\":[\n", ""),
            Self::Dot => ("a DOT file", "digraph network {\n  node [shape=box, fontname=", ""),
            Self::Certificate => ("a certificate", zermelo_checker::MAGIC, ""),
            Self::Efg => ("an .efg file", "EFG 2 R ", ". Written by Zermelo.\""),
        }
    }

    /// Whether a file is empty, or is one of this kind that Zermelo wrote.
    fn matches(self, file: impl Read) -> io::Result<bool> {
        let ((_, start, mark), mut head) = (self.signature(), Vec::new());
        file.take(HEAD_BYTES).read_to_end(&mut head)?;
        let head = String::from_utf8_lossy(&head).replace("\r\n", "\n");
        Ok(head.is_empty() || head.starts_with(start) && head.contains(mark))
    }
}

/// A file to write, which replaces nothing but an earlier output of the same kind. It is written
/// whole or not at all. Make it before long work, so that a bad name is refused at once.
///
/// ```
/// use zermelo::{Game, OutputFile, OutputKind, Setup};
///
/// let folder = tempfile::tempdir()?;
/// let picture = OutputFile::new(folder.path().join("board.svg"), OutputKind::Svg)?;
/// picture.save(&Game::new("hex:3")?.draw_svg(&Setup::start())?)?;
/// assert!(OutputFile::new(picture.path(), OutputKind::Svg).is_ok());
/// assert!(OutputFile::new(picture.path(), OutputKind::Html).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// The same, with links followed.
    target: PathBuf,
    kind: OutputKind,
}

impl OutputFile {
    /// Refuses a folder, a file of a stored network, and any file that is neither empty nor an
    /// earlier output of this kind.
    pub fn new(path: impl AsRef<Path>, kind: OutputKind) -> Result<OutputFile, Error> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Err(Error::bad_input("\"-\" is standard input; name a file to write"));
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path));
        let target = target.map_err(|_| Error::bad_input("name a file to write"))?;
        let output = OutputFile { path: path.to_owned(), target, kind };
        output.check().map(|()| output)
    }

    /// Refuses the file if the job reads it. That matters where an earlier output can be an input,
    /// as a Go record or an `.efg` file can.
    pub fn apart_from(self, input: impl AsRef<Path>) -> Result<OutputFile, Error> {
        if fs::canonicalize(input).is_ok_and(|input| input == self.target) && !self.is_device() {
            return Err(self.refusal("is the input"));
        }
        Ok(self)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the whole text.
    pub fn save(&self, text: &str) -> Result<(), Error> {
        let mut draft = self.begin()?;
        draft.append(text.as_bytes())?;
        draft.finish()
    }

    /// Begins a file that is too long to hold in memory.
    pub fn begin(&self) -> Result<OutputDraft, Error> {
        let file = if self.is_device() {
            File::options().write(true).open(&self.target)
        } else {
            tempfile::tempfile_in(self.folder())
        };
        Ok(OutputDraft { file: file.map_err(|error| self.failure(&error))?, output: self.clone() })
    }

    fn check(&self) -> Result<(), Error> {
        if zermelo_network::is_stored_file(&self.target) {
            return Err(self.refusal("belongs to a stored network"));
        }
        let about = match fs::metadata(&self.target) {
            Ok(about) => about,
            Err(_) if self.target.is_symlink() => return Err(self.refusal("is a broken link")),
            Err(error) if error.kind() == io::ErrorKind::NotFound && self.folder().is_dir() => {
                return Ok(());
            }
            Err(error) => return Err(self.failure(&error)),
        };
        if about.is_dir() {
            return Err(self.refusal("is a folder"));
        } else if !about.is_file() {
            return Ok(());
        } else if about.permissions().readonly() {
            return Err(self.refusal("is read-only"));
        }
        let is_ours = File::open(&self.target).and_then(|file| self.kind.matches(file));
        if is_ours.map_err(|error| self.failure(&error))? {
            return Ok(());
        }
        let (path, (name, ..)) = (&self.path, self.kind.signature());
        Err(Error::bad_input(format!(
            "{path:?} exists, and is not {name} that Zermelo wrote; name another file to write, or remove this one first"
        )))
    }

    /// Whether it is a device or a pipe, which is written to and never replaced.
    fn is_device(&self) -> bool {
        self.target.exists() && !self.target.is_file()
    }

    fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    fn refusal(&self, why: &str) -> Error {
        Error::bad_input(format!("{:?} {why}; name another file to write", self.path))
    }

    fn failure(&self, error: &io::Error) -> Error {
        let is_closed = error.kind() == io::ErrorKind::BrokenPipe;
        let kind = if is_closed { ErrorKind::ClosedPipe } else { ErrorKind::Io };
        Error::new(kind, format!("can't write {:?}: {error}", self.path))
    }
}

/// An [`OutputFile`] that is being written. It has no name until it is finished, so a job that
/// fails or is killed leaves nothing behind.
#[derive(Debug)]
pub struct OutputDraft {
    file: File,
    output: OutputFile,
}

impl OutputDraft {
    /// As [`Write::write_all`], with an error that names the file.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(|error| self.output.failure(&error))
    }

    /// Puts the file in its place.
    pub fn finish(self) -> Result<(), Error> {
        if self.output.is_device() {
            return Ok(());
        }
        // Something else may have taken the name during the work.
        self.output.check()?;
        self.put_in_place().map_err(|error| self.output.failure(&error))
    }

    fn put_in_place(&self) -> io::Result<()> {
        let (mut file, OutputFile { target, kind, .. }) = (&self.file, &self.output);
        file.sync_all()?;
        file.rewind()?;
        debug_assert!(kind.matches(file)?, "this output lacks the signature of {kind:?}");
        let copy = |name: &Path| {
            let (mut from, mut to) = (file, File::create_new(name)?);
            let copied = from.rewind().and_then(|()| io::copy(&mut from, &mut to));
            copied.and_then(|_| to.sync_all()).inspect_err(|_| drop(fs::remove_file(name)))
        };
        let named = tempfile::Builder::new()
            .make_in(self.output.folder(), |name| link(file, name).or_else(|_| copy(name)))?;
        if let Ok(earlier) = fs::metadata(target) {
            fs::set_permissions(named.path(), earlier.permissions())?;
        }
        named.persist(target).map_err(|failure| failure.error)
    }
}

impl Write for OutputDraft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Names a file that has no name, without copying it. Only Linux can.
#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let open_file = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, open_file, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
