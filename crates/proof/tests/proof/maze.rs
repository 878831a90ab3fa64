//! Random games, with uneven turns, and their values by plain iteration.

use std::ops::ControlFlow;

use fastrand::Rng;
use zermelo_core::{BadInput, Evaluator, Game, Knowledge, Notation, Player, Score};

#[derive(Clone)]
pub struct Maze {
    pub turns: Vec<Player>,
    pub moves: Vec<Vec<usize>>,
    /// The first player's, where there is no move.
    pub scores: Vec<Score>,
    pub loops: bool,
    /// What the game calls the image of each position, whether or not that is so.
    pub images: Vec<usize>,
}

impl Maze {
    pub fn random(random: &mut Rng, size: usize, loops: bool) -> Maze {
        let moves = |at: usize| {
            let count = if at + 1 == size || at > 0 && random.u8(..6) == 0 { 0 } else { 3 };
            let later = if loops { 0..size } else { at + 1..size.min(at + 12) };
            (0..count).map(|_| random.usize(later.clone())).collect()
        };
        let moves = (0..size).map(moves).collect();
        let turn = |_| if random.bool() { Player::First } else { Player::Second };
        let turns = (0..size).map(turn).collect();
        let scores = (0..size).map(|_| random.i64(-2..=2)).collect();
        Maze { turns, moves, scores, loops, images: (0..size).collect() }
    }

    /// Whether `side` can force `score` from each position: the least fixed point for a win, and
    /// the greatest for what endless play keeps.
    pub fn forces(&self, side: Player, score: Score) -> Vec<bool> {
        let mut holds = vec![score <= 0; self.moves.len()];
        for _ in 0..=self.moves.len() {
            for (at, moves) in self.moves.iter().enumerate() {
                holds[at] = match moves.len() {
                    0 => side.view(self.scores[at]) >= score,
                    _ if self.turns[at] == side => moves.iter().any(|&next| holds[next]),
                    _ => moves.iter().all(|&next| holds[next]),
                };
            }
        }
        holds
    }

    pub fn value(&self, side: Player, at: usize) -> Score {
        (-2..=2).rfind(|&score| self.forces(side, score)[at]).unwrap()
    }
}

impl Game for Maze {
    type Position = usize;
    type Move = usize;
    type Key = [u64; 1];

    fn start(&self) -> usize {
        0
    }

    fn turn(&self, &at: &usize) -> Player {
        self.turns[at]
    }

    fn moves<B>(&self, &at: &usize, visit: impl FnMut(usize) -> ControlFlow<B>) -> ControlFlow<B> {
        (0..self.moves[at].len()).try_for_each(visit)
    }

    fn play(&self, &at: &usize, mv: usize) -> usize {
        self.moves[at][mv]
    }

    fn score(&self, &at: &usize) -> Option<Score> {
        self.moves[at].is_empty().then_some(self.scores[at])
    }

    fn key(&self, &at: &usize) -> [u64; 1] {
        [at as u64]
    }

    fn unpack(&self, key: &[u64; 1]) -> usize {
        key[0] as usize
    }

    fn max_score(&self) -> Score {
        2
    }

    fn may_loop(&self) -> bool {
        self.loops
    }

    fn symmetries(&self) -> usize {
        2
    }

    fn transform(&self, &at: &usize, symmetry: usize) -> usize {
        if symmetry == 0 { at } else { self.images[at] }
    }
}

impl Evaluator for Maze {}
impl Knowledge for Maze {}

/// The names sort in the reverse of the game's order.
impl Notation for Maze {
    fn write_move(&self, _: &usize, mv: usize) -> String {
        (9 - mv).to_string()
    }

    fn read_move(&self, _: &usize, word: &str) -> Result<usize, BadInput> {
        Ok(9 - word.parse::<usize>().unwrap())
    }

    fn write_position(&self, at: &usize) -> String {
        at.to_string()
    }

    fn read_position(&self, text: &str) -> Result<usize, BadInput> {
        Ok(text.parse().unwrap())
    }
}
