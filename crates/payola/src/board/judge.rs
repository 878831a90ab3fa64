//! Adjudication with partial information (Kruijswijk, "The Math of Adjudication"), without convoys.
//!
//! Only some units need have orders. Each of the others is *free*: it is taken to do whatever it
//! could, all at once, so what is certain here is certain against every order that it may get. When
//! all have orders the result is exact. The tests hold it to the adjudicator of the crate
//! `diplomacy`, which is far too slow to search with.

use super::map::{Piece, Power, Province, Provinces, members};
use super::orders::Action;
use super::position::Force;

/// A set of units: bit n is the unit with index n.
pub type Units = u64;

/// The least and the greatest that a strength may be.
#[derive(Clone, Copy)]
struct Strength {
    min: u32,
    max: u32,
}

impl Strength {
    const NONE: Strength = Strength { min: 0, max: 0 };

    /// `self` if a move succeeds, `other` if it fails, and either while that is in doubt.
    fn or(self, other: Strength, succeeds: Option<bool>) -> Strength {
        match succeeds {
            Some(true) => self,
            Some(false) => other,
            None => Strength { min: self.min.min(other.min), max: self.max.max(other.max) },
        }
    }
}

/// Adjudicates orders for one placing of the units.
pub struct Judge<'a> {
    units: &'a [Force],
    occupants: [Option<u8>; Province::COUNT],
    /// The units that can move to each province.
    neighbours: [Units; Province::COUNT],
}

impl<'a> Judge<'a> {
    /// For at most 64 units, one to a province.
    pub fn new(units: &'a [Force]) -> Judge<'a> {
        let mut judge =
            Judge { units, occupants: [None; Province::COUNT], neighbours: [0; Province::COUNT] };
        for (index, unit) in units.iter().enumerate() {
            judge.occupants[unit.piece.province().index()] = Some(index as u8);
            members(unit.piece.reach()).for_each(|to| judge.neighbours[to] |= 1 << index);
        }
        judge
    }

    /// The unit in a province.
    pub fn occupant(&self, province: Province) -> Option<usize> {
        self.occupants[province.index()].map(usize::from)
    }

    /// The units that can move to a province.
    pub fn neighbours(&self, province: Province) -> Units {
        self.neighbours[province.index()]
    }

    /// The units that are in a province or can move to it.
    pub fn contenders(&self, province: Province) -> Units {
        self.neighbours(province) | self.occupant(province).map_or(0, |unit| 1 << unit)
    }

    /// Resolves legal orders, each with the index of its unit.
    pub fn resolve<'o>(&'o self, orders: &'o [(usize, Action)]) -> Outcome<'o> {
        let mut outcome = Outcome {
            judge: self,
            orders,
            free: !0,
            moving: 0,
            moved: 0,
            stuck: 0,
            given: 0,
            cut: 0,
        };
        for &(unit, action) in orders {
            outcome.free &= !(1 << unit);
            outcome.moving |= Units::from(matches!(action, Action::Move(_))) << unit;
        }
        while outcome.decide_some() || outcome.rotate() {}
        outcome
    }
}

/// What is known of a season once its orders are resolved.
pub struct Outcome<'a> {
    judge: &'a Judge<'a>,
    orders: &'a [(usize, Action)],
    /// Units without orders.
    free: Units,
    /// Units that are ordered to move; of those, the ones that certainly do, and that certainly don't.
    moving: Units,
    moved: Units,
    stuck: Units,
    /// Units whose support is certainly given, and certainly cut.
    given: Units,
    cut: Units,
}

fn has(set: Units, unit: usize) -> bool {
    set >> unit & 1 == 1
}

