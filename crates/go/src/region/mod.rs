//! One region as a game for thermography.
//!
//! `rules` gives its moves, and `graph` lists every position that they reach. What is left when
//! `cycles` are barred, and settled positions and dominated moves dropped, is the [`RegionGame`].

mod cycles;
mod graph;
mod local;
mod rules;
mod settle;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use hashbrown::HashSet;
use zermelo_core::Context;
use zermelo_core::digraph::Tarjan;
use zermelo_thermography::{Rational, Side, Tree};

use crate::{Colour, Point, Points};
use graph::{Edge, Graph, NO_MOVE, OVER};
pub(crate) use local::{Links, Mask, bits, count};
pub(crate) use rules::{RegionRules, Surroundings};

/// Why a region has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unsolved {
    TooLarge,
    Interrupted,
}

/// A position of a [`RegionGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State(u32);

/// A region's moves, for a [`Thermographer`](zermelo_thermography::Thermographer). Its only cycles
/// are simple kos. Clones are cheap.
#[derive(Clone, Debug)]
pub struct RegionGame {
    /// The position on the board.
    pub start: State,
    /// What to add to the value of `start` to get the region's count.
    pub banked: i32,
    /// How many positions were listed.
    pub positions: usize,
    /// Whether sound play can reach a position whose best move is barred.
    pub barred: bool,
    /// The dame that are set aside in `start`.
    pub(crate) dame: Points,
    graph: Arc<Graph>,
    points: Arc<[Point]>,
    /// Every move from the start, the bad ones too.
    first_moves: Arc<[Vec<Edge>; 2]>,
    /// The value of a start that proved to be an integer. It is part of `banked`.
    settled: i32,
}

/// A move in a region.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// None for a dame that was set aside.
    pub point: Option<Point>,
    /// The position after it.
    pub next: State,
    /// The prisoners and the territory that it settles. Black's are positive.
    pub points: i32,
}

impl RegionGame {
    /// Lists at most `limit` positions.
    pub(crate) fn new(
        mut rules: RegionRules,
        limit: usize,
        context: &Context,
        listed: &AtomicU64,
    ) -> Result<RegionGame, Unsolved> {
        let mut all = Graph::explore(&mut rules, limit, context, listed)?;
        let mut tarjan = Tarjan::new(all.walls.len());
        let cyclic = all.narrow(&mut tarjan);
        let harmed = cycles::bar(&mut all, &mut tarjan, cyclic);
        let (graph, first_moves) = pruned(&all);
        let (least, greatest) = all.bounds(all.start, Colour::Black);
        let (start, value) = if least == greatest { (OVER, least) } else { (graph.start, 0) };
        Ok(RegionGame {
            start: State(start),
            banked: rules.banked + value,
            positions: all.walls.len(),
            barred: start != OVER && sound_play_reaches(&all, &harmed),
            dame: rules.dame,
            first_moves: Arc::new(first_moves),
            settled: value,
            graph: Arc::new(graph),
            points: rules.points.into(),
        })
    }

    /// Whether nothing is left to play.
    pub(crate) fn is_over(&self) -> bool {
        self.start.0 == OVER
    }

    /// A move from the start, if it is one of the game's.
    pub(crate) fn first_move(&self, colour: Colour, point: Point) -> Option<Move> {
        let mut moves = self.first_moves[colour].iter().map(|edge| self.along(edge, colour));
        let played = moves.find(|played| played.point == Some(point))?;
        Some(Move { points: played.points - self.settled, ..played })
    }

    fn along(&self, edge: &Edge, colour: Colour) -> Move {
        let point = self.points.get(usize::from(edge.index)).copied();
        Move { point, next: State(edge.to), points: colour.sign() * i32::from(edge.gain) }
    }

    /// A side's moves, the likeliest first, in the order in which [`Tree::options`] lists them.
    pub fn moves(&self, state: &State, colour: Colour) -> Vec<Move> {
        self.graph.moves(state.0, colour).map(|edge| self.along(edge, colour)).collect()
    }
}

