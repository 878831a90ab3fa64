//! One side lays dominoes upright and the other lays them flat, as in Domineering.
//!
//! A side that never lays one across certain seams has a `cut` of the board into `pieces`, and the
//! opponent loses no move by that. So the sum of the pieces' values is a bound, which `contest` plays
//! out. It stands in for the counts of safe, protective and vulnerable moves of Bullock (2002) and
//! Uiterwijk (2016). A `guess` at the true mean says whose cut is worth the work, and orders `moves`.

mod band;
mod board;
mod contest;
mod cut;
#[cfg(test)]
mod fit;
mod guess;
mod lookahead;
mod moves;
mod pieces;
#[cfg(test)]
mod tests;
mod walls;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::simd::{Scalar, Simd};
use zermelo_core::{
    Context, Outline, Player, Provable, Repertoire, Stencil, Stones, Successors, Value,
};
use zermelo_games::shared::Bits;

use super::Summed;
use super::lattice::Lattice;
use super::values::{Bank, Values};
use board::Board;
use contest::Contest;
use guess::{Guesser, Sides, WEIGHTS};
use moves::Expansion;
use pieces::Pieces;

/// The most squares of a region that is banked.
const SMALL: u32 = 14;

pub struct Dominoes {
    /// X's and O's.
    boards: Arc<[Board; 2]>,
    values: Values,
    pieces: Pieces,
    contest: Contest,
    guesser: Guesser,
    /// The empty squares of the position that is being tested.
    squares: AtomicU32,
}

#[derive(Clone, Copy)]
pub struct Position {
    /// The empty squares, on the mover's board and on the opponent's.
    empty: [u128; 2],
    /// The least image of the first.
    name: u128,
    /// For each of them, the squares that are cut from the square below. Any would give a true bound.
    seams: [u128; 2],
    /// The squares near which those cuts may be improved. A cut has none if that has been tried, and
    /// has not settled the position.
    stale: [u128; 2],
    bank: Bank,
    /// A guess at the mean of board and bank, for the mover.
    guess: i32,
    turn: Player,
}

/// The cells that a move covers, if it needs them empty and heeds no other.
fn covered(&Stencil { bars, clears, puts, leaves }: &Stencil) -> Option<u128> {
    let cells = puts | leaves;
    (bars == [0, cells, cells, cells] && clears == 0).then_some(cells)
}

impl Dominoes {
    pub fn new(outline: &Outline, sides: &[Repertoire; 2], context: &Context) -> Option<Dominoes> {
        let all = sides.iter().flat_map(|side| &side.stencils);
        let cells = all.map(covered).try_fold(0, |cells, more| Some(cells | more?))?;
        let is_upright = |side: &Repertoire, lattice: &Lattice| {
            let pairs = side.stencils.iter().map(|it| lattice.of(it.puts | it.leaves));
            pairs.collect::<BTreeSet<_>>() == lattice.upright_pairs().collect()
        };
        let lattices = [false, true].into_iter().find_map(|turned| {
            let both =
                [Lattice::new(outline, cells, turned)?, Lattice::new(outline, cells, !turned)?];
            sides.iter().zip(&both).all(|(side, it)| is_upright(side, it)).then_some(both)
        })?;
        Dominoes::on(Arc::new(lattices.map(Board::new)), context)
    }

    fn on(boards: Arc<[Board; 2]>, context: &Context) -> Option<Dominoes> {
        let (values, contest) = (Values::new(context)?, Contest::new(context)?);
        let (pieces, guesser) = (Pieces::new(context)?, Guesser::new(&WEIGHTS));
        Some(Dominoes { boards, values, pieces, contest, guesser, squares: 0.into() })
    }

    #[inline(always)]
    fn board(&self, side: Player) -> &Board {
        &self.boards[side as usize]
    }

