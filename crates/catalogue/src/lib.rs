//! The built-in games, and finding one by name. This crate is internal: the supported API is the
//! `zermelo` crate.
//!
//! The searches are compiled once for each game, which is most of a build. So the games are listed in
//! four small crates beside this one: they compile side by side, and an edit to one game compiles only
//! its own. A new game needs one line in any of them. Othello, whose prover rule files share, is listed in
//! `zermelo-specialists`.

use std::sync::Arc;

use zermelo_core::text::{self, Suggestion};
use zermelo_core::{About, BadInput, GameVisitor, Parameters, quoted, refuse};
pub use zermelo_games::{Argument, LITERALS, Literal, read_literal};
use zermelo_rules::Graph;

use zermelo_dyngame::families::Entry;
use zermelo_dyngame::{DynGame, DynSliced, Erase, EraseSliced};

/// The whole catalogue, by the function of this name that each part has.
macro_rules! all {
    ($list:ident) => {
        [
            zermelo_catalogue_lines::$list(),
            zermelo_specialists::$list(),
            zermelo_catalogue_hexagons::$list(),
            zermelo_catalogue_classics::$list(),
            zermelo_catalogue_partisan::$list(),
        ]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
    };
}

/// Other names for some games, which earn a suggestion.
const ALSO_KNOWN_AS: [(&str, &str); 9] = [
    ("draughts", "checkers"),
    ("reversi", "othello"),
    ("connectfour", "connect4"),
    ("ninemensmorris", "morris"),
    ("mill", "morris"),
    ("c4", "connect4"),
    ("ttt", "tictactoe"),
    ("toadsandfrogs", "toads"),
    ("gomoku", "mnk:15x15,k=5"),
];

/// Builds the game that `NAME[:SIZE][,KEY=VALUE…]` names, and hands it to `host`. Also gives its
/// full name.
fn open_among<H: GameVisitor>(
    text: &str,
    families: &[Entry<H>],
    host: H,
) -> Result<(String, H::Output), BadInput> {
    let text = text.trim();
    let (name, suffix) = text.split_at(text.find([':', ',']).unwrap_or(text.len()));
    let Some(family) =
        families.iter().find(|family| family.about.name.eq_ignore_ascii_case(name.trim()))
    else {
        let names: Vec<_> = families.iter().map(|family| family.about.name).collect();
        let hint = nearest(name, &names).map_or(String::new(), |guess| format!("; {guess}"));
        refuse!("unknown game {}{hint} (the games are {})", quoted(name), names.join(", "));
    };
    Parameters::read(suffix, &family.about)
        .and_then(|mut parameters| {
            (family.settle)(&mut parameters);
            Ok((parameters.full_name(&family.about), (family.build)(&parameters, host)?))
        })
        .map_err(|cause| cause.at(format_args!("game {}", quoted(text))))
}

/// The game that `NAME[:SIZE][,KEY=VALUE…]` names, and its full name.
pub fn named(text: &str) -> Result<(String, Arc<dyn DynGame>), BadInput> {
    open_among(text, &all!(erased), Erase)
}

/// The game with this name, if it has endgame slices.
pub fn sliced(name: &str) -> Option<Arc<dyn DynSliced>> {
    open_among(name, &all!(sliced), EraseSliced).ok()?.1
}

/// The names of the families that have endgame slices.
pub fn sliced_families() -> Vec<&'static str> {
    entries().into_iter().map(|about| about.name).filter(|name| sliced(name).is_some()).collect()
}

/// A game that was read from a file.
pub fn of_graph(graph: Graph) -> Arc<dyn DynGame> {
    Erase.accept(graph)
}

/// What the catalogue says of each family.
pub fn entries() -> Vec<About> {
    all!(erased).into_iter().map(|family| family.about).collect()
}

/// Names for smaller boards of the game with this full name, from the smallest up, each a row or a
/// column more than the last. The family may not have them all.
pub fn smaller_boards(full_name: &str) -> Vec<String> {
    let Some((name, rest)) = full_name.split_once(':') else { return Vec::new() };
    let (size, options) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
    let mut sides: Vec<u32> = size.split('x').filter_map(|side| side.parse().ok()).collect();
    let mut names = Vec::new();
    while let Some(longest) = sides.iter_mut().max_by_key(|side| **side).filter(|side| **side > 1) {
        *longest -= 1;
        names.push(format!(
            "{name}:{}{options}",
            sides.iter().map(u32::to_string).collect::<Vec<_>>().join("x")
        ));
    }
    names.reverse();
    names
}

/// The game whose name, or other name, is most like `name`.
fn nearest(name: &str, names: &[&'static str]) -> Option<Suggestion<'static>> {
    let name: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
    let spellings = || names.iter().map(|&name| (name, name)).chain(ALSO_KNOWN_AS);
    let Suggestion(found) = text::nearest(&name, spellings().map(|(spelling, _)| spelling))?;
    spellings().find(|(spelling, _)| *spelling == found).map(|(_, game)| Suggestion(game))
}

#[cfg(test)]
mod tests;
