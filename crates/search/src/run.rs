//! Chooses the searches for a job, and divides the time among them.

use std::time::Duration;

use zermelo_core::{Bounds, INFINITY, Knowledge, Value};

use crate::clock::{SearchClock, Stopped};
use crate::depth_limited::DepthLimitedSearch;
use crate::fortress::{self, Defence, FortressQuery};
use crate::job::Job;
use crate::limits::{MAX_MOVES, MAX_PLIES, first_moves};
use crate::line::{best_line, first_best};
use crate::mcts::{self, Plan};
use crate::mtdf::{Goal, Mtdf};
use crate::plain::{Plain, Pruning};
use crate::prover::{Prover, UNLIMITED};
use crate::request::{Algorithm, Request};

/// Once the score is proved, the distance may take this much effort, or [`DISTANCE_FACTOR`] times
/// what the score took if that is more. Each failure halves it for the rest of the request.
const DISTANCE_EFFORT: u64 = 1 << 26;
const DISTANCE_FACTOR: u64 = 2;

/// Under a time limit the proof has the time up to the first of these parts of it, deepening has
/// it up to the second, and the proof has the rest.
const TIME_SHARES: [f64; 2] = [0.1, 0.4];

/// The same for a game with no evaluation, where playouts follow deepening up to the third part,
/// or to the end if a proof is out of reach.
const SAMPLING_SHARES: [f64; 3] = [0.1, 0.2, 0.5];

/// After a stop, the best move of a proved position may still take this much effort.
const LAST_EFFORT: u64 = 1 << 20;

/// The first search for a fortress may enter this many positions.
const FIRST_FORTRESS_EFFORT: u64 = 1 << 12;

/// From this effort on, unless the depth is limited, half goes to a second search, which gives each
/// choice of a defence a part of it. That finds the small fortresses just outside a library.
const FAR_FORTRESS_EFFORT: u64 = 1 << 18;
const FAR_FORTRESS_CHOICES: u64 = 64;

/// One request in progress.
pub struct Run<'a, G: Knowledge> {
    pub game: &'a G,
    pub request: &'a Request,
    /// There is none if play can loop.
    pub prover: Option<&'a mut Prover<G>>,
    pub depth_limited: &'a mut DepthLimitedSearch<G>,
    pub clock: SearchClock<'a>,
    pub threads: usize,
    /// The bytes for Monte Carlo trees or for a fortress, which never exist together.
    pub scratch: usize,
    /// How many distances have been given up.
    pub distances_missed: u32,
}

