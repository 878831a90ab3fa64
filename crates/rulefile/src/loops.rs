//! Proving from the rules that every game ends soon, which lets the search recurse to the leaves.

use crate::board::{Board, Cell, Shape};
use crate::position::{MOVES, STORE};
use crate::rules::{
    Action, Captives, Count, EMPTY, ENEMY, Goal, MoveRule, RuleGame, Side, Test, Way,
};

/// A game that is sure to end may last about this long.
const MAX_PLIES: usize = 1000;

pub fn may_loop(game: &RuleGame) -> bool {
    let has_limit = game.sides.iter().flat_map(|side| &side.goals).any(limits_moves);
    !(has_limit || runs_down(game))
}

/// Whether a goal ends the game after a number of moves, come what may.
fn limits_moves(goal: &Goal) -> bool {
    let [condition] = &goal.when[..] else { return false };
    let [(times, Count::Clock(MOVES))] = condition.sum.terms[..] else { return false };
    goal.test == Test::Always
        && condition.allows(times)
        && condition.sum.constant.unsigned_abs() as usize <= MAX_PLIES
}

/// Whether each move uses up something that no move gives back.
fn runs_down(game: &RuleGame) -> bool {
    let (board, any) =
        (&game.board, |test: fn(&Action) -> bool| game.move_rules().any(|rule| test(&rule.action)));
    if any(|action| *action == Action::Pass) {
        return false;
    } else if board.shape == Shape::Pits {
        // A sowing passes the store, or else brings seeds nearer to it.
        return !any(|action| matches!(action, Action::Sow { store: false, .. }))
            && game.start.material(STORE) * board.width <= MAX_PLIES;
    }
    let adds = any(|action| matches!(action, Action::Place | Action::Drop(_) | Action::Flip(_)));
    let removes = game.capture_rules().any(|rule| !rule.flips)
        || any(|action| match action {
            Action::Travel { way: Way::Jump { takes: true, .. }, .. } | Action::Remove(_) => true,
            Action::Travel { onto, .. } => onto & ENEMY != 0,
            _ => false,
        });
    let is_limited = |side: &Side| side.limited.trailing_ones() as usize >= game.kinds.len();
    if adds && removes && (game.captives != Captives::Gone || !game.sides.iter().all(is_limited)) {
        return false;
    } else if game.move_rules().all(|rule| wandering(rule).is_none()) {
        return true;
    }
    let flips = game.capture_rules().any(|rule| rule.flips)
        || any(|action| matches!(action, Action::Flip(_)));
    !flips
        && board.spots.len() * board.width.max(board.height) <= MAX_PLIES
        && game.sides.iter().all(|side| advances(board, side))
}

/// How a rule moves a piece, unless it always captures.
fn wandering(rule: &MoveRule) -> Option<&Way> {
    match &rule.action {
        Action::Travel { way: Way::Jump { over: ENEMY, takes: true, .. }, .. } => None,
        Action::Travel { way, onto } if onto & EMPTY != 0 => Some(way),
        _ => None,
    }
}

/// Whether there is a direction in which all of a player's quiet moves make headway.
fn advances(board: &Board, side: &Side) -> bool {
    let mut directions = (-2..=2).flat_map(|x| (-2..=2).map(move |y| (x, y)));
    directions.any(|(x, y)| {
        let progress = |cell: Cell| x * board.spot(cell).0 + y * board.spot(cell).1;
        side.moves.iter().filter_map(wandering).all(|way| match way {
            Way::Slide { rays, .. } | Way::Jump { rays, .. } => board
                .cells()
                .zip(rays)
                .all(|(from, rays)| rays.iter().flatten().all(|&to| progress(to) > progress(from))),
            Way::Fly => false,
        })
    })
}
