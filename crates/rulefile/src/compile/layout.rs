//! Which parts of a position the rules use, and so its key must hold.

use super::Scope;
use crate::board::Shape;
use crate::key::Layout;
use crate::position::{NOBODY, Position, STORE, Stage};
use crate::rules::{Action, Captives, Chains, Side};

impl Scope<'_> {
    pub(super) fn layout(&self, start: &Position, sides: &[Side; 2]) -> Layout {
        let (board, notes, mut heaps) = (self.board, self.notes.borrow(), Vec::new());
        let material = start.material(STORE).min(u8::MAX.into()) as u8;
        for (kind, [first, second]) in (0..STORE).map(|n| (n, start.heaps.map(|heaps| heaps[n]))) {
            let is_limited = (self.limited[0] | self.limited[1]) >> kind & 1 == 1;
            match board.shape {
                Shape::Pits if kind < board.width => heaps.push((kind, material)),
                _ if !is_limited => {}
                _ if self.captives != Captives::Gone && !self.kinds[kind].is_neutral => {
                    heaps.push((kind, material));
                }
                _ => heaps.extend(Some((kind, first.max(second))).filter(|heap| heap.1 > 0)),
            }
        }
        if notes.stores || sides.iter().any(|side| side.stores_seeds(board)) {
            heaps.push((STORE, if board.shape == Shape::Pits { material } else { u8::MAX }));
        }
        let rules = || sides.iter().flat_map(|side| &side.moves);
        // The groups that can begin a move.
        let openers = rules().fold(1u64, |all, rule| all | 1 << rule.sequel.next);
        let neutral = self.neutral().count_ones() as usize;
        let first_owner = if neutral > 0 && neutral == self.kinds.len() { NOBODY } else { 0 };
        let layout = Layout {
            cells: board.spots.len() as u32,
            levels: self.levels,
            owners: first_owner..NOBODY + usize::from(neutral > 0),
            planes: self.kinds.len().next_power_of_two().ilog2() as usize,
            swaps: start.stage == Stage::Coming,
            chains: sides.iter().any(|side| side.chains != Chains::None),
            clocks: notes.clocks,
            last: notes.need_last & openers != 0,
            due: openers != 1,
            held: rules().any(|rule| rule.action == Action::Give),
            heaps,
            ..Layout::default()
        };
        layout.measured()
    }
}
