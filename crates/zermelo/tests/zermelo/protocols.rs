//! `gtp` and `uci`, line by line. `python/tests/test_protocols.py` has real clients drive them.

use crate::common::run;

/// Sends each command, and compares the responses.
#[track_caller]
fn converse(args: &[&str], dialogue: &[(&str, &str)]) {
    let script: String = dialogue.iter().map(|(command, _)| format!("{command}\r\n")).collect();
    let (status, output, errors) = run(&[&["gtp"], args].concat(), script.as_bytes());
    let found: Vec<_> = output.split_terminator("\n\n").map(str::trim_end).collect();
    let expected: Vec<_> = dialogue.iter().map(|it| it.1).filter(|it| !it.is_empty()).collect();
    assert_eq!((status, found), (0, expected), "{errors}");
}

fn uci(script: &str) -> Vec<String> {
    let (status, output, errors) = run(&["uci", "--threads", "1"], script.as_bytes());
    assert_eq!((status, errors.as_str()), (0, ""));
    output.lines().map(String::from).collect()
}

#[test]
fn gtp_keeps_the_protocols_form_and_refuses_in_its_words() {
    converse(
        &["go:3x3"],
        &[
            ("\u{feff}7\tprotocol_version # which?", "=7 2"),
            ("  # only a comment", ""),
            ("known_command genmove", "= true"),
            ("known_command fly", "= false"),
            ("8 fly", "?8 unknown command"),
            ("boardsize 20", "? unacceptable size"),
            ("boardsize three", "? syntax error"),
            ("komi nan", "? syntax error"),
            ("time_left b nan 0", "? syntax error"),
            ("undo", "? cannot undo"),
            ("play red a1", "? syntax error"),
            ("play B B2", "="),
            ("play white b2", "? illegal move"),
            ("play white a1a2", "? illegal move"),
            ("quit", "="),
            ("name", ""),
        ],
    );
}

#[test]
fn go_takes_moves_out_of_turn_a_fractional_komi_and_play_after_two_passes() {
    converse(
        &["go"],
        &[
            ("boardsize 3", "="),
            ("set_free_handicap b1 b2", "="),
            ("undo", "? cannot undo"),
            ("play b b3", "="),
            ("komi 2.5", "="),
            ("final_score", "= B+6.5"),
            ("play w pass", "="),
            ("play b PASS", "="),
            ("play w a2", "="),
            ("all_legal w", "= A3 C3 C2 A1 C1"),
            // Black has three stones and three points, and White one stone.
            ("final_score", "= B+2.5"),
            ("undo", "="),
            ("komi -0.5", "="),
            ("final_score", "= B+9.5"),
            ("set_free_handicap a1 a3", "? board not empty"),
        ],
    );
}

#[test]
fn gtp_plays_the_only_winning_move_and_resigns_only_a_finished_game() {
    converse(
        &["tictactoe", "--time", "600"],
        &[
            ("boardsize 3", "="),
            ("boardsize 4", "? unacceptable size"),
            ("play b a1", "="),
            ("play b b1", "="),
            ("play w a2", "="),
            ("play w b2", "="),
            ("final_score", "? cannot score"),
            ("zermelo-solve w", "= Proved: W+, in 1 ply.\nc2"),
            ("reg_genmove w", "= c2"),
            ("genmove b", "= c1"),
            ("genmove w", "= resign"),
            ("final_score", "= B+"),
        ],
    );
}

#[test]
fn go_repeats_a_board_only_to_win() {
    // On two points each stone takes the other, and White's only other move is to pass.
    let moves = ["play w a1", "play b b1", "play w pass", "play b pass"].map(|it| (it, "="));
    let ends = [("reg_genmove w", "= A1"), ("komi -3", "="), ("genmove w", "= pass")];
    converse(&["go:2x1", "--time", "600"], &[&moves[..], &ends].concat());
}

#[test]
fn gtp_resizes_othello_and_a_rule_file() {
    let opening = [("boardsize 4", "="), ("all_legal b", "= b1 a2 d3 c4")];
    converse(&["othello"], &opening);
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/rules/reversi.toml");
    converse(&[file], &[("boardsize 4", "="), ("play b e5", "? illegal move")]);
}

#[test]
fn an_interruption_ends_a_gtp_search_with_a_move() {
    let script = b"genmove b\n# interrupt\nboardsize 2\nzermelo-solve\n";
    let (status, output, errors) = run(&["gtp", "hex:11", "--time", "100000"], script);
    assert!(status == 0 && errors.starts_with("Not proved."), "{errors}");
    assert!(output.starts_with("= ") && output.contains("= Proved: B+"), "{output}");
}

#[test]
fn uci_writes_castling_promotion_and_en_passant_by_their_squares() {
    for (position, mate) in [
        ("fen 2rkr3/2p1p3/8/8/8/8/8/R3K3 w Q - 0 1\ngo depth 1 searchmoves e1c1", "e1c1"),
        ("fen 6bq/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", "f7f8n"),
        ("fen 5rrb/5pkp/5p1p/5P2/8/8/8/K4RR1 w - - 0 1 moves g1g2 g7g7", "(none)"),
        ("fen 7k/5K2/8/8/8/8/8/R7 w - - 0 1 moves a1h1", "(none)"),
        ("startpos moves f2f3 e7e5 g2g4", "d8h4"),
        ("startpos moves e2e4 a7a6 e4e5 d7d5\ngo depth 1 searchmoves e5d6", "e5d6"),
    ] {
        let lines = uci(&format!("position {position}\ngo mate 1\n"));
        let best = lines.iter().find_map(|line| line.strip_prefix("bestmove ")).unwrap();
        assert_eq!(best.split(' ').next(), Some(mate), "{lines:?}");
    }
}

#[test]
fn uci_skips_what_it_does_not_know_and_answers_during_a_search() {
    let lines = uci("fly\nsetoption name Wings value 2\ngo infinite\njoho isready\nstop\nstop\n");
    let lines: Vec<_> = lines.iter().filter(|line| !line.starts_with("info depth")).collect();
    assert_eq!(lines[..2], ["info string error: there is no option \"Wings\"", "readyok"]);
    assert!(lines.len() == 3 && lines[2].starts_with("bestmove "), "{lines:?}");
}

#[test]
fn uci_ends_an_endless_search_when_its_input_ends() {
    for go in ["go", "go infinite", "go ponder wtime 100000000", "go depth 900\nquit"] {
        let lines = uci(&format!("{go}\n"));
        assert!(lines.last().unwrap().starts_with("bestmove "), "{go}: {lines:?}");
    }
}