/// The graph without its dominated moves and what only they reach; and all the first moves, in its
/// numbers.
fn pruned(all: &Graph) -> (Graph, [Vec<Edge>; 2]) {
    let (mut kept, mut numbers) = (Vec::new(), vec![None; all.walls.len()]);
    let mut number = |kept: &mut Vec<u32>, node: u32| {
        *numbers[node as usize].get_or_insert_with(|| {
            kept.push(node);
            kept.len() as u32 - 1
        })
    };
    number(&mut kept, OVER);
    let mut graph = Graph { start: number(&mut kept, all.start), ..Graph::default() };
    let first_moves = Colour::BOTH.map(|colour| {
        let edges = all.edges[all.range(all.start, colour)].iter();
        edges.map(|edge| Edge { to: number(&mut kept, edge.to), ..*edge }).collect()
    });
    while let Some(&node) = kept.get(graph.walls.len()) {
        for colour in Colour::BOTH {
            graph.firsts.push(graph.edges.len() as u32);
            let edges = undominated(all, node, colour).into_iter();
            graph.edges.extend(edges.map(|edge| Edge { to: number(&mut kept, edge.to), ..edge }));
        }
        graph.walls.push(all.walls[node as usize]);
    }
    graph.firsts.push(graph.edges.len() as u32);
    (graph, first_moves)
}

/// A side's moves, the likeliest first, without those that leave at most an integer of which
/// another is sure. A ko dominates nothing, since it may be banned.
fn undominated(graph: &Graph, node: u32, colour: Colour) -> Vec<Edge> {
    let bounds = |edge: &Edge| {
        let (least, greatest) = graph.bounds(edge.to, colour);
        (least + i32::from(edge.gain), greatest + i32::from(edge.gain))
    };
    let mut edges: Vec<Edge> = graph.moves(node, colour).copied().collect();
    edges.sort_by_key(|edge| {
        let (least, greatest) = bounds(edge);
        (-3 * least - greatest, -edge.gain)
    });
    let mut sure = NO_MOVE;
    edges.retain(|edge| {
        let (least, greatest) = bounds(edge);
        let is_useful = greatest > sure;
        if !graph.is_ko(node, colour, edge) {
            sure = sure.max(least);
        }
        is_useful
    });
    edges
}

/// Whether a line in which each move is the mover's best leads to one of the nodes.
fn sound_play_reaches(graph: &Graph, nodes: &HashSet<u32>) -> bool {
    let (mut seen, mut waiting) =
        (HashSet::new(), Colour::BOTH.map(|side| (graph.start, side)).to_vec());
    while let Some((node, colour)) = waiting.pop() {
        if nodes.contains(&node) {
            return true;
        }
        for winner in Colour::BOTH {
            let is_best = |edge: &&Edge| {
                graph.worth(edge, colour, winner) >= graph.wall(node, colour, winner)
            };
            let next = graph.moves(node, colour).filter(is_best).map(|edge| (edge.to, !colour));
            waiting.extend(next.filter(|&next| seen.insert(next)));
        }
    }
    false
}

impl From<Colour> for Side {
    fn from(colour: Colour) -> Side {
        Side::BOTH[colour]
    }
}

impl From<Side> for Colour {
    fn from(side: Side) -> Colour {
        Colour::BOTH[side as usize]
    }
}

impl Tree for RegionGame {
    type Position = State;

    fn number(&mut self, state: &State) -> Option<Rational> {
        (state.0 == OVER).then_some(Rational::ZERO)
    }

    fn options(&mut self, state: &State, side: Side, visit: &mut impl FnMut(State, i32)) {
        let moves =
            self.graph.moves(state.0, side.into()).map(|edge| self.along(edge, side.into()));
        moves.for_each(|played| visit(played.next, played.points));
    }

    fn bounds(&mut self, state: &State) -> Option<(i32, i32)> {
        Some(self.graph.bounds(state.0, Colour::Black))
    }
}
