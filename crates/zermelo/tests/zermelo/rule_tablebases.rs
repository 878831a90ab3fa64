//! Tablebases and indexed networks of rule files, and networks on disk, through the command.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::common::{assert_has, json, json_lines, run, text};
use crate::endgames::{contents, is_mail_from, kill_when};
use crate::rule_files::{example, without_time};

fn path(folder: &tempfile::TempDir) -> &str {
    folder.path().to_str().unwrap()
}

#[track_caller]
fn assert_fails(args: &[&str], status: i32, message: &str) {
    let (found, _, errors) = run(args, b"");
    assert!(found == status && errors.contains(message), "{args:?}: {found} {errors}");
}

/// Every row of a folder, with every image.
fn rows(folder: &tempfile::TempDir) -> BTreeSet<String> {
    let rows = text(&["export", path(folder), "--format", "jsonl", "--expand-symmetry"]);
    rows.lines().map(String::from).collect()
}

#[test]
fn morris_as_a_rule_file_has_the_tablebase_of_the_built_in_game() {
    let [file, built_in] = [example("six-mens-morris"), "morris:6".into()].map(|game| {
        let folder = tempfile::tempdir().unwrap();
        let slices = json(&["endgames", &game, "4v3", "--out", path(&folder)])["slices"].take();
        let records = json(&["records", path(&folder)]);
        [slices, records["zugzwangs"].clone(), records["longest"]["distance"].clone()]
    });
    assert_eq!(file, built_in);
}

#[test]
fn a_tablebase_and_an_indexed_network_have_the_rows_of_the_explored_network() {
    let game = example("dodgem");
    let [explored, indexed, tablebase] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let maps = [("explored", &explored), ("indexed", &indexed)].map(|(method, out)| {
        without_time(json(&["map", &game, "--method", method, "--out", path(out)]))
    });
    assert_eq!(maps[0], maps[1]);
    assert_eq!(json(&["verify", path(&indexed)])["positions"], maps[0]["positions"]);
    assert_eq!(rows(&explored), rows(&indexed));

    let built = json(&["endgames", &game, "all", "--out", path(&tablebase)]);
    let slices = built["slices"].as_array().unwrap();
    let positions: u64 = slices.iter().map(|slice| slice["positions"].as_u64().unwrap()).sum();
    assert_eq!(json(&["verify", path(&tablebase)])["positions"], positions);
    let held = rows(&tablebase);
    assert_eq!(held.len() as u64, positions);
    // A slice such as 2v1 lists only the positions in which X has the two.
    let is_listed = |row: &&String| {
        let row: Value = serde_json::from_str(row).unwrap();
        let board = row["position"].as_str().unwrap().split(' ').next().unwrap();
        row["distance"] != 0 && board.matches('X').count() >= board.matches('O').count()
    };
    assert!(rows(&explored).iter().filter(is_listed).all(|row| held.contains(row)));
}

#[test]
fn a_search_ends_in_a_rule_files_tablebase_which_resumes_and_shows_damage() {
    let (game, folder) = (example("breakthrough:3x4,rows=1"), tempfile::tempdir().unwrap());
    let build = ["endgames", &game, "4", "--out", path(&folder)];
    let slices = json(&build)["slices"].take();
    assert_fails(&["probe", path(&folder)], 1, "the slice 3v3 is missing");
    let solve = |more: &[&str]| json(&[&["solve", &game, "--all-moves"], more].concat());
    let (plain, helped) = (solve(&[]), solve(&["--library", path(&folder)]));
    assert!(helped["method"].as_array().unwrap().contains(&json!("library")), "{helped}");
    for (name, expected) in plain["moves"].as_object().unwrap() {
        assert_eq!(helped["moves"][name]["outcome"], expected["outcome"], "{name}");
    }

    let file = folder.path().join("2v2.slice");
    let sound = std::fs::read(&file).unwrap();
    std::fs::write(&file, [&[!sound[0]], &sound[1..]].concat()).unwrap();
    assert_fails(&["verify", path(&folder)], 1, "2v2.slice");
    for (slice, before) in
        json(&build)["slices"].as_array().unwrap().iter().zip(slices.as_array().unwrap())
    {
        assert_has(slice, json!({"built": slice["name"] == "2v2", "wins": before["wins"]}));
    }
    assert_eq!(std::fs::read(&file).unwrap(), sound);
}

/// A player who steps out of a corner moves again, so there are no unmoves.
const EXTRA_TURNS: &str = "board = { size = '4x4' }
piece = [{ start = { X = 'a1 b1 d2 c3', O = 'a4 c4 d3' } }]
move = [
  { type = 'step', directions = 'orthogonal', from = 'corners', again = true },
  { type = 'step', directions = 'orthogonal' },
]
goal = [{ type = 'line', length = 3 }, { type = 'last-move' }]";

