//! Endgame libraries: against explored networks, published counts, kills and damage.

#[allow(dead_code)]
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::{BINARY, assert_has, json, run, text};
use serde_json::{Value, json};
use tempfile::TempDir;
use zermelo::{Game, Network, Outcome, Resources, Setup, SolveOptions};

fn path(folder: &TempDir) -> &str {
    folder.path().to_str().unwrap()
}

fn library(game: &str, material: &str) -> (TempDir, Value) {
    let folder = tempfile::tempdir().unwrap();
    let report = json(&["endgames", game, material, "--out", path(&folder)]);
    (folder, report)
}

pub fn contents(folder: &TempDir) -> BTreeMap<String, Vec<u8>> {
    let read = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect()
}

#[track_caller]
fn assert_fails(args: &[&str], status: i32, message: &str) {
    let (found, output, errors) = run(args, b"");
    assert!(found == status && output.is_empty() && errors.contains(message), "{found} {errors}");
}

/// Compares one in `step` of the positions of an explored network with a library: by a probe where
/// it holds them, and else by a search into it. Searches are slower, so only one in `searched` is
/// made. Gives how many there were of each.
fn agreements(game: &str, material: &str, from: &[&str], step: usize, searched: u32) -> [u32; 2] {
    let ((folder, _), explored) = (library(game, material), tempfile::tempdir().unwrap());
    text(&[&["map", game, "--method", "explored", "--out", path(&explored)], from].concat());
    let mut solver = Game::new(game).unwrap().solver(&Resources::default()).unwrap();
    solver.add_library(&folder).unwrap();
    let (mut stored, mut counts) = (Network::open(&folder).unwrap(), [0; 2]);
    for line in text(&["export", path(&explored), "--format", "jsonl"]).lines().step_by(step) {
        let truth: Value = serde_json::from_str(line).unwrap();
        let setup = Setup::position(truth["position"].as_str().unwrap());
        let probed = stored.probe(&setup);
        counts[usize::from(probed.is_err())] += 1;
        if let (Ok(row), true) = (probed, game.starts_with("morris")) {
            assert_eq!(json!(row), truth);
            continue;
        } else if counts[1] % searched != 0 {
            continue;
        }
        let found = json!(solver.solve(&setup, &SolveOptions::default()).unwrap());
        assert_eq!(found["score"], truth["score"], "{line}");
        assert!([&Value::Null, &truth["distance"]].contains(&&found["distance"]), "{line}");
        assert!(
            found["best"]
                .as_str()
                .is_none_or(|best| truth["moves"][best]["score"] == truth["score"])
        );
    }
    counts
}

#[test]
fn three_mens_morris_agrees_with_its_network_and_is_won_from_the_centre() {
    for game in ["morris:3", "morris:3,fly=true"] {
        assert!(agreements(game, "all", &[], 1, 1).iter().all(|&count| count > 100));
    }
    let (folder, _) = library("morris:3", "all");
    let solved = json(&["solve", "morris:3", "--library", path(&folder)]);
    assert_has(
        &solved,
        json!({"outcome": "win", "best": "b2", "distance": json(&["map", "morris:3"])["distance"]}),
    );
}

#[test]
fn an_ending_of_five_mens_morris_agrees_with_its_network_even_past_the_library() {
    let from = ["--position", "XO./.X./O..X/.O./... X 1,1"];
    assert!(agreements("morris:5", "4v4", &from, 97, 1)[0] > 1000);
    // Here play loops among positions that the library lacks.
    let from = ["--position", "XO./.X./O..X/.O./X.. X"];
    assert!(agreements("morris:5", "3v3", &from, 1999, 1)[1] > 3);
}

#[test]
#[ignore = "takes minutes"]
fn five_and_six_mens_morris_agree_with_their_networks() {
    assert!(agreements("morris:5", "all", &[], 3, 1000).iter().all(|&count| count > 1000));
    assert!(agreements("morris:6", "all", &[], 7, 1000).iter().all(|&count| count > 1000));
}

