//! One thread's search.
//!
//! Sums of proof numbers count a position once for each way to it, which in a cycle has no end. So
//! these are weak proof numbers (Ueda and others, 2008): the greatest, and 1 for each of the rest.
//! Limits grow by Pawlewicz and Lew's 1 + ε, and threads avoid each other as in Kaneko's search.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;
use zermelo_core::{Crew, Player, Value};

use super::table::{Standing, Table};
use super::{Arena, Successor};
use crate::busy::Busy;
use crate::limits::MAX_PLIES;

/// The proof number of a move that is tried only if the others fail.
const PUT_OFF: u32 = 1 << 12;

/// No number is greater. A position that can't be searched has it for both.
const HOPELESS: u32 = 1 << 30;

/// A move is searched until it looks worse than the next best by one of this many parts.
const EPSILON_PARTS: u32 = 4;

/// Each move is made, put in canonical form, looked up and perhaps counted.
const WORK_A_MOVE: u64 = 8;

/// The clock hears of this much work at a time.
const BATCH: u64 = 1 << 12;

/// A path may always take this many bytes.
const MIN_ROOM: usize = 64 << 10;

/// What all threads share.
pub struct Job<'a> {
    pub arena: &'a dyn Arena,
    pub table: Table<'a>,
    /// Has a win whose moves are tried first.
    pub guide: Option<Table<'a>>,
    pub crew: &'a dyn Crew,
    pub attacker: Player,
    /// The value that the attacker needs.
    pub goal: Value,
    pub busy: Option<Busy>,
    /// The bytes that each thread may take.
    pub room: usize,
    pub is_over: AtomicBool,
}

#[derive(Clone, Copy)]
struct Child {
    hash: u64,
    standing: Standing,
    is_attacking: bool,
}

/// The positions on the path, and between them those that are held if an earlier one is.
#[derive(Default)]
struct Stack {
    keys: Vec<u64>,
    hashes: Vec<u64>,
    places: HashTable<u32>,
}

impl Stack {
    fn key(&self, place: u32, words: usize) -> &[u64] {
        &self.keys[place as usize * words..][..words]
    }

    #[inline]
    fn find(&self, key: &[u64], hash: u64) -> Option<u32> {
        self.places.find(hash, |&place| self.key(place, key.len()) == key).copied()
    }

    fn push(&mut self, key: &[u64], hash: u64) -> u32 {
        let place = self.hashes.len() as u32;
        self.keys.extend_from_slice(key);
        self.hashes.push(hash);
        self.places.insert_unique(hash, place, |&place| self.hashes[place as usize]);
        place
    }

    fn truncate(&mut self, length: u32, words: usize) {
        for (place, hash) in (length..).zip(self.hashes.drain(length as usize..)) {
            if let Ok(entry) = self.places.find_entry(hash, |&other| other == place) {
                entry.remove();
            }
        }
        self.keys.truncate(length as usize * words);
    }
}

/// What a position's children show.
struct Summary {
    standing: Standing,
    /// The child that decides it, or else the one to search, and the limits for that.
    child: usize,
    limits: [u32; 2],
}

