//! Games that split into independent parts, as the evaluator of values sees them.
//!
//! The first player is Left. A region has no side to move, and no place on a board: regions that
//! are translations, reflections or negatives of each other are written the same way.

use crate::Player;

/// A region in the one form that stands for all its images. What the words mean is the game's
/// affair. Tables are smallest when the last words are 0.
pub type Region = [u64; 4];

/// One term of a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// So many free moves for Left.
    Integer(i32),
    /// A heap of Nim.
    Nimber(u32),
    /// A part whose value takes work to find.
    Region {
        /// Its standard form.
        region: Region,
        /// Whether the part is the negative of that form.
        negated: bool,
        /// Roughly how much play it has. See [`Regions::small`].
        size: u32,
    },
}

/// A move in a region.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// What [`Regions::play`] knows it by.
    pub id: u32,
    /// Higher if it looks better for the mover. No result rests on it.
    pub promise: i32,
}

/// A game as a sum of regions. Play in a region ends within a thousand moves. Each method that
/// takes a list adds to it.
pub trait Regions: Send + Sync {
    /// Games that give the same name mean the same by a [`Region`], and can share values.
    fn family(&self) -> &str;

    /// The parts of the position with this key.
    fn split(&self, key: &[u64], parts: &mut Vec<Part>);

    /// One side's moves. A move that is no better than a listed one may be left out.
    fn choices(&self, region: &Region, side: Player, choices: &mut Vec<Choice>);

    /// The parts that a move leaves.
    fn play(&self, region: &Region, side: Player, choice: u32, parts: &mut Vec<Part>);

    /// An integer that the region is worth at least, from this side, found without search.
    fn floor(&self, region: &Region, side: Player) -> i32;

    /// Up to this size, valuing a region outright is quicker than testing it against other values.
    fn small(&self) -> u32;

    /// Whether both sides have the same moves in every region.
    fn is_impartial(&self) -> bool {
        false
    }

    /// The same game with no move left out, and no part given by its value. Its parts add up to the
    /// very tree of the position, as misère play and the impartial version of a game need.
    fn in_full(&self) -> Option<Box<dyn Regions>> {
        None
    }
}
