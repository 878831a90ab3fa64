//! Proving from the rules that every game ends soon, which lets the search recurse to the leaves.

use crate::board::{Board, Shape};
use crate::mask::Cell;
use crate::phrases::{ANYBODY, Contents, Count, EMPTY, ENEMY, NEUTRAL, OWN};
use crate::position::{MOVES, STORE};
use crate::rules::{Action, Captives, Capture, Goal, Method, MoveRule, RuleGame, Side, Test, Way};

/// A game that is sure to end may last about this long.
const MAX_PLIES: usize = 1000;

pub fn may_loop(game: &RuleGame) -> bool {
    let has_limit = game.sides.iter().flat_map(|side| &side.goals).any(limits_moves);
    !(has_limit || runs_down(game) || fills_up(game) || empties(game))
}

/// Whether a goal ends the game after a number of moves, come what may.
fn limits_moves(goal: &Goal) -> bool {
    let [condition] = &goal.when[..] else { return false };
    let [(times, Count::Clock(MOVES))] = condition.sum.terms[..] else { return false };
    goal.test == Test::Always
        && condition.allows(times)
        && condition.sum.constant.unsigned_abs() as usize <= MAX_PLIES
}

/// Whether every move passes a test in one of the parts that it must have.
fn every_move(game: &RuleGame, test: impl Fn(&MoveRule) -> bool) -> bool {
    fn passes(side: &Side, group: u8, test: &impl Fn(&MoveRule) -> bool) -> bool {
        side.moves.iter().filter(|rule| rule.group == group).all(|rule| {
            let then = rule.sequel.then;
            test(rule) || then != 0 && !rule.sequel.is_optional && passes(side, then, test)
        })
    }
    let openers = || game.move_rules().map(|rule| rule.sequel.next).chain([0]);
    game.sides.iter().all(|side| openers().all(|group| passes(side, group, &test)))
}

/// Whose pieces a rule may take off the board.
fn removes(rule: &MoveRule) -> Contents {
    let on_the_way = match rule.action {
        Action::Remove => rule.whose,
        Action::Travel(
            Way::Jump { takes: true, over, .. } | Way::Hops { takes: true, over, .. },
        ) => over & !OWN,
        Action::Travel(Way::Push { takes: true, over, .. }) => over,
        _ => 0,
    };
    (on_the_way | rule.onto) & ANYBODY
}

/// Whether a rule always adds a piece to the board.
fn adds(rule: &MoveRule) -> bool {
    rule.action.places() || rule.leaves.is_some()
}

/// Whether a rule may add a piece, or change how many cells one has.
fn may_add(rule: &MoveRule) -> bool {
    adds(rule) || rule.whose & EMPTY != 0 || matches!(rule.action, Action::Lay { .. })
}

/// Whether every move adds a piece, and few can ever leave. A piece that is given must be placed
/// before another is.
fn fills_up(game: &RuleGame) -> bool {
    let mut leaving = game.move_rules().fold(0, |all, rule| match rule.action {
        Action::Lay { lifts: true, .. } => ANYBODY,
        _ => all | removes(rule),
    });
    for rule in game.capture_rules().filter(|rule| !rule.flips) {
        leaving |= match (&rule.method, &rule.prey) {
            (Method::Claim(..) | Method::Fall(_) | Method::Repel { takes: false, .. }, _) => 0,
            (_, None) => ENEMY,
            (_, Some(_)) => ANYBODY,
        };
    }
    let captives = game.sides.iter().map(captives_at_most).sum::<Option<usize>>();
    let gone = if leaving == 0 { Some(0) } else { captives.filter(|_| leaving & OWN == 0) };
    let plies = |gone| (game.layout.bits() as usize + gone) * if game.layout.held { 2 } else { 1 };
    gone.is_some_and(|gone| plies(gone) <= MAX_PLIES)
        && game.board.shape != Shape::Pits
        && every_move(game, |rule| adds(rule) || rule.action == Action::Give)
}

