//! What we want of a position, and how each opponent is regarded.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::table::{Cost, WHOLE_STAKE};
use crate::board::{Force, Piece, Position, Power, Province, Provinces};
use crate::theatre::Attitude;

/// The least αβ with which plans are ranked. Below 0 more leverage would cost more.
const MIN_GAIN: f64 = 1e-3;

/// What a player brings to a position.
#[derive(Clone, Debug)]
pub struct Interests {
    /// Who we are.
    pub power: Power,
    /// What it costs us to end the year without each centre. Others don't count.
    pub stakes: BTreeMap<Province, RBig>,
    /// How we regard each power and how it regards us; then the same for an unknown opponent.
    pub attitudes: [[Attitude; 2]; 8],
}

impl Interests {
    pub(super) fn toward(&self, opponent: Option<Power>) -> &[Attitude; 2] {
        &self.attitudes[opponent.map_or(7, Power::index)]
    }

    /// The stakes of some centres together.
    pub(super) fn stake(&self, centres: Provinces) -> RBig {
        let stakes = self.stakes.iter().filter(|(centre, _)| centre.is_in(centres));
        stakes.fold(RBig::ZERO, |sum, (_, stake)| sum + stake)
    }
}

/// A position with our interests in it, in the units of the search.
pub struct Goals<'a> {
    pub position: &'a Position,
    pub interests: &'a Interests,
    stakes: [Cost; Province::COUNT],
}

impl<'a> Goals<'a> {
    pub fn new(position: &'a Position, interests: &'a Interests) -> Goals<'a> {
        let greatest = interests.stakes.values().max().filter(|stake| !stake.is_zero());
        let mut stakes = [0; Province::COUNT];
        for (centre, stake) in &interests.stakes {
            let part = greatest.map_or(0.0, |greatest| (stake / greatest).to_f64().value());
            stakes[centre.index()] = (part * WHOLE_STAKE as f64).ceil() as Cost;
        }
        Goals { position, interests, stakes }
    }

    pub fn is_ours(&self, unit: Force) -> bool {
        unit.power == self.interests.power
    }

    /// The centres that we own.
    pub fn owned(&self) -> Provinces {
        self.position.centres[self.interests.power.index()]
    }

    pub fn seasons(&self) -> usize {
        self.position.season.moves_left()
    }

    pub fn loss(&self, centres: Provinces) -> Cost {
        Province::each(centres).map(|centre| self.stakes[centre.index()]).sum()
    }

    /// The centres that could change hands, to us or from us, within the year.
    pub fn in_play(&self) -> Provinces {
        let threatened = |unit: &Force| {
            let side = if self.is_ours(*unit) { !self.owned() } else { self.owned() };
            unit.piece.range(self.seasons()) & side
        };
        self.position.units.iter().fold(0, |all, unit| all | threatened(unit)) & Province::centres()
    }

    /// Those of them that have a stake.
    pub fn at_stake(&self) -> impl Iterator<Item = Province> {
        Province::each(self.in_play()).filter(|centre| self.loss(centre.bit()) > 0)
    }

    /// Whom we fight for some centres: the owner of one, or else the power that is nearest.
    pub fn opponent(&self, centres: Provinces) -> Option<Power> {
        let mut owners =
            Province::each(centres & !self.owned()).filter_map(|c| self.position.owner(c));
        let presence = |power: &Power| {
            let his = self.position.units.iter().filter(|unit| unit.power == *power);
            let within = |range: fn(Piece) -> Provinces| {
                his.clone().filter(|unit| range(unit.piece) & centres != 0).count()
            };
            [within(|p| p.province().bit()), within(|p| p.range(1)), within(|p| p.range(2))]
        };
        let others = Power::all().filter(|power| *power != self.interests.power);
        let near = others.filter(|power| presence(power) != [0; 3]);
        owners.next().or_else(|| near.min_by_key(|power| Reverse(presence(power))))
    }

    /// αβ in the fight for some centres.
    pub fn gain(&self, centres: Provinces) -> f64 {
        let [ours, _] = self.interests.toward(self.opponent(centres));
        (&ours.satisfaction * &ours.overbid).to_f64().value().max(MIN_GAIN)
    }

    /// How little we like a unit to be in a place, which settles ties between orders. We want ours
    /// near new centres, and the others in a backwater.
    pub fn distaste(&self, unit: Force) -> i64 {
        let Force { power, piece } = unit;
        let count =
            |range: Provinces, centres: Provinces| i64::from((range & centres).count_ones());
        let (here, new) =
            (piece.province().bit(), Province::centres() & !self.position.centres[power.index()]);
        let scope = 400 * count(here, new) + count(piece.reach(), !0);
        if self.is_ours(unit) {
            return -scope - 40 * count(piece.reach(), new);
        }
        let owned = self.owned();
        scope
            + 4000 * count(here, owned)
            + 40 * count(piece.reach(), owned)
            + 10 * count(piece.range(2), owned)
    }

    /// Where a unit can move, from the place that we like best.
    pub fn moves(&self, unit: Force) -> Vec<Piece> {
        let mut moves: Vec<Piece> = unit.piece.moves().collect();
        moves.sort_by_cached_key(|&piece| self.distaste(Force { piece, ..unit }));
        moves
    }
}

/// A few centres in a [`Sequel`](super::table::Sequel)'s id: bit n is the nth of `all`.
pub fn pack(centres: Provinces, all: Provinces) -> u32 {
    Province::each(all)
        .enumerate()
        .fold(0, |id, (n, centre)| id | u32::from(centre.is_in(centres)) << n)
}

pub fn unpack(id: u32, all: Provinces) -> Provinces {
    let centres = Province::each(all).enumerate().filter(|(n, _)| id >> n & 1 == 1);
    centres.fold(0, |set, (_, centre)| set | centre.bit())
}
