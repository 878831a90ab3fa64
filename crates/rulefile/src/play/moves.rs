//! The legal moves. Their order is part of the stored format: first the moves that need no piece of
//! the mover's on the board, rule by rule; then each piece's, in reading order; then `swap`.

use super::effects::enclosed;
use super::{Flow, Move, PASS, SWAP, Visit};
use crate::board::{Cell, Mask, bit, cells_of};
use crate::position::{Ending, NOWHERE, Position, Stage};
use crate::rules::{Action, Chains, Contents, MAX_KINDS, Method, MoveRule, RuleGame, Side, Way};

const GO_ON: Flow = Flow::Continue(());

/// Whether a piece on `cell` has the neighbours that a rule asks for.
#[inline(always)]
fn has_company(rule: &MoveRule, at: &Position, cell: Cell) -> bool {
    rule.company.as_ref().is_none_or(|company| {
        let has = |what| company.neighbours[usize::from(cell)] & at.holding(what, at.turn) != 0;
        (company.wanted == 0 || has(company.wanted)) && !has(company.shunned)
    })
}

impl RuleGame {
    pub(super) fn legal(&self, at: &Position, visit: Visit) -> Flow {
        if at.ending != Ending::None {
            return GO_ON;
        }
        let (side, mut found) = (self.side(at, at.turn), false);
        let in_chain = at.chain != NOWHERE;
        if in_chain || side.must_capture {
            self.offered(at, &mut |mv| {
                let captures = self.captures(at, mv);
                found |= captures;
                if captures { visit(mv) } else { GO_ON }
            })?;
        }
        if in_chain {
            return if side.chains == Chains::Optional { visit(Move::by(PASS)) } else { GO_ON };
        } else if !found {
            self.offered(at, &mut |mv| {
                found = true;
                visit(mv)
            })?;
        }
        if !found && side.passes_when_stuck && self.can_move(&Position { turn: !at.turn, ..*at }) {
            found = true;
            visit(Move::by(PASS))?;
        }
        if found && at.stage == Stage::Open { visit(Move::by(SWAP)) } else { GO_ON }
    }

    /// Whether a rule gives the mover a move.
    pub(super) fn can_move(&self, at: &Position) -> bool {
        self.unchosen(at, &mut |_| Flow::Break(())).is_break()
    }

    /// Whether the piece that is in a chain can capture again.
    pub(crate) fn can_go_on(&self, at: &Position) -> bool {
        let stop = |captures| if captures { Flow::Break(()) } else { GO_ON };
        self.offered(at, &mut |mv| stop(self.captures(at, mv))).is_break()
    }

    fn captures(&self, at: &Position, mv: Move) -> bool {
        mv.taken != NOWHERE || self.apply(&mut { *at }, mv).captured
    }

    /// The moves that the rules give, whether or not they capture.
    #[inline(always)]
    fn offered(&self, at: &Position, visit: Visit) -> Flow {
        let side = self.side(at, at.turn);
        if side.captures.iter().any(|capture| matches!(capture.method, Method::Line { .. })) {
            self.unchosen(at, &mut |mv| self.with_choices(side, at, mv, visit))
        } else {
            self.unchosen(at, visit)
        }
    }

    /// Shows a move once for each piece that it could take by making a line.
    fn with_choices(&self, side: &Side, at: &Position, mv: Move, visit: Visit) -> Flow {
        if mv.to == NOWHERE {
            return visit(mv);
        }
        let mut after = *at;
        self.apply(&mut after, mv);
        let (own, enemy) = at.turn.order(after.pieces[0], after.pieces[1]);
        for (capture, rule) in (0..).zip(&side.captures) {
            let Method::Line { lines, protects } = &rule.method else { continue };
            let in_line = |cell: Cell, pieces: Mask| {
                lines[usize::from(cell)].iter().any(|line| line & !pieces == 0)
            };
            if enemy != 0 && self.applies(rule, at, mv) && in_line(mv.to, own) {
                let is_open = |&cell: &Cell| !(*protects && in_line(cell, enemy));
                let all_safe = !cells_of(enemy).any(|cell| is_open(&cell));
                let mut prey = cells_of(enemy).filter(|cell| all_safe || is_open(cell));
                return prey.try_for_each(|chosen| visit(Move { chosen, capture, ..mv }));
            }
        }
        visit(mv)
    }

