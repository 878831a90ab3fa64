//! Go under positional superko: no stone may bring back a board of earlier in the game.
//!
//! A position is its first board and every move since, and so are its key and its text:
//!
//! ```text
//! key:   | the first position's key | the number of moves | seven moves of 9 bits | … |
//! text:  .../.XO/... X from=.../.../...,X moves=b2,c2
//! ```
//!
//! Only the prover needs speed, and it has its own boards. So one width serves every size.

use std::ops::ControlFlow;
use std::sync::Arc;

use zermelo_core::{
    BadInput, Diagram, Eval, Evaluator, Game, Key, Knowledge, LoopProver, Notation, Player, Score,
    quoted, refuse,
};

use super::prover::GoProver;
use super::{GoRules, PASS, Position, bits_needed};
use crate::bits::{Bits, Wide};

/// A key has room for this many moves, after which the board is counted as it stands.
pub const MAX_MOVES: usize = 1000;

const MOVE_BITS: usize = 9;
const MOVE_MASK: u16 = (1 << MOVE_BITS) - 1;
const MOVES_A_WORD: usize = 64 / MOVE_BITS;
const FIRST_WORDS: usize = size_of::<<Wide as Bits>::Pair>() / size_of::<u64>();
const KEY_WORDS: usize = FIRST_WORDS + 1 + MAX_MOVES.div_ceil(MOVES_A_WORD);

pub struct Superko(GoRules<Wide>);

#[derive(Debug)]
pub struct Record {
    now: Position<Wide>,
    /// The position before, and the move from it.
    before: Option<(Arc<Record>, u16)>,
    moves: usize,
    /// How many stones each player has, and the most that each has had.
    stones: [u32; 2],
    peaks: [u32; 2],
}

impl Record {
    fn new(now: Position<Wide>, before: Option<(Arc<Record>, u16)>) -> Arc<Record> {
        let stones: [u32; 2] = now.turn.order(now.mine.count(), now.theirs.count()).into();
        let (moves, peaks) = before.as_ref().map_or((0, stones), |(last, _)| {
            (last.moves + 1, [0, 1].map(|side| last.peaks[side].max(stones[side])))
        });
        Arc::new(Record { now, before, moves, stones, peaks })
    }

    /// This record and each before it, back to the first.
    fn back(&self) -> impl Iterator<Item = &Record> {
        std::iter::successors(Some(self), |record| Some(&*record.before.as_ref()?.0))
    }

    fn first(&self) -> &Position<Wide> {
        &self.back().last().unwrap_or(self).now
    }

    /// The moves, from the last.
    fn moves_back(&self) -> impl Iterator<Item = u16> {
        self.back().filter_map(|record| Some(record.before.as_ref()?.1))
    }
}

/// Frees a long game in a loop, and not by recursion.
impl Drop for Record {
    fn drop(&mut self) {
        let mut before = self.before.take();
        while let Some(mut record) = before.and_then(|(record, _)| Arc::into_inner(record)) {
            before = record.before.take();
        }
    }
}

/// Every position of the game that a key holds, and the move that led to it, from the first.
fn replay<B: Bits>(rules: &GoRules<B>, key: &[u64]) -> impl Iterator<Item = (Position<B>, u16)> {
    let (mine, theirs) = Wide::unpair(&Key::from_words(key));
    // The flags of a key are in its top two bits, at any width.
    let narrow = |set: Wide| {
        let place = |at: u32| if at < Wide::WIDTH - 2 { at } else { at + B::WIDTH - Wide::WIDTH };
        B::from_cells(set.cells().map(place))
    };
    let first = rules.unpack(&narrow(mine).pair(narrow(theirs)));
    let moves = (0..key[FIRST_WORDS] as usize).map(|index| {
        let word = key[FIRST_WORDS + 1 + index / MOVES_A_WORD];
        let code = (word >> (index % MOVES_A_WORD * MOVE_BITS)) as u16 & MOVE_MASK;
        if code == MOVE_MASK { PASS } else { code }
    });
    std::iter::once((first, PASS)).chain(moves.scan(first, |at, mv| {
        *at = rules.play(at, mv);
        Some((*at, mv))
    }))
}

impl Superko {
    pub fn new(width: u32, height: u32, komi: i32) -> Superko {
        Superko(GoRules::new(width, height, komi))
    }

    /// The points on which a stone would bring back an earlier board.
    fn repeating(&self, record: &Record) -> Wide {
        let (now, side) = (&record.now, record.now.turn as usize);
        let (stones, mut points) = (record.stones[side] + 1, Wide::NONE);
        for earlier in record.back().take_while(|earlier| earlier.peaks[side] >= stones) {
            let old = &earlier.now;
            let (mine, theirs) =
                if old.turn == now.turn { (old.mine, old.theirs) } else { (old.theirs, old.mine) };
            if earlier.stones[side] == stones && mine & now.mine == now.mine {
                let point = mine & !now.mine;
                if theirs == now.theirs & !self.0.captives(now, point) {
                    points |= point;
                }
            }
        }
        points
    }

    pub fn prover<B: Bits>(&self) -> Box<dyn LoopProver> {
        let rules = GoRules::<B>::new(self.0.grid.width, self.0.grid.height, self.0.komi);
        let read = |rules: &_, key: &[u64]| replay(rules, key).map(|(at, _)| at).collect();
        Box::new(GoProver::new(rules, true, read))
    }
}

impl Game for Superko {
    type Position = Arc<Record>;
    type Move = u16;
    type Key = [u64; KEY_WORDS];

