//! A game reduced to its constructs, from which a specialist derives its knowledge.
//!
//! An outline is plain data, so each specialist is compiled once and serves every game that has
//! one. Turns alternate, and each player has one kind of piece. A set of cells has a bit for each.

use crate::Player;

/// The constructs of a game, and its board.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The column and row of each cell, from the top left. There are at most 128.
    pub spots: Vec<(i32, i32)>,
    /// The image of each cell under each symmetry that keeps the players, but for the identity.
    pub symmetries: Vec<Vec<u32>>,
    /// What a leaf is worth.
    pub scale: Scale,
    /// How it is played.
    pub play: Play,
}

/// The value of a won leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// 1. If the game's own values are finer, it is left to test those itself.
    Outcome,
    /// 1 more than the empty cells, so that a sooner win ranks higher.
    Haste,
    /// The winner's lead, in pieces or in seeds.
    Margin,
}

/// The moves and goals. A pair has X's and then O's.
#[derive(Clone, Debug)]
pub enum Play {
    /// A stone goes on any empty cell, and the first player to fill one of their patterns wins.
    Patterns([Vec<u128>; 2]),
    /// The same, but a stone falls in its column, and the players share the patterns.
    Drops {
        /// The cells of all the columns. Each column's are next to each other.
        shafts: u128,
        /// What wins.
        patterns: Vec<u128>,
    },
    /// A stone goes on any empty cell, and the first player to make their connection wins.
    Connection([Connection; 2]),
    /// The same, where any of several connections wins.
    AnyConnection([Vec<Connection>; 2]),
    /// The same on a hexagon, where a group wins if it joins two corners or three sides, or makes a ring.
    Figures {
        /// The cells along one edge. A cell touches the one above and the one to the left of that.
        base: u32,
    },
    /// A disc must enclose others along a row, column or diagonal, and flips them. A player with no
    /// such move passes, and the one with more discs at the end wins.
    Flips,
    /// Each move looks at fixed cells, and changes fixed cells. No position can recur.
    Stencils([Repertoire; 2]),
    /// A move sows one of the mover's pits, past the mover's store. When either side has no seeds, each
    /// player scores their store and their side. It has no cells, and a player may move twice.
    Sowing(Sowing),
}

/// The rules of a mancala.
#[derive(Clone, Copy, Debug)]
pub struct Sowing {
    /// The pits on one side.
    pub pits: usize,
    /// The seeds in the game.
    pub seeds: usize,
    /// Whether a last seed in the store earns another move.
    pub again: bool,
    /// Whether a last seed in an empty pit of the mover's is stored with the seeds opposite.
    pub captures: bool,
    /// Whether it is so even if there are none.
    pub empty_capture: bool,
}

/// One group that touches `number` of the `places`.
#[derive(Clone, Debug)]
pub struct Connection {
    /// For each cell, those that it is joined to.
    pub neighbours: Vec<u128>,
    /// Sets of cells, such as the sides of the board.
    pub places: Vec<u128>,
    /// How many of them a group must touch.
    pub number: usize,
}

/// One player's moves and goals. A result is 1, 0 or −1, from that player's side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repertoire {
    /// The moves.
    pub stencils: Vec<Stencil>,
    /// Whether a move that takes an enemy piece must be chosen if there is one.
    pub must_capture: bool,
    /// What ends the game if a move fills it, and with what result. The first that applies counts.
    pub patterns: Vec<(u128, i8)>,
    /// Whether the patterns are filled by any pieces, and not only by the player's own.
    pub patterns_are_shared: bool,
    /// Failing that, a move wins if it leaves the enemy with fewer pieces than this.
    pub wins_below: u32,
    /// The result of having no move.
    pub stuck: i8,
}

/// A move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stencil {
    /// The cells that must not be empty; must not have a piece of the mover's; of the enemy's; and a
    /// neutral one.
    pub bars: [u128; 4],
    /// The cells that it clears first.
    pub clears: u128,
    /// Those on which it then puts the mover's pieces.
    pub puts: u128,
    /// Those on which it puts neutral ones.
    pub leaves: u128,
}

/// A position of a game that has an outline.
#[derive(Clone, Copy, Debug)]
pub struct Stones {
    /// The mover's pieces, or a byte for each of the mover's pits.
    pub mine: u128,
    /// The opponent's.
    pub theirs: u128,
    /// Those that are nobody's.
    pub neutral: u128,
    /// How far the mover's store is ahead.
    pub lead: i32,
    /// Whose part of the outline the mover plays by.
    pub turn: Player,
}

/// How a position that is not a leaf stands to its game's outline.
pub enum Sketch<P> {
    /// It has the value of these stones.
    Stones(Stones),
    /// It has the best value, for its mover, of these positions. So it is under the swap rule.
    BestOf(Vec<P>),
    /// The outline doesn't cover it.
    None,
}

impl Outline {
    /// Every cell.
    pub fn cells(&self) -> u128 {
        u128::MAX.unbounded_shr(u128::BITS - self.spots.len() as u32)
    }
}
