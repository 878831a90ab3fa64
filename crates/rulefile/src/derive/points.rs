//! Games that are won by points which, once scored, are safe: seeds in a store, or cells that are claimed.
//! The points that are left bound the margin. If no rule reads the score, it is left out of the table.

use zermelo_core::{Bounds, EVALUATION_UNIT, Eval, Player, Value};

use crate::board::Shape;
use crate::mask::Bits;
use crate::phrases::{ALL_KINDS, Condition, Count, EMPTY, OWN, Place, Sum};
use crate::position::{Position, STORE, Stage};
use crate::rules::{Action, Again, Method, Points, RuleGame, Side};

/// Whether a place depends only on which cells are empty.
fn is_blind<M>(place: &Place<M>) -> bool {
    match place {
        Place::Fixed(_) | Place::Holding(EMPTY, _) => true,
        Place::Union(places) => places.iter().all(is_blind),
        Place::In(places) | Place::Except(places) => places.iter().all(is_blind),
        Place::Spread(_, place) => is_blind(place),
        _ => false,
    }
}

fn is_always_empty<M>(place: &Place<M>) -> bool {
    match place {
        Place::Holding(contents, _) => *contents == EMPTY,
        Place::In(places) => places.iter().any(is_always_empty),
        Place::Except(places) => is_always_empty(&places[0]),
        _ => false,
    }
}

impl<M: Bits> Side<M> {
    /// The count that alone decides the game, and whether its margin is the score.
    pub(super) fn decisive_count(&self) -> Option<(&Sum<M>, bool)> {
        let [Some(verdict)] = &Vec::from_iter(self.verdicts.iter().filter(|it| it.is_some()))[..]
        else {
            return None;
        };
        let is_alone = self.goals.iter().chain(&self.turn_goals).all(|goal| goal.result.is_none())
            && self.moves.iter().all(|rule| rule.scores.is_none());
        let count = verdict
            .count
            .as_ref()
            .filter(|_| is_alone && verdict.when.is_empty() && verdict.result == 1)?;
        Some((count, verdict.by_margin))
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition<M>> {
        let of_moves = self.moves.iter().flat_map(|rule| {
            let again =
                if let Again::When(conditions) = &rule.again { &conditions[..] } else { &[] };
            rule.when.iter().chain(&rule.after).chain(again)
        });
        let of_captures = self.captures.iter().flat_map(|rule| rule.when.iter().chain(&rule.after));
        let of_goals = self.goals.iter().chain(&self.turn_goals).flat_map(|goal| &goal.when);
        of_moves.chain(of_captures).chain(of_goals).chain(&self.after)
    }
}

impl<M: Bits> RuleGame<M> {
    pub(crate) fn find_points(&self) -> Option<Points<M>> {
        let (sum, by_margin) = self.sides[0].decisive_count()?;
        if self.sides[1].decisive_count()? != (sum, by_margin)
            || self.layout.swaps
            || self.layout.levels > 1
        {
            return None;
        }
        let mut counts = self
            .sides
            .iter()
            .flat_map(Side::conditions)
            .flat_map(|it| &it.sum.terms)
            .map(|it| &it.1);
        let is_even = self.sides[0] == self.sides[1];
        if self.board.shape == Shape::Pits {
            let heaps = |heaps: u32| (1, Count::Heaps { enemy: false, heaps });
            let (store, pits) = (heaps(1 << STORE), heaps((1 << self.board.width) - 1));
            let is_unread = |count: &Count<M>| match count {
                Count::Heaps { heaps, .. } => heaps >> STORE == 0,
                other => matches!(other, Count::Taken | Count::Clock(_)),
            };
            let shapes =
                [vec![store.clone()], vec![store.clone(), pits.clone()], vec![pits, store]];
            let are_banked = by_margin && counts.all(is_unread);
            return shapes.contains(&sum.terms).then_some(Points {
                place: None,
                by_margin,
                are_banked,
                is_even,
            });
        }
        let [(1, Count::Cells { contents: OWN, kinds, place })] = sum.terms[..] else {
            return None;
        };
        let owned = self.existing(ALL_KINDS) & !self.neutral;
        let only_marks = self.move_rules().all(|rule| {
            let is_plain = rule.onto == EMPTY && rule.company.is_none() && is_blind(&rule.to);
            rule.action == Action::Place && is_plain && self.existing(rule.kinds) & owned == 0
        });
        let only_claims = self.capture_rules().all(|rule| match &rule.method {
            Method::Claim(place, _) => is_blind(place) && is_always_empty(place),
            _ => false,
        });
        let has_no_goals =
            self.sides.iter().all(|side| side.goals.is_empty() && side.turn_goals.is_empty());
        let are_banked = by_margin && has_no_goals && counts.next().is_none();
        let is_even = is_even && self.sides[0].limited == 0;
        (only_marks && only_claims && kinds & owned == owned).then_some(Points {
            place: Some(place),
            by_margin,
            are_banked,
            is_even,
        })
    }

    /// The mover's points, less the opponent's.
    #[inline]
    pub(crate) fn lead(&self, points: &Points<M>, at: &Position<M>) -> Value {
        let scored = |player: Player| match points.place {
            Some(place) => (at.pieces[player as usize] & place).count() as Value,
            None => at.heaps[player as usize][STORE].into(),
        };
        scored(at.turn) - scored(!at.turn)
    }

    #[inline]
    pub(super) fn margins(&self, points: &Points<M>, at: &Position<M>) -> Bounds {
        let left = match points.place {
            Some(place) => (place & !at.occupied()).count() as Value,
            None => {
                at.heaps.iter().flat_map(|heaps| &heaps[..STORE]).map(|&it| Value::from(it)).sum()
            }
        };
        let (lead, scale) =
            (self.lead(points, at), |it: Value| if points.by_margin { it } else { it.signum() });
        Bounds::new(scale(lead - left), scale(lead + left))
    }

    /// The lead, with something for having the move.
    #[inline]
    pub(super) fn appraise(&self, points: &Points<M>, at: &Position<M>) -> Eval {
        let lead = self.lead(points, at) * EVALUATION_UNIT + EVALUATION_UNIT;
        Eval::new(if points.by_margin {
            lead
        } else {
            lead * EVALUATION_UNIT / (lead.abs() + 4 * EVALUATION_UNIT)
        })
    }

    /// A position with the same future, which doesn't tell who has scored.
    #[inline]
    pub(super) fn unscored(&self, points: &Points<M>, at: &Position<M>) -> Position<M> {
        let mut at = *at;
        at.pieces = [at.pieces[0] | at.pieces[1], M::NONE, at.pieces[2]];
        at.heaps.iter_mut().for_each(|heaps| heaps[STORE] = 0);
        if points.is_even && at.turn == Player::Second && at.stage == Stage::Closed {
            at.heaps.reverse();
            at.turn = Player::First;
        }
        at
    }
}
