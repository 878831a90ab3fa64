//! What places, counts and conditions come to in a position.

use zermelo_core::Player;

use super::runs::run;
use super::{GO_ON, STOP};
use crate::mask::{Bits, Cell, cells_of, flood, groups, mask_of, members, spread};
use crate::phrases::{Condition, Count, MAX_MOBILITY, Measure, Place, Sum};
use crate::position::{NOWHERE, PLAYERS, Position};
use crate::rules::RuleGame;

/// A position, as one player's rules see it.
#[derive(Clone, Copy)]
pub struct Scene<'a, M> {
    pub game: &'a RuleGame<M>,
    pub at: &'a Position<M>,
    /// The one whose pieces are "own".
    pub player: Player,
    /// The piece that is about to travel, and its line.
    pub here: Cell,
    pub line: Option<&'a M>,
    /// The cell that a `where` is testing.
    pub it: Cell,
}

impl<M: Bits> RuleGame<M> {
    #[inline(always)]
    pub(super) fn scene<'a>(&'a self, at: &'a Position<M>, player: Player) -> Scene<'a, M> {
        Scene { game: self, at, player, here: NOWHERE, line: None, it: NOWHERE }
    }

    #[inline(always)]
    pub(super) fn hold(
        &self,
        conditions: &[Condition<M>],
        at: &Position<M>,
        player: Player,
    ) -> bool {
        conditions.is_empty() || self.scene(at, player).holds(conditions)
    }

    /// Those of the cells `among` that are in a place, as the mover sees it.
    #[inline(always)]
    pub(super) fn cells(&self, place: &Place<M>, at: &Position<M>, among: M) -> M {
        match place {
            Place::Fixed(cells) => *cells & among,
            _ => self.scene(at, at.turn).cells(place, among & self.surface),
        }
    }
}

