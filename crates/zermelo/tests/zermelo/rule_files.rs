//! Rule files as users meet them: the examples' known results, the built-in games written as rules,
//! `check`, and stored networks.

#[allow(dead_code)]
use crate::common::{assert_has, json, json_lines, run, text};
use serde_json::{Value, json};
use zermelo::Game;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The path of an example, from `name:SIZE,KEY=VALUE`.
pub fn example(name: &str) -> String {
    let (file, suffix) = name.split_at(name.find([':', ',']).unwrap_or(name.len()));
    format!("{ROOT}/examples/rules/{file}.toml{suffix}")
}

pub fn without_time(mut report: Value) -> Value {
    report.as_object_mut().unwrap().retain(|key, _| !["seconds", "method"].contains(&&**key));
    report
}

/// The moves from the start that win.
fn winning_moves(name: &str) -> Vec<String> {
    let solution = json(&["solve", &example(name), "--all-moves"]);
    let moves = solution["moves"].as_object().unwrap().iter();
    moves.filter(|(_, mv)| mv["outcome"] == "win").map(|(name, _)| name.clone()).collect()
}

#[test]
fn the_examples_have_their_known_outcomes() {
    for (name, outcome) in [
        ("achi", "win"),
        ("hexapawn", "loss"),
        ("dodgem", "win"),
        ("dodgem:4", "draw"),
        ("fox-and-hounds", "loss"),
        ("nine-holes", "draw"),
        ("neutreeko", "draw"),
        ("tictactoe,line=lose", "draw"),
        // Y can't be drawn, so the first player wins by stealing a strategy, and loses to a swap.
        ("y:4", "win"),
        ("y:4,swap=true", "loss"),
        ("nogo:3x3", "win"),
        ("nogo:3x4", "loss"),
        ("qubic:3", "win"),
    ] {
        assert_eq!(json(&["solve", &example(name), "--weak"])["outcome"], outcome, "{name}");
    }
}

/// Those of Breakthrough and Y come from a minimax over OpenSpiel's rules.
#[test]
fn the_examples_have_their_known_networks() {
    for (name, expected) in [
        ("mu-torere", json!({"positions": 1180, "outcome": "draw"})),
        ("pong-hau-ki", json!({"positions": 56, "wins": 8, "draws": 44, "leaves": 4})),
        ("breakthrough:2x6", json!({"positions": 71_474, "outcome": "win"})),
        ("breakthrough:3x5,rows=1", json!({"positions": 51_608, "outcome": "win"})),
        ("y:4", json!({"positions": 16_505})),
        ("quixo:3", json!({"outcome": "win", "distance": 7})),
        ("l-game", json!({"positions": 2 * 8 * 2296, "outcome": "draw"})),
        ("dots-and-boxes:2x2", json!({"score": 2})),
        ("connect4:4x4", json!({"positions": 161_029, "outcome": "draw"})),
    ] {
        assert_has(&json(&["map", &example(name), "--no-symmetry"]), expected);
    }
    assert_eq!(json(&["perft", &example("breakthrough"), "3"])["nodes"], 11_132);
    // No capture can be chained sooner, so these plies are whole moves.
    assert_eq!(json(&["perft", &example("draughts"), "6"])["nodes"], 36_768);
}

#[test]
fn only_the_centre_wins_notakto() {
    assert_eq!(winning_moves("notakto"), ["b2"]);
}

/// It is the octal game .137, whose first zeros are at 4 and 8.
#[test]
fn the_second_player_wins_dawsons_chess_on_four_and_eight_files() {
    let wins = |&files: &u32| winning_moves(&format!("dawsons-chess:{files}x3")).is_empty();
    assert_eq!(Vec::from_iter((1..=9).filter(wins)), [4, 8]);
}

/// The values of strips, from *Winning Ways*.
#[test]
fn a_game_that_the_last_move_wins_has_values() {
    for (size, position, value) in
        [(1, ".", "*"), (2, "..", "0"), (2, "X.", "-1"), (3, "X..", "-1/2")]
    {
        let board = format!("game({:?}, \"{position} X\")", example(&format!("col:{size}x1")));
        assert_eq!(json(&["value", &board])["value"], value, "{position}");
    }
}

