//! What the rest of the module asks about winning lines, whatever their shapes.

use zermelo_core::simd::{Scalar, Simd};

use super::word::Word;

/// The winning lines of a board.
pub trait Geometry<B: Word>: Send + Sync + 'static {
    /// The lines, ready for an instruction set.
    fn load<S: Simd>(&self, simd: S) -> impl Lines<B>;

    /// Whether the board and its lines are their own mirror image.
    fn is_symmetric(&self) -> bool;

    /// As [`Lines::any_within`], where no instruction set has been chosen.
    #[inline(always)]
    fn has_line(&self, stones: B) -> bool {
        self.load(Scalar).any_within(stones)
    }
}

pub trait Lines<B>: Copy {
    /// Whether a line lies within `set`.
    fn any_within(self, set: B) -> bool;

    /// Whether every line within `set` passes a test.
    fn all_within(self, set: B, test: impl FnMut(B) -> bool) -> bool;

    /// The cells of every line that lies within `set`.
    fn within(self, set: B) -> B;

    /// The cells that would complete a line of `stones`, and perhaps some that are not empty.
    fn threats(self, stones: B) -> B;

    fn count_within(self, set: B) -> i32;

    /// The lines that lack two `stones` or fewer, and have the rest of their cells in `room`.
    fn count_half_made(self, stones: B, room: B) -> i32;

    /// The directions in which a line within `set` passes through `cell`.
    fn count_through(self, set: B, cell: B) -> i32;
}
