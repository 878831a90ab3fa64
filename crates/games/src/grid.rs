//! Rectangular boards as text: rows such as `X../.O./...`, and squares such as `b2`.

use zermelo_core::{BadInput, Cell, Diagram, Player, quoted, refuse};

use crate::bits::Bits;

/// The shape of a board. Rows count from 0 at the top.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub width: u32,
    pub height: u32,
    /// Whether the row named 1 is the top one.
    pub numbered_from_top: bool,
}

/// A board as a user wrote it.
pub struct Rows<B> {
    pub first: B,
    pub second: B,
    /// Who moves, if the text says.
    pub turn: Option<Player>,
}

/// Is shown each stone of a board: whose it is, and its column and row.
pub type Stones<'a> = &'a mut dyn FnMut(Player, u32, u32);

impl<B: Bits> Rows<B> {
    /// The stones that `read` shows, and the mover that it gives. `bit` gives the place of a
    /// (column, row) in the bitboard.
    pub fn gather(
        bit: impl Fn(u32, u32) -> u32,
        read: impl FnOnce(Stones) -> Result<Option<Player>, BadInput>,
    ) -> Result<Rows<B>, BadInput> {
        let mut sets = [B::NONE; 2];
        let turn = read(&mut |side, column, row| sets[side as usize] |= B::cell(bit(column, row)))?;
        Ok(Rows { first: sets[0], second: sets[1], turn })
    }

    /// Who moves in a game where X began and each move placed one stone.
    pub fn turn_by_counts(&self) -> Result<Player, BadInput> {
        let (first, second) = (self.first.count(), self.second.count());
        match first.checked_sub(second) {
            Some(0) => Ok(Player::First),
            Some(1) => Ok(Player::Second),
            _ => refuse!(
                "it has {first} X and {second} O, but X moves first and the players take turns"
            ),
        }
    }
}

/// Whether `text` is a board, and not a move list.
pub fn is_board(text: &str) -> bool {
    let mut first_word =
        text.trim_start().chars().take_while(|letter| !letter.is_whitespace()).peekable();
    text.contains('/')
        || first_word.peek().is_some() && first_word.all(|letter| read_cell(letter).is_some())
}

/// `*` and `-` are how Othello's files write a black disc and an empty square.
pub fn read_cell(letter: char) -> Option<Cell> {
    match letter {
        'X' | 'x' | '*' => Some(Some(Player::First)),
        'O' | 'o' => Some(Some(Player::Second)),
        '.' | '-' => Some(None),
        _ => None,
    }
}

/// Who moves, from the words that follow a board, if there are any.
pub fn read_turn<'t>(words: impl Iterator<Item = &'t str>) -> Result<Option<Player>, BadInput> {
    match words.collect::<Vec<_>>().join(" ").as_str() {
        "" => Ok(None),
        "X" | "x" | "*" => Ok(Some(Player::First)),
        "O" | "o" => Ok(Some(Player::Second)),
        other => {
            refuse!("only X or O, the side to move, may follow the board, not {}", quoted(other))
        }
    }
}

