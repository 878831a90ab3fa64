//! Proves that one side can't force a win, where the defence may be to play for ever.
//!
//! A *fortress* is a set of positions that the attacker can't leave and the defender need not,
//! with no leaf that the attacker wants. Every position met is taken to be in it until it *falls*:
//! the attacker's when any move leads to a fallen position, the defender's when all do. What
//! stands when nothing is left to examine is the proof. This is the local fixed-point method of
//! Liu and Smolka (1998). No result depends on the path to a position, so repetition needs no rule.
//!
//! The defender tries one move at a time, so a fortress can be far smaller than the network. It
//! stays small if those moves lead back into it or to a leaf, so they are chosen by looking ahead.

use std::collections::VecDeque;

use hashbrown::HashTable;
use zermelo_core::{INFINITY, Player, Value, hash};

use crate::clock::{SearchClock, Stopped};
use crate::defence_ordering::{self, DefenceOrdering};
use crate::depth_limited::MAX_DEFENCE_WIDTH;
use crate::limits::MAX_MOVES;
use crate::stack::{Listed, SearchStack};

/// The question, and what it may cost.
#[derive(Clone, Copy)]
pub struct FortressQuery {
    /// The side that tries to win.
    pub attacker: Player,
    /// The value that the attacker needs, at least 1.
    pub target: Value,
    /// A position this many plies from the root falls unless its static bounds hold it.
    pub plies: u32,
    /// The positions that may be entered.
    pub effort: u64,
    /// About how many of them each choice of a defence may take. With 0 it looks two plies ahead.
    pub reach: u64,
}

/// What a search for a fortress found.
pub enum Defence {
    /// The attacker can't reach the target. If the defender is to move, this move holds.
    Holds(Option<String>),
    /// No more effort would find a fortress within these plies and this memory.
    NotFound,
    /// More effort might find one.
    OutOfEffort,
}

/// Each move is put in canonical form and looked up, which costs more than one of a search.
const WORK_A_MOVE: u64 = 2;

/// What a position takes in the hash table and the queue, at most.
const INDEX_BYTES: usize = 16;

const ROOT: u32 = 0;
const NO_WATCH: u32 = u32::MAX;

struct Node {
    plies: u32,
    attacking: bool,
    state: State,
    /// The head of the list of those that rely on this position.
    watch: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    /// It left the queue unexamined, since all that relied on it had fallen.
    Dormant,
    Examined,
    Fallen,
}

struct Watch {
    parent: u32,
    next: u32,
}

/// What is known of a position that a move leads to.
#[derive(Clone, Copy)]
enum Standing {
    Safe,
    Met(u32),
    /// Its key starts here among the `fresh` words, and this side moves in it.
    New(usize, Player),
    Fallen,
}

/// The position that is being examined is the first of the stack, and its moves are the first too.
struct Search<'a> {
    query: FortressQuery,
    key_words: usize,
    /// Those of the nodes, end to end.
    keys: Vec<u64>,
    /// Those of the positions that the moves in hand lead to, if they are new.
    fresh: Vec<u64>,
    numbers: HashTable<u32>,
    nodes: Vec<Node>,
    watches: Vec<Watch>,
    /// Breadth first, so that a defence that fails soon is dropped soon.
    queue: VecDeque<u32>,
    root_move: Option<String>,
    ordering: DefenceOrdering<'a>,
}

/// Looks for a fortress around `root`, which is not a leaf, in all the memory that is free.
pub fn defend(
    stack: &mut dyn SearchStack,
    clock: &SearchClock,
    root: &[u64],
    query: FortressQuery,
) -> Result<Defence, Stopped> {
    let for_looks = clock.context.account.lease_up_to(if query.reach == 0 {
        0
    } else {
        clock.context.memory() / 8
    });
    let (key_words, mover, mut fresh) = (root.len(), stack.set(0, root).turn, Vec::new());
    stack.push_canonical_key(0, &mut fresh);
    let mut table = defence_ordering::table(key_words, query.reach, for_looks.bytes());
    let goal = (query.attacker, query.target);
    let mut search = Search {
        query,
        key_words,
        keys: Vec::new(),
        fresh,
        numbers: HashTable::new(),
        nodes: Vec::new(),
        watches: Vec::new(),
        queue: VecDeque::new(),
        root_move: None,
        ordering: DefenceOrdering::new(stack, clock, &mut table, goal, query.reach),
    };
    // Each collection may have just doubled.
    let node_bytes = 3 * (size_of::<Node>() + size_of_val(root) + INDEX_BYTES);
    let memory = clock.context.memory();
    search.add(0, mover, 0);

    let mut spent = 0;
    while let Some(number) = search.queue.pop_front() {
        clock.check()?;
        if spent + search.ordering.entered() >= query.effort {
            return Ok(Defence::OutOfEffort);
        }
        if !search.is_needed(number) {
            search.nodes[number as usize].state = State::Dormant;
            continue;
        }
        search.nodes[number as usize].state = State::Examined;
        // The root is taken as it was given, so that its move is not that of a mirror image.
        let key = if number == ROOT { root } else { key_of(&search.keys, key_words, number) };
        let stack = search.ordering.stack();
        stack.set(0, key);
        let Listed { count, complete } = stack.list(0, 0, MAX_MOVES);

        let bytes = (search.nodes.len() + count) * node_bytes
            + (search.watches.len() + count) * 2 * size_of::<Watch>();
        // Positions and watches are numbered in 32 bits.
        if bytes > memory || search.watches.len() + count >= NO_WATCH as usize {
            return Ok(Defence::NotFound);
        }
        let stands = if search.nodes[number as usize].attacking {
            complete && search.withstand(number, count)
        } else {
            search.retreat(number, count)
        };
        spent += count as u64;
        clock.count(count as u64);
        clock.spend(WORK_A_MOVE * count as u64);
        if !stands {
            search.fall(number);
        }
        if search.nodes[ROOT as usize].state == State::Fallen {
            return Ok(Defence::NotFound);
        }
    }
    Ok(Defence::Holds(search.root_move))
}

