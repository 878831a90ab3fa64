//! Which cells a move is clicked on, from its name and from what it does to the board.

use zermelo_core::{Cell, Diagram, Look, Player};

use crate::layout::{Layout, Site, mark};

/// The ways to make a move on the board, as indices of a [`Layout`]'s spots. A pass has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clicks {
    /// Each is the spots to click, in order. Two moves may share one.
    pub paths: Vec<Vec<usize>>,
    /// Other spots that make the move at once: the rest of its column.
    pub shortcuts: Vec<usize>,
}

/// What is on a cell.
type Content = (Cell, Option<char>);

fn contents(diagram: &Diagram, layout: &Layout) -> Vec<Content> {
    let content = |site| match site {
        Site::Cell { row, place, .. } => {
            (diagram.rows.get(row).and_then(|row| *row.get(place)?), mark(diagram, row, place))
        }
        Site::Pit { .. } | Site::Counter => (None, None),
    };
    layout.spots.iter().map(|spot| content(spot.site)).collect()
}

/// A figure of more cells is clicked in the order of its name.
const MAX_UNORDERED: usize = 4;

/// A path with its first `count` spots in every order.
fn orders(path: &[usize], count: usize) -> Vec<Vec<usize>> {
    let with_last = |last: usize| {
        let mut path = path.to_vec();
        path.swap(last, count - 1);
        orders(&path, count - 1)
    };
    if count < 2 { vec![path.to_vec()] } else { (0..count).rev().flat_map(with_last).collect() }
}

impl Layout {
    /// How `mover` clicks the move called `name`. This must be the layout of `before`.
    pub fn clicks(&self, [before, after]: [&Diagram; 2], mover: Player, name: &str) -> Clicks {
        let paths = |paths| Clicks { paths, shortcuts: Vec::new() };
        if before.look == Look::Heaps {
            let counter = self.spots.iter().position(|spot| spot.name == name);
            return paths(counter.map(|counter| vec![counter]).into_iter().collect());
        } else if before.rows.is_empty() {
            return paths(self.pit(before, mover, name).map(|pit| vec![pit]).into_iter().collect());
        }
        let (old, new) = (contents(before, self), contents(after, self));
        let changed = || (0..old.len()).filter(|&spot| old[spot] != new[spot]);
        let lifted: Vec<usize> = changed().filter(|&spot| old[spot].0 == Some(mover)).collect();
        let placed: Vec<usize> = changed().filter(|&spot| new[spot].0 == Some(mover)).collect();

        let mut named = self.named(name);
        let first_part = name.split('/').next().unwrap_or(name).trim_end_matches('+');
        let joins = first_part.matches('+').count();
        match (&named[..], &lifted[..]) {
            ([], _) => {}
            // The name says only where the piece goes.
            (&[to], &[from]) if from != to && new[from].0.is_none() && placed.len() == 1 => {
                named.insert(0, from);
                return paths(vec![named]);
            }
            // The cells of a figure, in any order.
            _ if (1..MAX_UNORDERED.min(named.len())).contains(&joins) => {
                return paths(orders(&named, joins + 1));
            }
            // The two ends of a domino.
            (&[a, b], _) if (old[a], new[a]) == (old[b], new[b]) && old[a] != new[a] => {
                return paths(vec![vec![a, b], vec![b, a]]);
            }
            _ => return paths(vec![named]),
        }

        let mut column = self.column(before, name);
        if let Some(landing) = column.iter().position(|&spot| old[spot] != new[spot]) {
            return Clicks { paths: vec![vec![column.remove(landing)]], shortcuts: column };
        }
        let is_word = name.len() > 1 && name.chars().all(char::is_alphabetic);
        paths(match (&lifted[..], &placed[..]) {
            (&[from], &[to]) => vec![if from == to { vec![to] } else { vec![from, to] }],
            // A swap changes a cell, but isn't played there.
            ([], &[to]) if !is_word => vec![vec![to]],
            // Castling is clicked as the move of either piece.
            ([_, _], [_, _]) => (lifted.iter())
                .flat_map(|&from| placed.iter().map(move |&to| vec![from, to]))
                .filter(|path| old[path[0]] == new[path[1]])
                .collect(),
            _ => Vec::new(),
        })
    }

    /// The mover's pit with the longest name that begins the move's.
    fn pit(&self, diagram: &Diagram, mover: Player, name: &str) -> Option<usize> {
        let pits = diagram.pits[mover as usize].iter().map(|(pit, _)| pit).enumerate();
        let (pit, _) = pits.filter(|(_, pit)| name.starts_with(*pit)).max_by_key(|p| p.1.len())?;
        self.spots.iter().position(|spot| spot.site == Site::Pit { owner: mover, pit })
    }

