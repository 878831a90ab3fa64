//! Networks in memory, from which a move is judged at once.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use zermelo_network::{self as network, Identity, Job, Lookup, Network};
use zermelo_search::Finding;

use crate::worker::locked;
use zermelo_engine::{
    Error, ErrorKind, Game, Resources, Setup, Solution, SolveOptions, Verdict, internal,
};

const KEPT_FAILURES: usize = 64;

/// The most positions and time for a network that nobody has asked for.
#[derive(Clone, Copy, PartialEq)]
pub struct Limit(usize, Duration);

/// Too little to delay the board.
pub const TINY: Limit = Limit(1 << 12, Duration::from_millis(50));
pub const SMALL: Limit = Limit(1 << 17, Duration::from_millis(500));

pub struct Mapped {
    game: Game,
    network: Network,
    pub positions: u64,
}

impl Mapped {
    pub fn lookup(&self) -> impl Lookup {
        self.network.with(self.game.rules())
    }

    pub fn verdict(&self, key: &[u64]) -> Option<Verdict> {
        let truth = self.lookup().truth(key).ok()??;
        let (score, distance) = (truth.score, truth.decisive_distance());
        let finding = Finding { lower: score, upper: score, distance, estimate: None };
        Some(Verdict::new(finding, false, self.game.rules().score_denominator()))
    }

    pub fn solution(&self, key: &[u64]) -> Result<Option<Solution>, Error> {
        let mut options = SolveOptions::default();
        options.all_moves = true;
        internal::solution(&self.lookup(), key, &options, Instant::now()).map_err(Error::network)
    }
}

/// A place for one network, and the memory that it may take.
struct Slot {
    memory: Option<u64>,
    held: Mutex<Option<Arc<Mapped>>>,
}

impl Slot {
    fn fill(
        &self,
        game: &Game,
        setup: &Setup,
        limit: Option<Limit>,
        resources: &Resources,
    ) -> Result<Option<Arc<Mapped>>, Error> {
        let mut resources = resources.clone();
        resources.memory = self.memory;
        let coloured = game.with_job(setup, true, &resources, |job| {
            let context = &job.context.within(limit.map_or(Duration::MAX, |limit| limit.1));
            let job = Job { context, ..*job };
            network::colour(&job, limit.map(|limit| limit.0)).map_err(Error::network)
        })?;
        Ok(coloured.map(|(network, positions)| {
            let mapped = Mapped { game: game.clone(), network, positions };
            Arc::clone(locked(&self.held).insert(Arc::new(mapped)))
        }))
    }
}

/// The last small network, and the last one that was asked for.
pub struct NetworkCache {
    small: Slot,
    asked: Slot,
    /// Small networks that are not worth a second try.
    failures: Mutex<VecDeque<(Weak<Identity>, Setup, Limit)>>,
}

impl NetworkCache {
    pub fn new(small: Option<u64>, asked: Option<u64>) -> NetworkCache {
        let [small, asked] = [small, asked].map(|memory| Slot { memory, held: Mutex::default() });
        NetworkCache { small, asked, failures: Mutex::default() }
    }

    /// A network that holds the position.
    pub fn holding(&self, game: &Game, key: &[u64]) -> Option<Arc<Mapped>> {
        let held = [&self.asked, &self.small].map(|slot| locked(&slot.held).clone());
        held.into_iter().flatten().find(|held| held.game.is(game) && held.verdict(key).is_some())
    }

    /// The network from a position, if it is within the limit.
    pub fn try_map(
        &self,
        game: &Game,
        setup: &Setup,
        limit: Limit,
        resources: &Resources,
    ) -> Option<Arc<Mapped>> {
        let attempt = (Arc::downgrade(&game.identity), setup.clone(), limit);
        let is_same = |failed: &(Weak<Identity>, Setup, Limit)| {
            failed.0.ptr_eq(&attempt.0) && failed.1 == attempt.1 && failed.2 == limit
        };
        if locked(&self.failures).iter().any(is_same) {
            return None;
        }
        let mapped = self.small.fill(game, setup, Some(limit), resources).ok().flatten();
        if mapped.is_none() && !resources.stop.is_requested() {
            let mut failures = locked(&self.failures);
            failures.truncate(KEPT_FAILURES - 1);
            failures.push_front(attempt);
        }
        mapped
    }

    /// Maps a network of any size that fits, and counts its positions.
    pub fn map(&self, game: &Game, setup: &Setup, resources: &Resources) -> Result<u64, Error> {
        *locked(&self.asked.held) = None;
        match self.asked.fill(game, setup, None, resources) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                let way_out =
                    "The page maps in a quarter of --memory, and zermelo map in all of it";
                Err(Error::new(ErrorKind::TooLarge, format!("{error}. {way_out}")))
            }
            mapped => Ok(mapped?.map_or(0, |mapped| mapped.positions)),
        }
    }
}
