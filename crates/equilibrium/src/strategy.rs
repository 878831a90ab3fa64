//! Probabilities from weights, and the whole strategy of both players.

use std::collections::HashMap;

use dashu_ratio::RBig;
use zermelo_core::{Player, Rational, Score};
use zermelo_network::Job;

use crate::minimax::Minimax;
use crate::{Error, Options, weights};

/// A move's part in a proper strategy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Share {
    /// It gives up value.
    Mistake,
    /// It is left out, because the move with this index does the same.
    SameAs(usize),
    /// It is played with this probability.
    Exactly(RBig),
    /// It keeps the value, as others do, and any mix of them is proper.
    Any,
}

/// The share of each move of a position, from where they lead. If there are `classes`, only the
/// first move into each is played.
pub(crate) fn shares(
    minimax: &Minimax,
    weights: &[Rational],
    position: usize,
    daughters: &[usize],
    classes: Option<&[Vec<u64>]>,
) -> Vec<Share> {
    let mut firsts = HashMap::new();
    let sort = |(index, &to): (usize, &usize)| match classes
        .map_or(index, |classes| *firsts.entry(&classes[index]).or_insert(index))
    {
        _ if minimax.scores[to] != minimax.scores[position] => Share::Mistake,
        first if first != index => Share::SameAs(first),
        _ => Share::Any,
    };
    let mut shares: Vec<Share> = daughters.iter().enumerate().map(sort).collect();
    let mut played: Vec<_> =
        shares.iter_mut().zip(daughters).filter(|(share, _)| **share == Share::Any).collect();
    let total: Rational = played.iter().map(|&(_, &to)| &weights[to]).sum();
    if let [(lone, _)] = &mut played[..] {
        **lone = Share::Exactly(RBig::ONE);
    } else if !total.is_zero() {
        let total = total.to_big();
        for (share, &to) in played {
            *share = Share::Exactly(weights[to].to_big() / &total);
        }
    }
    shares
}

/// The class of each move from the start, if only distinct moves are to be played.
pub(crate) fn classes(job: &Job, options: Options) -> Option<Vec<Vec<u64>>> {
    options.distinct.then(|| {
        let keys = job.rules.next_keys(job.start);
        keys.chunks(job.start.len()).map(|key| job.rules.class_key(key, true)).collect()
    })
}

/// Both players' proper strategies, in every position that any play reaches. The positions are
/// numbered from the start, nearest first, and each image has a number of its own.
pub struct Strategy {
    minimax: Minimax,
    weights: [Vec<Rational>; 2],
    classes: Option<Vec<Vec<u64>>>,
}

impl Strategy {
    /// Solves the whole network.
    pub fn new(job: &Job, options: Options) -> Result<Strategy, Error> {
        let job = &Job { symmetric: false, ..*job };
        let minimax = Minimax::new(job, options.weak)?;
        let weigh = |player| weights::everywhere(&minimax, job, player);
        let weights = [weigh(Player::First)?, weigh(Player::Second)?];
        Ok(Strategy { minimax, weights, classes: classes(job, options) })
    }

    /// How many positions there are, with the leaves.
    pub fn positions(&self) -> usize {
        self.minimax.order.len()
    }

    /// The key of a position.
    pub fn key(&self, position: usize) -> &[u64] {
        self.minimax.graph.key(position)
    }

    /// Who moves in a position, and that player's score.
    pub fn standing(&self, position: usize) -> (Player, Score) {
        let turn = self.minimax.graph.turns()[position];
        (turn, turn.view(self.minimax.scores[position]))
    }

    /// The share of each legal move, in the game's order.
    pub fn shares(&self, position: usize) -> Vec<Share> {
        let Strategy { minimax, weights: [first, second], classes } = self;
        let weights = minimax.graph.turns()[position].order(first, second).0;
        let daughters: Vec<_> =
            minimax.graph.moves(position).iter().map(|&to| to as usize).collect();
        shares(minimax, weights, position, &daughters, classes.as_deref().filter(|_| position == 0))
    }
}
