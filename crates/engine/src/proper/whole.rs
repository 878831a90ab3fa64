//! Writes both players' proper strategies for every position.

use std::io::{self, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use zermelo_equilibrium::Strategy;
use zermelo_network::{DynRules, Phase};

use super::report::pairs_as_map;
use super::{Probability, ProperOptions, refusal};
use crate::{Error, Game, Outcome, Player, Resources, Score, Setup, spreadsheet};

/// Each thread turns this many positions into text at a time, or fewer if memory is short.
const BATCH: usize = 1 << 12;

/// The form of a whole strategy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ProperFormat {
    /// A line for each move that keeps the value: `position`, `mover`, `outcome`, `score`, `move`
    /// and `probability`.
    #[default]
    Csv,
    /// One object, whose `positions` each have a `position`, `mover`, `outcome`, `score` and
    /// `strategy`.
    Json,
}

#[derive(Serialize)]
struct Entry {
    position: String,
    mover: Player,
    outcome: Outcome,
    score: Option<Score>,
    #[serde(serialize_with = "pairs_as_map")]
    strategy: Vec<(String, Probability)>,
}

impl Game {
    /// Writes the [proper](Game::proper) strategy for every unfinished position that any play
    /// reaches from `setup`, after mistakes too. Rotations and reflections are all written out.
    ///
    /// ```
    /// use zermelo::{Game, ProperFormat, ProperOptions, Resources, Setup};
    ///
    /// let (options, mut csv) = (ProperOptions::default(), Vec::new());
    /// let game = Game::new("tictactoe")?;
    /// game.write_proper(&Setup::start(), &options, ProperFormat::Csv, &Resources::default(), &mut csv)?;
    /// assert!(String::from_utf8_lossy(&csv).contains(".../.../... X,first,draw,0,b2,1/13"));
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn write_proper(
        &self,
        setup: &Setup,
        options: &ProperOptions,
        format: ProperFormat,
        resources: &Resources,
        mut output: impl Write,
    ) -> Result<(), Error> {
        self.write_proper_to(setup, options, format, resources, &mut output)
    }

    fn write_proper_to(
        &self,
        setup: &Setup,
        options: &ProperOptions,
        format: ProperFormat,
        resources: &Resources,
        output: &mut dyn Write,
    ) -> Result<(), Error> {
        self.with_job(setup, false, resources, |job| {
            let strategy = Strategy::new(job, options.game()).map_err(refusal)?;
            let table = &StrategyWriter { strategy, rules: job.rules, options, format };
            let mut write = |text: &[u8]| output.write_all(text).map_err(Error::unwritable);
            let (heading, ending) = match format {
                ProperFormat::Csv => ("position,mover,outcome,score,move,probability\n", ""),
                ProperFormat::Json => ("{\"positions\":[", "\n]}\n"),
            };
            write(heading.as_bytes())?;
            let (count, threads) = (table.strategy.positions(), job.context.threads);
            let batch = (job.context.memory() / threads / (16 << 10)).clamp(1, BATCH);
            for first in (0..count).step_by(batch * threads) {
                job.check().map_err(Error::network)?;
                job.report(Phase::Writing, first as u64);
                let starts = (first..count).step_by(batch).take(threads);
                std::thread::scope(|scope| {
                    let start =
                        |at: usize| scope.spawn(move || table.text(at..count.min(at + batch)));
                    starts.map(start).collect::<Vec<_>>().into_iter().try_for_each(|thread| {
                        let text =
                            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                        write(&text.map_err(Error::unwritable)?)
                    })
                })?;
            }
            job.check().map_err(Error::network)?;
            write(ending.as_bytes())
        })?;
        output.flush().map_err(Error::unwritable)
    }
}

struct StrategyWriter<'a> {
    strategy: Strategy,
    rules: &'a dyn DynRules,
    options: &'a ProperOptions,
    format: ProperFormat,
}

impl StrategyWriter<'_> {
    /// The strategy in a position, unless it is a leaf.
    fn entry(&self, position: usize) -> Option<Entry> {
        let shares = Some(self.strategy.shares(position)).filter(|shares| !shares.is_empty())?;
        let (key, (turn, score)) = (self.strategy.key(position), self.strategy.standing(position));
        let played = |(name, share)| Some((name, Probability::of(share, self.options.decimals)?));
        Some(Entry {
            position: self.rules.position_text(key),
            mover: Player::of(turn),
            outcome: Outcome::of(score.into()),
            score: (!self.options.weak).then(|| Score::over(score, self.rules.score_denominator())),
            strategy: self
                .rules
                .move_names(key)
                .into_iter()
                .zip(shares)
                .filter_map(played)
                .collect(),
        })
    }

    fn text(&self, positions: Range<usize>) -> io::Result<Vec<u8>> {
        let entries = positions.filter_map(|position| Some((position, self.entry(position)?)));
        let mut text = Vec::new();
        if self.format == ProperFormat::Json {
            for (position, entry) in entries {
                // If the start is a leaf, it is the only position.
                text.extend(if position == 0 { &b"\n"[..] } else { b",\n" });
                serde_json::to_writer(&mut text, &entry)?;
            }
            return Ok(text);
        }
        let mut csv = spreadsheet::writer(text);
        for (_, Entry { position, mover, outcome, score, strategy }) in entries {
            let position = spreadsheet::first_cell(&position);
            for (name, probability) in strategy {
                let (name, probability) = (spreadsheet::later_cell(&name), probability.to_string());
                csv.serialize((&position, mover, outcome, score, name, probability))?;
            }
        }
        csv.into_inner().map_err(|error| error.into_error())
    }
}
