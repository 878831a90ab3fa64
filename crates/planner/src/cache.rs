//! Networks that were coloured on the spot, kept to answer for later positions.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use zermelo_core::{Context, Lease};
use zermelo_dyngame::Searchable;
use zermelo_network::{self as network, Error, Job, Lookup, Network, Truth};

/// A network of up to this many positions takes a moment.
pub const SMALL: usize = 1 << 17;

const KEPT_FAILURES: usize = 64;

/// A coloured network, with its game.
pub struct Mapped {
    game: Arc<dyn Searchable>,
    network: Network,
    /// How many positions it has.
    pub positions: u64,
    _memory: Lease,
}

impl Mapped {
    /// The network, ready to be asked.
    pub fn lookup(&self) -> impl Lookup {
        self.network.with(self.game.rules())
    }

    /// The truth of a position, if it holds that.
    pub fn truth(&self, key: &[u64]) -> Option<Truth> {
        // A network in memory has nothing to fail.
        self.lookup().truth(key).ok()?
    }
}

/// A network that was not finished.
pub(crate) struct Failure {
    game: Weak<dyn Searchable>,
    start: Vec<u64>,
    /// The most positions that it was allowed.
    most: usize,
    /// The cause, if it was not that limit.
    cause: Option<Error>,
}

#[derive(Default)]
struct State {
    /// The last small network, and the last large one.
    held: [Option<Arc<Mapped>>; 2],
    failures: VecDeque<Failure>,
}

/// The last small network and the last large one, and those that are not worth a second try.
/// Planners on several threads may share it.
#[derive(Default)]
pub struct NetworkCache(Mutex<State>);

impl NetworkCache {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A network that holds the position.
    pub fn holding(&self, game: &Arc<dyn Searchable>, key: &[u64]) -> Option<Arc<Mapped>> {
        let held = self.state().held.clone();
        let holds = |held: &Arc<Mapped>| Arc::ptr_eq(&held.game, game) && held.truth(key).is_some();
        held.into_iter().rev().flatten().find(holds)
    }

    /// The most positions that an unfinished network from `start`, or from anywhere, was allowed;
    /// and the cause, if that limit was not it.
    pub(crate) fn tried(
        &self,
        game: &Arc<dyn Searchable>,
        start: Option<&[u64]>,
    ) -> (usize, Option<Error>) {
        let (state, game) = (self.state(), Arc::downgrade(game));
        let is_same = |failure: &&Failure| {
            failure.game.ptr_eq(&game) && start.is_none_or(|start| start == failure.start)
        };
        let largest = state.failures.iter().filter(is_same).max_by_key(|failure| failure.most);
        largest.map_or((0, None), |failure| (failure.most, failure.cause.clone()))
    }

    /// Drops the networks of a game, to make room.
    pub(crate) fn forget(&self, game: &Arc<dyn Searchable>) {
        for held in &mut self.state().held {
            held.take_if(|held| Arc::ptr_eq(&held.game, game));
        }
    }

    /// Colours and keeps the network from `start`. There is none if it has over `most` positions.
    pub fn colour(
        &self,
        game: &Arc<dyn Searchable>,
        start: &[u64],
        most: Option<usize>,
        context: &Context,
    ) -> Result<Option<Arc<Mapped>>, Error> {
        let is_large = most.is_none_or(|most| most > SMALL);
        if is_large {
            self.state().held[1] = None;
        }
        let job = Job { rules: game.rules(), start, symmetric: true, context };
        let coloured = network::colour(&job, most);
        if most.is_none_or(|most| most >= SMALL) {
            zermelo_core::release_freed_memory();
        }
        let (network, positions) = match coloured {
            Ok(Some(coloured)) => coloured,
            Err(error) if context.interrupted() => return Err(error),
            unfinished => {
                let (game, start) = (Arc::downgrade(game), start.to_vec());
                let (most, cause) = (most.unwrap_or(usize::MAX), unfinished.err());
                let failures = &mut self.state().failures;
                failures.truncate(KEPT_FAILURES - 1);
                failures.push_front(Failure { game, start, most, cause: cause.clone() });
                return cause.map_or(Ok(None), Err);
            }
        };
        let memory = context.account.lease_up_to(network.bytes());
        let mapped =
            Arc::new(Mapped { game: Arc::clone(game), network, positions, _memory: memory });
        self.state().held[usize::from(is_large)] = Some(Arc::clone(&mapped));
        Ok(Some(mapped))
    }

    /// A network that holds `key`: one in hand, or the one from `start` if that has no more than
    /// `most` positions and has not failed before. It is for a caller that can do without.
    pub fn try_colour(
        &self,
        game: &Arc<dyn Searchable>,
        (start, key): (&[u64], &[u64]),
        most: usize,
        context: &Context,
    ) -> Result<Option<Arc<Mapped>>, Error> {
        if self.holding(game, key).is_none() && self.tried(game, Some(start)).0 < most {
            match self.colour(game, start, Some(most), context) {
                Err(cause @ (Error::TooLarge(_) | Error::Interrupted)) => {
                    tracing::debug!("network: dropped, because {cause}")
                }
                Err(error) => return Err(error),
                Ok(_) => {}
            }
        }
        Ok(self.holding(game, key))
    }
}
