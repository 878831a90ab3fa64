//! What the tests of the partisan games share.

use zermelo_core::{Notation, Playable};

use crate::testing::solve;

/// Whether X wins the start of a game, moving first.
pub fn first_player_wins(game: impl Playable) -> bool {
    solve(game, false).finding.lower > 0
}

/// The position after some moves, or the error.
pub fn after(game: &impl Notation, position: &str, moves: &str) -> String {
    let end = game.read_position(position).and_then(|start| game.play_list(start, moves));
    end.map_or_else(|error| error.message, |end| game.write_position(&end))
}
