//! Provers whose knowledge follows from a game's [`Outline`]. This crate is internal: the supported
//! API is the `zermelo` crate.
//!
//! Each specialist is a small game of its own, on whole words, that the one alpha-beta searches. For the
//! outcomes of connections and figures, `pns` searches instead.
//!
//! | Constructs | Module | Knowledge |
//! |---|---|---|
//! | Placing, and patterns | `patterns` | Forced blocks, threat sequences and their zones, pairings by matching, potentials, dominated cells, dead stones |
//! | Dropping, and patterns | Connect Four's | Forced lines, Allis's rules, dead stones |
//! | Placing, and a connection | `connection` | Virtual connections and must-play sets; dead, captured and vulnerable cells; proofs as patterns |
//! | Placing, and Havannah's figures | `figures` | Threat sequences and their zones, positions that can't be won |
//! | Flipping, and a count | Othello's | Stable discs, mobility and parity, a solver for the last squares |
//! | Sowing, and a store | Kalah's | Bounds by the stores, tables of endings |
//! | Steps, and a place to reach | `race` | Forcing sequences, runners that can't be stopped |
//! | Local moves, and the last wins | `sums` | Values of small regions; for dominoes, bounds by cutting the board |
//! | Any moves on fixed cells | `stencils` | Wins and losses at once, mobility, cells that can't be used |
//!
//! Patterns, connections and races also have [`tactics`], which serve estimates.

mod connection;
mod deck;
mod figures;
mod patterns;
mod pns;
mod race;
mod spread;
mod stencils;
mod sums;
mod twin;

use std::io;
use std::sync::Arc;

use zermelo_core::{Context, Outline, Play};
use zermelo_games::shared::{Drops, Flips, Mancala};
use zermelo_search::Specialist;
use zermelo_search::mcts::Tactics;

use connection::Fillings;
use patterns::{Forks, Patterns};
use race::Race;
use stencils::Stencils;
use twin::employ;

// Othello's prover serves rule files too. Listed here, it is compiled only once.
zermelo_dyngame::families![zermelo_games::Othello];

/// The playouts for an outline, if there are better ones than its rules alone give.
pub fn tactics(outline: &Outline) -> Option<Arc<dyn Tactics>> {
    Some(match &outline.play {
        Play::Patterns(lines) => Arc::new(Forks::new(outline, lines)),
        Play::Connection(goals) => {
            Arc::new(Fillings::new(outline, goals.each_ref().map(std::slice::from_ref)))
        }
        Play::AnyConnection([first, second]) => Arc::new(Fillings::new(outline, [first, second])),
        Play::Stencils(sides) => Arc::new(Race::new(outline, sides)?),
        _ => return None,
    })
}

/// See [`Hire`](zermelo_search::Hire).
pub fn hire(
    outline: &Outline,
    context: &Context,
    memory: usize,
) -> io::Result<Option<Box<dyn Specialist>>> {
    macro_rules! first_that_fits {
        ($($twin:expr),*) => {{
            $(if let Some(twin) = $twin {
                return employ(twin, outline, context, memory);
            })*
            Ok(None)
        }};
    }
    match &outline.play {
        Play::Patterns(lines) => first_that_fits!(
            Patterns::<u64>::new(outline, lines),
            Patterns::<u128>::new(outline, lines)
        ),
        Play::Drops { shafts, patterns } => first_that_fits!(
            Drops::<u64>::new(outline, *shafts, patterns),
            Drops::<u128>::new(outline, *shafts, patterns)
        ),
        Play::Connection(goals) => connection::hire(outline, goals, context, memory),
        Play::AnyConnection(_) => Ok(None),
        Play::Figures { base } => Ok(figures::hire(outline, *base, context, memory)),
        Play::Flips => first_that_fits!(Flips::new(outline)),
        Play::Sowing(rules) => first_that_fits!(Mancala::new(rules)),
        Play::Stencils(sides) => {
            let whole =
                || first_that_fits!(Race::new(outline, sides), Stencils::new(outline, sides));
            sums::hire(outline, sides, context, memory, &whole)
        }
    }
}
