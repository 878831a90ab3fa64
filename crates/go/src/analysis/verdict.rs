//! What a count says beside its regions: the stones that are lost or in doubt, and the step
//! from territory to area.

use zermelo_thermography::{Kind, Rational};

use super::{Analysis, Doubt, End};
use crate::groups::{Fight, GROUP, Groups};
use crate::survey::Survey;
use crate::{Colour, Point, Points, Region, Value};

/// An unproved group is in doubt unless its share in the playouts passes this. Random play
/// kills a seki or a long dragon too often, so the death of a `LARGE` chain needs more.
const BEYOND_DOUBT: f32 = 0.6;
const LARGE_BEYOND_DOUBT: f32 = 0.75;
const LARGE: usize = 10;

/// A ko of this miai value or more is a doubt, since threats are not counted.
const LARGE_KO: i64 = 3;

impl Analysis {
    pub(super) fn give_verdicts(&mut self, survey: &Survey, groups: &Groups, presumed: &[Fight]) {
        for fight in presumed {
            self.doubt(fight.owner, fight.stones, fight.survives(), fight.key);
        }
        let fighting: Points = groups.fights.iter().map(|fight| fight.stones).collect();
        for index in 0..self.regions.len() {
            self.judge_region(index, survey, groups.dead, fighting);
        }
        let board = &survey.board;
        for &points in &self.left_out {
            let (estimate, range) = survey.estimate(points);
            let stones = (points & board.occupied()) - survey.alive - survey.dead;
            let range = range.map(|end| Rational::from(end - estimate));
            self.doubts.push(Doubt { stones, range, key: None });
            self.adjustment = self.adjustment.clone() + Rational::from(estimate);
            self.lost |= points & survey.dead;
        }
        // Players who have closed every border would have played on, had a loose invader a chance.
        let is_over = self.left_out.is_empty() && self.temperature(self.komaster) <= Rational::ZERO;
        let unproved = (self.presumed_safe | self.dead) - groups.alive - groups.dead - fighting;
        for owner in Colour::BOTH {
            let is_shaky = |&chain: &Points| {
                let is_large_loss = chain.len() >= LARGE && chain.meets(self.dead);
                let sure = if is_large_loss { LARGE_BEYOND_DOUBT } else { BEYOND_DOUBT };
                survey.share(owner, chain).abs() < sure
            };
            let shaky: Points = (unproved & board.stones[owner]).parts().filter(is_shaky).collect();
            for (stones, lives) in [(shaky - self.dead, true), (shaky & self.dead, false)] {
                for group in (stones | board.liberties(stones)).parts().map(|part| part & stones) {
                    if group.len() >= GROUP && !(is_over && !lives && survey.is_stranded(group)) {
                        self.doubt(owner, group, lives, None);
                    }
                }
            }
        }
        self.doubts.sort_by_cached_key(|doubt| -doubt.swing());
        self.lost = (self.lost | self.dead) - self.unsettled();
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
        let is_large_ko =
            |it: &Value| it.kind == Kind::Ko && it.thermograph.temperature() >= LARGE_KO.into();
        let stones = match values.iter().any(is_large_ko) {
            true if !points.meets(fighting) => at_stake(*points, survey),
            _ => *points & fighting,
        };
        if !stones.is_empty() {
            let turn = if index == 0 { self.turn(self.komaster) } else { Rational::ZERO };
            let change = |side: Colour| {
                let stop = values[side].thermograph.wall(side.into()).at(&Rational::ZERO);
                stop - value.thermograph.mean() - turn.clone()
            };
            let range = [
                change(Colour::White).min(Rational::ZERO),
                change(Colour::Black).max(Rational::ZERO),
            ];
            self.doubts.push(Doubt { stones, range, key: None });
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
    /// By area a dame is worth a point, even if no region has a play.
    pub fn play(&self) -> Option<Point> {
        let is_urgent = |doubt: &&Doubt| doubt.swing() > self.temperature(self.komaster) * 2;
        let key = self.doubts.iter().filter(is_urgent).find_map(|doubt| doubt.key);
        let dame = self.next_dame.filter(|_| !self.position.rules.is_territory());
        key.or(self.best().map(|(_, point)| point)).or(dame)
    }

    /// What counting by area adds to Black's lead: the stones on the board in place of the prisoners
    /// taken so far, the eyes in seki, the last play, and White's points for the handicap.
    pub fn for_area(&self) -> Rational {
        let is_over = self.left_out.is_empty() && self.temperature(self.komaster) == Rational::ZERO;
        self.area_at(is_over.then(|| End { lead: self.lead(), late_stones: self.late_stones }))
    }

    /// The same, given the `end` of the game if that is known.
    pub(super) fn area_at(&self, end: Option<End>) -> Rational {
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
        let late_stones = end.as_ref().map_or(0, |end| end.late_stones);
        let stones = Rational::from(total(Colour::Black) - total(Colour::White) + late_stones);
        let is_shared =
            |&space: &Points| board.stones.iter().all(|side| board.around(space).meets(*side));
        let shared: Points = (self.seki_spaces & board.empty()).parts().filter(is_shared).collect();
        // Once play gains nothing the mover may get one more stone. Every point that no seki shares
        // ends up as somebody's, and that tells whether he does.
        let points = stones.clone() + Rational::from((board.all - shared).len() as i64);
        let odd = end.map(|end| (end.lead + points) * Rational::new(1, 2));
        let halves = match odd.map(|odd| odd.to_big().denominator().try_into()) {
            Some(Ok(1_u8)) => 0,
            Some(Ok(2)) => 2,
            _ => 1,
        };
        stones - Rational::from(compensation)
            + Rational::new(halves * i64::from(position.mover.sign()), 2)
    }
}

/// The stones that a ko in a region is for: those of the side that has more there.
fn at_stake(region: Points, survey: &Survey) -> Points {
    let [black, white] = survey.board.stones.map(|stones| stones & region);
    if black.len() > white.len() { black } else { white }
}
