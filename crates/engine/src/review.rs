//! Grades records of play against perfect play.

use std::io::Read;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use zermelo_core::text::FileKind;

use crate::records::Records;
use crate::{Error, ErrorKind, Player, Score, Setup, SolveOptions, Solver};

/// How to grade.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// Where each record starts.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub from: Setup,
    /// The most time for one position: a minute by default. A record is graded from its end, back
    /// to the first position that takes longer.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = crate::options::parse_seconds, default_value = "60", hide_default_value = true))]
    #[serde(deserialize_with = "crate::options::seconds")]
    pub time: Duration,
}

impl Default for ReviewOptions {
    fn default() -> ReviewOptions {
        ReviewOptions { from: Setup::start(), time: Duration::from_secs(60) }
    }
}

/// The grades of a file of records.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Review {
    /// Each record, in order.
    pub games: Vec<GameReview>,
    /// The mistakes' part of all graded moves, if any was graded.
    pub error_rate: Option<f64>,
}

/// The grade of one record.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct GameReview {
    /// Its line in the file, from 1.
    pub line_number: u64,
    /// The moves that were graded.
    pub graded: u32,
    /// The first moves, which were not, because a position was not proved in time.
    pub ungraded: u32,
    /// The graded moves that lost score.
    pub mistakes: Vec<Mistake>,
    /// What is wrong with the line, if it can't be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// A move that lost score for its player.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Mistake {
    /// Its place in the record, from 1. A pass counts, written or not.
    pub ply: u32,
    /// Who made it.
    pub mover: Player,
    /// The move.
    #[serde(rename = "move")]
    pub played: String,
    /// A best move.
    pub best: String,
    /// The score that it lost.
    pub loss: Score,
    /// The mover's score before it.
    pub before: Score,
    /// The mover's score after it.
    pub after: Score,
}

impl Solver {
    /// Grades each line of `input`, which is a move list, or each game of PGN or PDN. Blank lines are skipped, and all from a
    /// `;` on is ignored.
    pub fn review(&mut self, input: impl Read, options: &ReviewOptions) -> Result<Review, Error> {
        self.game.key_at(&options.from)?;
        let mut games = Vec::new();
        for record in Records::new(&self.game, FileKind::Games, input, self.context()) {
            let record = record?;
            let (line_number, span) = (record.line, record.span());
            let moves = record.content.map_err(Error::refused);
            let graded = match moves.and_then(|moves| self.grade(&moves, options)) {
                Err(error) if error.kind() == ErrorKind::BadInput => GameReview {
                    error: Some(error.located(span).to_string()),
                    ..GameReview::default()
                },
                graded => graded?,
            };
            games.push(GameReview { line_number, ..graded });
        }
        let mistakes: usize = games.iter().map(|game| game.mistakes.len()).sum();
        let graded: u64 = games.iter().map(|game| u64::from(game.graded)).sum();
        Ok(Review { games, error_rate: (graded > 0).then(|| mistakes as f64 / graded as f64) })
    }

    fn grade(&mut self, record: &str, options: &ReviewOptions) -> Result<GameReview, Error> {
        let (positions, moves) = self
            .game
            .rules
            .replay(&self.game.key_at(&options.from)?, record)
            .map_err(Error::refused)?;
        let solve_options = SolveOptions { time: Some(options.time), ..SolveOptions::default() };
        let (mut review, mut later) = (GameReview::default(), None);
        for (index, position) in positions.into_iter().enumerate().rev() {
            let solution = self.solve(&Setup::position(position), &solve_options)?;
            let Some(before) = solution.verdict.score else { break };
            if let Some((mover, score)) = later.replace((solution.mover, before)) {
                let after: Score = if mover == solution.mover { score } else { -score };
                if after < before {
                    let (played, best) = (moves[index].clone(), solution.best.unwrap_or_default());
                    review.mistakes.push(Mistake {
                        ply: index as u32 + 1,
                        mover: solution.mover,
                        played,
                        best,
                        loss: before.less(after),
                        before,
                        after,
                    });
                }
                review.graded += 1;
            }
        }
        review.mistakes.reverse();
        Ok(GameReview { ungraded: moves.len() as u32 - review.graded, ..review })
    }
}
