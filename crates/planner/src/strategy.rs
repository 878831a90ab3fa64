//! What a way to solve a position must give the scheduler.

use std::borrow::Cow;

use zermelo_search::UNLIMITED;

use crate::error::Error;
use crate::run::Run;
use crate::task::Task;

/// When a strategy wants its next step.
pub enum Turn {
    /// At once, even if time is up, since the step is only a look-up.
    Now,
    /// When the task has had about this much work on each thread. The earliest turn goes first.
    At(u64),
    /// Not until another strategy has got further.
    Wait,
    /// Never again on this task, for this reason.
    Never(Cow<'static, str>),
}

impl Turn {
    pub fn never(reason: impl Into<Cow<'static, str>>) -> Turn {
        Turn::Never(reason.into())
    }
}

/// A strategy's part of all the work, where several take turns.
#[derive(Clone, Copy)]
pub struct Share(pub f64);

impl Share {
    /// The turn of a strategy that will by then have had `work`.
    pub fn turn_after(self, work: u64) -> Turn {
        Turn::At((work as f64 / self.0) as u64)
    }

    /// The work for a step of a strategy that has had `spent`: enough to catch up with `until`,
    /// and at least `least`.
    pub fn step(self, spent: u64, until: u64, least: u64) -> u64 {
        if until == UNLIMITED {
            return UNLIMITED;
        }
        ((until as f64 * self.0) as u64).saturating_sub(spent).max(least)
    }
}

/// One way to narrow the bounds of a task. A new one is made for each task, and again whenever the
/// task moves to another game.
pub trait Strategy {
    /// Its name in a solution's `method`.
    fn name(&self, run: &Run) -> &'static str;

    /// When it wants its next step. It is asked again after every step of any strategy.
    fn turn(&mut self, run: &mut Run, task: &Task) -> Turn;

    /// Takes a step. The next strategy's turn is at `until`, which is [`UNLIMITED`] if there is none.
    fn step(&mut self, run: &mut Run, task: &mut Task, until: u64) -> Result<(), Error>;

    /// Whether it may have something to add to an exact answer, such as the distance.
    fn refines(&self) -> bool {
        false
    }

    /// Adds what the answer can't do without, after the last step or the deadline. It must be brief.
    fn conclude(&mut self, _run: &mut Run, _task: &mut Task) -> Result<(), Error> {
        Ok(())
    }
}
