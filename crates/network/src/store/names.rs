//! The names of the files in a stored folder. No file of any other name is ever touched.

use std::fs;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "manifest.json";
pub const SOURCE: &str = "source.txt";
pub const LOCK: &str = "zermelo.lock";
pub const PART: &str = "zermelo.part";

pub fn slice(name: &str) -> String {
    format!("{name}.slice")
}

pub fn is_slice(name: &str) -> bool {
    name.ends_with(".slice")
}

/// The journal of a whole job, or of one part of it.
pub fn journal(part: Option<u32>) -> String {
    part.map_or("solved.journal".into(), |part| format!("solved-{part}.journal"))
}

pub fn is_journal(name: &str) -> bool {
    let part = name.strip_prefix("solved-").and_then(|rest| rest.strip_suffix(".journal"));
    name == journal(part.and_then(|part| part.parse().ok()))
}

/// Whether a file of this name holds no result, so that a folder of such files counts as empty.
pub fn is_scaffolding(name: &str) -> bool {
    name == LOCK || name.starts_with("zermelo.") && name.ends_with(".part")
}

/// The files of a folder whose names pass a test.
pub fn find(folder: &Path, test: impl Fn(&str) -> bool) -> std::io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.retain(|entry| test(&entry.file_name().to_string_lossy()));
    Ok(entries.iter().map(fs::DirEntry::path).collect())
}

/// Whether a build has worked in this folder, whatever has become of its manifest.
pub fn is_stored_folder(folder: &Path) -> bool {
    find(folder, |name| name == LOCK || is_slice(name)).is_ok_and(|found| !found.is_empty())
}

/// Whether a path is, or could become, one of the files of a stored network or library.
pub fn is_stored_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_reserved = [MANIFEST, SOURCE].contains(&&*name)
        || is_slice(&name)
        || is_journal(&name)
        || name.ends_with(".lock")
        || name.ends_with(".part");
    is_reserved && path.parent().is_some_and(is_stored_folder)
}
