//! How much of a player's clock one move may take.

use std::time::Duration;

/// With no word on how many moves the time must last, it is spread over this many.
const MOVES_AHEAD: u32 = 25;

/// What passing a move to the controller may take.
pub const OVERHEAD: Duration = Duration::from_millis(30);

/// A search with less time than this still gives a move.
pub const INSTANT: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub left: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// The moves until more time is given, or 0 if none will be.
    pub moves_to_go: u32,
}

impl Clock {
    pub fn time_for_move(&self, overhead: Duration) -> Duration {
        let moves = if self.moves_to_go == 0 { MOVES_AHEAD } else { self.moves_to_go };
        let share = (self.left / moves).saturating_add(self.increment / 4 * 3);
        share.min(self.left / 5 * 4).saturating_sub(overhead).max(INSTANT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_game_runs_out_the_clock() {
        let seconds = Duration::from_secs;
        for (left, increment, period) in [(60, 0, 0), (1, 5, 0), (10, 0, 1), (300, 0, 40)] {
            let mut clock =
                Clock { left: seconds(left), increment: seconds(increment), moves_to_go: period };
            for _ in 0..100 {
                let taken = clock.time_for_move(OVERHEAD) + OVERHEAD;
                assert!(taken < clock.left, "{left}+{increment}/{period}");
                clock.left = clock.left - taken + clock.increment;
                match clock.moves_to_go {
                    1 => (clock.left, clock.moves_to_go) = (seconds(left), period),
                    moves => clock.moves_to_go = moves.saturating_sub(1),
                }
            }
        }
    }
}
