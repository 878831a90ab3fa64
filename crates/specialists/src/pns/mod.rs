//! Depth-first proof-number search with relevance zones, for the outcome of a game in which each move
//! places a stone, and a stone never harms its owner.
//!
//! A proof has a *zone*: the empty cells where a stone of the loser's might spoil it. So when one move is
//! refuted, so is every move outside that zone. Where a proof holds even if the loser has all the cells
//! outside, it is kept as a pattern too, and serves positions that the table would take for new.
//!
//! The move with the least proof number is followed, with a bias towards those that the game thinks
//! promising. It is followed for a part of the work that it has had so far, which does what the
//! thresholds of df-pn do with the 1+ε trick.

pub mod floats;
mod node;
mod proofs;
mod search;
mod table;
#[cfg(test)]
pub mod testing;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::sync::{Mutex, RwLock};

use zermelo_core::simd::Simd;
use zermelo_core::{Context, Lease, Outline, Player, Stones, Value};
use zermelo_games::shared::Bits;
use zermelo_search::{Halt, SearchClock, Specialist, on_threads};

use crate::spread::Spread;
pub use node::{Position, Survey, cover};
use proofs::Proofs;
use search::{Search, Worker};
use table::Table;

/// With more stones than this, positions are too seldom images of each other to be worth turning.
const SYMMETRIC_STONES: u32 = 10;

/// A test that takes less work than this is over before more threads would help.
const SOLO_WORK: u64 = 1 << 16;

const BUSY_SLOTS: usize = 4096;

/// What a game knows.
pub trait Tactics: Send + Sync + 'static {
    type Set: Bits;
    /// One thread's working space.
    type Scratch: Default + Send;

    /// The most that such a space takes.
    const SCRATCH_BYTES: usize;
    /// Whether a proof holds even if the loser has every cell outside its zone.
    const HAS_PATTERNS: bool = false;

    fn cells(&self) -> Self::Set;

    /// The bit of one of the outline's cells.
    fn bit(&self, cell: u32) -> u32 {
        cell
    }

    /// What it costs to examine a position, in the units of the clock.
    fn work(&self) -> u64;

    /// The question whether `maker` wins with some stones, if it can be asked.
    fn question(&self, stones: &Stones, maker: Player) -> Option<Position<Self::Set>>;

    /// A position with the same winner, and the cells that each player needs to be sure of its new stones.
    fn fill(&self, at: Position<Self::Set>) -> (Position<Self::Set>, [Self::Set; 2]) {
        (at, [Self::Set::NONE; 2])
    }

    /// Gives the winner and the zone, or else completes the survey.
    fn examine(
        &self,
        at: &Position<Self::Set>,
        scratch: &mut Self::Scratch,
        survey: &mut Survey<Self::Set>,
    ) -> Option<(Player, Self::Set)>;

    /// The zone of a loss, given that of its threats, and the moves that only the survey ruled out.
    fn zone_of_loss(
        &self,
        at: &Position<Self::Set>,
        zone: Self::Set,
        unwanted: Self::Set,
    ) -> Self::Set;

    /// The winner's stones that a proof needs, and as much of its zone.
    fn pattern(
        &self,
        at: &Position<Self::Set>,
        winner: Player,
        zone: Self::Set,
    ) -> (Self::Set, Self::Set) {
        (at.of(winner), zone)
    }
}

/// The widest instructions that may be used.
#[derive(Clone, Copy)]
pub struct Isa(#[cfg(target_arch = "x86_64")] Option<zermelo_core::simd::Avx2>);

impl Isa {
    pub fn new(_context: &Context) -> Isa {
        Isa(
            #[cfg(target_arch = "x86_64")]
            zermelo_core::simd::Avx2::detect().filter(|_| _context.simd),
        )
    }

    /// See [`Simd::run`].
    #[inline(always)]
    pub fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.0 {
            return avx2.run(body);
        }
        zermelo_core::simd::Scalar.run(body)
    }
}

/// What the threads share.
struct Shared<G: Tactics> {
    game: G,
    isa: Isa,
    symmetries: Vec<Spread<G::Set>>,
    table: Table<G::Set>,
    proofs: RwLock<Proofs<G::Set>>,
    /// How many threads are below a position, by part of its hash.
    busy: Vec<AtomicU8>,
}

impl<G: Tactics> Shared<G> {
    fn busy(&self, at: &Position<G::Set>) -> &AtomicU8 {
        &self.busy[at.hash() as usize % BUSY_SLOTS]
    }

    /// The symmetries that are worth trying on a position.
    fn symmetries_for(&self, at: &Position<G::Set>) -> &[Spread<G::Set>] {
        if at.taken().count() <= SYMMETRIC_STONES { &self.symmetries } else { &[] }
    }

    /// Those that leave it as it is.
    fn symmetries_of(&self, at: &Position<G::Set>) -> impl Iterator<Item = &Spread<G::Set>> {
        let keeps =
            |symmetry: &&Spread<G::Set>| at.stones.iter().all(|&set| symmetry.of(set) == set);
        self.symmetries_for(at).iter().filter(keeps)
    }
}

/// The limits of one test.
struct Test<'a> {
    clock: &'a SearchClock,
    budget: u64,
    spent: AtomicU64,
    is_over: AtomicBool,
    is_shared: bool,
}

impl Test<'_> {
    /// Counts positions and work, and says whether to go on.
    fn spend(&self, entered: u64, work: u64) -> bool {
        self.clock.count(entered);
        self.clock.spend(work);
        if self.spent.fetch_add(work, Relaxed) + work >= self.budget || self.clock.check().is_err()
        {
            self.is_over.store(true, Relaxed);
        }
        !self.is_over.load(Relaxed)
    }
}

