//! Counts lines of play, to check a game's rules against published counts.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use zermelo_core::{Context, Game, Key, Phase, Progress};

use crate::failure::Failure;
use crate::limits::MAX_PLIES;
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
    depth: u32,
    context: &Context,
) -> Result<u64, Failure> {
    if game.may_loop() && depth > MAX_PLIES {
        return Err(Failure::TooDeep(depth));
    }
    let open = |key: &[u64]| game.unpack(&G::Key::from_words(key));
    let successors = |key: &[u64], visit: Visit| {
        let position = open(key);
        game.moves_shared(&position, &mut |mv| visit(game.key(&game.play(&position, mv)).as_ref()))
    };
    let count =
        |key: &[u64], depth, lines: &mut u64| count(game, &open(key), depth, context, lines);
    let lines = share(game.key(position).as_ref(), depth, context, &successors, &count);
    match game.fault() {
        Some(fault) => Err(fault.into()),
        None if context.stopped() => Err(Failure::Interrupted),
        None => Ok(lines),
    }
}

type Visit<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>;

/// Shows the key after each move from a key.
type Successors<'a> = &'a dyn Fn(&[u64], Visit) -> ControlFlow<()>;

/// Adds up the lines of some length from a key.
type Count<'a> = &'a (dyn Fn(&[u64], u32, &mut u64) -> ControlFlow<()> + Sync);

/// Divides the lines from a key into tasks, and counts those on all threads.
fn share(
    key: &[u64],
    mut depth: u32,
    context: &Context,
    successors: Successors,
    count: Count,
) -> u64 {
    let (mut tasks, words) = (key.to_vec(), key.len());
    while depth > 1
        && (1..TASKS).contains(&(tasks.len() / words))
        && let Some(next) = divide(&tasks, words, successors)
    {
        (tasks, depth) = (next, depth - 1);
    }

    let (taken, lines) = (AtomicUsize::new(0), AtomicU64::new(0));
    let work = || {
        while let Some(task) = tasks.chunks(words).nth(taken.fetch_add(1, Relaxed)) {
            let mut own = 0;
            if count(task, depth, &mut own).is_break() {
                break;
            }
            context.report(Progress::new(Phase::Searching, lines.fetch_add(own, Relaxed) + own));
        }
    };
    let threads = context.threads.min(tasks.len() / words);
    if depth > SHALLOW {
        on_large_stacks(threads, DEEP_STACK, &work);
    } else {
        on_threads(threads, &work);
    }
    lines.into_inner()
}

/// The keys one ply on, end to end, unless they are too many.
fn divide(tasks: &[u64], words: usize, successors: Successors) -> Option<Vec<u64>> {
    let mut next = Vec::new();
    let mut add = |key: &[u64]| {
        next.extend_from_slice(key);
        if next.len() > MAX_TASKS * words { Break(()) } else { Continue(()) }
    };
    let fits = tasks.chunks(words).all(|task| successors(task, &mut add).is_continue());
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
