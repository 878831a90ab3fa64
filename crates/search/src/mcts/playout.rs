//! Play to the end of the game: at random, or by a [`Policy`] if the game's moves have ids. A game's
//! [`Tactics`](super::Tactics) take the place of both.
//!
//! A policy's playouts take a win at once, and stop the opponent's (the decisive and anti-decisive
//! moves of Teytaud and Teytaud, 2010). To look for either at every ply would cost many playouts. So
//! only moves that have lately won are tried for a win, and a defence is sought only after a win, by
//! taking back the move that allowed it.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use zermelo_core::{Evaluator, Game, Knowledge, Player, Score, Sketch, Stones};

use super::policy::{Policy, Slot};
use super::tactics::Guide;
use crate::clock::{SearchClock, Stopped};
use crate::limits::first_moves;

/// A playout chooses among this many of the first moves.
const MAX_CHOICES: usize = 1 << 10;

/// A defence is sought among this many moves.
const MAX_DEFENCES: usize = 48;

/// A playout takes back no more moves than this, so that it still ends where the loser can stall.
const MAX_TAKEBACKS: u32 = 8;

/// Further from the tree than this, a win is not blocked by taking its cell. In games of connection
/// such late blocks only blur which stones mattered.
const BLOCK_PLIES: u32 = 20;

/// A seeded source of playouts.
pub struct Dice<M> {
    pub random: Rng,
    pub policy: Option<Policy>,
    /// If there is one, there is a policy.
    pub guide: Option<Guide>,
    max_plies: u32,
    moves: Vec<M>,
    /// Those of the moves, if there is a policy.
    slots: Vec<Slot>,
    /// The positions whose moves this playout has listed, and its work.
    entered: u64,
    work: u64,
}

fn is_won_by<G: Game>(game: &G, side: Player, position: &G::Position) -> bool {
    game.score(position).is_some_and(|score| side.view(score) > 0)
}

impl<M: Copy + Eq> Dice<M> {
    pub fn new(random: Rng, policy: Option<Policy>, max_plies: u32) -> Dice<M> {
        let (moves, slots) = Default::default();
        Dice { random, policy, guide: None, max_plies, moves, slots, entered: 0, work: 0 }
    }

    /// The stones of a position, if there are tactics for them.
    pub fn stones<G: Knowledge>(&self, game: &G, position: &G::Position) -> Option<Stones> {
        match self.guide.as_ref().map(|_| game.sketch(position)) {
            Some(Sketch::Stones(stones)) => Some(stones),
            _ => None,
        }
    }

    /// Plays from `position`, to which `last` led, and gives the first player's score, or 0 if it
    /// is cut off. The clock is read at every ply, since one may be slow.
    pub fn play_out<G: Knowledge<Move = M>>(
        &mut self,
        game: &G,
        clock: &SearchClock,
        mut position: G::Position,
        mut last: Option<M>,
    ) -> Result<Score, Stopped> {
        if let Some(stones) = self.stones(game, &position)
            && game.score(&position).is_none()
            && let (Some(guide), Some(policy)) = (&mut self.guide, &mut self.policy)
        {
            return Ok(guide.play_out(
                &stones,
                game.turn(&position),
                policy,
                &mut self.random,
                clock,
            ));
        }
        let (mut plies, mut before, mut takebacks) = (0, None, 0);
        let score = loop {
            if let Some(score) = game.score(&position) {
                break Ok(score);
            }
            if plies == self.max_plies {
                break Ok(0);
            }
            self.list(game, &position);
            // Only a game that has just failed has no move here.
            if clock.is_over() || self.moves.is_empty() {
                break Err(Stopped);
            }
            plies += 1;
            let (index, next) = self.choose(game, &position, last);
            let Some(policy) = &mut self.policy else {
                position = next;
                continue;
            };
            let (mover, slot) = (game.turn(&position), self.slots[index]);
            last = Some(self.moves[index]);
            if is_won_by(game, mover, &next) {
                policy.credit(slot);
                let id = game.move_id(&position, self.moves[index]);
                if let Some(earlier) = before.take().filter(|at| game.turn(at) != mover)
                    && takebacks < MAX_TAKEBACKS
                    && let Some((defence, after)) = self.defend(game, clock, &earlier, id, plies)
                {
                    (position, last, takebacks) = (after, Some(defence), takebacks + 1);
                    continue;
                }
            }
            self.extend_line(slot);
            before = Some(std::mem::replace(&mut position, next));
        };
        clock.count(std::mem::take(&mut self.entered));
        clock.spend(std::mem::take(&mut self.work));
        score
    }

