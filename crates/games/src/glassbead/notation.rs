//! The Glass Bead Game as text. Moves follow MindSports: X's pits are `A`, `B`, … and O's are `a`,
//! `b`, …, a stone is `0`, and a gem is its worth. So `e250xB5` sows two gems and a stone from
//! `e`, and chooses a gem from `B`.

use zermelo_core::{BadInput, Diagram, Look, Notation, Player, quoted, refuse, words};

use super::heap::{Bead, Heap, STONE};
use super::record::Record;
use super::sowing::Sowing;
use super::{Board, GlassBeadRules, Move, NO_BEADS, Position};
use crate::mancala::{self, Layout};

const PASS_NAME: &str = "pass";
/// What stands before a chosen gem.
const CHOOSES: [char; 3] = ['x', 'X', '×'];
const PLAYERS: [Player; 2] = [Player::First, Player::Second];

impl Board {
    fn layout(self) -> Layout {
        Layout { pits: self.pits, store: Some("cup") }
    }

    /// A player's pits, and then the cup.
    fn holes(self, owner: Player) -> impl Iterator<Item = usize> {
        self.side(owner).chain([self.cup(owner)])
    }

    /// The letter of a pit. A cup has none.
    fn letter(self, hole: usize) -> Option<char> {
        [b'A', b'a'].get(hole / self.pits).map(|first| char::from(first + (hole % self.pits) as u8))
    }

    fn hole_name(self, hole: usize) -> String {
        self.letter(hole).map_or("the cup".to_owned(), |letter| format!("pit {letter}"))
    }

    /// The pit of `owner` whose letter begins `text`, and the rest of the text.
    fn strip_pit(self, owner: Player, text: &str) -> Option<(usize, &str)> {
        self.side(owner).find_map(|pit| Some((pit, text.strip_prefix(self.letter(pit)?)?)))
    }

    fn read_beads(self, text: &str) -> Result<Vec<Bead>, BadInput> {
        let bead = |letter: char| match letter.to_digit(10) {
            Some(bead) if bead as usize <= self.pits => Ok(bead),
            _ => refuse!("{letter:?} is not 0 for a stone or a gem from 1 to {}", self.pits),
        };
        text.chars().map(bead).collect()
    }

    /// The pit that a move empties, and what it does.
    fn read_record(self, mover: Player, word: &str) -> Result<(usize, Record), BadInput> {
        let mut parts = word.split(CHOOSES).map(str::trim);
        let Some((pit, beads)) = parts.next().and_then(|part| self.strip_pit(mover, part)) else {
            let letters: String = self.side(mover).filter_map(|pit| self.letter(pit)).collect();
            refuse!("{} doesn't begin with one of {mover}'s pits, {letters}", quoted(word));
        };
        let mut record = Record { beads: self.read_beads(beads)?, chosen: Vec::new() };
        for part in parts {
            let (hole, gems) = self.strip_pit(!mover, part).unwrap_or((self.cup(!mover), part));
            match self.read_beads(gems) {
                Ok(gems) if !gems.is_empty() && !gems.contains(&STONE) => {
                    record.chosen.extend(gems.into_iter().map(|gem| (hole, gem)));
                }
                _ => refuse!("{} after x is not a gem in {}'s pits or cup", quoted(part), !mover),
            }
        }
        Ok((pit, record))
    }

    fn picture(self, position: &Position) -> Diagram {
        let side = |owner| self.holes(owner).map(|hole| position.holes[hole].to_string()).collect();
        let name = |owner, pit| self.letter(self.side(owner).start + pit).into_iter().collect();
        Diagram { look: Look::Beads, ..self.layout().diagram(PLAYERS.map(side), name) }
    }
}

impl<const WORDS: usize> Notation for GlassBeadRules<WORDS> {
    fn write_move(&self, position: &Position, mv: Move) -> String {
        let board = self.board;
        let Some(pit) = board.sowable(position).find(|&pit| mv.0[pit].is_empty()) else {
            return PASS_NAME.to_owned();
        };
        let record = Record::leading_to(&Sowing::new(board, position, pit), &mv);
        let mut name: String = board.letter(pit).into_iter().collect();
        name.extend(record.beads.iter().map(Bead::to_string));
        for (hole, gem) in record.chosen {
            name.push('x');
            name.extend(board.letter(hole));
            name.push_str(&gem.to_string());
        }
        name
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<Move, BadInput> {
        let (board, mover) = (self.board, position.turn);
        if word.eq_ignore_ascii_case(PASS_NAME) {
            return match self.implied_move(position) {
                Some(pass) => Ok(pass),
                None => refuse!("{mover} has beads to sow, and so may not pass"),
            };
        }
        let (pit, record) = board.read_record(mover, word)?;
        let name = board.hole_name(pit);
        if position.holes[pit].is_empty() {
            refuse!("{name} is empty");
        } else if !board.sowable(position).any(|allowed| allowed == pit) {
            refuse!("{} has no beads and must be fed, but {name} doesn't reach that side", !mover);
        }
        record.play(&Sowing::new(board, position, pit), |hole| board.hole_name(hole))
    }

    fn write_position(&self, position: &Position) -> String {
        mancala::write(&self.board.picture(position), position.turn)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        let board = self.board;
        let read_hole = |text: &str| board.read_beads(if text == "." { "" } else { text });
        let (sides, turn) = board.layout().read(text, read_hole)?;
        for kind in 0..=board.pits as Bead {
            let found = sides.iter().flatten().flatten().filter(|&&bead| bead == kind).count();
            let (name, due) = match kind {
                STONE => ("stones".to_owned(), 2 * board.pits),
                worth => (format!("gems of worth {worth}"), 2),
            };
            if found != due {
                refuse!("the game always has {due} {name}, but this has {found}");
            }
        }
        let mut holes = NO_BEADS;
        for (owner, side) in PLAYERS.into_iter().zip(sides) {
            for (hole, beads) in board.holes(owner).zip(side) {
                beads.into_iter().for_each(|bead| holes[hole] += Heap::of(bead));
            }
            if holes[board.cup(owner)].stones() > 0 {
                refuse!("{owner}'s cup has a stone, but stones are never captured");
            }
        }
        Ok(Position { holes, turn })
    }

    /// MindSports puts spaces around the `x`, as in `e250 x B5`.
    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let mut moves: Vec<std::ops::Range<usize>> = Vec::new();
        for word in words(text) {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            match moves.last_mut() {
                Some(last) if word.starts_with(CHOOSES) || text[..last.end].ends_with(CHOOSES) => {
                    last.end = start + word.len();
                }
                _ => moves.push(start..start + word.len()),
            }
        }
        moves.into_iter().map(|bytes| &text[bytes]).collect()
    }

    fn implied_move(&self, position: &Position) -> Option<Move> {
        self.must_pass(position).then_some(Move(position.holes))
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        Some(self.board.picture(position))
    }
}
