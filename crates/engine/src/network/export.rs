//! Writes a network, or a branch of it, as CSV, JSON Lines, DOT or an `.efg` tree.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use serde::Deserialize;
use zermelo_network::{Folder, Job, Phase};

use super::{Colour, Network, Row};
use crate::{Error, ErrorKind, Outcome, Player, Resources, Setup, efg, spreadsheet};

/// A picture of more positions than this can't be laid out or read.
const MAX_DRAWN: usize = 10_000;

/// The form of an export.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ExportFormat {
    /// A line for each position, under a heading, with the moves as JSON in the last column.
    #[default]
    Csv,
    /// A JSON object for each position.
    #[cfg_attr(feature = "clap", value(name = "jsonl"))]
    #[serde(rename = "jsonl")]
    JsonLines,
    /// A Graphviz picture of at most 10,000 positions, with each move in its colour.
    Dot,
    /// A tree of at most 5,000,000 nodes for Gambit. Where a depth cuts it, the leaves have the
    /// stored scores.
    Efg,
}

/// What to export.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The form.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub format: ExportFormat,
    /// Write every rotation and reflection of a position, where the network counts them as one.
    #[cfg_attr(feature = "clap", arg(long))]
    pub expand_symmetry: bool,
    /// Write only what play reaches from here.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub branch: Option<Setup>,
    /// Write only what play reaches within this many plies.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub depth: Option<u32>,
    /// Of a certificate, write this side's strategy: by default the winner's, or both in a draw.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub side: Option<Player>,
}

impl Network {
    /// Writes positions with the truth of each of their moves.
    pub fn export(
        &mut self,
        options: &ExportOptions,
        resources: &Resources,
        mut output: impl Write,
    ) -> Result<(), Error> {
        self.export_to(options, resources, &mut output)
    }

    fn export_to(
        &mut self,
        options: &ExportOptions,
        resources: &Resources,
        output: &mut dyn Write,
    ) -> Result<(), Error> {
        if options.side.is_some() {
            return Err(Error::bad_input("only a certificate has sides; leave out the side"));
        }
        let root = self.game.key_at(options.branch.as_ref().unwrap_or(&self.start))?;
        let whole = options.branch.is_none() && options.depth.is_none();
        let title = self.game.name().to_owned();
        let mut output = BufWriter::with_capacity(1 << 16, output);
        self.read_through(resources, |stored, job| {
            if options.format == ExportFormat::Efg {
                Row::look_up(stored, &root)?;
                let look_up = |key: &[u64]| {
                    stored.forget(job.context.memory() / 4);
                    Ok(Row::look_up(stored, key)?.score.numerator())
                };
                return efg::write(
                    &Job { start: &root, ..*job },
                    &title,
                    options.depth,
                    look_up,
                    &mut output,
                );
            }
            let merged = job.symmetric && !options.expand_symmetry;
            if options.format == ExportFormat::Dot {
                let branch = Branch::list(stored, job, &root, merged, options.depth, MAX_DRAWN)?;
                return branch.write_dot(stored, job, &mut output);
            }
            let branch = (!whole)
                .then(|| {
                    Branch::list(
                        stored,
                        job,
                        &root,
                        merged,
                        options.depth,
                        job.context.memory() / 2 / (160 + 16 * root.len()),
                    )
                })
                .transpose()?;
            if whole {
                stored.check_memory(job.context.memory()).map_err(Error::network)?;
            }
            let mut rows = Rows::begin(options.format, &mut output).map_err(Error::unwritable)?;
            let mut written = 0;
            let mut write = |row: Row| {
                written += 1;
                job.report(Phase::Writing, written);
                rows.write(&row).map_err(Error::unwritable)
            };
            match branch {
                Some(branch) => (0..branch.keys.len())
                    .try_for_each(|index| write(branch.row(stored, job, index)?)),
                None => write_whole(stored, job, job.symmetric && !merged, write),
            }
        })?;
        output.flush().map_err(Error::unwritable)
    }
}

