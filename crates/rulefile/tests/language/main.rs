//! The language of rule files: what each word does, what each mistake is told, and the laws that
//! every game must keep.

mod constructs;
mod derived;
mod games;
mod guesses;
mod laws;
mod mistakes;
mod plain;
mod slices;
mod words;

use zermelo_core::{Game, Notation};

type RuleGame = zermelo_rulefile::RuleGame<u128>;
type WideGame = zermelo_rulefile::RuleGame<zermelo_rulefile::Mask>;

#[track_caller]
fn game(source: &str) -> RuleGame {
    RuleGame::read(source, "").unwrap_or_else(|mistake| panic!("{mistake}\n{source}"))
}

/// The names of the legal moves, in their order.
fn names(game: &RuleGame, at: &<RuleGame as Game>::Position) -> Vec<String> {
    game.legal_moves(at).into_iter().map(|mv| game.write_move(at, mv)).collect()
}

const LAST_MOVE: &str = r#"goal = [{ type = "last-move" }]"#;
const PLACE: &str = r#"move = [{ type = "place" }]"#;

/// A game from lines of TOML, which places stones and ends by the last move unless they say.
#[track_caller]
fn with(board: &str, lines: &[&str]) -> RuleGame {
    let missing = [("move", PLACE), ("goal", LAST_MOVE)];
    let missing = missing.iter().filter(|(key, _)| !lines.iter().any(|line| line.starts_with(key)));
    let lines: Vec<&str> = lines.iter().copied().chain(missing.map(|part| part.1)).collect();
    game(&format!("board = {{ {board} }}\n{}", lines.join("\n")))
}

#[track_caller]
fn at(game: &RuleGame, position: &str, moves: &str) -> <RuleGame as Game>::Position {
    let start =
        if position.is_empty() { game.start() } else { game.read_position(position).unwrap() };
    game.play_list(start, moves).unwrap()
}

#[track_caller]
fn moves(game: &RuleGame, position: &str) -> String {
    let mut names = names(game, &at(game, position, ""));
    names.sort();
    names.join(" ")
}

#[track_caller]
fn after(game: &RuleGame, position: &str, moves: &str) -> String {
    game.write_position(&at(game, position, moves))
}

#[track_caller]
fn score(game: &RuleGame, position: &str, moves: &str) -> Option<i64> {
    game.score(&at(game, position, moves))
}

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/rules");

/// The text of every example.
fn examples() -> Vec<String> {
    let mut paths: Vec<_> =
        std::fs::read_dir(EXAMPLES).unwrap().map(|f| f.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}