#[test]
fn five_and_six_mens_morris_are_draws() {
    for game in ["morris:5", "morris:6"] {
        let (folder, report) = library(game, "all");
        let solved = json(&["solve", game, "--library", path(&folder), "--all-moves"]);
        assert_has(&solved, json!({"outcome": "draw", "exact": true}));
        assert_eq!(solved["moves"].as_object().unwrap().len(), 16);
        let slices = report["slices"].as_array().unwrap().iter();
        let positions: u64 = slices.map(|slice| slice["positions"].as_u64().unwrap()).sum();
        assert_eq!(json(&["verify", path(&folder)])["positions"], positions);
    }
}

#[test]
fn three_against_three_has_every_placement_and_gassers_longest_win() {
    let (folder, report) = library("morris:9", "6");
    // 2 · C(24,3) · C(21,3) placements. Gasser: the mover wins 83%, and a loser lasts 26 plies.
    assert_has(
        &report["slices"][0],
        json!({"name": "3v3", "positions": 2 * 2024 * 1330, "longest": 25}),
    );
    assert_eq!((report["slices"][0]["wins"].as_f64().unwrap() / 53_838.4).round(), 83.0);
    let longest = &json(&["records", path(&folder)])["longest"];
    let position = longest["position"].as_str().unwrap();
    let solved =
        json(&["solve", "morris:9,fly=true", "--position", position, "--library", path(&folder)]);
    assert_eq!((&solved["distance"], solved["line"].as_array().unwrap().len()), (&json!(25), 25));
}

#[test]
fn kalah_agrees_with_its_network_and_four_pits_of_three_is_won_by_eight() {
    for game in ["kalah:3,seeds=2", "kalah:3,seeds=2,empty_capture=false"] {
        assert!(agreements(game, "7", &[], 1, 1).iter().all(|&count| count > 50));
    }
    let (folder, report) = library("kalah:4,seeds=3", "10");
    assert_has(&report["slices"][10], json!({"positions": 2 * 19_448, "longest": null}));
    assert_eq!(json(&["solve", "kalah:4,seeds=3", "--library", path(&folder)])["score"], 8);
    assert!(text(&["verify", path(&folder)]).contains("sound"));
}

/// Every image of a board of two rings, written as its 16 points in reading order.
fn images(board: &str) -> BTreeSet<String> {
    const TURN: [usize; 16] = [13, 6, 0, 10, 7, 3, 14, 11, 4, 1, 12, 8, 5, 15, 9, 2];
    const MIRROR: [usize; 16] = [2, 1, 0, 5, 4, 3, 9, 8, 7, 6, 12, 11, 10, 15, 14, 13];
    const INSIDE_OUT: [usize; 16] = [3, 4, 5, 0, 1, 2, 7, 6, 9, 8, 13, 14, 15, 10, 11, 12];
    let mut all = BTreeSet::from([board.to_owned()]);
    for order in [TURN, TURN, TURN, MIRROR, INSIDE_OUT] {
        let image = |board: &String| order.iter().map(|&point| &board[point..=point]).collect();
        all.extend(all.iter().map(image).collect::<Vec<String>>());
    }
    all
}

#[test]
fn zugzwangs_are_the_boards_that_probes_show_lost_for_both() {
    let (folder, _) = library("morris:5", "4v4");
    let (mut stored, mut boards) = (Network::open(&folder).unwrap(), BTreeMap::new());
    for row in text(&["export", path(&folder)]).lines().filter(|row| row.contains("first,loss")) {
        let [position, _, _, _, x, ..] = row.split(',').collect::<Vec<_>>()[..] else { panic!() };
        let other = stored.probe(&Setup::position(position.replace(" X", " O"))).unwrap();
        let plies = [x.parse().unwrap(), other.distance.unwrap_or(0)];
        if other.outcome == Outcome::Loss && !plies.contains(&0) {
            boards.extend(images(&position.replace('/', "")[..16]).into_iter().map(|b| (b, plies)));
        }
    }
    assert_eq!(json(&["records", path(&folder)])["zugzwangs"], boards.len());
    let [x, o] = *boards.values().next().unwrap();
    let alike = boards.values().filter(|&&plies| plies == [x, o] || plies == [o, x]).count();
    assert_eq!(
        json(&["records", path(&folder), "--lasting", &format!("{x},{o}")])["zugzwangs"],
        alike
    );
}

