//! Toads and Frogs (*Winning Ways*): on a strip, X's toads go right and O's frogs go left. Each
//! steps to an empty square, or jumps over one of the other kind to an empty square.

use std::ops::ControlFlow;

use zermelo_core::{
    About, BadInput, Diagram, Family, GameVisitor, Look, Parameters, Player, quoted, refuse,
};

use crate::partisan::{
    Frame, Move, Partisan, Rules, Symmetry, Text, Word, components, first_squares,
};

/// The family `toads`.
pub struct Toads;

/// A game on n squares can last n²/3 plies, and the search recurses to a thousand.
const MAX_LENGTH: u32 = 50;

impl Family for Toads {
    const ABOUT: About = About {
        name: Self::NAME,
        summary: "Toads and Frogs: X's toads step or jump right, and O's frogs left, until one side can't.",
        default_size: "8",
        sizes: "a strip of 1 to 50 squares",
        settings: &[],
        moves: "the number of the square that the animal leaves, from 1 at the left",
        positions: "the strip and the side to move, as in TT..FF X for toads:6",
        scores: "1 for a win",
        samples: &["", ":3", ":12"],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        let Parameters { width, height, .. } = *parameters;
        if width > MAX_LENGTH || height != width && height != 1 {
            return Err(parameters.wrong_size(&Self::ABOUT));
        }
        Ok(host.accept(Partisan::<Self, u64, 2, 2>::new(width, 1)))
    }
}

/// The toads, the frogs and the empty squares.
#[inline(always)]
fn animals<B: Word>([first, second]: [B; 2]) -> (B, B, B) {
    (first & !second, second & !first, first & second)
}

/// How many moves one side can't be denied, and how many it could make at most.
#[inline(always)]
fn moves_left<B: Word>(board: [B; 2], side: Player) -> (i32, i32) {
    let board = if side == Player::First { board.map(B::reversed) } else { [board[1], board[0]] };
    // The side now goes towards the low bits. Each animal can pass the gaps and enemies ahead.
    let (mine, theirs, empty) = animals(board);
    let (mut sure, mut most, mut ahead, mut clear, mut next) = (0, 0, 0, true, 0);
    for square in (mine | theirs | empty).cells() {
        if square != next {
            (ahead, clear) = (0, true);
        }
        next = square + 1;
        if mine.has(square) {
            most += ahead;
            sure += if clear { ahead } else { 0 };
        } else {
            ahead += 1;
            clear &= empty.has(square);
        }
    }
    (sure, most)
}

impl Rules<2> for Toads {
    const SYMMETRY: Symmetry = Symmetry::Facing;
    /// With so few moves, nearly every option matters.
    const SMALL: u32 = MAX_LENGTH;

    /// A third of the strip for each side, to the nearest square.
    fn start<B: Word>(frame: &Frame<B>) -> [B; 2] {
        let toads = first_squares::<B>((frame.width + 1) / 3 + 1) >> 1;
        [frame.all ^ frame.image(toads, 1), frame.all ^ toads]
    }

    #[inline(always)]
    fn moves<B: Word, T>(
        frame: &Frame<B>,
        board: [B; 2],
        side: Player,
        mut visit: impl FnMut(Move) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let (toads, frogs, empty) = animals(board);
        let movers = match side {
            Player::First => toads & frame.west(empty | frogs & frame.west(empty)),
            Player::Second => frogs & frame.east(empty | toads & frame.east(empty)),
        };
        movers.visit_cells(|from| visit([from as u8, 0, 0]))
    }

    #[inline(always)]
    fn play<B: Word>(mut board: [B; 2], side: Player, [from, ..]: Move) -> [B; 2] {
        let from = B::cell(u32::from(from));
        let (step, jump) = side.order((from << 1, from << 2), (from >> 1, from >> 2)).0;
        let to = if (step & board[0] & board[1]).any() { step } else { jump };
        board[!side as usize] = board[!side as usize] ^ from ^ to;
        board
    }

    /// Drops the animals that can neither move nor be jumped: `TTFF`, where a hole or an end may
    /// stand for either outer one, and any that faces a hole.
    #[inline(always)]
    fn live<B: Word>(frame: &Frame<B>, mut board: [B; 2]) -> [B; 2] {
        loop {
            let (toads, frogs, _) = animals(board);
            let open = board[0] | board[1];
            let stuck_toads =
                toads & !frame.east(board[1]) & frame.west(frogs & !frame.west(board[0]));
            let dead = stuck_toads
                | frame.east(stuck_toads)
                | toads & !frame.west(open)
                | frogs & !frame.east(open);
            if !dead.any() {
                return board;
            }
            board = board.map(|set| set & !dead);
        }
    }

