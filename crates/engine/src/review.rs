//! Grades records of play against perfect play.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use zermelo_core::text::FileKind;

use crate::records::Records;
use crate::{Error, ErrorKind, Outcome, Player, Score, Setup, SolveOptions, Solver};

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
    /// The figures of each player, over all records.
    pub players: PlayerGrades,
    /// The figures of each ply at which a move was graded, in order.
    pub plies: Vec<PlyGrades>,
}

/// How some moves were graded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Grades {
    /// The moves.
    pub graded: u64,
    /// Those that lost score.
    pub mistakes: u64,
    /// The mistakes that changed the outcome.
    pub blunders: u64,
}

impl Grades {
    /// The mistakes' part of the moves, if there are any moves.
    pub fn error_rate(&self) -> Option<f64> {
        (self.graded > 0).then(|| self.mistakes as f64 / self.graded as f64)
    }

    fn count(&mut self, mistake: Option<&Mistake>) {
        self.graded += 1;
        self.mistakes += u64::from(mistake.is_some());
        self.blunders += u64::from(mistake.is_some_and(|mistake| mistake.blunder));
    }
}

/// The figures of each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PlayerGrades {
    /// X's.
    pub first: Grades,
    /// O's.
    pub second: Grades,
}

impl PlayerGrades {
    /// Those of both together.
    pub fn total(&self) -> Grades {
        Grades {
            graded: self.first.graded + self.second.graded,
            mistakes: self.first.mistakes + self.second.mistakes,
            blunders: self.first.blunders + self.second.blunders,
        }
    }
}

/// The figures of one ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PlyGrades {
    /// Its place in a record, from 1.
    pub ply: u32,
    /// The figures.
    #[serde(flatten)]
    pub grades: Grades,
}

/// The figures so far.
#[derive(Default)]
struct Totals {
    players: PlayerGrades,
    plies: BTreeMap<u32, Grades>,
}

impl Totals {
    fn count(&mut self, ply: u32, mover: Player, mistake: Option<&Mistake>) {
        match mover {
            Player::First => self.players.first.count(mistake),
            Player::Second => self.players.second.count(mistake),
        }
        self.plies.entry(ply).or_default().count(mistake);
    }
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
    /// Whether it changed the outcome, and not only the margin or the speed.
    pub blunder: bool,
}

impl Solver {
    /// Grades each line of `input`, which is a move list, or each game of PGN or PDN. Blank lines
    /// are skipped, and all from a `;` on is ignored.
    pub fn review(&mut self, input: impl Read, options: &ReviewOptions) -> Result<Review, Error> {
        let mut games = Vec::new();
        let review = self.review_each(input, options, |game| {
            games.push(game);
            Ok::<(), Error>(())
        })?;
        Ok(Review { games, ..review })
    }

    /// As [`review`](Solver::review), but hands each record's grade to `take` and leaves `games`
    /// empty. So it needs no more memory for a longer file.
    pub fn review_each<E: From<Error>>(
        &mut self,
        input: impl Read,
        options: &ReviewOptions,
        mut take: impl FnMut(GameReview) -> Result<(), E>,
    ) -> Result<Review, E> {
        let (start, mut totals) = (self.game.key_at(&options.from)?, Totals::default());
        for record in Records::new(&self.game, FileKind::Games, input, self.context()) {
            let record = record?;
            let (line_number, span) = (record.line, record.span());
            let moves = record.content.map_err(Error::refused);
            let graded = moves.and_then(|moves| self.grade(&start, &moves, options, &mut totals));
            let graded = match graded {
                Err(error) if error.kind() == ErrorKind::BadInput => GameReview {
                    error: Some(error.located(span).to_string()),
                    ..GameReview::default()
                },
                graded => graded?,
            };
            take(GameReview { line_number, ..graded })?;
        }
        let Totals { players, plies } = totals;
        Ok(Review {
            games: Vec::new(),
            error_rate: players.total().error_rate(),
            players,
            plies: plies.into_iter().map(|(ply, grades)| PlyGrades { ply, grades }).collect(),
        })
    }

    fn grade(
        &mut self,
        start: &[u64],
        record: &str,
        options: &ReviewOptions,
        totals: &mut Totals,
    ) -> Result<GameReview, Error> {
        let (positions, moves) = self.game.rules.replay(start, record).map_err(Error::refused)?;
        let solve_options = SolveOptions { time: Some(options.time), ..SolveOptions::default() };
        let (mut graded, mut later) = (Vec::new(), None);
        for (index, position) in positions.into_iter().enumerate().rev() {
            let solution = self.solve(&Setup::position(position), &solve_options)?;
            let Some(before) = solution.verdict.score else { break };
            let (ply, mover) = (index as u32 + 1, solution.mover);
            if let Some((next_mover, score)) = later.replace((mover, before)) {
                let after: Score = if next_mover == mover { score } else { -score };
                let mistake = (after < before).then(|| Mistake {
                    ply,
                    mover,
                    played: moves[index].clone(),
                    best: solution.best.unwrap_or_default(),
                    loss: before.less(after),
                    before,
                    after,
                    blunder: Outcome::of(before) != Outcome::of(after),
                });
                graded.push((ply, mover, mistake));
            }
        }
        for (ply, mover, mistake) in &graded {
            totals.count(*ply, *mover, mistake.as_ref());
        }
        Ok(GameReview {
            graded: graded.len() as u32,
            ungraded: (moves.len() - graded.len()) as u32,
            mistakes: graded.into_iter().rev().filter_map(|(.., mistake)| mistake).collect(),
            ..GameReview::default()
        })
    }
}
