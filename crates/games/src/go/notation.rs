//! Go as text: points as the Go Text Protocol names them, and boards such as
//! `.XO./X.XO/.XO. O ko=b2`.

use zermelo_core::{BadInput, Diagram, Look, Notation, Player, quoted, refuse};

use super::{GoRules, PASS, Position};
use crate::bits::Bits;
use crate::grid::{self, Rows};
use crate::placing::bit;

const COLUMNS: &str = "abcdefghjklmnopqrst";
const PASS_NAME: &str = "pass";

impl<B: Bits> GoRules<B> {
    fn write_point(&self, point: u32) -> String {
        let (column, row) = (point % (self.grid.width + 1), point / (self.grid.width + 1));
        format!("{}{}", &COLUMNS[column as usize..][..1], self.grid.height - row)
    }

    fn read_point(&self, word: &str) -> Result<u32, BadInput> {
        let (width, height) = (self.grid.width, self.grid.height);
        let mut letters = word.chars();
        let letter = letters.next().map(|letter| letter.to_ascii_lowercase());
        let column = letter.and_then(|letter| COLUMNS[..width as usize].find(letter));
        let digits = Some(letters.as_str()).filter(|digits| !digits.starts_with('+'));
        match (column, digits.and_then(|digits| digits.parse::<u32>().ok())) {
            (Some(column), Some(number)) if (1..=height).contains(&number) => {
                Ok(bit(self.grid, column as u32, height - number))
            }
            _ => refuse!(
                "{} is not a point of the board, which runs from a1 to {}{}",
                quoted(word),
                self.write_point(width - 1),
                if letter == Some('i') { " and has no column i" } else { "" }
            ),
        }
    }

    fn picture(&self, position: &Position<B>) -> Diagram {
        let stones = position.turn.order(position.mine, position.theirs);
        Diagram {
            column_names: COLUMNS
                .chars()
                .take(self.grid.width as usize)
                .map(String::from)
                .collect(),
            look: Look::Go,
            ..self.grid.diagram(stones, |column, row| bit(self.grid, column, row))
        }
    }

    /// Reads `ko=POINT` or `passes=COUNT` into a position.
    fn read_note(&self, position: &mut Position<B>, note: &str) -> Result<(), BadInput> {
        match note.to_ascii_lowercase().split_once('=') {
            Some(("passes", "0")) => {}
            Some(("passes", "1")) => position.passes = 1,
            Some(("passes", "2")) => position.passes = 2,
            Some(("passes", _)) => refuse!("passes must be 0, 1 or 2"),
            Some(("ko", name)) => {
                let point = B::cell(self.read_point(name)?);
                if !(point & self.empty(position)).any()
                    || !self.takes_a_ko(position, point, self.captives(position, point))
                {
                    refuse!("{} has no ko to retake there", position.turn);
                }
                position.ko = point;
            }
            _ => refuse!("only ko=POINT or passes=COUNT may follow the board"),
        }
        Ok(())
    }
}

impl<B: Bits> Notation for GoRules<B> {
    fn write_move(&self, _position: &Position<B>, mv: u16) -> String {
        if mv == PASS { PASS_NAME.to_owned() } else { self.write_point(mv.into()) }
    }

    fn read_move(&self, position: &Position<B>, word: &str) -> Result<u16, BadInput> {
        if word.eq_ignore_ascii_case(PASS_NAME) {
            return Ok(PASS);
        }
        let point = self.read_point(word)?;
        let name = self.write_point(point);
        if !self.empty(position).has(point) {
            refuse!("{name} is taken");
        } else if position.ko.has(point) {
            refuse!("{name} would retake the ko at once");
        } else if !self.playable(position).has(point) {
            refuse!("{name} would be suicide");
        }
        Ok(point as u16)
    }

    fn write_position(&self, position: &Position<B>) -> String {
        let board = grid::write_rows(&self.picture(position), position.turn);
        match position.passes {
            0 if position.ko.any() => {
                format!("{board} ko={}", self.write_point(position.ko.first()))
            }
            0 => board,
            passes => format!("{board} passes={passes}"),
        }
    }

    fn read_position(&self, text: &str) -> Result<Position<B>, BadInput> {
        let (notes, board): (Vec<&str>, Vec<&str>) =
            text.split_whitespace().partition(|word| word.contains('=') && !word.contains('/'));
        let rows: Rows<B> =
            self.grid.read_rows(&board.join(" "), |column, row| bit(self.grid, column, row))?;
        let turn = rows.turn.unwrap_or(Player::First);
        let (mine, theirs) = turn.order(rows.first, rows.second);
        let mut position = Position { mine, theirs, ko: B::NONE, passes: 0, turn };

        let breathing = self.beside(self.empty(&position));
        for stones in [rows.first, rows.second] {
            let dead = stones & !self.spread(stones & breathing, stones);
            if dead.any() {
                refuse!("the group at {} has no liberty", self.write_point(dead.first()));
            }
        }
        for note in notes {
            if position.ko.any() || position.passes > 0 {
                refuse!("{}: the last move left either one ko or a count of passes", quoted(note));
            }
            self.read_note(&mut position, note).map_err(|cause| cause.at(quoted(note)))?;
        }
        Ok(position)
    }

    fn is_position(&self, text: &str) -> bool {
        grid::is_board(text)
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        grid::split_squares(text, &[PASS_NAME])
    }

    fn diagram(&self, position: &Position<B>) -> Option<Diagram> {
        Some(self.picture(position))
    }
}
