//! The second pass. For one player, a position's *weight* is the reciprocal of what he can be sure
//! to gain from the opponent's cheapest first mistake below it, or 0 if there can be none.
//!
//! - Where he moves, it is the sum over the moves that keep the value. He plays each in proportion
//!   to its weight, so that the cheapest mistake is worth the same after all of them.
//! - Where the opponent moves, it is the greatest of the weights of the moves that keep the value,
//!   and of the reciprocals of what the others cost.

use zermelo_core::{Player, Rational};
use zermelo_network::{self as network, Job, in_units};

use crate::Error;
use crate::minimax::Minimax;

/// The way from a position to the opponent's cheapest mistake.
#[derive(Clone, Copy, Default)]
pub struct Trail {
    /// The next position on the way, unless the mistake is made here.
    pub next: u32,
    /// The position in which it is made.
    pub site: u32,
}

/// The weight of every position.
pub fn everywhere(minimax: &Minimax, job: &Job, player: Player) -> Result<Vec<Rational>, Error> {
    // The other player's weights need room too.
    let mut pass = Pass::new(minimax, job, player, minimax.spare_memory / 2);
    for &position in &minimax.order {
        pass.weigh(position as usize)?;
    }
    Ok(pass.weights)
}

/// The weights and trails of the start's moves, for the player who moves there.
///
/// It visits only what best play reaches, and drops a weight after its last use: along a chain
/// each can be a bit longer than the next.
pub fn at_start(minimax: &Minimax, job: &Job) -> Result<(Vec<Rational>, Vec<Trail>), Error> {
    let mut uses = vec![0u32; minimax.order.len()];
    for position in minimax.order.iter().rev().map(|&position| position as usize) {
        if position == 0 || uses[position] > 0 {
            minimax.kept(position).for_each(|to| uses[to] = uses[to].saturating_add(1));
        }
    }
    let mut pass = Pass::new(minimax, job, minimax.graph.turns()[0], minimax.spare_memory);
    let mut trails = vec![Trail::default(); uses.len()];
    for &position in &minimax.order {
        if uses[position as usize] == 0 {
            continue;
        }
        trails[position as usize] = match pass.weigh(position as usize)? {
            Some(next) => Trail { next: next as u32, site: trails[next].site },
            None => Trail { next: position, site: position },
        };
        for to in minimax.kept(position as usize) {
            // A count that reached its ceiling stays there.
            uses[to] -= u32::from(uses[to] != u32::MAX);
            if uses[to] == 0 {
                pass.heap_bytes -=
                    std::mem::replace(&mut pass.weights[to], Rational::ZERO).heap_bytes();
            }
        }
    }
    Ok((pass.weights, trails))
}

struct Pass<'a> {
    minimax: &'a Minimax,
    job: &'a Job<'a>,
    player: Player,
    weights: Vec<Rational>,
    heap_bytes: usize,
    most_heap_bytes: usize,
}

impl<'a> Pass<'a> {
    fn new(minimax: &'a Minimax, job: &'a Job, player: Player, most_heap_bytes: usize) -> Self {
        let weights = vec![Rational::ZERO; minimax.order.len()];
        Pass { minimax, job, player, weights, heap_bytes: 0, most_heap_bytes }
    }

    /// Finds a position's weight from its daughters'. Gives the heaviest of those, unless the
    /// cheapest mistake is here or nowhere.
    #[inline]
    fn weigh(&mut self, position: usize) -> Result<Option<usize>, Error> {
        let (minimax, weights) = (self.minimax, &self.weights);
        let heavier = |a: usize, b: usize| if weights[b] > weights[a] { b } else { a };
        let Some(heaviest) = minimax.kept(position).reduce(heavier) else { return Ok(None) };
        let (weight, next) = if minimax.graph.turns()[position] == self.player {
            let sum = minimax.kept(position).map(|to| &weights[to]).sum();
            (sum, Some(heaviest))
        } else {
            let cost = |&to: &u32| minimax.scores[to as usize].abs_diff(minimax.scores[position]);
            let least =
                minimax.graph.moves(position).iter().map(cost).filter(|&cost| cost > 0).min();
            match least.map_or(Rational::ZERO, Rational::reciprocal) {
                here if here >= weights[heaviest] => (here, None),
                _ => (weights[heaviest].clone(), Some(heaviest)),
            }
        };
        if weight.heap_bytes() > 0 || position.is_multiple_of(1 << 16) {
            self.heap_bytes += weight.heap_bytes();
            self.check()?;
        }
        self.weights[position] = weight;
        Ok(next)
    }

    #[cold]
    fn check(&self) -> Result<(), network::Error> {
        if self.heap_bytes > self.most_heap_bytes {
            return Err(network::Error::TooLarge(format!(
                "the exact fractions grow too long for the {} of memory that the job has",
                in_units(self.job.context.memory() as f64)
            )));
        }
        self.job.check()
    }
}
