//! A mancala as an outline.

use zermelo_core::{Player, Sowing, Stones};

use crate::board::Shape;
use crate::mask::Bits;
use crate::phrases::Count;
use crate::position::{Position, STORE};
use crate::rules::{Action, Again, Compulsion, Goal, Method, RuleGame, Sequel, Test};

impl<M: Bits> RuleGame<M> {
    pub(super) fn sowing(&self) -> Option<Sowing> {
        let (side, pits) = (&self.sides[0], self.board.width);
        let points =
            self.points.as_ref().filter(|_| self.board.shape == Shape::Pits && !self.loops)?;
        let ([rule], [goal]) = (&side.moves[..], &side.goals[..]) else { return None };
        let is_plain = rule.action
            == Action::Sow { store: true, skip: false, feed: false, relay: false }
            && matches!(rule.again, Again::Never | Again::AfterStore)
            && rule.sequel == Sequel::default()
            && side.compulsion == Compulsion::None
            && side.turn_goals.is_empty()
            && side.conditions().count() == 1;
        let capture = match &side.captures[..] {
            [] => None,
            [capture] => match capture.method {
                Method::Opposite { even_empty } => Some(even_empty),
                _ => return None,
            },
            _ => return None,
        };
        let counts_sides = side.decisive_count()?.0.terms.len() == 2;
        (points.is_even && is_plain && counts_sides && ends_when_empty(goal, pits)).then(|| {
            Sowing {
                pits,
                seeds: self.start.material(STORE + 1),
                again: rule.again == Again::AfterStore,
                captures: capture.is_some(),
                empty_capture: capture == Some(true),
            }
        })
    }

    pub(super) fn as_seeds(&self, at: &Position<M>) -> Stones {
        let heaps = |player: Player| &at.heaps[player as usize];
        let pits = |player| u128::from_le_bytes(std::array::from_fn(|pit| heaps(player)[pit]));
        let lead = i32::from(heaps(at.turn)[STORE]) - i32::from(heaps(!at.turn)[STORE]);
        Stones { mine: pits(at.turn), theirs: pits(!at.turn), neutral: 0, lead, turn: at.turn }
    }
}

/// Whether a goal is met just when the player's pits are empty.
fn ends_when_empty<M: Bits>(goal: &Goal<M>, pits: usize) -> bool {
    let ([condition], Test::Always) = (&goal.when[..], &goal.test) else { return false };
    let [(times, Count::Heaps { enemy: false, heaps })] = condition.sum.terms[..] else {
        return false;
    };
    let is_met = |seeds: i32| condition.allows(condition.sum.constant + times * seeds);
    heaps == (1 << pits) - 1 && is_met(0) && !(1..=u8::MAX.into()).any(is_met)
}
