//! Floats that enclose the share of every position. A share rises with its daughters', so bounds on
//! theirs, rounded outwards, bound it.

mod loops;

use std::cmp::Ordering;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use zermelo_network::{Error, Job};

use crate::arena::{Arena, Choices, HOLDER, SEEKER};
use crate::attractor::{Backward, NEVER};
use crate::limits::Limits;
use crate::schedule::Schedule;
use crate::tax::{End, Tax};
use loops::Closer;

/// Shares whose bounds overlap are taken as tied only if they are this close.
const TIED: f64 = 1e-9;

/// The bits of each position's two bounds. A share of 0 or 1 is always known exactly.
pub struct Bounds(Vec<[AtomicU64; 2]>);

impl Bounds {
    /// Also gives, if there are loops, a rank for each position that falls as the seeker makes
    /// progress by best choices.
    pub fn find(
        job: &Job,
        arena: &Arena,
        schedule: &Schedule,
        tax: &Tax,
        limits: Limits,
    ) -> Result<(Bounds, Option<Vec<u32>>), Error> {
        let unknown = |_| [0f64, 1.0].map(|end| AtomicU64::new(end.to_bits()));
        let all = (0..arena.positions()).into_par_iter().with_min_len(1 << 14);
        let bounds = Bounds(all.map(unknown).collect());
        arena.leaves(true).for_each(|leaf| bounds.set(leaf, End::High, 0.0));
        arena.leaves(false).for_each(|leaf| bounds.set(leaf, End::Low, 1.0));

        let backward = (!schedule.loops.is_empty()).then(|| Backward::new(arena));
        let ranks = match &backward {
            Some(backward) => bounds.settle(job, arena, backward)?,
            None => Vec::new(),
        };
        let rounds = limits.rounds(arena, schedule.loops.iter().flatten());
        let closer = Closer { job, arena, tax, bounds: &bounds, ranks: &ranks, rounds, limits };
        let plain = |position: usize| {
            for end in
                [End::Low, End::High].into_iter().filter(|_| !arena.moves(position).is_empty())
            {
                bounds.set(position as u32, end, bounds.step(arena, tax, position as u32, end));
            }
        };
        schedule.run(job, 1 << 11, plain, |members| closer.close(members))?;
        drop(ranks);
        let progress = backward.map(|backward| bounds.progress(arena, &backward));
        Ok((bounds, progress))
    }

    #[inline]
    pub fn get(&self, position: u32, end: End) -> f64 {
        f64::from_bits(self.0[position as usize][end as usize].load(Relaxed))
    }

    #[inline]
    pub fn set(&self, position: u32, end: End, bound: f64) {
        self.0[position as usize][end as usize].store(bound.to_bits(), Relaxed);
    }

    /// The bound that the daughters' bounds give.
    #[inline]
    pub fn step(&self, arena: &Arena, tax: &Tax, position: u32, end: End) -> f64 {
        let (lo, hi) = arena.extremes(position as usize, |to| self.get(to, end));
        tax.bound(lo, hi, end)
    }

    /// The role that prevails with any money at all, if one does.
    #[inline]
    pub fn decided(&self, position: u32) -> Option<usize> {
        if self.get(position, End::High) == 0.0 {
            Some(SEEKER)
        } else {
            (self.get(position, End::Low) == 1.0).then_some(HOLDER)
        }
    }

    pub fn middle(&self, position: u32) -> f64 {
        self.get(position, End::Low).midpoint(self.get(position, End::High))
    }

    /// Whether the bounds allow two shares to be the same.
    pub fn overlap(&self, a: u32, b: u32) -> bool {
        self.get(a, End::Low) <= self.get(b, End::High)
            && self.get(b, End::Low) <= self.get(a, End::High)
    }

    /// The order of two shares, as far as the bounds tell.
    pub fn compare(&self, a: u32, b: u32) -> Ordering {
        let class = |position| self.decided(position).map_or(1, |role| 2 * role);
        let [first, second] = [a, b].map(|position| self.get(position, End::High));
        let is_tie = self.overlap(a, b) && (first - second).abs() <= TIED;
        class(a).cmp(&class(b)).then(if is_tie {
            Ordering::Equal
        } else {
            first.total_cmp(&second)
        })
    }

    /// Sets the shares that are 1 or 0, which iteration would only approach. Gives the positions'
    /// ranks by nearness to the seeker's wins.
    fn settle(
        &self,
        job: &Job,
        arena: &Arena,
        backward: &Backward<Arena>,
    ) -> Result<Vec<u32>, Error> {
        let all = 0..arena.positions() as u32;
        let ranks = backward.ranks(SEEKER, arena.leaves(true), |_, _, _| true);
        let mut hopeless: Vec<u32> = all.clone().filter(|&p| ranks[p as usize] == NEVER).collect();
        hopeless.iter().for_each(|&position| self.set(position, End::Low, 1.0));
        // The share is 0 where the seeker can make progress without ever giving the holder a chance.
        loop {
            job.check()?;
            let risky = backward.ranks(HOLDER, hopeless.into_iter(), |_, _, _| true);
            let is_safe = |position: usize| risky[position] == NEVER;
            let onward = backward.ranks(SEEKER, arena.leaves(true), |from, _, _| is_safe(from));
            hopeless = all.clone().filter(|&p| onward[p as usize] == NEVER).collect();
            if !hopeless.iter().any(|&position| is_safe(position as usize)) {
                all.filter(|&p| is_safe(p as usize)).for_each(|p| self.set(p, End::High, 0.0));
                return Ok(ranks);
            }
        }
    }

    fn progress(&self, arena: &Arena, backward: &Backward<Arena>) -> Vec<u32> {
        let best = |position: usize| {
            let [seekers, holders] = arena.choices(position).map(|list| list.iter().copied());
            let order = |a: &u32, b: &u32| self.compare(*a, *b);
            [seekers.min_by(order), holders.max_by(order)].map(Option::unwrap_or_default)
        };
        // Wins that need no money come first, so that a seeker who has spent it all still finishes.
        let sure = backward.sure(arena.leaves(true));
        let all = (0..arena.positions()).into_par_iter().with_min_len(1 << 12);
        let best: Vec<[u32; 2]> = all.map(best).collect();
        backward.ranks(SEEKER, sure.into_iter(), |from, role, to| {
            self.compare(best[from][role], to).is_eq()
        })
    }
}
