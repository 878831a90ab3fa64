//! Nim: take any number of counters from one heap. By Bouton's theorem (1901) the mover wins unless
//! the exclusive or of the heaps is 0.

use std::ops::ControlFlow;

use zermelo_core::{
    About, BadInput, Bounds, Choice, Diagram, Evaluator, Family, Game, GameVisitor, Knowledge,
    Look, Notation, Parameters, Part, Player, Region, Regions, Score, quoted, refuse,
};

use crate::grid;

/// The family `nim`.
pub struct Nim;

const MAX_HEAPS: usize = 12;
/// A game may last as many plies as it has counters, and the search recurses to a thousand.
const MAX_COUNTERS: u32 = 1000;
const HEAP_BITS: usize = 10;

impl Family for Nim {
    const ABOUT: About = About {
        name: "nim",
        summary: "Take any number of counters from one heap; whoever takes the last wins.",
        default_size: "4",
        sizes: "1 to 12 heaps, which start with 1, 3, 5, … counters",
        settings: &[],
        moves: "the heap's letter and how many to take, as in c2",
        positions: "up to 12 heaps of 1000 counters in all, and the side to move, as in 3,4,5 X",
        scores: "1 for a win",
        samples: &[":1", "", ":12"],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        match parameters.side(&Self::ABOUT)? as usize {
            heaps @ ..=MAX_HEAPS => Ok(host.accept(Heaps { at_start: heaps })),
            _ => Err(parameters.wrong_size(&Self::ABOUT)),
        }
    }
}

#[derive(Clone, Copy)]
struct Heaps {
    at_start: usize,
}

#[derive(Clone, Copy, Debug)]
struct Position {
    /// Those from `count` on are 0.
    heaps: [u16; MAX_HEAPS],
    count: usize,
    turn: Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Move {
    heap: usize,
    take: u16,
}

fn letter(heap: usize) -> char {
    char::from(b'a' + heap as u8)
}

impl Game for Heaps {
    type Position = Position;
    type Move = Move;
    type Key = [u64; 2];

    const CAN_LOOP: bool = false;

    fn start(&self) -> Position {
        let size = |heap| if heap < self.at_start { 2 * heap as u16 + 1 } else { 0 };
        Position { heaps: std::array::from_fn(size), count: self.at_start, turn: Player::First }
    }

    fn turn(&self, position: &Position) -> Player {
        position.turn
    }

    fn moves<B>(
        &self,
        position: &Position,
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        (0..position.count).try_for_each(|heap| {
            (1..=position.heaps[heap]).try_for_each(|take| visit(Move { heap, take }))
        })
    }

    fn play(&self, position: &Position, Move { heap, take }: Move) -> Position {
        let mut next = Position { turn: !position.turn, ..*position };
        next.heaps[heap] -= take;
        next
    }

    fn score(&self, position: &Position) -> Option<Score> {
        (position.heaps == [0; MAX_HEAPS]).then(|| position.turn.view(-1))
    }

    /// From the top: the count, the turn, and the heaps from the last to the first.
    fn key(&self, position: &Position) -> [u64; 2] {
        let head = (position.count as u128) << 1 | position.turn as u128;
        let heaps = position.heaps.iter().rev();
        let bits = heaps.fold(head, |bits, &heap| bits << HEAP_BITS | u128::from(heap));
        [bits as u64, (bits >> 64) as u64]
    }

    fn unpack(&self, &[low, high]: &[u64; 2]) -> Position {
        let bits = u128::from(high) << 64 | u128::from(low);
        let field = |index: usize| (bits >> (HEAP_BITS * index)) as u16 % (1 << HEAP_BITS);
        let head = usize::from(field(MAX_HEAPS));
        let turn = [Player::First, Player::Second][head & 1];
        Position { heaps: std::array::from_fn(field), count: head >> 1, turn }
    }

    fn last_move_wins(&self) -> bool {
        true
    }

    fn regions(&self) -> Option<Box<dyn Regions>> {
        Some(Box::new(*self))
    }

    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        Some(Position { turn: !position.turn, ..*position })
    }
}

impl Evaluator for Heaps {}

impl Knowledge for Heaps {
    fn bounds(&self, position: &Position) -> Bounds {
        let sum = position.heaps.iter().fold(0, |sum, heap| sum ^ heap);
        Bounds::exactly(if sum == 0 { -1 } else { 1 })
    }
}