#[test]
fn killed_builds_resume_and_workers_share_a_job_with_the_same_files() {
    let ((whole, _), folder) = (library("morris:5", "all"), tempfile::tempdir().unwrap());
    let start = |threads| {
        let args = ["endgames", "morris:5", "all", "--out", path(&folder), "--threads", threads];
        Command::new(BINARY).args(args).stdout(Stdio::null()).spawn().unwrap()
    };
    for milliseconds in [3, 10, 25, 50] {
        let mut worker = start("2");
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        worker.kill().unwrap();
        worker.wait().unwrap();
    }
    assert!([start("1"), start("3")].iter_mut().all(|worker| worker.wait().unwrap().success()));
    assert!(contents(&folder) == contents(&whole));
}

/// A build that has so little memory that every slice goes through the disk.
fn in_parts<'a>(job: &[&'a str], folder: &'a TempDir) -> Vec<&'a str> {
    [&["endgames"], job, &["--out", path(folder), "--memory", "12M", "--threads", "2"]].concat()
}

/// Runs a command until a file in the folder of a slice's parts passes a test, and kills it.
pub fn kill_when(args: &[&str], parts: &Path, test: impl Fn(&Path) -> bool) {
    let mut worker = Command::new(BINARY).args(args).stdout(Stdio::null()).spawn().unwrap();
    let within = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    while !within(parts).flat_map(|part| within(&part.path())).any(|file| test(&file.path())) {
        assert!(worker.try_wait().unwrap().is_none(), "it ended before it could be killed");
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    worker.kill().unwrap();
    worker.wait().unwrap();
}

pub fn is_mail_from(round: u32) -> impl Fn(&Path) -> bool {
    move |file| {
        let name = file.file_name().unwrap().to_str().unwrap().strip_prefix("mail-");
        name.is_some_and(|name| name.split('-').next().unwrap().parse::<u32>().unwrap() >= round)
    }
}

#[test]
fn a_tiny_memory_gives_the_same_files() {
    for job in [&["chess", "KRvK"][..], &["morris:6", "4v4"], &["checkers", "KKvKM", "--outcomes"]]
    {
        let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        text(&[&["endgames"], job, &["--out", path(&whole)]].concat());
        text(&in_parts(job, &parts));
        assert!(contents(&parts) == contents(&whole), "{job:?}");
    }
}

#[test]
fn a_slice_in_parts_outlasts_kills_and_is_shared_by_three_workers() {
    let ((whole, _), folder) = (library("chess", "KPvK"), tempfile::tempdir().unwrap());
    let (args, parts) = (in_parts(&["chess", "KPvK"], &folder), folder.path().join("KPvK.parts"));
    let plan = json(&[&args[..], &["--dry-run"]].concat());
    assert!(plan["slices"][5]["parts"].as_u64() > Some(2) && plan["fits"] == true, "{plan}");
    kill_when(&args, &parts, |file| file.ends_with("data"));
    for round in [2, 9, 14, 15, 20] {
        kill_when(&args, &parts, is_mail_from(round));
    }
    // A slice that was begun again would lose this mark.
    fs::write(parts.join("mark"), "").unwrap();
    kill_when(&args, &parts, is_mail_from(25));
    assert!(parts.join("mark").exists());

    let start = || Command::new(BINARY).args(&args).stdout(Stdio::null()).spawn().unwrap();
    let mut workers = [start(), start(), start()];
    std::thread::sleep(std::time::Duration::from_millis(15));
    workers[0].kill().unwrap();
    assert_eq!(workers.map(|mut worker| worker.wait().unwrap().success())[1..], [true; 2]);
    text(&args);
    assert!(contents(&folder) == contents(&whole));
    assert_eq!(json(&["verify", path(&folder), "--memory", "16M"])["positions"], 1_952_808);
}

#[test]
fn parts_that_are_damaged_or_have_lost_mail_are_begun_again() {
    let (whole, _) = library("chess", "KPvK");
    for loses_mail in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let (args, parts) =
            (in_parts(&["chess", "KPvK"], &folder), folder.path().join("KPvK.parts"));
        kill_when(&args, &parts, is_mail_from(20));
        for part in fs::read_dir(&parts).unwrap().flatten().filter(|it| it.path().is_dir()) {
            for file in fs::read_dir(part.path()).unwrap().map(|file| file.unwrap().path()) {
                if loses_mail && is_mail_from(0)(&file) {
                    fs::remove_file(file).unwrap();
                } else if !loses_mail && file.ends_with("data") {
                    fs::write(&file, vec![0; fs::metadata(&file).unwrap().len() as usize]).unwrap();
                }
            }
        }
        let (status, _, notes) = crate::common::run(&args, b"");
        assert!(status == 0 && notes.contains("that slice is begun again"), "{notes}");
        assert!(contents(&folder) == contents(&whole));
    }
}

