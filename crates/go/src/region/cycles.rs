//! Bars the cycles that are longer than a ko.
//!
//! Either side may move at any time, so almost every region has cycles in which stones are thrown
//! away and put back. To bar the move that closes one could bar the capture that refutes it, and
//! would depend on the order of the search. So it is the least useful move that is barred.

use std::cmp::Reverse;

use hashbrown::HashSet;
use zermelo_core::digraph::Tarjan;

use super::graph::{Edge, Graph, NO_MOVE};
use crate::Colour;

/// Bars moves until each of the sets holds no cycle but a chain of simple kos. Returns the nodes
/// that lost a move without which a side does worse.
pub fn bar(graph: &mut Graph, tarjan: &mut Tarjan, mut sets: Vec<Vec<u32>>) -> HashSet<u32> {
    let (mut harmed, mut inside) = (HashSet::new(), vec![false; graph.walls.len()]);
    while let Some(set) = sets.pop() {
        for component in graph.components(tarjan, &set).iter().filter(|nodes| nodes.len() > 1) {
            component.iter().for_each(|&node| inside[node as usize] = true);
            let mut weakest = weakest_moves(graph, component, &inside);
            component.iter().for_each(|&node| inside[node as usize] = false);
            if weakest.is_empty() {
                continue;
            }
            // One at a time would be best, but a large component would take too many rounds.
            weakest.sort_unstable();
            for weak in &weakest[..weakest.len().div_ceil(8)] {
                graph.edges[weak.edge.0].barred = true;
                harmed.extend((weak.usefulness > 0).then_some(weak.node));
            }
            sets.push(component.to_vec());
        }
    }
    harmed
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Weak {
    /// Any move that is the only best one has 1, and of those the furthest from the start goes.
    usefulness: i32,
    captures: bool,
    edge: Reverse<usize>,
    node: u32,
}

/// For each node and side, the least useful move that stays in the component; or none at all if
/// the component is a chain of kos.
fn weakest_moves(graph: &Graph, component: &[u32], inside: &[bool]) -> Vec<Weak> {
    let (mut weakest, mut is_chain) = (Vec::new(), true);
    for (&node, colour) in component.iter().flat_map(|node| Colour::BOTH.map(|side| (node, side))) {
        let stays = |edge: &Edge| !edge.barred && inside[edge.to as usize];
        let edges = graph.range(node, colour).filter(|&at| stays(&graph.edges[at]));
        is_chain = is_chain
            && edges.clone().count() <= 1
            && edges.clone().all(|at| graph.is_ko(node, colour, &graph.edges[at]));
        let tops = Colour::BOTH.map(|winner| best_two(graph, node, colour, winner));
        let weak = edges.map(|at| {
            let edge = &graph.edges[at];
            // Its lead over the best other move, which is negative if it is not the best.
            let [one, other] = Colour::BOTH.map(|winner| {
                let (worth, [best, second]) = (graph.worth(edge, colour, winner), tops[winner]);
                worth - if worth == best { second } else { best }
            });
            let usefulness = one.max(other).min(1);
            Weak { usefulness, captures: edge.captures && usefulness < 1, edge: Reverse(at), node }
        });
        weakest.extend(weak.min());
    }
    if is_chain { Vec::new() } else { weakest }
}

/// The worth of a side's best two choices, one of which may be to leave the position alone.
fn best_two(graph: &Graph, node: u32, colour: Colour, winner: Colour) -> [i32; 2] {
    let waiting = (-graph.scaffold(node, !colour, winner)).min(0);
    let worths = graph.moves(node, colour).map(|edge| graph.worth(edge, colour, winner));
    worths.fold([waiting, NO_MOVE], |[best, second], worth| {
        [best.max(worth), second.max(best.min(worth))]
    })
}
