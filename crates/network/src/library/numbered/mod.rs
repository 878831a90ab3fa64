//! What is particular to slices with a [`Numbering`](zermelo_core::Numbering), as a rule file's are.
//! A distance doesn't tell who wins there, so a code gives both.
//!
//! `judging` colours a slice in memory, and `counting` begins one that is coloured in parts. `inspect`
//! reads one through, and `map` makes the network from one position.

pub mod counting;
mod inspect;
pub mod judging;
pub mod map;

use zermelo_core::{Fault, Slices, Target};

use super::code::{Code, DRAW, ILLEGAL, LOST_NOW};
use crate::{Error, Truth};

pub const WON_NOW: Code = 2;
pub const WON_IN_ONE: Code = WON_NOW + 2;

/// Moves and unmoves are made for this many numbers at a time.
pub const BATCH: usize = 128;

#[inline(always)]
fn of_leaf(score: i8) -> Code {
    [LOST_NOW, DRAW, WON_NOW][(score + 1) as usize]
}

/// The code that a move gives its player, if it leads to a win or a loss with the code `after`.
#[inline(always)]
pub fn one_ply_before(after: Code, same_mover: bool) -> Code {
    (after.wrapping_sub(1) ^ Code::from(!same_mover)).wrapping_add(3)
}

#[inline(always)]
pub fn truth(code: Code) -> Option<Truth> {
    let distance = u32::from(code.saturating_sub(1) / 2);
    let score = if code == DRAW { 0 } else { 1 - 2 * i64::from(code % 2) };
    (code != ILLEGAL).then_some(Truth { score, distance, progress: distance })
}

/// The truth of a move for its player. `after` is that of the position at its place.
#[inline(always)]
fn of_move(target: Target, after: Option<Truth>) -> Option<Truth> {
    match target {
        Target::End(score) => Some(Truth::leaf(score.into()).one_ply_before(true)),
        _ => Some(after?.one_ply_before(matches!(target, Target::Mover(_)))),
    }
}

fn outside() -> Error {
    Fault("a move leads out of the slices that were derived from the rules".into()).into()
}

/// The numbers of a slice, and of those that it needs.
pub fn len_with_needs(slices: &dyn Slices, slice: usize) -> f64 {
    let materials = slices.materials();
    materials[slice].needs.iter().chain([&slice]).map(|&it| materials[it].len as f64).sum()
}
