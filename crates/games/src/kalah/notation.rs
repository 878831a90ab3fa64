//! Kalah as text.

use zermelo_core::{BadInput, Diagram, Notation, refuse};

use super::pits::Pits;
use super::{KalahRules, Position};
use crate::mancala::{self, Layout};

impl<const WORDS: usize> KalahRules<WORDS> {
    fn layout(&self) -> Layout {
        Layout { pits: self.pits, store: Some("store") }
    }

    fn picture(&self, position: &Position) -> Diagram {
        let side = |side: usize| {
            let pits = position.pits.counts()[side].into_iter().take(self.pits);
            pits.chain([position.stores[side]]).map(|seeds| seeds.to_string()).collect()
        };
        let sides = position.turn.order(side(0), side(1));
        self.layout().diagram(sides.into(), |_, pit| mancala::pit_number(pit))
    }
}

impl<const WORDS: usize> Notation for KalahRules<WORDS> {
    fn write_move(&self, _position: &Position, pit: u8) -> String {
        mancala::pit_number(pit.into())
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<u8, BadInput> {
        let pit = self.layout().read_pit(word)?;
        if position.pits.counts()[0][pit] == 0 {
            refuse!("{}'s pit {} is empty", position.turn, pit + 1);
        }
        Ok(pit as u8)
    }

    fn write_position(&self, position: &Position) -> String {
        mancala::write(&self.picture(position), position.turn)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        let ([first, second], turn) = self.layout().read(text, mancala::read_count)?;
        let seeds: u32 = first.iter().chain(&second).copied().map(u32::from).sum();
        if seeds > self.total() {
            let total = self.total();
            refuse!("it has {seeds} seeds, but the game has only {total}; raise the option seeds");
        }
        let ((mine, theirs), store) = (turn.order(first, second), self.pits);
        let pits = Pits::new(&mine[..store], &theirs[..store]);
        Ok(Position { pits, stores: [mine[store], theirs[store]], turn })
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        mancala::split_digits(text)
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        Some(self.picture(position))
    }
}
