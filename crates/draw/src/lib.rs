//! Pictures of boards, and charts. This crate is internal: the supported API is the `zermelo` crate.

mod board;
mod canvas;
mod cells;
mod chart;
mod chessmen;
mod clicks;
mod europe;
mod heaps;
mod layout;
mod mancala;
mod neutrals;
mod palette;
mod pieces;
mod pits;
mod plate;
mod svg;

use zermelo_core::{Diagram, Look};

pub use board::{board_svg, board_svg_as, recall};
pub use chart::{Chart, Series};
pub use clicks::Clicks;
pub use europe::{EuropeMap, MapOrder, MapProvince, MapUnit, land_borders};
pub use layout::{Layout, Spot};
pub use palette::{Side, sides};
pub use plate::plate_svg;
pub use svg::escape;

/// Draws a board in plain text, with its columns and rows, or its pits, named.
pub fn board_text(diagram: &Diagram) -> String {
    let board = if diagram.look == Look::Heaps {
        heaps::text(diagram)
    } else if diagram.rows.is_empty() {
        pits::mancala(diagram)
    } else if diagram.rows.iter().any(|row| row.len() != diagram.rows[0].len()) {
        cells::hexagon(diagram)
    } else {
        cells::grid(diagram)
    };
    diagram.caption.iter().fold(board, |board, caption| format!("{board}\n{caption}"))
}
