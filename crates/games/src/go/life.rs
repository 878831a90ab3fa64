//! Unconditional life (D. Benson, "Life in the Game of Go", 1976), and the territory that goes with it.
//!
//! An *eye* of a chain is a region, enclosed by living chains, whose every point touches the chain.
//! Benson asks that only of the empty points. The stricter rule depends on one side's stones alone,
//! and lets the owner capture what is inside, as area scoring needs: a stone on a liberty of an
//! intruder joins every chain whose eye that is, and what is left of the region is still their eye.
//!
//! Territory is each region in which an intruder can't have two eyes, as in van der Werf's MIGOS. The
//! owner can fill any point that touches a living stone, so an eye must be one of the others, a *hollow*.
//! A hollow is *false* if it cuts off a part of the region whose hollows are all false. Territory has at
//! most one true hollow, or two side by side.
//!
//! To clear it the owner fills the points that touch his living stones, and first any that connects a
//! stone of his. When none is empty he captures at a false hollow, or else at a true one, which frees
//! some. No living stone is ever lost, and every few moves add one, so he repeats no board and the game ends.

use super::GoRules;
use crate::bits::Bits;

/// A region with more hollows than this is not looked into.
const MAX_HOLLOWS: u32 = 6;

/// What one side keeps whatever the opponent does.
#[derive(Clone, Copy)]
pub struct Life<B> {
    /// The chains with two eyes.
    pub stones: B,
    /// Those and their territory.
    pub area: B,
    pub hollows: B,
}

impl<B: Bits> GoRules<B> {
    /// The life of the side that has these stones.
    #[inline]
    pub(super) fn life(&self, own: B) -> Life<B> {
        let stones = self.living(own);
        if !stones.any() {
            return Life { stones, area: B::NONE, hollows: B::NONE };
        }
        let rest = self.points & !stones;
        let (mut area, mut hollows, mut inner) =
            (self.points, B::NONE, rest & !self.beside(stones));
        while inner.any() {
            let region = self.spread(B::cell(inner.first()), rest);
            if !(region & own).any() && self.has_one_eye_at_most(region, inner & region) {
                hollows |= inner & region;
            } else {
                area &= !region;
            }
            inner &= !region;
        }
        Life { stones, area, hollows }
    }

    fn has_one_eye_at_most(&self, region: B, hollows: B) -> bool {
        // On a board of one line, a stone at the end could be taken back at once.
        if self.grid.width.min(self.grid.height) == 1 {
            return !hollows.rest().any() && (self.beside(hollows) & self.points).rest().any();
        }
        let mut eyes = hollows;
        while eyes.rest().any() {
            let is_false = |&eye: &B| self.spread(eyes & !eye, region & !eye) != region & !eye;
            match eyes.count() {
                2 if (self.beside(eyes) & eyes).any() => break,
                ..=MAX_HOLLOWS if let Some(eye) = eyes.cells().map(B::cell).find(is_false) => {
                    eyes &= !eye
                }
                _ => return false,
            }
        }
        true
    }

    #[inline]
    fn living(&self, own: B) -> B {
        // The regions among `regions` whose every point touches `stones`.
        let along =
            |stones: B, regions: B| regions & !self.spread(regions & !self.beside(stones), regions);
        let mut eyes = along(own, self.points & !own);
        while eyes.rest().any() {
            let (mut alive, mut unseen) = (B::NONE, own & self.beside(eyes));
            while unseen.any() {
                let chain = self.spread(B::cell(unseen.first()), own);
                let its = along(chain, eyes);
                if its.any() && self.spread(B::cell(its.first()), its) != its {
                    alive |= chain;
                }
                unseen &= !chain;
            }
            let spoilt = eyes & self.beside(own & !alive);
            if !spoilt.any() {
                return alive;
            }
            eyes &= !self.spread(spoilt, eyes);
        }
        B::NONE
    }
}
