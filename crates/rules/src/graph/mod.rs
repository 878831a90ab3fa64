//! A game written out as JSON, position by position. The format is in `docs/own-games/graphs.md`.

mod names;
mod notation;
mod read;
mod score;

use std::ops::{ControlFlow, Range};

use zermelo_core::{BadInput, Bounds, Evaluator, Game, Knowledge, Player, Score, Value};

pub(crate) use self::names::Names;

/// A position of the file.
#[derive(Clone, Debug)]
pub(crate) enum Vertex {
    /// With the first player's score.
    Leaf(Score),
    /// With the player to move, and the numbers of the moves.
    Inner(Player, Range<u32>),
}

/// A move of the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub label: u32,
    pub target: u32,
}

/// The game in a graph file or an `.efg` file. Positions and moves are numbered in the order of
/// first mention.
#[derive(Debug)]
pub struct Graph {
    start: u32,
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    names: Names,
    labels: Names,
    /// Each position's moves again, in the order of their labels' numbers.
    by_label: Vec<u32>,
    /// The sizes of the scores, and 0, in rising order. A value is a signed index into them.
    sizes: Vec<Score>,
    /// The least and the greatest of the first player's scores, and of 0 for endless play.
    range: (Score, Score),
    /// What the scores are over, if the file may hold fractions.
    denominator: Option<u64>,
    /// The players' names, if the file gives them.
    players: Option<[String; 2]>,
}

impl Graph {
    /// Reads the text of a graph file. An error gives the place and the cause.
    pub fn read(text: &str) -> Result<Graph, BadInput> {
        read::read(text)
    }

    pub(crate) fn new(
        start: u32,
        vertices: Vec<Vertex>,
        edges: Vec<Edge>,
        names: Names,
        labels: Names,
    ) -> Graph {
        let mut by_label: Vec<u32> = (0..edges.len() as u32).collect();
        let (mut sizes, mut range) = (vec![0], (0, 0));
        for vertex in &vertices {
            match *vertex {
                Vertex::Leaf(score) => {
                    sizes.push(score.abs());
                    range = (score.min(range.0), score.max(range.1));
                }
                Vertex::Inner(_, Range { start, end }) => by_label[start as usize..end as usize]
                    .sort_unstable_by_key(|&mv| edges[mv as usize].label),
            }
        }
        sizes.sort_unstable();
        sizes.dedup();
        sizes.shrink_to_fit();
        Graph {
            start,
            vertices,
            edges,
            names,
            labels,
            by_label,
            sizes,
            range,
            denominator: None,
            players: None,
        }
    }

    pub(crate) fn over(self, denominator: u64) -> Graph {
        Graph { denominator: Some(denominator), ..self }
    }

    pub(crate) fn between(self, players: [String; 2]) -> Graph {
        Graph { players: Some(players), ..self }
    }

    fn moves_of(&self, position: u32) -> Range<u32> {
        match &self.vertices[position as usize] {
            Vertex::Leaf(_) => 0..0,
            Vertex::Inner(_, moves) => moves.clone(),
        }
    }

    /// The move of `position` that has exactly this label.
    fn labelled(&self, position: u32, label: &str) -> Option<u32> {
        let (label, Range { start, end }) = (self.labels.find(label)?, self.moves_of(position));
        let moves = &self.by_label[start as usize..end as usize];
        let index = moves.binary_search_by_key(&label, |&mv| self.edges[mv as usize].label).ok()?;
        Some(moves[index])
    }

    fn rank(&self, score: Score) -> Value {
        self.sizes.partition_point(|&size| size < score.abs()) as Value * score.signum() as Value
    }
}

impl Game for Graph {
    type Position = u32;
    type Move = u32;
    type Key = [u64; 1];

    const ALWAYS_LOOPS: bool = true;

    fn start(&self) -> u32 {
        self.start
    }

    fn turn(&self, &position: &u32) -> Player {
        match self.vertices[position as usize] {
            Vertex::Leaf(_) => Player::First,
            Vertex::Inner(turn, _) => turn,
        }
    }

    fn moves<B>(&self, &at: &u32, visit: impl FnMut(u32) -> ControlFlow<B>) -> ControlFlow<B> {
        self.moves_of(at).try_for_each(visit)
    }

    fn play(&self, _: &u32, mv: u32) -> u32 {
        self.edges[mv as usize].target
    }

    fn score(&self, &position: &u32) -> Option<Score> {
        match self.vertices[position as usize] {
            Vertex::Leaf(score) => Some(score),
            Vertex::Inner(..) => None,
        }
    }

    fn key(&self, &position: &u32) -> [u64; 1] {
        [position.into()]
    }

    fn unpack(&self, &[key]: &[u64; 1]) -> u32 {
        key as u32
    }

    fn max_score(&self) -> Score {
        self.range.1.max(-self.range.0).max(1)
    }

    fn denominator(&self) -> Option<u64> {
        self.denominator
    }
}

impl Evaluator for Graph {}

impl Knowledge for Graph {
    fn leaf_value(&self, _: &u32, score: Score) -> Value {
        self.rank(score)
    }

    fn score_of(&self, value: Value) -> Score {
        let index = (value.unsigned_abs() as usize).min(self.sizes.len() - 1);
        self.sizes[index] * Score::from(value.signum())
    }

    fn bounds(&self, position: &u32) -> Bounds {
        self.turn(position).view(Bounds::new(self.rank(self.range.0), self.rank(self.range.1)))
    }
}
