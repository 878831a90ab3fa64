//! `value --for`: each row is printed as soon as it is known.

use std::io::{self, IsTerminal};

use clap::ValueEnum;
use zermelo_engine::{ValueRow, ValueTable};

use super::Tally;
use crate::{Failure, Run};

/// The room for a figure, in a table whose later rows aren't known yet.
const FIGURE_WIDTH: usize = 7;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Csv,
    #[value(alias = "json")]
    Jsonl,
}

pub fn print(run: &Run, table: ValueTable, format: Option<Format>) -> Result<(), Failure> {
    let format = match format {
        Some(Format::Text | Format::Csv) if run.json => {
            return Err(Failure::BadInput("--json and --format ask for different things".into()));
        }
        Some(format) => format,
        None if io::stdout().is_terminal() && !run.json => Format::Text,
        None => Format::Jsonl,
    };
    let (headings, mut widths, mut tally) = (table.headings(), table.widths(), Tally::default());
    widths.resize(headings.len(), FIGURE_WIDTH);
    let line = |cells: &[String]| {
        let padded = |((cell, heading), &width): ((&String, &String), &usize)| {
            format!("{cell:0$}  ", heading.chars().count().max(width))
        };
        match format {
            Format::Csv => ValueRow::csv(cells),
            _ => cells
                .iter()
                .zip(&headings)
                .zip(&widths)
                .map(padded)
                .collect::<String>()
                .trim_end()
                .into(),
        }
    };
    if format != Format::Jsonl {
        run.console.report(false, &(), || line(&headings))?;
    }
    for row in table {
        match format {
            Format::Jsonl => run.console.bulk_json(&row)?,
            _ => run.console.report(false, &(), || line(&row.cells))?,
        }
        run.console.flush()?;
        let place: Vec<_> =
            row.bindings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        tally.note(run, &place.join(" "), row.result.err());
    }
    tally.result("the table")
}