    #[inline(always)]
    fn sides(&self, at: &Position) -> Sides<'_> {
        Sides { boards: [self.board(at.turn), self.board(!at.turn)], empty: at.empty }
    }

    /// The same position with the other side to move, and as yet no name.
    #[inline(always)]
    fn passed(&self, at: &Position) -> Position {
        let swapped = |[first, second]: [u128; 2]| [second, first];
        let (empty, seams, stale) = (swapped(at.empty), swapped(at.seams), swapped(at.stale));
        let bank = self.values.negative(at.bank);
        Position { empty, name: 0, seams, stale, bank, guess: -at.guess, turn: !at.turn }
    }

    /// The position with some squares of the mover's board covered.
    #[inline(always)]
    fn without(&self, at: Position, squares: u128) -> Position {
        let turned = u128::from_cells(squares.cells().map(|it| self.board(at.turn).turned(it)));
        Position { empty: [at.empty[0] ^ squares, at.empty[1] ^ turned], ..at }
    }

    /// Covers the dead squares among `seeds`, and banks the small regions that hold the others.
    #[inline(always)]
    fn settled(&self, mut at: Position, seeds: u128, entered: &mut u64) -> Position {
        let (frame, empty) = (self.board(at.turn).frame(), at.empty[0]);
        let (mut gone, mut large) = (empty & !frame.beside(empty), 0);
        let mut seeds = seeds & empty & !gone;
        while seeds != 0 {
            let mut region = seeds ^ seeds.rest();
            loop {
                let grown = region | frame.beside(region) & empty;
                if grown & large != 0 || grown.count() > SMALL {
                    (region, large) = (grown, large | grown);
                    break;
                } else if grown == region {
                    let value = band::value_of(&self.values, frame, region, entered);
                    if let Some(bank) = value.and_then(|it| self.values.deposit(at.bank, it)) {
                        (gone, at.bank) = (gone | region, bank);
                    }
                    break;
                }
                region = grown;
            }
            seeds &= !region;
        }
        self.without(at, gone)
    }
}

impl Provable for Dominoes {
    type Position = Position;

    const CACHE_WORDS: usize = lookahead::WORDS;

    #[inline(always)]
    fn turn(&self, at: &Position) -> Player {
        at.turn
    }

    fn representative<S: Simd>(&self, _simd: S, at: &Position) -> Position {
        *at
    }

    /// On a square board the turn doesn't matter, since the mover's dominoes are always upright.
    #[inline(always)]
    fn table_key(&self, at: &Position) -> impl AsRef<[u64]> {
        let rest =
            u64::from(self.board(at.turn).frame().width) << 32 | u64::from(at.bank.value.to_bits());
        [at.name as u64, (at.name >> 64) as u64, rest]
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        simd: S,
        at: &Position,
        _target: Value,
        successors: &mut impl Successors<Position>,
    ) -> Value {
        if Expansion::new(self, simd).wins(at, successors) { 1 } else { -1 }
    }
}

impl Summed for Dominoes {
    const MIN_BUDGET: u64 = 64;
    const CELLS_PER_MOVE: usize = 2;

    fn afresh(&self, context: &Context) -> Option<Dominoes> {
        Dominoes::on(Arc::clone(&self.boards), context)
    }

    fn values(&mut self) -> &mut Values {
        &mut self.values
    }

    fn position(&self, stones: &Stones, entered: &mut u64) -> Result<Position, bool> {
        let (turn, cells) = (stones.turn, !(stones.mine | stones.theirs | stones.neutral));
        let empty = [turn, !turn].map(|side| self.board(side).lattice.of(cells));
        let at = self.settled(Position { empty, turn, ..self.sample() }, !0, entered);
        let (board, empty) = (self.board(turn), at.empty[0]);
        self.squares.store(empty.count(), Relaxed);
        let name = board.least(board.images(empty), empty);
        Expansion::new(self, Scalar).first_look(Position { name, ..at }, entered)
    }

    fn sample(&self) -> Position {
        let (none, bank) = ([0; 2], Bank::default());
        Position {
            empty: none,
            name: 0,
            seams: none,
            stale: none,
            bank,
            guess: 0,
            turn: Player::First,
        }
    }

    fn catch_up(&mut self, work: u64, context: &Context) -> u64 {
        self.pieces.catch_up(*self.squares.get_mut(), work, &self.values, context);
        self.contest.catch_up(work);
        (work / 2).max(1 << 11)
    }
}
