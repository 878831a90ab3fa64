//! Games in GDL, read and played.

mod agreement;
mod plain;
mod refusals;

use std::path::PathBuf;

use zermelo_core::{Game, Notation, Player};
use zermelo_gdl::Gdl;

const TICTACTOE: &str = include_str!("../../../../examples/gdl/tictactoe.kif");
const CONNECT4: &str = include_str!("../../../../examples/gdl/connect4-5x4.kif");

/// The keys, turns and scores along the line of first moves.
fn first_line(text: &str) -> Vec<(Vec<u64>, Player, Option<i64>)> {
    let game = read(text).unwrap();
    let next = |at: &_| Some(game.play(at, *game.legal_moves(at).first()?));
    let line = std::iter::successors(Some(game.start()), next);
    line.map(|at| (game.key(&at).as_ref().to_vec(), game.turn(&at), game.score(&at))).collect()
}

fn read(text: &str) -> Result<Gdl, zermelo_core::BadInput> {
    Gdl::read(text, &zermelo_core::Lease::unlimited()).map_err(|error| match error {
        zermelo_core::text::ReadError::Bad(cause) => cause,
        other => panic!("{other}"),
    })
}

#[test]
fn how_a_file_is_saved_and_ordered_changes_no_key() {
    let mut backwards: Vec<&str> = TICTACTOE.lines().collect();
    backwards.reverse();
    for text in [
        format!("\u{feff}{}\u{1a}", TICTACTOE.replace('\n', " \r\n")),
        TICTACTOE.replace('\n', "\r").replace(' ', "\t"),
        TICTACTOE.to_uppercase().replace('(', "( "),
        TICTACTOE.replace("noop", "(look on)").replace("terminal", "(terminal)"),
        backwards.join("\n"),
    ] {
        assert_eq!(first_line(&text), first_line(TICTACTOE), "{text}");
    }
}

#[test]
fn a_forced_move_is_the_turn_of_the_role_that_does_not_wait() {
    let unmarked =
        TICTACTOE.replace("(init (control x))", "(init (control x)) (init (control none))");
    for text in [TICTACTOE, &unmarked.replace("noop", "wait")] {
        let game = read(text).unwrap();
        let last = game.play_list(game.start(), "11 22 33 12 32 31 13 23").unwrap();
        let names: Vec<_> =
            game.legal_moves(&last).iter().map(|&mv| game.write_move(&last, mv)).collect();
        assert_eq!((game.turn(&last), names), (Player::First, vec!["(mark 2 1)".to_owned()]));
        let end = game.play_list(last, "(MARK  2 1)").unwrap();
        assert_eq!((game.turn(&end), game.score(&end)), (Player::Second, Some(0)));
    }
}

#[test]
fn a_score_is_the_lead_in_the_greatest_unit() {
    let text = "(role a) (role b) (legal b noop) (split 0 100) (split 75 25) (split 50 50)
        (<= (legal a (take ?n)) (split ?n ?m)) (<= (next (took ?n)) (does a (take ?n)))
        (<= terminal (true (took ?n))) (<= (goal a ?n) (true (took ?n)))
        (<= (goal b ?m) (true (took ?n)) (split ?n ?m))";
    let game = read(text).unwrap();
    let scores = ["0", "50", "75"].map(|mv| game.score(&game.play_list(game.start(), mv).unwrap()));
    assert_eq!((scores, game.max_score()), ([Some(-2), Some(0), Some(1)], 2));
    assert_eq!(game.write_position(&game.start()), "()");
}

#[test]
fn a_game_may_loop_unless_it_is_proved_to_end() {
    let may_loop = |more: &str| read(&format!("{TICTACTOE} {more}")).unwrap().may_loop();
    let pass = "(<= (legal ?p pass) (true (control ?p)))";
    let counter =
        "(init (step 1)) (<= (next (step 2)) (true (step 1))) (<= terminal (true (step 2)))";
    assert!(!may_loop(""));
    assert!(may_loop(pass));
    assert!(!may_loop(&format!("{pass} {counter}")));

    let counted = read(&format!("{TICTACTOE} {pass} {counter}")).unwrap();
    assert!(counted.read_position("(control x)").unwrap_err().message.contains("counts the moves"));
}

#[test]
fn a_grid_is_drawn_with_its_first_row_at_the_bottom() {
    let game = read(CONNECT4).unwrap();
    let diagram = game.diagram(&game.play_list(game.start(), "1,1 (drop 5)").unwrap()).unwrap();
    let rows: Vec<String> = (0..4).map(|row| diagram.letters(row).into_iter().collect()).collect();
    assert_eq!(rows, [".....", ".....", "O....", "X...X"]);
    assert_eq!(diagram.caption.unwrap(), "X is red, O is yellow");
}

/// The newest version of each game in ggp-org/ggp-repository, under `ZERMELO_REFERENCE`.
fn public_files() -> Vec<(String, PathBuf)> {
    let games = std::env::var_os("ZERMELO_REFERENCE")
        .map(|folder| PathBuf::from(folder).join("gdl/ggp-repository/war/root/games"));
    let list =
        |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|it| it.unwrap().path());
    let newest = |game: PathBuf| {
        let versions = (1..20).rev().map(|version| game.join(format!("v{version}")));
        let mut files = versions.chain([game.clone()]).flat_map(list);
        let file = files.find(|file| file.extension().is_some_and(|end| end == "kif"))?;
        Some((game.file_name()?.to_str()?.to_owned(), file))
    };
    let mut files: Vec<_> = games.into_iter().flat_map(list).filter_map(newest).collect();
    files.sort();
    files
}

/// These are too large for the plain interpreter.
const ONLY_LOADED: &str = "amazonsSuicide_10x10 amazonsTorus_10x10 amazons_10x10 amazons_8x8
    blokbox_simple checkers-cylinder-mustjump checkers-mustjump-torus
    checkers-suicide-cylinder-mustjump chess_200 cylinder-checkers
    linesOfAction quad quad_5x5 skirmishZeroSum speedChess zhadu
    othello-comp2007 othelloHoles othelloSuicide";

/// Prints what became of each file.
#[test]
#[ignore = "takes minutes, and needs the reference files"]
fn public_files_play_as_their_rules_say() {
    let files = public_files();
    assert!(!files.is_empty(), "ZERMELO_REFERENCE has no gdl/ggp-repository");
    for (name, file) in files {
        let text = String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
        match read(&text) {
            Ok(_) if ONLY_LOADED.split_whitespace().any(|it| it == name) => {
                println!("{name}: loads")
            }
            Ok(game) => {
                agreement::compare(&text, &game, 60, &mut fastrand::Rng::with_seed(4));
                println!("{name}: agrees");
            }
            Err(reason) => println!("{name}: {reason}"),
        }
    }
}
