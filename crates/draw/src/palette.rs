//! The colours of each kind of board, and what its players are called.

use zermelo_core::Look;

pub const WOOD: &str = "#e6c68f";
pub const PALE_WOOD: &str = "#f6e5c1";
pub const DARK_WOOD: &str = "#b98a55";
pub const GRAIN: &str = "#5d4422";
pub const BLACK: &str = "#23272f";
pub const WHITE: &str = "#fdfcf8";
pub const SHADOW: &str = "#00000038";
pub const OUTLINE: &str = "#00000070";

/// The colours of a board without its pieces.
pub struct Palette {
    pub ground: &'static str,
    pub cell: &'static str,
    /// For the names of rows and columns.
    pub label: &'static str,
}

impl Palette {
    pub fn of(look: Look) -> Palette {
        let (ground, cell, label) = match look {
            Look::Othello => ("#1b4d33", "#3c9464", "#d9ecdf"),
            Look::Rack => ("#2456ad", "#eef2f9", "#e3ecfb"),
            Look::Toads => ("#7fb6c9", "#dcefe9", "#173c49"),
            Look::Hex => ("#dcd3c0", "#faf5e9", GRAIN),
            _ => (WOOD, PALE_WOOD, GRAIN),
        };
        Palette { ground, cell, label }
    }
}

/// A player as a picture shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    /// What the game's players call it, if not by its letter.
    pub name: Option<&'static str>,
    /// The colour of its pieces.
    pub colour: &'static str,
}

/// X and O on a kind of board.
pub fn sides(look: Look) -> [Side; 2] {
    let named = |name, colour| Side { name: Some(name), colour };
    let nameless = |colour| Side { name: None, colour };
    match look {
        Look::Go | Look::Checkers | Look::Othello | Look::Havannah => {
            [named("Black", BLACK), named("White", WHITE)]
        }
        Look::Chess | Look::Amazons => [named("White", WHITE), named("Black", BLACK)],
        Look::Rack => [named("Red", "#d8352a"), named("Yellow", "#f7c81e")],
        Look::Hex => [named("Red", "#cf3f33"), named("Blue", "#2a69c7")],
        Look::Dominoes => [named("Vertical", "#27406e"), named("Horizontal", "#d9662b")],
        Look::Toads => [named("Toad", "#a8733a"), named("Frog", "#58ad45")],
        Look::Noughts => [nameless(BLACK), nameless("#c4571c")],
        Look::Plain | Look::Boxes | Look::Beads | Look::Heaps => [nameless(BLACK), nameless(WHITE)],
    }
}
