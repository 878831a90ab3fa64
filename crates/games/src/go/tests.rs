use std::collections::HashSet;

use zermelo_core::Notation;

use super::*;
use crate::testing::Network;

fn small(width: u32, height: u32) -> GoRules<u32> {
    GoRules::new(width, height, 0)
}

fn after<B: Bits>(game: &GoRules<B>, text: &str, moves: &str) -> Result<String, String> {
    let position = game.read_position(text).and_then(|position| game.play_list(position, moves));
    position.map(|position| game.write_position(&position)).map_err(|error| error.message)
}

#[test]
fn play_reaches_and_text_admits_tromps_legal_boards() {
    for (width, height, legal) in [(2, 2, 57), (2, 3, 489), (3, 3, 12_675)] {
        let game = small(width, height);
        let boards = Network::explore(&game).positions.into_iter();
        let boards: HashSet<_> = boards.map(|at| at.turn.order(at.mine, at.theirs)).collect();
        assert_eq!(boards.len(), legal);

        let text = |number: usize| -> String {
            (0..width * height).map(|n| ['.', 'X', 'O'][number / 3usize.pow(n) % 3]).collect()
        };
        let texts = (0..3usize.pow(width * height)).map(text);
        assert_eq!(texts.filter(|text| game.read_position(text).is_ok()).count(), legal);
    }
}

#[test]
fn black_wins_three_by_three_by_nine_less_the_komi() {
    for komi in [0, 2] {
        let game = GoRules::<u32>::new(3, 3, komi);
        let (network, margin) = (Network::explore(&game), Score::from(9 - komi));
        assert!(network.forces(Player::First, margin)[0]);
        assert!(!network.forces(Player::First, margin + 1)[0]);
    }
}

#[test]
fn a_ko_may_be_retaken_only_after_another_move() {
    let (game, board) = (small(4, 3), ".XO./XO.O/.XO.");
    let taken = ".XO./X.XO/.XO. O ko=b2";
    assert_eq!(after(&game, board, "c2").unwrap(), taken);
    assert!(after(&game, taken, "b2").unwrap_err().ends_with("b2 would retake the ko at once"));
    assert_eq!(after(&game, taken, "d1 pass b2").unwrap(), ".XO./XO.O/.XOO X ko=c2");
}

#[test]
fn a_capture_by_more_than_a_lone_stone_may_be_answered_at_once() {
    let game = small(5, 1);
    assert_eq!(after(&game, "O.XO. X", "b1").unwrap(), ".XXO. O");
    assert_eq!(after(&game, "O.XO. X", "b1 a1").unwrap(), "O..O. X");
}

#[test]
fn suicide_is_refused_unless_it_captures() {
    let game = small(3, 3);
    assert!(after(&game, ".O./O../...", "a3").unwrap_err().ends_with("a3 would be suicide"));
    assert!(after(&game, ".XO/OO./...", "a3").unwrap_err().ends_with("a3 would be suicide"));
    assert_eq!(after(&game, "OOO/O.O/OOO", "b2").unwrap(), ".../.X./... O");
}

#[test]
fn a_point_is_playable_exactly_when_its_stone_would_have_a_liberty() {
    let (game, mut random) = (GoRules::<u128>::new(9, 9, 0), fastrand::Rng::with_seed(1));
    let mut position = game.start();
    for _ in 0..5000 {
        let lives = |&point: &u32| {
            let next = game.play(&position, point as u16);
            (game.beside(game.spread(1 << point, next.theirs)) & game.empty(&next)).any()
        };
        let plain = u128::from_cells(game.empty(&position).cells().filter(lives));
        assert_eq!(game.playable(&position), plain, "{}", game.write_position(&position));
        let mv = random.choice(game.legal_moves(&position));
        position = mv.map_or(game.start(), |mv| game.play(&position, mv));
    }
}

#[test]
fn two_passes_in_a_row_end_the_game_and_shared_points_count_for_nobody() {
    let game = GoRules::<u32>::new(5, 2, 1);
    let score = |moves| {
        game.score(&game.play_list(game.read_position("..X.O/.XX.O").unwrap(), moves).unwrap())
    };
    assert_eq!(score("pass pass"), Some(6 - 2 - 1));
    assert_eq!(score("pass d1 pass"), None);
}

#[test]
fn columns_skip_the_letter_i() {
    let game = GoRules::<Wide>::new(19, 19, 0);
    let start = game.start();
    assert_eq!(game.read_move(&start, "J19"), Ok(8));
    assert_eq!(game.write_move(&start, 18 * 20 + 18), "t1");
    assert!(game.read_move(&start, "i1").unwrap_err().message.ends_with("has no column i"));
}

#[test]
fn impossible_positions_are_refused_with_their_cause() {
    let error = |text| after(&small(3, 3), text, "").unwrap_err();
    assert_eq!(error("XO./O../..."), "the group at a3 has no liberty");
    assert_eq!(error(".../.X./... O ko=a1"), "\"ko=a1\": O has no ko to retake there");
    assert_eq!(error(".../.../... passes=3"), "\"passes=3\": passes must be 0, 1 or 2");
}
