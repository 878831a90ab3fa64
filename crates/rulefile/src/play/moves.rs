//! What each rule of `[[move]]` offers. The order is part of the stored format: first the moves in
//! which no piece travels, rule by rule; then each traveller's, in reading order.

use super::company::{has_company, suits};
use super::runs::enclosed;
use super::{Flow, GO_ON, Part, Visit};
use crate::mask::{Bits, Cell, cells_of, members, spread};
use crate::phrases::{ALL_KINDS, EMPTY, Kinds, MAX_KINDS, OWN};
use crate::position::{NOWHERE, Position};
use crate::rules::{Action, Lengths, MoveRule, RuleGame, Side};

/// The placings that earlier rules have offered, where two rules may offer the same.
#[derive(Default)]
struct Placed<M> {
    cells: [M; MAX_KINDS],
    figures: Vec<(u8, M)>,
    /// Those of the opponent's pieces.
    enemies: [M; MAX_KINDS],
}

impl<M: Bits> RuleGame<M> {
    /// The parts that the rules give, before any piece is chosen for a line. Where two rules give
    /// the same one, the first has it.
    #[inline(never)]
    pub(super) fn unchosen(&self, at: &Position<M>, visit: Visit) -> Flow {
        let side = self.side(at, at.turn);
        let (mut travelling, mut placed) = (0u32, None::<Placed<M>>);
        let (mut removed, mut sown, mut given, mut passed) = (M::NONE, 0, 0, false);
        for (index, rule) in (0..).zip(&side.moves) {
            if rule.group != at.due || !self.hold(&rule.when, at, at.turn) {
                continue;
            }
            let part = Part::by(index);
            match rule.action {
                Action::Travel(_) => travelling |= 1 << index,
                _ if at.chain != NOWHERE => {}
                Action::Place | Action::Drop(_) | Action::Flip(_) => {
                    for kind in self.at_hand(side, rule.kinds, at) {
                        let mut alone = M::NONE;
                        let done = match side.needs.rivals {
                            true => &mut placed.get_or_insert_default().cells[usize::from(kind)],
                            false => &mut alone,
                        };
                        self.placements(rule, at, Part { kind, ..part }, done, visit)?;
                    }
                }
                Action::PlaceEnemy => {
                    self.enemy_placements(rule, at, part, placed.get_or_insert_default(), visit)?;
                }
                Action::Lay { .. } => {
                    let placed = side.needs.rivals.then(|| placed.get_or_insert_default());
                    self.layings(side, at, part, placed, visit)?;
                }
                Action::Remove => {
                    let pieces = at.holding(rule.whose, at.turn) & at.of_kinds(rule.kinds);
                    let pieces = self.cells(&rule.from, at, pieces & !removed);
                    for cell in cells_of(pieces).filter(|&cell| has_company(rule, at, cell)) {
                        removed |= M::bit(cell);
                        let is_own = at.pieces[at.turn as usize].has(cell);
                        let (from, taken) = if is_own { (cell, NOWHERE) } else { (NOWHERE, cell) };
                        visit(&Part { kind: at.kind_at(cell), from, taken, ..part }.alone())?;
                    }
                }
                Action::Turn(ref turnings) => (0..turnings.len() as Cell)
                    .try_for_each(|from| visit(&Part { from, ..part }.alone()))?,
                Action::Give if at.held != 0 => {}
                Action::Give => {
                    for kind in members(rule.kinds & self.given & !given) {
                        given |= 1 << kind;
                        if is_in_stock(side, at, kind) {
                            visit(&Part { kind, ..part }.alone())?;
                        }
                    }
                }
                Action::Sow { feed, .. } => {
                    for pit in members(self.sowable(at, part, feed) & !sown) {
                        sown |= 1 << pit;
                        visit(&Part { from: pit.into(), ..part }.alone())?;
                    }
                }
                Action::Pass if std::mem::replace(&mut passed, true) => {}
                Action::Pass => visit(&part.alone())?,
            }
        }
        if travelling == 0 { GO_ON } else { self.travels(side, travelling, at, visit) }
    }

    /// Those of some kinds that the mover has to place.
    #[inline(always)]
    fn at_hand(&self, side: &Side<M>, kinds: Kinds, at: &Position<M>) -> impl Iterator<Item = u8> {
        members(self.existing(kinds)).filter(move |&kind| match self.given >> kind & 1 {
            0 => is_in_stock(side, at, kind),
            _ => at.held == kind + 1,
        })
    }

    #[inline(always)]
    pub(crate) fn existing(&self, kinds: Kinds) -> Kinds {
        kinds & !(u32::from(ALL_KINDS) << self.kinds.len()) as Kinds
    }

