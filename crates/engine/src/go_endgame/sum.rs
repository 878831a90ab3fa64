//! A Go file as a sum of games, for `go("corner.sgf")` in an expression.

use std::path::Path;

use zermelo_cgt::language::GoSum;
use zermelo_go::Analysis;
use zermelo_thermography::Rational;

use super::{GoOptions, GoRecord, GoRules, Job};
use crate::{Error, ErrorKind, Resources};

/// Refuses a board with a region that is too large.
pub(crate) fn go_sum(path: &Path, resources: &Resources) -> Result<GoSum, Error> {
    let record = GoRecord::open(path)?;
    let options = GoOptions { rules: Some(GoRules::Japanese), ..GoOptions::default() };
    let (position, job) =
        (record.position(record.moves(), &options)?, Job::new(&options, resources)?);
    let analysis = job.pool.install(|| job.analyse(&position, None))?;
    let board = position.board;
    if let Some(point) = analysis.left_out.iter().find_map(|points| points.first()) {
        let message =
            format!("{path:?}: the region at {} is too large to value", board.name(point));
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let banked: i64 = analysis.regions.iter().map(|region| i64::from(region.game.banked)).sum();
    let settled = Rational::from(analysis.settled() + banked) - Rational::from(position.komi);
    let regions = analysis.regions.into_iter().enumerate().map(|(index, region)| {
        let name = match region.points.first().filter(|_| region.is_dame()) {
            Some(point) => format!("dame {}", board.name(point)),
            None => format!("region {}", Analysis::label(index)),
        };
        (name, region.game)
    });
    Ok(GoSum { settled, regions: regions.collect(), board })
}
