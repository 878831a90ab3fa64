//! A board as rows of letters. A stack is in brackets, from its top down: `.(Ls)./...`.

use zermelo_core::{BadInput, refuse};

use crate::mask::{Bits, Cell};
use crate::position::{NOBODY, Owner, Position};
use crate::rules::RuleGame;

/// What stands for each cell of a row: a letter, or those of a stack.
fn stacks(row: &str) -> Option<Vec<&str>> {
    let (mut rest, mut stacks) = (row, Vec::new());
    while let Some(letter) = rest.chars().next() {
        let (stack, after) = match rest.strip_prefix('(') {
            Some(open) => open.split_once(')')?,
            None => rest.split_at(letter.len_utf8()),
        };
        stacks.push(stack);
        rest = after;
    }
    Some(stacks)
}

impl<M: Bits> RuleGame<M> {
    /// The letters of a cell's pieces, from the top down.
    pub(super) fn letters(&self, at: &Position<M>, cell: Cell) -> String {
        let pieces = self.levels(cell).map_while(|bit| at.piece(bit));
        pieces.map(|(owner, kind)| self.kinds[usize::from(kind)].letters[owner % NOBODY]).collect()
    }

    /// What a letter stands for: nothing, or an owner and a kind.
    pub(super) fn read_cell(&self, letter: char) -> Option<Option<(Owner, u8)>> {
        let find = |letter: char| {
            (0..).zip(&self.kinds).find_map(|(number, kind)| {
                let owner = kind.letters.iter().position(|&it| it == letter)?;
                Some((if kind.is_neutral { NOBODY } else { owner }, number))
            })
        };
        let piece = find(letter).or_else(|| find(letter.to_ascii_uppercase()));
        piece.map(Some).or((letter == '.').then_some(None))
    }

    pub(super) fn rows_text(&self, at: &Position<M>) -> String {
        let board = &self.board;
        let cell = |spot| match board.cell_at(spot).map(|cell| self.letters(at, cell)) {
            None => "#".into(),
            Some(letters) if letters.is_empty() => ".".into(),
            Some(letters) if letters.len() == 1 => letters,
            Some(letters) => format!("({letters})"),
        };
        let row = |row| board.columns(row).map(|column| cell((column, row))).collect();
        (0..board.height as i32).map(row).collect::<Vec<String>>().join("/")
    }

    pub(super) fn read_rows(&self, at: &mut Position<M>, text: &str) -> Result<(), BadInput> {
        let (board, rows) = (&self.board, text.split('/').collect::<Vec<_>>());
        if rows.len() != board.height {
            let (wanted, found) = (board.height, rows.len());
            refuse!("the board needs {wanted} rows joined by \"/\", but it has {found}");
        }
        for (row, text) in (0..).zip(rows) {
            let cells: Vec<Cell> = board.cells().filter(|&c| board.spot(c).1 == row).collect();
            let Some(mut stacks) = stacks(text) else {
                refuse!("row {} from the top has a \"(\" and no \")\"", row + 1);
            };
            // Where # is a piece's letter too, its column tells which it is.
            let mut holes = board.columns(row).map(|column| board.cell_at((column, row)).is_none());
            if self.read_cell('#').is_none() {
                stacks.retain(|&stack| stack != "#");
            } else if stacks.len() == board.columns(row).len() {
                stacks.retain(|&stack| holes.next() != Some(true) || stack != "#");
            }
            if stacks.len() != cells.len() {
                let (found, wanted) = (stacks.len(), cells.len());
                refuse!("row {} from the top has {found} cells, not {wanted}", row + 1);
            }
            cells
                .into_iter()
                .zip(stacks)
                .try_for_each(|(cell, it)| self.read_stack(at, cell, it))?;
        }
        Ok(())
    }

    fn read_stack(&self, at: &mut Position<M>, cell: Cell, stack: &str) -> Result<(), BadInput> {
        let (name, levels) = (self.board.name(cell), self.layout.levels);
        if stack.chars().count() > levels as usize {
            refuse!("{name} holds {} pieces, but has room for {levels}", stack.chars().count());
        }
        for letter in stack.chars().rev() {
            let Some(piece) = self.read_cell(letter) else {
                let mut all: Vec<char> = self.kinds.iter().flat_map(|kind| kind.letters).collect();
                all.dedup();
                let all: String = all.iter().map(|letter| format!("{letter}, ")).collect();
                refuse!("{name} holds {letter:?}; write one of {all}or \".\"");
            };
            piece.into_iter().for_each(|(owner, kind)| self.put_on(at, owner, kind, cell));
        }
        Ok(())
    }
}
