//! Relevance zones (Shih and others, arXiv:2112.02563).
//!
//! A proof holds for every position that has the same stones of the winner's, and agrees with this one
//! on the proof's *zone*. The loser may have any stones elsewhere. So if he loses after a pass, he loses
//! after each move outside that proof's zone, unless it captures.
//!
//! Unconditional life rests on the winner's stones alone, so its zone is empty. A zone takes in the
//! whole of any chain of the loser's that it meets, with its liberties.

use super::path::{Board, Step};
use crate::bits::Bits;
use crate::go::GoRules;

impl<B: Bits> GoRules<B> {
    /// The chains of some stones, each with its liberties.
    #[inline]
    pub(super) fn chains(&self, mut stones: B, empty: B) -> impl Iterator<Item = (B, B)> {
        std::iter::from_fn(move || {
            let chain = self.spread(stones.any().then(|| B::cell(stones.first()))?, stones);
            stones &= !chain;
            Some((chain, self.beside(chain) & empty))
        })
    }
}

impl<B: Bits> Board<B> {
    /// The chains that the mover might one day capture.
    #[inline]
    fn targets(&self, step: &Step<B>) -> impl Iterator<Item = (B, B)> {
        let mortal = step.at.theirs & !step.life(!step.at.turn).stones;
        self.rules.chains(mortal, self.rules.empty(&step.at))
    }

    /// The points at which the mover captures.
    pub fn captures(&self, step: &Step<B>) -> B {
        let liberties = self.targets(step).map(|(_, liberties)| liberties);
        liberties.filter(|it| !it.rest().any()).fold(B::NONE, |all, it| all | it)
    }

    /// The zone before the winner put a stone on `point`, from the one after.
    pub fn zone_of_win(&self, before: &Step<B>, after: &Step<B>, point: B, mut zone: B) -> B {
        let rules = &self.rules;
        if !(after.life(before.at.turn).stones & point).any() {
            let chain = rules.spread(point, after.at.theirs);
            let liberties = rules.beside(chain) & rules.empty(&after.at);
            if !(liberties & zone).any() {
                zone |= B::cell(liberties.first());
            }
        }
        let captives = before.at.theirs & !after.at.mine;
        zone | point | rules.spread(zone & captives, captives)
    }

    /// The zone of a loss, from those of the moves that were refuted. It adds what keeps the same moves
    /// captures, and the same of the `suicides` illegal.
    pub fn zone_of_loss(&self, step: &Step<B>, mut zone: B, suicides: B) -> B {
        let (rules, at) = (&self.rules, &step.at);
        for (chain, liberties) in self.targets(step) {
            if !liberties.rest().any() {
                zone |= rules.beside(chain);
            }
        }
        let chains = rules.spread((zone | rules.beside(suicides)) & at.mine, at.mine);
        zone |= chains | rules.beside(chains);
        // The liberties that the loser is least likely to fill keep the zone true of the most positions.
        let (pressed, open) = (rules.beside(at.mine), rules.beside(rules.empty(at)));
        for (_, liberties) in self.targets(step) {
            for _ in (liberties & zone).count()..liberties.count().min(2) {
                let choices =
                    [!pressed & !open, !pressed, !B::NONE].map(|it| it & liberties & !zone);
                zone |= choices
                    .into_iter()
                    .find(|it| it.any())
                    .map_or(B::NONE, |it| B::cell(it.first()));
            }
        }
        zone & rules.points & !at.theirs
    }
}
