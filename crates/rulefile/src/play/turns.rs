//! Whole moves: their parts, those that their results bar, and what is compulsory.

use std::ops::ControlFlow;

use super::{Flow, GO_ON, Move, PASS, Part, STOP, SWAP, Visit};
use crate::mask::{Bits, Cell, cells_of};
use crate::position::{Ending, NOWHERE, Position, Stage};
use crate::rules::{Chains, Compulsion, Method, RuleGame, Side};

impl<M: Bits> RuleGame<M> {
    #[inline(never)]
    pub(super) fn legal(&self, at: &Position<M>, visit: Visit) -> Flow {
        if at.ending != Ending::None {
            return GO_ON;
        }
        let (side, mut found) = (self.side(at, at.turn), false);
        let in_chain = at.chain != NOWHERE;
        if side.compulsion == Compulsion::Most {
            found = self.richest_captures(at, visit)?;
        } else if in_chain || side.compulsion == Compulsion::Any {
            self.offered(at, &mut |mv| {
                let captures = self.captures(at, mv);
                found |= captures;
                if captures { visit(mv) } else { GO_ON }
            })?;
        }
        if in_chain {
            let may_stop = side.chains == Chains::Optional;
            return if may_stop { visit(&Part::by(PASS).alone()) } else { GO_ON };
        } else if !found && !side.passes_when_stuck && at.stage != Stage::Open {
            return self.offered(at, visit);
        } else if !found {
            self.offered(at, &mut |mv| {
                found = true;
                visit(mv)
            })?;
        }
        if !found
            && side.passes_when_stuck
            && self.can_move(&Position { turn: !at.turn, due: 0, ..*at })
        {
            found = true;
            visit(&Part::by(PASS).alone())?;
        }
        if found && at.stage == Stage::Open { visit(&Part::by(SWAP).alone()) } else { GO_ON }
    }

    /// Shows the captures that take the most enemies, and says whether there are any.
    #[inline(never)]
    fn richest_captures(&self, at: &Position<M>, visit: Visit) -> ControlFlow<(), bool> {
        let Some(most) = self.greatest_haul(at) else { return ControlFlow::Continue(false) };
        self.offered(at, &mut |mv| {
            if self.haul(at, mv) == Some(most) { visit(mv) } else { GO_ON }
        })?;
        ControlFlow::Continue(true)
    }

    fn greatest_haul(&self, at: &Position<M>) -> Option<u32> {
        let mut most = None;
        let _ = self.offered(at, &mut |mv| {
            most = most.max(self.haul(at, mv));
            GO_ON
        });
        most
    }

    /// The most enemies that a move takes with the rest of its chain, if it captures.
    fn haul(&self, at: &Position<M>, mv: &Move) -> Option<u32> {
        let next = self.captures(at, mv).then(|| self.after(at, mv))?;
        let [before, after] = [at, &next].map(|it| it.pieces[!at.turn as usize].count());
        let taken = before.saturating_sub(after);
        let goes_on = taken > 0 && next.chain != NOWHERE;
        Some(taken + goes_on.then(|| self.greatest_haul(&next)).flatten().unwrap_or(0))
    }

    /// Whether the rules give the mover a move.
    pub(super) fn can_move(&self, at: &Position<M>) -> bool {
        match self.side(at, at.turn).needs.trials {
            true => self.offered(at, &mut |_| STOP).is_break(),
            false => self.unchosen(at, &mut |_| STOP).is_break(),
        }
    }

    /// Whether the piece that is in a chain can capture again.
    pub(crate) fn can_go_on(&self, at: &Position<M>) -> bool {
        self.offered(at, &mut |mv| if self.captures(at, mv) { STOP } else { GO_ON }).is_break()
    }

    fn captures(&self, at: &Position<M>, mv: &Move) -> bool {
        mv.parts[0].taken != NOWHERE || {
            let mut next = *at;
            mv.used().any(|part| self.apply(&mut next, part).captured)
        }
    }

    /// The whole moves that the rules give, whether or not they capture.
    #[inline(always)]
    fn offered(&self, at: &Position<M>, visit: Visit) -> Flow {
        if self.side(at, at.turn).needs.trials {
            self.completions(at, &Part::by(super::UNUSED).alone(), 0, visit)
        } else {
            self.parts(at, visit)
        }
    }

    /// Shows each way to complete a move, of which `done` parts have led to `at`.
    fn completions(&self, at: &Position<M>, begun: &Move, done: usize, visit: Visit) -> Flow {
        let side = self.side(at, at.turn);
        self.parts(at, &mut |single| {
            let (part, mut mv) = (single.parts[0], *begun);
            mv.parts[done] = part;
            let rule = &side.moves[usize::from(part.rule)];
            if rule.sequel.then == 0 && rule.after.is_empty() && side.after.is_empty() {
                return visit(&mv);
            }
            let mut next = Position { chain: NOWHERE, due: rule.sequel.then, ..*at };
            self.apply(&mut next, part);
            if !self.hold(&rule.after, &next, at.turn) {
                return GO_ON;
            }
            let is_whole = rule.sequel.then == 0 || self.is_interrupted(&next);
            if (is_whole || rule.sequel.is_optional) && self.hold(&side.after, &next, at.turn) {
                visit(&mv)?;
            }
            if is_whole { GO_ON } else { self.completions(&next, &mv, done + 1, visit) }
        })
    }

    /// Shows each part that the rules give, as a move of its own, whatever comes of it.
    #[inline(always)]
    pub(super) fn parts(&self, at: &Position<M>, visit: Visit) -> Flow {
        let side = self.side(at, at.turn);
        if side.needs.choices {
            self.unchosen(at, &mut |mv| self.with_choices(side, at, mv.parts[0], visit))
        } else {
            self.unchosen(at, visit)
        }
    }

    /// Shows a part once for each piece that it could take by making a line.
    fn with_choices(&self, side: &Side<M>, at: &Position<M>, part: Part, visit: Visit) -> Flow {
        if part.to == NOWHERE {
            return visit(&part.alone());
        }
        let mut after = *at;
        self.apply(&mut after, part);
        let (own, enemy) = at.turn.order(after.pieces[0], after.pieces[1]);
        for (capture, rule) in (0..).zip(&side.captures) {
            let Method::Line { lines, protects } = &rule.method else { continue };
            let in_line = |cell: Cell, pieces: M| {
                lines[usize::from(cell)].iter().any(|line| line.is_within(pieces))
            };
            if !(in_line(part.to, own) && self.applies(rule, at, part)) {
                continue;
            }
            let prey = self.prey(rule, &after);
            if prey.any() {
                let is_open = |&cell: &Cell| !(*protects && in_line(cell, enemy));
                let all_safe = !cells_of(prey).any(|cell| is_open(&cell));
                let mut prey = cells_of(prey).filter(|cell| all_safe || is_open(cell));
                return prey
                    .try_for_each(|chosen| visit(&Part { chosen, capture, ..part }.alone()));
            }
        }
        visit(&part.alone())
    }
}
