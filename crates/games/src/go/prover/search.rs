//! One thread's best-first search for the cheapest proof that the *attacker* reaches his goal.
//!
//! The attacker tries the move of least [cost](super::guess), until that passes the next one's. The
//! defender tries the move of greatest cost, to show soon if the attacker should look elsewhere. A proof
//! for the defender is kept too, when one falls out.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use zermelo_core::{Account, Crew, Game, Player, Value, hash};

use super::guess::{Guesser, MAX_COST};
use super::memory::{Place, Query, Tables};
use super::path::{Board, Lives, Step};
use super::proof::Proof;
use crate::bits::Bits;
use crate::go::{PASS, Position};

/// No line goes further than this from the root.
pub const MAX_PLIES: usize = 120;

/// What the defender's other moves are taken to add to the cost of his best.
const BRANCHING: i32 = 16;

/// The attacker leaves a move once its cost is this much over the next one's, or has risen by so much.
const PATIENCE: i32 = 8;
const MAX_RISE: i32 = 128;

/// The clock hears of this many positions at a time. Each counts as so much work, and one more for
/// every few windows.
const BATCH: u64 = 256;
const WORK_A_POSITION: u64 = 8;
const WINDOWS_A_WORK: u32 = 4;

/// A thread puts off a defence of this cost while another is searching it.
const SHARED_COST: i32 = 32;

/// What all threads share during one round.
pub struct Job<'a, B> {
    pub board: &'a Board<B>,
    pub tables: &'a Tables,
    pub crew: &'a dyn Crew,
    pub query: Query,
    /// Whether a doubtful proof is searched again.
    pub is_strict: bool,
    /// The positions that each thread may enter.
    pub allowance: u64,
    /// The hashes of moves that threads are in. It is empty for a thread alone.
    pub busy: &'a [AtomicU64],
    pub is_over: AtomicBool,
}

/// What a thread keeps from round to round.
pub struct Worker<B> {
    guesser: Guesser,
    lives: Lives<B>,
}

impl<B: Bits> Worker<B> {
    pub fn new(board: &Board<B>, account: &Account) -> Worker<B> {
        let guesser = Guesser::new(board.rules.points.count(), account);
        Worker { guesser, lives: Lives::new(&board.rules) }
    }
}

#[derive(Clone, Copy)]
pub enum Found<B> {
    /// With its winner.
    Proof(Player, Proof<B>),
    Cost(i32),
}

/// The moves of a position that are still to be refuted, if the mover is to lose.
struct MustPlay<B> {
    points: B,
    pass: bool,
    /// Where the mover captures, once that is wanted.
    captures: Option<B>,
}

impl<B: Bits> MustPlay<B> {
    #[inline]
    fn has(&self, mv: u16) -> bool {
        if mv == PASS { self.pass } else { self.points.has(mv.into()) }
    }

    /// Takes in a refutation, and says whether it is of a move that mattered no more than a pass.
    #[inline]
    fn narrow(&mut self, board: &Board<B>, step: &Step<B>, mv: u16, proof: &Proof<B>) -> bool {
        if !proof.has_zone() {
            return false;
        }
        let relevant = proof.zone | *self.captures.get_or_insert_with(|| board.captures(step));
        let is_idle = mv == PASS || !relevant.has(mv.into());
        if is_idle {
            self.points &= relevant;
            // A pass that ends the game leaves dead stones on the board, so it may lose by less.
            self.pass &= mv != PASS && step.at.passes > 0;
        }
        is_idle
    }
}

pub struct Search<'a, B> {
    job: &'a Job<'a, B>,
    worker: &'a mut Worker<B>,
    path: Vec<Step<B>>,
    root: usize,
    /// For each position on the path, its unproved moves with their costs, and those that lose.
    open: Vec<(u16, i32)>,
    refuted: Vec<(u16, Proof<B>)>,
    is_stopped: bool,
    pub nodes: u64,
}

impl<'a, B: Bits> Search<'a, B> {
    pub fn new(job: &'a Job<'a, B>, worker: &'a mut Worker<B>, history: &[Step<B>]) -> Self {
        let (path, root) = (history.to_vec(), history.len() - 1);
        let (open, refuted) = (Vec::new(), Vec::new());
        Search { job, worker, path, root, open, refuted, is_stopped: false, nodes: 0 }
    }