#[test]
fn outcomes_alone_agree_with_distances_and_still_give_moves_that_make_progress() {
    for (game, material, won) in [
        ("chess", "KRvK", "8/8/2R5/3k4/8/8/8/1K6 w"),
        ("checkers", "3", "B:WK1:BK31,K32"),
        ("morris:5", "3v3", ""),
    ] {
        let ((full, counts), folder) = (library(game, material), tempfile::tempdir().unwrap());
        let report = json(&["endgames", game, material, "--outcomes", "--out", path(&folder)]);
        for (found, due) in
            report["slices"].as_array().unwrap().iter().zip(counts["slices"].as_array().unwrap())
        {
            assert_has(found, json!({"wins": due["wins"], "draws": due["draws"], "longest": null}));
        }
        assert_eq!(json(&["verify", path(&folder)]), json(&["verify", path(&full)]));
        assert_fails(&["records", path(&folder)], 2, "no distances");
        let [rows, due] = [&folder, &full].map(|folder| text(&["export", path(folder)]));
        let outcome = |row: &str| {
            row.split_once(",\"{").map(|(row, _)| row.rsplit_once(',').unwrap().0.to_owned())
        };
        assert!(
            rows.lines().count() > 1000 && rows.lines().map(outcome).eq(due.lines().map(outcome))
        );

        // Each move is asked for afresh, and the game must still end.
        let longest = json(&["records", path(&full)])["longest"]["position"].clone();
        let position = if won.is_empty() { longest.as_str().unwrap() } else { won };
        let (game, mut moves) = (Game::new(game).unwrap(), String::new());
        for ply in 0.. {
            let mut solver = game.solver(&Resources::default()).unwrap();
            solver.add_library(if ply % 2 == 0 { &folder } else { &full }).unwrap();
            let setup = Setup::position(position).play(&moves);
            let solution = solver.solve(&setup, &SolveOptions::default()).unwrap();
            assert_eq!(solution.verdict.outcome, [Outcome::Win, Outcome::Loss][ply % 2]);
            let Some(best) = solution.best else { break };
            moves += &format!(" {best}");
            assert!(ply < 60, "{moves}");
        }
    }
}

#[test]
fn a_dry_run_holds_the_size_of_each_file() {
    for job in [
        &["chess", "3"][..],
        &["checkers", "3", "--outcomes"],
        &["morris:5", "4v4"],
        &["kalah", "6"],
    ] {
        let folder = tempfile::tempdir().unwrap();
        let args = [&["endgames"], job, &["--out", path(&folder)]].concat();
        let plan = json(&[&args[..], &["--dry-run"]].concat());
        text(&args);
        for slice in plan["slices"].as_array().unwrap() {
            let file = folder.path().join(format!("{}.slice", slice["name"].as_str().unwrap()));
            let [least, most] = [0, 1].map(|end| slice["disk_range"][end].as_u64().unwrap());
            assert!((least..=most).contains(&fs::metadata(&file).unwrap().len()), "{slice}");
        }
    }
}

