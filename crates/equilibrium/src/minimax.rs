//! The first pass: an order in which moves only lead forwards, and the score of every position.

use zermelo_core::{Player, Score};
use zermelo_network::{Graph, Job, Phase};

use crate::{Error, Loop};

/// A network without loops, and its scores.
pub struct Minimax {
    pub graph: Graph,
    /// Every position, each after all that its moves lead to. The start comes last.
    pub order: Vec<u32>,
    /// The first player's.
    pub scores: Vec<Score>,
    /// The bytes that the network leaves for weights that outgrow their words.
    pub spare_memory: usize,
}

impl Minimax {
    pub fn new(job: &Job, weak: bool) -> Result<Minimax, Error> {
        if let Some(found) = job.rules.can_loop().then(|| Loop::by_chance(job)).flatten() {
            return Err(Error::Loop(found));
        }
        let graph = job.on_threads(|| Graph::track(job))?;
        job.check()?;
        job.report(Phase::Colouring, 0);
        let count = graph.turns().len();
        let order =
            if graph.is_graded() { (0..count as u32).rev().collect() } else { sort(&graph, job)? };

        let (mut scores, mut moves) = (vec![0; count], 0);
        for &(leaf, score) in graph.leaves() {
            scores[leaf as usize] = if weak { score.signum() } else { score };
        }
        for position in order.iter().map(|&position| position as usize) {
            let daughters = graph.moves(position).iter().map(|&to| scores[to as usize]);
            moves += daughters.len();
            let best = match graph.turns()[position] {
                Player::First => daughters.max(),
                Player::Second => daughters.min(),
            };
            scores[position] = best.unwrap_or(scores[position]);
        }
        // Tracking kept room for colouring, which the arrays of both passes take instead.
        let held = count * (8 * job.start.len() + 84) + 4 * moves;
        Ok(Minimax {
            graph,
            order,
            scores,
            spare_memory: job.context.memory().saturating_sub(held),
        })
    }

    /// Where the moves that keep the value lead.
    #[inline]
    pub fn kept(&self, position: usize) -> impl Iterator<Item = usize> {
        let daughters = self.graph.moves(position).iter().map(|&to| to as usize);
        daughters.filter(move |&to| self.scores[to] == self.scores[position])
    }

    /// Each move's key, with its number in the network. `key` may be any image of a position.
    pub fn daughters(&self, job: &Job, key: &[u64]) -> Result<Vec<(Vec<u64>, usize)>, Error> {
        daughters(&self.graph, job, key)
    }
}

fn daughters(graph: &Graph, job: &Job, key: &[u64]) -> Result<Vec<(Vec<u64>, usize)>, Error> {
    let number = |next: &[u64]| {
        Some((next.to_vec(), graph.find(&job.rules.class_key(next, job.symmetric))?))
    };
    let found: Option<Vec<_>> = job.rules.next_keys(key).chunks(key.len()).map(number).collect();
    job.check()?;
    found.ok_or_else(inconsistent)
}

/// The error for a game whose images of a position have other moves than the position.
pub fn inconsistent() -> Error {
    Error::Network(zermelo_core::Fault("its symmetries don't keep its moves".into()).into())
}

/// Lists positions as a depth-first search leaves them.
fn sort(graph: &Graph, job: &Job) -> Result<Vec<u32>, Error> {
    #[derive(Clone, Copy)]
    enum Visit {
        Never,
        OnPath,
        Done,
    }
    let mut visits = vec![Visit::Never; graph.turns().len()];
    let mut order = Vec::with_capacity(visits.len());
    // Each position, and how many of its moves have been tried.
    let mut path = vec![(0, 0)];
    visits[0] = Visit::OnPath;
    while let Some((position, tried)) = path.last_mut() {
        let Some(&to) = graph.moves(*position as usize).get(*tried as usize) else {
            visits[*position as usize] = Visit::Done;
            order.push(*position);
            path.pop();
            continue;
        };
        *tried += 1u32;
        match visits[to as usize] {
            Visit::Never => {
                visits[to as usize] = Visit::OnPath;
                path.push((to, 0));
            }
            Visit::OnPath => {
                drop(order);
                return Err(trace_loop(graph, job, &path, to));
            }
            Visit::Done => {}
        }
    }
    Ok(order)
}

/// Plays along `path`, and then round from `back_to`. Where images count as one, a lap may end in
/// an image, and it takes a few to come home.
fn trace_loop(graph: &Graph, job: &Job, path: &[(u32, u32)], back_to: u32) -> Error {
    let (lead, lap) = path.split_at(path.iter().position(|step| step.0 == back_to).unwrap_or(0));
    let mut route = lead.iter().chain(lap.iter().cycle()).skip(1);
    let step = |key: &Vec<u64>| {
        let wanted = route.next()?.0 as usize;
        let daughters = daughters(graph, job, key).ok()?;
        daughters.into_iter().find(|&(_, to)| to == wanted).map(|(key, _)| key)
    };
    match Loop::in_line(job.rules, std::iter::successors(Some(job.start.to_vec()), step)) {
        Some(found) => Error::Loop(found),
        None => job.check().map_or_else(Error::from, |()| inconsistent()),
    }
}
