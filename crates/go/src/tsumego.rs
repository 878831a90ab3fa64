//! A life-and-death problem, solved: its status, the key move, and the verdict on every try.

use std::thread;

use zermelo_core::{Context, Phase, Progress};

use crate::life::{Frame, Prover, Situation, Status};
use crate::survey::Survey;
use crate::{Play, Point, Points, Position, benson};

/// The steps between two reports of progress, and those that each try gets in the first round.
const SLICE: u64 = 200_000;
const FIRST_ROUND: u64 = 20_000;

/// The rounds of the tries that share what the proof of the status left, on one thread.
const SHARED_ROUNDS: u32 = 2;
const ROUNDS: u32 = 10;

/// The steps for checking a proof in a wider frame; for that if the mover fails, as he seldom does
/// in a problem; and for a look at another target.
const CHECK: u64 = 1_000_000;
const LONG_CHECK: u64 = 5_000_000;
const GLANCE: u64 = 300_000;

/// The most empty points of a frame that is widened.
const MAX_ROOM: usize = 50;

/// Playouts may judge the walls on a board with one in this many of its points filled, if the frame
/// by shape has more than `NARROW` empty points.
const CROWDED: usize = 3;
const NARROW: usize = 18;

/// The group is not shut in: its status depends on play beyond any frame that can be searched.
#[derive(Clone, Copy, Debug)]
pub struct TooOpen {
    /// A stone of it.
    pub target: Point,
}

/// A first move.
#[derive(Clone, Debug)]
pub struct Try {
    /// None for a play elsewhere.
    pub point: Option<Point>,
    /// None if it was not proved in time.
    pub status: Option<Status>,
    /// The best play after it.
    pub line: Vec<Play>,
}

/// What was proved of a problem.
#[derive(Clone, Debug)]
pub struct Tsumego {
    /// The board, and who is to move.
    pub position: Position,
    /// What was assumed.
    pub frame: Frame,
    /// The status under best play, if it was proved.
    pub status: Option<Status>,
    /// The main line. It is empty if no move changes the status.
    pub line: Vec<Play>,
    /// A play elsewhere, and then every legal move in the frame.
    pub tries: Vec<Try>,
    /// Whether the mover fails, but might not if he could play beyond the frame.
    pub is_cramped: bool,
}

/// A search for the status, in a frame whose exits count against the mover.
struct Attempt<'a> {
    frame: Frame,
    prover: Prover<'a>,
    status: Option<Status>,
    is_cramped: bool,
}

struct Problem<'a> {
    position: &'a Position,
    context: &'a Context,
}

impl Tsumego {
    /// The frame for the chain on a point, if there is one.
    pub fn frame(position: &Position, target: Point, safe: Points) -> Option<Frame> {
        let board = &position.board;
        let frame = Frame::around(board, target, safe)?;
        if CROWDED * board.occupied().len() < board.all.len() || frame.room(board) <= NARROW {
            return Some(frame);
        }
        let survey = Survey::new(board, benson::all_alive(board, safe), [Points::NONE; 2]);
        let judged = survey.frame(target, safe)?;
        Some(if 2 * judged.room(board) <= frame.room(board) { judged } else { frame })
    }

    /// Proves what it can before the context stops it. Of several frames it takes the first in
    /// which the move matters, or else the first of all.
    ///
    /// # Panics
    ///
    /// If there is no frame.
    pub fn solve(
        position: &Position,
        frames: &[Frame],
        context: &Context,
    ) -> Result<Tsumego, TooOpen> {
        let problem = Problem { position, context };
        let mut first = problem.attempt(frames[0], u64::MAX);
        if frames.len() > 1
            && first.as_mut().map_or(true, |first| problem.matters(first, CHECK) == Some(false))
        {
            let is_urgent = |mut other| (problem.matters(&mut other, GLANCE)?).then_some(other);
            let mut attempts =
                frames[1..].iter().filter_map(|&frame| problem.attempt(frame, GLANCE).ok());
            first = attempts.find_map(is_urgent).map_or(first, Ok);
        }
        let Attempt { frame, mut prover, status, is_cramped } = first?;
        let start = prover.start;
        let mut tries = first_moves(&prover);
        let mut line = Vec::new();
        if let Some(status) = status {
            prover.allow(SLICE);
            line = prover.line(start, status);
            let is_defender = position.mover == frame.defender;
            let bounds = if is_defender { (Status::Dies, status) } else { (status, Status::Lives) };
            problem.judge_all(prover, &mut tries, bounds);
            problem.check_exits(frame, &mut tries, status, bounds);
            if status == problem.ends(&frame)[0]
                || tries[0].0.status == Some(status) && !status.is_ko()
            {
                line.clear();
            }
        }
        let tries = tries.into_iter().map(|(tried, _)| tried).collect();
        Ok(Tsumego { position: position.clone(), frame, status, line, tries, is_cramped })
    }

