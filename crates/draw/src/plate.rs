//! The position of a game that has no board: its text, on a plate.

use crate::canvas::Canvas;
use crate::layout::FRAME;
use crate::palette::{BLACK, PALE_WOOD, WOOD};

const MAX_COLUMNS: usize = 32;
const MAX_LINES: usize = 14;

/// Breaks at spaces, and within a word only if it is longer than a line.
fn wrap(text: &str) -> Vec<Vec<char>> {
    let mut lines: Vec<Vec<char>> = Vec::new();
    let letters: Vec<char> = text.chars().take(2 * MAX_COLUMNS * MAX_LINES).collect();
    for word in letters.split(|letter| letter.is_whitespace()).flat_map(|w| w.chunks(MAX_COLUMNS)) {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= MAX_COLUMNS) {
            Some(line) => line.extend([' '].iter().chain(word)),
            None => lines.push(word.to_vec()),
        }
    }
    if lines.len() > MAX_LINES {
        lines.splice(MAX_LINES - 1.., [vec!['…']]);
    }
    lines
}

/// Draws the text of a position. The picture has the class `plate`.
pub fn plate_svg(position: &str) -> String {
    let lines = wrap(position);
    let columns = lines.iter().map(Vec::len).max().unwrap_or(0);
    let width = (11.0 * columns as f64 + 2.0 * FRAME).max(120.0);
    let height = 24.0 * lines.len().max(1) as f64 + 2.0 * FRAME;
    let mut canvas = Canvas::new(width, height, WOOD, position);
    canvas.tile((width / 2.0, height / 2.0), (width - 20.0, height - 20.0), 6.0, PALE_WOOD);
    for (index, line) in lines.iter().enumerate() {
        let at = (width / 2.0, FRAME + 12.0 + 24.0 * index as f64);
        canvas.text(at, 17.0, BLACK, &String::from_iter(line));
    }
    canvas.finish().replacen("<svg", r#"<svg class="plate""#, 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words() {
        let lines = wrap("(control player1) (heap a 1) (heap b 12) (heap c 3)");
        let lines: Vec<String> = lines.into_iter().map(String::from_iter).collect();
        assert_eq!(lines, ["(control player1) (heap a 1)", "(heap b 12) (heap c 3)"]);
        assert_eq!(wrap(&"x".repeat(10_000)).len(), MAX_LINES);
    }
}
