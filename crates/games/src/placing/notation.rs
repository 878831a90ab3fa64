//! Placing games as text.

use zermelo_core::{BadInput, Cell, Diagram, Look, Notation, Player, refuse};

use super::{Goal, Placing, Position, SWAP, Shape, bit};
use crate::bits::Bits;
use crate::grid::{self, Grid, Rows};
use crate::hexagon::Hexagon;

const SWAP_NAME: &str = "swap";

fn picture(grid: Grid, shape: Shape, cell: &dyn Fn(u32, u32) -> Cell) -> Diagram {
    let whole = grid.draw(cell);
    match shape {
        Shape::Rectangle => Diagram { look: Look::Noughts, ..whole },
        Shape::Rhombus => Diagram { hexagonal: true, look: Look::Hex, ..whole },
        Shape::Hexagon => Diagram { look: Look::Havannah, ..Hexagon::filling(grid).crop(whole) },
    }
}

fn write_board(grid: Grid, shape: Shape, cell: &dyn Fn(u32, u32) -> Cell, turn: Player) -> String {
    match shape {
        Shape::Hexagon => grid::write_rows(&picture(grid, shape, cell), turn),
        _ => grid.write(cell, turn),
    }
}

impl<B: Bits, G: Goal<B>> Placing<B, G> {
    /// What is in each (column, row).
    fn contents(&self, position: &Position<B>) -> impl Fn(u32, u32) -> Cell {
        let (grid, stones) = (self.grid, position.turn.order(position.mine, position.theirs));
        move |column, row| grid::cell_at(stones, bit(grid, column, row))
    }

    fn read_rows(&self, text: &str) -> Result<Rows<B>, BadInput> {
        let place = |column, row| bit(self.grid, column, row);
        let rows: Rows<B> = match G::SHAPE {
            Shape::Hexagon => {
                Rows::gather(place, |stones| Hexagon::filling(self.grid).read_stones(text, stones))?
            }
            _ => self.grid.read_rows(text, place)?,
        };
        if self.goal.is_met(Player::First, rows.first)
            && self.goal.is_met(Player::Second, rows.second)
        {
            refuse!("both X and O have {}", G::NAME);
        }
        Ok(rows)
    }

    /// Who moves, on a board that doesn't say.
    fn turn_by_counts(&self, rows: &Rows<B>) -> Result<Player, BadInput> {
        if self.swap && rows.second.count() == rows.first.count() + 1 {
            return Ok(Player::First);
        }
        rows.turn_by_counts().map_err(|cause| {
            BadInput::new(format!("{cause}; to set up such a board, add a space and who moves"))
        })
    }
}

impl<B: Bits, G: Goal<B>> Notation for Placing<B, G> {
    fn write_move(&self, _position: &Position<B>, mv: u16) -> String {
        if mv == SWAP {
            return SWAP_NAME.to_owned();
        }
        let (column, row) = self.square(mv.into());
        self.grid.write_square(column, row)
    }

    fn read_move(&self, position: &Position<B>, word: &str) -> Result<u16, BadInput> {
        if word.eq_ignore_ascii_case(SWAP_NAME) {
            if !self.swap {
                refuse!("this game is played without the swap rule");
            } else if !self.can_swap(position) {
                refuse!("swap is allowed only as the second move");
            }
            return Ok(SWAP);
        }
        let (column, row) = self.grid.read_square(word)?;
        let cell = bit(self.grid, column, row);
        if G::SHAPE == Shape::Hexagon {
            Hexagon::filling(self.grid).check_cell(column, row)?;
            // OpenSpiel writes a swap as a second move on the same cell.
            if self.can_swap(position) && position.theirs.has(cell) {
                return Ok(SWAP);
            }
        }
        if !self.empty(position).has(cell) {
            refuse!("{} is taken", self.grid.write_square(column, row));
        }
        Ok(cell as u16)
    }

    fn write_position(&self, position: &Position<B>) -> String {
        write_board(self.grid, G::SHAPE, &self.contents(position), position.turn)
    }

    fn read_position(&self, text: &str) -> Result<Position<B>, BadInput> {
        let rows = self.read_rows(text)?;
        let turn = rows.turn.map_or_else(|| self.turn_by_counts(&rows), Ok)?;
        let (mine, theirs) = turn.order(rows.first, rows.second);
        let position = self.position(mine, theirs, turn);
        if position.winner == Some(turn) {
            refuse!("{turn} has {}, but {} has moved since", G::NAME, !turn);
        }
        let won_without = |cell| self.goal.is_met(!turn, theirs ^ B::cell(cell));
        if position.winner.is_some() && theirs.cells().all(won_without) {
            refuse!(
                "{} has {} without any one stone, so the game ended before this",
                !turn,
                G::NAME
            );
        }
        Ok(position)
    }

    fn read_board(&self, text: &str) -> Result<Position<B>, BadInput> {
        let rows = self.read_rows(text)?;
        Ok(self.position(rows.first, rows.second, Player::First))
    }

    fn is_position(&self, text: &str) -> bool {
        grid::is_board(text)
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        grid::split_squares(text, &[SWAP_NAME])
    }

    fn diagram(&self, position: &Position<B>) -> Option<Diagram> {
        Some(picture(self.grid, G::SHAPE, &self.contents(position)))
    }
}
