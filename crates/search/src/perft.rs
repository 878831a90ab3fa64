//! Counts lines of play, to check a game's rules against published counts.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use zermelo_core::{Context, Game, Phase, Progress};

use crate::failure::Failure;
use crate::limits::{MAX_PLIES, first_moves};
use crate::threads::{on_large_stacks, on_threads};

/// The lines are divided into about this many tasks, to keep every thread busy to the end.
const TASKS: usize = 1 << 10;

/// A ply that would make more tasks than this is not divided.
const MAX_TASKS: usize = 1 << 13;

/// A count deeper than this recurses only on threads with [`DEEP_STACK`] bytes of stack, since
/// every ply holds the frames of the game's own move generator.
const SHALLOW: u32 = 64;
const DEEP_STACK: usize = 64 << 20;

/// The number of lines of exactly `depth` plies from `position`.
pub fn perft<G: Game>(
    game: &G,
    position: &G::Position,
    mut depth: u32,
    context: &Context,
) -> Result<u64, Failure> {
    if game.may_loop() && depth > MAX_PLIES {
        return Err(Failure::TooDeep(depth));
    }
    let mut tasks = vec![position.clone()];
    while depth > 1
        && (1..TASKS).contains(&tasks.len())
        && let Some(next) = divide(game, &tasks)
    {
        (tasks, depth) = (next, depth - 1);
    }

    let (taken, lines) = (AtomicUsize::new(0), AtomicU64::new(0));
    let work = || {
        while let Some(task) = tasks.get(taken.fetch_add(1, Relaxed)) {
            let mut own = 0;
            if count(game, task, depth, context, &mut own).is_break() {
                break;
            }
            context.report(Progress::new(Phase::Searching, lines.fetch_add(own, Relaxed) + own));
        }
    };
    let threads = context.threads.min(tasks.len());
    if depth > SHALLOW {
        on_large_stacks(threads, DEEP_STACK, &work);
    } else {
        on_threads(threads, &work);
    }
    match game.fault() {
        Some(fault) => Err(fault.into()),
        None if context.stopped() => Err(Failure::Interrupted),
        None => Ok(lines.into_inner()),
    }
}

/// The positions one ply on, unless they are too many.
fn divide<G: Game>(game: &G, tasks: &[G::Position]) -> Option<Vec<G::Position>> {
    let mut next = Vec::new();
    let fits = tasks.iter().all(|task| {
        first_moves(game, task, MAX_TASKS - next.len(), |mv| next.push(game.play(task, mv)))
    });
    fits.then_some(next)
}

fn count<G: Game>(
    game: &G,
    position: &G::Position,
    depth: u32,
    context: &Context,
    lines: &mut u64,
) -> ControlFlow<()> {
    match depth {
        0 => *lines += 1,
        1 => game.for_each_move(position, |_| *lines += 1),
        _ if context.stopped() => return Break(()),
        _ => {
            return game.moves(position, |mv| {
                count(game, &game.play(position, mv), depth - 1, context, lines)
            });
        }
    }
    Continue(())
}
