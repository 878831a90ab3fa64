//! A user's moves and positions as text.

use zermelo_core::{BadInput, Diagram, Game, Notation, Player, quoted, refuse};

use crate::adapter::{Custom, Position};

/// An error shows this many of the legal moves.
const SHOWN: usize = 8;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

impl Custom {
    pub fn move_names(&self, position: &Position) -> Vec<String> {
        self.legal_moves(position).into_iter().map(|mv| self.write_move(position, mv)).collect()
    }
}

impl Notation for Custom {
    fn write_move(&self, position: &Position, mv: usize) -> String {
        let name = self.ask(position, |state| Ok(state.move_name(mv))).unwrap_or_default();
        words(&name).collect::<Vec<_>>().join("-")
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<usize, BadInput> {
        let names = self.move_names(position);
        names.iter().position(|name| name == word).ok_or_else(|| {
            let more = if names.len() > SHOWN { ", …" } else { "" };
            let legal = names[..names.len().min(SHOWN)].join(", ");
            BadInput::new(format!("{} is not a legal move: there are {legal}{more}", quoted(word)))
        })
    }

    fn write_position(&self, position: &Position) -> String {
        self.ask(position, |state| Ok(state.write())).unwrap_or_default()
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        let read = self.call(|| match self.code.read(text) {
            Ok(state) => self.admit(state, 0).map(Ok),
            Err(why) => Ok(Err(BadInput::new(why))),
        });
        match read {
            Some(read) => read,
            None => refuse!("{}", self.fault().map(|fault| fault.to_string()).unwrap_or_default()),
        }
    }

    /// Text that could be either is a move list.
    fn is_position(&self, text: &str) -> bool {
        self.play_list(self.start(), text).is_err() && self.read_position(text).is_ok()
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        words(text).collect()
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        rows(&self.write_position(position))
    }
}

/// The board, if a position is written as the built-in games write theirs: `X../.O./... X`.
fn rows(text: &str) -> Option<Diagram> {
    let board = text.strip_suffix(" X").or(text.strip_suffix(" O")).unwrap_or(text);
    let mut diagram = Diagram::default();
    for (row, letters) in board.split('/').enumerate() {
        let cell = |(column, letter)| match letter {
            'X' => Some(Some(Player::First)),
            'O' => Some(Some(Player::Second)),
            '.' => Some(None),
            '#' => {
                diagram.marks.push((row, column, letter));
                Some(None)
            }
            _ => None,
        };
        let cells = letters.chars().enumerate().map(cell).collect::<Option<_>>()?;
        diagram.rows.push(cells);
    }
    let width = diagram.rows[0].len();
    (width > 0 && diagram.rows.iter().all(|row| row.len() == width)).then_some(diagram)
}
