//! What a move does.

use super::runs::{enclosed, run};
use super::{Move, PASS, Part, SWAP, UNUSED};
use crate::mask::{Bits, mask_of};
use crate::phrases::{EMPTY, OWN, Sum};
use crate::position::{Ending, MOVES, NOBODY, NOWHERE, Owner, Position, QUIET, STORE, Stage};
use crate::rules::{Action, Again, Chains, Lengths, MoveRule, RuleGame, Side, Way};

#[derive(Default)]
pub struct Effects {
    pub captured: bool,
    /// Whether a piece came, went or changed, or a seed reached a store.
    pub lasting: bool,
    /// Whether the last seed fell in the store.
    pub stored: bool,
    /// Which of the mover's promotions took place.
    pub promotion: Option<u8>,
    /// Which of the mover's capture rules took something, a bit for each.
    pub captures: u32,
}

impl<M: Bits> RuleGame<M> {
    /// The position after a legal move.
    #[inline(never)]
    pub(super) fn after(&self, at: &Position<M>, mv: &Move) -> Position<M> {
        let (mut next, mover, mut part) = (*at, at.turn, mv.parts[0]);
        let mut effects = self.apply(&mut next, part);
        if mv.parts[1].rule != UNUSED {
            for later in mv.used().skip(1) {
                let more = self.apply(&mut next, later);
                effects.captured |= more.captured;
                effects.lasting |= more.lasting;
                part = later;
            }
        }
        if self.layout.clocks != [0; 2] {
            let quiet = if effects.lasting { 0 } else { at.clocks[QUIET] + 1 };
            next.clocks[MOVES] = self.layout.clocks[MOVES].min(at.clocks[MOVES] + 1);
            next.clocks[QUIET] = self.layout.clocks[QUIET].min(quiet);
        }
        (next.chain, next.due) = (NOWHERE, 0);
        next.ending = self.ending(Some(at).filter(|_| part.rule != SWAP), &next, mover);
        let side = self.side(at, mover);
        let rule = side.moves.get(usize::from(part.rule)).filter(|_| next.ending == Ending::None);
        let again = rule.is_some_and(|rule| match &rule.again {
            Again::Never => false,
            Again::AfterCapture => effects.captured,
            Again::AfterStore => effects.stored,
            Again::When(conditions) => self.hold(conditions, &next, mover),
        });
        next.taken = 0;
        if !self.layout.last {
            next.last = NOWHERE;
        }
        let may_chain =
            side.chains != Chains::None && effects.captured && effects.promotion.is_none();
        let goes_on = rule.is_some_and(|rule| {
            if may_chain && part.to != NOWHERE && next.pieces[mover as usize].has(part.to) {
                next.chain = part.to;
                if self.can_go_on(&next) {
                    return true;
                }
                next.chain = NOWHERE;
            }
            next.due = rule.sequel.next;
            let goes_on = again && self.can_move(&next);
            // A rule that may give another move says nothing of the opponent's.
            if !goes_on && !matches!(rule.again, Again::Never) {
                next.due = 0;
            }
            goes_on
        });
        if !goes_on {
            next.turn = !mover;
            if next.stage == Stage::Coming {
                next.stage = if next.ending == Ending::None { Stage::Open } else { Stage::Closed };
            }
        }
        if !self.side(&next, next.turn).turn_goals.is_empty() && next.ending == Ending::None {
            next.ending = self.ending_at_turn(&next);
            if next.ending != Ending::None {
                next.chain = NOWHERE;
            }
        }
        next
    }

    /// Whose a new piece of this kind is.
    #[inline(always)]
    pub(super) fn owner_of(&self, kind: u8, at: &Position<M>) -> Owner {
        if self.is_neutral(kind) { NOBODY } else { at.turn as usize }
    }

    /// Makes the changes of one part of a move, and leaves the turn with the mover.
    #[inline]
    pub(crate) fn apply(&self, at: &mut Position<M>, part: Part) -> Effects {
        self.apply_noting(at, part, &mut M::default())
    }

