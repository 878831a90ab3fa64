//! One thread's tree. It merges no positions, so every bound in it rests on a finite subtree.

use std::ops::Range;

use fastrand::Rng;
use zermelo_core::{Bounds, Player};

use super::playout::{Dice, START};
use super::record::{Amaf, Record, best_bounds, choose, reward};
use super::tactics::id_between;
use crate::clock::{SearchClock, Stopped};
use crate::limits::{MAX_MOVES, MAX_PLIES, made_safe};
use crate::slot::Slot;
use crate::stack::{Facts, Listed, SearchStack, Status};

/// The place of the root in the stack.
pub const ROOT: usize = 0;

/// A position with more moves than this gets a sample of them.
const MAX_CHILDREN: usize = 1 << 9;

/// A playout by tactics costs about as much as making so many moves by the rules. A position gets its
/// children once its playouts have cost as much as those will.
const MOVES_A_PLAYOUT: usize = 8;

/// Lists the moves that the tree tries in one position: an even sample of the first [`MAX_MOVES`], in
/// random order.
pub fn draw(stack: &mut dyn SearchStack, at: usize, first: usize, random: &mut Rng) -> Listed {
    let all = stack.list(at, first, MAX_MOVES).count;
    for index in MAX_CHILDREN..all {
        let place = random.usize(..=index);
        if place < MAX_CHILDREN {
            stack.swap_moves(first + place, first + index);
        }
    }
    let count = all.min(MAX_CHILDREN);
    for index in 1..count {
        stack.swap_moves(first + index, first + random.usize(..=index));
    }
    Listed { count, complete: count == all }
}

/// A move, and the position after it. The move has the same place in the stack as the node in the tree.
struct Node {
    mover: Player,
    slot: Slot,
    record: Record,
    amaf: Amaf,
    children: Range<usize>,
    /// Whether the children are all the legal moves.
    complete: bool,
}

pub struct Tree {
    pub stack: Box<dyn SearchStack>,
    facts: Facts,
    root: Status,
    /// The root's moves come first.
    nodes: Vec<Node>,
    width: usize,
    /// Whether it tries every move of the root.
    pub complete: bool,
    most_nodes: usize,
    dice: Dice,
    path: Vec<usize>,
    /// If play can loop, the keys of the positions on the path, end to end.
    keys: Vec<u64>,
    pub playouts: u64,
}

impl Tree {
    /// A tree of the `moves` that have been drawn for the position at [`ROOT`]. It grows no further
    /// than `memory` bytes.
    pub fn new(
        stack: Box<dyn SearchStack>,
        clock: &SearchClock,
        (root, moves): (Status, Listed),
        memory: usize,
        dice: Dice,
    ) -> Result<Tree, Stopped> {
        let facts = stack.facts();
        // Where moves are sampled, all of them are listed first.
        let listing = if moves.complete { 0 } else { MAX_MOVES * facts.move_bytes };
        let mut tree = Tree {
            stack,
            facts,
            root,
            nodes: Vec::new(),
            width: moves.count,
            complete: moves.complete,
            // While the lists grow, the old one and the new may both exist.
            most_nodes: memory.saturating_sub(listing)
                / (2 * (size_of::<Node>() + facts.move_bytes)),
            dice,
            path: Vec::new(),
            keys: Vec::new(),
            playouts: 0,
        };
        tree.add_children(clock, ROOT, root.turn, moves.count)?;
        Ok(tree)
    }

    /// What is proved of the root.
    pub fn bounds(&self) -> Bounds {
        self.best_of(0..self.width, self.complete)
    }

