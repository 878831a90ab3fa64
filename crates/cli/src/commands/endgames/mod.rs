//! `endgames`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use zermelo_engine::{EndgameOptions, EndgamePlan, Endgames};

use crate::text::{counted, duration, grouped, numbers_table};
use crate::{Failure, Run};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Solve every ending with few enough pieces into a library
    Endgames(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    /// A game with slices, such as chess, checkers, morris:9 or kalah
    game: String,

    #[command(flatten)]
    options: EndgameOptions,

    /// The library's folder: a new one, or one to add to
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,

    /// List the slices with the memory, disk and time that they need, and build nothing
    #[arg(long)]
    dry_run: bool,
}

impl Command {
    pub fn run(&self, run: &Run) -> Result<(), Failure> {
        let Command::Endgames(args) = self;
        let (game, options) = (run.game(&args.game)?, &args.options);
        if let Some(folder) = args.out.as_ref().filter(|_| !args.dry_run) {
            let endgames = game.endgames(options, folder, &run.resources)?;
            return run.report(&endgames, || built(&endgames));
        }
        let plan = game.plan_endgames(options, args.out.as_deref(), &run.resources)?;
        run.report(&plan, || planned(&plan))
    }
}

fn built(Endgames { slices, seconds, .. }: &Endgames) -> String {
    let new = slices.iter().filter(|slice| slice.built).count() as u64;
    let mut rows = vec![
        ["Slice", "Positions", "Wins", "Draws", "Losses", "Longest win"].map(String::from).into(),
    ];
    for slice in slices {
        let counts = [slice.positions, slice.wins, slice.draws, slice.losses].map(grouped);
        let longest =
            slice.longest.map_or("-".into(), |plies| counted(plies.into(), "ply", "plies"));
        rows.push([std::slice::from_ref(&slice.name), &counts[..], &[longest]].concat());
    }
    format!(
        "Solved {} in {}; {new} built now, in {}.\n\n{}",
        counted(slices.iter().map(|slice| slice.positions).sum(), "position", "positions"),
        counted(slices.len() as u64, "slice", "slices"),
        duration(*seconds),
        numbers_table(&rows)
    )
}

fn planned(plan: &EndgamePlan) -> String {
    let size = |bytes: u64| indicatif::BinaryBytes(bytes).to_string();
    let mut rows =
        vec![["Slice", "Entries", "Parts", "Memory", "Disk", "Time"].map(String::from).into()];
    for slice in &plan.slices {
        let time = if slice.finished { "finished".into() } else { duration(slice.seconds) };
        rows.push(vec![
            slice.name.clone(),
            grouped(slice.entries),
            grouped(slice.parts),
            size(slice.memory),
            size(slice.disk),
            time,
        ]);
    }
    let work = match plan.work_disk {
        0 => String::new(),
        bytes => {
            format!("\nWhile a slice is built in parts, those take up to {} more.", size(bytes))
        }
    };
    format!(
        "Building {} would take about {}, {} of memory and {} of disk.{}\n\
         By how much is drawn, it may be {} to {}, and {} to {}.{work}\n\n{}",
        counted(
            plan.slices.iter().filter(|slice| !slice.finished).count() as u64,
            "slice",
            "slices"
        ),
        duration(plan.seconds),
        size(plan.memory),
        size(plan.disk),
        if plan.fits { "" } else { " That is more than there is." },
        duration(plan.seconds_range[0]),
        duration(plan.seconds_range[1]),
        size(plan.disk_range[0]),
        size(plan.disk_range[1]),
        numbers_table(&rows)
    )
}
