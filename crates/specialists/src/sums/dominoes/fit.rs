//! Finds [`WEIGHTS`] by fitted value iteration, from seeded self-play.
//!
//! The target for a board is the average of two short greedy games from it, one begun by each side, so
//! that the worth of having the move cancels.

use fastrand::Rng;

use super::guess::{Moves, RUNS, Sides, select, shapes};
use super::tests::dominoes;
use super::walls::UNIT;
use super::*;

const ROUNDS: usize = 12;
const GAMES: usize = 1200;
const PLIES: usize = 4;
const COUNT: usize = WEIGHTS.len();

/// Many sums of windows are 0 on every board, so small weights are preferred.
const RIDGE: f64 = 20.0;

fn moves(guesser: &Guesser, sides: &Sides) -> Moves {
    let mut moves = Moves::new();
    guesser.list(Scalar, sides, sides.contested(), &mut moves);
    select(&mut moves);
    moves
}

/// The guess after some greedy plies, or the exact value once nothing is contested.
fn played_out(guesser: &Guesser, sides: Sides, plies: usize) -> i32 {
    match sides.contested() {
        0 => UNIT * sides.leads()[0],
        _ if plies == 0 => guesser.mean(&sides),
        _ => -played_out(guesser, sides.after(moves(guesser, &sides)[0].start), plies - 1),
    }
}

#[test]
#[ignore = "it is needed only when the guess changes"]
fn the_weights_are_the_best_fit() {
    let (context, mut random, shapes) = (Context::new(1, 64 << 20), Rng::with_seed(1), shapes());
    let games: Vec<_> = (0..36).map(|it| dominoes(5 + it % 6, 5 + it / 6, &context)).collect();
    let mut weights = [0; COUNT];
    for _ in 0..ROUNDS {
        let guesser = Guesser::new(&weights);
        // The normal equations, with their right-hand sides in the last column.
        let mut sums = [[0.0; COUNT + 1]; COUNT];
        for game in games.iter().cycle().take(GAMES) {
            let boards = game.boards.each_ref();
            let mut sides = Sides { boards, empty: boards.map(|it| it.frame().all) };
            // Of a hundred moves by each side, so many are random.
            let errors = [[5, 50], [50, 5], [25, 25], [10, 10]][random.usize(..4)];
            for errors in errors.into_iter().cycle() {
                let mut row = [0; COUNT + 1];
                row[..RUNS].copy_from_slice(&sides.leads());
                sides.windows(|window| row[shapes[window].0] += i32::from(shapes[window].1));
                row[COUNT] = played_out(&guesser, sides, PLIES)
                    - played_out(&guesser, sides.passed(), PLIES);
                for (sums, &factor) in sums.iter_mut().zip(&row) {
                    sums.iter_mut().zip(row).for_each(|(sum, it)| *sum += f64::from(factor * it));
                }
                let moves = moves(&guesser, &sides);
                let choices = if random.u32(..100) < errors { moves.len() } else { 1 };
                let Some(mv) = random.choice(moves.iter().take(choices)) else { break };
                sides = sides.after(mv.start);
            }
        }
        // Gauss and Seidel's iteration.
        let mut fit = [0.0; COUNT];
        for index in (0..COUNT).cycle().take(1_000_000) {
            let sums = &sums[index];
            let fitted: f64 = sums.iter().zip(fit).map(|(sum, weight)| sum * weight).sum();
            fit[index] += (sums[COUNT] / 2.0 - fitted - RIDGE * fit[index]) / (sums[index] + RIDGE);
        }
        weights = fit.map(|weight| weight.round() as i8);
    }
    assert_eq!(weights, WEIGHTS);
}
