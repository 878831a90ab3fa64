//! What a count says beside its regions: the stones that are lost or in doubt, the connections that
//! the dame will force, and the step from territory to area.

use zermelo_thermography::{Kind, Rational};

use super::{Analysis, Doubt};
use crate::groups::{Fight, GROUP, Groups};
use crate::survey::Survey;
use crate::{Colour, Point, Points, Region};

/// An unproved group is in doubt unless its share in the playouts passes this.
const BEYOND_DOUBT: f32 = 0.6;

impl Analysis {
    pub(super) fn give_verdicts(&mut self, survey: &Survey, groups: &Groups, presumed: &[Fight]) {
        for fight in presumed {
            self.doubt(fight.owner, fight.stones, fight.survives, fight.key);
        }
        let fighting: Points = groups.fights.iter().map(|fight| fight.stones).collect();
        for index in 0..self.regions.len() {
            self.judge_region(index, survey, groups.dead, fighting);
        }
        let board = &survey.board;
        for &points in &self.left_out {
            let all = |owner: Colour| {
                let most =
                    (points & board.empty()).len() + 2 * (points & board.stones[!owner]).len();
                Rational::from(i64::from(owner.sign()) * most as i64)
            };
            let stones = (points & board.occupied()) - survey.alive - survey.dead;
            self.doubts.push(Doubt {
                stones,
                range: [Colour::White, Colour::Black].map(all),
                key: None,
            });
            self.lost |= points & survey.dead;
        }
        let unproved = (self.presumed_safe | self.dead) - groups.alive - groups.dead - fighting;
        for owner in Colour::BOTH {
            let is_shaky = |&chain: &Points| survey.share(owner, chain).abs() < BEYOND_DOUBT;
            let shaky: Points = (unproved & board.stones[owner]).parts().filter(is_shaky).collect();
            for (stones, lives) in [(shaky - self.dead, true), (shaky & self.dead, false)] {
                for group in (stones | board.liberties(stones)).parts().map(|part| part & stones) {
                    if group.len() >= GROUP {
                        self.doubt(owner, group, lives, None);
                    }
                }
            }
        }
        self.doubts.sort_by_cached_key(|doubt| -doubt.swing());
        self.lost = (self.lost | self.dead) - self.unsettled();
        self.force_connections();
    }

    /// Notes a group that is counted as alive, or as dead, and may not be.
    fn doubt(&mut self, owner: Colour, stones: Points, lives: bool, key: Option<Point>) {
        let room = match lives {
            true => self.territory[owner].joined_to(stones.grown()),
            false => self.position.board.liberties(stones),
        };
        let swing = 2 * (stones.len() + room.len()) as i64;
        let change = i64::from(owner.sign()) * if lives { -swing } else { swing };
        let range = [change.min(0), change.max(0)].map(Rational::from);
        self.doubts.push(Doubt { stones, range, key });
    }

    fn judge_region(&mut self, index: usize, survey: &Survey, dead: Points, fighting: Points) {
        let Region { points, values, .. } = &self.regions[index];
        let value = &values[self.komaster];
        // To save stones is worth at least a point for each.
        let is_lost = |chain: &Points| {
            value.kind != Kind::Ko && value.thermograph.temperature() < (chain.len() as i64).into()
        };
        let chains = survey.board.stones.map(|stones| stones & *points & survey.dead);
        self.lost |=
            *points & dead | chains.into_iter().flat_map(Points::parts).filter(is_lost).collect();
        if points.meets(fighting) {
            let turn = if index == 0 { self.turn(self.komaster) } else { Rational::ZERO };
            let change = |side: Colour| {
                let stop = values[side].thermograph.wall(side.into()).at(&Rational::ZERO);
                stop - value.thermograph.mean() - turn.clone()
            };
            let range = [
                change(Colour::White).min(Rational::ZERO),
                change(Colour::Black).max(Rational::ZERO),
            ];
            self.doubts.push(Doubt { stones: *points & fighting, range, key: None });
        }
    }

    /// The empty points of the regions in which play gains nothing.
    fn dame(&self) -> Points {
        self.regions.iter().filter(|region| region.is_dame()).map(|region| region.points).collect()
    }

    /// Takes from the territory each point at which a chain must connect once its dame are filled.
    fn force_connections(&mut self) {
        let dame = self.dame();
        for owner in Colour::BOTH {
            let mut board = self.position.board;
            board.stones = board.stones.map(|stones| stones - self.dead);
            let own = board.stones[owner];
            let links =
                |&at: &Point| board.chains_at(board.around(at.into()) & own).parts().count() > 1;
            let links: Points = dame.iter().filter(links).collect();
            board.stones[owner] |= links;
            board.stones[!owner] |= dame - links;
            loop {
                let must_connect = |chain: Points| {
                    let last = board.liberties(chain);
                    let is_forced = last.len() == 1
                        && last.meets(self.territory[owner])
                        && chain.meets(self.presumed_safe)
                        && chain.grown().meets(dame | self.forced)
                        && last.grown().meets(board.stones[owner] - chain);
                    is_forced.then_some(last)
                };
                let Some(point) = board.stones[owner].parts().find_map(must_connect) else { break };
                board.stones[owner] |= point;
                self.territory[owner] -= point;
                self.presumed_territory -= point;
                self.forced |= point;
            }
        }
    }

    /// The stones whose life is in doubt.
    pub fn unsettled(&self) -> Points {
        self.doubts.iter().map(|doubt| doubt.stones).collect()
    }

    /// The least and the greatest forecast, as the doubts go one way or the other.
    pub fn range(&self) -> [Rational; 2] {
        [0, 1].map(|end| {
            let changes = self.doubts.iter().map(|doubt| doubt.range[end].clone());
            self.forecast(self.komaster) + changes.sum::<Rational>()
        })
    }

    /// The move to play: the key of a fight that is in no region, if that is the larger.
    pub fn play(&self) -> Option<Point> {
        let is_urgent = |doubt: &&Doubt| doubt.swing() > self.temperature(self.komaster) * 2;
        let key = self.doubts.iter().filter(is_urgent).find_map(|doubt| doubt.key);
        key.or(self.best().map(|(_, point)| point))
    }

    /// What counting by area adds to Black's lead: the stones on the board in place of the prisoners
    /// taken so far, the eyes in seki, the last play, and White's points for the handicap.
    pub fn for_area(&self) -> Rational {
        let (position, board) = (&self.position, &self.position.board);
        if position.rules.is_territory() {
            return Rational::ZERO;
        }
        let total = |side: Colour| {
            let is_eye = |&space: &Points| !board.around(space).meets(board.stones[!side]);
            let eyes: Points = self.seki_spaces.parts().filter(is_eye).collect();
            (board.stones[side] | eyes).len() as i64 - i64::from(position.prisoners[side])
        };
        let compensation = i64::from(position.rules.compensation(position.handicap));
        let is_over = |region: &Region| {
            region.is_dame()
                || region.values[self.komaster].thermograph.temperature() < Rational::ZERO
        };
        let halves = match self.regions.iter().all(is_over) && self.left_out.is_empty() {
            true => (self.dame() | self.forced).len() as i64 % 2 * 2,
            false => 1,
        };
        Rational::from(total(Colour::Black) - total(Colour::White) - compensation)
            + Rational::new(halves * i64::from(position.mover.sign()), 2)
    }
}
