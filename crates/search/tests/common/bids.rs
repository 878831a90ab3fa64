//! A game of any width and length, which counts the moves played in it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use zermelo_core::{Evaluator, Game, Knowledge, Player, Score};

/// The players take turns to name a number below `width`. After `length` plies, `judge` scores
/// the first player's total less the second's.
pub struct Bids {
    pub width: i64,
    pub length: i64,
    pub judge: fn(i64) -> Score,
    pub loops: bool,
    pub played: AtomicU64,
    /// The flag is set when this many moves have been played.
    pub alarm: (u64, Arc<AtomicBool>),
}

impl Bids {
    pub fn new(width: i64, length: i64, judge: fn(i64) -> Score) -> Bids {
        let (played, alarm) = (AtomicU64::new(0), (u64::MAX, Arc::default()));
        Bids { width, length, judge, loops: true, played, alarm }
    }
}

impl Game for Bids {
    /// The ply and the lead.
    type Position = (i64, i64);
    type Move = i64;
    type Key = [u64; 2];

    fn start(&self) -> (i64, i64) {
        (0, 0)
    }

    fn turn(&self, &(ply, _): &(i64, i64)) -> Player {
        if ply % 2 == 0 { Player::First } else { Player::Second }
    }

    fn moves<B>(
        &self,
        at: &(i64, i64),
        visit: impl FnMut(i64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        (0..if at.0 < self.length { self.width } else { 0 }).try_for_each(visit)
    }

    fn play(&self, at: &(i64, i64), bid: i64) -> (i64, i64) {
        if self.played.fetch_add(1, Relaxed) + 1 == self.alarm.0 {
            self.alarm.1.store(true, Relaxed);
        }
        (at.0 + 1, at.1 + self.turn(at).view(bid))
    }

    fn score(&self, &(ply, lead): &(i64, i64)) -> Option<Score> {
        (ply == self.length).then(|| (self.judge)(lead))
    }

    fn key(&self, &(ply, lead): &(i64, i64)) -> [u64; 2] {
        [ply as u64, lead as u64]
    }

    fn unpack(&self, &[ply, lead]: &[u64; 2]) -> (i64, i64) {
        (ply as i64, lead as i64)
    }

    fn may_loop(&self) -> bool {
        self.loops
    }
}

impl Evaluator for Bids {}

impl Knowledge for Bids {}

numbered_moves!(Bids);