fn write_whole(
    stored: &mut dyn Folder,
    job: &Job,
    expand: bool,
    mut write: impl FnMut(Row) -> Result<(), Error>,
) -> Result<(), Error> {
    for (slice, blocks) in stored.block_counts().into_iter().enumerate() {
        stored.forget(0);
        for block in 0..blocks {
            job.check().map_err(Error::network)?;
            let mut written = Ok(());
            let mut visit = |key: &[u64], truth| {
                let images = if expand { job.rules.image_keys(key) } else { vec![key.to_vec()] };
                written =
                    images.iter().try_for_each(|image| write(Row::new(stored, image, truth)?));
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            stored.scan_block(slice, block, &mut visit).map_err(Error::network)?;
            written?;
        }
    }
    Ok(())
}

/// A writer of rows.
enum Rows<W: Write> {
    Csv(Box<csv::Writer<W>>),
    JsonLines(W),
}

impl<W: Write> Rows<W> {
    fn begin(format: ExportFormat, mut output: W) -> io::Result<Rows<W>> {
        if format != ExportFormat::Csv {
            return Ok(Rows::JsonLines(output));
        }
        writeln!(output, "position,mover,outcome,score,distance,moves")?;
        Ok(Rows::Csv(Box::new(spreadsheet::writer(output))))
    }

    fn write(&mut self, row: &Row) -> io::Result<()> {
        match self {
            Rows::JsonLines(output) => {
                serde_json::to_writer(&mut *output, row)?;
                output.write_all(b"\n")
            }
            Rows::Csv(output) => {
                let position = spreadsheet::first_cell(&row.position);
                let moves = spreadsheet::json_cell(&serde_json::to_string(&row.known_moves())?);
                output
                    .serialize((position, row.mover, row.outcome, row.score, row.distance, moves))
                    .map_err(|error| match error.into_kind() {
                        csv::ErrorKind::Io(error) => error,
                        other => io::Error::other(format!("{other:?}")),
                    })
            }
        }
    }
}

/// The positions that play reaches from one, nearest first.
struct Branch {
    keys: Vec<Vec<u64>>,
    /// The place in `keys` of each position, or of each class of images.
    places: HashMap<Vec<u64>, usize>,
    merged: bool,
}

impl Branch {
    fn list(
        stored: &dyn Folder,
        job: &Job,
        root: &[u64],
        merged: bool,
        depth: Option<u32>,
        most: usize,
    ) -> Result<Branch, Error> {
        Row::look_up(stored, root)?;
        let mut branch = Branch {
            keys: vec![root.to_vec()],
            places: HashMap::from([(job.rules.class_key(root, merged), 0)]),
            merged,
        };
        let mut queue = VecDeque::from([(0, 0)]);
        while let Some((place, ply)) =
            queue.pop_front().filter(|&(_, ply)| depth.is_none_or(|depth| ply < depth))
        {
            job.check().map_err(Error::network)?;
            job.report(Phase::Tracking, branch.keys.len() as u64);
            if stored.is_edge(&branch.keys[place]).map_err(Error::network)? {
                continue;
            }
            for key in job.rules.next_keys(&branch.keys[place]).chunks(root.len()) {
                branch.places.entry(job.rules.class_key(key, merged)).or_insert_with(|| {
                    queue.push_back((branch.keys.len(), ply + 1));
                    branch.keys.push(key.to_vec());
                    branch.keys.len() - 1
                });
            }
            if branch.keys.len() > most {
                let message = format!(
                    "this export can hold {most} positions, and there are more; choose a branch with --position or --moves, or cut it with --depth"
                );
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
        }
        Ok(branch)
    }

    fn row(&self, stored: &mut dyn Folder, job: &Job, index: usize) -> Result<Row, Error> {
        job.check().map_err(Error::network)?;
        stored.forget(job.context.memory() / 4);
        Row::look_up(stored, &self.keys[index])
    }

    /// The style of a line repeats its colour, for readers who can't tell the colours apart.
    fn write_dot(
        &self,
        stored: &mut dyn Folder,
        job: &Job,
        output: &mut impl Write,
    ) -> Result<(), Error> {
        let mut text = String::from(
            "digraph network {\n  node [shape=box, fontname=\"monospace\"];\n  edge [fontname=\"sans-serif\", fontsize=10];\n",
        );
        for (index, key) in self.keys.iter().enumerate() {
            let row = self.row(stored, job, index)?;
            let shape = if row.moves.is_empty() && !row.edge { ", peripheries=2" } else { "" };
            text += &format!("  n{index} [label=\"{}\"{shape}];\n", escaped(&label(&row)));
            for (value, next) in row.moves.iter().zip(job.rules.next_keys(key).chunks(key.len())) {
                let Some(target) = self.places.get(&job.rules.class_key(next, self.merged)) else {
                    continue;
                };
                let (colour, style) = match value.colour {
                    Colour::Green => ("green", "bold"),
                    Colour::Blue => ("blue", "solid"),
                    Colour::Red => ("red", "dashed"),
                };
                text += &format!(
                    "  n{index} -> n{target} [label=\"{}\", color={colour}, style={style}];\n",
                    escaped(&value.name)
                );
            }
        }
        writeln!(output, "{text}}}").map_err(Error::unwritable)
    }
}

/// The position, with a line for each of its rows, and then its truth.
fn label(row: &Row) -> String {
    let (mover, opponent) = if row.mover == Player::First { ("X", "O") } else { ("O", "X") };
    let plies = row
        .distance
        .filter(|&plies| plies > 0)
        .map_or(String::new(), |plies| format!(" in {plies}"));
    let truth = match row.outcome {
        Outcome::Win => format!("{mover} wins{plies}"),
        Outcome::Loss => format!("{opponent} wins{plies}"),
        _ => "draw".to_owned(),
    };
    let is_board =
        |rows: &&str| rows.contains('/') && rows.chars().all(|letter| "XO.#/".contains(letter));
    match row.position.strip_suffix(&format!(" {mover}")).filter(is_board) {
        Some(rows) if row.moves.is_empty() && !row.edge => {
            format!("{}\n{truth}", rows.replace('/', "\n"))
        }
        Some(rows) => format!("{}\n{mover} to move\n{truth}", rows.replace('/', "\n")),
        None => format!("{}\n{truth}", row.position),
    }
}

/// Text as it must stand between quotes in DOT, where `&` could begin an entity.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\n' => "\\n".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if letter.is_control() => "\u{fffd}".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
