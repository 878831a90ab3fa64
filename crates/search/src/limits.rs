//! The limits on depth and width that keep any game's search within the stack and the memory.

use std::ops::ControlFlow::{Break, Continue};

use zermelo_core::{Bounds, Game, Knowledge};

/// No limit on work.
pub const UNLIMITED: u64 = u64::MAX;

/// No horizon, playout or count of lines goes deeper than this.
pub const MAX_PLIES: u32 = 1000;

/// No list of one position's moves is longer than this.
pub const MAX_MOVES: usize = 100_000;

/// Shows `visit` the first `most` moves, and says whether those were all.
#[inline]
pub fn first_moves<G: Game>(
    game: &G,
    position: &G::Position,
    mut most: usize,
    mut visit: impl FnMut(G::Move),
) -> bool {
    let listing = game.moves(position, |mv| {
        if most == 0 {
            return Break(());
        }
        most -= 1;
        visit(mv);
        Continue(())
    });
    listing.is_continue()
}

/// The static bounds, less any win that only the game's knowledge vouches for if play can loop:
/// moves that keep such a win might go round for ever.
pub fn safe_bounds<G: Knowledge>(game: &G, position: &G::Position) -> Bounds {
    made_safe(game.static_bounds(position), game.may_loop() && game.score(position).is_none())
}

/// The same from the static bounds, and whether play goes on and may loop.
#[inline]
pub(crate) fn made_safe(bounds: Bounds, is_open_loop: bool) -> Bounds {
    if is_open_loop { Bounds::new(bounds.lower.min(0), bounds.upper.max(0)) } else { bounds }
}
