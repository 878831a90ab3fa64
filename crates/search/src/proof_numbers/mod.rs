//! Depth-first proof-number search (df-pn; Nagai, 2002) for games in which play can loop, on all
//! threads and in canonical forms. It is compiled once, and sees a game as an [`Arena`].
//!
//! The *attacker* is the side that needs the game to end, and the *defender* the one that endless play
//! suits. There is no graph-history problem, because the table holds only what is true on every path:
//!
//! - A win rests on leaves and on earlier wins, so it has no cycle.
//! - A position on the path counts as held by the defender, but what rests on that stays with the
//!   thread. It is stored once it forms a closed set, which is found as Tarjan finds strong components.
//!
//! A win that was stored for an earlier root may lead through this one, and a move to it would make no
//! progress. So the win of a later root is proved again, along the first proof, in records of its own.

mod table;
mod worker;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use zermelo_core::{
    Bounds, Crew, Key, LoopProver, Playable, Player, Proved, Question, SharedTable, Unproved,
};

use self::table::{Standing, Table};
use self::worker::{Job, Worker};
use crate::busy::Busy;
use crate::limits::{first_moves, safe_bounds};

/// A position with more moves than this is never proved.
const MAX_WIDTH: usize = 1 << 12;

/// The threads' paths may take this part of the memory, up to so many bytes each.
const PATH_PART: usize = 16;
const MAX_PATH_BYTES: usize = 32 << 20;

/// The position after a move.
pub struct Successor<'a> {
    /// The key of its canonical form.
    key: &'a [u64],
    turn: Player,
    /// What is known of its value to its mover.
    bounds: Bounds,
    /// Counts its moves.
    width: &'a dyn Fn() -> u32,
}

/// A game, as the search sees it.
pub trait Arena: Send + Sync {
    /// Who moves, and the key of the canonical form.
    fn class_of(&self, key: &[u64]) -> (Player, Vec<u64>);

    /// Shows `visit` the position after each move, and says whether those were all.
    fn visit_successors(&self, key: &[u64], visit: &mut dyn FnMut(Successor)) -> bool;

    /// The name of the move that leads to a successor.
    fn name_of_move(&self, key: &[u64], index: usize) -> String;
}

impl<G: Playable> Arena for G {
    fn class_of(&self, key: &[u64]) -> (Player, Vec<u64>) {
        let position = self.unpack(&G::Key::from_words(key));
        (self.turn(&position), self.key(&self.canonical(&position)).as_ref().to_vec())
    }

    fn visit_successors(&self, key: &[u64], visit: &mut dyn FnMut(Successor)) -> bool {
        let position = self.unpack(&G::Key::from_words(key));
        first_moves(self, &position, MAX_WIDTH, |mv| {
            let next = self.play(&position, mv);
            let width = || {
                let mut width = 0;
                first_moves(self, &next, MAX_WIDTH, |_| width += 1);
                width
            };
            let (key, bounds) = (self.key(&self.canonical(&next)), safe_bounds(self, &next));
            visit(Successor { key: key.as_ref(), turn: self.turn(&next), bounds, width: &width });
        })
    }

    fn name_of_move(&self, key: &[u64], index: usize) -> String {
        let position = self.unpack(&G::Key::from_words(key));
        let mv = self.legal_moves(&position).get(index).copied();
        mv.map(|mv| self.write_move(&position, mv)).unwrap_or_default()
    }
}

/// The prover of any game in which endless play scores 0.
pub struct ProofNumbers {
    arena: Arc<dyn Arena>,
    records: Option<SharedTable>,
    /// The canonical form of the last root, and how many roots there have been.
    root: Vec<u64>,
    roots: u64,
}

impl ProofNumbers {
    /// A prover that takes no memory until it is used.
    pub fn new(arena: Arc<dyn Arena>) -> ProofNumbers {
        ProofNumbers { arena, records: None, root: Vec::new(), roots: 0 }
    }
}

impl LoopProver for ProofNumbers {
    fn test(
        &mut self,
        key: &[u64],
        question: Question,
        crew: &dyn Crew,
    ) -> Result<Proved, Unproved> {
        let (context, (mover, class)) = (crew.context(), self.arena.class_of(key));
        let (attacker, goal) = match question.endless_reaches {
            false => (mover, question.target),
            true => (!mover, 1 - question.target),
        };
        if class != self.root {
            (self.root, self.roots) = (class, self.roots + 1);
        }
        let records = &*self.records.get_or_insert_with(|| Table::records(key.len(), context));
        let paths = (context.memory() / PATH_PART).min(MAX_PATH_BYTES * context.threads);
        let paths = context.account.lease_up_to(paths);
        let search = |table, guide| {
            let job = Job {
                arena: &*self.arena,
                table,
                guide,
                crew,
                attacker,
                goal,
                busy: (context.threads > 1).then(Busy::new),
                room: paths.bytes() / context.threads,
                is_over: AtomicBool::new(false),
            };
            let result = Mutex::new(None);
            crew.on_each_thread(&|| {
                if let Some(found) = Worker::new(&job, key.len()).run(key, &self.root, mover)
                    && !job.is_over.swap(true, Relaxed)
                {
                    *result.lock().unwrap() = Some(found);
                }
            });
            result.into_inner().unwrap().ok_or(Unproved::Paused)
        };
        let shared = Table::new(records, attacker, goal, 0);
        let (mut standing, mut best) = search(shared, None)?;
        // A win within two plies has no time to return.
        if self.roots > 1 && attacker == mover && matches!(standing, Standing::Won(3..)) {
            (standing, best) =
                search(Table::new(records, attacker, goal, self.roots), Some(shared))?;
        }
        let winner = standing.winner(attacker).ok_or(Unproved::OutOfReach)?;
        let answer = question.target - i32::from(winner != mover);
        Ok(Proved { answer, best: self.arena.name_of_move(key, best) })
    }
}