#[test]
fn a_library_of_format_1_grows_and_those_of_format_2_still_open() {
    let sample = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name);
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(sample("format-1/chess")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let report = json(&["endgames", "chess", "KPvK", "--out", path(&folder)]);
    assert_has(&report["slices"][1], json!({"name": "KQvK", "built": false}));
    assert_has(&report["slices"][5], json!({"longest": 55, "wins": 124_960}));
    assert_eq!(json(&["verify", path(&folder)])["positions"], 1_952_808);

    for name in ["chess", "checkers-outcomes", "morris-outcomes"] {
        let folder = sample("format-2").join(name);
        assert!(json(&["verify", folder.to_str().unwrap()])["positions"].as_u64() > Some(1000));
    }
}

#[test]
fn a_missing_or_damaged_slice_is_named_and_building_again_mends_it() {
    let (folder, _) = library("morris:6", "3v4");
    let (name, four_each) = (path(&folder), "XO./XX./O..X/.OO/... X");
    assert_fails(&["probe", name, "--position", four_each], 1, "the slice 4v4 is missing");
    assert_fails(&["probe", name], 1, "solve --library");
    assert_fails(&["solve", "morris:6", "--library", name], 1, "is missing from");
    assert_fails(
        &["endgames", "morris:6", "5v4", "--only", "--out", name],
        1,
        "the slice 5v3 is missing",
    );
    let report = json(&["endgames", "morris:6", "4v4", "--only", "--out", name]);
    assert_eq!(report["slices"].as_array().unwrap().len(), 1);

    let (sound, file) = (contents(&folder), folder.path().join("4v4.slice"));
    let mut bytes = fs::read(&file).unwrap();
    bytes[100] ^= 1;
    fs::write(&file, bytes).unwrap();
    assert_fails(&["verify", name], 1, "4v4.slice\" is damaged");
    fs::remove_file(&file).unwrap();
    assert_fails(
        &["solve", "morris:6", "--position", four_each, "--library", name],
        1,
        "4v4.slice\" is missing",
    );
    let report = json(&["endgames", "morris:6", "4v4", "--out", name]);
    assert_eq!(
        [0, 1, 2].map(|slice| report["slices"][slice]["built"] == true),
        [false, false, true]
    );
    assert!(contents(&folder) == sound);
}

#[test]
fn a_wrong_or_oversized_request_is_refused_before_anything_is_written() {
    let ((other, _), empty) = (library("morris:3", "all"), tempfile::tempdir().unwrap());
    let name = path(&empty);
    assert_fails(&["endgames", "morris", "2v9", "--out", name], 2, "from 3v3 to 9v9");
    assert_fails(&["endgames", "hex", "4", "--out", name], 2, "no endgame slices");
    assert_fails(&["endgames", "kalah", "30", "--out", name, "--memory", "1G"], 1, "of memory");
    assert_fails(&["endgames", "checkers", "10", "--out", name, "--memory", "20M"], 1, "of memory");
    assert_fails(&["endgames", "checkers", "10", "--out", name], 1, "the disk is too full");
    assert_fails(
        &["endgames", "kalah", "3", "--outcomes", "--out", name],
        2,
        "leave out --outcomes",
    );
    assert_fails(
        &["endgames", "morris:3", "all", "--outcomes", "--out", path(&other)],
        2,
        "without --outcomes",
    );
    assert_fails(&["endgames", "morris:5", "all", "--out", path(&other)], 2, "holds another job");
    assert_fails(&["map", "morris:3", "--out", path(&other)], 2, "holds another job");
    let plan = json(&["endgames", "morris:6", "4v4", "--dry-run", "--out", name]);
    assert_has(&plan["slices"][2], json!({"name": "4v4", "needs": ["4v3"], "finished": false}));
    assert!(contents(&empty).is_empty());
}

#[test]
fn libraries_stored_in_format_1_still_open() {
    let sample = |name| format!("{}/tests/format-1/{name}", env!("CARGO_MANIFEST_DIR"));
    assert_eq!(json(&["solve", "morris:3", "--library", &sample("morris-3")])["best"], "b2");
    for name in ["morris-3", "morris-5", "kalah-2"] {
        assert!(json(&["verify", &sample(name)])["positions"].as_u64() > Some(0));
    }
}
