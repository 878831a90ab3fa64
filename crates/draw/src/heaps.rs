//! Heaps of counters, as text and as a picture.

use zermelo_core::Diagram;

use crate::canvas::Canvas;
use crate::layout::{CELL, Layout, SHELF, Shelf, shelves};
use crate::palette::{BLACK, GRAIN, PALE_WOOD, SHADOW};

/// Text gives a larger heap by its count alone.
const MAX_STROKES: usize = 30;

pub fn text(diagram: &Diagram) -> String {
    let width = diagram.pits[0].iter().map(|(_, count)| count.len()).max().unwrap_or(0);
    let line = |Shelf { name, count, .. }: &Shelf| {
        let strokes = " |".repeat(if *count <= MAX_STROKES { *count } else { 0 });
        format!("{name} {count:>width$}{strokes}")
    };
    shelves(diagram).0.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn draw(canvas: &mut Canvas, diagram: &Diagram, layout: &Layout) {
    for Shelf { name, count, y, rows } in shelves(diagram).0 {
        let (middle, height) = (y + CELL * (rows - 1) as f64 / 2.0, CELL * rows as f64);
        let size = (layout.width - 2.0 * SHELF, height);
        canvas.tile((layout.width / 2.0, middle), size, CELL / 2.0, PALE_WOOD);
        canvas.text((SHELF / 2.0, middle), 18.0, BLACK, name);
        let end = (layout.width - SHELF / 2.0, middle);
        canvas.fitted_text(end, 16.0, SHELF - 6.0, GRAIN, &count.to_string());
    }
    for spot in &layout.spots {
        canvas.disc((spot.x, spot.y + 1.5), 17.5, SHADOW);
        canvas.disc((spot.x, spot.y), 17.0, "#3d4a66");
        canvas.ring((spot.x, spot.y), 11.0, "#8494b8", 1.5);
    }
}

#[cfg(test)]
mod tests {
    use zermelo_core::{Look, Player};

    use super::*;

    #[test]
    fn a_click_on_a_counter_takes_it_and_all_after_it() {
        let heaps = [("a", "3"), ("b", "0"), ("c", "40")].map(|(a, b)| (a.into(), b.into()));
        let diagram =
            Diagram { pits: [heaps.into(), Vec::new()], look: Look::Heaps, ..Diagram::default() };
        assert_eq!(text(&diagram), "a  3 | | |\nb  0\nc 40");
        let layout = Layout::of(&diagram);
        let clicked = |name| layout.clicks([&diagram; 2], Player::Second, name).paths;
        assert_eq!([clicked("a3"), clicked("a1"), clicked("c1")], [[[0]], [[2]], [[42]]]);
        assert!(layout.spots.iter().all(|spot| spot.x < layout.width && spot.y < layout.height));
    }
}
