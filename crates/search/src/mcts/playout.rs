//! Play to the end of the game: at random, or by a [`Policy`] if the game's moves have ids. A game's
//! [`Tactics`](super::Tactics) take the place of both.
//!
//! A policy's playouts take a win at once, and stop the opponent's (the decisive and anti-decisive
//! moves of Teytaud and Teytaud, 2010). To look for either at every ply would cost many playouts. So
//! only moves that have lately won are tried for a win, and a defence is sought only after a win, by
//! taking back the move that allowed it.

use fastrand::Rng;
use zermelo_core::{Player, Score, Stones};

use super::policy::Policy;
use super::tactics::Guide;
use crate::clock::{SearchClock, Stopped};
use crate::random_play::{Effort, MAX_CHOICES, RandomPlay};
use crate::slot::Slot;
use crate::stack::{SearchStack, Status};

/// The place in the stack from which a playout starts. It uses the next four too.
pub const START: usize = 1;
const REPLY: usize = START + 4;

/// A defence is sought among this many moves.
const MAX_DEFENCES: usize = 48;

/// A playout takes back no more moves than this, so that it still ends where the loser can stall.
const MAX_TAKEBACKS: u32 = 8;

/// Further from the tree than this, a win is not blocked by taking its cell. In games of connection
/// such late blocks only blur which stones mattered.
const BLOCK_PLIES: u32 = 20;

/// A seeded source of playouts.
pub struct Dice {
    pub random: Rng,
    pub policy: Option<Policy>,
    /// If there is one, there is a policy.
    pub guide: Option<Guide>,
    max_plies: u32,
    /// Where in the stack it lists moves.
    first: usize,
    /// Those of the moves, if there is a policy.
    slots: Vec<Slot>,
    effort: Effort,
}

impl Dice {
    pub fn new(random: Rng, policy: Option<Policy>, max_plies: u32) -> Dice {
        let (guide, first, slots, effort) = Default::default();
        Dice { random, policy, guide, max_plies, first, slots, effort }
    }

    /// The stones of a position, if there are tactics for them.
    pub fn stones(&self, stack: &dyn SearchStack, at: usize) -> Option<Stones> {
        self.guide.as_ref().and_then(|_| stack.stones(at))
    }

    /// Plays from [`START`], and gives the first player's score, or 0 if it is cut off. It leaves
    /// the moves before `first` alone. The clock is read at every ply, since one may be slow.
    pub fn play_out(
        &mut self,
        stack: &mut dyn SearchStack,
        clock: &SearchClock,
        status: Status,
        first: usize,
    ) -> Result<Score, Stopped> {
        if status.score.is_none()
            && let Some(stones) = self.stones(stack, START)
            && let (Some(guide), Some(policy)) = (&mut self.guide, &mut self.policy)
        {
            return Ok(guide.play_out(&stones, status.turn, policy, &mut self.random, clock));
        }
        self.first = first;
        let score = match self.policy.take() {
            None => self.play_at_random(stack, clock),
            Some(mut policy) => {
                let score = self.play_by(&mut policy, stack, clock, status);
                self.policy = Some(policy);
                score
            }
        };
        std::mem::take(&mut self.effort).report(clock);
        score
    }

    fn play_at_random(
        &mut self,
        stack: &mut dyn SearchStack,
        clock: &SearchClock,
    ) -> Result<Score, Stopped> {
        let (random, plies_left) = (&mut self.random, self.max_plies);
        let mut play = RandomPlay { random, clock, plies_left, effort: Effort::default() };
        let score = stack.play_at_random(START, self.first, &mut play);
        self.effort = play.effort;
        score.or((play.plies_left == 0).then_some(0)).ok_or(Stopped)
    }

