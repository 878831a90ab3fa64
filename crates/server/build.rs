//! Lists the files that the server embeds: the page, and the example rule files.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const EMBEDDED: [&str; 5] = ["html", "css", "js", "svg", "toml"];

/// Adds a row for each file under `folder`, which is served under `prefix`.
fn list(folder: &Path, prefix: &str, rows: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        if path.is_dir() {
            list(&path, &format!("{name}/"), rows)?;
        } else if path.extension().is_some_and(|kind| EMBEDDED.iter().any(|it| kind == *it)) {
            rows.push(format!("({name:?}, include_str!({path:?}))"));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("Cargo sets it"));
    let mut rows = Vec::new();
    for (path, prefix) in [("page", ""), ("../../examples/rules", "examples/")] {
        println!("cargo::rerun-if-changed={path}");
        list(&folder("CARGO_MANIFEST_DIR").join(path), prefix, &mut rows)?;
    }
    rows.sort();
    fs::write(folder("OUT_DIR").join("assets.rs"), format!("&[{}]", rows.join(",\n")))
}