    /// What is found of the root, and the mover's best move if that is a proof.
    pub fn run(&mut self) -> (Found<B>, u16) {
        let found = self.search(MAX_COST);
        self.report(self.nodes % BATCH);
        found
    }

    fn report(&self, nodes: u64) -> bool {
        let (across, down) = self.job.board.windows();
        let work = WORK_A_POSITION + u64::from(across * down / WINDOWS_A_WORK);
        self.job.crew.report(nodes, nodes * work)
    }

    #[inline(always)]
    fn step(&self) -> &Step<B> {
        &self.path[self.path.len() - 1]
    }

    /// The side that reaches its goal if the game ends now, and its score.
    fn standing(&self) -> (Player, Value) {
        let end = Position { passes: 2, ..self.step().at };
        let score = self.job.board.rules.score(&end).unwrap_or(0) as Value;
        let is_blacks = score >= self.job.query.goals[0];
        if is_blacks { (Player::First, score) } else { (Player::Second, -score) }
    }

    /// A proof that a side's living stones and their territory reach its goal.
    #[inline]
    fn by_life(&self, side: Player) -> Option<Proof<B>> {
        let (step, board) = (self.step(), self.job.board);
        let (life, rules) = (step.life(side), &board.rules);
        if !life.stones.any() || (life.hollows & step.at.ko).any() {
            return None;
        }
        let lead = 2 * life.area.count() as Value - rules.points.count() as Value;
        let score = lead - side.view(rules.komi);
        if score < self.job.query.goals[side as usize] {
            return None;
        }
        let mut proof = if step.at.passes == 1 && step.at.turn != side {
            // The opponent may end the game before the territory is cleared.
            let (_, counted) = Some(self.standing()).filter(|&(winner, _)| winner == side)?;
            Proof::scoring(score.min(counted))
        } else {
            Proof { zone: B::NONE, ..Proof::scoring(score) }
        };
        if board.superko {
            let territory = life.area & !life.stones;
            let may_recur = |earlier: &Step<B>| {
                earlier.life(side).stones & life.stones == life.stones
                    && (earlier.of(side) & territory).any()
            };
            if self.path.iter().any(may_recur) {
                return None;
            }
            proof.made.add_living(life.stones.count() + u32::from(!life.hollows.any()));
        }
        Some(proof)
    }

    /// What can be told of the last step with no search.
    fn look(&mut self) -> Found<B> {
        let (job, Position { turn, passes, .. }) = (self.job, self.step().at);
        self.nodes += 1;
        if self.nodes.is_multiple_of(BATCH) {
            self.is_stopped |=
                !self.report(BATCH) || self.nodes >= job.allowance || job.is_over.load(Relaxed);
        }
        if let Some(back) = job.board.repetition(&self.path) {
            // A move that superko forbids is as good as refuted.
            let winner = if job.board.superko { turn } else { job.query.endless };
            return Found::Proof(
                winner,
                Proof { is_endless: !job.board.superko, ..Proof::needing(back) },
            );
        }
        for side in [turn, !turn] {
            if passes < 2
                && let Some(proof) = self.by_life(side)
            {
                return Found::Proof(side, proof);
            }
        }
        if passes > 0
            && let (winner, score) = self.standing()
            && (passes == 2 || winner == turn)
        {
            return Found::Proof(winner, Proof::scoring(score));
        }

        let (place, attacker) = (Place::of(job.board, &self.path), job.query.attacker);
        let (mut known, patterns) =
            (place.recall(job.tables, &job.query), place.of_patterns(attacker));
        if known.proof.as_ref().is_none_or(|(_, proof)| proof.is_doubtful) {
            patterns.match_patterns(job.tables, &job.query, &mut known);
        }
        match (known.proof, known.cost) {
            (Some((winner, proof)), _) if !(job.is_strict && proof.is_doubtful) => {
                Found::Proof(winner, proof)
            }
            (_, Some(cost)) => Found::Cost(cost.into()),
            (Some((winner, _)), None) if winner == attacker => Found::Cost(0),
            _ => {
                let step = &self.path[self.path.len() - 1];
                let guess =
                    self.worker.guesser.guess(job.board, step, (attacker, patterns.symmetry));
                Found::Cost((guess as i32).clamp(0, MAX_COST / 2))
            }
        }
    }

