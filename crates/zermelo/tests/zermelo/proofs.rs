//! Certificates and folders of work, through the command.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;
use zermelo::{Certificate, Game, Outcome, Resources, Setup, SolveOptions};

use crate::common::{BINARY, assert_has, json, json_lines, run, text};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

/// A draw of checkers on 6x6.
const ENDING: &str = "B:W17,18:B1,2";

/// A temporary folder, and a path in it.
fn place(name: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name).to_str().unwrap().to_owned();
    (folder, path)
}

#[track_caller]
fn assert_fails(args: &[&str], status: i32, cause: &str) {
    let (found, output, errors) = run(args, b"");
    assert!((found, &*output) == (status, "") && errors.contains(cause), "{found}: {errors}");
}

#[test]
fn certificates_prove_known_results() {
    let (_folder, file) = place("proof");
    let (gdl, pong) =
        (format!("{EXAMPLES}/gdl/tictactoe.kif"), format!("{EXAMPLES}/rules/pong-hau-ki.toml"));
    let mate_in_two = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
    for (args, expected) in [
        (&["tictactoe"][..], json!({"outcome": "draw", "score": 0})),
        (&["hex:3"], json!({"outcome": "win", "lower": 1, "upper": null})),
        (&["othello:4x4"], json!({"outcome": "loss", "score": -10})),
        (&["othello:4x4", "--weak"], json!({"outcome": "loss", "lower": null, "upper": -1})),
        (&["connect4:4x4"], json!({"outcome": "draw"})),
        (&["minimancala"], json!({"outcome": "draw"})),
        (&["chess", "--position", mate_in_two], json!({"outcome": "win"})),
        (&[&gdl], json!({"outcome": "draw", "game": "gdl"})),
        (&[&pong], json!({"outcome": "draw"})),
    ] {
        let solved = json(&[&["solve", "--proof", &file], args].concat());
        let verified = json(&["verify", &file]);
        assert_has(&verified, expected);
        assert_has(&solved["certificate"], json!({"positions": verified["positions"]}));
        assert_has(&verified, json!({"bytes": fs::metadata(&file).unwrap().len()}));
    }
}

#[test]
fn every_game_has_certificates_of_its_endings() {
    let files = fs::read_dir(format!("{EXAMPLES}/rules")).unwrap().map(|it| it.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|it| it == "toml"));
    let names = zermelo::games().into_iter().map(|game| game.name);
    let (_folder, file) = place("proof");
    let (mut resources, mut options, mut lacking) =
        (Resources::default(), SolveOptions::default(), vec![]);
    (resources.threads, options.weak, options.depth) = (Some(1), true, Some(3));
    for name in names.chain(files.map(|path| path.display().to_string())) {
        let (game, mut random) = (Game::open(&name).unwrap(), fastrand::Rng::with_seed(1));
        let (rules, mut certified) = (game.rules(), 0);
        for _ in 0..40 {
            let mut keys = vec![rules.start_key()];
            while keys.len() < 2000 {
                let mut key = keys[keys.len() - 1].clone();
                if rules.step_at_random(&mut key, 4096, &mut random) == 0 {
                    break;
                }
                keys.push(key);
            }
            for key in keys.iter().rev().take(4) {
                let setup = Setup::position(rules.position_text(key));
                options.proof = None;
                let outcome = game.solve(&setup, &options, &resources).unwrap().verdict.outcome;
                if outcome != Outcome::Unknown {
                    options.proof = Some(file.clone().into());
                    game.solve(&setup, &options, &resources).expect(&name);
                    let verified = Certificate::open(&file).unwrap().verify(&resources);
                    assert_eq!(verified.expect(&name).outcome, outcome, "{name}");
                    certified += 1;
                }
            }
            if certified >= 4 {
                break;
            }
        }
        lacking.extend((certified < 4).then_some(name));
    }
    assert_eq!(lacking, [""; 0]);
}

