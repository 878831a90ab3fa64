//! Where a player could bring the play if he won every auction, or if he lost them all.

use zermelo_core::digraph::Reversed;

use crate::arena::{Choices, HOLDER, SEEKER};

/// The rank of a position from which he could not.
pub const NEVER: u32 = u32::MAX;

/// The moves of a network, backwards.
pub struct Backward<'a, N> {
    network: &'a N,
    /// Twice the position that a move is from, plus whose choice it is unless choices are shared.
    reversed: Reversed,
}

impl<'a, N: Choices> Backward<'a, N> {
    pub fn new(network: &'a N) -> Self {
        let (count, lists) = (network.positions(), if network.is_shared() { 1 } else { 2 });
        let edges = (0..count).flat_map(|from| {
            let choices = network.choices(from).into_iter().take(lists).zip(2 * from as u32..);
            choices.flat_map(|(list, source)| list.iter().map(move |&to| (source, to)))
        });
        Backward { network, reversed: Reversed::new(count, edges) }
    }

    /// The positions from which the seeker reaches `targets` though he loses every auction, nearest
    /// first: he has a choice that is nearer, and so are all the holder's.
    pub fn sure(&self, targets: impl Iterator<Item = u32>) -> Vec<u32> {
        let network = self.network;
        let needs = |from| [1, network.choices(from)[HOLDER].len() as u32];
        let mut waiting: Vec<[u32; 2]> = (0..network.positions()).map(needs).collect();
        let (mut queue, mut next) = (Vec::from_iter(targets), 0);
        while let Some(&to) = queue.get(next) {
            for &source in self.reversed.sources(to) {
                let (needs, chooser) = (&mut waiting[source as usize / 2], source as usize % 2);
                if *needs != [0; 2] {
                    for role in [SEEKER, HOLDER]
                        .into_iter()
                        .filter(|&role| network.is_shared() || role == chooser)
                    {
                        needs[role] = needs[role].saturating_sub(1);
                    }
                    queue.extend((*needs == [0; 2]).then_some(source / 2));
                }
            }
            next += 1;
        }
        queue
    }

    /// Ranks the positions from which `role` can reach `targets`, nearest first: each has a choice
    /// of his that ranks lower, or only such choices for his opponent. No two ranks are the same.
    /// A choice counts only if `counts(from, chooser, to)`.
    pub fn ranks(
        &self,
        role: usize,
        targets: impl Iterator<Item = u32>,
        counts: impl Fn(usize, usize, u32) -> bool,
    ) -> Vec<u32> {
        let (network, other) = (self.network, SEEKER + HOLDER - role);
        let escapes = |from: usize| {
            network.choices(from)[other].iter().filter(|&&to| counts(from, other, to)).count()
        };
        let mut waiting: Vec<u32> =
            (0..network.positions()).map(|from| escapes(from) as u32).collect();
        let (mut ranks, mut queue) = (vec![NEVER; waiting.len()], Vec::from_iter(targets));
        (0..).zip(&queue).for_each(|(rank, &target)| ranks[target as usize] = rank);
        let mut next = 0;
        while let Some(&to) = queue.get(next) {
            for &source in self.reversed.sources(to) {
                let from = source as usize / 2;
                if ranks[from] != NEVER {
                    continue;
                }
                let is_for = |chooser| {
                    (network.is_shared() || source as usize % 2 == chooser)
                        && counts(from, chooser, to)
                };
                let is_forced = is_for(other) && {
                    waiting[from] -= 1;
                    waiting[from] == 0
                };
                if is_forced || is_for(role) {
                    ranks[from] = queue.len() as u32;
                    queue.push(from as u32);
                }
            }
            next += 1;
        }
        ranks
    }
}