    /// Looks at a move, and if there is a `bound` searches it. A proof that it wins is made one for the
    /// position before it, but for the needs.
    fn enter(&mut self, mv: u16, bound: Option<i32>) -> Found<B> {
        let (board, turn) = (self.job.board, self.step().at.turn);
        board.play(&mut self.path, mv, &mut self.worker.lives);
        let mut found = self.look();
        if let (Found::Cost(_), Some(bound)) = (&found, bound) {
            found = self.search(bound).0;
        }
        if let Found::Proof(winner, proof) = &mut found
            && *winner == turn
            && let [earlier @ .., after] = &self.path[..]
        {
            let may_recur = |step: &Step<B>| step.of(turn) == after.of(turn);
            if mv == PASS || board.superko && proof.has_zone() && earlier.iter().any(may_recur) {
                proof.zone = !B::NONE;
            } else if proof.has_zone() {
                let before = &earlier[earlier.len() - 1];
                proof.zone = board.zone_of_win(before, after, B::cell(mv.into()), proof.zone);
            }
            if mv != PASS && board.superko {
                proof.made.add(after, turn, proof.has_zone());
            }
        }
        self.path.pop();
        found
    }

    /// Searches the last step until it is proved or its cost is over `bound`, and remembers that.
    fn search(&mut self, bound: i32) -> (Found<B>, u16) {
        if self.path.len() - 1 - self.root == MAX_PLIES {
            return (Found::Cost(bound + 1), PASS);
        }
        let (job, before, firsts) = (self.job, self.nodes, (self.open.len(), self.refuted.len()));
        let (mut found, best) = self.try_moves(bound, firsts);
        self.open.truncate(firsts.0);
        self.refuted.truncate(firsts.1);

        let (place, effort) = (Place::of(job.board, &self.path), self.nodes - before);
        let (step, attacker) = (&self.path[self.path.len() - 1], job.query.attacker);
        let patterns = place.of_patterns(attacker);
        let lesson = match &mut found {
            Found::Cost(cost) => {
                place.store_guess(job.tables, &job.query, *cost as i16, effort);
                (*cost, true)
            }
            Found::Proof(winner, proof) => {
                proof.back_up();
                let is_stored = place.store_proof(job.tables, *winner, proof, effort);
                if *winner != attacker {
                    (MAX_COST, true)
                } else {
                    if !is_stored {
                        place.store_guess(job.tables, &job.query, 0, effort);
                    } else if proof.has_zone() && !step.at.ko.any() {
                        patterns.store_pattern(job.tables, attacker, proof, effort);
                    }
                    (proof.cost.into(), false)
                }
            }
        };
        self.worker.guesser.learn(job.board, step, (attacker, patterns.symmetry), lesson);
        (found, best)
    }

    /// The moves of the last step go on the two lists, from the `firsts`.
    fn try_moves(&mut self, bound: i32, firsts: (usize, usize)) -> (Found<B>, u16) {
        let (board, at) = (self.job.board, self.step().at);
        let (is_root, playable) = (self.path.len() - 1 == self.root, board.rules.playable(&at));
        let mut must = MustPlay { points: playable & !at.ko, pass: true, captures: None };
        // Any move might keep a game that is already won. A pass or these bring its end nearer.
        if is_root && self.by_life(at.turn).is_some() {
            must.points &= self.step().life(at.turn).area;
        }
        let is_better = |new: &Proof<B>, old: &Proof<B>| match is_root {
            true => (new.is_doubtful, new.cost) < (old.is_doubtful, old.cost),
            false => new.rank() < old.rank(),
        };
        let mut win = None;
        for mv in [PASS].into_iter().chain(must.points.cells().map(|point| point as u16)) {
            if !must.has(mv) {
                continue;
            }
            match self.enter(mv, None) {
                Found::Cost(cost) => self.open.push((mv, cost)),
                Found::Proof(winner, proof) if winner != at.turn => {
                    self.refute(&mut must, mv, proof)
                }
                Found::Proof(_, proof) => {
                    if win.as_ref().is_none_or(|(old, _)| is_better(&proof, old)) {
                        win = Some((proof, mv));
                    }
                }
            }
        }
        if let Some((proof, mv)) = win {
            return (Found::Proof(at.turn, proof), mv);
        }

        loop {
            for index in (firsts.0..self.open.len()).rev() {
                if !must.has(self.open[index].0) {
                    self.open.swap_remove(index);
                }
            }
            if self.open.len() == firsts.0 {
                return self.loss(firsts.1, must.captures, board.rules.empty(&at) & !playable);
            }
            let (index, cost, limit) = self.choose(firsts.0, bound);
            if cost > bound || self.is_stopped {
                return (Found::Cost(cost.min(MAX_COST + 1)), PASS);
            }
            let (index, slot) = self.share(firsts.0, index);
            let mv = self.open[index].0;
            let found = self.enter(mv, Some(limit));
            slot.inspect(|slot| slot.store(0, Relaxed));
            match found {
                Found::Cost(cost) => self.open[index].1 = cost,
                Found::Proof(winner, _) if winner == at.turn => return (found, mv),
                Found::Proof(_, proof) => {
                    self.open.swap_remove(index);
                    self.refute(&mut must, mv, proof);
                }
            }
        }
    }

