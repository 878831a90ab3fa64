//! Pieces on top of each other. On a board without stacks, these do the plain thing.

use super::Part;
use crate::mask::{Bits, Cell, cells_of};
use crate::position::{NOWHERE, Owner, Position};
use crate::rules::{MoveRule, RuleGame};

impl<M: Bits> RuleGame<M> {
    /// The bits of a cell's stack, from the top down.
    pub(crate) fn levels(&self, cell: Cell) -> impl Iterator<Item = Cell> + Clone + use<M> {
        let cells = self.layout.cells as Cell;
        (0..self.layout.levels as Cell).map(move |level| cell + level * cells)
    }

    pub(super) fn height(&self, at: &Position<M>, cell: Cell) -> u32 {
        let occupied = at.occupied();
        self.levels(cell).take_while(|&bit| occupied.has(bit)).count() as u32
    }

    /// Takes the top piece from each of some cells.
    #[inline(always)]
    pub(super) fn lift(&self, at: &mut Position<M>, cells: M) {
        at.clear(cells);
        if self.layout.levels > 1 {
            self.uncover(at, cells);
        }
    }

    #[inline(never)]
    fn uncover(&self, at: &mut Position<M>, cells: M) {
        for cell in cells_of(cells) {
            at.relocate(self.levels(cell).skip(1).zip(self.levels(cell)));
        }
    }

    /// Puts a piece on a cell, over any that are there. The stack must have room.
    #[inline(always)]
    pub(crate) fn put_on(&self, at: &mut Position<M>, owner: Owner, kind: u8, cell: Cell) {
        if self.layout.levels > 1 {
            self.bury(at, cell);
        }
        at.put(owner, kind, M::bit(cell));
    }

    #[inline(never)]
    fn bury(&self, at: &mut Position<M>, cell: Cell) {
        at.relocate(self.levels(cell).zip(self.levels(cell).skip(1)));
    }

    /// Moves a whole stack onto another.
    pub(super) fn carry_stack(&self, at: &mut Position<M>, from: Cell, to: Cell) {
        let before = *at;
        for level in (0..self.height(at, from) as Cell).rev() {
            let bit = from + level * self.layout.cells as Cell;
            if let Some((owner, kind)) = before.piece(bit) {
                at.clear(M::bit(bit));
                self.put_on(at, owner, kind, to);
            }
        }
    }

    /// The cells that a piece may land on or cover, and whose stacks then have room for it.
    #[inline(never)]
    pub(super) fn stack_landings(&self, rule: &MoveRule<M>, at: &Position<M>, part: Part) -> M {
        let (landings, occupied) = (at.holding(rule.onto, at.turn), at.occupied() & self.surface);
        let covered = occupied & at.of_kinds(self.kinds[usize::from(part.kind)].covers);
        let load =
            if rule.carries && part.from != NOWHERE { self.height(at, part.from) } else { 1 };
        let has_room = |&cell: &Cell| {
            self.height(at, cell) - u32::from(landings.has(cell)) + load <= self.layout.levels
        };
        let stacks = cells_of(covered | landings & occupied).filter(has_room);
        stacks.fold(landings & !occupied, |all, cell| all | M::bit(cell))
    }
}
