//! Depth-first proof-number search (df-pn) on a stored graph, sound under repetition.
//!
//! One side, the prover, must reach his goal, and endless play goes to the other. So a proof never
//! rests on the path that led to it. A disproof may: a position on the path counts as disproved.
//! Before a disproof is reported it is confirmed as a closed set of positions that the prover can't
//! leave, and whatever rested on a position that was later proved is taken back.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashSet, HashTable};
use zermelo_core::Context;

use super::arena::{Arena, NOWHERE, State};
use super::eyes::Outlook;

const INFINITY: u32 = 1 << 30;
const WON: [u32; 2] = [0, INFINITY];
const LOST: [u32; 2] = [INFINITY, 0];

/// So that the recursion fits a thread's stack.
const MAX_DEPTH: usize = 1000;

/// The most that a position takes, with its edges, while the tables grow.
pub const NODE_BYTES: usize = 200;

/// What is to be proved, and who has the ko threats.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    /// Whether the defender must make two eyes. Otherwise the attacker must capture.
    pub two_eyes: bool,
    /// Whether the attacker may always retake a ko.
    pub attacker_retakes: bool,
    /// Whether the defender may use his threats.
    pub defender_retakes: bool,
}

/// The search ran out of steps, time or memory.
#[derive(Clone, Copy, Debug)]
pub struct Unfinished;

/// What a search may still spend.
pub struct Budget<'a> {
    pub context: &'a Context,
    /// A step is a visit to a position, or a move that is generated.
    pub steps: u64,
    /// How many more positions may be stored.
    pub positions: usize,
}

#[derive(Clone, Copy)]
struct Node {
    /// The proof numbers of the mover's win, and of his loss.
    numbers: [u32; 2],
    first_edge: u32,
    /// The steps spent below it.
    work: u32,
    edges: u8,
    /// The edge that wins, if one does.
    best: u8,
    is_expanded: bool,
    is_on_path: bool,
    /// Whether its result is known to hold on every path.
    is_firm: bool,
}

impl Node {
    fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edges)
    }
}

