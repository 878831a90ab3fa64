//! Seeded graphs with loops and uneven turns, and their truth by retrograde analysis.

use std::ops::ControlFlow;

use fastrand::Rng;
use zermelo_core::{Evaluator, Game, Knowledge, Player, Score};

pub struct Vertex {
    pub turn: Player,
    pub moves: Vec<usize>,
    pub score: Score,
}

pub struct Web {
    pub vertices: Vec<Vertex>,
    pub max_score: Score,
    pub loops: bool,
}

impl Web {
    /// Without `loops`, every move leads to a later vertex.
    pub fn random(seed: u64, size: usize, max_score: Score, loops: bool) -> Web {
        let mut random = Rng::with_seed(seed);
        let rarity = random.u32(3..12);
        let vertex = |index: usize| {
            let is_leaf = index + 1 == size || index > 0 && random.u32(..rarity) == 0;
            let width = if is_leaf { 0 } else { random.usize(1..4) };
            let first = if loops { 0 } else { index + 1 };
            Vertex {
                turn: if random.bool() { Player::First } else { Player::Second },
                moves: (0..width).map(|_| random.usize(first..size)).collect(),
                score: random.i64(-max_score..=max_score),
            }
        };
        Web { vertices: (0..size).map(vertex).collect(), max_score, loops }
    }

    /// The plies in which `player` can force a score of at least `target` from each vertex.
    pub fn forcing(&self, player: Player, target: Score) -> Vec<Option<u32>> {
        let reaches = |vertex: &Vertex| player.view(vertex.score) >= target;
        let leaves = self.vertices.iter().map(|v| (v.moves.is_empty() && reaches(v)).then_some(0));
        let mut plies: Vec<_> = leaves.collect();
        for round in 1.. {
            let before = plies.clone();
            for (vertex, plies) in self.vertices.iter().zip(&mut plies) {
                let won = vertex.moves.iter().filter(|&&next| before[next].is_some()).count();
                let needed = if vertex.turn == player { 1 } else { vertex.moves.len().max(1) };
                *plies = plies.or((won >= needed).then_some(round));
            }
            if plies == before {
                break;
            }
        }
        plies
    }

    /// The first player's score of every vertex.
    pub fn scores(&self) -> Vec<Score> {
        let mut scores = vec![0; self.vertices.len()];
        for player in [Player::First, Player::Second] {
            for target in 1..=self.max_score {
                for (score, plies) in scores.iter_mut().zip(self.forcing(player, target)) {
                    *score = plies.map_or(*score, |_| player.view(target));
                }
            }
        }
        scores
    }
}

impl Game for Web {
    type Position = usize;
    type Move = usize;
    type Key = [u64; 1];

    fn start(&self) -> usize {
        0
    }

    fn turn(&self, &at: &usize) -> Player {
        self.vertices[at].turn
    }

    fn moves<B>(&self, &at: &usize, visit: impl FnMut(usize) -> ControlFlow<B>) -> ControlFlow<B> {
        self.vertices[at].moves.iter().copied().try_for_each(visit)
    }

    fn play(&self, _: &usize, next: usize) -> usize {
        next
    }

    fn score(&self, &at: &usize) -> Option<Score> {
        self.vertices[at].moves.is_empty().then_some(self.vertices[at].score)
    }

    fn key(&self, &at: &usize) -> [u64; 1] {
        [at as u64]
    }

    fn unpack(&self, &[key]: &[u64; 1]) -> usize {
        key as usize
    }

    fn max_score(&self) -> Score {
        self.max_score
    }

    fn may_loop(&self) -> bool {
        self.loops
    }
}

impl Evaluator for Web {
    /// The moves of about half of all webs have ids.
    fn move_id(&self, _at: &usize, mv: usize) -> u16 {
        (self.vertices[0].moves.len() % 2 * (1 + mv % 5)) as u16
    }
}

impl Knowledge for Web {}

numbered_moves!(Web);
