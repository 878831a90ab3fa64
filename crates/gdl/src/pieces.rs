//! How a grid is drawn. GDL doesn't say whose a piece is, so this goes by who put it on the board
//! in the trials. No result rests on it.

use zermelo_core::{Cell, Diagram, Player};

use crate::bits::Bits;
use crate::grid::{Grid, Placed};
use crate::ground::Layout;
use crate::trials::Trials;
use crate::turns::Turns;

const BLANKS: [&str; 9] = ["b", "blank", "e", "empty", "none", "nil", "free", "open", "0"];

/// The most facts off the board that a caption lists.
const MAX_LISTED: usize = 8;

pub struct Picture {
    grid: Grid,
    /// The owner of each kind, and its letter unless that is `X`, `O` or `.`.
    looks: Vec<(Cell, Option<char>)>,
    /// What X, O and the letters stand for.
    legend: String,
}

impl Picture {
    pub fn new(
        grid: Grid,
        layout: &Layout,
        turns: &Turns,
        trials: &Trials,
        first: usize,
    ) -> Picture {
        let (mut placed_by, mut removed) = (vec![[false; 2]; grid.kinds.len()], Vec::new());
        removed.resize(grid.kinds.len(), false);
        for (seen, next) in trials.plies() {
            let role = turns.role(&seen.facts, &seen.options);
            for (fact, placed) in grid.facts.clone().zip(&grid.placed) {
                placed_by[placed.kind][role] |= next.has(fact) && !seen.facts.has(fact);
                removed[placed.kind] |= seen.facts.has(fact) && !next.has(fact);
            }
        }
        let owner = |(name, &[a, b]): (&String, &[bool; 2])| {
            let named = layout.roles.iter().position(|role| role == name);
            let role = named.or((a != b).then_some(usize::from(b)))?;
            Some(if role == first { Player::First } else { Player::Second })
        };
        let owners: Vec<Cell> = grid.kinds.iter().zip(&placed_by).map(owner).collect();

        let mut legend = [("X", first), ("O", 1 - first)]
            .map(|(letter, role)| format!("{letter} is {}", layout.roles[role]))
            .to_vec();
        let (mut looks, mut taken) = (Vec::new(), String::from("XOxo"));
        for (kind, (name, &owner)) in grid.kinds.iter().zip(&owners).enumerate() {
            let fellows = || grid.kinds.iter().zip(&owners).filter(move |it| *it.1 == owner);
            let is_plain = match owner {
                Some(_) => fellows().count() == 1,
                None => {
                    let is_only_lost = removed[kind] && placed_by[kind] == [false; 2];
                    BLANKS.contains(&&**name) || is_only_lost && fellows().count() == 1
                }
            };
            let letter = (!is_plain).then(|| {
                // What all of one side's names start with, such as "white", tells nothing.
                let is_shared = |at: usize, c| fellows().all(|it| it.0.chars().nth(at) == Some(c));
                let own = name.chars().enumerate().skip_while(|&(at, c)| is_shared(at, c));
                let letters = own.map(|(_, c)| c).chain(name.chars()).chain('a'..='z');
                let cased =
                    |c: char| if owner == Some(Player::First) { c.to_ascii_uppercase() } else { c };
                let mut letters = letters.filter(char::is_ascii_alphanumeric).map(cased);
                letters.find(|&letter| !taken.contains(letter)).unwrap_or('?')
            });
            taken.extend(letter);
            legend.extend(letter.map(|letter| format!("{letter} is {name}")));
            looks.push((owner, letter));
        }
        Picture { grid, looks, legend: legend.join(", ") }
    }

    /// The board, unless a cell holds two things.
    pub fn draw(&self, facts: &Bits, layout: &Layout, turns: &Turns) -> Option<Diagram> {
        let Grid { columns, rows, placed, .. } = &self.grid;
        let mut diagram = Diagram {
            rows: vec![vec![None; columns.len()]; rows.len()],
            column_names: columns.clone(),
            row_names: rows.iter().rev().cloned().collect(),
            ..Diagram::default()
        };
        let (mut filled, mut others) = (Bits::none(columns.len() * rows.len()), Vec::new());
        for fact in facts.ones().filter(|fact| !turns.markers.is_some_and(|it| it.contains(fact))) {
            if !self.grid.facts.contains(&fact) {
                others.push(&*layout.facts[fact]);
                continue;
            }
            let Placed { column, row, kind } = placed[fact - self.grid.facts.start];
            let (row, (owner, letter)) = (rows.len() - 1 - row, self.looks[kind]);
            if (owner, letter) != (None, None) {
                if filled.has(row * columns.len() + column) {
                    return None;
                }
                filled.set(row * columns.len() + column);
                diagram.rows[row][column] = owner;
                diagram.marks.extend(letter.map(|letter| (row, column, letter)));
            }
        }
        let listed = match others.len() {
            0 => String::new(),
            1..=MAX_LISTED => format!("; {}", others.join(" ")),
            count => format!("; {count} more facts"),
        };
        Some(Diagram { caption: Some(format!("{}{listed}", self.legend)), ..diagram })
    }
}
