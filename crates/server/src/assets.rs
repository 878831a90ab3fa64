//! The files of the page, which are part of the binary.

macro_rules! embedded {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded! {
    "address.js" "base.css" "dom.js" "files.js" "icon.svg" "index.html" "main.js" "task.js"
    "words.js" "explorer/board.js" "explorer/explorer.css" "explorer/explorer.js"
    "explorer/marks.js" "explorer/moves.js" "explorer/network.js" "explorer/panels.js"
    "explorer/picker.js" "explorer/record.js"  "views/economist.js"
    "views/go.js" "views/payola.js" "views/sums.js" "views/theatres.js" "views/thermograph.js"
    "views/toyola.js" "views/values.js" "views/views.css"
};

/// The media type and the text of the file at a path.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
