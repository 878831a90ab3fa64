//! A life-and-death problem, solved: its status, the key move, and the verdict on every try.

use zermelo_core::{Context, Phase, Progress};

use crate::life::{Frame, Prover, Situation, Status};
use crate::{Play, Point, Position};

/// The steps between two reports of progress, and those that each try gets in the first round.
const SLICE: u64 = 200_000;
const FIRST_ROUND: u64 = 20_000;

/// The frame's rectangle has too many points for the prover.
#[derive(Clone, Copy, Debug)]
pub struct FrameTooLarge;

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
    /// How many positions were stored at the end.
    pub positions: usize,
}

impl Tsumego {
    /// Proves what it can before the context stops it or the memory is full.
    pub fn solve(
        position: &Position,
        frame: Frame,
        context: &Context,
    ) -> Result<Tsumego, FrameTooLarge> {
        let (turn, bent_four_dies) = ((position.mover, position.ko), position.rules.is_territory());
        let mut prover = Prover::new(&position.board, &frame, turn, bent_four_dies, context)
            .ok_or(FrameTooLarge)?;
        let start = prover.start;
        let status = loop {
            prover.allow(SLICE);
            let (before, status) = (prover.positions(), prover.status(start).ok());
            let is_stuck = prover.positions() == before;
            if status.is_some() || context.stopped() || prover.make_room() || is_stuck {
                break status;
            }
            context.report(Progress::new(Phase::Searching, prover.positions() as u64));
        };
        let stones = prover.moves(start).into_iter().map(|(point, next)| (Some(point), next));
        let (mut tries, after): (Vec<Try>, Vec<Situation>) = [(None, start.passed())]
            .into_iter()
            .chain(stones)
            .map(|(point, next)| (Try { point, status: None, line: Vec::new() }, next))
            .unzip();
        let mut line = Vec::new();
        if let Some(status) = status {
            prover.allow(SLICE);
            line = prover.line(start, status);
            let is_defender = position.mover == frame.defender;
            let bounds = if is_defender { (Status::Dies, status) } else { (status, Status::Lives) };
            judge(&mut prover, &mut tries, &after, bounds, context);
            if tries[0].status == Some(status) && !status.is_ko() {
                line.clear();
            }
        }
        Ok(Tsumego {
            position: position.clone(),
            frame,
            status,
            line,
            tries,
            positions: prover.positions(),
        })
    }

    /// The key move, unless a play elsewhere does as well.
    pub fn best(&self) -> Option<Point> {
        self.line.first()?.point
    }
}

/// Goes round the tries with more steps each time, so that a hard one starves no other.
fn judge(
    prover: &mut Prover,
    tries: &mut [Try],
    after: &[Situation],
    (least, most): (Status, Status),
    context: &Context,
) {
    let mut waiting: Vec<usize> = (0..tries.len()).collect();
    for round in 0..10 {
        waiting.retain(|&index| {
            prover.allow(FIRST_ROUND << (2 * round));
            let Ok(status) = prover.status_between(after[index], least, most) else {
                return !(context.stopped() || prover.make_room());
            };
            prover.allow(SLICE);
            (tries[index].status, tries[index].line) =
                (Some(status), prover.line(after[index], status));
            context.report(Progress::new(Phase::Searching, prover.positions() as u64));
            false
        });
    }
}