#[test]
fn an_export_has_just_the_positions_that_the_winner_can_face_and_wins_from_them() {
    let (_folder, file) = place("proof");
    text(&["solve", "mnk:4x3,k=3", "--proof", &file]);
    let rows = json_lines(&text(&["export", &file, "--format", "jsonl", "--expand-symmetry"]));
    let field = |row: &serde_json::Value, name| row[name].as_str().unwrap().to_owned();
    let best: BTreeMap<_, _> =
        rows.iter().map(|it| (field(it, "position"), field(it, "best"))).collect();
    let (game, mut faced, mut open) =
        (Game::new("mnk:4x3,k=3").unwrap(), BTreeSet::new(), vec![Setup::start()]);
    while let Some(setup) = open.pop() {
        let standing = game.standing(&setup).unwrap();
        let is_winner = standing.mover == zermelo::Player::First;
        match standing.score {
            Some(score) => assert!(!is_winner && score.as_integer() == Some(-1)),
            None if !is_winner => {
                open.extend(standing.moves.iter().map(|mv| setup.clone().play(mv)))
            }
            None if faced.insert(standing.position.clone()) => {
                open.push(setup.play(&best[&standing.position]))
            }
            None => {}
        }
    }
    assert_eq!(faced.len(), rows.len());
    assert!(json_lines(&text(&["export", &file])).len() < rows.len());
    assert_has(&json(&["probe", &file]), json!({"outcome": "win", "best": rows[0]["best"]}));
    assert_fails(&["probe", &file, "--moves", "a1 b2 d1"], 1, "not in the certificate");
    assert_fails(&["export", &file, "--side", "second"], 2, "no strategy for that side");
    assert_fails(&["export", &file, "--format", "dot"], 2, "jsonl");
}

#[test]
fn play_follows_a_certificate_with_no_time_to_think() {
    let (_folder, file) = place("proof");
    text(&["solve", "hex:4", "--proof", &file]);
    let solved = json(&["solve", "hex:4", "--library", &file]);
    assert_has(&solved, json!({"outcome": "win", "method": ["certificate"], "nodes": 1}));
    let (game, mut options) = (Game::new("hex:4").unwrap(), zermelo::PlayOptions::default());
    (options.libraries, options.time) = (vec![file.clone().into()], std::time::Duration::ZERO);
    for seed in 0..5 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut play = game.play(&Setup::start(), &options, &Resources::default()).unwrap();
        loop {
            assert_eq!(play.reply().unwrap().verdict.outcome, Outcome::Win);
            let Some(reply) = random.choice(play.legal_moves().unwrap()) else { break };
            play.play(&reply).unwrap();
        }
    }
    assert_fails(&["solve", "hex:3", "--library", &file], 2, "not of this game");
}

#[test]
fn a_changed_file_or_another_game_is_refused() {
    let (_folder, file) = place("proof");
    text(&["solve", "tictactoe", "--proof", &file]);
    text(&["verify", &file, "--game", "tictactoe"]);
    assert_fails(&["verify", &file, "--game", "hex:3"], 1, "not of this game");
    let bytes = fs::read(&file).unwrap();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        for damaged in [&changed[..], &bytes[..at]] {
            fs::write(&file, damaged).unwrap();
            assert_eq!(Certificate::open(&file).unwrap_err().kind(), zermelo::ErrorKind::Damaged);
        }
    }
    fs::write(&file, "my notes").unwrap();
    assert_fails(&["verify", &file], 1, "not a certificate");
    assert_fails(&["solve", "tictactoe", "--proof", &file], 2, "exists");
    fs::remove_file(&file).unwrap();
    assert_fails(&["solve", "connect4", "--depth", "1", "--proof", &file], 1, "not proved");
    assert_fails(&["solve", "connect4", "--batch", "-", "--proof", &file], 2, "one position");
    assert!(!Path::new(&file).exists());
}

