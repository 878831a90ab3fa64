//! The proper strategy in one position, with the reason for each move's probability.

use dashu_ratio::RBig;
use zermelo_core::{Player, Rational, Score};
use zermelo_network::Job;

use crate::minimax::{Minimax, inconsistent};
use crate::strategy::{classes, shares};
use crate::weights::{self, Trail};
use crate::{Error, Options, Share};

/// The way to a mistake is spelt out if it has at most this many plies.
const MAX_LINE: usize = 200;

/// What to play in the job's first position.
#[derive(Clone, Debug)]
pub struct Advice {
    /// Who moves.
    pub turn: Player,
    /// That player's score.
    pub score: Score,
    /// Every legal move, in the game's order.
    pub moves: Vec<MoveAdvice>,
    /// The positions of the network.
    pub positions: usize,
}

/// What is known of one move.
#[derive(Clone, Debug)]
pub struct MoveAdvice {
    /// The score after it, for its player.
    pub score: Score,
    /// Its part in the strategy.
    pub share: Share,
    /// If it keeps the value: the opponent's cheapest mistake below it, unless there is none.
    pub mistake: Option<Mistake>,
}

/// A first mistake of the opponent's. What it is worth is its cost times its chance.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The position in which it is made. Without a `line`, this may be an image of it.
    pub position: String,
    /// The moves of both sides from the move that is explained to there, unless they are too many.
    pub line: Option<Vec<String>>,
    /// The move.
    pub name: String,
    /// The score that it gives up.
    pub cost: u64,
    /// The probability that the proper strategy follows the line.
    pub chance: RBig,
}

/// Solves the job's first position.
pub fn advise(job: &Job, options: Options) -> Result<Advice, Error> {
    let minimax = Minimax::new(job, options.weak)?;
    let (weights, trails) = weights::at_start(&minimax, job)?;
    let (turn, daughters) = (minimax.graph.turns()[0], minimax.daughters(job, job.start)?);
    let numbers: Vec<usize> = daughters.iter().map(|&(_, to)| to).collect();
    let shares = shares(&minimax, &weights, 0, &numbers, classes(job, options).as_deref());
    let judge = |((key, to), share): ((Vec<u64>, usize), Share)| {
        let errs = share != Share::Mistake && !weights[to].is_zero();
        let mistake = errs.then(|| explain(&minimax, job, &trails, key, to, &weights[to]));
        Ok(MoveAdvice {
            score: turn.view(minimax.scores[to]),
            share,
            mistake: mistake.transpose()?,
        })
    };
    Ok(Advice {
        turn,
        score: turn.view(minimax.scores[0]),
        moves: daughters.into_iter().zip(shares).map(judge).collect::<Result<_, Error>>()?,
        positions: minimax.order.len(),
    })
}

/// Follows the trail from a position on the real board, which may be an image of the network's.
fn explain(
    minimax: &Minimax,
    job: &Job,
    trails: &[Trail],
    mut key: Vec<u64>,
    position: usize,
    weight: &Rational,
) -> Result<Mistake, Error> {
    let site = trails[position].site as usize;
    let onward = |&at: &usize| (at != site).then_some(trails[at].next as usize);
    let route: Vec<usize> =
        std::iter::successors(Some(position), onward).skip(1).take(MAX_LINE + 1).collect();
    let mut line = (route.len() <= MAX_LINE).then(Vec::new);
    if let Some(line) = &mut line {
        for wanted in route {
            let mut daughters = minimax.daughters(job, &key)?;
            let index =
                daughters.iter().position(|&(_, to)| to == wanted).ok_or_else(inconsistent)?;
            line.push(job.rules.move_name(&key, index));
            key = daughters.swap_remove(index).0;
        }
    } else {
        key = minimax.graph.key(site).to_vec();
    }

    let costs = minimax.daughters(job, &key)?.into_iter();
    let costs = costs.map(|(_, to)| minimax.scores[to].abs_diff(minimax.scores[site]));
    let (cost, index) =
        costs.zip(0..).filter(|&(cost, _)| cost > 0).min().ok_or_else(inconsistent)?;
    Ok(Mistake {
        position: job.rules.position_text(&key),
        line,
        name: job.rules.move_name(&key, index),
        cost,
        chance: RBig::ONE / (weight.to_big() * RBig::from(cost)),
    })
}