/// Every part is a nimber, so there are no regions to play in.
impl Regions for Heaps {
    fn family(&self) -> &'static str {
        Nim::ABOUT.name
    }

    fn split(&self, key: &[u64], parts: &mut Vec<Part>) {
        parts.extend(self.unpack(&[key[0], key[1]]).heaps.map(|heap| Part::Nimber(heap.into())));
    }

    fn choices(&self, _: &Region, _: Player, _: &mut Vec<Choice>) {}

    fn play(&self, _: &Region, _: Player, _: u32, _: &mut Vec<Part>) {}

    fn floor(&self, _: &Region, _: Player) -> i32 {
        0
    }

    fn small(&self) -> u32 {
        0
    }

    fn is_impartial(&self) -> bool {
        true
    }
}

impl Notation for Heaps {
    fn write_move(&self, _position: &Position, Move { heap, take }: Move) -> String {
        format!("{}{take}", letter(heap))
    }

    fn read_move(&self, position: &Position, word: &str) -> Result<Move, BadInput> {
        let named =
            |&heap: &usize| word.starts_with(|c: char| c.eq_ignore_ascii_case(&letter(heap)));
        let Some((heap, Ok(take @ 1..))) =
            (0..position.count).find(named).map(|heap| (heap, word[1..].parse::<u16>()))
        else {
            refuse!(
                "{} is not a move; write a heap from a to {} and how many to take, as in a1",
                quoted(word),
                letter(position.count - 1)
            );
        };
        if take > position.heaps[heap] {
            refuse!("heap {} has {}, so {take} can't be taken", letter(heap), position.heaps[heap]);
        }
        Ok(Move { heap, take })
    }

    fn write_position(&self, position: &Position) -> String {
        let heaps: Vec<_> = position.heaps[..position.count].iter().map(u16::to_string).collect();
        format!("{} {}", heaps.join(","), position.turn)
    }

    fn read_position(&self, text: &str) -> Result<Position, BadInput> {
        let words = text.split(|c: char| c.is_whitespace() || c == ',' || c == '/');
        let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let turn = words.pop_if(|last| last.starts_with(char::is_alphabetic));
        let turn = grid::read_turn(turn.into_iter())?.unwrap_or(Player::First);
        if !(1..=MAX_HEAPS).contains(&words.len()) {
            refuse!("it has {} heaps, but nim takes 1 to {MAX_HEAPS}", words.len());
        }
        let mut heaps = [0; MAX_HEAPS];
        for (heap, word) in words.iter().enumerate() {
            match word.parse::<u16>() {
                Ok(size) if u32::from(size) <= MAX_COUNTERS => heaps[heap] = size,
                _ => refuse!(
                    "heap {}: {} is not a count from 0 to {MAX_COUNTERS}",
                    letter(heap),
                    quoted(word)
                ),
            }
        }
        let counters: u32 = heaps.into_iter().map(u32::from).sum();
        if counters > MAX_COUNTERS {
            refuse!("it has {counters} counters, but nim takes at most {MAX_COUNTERS}");
        }
        Ok(Position { heaps, count: words.len(), turn })
    }

    /// A list of moves starts with a letter, or with a move number such as `1.`.
    fn is_position(&self, text: &str) -> bool {
        text.trim_start().starts_with(|c: char| c.is_ascii_digit()) && !text.contains('.')
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        grid::split_squares(text, &[])
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        let heap = |heap| (letter(heap).to_string(), position.heaps[heap].to_string());
        let heaps = (0..position.count).map(heap).collect();
        Some(Diagram { pits: [heaps, Vec::new()], look: Look::Heaps, ..Diagram::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::partisan::tests::after;
    use crate::testing::Network;

    const MARIENBAD: Heaps = Heaps { at_start: 4 };

    #[test]
    fn whoever_starts_from_1_3_5_7_loses_by_the_rules_alone() {
        assert!(Network::explore(&MARIENBAD).forces(Player::Second, 1)[0]);
    }

    #[test]
    fn a_position_may_have_any_heaps_within_the_limits() {
        assert_eq!(after(&MARIENBAD, "3, 4, 5", "a2 C5"), "1,4,0 X");
        assert!(after(&MARIENBAD, "3,4 O", "a4").ends_with("heap a has 3, so 4 can't be taken"));
        assert_eq!(
            after(&MARIENBAD, "600,600", ""),
            "it has 1200 counters, but nim takes at most 1000"
        );
        assert_eq!(after(&MARIENBAD, "3,-4", ""), "heap b: \"-4\" is not a count from 0 to 1000");
    }
}