    /// The cells of the pieces that a part would capture.
    pub(super) fn victims(&self, at: &Position<M>, part: Part) -> M {
        let side = self.side(at, at.turn);
        let mut victims = M::NONE;
        if part.taken != NOWHERE
            || !side.captures.is_empty()
            || matches!(side.moves[usize::from(part.rule)].action, Action::Flip(_))
        {
            self.apply_noting(&mut { *at }, part, &mut victims);
        }
        victims
    }

    /// As [`apply`](RuleGame::apply), and adds the cells of what it captures to `victims`.
    fn apply_noting(&self, at: &mut Position<M>, part: Part, victims: &mut M) -> Effects {
        let mut effects = Effects::default();
        if at.stage == Stage::Open {
            at.stage = Stage::Closed;
        }
        let side = self.side(at, at.turn);
        let Some(rule) = side.moves.get(usize::from(part.rule)) else {
            if part.rule != PASS {
                self.swap(at);
            }
            return effects;
        };
        if let Action::Sow { .. } = rule.action {
            return self.sow(at, part);
        }
        // A capture's conditions are about the position before the move.
        let applying = (0..).zip(&side.captures).filter(|(_, rule)| self.applies(rule, at, part));
        let applying: u32 = applying.map(|(index, _): (u32, _)| 1 << index).sum();
        match &rule.action {
            Action::Place | Action::Drop(_) | Action::Flip(_) => {
                self.draw_from_reserve(side, at, part.kind, &mut effects);
                if rule.onto != EMPTY {
                    self.take(at, landed_on(rule, at, part), false, &mut effects, victims);
                }
                self.put_on(at, self.owner_of(part.kind, at), part.kind, part.to);
                at.last = part.to;
                if let Action::Flip(rays) = &rule.action {
                    let (own, enemy) = at.turn.order(at.pieces[0], at.pieces[1]);
                    let runs = enclosed(&rays[usize::from(part.to)], Lengths::MAX, enemy, own);
                    self.take(at, runs, true, &mut effects, victims);
                }
            }
            Action::Travel(way) => self.travel(side, way, at, part, &mut effects, victims),
            _ => self.rarer_action(side, at, part, &mut effects, victims),
        }
        if applying != 0 {
            self.capture(applying, at, part, &mut effects, victims);
        }
        if let Some(sum) = &rule.scores {
            self.score_points(sum, at);
        }
        effects
    }

    #[inline(never)]
    fn score_points(&self, sum: &Sum<M>, at: &mut Position<M>) {
        let points = self.scene(at, at.turn).sum(sum);
        let tally = &mut at.heaps[at.turn as usize][STORE];
        *tally = (i32::from(*tally) + points).clamp(0, u8::MAX.into()) as u8;
    }

    #[inline(always)]
    fn draw_from_reserve(
        &self,
        side: &Side<M>,
        at: &mut Position<M>,
        kind: u8,
        effects: &mut Effects,
    ) {
        effects.lasting = true;
        if self.given >> kind & 1 == 1 && at.held != 0 {
            at.held = 0;
        } else if side.limited >> kind & 1 == 1 {
            at.heaps[at.turn as usize][usize::from(kind)] -= 1;
            at.heaps[!at.turn as usize][usize::from(kind)] -= u8::from(self.is_neutral(kind));
        }
    }

    #[inline(always)]
    fn travel(
        &self,
        side: &Side<M>,
        way: &Way<M>,
        at: &mut Position<M>,
        part: Part,
        effects: &mut Effects,
        victims: &mut M,
    ) {
        let (rule, mover) = (&side.moves[usize::from(part.rule)], at.turn as usize);
        let owner = if rule.whose == OWN { Some(mover) } else { at.owner(part.from) };
        effects.lasting = owner.is_none();
        let owner = owner.unwrap_or_else(|| self.owner_of(part.kind, at));
        if !rule.carries {
            self.lift(at, M::bit(part.from));
        }
        if let Way::Hops { .. } | Way::Shift(_) | Way::Push { .. } | Way::Exchange { .. } = way {
            self.clear_the_way(way, at, part, effects, victims);
        } else if part.taken != NOWHERE && part.taken != part.to {
            self.take(at, M::bit(part.taken), false, effects, victims);
        }
        if rule.onto != EMPTY {
            self.take(at, landed_on(rule, at, part), false, effects, victims);
        }
        if rule.carries {
            self.carry_stack(at, part.from, part.to);
            self.lift(at, M::bit(part.to));
        }
        let promotion = side.promotions.iter().position(|promotion| {
            promotion.kind == part.kind && promotion.place.has(part.to) && owner == mover
        });
        self.put_on(
            at,
            owner,
            promotion.map_or(part.kind, |n| side.promotions[n].becomes),
            part.to,
        );
        effects.promotion = promotion.map(|index| index as u8);
        effects.lasting |= promotion.is_some() || rule.leaves.is_some();
        if let Some(kind) = rule.leaves {
            self.put_on(at, self.owner_of(kind, at), kind, part.from);
        }
        at.last = part.to;
    }

