//! `zermelo heaps`.

use std::path::PathBuf;

use clap::Args;
use zermelo_engine::{HeapsOptions, OutputKind};

use crate::text::grouped;
use crate::{Failure, Run, output};

/// The text lists at most this many nimbers.
const MAX_SHOWN: usize = 1000;

/// The usual length of a row. A period of up to twice that sets the length instead.
const ROW: u64 = 20;

#[derive(Args)]
pub struct Heaps {
    /// An octal code such as 0.77, a subtraction set such as "{1,3,4}", or a name such as kayles
    code: String,
    #[command(flatten)]
    options: HeapsOptions,
    /// Write a plot of the nimbers
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Heaps {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let picture = output(&self.svg, OutputKind::Svg)?;
        let report = zermelo_engine::heaps(&self.code, &self.options, &run.resources)?;
        if let Some(picture) = picture {
            picture.save(&report.svg())?;
        }
        run.bulk_report(&report, || text(&report))
    }
}

fn text(report: &zermelo_engine::Heaps) -> String {
    let length = report
        .period
        .filter(|&period| period <= 2 * ROW)
        .map_or(ROW, |period| period * (ROW / period).max(1)) as usize;
    let shown = &report.values[..report.values.len().min(MAX_SHOWN / length * length)];
    let width = shown.iter().max().map_or(1, |most| most.to_string().len());
    let mut lines = vec![report.summary(), String::new(), "Heap  Nimbers".into()];
    for (first, row) in (0..).step_by(length).zip(shown.chunks(length)) {
        let row: Vec<String> = row.iter().map(|value| format!("{value:width$}")).collect();
        lines.push(format!("{first:4}  {}", row.join(" ")));
    }
    if shown.len() < report.values.len() {
        lines
            .push(format!("…and so on; --json lists all {}.", grouped(report.values.len() as u64)));
    }
    if let Some((heap, most)) = report.largest() {
        lines.push(format!("\nThe largest is {most}, first at heap {heap}."));
    }
    lines.join("\n")
}
