//! One thread's tree. It merges no positions, so every bound in it rests on a finite subtree.

use std::ops::Range;

use fastrand::Rng;
use zermelo_core::{Bounds, Knowledge, Player};

use super::playout::Dice;
use super::policy::Slot;
use super::record::{Amaf, Record, best_bounds, choose, reward};
use super::tactics::id_between;
use crate::clock::{SearchClock, Stopped};
use crate::limits::{MAX_MOVES, MAX_PLIES, first_moves, safe_bounds};

/// A position with more moves than this gets a sample of them.
const MAX_CHILDREN: usize = 1 << 9;

/// A playout by tactics costs about as much as making so many moves by the rules. A position gets its
/// children once its playouts have cost as much as those will.
const MOVES_A_PLAYOUT: usize = 8;

/// The moves that the tree tries in one position.
pub struct Choices<M> {
    pub moves: Vec<M>,
    /// Whether they are all the legal moves.
    pub complete: bool,
}

impl<M> Choices<M> {
    /// An even sample of the first [`MAX_MOVES`] moves, in random order.
    pub fn draw<G: Knowledge<Move = M>>(game: &G, at: &G::Position, random: &mut Rng) -> Self {
        let (mut moves, mut seen) = (Vec::new(), 0);
        first_moves(game, at, MAX_MOVES, |mv| {
            seen += 1;
            if moves.len() < MAX_CHILDREN {
                moves.push(mv);
            } else if let Some(slot) = moves.get_mut(random.usize(..seen)) {
                *slot = mv;
            }
        });
        random.shuffle(&mut moves);
        Choices { moves, complete: seen <= MAX_CHILDREN }
    }
}

/// A move, and the position after it.
struct Node<M> {
    mv: M,
    mover: Player,
    slot: Slot,
    record: Record,
    amaf: Amaf,
    children: Range<usize>,
    /// Whether the children are all the legal moves.
    complete: bool,
}

pub struct Tree<G: Knowledge> {
    root: G::Position,
    /// The root's moves come first.
    nodes: Vec<Node<G::Move>>,
    width: usize,
    complete: bool,
    most_nodes: usize,
    dice: Dice<G::Move>,
    path: Vec<usize>,
    /// If play can loop, the keys of the positions on the path.
    keys: Vec<G::Key>,
    pub playouts: u64,
}

impl<G: Knowledge> Tree<G> {
    /// A tree of the root's moves, which grows no further than `memory` bytes.
    pub fn new(
        game: &G,
        clock: &SearchClock,
        root: &G::Position,
        choices: &Choices<G::Move>,
        memory: usize,
        dice: Dice<G::Move>,
    ) -> Result<Tree<G>, Stopped> {
        let mut tree = Tree {
            root: root.clone(),
            nodes: Vec::new(),
            width: choices.moves.len(),
            complete: choices.complete,
            // While the list grows, the old one and the new may both exist.
            most_nodes: memory / (2 * size_of::<Node<G::Move>>()),
            dice,
            path: Vec::new(),
            keys: Vec::new(),
            playouts: 0,
        };
        tree.add_children(game, clock, root, &choices.moves)?;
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
        self.nodes.capacity() * size_of::<Node<G::Move>>()
    }

    /// Goes down the tree, grows it if there is room, plays out, and backs up the result.
    pub fn step(&mut self, game: &G, clock: &SearchClock) -> Result<(), Stopped> {
        let (mut position, mut children) = (self.root.clone(), 0..self.width);
        let (mut visits, mut endless) = (self.playouts, false);
        let patience = if self.dice.guide.is_some() { self.width / MOVES_A_PLAYOUT } else { 0 };
        self.path.clear();
        self.keys.clear();
        if let Some(policy) = &mut self.dice.policy {
            policy.clear();
        }
        while let Some(index) = self.select(children, visits) {
            if game.may_loop() {
                self.keys.push(game.key(&position));
            }
            self.path.push(index);
            self.dice.extend_line(self.nodes[index].slot);
            position = game.play(&position, self.nodes[index].mv);
            visits = self.nodes[index].record.visits;
            if self.nodes[index].children.is_empty() && visits > patience as u64 {
                // A win never needs to pass through a position twice.
                endless = game.may_loop() && self.keys.contains(&game.key(&position));
                if !endless {
                    self.expand(game, clock, index, &position)?;
                }
            }
            children = self.nodes[index].children.clone();
        }
        clock.count(self.path.len() as u64);
        clock.spend((self.path.len() * (2 + self.width / 4)) as u64);

        let last = self.path.last().map(|&index| self.nodes[index].mv);
        let mut score =
            if endless { 0 } else { self.dice.play_out(game, clock, position, last)? };
        if let Some(policy) = &mut self.dice.policy {
            policy.learn(reward(score, game.max_score()) as f32, self.path.len());
        }
        for (ply, &index) in self.path.iter().enumerate().rev() {
            let Node { mover, ref children, complete, .. } = self.nodes[index];
            let below = self.best_of(children.clone(), complete);
            let same = self.nodes.get(children.start).is_some_and(|child| child.mover == mover);
            let record = &mut self.nodes[index].record;
            record.bounds = record.bounds.and(if same { below } else { -below });
            // Proved moves are not visited again, so their worth enters the means here.
            let Bounds { lower, upper } = record.bounds;
            let seen = mover.view(score).max(game.score_of(lower)).min(game.score_of(upper));
            record.add(seen, game.max_score());
            score = mover.view(seen);
            if let Some(policy) = &mut self.dice.policy {
                policy.mark(self.nodes[index].slot);
                let parent = ply.checked_sub(1).map(|ply| &self.nodes[self.path[ply]]);
                let siblings = parent.map_or(0..self.width, |parent| parent.children.clone());
                let reward = reward(seen, game.max_score()) as f32;
                for node in self.nodes[siblings].iter_mut().filter(|it| policy.is_marked(it.slot)) {
                    node.amaf.add(reward);
                }
            }
        }
        self.playouts += 1;
        Ok(())
    }

