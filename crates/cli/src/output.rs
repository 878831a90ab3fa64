//! Files that the user asks for, such as pictures.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Failure;

/// The file that [`save`] would write, so that a bad name can be refused before long work.
pub fn check(path: &Path, inputs: &[&Path]) -> Result<PathBuf, Failure> {
    if path == Path::new("-") {
        return Err(Failure::BadInput("\"-\" is standard input; name a file to write".into()));
    }
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == real)) {
        return Err(Failure::BadInput(format!(
            "{path:?} is the input; name another file to write"
        )));
    }
    if real.is_dir() {
        return Err(Failure::BadInput(format!("{path:?} is a folder; name a file to write")));
    }
    let folder = real.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.map(fs::metadata).transpose().map_err(|error| unwritable(path, &error))?;
    Ok(real)
}

/// Writes a whole file or leaves what was there, and refuses to write over one of the `inputs`.
pub fn save(path: &Path, text: &str, inputs: &[&Path]) -> Result<(), Failure> {
    let real = check(path, inputs)?;
    let written = if real.exists() && !real.is_file() {
        // A device or a pipe can't be replaced.
        fs::write(&real, text)
    } else {
        replace(&real, text)
    };
    written.map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    io::Error::new(error.kind(), format!("{path:?}: {error}")).into()
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.part", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let result = (file.write_all(text.as_bytes()).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&draft, path));
    if result.is_err() {
        let _ = fs::remove_file(&draft);
    }
    result
}
