//! Answers a request about a position, with whichever searches its limits call for.

use std::sync::Arc;
use std::time::Duration;

use zermelo_core::{Bounds, Context, INFINITY, Knowledge};

use crate::clock::SearchClock;
use crate::depth_limited::DepthLimitedSearch;
use crate::job::Job;
use crate::limits::{MAX_MOVES, first_moves};
use crate::prover::Prover;
use crate::request::{Analysis, Failure, Request};
use crate::run::Run;

/// Solves positions of one game. What it proves for one position speeds up the next.
pub struct Solver<G: Knowledge> {
    game: Arc<G>,
    context: Context,
    /// It recurses to the leaves, so there is none if play can loop.
    prover: Option<Prover<G>>,
    depth_limited: DepthLimitedSearch<G>,
    scratch: usize,
}

impl<G: Knowledge> Solver<G> {
    /// A solver that keeps within `context`.
    pub fn new(game: Arc<G>, context: Context) -> Result<Solver<G>, Failure> {
        let for_estimates = (context.memory() / 16).min(32 << 20);
        let rest = context.memory() - for_estimates;
        let (prover, scratch) = if game.may_loop() {
            (None, rest)
        } else {
            let scratch = if game.has_evaluation() { 0 } else { rest / 8 };
            (Some(Prover::new(&*game, &context, rest - scratch)?), scratch)
        };
        Ok(Solver {
            game,
            context,
            prover,
            depth_limited: DepthLimitedSearch::new(for_estimates),
            scratch,
        })
    }

    /// The game that it solves.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Answers `request` for `position`.
    pub fn solve(
        &mut self,
        position: &G::Position,
        request: &Request,
    ) -> Result<Analysis<G::Move>, Failure> {
        let Solver { game, context, prover, depth_limited, scratch } = self;
        let game = &**game;
        if let Some(prover) = prover {
            prover.make_room();
        }
        let context = &context.restarted();
        let mut run = Run {
            game,
            request,
            prover: prover.as_mut(),
            depth_limited,
            clock: SearchClock::start(context),
            threads: context.threads,
            scratch: *scratch,
            distances_missed: 0,
        };
        let mut moves = Vec::new();
        if request.all_moves && !first_moves(game, position, MAX_MOVES, |mv| moves.push(mv)) {
            return Err(Failure::TooManyMoves);
        }

        // The position itself may take half the time, and each move an equal part of what is left.
        let time = request.time.unwrap_or(Duration::MAX);
        let mut root = Job::new(game, position, request, 0);
        root.proof.show(&mut run.clock);
        run.work(&mut root, if moves.is_empty() { time } else { time / 2 });
        root.proof.show(&mut run.clock);

        // No move is better than the position. But where play can loop, a loss is left for
        // deepening to find again, since only that tells its distance.
        let upper = root.proof.bounds.upper.max(if game.may_loop() { 0 } else { -INFINITY });
        let no_better = Bounds { upper, ..Bounds::UNKNOWN };
        let mut findings = Vec::with_capacity(moves.len());
        let mut proved = Vec::with_capacity(moves.len());
        for (index, &mv) in moves.iter().enumerate() {
            let next = game.play(position, mv);
            let mut job = Job::new(game, &next, request, 1);
            job.proof.bounds = job.proof.bounds.and(game.carry(no_better, position, &next));
            let now = run.clock.elapsed();
            run.work(
                &mut job,
                now.saturating_add(time.saturating_sub(now) / (moves.len() - index) as u32),
            );
            findings.push((mv, job.finding(position)));
            proved.push((mv, game.carry(job.proof.bounds, &next, position)));
        }
        root.record_moves(&proved);

        if let Some(fault) = game.fault() {
            return Err(fault.into());
        }
        let (nodes, elapsed) = (run.clock.nodes().max(1), run.clock.elapsed());
        Ok(Analysis {
            finding: root.finding(position),
            line: root.line,
            moves: findings,
            nodes,
            elapsed,
        })
    }
}
