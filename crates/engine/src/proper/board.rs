//! A board with each move's probability on the cell or at the pit where it is played.

use std::collections::HashMap;

use zermelo_core::{Diagram, Player};

use super::Probability;
use crate::Game;

/// If any probability is longer than this, the board shows them all to [`PLACES`] decimal places.
const MAX_CHARS: usize = 11;
const PLACES: u8 = 4;

/// A row from the top, and a place in it.
type Square = (usize, usize);

/// Where moves aren't each a place on the board, as when stones slide, this is the plain board.
/// `moves` has the name of each legal move, and its probability if it has one.
pub fn draw<'m>(
    game: &Game,
    key: &[u64],
    moves: impl Iterator<Item = (&'m str, Option<&'m Probability>)>,
) -> String {
    let rules = game.rules();
    let Some(mut diagram) = game.rules.board(key) else { return game.picture(key) };
    let (turn, next) = (rules.node(key).turn, rules.next_keys(key));
    let played = moves.zip(next.chunks(key.len()));
    let played: Vec<(&str, &Probability, &[u64])> = played
        .filter_map(|((name, probability), after)| Some((name, probability?, after)))
        .collect();
    let is_long =
        played.iter().any(|(_, probability, _)| probability.to_string().len() > MAX_CHARS);
    let label = |probability: &Probability| {
        if is_long { probability.rounded(PLACES).to_string() } else { probability.to_string() }
    };

    if diagram.rows.is_empty() {
        for (pit, _) in &mut diagram.pits[turn.order(0, 1).0] {
            if let Some((_, probability, _)) = played.iter().find(|(name, ..)| name == pit) {
                *pit = format!("{pit}:{}", label(probability));
            }
        }
        return zermelo_draw::board_text(&diagram);
    }
    let mut labels = HashMap::new();
    let is_word = |name: &str| name.len() > 1 && name.chars().all(char::is_alphabetic);
    for (name, probability, after) in played {
        let after = game.rules.board(after).unwrap_or_default();
        match changes(&diagram, &after, turn) {
            (_, true) => return game.picture(key),
            // A pass or a swap stands only in the list of moves.
            (placed, _) if placed.is_empty() || is_word(name) => {}
            (placed, _) if placed.len() == 1 && !labels.contains_key(&placed[0]) => {
                labels.insert(placed[0], label(probability));
            }
            _ => return game.picture(key),
        }
    }
    if labels.is_empty() { game.picture(key) } else { cells(&diagram, &labels) }
}

/// The empty squares that the mover has filled, and whether any stone of the mover's has gone.
fn changes(before: &Diagram, after: &Diagram, mover: Player) -> (Vec<Square>, bool) {
    let (mut placed, mut lifted) = (Vec::new(), false);
    for (row, (old, new)) in before.rows.iter().zip(&after.rows).enumerate() {
        for (place, (&old, &new)) in old.iter().zip(new).enumerate() {
            placed.extend((old.is_none() && new == Some(mover)).then_some((row, place)));
            lifted |= old == Some(mover) && new != old;
        }
    }
    (placed, lifted)
}

/// The usual layout of a rectangle, a rhombus or a hexagon, with cells wide enough for the labels.
fn cells(diagram: &Diagram, labels: &HashMap<Square, String>) -> String {
    let widest =
        labels.values().chain(&diagram.column_names).map(|text| text.chars().count()).max();
    let pitch = (widest.unwrap_or(1) + 2).next_multiple_of(if diagram.hexagonal { 2 } else { 1 });
    let margin = diagram.row_names.iter().map(|name| name.chars().count() + 1).max().unwrap_or(0);
    let line = |name: &str, half_cells: usize, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!("{cell:^pitch$}")).collect();
        let line = format!("{:indent$}{name:>margin$}{cells}", "", indent = half_cells * pitch / 2);
        line.trim_end().to_owned()
    };
    let (top, longest) =
        (diagram.rows[0].len(), diagram.rows.iter().map(Vec::len).max().unwrap_or(0));
    let is_hexagon = top < longest;
    // In a hexagon each column's name stands above and to the right of its top cell.
    let mut names = diagram.column_names.iter().cloned();
    let heading = names.by_ref().take(top).collect();
    let mut lines = vec![line("", if is_hexagon { longest - top + 1 } else { 0 }, heading)];
    for row in 0..diagram.rows.len() {
        let cell = |(place, letter): (usize, char)| {
            labels.get(&(row, place)).cloned().unwrap_or_else(|| letter.to_string())
        };
        let cells = diagram.letters(row).into_iter().enumerate().map(cell).chain(names.next());
        let half_cells = match (is_hexagon, diagram.hexagonal) {
            (true, _) => longest - diagram.rows[row].len(),
            (false, true) => row + 1,
            (false, false) => 0,
        };
        let name = diagram.row_names.get(row).map_or(String::new(), |name| format!("{name} "));
        lines.push(line(&name, half_cells, cells.collect()));
    }
    lines.join("\n")
}
