//! Recovers the principal variation, which is best play, from a proved value.
//!
//! The transposition table holds no moves. To find one that keeps the value, every move is tested in turn on a
//! budget that grows, so the cost follows the easiest proof, which is usually still in the table.

use zermelo_core::{Bounds, Player, Value};

use crate::alphabeta::Halt;
use crate::clock::SearchClock;
use crate::limits::{MAX_MOVES, UNLIMITED};
use crate::stack::SearchStack;

/// Enough for an ending that is nearly forced.
const FIRST_BUDGET: u64 = 16;

/// The moves after the first may always take this much effort.
const MIN_EFFORT: u64 = 1 << 24;

/// The places in the stack of the end of the line so far, and of the two positions after it.
const END: usize = 0;
const NEXT: usize = 1;
const AFTER: usize = 2;

/// Answers whether the value of the position with a key reaches a target, within a budget.
pub type Test<'a> = &'a mut dyn FnMut(&[u64], Value, u64) -> Result<Value, Halt>;

/// How much of best play is wanted.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// The first of the best moves, which is the same in every run.
    FirstBest,
    /// Any move that keeps the bounds, within about this much work.
    Move(u64),
    /// A move, and then as many more as about this much work finds.
    Line(u64),
}

/// Play that keeps the value of the position with this key within `bounds`. Its first move is
/// `preferred`, if that is as easy to prove as any.
pub fn recover(
    stack: &mut dyn SearchStack,
    test: Test,
    clock: &SearchClock,
    key: &[u64],
    mut bounds: Bounds,
    extent: Extent,
    mut preferred: Option<&str>,
) -> Vec<String> {
    let (budget, mut end) = match extent {
        Extent::FirstBest => (UNLIMITED, UNLIMITED),
        Extent::Move(work) => (FIRST_BUDGET, clock.work().saturating_add(work)),
        Extent::Line(_) => (FIRST_BUDGET, UNLIMITED),
    };
    let (mut line, mut moves, mut status) = (Vec::new(), Vec::new(), stack.set(END, key));
    let mut key = Vec::with_capacity(key.len());
    while status.score.is_none() {
        let (mover, count) = (status.turn, stack.list(END, 0, usize::MAX).count);
        moves.clear();
        moves.extend(0..count);
        if bounds.exact().is_none() {
            // Many moves may pass, so try first those that look best over the opponent's reply.
            let promises: Vec<i32> =
                (0..count).map(|mv| promise(stack, mover, mv, count)).collect();
            moves.sort_by_key(|&mv| -promises[mv]);
        }
        if let Some(name) = preferred.take()
            && let Some(index) = moves.iter().position(|&mv| stack.name(END, mv) == name)
        {
            moves[..=index].rotate_right(1);
        }
        let keeps = |mv, budget| {
            let same = stack.play(END, mv, NEXT).turn == mover;
            let target = if same { bounds.lower } else { 1 - bounds.lower };
            key.clear();
            stack.push_key(NEXT, &mut key);
            Ok((test(&key, target, budget)? >= target) == same)
        };
        let Ok(Some(mv)) = keeping_move(keeps, clock, &mut moves, budget, end) else { break };
        line.push(stack.name(END, mv));
        let Extent::Line(effort) = extent else { break };
        end = end.min(clock.work().saturating_add(effort.max(MIN_EFFORT)));
        status = stack.play(END, mv, END);
        bounds = status.seen_by(mover, bounds);
    }
    line
}

/// One of the legal `moves` that `keeps` the value, as a test within a budget shows.
fn keeping_move(
    mut keeps: impl FnMut(usize, u64) -> Result<bool, Halt>,
    clock: &SearchClock,
    moves: &mut Vec<usize>,
    mut budget: u64,
    end: u64,
) -> Result<Option<usize>, Halt> {
    let mut index = 0;
    // Some move keeps the value, so the last one left needs no test.
    while moves.len() > 1 {
        if index == moves.len() {
            if clock.work() >= end || clock.is_over() {
                return Err(Halt::Paused);
            }
            (budget, index) = (budget.saturating_mul(4), 0);
        }
        match keeps(moves[index], budget) {
            Ok(true) => return Ok(Some(moves[index])),
            Ok(false) => drop(moves.remove(index)),
            Err(Halt::Paused) => index += 1,
            Err(Halt::Stopped) => return Err(Halt::Stopped),
        }
    }
    Ok(moves.pop())
}

/// How good one of the `count` moves looks, counting a win at once for either side.
fn promise(stack: &mut dyn SearchStack, mover: Player, mv: usize, count: usize) -> i32 {
    let next = stack.play(END, mv, NEXT);
    let mut worst = next.seen_by(mover, stack.appraise(NEXT, next));
    if next.turn != mover {
        for reply in count..count + stack.list(NEXT, count, MAX_MOVES).count {
            let after = stack.play(NEXT, reply, AFTER);
            if after.score.is_some() {
                worst = worst.min(after.seen_by(mover, stack.appraise(AFTER, after)));
            }
        }
    }
    worst
}
