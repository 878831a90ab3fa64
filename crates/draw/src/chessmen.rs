//! Chessmen as outlines, so that no font is needed.

use crate::canvas::Canvas;
use crate::palette::BLACK;

const FOOT: &str = "M-13 19h26v-3q0-4-4-4h-18q-4 0-4 4z";

/// Each man's letter in FEN, his outlines from back to front, and the lines on him. They are about
/// the centre of a cell.
const MEN: [(char, &[&str], &str); 6] = [
    (
        'k',
        &[
            "M-1.8-2v-11h-4.2v-3.6h4.2v-4h3.6v4h4.2v3.6h-4.2v11z",
            "M-9 12q-11-14-5-19q7-4 14 3q7-7 14-3q6 5-5 19z",
        ],
        "M0-2v8M-9 7h18",
    ),
    (
        'q',
        &[
            "M-9 12l-7-21l8 9v-14l5.5 12l2.5-15l2.5 15l5.5-12v14l8-9l-7 21z",
            "M-16-8a2.3 2.3 0 1 1 .1 0zM-8-13a2.3 2.3 0 1 1 .1 0zM0-16a2.3 2.3 0 1 1 .1 0z\
             M8-13a2.3 2.3 0 1 1 .1 0zM16-8a2.3 2.3 0 1 1 .1 0z",
        ],
        "M-8 7h16",
    ),
    ('r', &["M-9 12l2-17l-4-3v-9h5v4h3.5v-4h5v4h3.5v-4h5v9l-4 3l2 17z"], "M-6-5h12"),
    (
        'b',
        &[
            "M-7 12q3-3 3-6q-6-3-5-9q1-6 9-12q8 6 9 12q1 6-5 9q0 3 3 6z",
            "M0-15a2.6 2.6 0 1 1 .1 0z",
        ],
        "M3.5-8l-4 6M-3 6h6",
    ),
    (
        'n',
        &["M-8 12q0-7 8-14q-3 2-6 2l-4 4q-4 0-6-4q4-6 7-11l3-2v-6l5 4q14 1 13 27z"],
        "M-7-7.5l1-1M3-10q5 6 5 17",
    ),
    ('p', &["M-8 12q5-5 5-12h-3.5v-3h3.5a6 6 0 1 1 6 0h3.5v3h-3.5q0 7 5 12z"], ""),
];

/// Draws the man with this letter, of either case.
pub fn draw(canvas: &mut Canvas, at: (f64, f64), letter: char, colour: &str) {
    let kind = letter.to_ascii_lowercase();
    let Some((_, outlines, lines)) = MEN.iter().find(|man| man.0 == kind) else { return };
    for outline in outlines.iter().chain([&FOOT]) {
        canvas.figure(at, 1.0, outline, colour, "#111318");
    }
    let ink = if colour == BLACK { "#c9ccd4" } else { BLACK };
    canvas.figure(at, 1.0, &format!("{lines}M-7 12h14"), "none", ink);
}
