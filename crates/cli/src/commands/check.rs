//! `check`.

use clap::{Args, Subcommand};

use crate::subject::Subject;
use crate::text::{counted, fold, grouped, indent, labelled, printable};
use crate::{Failure, Run};
use zermelo_engine::internal::Span;
use zermelo_engine::{Check, CheckOptions};

/// The most first moves that the text lists.
const MAX_LISTED: usize = 40;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Draw a game's board, play random games, and warn of rules that never fire
    Check(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    options: CheckOptions,
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Check(args) = self;
        let (game, setup) = (run.game(&args.subject.game)?, args.subject.place.setup());
        let (board, check) =
            (game.draw(&setup)?, game.check(&setup, &args.options, &run.resources)?);
        run.report(&check, || text(&check, &board))
    }
}

fn text(check: &Check, board: &str) -> String {
    let warnings = match check.warnings.len() as u64 {
        0 => "no warnings".into(),
        count => counted(count, "warning", "warnings"),
    };
    let mut paragraphs = vec![
        format!(
            "{}: {warnings} after {}.",
            printable(check.title.as_ref().unwrap_or(&check.game)),
            counted(check.games.into(), "random game", "random games")
        ),
        indent(board, 2),
    ];
    let warnings = check.warnings.iter().map(|warning| match warning.line {
        Some(line) => format!("Warning, {}: {}.", Span::line(line), warning.message),
        None => format!("Warning: {}.", warning.message),
    });
    paragraphs.push(warnings.collect::<Vec<_>>().join("\n"));

    let mut moves: Vec<String> = check.moves.iter().take(MAX_LISTED).cloned().collect();
    if check.moves.len() > MAX_LISTED {
        moves.push(format!("… ({} in all)", grouped(check.moves.len() as u64)));
    }
    let results = [
        (check.first_wins, "won by X"),
        (check.second_wins, "won by O"),
        (check.draws, "drawn"),
        (check.unfinished, "unfinished"),
    ];
    let results = results.into_iter().filter(|result| result.0 > 0);
    let results = results.map(|(count, words)| format!("{} {words}", grouped(count.into())));
    let mut detail = vec![("Position", printable(&check.position).into_owned())];
    detail.extend((!moves.is_empty()).then(|| ("Moves", fold(&moves))));
    detail.extend(check.symmetries.map(|count| ("Symmetries", count.to_string())));
    detail.push(("Results", results.collect::<Vec<_>>().join(", ")));
    let lengths = check.shortest.zip(check.longest);
    detail.extend(lengths.map(|(least, most)| ("Length", format!("{least} to {most} plies"))));
    detail.push(("Choices", format!("{:.1} a move", check.branching)));
    paragraphs.push(labelled(&detail));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}