impl<G: Knowledge> Run<'_, G> {
    /// Works on a job until `deadline` at the latest, and leaves it with a proof or an estimate.
    pub fn work(&mut self, job: &mut Job<G>, deadline: Duration) {
        self.clock.deadline = deadline;
        let Request { algorithm, depth, time, .. } = *self.request;
        let (loops, evaluates) = (self.game.may_loop(), self.game.has_evaluation());
        match (algorithm, depth.map(|depth| depth.saturating_sub(job.plies)), time) {
            // The position may have thousands of moves, and each would overrun a little.
            _ if (loops || !evaluates || job.plies > 0) && self.clock.is_over() => {}
            (_, Some(depth), _) => self.deepen(job, depth),
            (Algorithm::Tuned, None, Some(_)) if !evaluates => self.prove_or_sample(job),
            _ if loops => self.deepen(job, MAX_PLIES),
            (Algorithm::Tuned, None, _) => self.prove(job),
            (_, None, Some(_)) => self.deepen(job, MAX_PLIES),
            (_, None, None) => drop(self.look(job, algorithm, u32::MAX)),
        }
        let needs_move = loops && job.plies == 0 && job.line.is_empty();
        if !job.is_proved() && job.estimate.is_none() || needs_move {
            // Only the tuned search bounds the moves that it tries.
            self.clock.unstoppable = true;
            let _ = self.look(job, Algorithm::Tuned, 1 - job.plies);
            self.clock.unstoppable = false;
        }
        if loops {
            job.trim_line();
        }
    }

    /// Runs the tuned search, with a spell of deepening if time is limited.
    fn prove(&mut self, job: &mut Job<G>) {
        let (deadline, effort_before) = (self.clock.deadline, self.effort());
        if self.request.time.is_some() {
            let [first, second] = TIME_SHARES.map(|share| self.clock.part_of_time_left(share));
            self.clock.deadline = first;
            if !self.narrow(job) {
                self.clock.deadline = second;
                self.deepen(job, MAX_PLIES);
            }
            self.clock.deadline = deadline;
        }
        if self.narrow(job) {
            self.complete(job, effort_before);
        }
    }

    /// Tries for a proof, then estimates by playouts, then goes back to a proof that is in reach.
    fn prove_or_sample(&mut self, job: &mut Job<G>) {
        let (game, position, seed) = (self.game, job.proof.position, self.request.seed);
        let (deadline, effort_before) = (self.clock.deadline, self.effort());
        let [first, second, third] =
            SAMPLING_SHARES.map(|share| self.clock.part_of_time_left(share));
        // The prover can't be stopped while it lists moves.
        let provable = self.prover.is_some() && first_moves(game, position, MAX_MOVES, drop);

        self.clock.deadline = first;
        if !(provable && self.narrow(job)) {
            self.clock.deadline = second;
            self.deepen(job, MAX_PLIES);
            if !job.is_proved() {
                self.clock.deadline = third;
                if mcts::is_out_of_reach(game, &self.clock, position, seed) {
                    self.clock.deadline = deadline;
                }
                self.sample(job);
            }
        }
        self.clock.deadline = deadline;

        if provable && !job.is_proved_with_move() {
            if (job.is_proved() || !self.clock.is_over()) && self.narrow(job) {
                self.complete(job, effort_before);
            }
            return;
        }
        if !job.is_proved() {
            self.deepen(job, MAX_PLIES);
        }
        if job.is_proved() && game.score(position).is_none() {
            self.clock.deadline = self.clock.part_of_time_left(0.5);
            while job.lacks_distance() && self.look_deeper(job, MAX_PLIES) {}
            self.clock.depth = None;
        }
        job.trim_line();
    }

    fn sample(&mut self, job: &mut Job<G>) {
        let Run { game, threads, scratch: memory, .. } = *self;
        let plan = Plan { goal: job.goal, threads, memory, seed: self.request.seed };
        job.proof.show(&mut self.clock);
        let sampled = mcts::search(game, &self.clock, job.proof.position, plan);
        if let Some(sampled) = sampled.filter(|_| game.fault().is_none()) {
            job.record_sample(sampled);
        }
    }

    fn effort(&self) -> u64 {
        self.prover.as_ref().map_or(0, |prover| prover.effort())
    }

    /// Runs the prover, and says whether it met the goal.
    fn narrow(&mut self, job: &mut Job<G>) -> bool {
        let Some(prover) = &mut self.prover else { return false };
        job.proof.run(prover, &mut self.clock, job.goal, UNLIMITED).is_ok()
    }

    /// Has the prover add the distance and the line to a proof.
    fn complete(&mut self, job: &mut Job<G>, effort_before: u64) {
        let Some(prover) = &mut self.prover else { return };
        let effort = (!self.request.weak).then(|| prover.effort() - effort_before);
        if let Some(effort) = effort {
            let deadline = self.clock.deadline;
            self.clock.deadline = self.clock.part_of_time_left(0.5);
            let least = DISTANCE_EFFORT >> self.distances_missed.min(6);
            let allowed = effort.saturating_mul(DISTANCE_FACTOR).max(least);
            let found = job.proof.run(prover, &mut self.clock, Goal::Value, allowed);
            self.distances_missed += u32::from(found.is_err());
            self.clock.deadline = deadline;
        }
        let Mtdf { position, bounds, .. } = job.proof;
        if self.request.first_best {
            job.line =
                first_best(self.game, prover, &self.clock, position, bounds).into_iter().collect();
        } else if job.plies == 0 {
            let mut line =
                best_line(self.game, prover, &self.clock, position, bounds, (UNLIMITED, effort));
            if line.is_empty() {
                // The move's proof is almost always in the table, so it is worth a moment's overrun.
                self.clock.unstoppable = true;
                line = best_line(
                    self.game,
                    prover,
                    &self.clock,
                    position,
                    bounds,
                    (LAST_EFFORT, None),
                );
                self.clock.unstoppable = false;
            }
            if !line.is_empty() || !job.is_proved_with_move() {
                job.line = line;
            }
        }
    }

    /// Searches one ply deeper each time, until the job is proved or meets a limit. If play can
    /// loop, no horizon may ever hold all of it, so searches for a fortress take turns with it.
    fn deepen(&mut self, job: &mut Job<G>, most: u32) {
        if most == 0 {
            let _ = self.look(job, self.request.algorithm, 0);
            return;
        }
        let (loops, start) = (self.game.may_loop(), self.clock.nodes());
        let plies = if self.request.depth.is_some() { most } else { u32::MAX };
        let (mut due, mut given_up) = (0, [0; 2]);
        while self.look_deeper(job, most.min(MAX_PLIES)) && !job.is_proved() {
            let spent = self.clock.nodes() - start;
            let is_last = job.depth == most.min(MAX_PLIES);
            if loops && (spent >= due || is_last) {
                let effort = match self.request.depth {
                    None if is_last => UNLIMITED,
                    // With no limit, nobody waits for an estimate.
                    None if self.request.time.is_none() => spent.max(FIRST_FORTRESS_EFFORT),
                    _ => (spent / 8).max(FIRST_FORTRESS_EFFORT),
                };
                if self.prove_no_win(job, plies, effort, &mut given_up).is_err() || job.is_proved()
                {
                    break;
                }
                due = 2 * (self.clock.nodes() - start);
            }
        }
        self.clock.depth = None;
    }

    /// Asks of each side whether it can force a better win than it has been shown to have.
    /// `given_up` holds the mover's and the opponent's last target that is not worth a new try.
    fn prove_no_win(
        &mut self,
        job: &mut Job<G>,
        plies: u32,
        effort: u64,
        given_up: &mut [Value; 2],
    ) -> Result<(), Stopped> {
        let Mtdf { game, position, .. } = job.proof;
        let mover = game.turn(position);
        for (attacker, given_up) in [mover, !mover].into_iter().zip(given_up) {
            let view = |bounds: Bounds| if attacker == mover { bounds } else { -bounds };
            let Bounds { lower, upper } = view(job.proof.bounds);
            let target = lower.max(0) + 1;
            if target > upper || target == *given_up {
                continue;
            }
            let looks_far = game.has_evaluation()
                && self.request.depth.is_none()
                && (FAR_FORTRESS_EFFORT..UNLIMITED).contains(&effort);
            let effort = if looks_far { effort / 2 } else { effort };
            let defend = |reach| {
                let query =
                    FortressQuery { attacker, target, plies, effort, reach, memory: self.scratch };
                fortress::defend(game, &self.clock, position, query)
            };
            let defence = match defend(0)? {
                Defence::OutOfEffort if looks_far => defend(effort / FAR_FORTRESS_CHOICES)?,
                defence => defence,
            };
            match defence {
                _ if game.fault().is_some() => return Err(Stopped),
                Defence::Holds(mv) => {
                    job.record_defence(view(Bounds::new(-INFINITY, target - 1)), mv);
                }
                Defence::NotFound => *given_up = target,
                Defence::OutOfEffort => {}
            }
        }
        Ok(())
    }

    /// Searches to the next horizon unless it is past `most`, and says whether that was done.
    fn look_deeper(&mut self, job: &mut Job<G>, most: u32) -> bool {
        let depth = job.depth + 1;
        self.clock.depth = Some(depth);
        let in_time = depth == 1 || !self.clock.is_over();
        in_time && depth <= most && self.look(job, self.request.algorithm, depth).is_ok()
    }

    /// Searches to one depth.
    fn look(&mut self, job: &mut Job<G>, algorithm: Algorithm, depth: u32) -> Result<(), Stopped> {
        let (game, clock, position) = (self.game, &self.clock, job.proof.position);
        let view = match algorithm {
            Algorithm::Tuned => self.depth_limited.search(game, clock, position, depth),
            Algorithm::AlphaBeta => Plain::new(game, clock).search(position, depth, Pruning::Deep),
            Algorithm::Negamax => Plain::new(game, clock).search(position, depth, Pruning::None),
        }?;
        if game.fault().is_some() {
            return Err(Stopped);
        }
        job.record(depth, view);
        Ok(())
    }
}