pub struct Search {
    question: Question,
    states: Vec<State>,
    nodes: Vec<Node>,
    edges: Vec<u32>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Search {
    pub fn new(question: Question) -> Search {
        let (table, hasher) = Default::default();
        Search { question, states: vec![], nodes: vec![], edges: vec![], table, hasher }
    }

    pub fn positions(&self) -> usize {
        self.nodes.len()
    }

    pub fn clear(&mut self) {
        *self = Search::new(self.question);
    }

    pub fn defender_wins(
        &mut self,
        arena: &Arena,
        state: State,
        budget: &mut Budget,
    ) -> Result<bool, Unfinished> {
        let root = self.node(arena, state);
        loop {
            self.resolve(arena, root, budget)?;
            if self.is_proved(root) || self.confirm(arena, root, budget)? {
                return Ok(self.is_proved(root) == self.question.two_eyes);
            }
        }
    }

    /// After [`defender_wins`](Search::defender_wins): the mover's win, or else the stone that took
    /// the most work to refute. None if the position needed no search.
    pub fn choice(&mut self, arena: &Arena, state: State) -> Option<u8> {
        let index = self.node(arena, state);
        let node = self.nodes[index];
        let mut moves = self.moves(arena, self.states[index]).zip(&self.edges[node.edges()]);
        let chosen = if node.numbers == WON {
            moves.nth(node.best.into())
        } else {
            let stones = moves.filter(|((index, _), _)| ![NOWHERE, state.ko].contains(index));
            stones.max_by_key(|&(_, &child)| self.nodes[child as usize].work)
        };
        chosen.map(|((index, _), _)| index)
    }

    fn prover_moves(&self, node: usize) -> bool {
        self.states[node].defender_moves == self.question.two_eyes
    }

    fn is_proved(&self, node: usize) -> bool {
        self.nodes[node].numbers == if self.prover_moves(node) { WON } else { LOST }
    }

    fn is_disproved(&self, node: usize) -> bool {
        self.nodes[node].numbers == if self.prover_moves(node) { LOST } else { WON }
    }

    /// The prover gains nothing by a pass, which can be answered by another, unless it lifts a ban.
    fn moves<'a>(
        &self,
        arena: &'a Arena,
        state: State,
    ) -> impl Iterator<Item = (u8, State)> + use<'a> {
        let may_pass = state.defender_moves != self.question.two_eyes || state.ko != NOWHERE;
        arena
            .moves(state, arena.worth_trying(&state))
            .chain(may_pass.then(|| (NOWHERE, state.passed())))
    }

    fn node(&mut self, arena: &Arena, mut state: State) -> usize {
        if self.question.attacker_retakes && !state.defender_moves {
            state.ko = NOWHERE;
        }
        if !self.question.defender_retakes {
            state.threats = 0;
        }
        let (states, hasher, fresh) = (&self.states, &self.hasher, self.nodes.len());
        let entry = self.table.entry(
            hasher.hash_one(state),
            |&node| states[node as usize] == state,
            |&node| hasher.hash_one(states[node as usize]),
        );
        let node = *entry.or_insert(fresh as u32).get() as usize;
        if node == fresh {
            let [attacker, defender] = match arena.outlook(&state) {
                Outlook::Dead => WON,
                Outlook::Alive => LOST,
                Outlook::Open(guesses) => guesses,
            };
            self.states.push(state);
            self.nodes.push(Node {
                numbers: if state.defender_moves {
                    [defender, attacker]
                } else {
                    [attacker, defender]
                },
                first_edge: 0,
                work: 0,
                edges: 0,
                best: 0,
                is_expanded: false,
                is_on_path: false,
                is_firm: attacker == 0 || defender == 0,
            });
        }
        node
    }

    fn expand(&mut self, arena: &Arena, node: usize, budget: &mut Budget) {
        let (first, stored) = (self.edges.len(), self.nodes.len());
        for (_, next) in self.moves(arena, self.states[node]) {
            let child = self.node(arena, next);
            self.edges.push(child as u32);
            if self.nodes[child].is_firm && self.nodes[child].numbers == LOST {
                break;
            }
        }
        let edges = self.edges.len() - first;
        budget.steps = budget.steps.saturating_sub(edges as u64);
        budget.positions = budget.positions.saturating_sub(self.nodes.len() - stored);
        let node = &mut self.nodes[node];
        (node.first_edge, node.edges, node.is_expanded) = (first as u32, edges as u8, true);
    }

    fn resolve(
        &mut self,
        arena: &Arena,
        node: usize,
        budget: &mut Budget,
    ) -> Result<(), Unfinished> {
        if self.nodes[node].numbers.contains(&0) {
            return Ok(());
        }
        self.descend(arena, node, [INFINITY; 2], 0, budget)
    }

    /// Searches until one of the node's numbers reaches its threshold.
    fn descend(
        &mut self,
        arena: &Arena,
        node: usize,
        thresholds: [u32; 2],
        depth: usize,
        budget: &mut Budget,
    ) -> Result<(), Unfinished> {
        let is_late = (budget.steps ^ node as u64).is_multiple_of(64) && budget.context.stopped();
        if budget.steps == 0 || budget.positions == 0 || depth > MAX_DEPTH || is_late {
            return Err(Unfinished);
        }
        let steps = budget.steps;
        budget.steps -= 1;
        if !self.nodes[node].is_expanded {
            self.expand(arena, node, budget);
        }
        self.nodes[node].is_on_path = true;
        let result = loop {
            let ([win, loss], second) = self.update(node);
            if win >= thresholds[0] || loss >= thresholds[1] {
                break Ok(());
            }
            let Node { first_edge, best, .. } = self.nodes[node];
            let child = self.edges[first_edge as usize + usize::from(best)] as usize;
            // Staying a little longer in a child saves many returns to it (the 1 + ε trick).
            let below = [
                (thresholds[1] - loss + self.nodes[child].numbers[0]).min(INFINITY),
                thresholds[0].min(second + second / 4 + 1),
            ];
            if let Err(unfinished) = self.descend(arena, child, below, depth + 1, budget) {
                break Err(unfinished);
            }
        };
        let node = &mut self.nodes[node];
        node.is_on_path = false;
        node.work = node.work.saturating_add((steps - budget.steps) as u32);
        result
    }

    /// Sets a node's numbers and best edge from its children. Returns the numbers, and the proof
    /// number of the second best edge.
    fn update(&mut self, node: usize) -> ([u32; 2], u32) {
        let prover_moves = self.prover_moves(node);
        let (mut least, mut second, mut best) = (INFINITY, INFINITY, 0);
        let (mut most, mut sum, mut open) = (0, 0u64, 0);
        for (edge, &child) in self.edges[self.nodes[node].edges()].iter().enumerate() {
            let child = &self.nodes[child as usize];
            let [win, loss] = match child.is_on_path {
                true if prover_moves => WON,
                true => LOST,
                false => child.numbers,
            };
            if loss < least || loss == 0 && child.is_firm {
                (second, least, best) = (least, loss, edge);
            } else {
                second = second.min(loss);
            }
            (most, sum, open) = (most.max(win), sum + u64::from(win), open + u32::from(win > 0));
        }
        let numbers = match (least, most) {
            (0, _) => WON,
            (_, 0) => LOST,
            // A plain sum would count a position once for each order of the moves that reach it.
            _ => {
                let others = u64::from(open - 1) + (sum - u64::from(most)) / 4;
                [least, (u64::from(most) + others).min(u64::from(INFINITY - 1)) as u32]
            }
        };
        (self.nodes[node].numbers, self.nodes[node].best) = (numbers, best as u8);
        self.nodes[node].is_firm = numbers.contains(&0) && self.is_proved(node);
        (numbers, second)
    }

    /// The positions on which a disproof rests.
    fn supports(&self, node: usize) -> &[u32] {
        let edges = &self.edges[self.nodes[node].edges()];
        if self.prover_moves(node) { edges } else { &edges[self.nodes[node].best.into()..][..1] }
    }

    /// Whether a disproof is closed. If it isn't, its unfounded part is opened again.
    fn confirm(
        &mut self,
        arena: &Arena,
        root: usize,
        budget: &mut Budget,
    ) -> Result<bool, Unfinished> {
        let (mut seen, mut waiting, mut members) = (HashSet::new(), vec![root as u32], Vec::new());
        let mut is_closed = true;
        while let Some(node) = waiting.pop().map(|node| node as usize) {
            self.resolve(arena, node, budget)?;
            if self.is_proved(node) {
                is_closed = false;
            } else if !self.nodes[node].is_firm && seen.insert(node as u32) {
                members.push(node);
                waiting.extend(self.supports(node));
            }
        }
        budget.steps = budget.steps.saturating_sub(members.len() as u64 / 4);
        if budget.context.stopped() && !is_closed {
            return Err(Unfinished);
        }
        let mut has_changed = !is_closed;
        while std::mem::take(&mut has_changed) {
            for &node in members.iter().rev() {
                let holds = |&child: &u32| self.is_disproved(child as usize);
                if self.is_disproved(node) && !self.supports(node).iter().all(holds) {
                    (self.nodes[node].numbers, has_changed) = ([1, 1], true);
                }
            }
        }
        for node in members {
            self.nodes[node].is_firm = self.is_disproved(node);
        }
        Ok(is_closed)
    }
}
