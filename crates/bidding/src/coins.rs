//! The game in whole coins, after Develin and Payne, "Discrete Bidding Games" (2010).
//!
//! More money never hurts. So for one player it is enough to know, in each position, the fewest
//! coins with which he forces his goal: against each purse of his opponent's, with the marker and
//! without. He must have one bid that answers every reply, so it can be that neither side forces
//! anything: the marker must be used in a tie, even when it would be better kept.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicUsize};

use rayon::prelude::*;
use zermelo_network::Error;

use crate::arena::{Choices, HOLDER, SEEKER};
use crate::{Auctions, CoinBid, Daughter, Prospect, Purses};

/// The pairs of a purse and a bid that may be tried, over all positions.
const WORK: usize = 1_000_000_000;

/// Sweeps over loops may multiply that by this much.
const LOOP_FACTOR: usize = 4;

const MAX_COINS: u64 = u16::MAX as u64 - 1;

/// One player's needs.
struct Needs<'a> {
    auctions: &'a Auctions<'a>,
    role: usize,
    /// The coins in play. A need of more than the opponent leaves is one that can't be met.
    total: usize,
    /// What the opponent gets from each winning bid.
    passed_on: Vec<usize>,
    /// Each position's row in `table`. Those that a role has won share the row of its number.
    rows: Vec<u32>,
    table: Vec<AtomicU16>,
    work: AtomicUsize,
}

/// The needs after an auction that he has won, and after one that he has lost.
struct Outcomes {
    won: Vec<u16>,
    lost: Vec<u16>,
}

impl Auctions<'_> {
    /// Gives `None` if the purses are too large.
    pub(crate) fn solve_coins(&self, purses: Purses) -> Result<Option<Prospect>, Error> {
        let coins = self.by_player(purses.coins);
        let total = coins[0].saturating_add(coins[1]);
        // On a loop the seeker can need coins even where any money at all would do.
        let settled = |position: usize| {
            let is_sure = !self.has_loops() || self.arena.moves(position).is_empty();
            self.bounds.decided(position as u32).filter(|&role| role == HOLDER || is_sure)
        };
        if let Some(role) = settled(0) {
            let choices = self.advise(&self.start()).choices;
            let bid = choices.map(|both| self.coin_bid(0, self.player(role), both));
            return Ok(Some(self.won_by(role, bid)));
        } else if total > MAX_COINS {
            return Ok(None);
        }
        let mut count = 2;
        let row = |position| settled(position).unwrap_or_else(|| (count, count += 1).0) as u32;
        let rows: Vec<u32> = (0..self.arena.positions()).map(row).collect();
        let total = total as usize;
        let cells = count * 2 * (total + 1);
        // A sweep over a loop holds its new rows beside the old.
        let bytes = 4 * cells + 48 * count;
        if count * (total + 1).pow(2) > self.limits.times(WORK) || bytes > self.limits.bytes / 2 {
            return Ok(None);
        }

        let mut needs = Needs {
            auctions: self,
            role: SEEKER,
            total,
            passed_on: (0..=total + 1).map(|bid| self.tax.passed_on(bid)).collect(),
            rows,
            table: (0..cells).map(|_| AtomicU16::new(0)).collect(),
            work: AtomicUsize::new(0),
        };
        for role in [SEEKER, HOLDER] {
            (needs.role, needs.work) = (role, AtomicUsize::new(0));
            let (mine, theirs) = (coins[role] as usize, coins[SEEKER + HOLDER - role] as usize);
            let has_marker = purses.marker == self.player(role);
            if !needs.fill(mine, theirs, has_marker)? {
                return Ok(None);
            } else if let Some(bid) = needs.bid(mine, theirs, has_marker) {
                return Ok(Some(self.won_by(role, Some(bid))));
            }
        }
        Ok(Some(Prospect { exact: true, prevails: None, bids: [None, None] }))
    }

    fn won_by(&self, role: usize, bid: Option<CoinBid>) -> Prospect {
        let prevails = self.player(role);
        Prospect { exact: true, prevails: Some(prevails), bids: prevails.order(bid, None).into() }
    }
}

