//! The examples' rules against figures from outside, by plain search and counting.

use std::collections::{HashMap, HashSet};

use zermelo_core::{Game, Player};

use crate::{EXAMPLES, RuleGame, after, moves, score};

type Position = <RuleGame as Game>::Position;
type Key = <RuleGame as Game>::Key;

pub fn example(name: &str) -> RuleGame {
    let (file, suffix) = name.split_at(name.find([':', ',']).unwrap_or(name.len()));
    let source = std::fs::read_to_string(format!("{EXAMPLES}/{file}.toml")).unwrap();
    RuleGame::read(&source, suffix).unwrap_or_else(|mistake| panic!("{name}: {mistake}"))
}

fn perft(game: &RuleGame, at: &Position, depth: u32) -> usize {
    let moves = game.legal_moves(at).into_iter();
    if depth == 1 {
        moves.len()
    } else {
        moves.map(|mv| perft(game, &game.play(at, mv), depth - 1)).sum()
    }
}

fn nimber(game: &RuleGame, at: &Position, known: &mut HashMap<Key, u32>) -> u32 {
    let key = game.key(&game.canonical(&game.with_turn(at, Player::First).unwrap()));
    if let Some(&value) = known.get(&key) {
        return value;
    }
    let options =
        game.legal_moves(at).into_iter().map(|mv| nimber(game, &game.play(at, mv), known));
    let value = options.fold(0u64, |all, value| all | 1 << value).trailing_ones();
    known.insert(key, value);
    value
}

#[test]
fn cram_has_its_published_nimbers() {
    for (size, value) in [("3x3", 0), ("3x4", 1), ("3x5", 1), ("3x6", 4), ("4x4", 0)] {
        let game = example(&format!("cram:{size}"));
        assert_eq!(nimber(&game, &game.start(), &mut HashMap::new()), value, "{size}");
    }
}

/// De Bono's count, without symmetry, is 2,296 × 8 for each mover, of which 15 × 8 are lost.
#[test]
fn the_l_game_has_2296_positions_for_each_mover() {
    let game = example("l-game");
    let (mut seen, mut open, mut ends) = (HashSet::new(), vec![game.start()], 0);
    while let Some(at) = open.pop() {
        ends += usize::from(game.score(&at).is_some());
        game.for_each_move(&at, |mv| {
            let next = game.with_turn(&game.play(&at, mv), Player::First).unwrap();
            for turn in [Player::First, Player::Second] {
                let next = game.with_turn(&next, turn).unwrap();
                let next = game.canonical(&next);
                open.extend(seen.insert(game.key(&next)).then_some(next));
            }
        });
    }
    assert_eq!((seen.len(), ends), (2 * 2296, 2 * 15));
}

#[test]
fn the_first_moves_have_their_known_numbers() {
    for (name, depth, lines) in [
        ("amazons", 1, 2176),
        ("pentago", 1, 288),
        ("lines-of-action", 2, 1244),
        ("dobutsu", 2, 5 + 4 + 4 + 4),
        ("quarto", 2, 16 * 16 * 15),
        ("quixo", 1, 44),
        ("brandubh", 1, 40),
        ("gobblet-gobblers", 1, 27),
    ] {
        let game = example(name);
        assert_eq!(perft(&game, &game.start(), depth), lines, "{name}");
    }
}

#[test]
fn games_that_must_end_are_known_to() {
    let ending =
        "amazons atari-go cram dots-and-boxes hex konane nogo order-and-chaos pentago quarto qubic";
    ending.split(' ').for_each(|name| assert!(!example(name).may_loop(), "{name}"));
    ["amazons", "cram", "konane", "nogo"]
        .iter()
        .for_each(|it| assert!(example(it).last_move_wins()));
}

#[test]
fn the_king_of_brandubh_is_harder_to_take_at_the_throne() {
    let game = example("brandubh:5");
    let is_taken = |position, mv| score(&game, &format!("{position} X"), mv) == Some(1);
    assert!(is_taken("...../Xk.../...../..X../.O...", "c2-c4"));
    assert!(is_taken(".k.../..X../...../...../.O...", "c4-c5"));
    assert!(!is_taken("...../.Xk../...../...X./.O...", "d2-d4"));
    assert!(is_taken("..X../.Xk../...../...X./.O...", "d2-d4"));
    assert!(!is_taken("...../..X../.Xk../...X./.O...", "d2-d3"));
    assert!(is_taken("...../..X../.Xk../..XX./.O...", "d2-d3"));
    assert_eq!(
        after(&game, ".k.../...../.O.../X..../..... X", "a2-a3"),
        ".k.../...../X..../...../..... O"
    );
    assert_eq!(
        after(&game, "...../...../.Ok../X..../..... X", "a2-a3"),
        "...../...../XOk../...../..... O"
    );
}

#[test]
fn konane_opens_with_two_stones_that_are_neighbours() {
    let game = example("konane");
    assert_eq!(moves(&game, ""), "xa1 xd4 xe5 xh8");
    assert_eq!(moves(&game, &after(&game, "", "xa1")), "xa2 xb1");
}

#[test]
fn a_gobbler_that_uncovers_a_line_loses_unless_it_covers_it_again() {
    let (game, position) = (example("gobblet-gobblers"), "(Ls)sm/.../... X");
    assert_eq!(score(&game, position, "a3-a1"), Some(-1));
    assert_eq!(score(&game, position, "a3-b3"), None);
}

#[test]
fn a_lion_on_the_far_row_wins_only_if_it_is_not_taken() {
    let (game, position) = (example("dobutsu"), ".g./L../..l/... X");
    assert_eq!(score(&game, position, "a3-a4"), None);
    assert_eq!(score(&game, position, "a3-a4 b4xa4"), Some(-1));
    assert_eq!(score(&game, position, "a3-a4 b4-b3"), Some(1));
}