    #[inline(always)]
    fn parts<B: Word>(frame: &Frame<B>, [first, second]: [B; 2], visit: impl FnMut(B)) {
        components(first | second, |set| frame.east(set), visit);
    }

    /// A strip on which every toad has passed every frog.
    fn integer<B: Word>(_frame: &Frame<B>, part: [B; 2]) -> Option<i32> {
        let [toads, frogs] = [Player::First, Player::Second].map(|side| moves_left(part, side));
        (toads.0 == toads.1 && frogs.0 == frogs.1).then_some(toads.0 - frogs.0)
    }

    #[inline(always)]
    fn floor<B: Word>(frame: &Frame<B>, board: [B; 2], side: Player) -> i32 {
        let counted = moves_left(board, side).0 - moves_left(board, !side).1;
        let stuck = Self::moves(frame, board, !side, ControlFlow::Break).is_continue();
        if stuck { counted.max(0) } else { counted }
    }

    #[inline(always)]
    fn promise<B: Word>(_frame: &Frame<B>, board: [B; 2], side: Player) -> i32 {
        let (mine, theirs) = (moves_left(board, side), moves_left(board, !side));
        2 * (mine.0 - theirs.0) + mine.1 - theirs.1
    }
}

impl Text<2> for Toads {
    const NAME: &'static str = "toads";
    const LETTERS: &'static [(char, [bool; 2])] = &[
        ('T', [true, false]),
        ('F', [false, true]),
        ('.', [true; 2]),
        ('#', [false; 2]),
        ('X', [true, false]),
        ('O', [false, true]),
    ];
    const EXAMPLE: &'static str = "3";
    const LOOK: Look = Look::Toads;
    const JOINTS: &'static [&'static str] = &[""];

    fn objection<B: Word>(_frame: &Frame<B>, board: [B; 2], side: Player, mv: Move) -> String {
        let (toads, frogs, _) = animals(board);
        let ((own, animal), square) = (side.order((toads, "toad"), (frogs, "frog")).0, mv[0] + 1);
        if own.has(mv[0].into()) {
            format!("the {animal} on square {square} can neither step nor jump")
        } else {
            format!("there is no {animal} on square {square}")
        }
    }

    fn size(width: usize, height: usize) -> String {
        if height == 1 { width.to_string() } else { format!("{width}x{height}") }
    }

    fn label(diagram: &mut Diagram) {
        diagram.column_names = (1..=diagram.rows[0].len()).map(|n| n.to_string()).collect();
        diagram.row_names.clear();
    }

    fn write_move<B: Word>(_frame: &Frame<B>, mv: Move) -> String {
        (mv[0] + 1).to_string()
    }

    fn read_move<B: Word>(frame: &Frame<B>, word: &str) -> Result<Move, BadInput> {
        match word.parse::<u8>() {
            Ok(square @ 1..) if u32::from(square) <= frame.width => Ok([square - 1, 0, 0]),
            _ => refuse!("{} is not a square; write one from 1 to {}", quoted(word), frame.width),
        }
    }
}

#[cfg(test)]
mod tests {
    use zermelo_core::{Game, Notation};

    use super::*;
    use crate::partisan::tests::after;

    type Strip = Partisan<Toads, u64, 2, 2>;

    #[test]
    fn each_side_starts_with_a_third_of_the_strip() {
        let start = |length| {
            let game = Strip::new(length, 1);
            game.write_position(&game.start())
        };
        assert_eq!([1, 5, 6, 8].map(start), [". X", "TT.FF X", "TT..FF X", "TTT..FFF X"]);
    }

    #[test]
    fn an_animal_jumps_only_one_of_the_other_kind() {
        let game = Strip::new(5, 1);
        assert_eq!(after(&game, "XX.OO", "2 4 3"), "TF.TF O");
        assert!(after(&game, "TT.FF", "1").ends_with("toad on square 1 can neither step nor jump"));
        assert!(after(&game, "T#.T.", "1").ends_with("toad on square 1 can neither step nor jump"));
        assert!(after(&game, "TT.FF", "4").ends_with("there is no toad on square 4"));
    }
}
