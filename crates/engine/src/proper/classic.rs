//! The files that Troels Bjerre Sørensen's ProperTicTacToe reads, and the text that it prints.

use std::io::Read;

use super::{Probability, Proper, ProperOptions};
use crate::{Error, Game, Resources, Setup};
use zermelo_core::text::Lines;

/// The rows must come within this many lines, so that endless input is refused.
const MAX_LINES: u64 = 1_000_000;

/// So many lines after the third row are searched for a row that was meant to count.
const LINES_AFTER: usize = 8;

/// A probability has at least this much room.
const NARROWEST: usize = 4;

/// A tic-tac-toe board as ProperTicTacToe reads it. The default is the empty board.
///
/// ```
/// use zermelo::{ProperBoard, ProperOptions, Resources};
///
/// let board = ProperBoard::read("| |O| |\n| |X| |\n|X| | |".as_bytes())?;
/// let proper = board.solve(&ProperOptions::default(), &Resources::default())?;
/// assert!(board.text(&proper).contains("| 5/21 |      | 1/7  |"));
/// # Ok::<(), zermelo::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ProperBoard {
    /// `X`, `O` or nothing, from the top row down.
    rows: [[Option<char>; 3]; 3],
    warnings: Vec<String>,
}

/// What a character puts on a square, unless it is ignored.
fn square(letter: char) -> Option<Option<char>> {
    match letter {
        'X' | 'x' => Some(Some('X')),
        'O' | 'o' | '0' => Some(Some('O')),
        ' ' => Some(None),
        _ => None,
    }
}

impl ProperBoard {
    /// Ignores all characters but `X`, `x`, `O`, `o`, `0` and the space. The first three lines that
    /// hold any of these are the rows, and the first three in a line are its squares. What is
    /// missing is empty.
    pub fn read(input: impl Read) -> Result<ProperBoard, Error> {
        let mut lines = Lines::new(input);
        let (mut board, mut rows) = (ProperBoard::default(), 0);
        let (mut dotted, mut left_out) = (None, None);
        while rows < 3 + LINES_AFTER
            && let Some(line) = lines.read().map_err(Error::unreadable)?
        {
            if !line.too_long {
                line.check().map_err(|cause| Error::refused(cause.located(line.span())))?;
            }
            let squares: Vec<_> = line.text.chars().filter_map(square).collect();
            let has_stones = |squares: &[Option<char>]| squares.iter().any(Option::is_some);
            if rows >= 3 {
                let is_row =
                    line.text.chars().all(|letter| letter == '|' || square(letter).is_some());
                left_out = left_out.or((is_row && has_stones(&squares)).then_some(line.span()));
                rows += if line.too_long { LINES_AFTER } else { 1 };
                continue;
            } else if line.too_long && squares.len() < 3 {
                return Err(Error::refused(
                    line.span().error("it is too long to be part of a board"),
                ));
            } else if line.number > MAX_LINES {
                return Err(Error::bad_input(format!("its first {MAX_LINES} lines hold no board")));
            }
            dotted = dotted.or(line.text.contains('.').then_some(line.span()));
            if !squares.is_empty() {
                let (kept, rest) = squares.split_at(squares.len().min(3));
                board.rows[rows][..kept.len()].copy_from_slice(kept);
                left_out = left_out.or(has_stones(rest).then_some(line.span()));
                rows += 1;
            }
        }
        let advice = format!(
            "so the board was read as {}. Write an empty square as one space, or use --position, as in --position .O./.X./X..",
            board.position()
        );
        board.warnings.extend(dotted.map(|line| format!("{line}: dots are ignored, {advice}")));
        board.warnings.extend(left_out.map(|line| {
            format!("{line}: marks past the third square or row are ignored, {advice}")
        }));
        Ok(board)
    }

    /// The signs that the file was meant as another board.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn position(&self) -> String {
        self.rows.map(|row| String::from_iter(row.map(|stone| stone.unwrap_or('.')))).join("/")
    }

    /// The proper strategy. The board must be one that play reaches, and neither won nor full.
    pub fn solve(&self, options: &ProperOptions, resources: &Resources) -> Result<Proper, Error> {
        let (game, position) = (Game::new("tictactoe")?, self.position());
        let refuse = |why: &str| Err(Error::bad_input(format!("the board {position} {why}")));
        let (crosses, noughts) = (position.matches('X').count(), position.matches('O').count());
        if crosses != noughts && crosses != noughts + 1 {
            return refuse(&format!(
                "is unreachable: it has {crosses} X and {noughts} O, but X moves first and the players take turns"
            ));
        }
        let setup = Setup::position(&position);
        let score = match game.key_at(&setup) {
            Ok(key) => game.rules().node(&key).score,
            Err(_) => return refuse("is unreachable: play went on after a line of three"),
        };
        match score {
            Some(1..) => refuse("is already won by X"),
            Some(..0) => refuse("is already won by O"),
            Some(0) => refuse("is full, so there is no move to make"),
            None => game.proper(&setup, options, resources),
        }
    }

    /// This board and its strategy as ProperTicTacToe prints them, without the last line's end.
    pub fn text(&self, proper: &Proper) -> String {
        let probability = |row: usize, column: usize| {
            let name = format!("{}{}", ["a", "b", "c"][column], 3 - row);
            let played = proper.strategy.iter().find(|(played, _)| *played == name);
            match (self.rows[row][column], played) {
                (Some(_), _) => String::new(),
                (None, Some((_, probability))) => Probability::to_string(probability),
                (None, None) => "0".to_owned(),
            }
        };
        let cells = [0, 1, 2].map(|row| [0, 1, 2].map(|column| probability(row, column)));
        let width = cells.iter().flatten().map(String::len).fold(NARROWEST, usize::max);
        format!(
            "Input:\n{}\n\n\nStrategy:\n{}",
            ruled(self.rows.map(|row| row.map(|stone| stone.unwrap_or(' ').to_string()))),
            ruled(cells.map(|row| row.map(|cell| format!(" {cell:<width$} "))))
        )
    }
}

/// Cells of one width, with lines between them.
fn ruled(cells: [[String; 3]; 3]) -> String {
    let rule = format!("+{}", "-".repeat(cells[0][0].len())).repeat(3) + "+";
    let rows = cells.map(|row| format!("\n|{}|\n{rule}", row.join("|")));
    rule + &rows.concat()
}