    /// The cells on which a rule lets a piece land, if it can get there.
    #[inline(always)]
    pub(super) fn landings(&self, rule: &MoveRule<M>, at: &Position<M>, part: Part) -> M {
        let landings = at.holding(rule.onto, at.turn);
        if self.layout.levels == 1 { landings } else { self.stack_landings(rule, at, part) }
    }

    /// Shows the cells, other than those `done`, on which a rule puts a new piece.
    #[inline(always)]
    fn placements(
        &self,
        rule: &MoveRule<M>,
        at: &Position<M>,
        part: Part,
        done: &mut M,
        visit: Visit,
    ) -> Flow {
        let open = self.cells(&rule.to, at, self.landings(rule, at, part) & !*done);
        let mut offer = |to: Cell| {
            if !has_company(rule, at, to) {
                return GO_ON;
            }
            *done |= M::bit(to);
            let takes =
                rule.onto != EMPTY && at.holding(rule.onto & !(EMPTY | OWN), at.turn).has(to);
            visit(&Part { to, taken: if takes { to } else { NOWHERE }, ..part }.alone())
        };
        match &rule.action {
            Action::Drop(columns) => columns.iter().try_for_each(|&(column, _)| {
                match (column & (column & at.occupied()).before_first()).last() {
                    Some(to) if open.has(to) => offer(to),
                    _ => GO_ON,
                }
            }),
            Action::Flip(rays) => {
                let (own, enemy) = at.turn.order(at.pieces[0], at.pieces[1]);
                let flips =
                    |&to: &Cell| enclosed(&rays[usize::from(to)], Lengths::MAX, enemy, own).any();
                cells_of(open).filter(flips).try_for_each(offer)
            }
            _ => cells_of(open).try_for_each(offer),
        }
    }

    #[inline(never)]
    fn enemy_placements(
        &self,
        rule: &MoveRule<M>,
        at: &Position<M>,
        part: Part,
        placed: &mut Placed<M>,
        visit: Visit,
    ) -> Flow {
        let theirs = Position { turn: !at.turn, ..*at };
        self.at_hand(self.side(at, theirs.turn), rule.kinds, &theirs).try_for_each(|kind| {
            let done = &mut placed.enemies[usize::from(kind)];
            self.placements(rule, at, Part { kind, ..part }, done, visit)
        })
    }

    /// The cells of the mover's piece of a kind, or of the neutral one, if it lies on several.
    pub(super) fn figure(&self, at: &Position<M>, kind: u8) -> M {
        at.pieces[self.owner_of(kind, at)] & at.of_kinds(1 << kind) & self.surface
    }

    /// Shows the figures on which a rule lays a piece of several cells.
    fn layings(
        &self,
        side: &Side<M>,
        at: &Position<M>,
        part: Part,
        mut placed: Option<&mut Placed<M>>,
        visit: Visit,
    ) -> Flow {
        let rule = &side.moves[usize::from(part.rule)];
        let Action::Lay { figures, lifts } = &rule.action else { return GO_ON };
        let kinds: Kinds = match lifts {
            true => self.existing(rule.kinds),
            false => self.at_hand(side, rule.kinds, at).map(|kind| 1 << kind).sum(),
        };
        for kind in members(kinds) {
            let old = if *lifts { self.figure(at, kind) } else { M::NONE };
            if *lifts && (!old.any() || self.cells(&rule.from, at, old) != old) {
                continue;
            }
            let open = self.cells(&rule.to, at, !at.occupied() | old);
            for (from, &figure) in (0..).zip(figures) {
                let has_company = || {
                    rule.company.as_ref().is_none_or(|company| {
                        let around = spread(&company.neighbours, figure);
                        suits(around & !figure & !old, company.wanted, company.shunned, at)
                    })
                };
                if figure.is_within(open)
                    && figure != old
                    && has_company()
                    && placed.as_mut().is_none_or(|placed| placed.add(kind, figure))
                {
                    visit(&Part { kind, from, ..part }.alone())?;
                }
            }
        }
        GO_ON
    }
}

impl<M: Bits> Placed<M> {
    /// Notes a figure, and says whether it is new.
    fn add(&mut self, kind: u8, figure: M) -> bool {
        let cells = &mut self.cells[usize::from(kind)];
        if figure.count() == 1 {
            return !figure.is_within(std::mem::replace(cells, *cells | figure));
        }
        let is_new = !self.figures.contains(&(kind, figure));
        self.figures.extend(is_new.then_some((kind, figure)));
        is_new
    }
}

#[inline(always)]
fn is_in_stock<M>(side: &Side<M>, at: &Position<M>, kind: u8) -> bool {
    side.limited >> kind & 1 == 0 || at.heaps[at.turn as usize][usize::from(kind)] > 0
}
