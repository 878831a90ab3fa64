//! What playouts learn from each other, by the ids of moves.
//!
//! A move is chosen as the last good reply, with forgetting (Baier and Drake, 2010), or else by its
//! mean result (MAST; Finnsson and Björnsson, 2008).

use fastrand::Rng;

use crate::slot::Slot;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The mean reward of its maker, over about the last [`MAX_SAMPLES`] playouts that had it.
    mean: f32,
    samples: u16,
    /// How many more times it may be tried for a win at once.
    credit: u8,
    /// Whether the present simulation has it, below the node that is being updated.
    is_marked: bool,
    reply: Option<Slot>,
}

const MAX_SAMPLES: u16 = 1 << 10;

/// Every mean starts from this many draws.
const PRIOR_SAMPLES: u16 = 4;

/// A move that has won at once is tried this many times in vain before it is given up.
const CREDIT: u8 = 32;

/// With no good reply, the best of this many random moves is played.
const DRAWS: usize = 3;

pub struct Policy {
    entries: Vec<Entry>,
    /// The moves of the present simulation, in the tree and after it.
    pub line: Vec<Slot>,
}

impl Policy {
    pub const BYTES: usize = (Slot::FORCED.index() + 1) * size_of::<Entry>();

    pub fn new() -> Policy {
        Policy { entries: vec![Entry::default(); Slot::FORCED.index() + 1], line: Vec::new() }
    }

    /// Ends a simulation.
    pub fn clear(&mut self) {
        for slot in self.line.drain(..) {
            self.entries[slot.index()].is_marked = false;
        }
    }

    /// The first of the moves from `start` on that has lately won at once. Each try uses up some of
    /// its credit, so a game pays for the look in proportion to what that finds.
    pub fn next_finisher(&mut self, moves: &[Slot], start: usize) -> Option<usize> {
        let has_credit = |slot: &Slot| self.entries[slot.index()].credit > 0;
        let found = start + moves[start..].iter().position(has_credit)?;
        self.entries[moves[found].index()].credit -= 1;
        Some(found)
    }

    /// Notes that a move has won at once.
    pub fn credit(&mut self, slot: Slot) {
        self.entries[slot.index()].credit = CREDIT;
    }

    /// The index of the move to play.
    pub fn choose(&self, moves: &[Slot], random: &mut Rng) -> usize {
        let reply = self.line.last().and_then(|last| self.entries[last.index()].reply);
        reply.and_then(|reply| moves.iter().position(|&slot| slot == reply)).unwrap_or_else(|| {
            let drawn = (0..DRAWS).map(|_| random.usize(..moves.len()));
            drawn.max_by(|&a, &b| self.mean(moves[a]).total_cmp(&self.mean(moves[b]))).unwrap_or(0)
        })
    }

    /// The mean reward of a move, wherever it was made.
    pub fn mean(&self, slot: Slot) -> f32 {
        self.entries[slot.index()].mean
    }

    /// Learns from X's reward, and marks the moves after the `in_tree` first.
    pub fn learn(&mut self, reward: f32, in_tree: usize) {
        for ply in (0..self.line.len()).rev() {
            let slot = self.line[ply];
            if slot == Slot::FORCED {
                continue;
            } else if ply >= in_tree {
                self.mark(slot);
            }
            let (entry, reward) = (&mut self.entries[slot.index()], slot.sign() * reward);
            entry.samples = MAX_SAMPLES.min(entry.samples + 1);
            entry.mean += (reward - entry.mean) / f32::from(entry.samples + PRIOR_SAMPLES);
            if let Some(before) = ply.checked_sub(1).filter(|&ply| self.line[ply] != Slot::FORCED) {
                let reply = &mut self.entries[self.line[before].index()].reply;
                if reward > 0.0 {
                    *reply = Some(slot);
                } else if *reply == Some(slot) {
                    *reply = None;
                }
            }
        }
    }

    /// Marks a move of the line, from the last up. An id counts only for the side that used it first.
    pub fn mark(&mut self, slot: Slot) {
        self.entries[slot.index()].is_marked = true;
        self.entries[slot.opposite().index()].is_marked = false;
    }

    pub fn is_marked(&self, slot: Slot) -> bool {
        self.entries[slot.index()].is_marked
    }
}