#[test]
fn amazons_as_a_rule_file_has_the_built_in_values() {
    let ours = format!("game({:?}, \"X../.../.O. X\")", example("amazons:3x3"));
    let [ours, theirs] = [&*ours, "amazons(\"X../.../.O.\")"].map(|it| json(&["value", it]));
    assert_eq!(ours["value"], theirs["value"]);
}

#[test]
fn tic_tac_toe_as_a_rule_file_is_the_built_in_game() {
    let file = example("tictactoe");
    let folders = [(), ()].map(|()| tempfile::tempdir().unwrap());
    let [built_in, ours] =
        [("tictactoe", &folders[0]), (&file, &folders[1])].map(|(game, folder)| {
            let folder = folder.path().to_str().unwrap();
            let map = json(&["map", game, "--method", "explored", "--out", folder]);
            let mut rows = json_lines(&text(&["export", folder, "--format", "jsonl"]));
            rows.sort_by_key(|row| row["position"].to_string());
            let solution = json(&["solve", game, "--moves", "b2b1", "--all-moves"]);
            let solved = ["outcome", "score", "distance", "moves"].map(|key| solution[key].clone());
            let others = [&["bid"][..], &["bid", "--mode", "own"], &["proper", "--game"]];
            let others = others.map(|command| without_time(json(&[command, &[game]].concat())));
            (
                ["positions", "green", "blue", "red", "plies"].map(|key| map[key].clone()),
                rows,
                solved,
                others,
            )
        });
    assert_eq!(ours.1.len(), 765);
    assert_eq!(ours, built_in);
}

#[test]
fn reversi_by_discs_puts_off_a_wipe_out_that_would_score_less() {
    // Wipe-outs come early here, while too many squares are empty for the ending's solver.
    let solve = ["solve", &example("reversi:6x4"), "--position", ".X..../XOO.../....../XXXXXX X"];
    for algorithm in ["tuned", "alphabeta"] {
        let report = json(&[&solve[..], &["--algorithm", algorithm]].concat());
        assert_has(&report, json!({"score": 16}));
    }
}

#[test]
fn built_in_games_written_as_rules_have_the_same_networks() {
    let inline = |rules: &str| format!("goal = [{{ type = 'last-move' }}]\n{rules}");
    let read = |name: &str| std::fs::read_to_string(example(name)).unwrap();
    let clobber = "board = { size = '3x3' }\npiece = { start = { X = 'dark', O = 'light' } }\n\
        move = { type = 'step', directions = 'orthogonal', onto = 'enemy' }";
    let mancala =
        "board = { shape = 'pits', size = 2, seeds = 2 }\nmove = { type = 'sow', skip = true }";
    for (built_in, source, suffix) in [
        ("hex:3,swap=true", read("hex"), ":3,swap=true"),
        ("clobber:3x3", inline(clobber), ""),
        ("minimancala", inline(mancala), ""),
        ("morris:3", read("achi"), ",stones=3"),
        ("othello:4x4", read("reversi"), ":4"),
        ("kalah:3,seeds=2", read("kalah"), ":3,seeds=2"),
    ] {
        let args = ["map", "--no-symmetry", "--json", "--", &format!("-{suffix}")];
        let (status, output, errors) = run(&args, source.as_bytes());
        assert_eq!(status, 0, "{errors}");
        let ours: Value = serde_json::from_str(&output).unwrap();
        let theirs = json(&["map", built_in, "--no-symmetry", "--method", "explored"]);
        // Not the leaves: the built-in Kalah ends by putting every seed in a store.
        for key in ["wins", "draws", "losses", "blue", "outcome"] {
            assert_eq!(ours[key], theirs[key], "{key} of {built_in}");
        }
    }
}