    /// The moves that the rules give, before any piece is chosen for a line. Where two rules give
    /// the same move, the first has it.
    fn unchosen(&self, at: &Position, visit: Visit) -> Flow {
        let side = self.side(at, at.turn);
        let (mut travelling, mut placed) = (0u32, [0; MAX_KINDS]);
        let (mut removed, mut sown, mut passed) = (0, 0, false);
        for (index, rule) in (0..).zip(&side.moves) {
            if !self.hold(&rule.when, at, at.turn) {
                continue;
            }
            let mv = Move::by(index);
            match rule.action {
                Action::Travel { .. } => travelling |= 1 << index,
                _ if at.chain != NOWHERE => {}
                Action::Place | Action::Drop(_) | Action::Flip(_) => {
                    for (kind, placed) in placed[..self.kinds.len()].iter_mut().enumerate() {
                        let is_out =
                            side.limited >> kind & 1 == 1 && at.heaps[at.turn as usize][kind] == 0;
                        if rule.kinds >> kind & 1 == 1 && !is_out {
                            let mv = Move { kind: kind as u8, ..mv };
                            placements(rule, at, mv, placed, visit)?;
                        }
                    }
                }
                Action::Remove(whose) => {
                    let pieces = at.holding(whose, at.turn) & at.of_kinds(rule.kinds) & rule.from;
                    for cell in cells_of(pieces & !removed).filter(|&c| has_company(rule, at, c)) {
                        removed |= bit(cell);
                        let is_own = at.owner(cell) == Some(at.turn);
                        let (from, taken) = if is_own { (cell, NOWHERE) } else { (NOWHERE, cell) };
                        visit(Move { from, taken, ..mv })?;
                    }
                }
                Action::Sow { feed, .. } => {
                    for from in cells_of(self.sowable(at, mv, feed) & !sown) {
                        sown |= bit(from);
                        visit(Move { from, ..mv })?;
                    }
                }
                Action::Pass if std::mem::replace(&mut passed, true) => {}
                Action::Pass => visit(mv)?,
            }
        }
        if travelling == 0 {
            return GO_ON;
        }
        let movers = if at.chain == NOWHERE { at.pieces[at.turn as usize] } else { bit(at.chain) };
        for from in cells_of(movers) {
            let (kind, mut reached) = (at.kind_at(from), 0);
            for index in cells_of(travelling.into()) {
                let rule = &side.moves[usize::from(index)];
                if let Action::Travel { way, onto } = &rule.action
                    && rule.kinds >> kind & 1 == 1
                    && rule.from & bit(from) != 0
                    && has_company(rule, at, from)
                {
                    let mv = Move { kind, from, ..Move::by(index) };
                    journeys(way, (*onto, rule.to), at, mv, &mut reached, visit)?;
                }
            }
        }
        GO_ON
    }
}

/// Shows the cells, other than those `done`, on which a rule puts a new piece.
#[inline(always)]
fn placements(rule: &MoveRule, at: &Position, mv: Move, done: &mut Mask, visit: Visit) -> Flow {
    let open = rule.to & !at.occupied() & !*done;
    let mut offer = |to: Cell| {
        if !has_company(rule, at, to) {
            return GO_ON;
        }
        *done |= bit(to);
        visit(Move { to, ..mv })
    };
    match &rule.action {
        Action::Drop(columns) => columns.iter().try_for_each(|(column, _)| {
            let filled = column & at.occupied();
            let above = column & filled.wrapping_sub(1) & !filled;
            match above.checked_ilog2() {
                Some(to) if open & bit(to as Cell) != 0 => offer(to as Cell),
                _ => GO_ON,
            }
        }),
        Action::Flip(rays) => {
            let flips = |&to: &Cell| enclosed(&rays[usize::from(to)], Mask::MAX, at) != 0;
            cells_of(open).filter(flips).try_for_each(offer)
        }
        _ => cells_of(open).try_for_each(offer),
    }
}

/// Shows the cells, other than those `done`, that a piece can go to in one way.
#[inline(always)]
fn journeys(
    way: &Way,
    (onto, place): (Contents, Mask),
    at: &Position,
    mv: Move,
    done: &mut Mask,
    visit: Visit,
) -> Flow {
    let (enemy, landings) = (at.pieces[!at.turn as usize], at.holding(onto, at.turn));
    let mut offer = |to: Cell, jumped: Cell| {
        if landings & place & !*done & bit(to) == 0 {
            return GO_ON;
        }
        *done |= bit(to);
        let taken = if jumped == NOWHERE && enemy & bit(to) != 0 { to } else { jumped };
        visit(Move { to, taken, ..mv })
    };
    match way {
        Way::Slide { rays, lengths, furthest } => {
            for ray in &rays[usize::from(mv.from)] {
                let clear = ray.iter().take_while(|&&cell| at.occupied() & bit(cell) == 0).count();
                let takes = ray.get(clear).is_some_and(|&cell| landings & bit(cell) != 0);
                let reach = clear + usize::from(takes);
                let nearest = if *furthest { reach.saturating_sub(1) } else { 0 };
                for (step, &to) in (nearest..).zip(&ray[nearest..reach]) {
                    if lengths >> step & 1 == 1 {
                        offer(to, NOWHERE)?;
                    }
                }
            }
            GO_ON
        }
        Way::Jump { rays, over, takes } => {
            let hurdles = at.holding(*over, at.turn);
            let mut rays = rays[usize::from(mv.from)].iter().filter(|r| hurdles & bit(r[0]) != 0);
            rays.try_for_each(|ray| {
                offer(ray[1], if *takes && enemy & bit(ray[0]) != 0 { ray[0] } else { NOWHERE })
            })
        }
        Way::Fly => cells_of(landings & place).try_for_each(|to| offer(to, NOWHERE)),
    }
}
