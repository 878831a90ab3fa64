//! The Glass Bead Game (Freeling, 1979): a mancala whose beads are sown in any order. Stones
//! capture and stay in play; gems are captured, and have points.
//!
//! The published rules don't cover an opponent who can't be fed, or repetition. Here the empty
//! side passes, and endless play is a draw.

mod heap;
mod notation;
mod record;
mod sowing;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};

use zermelo_core::{
    About, BadInput, EVALUATION_UNIT, Eval, Evaluator, Family, Game, GameVisitor, Knowledge,
    Parameters, Player, Score,
};

use heap::{Heap, STONE};
use sowing::Sowing;

/// The family `glassbead`.
pub struct GlassBead;

/// A gem's worth is written as one digit.
const MAX_PITS: usize = 9;

impl Family for GlassBead {
    const ABOUT: About = About {
        name: "glassbead",
        summary: "Sow stones and gems in any order; win half the points, then empty the opponent.",
        default_size: "5",
        sizes: "1 to 9 pits a side",
        settings: &[],
        moves: "the pit and its beads as sown, 0 for a stone, then any gems chosen: E10, e250xB5",
        positions: "X's pits and cup, then O's, as in 20,10:./20,10:. X for glassbead:2",
        scores: "1 for a win",
        samples: &[":1", ":2", ":3", "", ":6"],
    };

    fn build<H: GameVisitor>(parameters: &Parameters, host: H) -> Result<H::Output, BadInput> {
        let board = Board { pits: parameters.side(&Self::ABOUT)? as usize };
        match board.pits {
            1..=5 => Ok(host.accept(GlassBeadRules::<1> { board })),
            6..=MAX_PITS => Ok(host.accept(GlassBeadRules::<2> { board })),
            _ => Err(parameters.wrong_size(&Self::ABOUT)),
        }
    }
}

/// X's pits and then O's in the order of sowing, X's cup, and O's cup. The rest are empty.
type Holes = [Heap; 2 * MAX_PITS + 2];

const NO_BEADS: Holes = [Heap::EMPTY; 2 * MAX_PITS + 2];

/// Where the holes are.
#[derive(Clone, Copy)]
struct Board {
    /// On each side.
    pits: usize,
}

impl Board {
    fn side(self, owner: Player) -> Range<usize> {
        owner as usize * self.pits..(owner as usize + 1) * self.pits
    }

    fn cup(self, owner: Player) -> usize {
        2 * self.pits + owner as usize
    }

    /// All that is in a player's pits.
    fn held(self, holes: &Holes, owner: Player) -> Heap {
        holes[self.side(owner)].iter().fold(Heap::EMPTY, |all, &heap| all + heap)
    }

    fn has_gems_in_play(self, holes: &Holes) -> bool {
        holes[..2 * self.pits].iter().any(|heap| !heap.gems().is_empty())
    }

    fn total_points(self) -> u32 {
        (self.pits * (self.pits + 1)) as u32
    }

    /// The pits that the mover may empty: those that feed an empty opponent while there are gems
    /// in play, if any does, and otherwise all that have beads.
    fn sowable(self, position: &Position) -> impl Iterator<Item = usize> {
        let Position { holes, turn } = position;
        let side = self.side(*turn);
        let feeds = move |pit: usize| pit + holes[pit].len() as usize >= side.end;
        let must_feed = self.held(holes, !*turn).is_empty()
            && self.has_gems_in_play(holes)
            && self.side(*turn).any(feeds);
        self.side(*turn).filter(move |&pit| !holes[pit].is_empty() && (!must_feed || feeds(pit)))
    }
}

#[derive(Clone, Copy, Debug)]
struct Position {
    holes: Holes,
    turn: Player,
}

/// A move is known by its result, so orders of sowing that come to the same are one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Move(Holes);

/// The game with keys of `WORDS` words.
struct GlassBeadRules<const WORDS: usize> {
    board: Board,
}

impl<const WORDS: usize> GlassBeadRules<WORDS> {
    fn must_pass(&self, position: &Position) -> bool {
        self.board.held(&position.holes, position.turn).is_empty()
            && self.board.has_gems_in_play(&position.holes)
    }

    /// The bits that name a hole.
    fn hole_bits(&self) -> u32 {
        self.board.cup(Player::Second).ilog2() + 1
    }
}

impl<const WORDS: usize> Game for GlassBeadRules<WORDS> {
    type Position = Position;
    type Move = Move;
    type Key = [u64; WORDS];