    #[inline]
    fn refute(&mut self, must: &mut MustPlay<B>, mv: u16, proof: Proof<B>) {
        must.narrow(self.job.board, self.step(), mv, &proof);
        self.refuted.push((mv, proof));
    }

    /// The open move to search, the cost of the position, and the bound for that move.
    #[inline]
    fn choose(&self, first: usize, bound: i32) -> (usize, i32, i32) {
        let cost = |&index: &usize| self.open[index].1;
        let indices = first..self.open.len();
        if self.step().at.turn != self.job.query.attacker {
            let index = indices.max_by_key(cost).unwrap_or(first);
            return (index, cost(&index) + BRANCHING, bound - BRANCHING);
        }
        let index = indices.clone().min_by_key(cost).unwrap_or(first);
        let next = indices.filter(|&other| other != index).map(|other| cost(&other) + PATIENCE);
        (index, cost(&index), next.fold(bound.min(cost(&index) + MAX_RISE), i32::min))
    }

    /// The costliest defence that no other thread is in, with the mark that this one is; or else the
    /// `chosen` move.
    fn share(&self, first: usize, chosen: usize) -> (usize, Option<&'a AtomicU64>) {
        let job = self.job;
        let is_small = self.open[chosen].1 < SHARED_COST;
        if job.busy.is_empty() || self.step().at.turn == job.query.attacker || is_small {
            return (chosen, None);
        }
        let position = hash(job.board.key(self.step(), 0).as_ref());
        let marks = (first..self.open.len()).map(|index| {
            let mark = hash(&[position, self.open[index].0.into()]);
            (index, mark, &job.busy[mark as usize % job.busy.len()])
        });
        let free = marks.filter(|(_, mark, slot)| slot.load(Relaxed) != *mark);
        free.max_by_key(|&(index, ..)| self.open[index].1).map_or(
            (chosen, None),
            |(index, mark, slot)| {
                slot.store(mark, Relaxed);
                (index, Some(slot))
            },
        )
    }

    /// The proof that the mover loses, from as few of the refutations as will do, and the move that
    /// resists longest.
    fn loss(&mut self, first: usize, captures: Option<B>, suicides: B) -> (Found<B>, u16) {
        let (board, step) = (self.job.board, &self.path[self.path.len() - 1]);
        let refuted = &mut self.refuted[first..];
        let mut must = MustPlay { points: board.rules.empty(&step.at), pass: true, captures };
        let mut whole = Proof::empty();
        refuted.sort_by_key(|(_, proof)| proof.rank());
        for (mv, proof) in &*refuted {
            let before = (must.points, must.pass);
            if must.narrow(board, step, *mv, proof) && before != (must.points, must.pass) {
                whole.merge(proof);
            }
        }
        refuted.iter().filter(|(mv, _)| must.has(*mv)).for_each(|(_, proof)| whole.merge(proof));
        if whole.has_zone() {
            whole.zone = board.zone_of_loss(step, whole.zone, suicides & must.points);
        }
        whole.cost += 1;
        // A stone that superko forbids has no cost, so the pass, which is always legal, wins the tie.
        let longest = refuted.iter().max_by_key(|&&(mv, proof)| (proof.cost, mv == PASS));
        (Found::Proof(!step.at.turn, whole), longest.map_or(PASS, |&(mv, _)| mv))
    }
}
