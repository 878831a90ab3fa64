//! Loopy games, in which endless play is a draw (*Winning Ways*, chapter 11; Siegel,
//! *Combinatorial Game Theory*, chapter VI, and "New Results in Loopy Games").
//!
//! A game is known by its two [`Sides`]. The onside is what it is worth if Left wins all endless
//! play, and the offside if Right does. That winner is the *bias* of a side. Nearly always a side
//! equals a *stopper*, a game with no endless alternating play, and stoppers have canonical forms.
//!
//! `graph` lists the positions of a game, `settle` makes them canonical from the leaves up, and
//! `order` answers the comparisons that this needs.

mod graph;
mod operators;
mod order;
mod settle;
mod stoppers;

use std::sync::Arc;

use crate::cache::{Cache, heap_bytes};
use crate::{Failure, Side, Store, Value};
pub use graph::{Graph, Step};
use order::Claim;

/// A position of a loopy game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// It has no loop.
    Short(Value),
    /// It is in a [`Loopy`]. Equal stoppers have equal numbers.
    Stored(u32),
    /// It is in a graph that is still being worked on.
    Draft(u32),
}

impl Node {
    /// The game with no moves.
    pub const ZERO: Node = Node::Short(Value::ZERO);
}

/// Left's options and Right's.
pub type Options = [Vec<Node>; 2];

/// The onside and the offside of a game, in the order of their biases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sides(pub [Node; 2]);

impl Sides {
    /// The side in which `bias` wins endless play.
    pub fn of(self, bias: Side) -> Node {
        self.0[bias as usize]
    }

    /// The one stopper or short game that both sides are, if they are the same.
    pub fn only(self) -> Option<Node> {
        (self.0[0] == self.0[1]).then_some(self.0[0])
    }
}

impl From<Node> for Sides {
    fn from(stopper: Node) -> Sides {
        Sides([stopper; 2])
    }
}

/// What is known of a position's alternating cycles, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It leads to none, and is in canonical form.
    Stopper,
    /// It leads to one although no option is dominated or reversible, so it equals no stopper.
    NoStopper,
    /// It leads to one, and could not be wholly simplified.
    Unsettled,
}

struct Entry {
    options: Options,
    standing: Standing,
    /// Whether play can return to it.
    is_cyclic: bool,
}

/// The loopy positions met so far.
pub struct Loopy {
    store: Arc<Store>,
    entries: Vec<Entry>,
    /// Each stopper, by its options.
    index: Cache<Options, Node>,
    /// The stoppers to which play can return, by a hash that equal ones share.
    cyclic: Cache<u64, Vec<Node>>,
    /// Those between stoppers.
    claims: Cache<Claim, bool>,
    sums: Cache<(Node, Node, Side), Node>,
    negatives: Cache<Node, Node>,
}

impl Loopy {
    /// It leases its memory as the store does.
    pub fn new(store: &Arc<Store>) -> Loopy {
        Loopy {
            store: Arc::clone(store),
            entries: Vec::new(),
            index: Cache::new(store),
            cyclic: Cache::new(store),
            claims: Cache::new(store),
            sums: Cache::new(store),
            negatives: Cache::new(store),
        }
    }

    /// The short games.
    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    /// One side's options in a position that is no draft.
    pub fn options(&self, node: Node, side: Side) -> Result<Vec<Node>, Failure> {
        self.options_among(&[], node, side)
    }

    fn options_among(
        &self,
        drafts: &[Options],
        node: Node,
        side: Side,
    ) -> Result<Vec<Node>, Failure> {
        Ok(match node {
            Node::Short(value) => self.store.options(value, side)?.map(Node::Short).collect(),
            Node::Stored(number) => self.entries[number as usize].options[side as usize].clone(),
            Node::Draft(number) => drafts[number as usize][side as usize].clone(),
        })
    }

    /// Both sides' options.
    pub fn both_options(&self, node: Node) -> Result<Options, Failure> {
        Ok([self.options(node, Side::Left)?, self.options(node, Side::Right)?])
    }

    /// Whether it is a stopper.
    pub fn standing(&self, node: Node) -> Standing {
        match node {
            Node::Short(_) => Standing::Stopper,
            Node::Stored(number) => self.entries[number as usize].standing,
            Node::Draft(_) => Standing::Unsettled,
        }
    }

    /// Whether play can return to it.
    pub fn is_cyclic(&self, node: Node) -> bool {
        matches!(node, Node::Stored(number) if self.entries[number as usize].is_cyclic)
    }

    /// Stores positions, whose drafts stand for each other, and gives their nodes.
    fn add_entries(
        &mut self,
        drafts: &[Options],
        standing: Standing,
        is_cyclic: bool,
    ) -> Result<Vec<Node>, Failure> {
        let first = u32::try_from(self.entries.len()).map_err(|_| Failure::Memory)?;
        let stored =
            |node| if let Node::Draft(number) = node { Node::Stored(first + number) } else { node };
        let bytes = |options: &Options| 2 * (heap_bytes(&options[0]) + heap_bytes(&options[1]));
        self.store
            .lease
            .grow(drafts.iter().map(|draft| bytes(draft) + 3 * size_of::<Entry>()).sum())?;
        let entry = |draft| Entry { options: graph::renamed(draft, stored), standing, is_cyclic };
        self.entries.extend(drafts.iter().map(entry));
        let nodes: Vec<Node> = (first..).take(drafts.len()).map(Node::Stored).collect();
        if standing == Standing::Stopper {
            for &node in &nodes {
                self.index.set(self.both_options(node)?, node)?;
            }
        }
        Ok(nodes)
    }
}