    const ALWAYS_LOOPS: bool = true;

    fn start(&self) -> Position {
        let (mut holes, pits) = (NO_BEADS, self.board.pits);
        for (pit, heap) in holes[..2 * pits].iter_mut().enumerate() {
            *heap = Heap::of(STONE) + Heap::of((pits - pit % pits) as u32);
        }
        Position { holes, turn: Player::First }
    }

    fn turn(&self, position: &Position) -> Player {
        position.turn
    }

    fn moves<B>(
        &self,
        position: &Position,
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if self.must_pass(position) {
            return visit(Move(position.holes));
        }
        self.board
            .sowable(position)
            .try_for_each(|pit| Sowing::new(self.board, position, pit).results(&mut visit))
    }

    fn play(&self, position: &Position, Move(holes): Move) -> Position {
        Position { holes, turn: !position.turn }
    }

    fn score(&self, position: &Position) -> Option<Score> {
        let (board, Position { holes, turn }) = (self.board, position);
        (board.held(holes, *turn).is_empty() && !board.has_gems_in_play(holes)).then(|| {
            let has_half = 2 * holes[board.cup(!*turn)].points() >= board.total_points();
            turn.view(if has_half { -1 } else { 1 })
        })
    }

    /// From the lowest bit: the turn; for each pit a 0 for each stone and then a 1; and for each
    /// worth the holes of its two gems, the lower first.
    fn key(&self, position: &Position) -> [u64; WORDS] {
        let (pits, bits) = (self.board.pits, self.hole_bits());
        let (mut stones, mut at) = (position.turn as u64, 0);
        for heap in &position.holes[..2 * pits] {
            at += heap.stones() + 1;
            stones |= 1 << at;
        }
        let mut pairs = [0; MAX_PITS + 1];
        for (hole, heap) in position.holes[..2 * pits + 2].iter().enumerate().rev() {
            for gem in heap.gems().beads() {
                pairs[gem as usize] = pairs[gem as usize] << bits | hole as u32;
            }
        }
        let gems =
            pairs[1..=pits].iter().rev().fold(0, |all, &n| all << (2 * bits) | u128::from(n));
        let key = gems << (4 * pits + 1) | u128::from(stones);
        std::array::from_fn(|word| (key >> (64 * word)) as u64)
    }

    fn unpack(&self, key: &[u64; WORDS]) -> Position {
        let (pits, bits, mut holes) = (self.board.pits, self.hole_bits(), NO_BEADS);
        let mut rest = key.iter().rev().fold(0, |all, &word| all << 64 | u128::from(word)) >> 1;
        for heap in &mut holes[..2 * pits] {
            *heap = Heap::of_stones(rest.trailing_zeros());
            rest >>= heap.stones() + 1;
        }
        for gem in 0..2 * pits as u32 {
            holes[rest as usize & ((1 << bits) - 1)] += Heap::of(gem / 2 + 1);
            rest >>= bits;
        }
        Position { holes, turn: if key[0] & 1 == 0 { Player::First } else { Player::Second } }
    }

    /// The stones in any pits; and each pair of equal gems anywhere, or in the cups once all are.
    fn rough_size(&self, position: &Position) -> Option<f64> {
        let pits = 2.0 * self.board.pits as f64;
        let stones: f64 = (1..2 * self.board.pits).map(|k| (pits + k as f64) / k as f64).product();
        let places = if self.board.has_gems_in_play(&position.holes) { pits + 2.0 } else { 2.0 };
        Some(2.0 * stones * (places * (places + 1.0) / 2.0).powi(self.board.pits as i32))
    }

    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        Some(Position { turn: !position.turn, ..*position })
    }
}

impl<const WORDS: usize> Evaluator for GlassBeadRules<WORDS> {
    fn has_evaluation(&self) -> bool {
        true
    }

    /// The lead in points, and a little for the lead in beads, which the ending turns on. It stays
    /// short of a win.
    fn evaluate(&self, position: &Position) -> Eval {
        let (board, Position { holes, turn }) = (self.board, position);
        let worth = |owner| 2 * holes[board.cup(owner)].points() + board.held(holes, owner).len();
        let most = 2 * board.total_points() + 4 * board.pits as u32;
        Eval::new((worth(*turn) as i32 - worth(!*turn) as i32) * EVALUATION_UNIT / most as i32)
    }
}

impl<const WORDS: usize> Knowledge for GlassBeadRules<WORDS> {}