    /// The records of the root's moves.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        self.nodes[..self.width].iter().map(|node| node.record)
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * (size_of::<Node>() + self.facts.move_bytes)
    }

    /// Goes down the tree, grows it if there is room, plays out, and backs up the result.
    pub fn step(&mut self, clock: &SearchClock) -> Result<(), Stopped> {
        let Facts { may_loop, max_score, .. } = self.facts;
        let (mut at, mut status, mut children) = (ROOT, self.root, 0..self.width);
        let (mut visits, mut endless) = (self.playouts, false);
        let patience = if self.dice.guide.is_some() { self.width / MOVES_A_PLAYOUT } else { 0 };
        self.path.clear();
        self.keys.clear();
        if let Some(policy) = &mut self.dice.policy {
            policy.clear();
        }
        while let Some(index) = self.select(children, visits) {
            if may_loop {
                self.stack.push_key(at, &mut self.keys);
            }
            self.path.push(index);
            self.dice.extend_line(self.nodes[index].slot);
            (status, at) = (self.stack.play(at, index, START), START);
            visits = self.nodes[index].record.visits;
            if self.nodes[index].children.is_empty() && visits > patience as u64 {
                // A win never needs to pass through a position twice.
                endless = may_loop && self.has_returned();
                if !endless {
                    self.expand(clock, index, status.turn)?;
                }
            }
            children = self.nodes[index].children.clone();
        }
        clock.count(self.path.len() as u64);
        clock.spend((self.path.len() * (2 + self.width / 4)) as u64);

        // A root that is settled has no move to select, and nothing to learn.
        let mut score = if endless || at == ROOT {
            0
        } else {
            self.dice.play_out(&mut *self.stack, clock, status, self.nodes.len())?
        };
        if let Some(policy) = &mut self.dice.policy {
            policy.learn(reward(score, max_score) as f32, self.path.len());
        }
        for (ply, &index) in self.path.iter().enumerate().rev() {
            let Node { mover, ref children, complete, .. } = self.nodes[index];
            let below = self.best_of(children.clone(), complete);
            let same = self.nodes.get(children.start).is_some_and(|child| child.mover == mover);
            let record = &mut self.nodes[index].record;
            record.bounds = record.bounds.and(if same { below } else { -below });
            // Proved moves are not visited again, so their worth enters the means here.
            let Bounds { lower, upper } = record.bounds;
            let seen =
                mover.view(score).max(self.stack.score_of(lower)).min(self.stack.score_of(upper));
            record.add(seen, max_score);
            score = mover.view(seen);
            if let Some(policy) = &mut self.dice.policy {
                policy.mark(self.nodes[index].slot);
                let parent = ply.checked_sub(1).map(|ply| &self.nodes[self.path[ply]]);
                let siblings = parent.map_or(0..self.width, |parent| parent.children.clone());
                let reward = reward(seen, max_score) as f32;
                for node in self.nodes[siblings].iter_mut().filter(|it| policy.is_marked(it.slot)) {
                    node.amaf.add(reward);
                }
            }
        }
        self.playouts += 1;
        Ok(())
    }

    /// Whether the position at [`START`] is on the path to it.
    fn has_returned(&mut self) -> bool {
        let end = self.keys.len();
        self.stack.push_key(START, &mut self.keys);
        let (path, key) = self.keys.split_at(end);
        let is_on_path = path.chunks(key.len()).any(|earlier| earlier.iter().eq(key));
        self.keys.truncate(end);
        is_on_path
    }

    /// The best line that starts with one of the root's moves. If `proved`, it ends where its
    /// moves are no longer proved best.
    pub fn line(&mut self, mut index: usize, proved: bool) -> Vec<String> {
        let (mut line, mut at) = (Vec::new(), ROOT);
        loop {
            let node = &self.nodes[index];
            line.push(self.stack.name(at, index));
            let children = &self.nodes[node.children.clone()];
            let records: Vec<Record> = children.iter().map(|child| child.record).collect();
            let Some(best) = choose(&*self.stack, &records) else { return line };
            let (own, next) = (node.record.bounds, records[best].bounds);
            let own = if children[best].mover == node.mover { own } else { -own };
            if if proved { next.lower < own.upper } else { records[best].visits == 0 } {
                return line;
            }
            self.stack.play(at, index, START);
            (index, at) = (node.children.start + best, START);
        }
    }

    fn best_of(&self, children: Range<usize>, complete: bool) -> Bounds {
        best_bounds(self.nodes[children].iter().map(|child| child.record.bounds), complete)
    }

    /// The most urgent of the moves that might beat the best proof.
    fn select(&self, children: Range<usize>, visits: u64) -> Option<usize> {
        let lower = self.best_of(children.clone(), false).lower;
        let log_visits = (visits.max(1) as f64).ln();
        let mut best = (None, f64::NEG_INFINITY);
        for (node, index) in self.nodes[children.clone()].iter().zip(children) {
            if node.record.bounds.upper > lower {
                let urgency = match self.dice.policy {
                    Some(_) => node.record.rapid_urgency(node.amaf, log_visits as f32).into(),
                    None => node.record.urgency(log_visits),
                };
                if urgency >= best.1 {
                    best = (Some(index), urgency);
                }
            }
        }
        best.0
    }

    /// Gives children to the node of the position at [`START`], if there is room.
    fn expand(&mut self, clock: &SearchClock, index: usize, mover: Player) -> Result<(), Stopped> {
        let first = self.nodes.len();
        if first + MAX_CHILDREN <= self.most_nodes && self.path.len() < MAX_PLIES as usize {
            let moves = draw(&mut *self.stack, START, first, &mut self.dice.random);
            self.add_children(clock, START, mover, moves.count)?;
            self.nodes[index].children = first..first + moves.count;
            self.nodes[index].complete = moves.complete;
        }
        Ok(())
    }

    /// Adds a node for each of the `count` moves that have just been drawn.
    fn add_children(
        &mut self,
        clock: &SearchClock,
        at: usize,
        mover: Player,
        count: usize,
    ) -> Result<(), Stopped> {
        let (stack, first, next) = (&mut *self.stack, self.nodes.len(), START + 1);
        let stones = self.dice.stones(stack, at);
        for mv in first..first + count {
            if clock.is_over() {
                return Err(Stopped);
            }
            let status = stack.play(at, mv, next);
            let is_open_loop = self.facts.may_loop && status.score.is_none();
            let bounds = made_safe(stack.static_bounds(next, status), is_open_loop);
            let record = Record::new(status.seen_by(mover, bounds));
            let id = stones.and_then(|it| Some(id_between(&it, &self.dice.stones(stack, next)?)));
            let slot = Slot::new(mover, id.unwrap_or_else(|| stack.move_id(at, mv)));
            let amaf = Amaf::new(self.dice.policy.as_ref().map_or(0.0, |policy| policy.mean(slot)));
            self.nodes.push(Node { mover, slot, record, amaf, children: 0..0, complete: false });
        }
        clock.count(count as u64);
        clock.spend(stones.map_or(0, |_| 4 * count as u64));
        Ok(())
    }
}
