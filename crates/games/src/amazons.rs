//! The Game of the Amazons (Walter Zamkauskas, 1988): move an amazon as a chess queen, then shoot an
//! arrow from it in the same way. The square where the arrow lands becomes a hole.

use std::ops::ControlFlow;

use zermelo_core::{About, BadInput, Family, GameVisitor, Look, Parameters, Player};

use crate::partisan::{
    Frame, Move, Partisan, Rules, Symmetry, Text, Word, components, flood, is_narrow,
};

/// The family `amazons`.
pub struct Amazons;

impl Family for Amazons {
    const ABOUT: About = About {
        name: Self::NAME,
        summary: "Move a queen, then burn a square that it sees; whoever can't move loses.",
        default_size: "10x10",
        sizes: "up to 121 squares",
        settings: &[],
        moves: "from, to and the arrow, with a1 at the bottom left, as in d1-d7/g7",
        positions: "rows from the top, with # for a burnt square, as in X.#/..O X for 3x2",
        scores: "1 for a win",
        samples: &[":3x3", ":4x4", ":5x2"],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        let Parameters { width, height, .. } = *parameters;
        Ok(if is_narrow(parameters, &Self::ABOUT)? {
            host.accept(Partisan::<Self, u64, 2, 2>::new(width, height))
        } else {
            host.accept(Partisan::<Self, u128, 2, 4>::new(width, height))
        })
    }
}

/// One side's amazons, the other's, and the empty squares.
#[inline(always)]
fn sides<B: Word>([first, second]: [B; 2], side: Player) -> (B, B, B) {
    let (mine, theirs) = side.order(first & !second, second & !first);
    (mine, theirs, first & second)
}

/// The squares that a queen could move to from any of `from`.
#[inline(always)]
fn reach<B: Word>(frame: &Frame<B>, from: B, empty: B) -> B {
    #[inline(always)]
    fn ray<B: Word>(from: B, empty: B, step: impl Fn(B) -> B) -> B {
        flood(step(from) & empty, empty, step)
    }
    ray(from, empty, |set| frame.east(set))
        | ray(from, empty, |set| frame.west(set))
        | ray(from, empty, |set| frame.north(set))
        | ray(from, empty, |set| frame.south(set))
        | ray(from, empty, |set| frame.north(frame.east(set)))
        | ray(from, empty, |set| frame.north(frame.west(set)))
        | ray(from, empty, |set| frame.south(frame.east(set)))
        | ray(from, empty, |set| frame.south(frame.west(set)))
}

/// How many moves some amazons can make by stepping and shooting back, with nobody to stop them.
/// Each goes where there are fewest ways on, so as to leave few squares behind.
#[inline(always)]
fn plod<B: Word>(frame: &Frame<B>, amazons: B, mut empty: B) -> i32 {
    let before = empty.count();
    for mut at in amazons.cells() {
        let exits = |square: u32, empty: B| frame.around(B::cell(square)) & empty;
        // A square is among its own exits, so 1 is a dead end, which comes last.
        let cramped = |square: u32, empty: B| exits(square, empty).count().wrapping_sub(2);
        while let Some(next) = exits(at, empty).cells().min_by_key(|&next| cramped(next, empty)) {
            (at, empty) = (next, empty ^ B::cell(next));
        }
    }
    (before - empty.count()) as i32
}

impl Rules<2> for Amazons {
    const SYMMETRY: Symmetry = Symmetry::Colours;
    const SMALL: u32 = 7;

    /// Four a side, a third of the way along the edges, with X at the bottom. A board with a side
    /// under 4 has one each, in opposite corners.
    fn start<B: Word>(frame: &Frame<B>) -> [B; 2] {
        let (right, bottom) = (frame.width - 1, frame.height - 1);
        let (across, up) = (right / 3, bottom - bottom / 3);
        let squares = if right.min(bottom) < 3 {
            vec![(0, bottom)]
        } else {
            vec![(0, up), (across, bottom), (right - across, bottom), (right, up)]
        };
        let first = B::from_cells(squares.into_iter().map(|(x, y)| frame.square(x, y)));
        [frame.all & !frame.image(first, 3), frame.all & !first]
    }