    /// The walls that beat the mover though they are short of liberties.
    pub fn weak_walls(&self) -> Points {
        let (board, mover) = (&self.position.board, self.position.mover);
        let worst = if mover == self.frame.defender { Status::Dies } else { Status::Lives };
        let walls = self.frame.weak_walls(board) & board.stones[!mover];
        if self.status == Some(worst) { walls } else { Points::NONE }
    }

    /// The key move, unless a play elsewhere does as well.
    pub fn best(&self) -> Option<Point> {
        self.line.first()?.point
    }
}

/// A pass and each legal stone, with the position after it.
fn first_moves(prover: &Prover) -> Vec<(Try, Situation)> {
    let stones = prover.moves(prover.start).into_iter().map(|(point, next)| (Some(point), next));
    let all = [(None, prover.start.passed())].into_iter().chain(stones);
    all.map(|(point, next)| (Try { point, status: None, line: Vec::new() }, next)).collect()
}

impl<'a> Problem<'a> {
    /// Widens a frame until the status doesn't depend on who has its exits. Then it checks that, for
    /// as long as it is cheap: by one more ring of points, and by putting the weak walls in play.
    /// A mover who fails gets ring after ring, until it would not help him to get out.
    fn attempt(&self, mut frame: Frame, mut steps: u64) -> Result<Attempt<'a>, TooOpen> {
        let (board, mover) = (&self.position.board, self.position.mover);
        let mut proved: Option<Attempt> = None;
        let (mut has_tried_ring, mut has_tried_walls) = (false, false);
        while let Some(mut attempt) = self.search(frame.favouring(!mover), &mut steps) {
            let ([worst, best], mut at_best) = (self.ends(&frame), attempt.status);
            if !frame.exits.is_empty() && at_best.is_some_and(|status| status != best) {
                at_best = self.search(frame.favouring(mover), &mut steps).and_then(|it| it.status);
            }
            let Some(status) = at_best else {
                return Ok(proved.unwrap_or(Attempt { status: None, ..attempt }));
            };
            // A proof doesn't stand against a wider frame, whoever has its exits.
            let (least, most) = (attempt.status.min(at_best), attempt.status.max(at_best));
            proved = proved.filter(|narrower| (least..=most).contains(&narrower.status));
            let mut more = frame.exits;
            if attempt.status == at_best {
                // A win for the defender that needed no gap of his is a win in any wider frame.
                let needs_gaps = attempt.frame.walls[frame.defender].meets(board.empty());
                let is_sure = status == Status::Lives && !needs_gaps;
                let check = if status == worst { LONG_CHECK } else { CHECK };
                steps = steps.min(check);
                attempt.is_cramped =
                    status == worst && !is_sure && self.is_cramped(frame, &mut steps);
                let is_confirmed =
                    has_tried_ring && proved.as_ref().is_some_and(|it| it.status == at_best);
                let is_steady =
                    is_sure || if status == worst { !attempt.is_cramped } else { is_confirmed };
                more = if is_steady { Points::NONE } else { frame.gaps(board) };
                // A weak wall matters to the side that it beats.
                let walls = frame.weak_walls(board) & board.stones[!mover];
                let is_due = status != best && (more.is_empty() || status == worst);
                if is_due && !has_tried_walls && !walls.is_empty() {
                    (more, has_tried_walls) = (walls, true);
                } else {
                    has_tried_ring = true;
                }
                proved = Some(attempt);
            }
            match frame.widened(board, more).filter(|wider| wider.room(board) <= MAX_ROOM) {
                Some(wider) => frame = wider,
                None => break,
            }
        }
        proved.ok_or(TooOpen { target: frame.target })
    }

    /// Whether a mover who fails in a frame may do better if every gap in it is his.
    fn is_cramped(&self, frame: Frame, steps: &mut u64) -> bool {
        let exits = frame.gaps(&self.position.board);
        let open = Frame { exits, ..frame }.favouring(self.position.mover);
        frame.given.is_some()
            && !exits.is_empty()
            && self.search(open, steps).and_then(|it| it.status) != Some(self.ends(&frame)[0])
    }

    /// The mover's worst status, and his best.
    fn ends(&self, frame: &Frame) -> [Status; 2] {
        match self.position.mover == frame.defender {
            true => [Status::Dies, Status::Lives],
            false => [Status::Lives, Status::Dies],
        }
    }

    /// None if the frame is too large.
    fn prover(&self, frame: &Frame) -> Option<Prover<'a>> {
        let Position { board, mover, ko, rules, .. } = self.position;
        let mut prover =
            Prover::new(board, frame, (*mover, *ko), rules.is_territory(), self.context)?;
        // The frame before it, and the one with the exits reversed, may be held at the same time.
        if frame.given.is_some() && !frame.gaps(board).is_empty() {
            prover.share(3);
        }
        Some(prover)
    }

    fn search(&self, frame: Frame, steps: &mut u64) -> Option<Attempt<'a>> {
        let mut prover = self.prover(&frame)?;
        let start = prover.start;
        let status = self.status(&mut prover, start, steps);
        Some(Attempt { frame, prover, status, is_cramped: false })
    }

    fn status(&self, prover: &mut Prover, at: Situation, steps: &mut u64) -> Option<Status> {
        let mut threads = 1;
        while *steps > 0 {
            let slice = SLICE.min(*steps);
            prover.allow(slice);
            let status = prover.status_on_threads(at, threads);
            *steps -= slice - prover.steps();
            if status.is_ok() || self.context.stopped() || !prover.make_room() && prover.steps() > 0
            {
                return status.ok();
            }
            self.report(prover);
            threads = self.context.threads;
        }
        None
    }

    fn report(&self, prover: &Prover) {
        self.context.report(Progress::new(Phase::Searching, prover.positions() as u64));
    }

    /// Whether the mover does better to play than to pass.
    fn matters(&self, attempt: &mut Attempt, mut steps: u64) -> Option<bool> {
        let (status, passed) = (attempt.status?, attempt.prover.start.passed());
        let is_lost = status == self.ends(&attempt.frame)[0];
        Some(
            !is_lost
                && (status.is_ko()
                    || self.status(&mut attempt.prover, passed, &mut steps)? != status),
        )
    }

    /// Takes back the verdict on each try that fails only because the exits count against it.
    fn check_exits(
        &self,
        frame: Frame,
        tries: &mut [(Try, Situation)],
        best: Status,
        bounds: (Status, Status),
    ) {
        let hopeful = self.prover(&frame.favouring(self.position.mover));
        let Some(prover) = hopeful.filter(|_| !frame.exits.is_empty()) else { return };
        let fails = |point| {
            tries.iter().any(|(it, _)| it.point == point && it.status.is_some_and(|it| it != best))
        };
        let mut again = first_moves(&prover);
        again.retain(|(tried, _)| fails(tried.point));
        self.judge_all(prover, &mut again, bounds);
        for (tried, _) in tries.iter_mut().filter(|(tried, _)| tried.status != Some(best)) {
            if !again.iter().any(|(it, _)| (it.point, it.status) == (tried.point, tried.status)) {
                (tried.status, tried.line) = (None, Vec::new());
            }
        }
    }

    fn judge_all(
        &self,
        mut prover: Prover,
        tries: &mut [(Try, Situation)],
        bounds: (Status, Status),
    ) {
        let mut waiting: Vec<_> = tries.iter_mut().collect();
        self.judge(&mut prover, &mut waiting, bounds, 0..SHARED_ROUNDS);
        let threads = self.context.threads.clamp(1, waiting.len().max(1));
        prover.share(threads);
        let helpers: Vec<Prover> = (1..threads).map(|_| prover.afresh()).collect();
        let mut shares: Vec<Vec<_>> = (0..threads).map(|_| Vec::new()).collect();
        waiting.into_iter().enumerate().for_each(|(index, it)| shares[index % threads].push(it));
        thread::scope(|scope| {
            for (mut prover, mut share) in [prover].into_iter().chain(helpers).zip(shares) {
                scope.spawn(move || {
                    self.judge(&mut prover, &mut share, bounds, SHARED_ROUNDS..ROUNDS)
                });
            }
        });
    }

    /// Goes round the tries with more steps each time, so that a hard one starves no other.
    fn judge(
        &self,
        prover: &mut Prover,
        waiting: &mut Vec<&mut (Try, Situation)>,
        (least, most): (Status, Status),
        rounds: std::ops::Range<u32>,
    ) {
        for round in rounds {
            waiting.retain_mut(|(tried, after)| {
                prover.make_room();
                prover.allow(FIRST_ROUND << (2 * round));
                let Ok(status) = prover.status_between(*after, least, most) else {
                    return !self.context.stopped();
                };
                prover.allow(SLICE);
                (tried.status, tried.line) = (Some(status), prover.line(*after, status));
                self.report(prover);
                false
            });
        }
    }
}
