//! Makes the weights of `patterns` from nothing, by self-play.
//!
//! Each game is solved exactly near its end. Earlier positions take their values from a short search
//! and from those that follow them (Sutton's TD(λ)), so each round carries the truth further back.
//! The weights are fitted by least squares, as a curve over the number of empty squares. The result
//! depends only on the board and the number of games.

use fastrand::Rng;
use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{Game, OrderingScratch};

use super::lookahead::{BEYOND, Lookahead};
use super::patterns::{DISC, Patterns, STAGES, WINDOW};
use super::{Board, PASS, Position, endgame};
use crate::bits::Bits;

/// Positions with this many empty squares or fewer are solved, and none below the second is kept.
const SOLVED: [u32; 2] = [10, 4];

const DEPTH: u32 = 4;

/// Each round plays this part of the games, and gives this weight to what follows a position.
const ROUNDS: [(usize, f32); 6] =
    [(32, 0.95), (32, 0.9), (16, 0.85), (8, 0.8), (4, 0.75), (2, 0.7)];

/// The numbers of empty squares at which a weight's curve may bend.
const KNOTS: [f32; 5] = [4.0, 12.0, 21.0, 32.0, 60.0];

/// Games are played in this many runs, each with its own seed.
const RUNS: usize = 8;

#[derive(Clone, Copy)]
struct Example {
    position: Position,
    /// In discs.
    value: f32,
}

/// A weight's value at each knot, above a part that is common to all; and for each, the sum of the
/// squares of its steps.
#[derive(Clone, Copy, Default)]
struct Curve {
    parts: [f32; KNOTS.len() + 1],
    steps: [f32; KNOTS.len() + 1],
}

/// The parts of a curve that count at a number of empty squares, and by how much.
fn blend(empty: f32) -> [(usize, f32); 3] {
    let below = KNOTS.iter().rposition(|&knot| knot < empty).unwrap_or(0);
    let along = (empty - KNOTS[below]) / (KNOTS[below + 1] - KNOTS[below]);
    [(below, 1.0 - along), (below + 1, along), (KNOTS.len(), 1.0)]
}

impl Curve {
    fn at(&self, blend: [(usize, f32); 3]) -> f32 {
        blend.iter().map(|&(part, share)| share * self.parts[part]).sum()
    }
}

/// The file of weights for a square board. `tell` hears the error of each round, in discs.
pub fn train(side: u32, games: usize, tell: impl Fn(f32)) -> Vec<u8> {
    let board = Board::new(side, side);
    let mut patterns = Patterns::new(board.grid, Vec::new().into());
    let twins = patterns.twins(board.grid);
    let (mut curves, mut last) = (vec![Curve::default(); twins.len()], Vec::new());
    let mut random = Rng::with_seed(1);
    for (part, trust) in ROUNDS {
        patterns.weights = write(&board, &curves, &twins).into();
        let (board, patterns) = (&board, &patterns);
        let fresh: Vec<Example> = std::thread::scope(|scope| {
            let start =
                |seed| scope.spawn(move || run(board, patterns, games / part / RUNS, trust, seed));
            let runs: Vec<_> = (0..RUNS).map(|_| start(random.u64(..))).collect();
            runs.into_iter().flat_map(|run| run.join().expect("a run ends")).collect()
        });
        let mut examples = std::mem::replace(&mut last, fresh);
        examples.extend(&last);
        curves.iter_mut().for_each(|curve| curve.steps = curve.steps.map(|sum| sum / 4.0));
        let mut error = 0.0;
        for rate in [1.0, 0.6, 0.3] {
            random.shuffle(&mut examples);
            error = fit(board, patterns, &examples, &twins, &mut curves, rate);
        }
        tell(error);
    }
    write(&board, &curves, &twins)
}

fn write(board: &Board, curves: &[Curve], twins: &[usize]) -> Vec<u8> {
    let (mut file, mut least) = (Vec::new(), SOLVED[1]);
    for most in STAGES.map(|most| most.min(board.squares.count() - 4)) {
        if least <= most {
            let blend = blend((least + most) as f32 / 2.0);
            let byte = |&twin: &usize| (curves[twin].at(blend) * DISC as f32).round() as i8 as u8;
            file.extend(twins.iter().map(byte));
        }
        least = most + 1;
    }
    file.resize(file.len() + WINDOW, 0);
    file
}

