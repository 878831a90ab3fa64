//! A position as numbered features, which follow from the board, the pieces and the moves.
//!
//! Each tuple of cells has two tables. One is its own. The other is shared by all tuples of its shape, and
//! so learns from a few games what holds anywhere on the board.

use std::ops::ControlFlow::Continue;

use zermelo_core::Game;

use super::tuples::{MAX_LENGTH, shape, tuples};
use crate::board::{Board, MAX_CELLS};
use crate::mask::{Bits, Cell, cells_of};
use crate::phrases::MAX_KINDS;
use crate::position::{NOBODY, Position, STORE, Stage};
use crate::rules::RuleGame;

/// No tuple's table has more entries.
const MAX_ENTRIES: usize = 1 << 12;

/// A cell past every board, which is always empty.
const BLANK: Cell = MAX_CELLS as Cell;

/// The counts of each side: pieces of each kind, each heap, and legal moves.
const HEAPS: usize = MAX_KINDS;
const MOBILITY: usize = HEAPS + STORE + 1;
const COUNTS: usize = MOBILITY + 1;

/// Greater counts, and differences beyond half of this, share a feature.
const MAX_COUNT: usize = 31;

/// The features of one count: its lead as an amount; then the lead, the mover's and the opponent's.
const COUNT_FEATURES: usize = 1 + 3 * (MAX_COUNT + 1);

/// What is special about a turn: a piece that was given, the rules that are due, or a chain.
const OCCASIONS: usize = 64;

struct Tuple {
    /// Padded at the front with [`BLANK`].
    cells: [Cell; MAX_LENGTH],
    /// Where its own table starts, and its shape's.
    tables: [usize; 2],
}

pub struct Features {
    /// The state of a cell with each kind of piece: the mover's, the opponent's, and nobody's. Empty is 0.
    codes: [[u8; MAX_KINDS]; 3],
    states: usize,
    cells: usize,
    tuples: Vec<Tuple>,
    /// The counts that the game has.
    counts: Vec<usize>,
    /// How many features one side has, and where O's start. They are X's if the rules are alike.
    each: usize,
    second: usize,
}

/// What the mover sees.
pub struct Sight {
    states: [u8; MAX_CELLS + 1],
    counts: [[u16; COUNTS]; 2],
    occasion: usize,
    is_second: bool,
}

impl Features {
    fn new(board: &Board, neutral: &[bool], counts: Vec<usize>) -> Features {
        let (mut codes, mut states) = ([[0; MAX_KINDS]; 3], 1);
        for (kind, &is_neutral) in neutral.iter().enumerate() {
            for codes in &mut codes[if is_neutral { NOBODY..3 } else { 0..NOBODY }] {
                (codes[kind], states) = (states as u8, states + 1);
            }
        }
        let (cells, length) = (board.spots.len(), MAX_ENTRIES.ilog(states.max(2)) as usize);
        let mut each = OCCASIONS + counts.len() * COUNT_FEATURES + cells * states;
        let (mut list, mut shapes) = (Vec::new(), Vec::new());
        for tuple in tuples(board, length.min(MAX_LENGTH)) {
            let mut table = || {
                let start = each;
                each += states.pow(tuple.len() as u32);
                start
            };
            let shape = shape(board, &tuple);
            let known = shapes.iter().position(|(other, _)| *other == shape).unwrap_or_else(|| {
                shapes.push((shape, table()));
                shapes.len() - 1
            });
            let mut cells = [BLANK; MAX_LENGTH];
            cells[MAX_LENGTH - tuple.len()..].copy_from_slice(&tuple);
            list.push(Tuple { cells, tables: [table(), shapes[known].1] });
        }
        Features { codes, states, cells, tuples: list, counts, each, second: each }
    }

    pub fn len(&self) -> usize {
        self.second + self.each
    }