fn key_of(keys: &[u64], words: usize, number: u32) -> &[u64] {
    &keys[number as usize * words..][..words]
}

impl Search<'_> {
    /// Relies on each of the attacker's `count` moves, and says whether none is known to break through.
    fn withstand(&mut self, number: u32, count: usize) -> bool {
        (0..count).all(|mv| {
            self.fresh.clear();
            let standing = self.standing(number, mv);
            self.rely(number, standing)
        })
    }

    /// Relies on the move of the defender that leaves least to prove, if any is left.
    fn retreat(&mut self, number: u32, count: usize) -> bool {
        self.fresh.clear();
        let mut options: Vec<_> = (0..count).map(|mv| (mv, self.standing(number, mv))).collect();
        options.retain(|(_, standing)| !matches!(standing, Standing::Fallen));
        let is_open = !options.iter().any(|(_, standing)| matches!(standing, Standing::Safe));
        let bonus = |standing: Standing| match standing {
            Standing::Safe => INFINITY,
            Standing::Met(met) if self.nodes[met as usize].state == State::Examined => 30,
            Standing::Met(_) => 10,
            _ => 0,
        };
        let best = if is_open
            && (2..=MAX_DEFENCE_WIDTH).contains(&options.len())
            && self.ordering.stack().facts().has_evaluation
        {
            let ahead = options.iter().map(|&(mv, standing)| (mv, bonus(standing)));
            Some(options[self.ordering.choose(count, &ahead.collect::<Vec<_>>())])
        } else {
            options.into_iter().min_by_key(|&(_, standing)| -bonus(standing))
        };
        best.is_some_and(|(mv, standing)| {
            if number == ROOT {
                self.root_move = Some(self.ordering.stack().name(0, mv));
            }
            self.rely(number, standing)
        })
    }

    /// Whether the proof still rests on a position.
    fn is_needed(&self, number: u32) -> bool {
        let watch = |index: u32| self.watches.get(index as usize);
        let first = watch(self.nodes[number as usize].watch);
        let mut watches = std::iter::successors(first, |last| watch(last.next));
        number == ROOT
            || watches.any(|watch| self.nodes[watch.parent as usize].state != State::Fallen)
    }

    fn standing(&mut self, parent: u32, mv: usize) -> Standing {
        let (stack, FortressQuery { attacker, target, plies, .. }) =
            (self.ordering.stack(), self.query);
        let next = stack.play(0, mv, 1);
        if let Some(answer) = next.seen_by(attacker, stack.static_bounds(1, next)).answer(target) {
            return if answer < target { Standing::Safe } else { Standing::Fallen };
        }
        let start = self.fresh.len();
        stack.push_canonical_key(1, &mut self.fresh);
        let key = &self.fresh[start..];
        match self.numbers.find(hash(key), |&met| key_of(&self.keys, self.key_words, met) == key) {
            Some(&number) if self.nodes[number as usize].state != State::Fallen => {
                Standing::Met(number)
            }
            None if self.nodes[parent as usize].plies + 1 < plies => {
                Standing::New(start, next.turn)
            }
            _ => Standing::Fallen,
        }
    }

    /// Has `parent` hear if the position falls, and says whether it still stands.
    fn rely(&mut self, parent: u32, standing: Standing) -> bool {
        let child = match standing {
            Standing::Safe => return true,
            Standing::Fallen => return false,
            Standing::Met(number) => number,
            Standing::New(start, mover) => {
                self.add(start, mover, self.nodes[parent as usize].plies + 1)
            }
        };
        if self.nodes[child as usize].state == State::Dormant {
            self.nodes[child as usize].state = State::Waiting;
            self.queue.push_front(child);
        }
        let head = &mut self.nodes[child as usize].watch;
        let next = std::mem::replace(head, self.watches.len() as u32);
        self.watches.push(Watch { parent, next });
        true
    }

    /// Makes a node of the position whose key starts here among the `fresh` words.
    fn add(&mut self, start: usize, mover: Player, plies: u32) -> u32 {
        let (number, words) = (self.nodes.len() as u32, self.key_words);
        let key = &self.fresh[start..][..words];
        self.keys.extend_from_slice(key);
        self.numbers.insert_unique(hash(key), number, |&met| hash(key_of(&self.keys, words, met)));
        let attacking = mover == self.query.attacker;
        self.nodes.push(Node { plies, attacking, state: State::Waiting, watch: NO_WATCH });
        self.queue.push_back(number);
        number
    }

    /// Brings down the attacker's positions that lead here, and has the defender's choose again.
    fn fall(&mut self, number: u32) {
        let mut falling = vec![number];
        while let Some(number) = falling.pop() {
            let node = &mut self.nodes[number as usize];
            node.state = State::Fallen;
            let mut watch = std::mem::replace(&mut node.watch, NO_WATCH);
            while let Some(&Watch { parent, next }) = self.watches.get(watch as usize) {
                if self.nodes[parent as usize].attacking {
                    falling.push(parent);
                } else {
                    self.queue.push_front(parent);
                }
                watch = next;
            }
        }
    }
}