    #[inline(always)]
    fn moves<B: Word, T>(
        frame: &Frame<B>,
        board: [B; 2],
        side: Player,
        mut visit: impl FnMut(Move) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let (mine, _, empty) = sides(board, side);
        for from in mine.cells() {
            for to in reach(frame, B::cell(from), empty).cells() {
                for arrow in reach(frame, B::cell(to), empty | B::cell(from)).cells() {
                    visit([from as u8, to as u8, arrow as u8])?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn play<B: Word>(mut board: [B; 2], side: Player, mv: Move) -> [B; 2] {
        let [from, to, arrow] = mv.map(|square| B::cell(square.into()));
        board[!side as usize] = board[!side as usize] ^ from ^ to;
        board.map(|set| set & !arrow)
    }

    /// A room is dead unless it has both an amazon and an empty square.
    #[inline(always)]
    fn live<B: Word>(frame: &Frame<B>, [first, second]: [B; 2]) -> [B; 2] {
        let free = (first ^ second) & frame.around(first & second);
        let live = flood(free, first | second, |set| frame.around(set));
        [first & live, second & live]
    }

    #[inline(always)]
    fn parts<B: Word>(frame: &Frame<B>, [first, second]: [B; 2], visit: impl FnMut(B)) {
        components(first | second, |set| frame.around(set), visit);
    }

    /// One side's territory, if it can plainly fill every square.
    #[inline(always)]
    fn integer<B: Word>(frame: &Frame<B>, part: [B; 2]) -> Option<i32> {
        let (first, second, empty) = sides(part, Player::First);
        let squares = empty.count() as i32;
        let filled =
            !(first.any() && second.any()) && plod(frame, first | second, empty) == squares;
        filled.then_some(if first.any() { squares } else { -squares })
    }

    /// Every move uses up a square of its room.
    #[inline(always)]
    fn floor<B: Word>(frame: &Frame<B>, board: [B; 2], side: Player) -> i32 {
        let (mine, theirs, empty) = sides(board, side);
        let shared = flood(theirs, mine | theirs | empty, |set| frame.around(set));
        // Amazons that are shut in stay so while the side keeps to rooms of its own.
        let shut_in = !(frame.around(theirs) & empty).any();
        plod(frame, mine & !shared, empty)
            - if shut_in { 0 } else { (shared & empty).count() as i32 }
    }

    /// The squares that the side reaches first, in queen's moves, and then in one move.
    #[inline(always)]
    fn promise<B: Word>(frame: &Frame<B>, board: [B; 2], side: Player) -> i32 {
        let (mut mine, mut theirs, empty) = sides(board, side);
        let (mut unclaimed, mut lead, mut weight) = (empty, 0, 5);
        loop {
            (mine, theirs) =
                (reach(frame, mine, empty) & unclaimed, reach(frame, theirs, empty) & unclaimed);
            if !(mine | theirs).any() {
                return lead;
            }
            lead += weight * (mine.count() as i32 - theirs.count() as i32);
            (unclaimed, weight) = (unclaimed & !(mine | theirs), 4);
        }
    }
}

impl Text<2> for Amazons {
    const NAME: &'static str = "amazons";
    const LETTERS: &'static [(char, [bool; 2])] =
        &[('X', [true, false]), ('O', [false, true]), ('.', [true; 2]), ('#', [false; 2])];
    const EXAMPLE: &'static str = "d1-d7/g7";
    const LOOK: Look = Look::Amazons;
    const JOINTS: &'static [&'static str] = &["", "-", "/"];

    fn objection<B: Word>(frame: &Frame<B>, board: [B; 2], side: Player, mv: Move) -> String {
        let ((mine, _, empty), [from, to, arrow]) = (sides(board, side), mv.map(|s| frame.name(s)));
        if !mine.has(mv[0].into()) {
            format!("{side} has no amazon on {from}")
        } else if !reach(frame, B::cell(mv[0].into()), empty).has(mv[1].into()) {
            format!("the amazon on {from} has no clear line to {to}")
        } else {
            format!("an arrow from {to} has no clear line to {arrow}")
        }
    }
}

#[cfg(test)]
mod tests {
    use zermelo_core::{Game, Notation};

    use super::*;
    use crate::partisan::tests::{after, first_player_wins};

    type Narrow = Partisan<Amazons, u64, 2, 2>;

    #[test]
    fn the_full_board_has_2176_first_moves() {
        let game = Partisan::<Amazons, u128, 2, 4>::new(10, 10);
        let text = game.write_position(&game.start());
        assert!(text.starts_with("...O..O.../") && text.contains("/X........X/"), "{text}");
        assert_eq!(game.legal_moves(&game.start()).len(), 2176);
    }

    /// A result of Martin Müller's.
    #[test]
    fn the_second_player_wins_4x4() {
        assert!(!first_player_wins(Narrow::new(4, 4)));
    }

    #[test]
    fn an_arrow_may_pass_over_the_square_just_left() {
        let game = Narrow::new(4, 1);
        for mv in ["b1-c1/a1", "b1-c1(a1)", "b1c1xa1"] {
            assert_eq!(after(&game, ".X.O", mv), "#.XO O");
        }
        assert!(after(&game, ".X.O", "b1-c1/d1").ends_with("from c1 has no clear line to d1"));
        assert!(after(&game, "X#.O O", "d1-a1/b1").ends_with("on d1 has no clear line to a1"));
    }
}
