//! Runs one piece of work on several threads. It is not generic, so it is compiled only once.

use std::thread::{self, Builder};

/// Runs `work` on this thread and on `threads - 1` others, or on as many as the system will start.
pub fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    spread(threads.saturating_sub(1), None, work);
}

/// Runs `work` on `threads` new threads with stacks of `bytes`, or on this one if none will start.
pub fn on_large_stacks(threads: usize, bytes: usize, work: &(dyn Fn() + Sync)) {
    spread(threads, Some(bytes), work);
}

fn spread(others: usize, stack: Option<usize>, work: &(dyn Fn() + Sync)) {
    if others == 0 {
        return work();
    }
    thread::scope(|scope| {
        let builder = || stack.into_iter().fold(Builder::new(), Builder::stack_size);
        let started: Vec<_> =
            (0..others).map_while(|_| builder().spawn_scoped(scope, work).ok()).collect();
        if stack.is_none() || started.is_empty() {
            work();
        }
        for other in started {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