#[test]
fn a_long_run_of_damage_in_a_journal_is_passed_over_within_the_memory() {
    let (_folder, work) = place("work");
    let solve =
        |moves| json(&["solve", "hex:4", "--moves", moves, "--work", &work, "--memory", "12M"]);
    let first = solve("a1");
    let journal = Path::new(&work).join("proof.journal");
    fs::write(&journal, [fs::read(&journal).unwrap(), vec![0; 5 << 20]].concat()).unwrap();
    let second = solve("b2");
    for (moves, found) in [("a1", first), ("b2", second)] {
        assert_has(&solve(moves), json!({"score": found["score"], "method": ["work"]}));
    }
}

#[test]
fn lines_end_in_a_library_which_is_checked_too() {
    let ((_folder, file), (_other, library)) = (place("proof"), place("library"));
    let (game, moved) = ("kalah:3,seeds=2", format!("{library}-moved"));
    text(&["endgames", game, "6", "--out", &library]);
    let score = json(&["solve", game])["score"].clone();
    text(&["solve", game, "--library", &library, "--proof", &file]);
    let verified = json(&["verify", &file]);
    assert!(verified["stored"].as_u64().unwrap() > 0 && verified["score"] == score, "{verified}");
    fs::rename(&library, &moved).unwrap();
    assert_fails(&["verify", &file], 1, "--library");
    text(&["verify", &file, "--library", &moved]);
    text(&["solve", game, "--library", &moved, "--library", &file]);
    let beside = Path::new(&file).with_file_name("library");
    fs::rename(&moved, &beside).unwrap();
    assert_eq!(json(&["probe", &file])["score"], score);
    fs::rename(&beside, &moved).unwrap();
    text(&["endgames", game, "2", "--out", &library]);
    assert_fails(&["verify", &file], 1, "no library has the score");
    let slice = Path::new(&moved).join("seeds-1.slice");
    fs::write(&slice, &fs::read(&slice).unwrap()[1..]).unwrap();
    assert_fails(&["verify", &file, "--library", &moved], 1, "damaged");
}