impl Needs<'_> {
    fn width(&self) -> usize {
        2 * (self.total + 1)
    }

    fn cell(theirs: usize, has_marker: bool) -> usize {
        2 * theirs + usize::from(has_marker)
    }

    fn unmet(&self, theirs: usize) -> usize {
        self.total - theirs + 1
    }

    fn row(&self, position: u32) -> &[AtomicU16] {
        &self.table[self.rows[position as usize] as usize * self.width()..][..self.width()]
    }

    fn outcomes(&self, position: u32) -> Outcomes {
        let lists = self.auctions.arena.choices(position as usize);
        let (mut won, mut lost) = (vec![u16::MAX; self.width()], vec![0; self.width()]);
        for &to in lists[self.role] {
            won.iter_mut().zip(self.row(to)).for_each(|(a, b)| *a = b.load(Relaxed).min(*a));
        }
        for &to in lists[SEEKER + HOLDER - self.role] {
            lost.iter_mut().zip(self.row(to)).for_each(|(a, b)| *a = b.load(Relaxed).max(*a));
        }
        for (won, lost) in won.iter_mut().zip(&mut lost).filter(|(won, lost)| won > lost) {
            std::mem::swap(won, lost);
        }
        Outcomes { won, lost }
    }

    /// The coins that make a bid safe if the opponent bids less, and if he bids the same or more.
    #[inline]
    fn cost(&self, after: &Outcomes, bid: usize, theirs: usize, has_marker: bool) -> [usize; 2] {
        let win = |has_marker| {
            let cell = Self::cell(theirs + self.passed_on[bid], has_marker);
            bid + after.won.get(cell).map_or(self.total + 1, |&need| need.into())
        };
        let lose = |price: usize, has_marker| {
            theirs.checked_sub(price).map_or(0, |left| {
                usize::from(after.lost[Self::cell(left, has_marker)])
                    .saturating_sub(self.passed_on[price])
            })
        };
        let tie = match has_marker {
            _ if bid > theirs => 0,
            true => win(false),
            false => lose(bid, true),
        };
        // The opponent's cheapest winning bid is his best.
        [if bid == 0 { 0 } else { win(has_marker) }, tie.max(lose(bid + 1, has_marker))]
    }

    fn new_row(&self, position: u32) -> Vec<u16> {
        let after = self.outcomes(position);
        let need = |cell: usize| {
            let (theirs, has_marker) = (cell / 2, cell % 2 == 1);
            let mut least = self.unmet(theirs);
            for bid in 0..=theirs + 1 {
                let [under, over] = self.cost(&after, bid, theirs, has_marker);
                // Winning only gets dearer as the bid rises.
                if under >= least {
                    break;
                }
                least = least.min(under.max(over));
            }
            least as u16
        };
        (0..self.width()).map(need).collect()
    }

    /// Says whether the row is changed.
    fn store(&self, position: u32, row: &[u16]) -> bool {
        let cells = self.row(position).iter().zip(row);
        cells
            .filter(|&(cell, &need)| cell.load(Relaxed) != need)
            .map(|(cell, &need)| cell.store(need, Relaxed))
            .count()
            > 0
    }

    /// Fills the table, unless that takes too long. On the start's own loop the seeker's needs are
    /// left as for the nearest deadline that he can meet, so that his advice makes progress.
    fn fill(&self, mine: usize, theirs: usize, has_marker: bool) -> Result<bool, Error> {
        let Auctions { job, arena, schedule, limits, .. } = self.auctions;
        for (index, cell) in self.table.iter().enumerate() {
            // Endless play is the holder's, so every open position starts as his.
            let is_won = (index / self.width()).min(HOLDER) == self.role;
            let unmet = self.unmet(index % self.width() / 2);
            cell.store(if is_won { 0 } else { unmet as u16 }, Relaxed);
        }
        let is_open = |position: &u32| self.rows[*position as usize] as usize > HOLDER;
        let is_spent = || self.work.load(Relaxed) > limits.times(LOOP_FACTOR * WORK);
        let plain = |position: usize| {
            if is_open(&(position as u32)) && !is_spent() {
                self.store(position as u32, &self.new_row(position as u32));
            }
        };
        let looped = |members: &[u32]| {
            let has_deadline = self.role == SEEKER && members.contains(&0);
            let members: Vec<u32> = members.iter().copied().filter(is_open).collect();
            let mut stale = members.clone();
            while !stale.is_empty() && !is_spent() {
                job.check()?;
                if has_deadline && self.least_bid(mine, theirs, has_marker).is_some() {
                    break;
                }
                let work = stale.len() * ((self.total + 1).pow(2) + 100) + 20 * members.len();
                self.work.fetch_add(work, Relaxed);
                let rows: Vec<_> =
                    stale.par_iter().with_min_len(8).map(|&at| self.new_row(at)).collect();
                let mut changed: Vec<u32> = stale
                    .iter()
                    .zip(rows)
                    .filter(|(at, row)| self.store(**at, row))
                    .map(|(at, _)| *at)
                    .collect();
                changed.sort_unstable();
                let is_stale = |&at: &u32| {
                    arena.moves(at as usize).iter().any(|to| changed.binary_search(to).is_ok())
                };
                stale = members.iter().copied().filter(is_stale).collect();
            }
            Ok(())
        };
        schedule.run(job, 8, plain, looped)?;
        Ok(!is_spent())
    }

    fn least_bid(&self, mine: usize, theirs: usize, has_marker: bool) -> Option<usize> {
        let after = self.outcomes(0);
        (0..=mine).find(|&bid| {
            self.cost(&after, bid, theirs, has_marker).iter().all(|&cost| cost <= mine)
        })
    }

    /// The least bid that forces his goal from the start, if any does.
    fn bid(&self, mine: usize, theirs: usize, has_marker: bool) -> Option<CoinBid> {
        let (bid, key) = (self.least_bid(mine, theirs, has_marker)?, self.auctions.start());
        let best = |theirs: usize, has_marker| {
            let need = |at| self.row(at)[Self::cell(theirs, has_marker)].load(Relaxed);
            let order = |a, b| {
                let mine = need(a).cmp(&need(b));
                if self.role == SEEKER { mine } else { mine.reverse() }
            };
            self.auctions.best(&key, order)
        };
        let choose =
            |has_marker| Some(best(theirs + self.passed_on[bid], has_marker)?[self.role].clone());
        let told = |price: usize, has_marker| {
            let is_mine = |daughter: &Daughter| daughter.mover == self.auctions.player(self.role);
            self.auctions
                .own
                .and(best(theirs.checked_sub(price)?, has_marker)?.into_iter().find(is_mine))
        };
        let differs = |a: &Daughter, b: &Daughter| (a.mover, &a.key) != (b.mover, &b.key);
        // A bid of nothing can win only by the marker.
        let choice = choose(has_marker && bid > 0)?;
        let if_told = told(bid + 1, has_marker).filter(|other| differs(other, &choice));
        let after_tie = if has_marker {
            choose(false).filter(|other| bid <= theirs && differs(other, &choice))
        } else {
            told(bid, true).filter(|other| differs(other, if_told.as_ref().unwrap_or(&choice)))
        };
        Some(CoinBid { coins: bid as u64, choice, if_told, after_tie })
    }
}
