//! The value of a region, without the values of most of its followers.
//!
//! Let H be the game that has only some of G's options. By the gift horse principle G = H if no
//! other Left option is at least H, and no other Right option is at most H. Each of those is a
//! [`Trial`], which a search answers with cut-offs. So only an option that passes its trial is
//! valued, and added to H. It is principal variation search, for values that are partly ordered.

use std::ops::Range;

use rayon::prelude::*;
use zermelo_core::{Choice, Part, Region, Regions};

use super::job::Job;
use super::player;
use super::table::{Fact, FactTable};
use crate::store::List;
use crate::{Failure, Side, Store, Value};

/// The most that a listed choice takes, as itself and as a trial or a pending sum, in lists that
/// grow by doubling.
const CHOICE_BYTES: usize = 2 * (size_of::<Choice>() + size_of::<Trial>());

/// A region that is not yet valued.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Open {
    pub region: Region,
    pub negated: bool,
    pub size: u32,
}

/// A sum in which all is valued but perhaps one large region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sum {
    pub open: Option<Open>,
    pub rest: Value,
}

/// Does `side` like the region at least as well as `target`?
#[derive(Clone, Copy)]
pub struct Trial {
    pub region: Region,
    pub size: u32,
    pub side: Side,
    pub target: Value,
}

