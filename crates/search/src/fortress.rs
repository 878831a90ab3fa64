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

use std::collections::{HashMap, VecDeque};

use zermelo_core::{INFINITY, Knowledge, Player, Value};

use crate::clock::{SearchClock, Stopped};
use crate::defence_ordering::{self, DefenceOrdering};
use crate::depth_limited::MAX_DEFENCE_WIDTH;
use crate::limits::{MAX_MOVES, first_moves};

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
pub enum Defence<M> {
    /// The attacker can't reach the target. If the defender is to move, this move holds.
    Holds(Option<M>),
    /// No more effort would find a fortress within these plies and this memory.
    NotFound,
    /// More effort might find one.
    OutOfEffort,
}

/// Each move is put in canonical form and looked up, which costs more than one of a search.
const WORK_A_MOVE: u64 = 2;

const ROOT: u32 = 0;
const NO_WATCH: u32 = u32::MAX;

struct Node<K> {
    key: K,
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
enum Standing<K> {
    Safe,
    Met(u32),
    New(K),
    Fallen,
}

struct Search<'a, G: Knowledge> {
    game: &'a G,
    query: FortressQuery,
    numbers: HashMap<G::Key, u32>,
    nodes: Vec<Node<G::Key>>,
    watches: Vec<Watch>,
    /// Breadth first, so that a defence that fails soon is dropped soon.
    queue: VecDeque<u32>,
    root_move: Option<G::Move>,
    ordering: DefenceOrdering<'a, G>,
}

/// Looks for a fortress around `root`, which is not a leaf, in all the memory that is free.
pub fn defend<G: Knowledge>(
    game: &G,
    clock: &SearchClock,
    root: &G::Position,
    query: FortressQuery,
) -> Result<Defence<G::Move>, Stopped> {
    let for_looks = clock.context.account.lease_up_to(if query.reach == 0 {
        0
    } else {
        clock.context.memory() / 8
    });
    let mut table = defence_ordering::table(query.reach, for_looks.bytes());
    let mut search = Search {
        game,
        query,
        numbers: HashMap::new(),
        nodes: Vec::new(),
        watches: Vec::new(),
        queue: VecDeque::new(),
        root_move: None,
        ordering: DefenceOrdering::new(
            game,
            clock,
            &mut table,
            (query.attacker, query.target),
            query.reach,
        ),
    };
    let key = game.key(&game.canonical(root));
    // A key is held twice, perhaps on the heap, and each collection may have just doubled.
    let node_bytes = 3 * (size_of::<Node<G::Key>>() + 2 * size_of_val(key.as_ref()) + 16);
    let memory = clock.context.memory();
    search.add(key, 0);

    let (mut spent, mut moves) = (0, Vec::new());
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
        let Node { ref key, attacking, .. } = search.nodes[number as usize];
        // The root is taken as it was given, so that its move is not that of a mirror image.
        let position = if number == ROOT { root.clone() } else { game.unpack(key) };
        moves.clear();
        let complete = first_moves(game, &position, MAX_MOVES, |mv| moves.push(mv));

        let bytes = (search.nodes.len() + moves.len()) * node_bytes
            + (search.watches.len() + moves.len()) * 2 * size_of::<Watch>();
        // Positions and watches are numbered in 32 bits.
        if bytes > memory || search.watches.len() + moves.len() >= NO_WATCH as usize {
            return Ok(Defence::NotFound);
        }
        let stands = if attacking {
            complete && search.withstand(number, &position, &moves)
        } else {
            search.retreat(number, &position, &moves)
        };
        spent += moves.len() as u64;
        clock.count(moves.len() as u64);
        clock.spend(WORK_A_MOVE * moves.len() as u64);
        if !stands {
            search.fall(number);
        }
        if search.nodes[ROOT as usize].state == State::Fallen {
            return Ok(Defence::NotFound);
        }
    }
    Ok(Defence::Holds(search.root_move))
}

impl<G: Knowledge> Search<'_, G> {
    /// Relies on every move of the attacker, and says whether none is known to break through.
    fn withstand(&mut self, number: u32, position: &G::Position, moves: &[G::Move]) -> bool {
        moves.iter().all(|&mv| self.rely(number, self.standing(number, position, mv)))
    }

    /// Relies on the move of the defender that leaves least to prove, if any is left.
    fn retreat(&mut self, number: u32, position: &G::Position, moves: &[G::Move]) -> bool {
        let options = moves.iter().map(|&mv| (mv, self.standing(number, position, mv)));
        let mut options: Vec<_> = options.collect();
        options.retain(|(_, standing)| !matches!(standing, Standing::Fallen));
        let is_open = !options.iter().any(|(_, standing)| matches!(standing, Standing::Safe));
        let bonus = |standing: &Standing<G::Key>| match *standing {
            Standing::Safe => INFINITY,
            Standing::Met(met) if self.nodes[met as usize].state == State::Examined => 30,
            Standing::Met(_) => 10,
            _ => 0,
        };
        let game = self.game;
        let best = if is_open
            && (2..=MAX_DEFENCE_WIDTH).contains(&options.len())
            && game.has_evaluation()
        {
            let ahead =
                options.iter().map(|(mv, standing)| (game.play(position, *mv), bonus(standing)));
            let index = self.ordering.choose(&ahead.collect::<Vec<_>>());
            Some(options.swap_remove(index))
        } else {
            options.into_iter().min_by_key(|(_, standing)| -bonus(standing))
        };
        best.is_some_and(|(mv, standing)| {
            if number == ROOT {
                self.root_move = Some(mv);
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

    fn standing(&self, parent: u32, position: &G::Position, mv: G::Move) -> Standing<G::Key> {
        let (game, FortressQuery { attacker, target, plies, .. }) = (self.game, self.query);
        let next = game.play(position, mv);
        let bounds = game.static_bounds(&next);
        let bounds = if game.turn(&next) == attacker { bounds } else { -bounds };
        if let Some(answer) = bounds.answer(target) {
            return if answer < target { Standing::Safe } else { Standing::Fallen };
        }
        let key = game.key(&game.canonical(&next));
        match self.numbers.get(&key) {
            Some(&number) if self.nodes[number as usize].state != State::Fallen => {
                Standing::Met(number)
            }
            None if self.nodes[parent as usize].plies + 1 < plies => Standing::New(key),
            _ => Standing::Fallen,
        }
    }

    /// Has `parent` hear if the position falls, and says whether it still stands.
    fn rely(&mut self, parent: u32, standing: Standing<G::Key>) -> bool {
        let child = match standing {
            Standing::Safe => return true,
            Standing::Fallen => return false,
            Standing::Met(number) => number,
            Standing::New(key) => self.add(key, self.nodes[parent as usize].plies + 1),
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

    fn add(&mut self, key: G::Key, plies: u32) -> u32 {
        let number = self.nodes.len() as u32;
        let attacking = self.game.turn(&self.game.unpack(&key)) == self.query.attacker;
        self.numbers.insert(key.clone(), number);
        self.nodes.push(Node { key, plies, attacking, state: State::Waiting, watch: NO_WATCH });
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
