//! Placing stones until one player's join some places, on any graph.
//!
//! A test of the outcome asks whether one player, the *maker*, connects at all. If each player joins two
//! places and the two connections can't both be made, that is Shannon's switching game, which `switching`
//! knows much about. Every other test is for `deadline`.

mod chains;
mod circuit;
mod crossing;
mod deadline;
mod graph;
mod inferior;
mod links;
mod playouts;
mod switching;
#[cfg(test)]
mod tests;

use std::io;

use zermelo_core::{Connection, Context, Outline};
use zermelo_search::Specialist;

use crate::pns::{Isa, Pns};
use crate::twin::employ;
use deadline::Connections;
pub use playouts::Fillings;
use switching::Switching;

pub fn hire(
    outline: &Outline,
    goals: &[Connection; 2],
    context: &Context,
    memory: usize,
) -> io::Result<Option<Box<dyn Specialist>>> {
    let others = match Connections::new(outline, goals) {
        Some(twin) => employ(twin, outline, context, memory)?,
        None => None,
    };
    let isa = Isa::new(context);
    Ok(if let Some(game) = Switching::<u64>::new(outline, goals, isa) {
        Some(Box::new(Pns::new(game, outline, others, context, memory)))
    } else if let Some(game) = Switching::<u128>::new(outline, goals, isa) {
        Some(Box::new(Pns::new(game, outline, others, context, memory)))
    } else {
        others
    })
}
