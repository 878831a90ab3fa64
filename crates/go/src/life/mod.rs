//! Proofs of life and death.
//!
//! A [`Frame`] says what is in play. Each step up the scale of [`Status`] is one question with the
//! answer yes or no, and has a search of its own; they differ in the goal and in who has ko threats.

mod arena;
mod eyes;
mod frame;
mod search;

use zermelo_core::Context;

use crate::{Board, Colour, Play, Point};
use arena::{Arena, NOWHERE, State};
pub use frame::Frame;
pub use search::Unfinished;
use search::{Budget, NODE_BYTES, Question, Search};

/// The defender's ko threats. With no end of them he would never lose a false eye or a double ko.
const THREATS: u8 = 3;

/// The longest line that is shown, and the steps spent on finding that it may end.
const MAX_LINE: usize = 21;
const LINE_STEPS: u64 = 20_000;

/// What becomes of a group, from its worst to its best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It is captured, though only its owner has ko threats.
    Dies,
    /// A ko, in which its owner needs the first threat.
    KoForAttacker,
    /// A ko, in which the attacker does.
    KoForDefender,
    /// It is never captured, but can't be sure of two eyes.
    Seki,
    /// It makes two eyes or links to safe stones, though only the attacker has ko threats.
    Lives,
}

impl Status {
    const ALL: [Status; 5] =
        [Status::Dies, Status::KoForAttacker, Status::KoForDefender, Status::Seki, Status::Lives];

    /// Whether it depends on ko threats.
    pub fn is_ko(self) -> bool {
        matches!(self, Status::KoForAttacker | Status::KoForDefender)
    }
}

/// The defender wins question `n` if the status is better than `Status::ALL[n]`.
const QUESTIONS: [Question; 4] = [
    Question { two_eyes: false, attacker_retakes: false, defender_retakes: true },
    Question { two_eyes: false, attacker_retakes: false, defender_retakes: false },
    Question { two_eyes: false, attacker_retakes: true, defender_retakes: false },
    Question { two_eyes: true, attacker_retakes: true, defender_retakes: false },
];

/// A position of a [`Prover`]'s problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation(State);

impl Situation {
    /// After a pass.
    #[must_use]
    pub fn passed(self) -> Situation {
        Situation(self.0.passed())
    }
}

/// Answers questions about one frame, and remembers what it has proved.
pub struct Prover<'a> {
    /// The position on the board.
    pub start: Situation,
    defender: Colour,
    arena: Arena,
    searches: [Search; 4],
    budget: Budget<'a>,
    capacity: usize,
}

impl<'a> Prover<'a> {
    /// None if the frame is too large. `ko` is where the mover may not retake.
    pub fn new(
        board: &Board,
        frame: &Frame,
        (mover, ko): (Colour, Option<Point>),
        bent_four_dies: bool,
        context: &'a Context,
    ) -> Option<Prover<'a>> {
        let arena = Arena::new(board, frame, bent_four_dies)?;
        let start = State { threats: THREATS, ..arena.state(board, frame.defender, mover, ko) };
        let capacity = (context.memory() / NODE_BYTES).min(u32::MAX as usize / 16);
        Some(Prover {
            start: Situation(start),
            defender: frame.defender,
            arena,
            searches: QUESTIONS.map(Search::new),
            budget: Budget { context, steps: u64::MAX, positions: capacity },
            capacity,
        })
    }

    /// Limits the work from now on. A step is a move generated or a position visited.
    pub fn allow(&mut self, steps: u64) {
        self.budget.steps = steps;
    }

    /// How many positions are stored.
    pub fn positions(&self) -> usize {
        self.searches.iter().map(Search::positions).sum()
    }

    /// If the memory is full, forgets everything and says so.
    pub fn make_room(&mut self) -> bool {
        let is_full = self.budget.positions == 0;
        if is_full {
            self.searches.iter_mut().for_each(Search::clear);
            self.budget.positions = self.capacity;
        }
        is_full
    }

    /// Each legal stone, and the position after it.
    pub fn moves(&self, Situation(state): Situation) -> Vec<(Point, Situation)> {
        let moves =
            self.arena.moves(state, self.arena.free).filter(|&(index, _)| index != state.ko);
        moves
            .filter_map(|(index, next)| Some((self.arena.point(index)?, Situation(next))))
            .collect()
    }

    /// The status under best play.
    pub fn status(&mut self, at: Situation) -> Result<Status, Unfinished> {
        self.status_between(at, Status::Dies, Status::Lives)
    }

    /// The same, if it is known to lie between two. The mover's best is tried first, then his worst.
    pub fn status_between(
        &mut self,
        Situation(state): Situation,
        least: Status,
        most: Status,
    ) -> Result<Status, Unfinished> {
        let (mut least, mut most) = (least as usize, most as usize);
        let mut from_above = state.defender_moves;
        while least < most {
            let question = if from_above { most - 1 } else { least };
            if self.ask(question, state)? {
                least = question + 1;
            } else {
                most = question;
            }
            from_above = !from_above;
        }
        Ok(Status::ALL[least])
    }

    fn ask(&mut self, question: usize, state: State) -> Result<bool, Unfinished> {
        self.searches[question].defender_wins(&self.arena, state, &mut self.budget)
    }

    /// The main line from a position of a known status. It ends when a ko is taken, or when the
    /// result needs no more answers.
    pub fn line(&mut self, Situation(mut state): Situation, status: Status) -> Vec<Play> {
        let (mut line, steps) = (Vec::new(), self.budget.steps);
        while line.len() < MAX_LINE {
            // The question that the mover must win to keep the status. The loser has none.
            let duty = match state.defender_moves {
                true => (status as usize).checked_sub(1),
                false => Some(status as usize).filter(|&question| question < QUESTIONS.len()),
            };
            if let Some(question) = duty.filter(|_| !status.is_ko()) {
                self.allow(LINE_STEPS);
                let after_pass = self.ask(question, state.passed());
                self.allow(steps);
                if after_pass.is_ok_and(|wins| wins == state.defender_moves) {
                    line.truncate(line.len().saturating_sub(usize::from(status != Status::Seki)));
                    break;
                }
            }
            let question = duty.unwrap_or((status as usize).min(QUESTIONS.len() - 1));
            let choice = self.ask(question, state).ok();
            let choice = choice.and_then(|_| self.searches[question].choice(&self.arena, state));
            let mut moves =
                self.arena.moves(state, self.arena.free).filter(|&(index, _)| index != state.ko);
            let Some((index, next)) = moves.find(|&(index, _)| Some(index) == choice) else {
                break;
            };
            let colour = if state.defender_moves { self.defender } else { !self.defender };
            line.push(Play { colour, point: self.arena.point(index) });
            state = next;
            if status.is_ko() && state.ko != NOWHERE {
                break;
            }
        }
        line
    }
}
