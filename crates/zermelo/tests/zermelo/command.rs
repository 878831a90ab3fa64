//! The command as a user meets it: flags, JSON fields, text, errors and exit statuses.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::common::{BINARY, assert_has, json, json_lines, run, text};
use assert_cmd::Command;
use serde_json::{Value, json};

#[test]
fn a_solution_is_told_from_the_side_to_move() {
    let report = json(&["solve", "tictactoe", "--position", "X.X/.O./O.X"]);
    assert_has(
        &report,
        json!({"outcome": "loss", "score": -1, "distance": 2, "fair": false, "exact": true, "mover": "second"}),
    );
    assert_eq!(report["line"].as_array().unwrap().len(), 2);
    assert_eq!(report["line"][0], report["best"]);
    assert!(
        report["nodes"].is_u64() && report["seconds"].is_f64() && report.get("estimate").is_none()
    );
}

#[test]
fn a_leaf_has_no_best_move() {
    let report = json(&["solve", "connect4", "--moves", "1212121", "--all-moves"]);
    assert_has(
        &report,
        json!({"outcome": "loss", "score": -18, "distance": 0, "best": null, "line": [], "moves": {}}),
    );
}

#[test]
fn all_moves_are_told_from_the_same_side_and_count_the_move() {
    let report = json(&["solve", "tictactoe", "--position", "XX./OO./...", "--all-moves"]);
    assert_has(&report["moves"]["c3"], json!({"outcome": "win", "score": 1, "distance": 1}));
    assert_has(&report["moves"]["c2"], json!({"outcome": "draw", "score": 0, "distance": null}));
    assert_has(&report["moves"]["a1"], json!({"outcome": "loss", "score": -1, "distance": 2}));
}

#[test]
fn a_weak_solve_gives_the_outcome_alone() {
    assert_has(
        &json(&["solve", "othello:4x4", "--weak"]),
        json!({"outcome": "loss", "score": null, "exact": true}),
    );
}

#[test]
fn a_limit_that_stops_the_proof_gives_an_estimate_and_says_so() {
    for limit in [["--depth", "4"], ["--time", "0.2"]] {
        let args = [&["solve", "othello"], &limit[..]].concat();
        let report = json(&args);
        assert_has(
            &report,
            json!({"outcome": "unknown", "score": null, "distance": null, "fair": null, "exact": false}),
        );
        assert!(report["estimate"].is_number() && report["best"].is_string(), "{report}");
        assert!(text(&args).starts_with("Not solved. This is an estimate, not a proof"));
    }
}

#[test]
fn a_limit_that_leaves_room_for_the_proof_changes_nothing() {
    for limit in [["--depth", "9"], ["--time", "600"]] {
        assert_has(
            &json(&[&["solve", "tictactoe"], &limit[..]].concat()),
            json!({"outcome": "draw", "exact": true}),
        );
    }
}

