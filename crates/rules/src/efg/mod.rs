//! Gambit's `.efg` files, read and written. `docs/own-games/efg.md` says which of them are games here.

mod labels;
mod payoffs;
mod read;
mod tokens;
mod write;

pub use write::EfgWriter;
use zermelo_core::BadInput;

use crate::Graph;

impl Graph {
    /// Reads the text of an `.efg` file. An error gives the place, the node and the cause.
    pub fn read_efg(text: &str) -> Result<Graph, BadInput> {
        read::read(text)
    }
}
