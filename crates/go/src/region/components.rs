//! Strongly connected components, by Tarjan's method, without recursion.

use super::graph::Graph;

/// The mark of a node that is finished, or outside the set in hand.
const DONE: u32 = u32::MAX;

/// Working space, kept so that a small set costs little however large the graph.
pub struct Components {
    /// For a node on the stack, its height there, from 1; and 0 for one not yet met.
    heights: Vec<u32>,
}

/// Components, each before any that leads to it.
#[derive(Default)]
pub struct Found {
    nodes: Vec<u32>,
    ends: Vec<u32>,
}

impl Found {
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [0].iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.nodes[start as usize..end as usize])
    }
}

struct Visit {
    node: u32,
    edges: std::ops::Range<usize>,
    /// The lowest height that it is known to reach.
    lowest: u32,
}

impl Components {
    pub fn new(graph: &Graph) -> Components {
        Components { heights: vec![DONE; graph.walls.len()] }
    }

    /// The components of the part of a graph on some nodes, without its barred edges.
    pub fn of(&mut self, graph: &Graph, nodes: &[u32]) -> Found {
        nodes.iter().for_each(|&node| self.heights[node as usize] = 0);
        let (mut found, mut stack, mut path) = (Found::default(), Vec::new(), Vec::<Visit>::new());
        let mut roots = nodes.iter().copied();
        loop {
            let next = match path.last_mut() {
                Some(visit) => {
                    visit.edges.find(|&at| !graph.edges[at].barred).map(|at| graph.edges[at].to)
                }
                None => roots.next(),
            };
            let reached = match next {
                Some(node) if self.heights[node as usize] == 0 => {
                    stack.push(node);
                    self.heights[node as usize] = stack.len() as u32;
                    path.push(Visit { node, edges: graph.all(node), lowest: stack.len() as u32 });
                    continue;
                }
                Some(node) => self.heights[node as usize],
                None => {
                    let Some(Visit { node, lowest, .. }) = path.pop() else { return found };
                    if lowest == self.heights[node as usize] {
                        for node in stack.drain(lowest as usize - 1..).rev() {
                            self.heights[node as usize] = DONE;
                            found.nodes.push(node);
                        }
                        found.ends.push(found.nodes.len() as u32);
                    }
                    lowest
                }
            };
            if let Some(visit) = path.last_mut() {
                visit.lowest = visit.lowest.min(reached);
            }
        }
    }
}