#[test]
fn text_leads_with_the_answer_and_then_the_board() {
    let expected = "X wins in 1 ply. Best move: c3.\n\n    a b c\n  3 X X .\n  2 O O .\n  1 . . .\n\nTo move  X\n";
    let output = text(&["solve", "tictactoe", "--moves", "a3 a2 b3 b2"]);
    assert!(output.starts_with(expected), "{output}");
    assert!(text(&["solve", "othello:4x4"]).starts_with("O wins by 10. Best move: "));
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause_and_place() {
    let cases: &[(&[&str], &str)] = &[
        (&["connect4", "--moves", "0"], r#"move 1 of "0": there is no column 0"#),
        (&["connect4", "--moves", "4444444"], r#"move 7 of "4444444": column 4 is full"#),
        (
            &["connect4", "--moves", "12121212"],
            r#"move 8 of "12121212": the game is already over (X has won)"#,
        ),
        (&["connect4", "--moves", "4453."], r#"move 5 of "4453.": "." is not a column"#),
        (&["connect4", "--moves", "44é"], r#"move 3 of "44é": "é" is not a column"#),
        (&["connect4:12x4", "--moves", "1112"], "divide the moves with spaces"),
        (
            &["connect4:4x4", "--position", "..../.X../..../.O.."],
            "column 2, row 3 from the bottom, floats",
        ),
        (&["connect4:4x4", "--position", "..../..../X.../O..."], "no order of play"),
        (&["connect4:4x4", "--position", "XO../XO../XO../XO.."], "both X and O have four"),
        (&["connect4:4x4", "--position", "..../..../..../X... X"], "it is O's turn"),
        (&["tictactoe", "--moves", "b2 B2"], r#"move 2 of "b2 B2": b2 is taken"#),
        (&["tictactoe", "--moves", "d1"], "off the board, which runs from a1 to c3"),
        (&["tictactoe", "--position", "XXX/.../..."], "it has 3 X and 0 O"),
        (&["tictactoe", "--position", "XXX/OOO/..."], "both X and O"),
        (&["tictactoe", "--position", "XXX/OO./O.."], "X has a winning row, but O has moved since"),
        (&["tictactoe", "--position", ".../..../..."], "row 2 from the top has 4 cells, not 3"),
        (&["tictactoe", "--position", ".../.Z./..."], "cell 2 of row 2 from the top is 'Z'"),
        (&["tictactoe", "--position", ".../..."], "needs 3 rows"),
        (
            &["othello", "--moves", "f5a1"],
            r#"move 2 of "f5a1": a1 flips nothing; O can play f4, d6, f6"#,
        ),
        (&["othello", "--moves", "pass"], "X may not pass"),
        (&["othello:4x4", "--position", "..../.OX./.X../...."], "c3 is empty"),
        (&["hex:3", "--moves", "b2 swap"], "without the swap rule"),
        (&["conect4"], "did you mean connect4?"),
        (&["reversi"], "did you mean othello?"),
        (&["connect4:100x100"], "100x100 is out of range"),
        (&["toads:51"], "the size 51 is out of range"),
        (&["connect4:0x6"], "out of range"),
        (&["hex:99999999999999999999"], "out of range"),
        (&["othello:5x5"], "sides of 4, 6 or 8"),
        (&["mnk:3x3,k=4"], "k=4 is out of range"),
        (&["mnk:3x3,q=4"], r#"no option "q"; mnk takes k=3"#),
        (&["tictactoe", "--threads", "0"], "threads must number 1 to"),
        (&["tictactoe", "--memory", "lots"], "such as 512M"),
        (&["tictactoe", "--time", "-1"], "positive number of seconds"),
        (&["tictactoe", "--depth", "0"], "at least 1"),
        (&["tictactoe", "--batch", "no such file"], r#"can't open "no such file""#),
    ];
    for (args, message) in cases {
        let (status, output, errors) = run(&[&["solve"], *args].concat(), b"");
        assert_eq!((status, output.as_str()), (2, ""), "{args:?}: {errors}");
        assert!(errors.contains(message), "{args:?}: {errors}");
    }
    assert_eq!(run(&["cost", "--width", "40", "--height", "40"], b"").0, 2);
}

#[test]
fn too_little_memory_exits_with_1() {
    let (status, _, errors) = run(&["solve", "tictactoe", "--memory", "1K"], b"");
    assert!(status == 1 && errors.contains("needs 12M"), "{errors}");
}

#[test]
fn an_othello_record_reads_the_same_with_or_without_its_passes() {
    let board = |record: &str| {
        let output = text(&["solve", "othello", "--depth", "2", "--moves", record]);
        output[..output.find("Search").unwrap()].to_owned()
    };
    // After c1 Black has no move.
    let written = board("d3 c3 b3 b2 f5 a3 a1 c1 pass e3");
    for record in [
        "d3c3b3b2f5a3a1c1e3",
        "D3C3B3B2F5A3A1C1PASSE3",
        "D3C3B3B2F5A3A1C1PAE3",
        "1.d3 c3 2. b3 b2 3. f5 a3 4. a1 c1 5. -- e3",
    ] {
        assert_eq!(board(record), written, "{record}");
    }
    assert_eq!(
        json(&["solve", "othello", "--depth", "1", "--moves", "d3c3b3b2f5a3a1c1"])["best"],
        "pass"
    );
}

#[test]
fn a_position_may_begin_with_a_minus_sign() {
    let report = json(&["solve", "othello:4x4", "--position", "-----OX--XO----- X; B1:-10;"]);
    assert_eq!(report["score"], -10);
}

#[test]
fn a_batch_answers_in_order_and_goes_on_past_a_bad_line() {
    let input = "\u{feff}4455 18\r\n\r\n; a remark\r\n4444444\r\n 4 4 5 5 6 ; spaced \r\n......./......./......./......./OOO..../XXX.... X";
    let (status, output, errors) = run(&["solve", "connect4", "--batch", "-"], input.as_bytes());
    let lines = json_lines(&output);
    assert_eq!((status, lines.len()), (2, 4));
    assert_has(&lines[0], json!({"input": "4455 18", "score": 18}));
    assert_eq!(
        lines[1],
        json!({"input": "4444444", "error": r#"line 4: move 7 of "4444444": column 4 is full"#})
    );
    assert_has(&lines[2], json!({"score": -18}));
    assert_has(&lines[3], json!({"best": "4", "distance": 1}));
    assert!(errors.contains("standard input, line 4: move 7"), "{errors}");
}

#[test]
fn the_scalar_path_searches_the_same_nodes() {
    for args in [["connect4:6x5", "--moves", "3434"], ["othello:4x6", "--moves", ""]] {
        let report = |simd| {
            let output = Command::new(BINARY)
                .args(["solve", "--json", "--threads", "1"])
                .args(args)
                .env("ZERMELO_SIMD", simd)
                .unwrap();
            let report: Value = serde_json::from_slice(&output.stdout).unwrap();
            ["score", "nodes", "line"].map(|field| report[field].clone())
        };
        assert_eq!(report("off"), report("on"));
    }
}

#[test]
fn perft_games_and_cost_have_their_fields() {
    assert_eq!(json(&["perft", "othello", "3", "--moves", "f5"])["nodes"], 61);
    assert_eq!(json(&["perft", "hex:3", "0"])["nodes"], 1);
    assert_has(
        &json(&["cost", "--width", "3", "--height", "4", "--order", "best"]),
        json!({"negamax": 81, "alphabeta": 17}),
    );
    let listing = text(&["games"]);
    for game in json(&["games"])["games"].as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        assert!(listing.contains(&format!("\n{name}: ")));
        assert!(json(&["perft", name, "1"])["nodes"].as_u64().unwrap() > 0);
    }
}

/// A batch that reads from a pipe, and a way to send it lines and wait for one answer.
fn dialogue(args: &[&str]) -> (Child, impl FnMut(&str) -> Value + use<>) {
    let mut command = std::process::Command::new(BINARY);
    command.arg("solve").args(args).args(["--batch", "-"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let ask = move |lines: &str| {
        let _ = input.write_all(lines.as_bytes());
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    (child, ask)
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut command = std::process::Command::new(BINARY);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command.arg("games").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_bounds_proved_so_far() {
    let (mut child, mut ask) = dialogue(&["connect4:9x9"]);
    assert_eq!(ask("4455\n5\n")["distance"], 3);
    std::thread::sleep(std::time::Duration::from_millis(500));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).unwrap();
    let report = ask("");
    assert_has(&report, json!({"exact": false, "outcome": "unknown"}));
    let [lower, upper] = ["lower", "upper"].map(|bound| report["bounds"][bound].as_i64().unwrap());
    assert!(-40 < lower && lower < upper && upper < 40, "{report}");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn peak_memory_stays_within_its_cap_and_a_small_job_stays_small() {
    for (args, line, score, megabytes) in
        [(&["tictactoe"][..], "b2\n", 0, 32), (&["connect4", "--memory", "40M"], "444\n", -1, 40)]
    {
        let (mut child, mut ask) = dialogue(args);
        assert_eq!(ask(line)["score"], score);
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        assert!(
            peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() < megabytes << 10,
            "{args:?}: {peak}"
        );
        drop(ask);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_wrong_move_in_a_record_is_named_with_its_own_line() {
    let file = "[Event \"A\"]\n\n1. e4 *\n\n[Event \"B\"]\n\n1. e4 e5\n2. Nf3 {a\nb} Ke5 *\n";
    let (status, _, errors) =
        run(&["solve", "chess", "--batch", "-", "--depth", "1"], file.as_bytes());
    assert_eq!(status, 2);
    assert!(errors.contains(r#"standard input, line 9: move 4, "Ke5": "#), "{errors}");
}

#[test]
fn an_input_that_is_too_large_for_the_memory_is_refused_by_its_size() {
    let expression = format!("1{}", " ".repeat(2 << 20));
    let record = format!("(;SZ[3]C[{}])", "a".repeat(2 << 20));
    for (command, input) in [("value", &expression), ("go-endgame", &record)] {
        let errors = |memory| run(&[command, "-", "--memory", memory], input.as_bytes()).2;
        assert!(errors("16M").contains("at most 1M; for a larger one, raise --memory"));
        assert!(!errors("64M").contains("too large"));
    }
}

#[test]
fn a_vast_file_that_begins_wrongly_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    for (name, cause) in [("vast.efg", "EFG 2 R"), ("vast.json", "invalid JSON")] {
        let path = folder.path().join(name);
        std::fs::write(&path, "word ".repeat(1 << 16)).unwrap();
        std::fs::File::options().write(true).open(&path).unwrap().set_len(400 << 20).unwrap();
        let (status, _, errors) = run(&["solve", path.to_str().unwrap(), "--memory", "64M"], b"");
        assert!(status == 2 && errors.contains(cause), "{errors}");
    }
}
