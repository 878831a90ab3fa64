//! A set of the numbers of one slice, a bit each, that all threads can add to.

use std::iter::Sum;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use zermelo_core::{Bundle, Zeroed};

use crate::{Error, Job};

const WORDS_IN_A_TASK: usize = 1 << 9;

pub struct Marks(Zeroed<AtomicU64>);

/// Lists that a thread reuses from one position to the next.
#[derive(Default)]
pub struct Scratch {
    pub moves: Vec<u64>,
    pub images: Vec<u64>,
}

impl Marks {
    pub fn new(len: u64) -> Result<Marks, Error> {
        Zeroed::new(len.div_ceil(64) as usize).map(Marks).map_err(Error::no_memory)
    }

    #[inline(always)]
    pub fn contains(&self, number: u64) -> bool {
        self.0[(number / 64) as usize].load(Relaxed) >> (number % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&self, number: u64) {
        self.0[(number / 64) as usize].fetch_or(1 << (number % 64), Relaxed);
    }

    #[inline(always)]
    pub fn remove(&self, number: u64) {
        self.0[(number / 64) as usize].fetch_and(!(1 << (number % 64)), Relaxed);
    }

    /// Shows the members to `visit` on all threads, in rising lists. Each thread has a state.
    pub fn in_runs<S: Default>(
        &self,
        job: &Job,
        visit: impl Fn(&mut S, &mut Vec<u64>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let task = |(state, members): &mut (S, Vec<u64>), (task, words): (usize, &[AtomicU64])| {
            members.clear();
            for (index, word) in (task * WORDS_IN_A_TASK..).zip(words) {
                members.extend(Bundle { line: index as u64, lanes: word.load(Relaxed) }.numbers());
            }
            if members.is_empty() {
                Ok(())
            } else {
                job.check().and_then(|()| visit(state, members))
            }
        };
        self.0.par_chunks(WORDS_IN_A_TASK).enumerate().try_for_each_init(Default::default, task)
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    /// Shows every member to `visit` on all threads, each with a tally, and adds up the tallies.
    pub fn tally<T: Default + Send + Sum>(
        &self,
        job: &Job,
        visit: impl Fn(u64, &mut Scratch, &mut T) + Sync,
    ) -> Result<T, Error> {
        let task = |scratch: &mut Scratch, (task, words): (usize, &[AtomicU64])| {
            job.check()?;
            let mut tally = T::default();
            for (index, word) in (task * WORDS_IN_A_TASK..).zip(words) {
                for number in (Bundle { line: index as u64, lanes: word.load(Relaxed) }).numbers() {
                    visit(number, scratch, &mut tally);
                }
            }
            Ok(tally)
        };
        self.0.par_chunks(WORDS_IN_A_TASK).enumerate().map_init(Scratch::default, task).sum()
    }

    /// Shows every member to `visit` on all threads.
    pub fn for_each(
        &self,
        job: &Job,
        visit: impl Fn(u64, &mut Scratch) + Sync,
    ) -> Result<(), Error> {
        self.tally(job, |number, scratch, _: &mut u8| visit(number, scratch)).map(drop)
    }
}
