use fastrand::Rng;

use super::cut::Cut;
use super::guess::{Move, Moves};
use super::*;
use crate::sums::tests::domineering;

pub fn dominoes(width: i32, height: i32, context: &Context) -> Dominoes {
    let (outline, sides) = domineering(width, height).outline();
    Dominoes::new(&outline, &sides, context).unwrap()
}

/// What the proof of the bound needs: no piece overlaps another or parts a flat domino, and each has
/// its own value.
fn check(game: &Dominoes, cut: &Cut) {
    let (frame, mut loose) = (cut.board.frame(), cut.empty);
    for piece in &cut.pieces {
        assert_eq!(piece.squares & !loose, 0);
        loose ^= piece.squares;
        let sides = frame.east(piece.squares) | frame.west(piece.squares);
        assert_eq!(sides & cut.empty & !piece.squares, 0);
        assert_eq!(band::value_of(&game.values, frame, piece.squares, &mut 0), Some(piece.value));
        assert_eq!(game.pieces.walls.mean(&game.values, piece.value), Some(piece.mean));
    }
    assert_eq!(loose & frame.west(loose), 0);
}

#[test]
fn a_cut_keeps_all_the_opponents_moves_through_a_game() {
    let (context, mut random) = (Context::new(1, 64 << 20), Rng::with_seed(1));
    for (width, height) in [(8, 8), (9, 9), (11, 11), (16, 7), (3, 14), (1, 9)] {
        let game = dominoes(width, height, &context);
        let mut divider = game.pieces.divider(Scalar, &game.values);
        for board in game.boards.iter().cycle().take(8) {
            let (frame, mut cut, mut next) = (board.frame(), Cut::new(board), Cut::new(board));
            let mut empty = frame.all & (random.u128(..) | random.u128(..) | random.u128(..));
            let mut seams = Cut::first_seams(&mut divider, board, empty);
            loop {
                cut.along(&mut divider, empty, seams);
                check(&game, &cut);
                let dominoes = board.lattice.upright_pairs().chain(board.lattice.flat_pairs());
                let moves: Vec<u128> = dominoes.filter(|it| it & !empty == 0).collect();
                let Some(domino) = random.choice(moves) else { break };
                let changed = next.follow(&mut divider, &cut, domino);
                let before = next.mean();
                next.improve(&mut divider, changed);
                check(&game, &next);
                assert!(next.mean() >= before);
                (empty, seams) = (next.empty, next.seams());
            }
        }
    }
}

#[test]
fn the_gain_of_a_move_is_the_change_in_the_guess() {
    let (context, mut random) = (Context::new(1, 64 << 20), Rng::with_seed(1));
    for (width, height) in [(9, 9), (11, 11), (60, 2), (2, 60), (17, 4)] {
        let game = dominoes(width, height, &context);
        let (boards, guesser) = (game.boards.each_ref(), &game.guesser);
        let mut sides = Sides { boards, empty: boards.map(|it| it.frame().all) };
        loop {
            let (mut moves, mean) = (Moves::new(), guesser.mean(&sides));
            assert_eq!(guesser.mean(&sides.passed()), -mean);
            guesser.list(Scalar, &sides, sides.contested(), &mut moves);
            for &Move { start, gain } in &moves {
                assert_eq!(mean + gain, -guesser.mean(&sides.after(start)));
            }
            let Some(mv) = random.choice(moves.iter()) else { break };
            sides = sides.after(mv.start);
        }
    }
}

#[test]
fn a_division_that_is_stopped_ends_soon_and_is_not_remembered() {
    let context = Context::new(1, 64 << 20);
    let [mut stopped, fresh] = [(); 2].map(|()| dominoes(6, 10, &context));
    // Where runs are short, there are many ways to divide them.
    let squares = u128::from_cells((0..60).filter(|it| (it % 6 + it / 6 * 2) % 5 != 0));
    let mean =
        |game: &Dominoes| game.pieces.divider(Scalar, &game.values).mean(&game.boards[0], squares);
    stopped.values.job = Context { stop: Arc::new(true.into()), ..context.clone() };
    let rough = mean(&stopped);
    stopped.values.job = context.clone();
    assert!(rough < mean(&fresh));
    assert_eq!(mean(&stopped), mean(&fresh));
}