impl<M: Bits> Scene<'_, M> {
    fn holds(&self, conditions: &[Condition<M>]) -> bool {
        conditions.iter().all(|condition| condition.allows(self.sum(&condition.sum)))
    }

    #[inline]
    pub fn sum(&self, sum: &Sum<M>) -> i32 {
        sum.constant + sum.terms.iter().map(|(times, count)| times * self.count(count)).sum::<i32>()
    }

    #[inline(always)]
    fn count(&self, count: &Count<M>) -> i32 {
        let at = self.at;
        match *count {
            Count::Cells { contents, kinds, place } => {
                (at.holding(contents, self.player) & at.of_kinds(kinds) & place).count() as i32
            }
            Count::Heaps { enemy, heaps } => self.heaps(enemy, heaps),
            Count::Clock(clock) => at.clocks[clock].into(),
            _ => self.rarer_count(count),
        }
    }

    #[inline(always)]
    fn heaps(&self, enemy: bool, heaps: u32) -> i32 {
        let owned = &self.at.heaps[self.player as usize ^ usize::from(enemy)];
        members(heaps).map(|heap| i32::from(owned[usize::from(heap)])).sum()
    }

    #[inline(never)]
    fn rarer_count(&self, count: &Count<M>) -> i32 {
        let (game, at) = (self.game, self.at);
        match count {
            Count::Within(place) => self.whole(place).count() as i32,
            Count::Stacked(place) => {
                cells_of(self.whole(place)).map(|cell| game.height(at, cell) as i32).sum()
            }
            Count::Groups { neighbours, place, measure } => {
                let cells = self.whole(place);
                let sizes = groups(neighbours, cells, cells).map(|group| group.count() as i32);
                match *measure {
                    Measure::Number => sizes.count() as i32,
                    Measure::Largest => sizes.max().unwrap_or(0),
                    Measure::OfParity(parity) => {
                        sizes.filter(|size| size % 2 == parity).count() as i32
                    }
                    Measure::OfSize(wanted) => sizes.filter(|&size| size == wanted).count() as i32,
                }
            }
            Count::Lines(lines, place) => {
                let cells = self.whole(place);
                lines.iter().filter(|line| line.is_within(cells)).count() as i32
            }
            &Count::Pool(kinds) => {
                let is_held = at.held != 0 && kinds >> (at.held - 1) & 1 == 1;
                self.heaps(false, kinds.into()) + i32::from(is_held)
            }
            Count::Taken => at.taken.into(),
            &Count::Mobility { enemy } => {
                let (player, mut moves) = (if enemy { !self.player } else { self.player }, 0);
                let _ = game.parts(&self.facing(player), &mut |_| {
                    moves += 1;
                    if moves == MAX_MOBILITY { STOP } else { GO_ON }
                });
                moves
            }
            Count::Remainder(count, divisor) => self.count(count) % divisor,
            Count::Either(lists) => lists.iter().any(|list| self.holds(list)).into(),
            Count::Cells { .. } | Count::Heaps { .. } | Count::Clock(_) => self.count(count),
        }
    }

    /// The position, if a player's turn began now.
    fn facing(&self, turn: Player) -> Position<M> {
        Position { turn, chain: NOWHERE, due: 0, taken: 0, ..*self.at }
    }

    fn whole(&self, place: &Place<M>) -> M {
        self.cells(place, self.game.surface)
    }

    /// Those of the cells `among`, which are on the board, that are in a place.
    pub fn cells(&self, place: &Place<M>, among: M) -> M {
        if !among.any() {
            return among;
        }
        let at = self.at;
        let only = |cell: Cell| if cell == NOWHERE { M::NONE } else { M::bit(cell) };
        let cells = match place {
            Place::Fixed(cells) => *cells,
            &Place::Holding(contents, kinds) => {
                at.holding(contents, self.player) & at.of_kinds(kinds)
            }
            Place::Last => only(at.last),
            Place::Here => only(self.here),
            Place::Line => self.line.copied().unwrap_or(M::NONE),
            Place::It => only(self.it),
            Place::Where(conditions) => {
                mask_of(cells_of(among).filter(|&it| Scene { it, ..*self }.holds(conditions)))
            }
            Place::Height(height) => {
                mask_of(cells_of(among).filter(|&cell| self.game.height(at, cell) == *height))
            }
            Place::Surrounded(neighbours) => self.surrounded(neighbours, among),
            Place::Attacked => self.attacked(among),
            Place::Union(places) => {
                places.iter().fold(M::NONE, |all, place| all | self.cells(place, among & !all))
            }
            Place::In(places) => self.cells(&places[1], self.cells(&places[0], among)),
            Place::Except(places) => {
                let cells = self.cells(&places[0], among);
                cells & !self.cells(&places[1], cells)
            }
            Place::Spread(table, place) => spread(table, self.whole(place)),
            Place::Seen(rays, place) => {
                let rays = cells_of(self.whole(place)).flat_map(|cell| &rays[usize::from(cell)]);
                let empty = !at.occupied();
                mask_of(rays.flat_map(|ray| ray.iter().copied().take(run(ray, empty) + 1)))
            }
            Place::Joined(neighbours, places) => {
                let within = self.whole(&places[0]);
                flood(neighbours, within, self.cells(&places[1], within))
            }
            Place::Lines(lines, place) => {
                let cells = self.whole(place);
                lines.iter().filter(|line| line.is_within(cells)).fold(M::NONE, |all, &it| all | it)
            }
        };
        cells & among
    }

    /// The groups that include some of the cells `among`, and have no liberty.
    fn surrounded(&self, neighbours: &[M], among: M) -> M {
        let (empty, mut surrounded) = (!self.at.occupied(), M::NONE);
        for pieces in self.at.pieces {
            let mut unknown = pieces & among;
            while let Some(seed) = unknown.pop() {
                let (mut group, mut around) = (M::bit(seed), neighbours[usize::from(seed)]);
                // The first liberty ends the look.
                while !(around & empty).any() {
                    let rim = around & pieces & !group;
                    if !rim.any() {
                        surrounded |= group;
                        break;
                    }
                    group |= rim;
                    around = spread(neighbours, rim);
                }
                unknown &= !group;
            }
        }
        surrounded
    }

    fn attacked(&self, among: M) -> M {
        let mut attacked = M::NONE;
        for attacker in PLAYERS {
            let (at, targets) = (self.facing(attacker), self.at.pieces[!attacker as usize] & among);
            if targets.any() {
                let _ = self.game.parts(&at, &mut |mv| {
                    attacked |= self.game.victims(&at, mv.parts[0]) & targets;
                    if targets.is_within(attacked) { STOP } else { GO_ON }
                });
            }
        }
        attacked
    }
}