    fn play_by(
        &mut self,
        policy: &mut Policy,
        stack: &mut dyn SearchStack,
        clock: &SearchClock,
        mut status: Status,
    ) -> Result<Score, Stopped> {
        // The places change roles as play goes on, so that no position is copied.
        let [mut at, mut next, mut earlier, mut defended] =
            [START, START + 1, START + 2, START + 3];
        let (mut plies, mut earlier_turn, mut takebacks) = (0, None, 0);
        loop {
            if let Some(score) = status.score {
                return Ok(score);
            }
            if plies == self.max_plies {
                return Ok(0);
            }
            self.list(stack, at);
            if clock.is_over() || self.slots.is_empty() {
                return Err(Stopped);
            }
            plies += 1;
            let mover = status.turn;
            let (index, reached) = self.choose(policy, stack, mover, at, next);
            let slot = self.slots[index];
            if reached.is_won_by(mover) {
                policy.credit(slot);
                let threat = stack.move_id(at, self.first + index);
                if earlier_turn.take() == Some(!mover)
                    && takebacks < MAX_TAKEBACKS
                    && let Some(after) =
                        self.defend(stack, clock, !mover, (earlier, defended), threat, plies)
                    && let Some(taken_back) = policy.line.last_mut()
                {
                    *taken_back = Slot::FORCED;
                    (at, defended, status, takebacks) = (defended, at, after, takebacks + 1);
                    continue;
                }
            }
            policy.line.push(slot);
            (earlier, at, next) = (at, next, earlier);
            (earlier_turn, status) = (Some(mover), reached);
        }
    }

    pub fn extend_line(&mut self, slot: Slot) {
        if let Some(policy) = &mut self.policy {
            policy.line.push(slot);
        }
    }

    #[inline]
    fn list(&mut self, stack: &mut dyn SearchStack, at: usize) {
        self.effort.listed(stack.list(at, self.first, MAX_CHOICES).count);
        self.slots.clear();
        stack.push_slots(at, self.first, &mut self.slots);
    }

    /// Plays a listed move into the place `next`, and gives its index.
    fn choose(
        &mut self,
        policy: &mut Policy,
        stack: &mut dyn SearchStack,
        mover: Player,
        at: usize,
        next: usize,
    ) -> (usize, Status) {
        let mut tried = 0;
        while let Some(index) = policy.next_finisher(&self.slots, tried) {
            let status = stack.play(at, self.first + index, next);
            if status.is_won_by(mover) {
                return (index, status);
            }
            (tried, self.effort.work) = (index + 1, self.effort.work + 1);
        }
        let urgent = stack.find_urgent_reply(at, self.first);
        let index = urgent.unwrap_or_else(|| policy.choose(&self.slots, &mut self.random));
        (index, stack.play(at, self.first + index, next))
    }

    /// Looks for a move of `side` from the place `at` after which the opponent's move `threat` doesn't
    /// win. If there is one, it is played into the place `to`. A move with the threat's own id is tried first.
    fn defend(
        &mut self,
        stack: &mut dyn SearchStack,
        clock: &SearchClock,
        side: Player,
        (at, to): (usize, usize),
        threat: u16,
        plies: u32,
    ) -> Option<Status> {
        self.list(stack, at);
        let (count, end) = (self.slots.len(), self.first + self.slots.len());
        let block = self.slots.iter().position(|&slot| slot == Slot::new(side, threat));
        if block.is_some() && plies > BLOCK_PLIES {
            return None;
        }
        let start = block.unwrap_or_else(|| self.random.usize(..count.max(1)));
        for index in (start..start + count.min(MAX_DEFENCES)).map(|index| index % count) {
            let after = stack.play(at, self.first + index, to);
            let holds = match after.score {
                Some(score) => side.view(score) >= 0,
                None if after.turn == side => true,
                None => {
                    let (seen, is_legal) = stack.list_by_id(to, end, MAX_CHOICES, threat);
                    self.effort.listed(seen);
                    !(is_legal && stack.play(to, end, REPLY).is_won_by(!side))
                }
            };
            if holds {
                return Some(after);
            } else if clock.is_over() {
                break;
            }
        }
        None
    }
}
