//! A set of the numbers of one slice, a bit each, that all threads can add to.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use zermelo_core::{Bundle, Zeroed};

use crate::tasks::{self, lock};
use crate::{Census, Error, Job};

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

    fn tasks(&self) -> usize {
        self.0.len().div_ceil(WORDS_IN_A_TASK)
    }

    #[inline(always)]
    fn bundles(&self, task: usize) -> impl Iterator<Item = Bundle> {
        let lines = tasks::piece(self.0.len(), WORDS_IN_A_TASK, task);
        lines.map(|line| Bundle { line: line as u64, lanes: self.0[line].load(Relaxed) })
    }

    /// Shows the members to `visit` on all threads, in rising lists. Each thread has a state.
    pub fn in_runs<S: Default>(
        &self,
        job: &Job,
        visit: impl Fn(&mut S, &mut Vec<u64>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        tasks::each_with(self.tasks(), &|(state, members): &mut (S, Vec<u64>), task| {
            members.clear();
            self.bundles(task).for_each(|bundle| members.extend(bundle.numbers()));
            if members.is_empty() {
                Ok(())
            } else {
                job.check().and_then(|()| visit(state, members))
            }
        })
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    /// Shows every member to `visit` on all threads, each with a census, and adds those up.
    pub fn tally(
        &self,
        job: &Job,
        visit: impl Fn(u64, &mut Scratch, &mut Census) + Sync,
    ) -> Result<Census, Error> {
        let total = Mutex::new(Census::default());
        tasks::share(self.tasks(), job.context.threads, &|share| {
            let (mut scratch, mut census) = Default::default();
            for task in share {
                job.check()?;
                for bundle in self.bundles(task) {
                    bundle.numbers().for_each(|number| visit(number, &mut scratch, &mut census));
                }
            }
            let mut total = lock(&total);
            *total = *total + census;
            Ok(())
        })?;
        Ok(*lock(&total))
    }

    /// Shows every member to `visit` on all threads.
    pub fn for_each(
        &self,
        job: &Job,
        visit: impl Fn(u64, &mut Scratch) + Sync,
    ) -> Result<(), Error> {
        self.tally(job, |number, scratch, _| visit(number, scratch)).map(drop)
    }
}
