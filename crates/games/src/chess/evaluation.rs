//! A guess at a position, in hundredths of a pawn, once the plain captures have been played out.

use std::convert::Infallible;
use std::ops::ControlFlow;

use zermelo_core::{Bounds, Eval, Evaluator, Knowledge, Player};

use super::ChessRules;
use super::board::{
    BISHOP, END_RANKS, FILE_A, KING, KNIGHT, PAWN, QUEEN, ROOK, ahead, attacks, beside, rank_of,
};
use super::position::{Move, Position};
use crate::material::as_evaluation;
use crate::subsets::members;

const WORTH: [i32; 6] = [100, 315, 330, 500, 950, 0];

/// For each square that a piece attacks, and for each step that it stands from the centre.
const REACH: [i32; 5] = [0, 3, 4, 2, 1];
const OUTSIDE: [i32; 5] = [0, 7, 3, 0, 1];

/// For a pawn that no other can stop, by its rank.
const PASSED: [i32; 8] = [0, 5, 10, 20, 40, 75, 130, 0];

/// The worth of a side's pieces at the start, without its pawns.
const ALL_PIECES: i32 = 3240;

const MAX_CAPTURES: u32 = 6;

/// From 0 on the four central squares to 6 in a corner.
fn from_centre(square: u32) -> i32 {
    [square % 8, square / 8].iter().map(|&line| (2 * line).abs_diff(7) as i32 / 2).sum()
}

fn steps_between(a: u32, b: u32) -> i32 {
    ((a % 8).abs_diff(b % 8) + (a / 8).abs_diff(b / 8)) as i32
}

/// Whether a side has too little to mate, even with help.
fn cannot_mate(position: &Position, side: Player) -> bool {
    let pieces = position.sides[side as usize] & !position.roles[KING];
    let minor = position.roles[KNIGHT] | position.roles[BISHOP];
    pieces == 0 || pieces & minor != 0 && position.occupied().count_ones() == 3
}

fn pawns(position: &Position, side: Player) -> i32 {
    let (mine, theirs) = (position.pieces(side, PAWN), position.pieces(!side, PAWN));
    let of_pawn = |square: u32| {
        let file = FILE_A << (square % 8);
        let (rank, before) = match side {
            Player::First => (square / 8, !0 << 8 << (square & 56)),
            Player::Second => (7 - square / 8, !(!0 << (square & 56))),
        };
        let is_passed = theirs & before & (file | beside(file)) == 0;
        let advance = [0, 1, 3, 9, 9, 3, 1, 0][square as usize % 8] * rank.min(3) as i32;
        let faults = i32::from(mine & beside(file) == 0) + i32::from(mine & file & before != 0);
        WORTH[PAWN] + advance - 12 * faults + if is_passed { PASSED[rank as usize] } else { 0 }
    };
    members(mine).map(of_pawn).sum()
}

/// What one side has, and the worth of its pieces alone.
fn pieces(position: &Position, side: Player) -> (i32, i32) {
    let (own, mut placing, mut worth) = (position.sides[side as usize], 0, 0);
    for role in KNIGHT..KING {
        for square in members(position.pieces(side, role)) {
            let reach = attacks(side, role, square, position.occupied()) & !own;
            placing +=
                REACH[role] * reach.count_ones() as i32 - OUTSIDE[role] * from_centre(square);
            worth += WORTH[role];
        }
    }
    let pair = position.pieces(side, BISHOP).count_ones() > 1;
    let at_home = own & rank_of(side, 1) & (position.roles[KNIGHT] | position.roles[BISHOP]);
    (worth + placing + 30 * i32::from(pair) - 10 * at_home.count_ones() as i32, worth)
}

/// A king hides behind pawns while the enemy has `force`, and comes out when it has little.
fn king(position: &Position, side: Player, force: i32) -> i32 {
    let (square, force) = (position.king(side), force.min(ALL_PIECES));
    let front = ahead(side, 1 << square | beside(1 << square));
    let shelter = (front | ahead(side, front)) & position.pieces(side, PAWN);
    let hidden = 12 * from_centre(square).min(5) + 10 * shelter.count_ones() as i32;
    (hidden * force - 12 * from_centre(square) * (ALL_PIECES - force)) / ALL_PIECES
}

/// The mover's lead as the board stands.
fn lead(position: &Position) -> i32 {
    let side = position.turn;
    let ((mine, my_force), (theirs, their_force)) =
        (pieces(position, side), pieces(position, !side));
    let lead = mine - theirs + pawns(position, side) - pawns(position, !side)
        + king(position, side, their_force)
        - king(position, !side, my_force);
    let (leader, surplus) =
        (if lead > 0 { side } else { !side }, lead.signum() * (my_force - their_force));
    if position.pieces(leader, PAWN) != 0 {
        return lead;
    }
    // Without pawns less than a rook more seldom wins, and more needs the king's help.
    let nearness = 14 - steps_between(position.king(side), position.king(!side));
    if surplus < WORTH[ROOK] - WORTH[PAWN] {
        lead / 8
    } else {
        lead + lead.signum() * 10 * nearness
    }
}

/// The lead after the captures and promotions that don't plainly lose, within `alpha..beta`.
fn settled(position: &Position, mut alpha: i32, beta: i32, captures: u32) -> i32 {
    let standing = lead(position);
    if standing >= beta || captures == 0 {
        return standing;
    }
    let (side, occupied) = (position.turn, position.occupied());
    let (mut gains, mut count) = ([(0, Move::new(0, 0, PAWN)); 16], 0);
    let ControlFlow::<Infallible>::Continue(()) = position.each_piece(|(role, from, targets)| {
        let crowning = if role == PAWN { END_RANKS } else { 0 };
        for to in members(targets & (occupied | crowning)) {
            let becomes = if crowning >> to & 1 != 0 { QUEEN } else { role };
            let won = position.role_at(to).map_or(0, |victim| WORTH[victim]) + WORTH[becomes]
                - WORTH[role];
            let is_guarded = position.attackers(!side, to, occupied ^ 1 << from) != 0;
            let gain = won - if is_guarded { WORTH[becomes] } else { 0 };
            if gain > -WORTH[PAWN] / 2
                && standing + won + WORTH[PAWN] > alpha
                && count < gains.len()
            {
                gains[count] = (won + gain, Move::new(from, to, becomes));
                count += 1;
            }
        }
        ControlFlow::Continue(())
    });
    gains[..count].sort_unstable_by_key(|&(gain, _)| -gain);
    alpha = alpha.max(standing);
    for &(_, mv) in &gains[..count] {
        alpha = alpha.max(-settled(&position.play(mv), -beta, -alpha, captures - 1));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

impl Evaluator for ChessRules {
    fn has_evaluation(&self) -> bool {
        true
    }

    fn evaluate(&self, position: &Position) -> Eval {
        Eval::new(as_evaluation(settled(position, -(1 << 20), 1 << 20, MAX_CAPTURES), 400))
    }
}

impl Knowledge for ChessRules {
    fn bounds(&self, position: &Position) -> Bounds {
        let most = |side| i32::from(!cannot_mate(position, side));
        Bounds::new(-most(!position.turn), most(position.turn))
    }
}