    /// The best line that starts with one of the root's moves. If `proved`, it ends where its
    /// moves are no longer proved best.
    pub fn line(&self, game: &G, mut index: usize, proved: bool) -> Vec<G::Move> {
        let mut line = Vec::new();
        loop {
            let node = &self.nodes[index];
            line.push(node.mv);
            let children = &self.nodes[node.children.clone()];
            let records: Vec<Record> = children.iter().map(|child| child.record).collect();
            let Some(best) = choose(game, &records) else { return line };
            let (own, next) = (node.record.bounds, records[best].bounds);
            let own = if children[best].mover == node.mover { own } else { -own };
            if if proved { next.lower < own.upper } else { records[best].visits == 0 } {
                return line;
            }
            index = node.children.start + best;
        }
    }

    fn best_of(&self, children: Range<usize>, complete: bool) -> Bounds {
        best_bounds(self.nodes[children].iter().map(|child| child.record.bounds), complete)
    }

    /// The most urgent of the moves that might beat the best proof.
    fn select(&self, children: Range<usize>, visits: u64) -> Option<usize> {
        let lower = self.best_of(children.clone(), false).lower;
        let log_visits = (visits.max(1) as f64).ln();
        let urgency = |node: &Node<G::Move>| match self.dice.policy {
            Some(_) => node.record.rapid_urgency(node.amaf, log_visits as f32).into(),
            None => node.record.urgency(log_visits),
        };
        children
            .filter(|&index| self.nodes[index].record.bounds.upper > lower)
            .map(|index| (index, urgency(&self.nodes[index])))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }

    fn expand(
        &mut self,
        game: &G,
        clock: &SearchClock,
        index: usize,
        position: &G::Position,
    ) -> Result<(), Stopped> {
        let first = self.nodes.len();
        if first + MAX_CHILDREN <= self.most_nodes && self.path.len() < MAX_PLIES as usize {
            let choices = Choices::draw(game, position, &mut self.dice.random);
            self.add_children(game, clock, position, &choices.moves)?;
            self.nodes[index].children = first..first + choices.moves.len();
            self.nodes[index].complete = choices.complete;
        }
        Ok(())
    }

    fn add_children(
        &mut self,
        game: &G,
        clock: &SearchClock,
        position: &G::Position,
        moves: &[G::Move],
    ) -> Result<(), Stopped> {
        let (mover, stones) = (game.turn(position), self.dice.stones(game, position));
        for &mv in moves {
            if clock.is_over() {
                return Err(Stopped);
            }
            let next = game.play(position, mv);
            let record = Record::new(game.carry(safe_bounds(game, &next), &next, position));
            let id = stones.and_then(|it| Some(id_between(&it, &self.dice.stones(game, &next)?)));
            let slot = Slot::new(mover, id.unwrap_or_else(|| game.move_id(position, mv)));
            let amaf = Amaf::new(self.dice.policy.as_ref().map_or(0.0, |policy| policy.mean(slot)));
            self.nodes.push(Node {
                mv,
                mover,
                slot,
                record,
                amaf,
                children: 0..0,
                complete: false,
            });
        }
        clock.count(moves.len() as u64);
        clock.spend(stones.map_or(0, |_| 4 * moves.len() as u64));
        Ok(())
    }
}
