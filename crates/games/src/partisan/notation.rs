//! Partisan games as text: rows with `#` for a hole, and moves such as `a1-a2`.

use zermelo_core::{BadInput, Diagram, Game, Look, Notation, Player, quoted, refuse};

use super::{Frame, Move, Partisan, Position, Rules, Word};
use crate::grid;

/// How one game is written.
pub trait Text<const N: usize> {
    const NAME: &'static str;
    /// Each letter that a square may be written with, and the sets that such a square is in. Of
    /// letters that mean the same, the first is printed.
    const LETTERS: &'static [(char, [bool; N])];
    /// A move, to show how they are written.
    const EXAMPLE: &'static str;
    /// What stands before each square in the name of a move.
    const JOINTS: &'static [&'static str];
    const LOOK: Look = Look::Plain;

    /// Why a move is not legal.
    fn objection<B: Word>(frame: &Frame<B>, board: [B; N], side: Player, mv: Move) -> String;

    /// The size of a board, as it follows the game's name.
    fn size(width: usize, height: usize) -> String {
        format!("{width}x{height}")
    }

    /// Names the columns and rows, if not as a grid's are.
    fn label(_diagram: &mut Diagram) {}

    fn write_move<B: Word>(frame: &Frame<B>, mv: Move) -> String {
        let squares = Self::JOINTS.iter().zip(mv);
        squares.map(|(joint, square)| format!("{joint}{}", frame.name(square))).collect()
    }

    /// The move that a word names, legal or not.
    fn read_move<B: Word>(frame: &Frame<B>, word: &str) -> Result<Move, BadInput> {
        let pieces = word.split(['-', '–', '/', '(', ')']);
        let names: Vec<&str> = pieces.flat_map(|piece| grid::split_squares(piece, &[])).collect();
        if names.len() != Self::JOINTS.len() {
            refuse!("{} is not a move; write one as in {}", quoted(word), Self::EXAMPLE);
        }
        let mut mv = [0; 3];
        for (square, name) in mv.iter_mut().zip(names) {
            // Records put an x before a capture or an arrow. No column of two letters starts so.
            let bare = name.strip_prefix(['x', 'X']).filter(|s| s.starts_with(char::is_alphabetic));
            let (column, row) = frame.grid().read_square(bare.unwrap_or(name))?;
            *square = frame.square(column, row) as u8;
        }
        Ok(Self::arrange(frame, mv))
    }

    /// Puts the squares of a move in order, if they may be written in any.
    fn arrange<B: Word>(_frame: &Frame<B>, mv: Move) -> Move {
        mv
    }
}

/// The rows of a board, which `/` or `|` may join.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().next().unwrap_or("").split(['/', '|'])
}

/// The width and height of a board as a user wrote it.
pub fn measure(text: &str) -> Result<(usize, usize), BadInput> {
    let lengths: Vec<usize> = rows(text).map(|row| row.chars().count()).collect();
    let width = lengths[0];
    if let Some(row) = lengths.iter().position(|&length| length != width) {
        let length = lengths[row];
        refuse!("row {} from the top has {length} squares, but the first has {width}", row + 1);
    } else if width == 0 {
        refuse!("the board has no squares");
    }
    Ok((width, lengths.len()))
}

impl<R: Rules<N>, B: Word, const N: usize, const WORDS: usize> Partisan<R, B, N, WORDS> {
    fn picture(&self, board: [B; N]) -> Diagram {
        let frame = &self.frame;
        let mut diagram = frame.grid().diagram((B::NONE, B::NONE), |_, _| 0);
        for (column, row) in frame.grid().squares() {
            let sets = board.map(|set| set.has(frame.square(column, row)));
            let letter = R::LETTERS.iter().find(|(_, meaning)| *meaning == sets);
            let (row, column) = (row as usize, column as usize);
            match letter.map_or('#', |(letter, _)| *letter) {
                '.' => {}
                'X' => diagram.rows[row][column] = Some(Player::First),
                'O' => diagram.rows[row][column] = Some(Player::Second),
                letter => diagram.marks.push((row, column, letter)),
            }
        }
        R::label(&mut diagram);
        Diagram { look: R::LOOK, ..diagram }
    }
}

impl<R: Rules<N>, B: Word, const N: usize, const WORDS: usize> Notation
    for Partisan<R, B, N, WORDS>
{
    fn write_move(&self, _position: &Self::Position, mv: Move) -> String {
        R::write_move(&self.frame, mv)
    }

    fn read_move(&self, position: &Self::Position, word: &str) -> Result<Move, BadInput> {
        let mv = R::read_move(&self.frame, word)?;
        if !self.legal_moves(position).contains(&mv) {
            refuse!("{}", R::objection(&self.frame, position.board, position.turn, mv));
        }
        Ok(mv)
    }

    fn write_position(&self, position: &Self::Position) -> String {
        grid::write_rows(&self.picture(position.board), position.turn)
    }

    fn read_position(&self, text: &str) -> Result<Self::Position, BadInput> {
        let (width, height) = measure(text)?;
        let expected = (self.frame.width as usize, self.frame.height as usize);
        if (width, height) != expected {
            let (name, size) = (R::NAME, R::size(width, height));
            let expected = R::size(expected.0, expected.1);
            refuse!("this is a board of {name}:{size}, but the game is {name}:{expected}");
        }
        let mut board = [B::NONE; N];
        for (square, letter) in rows(text).flat_map(str::chars).enumerate() {
            let Some((_, sets)) = R::LETTERS.iter().find(|(l, _)| l.eq_ignore_ascii_case(&letter))
            else {
                let (column, row) = (square % width + 1, square / width + 1);
                let letters: Vec<_> = R::LETTERS.iter().map(|(l, _)| format!("{l:?}")).collect();
                refuse!(
                    "square {column} of row {row} from the top is {letter:?}, not one of {}",
                    letters.join(", ")
                );
            };
            for (set, _) in board.iter_mut().zip(sets).filter(|(_, member)| **member) {
                *set |= B::cell(square as u32);
            }
        }
        let turn = grid::read_turn(text.split_whitespace().skip(1))?;
        Ok(Position { board, turn: turn.unwrap_or(Player::First) })
    }

    /// Every move has a digit, and no board has.
    fn is_position(&self, text: &str) -> bool {
        let first = text.split_whitespace().next();
        first.is_some_and(|word| !word.contains(|letter: char| letter.is_ascii_digit()))
    }

    fn diagram(&self, position: &Self::Position) -> Option<Diagram> {
        Some(self.picture(position.board))
    }
}
