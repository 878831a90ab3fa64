//! Backtrack colouring of an explored network, in time linear in its moves.
//!
//! If every move leads to the next ply, one pass from the last ply does it. Otherwise a position
//! is settled when its mover has one move to a settled position that he wants, or no move left
//! that avoids one. What is never settled is endless play, and scores 0.

use std::cmp::Reverse;

use zermelo_core::digraph::Reversed;
use zermelo_core::{Player, Score};

use super::Graph;
use crate::{Error, Job, Phase, Truth, tasks};

/// The truth of each position for its mover, and whether play from it can reach a loop.
pub fn colour(graph: &Graph, job: &Job) -> Result<(Vec<Truth>, Vec<bool>), Error> {
    let mut truths = vec![Truth::default(); graph.turns.len()];
    for &(leaf, score) in &graph.leaves {
        truths[leaf as usize].score = graph.turns[leaf as usize].view(score);
    }
    if graph.graded {
        by_plies(graph, job, &mut truths)?;
        return Ok((truths, Vec::new()));
    }

    job.report(Phase::Colouring, 0);
    let backward = Backward::new(graph);
    let scores = backward.scores(job)?;
    let distances = backward.distances(job, &scores, |a, b| a.signum() == b.signum())?;
    for (position, truth) in truths.iter_mut().enumerate() {
        let (score, distance) = (graph.turns[position].view(scores[position]), distances[position]);
        *truth = Truth { score, distance, progress: distance };
    }
    drop(distances);
    if graph.leaves.iter().any(|(_, score)| score.abs() > 1) {
        let progress = backward.distances(job, &scores, |a, b| a == b)?;
        truths.iter_mut().zip(progress).for_each(|(truth, progress)| truth.progress = progress);
    }
    let heights = if job.rules.can_loop() { backward.heights() } else { Vec::new() };
    Ok((truths, heights.iter().map(|&height| height == ENDLESS).collect()))
}

/// The plies of the longest game from the start, unless there is a loop.
pub fn longest_game(graph: &Graph) -> Option<usize> {
    Some(Backward::new(graph).heights()[0])
        .filter(|&height| height != ENDLESS)
        .map(|height| height as usize)
}

fn by_plies(graph: &Graph, job: &Job, truths: &mut [Truth]) -> Result<(), Error> {
    for ply in graph.ply_ranges().rev() {
        job.check()?;
        job.report(Phase::Colouring, (truths.len() - ply.end) as u64);
        let (earlier, later) = truths.split_at_mut(ply.end);
        tasks::each_mut(earlier[ply.start..].chunks_mut(TASK), &|task, truths| {
            for (position, truth) in (ply.start + task * TASK..).zip(truths) {
                let moves = graph.move_truths(position, later, ply.end);
                *truth = Truth::of_moves(moves).unwrap_or(*truth);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// A thread takes this many positions at a time.
pub const TASK: usize = 1 << 12;

const ENDLESS: u32 = u32::MAX;

/// The moves of a graph, backwards.
struct Backward<'a> {
    graph: &'a Graph,
    reversed: Reversed,
}

impl Backward<'_> {
    fn new(graph: &Graph) -> Backward<'_> {
        let count = graph.turns.len();
        let edges =
            (0..count).flat_map(|from| graph.moves(from).iter().map(move |&to| (from as u32, to)));
        Backward { graph, reversed: Reversed::new(count, edges) }
    }

    /// Works back from the positions in `queue`, nearest first. `settle(from, to)` hears of each
    /// move into a settled position, and says whether that settles `from`.
    fn spread(&self, mut queue: Vec<u32>, mut settle: impl FnMut(usize, usize) -> bool) {
        let mut next = 0;
        while let Some(&to) = queue.get(next) {
            let sources = self.reversed.sources(to);
            queue.extend(sources.iter().filter(|&&from| settle(from as usize, to as usize)));
            next += 1;
        }
    }

    /// The first player's scores. Each player's leaves are taken from his best down, so a position
    /// gets the best score that he can force.
    fn scores(&self, job: &Job) -> Result<Vec<Score>, Error> {
        let graph = self.graph;
        let mut scores = vec![0; graph.turns.len()];
        for winner in [Player::First, Player::Second] {
            let needed = |from: usize| {
                if graph.turns[from] == winner { 1 } else { graph.moves(from).len() as u32 }
            };
            let mut waiting: Vec<u32> = (0..scores.len()).map(needed).collect();
            let mut wins: Vec<_> =
                graph.leaves.iter().copied().filter(|&(_, score)| winner.view(score) > 0).collect();
            wins.sort_unstable_by_key(|&(_, score)| Reverse(winner.view(score)));
            for alike in wins.chunk_by(|a, b| a.1 == b.1) {
                job.check()?;
                alike.iter().for_each(|&(leaf, score)| scores[leaf as usize] = score);
                self.spread(alike.iter().map(|&(leaf, _)| leaf).collect(), |from, to| {
                    let settled = count_down(&mut waiting[from]);
                    if settled {
                        scores[from] = scores[to];
                    }
                    settled
                });
            }
        }
        Ok(scores)
    }

    /// The plies to the end of each won position, over the moves whose two scores are `alike`.
    fn distances(
        &self,
        job: &Job,
        scores: &[Score],
        alike: impl Fn(Score, Score) -> bool + Sync,
    ) -> Result<Vec<u32>, Error> {
        job.check()?;
        let graph = self.graph;
        let needed = |from: usize| match graph.turns[from].view(scores[from]) {
            1.. => 1,
            0 => 0,
            _ => graph
                .moves(from)
                .iter()
                .filter(|&&to| alike(scores[from], scores[to as usize]))
                .count() as u32,
        };
        let mut waiting = vec![0; scores.len()];
        tasks::each_mut(waiting.chunks_mut(TASK), &|task, counts| {
            (task * TASK..).zip(counts).for_each(|(from, count)| *count = needed(from));
            Ok(())
        })?;
        let mut distances = vec![0; scores.len()];
        let decisive = graph.leaves.iter().filter(|&&(_, score)| score != 0).map(|&(leaf, _)| leaf);
        self.spread(decisive.collect(), |from, to| {
            let settled = alike(scores[from], scores[to]) && count_down(&mut waiting[from]);
            if settled {
                distances[from] = distances[to] + 1;
            }
            settled
        });
        Ok(distances)
    }

    /// The plies of the longest game from each position, or [`ENDLESS`].
    fn heights(&self) -> Vec<u32> {
        let graph = self.graph;
        let mut waiting: Vec<u32> =
            graph.offsets.windows(2).map(|pair| (pair[1] - pair[0]) as u32).collect();
        let mut heights: Vec<u32> =
            waiting.iter().map(|&moves| if moves == 0 { 0 } else { ENDLESS }).collect();
        self.spread(graph.leaves.iter().map(|&(leaf, _)| leaf).collect(), |from, to| {
            let settled = count_down(&mut waiting[from]);
            if settled {
                heights[from] = heights[to] + 1;
            }
            settled
        });
        heights
    }
}

/// Takes 1 from a count that is not yet 0, and says whether that was the last.
#[inline]
fn count_down(count: &mut u32) -> bool {
    let last = *count == 1;
    *count = count.saturating_sub(1);
    last
}
