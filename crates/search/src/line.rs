//! Recovers best play from a proved value.
//!
//! The table holds no moves. To find one that keeps the value, every move is tested in turn on a
//! budget that grows, so the cost follows the easiest proof, which is usually still in the table.

use zermelo_core::{Bounds, Knowledge, Value};

use crate::alphabeta::Halt;
use crate::clock::SearchClock;
use crate::prover::{Prover, UNLIMITED};

/// Enough for an ending that is nearly forced.
const FIRST_BUDGET: u64 = 16;

/// The moves after the first may always take this much effort.
const MIN_EFFORT: u64 = 1 << 24;

/// Play that keeps the value of `position` within `bounds`. The first move may take about
/// `first_effort`, and the rest, if they are wanted, about `effort`.
pub fn best_line<G: Knowledge>(
    game: &G,
    prover: &mut Prover<G>,
    clock: &SearchClock,
    position: &G::Position,
    mut bounds: Bounds,
    (first_effort, effort): (u64, Option<u64>),
) -> Vec<G::Move> {
    let mut end = prover.effort().saturating_add(first_effort);
    let (mut line, mut position) = (Vec::new(), position.clone());
    let mut moves = Vec::new();
    loop {
        moves.clear();
        game.for_each_move(&position, |mv| moves.push(mv));
        let Ok(Some(mv)) =
            keeping_move(game, prover, clock, &position, &mut moves, bounds, (FIRST_BUDGET, end))
        else {
            break;
        };
        line.push(mv);
        let Some(effort) = effort else { break };
        end = end.min(prover.effort().saturating_add(effort.max(MIN_EFFORT)));
        let next = game.play(&position, mv);
        bounds = game.carry(bounds, &position, &next);
        position = next;
    }
    line
}

/// The first move that keeps the value of `position` within `bounds`.
pub fn first_best<G: Knowledge>(
    game: &G,
    prover: &mut Prover<G>,
    clock: &SearchClock,
    position: &G::Position,
    bounds: Bounds,
) -> Option<G::Move> {
    let mut moves = game.legal_moves(position);
    keeping_move(game, prover, clock, position, &mut moves, bounds, (UNLIMITED, UNLIMITED)).ok()?
}

/// One of the legal `moves` whose value is at least `bounds.lower`, or none at a leaf.
fn keeping_move<G: Knowledge>(
    game: &G,
    prover: &mut Prover<G>,
    clock: &SearchClock,
    position: &G::Position,
    moves: &mut Vec<G::Move>,
    bounds: Bounds,
    (mut budget, end): (u64, u64),
) -> Result<Option<G::Move>, Halt> {
    if bounds.exact().is_none() {
        // Many moves may pass, so try first those that look best over the opponent's reply.
        moves.sort_by_cached_key(|&mv| -promise(game, position, mv));
    }
    let mut index = 0;
    // Some move keeps the value, so the last one left needs no test.
    while moves.len() > 1 {
        if index == moves.len() {
            if prover.effort() >= end {
                return Err(Halt::Paused);
            }
            (budget, index) = (budget.saturating_mul(4), 0);
        }
        let next = game.play(position, moves[index]);
        let same = game.turn(&next) == game.turn(position);
        let target: Value = if same { bounds.lower } else { 1 - bounds.lower };
        match prover.test(game, clock, &next, target, budget) {
            Ok(answer) if (answer >= target) == same => return Ok(Some(moves[index])),
            Ok(_) => drop(moves.remove(index)),
            Err(Halt::Paused) => index += 1,
            Err(Halt::Stopped) => return Err(Halt::Stopped),
        }
    }
    Ok(moves.pop())
}

/// How good a move looks, counting a win at once for either side.
fn promise<G: Knowledge>(game: &G, position: &G::Position, mv: G::Move) -> i32 {
    let look = |at: &G::Position| game.carry(crate::horizon::appraise(game, at), at, position);
    let next = game.play(position, mv);
    let mut worst = look(&next);
    if game.turn(&next) != game.turn(position) {
        game.for_each_move(&next, |reply| {
            let after = game.play(&next, reply);
            if game.score(&after).is_some() {
                worst = worst.min(look(&after));
            }
        });
    }
    worst
}