impl Outcome<'_> {
    fn power(&self, unit: usize) -> Power {
        self.judge.units[unit].power
    }

    fn piece(&self, unit: usize) -> Piece {
        self.judge.units[unit].piece
    }

    fn province(&self, unit: usize) -> Province {
        self.piece(unit).province()
    }

    /// Each unit that is ordered to move, as it would be if it did.
    fn moves(&self) -> impl Iterator<Item = (usize, Piece)> {
        self.orders.iter().filter_map(|&(unit, action)| match action {
            Action::Move(at) => Some((unit, Piece { at, ..self.piece(unit) })),
            _ => None,
        })
    }

    fn destination(&self, unit: usize) -> Option<Piece> {
        self.moves().find(|(mover, _)| *mover == unit).map(|(_, to)| to)
    }

    /// The units that are ordered into a province.
    fn movers_to(&self, province: Province) -> Units {
        let movers = self.moves().filter(|(_, to)| to.province() == province);
        movers.fold(0, |all, (unit, _)| all | 1 << unit)
    }

    /// The units that are ordered into a province, or may be.
    fn attackers(&self, province: Province) -> Units {
        self.movers_to(province) | self.free & self.judge.neighbours(province)
    }

    /// Whether a unit leaves its province, if that is known.
    fn leaves(&self, unit: usize) -> Option<bool> {
        let stays = !has(self.free | self.moving, unit) || has(self.stuck, unit);
        (stays || has(self.moved, unit)).then_some(!stays)
    }

    /// One for the unit, and one for each support that it has in a province, save from `barred`.
    fn supported(&self, unit: usize, province: Province, barred: Option<Power>) -> Strength {
        let counts = |other: usize| other != unit && Some(self.power(other)) != barred;
        let free = members(self.free & self.judge.neighbours(province)).filter(|&u| counts(u));
        let mut strength = Strength { min: 1, max: 1 + free.count() as u32 };
        for &(other, action) in self.orders {
            if action == Action::Support(self.piece(unit), province) && counts(other) {
                strength.min += u32::from(has(self.given, other));
                strength.max += u32::from(!has(self.cut, other));
            }
        }
        strength
    }

    /// The strength with which a unit keeps its province, if it doesn't leave.
    fn staying(&self, unit: usize) -> Strength {
        if has(self.moving, unit) {
            return Strength { min: 1, max: 1 };
        }
        let supported = self.supported(unit, self.province(unit), None);
        if has(self.free, unit) { Strength { min: 1, ..supported } } else { supported }
    }

    /// The strength of an attack on a unit that stays. No power helps to dislodge its own.
    fn against(&self, unit: usize, defender: usize) -> Strength {
        if self.power(unit) == self.power(defender) {
            return Strength::NONE;
        }
        self.supported(unit, self.province(defender), Some(self.power(defender)))
    }

    /// The strength with which a unit keeps others out of the province to which it moves. It has
    /// none if it is dislodged from there.
    fn preventing(&self, unit: usize, to: Province) -> Strength {
        let full = self.supported(unit, to, None);
        let meets = |other: &usize| has(self.attackers(self.province(unit)), *other);
        let beaten = match self.judge.occupant(to).filter(meets) {
            Some(other) if self.against(other, unit).max > full.min => self.leaves(other),
            _ => Some(false),
        };
        Strength::NONE.or(full, beaten)
    }

    /// Whether a move succeeds, if that is known.
    fn succeeds(&self, unit: usize, to: Province) -> Option<bool> {
        let full = self.supported(unit, to, None);
        let from = self.province(unit);
        let (attack, mut resistance) = match self.judge.occupant(to) {
            None => (full, Strength::NONE),
            Some(other) if has(self.movers_to(from), other) => {
                (self.against(unit, other), self.supported(other, from, None))
            }
            Some(other) => {
                let leaves = self.leaves(other);
                let mut hold = Strength::NONE.or(self.staying(other), leaves);
                if has(self.free & self.judge.neighbours(from), other) {
                    hold.max = hold.max.max(self.supported(other, from, None).max);
                }
                (full.or(self.against(unit, other), leaves), hold)
            }
        };
        for rival in members(self.attackers(to) & !(1 << unit)) {
            let prevent = self.preventing(rival, to);
            resistance.max = resistance.max.max(prevent.max);
            if !has(self.free, rival) {
                resistance.min = resistance.min.max(prevent.min);
            }
        }
        if attack.max <= resistance.min {
            Some(false)
        } else {
            (attack.min > resistance.max).then_some(true)
        }
    }

    /// Whether a support into a province is cut, if that is known.
    fn is_cut(&self, unit: usize, into: Province) -> Option<bool> {
        let mut cut = Some(false);
        let attackers = members(self.attackers(self.province(unit)));
        for other in attackers.filter(|&other| self.power(other) != self.power(unit)) {
            // The unit against which the support is given must dislodge the supporter to cut it.
            let cuts = match self.province(other) == into {
                true if self.against(other, unit).max <= 1 => Some(false),
                true => self.leaves(other),
                false => (!has(self.free, other)).then_some(true),
            };
            match cuts {
                Some(true) => return cuts,
                None => cut = None,
                Some(false) => {}
            }
        }
        cut
    }

    /// Settles what can be settled from what is known. Returns whether there was any.
    fn decide_some(&mut self) -> bool {
        let known = self.moved | self.stuck | self.given | self.cut;
        for &(unit, action) in self.orders.iter().filter(|(unit, _)| !has(known, *unit)) {
            let bit =
                |decision: Option<bool>, wanted| Units::from(decision == Some(wanted)) << unit;
            match action {
                Action::Move(to) => {
                    let succeeds = self.succeeds(unit, to.province());
                    self.moved |= bit(succeeds, true);
                    self.stuck |= bit(succeeds, false);
                }
                Action::Support(_, into) => {
                    let is_cut = self.is_cut(unit, into);
                    self.cut |= bit(is_cut, true);
                    self.given |= bit(is_cut, false);
                }
                Action::Hold | Action::Convoy(..) => {}
            }
        }
        known != self.moved | self.stuck | self.given | self.cut
    }

    /// When all have orders, moves stay in doubt only if they wait for a ring of moves, which all
    /// succeed. Returns whether there was such a ring.
    fn rotate(&mut self) -> bool {
        let doubtful = self.moving & !self.moved & !self.stuck;
        if doubtful == 0 || self.orders.len() < self.judge.units.len() {
            return false;
        }
        let next = |unit: &usize| self.judge.occupant(self.destination(*unit)?.province());
        let ring_from = |start: usize| {
            let path = std::iter::successors(next(&start), next).take(self.orders.len());
            let path = path.take_while(|unit| has(doubtful, *unit));
            Some(path.fold(0, |all, unit| all | 1 << unit)).filter(|ring| has(*ring, start))
        };
        let ring = members(doubtful).find_map(ring_from);
        self.moved |= ring.unwrap_or(0);
        ring.is_some()
    }

    /// Whether a unit may be dislodged.
    pub fn may_be_dislodged(&self, unit: usize) -> bool {
        let mut attackers = members(self.attackers(self.province(unit)) & !self.stuck);
        !has(self.moved, unit)
            && attackers.any(|other| self.against(other, unit).max > self.staying(unit).min)
    }

    /// Where a unit may be when the moves are made, unless it is dislodged.
    pub fn places(&self, unit: usize) -> impl Iterator<Item = Piece> {
        let here = self.piece(unit);
        let is_gone = has(self.moved, unit) || self.moved & self.movers_to(here.province()) != 0;
        let ordered = self.destination(unit).filter(|_| !has(self.stuck, unit));
        let free = here.moves().take_while(move |_| has(self.free, unit));
        let free = free.filter(move |to| self.succeeds(unit, to.province()) != Some(false));
        (!is_gone).then_some(here).into_iter().chain(ordered).chain(free)
    }

    /// Where a unit certainly is when the moves are made.
    pub fn certain_place(&self, unit: usize) -> Option<Piece> {
        if self.leaves(unit)? {
            self.destination(unit)
        } else {
            (!self.may_be_dislodged(unit)).then(|| self.piece(unit))
        }
    }

    /// The provinces that are certainly occupied or left empty by a standoff.
    fn closed(&self) -> Provinces {
        let held = self.orders.iter().filter(|(unit, _)| self.leaves(*unit) == Some(false));
        let held = held.fold(0, |all, (unit, _)| all | self.province(*unit).bit());
        let contested =
            self.moves().filter(|(unit, to)| self.preventing(*unit, to.province()).min > 0);
        contested.fold(held, |all, (_, to)| all | to.province().bit())
    }

    /// Where a unit may retreat, if it may be dislodged.
    pub fn retreats(&self, unit: usize) -> impl Iterator<Item = Piece> {
        let closed = if self.may_be_dislodged(unit) {
            let victors = members(self.moved & self.movers_to(self.province(unit)));
            victors.fold(self.closed(), |all, victor| all | self.province(victor).bit())
        } else {
            !0
        };
        let moves = self.piece(unit).moves().take_while(move |_| closed != !0);
        moves.filter(move |to| !to.province().is_in(closed))
    }

    /// Whether a unit may be in a province once the retreats are made.
    pub fn may_end_in(&self, unit: usize, province: Province) -> bool {
        let is_there = |piece: Piece| piece.province() == province;
        let arrives = if has(self.free, unit) && province.is_in(self.piece(unit).reach()) {
            self.succeeds(unit, province) != Some(false)
        } else {
            self.places(unit).any(is_there)
        };
        arrives || self.retreats(unit).any(is_there)
    }
}
