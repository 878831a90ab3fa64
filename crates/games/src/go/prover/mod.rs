//! Proves Go by a best-first [search] for the smallest proof, which learns as it goes how to
//! [guess] that size. A line ends once a side's unconditional [life](super::life) reaches its goal, and
//! a proof's [zone] spares most of the loser's moves. The sides take turns to attack, and the one whose
//! proof looks the cheaper gets the more work. Threads share the tables, and split the defender's moves.
//!
//! Under superko the first pass takes any stored [proof] whose needs are on the path, and notes if it
//! might make a board of that path. A second, strict pass searches those doubtful proofs again, so
//! only the lines of the final proof pay for the check.
//!
//! Paths share their guesses too. But a position that is hopeless on one path may win on another, so if
//! both sides give up, they begin again with guesses for each path.

mod guess;
mod memory;
mod path;
mod proof;
mod search;
#[cfg(test)]
mod tests;
mod zone;

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use zermelo_core::{Crew, LoopProver, Notation, Player, Proved, Question, Unproved, Value};

use self::guess::MAX_COST;
use self::memory::{Place, Query, Tables};
use self::path::{Board, Step};
use self::search::{Found, Job, MAX_PLIES, Search, Worker};
use super::superko::MAX_MOVES;
use super::{GoRules, Position};
use crate::bits::Bits;

/// A round may enter so many positions, and one more for every few that the test has had.
const MIN_ROUND: u64 = 1 << 9;
const NODES_A_MORE: u64 = 8;

/// A side gets twice the work for each step by which its proof looks cheaper, up to so many steps.
const COST_STEP: i32 = 16;
const MAX_STEPS: i32 = 4;

/// A test has all threads once it has had more positions than this. The unit tests' proofs are small.
const SOLO_NODES: u64 = if cfg!(test) { 1 << 7 } else { 1 << 14 };
const BUSY_SLOTS: usize = 1 << 12;

/// Gives the positions of the game that a key holds, from the first.
type Read<B> = fn(&GoRules<B>, &[u64]) -> Vec<Position<B>>;

pub struct GoProver<B> {
    board: Board<B>,
    read: Read<B>,
    tables: Option<Tables>,
    /// One for each thread that has worked.
    workers: Mutex<Vec<Worker<B>>>,
    /// The last test, which may be taken up again.
    asked: Option<(Vec<u64>, Question)>,
    stage: Stage,
}

/// How far a test has got.
#[derive(Default)]
struct Stage {
    question: u8,
    is_strict: bool,
    is_by_path: bool,
    /// For each side as the attacker, the positions entered and the cost of the root.
    nodes: [u64; 2],
    costs: [i32; 2],
}

impl Stage {
    /// Who attacks next, unless both have given up twice.
    fn attacker(&mut self, mover: Player) -> Option<Player> {
        let debt = |&side: &Player| {
            let steps = (self.costs[side as usize] - self.costs[!side as usize]) / COST_STEP;
            self.nodes[side as usize] << steps.clamp(0, MAX_STEPS)
        };
        let hopeful = [mover, !mover].into_iter().filter(|&it| self.costs[it as usize] <= MAX_COST);
        let attacker = hopeful.min_by_key(debt);
        if attacker.is_none() && !self.is_by_path {
            (self.is_by_path, self.costs) = (true, [0; 2]);
            return Some(mover);
        }
        attacker
    }
}

impl<B: Bits> GoProver<B> {
    pub fn new(rules: GoRules<B>, superko: bool, read: Read<B>) -> GoProver<B> {
        let (board, workers) = (Board::new(rules, superko), Mutex::default());
        GoProver { board, read, tables: None, workers, asked: None, stage: Stage::default() }
    }

    /// Searches for one round, and gives the first result of any thread.
    fn search(&mut self, path: &[Step<B>], query: Query, crew: &dyn Crew) -> (Found<B>, u16) {
        let (context, side) = (crew.context(), query.attacker as usize);
        let is_shared = self.stage.nodes[side] > SOLO_NODES && context.threads > 1;
        let busy: Vec<_> =
            (0..BUSY_SLOTS * usize::from(is_shared)).map(|_| AtomicU64::new(0)).collect();
        let threads = if is_shared { context.threads as u64 } else { 1 };
        let job = Job {
            board: &self.board,
            tables: self.tables.get_or_insert_with(|| Place::<B>::tables(&context.account)),
            crew,
            query,
            is_strict: self.stage.is_strict,
            allowance: MIN_ROUND + self.stage.nodes[side] / NODES_A_MORE / threads,
            busy: &busy,
            is_over: AtomicBool::new(false),
        };
        let (result, nodes) = (Mutex::new(None), AtomicU64::new(0));
        let work = || {
            let worker = self.workers.lock().unwrap().pop();
            let mut worker = worker.unwrap_or_else(|| Worker::new(job.board, &context.account));
            let mut search = Search::new(&job, &mut worker, path);
            let found = search.run();
            if !job.is_over.swap(true, Relaxed) {
                *result.lock().unwrap() = Some(found);
            }
            nodes.fetch_add(search.nodes, Relaxed);
            self.workers.lock().unwrap().push(worker);
        };
        if is_shared {
            crew.on_each_thread(&work)
        } else {
            work()
        }
        self.stage.nodes[side] += nodes.into_inner();
        result.into_inner().unwrap().expect("some thread was the first")
    }
}

impl<B: Bits> LoopProver for GoProver<B> {
    fn test(
        &mut self,
        key: &[u64],
        question: Question,
        crew: &dyn Crew,
    ) -> Result<Proved, Unproved> {
        let positions = (self.read)(&self.board.rules, key);
        // The search knows nothing of the end that a key's length sets to a game.
        if positions.len() > MAX_MOVES - 2 * MAX_PLIES {
            return Err(Unproved::OutOfReach);
        }
        if self.asked.as_ref().is_none_or(|(old, asked)| (&old[..], *asked) != (key, question)) {
            self.asked = Some((key.to_vec(), question));
            let question = self.stage.question.wrapping_add(1);
            self.stage = Stage { question, ..Stage::default() };
        }
        let path = self.board.steps(&positions);
        let root = path[path.len() - 1].at;
        let goals: [Value; 2] = root.turn.order(question.target, 1 - question.target).into();
        let endless = if question.endless_reaches { root.turn } else { !root.turn };
        while let Some(attacker) = self.stage.attacker(root.turn) {
            let Stage { question, is_by_path, .. } = self.stage;
            let query = Query { goals, endless, attacker, question, is_by_path };
            match self.search(&path, query, crew) {
                (Found::Cost(cost), _) => self.stage.costs[attacker as usize] = cost,
                (Found::Proof(winner, proof), _) if proof.is_doubtful => {
                    (self.stage.is_strict, self.stage.costs[winner as usize]) = (true, 0);
                }
                (Found::Proof(winner, proof), best) => {
                    let (goal, score) = (goals[winner as usize], Value::from(proof.score));
                    let score = if proof.is_endless { score.min(0).max(goal) } else { score };
                    let answer = if winner == root.turn { score } else { -score };
                    return Ok(Proved { answer, best: self.board.rules.write_move(&root, best) });
                }
            }
            if !crew.report(0, 0) {
                return Err(Unproved::Paused);
            }
        }
        Err(Unproved::OutOfReach)
    }
}
