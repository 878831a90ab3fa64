//! Playing by compiled rules.

mod captures;
mod company;
mod effects;
mod goals;
mod moves;
mod runs;
mod scene;
mod sowing;
mod stacks;
mod travel;
mod turns;

use std::ops::ControlFlow;

use zermelo_core::{Game, Player, Regions, Score};

use crate::key::Key;
use crate::mask::{Bits, Cell};
use crate::phrases::EMPTY;
use crate::position::{NOWHERE, Position};
use crate::rules::{Action, Again, MAX_PARTS, RuleGame, Sequel, Side};
pub use runs::allows;

/// A move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Those that it doesn't use are [`UNUSED`].
    pub(crate) parts: [Part; MAX_PARTS],
}

/// What one rule does in a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub struct Part {
    /// Its place among the mover's rules, or [`PASS`], [`SWAP`] or [`UNUSED`].
    pub(crate) rule: u8,
    pub(crate) kind: u8,
    /// The cell that a piece leaves; or the number of a pit, a figure or a turning.
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    /// Which ray it follows, where the cells between its ends change too.
    pub(crate) ray: u8,
    /// A piece, not the mover's, that is jumped, landed on, pushed off or removed.
    pub(crate) taken: Cell,
    /// The piece that is chosen for making a line, and the capture that allows it.
    pub(crate) chosen: Cell,
    pub(crate) capture: u8,
}

/// The pass of a player who is stuck, or who ends a chain.
pub const PASS: u8 = u8::MAX;
pub const SWAP: u8 = u8::MAX - 1;
pub const UNUSED: u8 = u8::MAX - 2;

impl Part {
    const fn by(rule: u8) -> Part {
        let (from, to, taken, chosen) = (NOWHERE, NOWHERE, NOWHERE, NOWHERE);
        Part { rule, kind: 0, from, to, ray: 0, taken, chosen, capture: 0 }
    }

    /// The move that has no other part.
    #[inline(always)]
    fn alone(self) -> Move {
        Move { parts: [self, Part::by(UNUSED), Part::by(UNUSED)] }
    }
}

impl Move {
    /// Whether it is the pass of a player who is stuck, or who ends a chain.
    pub(crate) fn is_forced_pass(&self) -> bool {
        self.parts[0].rule == PASS
    }

    pub(crate) fn used(&self) -> impl Iterator<Item = Part> {
        self.parts.iter().copied().take_while(|part| part.rule != UNUSED)
    }
}

type Flow = ControlFlow<()>;
type Visit<'a> = &'a mut dyn FnMut(&Move) -> Flow;

const GO_ON: Flow = Flow::Continue(());
const STOP: Flow = Flow::Break(());

impl<M: Bits> RuleGame<M> {
    /// Whether a board means the same whoever is told to move on it.
    fn turns_are_free(&self) -> bool {
        let layout = &self.layout;
        !(layout.swaps || layout.chains || layout.last || layout.due || layout.held)
            && layout.clocks == [0; 2]
            && self.sides.iter().all(|side| side.turn_goals.is_empty())
            && self.move_rules().all(|rule| rule.again == Again::Never)
    }

    /// Whether each move fills one cell and does nothing else, so that the board tells the turn.
    pub(crate) fn only_places(&self) -> bool {
        !self.start.occupied().any()
            && self.layout.levels == 1
            && self.sides.iter().all(|side| side.captures.is_empty() && !side.passes_when_stuck)
            && self.move_rules().all(|rule| {
                matches!(rule.action, Action::Place | Action::Drop(_))
                    && rule.again == Again::Never
                    && rule.onto == EMPTY
                    && rule.sequel == Sequel::default()
            })
    }
}

impl<M: Bits> Game for RuleGame<M> {
    type Position = Position<M>;
    type Move = Move;
    type Key = Key<M>;

    fn start(&self) -> Position<M> {
        self.start
    }

    #[inline(always)]
    fn turn(&self, at: &Position<M>) -> Player {
        at.turn
    }

    #[inline]
    fn moves<B>(
        &self,
        at: &Position<M>,
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut result = ControlFlow::Continue(());
        let _ = self.legal(at, &mut |mv| {
            result = visit(*mv);
            if result.is_break() { STOP } else { GO_ON }
        });
        result
    }

    #[inline(always)]
    fn play(&self, at: &Position<M>, mv: Move) -> Position<M> {
        self.after(at, &mv)
    }

    #[inline(always)]
    fn score(&self, at: &Position<M>) -> Option<Score> {
        self.final_score(at)
    }

    fn key(&self, at: &Position<M>) -> Key<M> {
        self.layout.pack(at)
    }

    fn unpack(&self, key: &Key<M>) -> Position<M> {
        self.layout.unpack(key)
    }

    fn max_score(&self) -> Score {
        self.max_score.into()
    }

    fn last_move_wins(&self) -> bool {
        let is_normal = |side: &Side<M>| {
            let first = side.verdicts.iter().flatten().next();
            side.goals.is_empty()
                && !side.passes_when_stuck
                && first.is_some_and(|v| v.count.is_none() && v.when.is_empty() && v.result == 1)
        };
        self.turns_are_free() && self.sides.iter().all(is_normal)
    }

    fn regions(&self) -> Option<Box<dyn Regions>> {
        self.last_move_wins().then(|| self.as_placement())?
    }

    fn may_loop(&self) -> bool {
        self.loops
    }

    fn with_other_turn(&self, at: &Position<M>) -> Option<Position<M>> {
        self.with_turn(at, !at.turn).filter(|_| !self.only_places() || self.last_move_wins())
    }

    fn with_turn(&self, at: &Position<M>, turn: Player) -> Option<Position<M>> {
        self.turns_are_free().then_some(Position { turn, ..*at })
    }

    fn symmetries(&self) -> usize {
        self.symmetries.len()
    }

    fn transform(&self, at: &Position<M>, symmetry: usize) -> Position<M> {
        self.symmetries[symmetry].position(at)
    }

    /// The least image, compared by the mover's pieces, the opponent's, the neutral ones, the planes
    /// and then the cells that are singled out.
    #[inline(never)]
    fn canonical(&self, at: &Position<M>) -> Position<M> {
        let (mover, mut least) = (at.turn as usize, *at);
        let rank = |at: &Position<M>| {
            (at.pieces[mover], at.pieces[mover ^ 1], at.pieces[2], at.planes, at.chain, at.last)
        };
        // The first of these masks that the game uses rules out most images.
        let lead = mover.max(self.layout.owners.start) % 3;
        for symmetry in &self.symmetries[1..] {
            if symmetry.mask(at.pieces[lead]) <= least.pieces[lead] {
                let image = symmetry.position(at);
                if rank(&image) < rank(&least) {
                    least = image;
                }
            }
        }
        least
    }
}
