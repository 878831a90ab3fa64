//! A part of the network around one position, small enough to draw. Images of a position are one.

use std::cmp::Reverse;
use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::{Value, json};
use zermelo_core::TinySort;
use zermelo_network::{DynRules, moves_of};

use crate::explorer::{Step, steps};
use crate::tools::{Answer, Tools};
use crate::verdicts::{Place, verdicts};
use zermelo_engine::Player;
use zermelo_engine::internal::{Mapped, nearest_loop};

const MAX_DEPTH: usize = 5;
const MAX_WIDTH: usize = 5;
const MAX_NODES: usize = 18;

/// Without a network to rank them, a later position's moves are shown only if they are this few.
const FEW_MOVES: usize = 3;

#[derive(Deserialize)]
pub struct Around {
    place: Place,
    /// The moves from the position that matter most.
    first: Vec<String>,
    /// Best play, as far as a search has found it.
    line: Vec<String>,
}

struct Node {
    key: Vec<u64>,
    class: Vec<u64>,
    /// The moves that lead here.
    line: Vec<String>,
    /// The best first, if that is known.
    steps: Vec<Step>,
}

struct Sketch<'a> {
    rules: &'a dyn DynRules,
    mapped: Option<&'a Mapped>,
    nodes: Vec<Node>,
}

impl Sketch<'_> {
    fn find(&self, key: &[u64]) -> Option<usize> {
        let class = self.rules.class_key(key, true);
        self.nodes.iter().position(|node| node.class == class)
    }

    fn add(&mut self, key: Vec<u64>, line: Vec<String>) {
        let mut steps = steps(self.rules, &key).unwrap_or_default();
        let mapped = self.mapped.filter(|_| !steps.is_empty());
        if let Some((truths, _)) = mapped.and_then(|mapped| moves_of(&mapped.lookup(), &key).ok()) {
            let mut ranked: Vec<_> = truths.iter().zip(steps).collect();
            ranked.tiny_sort_by_key(|(truth, _)| Reverse(truth.merit()));
            steps = ranked.into_iter().map(|(_, step)| step).collect();
        }
        self.nodes.push(Node { class: self.rules.class_key(&key, true), key, line, steps });
    }

    /// Adds the position after the first move from `from` that is `wanted`, and gives its number.
    fn follow(&mut self, from: usize, wanted: impl Fn(&Self, &[u64]) -> bool) -> Option<usize> {
        let node = &self.nodes[from];
        let (name, key) = node.steps.iter().find(|(_, key)| wanted(self, key))?.clone();
        self.add(key, [&node.line[..], &[name]].concat());
        Some(self.nodes.len() - 1)
    }

    /// Fills each ply by taking one new position from each of the ply before, in turn.
    fn spread(&mut self) {
        for depth in 0..MAX_DEPTH {
            let at = |sketch: &Self, depth| -> VecDeque<usize> {
                (0..sketch.nodes.len()).filter(|&n| sketch.nodes[n].line.len() == depth).collect()
            };
            let mut parents = at(self, depth);
            while let Some(parent) = parents.pop_front()
                && at(self, depth + 1).len() < MAX_WIDTH
                && self.nodes.len() < MAX_NODES
            {
                let is_ranked = parent == 0 || self.mapped.is_some();
                if (is_ranked || self.nodes[parent].steps.len() <= FEW_MOVES)
                    && self.follow(parent, |sketch, key| sketch.find(key).is_none()).is_some()
                {
                    parents.push_back(parent);
                }
            }
        }
    }

    /// Adds a line of play from the first position, until it meets one that is there already.
    fn trace(&mut self, line: &[String]) {
        let mut at = 0;
        for name in line.iter().take(MAX_DEPTH) {
            let step = self.nodes[at].steps.iter().find(|step| step.0 == *name).cloned();
            let is_next = |sketch: &Self, key: &[u64]| {
                step.as_ref().is_some_and(|step| step.1 == key) && sketch.find(key).is_none()
            };
            let Some(next) = self.follow(at, is_next) else { return };
            at = next;
        }
    }

    /// Adds the nearest loop, and the way to it.
    fn close_loop(&mut self) {
        let mut at = 0;
        for class in nearest_loop(self.rules, &self.nodes[0].class).unwrap_or_default() {
            let is_next = |sketch: &Self, key: &[u64]| sketch.rules.class_key(key, true) == class;
            let Some(next) = self.find(&class).or_else(|| self.follow(at, is_next)) else { return };
            at = next;
        }
    }
}

impl Around {
    pub fn explore(&self, tools: &mut Tools) -> Answer {
        let (game, _, key) = self.place.open(tools)?;
        let (rules, mapped) = (game.rules(), tools.shared.networks.holding(&game, &key));
        let mut sketch = Sketch { rules, mapped: mapped.as_ref(), nodes: Vec::new() };
        sketch.add(key, Vec::new());
        let rank = |name: &String| self.first.iter().position(|first| first == name);
        sketch.nodes[0].steps.tiny_sort_by_key(|(name, _)| rank(name).unwrap_or(usize::MAX));
        sketch.trace(&self.line);
        if rules.can_loop() {
            sketch.close_loop();
        }
        sketch.spread();

        let keys: Vec<_> = sketch.nodes.iter().map(|node| node.key.clone()).collect();
        let describe = |(node, verdict): (&Node, _)| {
            let shown = |(name, key): &Step| Some(json!([name, sketch.find(key)?]));
            let moves: Vec<Value> = node.steps.iter().filter_map(shown).collect();
            json!({
                "line": node.line,
                "svg": game.picture_svg(&node.key),
                "mover": Player::of(rules.node(&node.key).turn),
                "leaf": rules.node(&node.key).score.is_some(),
                "verdict": verdict,
                "hidden": node.steps.len() - moves.len(),
                "moves": moves,
            })
        };
        Ok(sketch.nodes.iter().zip(verdicts(tools, &game, &keys)?).map(describe).collect())
    }
}