#[test]
fn a_proof_that_is_killed_ten_times_gives_the_same_answer() {
    let (_folder, work) = place("work");
    let args =
        ["solve", "connect4:6x5", "--threads", "1", "--work", &work, "--task-time", "0.000001"];
    let size = || fs::metadata(Path::new(&work).join("proof.journal")).map_or(0, |it| it.len());
    let whole = json(&args)["nodes"].as_u64().unwrap();
    let (bytes, mut random) = (size(), fastrand::Rng::with_seed(1));
    fs::remove_dir_all(&work).unwrap();
    for kill in 0..10 {
        let mut command = Command::new(BINARY);
        let mut child =
            command.args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let due = bytes * kill / 14 + random.u64(..bytes / 14);
        while size() < due && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let (status, output, _) = run(&[&args[..], &["--json"]].concat(), b"");
    let resumed = &json_lines(&output)[0];
    assert_has(resumed, json!({"outcome": "draw", "score": 0, "exact": true}));
    assert!(status == 0 && resumed["nodes"].as_u64().unwrap() < whole, "{whole}: {resumed}");
    assert_has(&json(&args), json!({"score": 0, "best": resumed["best"], "nodes": 0}));
    assert_fails(&["solve", "hex:3", "--work", &work], 2, "holds a proof of connect4:6x5");
}

#[test]
fn a_folder_keeps_a_batch() {
    let (_folder, work) = place("work");
    let scores = |more: &[&str]| {
        let args = [&["solve", "connect4:5x4", "--batch", "-"], more].concat();
        let rows = json_lines(&run(&args, b"1\n33\n2345\n1212121\n").1);
        let field = |name: &str| rows.iter().map(|row| row[name].clone()).collect::<Vec<_>>();
        ((field("score"), field("distance")), field("nodes"))
    };
    assert_eq!(scores(&["--work", &work]).0, scores(&[]).0);
    assert_eq!(scores(&["--work", &work]), (scores(&[]).0, vec![json!(0); 4]));
}

/// The score of the position and of each move, and with `distances` those too.
fn scores(solution: &serde_json::Value, distances: bool) -> Vec<serde_json::Value> {
    let all = [solution].into_iter().chain(solution["moves"].as_object().unwrap().values());
    all.map(|it| json!([it["score"], distances.then_some(&it["distance"])])).collect()
}

#[test]
fn with_loops_a_folder_keeps_each_position_that_is_solved() {
    for game in ["minimancala", "morris:3"] {
        let (_folder, work) = place("work");
        let (args, journal) = (["solve", game, "--all-moves"], format!("{work}/proof.journal"));
        let (plain, args) = (json(&args), [&args[..], &["--work", &work]].concat());
        assert_eq!(scores(&json(&args), true), scores(&plain, true));
        // A kill before the whole answer was kept loses nothing.
        let kept = fs::read_to_string(&journal).unwrap();
        fs::write(&journal, kept.trim_end().rsplit_once('\n').unwrap().0).unwrap();
        let resumed = json(&args);
        assert_eq!((scores(&resumed, true), &resumed["nodes"]), (scores(&plain, true), &json!(0)));
    }
}

#[test]
fn a_folder_keeps_the_slices_that_its_proof_builds_and_mends_them() {
    let (_folder, work) = place("work");
    let args = ["solve", "checkers:6x6", "--position", ENDING, "--work", &work];
    let (slices, expected) =
        (format!("{work}/endgames"), json!({"score": 0, "method": ["tablebase"]}));
    assert_has(&json(&args), expected.clone());
    let [damaged, sound] = ["KvK", "KKvK"].map(|name| format!("{slices}/{name}.slice"));
    let written = || fs::metadata(&sound).unwrap().modified().unwrap();
    let before = written();
    fs::write(&damaged, &fs::read(&damaged).unwrap()[1..]).unwrap();
    fs::write(format!("{work}/proof.journal"), "").unwrap();
    assert_has(&json(&args), expected);
    assert_eq!(written(), before);
    text(&["verify", &slices]);
}

#[test]
fn a_proof_that_ends_in_a_tablebase_divides_into_tasks_and_has_a_certificate() {
    for (game, material) in [("morris:3", "all"), ("kalah:3,seeds=2", "6")] {
        let ((_folder, work), (_other, library)) = (place("work"), place("library"));
        let (args, file) = (["solve", game, "--all-moves"], format!("{library}.proof"));
        text(&["endgames", game, material, "--out", &library]);
        let more = ["--library", &library, "--work", &work, "--proof", &file];
        let kept = json(&[&args[..], &more].concat());
        assert_eq!(scores(&kept, false), scores(&json(&args), false));
        assert_has(&kept, json!({"method": ["library", "alpha-beta", "work"], "distance": null}));
        assert_has(&json(&["verify", &file]), json!({"outcome": kept["outcome"]}));
    }
}

#[test]
fn a_fortress_ends_in_a_tablebase() {
    let ((_folder, file), (_other, library)) = (place("proof"), place("library"));
    text(&["endgames", "checkers:6x6", "3", "--out", &library]);
    text(&["solve", "checkers:6x6", "--position", ENDING, "--library", &library, "--proof", &file]);
    let verified = json(&["verify", &file]);
    assert!(verified["stored"].as_u64().unwrap() > 0 && verified["score"] == 0, "{verified}");
}

#[test]
fn a_proof_that_began_without_a_tablebase_goes_on_with_one() {
    let ((_kept, work), (_built, library)) = (place("work"), place("library"));
    let game = format!("{EXAMPLES}/rules/tictactoe.toml");
    json(&["endgames", &game, "3v3", "--out", &library]);
    let solve = ["solve", &game, "--moves", "b2 b1", "--work", &work];
    assert_eq!(json(&solve)["outcome"], "win");
    let again =
        json(&[&solve[..], &["--library", &library, "--all-moves", "--time", "60"]].concat());
    assert_eq!(
        (&again["outcome"], &again["moves"]["b3"]["outcome"]),
        (&json!("win"), &json!("draw"))
    );
}