/// Unmoves are exact here, and many positions win at once.
const CAPTIVES: &str = "board = { size = '4x4' }
play = { captives = 'kept' }
piece = [
  { name = 'pawn', start = { X = 'b1', O = 'a4' }, promotes = 'far', becomes = 'gold' },
  { name = 'king', start = { X = 'a1', O = 'b4' } },
  { name = 'gold' },
]
move = [
  { type = 'place' },
  { type = 'step', piece = 'pawn', directions = 'forward', onto = ['empty', 'enemy'] },
  { type = 'step', piece = ['king', 'gold'], directions = 'orthogonal', onto = ['empty', 'enemy'] },
]
goal = [
  { type = 'count', when = 'enemy kings = 0' },
  { type = 'reach', piece = 'king', place = 'far', tested = 'turn' },
  { type = 'last-move' },
]";

fn write(folder: &tempfile::TempDir, name: &str, source: &str) -> String {
    let file = format!("{}/{name}.toml", path(folder));
    std::fs::write(&file, source).unwrap();
    file
}

#[test]
fn a_rule_files_slice_in_parts_outlasts_kills_and_is_shared_by_workers() {
    let files = tempfile::tempdir().unwrap();
    let (extra_turns, captives) =
        (write(&files, "turns", EXTRA_TURNS), write(&files, "captives", CAPTIVES));
    for job in [&[&extra_turns, "all"][..], &[&captives, "all", "--outcomes"]] {
        let [whole, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let report = json(&[&["endgames"], job, &["--out", path(&whole)]].concat());
        let limits = ["--out", path(&folder), "--memory", "13M", "--threads", "2"];
        let args = [&["endgames"], job, &limits].concat();
        let slice = json(&[&args[..], &["--dry-run"]].concat())["slices"][0].take();
        assert!(slice["parts"].as_u64() > Some(1), "{slice}");
        let parts = folder.path().join(format!("{}.parts", slice["name"].as_str().unwrap()));
        kill_when(&args, &parts, |file| file.ends_with("data"));
        for round in [0, 5, 9, 10] {
            kill_when(&args, &parts, is_mail_from(round));
        }
        std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| text(&args))).map(drop));
        assert!(contents(&folder) == contents(&whole), "{job:?}");
        assert_eq!(json(&["verify", path(&folder)])["positions"], report["slices"][0]["positions"]);
    }
}

#[test]
fn outcomes_alone_give_moves_that_make_progress_through_extra_turns() {
    let [files, full, outcomes] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let game = write(&files, "turns", EXTRA_TURNS);
    text(&["endgames", &game, "all", "--out", path(&full)]);
    text(&["endgames", &game, "all", "--outcomes", "--out", path(&outcomes)]);
    let longest = json(&["records", path(&full)])["longest"].take();
    let position = longest["position"].as_str().unwrap();
    let solved = json(&["solve", &game, "--position", position, "--library", path(&outcomes)]);
    assert_has(&solved, json!({"outcome": "win", "distance": null}));
    assert_eq!(json!(solved["line"].as_array().unwrap().len()), longest["distance"]);
}

#[test]
fn a_game_that_cannot_be_numbered_or_held_is_told_why() {
    for (name, why) in
        [("kalah", "pits"), ("reversi:4", "margin"), ("hex", "64 cells"), ("quarto", "8 kinds")]
    {
        assert_fails(&["endgames", &example(name), "all", "--dry-run"], 2, why);
        assert_fails(&["map", &example(name), "--method", "indexed"], 2, why);
    }
    let (game, folder) = (example("dobutsu"), tempfile::tempdir().unwrap());
    let plan = json(&["endgames", &game, "all", "--dry-run", "--memory", "64M"]);
    assert!(plan["slices"][0]["parts"].as_u64() > Some(100), "{plan}");
    assert_fails(
        &["endgames", &example("qubic"), "all", "--out", path(&folder), "--memory", "1G"],
        1,
        "of memory",
    );
    assert_fails(&["map", &game, "--method", "indexed", "--memory", "64M"], 1, "of memory");
}

#[test]
fn a_network_that_outgrows_its_memory_goes_to_disk_as_its_estimate_says() {
    let map = |more: &[&str]| json(&[&["map", "go:3x3", "--no-symmetry"], more].concat());
    let estimate = map(&["--memory", "16M", "--estimate"]);
    assert!(estimate["disk_low"].as_f64() > Some(0.0) && estimate["may_fit"] == true, "{estimate}");
    assert_eq!(without_time(map(&["--memory", "16M"])), without_time(map(&[])));
}

/// The numbering is part of the stored format.
#[test]
fn a_rule_files_slices_that_were_stored_in_format_1_still_open() {
    for name in ["endings", "indexed"] {
        let folder = format!("{}/tests/format-1/rules-{name}", env!("CARGO_MANIFEST_DIR"));
        let rows = json_lines(&text(&["export", &folder, "--format", "jsonl"]));
        assert!(json(&["verify", &folder])["positions"].as_u64() >= Some(rows.len() as u64));
        assert!(rows.len() > 100, "{name}");
    }
}
