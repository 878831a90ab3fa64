//! The scheduler: it gives the earliest turn to a strategy, until none wants another.

use std::sync::Arc;
use std::time::Duration;

use tracing::debug;
use zermelo_search::UNLIMITED;

use crate::error::Error;
use crate::run::Run;
use crate::strategies;
use crate::strategy::{Strategy, Turn};
use crate::task::Task;

struct Entry {
    strategy: Box<dyn Strategy>,
    is_live: bool,
    steps: u32,
    work: u64,
}

/// Works on a task for `time` at most, and leaves it with a proof or an estimate.
pub fn work(run: &mut Run, task: &mut Task, time: Option<Duration>) -> Result<(), Error> {
    if task.is_leaf {
        return Ok(());
    }
    run.begin(time);
    loop {
        let game = Arc::clone(&task.game);
        let entry = |strategy| Entry { strategy, is_live: true, steps: 0, work: 0 };
        let mut entries: Vec<Entry> = strategies::all().into_iter().map(entry).collect();
        while Arc::ptr_eq(&game, &task.game) && take_turn(run, task, &mut entries)? {}
        for Entry { strategy, steps, work, .. } in entries.iter().filter(|entry| entry.work > 0) {
            debug!("{}: {work} units of work in {steps} steps", strategy.name(run));
        }
        if !Arc::ptr_eq(&game, &task.game) {
            continue;
        }
        for Entry { strategy, .. } in &mut entries {
            task.working = strategy.name(run);
            strategy.conclude(run, task)?;
        }
        run.check_fault(task)?;
        task.trim_line();
        // A search that ends in a tablebase gives no distance, which one of the whole game may.
        let has_left = run.leave_tablebase(task)?;
        if !(has_left && task.is_proved() && task.lacks_distance() && task.loops()) {
            return Ok(());
        }
        task.is_settled = false;
    }
}

/// Lets one strategy take a step, and says whether any wanted to.
fn take_turn(run: &mut Run, task: &mut Task, entries: &mut [Entry]) -> Result<bool, Error> {
    if task.is_settled {
        return Ok(false);
    }
    let (mut first, mut until) = (None::<(u64, usize)>, UNLIMITED);
    let (is_over, is_proved) = (run.clock.is_over(), task.is_proved());
    run.live.clear();
    for (index, entry) in entries.iter_mut().enumerate().filter(|(_, entry)| entry.is_live) {
        if is_proved && !entry.strategy.refines() {
            continue;
        }
        match entry.strategy.turn(run, task) {
            Turn::Now => {
                first = Some((0, index));
                break;
            }
            Turn::At(at) if !is_over => match first {
                Some((earliest, _)) if earliest <= at => until = until.min(at),
                _ => until = first.replace((at, index)).map_or(until, |(later, _)| later),
            },
            Turn::At(_) | Turn::Wait => {}
            Turn::Never(reason) => {
                entry.is_live = false;
                if !is_proved {
                    debug!("{}: dropped, because {reason}", entry.strategy.name(run));
                }
                continue;
            }
        }
        run.live.push(entry.strategy.name(run));
    }
    let Some((_, index)) = first else {
        if is_over && !is_proved {
            debug!(
                "stopping, because {}",
                if run.context.interrupted() { "of an interruption" } else { "time is up" }
            );
        }
        return Ok(false);
    };
    let (entry, before) = (&mut entries[index], run.clock.work());
    task.working = entry.strategy.name(run);
    run.show(task);
    entry.strategy.step(run, task, until)?;
    run.check_fault(task)?;
    entry.steps += 1;
    entry.work += run.clock.work() - before;
    if !is_proved && task.is_proved() {
        debug!("{}: proved it", task.working);
    }
    Ok(true)
}