    /// No position recurs, but games are far too long for a search that recurses to the leaves.
    const ALWAYS_LOOPS: bool = true;

    fn start(&self) -> Arc<Record> {
        Record::new(self.0.start(), None)
    }

    fn turn(&self, record: &Arc<Record>) -> Player {
        record.now.turn
    }

    fn moves<T>(
        &self,
        record: &Arc<Record>,
        mut visit: impl FnMut(u16) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        if record.moves == MAX_MOVES {
            return ControlFlow::Continue(());
        }
        let repeating = self.repeating(record);
        self.0.moves(&record.now, |mv| match mv != PASS && repeating.has(mv.into()) {
            true => ControlFlow::Continue(()),
            false => visit(mv),
        })
    }

    fn play(&self, record: &Arc<Record>, mv: u16) -> Arc<Record> {
        Record::new(self.0.play(&record.now, mv), Some((Arc::clone(record), mv)))
    }

    fn score(&self, record: &Arc<Record>) -> Option<Score> {
        let passes = if record.moves == MAX_MOVES { 2 } else { record.now.passes };
        self.0.score(&Position { passes, ..record.now })
    }

    fn key(&self, record: &Arc<Record>) -> Self::Key {
        let mut key = [0; KEY_WORDS];
        key[..FIRST_WORDS].copy_from_slice(&self.0.key(record.first()));
        key[FIRST_WORDS] = record.moves as u64;
        for (index, mv) in (0..record.moves).rev().zip(record.moves_back()) {
            key[FIRST_WORDS + 1 + index / MOVES_A_WORD] |=
                u64::from(mv & MOVE_MASK) << (index % MOVES_A_WORD * MOVE_BITS);
        }
        key
    }

    fn unpack(&self, key: &Self::Key) -> Arc<Record> {
        let extend = |last: Option<_>, (at, mv)| Some(Record::new(at, last.map(|last| (last, mv))));
        replay(&self.0, key).fold(None, extend).expect("a key holds a first position")
    }

    fn max_score(&self) -> Score {
        self.0.max_score()
    }

    fn has_history(&self) -> bool {
        true
    }

    /// The boards, whatever their history.
    fn rough_size(&self, record: &Arc<Record>) -> Option<f64> {
        self.0.rough_size(&record.now)
    }
}

impl Evaluator for Superko {
    fn evaluate(&self, record: &Arc<Record>) -> Eval {
        self.0.evaluate(&record.now)
    }
}

impl Knowledge for Superko {
    // The prover is then compiled only where the other ko rule has it compiled too.
    #[inline]
    fn loop_prover(&self) -> Option<Box<dyn LoopProver>> {
        Some(match bits_needed(self.0.grid.width, self.0.grid.height) {
            ..=32 => self.prover::<u32>(),
            33..=128 => self.prover::<u128>(),
            _ => self.prover::<Wide>(),
        })
    }
}

impl Notation for Superko {
    fn write_move(&self, record: &Arc<Record>, mv: u16) -> String {
        self.0.write_move(&record.now, mv)
    }

    fn read_move(&self, record: &Arc<Record>, word: &str) -> Result<u16, BadInput> {
        let mv = self.0.read_move(&record.now, word)?;
        if mv != PASS && self.repeating(record).has(mv.into()) {
            refuse!(
                "{} would bring back an earlier board, which superko forbids",
                self.write_move(record, mv)
            );
        }
        Ok(mv)
    }

    fn write_position(&self, record: &Arc<Record>) -> String {
        let now = self.0.write_position(&record.now);
        if record.moves == 0 {
            return now;
        }
        let first = self.0.write_position(record.first()).replace(' ', ",");
        let mut moves: Vec<_> = record.moves_back().map(|mv| self.write_move(record, mv)).collect();
        moves.reverse();
        format!("{now} from={first} moves={}", moves.join(","))
    }

    fn read_position(&self, text: &str) -> Result<Arc<Record>, BadInput> {
        let (mut first, mut moves, mut rest) = (None, None, Vec::new());
        for word in text.split_whitespace() {
            let (note, value) = match word.split_once('=') {
                Some((key, value)) if key.eq_ignore_ascii_case("from") => (&mut first, value),
                Some((key, value)) if key.eq_ignore_ascii_case("moves") => (&mut moves, value),
                _ => {
                    rest.push(word);
                    continue;
                }
            };
            if note.replace(value).is_some() {
                refuse!("{}: the history is given twice", quoted(word));
            }
        }
        let now = self.0.read_position(&rest.join(" "))?;
        let first = match (first, moves) {
            (None, None) => return Ok(Record::new(now, None)),
            (None, Some(_)) => self.0.start(),
            (Some(text), _) => (self.0.read_position(&text.replace(',', " ")))
                .map_err(|cause| cause.at(format_args!("from={}", quoted(text))))?,
        };
        let record = self.play_list(Record::new(first, None), moves.unwrap_or_default())?;
        if self.0.key(&record.now) != self.0.key(&now) {
            refuse!("its moves lead to {} instead", quoted(&self.0.write_position(&record.now)));
        }
        Ok(record)
    }

    fn is_position(&self, text: &str) -> bool {
        self.0.is_position(text)
    }

    fn split_moves<'t>(&self, text: &'t str) -> Vec<&'t str> {
        self.0.split_moves(text)
    }

    fn diagram(&self, record: &Arc<Record>) -> Option<Diagram> {
        self.0.diagram(&record.now)
    }
}