#[test]
fn morris_as_a_rule_file_has_the_built_in_lines_of_play() {
    for position in ["XX./O../.O../.../.O. X", "X.X/OOO/X.../.O./.X. X", "X.X/OOO/X.../.../... X"] {
        let hands = if position.starts_with("XX") { (3, 3) } else { (0, 0) };
        let ours = format!("{position} reserve={}/{}", hands.0, hands.1);
        let theirs = format!("{position} {},{}", hands.0, hands.1);
        assert_eq!(
            json(&["perft", &example("six-mens-morris,fly=true"), "4", "--position", &ours])["nodes"],
            json(&["perft", "morris:6,fly=true", "4", "--position", &theirs])["nodes"],
        );
    }
}

#[test]
fn check_warns_of_each_rule_that_never_fires() {
    let source = "[parameters]\nspare = 1\noff = false\n[board]\nsize = 3\n\
        [[move]]\ntype = 'place'\n[[move]]\ntype = 'jump'\nname = 'leap'\nfrom = 'centre'\n\
        [[move]]\ntype = 'step'\nwhen = '$off'\n[[capture]]\ntype = 'enclose'\nlength = 2\n\
        [[goal]]\ntype = 'line'\nlength = 3\n[[goal]]\ntype = 'line'\nlength = 4\n";
    let (status, output, _) = run(&["check", "-", "--json", "--games", "50"], source.as_bytes());
    let check: Value = serde_json::from_str(&output).unwrap();
    let lines = check["warnings"].as_array().unwrap().iter().map(|warning| &warning["line"]);
    assert_eq!(
        (status, Vec::from_iter(lines)),
        (0, [2, 8, 15, 21].map(Value::from).iter().collect())
    );
    assert_eq!(check["warnings"][1]["message"], "the move \"leap\" was never legal");
    assert_has(&check, json!({"games": 50, "symmetries": 8, "unfinished": 0}));
}

/// Random play wins tic-tac-toe for X in 737 games of 1,260.
#[test]
fn check_plays_any_game_at_random() {
    for game in ["tictactoe", &example("tictactoe")] {
        let check = json(&["check", game]);
        assert_has(&check, json!({"games": 1000, "shortest": 5, "longest": 9, "warnings": []}));
        assert!((520..650).contains(&check["first_wins"].as_u64().unwrap()), "{check}");
    }
    assert!(text(&["check", &example("hexapawn")]).contains("3 O O O\n  2 . . .\n  1 X X X"));
}

#[test]
fn a_mistake_names_the_file_and_the_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my game, v2.toml");
    std::fs::write(&path, "[board]\nsize = 3\n[[move]]\ntype = \"plaice\"\n").unwrap();
    let (status, _, errors) = run(&["solve", &format!("{}:4x4", path.display())], b"");
    assert_eq!(status, 2);
    assert!(errors.contains("v2.toml\": line 4: type: \"plaice\" is unknown; did you mean place?"));
}

#[test]
fn text_is_told_apart_by_its_content() {
    let read = |path: &str| std::fs::read_to_string(format!("{ROOT}/examples/{path}")).unwrap();
    for (source, name) in [
        (format!("\u{feff}{}", read("rules/y.toml")), "rules:5,swap=false"),
        (read("gdl/tictactoe.kif"), "gdl"),
        (r#" {"start": "a", "positions": {"a": {"score": 1}}}"#.into(), "graph"),
        (r#"EFG 2 R "" {"" ""} t "" 1 "" {3 -3}"#.into(), "efg"),
    ] {
        assert_eq!(Game::from_text(source).unwrap().name(), name);
    }
    assert!(Game::from_text(example("y")).is_err());
}

/// Between them these use every field of a key. They must open for ever.
#[test]
fn networks_of_rule_files_stored_in_format_1_still_open() {
    let folder = |name| format!("{ROOT}/crates/zermelo/tests/format-1/rules-{name}");
    let (cells, pits) = (folder("cells"), folder("pits"));
    assert_eq!(json(&["verify", &cells])["positions"], 2828);
    assert_eq!(
        json(&["probe", &cells, "--moves", "a1 swap a2 a3xa2"])["position"],
        "../O./.. X reserve=1/1 captured=0/1 moves=4 quiet=0"
    );
    assert_eq!(json(&["verify", &pits])["positions"], 23);
    assert_eq!(json(&["probe", &pits])["score"], json(&["solve", "kalah:2,seeds=2"])["score"]);
}
