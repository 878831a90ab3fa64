//! Where playouts keep what they learn of a move.

use zermelo_core::Player;

/// Each side's ids share this many slots. A collision costs only accuracy.
const SLOTS: u16 = 1 << 12;

/// A side and the [id](zermelo_core::Evaluator::move_id) of its move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Slot(u16);

impl Slot {
    /// Stands in a line for a forced move, which says nothing of its worth elsewhere. It is the last.
    pub(crate) const FORCED: Slot = Slot(2 * SLOTS);

    #[inline]
    pub(crate) fn new(side: Player, id: u16) -> Slot {
        Slot(side as u16 * SLOTS + id % SLOTS)
    }

    pub(crate) fn id(self) -> u16 {
        self.0 % SLOTS
    }

    /// The opponent's move with the same id.
    pub(crate) fn opposite(self) -> Slot {
        Slot(self.0 ^ SLOTS)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// 1 for X, and −1 for O.
    pub(crate) fn sign(self) -> f32 {
        if self.0 < SLOTS { 1.0 } else { -1.0 }
    }
}
