//! Directed graphs whose nodes are numbered from 0: reversed edges, and strongly connected
//! components by Tarjan's method. Nothing here recurses.

/// For each node, what the edges into it say of their sources.
pub struct Reversed {
    offsets: Vec<usize>,
    sources: Vec<u32>,
}

impl Reversed {
    /// Each edge is its source, which may carry a label in its spare bits, and its target.
    pub fn new(nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Reversed {
        let mut offsets = vec![0; nodes + 1];
        edges.clone().for_each(|(_, to)| offsets[to as usize] += 1);
        for node in 1..=nodes {
            offsets[node] += offsets[node - 1];
        }
        let mut sources = vec![0; offsets[nodes]];
        edges.for_each(|(source, to)| {
            offsets[to as usize] -= 1;
            sources[offsets[to as usize]] = source;
        });
        Reversed { offsets, sources }
    }

    /// The sources of the edges into a node, the last first.
    #[inline]
    pub fn sources(&self, to: u32) -> &[u32] {
        &self.sources[self.offsets[to as usize]..self.offsets[to as usize + 1]]
    }
}

/// The mark of a node that is finished, or outside the set in hand.
const DONE: u32 = u32::MAX;

/// Working space, kept so that a small set of nodes costs little however large the graph.
pub struct Tarjan {
    /// For a node on the stack, its height there, from 1; and 0 for one not yet met.
    heights: Vec<u32>,
}

/// Sets in which each node reaches every other.
#[derive(Default)]
pub struct Components {
    nodes: Vec<u32>,
    ends: Vec<u32>,
}

impl Components {
    /// Each comes before any that leads to it. Within one, the node that was met last is first.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [0].iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.nodes[start as usize..end as usize])
    }
}

struct Visit<I> {
    node: u32,
    untried: I,
    /// The lowest height that it is known to reach.
    lowest: u32,
}

impl Tarjan {
    /// For a graph with so many nodes.
    pub fn new(nodes: usize) -> Tarjan {
        Tarjan { heights: vec![DONE; nodes] }
    }

    /// The components of the part of the graph on some nodes.
    pub fn components<I: Iterator<Item = u32>>(
        &mut self,
        mut nodes: impl Iterator<Item = u32> + Clone,
        targets: impl Fn(u32) -> I,
    ) -> Components {
        nodes.clone().for_each(|node| self.heights[node as usize] = 0);
        let (mut found, mut stack) = (Components::default(), Vec::new());
        let mut path = Vec::<Visit<I>>::new();
        loop {
            let next = path.last_mut().map_or_else(|| nodes.next(), |visit| visit.untried.next());
            let reached = match next {
                Some(node) if self.heights[node as usize] == 0 => {
                    stack.push(node);
                    self.heights[node as usize] = stack.len() as u32;
                    path.push(Visit { node, untried: targets(node), lowest: stack.len() as u32 });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_graph_on_four_nodes_agrees_with_warshalls_closure() {
        let mut tarjan = Tarjan::new(4);
        for bits in 0..=u16::MAX {
            let targets =
                move |from: u32| (0..4).filter(move |to| bits >> (4 * from + to) & 1 == 1);
            let mut reaches = [0, 1, 2, 3].map(|from| bits >> (4 * from) & 15 | 1 << from);
            for middle in 0..4 {
                reaches = reaches.map(|row| row | ((row >> middle & 1) * reaches[middle]));
            }
            let mut seen = 0;
            for component in tarjan.components(0..4, targets).iter() {
                let row = reaches[component[0] as usize];
                let same = (0..4).filter(|&node| reaches[node] == row).map(|node| 1 << node);
                let members: u16 = component.iter().map(|node| 1 << node).sum();
                assert_eq!(members, same.sum::<u16>());
                seen += members;
                assert_eq!(
                    row & !seen,
                    0,
                    "{bits:#x}: a component came before one that it reaches"
                );
            }
            assert_eq!(seen, 15);

            let edges = (0..4).flat_map(|from| targets(from).map(move |to| (from, to)));
            let reversed = Reversed::new(4, edges);
            for node in 0..4 {
                let sources = (0..4).rev().filter(|&from| targets(from).any(|to| to == node));
                assert!(reversed.sources(node).iter().copied().eq(sources));
            }
        }
    }
}
