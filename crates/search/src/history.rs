//! The history heuristic (Schaeffer, 1989): moves that settled other positions are tried first.
//!
//! A move is rated three ways: by itself, as a reply to the move before it, and at its depth, which
//! is the killer heuristic. The ratings share one hashed table, since a collision costs only time.

use zermelo_core::HISTORY_LIMIT;

const BITS: u32 = 16;

/// Each of the three ratings stays within this.
const MAX_RATING: i32 = HISTORY_LIMIT / 3;

/// Where in a search a move is made.
#[derive(Clone, Copy)]
pub struct Setting {
    /// 0 for X and 1 for O.
    pub side: u32,
    /// The id of the move that led here.
    pub after: u16,
    pub depth: u32,
}

/// One thread's ratings. They take no memory until there is something to learn.
#[derive(Default)]
pub struct History(Vec<i16>);

impl History {
    pub const BYTES: usize = 2 << BITS;

    #[inline(always)]
    fn slots(setting: Setting, id: u16) -> [usize; 3] {
        let contexts = [0, 1 << 16 | u32::from(setting.after), 2 << 16 | setting.depth];
        contexts.map(|context| {
            let salt = (context << 1 | setting.side).wrapping_mul(0x9e37_79b1) >> (32 - BITS);
            usize::from(id.wrapping_add(salt as u16))
        })
    }

    /// What to add to a move's priority.
    #[inline(always)]
    pub fn rating(&self, setting: Setting, id: u16) -> i32 {
        let rating = |slot: usize| self.0.get(slot).map_or(0, |&rating| i32::from(rating));
        History::slots(setting, id).into_iter().map(rating).sum()
    }

    /// Notes whether a move settled a position that has taken `effort`. A rating moves part of the
    /// way to its limit, and further for a larger subtree.
    pub fn learn(&mut self, setting: Setting, id: u16, settled: bool, effort: u64) {
        if self.0.is_empty() {
            self.0 = vec![0; 1 << BITS];
        }
        let size = (effort | 1).ilog2() as i32;
        let step = (size * size).min(400);
        let goal = if settled { MAX_RATING } else { -MAX_RATING };
        for slot in History::slots(setting, id) {
            let rating = i32::from(self.0[slot]);
            self.0[slot] = (rating + (goal - rating) * step / 1024) as i16;
        }
    }
}
