//! Pieces that are nobody's.

use zermelo_core::Neutral;

use crate::canvas::Canvas;
use crate::palette::{BLACK, DARK_WOOD, OUTLINE, PALE_WOOD, SHADOW, WHITE};
use crate::pieces::STONE;

/// None of these is a player's, and a white letter reads on each.
const COLOURS: [&str; 6] = ["#b4432f", "#2a69c7", "#2f7d4f", "#7d4ba6", "#96690f", "#1f7a85"];

pub fn draw(canvas: &mut Canvas, at: (f64, f64), look: Neutral, mark: Option<char>) {
    match look {
        Neutral::Block => canvas.tile(at, (2.0 * STONE - 2.0, 2.0 * STONE - 2.0), 6.0, "#6f7480"),
        Neutral::Stone(number) => {
            canvas.disc((at.0, at.1 + 1.5), STONE + 0.5, SHADOW);
            canvas.disc(at, STONE, COLOURS[usize::from(number) % COLOURS.len()]);
            canvas.text(at, 20.0, WHITE, &String::from_iter(mark));
        }
        Neutral::Traits(traits) => {
            let [is_small, is_white, is_square, is_hollow] =
                [1, 2, 4, 8].map(|bit| traits & bit != 0);
            let width = if is_small { 22.0 } else { 37.0 };
            let corner = if is_square { 2.0 } else { width };
            canvas.tile(at, (width + 2.0, width + 2.0), corner, OUTLINE);
            canvas.tile(at, (width, width), corner, if is_white { WHITE } else { BLACK });
            if is_hollow {
                canvas.disc(at, width / 4.5, DARK_WOOD);
            }
            // Moves and captions name it by its letter.
            let corner = (at.0 + STONE - 3.0, at.1 + STONE - 3.0);
            canvas.disc(corner, 6.5, PALE_WOOD);
            canvas.text(corner, 10.0, BLACK, &String::from_iter(mark));
        }
    }
}
