use zermelo_core::{Game, Notation};

use super::MorrisRules;

fn lines(game: &MorrisRules, position: &super::Position, depth: u32) -> u64 {
    let further = |mv| lines(game, &game.play(position, mv), depth - 1);
    if depth == 0 { 1 } else { game.legal_moves(position).into_iter().map(further).sum() }
}

fn moves(game: &MorrisRules, position: &str) -> Vec<String> {
    let position = game.read_position(position).unwrap();
    game.legal_moves(&position).into_iter().map(|mv| game.write_move(&position, mv)).collect()
}

#[test]
fn the_first_mill_comes_at_ply_five_and_takes_either_stone() {
    // Each of 16 lines is filled in 6 orders, beside 21·20 replies, and then has a second capture.
    let game = MorrisRules::new(9, true);
    assert_eq!(lines(&game, &game.start(), 5), 24 * 23 * 22 * 21 * 20 + 16 * 6 * 21 * 20);
    let game = MorrisRules::new(6, false);
    assert_eq!(lines(&game, &game.start(), 5), 16 * 15 * 14 * 13 * 12 + 8 * 6 * 13 * 12);
}

#[test]
fn a_stone_in_a_mill_is_taken_only_when_all_are_and_a_double_mill_takes_one() {
    let game = MorrisRules::new(9, true);
    let from_a7 = |position| -> Vec<String> {
        moves(&game, position).into_iter().filter(|mv| mv.starts_with("a7")).collect()
    };
    assert_eq!(from_a7(".XX/OOO/O../X...../.../.../X.. X 1,1"), ["a7xc5"]);
    assert_eq!(from_a7(".XX/OOO/.../X...../.../.../X.. X 1,1"), ["a7xb6", "a7xd6", "a7xf6"]);
}

#[test]
fn three_stones_fly_only_where_the_rule_says_and_a_blocked_player_loses() {
    let position = "XXX/.O./.../O....O/.../.../O.. X";
    assert_eq!(moves(&MorrisRules::new(9, true), position).len(), 3 * 17);
    let game = MorrisRules::new(9, false);
    assert_eq!(game.score(&game.read_position(position).unwrap()), Some(-1));
}

#[test]
fn a_wrong_move_or_board_is_named() {
    let game = MorrisRules::new(9, true);
    for (list, cause) in [
        ("b1", "not a point"),
        ("a1 a1", "a1 is taken"),
        ("a1-a4", "a stone to place"),
        ("a1 b2 a4 b4 a7", "as in a7xb2"),
        ("a1 b2 a4 b4 a7xa1", "O has no stone on a1"),
        ("a1 b2xa1", "no mill"),
    ] {
        let error = game.play_list(game.start(), list).unwrap_err().message;
        assert!(error.contains(cause), "{error}");
    }
    for (text, cause) in [
        (".../.../.../.../.../.../... X 9,9", "row 4 from the top has 3 points, not 6"),
        ("X../.../.../....../.../.../... X 8,9", "X can't be to move"),
        ("X../.../.../....../.../.../... X 9,9", "X has 10 stones"),
        ("XXX/O../.../....../.../.../... X", "O has under three stones"),
    ] {
        let error = game.read_position(text).unwrap_err().message;
        assert!(error.contains(cause), "{error}");
    }
}
