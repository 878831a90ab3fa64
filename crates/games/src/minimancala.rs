//! MiniMancala (Freeling): two pits a side, with two beads in each. A move empties a pit and sows
//! its beads anticlockwise, skipping that pit. A player who has no beads on their turn loses.

use std::ops::ControlFlow;

use zermelo_core::{
    About, BadInput, Diagram, Evaluator, Family, Game, GameVisitor, Knowledge, Notation,
    Parameters, Player, Score, refuse,
};

use crate::mancala::{self, Layout};

/// The family `minimancala`, which has one member.
pub struct MiniMancala;

impl Family for MiniMancala {
    const ABOUT: About = About {
        name: "minimancala",
        summary: "Sow eight beads around four pits; a player with no beads to sow loses.",
        default_size: "2",
        sizes: "only 2 pits a side",
        settings: &[],
        moves: "1 for the mover's left pit and 2 for the right, as in 1 2 or 12",
        positions: "X's pits and then O's, each from the owner's left, as in 2,2/2,2 X",
        scores: "1 for a win",
        samples: &[""],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        match parameters.side(&Self::ABOUT)? {
            2 => Ok(host.accept(MiniMancalaRules)),
            _ => Err(parameters.wrong_size(&Self::ABOUT)),
        }
    }
}

const LAYOUT: Layout = Layout { pits: 2, store: None };
const BEADS: u32 = 8;

struct MiniMancalaRules;

#[derive(Clone, Copy, Debug)]
struct Position {
    /// X's two pits and then O's, in the order of sowing.
    pits: [u8; 4],
    turn: Player,
}

impl Position {
    /// The place of one of the mover's pits.
    fn own(&self, pit: usize) -> usize {
        2 * self.turn as usize + pit
    }

    fn can_sow(&self, pit: usize) -> bool {
        self.pits[self.own(pit)] > 0
    }

    fn picture(&self) -> Diagram {
        let side = |first: usize| self.pits[first..first + 2].iter().map(u8::to_string).collect();
        LAYOUT.diagram([side(0), side(2)], |_, pit| mancala::pit_number(pit))
    }
}

impl Game for MiniMancalaRules {
    type Position = Position;
    type Move = usize;
    type Key = [u64; 1];

    const ALWAYS_LOOPS: bool = true;

    fn start(&self) -> Position {
        Position { pits: [2; 4], turn: Player::First }
    }

    fn turn(&self, position: &Position) -> Player {
        position.turn
    }

    fn moves<B>(
        &self,
        position: &Position,
        visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        (0..2).filter(|&pit| position.can_sow(pit)).try_for_each(visit)
    }

    fn play(&self, position: &Position, pit: usize) -> Position {
        let (mut pits, from) = (position.pits, position.own(pit));
        for bead in 0..usize::from(std::mem::take(&mut pits[from])) {
            pits[(from + 1 + bead % 3) % 4] += 1;
        }
        Position { pits, turn: !position.turn }
    }

    fn score(&self, position: &Position) -> Option<Score> {
        (!position.can_sow(0) && !position.can_sow(1)).then(|| position.turn.view(-1))
    }

    fn key(&self, position: &Position) -> [u64; 1] {
        [u64::from(u32::from_le_bytes(position.pits)) << 1 | position.turn as u64]
    }

    fn unpack(&self, &[key]: &[u64; 1]) -> Position {
        let turn = if key & 1 == 0 { Player::First } else { Player::Second };
        Position { pits: ((key >> 1) as u32).to_le_bytes(), turn }
    }

    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        Some(Position { turn: !position.turn, ..*position })
    }
}

impl Evaluator for MiniMancalaRules {}

impl Knowledge for MiniMancalaRules {}

impl Notation for MiniMancalaRules {
    fn write_move(&self, _position: &Position, pit: usize) -> String {
        mancala::pit_number(pit)
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<usize, BadInput> {
        let pit = LAYOUT.read_pit(word)?;
        if !position.can_sow(pit) {
            refuse!("{}'s pit {} is empty", position.turn, pit + 1);
        }
        Ok(pit)
    }

    fn write_position(&self, position: &Position) -> String {
        mancala::write(&position.picture(), position.turn)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        let ([first, second], turn) = LAYOUT.read(text, mancala::read_count)?;
        let pits = [first[0], first[1], second[0], second[1]];
        let beads: u32 = pits.into_iter().map(u32::from).sum();
        if beads != BEADS {
            refuse!("it has {beads} beads, but the game always has {BEADS}");
        }
        Ok(Position { pits, turn })
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        mancala::split_digits(text)
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        Some(position.picture())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::testing::Network;

    #[test]
    fn there_are_97_positions_and_49_as_the_mover_sees_them() {
        let positions = Network::explore(&MiniMancalaRules).positions;
        let seen = |position: &Position| [0, 1, 2, 3].map(|n| position.pits[position.own(n) % 4]);
        assert_eq!(positions.len(), 97);
        assert_eq!(positions.iter().map(seen).collect::<HashSet<_>>().len(), 49);
    }

    #[test]
    fn the_left_pit_draws_by_endless_play_and_the_right_loses() {
        let network = Network::explore(&MiniMancalaRules);
        let [first, second] = [Player::First, Player::Second].map(|side| network.forces(side, 1));
        let wins: Vec<_> = network.successors[0].iter().map(|&n| (first[n], second[n])).collect();
        assert_eq!(wins, [(false, false), (false, true)]);
    }

    #[test]
    fn a_long_sowing_skips_its_own_pit() {
        let position = MiniMancalaRules
            .play_list(MiniMancalaRules.read_position("5,1/1,1").unwrap(), "1")
            .unwrap();
        assert_eq!(MiniMancalaRules.write_position(&position), "0,3/3,2 O");
    }

    #[test]
    fn errors_name_the_place_and_the_cause() {
        let error = |text| MiniMancalaRules.read_position(text).unwrap_err().message;
        assert_eq!(error("2,2/2,3"), "it has 9 beads, but the game always has 8");
        assert_eq!(error("2,2/2,x"), "O's pit 2: \"x\" is not a count from 0 to 255");
        assert_eq!(error("4/2,2"), "X's side needs 2 pits joined by \",\", but it has 1");
    }
}
