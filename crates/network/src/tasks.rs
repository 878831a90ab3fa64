//! Shares numbered tasks among the threads of [`Job::on_threads`](crate::Job::on_threads).
//!
//! Each thread takes the next task that is left. Rayon's own iterators would be compiled again, at
//! length, for every use.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::Error;

/// The numbers of the tasks that one thread is given.
type Share<'a> = &'a mut dyn Iterator<Item = usize>;

/// Has each of at most `threads` threads work through its share of the tasks, until one fails.
pub fn share(
    count: usize,
    threads: usize,
    work: &(dyn Fn(Share) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    let worker = |_| {
        let take = || Some(next.fetch_add(1, Relaxed)).filter(|&task| task < count);
        work(&mut std::iter::from_fn(take)).inspect_err(|_| next.store(count, Relaxed))
    };
    match count.min(threads).min(rayon::current_num_threads()) {
        0 | 1 => worker(0),
        threads => (0..threads).into_par_iter().with_max_len(1).try_for_each(worker),
    }
}

pub fn each(count: usize, task: &(dyn Fn(usize) -> Result<(), Error> + Sync)) -> Result<(), Error> {
    each_with(count, &|(), index| task(index))
}

/// The same, with some state for each thread.
pub fn each_with<S: Default>(
    count: usize,
    task: &(dyn Fn(&mut S, usize) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    share(count, count, &|mut share| {
        let mut state = S::default();
        (&mut share).try_for_each(|index| task(&mut state, index))
    })
}

/// The same, with an item to change for each task.
pub fn each_mut<T: Send>(
    items: impl IntoIterator<Item = T>,
    task: &(dyn Fn(usize, T) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let items = Vec::from_iter(items.into_iter().map(|item| Mutex::new(Some(item))));
    each(items.len(), &|index| lock(&items[index]).take().map_or(Ok(()), |item| task(index, item)))
}

/// The results of the tasks, in order.
pub fn map<T: Send>(
    count: usize,
    task: &(dyn Fn(usize) -> Result<T, Error> + Sync),
) -> Result<Vec<T>, Error> {
    let mut results = Vec::from_iter((0..count).map(|_| None));
    each_mut(&mut results, &|index, result| task(index).map(|it| *result = Some(it)))?;
    Ok(results.into_iter().flatten().collect())
}

/// Merges the results of the tasks, in order. Only a few for each thread are held at once.
pub fn fold<T: Default + Send>(
    count: usize,
    task: &(dyn Fn(usize) -> Result<T, Error> + Sync),
    merge: &dyn Fn(T, T) -> T,
) -> Result<T, Error> {
    let size = 32 * rayon::current_num_threads();
    (0..count.div_ceil(size)).try_fold(T::default(), |all, batch| {
        let Range { start, end } = piece(count, size, batch);
        Ok(map(end - start, &|index| task(start + index))?.into_iter().fold(all, merge))
    })
}

/// One of the pieces of `size` that `len` items are cut into.
pub fn piece(len: usize, size: usize, index: usize) -> Range<usize> {
    index * size..len.min((index + 1) * size)
}

/// A panic is passed on when its thread is joined, so a poisoned lock needs no care.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
