//! `report`: one page on a game, or on several side by side, for a designer.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::subject::Place;
use crate::text::{indent, printable, table};
use crate::{Failure, Run, output};
use zermelo_engine::internal::Basis;
use zermelo_engine::{Game, GameReport, OutputKind, ReportOptions};

#[derive(Subcommand)]
pub enum Command {
    /// Write a page for a game's designer: is it fair, which openings win, what is play like?
    #[command(after_help = "Try: zermelo report hex:3 hex:4 hex:7 --out hex.html")]
    Report(Report),
}

#[derive(Args)]
pub struct Report {
    /// The games, sizes or variants to set side by side, each as for `solve`
    #[arg(value_name = "GAME", required = true)]
    names: Vec<String>,

    /// Write the page, as one HTML file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    place: Place,

    #[command(flatten)]
    options: ReportOptions,
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Report(args) = self;
        let games = args.names.iter().map(|name| run.game(name));
        let games: Vec<Game> = games.collect::<Result<_, _>>()?;
        let page = output(&args.out, OutputKind::Html)?;

        let mut options = args.options.clone();
        options.from = args.place.setup();
        let mut report = zermelo_engine::report(&games, &options, &run.resources)?;
        for (game, name) in report.games.iter_mut().zip(&args.names) {
            let is_confused = |other: &String| other != name && heading(other) == heading(name);
            game.name =
                if args.names.iter().any(is_confused) { name } else { heading(name) }.into();
        }
        let mut parts: Vec<String> = report.games.iter().map(summary).collect();
        if let Some(page) = page {
            page.save(&report.to_html())?;
            parts.push(format!("The page is in {}.", printable(&page.path().to_string_lossy())));
        }
        run.report(&report, || parts.join("\n\n"))
    }
}

/// A game's name without its file's folder, which means nothing to a reader of the page.
fn heading(name: &str) -> &str {
    let path = name.split([':', ',']).next().unwrap_or(name);
    &name[path.rfind('/').map_or(0, |slash| slash + 1)..]
}

fn summary(game: &GameReport) -> String {
    let rows = game.answers().into_iter().filter_map(|answer| {
        let basis = match answer.basis {
            Basis::Proved => "proved",
            Basis::Sampled => "sampled",
            Basis::Unknown => "",
            Basis::Needless => return None,
        };
        Some(vec![answer.question.to_owned(), basis.to_owned(), answer.text])
    });
    format!("{}\n{}", printable(&game.name), indent(&table(&rows.collect::<Vec<_>>()), 2))
}
