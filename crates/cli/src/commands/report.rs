//! `report`: one page on a game, or on several side by side, for a designer.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use crate::subject::Place;
use crate::text::{indent, printable, table};
use crate::{Failure, Run, output};
use zermelo_engine::internal::Basis;
use zermelo_engine::{Game, GameReport, OutputKind, ReportOptions};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Write a page for a game's designer: is it fair, which openings win, what is play like?
    #[command(after_help = "Try: zermelo report hex:3..5 --out hex.html")]
    Report(Report),
}

#[derive(Args)]
pub struct Report {
    /// The games, sizes or variants to set side by side, each as for `solve`. A range, as in
    /// hex:3..5 or mine.toml,stones=3..5, makes a table with a row for each value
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
        let given = joined(&args.names);
        let sweeps = given.iter().map(|name| zermelo_engine::sweep(name));
        let names = sweeps.collect::<Result<Vec<_>, _>>()?.concat();
        let games = names.iter().map(|name| run.game(name));
        let games: Vec<Game> = games.collect::<Result<_, _>>()?;
        let page = output(&args.out, OutputKind::Html)?;

        let mut options = args.options.clone();
        options.from = args.place.setup();
        let mut report = zermelo_engine::report(&games, &options, &run.resources)?;
        for (game, name) in report.games.iter_mut().zip(&names) {
            let is_confused = |other: &String| other != name && heading(other) == heading(name);
            game.name = if names.iter().any(is_confused) { name } else { heading(name) }.into();
        }
        let mut parts: Vec<String> = if names == given {
            report.games.iter().map(summary).collect()
        } else {
            vec![table(&report.table()), "≈ marks what is sampled from self-play.".into()]
        };
        if let Some(page) = page {
            page.save(&report.to_html())?;
            parts.push(format!("The page is in {}.", printable(&page.path().to_string_lossy())));
        }
        run.report(&report, || parts.join("\n\n"))
    }
}

/// The names, with each word such as `stones=3..5` joined to the game before it.
fn joined(words: &[String]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for word in words {
        let is_key = |key: &str| key.chars().all(|it| it.is_alphanumeric() || it == '_');
        let is_setting = word.split_once('=').is_some_and(|(key, _)| is_key(key));
        match names.last_mut().filter(|_| is_setting && !Game::is_named_like_a_file(word)) {
            Some(name) if !Path::new(word).exists() => *name += &format!(",{word}"),
            _ => names.push(word.clone()),
        }
    }
    names
}

/// A game's name without its file's folder, which means nothing to a reader of the page.
fn heading(name: &str) -> &str {
    let path = name.split([':', ',']).next().unwrap_or(name);
    &name[path.rfind('/').map_or(0, |slash| slash + 1)..]
}

fn summary(game: &GameReport) -> String {
    let mut rows = Vec::new();
    for answer in game.answers() {
        let mut head = match answer.basis {
            Basis::Proved => [answer.question, "proved"],
            Basis::Sampled => [answer.question, "sampled"],
            Basis::Unknown | Basis::Needless => continue,
        };
        for line in answer.text.lines() {
            let [question, basis] = std::mem::take(&mut head);
            // The answers stand in one place, whether or not time allowed any to be sampled.
            rows.push(vec![question.into(), format!("{basis:<7} {line}")]);
        }
    }
    let lines = Some(table(&rows)).filter(|_| !rows.is_empty()).into_iter();
    let lines: Vec<String> = lines.chain(game.gaps().map(String::from)).collect();
    format!("{}\n{}", printable(&game.name), indent(&lines.join("\n"), 2))
}