/// Answers tests of the outcome, and leaves the rest to another specialist or to the game.
pub struct Pns<G: Tactics> {
    shared: Shared<G>,
    /// One for each thread that has been needed.
    workers: Vec<Worker<G>>,
    threads: usize,
    _workers: Lease,
    distances: Option<Box<dyn Specialist>>,
}

impl<G: Tactics> Pns<G> {
    const WORKER_BYTES: usize = G::SCRATCH_BYTES + (64 << 10);

    pub fn new(
        game: G,
        outline: &Outline,
        distances: Option<Box<dyn Specialist>>,
        context: &Context,
        memory: usize,
    ) -> Self {
        let threads = context.threads.min(memory / 2 / Self::WORKER_BYTES).max(1);
        let memory = memory.saturating_sub(threads * Self::WORKER_BYTES);
        let patterns =
            if G::HAS_PATTERNS { (memory / 4).min(Proofs::<G::Set>::MAX_BYTES) } else { 0 };
        let spread = |images: &Vec<u32>| {
            let mut sets = vec![G::Set::NONE; G::Set::WIDTH as usize];
            for (cell, &image) in (0..).zip(images) {
                sets[game.bit(cell) as usize] = G::Set::cell(game.bit(image));
            }
            Spread::new(&sets)
        };
        let symmetries = outline.symmetries.iter().map(spread).collect();
        let shared = Shared {
            game,
            isa: Isa::new(context),
            symmetries,
            table: Table::new(context, memory - patterns),
            proofs: RwLock::new(Proofs::new(context, patterns)),
            busy: (0..BUSY_SLOTS).map(|_| AtomicU8::new(0)).collect(),
        };
        let _workers = context.account.lease_up_to(threads * Self::WORKER_BYTES);
        Pns { shared, workers: Vec::new(), threads, _workers, distances }
    }

    /// Works until the bounds answer the test. The first question is whether the mover wins, and the
    /// second whether the opponent does. Either may be the quicker way to the answer.
    fn work(
        shared: &Shared<G>,
        test: &Test,
        worker: &mut Worker<G>,
        questions: [Position<G::Set>; 2],
        target: Value,
    ) -> Option<Value> {
        let (mut search, mover) = (Search::new(shared, test, worker), questions[0].turn);
        let mut nodes = questions.map(|at| shared.table.get(&at));
        loop {
            let [wins, survives] = nodes.map(|node| node?.winner.map(|winner| winner == mover));
            match (wins, survives, target) {
                (Some(true), _, _) => return Some(1),
                (_, Some(false), _) => return Some(-1),
                (Some(false), _, 1) | (_, Some(true), 0) => return Some(0),
                _ if test.is_over.load(Relaxed) => return None,
                _ => {}
            }
            let asked = usize::from(target == 0);
            let which = match nodes {
                _ if questions[0] == questions[1] || wins.is_some() || survives.is_some() => asked,
                // The numbers may mislead, so neither question is starved.
                [Some(first), Some(second)]
                    if first.work.max(second.work)
                        > first.work.min(second.work).saturating_add(32).saturating_mul(16) =>
                {
                    usize::from(first.work > second.work)
                }
                [Some(first), Some(second)] => usize::from(second.loss < first.win),
                [first, _] => usize::from(first.is_some()),
            };
            let node = search.advance(questions[which], nodes[which].map_or(0, |node| node.work));
            for (question, known) in questions.iter().zip(&mut nodes) {
                *known = if *question == node.at {
                    Some(node)
                } else {
                    shared.table.get(question).or(*known)
                };
            }
        }
    }
}

impl<G: Tactics> Specialist for Pns<G> {
    fn make_room(&mut self) {
        self.distances.iter_mut().for_each(|other| other.make_room());
        self.shared.table.age();
    }

    fn uses_proof_numbers(&self) -> bool {
        true
    }

    fn first_guess(&mut self, _stones: &Stones, _clock: &SearchClock) -> Option<Value> {
        None
    }

    fn test(
        &mut self,
        stones: &Stones,
        target: Value,
        budget: u64,
        clock: &SearchClock,
    ) -> Option<Result<Value, Halt>> {
        if !(0..=1).contains(&target) {
            return self.distances.as_mut()?.test(stones, target, budget, clock);
        }
        let shared = &self.shared;
        let question = |maker| Some(shared.game.fill(shared.game.question(stones, maker)?).0);
        let (questions, mut spent) = ([question(stones.turn)?, question(!stones.turn)?], 0);
        let alone = if self.threads > 1 { budget.min(SOLO_WORK) } else { budget };
        for (threads, until) in [(1, alone), (self.threads, budget)] {
            self.workers.resize_with(threads.max(self.workers.len()), Worker::new);
            let (is_over, is_shared) = (AtomicBool::new(until == 0), threads > 1);
            let test = Test { clock, budget: until, spent: spent.into(), is_over, is_shared };
            let (workers, answer) = (Mutex::new(self.workers.iter_mut()), Mutex::new(None));
            on_threads(threads, &|| {
                let worker = workers.lock().unwrap().next().expect("each thread has a worker");
                if let Some(found) = Self::work(shared, &test, worker, questions, target) {
                    *answer.lock().unwrap() = Some(found);
                    test.is_over.store(true, Relaxed);
                }
            });
            spent = test.spent.into_inner();
            if let Some(answer) = answer.into_inner().unwrap() {
                return Some(Ok(answer));
            } else if clock.check().is_err() {
                return Some(Err(Halt::Stopped));
            } else if spent >= budget {
                break;
            }
        }
        Some(Err(Halt::Paused))
    }
}
