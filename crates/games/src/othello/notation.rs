//! Othello as text.

use zermelo_core::{BadInput, Diagram, Game, Look, Notation, Player, refuse};

use super::{Board, PASS, Position, bit};
use crate::bits::Bits;
use crate::grid;

/// The ways in which records write a pass, longest first.
const PASSES: &[&str] = &["pass", "pa", "ps", "--"];

impl Board {
    fn picture(&self, position: &Position) -> Diagram {
        let discs = position.turn.order(position.mine, position.theirs);
        Diagram { look: Look::Othello, ..self.grid.diagram(discs, bit) }
    }

    fn name(&self, square: u32) -> String {
        self.grid.write_square(square % 8, square / 8)
    }
}

impl Notation for Board {
    fn write_move(&self, _position: &Position, mv: u8) -> String {
        if mv == PASS { PASSES[0].to_owned() } else { self.name(mv.into()) }
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<u8, BadInput> {
        let (playable, turn) = (self.playable(position), position.turn);
        let choices =
            || playable.cells().map(|square| self.name(square)).collect::<Vec<_>>().join(", ");
        if PASSES.iter().any(|pass| pass.eq_ignore_ascii_case(word)) {
            if playable != 0 {
                refuse!("{turn} may not pass, but can play {}", choices());
            }
            return Ok(PASS);
        }
        let (column, row) = self.grid.read_square(word)?;
        let square = bit(column, row);
        if !self.empty(position).has(square) {
            refuse!("{} is taken", self.name(square));
        } else if !playable.has(square) {
            refuse!("{} flips nothing; {turn} can play {}", self.name(square), choices());
        }
        Ok(square as u8)
    }

    fn write_position(&self, position: &Position) -> String {
        grid::write_rows(&self.picture(position), position.turn)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        // An OBF line goes on to score each move.
        let rows = self.grid.read_rows::<u64>(text.split(';').next().unwrap_or(text), bit)?;
        let discs = rows.first | rows.second;
        if let Some(square) = (self.centre & !discs).cells().next() {
            refuse!(
                "{} is empty, but the four centre squares are full from the start",
                self.name(square)
            );
        }
        let mut joined = self.centre;
        while joined != super::rays::beside(joined) & discs {
            joined = super::rays::beside(joined) & discs;
        }
        if let Some(square) = (discs & !joined).cells().next() {
            refuse!(
                "the disc on {} is cut off from the centre, so it can never have been played",
                self.name(square)
            );
        }
        let turn = rows.turn.unwrap_or(Player::First);
        let (mine, theirs) = turn.order(rows.first, rows.second);
        Ok(Position { mine, theirs, turn })
    }

    fn is_position(&self, text: &str) -> bool {
        grid::is_board(text)
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        grid::split_squares(text, PASSES)
    }

    fn implied_move(&self, position: &Position) -> Option<u8> {
        (self.legal_moves(position) == [PASS]).then_some(PASS)
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        Some(self.picture(position))
    }
}
