//! Draws distinct random positions, and counts those that a sample takes. It proves nothing.

use std::collections::HashSet;

use fastrand::Rng;
use zermelo_core::{Context, Lease, hash};

use super::options::{SampleOptions, SampleOutcome, Split};
use crate::{Error, ErrorKind, Game, Outcome};

/// The sample ends when this many random games in a row give no new position, or this many new
/// positions in a row are not wanted.
const MAX_MISSES: u32 = 20_000;
/// Or when this many positions in a row are not proved.
const MAX_SKIPS: u32 = 20;
/// A random move is one of the first so many.
const MAX_MOVES: u64 = 1 << 16;

/// A game is taken to have no draws if none of this many random games ends in one.
const TRIAL_GAMES: u32 = 10_000;

/// The most bytes that a position takes in the set of those drawn, which is while that doubles.
const BYTES_EACH: usize = 32;
/// The set may take this part of the memory. A few positions need none.
const MEMORY_PART: usize = 3;
const MIN_ROOM: usize = 1 << 14;

/// A sample in progress. The verdict on each position comes back in the order of drawing, to
/// [`admit`](Selection::admit), [`reject`](Selection::reject) or [`skip`](Selection::skip).
pub struct Selection {
    game: Game,
    options: SampleOptions,
    context: Context,
    start: Vec<u64>,
    random: Rng,
    /// The hashes of the positions drawn. Two that are alike can only make it pass over one.
    seen: HashSet<u64>,
    memory: Lease,
    /// How many more of each outcome it may take.
    quotas: [u64; 3],
    found: u64,
    skipped: u64,
    skips_in_a_row: u32,
    rejects_in_a_row: u32,
    misses_in_a_row: u32,
}

impl Selection {
    pub(super) fn new(
        game: &Game,
        options: &SampleOptions,
        context: &Context,
    ) -> Result<Selection, Error> {
        options.check()?;
        let start = game.key_at(&options.from)?;
        let mut outcomes = SampleOutcome::ALL.to_vec();
        if !options.outcome.is_empty() {
            outcomes.retain(|outcome| options.outcome.contains(outcome));
        } else if options.balance && !may_be_drawn(game, &start, context) {
            context.notify("random play never ends in a draw, so wins and losses take half each");
            outcomes.retain(|&outcome| outcome != SampleOutcome::Draw);
        }
        let (mut quotas, parts) = ([0; 3], outcomes.len() as u64);
        for (index, outcome) in (0..).zip(outcomes) {
            let share = options.count / parts + u64::from(index < options.count % parts);
            quotas[outcome as usize] = if options.balance { share } else { options.count };
        }
        let positions = usize::try_from(options.count).ok().filter(|_| !options.filters());
        let bytes = positions.unwrap_or(usize::MAX).saturating_mul(BYTES_EACH);
        Ok(Selection {
            game: game.clone(),
            options: options.clone(),
            context: context.clone(),
            start,
            random: Rng::with_seed(options.seed),
            seen: HashSet::new(),
            memory: context.account.lease_up_to(bytes.min(context.memory() / MEMORY_PART)),
            quotas,
            found: 0,
            skipped: 0,
            skips_in_a_row: 0,
            rejects_in_a_row: 0,
            misses_in_a_row: 0,
        })
    }

    /// How many positions it still lacks.
    pub fn missing(&self) -> u64 {
        self.options.count - self.found
    }

    /// How many were not proved in time.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// The outcomes that it still takes.
    pub fn wanted(&self) -> Vec<SampleOutcome> {
        SampleOutcome::ALL.into_iter().filter(|&it| self.quotas[it as usize] > 0).collect()
    }