/// The most that a player can capture without ending the game, if a goal sets a bound.
fn captives_at_most(side: &Side) -> Option<usize> {
    if side.moves.iter().any(|rule| rule.scores.is_some()) {
        return None;
    }
    side.goals.iter().filter(|goal| goal.test == Test::Always).find_map(|goal| {
        let [condition] = &goal.when[..] else { return None };
        let [(times, Count::Heaps { enemy: false, heaps })] = condition.sum.terms[..] else {
            return None;
        };
        let bound = condition.sum.constant.unsigned_abs() as usize;
        let is_bound = heaps == 1 << STORE && times != 0 && condition.allows(times);
        (is_bound && bound < u8::MAX.into()).then_some(bound)
    })
}

/// Whether every move takes a piece off the board, and none comes.
fn empties(game: &RuleGame) -> bool {
    let always_takes = |rule: &MoveRule| match rule.action {
        Action::Remove => true,
        Action::Travel(
            Way::Jump { takes: true, over, .. } | Way::Hops { takes: true, over, .. },
        ) if over & !(ENEMY | NEUTRAL) == 0 => true,
        Action::Travel(_) => rule.onto & EMPTY == 0 && game.layout.levels == 1,
        _ => false,
    };
    game.board.shape != Shape::Pits
        && !game.move_rules().any(may_add)
        && !game.capture_rules().any(|rule| matches!(rule.method, Method::Claim(..)))
        && every_move(game, always_takes)
}

/// Whether each move uses up something that no move gives back: seeds, empty cells, reserves or
/// room to advance. It knows only of moves that place, remove or move one piece of the mover's.
fn runs_down(game: &RuleGame) -> bool {
    let (board, any) =
        (&game.board, |test: fn(&Action) -> bool| game.move_rules().any(|rule| test(&rule.action)));
    let is_plain = |rule: &MoveRule| match &rule.action {
        Action::Travel(Way::Shift(_) | Way::Push { .. } | Way::Exchange { .. }) => false,
        Action::Travel(_) => rule.whose == OWN && rule.leaves.is_none(),
        Action::Place | Action::Drop(_) | Action::Flip(_) => rule.onto == EMPTY,
        Action::Remove | Action::Sow { .. } => true,
        Action::PlaceEnemy | Action::Lay { .. } | Action::Turn(_) | Action::Give | Action::Pass => {
            false
        }
    };
    let only_takes =
        |it: &Capture| !matches!(it.method, Method::Claim(..)) && !it.method.displaces();
    if !game.move_rules().all(is_plain)
        || !game.capture_rules().all(only_takes)
        || game.layout.levels > 1
    {
        return false;
    } else if board.shape == Shape::Pits {
        // A sowing passes the store, or else brings seeds nearer to it.
        return !any(|action| matches!(action, Action::Sow { store: false, .. }))
            && game.start.material(STORE) * board.width <= MAX_PLIES;
    }
    let adds = any(Action::places);
    let removes = game.capture_rules().any(|rule| !rule.flips)
        || game.move_rules().any(|rule| removes(rule) != 0);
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
        Action::Travel(Way::Jump { over: ENEMY, takes: true, .. }) => None,
        Action::Travel(way) if rule.onto & EMPTY != 0 => Some(way),
        _ => None,
    }
}

/// Whether there is a direction in which all of a player's quiet moves make headway.
fn advances(board: &Board, side: &Side) -> bool {
    let mut directions = (-2..=2).flat_map(|x| (-2..=2).map(move |y| (x, y)));
    directions.any(|(x, y)| {
        let progress = |cell: Cell| x * board.spot(cell).0 + y * board.spot(cell).1;
        side.moves.iter().filter_map(wandering).all(|way| match way {
            Way::Slide { rays, .. } | Way::Jump { rays, .. } | Way::Hops { rays, .. } => board
                .cells()
                .zip(rays)
                .all(|(from, rays)| rays.iter().flatten().all(|&to| progress(to) > progress(from))),
            _ => false,
        })
    })
}