impl Grid {
    /// Every (column, row), in reading order.
    pub fn squares(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.height).flat_map(move |row| (0..self.width).map(move |column| (column, row)))
    }

    /// Reads rows joined by `/`, or the whole board as one run of cells, and then perhaps who
    /// moves. `bit` gives the place of a (column, row) in the bitboard.
    pub fn read_rows<B: Bits>(
        self,
        text: &str,
        bit: impl Fn(u32, u32) -> u32,
    ) -> Result<Rows<B>, BadInput> {
        Rows::gather(bit, |stones| self.read_stones(text, stones))
    }

    fn read_stones(self, text: &str, stones: Stones) -> Result<Option<Player>, BadInput> {
        let (width, height) = (self.width as usize, self.height as usize);
        let mut words = text.split_whitespace();
        let board: Vec<char> = words.next().unwrap_or("").chars().collect();
        let rows: Vec<&[char]> = if board.len() == width * height && !board.contains(&'/') {
            board.chunks(width).collect()
        } else {
            board.split(|&letter| letter == '/').collect()
        };
        if rows.len() != height {
            refuse!(
                "a {width}x{height} board needs {height} rows joined by \"/\", but it has {}",
                rows.len()
            );
        }

        for (row, letters) in (0..).zip(rows) {
            for (column, &letter) in (0..self.width).zip(letters) {
                match read_cell(letter) {
                    Some(Some(side)) => stones(side, column, row),
                    Some(None) => {}
                    None => {
                        let place = format!("cell {} of row {} from the top", column + 1, row + 1);
                        let hole = if letter == '#' { "; this game has no holes" } else { "" };
                        refuse!("{place} is {letter:?}, not X, O or \".\"{hole}");
                    }
                }
            }
            if letters.len() != width {
                refuse!("row {} from the top has {} cells, not {width}", row + 1, letters.len());
            }
        }

        read_turn(words)
    }

    /// The picture of a board on which X has `first` and O has `second`.
    pub fn diagram<B: Bits>(self, stones: (B, B), bit: impl Fn(u32, u32) -> u32) -> Diagram {
        self.draw(&|column, row| cell_at(stones, bit(column, row)))
    }

    /// The picture of a board with this in each (column, row).
    pub fn draw(self, cell: &dyn Fn(u32, u32) -> Cell) -> Diagram {
        let row = |row| (0..self.width).map(|column| cell(column, row)).collect();
        Diagram {
            rows: (0..self.height).map(row).collect(),
            column_names: (0..self.width).map(column_name).collect(),
            row_names: (0..self.height).map(|row| self.row_number(row).to_string()).collect(),
            ..Diagram::default()
        }
    }

    /// The same board on one line, with the side to move. It is [`write_rows`] without the picture.
    pub fn write(self, cell: &dyn Fn(u32, u32) -> Cell, turn: Player) -> String {
        let mut text = String::with_capacity(((self.width + 1) * self.height + 1) as usize);
        for row in 0..self.height {
            for column in 0..self.width {
                text.push(cell(column, row).map_or('.', Player::letter));
            }
            text.push(if row + 1 < self.height { '/' } else { ' ' });
        }
        text.push(turn.letter());
        text
    }

    pub fn write_square(self, column: u32, row: u32) -> String {
        let (mut name, number) = (column_name(column), self.row_number(row));
        match char::from_digit(number, 10) {
            Some(digit) => name.push(digit),
            None => name.push_str(&number.to_string()),
        }
        name
    }

    /// The (column, row) of a square's name.
    pub fn read_square(self, word: &str) -> Result<(u32, u32), BadInput> {
        let last = || format!("{}{}", column_name(self.width - 1), self.height);
        let most_letters = if self.width > MAX_COLUMNS { 2 } else { 1 };
        let (letters, digits) = word
            .split_at(word.bytes().take(most_letters).take_while(u8::is_ascii_alphabetic).count());
        if letters.is_empty() || digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
            refuse!("{} is not a square; write one from a1 to {}", quoted(word), last());
        }
        let place = |letter: u8| u32::from(letter.to_ascii_lowercase() - b'a') + 1;
        let column = letters.bytes().fold(0, |n, letter| n * MAX_COLUMNS + place(letter)) - 1;
        match digits.parse() {
            Ok(number) if column < self.width && (1..=self.height).contains(&number) => {
                Ok((column, if self.numbered_from_top { number - 1 } else { self.height - number }))
            }
            _ => refuse!("{} is off the board, which runs from a1 to {}", quoted(word), last()),
        }
    }

    fn row_number(self, row: u32) -> u32 {
        if self.numbered_from_top { row + 1 } else { self.height - row }
    }

    /// How many rotations and reflections the rectangle has.
    pub fn symmetries(self) -> usize {
        if self.width == self.height { 8 } else { 4 }
    }

    /// The image of a square. The bits of `symmetry` say whether to mirror the columns, to mirror
    /// the rows, and to exchange the two.
    pub fn image(self, symmetry: usize, column: u32, row: u32) -> (u32, u32) {
        let column = if symmetry & 1 == 0 { column } else { self.width - 1 - column };
        let row = if symmetry & 2 == 0 { row } else { self.height - 1 - row };
        if symmetry & 4 == 0 { (column, row) } else { (row, column) }
    }
}

/// What is on a bit of a board on which X has `first` and O has `second`.
#[inline]
pub fn cell_at<B: Bits>((first, second): (B, B), bit: u32) -> Cell {
    first.has(bit).then_some(Player::First).or(second.has(bit).then_some(Player::Second))
}

/// The most columns that single letters can name.
pub const MAX_COLUMNS: u32 = 26;

/// After `z` come `aa`, `ab` and so on.
fn column_name(column: u32) -> String {
    let letter = |place: u32| char::from(b'a' + (place % MAX_COLUMNS) as u8);
    (column / MAX_COLUMNS).checked_sub(1).into_iter().chain([column]).map(letter).collect()
}

/// A board on one line, with the side to move.
pub fn write_rows(diagram: &Diagram, turn: Player) -> String {
    let rows = (0..diagram.rows.len()).map(|row| String::from_iter(diagram.letters(row)));
    format!("{} {turn}", rows.collect::<Vec<_>>().join("/"))
}

/// Cuts a list of squares into moves, whether or not spaces divide them. A move ends after its
/// digits, or is one of the `named` moves, such as `pass`.
pub fn split_squares<'t>(text: &'t str, named: &[&str]) -> Vec<&'t str> {
    let mut moves = Vec::new();
    for mut word in zermelo_core::words(text) {
        while !word.is_empty() {
            let begins_with = |name: &&&str| {
                word.get(..name.len()).is_some_and(|head| head.eq_ignore_ascii_case(name))
            };
            let end = named.iter().find(begins_with).map(|name| name.len()).unwrap_or_else(|| {
                let ends_a_move =
                    |pair: &[u8]| pair[0].is_ascii_digit() && !pair[1].is_ascii_digit();
                word.as_bytes().windows(2).position(ends_a_move).map_or(word.len(), |last| last + 1)
            });
            moves.push(&word[..end]);
            word = &word[end..];
        }
    }
    moves
}
