//! Games of local moves in which the last move wins, as sums of regions.
//!
//! A region that is small enough leaves the board, and its canonical form joins a *bank*. So zeros
//! vanish, a region cancels its negative, equal regions are one in the transposition table, and no
//! dominated or reversible move in them is searched.
//!
//! | Moves | Module |
//! |---|---|
//! | Dominoes, upright for one side and flat for the other | `dominoes` |
//! | A step onto an enemy stone | `takings` |
//! | Any other placing, where no move ever becomes legal | `conflicts` |

mod conflicts;
mod dominoes;
mod lattice;
mod memo;
mod search;
mod takings;
#[cfg(test)]
mod tests;
mod values;

use std::io;

use zermelo_core::{Context, Outline, Provable, Repertoire, Scale, Stones, Value};
use zermelo_search::{Halt, Prover, SearchClock, Specialist, UNLIMITED};

use conflicts::Conflicts;
use dominoes::Dominoes;
use search::Sums;
use takings::Takings;
use values::Values;

type Hired = io::Result<Option<Box<dyn Specialist>>>;

/// Values save more time than threads do, so each thread must leave room for them.
const BYTES_PER_THREAD: usize = 2 << 20;

/// A game that keeps values. Its own values are 1 and −1.
trait Summed: Provable + Sized + 'static {
    /// A test with a smaller budget than this only looks at bounds and the table.
    const MIN_BUDGET: u64 = 0;

    /// About how many cells a move takes out of play.
    const CELLS_PER_MOVE: usize = 1;

    /// The same game with empty tables, if there is memory for those.
    fn afresh(&self, context: &Context) -> Option<Self>;

    fn values(&mut self) -> &mut Values;

    /// The position of some stones, or whether the mover wins if that is seen at once. It adds the
    /// positions that it enters to `entered`.
    fn position(&self, stones: &Stones, entered: &mut u64) -> Result<Self::Position, bool>;

    /// Any position.
    fn sample(&self) -> Self::Position;

    /// Hears of the work done so far, and says how much more may be done before it hears again.
    fn catch_up(&mut self, _work: u64, _context: &Context) -> u64 {
        UNLIMITED
    }
}

struct Employed<G: Summed> {
    game: G,
    prover: Prover<G>,
    /// The work of every test so far, and the count at which the game must next hear of it.
    work: u64,
    due: u64,
    cells: usize,
    context: Context,
    memory: usize,
    /// Where sooner wins rank higher, this takes the tests that ask more than who wins.
    whole: Option<Box<dyn Specialist>>,
}

/// The specialist for sums if the rules allow one, and else `whole`, which doesn't split the board.
pub fn hire(
    outline: &Outline,
    sides: &[Repertoire; 2],
    context: &Context,
    memory: usize,
    whole: &dyn Fn() -> Hired,
) -> Hired {
    let last_move_wins =
        |side: &Repertoire| side.stuck == -1 && side.patterns.is_empty() && side.wins_below == 0;
    if outline.scale != Scale::Margin && sides.iter().all(last_move_wins) {
        // Distances are left to another prover, which needs memory too.
        let is_alone = outline.scale == Scale::Outcome;
        let context =
            &if is_alone { with_room_for_values(context, memory) } else { context.clone() };
        macro_rules! first_that_fits {
            ($($game:expr),*) => {
                $(if let Some(game) = $game {
                    return employ(game, outline, context, memory, whole);
                })*
            };
        }
        first_that_fits!(
            Dominoes::new(outline, sides, context),
            Takings::<u64, 2>::new(outline, sides).and_then(|it| Sums::new(it, context)),
            Takings::<u128, 5>::new(outline, sides).and_then(|it| Sums::new(it, context)),
            Conflicts::new(outline, sides).and_then(|it| Sums::new(it, context))
        );
    }
    whole()
}

/// Where memory is too short for all the threads, fewer work. It is then set aside too, or the game's own
/// prover would lease it for the stacks of threads that it never starts.
fn with_room_for_values(context: &Context, memory: usize) -> Context {
    match (memory / BYTES_PER_THREAD).max(1) {
        threads if threads < context.threads => Context {
            threads,
            account: context.account.lease_up_to(memory).into(),
            ..context.clone()
        },
        _ => context.clone(),
    }
}

/// The transposition table leaves half of the memory for values.
fn prover<G: Summed>(
    game: &G,
    cells: usize,
    context: &Context,
    memory: usize,
) -> io::Result<Prover<G>> {
    Prover::new(game, &game.sample(), cells / G::CELLS_PER_MOVE, context, memory / 2)
}

fn employ<G: Summed>(
    game: G,
    outline: &Outline,
    context: &Context,
    memory: usize,
    whole: &dyn Fn() -> Hired,
) -> Hired {
    let cells = outline.spots.len();
    let prover = prover(&game, cells, context, memory)?;
    let whole = if outline.scale == Scale::Haste { whole()? } else { None };
    let context = context.clone();
    Ok(Some(Box::new(Employed { game, prover, work: 0, due: 0, cells, context, memory, whole })))
}

impl<G: Summed> Specialist for Employed<G> {
    /// If values have filled the memory, it starts again. The table's keys name values, so it goes too.
    fn make_room(&mut self) {
        if self.game.values().is_full()
            && let Some(game) = self.game.afresh(&self.context)
            && let Ok(prover) = prover(&game, self.cells, &self.context, self.memory)
        {
            (self.game, self.prover, self.work, self.due) = (game, prover, 0, 0);
        }
        self.prover.make_room();
        self.whole.iter_mut().for_each(|whole| whole.make_room());
    }

    fn first_guess(&mut self, _stones: &Stones, _clock: &SearchClock) -> Option<Value> {
        None
    }

    fn test(
        &mut self,
        stones: &Stones,
        target: Value,
        budget: u64,
        clock: &SearchClock,
    ) -> Option<Result<Value, Halt>> {
        // On either scale a win is at least 1, and a loss at most −1.
        if !(0..=1).contains(&target) {
            return self.whole.as_mut()?.test(stones, target, budget, clock);
        }
        self.game.values().job = clock.context.clone();
        let mut entered = 1;
        let position = self.game.position(stones, &mut entered);
        clock.count(entered);
        clock.spend(entered);
        let position = match position {
            Ok(position) => position,
            Err(wins) => return Some(Ok(if wins { 1 } else { -1 })),
        };
        let mut left = if budget < G::MIN_BUDGET { 0 } else { budget };
        loop {
            if self.work >= self.due {
                self.due = self.work.saturating_add(self.game.catch_up(self.work, &self.context));
            }
            let (before, step) = (clock.work(), self.due - self.work);
            let answer = self.prover.test(&self.game, clock, &position, 1, left.min(step));
            let spent = clock.work() - before;
            (self.work, left) = (self.work + spent, left.saturating_sub(spent));
            if answer != Err(Halt::Paused) || left == 0 {
                return Some(answer);
            }
        }
    }
}