pub struct Worker<'a> {
    job: &'a Job<'a>,
    /// The length of a key.
    words: usize,
    /// The children of each position on the path, and their keys.
    children: Vec<Child>,
    keys: Vec<u64>,
    stack: Stack,
    /// The places of the path on the stack.
    path: Vec<u32>,
    /// The path is left back to this length, where another thread has proved a position on it.
    keep: usize,
    nodes: u64,
    reported: u64,
    unreported_work: u64,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job<'a>, words: usize) -> Worker<'a> {
        Worker {
            job,
            words,
            children: Vec::new(),
            keys: Vec::new(),
            stack: Stack::default(),
            path: Vec::new(),
            keep: usize::MAX,
            nodes: 0,
            reported: 0,
            unreported_work: 0,
        }
    }

    /// The standing of the root and the number of its best move, unless the search is stopped.
    pub fn run(mut self, key: &[u64], class: &[u64], mover: Player) -> Option<(Standing, usize)> {
        // The root is taken as it was given, so that its move is not that of a mirror image.
        let place = self.stack.push(class, self.job.table.hash(class));
        let found = self.search(Some(key), place, mover == self.job.attacker, [u32::MAX; 2]);
        self.report();
        found
    }

    fn report(&mut self) -> bool {
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.job.crew.report(nodes, std::mem::take(&mut self.unreported_work))
    }

    fn proved(&self, key: &[u64], hash: u64) -> Option<Standing> {
        self.job.table.find(key, hash).filter(|standing| !matches!(standing, Standing::Open(_)))
    }

    /// Counts work, and fails if the search must stop.
    fn spend(&mut self, work: u64) -> Option<()> {
        self.unreported_work += work;
        if self.unreported_work < BATCH {
            return Some(());
        }
        if self.job.busy.is_some() {
            let is_proved = |&place: &u32| {
                self.proved(self.stack.key(place, self.words), self.stack.hashes[place as usize])
                    .is_some()
            };
            let proved = self.path.iter().skip(1).position(is_proved);
            self.keep = proved.map_or(usize::MAX, |ply| ply + 1);
        }
        (self.report() && !self.job.is_over.load(Relaxed)).then_some(())
    }

    /// Whether so many positions would take over half of the room, in lists that double as they grow.
    fn is_too_many(&self, positions: usize) -> bool {
        4 * positions * (8 * self.words + size_of::<Child>()) > self.job.room.max(MIN_ROOM)
    }

    /// Searches the position at the top of the stack until it is proved, or a number reaches its limit.
    fn search(
        &mut self,
        image: Option<&[u64]>,
        place: u32,
        is_attacking: bool,
        limits: [u32; 2],
    ) -> Option<(Standing, usize)> {
        let (job, words, first, nodes) = (self.job, self.words, self.children.len(), self.nodes);
        let hash = self.stack.hashes[place as usize];
        let _claim = job.busy.as_ref().map(|busy| busy.claim(hash));
        let can_go_on = self.path.len() < MAX_PLIES as usize
            && !self.is_too_many(first)
            && self.list_children(image, place);
        if image.is_some() && is_attacking {
            self.put_off_longer_wins(place, first);
        }
        if let Some(guide) = job.guide.as_ref().filter(|_| is_attacking) {
            self.follow(guide, first);
        }
        self.path.push(place);
        self.spend(1 + WORK_A_MOVE * (self.children.len() - first) as u64)?;

        let mut numbers = [HOPELESS; 2];
        let (standing, best) = loop {
            if !can_go_on {
                break (Standing::Open(numbers), first);
            }
            let summary = self.summarise(first, is_attacking, limits);
            let Standing::Open(now) = summary.standing else {
                break (summary.standing, summary.child);
            };
            numbers = now;
            let is_spent = now[0] >= limits[0] || now[1] >= limits[1] || now == [HOPELESS; 2];
            if is_spent || self.path.len() > self.keep {
                break (summary.standing, summary.child);
            }
            self.keep = usize::MAX;
            self.children[summary.child].standing = self.enter(summary.child, summary.limits)?;
            self.spend(1 + (self.children.len() - first) as u64 / 8)?;
        };
        self.path.pop();
        self.children.truncate(first);
        self.keys.truncate(first * words);

        let effort = self.nodes - nodes;
        let store = |place: u32, standing| {
            let hash = self.stack.hashes[place as usize];
            job.table.store(self.stack.key(place, words), hash, standing, effort);
        };
        let standing = match standing {
            Standing::Held(earliest) if earliest < place => {
                if !self.is_too_many(self.stack.hashes.len()) {
                    return Some((standing, best - first));
                }
                standing
            }
            Standing::Held(_) => {
                (place..self.stack.hashes.len() as u32).for_each(|it| store(it, Standing::SAFE));
                Standing::SAFE
            }
            _ => {
                store(place, standing);
                standing
            }
        };
        self.stack.truncate(place, words);
        Some((standing, best - first))
    }

    /// A root that was proved before had a child that is won sooner, which the table may have lost.
    /// The others may be won by a way back through the root, so that child is looked for first.
    fn put_off_longer_wins(&mut self, root: u32, first: usize) {
        let (key, hash) = (self.stack.key(root, self.words), self.stack.hashes[root as usize]);
        let Some(Standing::Won(height)) = self.proved(key, hash) else { return };
        for child in &mut self.children[first..] {
            if matches!(child.standing, Standing::Won(plies) if plies >= height) {
                child.standing = Standing::Open([PUT_OFF, 1]);
            }
        }
    }

    /// Puts off all the children but the one that `guide` wins soonest.
    fn follow(&mut self, guide: &Table, first: usize) {
        let height = |index: usize| {
            let key = &self.keys[index * self.words..][..self.words];
            let is_open = !matches!(self.children[index].standing, Standing::Held(_));
            match guide.find(key, guide.hash(key)) {
                Some(Standing::Won(plies)) if is_open => Some((plies, index)),
                _ => None,
            }
        };
        let Some((_, soonest)) = (first..self.children.len()).filter_map(height).min() else {
            return;
        };
        for (index, child) in self.children.iter_mut().enumerate().skip(first) {
            if let Standing::Open([proof, _]) = &mut child.standing
                && index != soonest
            {
                *proof = PUT_OFF.max(*proof);
            }
        }
    }

    fn enter(&mut self, index: usize, limits: [u32; 2]) -> Option<Standing> {
        let Child { hash, is_attacking, .. } = self.children[index];
        let key = &self.keys[index * self.words..][..self.words];
        let known =
            self.proved(key, hash).or_else(|| self.stack.find(key, hash).map(Standing::Held));
        if known.is_some() {
            return known;
        }
        let place = self.stack.push(key, hash);
        Some(self.search(None, place, is_attacking, limits)?.0)
    }

    /// Lists the children of the position at a place, or of this image of it. It says whether they
    /// are all there.
    fn list_children(&mut self, image: Option<&[u64]>, place: u32) -> bool {
        let (job, first) = (self.job, self.children.len());
        let mut list = |Successor { key, turn, bounds, width }: Successor| {
            let (hash, is_attacking) = (job.table.hash(key), turn == job.attacker);
            let standing = match if is_attacking { bounds } else { -bounds }.answer(job.goal) {
                Some(value) if value >= job.goal => Standing::Won(0),
                Some(_) => Standing::SAFE,
                None => match (job.table.find(key, hash), self.stack.find(key, hash)) {
                    (None | Some(Standing::Open(_)), Some(place)) => Standing::Held(place),
                    // No win may rest on the root's own.
                    (Some(Standing::Won(_)), Some(0)) => Standing::Held(0),
                    (Some(standing), _) => standing,
                    // The side to move needs one good move, and the other an answer to each.
                    (None, None) if is_attacking => Standing::Open([1, width().max(1)]),
                    (None, None) => Standing::Open([width().max(1), 1]),
                },
            };
            self.keys.extend_from_slice(key);
            self.children.push(Child { hash, standing, is_attacking });
        };
        let key = image.unwrap_or(self.stack.key(place, self.words));
        let is_complete = job.arena.visit_successors(key, &mut list);
        self.nodes += (self.children.len() - first) as u64;
        // Only a game that has just failed has no move here.
        is_complete && self.children.len() > first
    }

    fn summarise(&self, first: usize, is_attacking: bool, limits: [u32; 2]) -> Summary {
        // The mover needs the least of its own numbers, and the opponent all of the others.
        let (own, other) = if is_attacking { (0, 1) } else { (1, 0) };
        let (mut open, mut least, mut greatest) = (0, HOPELESS, 0);
        let (mut choice, mut runner_up) = ((u32::MAX, first), u32::MAX);
        let (mut soonest, mut latest) = ((u32::MAX, first), (0, first));
        let (mut firmest, mut earliest) = (None, u32::MAX);
        for (index, child) in self.children.iter().enumerate().skip(first) {
            match child.standing {
                Standing::Won(plies) => {
                    (soonest, latest) = (soonest.min((plies, index)), latest.max((plies, index)));
                }
                Standing::Held(place) => {
                    (firmest, earliest) = (firmest.max(Some((place, index))), earliest.min(place));
                }
                Standing::Open(numbers) => {
                    (open, least) = (open + 1, least.min(numbers[own]));
                    greatest = greatest.max(numbers[other]);
                    let is_busy = self.job.busy.as_ref().is_some_and(|it| it.contains(child.hash));
                    let cost = match numbers[own] {
                        number if number >= limits[own] => u32::MAX,
                        number if is_busy => 2 * number + 1,
                        number => number,
                    };
                    runner_up = runner_up.min(cost.max(choice.0));
                    choice = choice.min((cost, index));
                }
            }
        }
        let proved = |standing, child| Summary { standing, child, limits };
        match (is_attacking, firmest) {
            (true, _) if soonest.0 < u32::MAX => proved(Standing::Won(soonest.0 + 1), soonest.1),
            (true, _) if open == 0 => proved(Standing::Held(earliest), first),
            (false, Some((place, index))) => proved(Standing::Held(place), index),
            (false, None) if open == 0 => proved(Standing::Won(latest.0 + 1), latest.1),
            _ => {
                let (mut numbers, mut next) = ([0; 2], [0; 2]);
                (numbers[own], numbers[other]) = (least, (greatest + open - 1).min(HOPELESS));
                next[own] =
                    limits[own].min(runner_up.saturating_add(1 + runner_up / EPSILON_PARTS));
                next[other] = limits[other].saturating_sub(open - 1);
                Summary { standing: Standing::Open(numbers), child: choice.1, limits: next }
            }
        }
    }
}
