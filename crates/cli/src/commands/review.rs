//! `review`. The summary leads the output but is known last, so the records' grades wait in a
//! temporary file, and memory doesn't grow with their number.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use serde_json::json;
use tempfile::SpooledTempFile;
use zermelo_engine::{GameReview, Grades, Review, Solver};
use zermelo_json::{BulkJson, JsonOutput};

use crate::input::Input;
use crate::text::{counted, letters, numbers_table, percent, printable, signed};
use crate::{Failure, Run, args, unanswered};

/// So much waits in memory.
const SPOOL_BYTES: usize = 1 << 18;

const HEADING: [&str; 9] = ["Line", "Ply", "By", "Move", "Best", "Before", "After", "Loss", ""];

/// The grades so far: a line of JSON for each record, or a row of cells for each mistake.
struct Spool {
    json: bool,
    file: BufWriter<SpooledTempFile>,
    widths: [usize; HEADING.len()],
    records: usize,
    ungraded: u64,
}

pub fn run(run: &Run, args: &args::Review, solver: &mut Solver) -> Result<(), Failure> {
    let input = Input::open(&args.file, &run.interrupt, run.console)?;
    let (name, mut bad_lines) = (input.name.clone(), 0);
    let mut spool = Spool {
        json: run.json,
        file: BufWriter::new(SpooledTempFile::new(SPOOL_BYTES)),
        widths: HEADING.map(str::len),
        records: 0,
        ungraded: 0,
    };
    let review = solver.review_each(input, &args.options(), |game| {
        if let Some(error) = &game.error {
            run.console.complain(&format_args!("{name}, {error}"));
            bad_lines += 1;
        }
        spool.add(&game).map_err(Failure::from)
    })?;
    let records = spool.records;
    run.console.print(|out| spool.write(&review, out))?;
    unanswered(&name, bad_lines, records)
}

impl Spool {
    fn add(&mut self, game: &GameReview) -> io::Result<()> {
        self.records += 1;
        self.ungraded += u64::from(game.ungraded);
        if self.json {
            self.file.write_all(if self.records > 1 { b"," } else { b"" })?;
            return game.write_json(&mut self.file);
        }
        for mistake in &game.mistakes {
            let cells = [
                game.line_number.to_string(),
                mistake.ply.to_string(),
                letters(mistake.mover).0.to_string(),
                printable(&mistake.played).into(),
                printable(&mistake.best).into(),
                signed(mistake.before),
                signed(mistake.after),
                mistake.loss.to_string(),
                if mistake.blunder { "blunder" } else { "" }.into(),
            ];
            for (width, cell) in self.widths.iter_mut().zip(&cells) {
                // The cap keeps one long name from padding every row.
                *width = cell.chars().count().min(200).max(*width);
            }
            writeln!(self.file, "{}", cells.join("\t"))?;
        }
        Ok(())
    }

    fn write(self, review: &Review, out: &mut JsonOutput) -> io::Result<()> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        if self.json {
            let mut rest = json!(review);
            rest.as_object_mut().and_then(|fields| fields.remove("games"));
            out.write_all(b"{\"games\":[")?;
            io::copy(&mut file, out)?;
            return write!(out, "],{}", &rest.to_string()[1..]);
        }
        out.write_all(summary(review, self.records, self.ungraded).as_bytes())?;
        if review.players.total().mistakes > 0 {
            writeln!(out)?;
            for row in [Ok(HEADING.join("\t"))].into_iter().chain(BufReader::new(file).lines()) {
                let padded = |(cell, width)| format!("{cell:<width$}  ");
                let row: String = row?.split('\t').zip(self.widths).map(padded).collect();
                write!(out, "\n{}", row.trim_end())?;
            }
        }
        Ok(())
    }
}

fn summary(review: &Review, records: usize, ungraded: u64) -> String {
    let total = review.players.total();
    let mut parts = vec![match review.error_rate {
        None => "No move was graded.".to_owned(),
        Some(rate) => format!(
            "{} in {}: an error rate of {}.",
            counted(total.mistakes, "mistake", "mistakes"),
            counted(total.graded, "move", "moves"),
            percent(rate)
        ),
    }];
    if total.mistakes > 0 {
        let blunders = counted(total.blunders, "blunder", "blunders");
        parts[0] += &format!(" {blunders} changed the outcome.");
    }
    if ungraded > 0 {
        let moves = counted(ungraded, "early move", "early moves");
        parts.push(format!("Not graded: {moves} too hard to prove in the time."));
    }
    if total.graded > 0 {
        let players = [("X", review.players.first), ("O", review.players.second)];
        parts.push(grades_table("Player", players.map(|(name, grades)| (name.into(), grades))));
    }
    // In one record a ply is one move, which the list of mistakes shows.
    if total.graded > 0 && records > 1 {
        let plies = review.plies.iter().map(|it| (it.ply.to_string(), it.grades));
        parts.push(grades_table("Ply", plies));
    }
    parts.join("\n\n")
}

fn grades_table(what: &str, rows: impl IntoIterator<Item = (String, Grades)>) -> String {
    let heading = [what, "Moves", "Mistakes", "Blunders", "Error rate"].map(String::from).to_vec();
    let row = |(name, grades): (String, Grades)| {
        let counts = [grades.graded, grades.mistakes, grades.blunders].map(|it| it.to_string());
        let rate = grades.error_rate().map(percent).unwrap_or_default();
        [name].into_iter().chain(counts).chain([rate]).collect()
    };
    numbers_table(&[heading].into_iter().chain(rows.into_iter().map(row)).collect::<Vec<_>>())
}