/// One thread's work. After a failure it must not be asked again.
pub struct Search<'a> {
    pub store: &'a Store,
    pub regions: &'a dyn Regions,
    pub table: &'a FactTable,
    pub job: &'a Job<'a>,
    small: u32,
    // Stacks that the levels of the recursion share.
    pub choices: Vec<Choice>,
    pub trials: Vec<Trial>,
    parts: Vec<Part>,
    /// For how many choices memory is leased.
    paid: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        store: &'a Store,
        regions: &'a dyn Regions,
        table: &'a FactTable,
        job: &'a Job<'a>,
    ) -> Self {
        let (choices, trials, parts) = Default::default();
        Search {
            store,
            regions,
            table,
            job,
            small: regions.small(),
            choices,
            trials,
            parts,
            paid: 0,
        }
    }

    pub fn board_value(&mut self, key: &[u64]) -> Result<Value, Failure> {
        self.regions.split(key, &mut self.parts);
        self.job.begin(&self.parts);
        let sum = self.add_up(0)?;
        self.total(&sum)
    }

    /// A board with all but its largest region valued.
    pub fn board_sum(&mut self, key: &[u64]) -> Result<Sum, Failure> {
        self.regions.split(key, &mut self.parts);
        self.add_up(0)
    }

    /// Whether `side` likes a board at least as well as `target`.
    pub fn board_reaches(
        &mut self,
        key: &[u64],
        side: Side,
        target: Value,
    ) -> Result<bool, Failure> {
        let sum = self.board_sum(key)?;
        self.reaches(&sum, side, target)
    }

    /// Lists one side's choices on their stack, the most promising first.
    pub fn list(&mut self, region: &Region, side: Side) -> Result<Range<usize>, Failure> {
        let first = self.choices.len();
        self.regions.choices(region, player(side), &mut self.choices);
        self.choices[first..].sort_unstable_by_key(|choice| -choice.promise);
        if self.choices.len() > self.paid {
            self.store.lease.grow((self.choices.len() - self.paid) * CHOICE_BYTES)?;
            self.paid = self.choices.len();
        }
        Ok(first..self.choices.len())
    }

    pub fn after(&mut self, region: &Region, side: Side, choice: Choice) -> Result<Sum, Failure> {
        let first = self.parts.len();
        self.regions.play(region, player(side), choice.id, &mut self.parts);
        self.add_up(first)
    }

    /// Takes the parts from `first` on off their stack, and values all but the largest.
    fn add_up(&mut self, first: usize) -> Result<Sum, Failure> {
        let mut sum = Sum { open: None, rest: Value::ZERO };
        for index in first..self.parts.len() {
            let value = match self.parts[index] {
                Part::Integer(integer) => self.store.integer(integer.into())?,
                Part::Nimber(nimber) => self.store.nimber(nimber.into())?,
                Part::Region { region, negated, size } => {
                    let mut lesser = Some(Open { region, negated, size });
                    if size > sum.open.map_or(self.small, |open| open.size) {
                        std::mem::swap(&mut lesser, &mut sum.open);
                    }
                    let Some(lesser) = lesser else { continue };
                    self.value_of(lesser)?
                }
            };
            sum.rest = self.store.add(sum.rest, value)?;
        }
        self.parts.truncate(first);
        Ok(sum)
    }

    fn total(&mut self, sum: &Sum) -> Result<Value, Failure> {
        let Some(open) = sum.open else { return Ok(sum.rest) };
        self.store.add(self.value_of(open)?, sum.rest)
    }

    #[inline]
    pub fn value_of(&mut self, Open { region, negated, size }: Open) -> Result<Value, Failure> {
        let value = match self.table.value(&region) {
            Some(value) => value,
            None => self.store.deeper(|| self.evaluate(&region, size))?,
        };
        if negated { self.store.negative(value) } else { Ok(value) }
    }

    fn evaluate(&mut self, region: &Region, size: u32) -> Result<Value, Failure> {
        let choices = self.choices.len();
        let (left, right) = (self.options(region, Side::Left)?, self.options(region, Side::Right)?);
        let (mut valued, mut pending) = ([left.0, right.0], [left.1, right.1]);
        let mut value = self.store.game(&valued[0], &valued[1])?;
        // A new option for one side can't make that side's others matter, but may the opponent's.
        let (mut side, mut settled) = (Side::Left, 0);
        while settled < 2 {
            let (before, pending, mut next) = (value, &mut pending[side as usize], 0);
            while let Some(skipped) = self.first_to_reach(&pending[next..], side, value, size)? {
                next += skipped;
                valued[side as usize].push(self.total(&pending.remove(next))?);
                value = self.store.game(&valued[0], &valued[1])?;
            }
            (side, settled) = (!side, if value == before { settled + 1 } else { 1 });
        }
        self.choices.truncate(choices);
        self.table.add(region, Fact::Equals(value), &self.store.lease)?;
        self.job.note_valued(size);
        self.job.check_reach(self.store);
        Ok(value)
    }

    /// The values of a side's most promising option and of those that cost nothing; and the rest.
    fn options(&mut self, region: &Region, side: Side) -> Result<(List, Vec<Sum>), Failure> {
        let (mut valued, mut pending) = (List::new(), Vec::new());
        let listed = self.list(region, side)?;
        for index in listed.clone() {
            let sum = self.after(region, side, self.choices[index])?;
            let is_known = |open: Open| self.table.value(&open.region).is_some();
            if index == listed.start || sum.open.is_none_or(is_known) {
                valued.push(self.total(&sum)?);
            } else if !pending.contains(&sum) {
                pending.push(sum);
            }
        }
        Ok((valued, pending))
    }

    /// The place of the first of a region's options that `side` likes at least as well as `target`.
    fn first_to_reach(
        &mut self,
        options: &[Sum],
        side: Side,
        target: Value,
        size: u32,
    ) -> Result<Option<usize>, Failure> {
        // Smaller trials are over before another thread could take them.
        if size > 2 * self.small
            && options.len() > 1
            && let Some(pool) = self.job.threads.pool()
        {
            let trial = |(index, option)| {
                let mut search = Search::new(self.store, self.regions, self.table, self.job);
                search.reaches(option, side, target).map(|yes| yes.then_some(index)).transpose()
            };
            return pool
                .install(|| options.par_iter().enumerate().find_map_first(trial))
                .transpose();
        }
        for (index, option) in options.iter().enumerate() {
            if self.reaches(option, side, target)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        self.store.lease.shrink(self.paid * CHOICE_BYTES);
    }
}
