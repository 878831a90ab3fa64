//! A sweep, such as `mine.toml,stones=3..5`: the names that it stands for, and its one table.

use std::path::Path;

use zermelo_core::quoted;

use super::answers::grouped;
use super::{DesignReport, GameReport};
use crate::Error;

const MAX_VARIANTS: usize = 32;

/// The names of the games that a name stands for. Each `A..B` in its size or its parameters takes
/// each whole number from A to B, and there may be 32 games in all.
///
/// ```
/// assert_eq!(zermelo::sweep("mnk:4x3,k=2..3")?, ["mnk:4x3,k=2", "mnk:4x3,k=3"]);
/// assert_eq!(zermelo::sweep("hex:3")?, ["hex:3"]);
/// # Ok::<(), zermelo::Error>(())
/// ```
pub fn sweep(name: &str) -> Result<Vec<String>, Error> {
    let is_after_file = |&at: &usize| Path::new(&name[..at]).is_file();
    let cuts = || name.match_indices([':', ',']).map(|(at, _)| at);
    let cut = cuts().rfind(is_after_file).or_else(|| cuts().next());
    let Some(cut) = cut.filter(|_| !Path::new(name).is_file()) else {
        return Ok(vec![name.into()]);
    };
    let (game, mut rest) = name.split_at(cut);
    let refusal = |cause: &str| Error::bad_input(format!("{}: {cause}", quoted(name)));
    let mut names = vec![game.to_owned()];
    while let Some((before, after)) = rest.split_once("..") {
        let head = before.trim_end_matches(|it: char| it.is_ascii_digit());
        let head = head.strip_suffix('-').filter(|it| it.ends_with('=')).unwrap_or(head);
        let digits = after.strip_prefix('-').unwrap_or(after);
        rest = digits.trim_start_matches(|it: char| it.is_ascii_digit());
        let ends = [&before[head.len()..], &after[..after.len() - rest.len()]];
        let range = match ends.map(str::parse::<i32>) {
            [Ok(low), Ok(high)] if low <= high => low..=high,
            _ => {
                return Err(refusal(
                    "a sweep runs from a whole number up to another, as in k=3..5",
                ));
            }
        };
        if names.len() * range.clone().take(MAX_VARIANTS + 1).count() > MAX_VARIANTS {
            return Err(refusal(&format!("a sweep may have at most {MAX_VARIANTS} games")));
        } else if game == "-" {
            return Err(refusal("standard input is read only once; sweep a file"));
        }
        let variants =
            |name: &String| range.clone().map(|n| format!("{name}{head}{n}")).collect::<Vec<_>>();
        names = names.iter().flat_map(variants).collect();
    }
    Ok(names.into_iter().map(|name| name + rest).collect())
}

/// A heading, and a game's entry under it.
type Column = (&'static str, fn(&GameReport) -> Option<String>);

const COLUMNS: [Column; 10] = [
    ("Game", |game| Some(game.name.clone())),
    ("Result", |game| game.result().or_else(|| Some("Not solved".into()))),
    ("With swap", |game| Some(if game.proved.fair_with_swap? { "Fair" } else { "Unfair" }.into())),
    ("Positions", |game| Some(grouped(game.proved.map.as_ref()?.positions))),
    ("Playouts", |game| Some(game.course.as_ref()?.play.playouts.to_string())),
    ("Starter wins", |game| Some(format!("≈{}", game.course.as_ref()?.play.wins.rate()))),
    ("Draws", |game| Some(format!("≈{}", game.course.as_ref()?.play.draws.rate()))),
    ("Plies", |game| Some(format!("≈{:.1}", game.course.as_ref()?.play.length?.estimate))),
    ("Lead changes", |game| Some(format!("≈{:.1}", game.course.as_ref()?.lead_changes?.estimate))),
    ("Stronger wins", |game| {
        let playouts = game.course.as_ref()?.play.playouts;
        let rung = game.ladder.iter().find(|rung| rung.play.playouts == playouts)?;
        Some(format!("≈{}", rung.play.wins.rate()))
    }),
];

impl DesignReport {
    /// The headings, and then a row for each game. A column that would be empty is left out.
    #[doc(hidden)]
    pub fn table(&self) -> Vec<Vec<String>> {
        let is_filled = |column: &&Column| self.games.iter().any(|game| column.1(game).is_some());
        let columns: Vec<&Column> = COLUMNS.iter().filter(is_filled).collect();
        let row =
            |game| columns.iter().map(|it| it.1(game).unwrap_or_else(|| "–".into())).collect();
        let headings = columns.iter().map(|column| column.0.into()).collect();
        [headings].into_iter().chain(self.games.iter().map(row)).collect()
    }
}