    pub fn extend_line(&mut self, slot: Slot) {
        if let Some(policy) = &mut self.policy {
            policy.line.push(slot);
        }
    }

    #[inline(never)]
    fn list<G: Evaluator<Move = M>>(&mut self, game: &G, at: &G::Position) {
        self.moves.clear();
        first_moves(game, at, MAX_CHOICES, |mv| self.moves.push(mv));
        if self.policy.is_some() {
            let side = game.turn(at);
            self.slots.clear();
            self.slots.extend(self.moves.iter().map(|&mv| Slot::new(side, game.move_id(at, mv))));
        }
        self.entered += 1;
        self.work += 2 + self.moves.len() as u64 / 4;
    }

    /// The index of a listed move, and the position after it.
    fn choose<G: Evaluator<Move = M>>(
        &mut self,
        game: &G,
        at: &G::Position,
        last: Option<M>,
    ) -> (usize, G::Position) {
        let mut tried = 0;
        loop {
            let (index, is_trial) = match &mut self.policy {
                None => (self.random.usize(..self.moves.len()), false),
                Some(policy) => match policy.next_finisher(&self.slots, tried) {
                    Some(index) => (index, true),
                    None => {
                        let urgent = last.and_then(|last| game.urgent_reply(at, last));
                        let index =
                            urgent.and_then(|mv| self.moves.iter().position(|&it| it == mv));
                        (
                            index.unwrap_or_else(|| policy.choose(&self.slots, &mut self.random)),
                            false,
                        )
                    }
                },
            };
            let next = game.play(at, self.moves[index]);
            if !is_trial || is_won_by(game, game.turn(at), &next) {
                return (index, next);
            }
            (tried, self.work) = (index + 1, self.work + 1);
        }
    }

    /// Looks for a move from `at` after which the opponent's move `threat` doesn't win. If there is
    /// one, it replaces the last of the line. A move with the threat's own id is tried first.
    fn defend<G: Evaluator<Move = M>>(
        &mut self,
        game: &G,
        clock: &SearchClock,
        at: &G::Position,
        threat: u16,
        plies: u32,
    ) -> Option<(M, G::Position)> {
        self.list(game, at);
        let (side, count) = (game.turn(at), self.moves.len());
        let block = self.slots.iter().position(|&slot| slot == Slot::new(side, threat));
        if block.is_some() && plies > BLOCK_PLIES {
            return None;
        }
        let first = block.unwrap_or_else(|| self.random.usize(..count.max(1)));
        for index in (first..first + count.min(MAX_DEFENCES)).map(|index| index % count) {
            let after = game.play(at, self.moves[index]);
            let holds = match game.score(&after) {
                Some(score) => side.view(score) >= 0,
                None if game.turn(&after) == side => true,
                None => {
                    let mut seen = 0;
                    let same = game.moves(&after, |mv| {
                        seen += 1;
                        match game.move_id(&after, mv) == threat {
                            false if seen < MAX_CHOICES => Continue(()),
                            found => Break(found.then_some(mv)),
                        }
                    });
                    self.entered += 1;
                    self.work += 2 + seen as u64 / 4;
                    let same = same.break_value().flatten();
                    !same.is_some_and(|mv| is_won_by(game, !side, &game.play(&after, mv)))
                }
            };
            if holds {
                *self.policy.as_mut()?.line.last_mut()? = Slot::FORCED;
                return Some((self.moves[index], after));
            } else if clock.is_over() {
                break;
            }
        }
        None
    }
}