/// One pass of gradient descent, with steps that shrink as in AdaGrad. It gives the mean error.
fn fit(
    board: &Board,
    patterns: &Patterns,
    examples: &[Example],
    twins: &[usize],
    curves: &mut [Curve],
    rate: f32,
) -> f32 {
    let mut errors = 0.0;
    for Example { position, value } in examples {
        let (empty, moves) = (board.empty(position).count(), board.playable(position).count());
        let reading = patterns.read(position.mine, position.theirs);
        let terms = patterns.terms(&reading, moves, empty).map(|term| twins[term]);
        let blend = blend(empty as f32);
        let error = value - terms.iter().map(|&term| curves[term].at(blend)).sum::<f32>();
        errors += f64::from(error.abs());
        for term in terms {
            let Curve { parts, steps } = &mut curves[term];
            for (part, share) in blend {
                let slope = share * error.clamp(-16.0, 16.0);
                steps[part] += slope * slope;
                parts[part] += 0.25 * rate * slope / (steps[part] + 200.0).sqrt();
            }
        }
    }
    (errors / examples.len() as f64) as f32
}

fn run(board: &Board, patterns: &Patterns, games: usize, trust: f32, seed: u64) -> Vec<Example> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = zermelo_core::simd::Avx2::detect() {
        return avx2.run(
            #[inline(always)]
            || run_with(avx2, board, patterns, games, trust, seed),
        );
    }
    run_with(Scalar, board, patterns, games, trust, seed)
}

#[inline(always)]
fn run_with<S: Simd>(
    simd: S,
    board: &Board,
    patterns: &Patterns,
    games: usize,
    trust: f32,
    seed: u64,
) -> Vec<Example> {
    let (mut random, mut examples, mut notes) =
        (Rng::with_seed(seed), Vec::new(), OrderingScratch::default());
    let mut ahead = Lookahead { board, patterns, simd, notes: &mut notes };
    for _ in 0..games {
        let opening = random.u32(4..board.squares.count() * 2 / 5);
        let (mut position, mut record) = (board.start(), Vec::new());
        while board.empty(&position).count() >= SOLVED[1] && !board.is_over(&position) {
            let (Position { mine, theirs, .. }, moves) = (position, board.playable(&position));
            let (empty, spot) = (board.empty(&position).count(), ahead.spot(mine, theirs));
            let is_opening = (mine | theirs).count() < 4 + opening;
            let any = random.choice(moves.cells().collect::<Vec<_>>()).map(|square| square as u8);
            let (value, mv, is_best) = match any {
                None if empty > SOLVED[0] => (0.0, PASS, true),
                _ if empty <= SOLVED[0] => {
                    (solve(board, simd, &position) as f32, any.unwrap_or(PASS), false)
                }
                Some(any) if is_opening && random.bool() => {
                    position = board.play(&position, any);
                    record.clear();
                    continue;
                }
                _ => {
                    let depth = if is_opening { 2 } else { DEPTH };
                    let (worth, best) = ahead.sorted(&spot, moves, None, depth, -BEYOND, BEYOND);
                    let mv = any.filter(|_| random.u32(..12) == 0).unwrap_or(best as u8);
                    (worth as f32 / DISC as f32, mv, mv == best as u8)
                }
            };
            record.push((Example { position, value }, mv == PASS, is_best));
            position = board.play(&position, mv);
        }
        let mut later = board.score(&position).map(|score| position.turn.view(score) as f32);
        for (mut example, passes, is_best) in record.into_iter().rev() {
            if let Some(later) = later.filter(|_| is_best) {
                let trust = if passes { 1.0 } else { trust };
                example.value = (1.0 - trust) * example.value - trust * later;
            }
            later = Some(example.value);
            examples.push(example);
        }
    }
    examples
}

#[inline(always)]
fn solve<S: Simd>(board: &Board, simd: S, position: &Position) -> i32 {
    let (mut lower, mut upper) = (-64, 64);
    while lower < upper {
        let target = (lower + upper + 1) >> 1;
        let discs = (position.mine, position.theirs);
        let (answer, _) = endgame::test(board, &simd, &mut [], discs, target);
        (lower, upper) = if answer >= target { (answer, upper) } else { (lower, answer) };
    }
    lower
}
