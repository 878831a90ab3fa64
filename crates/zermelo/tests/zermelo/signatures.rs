//! On one thread and at a fixed `--memory`, a search enters the same positions on every machine and
//! instruction set. So its count signs it: a refactor leaves these alone, and a change to the search,
//! to a game's knowledge or to its weights must update them.

use assert_cmd::Command;
use serde_json::Value;

const SIGNATURES: [(&[&str], u64); 12] = [
    (&["connect4", "--moves", "44444"], 3_368_481),
    (&["othello:6x6", "--position", "...OOX/.X.OO./..XOOO/..XXXX/...O../...O.. X"], 272_492),
    (&["othello", "--position", OTHELLO], 1_886_316),
    (&["mnk:5x5,k=4"], 4_538),
    (&["hex:6", "--moves", "a1", "--weak"], 652),
    (&["havannah:3"], 20_280),
    (&["kalah:5,seeds=3"], 76_704),
    (&["domineering:5x5"], 717),
    (&["chess", "--depth", "5"], 31_236),
    (&["checkers", "--depth", "9"], 25_828),
    (&["morris:3", "--depth", "40"], 10_852),
    (&["connect4:4x4", "--algorithm", "alphabeta"], 72_271),
];

const OTHELLO: &str = ".OX...../O.OXX.../XOXXXX../XXOXOXXX/XX.OXOXX/.XXXOOXO/.X.XXOO./...OOOOO X";

#[test]
fn each_search_enters_its_own_number_of_positions() {
    for simd in ["on", "off"] {
        let counts = SIGNATURES.map(|(args, _)| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_zermelo"));
            command.arg("solve").args(args).args(["--json", "--threads", "1", "--memory", "64M"]);
            let run = command.env("ZERMELO_SIMD", simd).assert().success();
            let report: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
            (args, report["nodes"].as_u64().unwrap())
        });
        assert_eq!(counts, SIGNATURES, "ZERMELO_SIMD={simd}");
    }
}
