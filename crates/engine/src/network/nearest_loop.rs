//! The shortest loop near a position, by breadth-first search. Images of a position are one.

use std::collections::{HashMap, VecDeque};
use std::iter::successors;

use zermelo_network::DynRules;

/// The most plies to a loop and around it, the most positions that are looked at to find one, and
/// how many of the nearest may be its entry.
const MAX_LOOP: usize = 14;
const MAX_SEEN: usize = 10_000;
const MAX_ENTRIES: usize = 100;

/// The classes after `start` on the shortest line that comes back to one of its own positions, but
/// for that last step.
pub fn nearest_loop(rules: &dyn DynRules, start: &[u64]) -> Option<Vec<Vec<u64>>> {
    let (mut classes, mut numbers) = (vec![start.to_vec()], HashMap::from([(start.to_vec(), 0)]));
    let mut moves: Vec<Vec<usize>> = Vec::new();
    while let Some(key) = classes.get(moves.len()) {
        let mut next = Vec::new();
        rules.successors(key, true, MAX_SEEN * start.len(), &mut next)?;
        let number = |class: &[u64]| {
            if classes.len() < MAX_SEEN && !numbers.contains_key(class) {
                numbers.insert(class.to_vec(), classes.len());
                classes.push(class.to_vec());
            }
            numbers.get(class).copied()
        };
        moves.push(next.chunks(start.len()).filter_map(number).collect());
    }
    let through = |entry| {
        let round = shortest_way(&moves, entry, entry)?;
        let lead = if entry == 0 { Vec::new() } else { shortest_way(&moves, 0, entry)? };
        Some([&lead[..], &round[..round.len() - 1]].concat())
    };
    let line = (0..classes.len().min(MAX_ENTRIES)).filter_map(through).min_by_key(Vec::len)?;
    (line.len() < MAX_LOOP).then(|| line.into_iter().map(|n| classes[n].clone()).collect())
}

/// The positions after `from` on a shortest way to `to`, of one move or more.
fn shortest_way(moves: &[Vec<usize>], from: usize, to: usize) -> Option<Vec<usize>> {
    let (mut before, mut queue) = (vec![None; moves.len()], VecDeque::from([from]));
    while before[to].is_none() {
        let at = queue.pop_front()?;
        for &next in &moves[at] {
            if before[next].is_none() {
                before[next] = Some(at);
                queue.push_back(next);
            }
        }
    }
    let mut way: Vec<_> = successors(Some(to), |&at| before[at].filter(|&at| at != from)).collect();
    way.reverse();
    Some(way)
}
