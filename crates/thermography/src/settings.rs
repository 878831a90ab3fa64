//! What a [`Thermographer`](crate::Thermographer) is told, and what it tells of its work.

use zermelo_core::Context;

use crate::Side;

/// The most corners in a wall or a scaffold. Each follower takes time in proportion to its
/// corners, so with this limit the time is linear in the number of followers.
pub const MAX_CORNERS: usize = 1000;

/// The most binary places in a number that is a follower. Its walls have up to a corner for each.
pub const MAX_PLACES: usize = 1000;

/// Which followers are solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// All of them. The scaffolds are exact.
    BottomUp,
    /// Those that might move a wall. The walls are exact, but inside a cave a scaffold may fall
    /// short of the true one.
    TopDown,
}

/// What to do about a cycle that is left when kos are unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycles {
    /// End with [`Error::Cycle`].
    Refuse,
    /// Bar the move that would close it. A position keeps the thermograph that it got on the first
    /// path to it, so results for which `rests_on_bar` holds aren't proved.
    Bar,
}

/// How a thermographer works.
#[derive(Clone)]
pub struct Settings {
    /// Who wins every ko fight. The default is Left.
    pub komaster: Side,
    /// The default is bottom-up.
    pub method: Method,
    /// The default is to refuse them.
    pub cycles: Cycles,
    /// The most positions to open. The default is no limit.
    pub most_positions: u64,
    /// The most moves to list. The default is no limit.
    pub most_moves: usize,
    /// Its memory and its stop are heeded. Heap memory inside positions isn't counted.
    pub context: Context,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            komaster: Side::Left,
            method: Method::BottomUp,
            cycles: Cycles::Refuse,
            most_positions: u64::MAX,
            most_moves: usize::MAX,
            context: Context::new(1, usize::MAX / 2),
        }
    }
}

/// Why there is no thermograph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error<P> {
    /// Each position of the cycle, with the side that moves from it to the next.
    #[error("the game has a cycle that is not a simple ko")]
    Cycle(Vec<(P, Side)>),
    /// The memory, or the limit on positions or moves, ran out.
    #[error("the game has too many followers")]
    TooLarge,
    /// A wall has more than [`MAX_CORNERS`], or a number more than [`MAX_PLACES`].
    #[error("the thermograph is too intricate")]
    Intricate,
    /// The caller asked for a stop.
    #[error("interrupted")]
    Interrupted,
}

/// The work that a thermographer has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The distinct positions met.
    pub seen: u64,
    /// Those whose options were listed, for one side or both.
    pub opened: u64,
    /// The thermographs drawn from options.
    pub solved: u64,
    /// The kos met.
    pub kos: u64,
    /// The positions in which a move was barred.
    pub barred: u64,
}
