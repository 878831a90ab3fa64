//! The neighbours that a rule wants or shuns.

use crate::mask::{Bits, Cell};
use crate::phrases::Contents;
use crate::position::Position;
use crate::rules::MoveRule;

/// Whether a piece on `cell` has the neighbours that a rule asks for.
#[inline(always)]
pub fn has_company<M: Bits>(rule: &MoveRule<M>, at: &Position<M>, cell: Cell) -> bool {
    rule.company.as_ref().is_none_or(|company| {
        suits(company.neighbours[usize::from(cell)], company.wanted, company.shunned, at)
    })
}

pub fn suits<M: Bits>(around: M, wanted: Contents, shunned: Contents, at: &Position<M>) -> bool {
    let has = |what| what != 0 && (around & at.holding(what, at.turn)).any();
    (wanted == 0 || has(wanted)) && !has(shunned)
}