    /// A position that has not been drawn before, as text.
    pub fn draw(&mut self) -> Result<String, Error> {
        if self.seen.len() >= MIN_ROOM + self.memory.bytes() / BYTES_EACH {
            return Err(self.end(
                ErrorKind::TooLarge,
                "the memory can keep no more of them distinct; raise --memory",
            ));
        }
        let rules = self.game.rules();
        while self.misses_in_a_row < MAX_MISSES {
            self.check_stop()?;
            self.misses_in_a_row += 1;
            let (mut key, plies) =
                (self.start.clone(), self.random.u32(self.options.plies.clone()));
            let played =
                (0..plies).all(|_| rules.step_at_random(&mut key, MAX_MOVES, &mut self.random) > 0);
            let for_testing = || {
                (hash(&[hash(&rules.class_key(&key, true))]) as f64)
                    < self.options.test_share * u64::MAX as f64
            };
            let wanted =
                self.options.split.is_none_or(|split| (split == Split::Test) == for_testing());
            if played && wanted && rules.node(&key).score.is_none() && self.seen.insert(hash(&key))
            {
                self.misses_in_a_row = 0;
                return Ok(rules.position_text(&key));
            }
        }
        let why = format!("random play meets no more {} at these plies", self.lacking());
        Err(self.end(ErrorKind::Exhausted, &why))
    }

    /// Takes a position that passes the filters, unless it has enough with that outcome.
    pub fn admit(&mut self, outcome: Outcome) -> Result<bool, Error> {
        let quota = SampleOutcome::of(outcome).map(|outcome| &mut self.quotas[outcome as usize]);
        let Some(quota) = quota.filter(|quota| **quota > 0) else {
            return self.reject().map(|()| false);
        };
        *quota -= 1;
        self.found += 1;
        (self.skips_in_a_row, self.rejects_in_a_row) = (0, 0);
        Ok(true)
    }

    /// Passes over a position that the filters don't want.
    pub fn reject(&mut self) -> Result<(), Error> {
        (self.skips_in_a_row, self.rejects_in_a_row) = (0, self.rejects_in_a_row + 1);
        if self.rejects_in_a_row < MAX_MISSES {
            return Ok(());
        }
        let why = format!("the last {MAX_MISSES} held no {}", self.lacking());
        Err(self.end(ErrorKind::Exhausted, &why))
    }

    /// Passes over a position that was not proved in time.
    pub fn skip(&mut self) -> Result<(), Error> {
        self.check_stop()?;
        self.skipped += 1;
        self.skips_in_a_row += 1;
        if self.skips_in_a_row < MAX_SKIPS {
            return Ok(());
        }
        let why = format!(
            "{MAX_SKIPS} in a row were not proved in time; take later plies, or allow more time"
        );
        Err(self.end(ErrorKind::Exhausted, &why))
    }

    fn check_stop(&self) -> Result<(), Error> {
        match self.context.stopped() {
            true => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
            false => Ok(()),
        }
    }

    /// What it is still looking for, in words.
    fn lacking(&self) -> String {
        let names: Vec<_> =
            self.wanted().into_iter().map(|it| ["wins", "draws", "losses"][it as usize]).collect();
        let kinds = if names.len() < 3 { names.join(" or ") } else { "positions".into() };
        let is_filtered = self.options.min_distance > 1 || self.options.critical;
        if is_filtered { kinds + " that pass the filters" } else { kinds }
    }

    fn end(&self, kind: ErrorKind, why: &str) -> Error {
        let (found, count) = (self.found, self.options.count);
        Error::new(kind, format!("only {found} of {count} positions were found: {why}"))
    }
}

/// Whether play can go on for ever, or some random game ends level.
fn may_be_drawn(game: &Game, start: &[u64], context: &Context) -> bool {
    let (rules, mut random) = (game.rules(), Rng::with_seed(0));
    let ends_level = |_| {
        let mut key = start.to_vec();
        while !context.stopped() && rules.step_at_random(&mut key, MAX_MOVES, &mut random) > 0 {}
        rules.node(&key).score.is_none_or(|score| score == 0)
    };
    rules.can_loop() || (0..TRIAL_GAMES).any(ends_level)
}
