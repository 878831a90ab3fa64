//! Partisan games as text: rows with `#` for a hole, and moves such as `a1-a2`.

use zermelo_core::{BadInput, Diagram, Game, Look, Notation, Player, quoted, refuse};

use super::{Frame, Move, Partisan, Position, Rules, Word};
use crate::grid::{self, Grid};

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
        write_squares(frame.grid(), Self::JOINTS, mv)
    }

    /// The move that a word names, legal or not.
    fn read_move<B: Word>(frame: &Frame<B>, word: &str) -> Result<Move, BadInput> {
        let mv = read_squares(frame.grid(), word, Self::JOINTS.len(), Self::EXAMPLE)?;
        Ok(Self::arrange(frame, mv))
    }

    /// Puts the squares of a move in order, if they may be written in any.
    fn arrange<B: Word>(_frame: &Frame<B>, mv: Move) -> Move {
        mv
    }
}

/// The name of a move, with one of the `joints` before each square.
fn write_squares(grid: Grid, joints: &[&str], mv: Move) -> String {
    let name = |square: u32| grid.write_square(square % grid.width, square / grid.width);
    joints.iter().zip(mv).map(|(joint, square)| format!("{joint}{}", name(square.into()))).collect()
}

/// The `count` squares that a word names.
fn read_squares(grid: Grid, word: &str, count: usize, example: &str) -> Result<Move, BadInput> {
    let pieces = word.split(['-', '–', '/', '(', ')']);
    let names: Vec<&str> = pieces.flat_map(|piece| grid::split_squares(piece, &[])).collect();
    if names.len() != count {
        refuse!("{} is not a move; write one as in {example}", quoted(word));
    }
    let mut mv = [0; 3];
    for (square, name) in mv.iter_mut().zip(names) {
        // Records put an x before a capture or an arrow. No column of two letters starts so.
        let bare = name.strip_prefix(['x', 'X']).filter(|s| s.starts_with(char::is_alphabetic));
        let (column, row) = grid.read_square(bare.unwrap_or(name))?;
        *square = (row * grid.width + column) as u8;
    }
    Ok(mv)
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

/// Shows `visit` each square of a board, with the index of its letter. It gives who moves.
fn read_letters(
    text: &str,
    grid: Grid,
    (name, size): (&str, fn(usize, usize) -> String),
    letters: &[char],
    visit: &mut dyn FnMut(u32, usize),
) -> Result<Player, BadInput> {
    let (width, height) = measure(text)?;
    let expected = (grid.width as usize, grid.height as usize);
    if (width, height) != expected {
        let (size, expected) = (size(width, height), size(expected.0, expected.1));
        refuse!("this is a board of {name}:{size}, but the game is {name}:{expected}");
    }
    for (square, letter) in rows(text).flat_map(str::chars).enumerate() {
        let Some(index) = letters.iter().position(|known| known.eq_ignore_ascii_case(&letter))
        else {
            let (column, row) = (square % width + 1, square / width + 1);
            let letters: Vec<_> = letters.iter().map(|known| format!("{known:?}")).collect();
            refuse!(
                "square {column} of row {row} from the top is {letter:?}, not one of {}",
                letters.join(", ")
            );
        };
        visit(square as u32, index);
    }
    Ok(grid::read_turn(text.split_whitespace().skip(1))?.unwrap_or(Player::First))
}

/// The picture of a board with this letter on each square.
fn draw_letters(grid: Grid, letter: &dyn Fn(u32) -> char) -> Diagram {
    let mut diagram = grid.draw(&|_, _| None);
    for (square, (column, row)) in (0..).zip(grid.squares()) {
        let (row, column) = (row as usize, column as usize);
        match letter(square) {
            '.' => {}
            'X' => diagram.rows[row][column] = Some(Player::First),
            'O' => diagram.rows[row][column] = Some(Player::Second),
            letter => diagram.marks.push((row, column, letter)),
        }
    }
    diagram
}

/// Every move has a digit, and no board has.
fn is_board(text: &str) -> bool {
    let first = text.split_whitespace().next();
    first.is_some_and(|word| !word.contains(|letter: char| letter.is_ascii_digit()))
}

impl<R: Rules<N>, B: Word, const N: usize, const WORDS: usize> Partisan<R, B, N, WORDS> {
    fn picture(&self, board: [B; N]) -> Diagram {
        let mut diagram = draw_letters(self.frame.grid(), &|square| {
            let sets = board.map(|set| set.has(square));
            R::LETTERS
                .iter()
                .find(|(_, meaning)| *meaning == sets)
                .map_or('#', |(letter, _)| *letter)
        });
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
        let letters: Vec<char> = R::LETTERS.iter().map(|(letter, _)| *letter).collect();
        let mut board = [B::NONE; N];
        let mut place = |square, index: usize| {
            for (set, _) in board.iter_mut().zip(R::LETTERS[index].1).filter(|(_, member)| *member)
            {
                *set |= B::cell(square);
            }
        };
        let turn = read_letters(text, self.frame.grid(), (R::NAME, R::size), &letters, &mut place)?;
        Ok(Position { board, turn })
    }

    fn is_position(&self, text: &str) -> bool {
        is_board(text)
    }

    fn diagram(&self, position: &Self::Position) -> Option<Diagram> {
        Some(self.picture(position.board))
    }
}