    /// Shows the number and the amount of each feature. One may come several times.
    #[inline]
    pub fn visit(&self, sight: &Sight, mut visit: impl FnMut(usize, f32)) {
        let first = if sight.is_second { self.second } else { 0 };
        visit(first + sight.occasion % OCCASIONS, 1.0);
        let mut start = first + OCCASIONS;
        for &count in &self.counts {
            let [own, enemy] = [0, 1].map(|side| usize::from(sight.counts[side][count]));
            let lead = own as f32 - enemy as f32;
            visit(
                start,
                if count == MOBILITY { lead / (1.0 + (own + enemy) as f32).sqrt() } else { lead },
            );
            for (n, value) in
                [(own + MAX_COUNT / 2).saturating_sub(enemy), own, enemy].iter().enumerate()
            {
                visit(start + 1 + n * (MAX_COUNT + 1) + MAX_COUNT.min(*value), 1.0);
            }
            start += COUNT_FEATURES;
        }
        for (cell, &state) in sight.states[..self.cells].iter().enumerate() {
            visit(start + cell * self.states + usize::from(state), f32::from(state.min(1)));
        }
        for Tuple { cells, tables } in &self.tuples {
            let state = |cell: Cell| usize::from(sight.states[usize::from(cell)]);
            let entry = cells.iter().fold(0, |entry, &cell| entry * self.states + state(cell));
            tables.iter().for_each(|table| visit(first + table + entry, 1.0));
        }
    }
}

impl<M: Bits> RuleGame<M> {
    pub(super) fn features(&self) -> Features {
        let neutral = Vec::from_iter(self.kinds.iter().map(|kind| kind.is_neutral));
        let kinds = (0..neutral.len()).filter(|&kind| !neutral[kind]);
        let heaps = self.layout.heaps.iter().map(|heap| HEAPS + heap.0);
        // Moves are counted where running out of them decides, unless each must be made to be counted.
        let has_mobility =
            self.last_move_wins() && self.sides.iter().all(|side| !side.needs.trials);
        let counts = kinds.chain(heaps).chain(has_mobility.then_some(MOBILITY)).collect();
        let features = Features::new(&self.board, &neutral, counts);
        Features { second: if self.exchange.is_some() { 0 } else { features.each }, ..features }
    }

    fn mobility(&self, at: &Position<M>) -> u16 {
        let mut count: u16 = 0;
        let _ = self.moves_shared(at, &mut |_| {
            count = count.saturating_add(1);
            Continue(())
        });
        count
    }

    pub(super) fn sight(&self, features: &Features, at: &Position<M>) -> Sight {
        let is_second = (at.turn as usize == 1) != (at.stage == Stage::Swapped);
        let occasion =
            usize::from(at.held) + 17 * usize::from(at.due) + usize::from(at.chain < BLANK);
        let mut sight = Sight { states: [0; _], counts: [[0; _]; 2], occasion, is_second };
        let exchange = self.exchange.as_ref().filter(|_| is_second);
        for (side, owner) in [at.turn as usize, !at.turn as usize, NOBODY].into_iter().enumerate() {
            for cell in cells_of(at.pieces[owner] & self.surface) {
                let kind = if self.layout.planes == 0 { 0 } else { at.kind_at(cell).into() };
                let image = exchange.map_or(cell, |images| images[usize::from(cell)]);
                sight.states[usize::from(image)] = features.codes[side][kind];
                if let Some(counts) = sight.counts.get_mut(side) {
                    counts[kind] += 1;
                }
            }
            if let Some(counts) = sight.counts.get_mut(side) {
                counts[HEAPS..MOBILITY].copy_from_slice(&at.heaps[owner].map(u16::from));
            }
        }
        if features.counts.last() == Some(&MOBILITY) {
            sight.counts[0][MOBILITY] = self.mobility(at);
            sight.counts[1][MOBILITY] = self.mobility(&Position { turn: !at.turn, ..*at });
        }
        sight
    }
}
