//! Who prevails with given purses, and what to bid in coins.

use dashu_ratio::RBig;
use rayon::prelude::*;
use zermelo_core::Player;
use zermelo_network::Error;

use crate::arena::{Choices, SEEKER};
use crate::tax::{End, fraction};
use crate::{Auctions, Daughter};

/// The coins that X and O hold, and who holds the marker.
#[derive(Clone, Copy, Debug)]
pub struct Purses {
    /// X's coins and O's.
    pub coins: [u64; 2],
    /// He wins a tied auction, and then hands the marker over.
    pub marker: Player,
}

/// A bid, and what to do on winning with it.
#[derive(Clone, Debug)]
pub struct CoinBid {
    /// The bid.
    pub coins: u64,
    /// The choice.
    pub choice: Daughter,
    /// In `own` mode, his move if he loses the auction and is told to move, where that is another.
    pub if_told: Option<Daughter>,
    /// His choice, or his move if told, after a tie, where the marker's passing calls for another.
    pub after_tie: Option<Daughter>,
}

/// How the game stands with given purses.
#[derive(Clone, Debug)]
pub struct Prospect {
    /// Whether the game in whole coins was solved. If not, the continuous game stands in for it.
    pub exact: bool,
    /// Who can force his goal, if either is known to.
    pub prevails: Option<Player>,
    /// X's bid and O's. In a solved game only the one who prevails has a bid worth making.
    pub bids: [Option<CoinBid>; 2],
}

impl Auctions<'_> {
    /// Solves the start in whole coins if that is affordable, and else rounds the continuous advice.
    pub fn with_purses(&self, purses: Purses) -> Result<Prospect, Error> {
        if let Some(prospect) = self.solve_coins(purses)? {
            return Ok(prospect);
        }
        let (key, [first, second]) = (self.start(), purses.coins.map(u128::from));
        let (advice, total) = (self.advise(&key), (first + second).max(1));
        let held = RBig::from_parts(first.into(), total.into());
        let [low, high] = [advice.share.low, advice.share.high]
            .map(|bound| advice.share.exact.clone().unwrap_or_else(|| fraction(bound)));
        let by_share =
            (held > high).then_some(Player::First).or((held < low).then_some(Player::Second));
        // On a loop a share of 0 may still take some money.
        let is_sure = |&player: &Player| !self.has_loops() || player != self.arena.seeker;
        let prevails = by_share.filter(|_| first + second > 0).or(advice.decided.filter(is_sure));

        let (seeker, parts) = (self.arena.seeker, advice.bids.unwrap_or_default());
        let mut plans = advice.choices.map(|both| parts.map(|part| (part, both.clone())));
        if let Some(plans) = plans.as_mut().filter(|_| prevails == Some(seeker)) {
            let held = purses.coins[seeker as usize] as f64 / total as f64;
            if let Some(plan) = self.press(&key, held)? {
                plans[seeker as usize] = plan;
            }
        }
        let bid = |player: usize| {
            let ((part, both), purse) = (plans.as_ref()?[player].clone(), purses.coins[player]);
            let coins = ((part * purse as f64).round() as u64).min(purse);
            Some(self.coin_bid(coins, [Player::First, Player::Second][player], both))
        };
        Ok(Prospect { exact: false, prevails, bids: [bid(0), bid(1)] })
    }

    /// A bid by `player`, given where X and O would take the game.
    pub(crate) fn coin_bid(&self, coins: u64, player: Player, [x, o]: [Daughter; 2]) -> CoinBid {
        let (choice, other) = player.order(x, o);
        let if_told = Some(other).filter(|other| self.own.is_some() && other.mover == player);
        CoinBid { coins, choice, if_told, after_tie: None }
    }

    /// Where there are loops: the part of his account that a seeker with `held` of all the money
    /// should bid to win in the fewest auctions, and X's and O's choices in that race.
    ///
    /// The bids of [`advise`](Auctions::advise) never take him below the threshold, but they may be
    /// 0 while the holder goes round for ever, or leave him nothing to get out of a later loop with.
    /// These are the bids of the nearest deadline that he can meet, so each brings it nearer.
    pub fn press(&self, key: &[u64], held: f64) -> Result<Option<(f64, [Daughter; 2])>, Error> {
        let (position, arena) = (self.number(key), &self.arena);
        if !self.has_loops() || held <= self.bounds.get(position, End::High) {
            return Ok(None);
        }
        let mut shares = vec![1.0; arena.positions()];
        arena.leaves(true).for_each(|leaf| shares[leaf as usize] = 0.0);
        let is_open = |&at: &u32| !arena.moves(at as usize).is_empty();
        let open: Vec<u32> = (0..shares.len() as u32).filter(is_open).collect();
        for _ in 0..self.limits.rounds(arena, open.iter()) {
            self.job.check()?;
            let extremes = |at: u32| arena.extremes(at as usize, |to| shares[to as usize]);
            let step = |&at: &u32| {
                let (lo, hi) = extremes(at);
                self.tax.bound(lo, hi, End::High)
            };
            if !is_open(&position) || step(&position) < held {
                let (lo, hi) = extremes(position);
                let part = self.tax.bids(&fraction(lo), &fraction(hi))[SEEKER];
                let best = self.best(key, |a, b| shares[a as usize].total_cmp(&shares[b as usize]));
                return Ok(best.map(|both| (part, self.by_player(both))));
            }
            let next: Vec<f64> = open.par_iter().with_min_len(1 << 12).map(step).collect();
            if open.iter().zip(&next).all(|(&at, &next)| shares[at as usize] == next) {
                break;
            }
            open.iter().zip(next).for_each(|(&at, next)| shares[at as usize] = next);
        }
        Ok(None)
    }
}