    /// Takes, or moves aside, the pieces along a traveller's ray.
    #[inline(never)]
    fn clear_the_way(
        &self,
        way: &Way<M>,
        at: &mut Position<M>,
        part: Part,
        effects: &mut Effects,
        victims: &mut M,
    ) {
        let (Way::Hops { rays, .. } | Way::Shift(rays) | Way::Push { rays, .. }) = way else {
            return at.relocate([(part.to, part.from)].into_iter());
        };
        let ray = &rays[usize::from(part.from)][usize::from(part.ray)];
        let cells = ray.iter().copied();
        match way {
            Way::Shift(_) => at.relocate(cells.clone().zip([part.from].into_iter().chain(cells))),
            Way::Push { .. } => {
                let length = run(ray, at.occupied());
                if length == ray.len() {
                    self.take(at, M::bit(ray[length - 1]), false, effects, victims);
                }
                at.relocate(cells.clone().zip(cells.skip(1)).take(length));
            }
            _ if part.taken == NOWHERE => {}
            _ => {
                let passed: M = mask_of(cells.take_while(|&cell| cell != part.to));
                let prey = passed & at.occupied() & !at.pieces[at.turn as usize];
                self.take(at, prey, false, effects, victims);
            }
        }
    }

    #[inline(never)]
    fn rarer_action(
        &self,
        side: &Side<M>,
        at: &mut Position<M>,
        part: Part,
        effects: &mut Effects,
        victims: &mut M,
    ) {
        match &side.moves[usize::from(part.rule)].action {
            Action::Lay { figures, lifts } => {
                if *lifts {
                    at.clear(self.figure(at, part.kind));
                } else {
                    self.draw_from_reserve(side, at, part.kind, effects);
                }
                at.put(self.owner_of(part.kind, at), part.kind, figures[usize::from(part.from)]);
            }
            Action::PlaceEnemy => {
                let rule = &side.moves[usize::from(part.rule)];
                self.take(at, landed_on(rule, at, part), false, effects, victims);
                at.turn = !at.turn;
                self.draw_from_reserve(self.side(at, at.turn), at, part.kind, effects);
                self.put_on(at, at.turn as usize, part.kind, part.to);
                (at.turn, at.last) = (!at.turn, part.to);
            }
            Action::Remove if part.taken == NOWHERE => {
                self.lift(at, M::bit(part.from));
                (at.last, effects.lasting) = (part.from, true);
            }
            Action::Remove => {
                self.take(at, M::bit(part.taken), false, effects, victims);
                at.last = part.taken;
            }
            Action::Turn(turnings) => at.relocate(turnings[usize::from(part.from)].iter().copied()),
            Action::Give => {
                self.draw_from_reserve(side, at, part.kind, effects);
                at.held = part.kind + 1;
            }
            _ => {}
        }
    }

    /// Gives each player the other's pieces. If no mirror makes their rules alike, they exchange
    /// rules as well.
    #[inline(never)]
    fn swap(&self, at: &mut Position<M>) {
        at.pieces.swap(0, 1);
        at.heaps.reverse();
        match &self.mirror {
            Some(mirror) => *at = mirror.position(at),
            None => at.stage = Stage::Swapped,
        }
    }
}

/// The piece that a move takes by landing on it, if there is one.
#[inline(always)]
fn landed_on<M: Bits>(rule: &MoveRule<M>, at: &Position<M>, part: Part) -> M {
    M::bit(part.to) & at.holding(rule.onto & !EMPTY, at.turn)
}
