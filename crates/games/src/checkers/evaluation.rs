//! A guess at a position, in hundredths of a man, once the compulsory captures have been played out.

use std::ops::ControlFlow;

use zermelo_core::{Eval, Evaluator, Knowledge, Player};

use super::CheckersRules;
use super::board::Position;
use crate::material::as_evaluation;
use crate::subsets::members;

const MAN: i32 = 100;
const KING: i32 = 140;

/// More than any lead.
const LOST: i32 = -100 * MAN;

impl CheckersRules {
    /// A side's material, and how well it stands.
    fn standing(&self, position: &Position, side: Player) -> (i32, i32) {
        let (board, pieces) = (&self.board, position.sides[side as usize]);
        let (men, kings) = (pieces & !position.kings, pieces & position.kings);
        let material = MAN * men.count_ones() as i32 + KING * kings.count_ones() as i32;
        // Men at home keep the enemy's from being crowned. Once those are gone, men should run.
        let enemy_men = position.sides[!side as usize] & !position.kings;
        let guards = if enemy_men == 0 { 0 } else { men & board.crowns[!side as usize] };
        let pace = if enemy_men.count_ones() > board.men() / 2 { 1 } else { 4 };
        let forward = if side == Player::First { men } else { board.turned(men) };
        let advance: u32 = members(forward.into()).map(|square| board.cell(square).0).sum();
        let room = board.count_steps(&Position { turn: side, ..*position });
        (material, (9 * guards.count_ones() + pace * advance + 3 * room) as i32)
    }

    /// How far a side's kings are from the nearest enemy.
    fn remoteness(&self, position: &Position, side: Player) -> i32 {
        let cells = |set: u32| members(set.into()).map(|square| self.board.cell(square));
        let nearest = |(row, column): (u32, u32)| {
            let steps = |(r, c): (u32, u32)| row.abs_diff(r).max(column.abs_diff(c));
            cells(position.sides[!side as usize]).map(steps).min().unwrap_or(0) as i32
        };
        cells(position.sides[side as usize] & position.kings).map(nearest).sum()
    }

    /// The side that is ahead gains by each exchange, and by closing in.
    fn lead(&self, position: &Position) -> i32 {
        let side = position.turn;
        let ((mine, my_place), (theirs, their_place)) =
            (self.standing(position, side), self.standing(position, !side));
        let surplus = mine - theirs;
        let chase = match surplus {
            MAN.. => -3 * self.remoteness(position, side),
            _ if surplus <= -MAN => 3 * self.remoteness(position, !side),
            _ => 0,
        };
        surplus + 2 * MAN * surplus / (mine + theirs) + my_place - their_place + chase
    }

    fn settled(&self, position: &Position, mut alpha: i32, beta: i32) -> i32 {
        let takers = self.board.takers(position);
        if takers == 0 {
            return if self.board.count_steps(position) == 0 { LOST } else { self.lead(position) };
        }
        let _ = self.board.each_capture(position, takers, |mv| {
            alpha = alpha.max(-self.settled(&self.board.play(position, mv), -beta, -alpha));
            if alpha >= beta { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        alpha
    }
}

impl Evaluator for CheckersRules {
    fn has_evaluation(&self) -> bool {
        true
    }

    fn evaluate(&self, position: &Position) -> Eval {
        Eval::new(as_evaluation(self.settled(position, LOST, -LOST), 2 * MAN))
    }
}

impl Knowledge for CheckersRules {}
