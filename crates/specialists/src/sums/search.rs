//! A board and a bank, as a game for the one alpha-beta.

use zermelo_cgt::Side;
use zermelo_core::simd::Simd;
use zermelo_core::{Context, Player, Provable, Stones, Successors, Value};
use zermelo_search::UNLIMITED;

use super::Summed;
use super::values::{Bank, Terrain, Values};

/// What a search of whole boards needs besides. The mover is always Left.
pub trait Field: Terrain + Clone + Send + Sync + 'static {
    /// A region stays on the board unless it is [quick](Values::is_quick_sum) to add, by this limit.
    const SUM_LIMIT: Option<u32> = None;

    fn board(&self, stones: &Stones) -> Self::Board;

    /// The same board with the roles exchanged.
    fn negative(&self, board: Self::Board) -> Self::Board;

    /// An equal board, or none if it has no move, in a form that many share. It offers each small
    /// region to `take`, and leaves out those that are taken.
    fn simplified(
        &self,
        board: Self::Board,
        take: impl FnMut(Self::Board) -> bool,
    ) -> Option<Self::Board>;

    /// A key that no other board and 31 bits have.
    fn key(&self, board: Self::Board, bits: u32) -> impl AsRef<[u64]>;

    /// How soon to try a move that leaves the opponent this.
    fn priority(&self, board: Self::Board, bank: Bank) -> i32;

    /// The same, as it was before any work.
    fn afresh(&self) -> Self {
        self.clone()
    }

    /// See [`Summed::catch_up`].
    fn catch_up(&mut self, _work: u64, _values: &Values, _context: &Context) -> u64 {
        UNLIMITED
    }
}

pub struct Sums<F> {
    field: F,
    values: Values,
}

#[derive(Clone, Copy)]
pub struct Position<B> {
    board: B,
    bank: Bank,
    turn: Player,
}

impl<F: Field> Sums<F> {
    pub fn new(field: F, context: &Context) -> Option<Sums<F>> {
        Some(Sums { field, values: Values::new(context)? })
    }

    #[inline(always)]
    fn settle(&self, board: F::Board, bank: &mut Bank, entered: &mut u64) -> Option<F::Board> {
        self.field.simplified(
            board,
            #[inline(always)]
            |region| {
                let is_quick = |&value: &_| {
                    F::SUM_LIMIT.is_none_or(|limit| self.values.is_quick_sum(*bank, value, limit))
                };
                let value = self.values.of(&self.field, region, entered).filter(is_quick);
                let more = value.and_then(|value| self.values.deposit(*bank, value));
                more.map(|more| *bank = more).is_some()
            },
        )
    }
}

impl<F: Field> Provable for Sums<F> {
    type Position = Position<F::Board>;

    #[inline(always)]
    fn turn(&self, at: &Self::Position) -> Player {
        at.turn
    }

    fn representative<S: Simd>(&self, _simd: S, at: &Self::Position) -> Self::Position {
        *at
    }

    #[inline(always)]
    fn table_key(&self, at: &Self::Position) -> impl AsRef<[u64]> {
        self.field.key(at.board, at.bank.value.to_bits())
    }

    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        _simd: S,
        at: &Self::Position,
        _target: Value,
        successors: &mut impl Successors<Self::Position>,
    ) -> Value {
        let (field, values, turn) = (&self.field, &self.values, !at.turn);
        let (passed, owed) = (field.negative(at.board), values.negative(at.bank));
        let (mut won, mut entered) = (false, 0);
        field.moves(
            passed,
            Side::Right,
            #[inline(always)]
            |after| {
                if won {
                    return;
                }
                let mut bank = owed;
                match self.settle(after, &mut bank, &mut entered) {
                    Some(board) => {
                        successors.push(Position { board, bank, turn }, field.priority(board, bank))
                    }
                    None => won = !values.wins(bank),
                }
            },
        );
        if !won && !at.bank.is_empty() {
            let board = field.simplified(passed, |_| false).unwrap_or(passed);
            for bank in values.moves(at.bank) {
                let bank = values.negative(bank);
                successors.push(Position { board, bank, turn }, field.priority(board, bank));
            }
        }
        successors.entered(entered);
        if won { 1 } else { -1 }
    }
}

impl<F: Field> Summed for Sums<F> {
    fn afresh(&self, context: &Context) -> Option<Self> {
        Sums::new(self.field.afresh(), context)
    }

    fn values(&mut self) -> &mut Values {
        &mut self.values
    }

    fn position(&self, stones: &Stones, entered: &mut u64) -> Result<Self::Position, bool> {
        let mut bank = Bank::default();
        let board = self.settle(self.field.board(stones), &mut bank, entered);
        let board = board.ok_or_else(|| self.values.wins(bank))?;
        Ok(Position { board, bank, turn: stones.turn })
    }

    fn sample(&self) -> Self::Position {
        let blank = Stones { mine: 0, theirs: 0, neutral: 0, lead: 0, turn: Player::First };
        Position { board: self.field.board(&blank), bank: Bank::default(), turn: blank.turn }
    }

    fn catch_up(&mut self, work: u64, context: &Context) -> u64 {
        self.field.catch_up(work, &self.values, context)
    }
}