    /// The cells whose names stand in a move's, in order. Letter case is ignored only if it must be.
    fn named(&self, name: &str) -> Vec<usize> {
        let scan = |same: fn(&str, &str) -> bool| {
            let (mut rest, mut found) = (name, Vec::new());
            while let Some(letter) = rest.chars().next() {
                let begins = |cell: &str| rest.get(..cell.len()).is_some_and(|s| same(s, cell));
                let cells = self.spots.iter().map(|spot| &*spot.name).enumerate();
                let cell = (cells.filter(|(_, cell)| !cell.is_empty() && begins(cell)))
                    .max_by_key(|(_, cell)| cell.len());
                found.extend(cell.map(|(spot, _)| spot));
                rest = &rest[cell.map_or(letter.len_utf8(), |(_, cell)| cell.len())..];
            }
            found
        };
        Some(scan(|a, b| a == b))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| scan(str::eq_ignore_ascii_case))
    }

    /// The cells of the column with this name.
    fn column(&self, diagram: &Diagram, name: &str) -> Vec<usize> {
        let wanted = diagram.column_names.iter().position(|column| column == name);
        let is_in = |site| matches!(site, Site::Cell { column, .. } if Some(column) == wanted);
        (0..self.spots.len()).filter(|&spot| is_in(self.spots[spot].site)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows in which X and capitals are the first player's, and O and small letters the second's.
    fn diagram(rows: &str) -> Diagram {
        let mut diagram = Diagram::default();
        for (row, letters) in rows.split('/').enumerate() {
            let owner = |letter: char| match letter {
                '.' | '#' => None,
                'O' | 'a'..='z' => Some(Player::Second),
                _ => Some(Player::First),
            };
            diagram.rows.push(letters.chars().map(owner).collect());
            let marked = letters.chars().enumerate().filter(|(_, letter)| !".XO".contains(*letter));
            diagram.marks.extend(marked.map(|(place, letter)| (row, place, letter)));
        }
        diagram.column_names = ('a'..).take(diagram.rows[0].len()).map(String::from).collect();
        diagram.row_names = (1..=diagram.rows.len()).rev().map(|row| row.to_string()).collect();
        diagram
    }

    #[test]
    fn moves_are_clicked_where_a_player_would_touch_the_board() {
        for (before, name, after, expected) in [
            ("../..", "a2", "X./..", "a2"),
            ("../..", "A2", "X./..", "a2"),
            (".OX", "a1", "XXX", "a1"),
            ("../X.", "a1-b2", ".X/..", "a1 b2"),
            ("O./X.", "a1-b2xa2", ".X/..", "a1 b2 a2"),
            ("../X.", "a1-b1/a1", "../#X", "a1 b1 a1"),
            ("../..", "a1-a2", "#./#.", "a1 a2, a2 a1"),
            ("../..", "a1+a2/b1", "X./X#", "a1 a2 b1, a2 a1 b1"),
            ("X./..", "b1/a2~b2", ".X/X.", "b1 a2 b2"),
            (".../.../N..", "Nb3", ".N./.../...", "a1 b3"),
            ("../B.", "B1b2", ".B/..", "a1 b2"),
            ("../P.", "a2=Q", "Q./..", "a1 a2"),
            ("K..R", "O-O", ".RK.", "a1 c1, d1 b1"),
            (".../.O./X..", "5x1", "..K/.../...", "a1 c3"),
            ("../..", "(mark 1 1)", "X./..", "a2"),
            ("O./..", "swap", "X./..", ""),
            ("O./..", "pass", "O./..", ""),
        ] {
            let (before, after) = (diagram(before), diagram(after));
            let layout = Layout::of(&before);
            let words = |path: &Vec<usize>| {
                path.iter().map(|&spot| &*layout.spots[spot].name).collect::<Vec<_>>().join(" ")
            };
            let paths = layout.clicks([&before, &after], Player::First, name).paths;
            assert_eq!(paths.iter().map(words).collect::<Vec<_>>().join(", "), expected, "{name}");
        }
    }

    #[test]
    fn a_capture_in_draughts_is_clicked_on_each_numbered_square() {
        let numbered = |rows| {
            let mut board = diagram(rows);
            board.marks.retain(|mark| mark.2 == '#');
            board.marks.iter_mut().for_each(|mark| mark.2 = ' ');
            Diagram { column_names: Vec::new(), look: Look::Checkers, ..board }
        };
        let (before, after) = (numbered("X#.#./#O#O#/.#.#."), numbered(".#.#X/#.#.#/.#.#."));
        let clicks = Layout::of(&before).clicks([&before, &after], Player::First, "1x7x3");
        assert_eq!(clicks.paths, [[0, 12, 4]]);
    }

    #[test]
    fn any_cell_of_a_column_drops_a_stone_there() {
        let numbered = |rows| Diagram {
            column_names: vec!["1".into(), "2".into()],
            row_names: Vec::new(),
            ..diagram(rows)
        };
        let (before, after) = (numbered("../../.O"), numbered("../.X/.O"));
        let clicks = Layout::of(&before).clicks([&before, &after], Player::First, "2");
        assert_eq!(clicks, Clicks { paths: vec![vec![3]], shortcuts: vec![1, 5] });
    }

    #[test]
    fn the_lower_rows_of_a_hexagon_begin_at_later_columns() {
        let names = |names: [&str; 3]| names.map(String::from).into();
        let hexagon = Diagram {
            hexagonal: true,
            column_names: names(["a", "b", "c"]),
            row_names: names(["1", "2", "3"]),
            ..diagram("../.../..")
        };
        let names: Vec<String> = Layout::of(&hexagon).spots.into_iter().map(|s| s.name).collect();
        assert_eq!(names, ["a1", "b1", "a2", "b2", "c2", "b3", "c3"]);
    }
}
