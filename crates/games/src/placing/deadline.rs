//! What a test of a value comes to, where each move fills a cell and a win's value is 1 more than the
//! plies that the game could still have lasted: one side, the *maker*, must win within so many stones.

use zermelo_core::{Bounds, Value};

/// The value of a win on the ply numbered `ply` from now, or 0 if the game can't last that long.
#[inline(always)]
pub fn win_on(ply: u32, plies_left: u32) -> Value {
    (plies_left + 1).saturating_sub(ply) as Value
}

/// The bounds on a position whose mover needs `mine` more stones, and whose opponent needs `theirs`
/// and can be stopped from winning with the next.
#[inline(always)]
pub fn bounds_by_needs(mine: u32, theirs: u32, plies_left: u32) -> Bounds {
    Bounds::new(-win_on(2 * theirs.max(2), plies_left), win_on(2 * mine - 1, plies_left))
}

/// The terms of a test whose target lies within the position's bounds.
#[derive(Clone, Copy)]
pub struct Deadline {
    /// Whether the maker is the mover.
    pub maker_moves: bool,
    /// The most stones that the maker may take.
    pub stones: u32,
    /// The answer if the maker can't win in time.
    pub failure: Value,
    /// A bound on the moves that are left out. They fail if the listed ones do, but perhaps by less.
    pub left_out: Value,
}

impl Deadline {
    /// The terms of a test against `target`, with `left` plies to go at most.
    #[inline(always)]
    pub fn new(target: Value, left: u32) -> Deadline {
        if target > 0 {
            let stones = (left + 2 - target as u32) / 2;
            let failure = win_on(2 * stones + 1, left);
            Deadline { maker_moves: true, stones, failure, left_out: failure }
        } else {
            let stones = (left - target.unsigned_abs()) / 2;
            let (failure, left_out) = (-win_on(2 * stones + 2, left), -win_on(2 * stones, left));
            Deadline { maker_moves: false, stones, failure, left_out }
        }
    }
}
