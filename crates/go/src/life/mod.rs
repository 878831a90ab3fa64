//! Proofs of life and death.
//!
//! A [`Frame`] says what is in play. Each step up the scale of [`Status`] is one question with the
//! answer yes or no, and has a search of its own; they differ in the goal and in who has ko threats.

mod arena;
mod eyes;
mod frame;
mod order;
mod search;
mod zones;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use zermelo_core::Context;

use crate::{Board, Colour, Play, Point};
use arena::{Arena, NOWHERE, State, indices};
pub use frame::Frame;
use order::ORDER_BYTES;
pub use search::Unfinished;
use search::{Budget, Question, Search};

/// The defender's ko threats. With no end of them he would never lose a false eye or a double ko.
const THREATS: u8 = 3;

/// The memory of a prover. With the most, its edges can still be numbered.
const MIN_BYTES: usize = 1 << 20;
const MAX_BYTES: usize = (u32::MAX as usize).saturating_mul(8);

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
    context: &'a Context,
    steps: u64,
    /// The memory for all the searches.
    bytes: usize,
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
        let bytes = context.memory().saturating_sub(QUESTIONS.len() * ORDER_BYTES);
        Some(Prover {
            start: Situation(start),
            defender: frame.defender,
            arena,
            searches: QUESTIONS.map(Search::new),
            context,
            steps: u64::MAX,
            bytes: bytes.clamp(MIN_BYTES, MAX_BYTES),
        })
    }

    /// Limits the work from now on. A step is a move made or a position visited.
    pub fn allow(&mut self, steps: u64) {
        self.steps = steps;
    }

    /// How many positions are stored.
    pub fn positions(&self) -> usize {
        self.searches.iter().map(Search::positions).sum()
    }

    /// The steps that are left.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Keeps to one of some equal parts of its memory.
    pub(crate) fn share(&mut self, parts: usize) {
        self.bytes = (self.bytes / parts).max(MIN_BYTES);
        self.make_room();
    }

    /// A prover of the same problem, with as much memory, that has proved nothing yet.
    pub(crate) fn afresh(&self) -> Prover<'a> {
        Prover { arena: self.arena.clone(), searches: QUESTIONS.map(Search::new), ..*self }
    }

    fn spare_bytes(&self) -> usize {
        self.bytes.saturating_sub(self.searches.iter().map(Search::bytes).sum())
    }

    /// If the memory is nearly full, forgets the positions that took the least work, and says so.
    pub fn make_room(&mut self) -> bool {
        let is_full = self.spare_bytes() < self.bytes / 8;
        if is_full {
            self.searches.iter_mut().for_each(Search::shrink);
        }
        is_full
    }

    /// Each legal stone, and the position after it.
    pub fn moves(&self, Situation(state): Situation) -> Vec<(Point, Situation)> {
        let after =
            |index| Some((self.arena.point(index)?, Situation(self.arena.play(state, index)?)));
        indices(self.arena.empty(&state))
            .filter(|&index| index != state.ko)
            .filter_map(after)
            .collect()
    }

    /// The status under best play.
    pub fn status(&mut self, at: Situation) -> Result<Status, Unfinished> {
        self.status_between(at, Status::Dies, Status::Lives)
    }

    /// The same, if it is known to lie between two.
    pub fn status_between(
        &mut self,
        Situation(state): Situation,
        least: Status,
        most: Status,
    ) -> Result<Status, Unfinished> {
        loop {
            match self.open_questions(state, least, most) {
                Ok(status) => return Ok(status),
                Err(questions) => self.ask(questions[0], state)?,
            };
        }
    }

    /// Whether the defender can make two eyes if nobody has a ko threat. Where he can, a ko that
    /// costs him nothing to lose makes no seki.
    pub fn lives_without_threats(
        mut self,
        Situation(state): Situation,
    ) -> Result<bool, Unfinished> {
        self.searches[3] = Search::new(Question { attacker_retakes: false, ..QUESTIONS[3] });
        self.ask(3, state)
    }

    /// The status, with a thread for each of the first few questions. Each gets all the steps.
    pub fn status_on_threads(
        &mut self,
        at: Situation,
        threads: usize,
    ) -> Result<Status, Unfinished> {
        let open = |prover: &Prover| prover.open_questions(at.0, Status::Dies, Status::Lives);
        let mut questions = open(self).err().unwrap_or_default();
        questions.truncate(threads);
        if questions.len() < 2 {
            return self.status(at);
        }
        let (spare, arena) = (self.spare_bytes() / questions.len(), &self.arena);
        let (context, steps, left) = (self.context, self.steps, AtomicU64::new(self.steps));
        thread::scope(|scope| {
            let searches = self.searches.iter_mut().enumerate();
            for (_, search) in searches.filter(|(question, _)| questions.contains(question)) {
                let (mut budget, left) =
                    (Budget { context, steps, bytes: search.bytes() + spare }, &left);
                scope.spawn(move || {
                    let _ = search.defender_wins(arena, at.0, &mut budget);
                    left.fetch_min(budget.steps, Relaxed);
                });
            }
        });
        self.steps = left.into_inner();
        open(self).or_else(|_| self.status(at))
    }

    /// The status if it is known, or else the questions that would narrow it: the one for the
    /// mover's best first, then the one for his worst.
    fn open_questions(
        &self,
        state: State,
        least: Status,
        most: Status,
    ) -> Result<Status, Vec<usize>> {
        let (mut least, mut most) = (least as usize, most as usize);
        let open = least..most;
        for question in open {
            match self.searches[question].known(state) {
                Some(true) => least = question + 1,
                Some(false) => {
                    most = question;
                    break;
                }
                None => {}
            }
        }
        let mut questions: Vec<usize> = (least..most).collect();
        let from_above = if state.defender_moves { most == QUESTIONS.len() } else { least > 0 };
        if from_above {
            questions.reverse();
        }
        if let Some(rest) = questions.get_mut(1..) {
            rest.reverse();
        }
        if questions.is_empty() { Ok(Status::ALL[least]) } else { Err(questions) }
    }

    fn ask(&mut self, question: usize, state: State) -> Result<bool, Unfinished> {
        let bytes = self.searches[question].bytes() + self.spare_bytes();
        let mut budget = Budget { context: self.context, steps: self.steps, bytes };
        let answer = self.searches[question].defender_wins(&self.arena, state, &mut budget);
        self.steps = budget.steps;
        answer
    }

    /// The main line from a position of a known status. It ends when a ko is taken, or when the
    /// result needs no more answers.
    pub fn line(&mut self, Situation(mut state): Situation, status: Status) -> Vec<Play> {
        let (mut line, steps) = (Vec::new(), self.steps);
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
            let choice = choice.filter(|&index| index != NOWHERE && index != state.ko);
            let Some((index, next)) = choice.and_then(|it| Some((it, self.arena.play(state, it)?)))
            else {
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
