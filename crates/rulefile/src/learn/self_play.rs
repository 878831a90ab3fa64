//! Watkins's Q(λ) on positions. Each side mostly makes the move that looks best, and each position
//! learns a blend of what that move looked to be worth and what came of it.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use zermelo_core::{Crew, Game};

use super::Model;
use super::weights::Trainer;
use crate::mask::Bits;
use crate::play::Move;
use crate::position::Position;
use crate::rules::RuleGame;

/// A game is left after this many plies.
const MAX_PLIES: usize = 200;

/// A player weighs this many moves, drawn from so many of the first.
const MAX_WEIGHED: usize = 48;
const MAX_LISTED: usize = 1 << 12;

/// Weighing a move takes about this much work, and so does each of the steps of learning.
const WORK_A_MOVE: usize = 2;
const WORK_A_STEP: usize = 8;

/// The chance of a move at random.
const EXPLORATION: f32 = 0.1;

/// The part of a target that comes from later in the game.
const LAMBDA: f32 = 0.6;

/// A win is worth this much less for each ply that it is away, so that play makes progress.
const DISCOUNT: f32 = 0.98;

/// Each position is learned in this many of its images, drawn at random.
const IMAGES: usize = 2;

/// A position of a game.
struct Ply<M> {
    at: Position<M>,
    /// What its best move looked to be worth, and whether that was made.
    best: f32,
    is_greedy: bool,
}

impl<M: Bits> RuleGame<M> {
    /// See [`Evaluator::practise`](zermelo_core::Evaluator::practise).
    pub(crate) fn train(
        &self,
        model: &Model,
        from: &Position<M>,
        seed: u64,
        crew: &dyn Crew,
    ) -> u64 {
        let (mut random, mut trainer) = (Rng::with_seed(seed), model.weights.trainer());
        let (mut plies, mut moves) = (Vec::new(), Vec::new());
        let mut ended = 0;
        loop {
            let (mut next, mut goes_on) = (Some(*from), true);
            while let Some(at) = next.filter(|_| goes_on && plies.len() < MAX_PLIES) {
                let listed = self.draw_moves(&at, &mut moves, &mut random);
                let is_greedy = random.f32() >= EXPLORATION;
                let (best, mv) = self.best_of(model, &at, &moves);
                next = Some(self.play(&at, if is_greedy { mv } else { moves[0] }));
                next = next.filter(|next| self.score(next).is_none());
                plies.push(Ply { at, best, is_greedy });
                let steps = self.symmetries().min(IMAGES);
                let work = listed / 4 + WORK_A_MOVE * moves.len() + WORK_A_STEP * steps;
                goes_on = crew.report(moves.len() as u64, work as u64);
            }
            self.learn(model, &mut trainer, &mut plies, &mut random);
            ended += u64::from(next.is_none());
            if !goes_on {
                return ended;
            }
        }
    }

    /// Draws moves, in random order, and says how many there were.
    fn draw_moves(&self, at: &Position<M>, moves: &mut Vec<Move>, random: &mut Rng) -> usize {
        moves.clear();
        let _ = self.moves_shared(at, &mut |mv| {
            moves.push(mv);
            if moves.len() < MAX_LISTED { Continue(()) } else { Break(()) }
        });
        let listed = moves.len();
        (0..listed.min(MAX_WEIGHED)).for_each(|n| moves.swap(n, random.usize(n..listed)));
        moves.truncate(MAX_WEIGHED);
        listed
    }

    fn best_of(&self, model: &Model, at: &Position<M>, moves: &[Move]) -> (f32, Move) {
        let mut best = (f32::MIN, moves[0]);
        for &mv in moves {
            let next = self.play(at, mv);
            let worth = match self.score(&next) {
                Some(score) => model.worth_of_score(at.turn.view(score)),
                None => self.carry(model.worth_of_sum(self.sum(model, &next)), &next, at),
            };
            if worth > best.0 {
                best = (worth, mv);
            }
        }
        best
    }

    /// Learns from a game, from its end backwards.
    fn learn(
        &self,
        model: &Model,
        trainer: &mut Trainer,
        plies: &mut Vec<Ply<M>>,
        random: &mut Rng,
    ) {
        let discount = if model.unit.is_some() { 1.0 } else { DISCOUNT };
        // The first player's target in the position after this one.
        let mut later = None;
        while let Some(Ply { at, best, is_greedy }) = plies.pop() {
            let came = later.filter(|_| is_greedy).map_or(best, |later| at.turn.view(later));
            let target = discount * (best + LAMBDA * (came - best));
            later = Some(at.turn.view(target));
            for _ in 0..self.symmetries().min(IMAGES) {
                let image = self.transform(&at, random.usize(..self.symmetries()));
                let error = target - model.worth_of_sum(self.sum(model, &image));
                trainer.correct(&model.features, &self.sight(&model.features, &image), error);
            }
        }
    }
}
