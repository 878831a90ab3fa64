//! What the rules of `[[capture]]` take, and where captives go.

use super::Part;
use super::effects::Effects;
use super::runs::{enclosed, run};
use crate::board::Rays;
use crate::mask::{Bits, Cell, cells_of, mask_of, members};
use crate::position::{NOBODY, NOWHERE, Position, STORE};
use crate::rules::{Captives, Capture, Method, RuleGame};

/// Where a piece would fall to, unless it rests already.
fn drop_from<M: Bits>(rays: &Rays, at: &Position<M>, cell: Cell) -> Option<Cell> {
    let ray = rays[usize::from(cell)].first()?;
    ray[..run(ray, !at.occupied())].last().copied()
}

impl<M: Bits> RuleGame<M> {
    /// Whether a capture rule is in force for a part of a move.
    #[inline(always)]
    pub(super) fn applies(&self, rule: &Capture<M>, at: &Position<M>, part: Part) -> bool {
        rule.kinds >> part.kind & 1 == 1 && self.hold(&rule.when, at, at.turn)
    }

    /// The pieces that a rule may take.
    #[inline(always)]
    pub(super) fn prey(&self, rule: &Capture<M>, at: &Position<M>) -> M {
        match &rule.prey {
            None => at.pieces[!at.turn as usize] & self.surface,
            Some(place) => self.cells(place, at, at.occupied()),
        }
    }

    /// Applies some of the mover's capture rules, a bit for each, once a part has been made.
    pub(super) fn capture(
        &self,
        rules: u32,
        at: &mut Position<M>,
        part: Part,
        effects: &mut Effects,
        victims: &mut M,
    ) {
        let captures = &self.side(at, at.turn).captures;
        let choice = (part.chosen != NOWHERE).then_some(part.capture);
        let is_automatic =
            |&n: &u8| !matches!(captures[usize::from(n)].method, Method::Line { .. });
        for index in members(rules).filter(is_automatic).chain(choice) {
            let rule = &captures[usize::from(index)];
            let cells = self.caught(rule, at, part);
            if !cells.any() {
                continue;
            }
            let seize =
                |at: &mut Position<M>, effects: &mut Effects, victims: &mut M| match rule.method {
                    Method::Claim(_, kind) => self.claim(at, cells, kind, effects, victims),
                    Method::Repel { .. } | Method::Fall(_) => {
                        self.displace(rule, at, (part.to, cells), effects, victims);
                    }
                    _ => self.take(at, cells, rule.flips, effects, victims),
                };
            if !rule.after.is_empty() {
                let mut trial = *at;
                seize(&mut trial, &mut Effects::default(), &mut M::default());
                if !self.hold(&rule.after, &trial, at.turn) {
                    continue;
                }
            }
            seize(at, effects, victims);
            effects.captures |= 1 << index;
        }
    }

    /// The cells that a rule takes.
    #[inline(always)]
    fn caught(&self, rule: &Capture<M>, at: &Position<M>, part: Part) -> M {
        let to = usize::from(part.to);
        match &rule.method {
            Method::All(place) => self.cells(place, at, self.prey(rule, at)),
            Method::Claim(place, kind) => {
                let held = at.pieces[self.owner_of(*kind, at)] & at.of_kinds(1 << kind);
                self.cells(place, at, !held)
            }
            Method::Fall(rays) => {
                let prey = self.prey(rule, at);
                if cells_of(prey).any(|cell| drop_from(rays, at, cell).is_some()) {
                    prey
                } else {
                    M::NONE
                }
            }
            _ if part.to == NOWHERE => M::NONE,
            Method::Repel { rays, takes } => {
                let is_free =
                    |ray: &&Vec<Cell>| ray.get(1).map_or(*takes, |&it| !at.occupied().has(it));
                self.prey(rule, at) & mask_of(rays[to].iter().filter(is_free).map(|ray| ray[0]))
            }
            Method::Enclose { rays, lengths, against } => {
                let against = match against {
                    None => at.pieces[at.turn as usize],
                    Some(place) => self.cells(place, at, M::ALL),
                };
                enclosed(&rays[to], *lengths, self.prey(rule, at), against)
            }
            Method::Touch(neighbours) => neighbours[to] & self.prey(rule, at),
            Method::Line { .. } => M::bit(part.chosen),
            Method::Opposite { .. } | Method::Seeds { .. } => M::NONE,
        }
    }

    /// Moves the pieces that a rule has caught, after a part that ended on `to`.
    #[inline(never)]
    fn displace(
        &self,
        rule: &Capture<M>,
        at: &mut Position<M>,
        (to, mut caught): (Cell, M),
        effects: &mut Effects,
        victims: &mut M,
    ) {
        if let Method::Repel { rays, .. } = &rule.method {
            for ray in rays[usize::from(to)].iter().filter(|ray| caught.has(ray[0])) {
                match ray.get(1) {
                    Some(&beyond) => at.relocate([(ray[0], beyond)].into_iter()),
                    None => self.take(at, M::bit(ray[0]), false, effects, victims),
                }
            }
        } else if let Method::Fall(rays) = &rule.method {
            while let Some((from, to)) =
                cells_of(caught).find_map(|cell| Some((cell, drop_from(rays, at, cell)?)))
            {
                at.relocate([(from, to)].into_iter());
                caught = caught ^ M::bit(from) ^ M::bit(to);
                if at.last == from {
                    at.last = to;
                }
            }
        }
    }

    /// Counts some cells as captured by the mover.
    #[inline(always)]
    fn tally(&self, at: &mut Position<M>, cells: M, effects: &mut Effects) {
        let count = cells.count().min(u8::MAX.into()) as u8;
        effects.captured |= count > 0;
        at.taken = at.taken.saturating_add(count);
        if self.layout.keeps(STORE) {
            let store = &mut at.heaps[at.turn as usize][STORE];
            *store = store.saturating_add(count);
        }
    }

    /// Takes the pieces on `prey`. Those of the mover's own don't count as captured.
    #[inline(always)]
    pub(super) fn take(
        &self,
        at: &mut Position<M>,
        prey: M,
        flips: bool,
        effects: &mut Effects,
        victims: &mut M,
    ) {
        if prey.any() {
            *victims |= prey;
            self.take_some(at, prey, flips, effects);
        }
    }

    fn take_some(&self, at: &mut Position<M>, prey: M, flips: bool, effects: &mut Effects) {
        effects.lasting = true;
        self.tally(at, prey & !at.pieces[at.turn as usize], effects);
        let owned = prey & !at.pieces[NOBODY];
        if flips {
            at.pieces[..2].iter_mut().for_each(|pieces| *pieces = *pieces ^ owned);
            return;
        }
        if self.captives != Captives::Gone {
            for cell in cells_of(owned) {
                let owner = usize::from(at.pieces[1].has(cell));
                let keeper = owner ^ usize::from(self.captives == Captives::Kept);
                let kind = self.kinds[usize::from(at.kind_at(cell))].unpromoted;
                at.heaps[keeper][usize::from(kind)] += 1;
            }
        }
        self.lift(at, prey);
    }

    /// Puts a new piece on each of some cells, in place of any that is there.
    fn claim(
        &self,
        at: &mut Position<M>,
        cells: M,
        kind: u8,
        effects: &mut Effects,
        victims: &mut M,
    ) {
        effects.lasting = true;
        *victims |= cells;
        self.tally(at, cells & !at.pieces[at.turn as usize], effects);
        at.clear(cells);
        at.put(self.owner_of(kind, at), kind, cells);
    }
}
